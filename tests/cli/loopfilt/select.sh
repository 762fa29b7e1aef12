# shellcheck shell=bash
AMG=fixtures/maqao_amg_loops.txt
HEAT=fixtures/loops/heat_experiment
SCALING=fixtures/loops/scaling_index.html
column() { loopfilt --columns "$@" | tail -n +2 | paste -sd ' '; }
ids() { column loop_id "$@"; }

prints '2671 3574 3594 2667 2673 3660 2665 2666' "ids --min-cov 1 <$AMG"
prints '12 31 11' "ids --min-cov 10% $HEAT"
prints '12 31 11' "ids --max-vec 20 $HEAT"
prints '11 57 44' "ids --level Single,OUTERMOST $HEAT"
prints '12 31 11' "ids --function '^s(weep|pmv)' $HEAT"
prints '12 11 57' "ids --file sweep.c --file '*.cpp' $HEAT"
prints 'a' "printf 'function,file,coverage_pct\na,/src/f.c,1\nb,/src/ff.c,1\n' | column function --file f.c"
prints '44' "ids --module 'libmpi*' --run t8 $SCALING"
prints '5' "ids --where threads=1 $HEAT"
prints '31' "ids --where 'advice~indirect' --where 'time_s>1' $HEAT"
prints '12 31 11 57 44 5' "ids --tag threads=3 --where threads=3 $HEAT"
fails 2 'percentage from 0 to 100' "loopfilt --min-cov 101 $AMG"
fails 2 'innermost' "loopfilt --level inner $AMG"
fails 2 'fp_vec' "loopfilt --gain simd $AMG"
fails 2 'above 0' "loopfilt --total-time 0 $AMG"
fails 2 "no column 'covrage'" "loopfilt --gain fp_vec --where 'covrage>1' $AMG"
fails 2 '--module needs module' 'loopfilt --module heat fixtures/loops/gprof_flat.txt'
fails 2 '--gain needs speedup_balance' "loopfilt --gain balance $HEAT/shared/run_0/expert_loops.csv"

prints 'not vectorised indirect access scalar integer work short vectors imbalance ' "column advice $HEAT"
prints 'indirect access' "column advice --where loop_id=2671 $AMG"

prints '12 31' "ids --cumulative 60 $HEAT"
prints '12 31 11' "ids --cumulative 60.01 $HEAT"
prints '12 31 11' "loopfilt --sort coverage_pct $HEAT | ids --cumulative 65"
prints 't2,12 t4,12 t8,12 t8,31 t4,31' "column run,loop_id --cumulative 50 $SCALING"
prints '31 11' "ids --cumulative 25 --where 'loop_id!=12' $HEAT"

prints '12,30.0000,1.4286 11,5.0000,1.5385 31,4.0000,1.6393 57,4.0000,1.7544 44,0.0000,1.7544 5,,' \
    "column loop_id,saved_full_vec_pct,running_speedup --gain full_vec $HEAT"
for expected in no_scalar_int=1.0497 fp_vec=1.2811 full_vec=1.2967 balance=1.0977; do
    prints "${expected#*=}" "loopfilt --gain ${expected%=*} --columns running_speedup $AMG | grep '^1' | tail -n 1"
done
prints 't2,1.4286 t4,1.3158 t8,1.1765 t8,1.3559' "column run,running_speedup --gain fp_vec --top 4 $SCALING"
prints '12 11' "ids --gain full_vec --where 'running_speedup<1.6' $HEAT"
prints '2671,' "(cat $AMG; echo; grep '^[0-9]' $AMG) | column loop_id,running_speedup --gain fp_vec --top 1"
prints '3574,' "(loopfilt --where loop_id=3574 $AMG; loopfilt --where 'coverage_pct<10' $AMG) |
    column loop_id,running_speedup --gain fp_vec --top 1"
same "loopfilt --gain fp_vec $AMG" "loopfilt --gain fp_vec $AMG | loopfilt --gain fp_vec"

# Enough rows for several threads, and for rankings to drop rows as they go.
awk 'BEGIN { srand(3); print "run,loop_id,coverage_pct,speedup_fp_vec"
    for (i = 0; i < 60000; i++) printf "r%d,%d,%.4f,%.1f\n", i % 3, i, rand() / 250, 1 + rand() }' >many.csv
for options in '--min-cov 0.002' '--cumulative 3' '--gain fp_vec --top 50'; do
    same "OMP_NUM_THREADS=1 loopfilt $options many.csv | cksum" "OMP_NUM_THREADS=3 loopfilt $options many.csv | cksum"
done
same 'loopfilt --gain fp_vec many.csv | sed -n 1,51p' 'loopfilt --gain fp_vec --top 50 many.csv'
same "tail -n +2 many.csv | LC_ALL=C sort -s -t, -k3,3r | awk -F, 'sum[\$1] < 3 - 1e-9 { sum[\$1] += \$3; print \$2 }' | paste -sd ' '" \
    'ids --cumulative 3 many.csv'

# The note on serial loops is for a terminal only.
prints '' "loopfilt --min-cov 1 $AMG 2>&1 >/dev/null"
if command -v script >/dev/null; then
    shows 'dropped 6 serial loops that kept the other threads waiting for 3.63 s' \
        "script -qec 'loopfilt --min-cov 1 $AMG >/dev/null' /dev/null"
    prints '' "script -qec 'loopfilt --min-cov 1 $HEAT >/dev/null' /dev/null"
fi
