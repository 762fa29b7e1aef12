# shellcheck shell=bash
for log in fixtures/cp2k/invented_*.out; do cp "$log" "${log#*invented_}"; done
cp 2025.1_gpu.out new.out
cp 9.1_gpu.out old.out
rows() { flopsum --format csv --columns "$@" | tail -n +2; }
report() { flopsum --format markdown "$@" | tr -d '\134'; }
table_of() { sed -n '/^ COUNTER/,/^ average stack/p' "$1" | grep -v '^ \*\*\*\|^$'; }

# Every layout. Before 3.0, BLAS and SMM are one column; before 2024, nothing marks untuned kernels.
figures=flops,matmuls,blas_pct,smm_pct,acc_pct,untuned,avg_stack_size
prints '10617400,6700,,,0.0,0,100.0' "rows $figures --total 2.5dev.out"
prints '10617400,6700,,,74.5,,100.0' "rows $figures --total 2.5.out"
prints '10617400,6700,,,74.5,,100.0' "rows $figures --total 2.6.out"
prints '10617400,6700,12.4,87.6,0.0,0,100.0' "rows $figures --total 3.0.out"
prints '10617400,6700,12.4,87.6,0.0,0,100.0' "rows $figures --total 4.1.out"
prints '25423683200000,1198400000,0.0,0.0,100.0,,2000.0' "rows $figures --total old.out"
prints '25423731868000,1198402000,0.0,0.0,100.0,1,2000.0' "rows $figures --total new.out"
prints '3970912,2706,100.0,0.0,0.0,0,4.1' "rows $figures --total fixtures/cp2k/water_2023.out"
for log in 2.5dev.out 2.5.out 2.6.out 3.0.out 4.1.out; do
    prints $'13,13,13,8788000,2000\n5,5,5,1000000,4000\n,,,439400,100\n13,5,5,390000,600' \
        "rows m,n,k,flops,matmuls $log"
done
prints '2190000,rounded' \
    'sed "s/10.617400E+06/1.000000E+09/; s/13 x   13 x   13 *8788000/1 x 1 x 249105 996420000/" 4.1.out |
    rows flops,basis --where kind=inhomo'
prints 2000.0 'rows avg_stack_size new.out | sort -u'
prints '5,5,5' 'rows m,n,k --where untuned=1 new.out'

# The facts of a run.
prints $'2025.1,16,4,240\n2.5dev,2,1,20' \
    'rows version,ranks,threads,wall_s --by version,ranks,threads,wall_s 2.5dev.out new.out'
prints 21234800 'rows flops --total --where "ranks=8" ./*.out'
prints $'1,9.1\n2,3.0' 'cat old.out 3.0.out | rows run,version --by run,version'
same 'flopsum ./*.out' 'cat ./*.out | flopsum'
fails 2 'source, run, version' 'flopsum --by rank new.out'
fails 2 'source, run, version' 'flopsum --where rank=1 new.out'

# The report starts with the time, and weighs what it finds.
shows 'The most self time goes to mp_waitall_1 (35.0%)' 'report new.out | head -n 3'
shows 'took 240 s of wall time. MPI takes at least 40.0% of the time.' 'report new.out'
shows "DBCSR's multiplications take 50.0%" 'report new.out'
shows "1 shape fell back to the CPU in a GPU run, with only 0.0017% of DBCSR's flops. That is little: MPI" \
    'report new.out'
shows '1 shape ran on untuned GPU kernels, with only 0.0079%' 'report new.out'
shows 'untuned is unknown' 'report old.out'
shows 'MPI takes at least 15.0%' 'report 3.0.out'
shows 'too short to be listed: at most 31.5%' 'grep -v dbcsr_multiply 3.0.out | report'
shows 'multiplications are not listed' \
    'sed "s/^ dbcsr_multiply_generic.*/ other 1 1.0 0.1 0.1 0.1 0.1/" 3.0.out | report'
prints 471868000 'rows fallback_flops --total new.out 3.0.out'
shows "with 100% of the selected flops" 'report --where backend=smm new.out'
shows '--where selects no flops' 'report --where ranks=7 new.out'
holds '! flopsum --format dbcsr --where ranks=7 new.out | grep max/rank'

# The block comes back byte for byte, also where its shares hide a back end.
same 'table_of new.out' 'flopsum --format dbcsr new.out'
sed '/ 13 x    13 x    13/s/  0.0%    100.0%/  0.1%    100.0%/' new.out >rounded.out
same 'table_of rounded.out' 'flopsum --format dbcsr rounded.out'
sed 's/ 1 x    23 x    23/\n&/; s/ flops *\n 1 x/ flops ***** x/' new.out >wide.out
same 'table_of wide.out' 'flopsum --format dbcsr wide.out'
same 'rows flops,matmuls --total new.out' 'rows flops,matmuls --total wide.out'
same 'rows flops,untuned old.out' 'flopsum --format dbcsr old.out | rows flops,untuned'
shows ' flops max/rank (at most)  ' 'flopsum --format dbcsr new.out new.out'
shows '500.0     800.0    2001.0' 'flopsum --format dbcsr new.out new.out'

# Pasted, quoted, labelled by srun, saved on Windows, or among other output.
for edit in 's/^ //' 's/^/        /' 's/^/> /' 's/^/ 0: /' 's/$/\r/' 's/  */ /g' 's/   */\t/g' \
    's/  /\xc2\xa0 /g' '/x    13 x/a MPICH: 4 network timeouts'; do
    same 'flopsum new.out' "sed '$edit' new.out | flopsum"
done
same 'rows flops,untuned new.out' 'table_of new.out | head -c -1 | rows flops,untuned'
same 'flopsum new.out' '{ seq 100000; cat new.out; } | flopsum'
same 'flopsum new.out' 'fold -w 80 new.out | flopsum'
same 'flopsum new.out' 'gzip <new.out | flopsum'

# Unfinished and damaged logs.
head -n 9 new.out >start.out
fails 2 'start.out: has no DBCSR STATISTICS block' 'flopsum start.out'
fails 2 'the run looks unfinished' 'head -n 18 new.out | flopsum'
fails 2 'the run looks unfinished' '{ head -n 18 new.out; cat old.out; } | flopsum'
fails 2 'the run looks unfinished' '{ cat old.out; head -n 13 new.out; } | flopsum'
fails 2 'T I M I N G table is cut off' 'head -n -5 new.out | flopsum'
fails 2 'rows are missing' 'grep -v "13 x    13" new.out | flopsum'
fails 2 'stdin:18: cannot read' 'sed s/2000000000/2000000001/ new.out | flopsum'
fails 2 'cannot read' 'sed "s/84.000 /84,000 /" new.out | flopsum'
fails 2 'limit of 100000 rows' \
    '{ head -n 16 new.out; yes " flops 1 x 1 x 1 2 0.0% 0.0% 100.0%" | head -n 100001; } | flopsum'
shows 'Left out: 2 starts' 'cat start.out old.out start.out | flopsum'
same 'rows flops,fallback_flops 3.0.out' 'cat start.out 3.0.out | rows flops,fallback_flops'
prints $'cp2k\tstart.out\ncp2k\tnew.out' 'flopsum --detect start.out new.out'
echo 'grep "CP2K| version string:" out; echo DBCSR STATISTICS' >script
prints '' 'flopsum --detect script'

# Timers.
prints 'routine,self_s,self_max_s,total_s,total_max_s,runs,calls,partial
mp_waitall_1,134,140.7,134,140.7,2,,0' 'flopsum --timers --top 1 --format csv old.out new.out'
prints 'mp_sum_d,10,1,1' 'rows routine,self_s,runs,partial --timers --where routine=mp_sum_d old.out new.out'
prints '2025.1,mp_waitall_1' 'rows version,routine --timers --by version --top 1 old.out new.out'
prints 'mp_waitall_1,84' 'grep -A 99 SUBROUTINE new.out | rows routine,self_s --timers --top 1'
same 'flopsum --timers new.out' 'sed "/^ [a-zC].* [0-9]\.0 .*[0-9]$/s/$/      12/" new.out | flopsum --timers'
flopsum --timers --format csv old.out >timers.csv
same 'cat timers.csv' 'flopsum --format csv timers.csv'
fails 2 'give --timers' 'flopsum timers.csv new.out'
same 'flopsum timers.csv' '{ cat timers.csv; echo Total,9,9,9,9,1,1,0; } | flopsum'
fails 2 'routine is missing' '{ cat timers.csv; echo ,9,9,9,9,1,1,0; } | flopsum'
fails 2 'has no T I M I N G table' 'table_of new.out | flopsum --timers'

prints $'9.1,25.0\n2025.1,35.0' \
    'flopsum --timers --by version --where routine=mp_waitall_1 --sort self_s --columns version,share_pct old.out new.out |
    grep -E "^ *[0-9.]+ +[0-9.]+$" | xargs -n 2 | tr " " ,'

# Comparisons. A routine that one table lacks took at most as long as that table's last row.
prints 'mp_waitall_1,50,84,1.6800,slower,
grid_integrate_task_list,40,30,0.7500,faster,
mp_alltoall_z22v,,12,,slower,10.5' 'rows routine,old,new,ratio,verdict,at_most --timers --top 3 --baseline old.out new.out'
prints '10,,unknown,12.6' 'rows old,new,verdict,at_most --timers --where "routine~^mp_" --baseline old.out new.out | grep ^10'
prints 'faster' 'rows routine,verdict --timers --baseline new.out old.out | grep alltoall | cut -d, -f2'
prints 'unknown' 'rows routine,verdict --timers --where "calls<9999" --baseline old.out new.out | grep alltoall | cut -d, -f2'
shows 'mp_alltoall_z22v (at most 10.5 to 12 s)' 'report --timers --baseline old.out new.out'
same 'rows old,new --timers --baseline old.out new.out' 'rows old,new --timers --baseline timers.csv new.out new.out'
prints $'1,23,23,acc,423200000,,missing\n1,23,23,smm,,423200000,new' \
    'rows m,n,k,backend,old,new,verdict --top 2 --baseline old.out new.out'
timers() { printf 'routine,self_s,total_s,total_max_s\nCP2K,1,100,100\ntiny,%s,1,1\n' "$1"; }
prints 'tiny,10.0000,same' 'rows routine,ratio,verdict --top 1 --threshold 5 --baseline <(timers 0.001) <(timers 0.01)'
prints more 'rows verdict --baseline 3.0.out 3.0.out 3.0.out | sort -u'
prints same 'rows verdict --baseline 2.5dev.out 3.0.out | sort -u'
shows '1 shape moved from the GPU to the CPU, with 0.0017%' 'report --baseline old.out new.out'
shows 'wall time is 240 s, against 200 s in the baseline: slower' 'report --baseline old.out new.out'
fails 1 slower 'flopsum --threshold 10 --baseline old.out new.out'
holds 'flopsum --threshold 25 --format csv --baseline old.out new.out'

# Imbalance, and the log's own warnings.
shows 'out of balance in grid_integrate_task_list: the slowest spends 45 s there and the average 30 s' \
    'sed "/^ grid/s/31.500/45.000/g" new.out | report'
shows 'busiest rank does up to 2.00 times' 'sed s/1.787606E+12/3.177966E+12/ new.out | report'
shows '2 SCF runs did not converge' \
    'sed "/^ GLOBAL/a\ *** WARNING in qs_scf.F:542 :: SCF run NOT converged ***" new.out | report'
shows 'a non-square number of MPI ranks' \
    'sed "/marketing/a\ *** WARNING in dbcsr_mm.F:294 :: Using a non-square number of MPI ranks ***" new.out | report'

# Scaling. From 16 ranks to 64, all but MPI takes a quarter of the time.
sed '/processes/s/16/64/; s/240.000/120.000/g; s/30.000/ 7.500/g' new.out >more.out
prints $'16,240,1.0000,100.00\n64,120,2.0000,50.00' \
    'rows ranks,time_s,speedup,efficiency_pct --scaling ranks more.out new.out old.out'
prints '64,240' 'rows ranks,time_s --scaling ranks new.out more.out <(sed s/120.000/360.000/g more.out) | tail -n 1'
prints '1.0000 4.0000' 'rows speedup --scaling ranks --timers --where routine~^grid new.out more.out | xargs'
shows 'routines that stop scaling: mp_waitall_1 (from 84 s to 84 s), mp_alltoall' \
    'report --scaling ranks new.out more.out'
fails 2 'no run that gives its nodes' 'flopsum --scaling nodes new.out more.out'
fails 2 'no case with times at two values of threads' 'flopsum --scaling threads new.out more.out'

# What 0.1.0 wrote of these logs opens whole.
for table in "$ROOT"/tests/cli/flopsum/{counters,timers}-0.1.0.csv; do
    same "cat $table" "flopsum --format csv $table"
done
same 'head -n 1 timers.csv' 'head -n 1 timers.csv | flopsum --format csv'
same 'head -n 1 timers.csv' 'flopsum --format csv --where routine=none timers.csv'
