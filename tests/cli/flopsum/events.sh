# shellcheck shell=bash
cat >e.csv <<'END'
lane,name,class,start_ns,end_ns
cpu 0,outer,gemm,0,100
cpu 0,inner,gemm,10,30
cpu 0,late,gemm,90,150
cpu 1,copy,,0,40
cpu 1,other,gemm,20,50
END
sums() { flopsum --total --format csv --columns events,time_s,busy_s,self_s "$@" | tail -n 1; }
prints 'class,events,time_s,busy_s,self_s,share_pct,mean_s
gemm,4,0.00000021,0.00000018,0.00000019,82.6087,0.000000053
copy,1,0.00000004,0.00000004,0.00000004,17.3913,0.00000004' 'flopsum --format csv e.csv'
prints '5,0.00000025,0.0000002,0.00000023' 'sums e.csv'
prints '0,0,0,0' 'head -n 1 e.csv | sums'
shows 'The idlest, cpu 1, is busy 33.3%' 'flopsum --format markdown e.csv'
shows '5 events over 150 ns' 'flopsum e.csv'
same 'flopsum e.csv' '(head -n 1 e.csv; tail -n +2 e.csv | tac) | flopsum'

# Self time: children count once where they overlap, a twin is the child of the earlier row, and a
# child may outlast its parent by a rounding.
self() { printf '%s\n' lane,name,start_s,end_s "$@" | flopsum --format csv --columns class,self_s | tail -n +2 | xargs; }
prints 'step,4 a,3 b,3 c,1' 'self x,a,1,5 x,c,2,3 x,b,4,7 x,step,0,10'
prints 'inner,2 outer,0' 'self x,outer,1,3 x,inner,1,3'
prints 'child,2.000001 parent,1' 'self x,parent,0,3 x,child,1,3.000001'
prints 'a,3 b,1' 'self x,a,0,3 y,b,1,2'

# Any unit, with no nanosecond lost at epoch times.
prints '1,0.000000002,0.000000002,0.000000002' "printf 'lane,start_us,end_us\na,1700000000000000.001,1700000000000000.003\n' | sums"
prints '1,1.5,1.5,1.5' "printf 'lane,start_s,dur_ms\na,2,1500\n' | sums"

# The rows that count are those that svgtrace draws.
for row in 'cpu 0,x,,5,4' 'cpu 0,x,,5,' 'cpu 0,x,,5,1e30' 'Total,,,120,370'; do
    same 'sums e.csv' "{ cat e.csv; echo '$row'; } | sums"
    same "{ cat e.csv; echo '$row'; } | svgtrace 2>&1 >/dev/null | sed s/svgtrace/flopsum/" "{ cat e.csv; echo '$row'; } | flopsum 2>&1 >/dev/null"
done
fails 2 'stdin:2: there is no whole event' "printf 'lane,start_ns,end_ns\na,5,4\n' | flopsum"
fails 2 'a spreadsheet has rounded' "printf 'lane,start_ns,end_ns\na,1.71234567890123E+018,1.71234567890223E+018\n' | flopsum"
prints $'class,events\nx,1' "printf 'lane,name,start_s,end_s\na,x,9e5,900001\nb,y,0,0\n' | flopsum --format csv --columns class,events"
shows '1 event over 1 s' "printf 'lane,name,start_s,end_s\na,x,9e5,900001\nb,y,0,900000\n' | flopsum"

# Summaries merge. Busy time does so across lanes only, since spans in one lane may have overlapped.
same 'flopsum --format csv e.csv' 'flopsum --format csv e.csv | flopsum --format csv'
same 'flopsum --format csv e.csv' 'flopsum --by lane,class --format csv e.csv | flopsum --format csv'
prints '5,0.00000025,,0.00000023' 'flopsum --format csv e.csv | sums'
prints '5,0.00000025,,0.00000023' 'flopsum --by lane,class --format csv e.csv | sums'
printf 'class,events,time_s,busy_s\ncopy,2,1,1\ndot,4,3,2\n' >saved.csv
prints $'dot,4,3,2,,,0.75\ncopy,3,1.00000004,,,,0.333333347\ngemm,4,0.00000021,0.00000018,0.00000019,,0.000000053' \
    'flopsum --format csv saved.csv e.csv | tail -n +2'

shows 'in set (copy to GPU): 3 s or 75.0%; k: 1 s' "printf 'lane,class,start_s,end_s\na,set,0,3\na,k,3,4\n' | flopsum --findings"
prints '3,27000000000,27000000000,27000000000' "printf '%s\n' lane,start_ns,end_ns {a,b,c},-4e18,5e18 | sums"

# Each file is a trace of its own.
prints '10,0.0000005,0.0000004,0.00000046' 'sums e.csv e.csv'

awk 'BEGIN { srand(7); print "lane,name,start_ns,dur_ns"
    for (i = 0; i < 120000; i++) printf "GPU %d stream %d,%s%d,%d,%d\n", rand() * 3, rand() * 3, i % 9 ? "n" : "nccl", rand() * 300, rand() * 1e7, rand() * 900 }' >big.csv
tail -n +2 big.csv | split -l 13001 --filter="(head -n 1 big.csv; cat) >\$FILE.part"
summarise_parts() { for part in ./*.part; do flopsum --format csv "$part"; done; }
same 'OMP_NUM_THREADS=1 flopsum --top 400 big.csv' 'OMP_NUM_THREADS=5 flopsum --top 400 big.csv'
same 'flopsum --format csv big.csv' 'cat ./*.part | OMP_NUM_THREADS=2 flopsum --format csv'
same 'flopsum --format csv --columns class,events,time_s,self_s ./*.part' \
    'summarise_parts | flopsum --format csv --columns class,events,time_s,self_s'
union() { tail -n +2 big.csv | sort -t, -k3,3n | awk -F, '/^GPU 1/ { e = $3 + $4; if (e > r) { b += e - ($3 > r ? $3 : r); r = e } } END { printf "%.9g\n", b / 1e9 }'; }
same union 'flopsum --devices --format csv --columns busy_s big.csv | sed -n 3p'

sed 's/,150$/,360/; s/copy/set/; s/^cpu 1,other,gemm,20,50/&\n&/' e.csv >new.csv
prints 'class,old,new,ratio,verdict,old_events,new_events,unit
gemm,0.00000021,0.00000045,2.1429,slower,4,5,s
copy,0.00000004,,,missing,1,0,s
set,,0.00000004,,new,0,1,s' 'flopsum --baseline e.csv --format csv new.csv'
fails 1 '1 slower' 'flopsum --baseline e.csv --threshold 10 new.csv'
shows 'gemm has 5 events of 90 ns each, against 4 of 52 ns' 'flopsum --baseline e.csv --findings new.csv'
shows 'is busy 0.01%' "printf 'lane,start_ns,end_ns\na,0,10000\nb,0,1\n' | flopsum --format markdown"
