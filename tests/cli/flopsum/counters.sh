# shellcheck shell=bash
cp fixtures/cp2k/counters.csv c.csv
counters() { printf '%s\n' kind,m,n,k,backend,matmuls,stacks,flops,untuned "$@"; }
block() { counters "$@" | flopsum --format dbcsr; }
report() { flopsum --format markdown "$@" | tr -d '\134'; }

# DBCSR's block: ties keep their order, exact halves go to even, and warnings stay out of it.
prints "$(
    cat <<'END'
 COUNTER                                    TOTAL       BLAS       SMM       ACC|
 flops    13 x     5 x     5              5850000       0.0%      0.0%    100.0% (*) |
 flops     5 x    13 x     5              5850000       0.0%      0.0%    100.0%     |
 flops    96 x    96 x    96             21233664     100.0%      0.0%      0.0%     |
 flops    23 x    23 x    23           1557376000       0.0%      6.2%     93.8%     |
 flops inhomo. stacks                     2197000       0.0%    100.0%      0.0%|
 flops total                         1.592507E+09       1.3%      6.3%     92.4%|
 flops max/rank                    800.616832E+06       1.3%      6.2%     92.4%|
 matmuls inhomo. stacks                       500       0.0%    100.0%      0.0%|
 matmuls total                              82512       0.0%      5.5%     94.5%|
 number of processed stacks                    20      30.0%     30.0%     40.0%|
 average stack size                                     2.0     750.0    9750.0|
END
)" 'flopsum --format dbcsr c.csv | sed "s/$/|/"'
prints 2 'flopsum --format dbcsr c.csv 2>&1 >/dev/null | grep -c "Untuned kernels\|running on the CPU"'
prints 1 'grep -v ^gpu c.csv | flopsum --format dbcsr 2>&1 >/dev/null | wc -l'
shows ' flops total                         0.000000E+00' 'block'
shows '   1.000000E+12' 'block inhomo,,,,smm,1,1,999999999600,0'
shows ' 999.999999E+09' 'block inhomo,,,,smm,1,1,999999999400,0'
shows '   2.000004E+09' 'block inhomo,,,,smm,1,1,2000004500,0'
shows ' flops ***** x     1 x     1' 'block shape,200000,1,1,blas,20000000,1,,0'
shows ' *********       0.0' 'block shape,200000,1,1,blas,20000000,1,,0'
shows 'flops max/rank (at most)            1.601234E+09' 'flopsum --format dbcsr c.csv c.csv'
prints 0 'counters shape,2,2,2,smm,1,1,,0 | flopsum --format dbcsr c.csv - | grep -c max/rank || true'
fails 2 'only --where' 'flopsum --format dbcsr --by m c.csv'

# The summary.
prints 'm,n,k,flops,matmuls,blas_pct,smm_pct,acc_pct,untuned,avg_stack_size
23,23,23,1557376000,64000,0.0,6.2,93.8,0,10666.7
96,96,96,21233664,12,100.0,0.0,0.0,0,2.0
5,13,5,5850000,9000,0.0,0.0,100.0,0,3000.0
13,5,5,5850000,9000,0.0,0.0,100.0,1,3000.0
,,,2197000,500,0.0,100.0,0.0,0,250.0' 'flopsum --format csv c.csv | cut -d, -f1-10'
prints '1592506664,82512,1.3,6.3,92.4,1,4125.6,21233664,99533000,1471740000,120766664,5850000,20,counted' \
    'flopsum --total --format csv c.csv | tail -n 1'
prints 'acc,1471740000' 'flopsum --by backend --top 1 --columns backend,flops --format csv c.csv | tail -n 1'
prints 'c.csv,1592506664' 'flopsum --by source --columns source,flops --format csv c.csv | tail -n 1'
prints '0,0' 'counters | flopsum --total --columns flops,matmuls --format csv | tail -n 1'

# Only a GPU run has fallbacks, and a summary remembers whose they were.
counters shape,23,23,23,smm,1000000,1000,,0 >cpu.csv
prints 120766664 'flopsum --total --columns fallback_flops --format csv cpu.csv c.csv | tail -n 1'
shows "2 shapes fell back to the CPU in a GPU run, with 7.4% of DBCSR's flops" 'report c.csv'
shows '1 shape ran on untuned GPU kernels, with only 0.37%' 'report c.csv'
shows 'at most 0.14%' 'report c.csv'
same 'flopsum c.csv cpu.csv' 'flopsum --format csv c.csv cpu.csv | flopsum'
prints 0 'flopsum cpu.csv | grep -c "fell back" || true'
prints '99533000,' 'flopsum --total --where backend=smm --columns flops,fallback_flops --format csv c.csv | tail -n 1'
prints $'0\n1' 'counters shape,2,2,2,acc,9,1,,0 shape,3,2,2,acc,1,1,,2 shape,4,2,2,acc,1,1,,7 |
    flopsum --by untuned --columns untuned --format csv | tail -n +2'
shows '2 of 3 shapes have 49.5%' \
    'counters shape,1,1,1,smm,60,1,,0 shape,1,1,3,smm,13,1,,0 shape,1,2,1,smm,1,1,,0 inhomo,,,,smm,1,1,198,0 | report'
for label in '' Total; do
    same 'flopsum c.csv' "{ flopsum --format csv c.csv; echo $label,,,1592506664,82512,,,,,,,,,,,,; } | flopsum"
done
same 'flopsum c.csv' '{ cat c.csv; echo Total,,,,,82512,20,,; } | flopsum'

# Summaries that lack columns.
flopsum --total --format csv c.csv >total.csv
same 'cat total.csv' 'flopsum --format csv total.csv'
fails 2 'give --total' 'flopsum total.csv c.csv'
fails 2 'has no column m' 'flopsum --by m,n,k total.csv'
prints '1592506664,82512,printed' \
    'flopsum --format csv c.csv | cut -d, -f1-10 | flopsum --total --columns flops,matmuls,basis --format csv | tail -n 1'
fails 2 'basis is missing' 'flopsum --format csv c.csv | sed s/counted// | flopsum'

# As people save it.
same 'flopsum --format csv c.csv' 'tr a-z A-Z <c.csv | tr , ";" | sed "s/$/\r/" | flopsum --format csv'
same 'flopsum --format csv c.csv c.csv' 'sed "s/^shape,23,/shape,23.0,/" c.csv | flopsum --format csv - c.csv'

# Counts past 64 bits stay exact, and an overflow is an error.
counters shape,1,1,1,smm,4000000000000000001,1,,0 >big.csv
prints 16000000000000000004 'flopsum --total --columns flops --format csv big.csv big.csv | tail -n 1'
fails 2 overflows 'flopsum --format dbcsr big.csv big.csv'
counters inhomo,,,,smm,1,1,9e35,0 >huge.csv
fails 2 'the total of flops overflows' 'flopsum huge.csv huge.csv'
fails 2 overflows 'block shape,2000000000,2000000000,2000000000,smm,1e18,1,,0'

fails 2 'stdin:2: flops is 7, but 2 x m x n x k x matmuls is 16' 'block shape,2,2,2,smm,1,1,7,0'
fails 2 "backend is 'fpga'" 'block shape,2,2,2,fpga,1,1,,0'
fails 2 "kind is 'shap'" 'block shap,2,2,2,smm,1,1,,0'
fails 2 'k is missing' 'block shape,2,2,,smm,1,1,,0'
fails 2 'cannot be negative' 'block shape,2,2,2,smm,-1,1,,0'
fails 2 'flops is missing' 'block inhomo,,,,smm,1,1,,0'
fails 2 'do not add up' 'sed "s/,21233664,/,5,/" total.csv | flopsum'
fails 2 'have no timers' 'flopsum --timers c.csv'

# Tables joined with cat stay separate runs: a CPU run's work is no fallback.
printf 'kind,m,n,k,backend,matmuls,stacks,flops,untuned\nshape,7,7,7,smm,10,1,,0\n' >cpu_run.csv
printf 'kind,m,n,k,backend,matmuls,stacks,flops,untuned\nshape,7,7,7,acc,10,1,,0\nshape,1,1,1,smm,3,1,,0\n' >gpu_run.csv
prints $'flops,fallback_flops\n20586,6' \
    'cat cpu_run.csv gpu_run.csv cpu_run.csv | flopsum --total --format csv --columns flops,fallback_flops'

# On several threads, a GPU row far from its run's other rows still decides their fallback.
{
    counters
    yes shape,1,1,1,smm,1,1,,0 | head -n 70000
    echo gpu,,,,,,,,
    cat cpu_run.csv
    yes shape,1,1,1,smm,1,1,,0 | head -n 70000
} >long.csv
prints $'flops,fallback_flops\n286860,140000' \
    'OMP_NUM_THREADS=3 flopsum --total --format csv --columns flops,fallback_flops long.csv'
