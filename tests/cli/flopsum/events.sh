# shellcheck shell=bash
cat >e.csv <<'END'
lane,name,class,start_ns,end_ns
cpu 0,outer,gemm,0,100
cpu 0,inner,gemm,10,30
cpu 0,late,gemm,90,150
cpu 1,copy,,0,40
cpu 1,other,gemm,20,50
END
prints $'class,events,time_s,busy_s\ngemm,4,0.00000021,0.00000018\ncopy,1,0.00000004,0.00000004' \
    'flopsum --format csv e.csv'
prints $'events,time_s,busy_s\n5,0.00000025,0.0000002' 'flopsum --total --format csv e.csv'
prints $'events,time_s,busy_s\n0,0,0' 'head -n 1 e.csv | flopsum --total --format csv'
shows 'The idlest, cpu 1, is busy 33.3%' 'flopsum --format markdown e.csv'
same 'flopsum e.csv' '(head -n 1 e.csv; tail -n +2 e.csv | tac) | flopsum'

# Any unit, with no nanosecond lost at epoch times.
prints $'events,time_s,busy_s\n1,0.000000002,0.000000002' \
    "printf 'lane,start_us,end_us\na,1700000000000000.001,1700000000000000.003\n' | flopsum --total --format csv"
prints $'events,time_s,busy_s\n1,1.5,1.5' "printf 'lane,start_s,dur_ms\na,2,1500\n' | flopsum --total --format csv"
fails 2 'stdin:2: the event ends before it starts' "printf 'lane,start_ns,end_ns\na,5,4\n' | flopsum"
fails 2 'stdin:2: the event has no end' "printf 'lane,start_ns,end_ns\na,5,\n' | flopsum"
fails 2 '64 bits' "printf 'lane,start_s,end_s\na,0,1e10\n' | flopsum"

# Summaries merge. Busy time does so across lanes only, since spans in one lane may have overlapped.
same 'flopsum --format csv e.csv' 'flopsum --format csv e.csv | flopsum --format csv'
same 'flopsum --format csv e.csv' 'flopsum --by lane,class --format csv e.csv | flopsum --format csv'
prints $'events,time_s,busy_s\n5,0.00000025,' 'flopsum --format csv e.csv | flopsum --total --format csv'
prints $'events,time_s,busy_s\n5,0.00000025,' \
    'flopsum --by lane,class --format csv e.csv | flopsum --total --format csv'

awk 'BEGIN { srand(7); print "lane,name,start_ns,dur_ns"
    for (i = 0; i < 120000; i++) printf "l%d,n%d,%d,%d\n", rand() * 9, rand() * 300, rand() * 1e7, rand() * 900 }' >big.csv
tail -n +2 big.csv | split -l 13001 --filter="(head -n 1 big.csv; cat) >\$FILE.part"
summarise_parts() { for part in ./*.part; do flopsum --format csv "$part"; done; }
same 'OMP_NUM_THREADS=1 flopsum --format csv big.csv' 'OMP_NUM_THREADS=5 flopsum --format csv big.csv'
same 'flopsum --format csv big.csv' 'OMP_NUM_THREADS=2 flopsum --format csv ./*.part'
same 'flopsum --format csv --columns class,events,time_s big.csv' \
    'summarise_parts | flopsum --format csv --columns class,events,time_s'

sed 's/,150$/,360/; s/copy/set/' e.csv >new.csv
prints 'class,old,new,ratio,verdict
gemm,0.00000021,0.00000042,2.0000,slower
copy,0.00000004,,,missing
set,,0.00000004,,new' 'flopsum --baseline e.csv --format csv new.csv'
fails 1 '1 slower' 'flopsum --baseline e.csv --threshold 10 new.csv'

# Busy time is the same whether a lane's spans come in one pile or in many.
tail -n +2 big.csv | split -l 40001 --filter="(head -n 1 big.csv; cat) >\$FILE.third"
same 'OMP_NUM_THREADS=1 flopsum --by lane --format csv big.csv' 'flopsum --by lane --format csv ./*.third'
shows 'is busy 0.01%' "printf 'lane,start_ns,end_ns\na,0,10000\nb,0,1\n' | flopsum --format markdown"
