# shellcheck shell=bash
L=fixtures/loops
loopfilt <fixtures/maqao_amg_loops.txt >amg.csv
loopfilt $L/heat_experiment >heat.csv
loopfilt $L/old_build_index.html >old.csv
loopfilt $L/scaling_index.html >scaling.csv
pick() { flopsum --format csv --columns "$@" | tail -n +2; }
# The report with its tables' padding and its line breaks taken out.
report() { flopsum "$@" | tr -s ' \n' ' '; }
SPEEDUPS=app_speedup_no_scalar_int,app_speedup_fp_vec,app_speedup_full_vec,app_speedup_balance

prints '97,78.84,1.0497,1.2811,1.2967,1.0977' "pick loops,coverage_pct,$SPEEDUPS --total amg.csv"
prints '8,62.64,1.0220,1.2576,1.1888,1.0370' \
    "loopfilt --min-cov 1 amg.csv | pick loops,coverage_pct,$SPEEDUPS --total"
prints $'hypre_ParCSRRelaxThreads,42.72\nhypre_CSRMatrixMatvecOutOfPlace,20.71' \
    'pick function,coverage_pct --top 2 amg.csv'
prints 'hypre_ParCSRRelaxThreads.omp_outlined.28,41.35' 'pick function,coverage_pct --top 1 --raw-names amg.csv'
prints $'Innermost,40,66.99\nSingle,22,5.5\nInBetween,26,3.97\nOutermost,9,2.38' \
    'pick level,loops,coverage_pct --by level amg.csv'
prints 'source,run,file,loops,coverage_pct,time_s,vec_ratio_pct,saved_no_scalar_int_pct,app_speedup_no_scalar_int,saved_fp_vec_pct,app_speedup_fp_vec,saved_full_vec_pct,app_speedup_full_vec,saved_balance_pct,app_speedup_balance,vec_coverage_pct
fixtures/loops/heat_experiment,base,sweep.c,2,50,5,0.0000,6,1.0638,20,1.2500,35,1.5385,5.303030303,1.0560,50' \
    'flopsum --by file,run --format csv --top 1 heat.csv'
prints '20.4819' 'pick vec_ratio_pct --total heat.csv'
prints $'t2,80\nt4,76\nt8,70' 'pick run,coverage_pct --total scaling.csv'
prints '70000000000,' "loopfilt $L/heat_experiment/shared/lprof*/*.csv | pick flops,app_speedup_fp_vec --total"
prints ',10' "loopfilt $L/vtune_hotspots.csv | pick coverage_pct,time_s --total"
fails 2 "no column 'fil'" 'flopsum --by fil heat.csv'
fails 2 'cannot be negative' "printf 'function,coverage_pct\nf,-1\n' | flopsum"
fails 2 'loopfilt FILE | flopsum' "printf 'Source Function\tCoverage (%%)\nf\t1\n' | flopsum"

# The report
shows '97 loops in run armclang_5, covering 78.84% of the run' 'report amg.csv'
shows 'hottest loop is 2671 in hypre_ParCSRRelaxThreads at ams.c:3674, with 36.91%' 'report amg.csv'
shows '1.0497 11 FP vectorised fp_vec 21.94 1.2811 3 fully vectorised full_vec 22.88 1.2967 19 perfect balance balance 8.90 1.0977 37' \
    'report amg.csv'
shows "upper bounds: MAQAO's model ignores memory traffic" 'report amg.csv'
shows '6 serial loops in hypre_BoomerAMGBuildMultipass have 0.24% coverage, yet take 3.63 s of a run of about 21 s while 95 threads wait' \
    'report amg.csv'
holds '! report --where threads=1 amg.csv | grep serial'
shows 'The hottest function is sweep, with 62.50%' "loopfilt $L/gprof_flat.txt | report"
shows 'There are no loops' 'report --where threads=0 amg.csv'
shows 'std::allocator&lt;double&gt;' 'flopsum --format html heat.csv'
prints '157.68,33.8,,,,' "pick coverage_pct,time_s,$SPEEDUPS --total amg.csv amg.csv"
shows 'Coverage adds up to 157.68%' 'report amg.csv amg.csv'

# Two profiles as one run, though they stay under 100%.
loopfilt --where 'coverage_pct<10' amg.csv >cool.csv
prints '83.86,,,,' "{ cat cool.csv; sed 1d cool.csv; } | pick coverage_pct,$SPEEDUPS --total"
shows 'A loop is listed twice, so these loops are not those of one run' 'report cool.csv cool.csv'
same 'flopsum --format csv cool.csv cool.csv' 'flopsum --format csv cool.csv cool.csv | flopsum --format csv'
fails 2 'several profiles as one run' 'flopsum --baseline cool.csv cool.csv cool.csv'
prints '1.2500' "printf 'loop_id,module,coverage_pct,speedup_fp_vec\n1,a,20,2\n1,b,20,2\n' | pick app_speedup_fp_vec --total"

# Profiles that came through a pipe stay apart, in two files or in one.
printf 'function,coverage_pct\npush,40\n' | loopfilt >one.csv
printf 'function,coverage_pct\npull,45\n' | loopfilt >two.csv
prints $'one.csv,40\ntwo.csv,45' 'pick source,coverage_pct --total one.csv two.csv'
prints $'stdin,40\nstdin:3,45' 'cat one.csv two.csv | pick source,coverage_pct --total'
prints $'one.csv,40\ntwo.csv,45' 'loopfilt one.csv two.csv | pick source,coverage_pct --total'

# Profiles by function
printf '%s\n' module,function,coverage_pct app,io,21 app,mix._omp_fn.{0,1},15 libgomp.so.1,0x1f6{2,7},14 \
    libmpi.so.40,MPI_Wait,9 app,dgemm_,6 libc.so.6,memset,2 '[kernel.kallsyms],schedule,4' >mixed.csv
shows 'The hottest function is mix, with 30.00% of the run. If it took no time at all, the program would be up to 1.43 times' \
    'report mixed.csv'
shows 'The application has 51.0%, the OpenMP runtime 28.0%, MPI 9.0%, BLAS 6.0%, system libraries 2.0%, the kernel 4.0%.' \
    'report mixed.csv'
shows 'The hottest function is code with no symbol in libgomp.so.1, with 28.00%' 'report --where module!=app mixed.csv'
shows 'The hottest module is app, with 57.00%' 'report --by module mixed.csv'
prints $'mix,30\n[libgomp.so.1],28' 'pick function,coverage_pct --top 2 mixed.csv'
holds '! report mixed.csv | grep -i loop'
awk 'BEGIN { print "function,coverage_pct\nf,70"; for (i = 0; i < 3800; i++) print "g" i ",0.01" }' >rounded.csv
shows 'each of many small ones was rounded' 'report rounded.csv'
holds '! report rounded.csv | grep "not those of one run"'
prints 'Serial loops,warn' 'flopsum --findings --format csv --columns topic,tone amg.csv | sed -n 2p'
shows 'On all threads, they could make the program up to 1.20 times as fast' 'report amg.csv'

# A spreadsheet's totals are not loops, but a function may be called sum.
table() { printf '%s\n' source,loop_id,function,coverage_pct a,1,sum,30 a,2,Total,10 "$@"; }
for totals in Total,3,,40 'grand total:,,,40' ,SUM,,40 ,,Total,40 ,,,40; do
    prints 'a,2,40' "table '$totals' | pick source,loops,coverage_pct --total"
    prints 'a,2,40' "table '$totals' | loopfilt | pick source,loops,coverage_pct --total"
done
prints '2,40' "printf 'function,coverage_pct\nsum,30\ng,10\nTotal,40\n' | pick loops,coverage_pct --total"
prints '2,40' "printf 'source,function,loops,coverage_pct\na,f,2,40\nTotal,,2,40\n' | pick loops,coverage_pct --total"
fails 2 'may be a row of totals' "printf 'function,coverage_pct\nf,30\nSum,30\n' | flopsum"

# One thread in each rank is serial only if the ranks have more.
ranks() { printf '%s\n' loop_id,function,coverage_pct,time_s,max_thread_time_s,threads,processes 1,setup,10,1,4,2,2 "2,solve,90,9,6,$1,2"; }
shows '1 serial loop in setup has 10.00% coverage, yet takes 4 s of a run of about 10 s while 3 threads wait' 'ranks 8 | report'
holds 'ranks 2 | report >ranks.txt && ! grep serial ranks.txt'

# Scaling
prints $'module,threads,time_s,speedup,efficiency_pct\nheat,2,20,1.0000,100.00\nheat,4,12.5,1.6000,80.00\nheat,8,10,2.0000,50.00' \
    'flopsum --scaling threads --format csv scaling.csv'
shows 'from threads=2 to 8 it becomes 2.00 times as fast, an efficiency of 50%' 'report scaling.csv'

# Two builds
prints $'function,old,new,ratio,verdict,unit\nsweep,10,5,0.5000,faster,s\ncopy_field,3,,,missing,s\nspmv,1,2,2.0000,slower,s' \
    'flopsum --baseline old.csv --format csv --top 3 heat.csv'
shows 'Vanished since the baseline: copy_field (3 s)' 'report --baseline old.csv heat.csv'
shows 'pack_halo (0.5 s), read_mesh (0.1 s)' 'report --baseline old.csv heat.csv'
fails 1 'spmv' 'flopsum --baseline old.csv --threshold 10 heat.csv'
prints $'t2,same\nt4,same\nt8,same' 'pick run,verdict --total --baseline scaling.csv scaling.csv'
printf 'function,coverage_pct,time_s\nhot,99,10\ncold,0.1,0.01\n' >noise.csv
prints $'cold,2.0000,same\nhot,1.0000,same' \
    "sed s/0.01/0.02/ noise.csv | pick function,ratio,verdict --baseline noise.csv --threshold 5"
printf 'function,coverage_pct,time_s\nhot,50,10\nadded,50,10\n' >grown.csv
fails 1 'The profiled code takes 20 s, against 10 s in the baseline: slower' 'flopsum --baseline noise.csv --threshold 5 grown.csv'
fails 1 'added,,10,,new' 'flopsum --baseline noise.csv --threshold 5 --format csv grown.csv'
shows 'The profiled code of t8 takes 7 s, against 7 s' 'report --baseline scaling.csv scaling.csv'
fails 2 'several profiles' 'flopsum --baseline old.csv heat.csv amg.csv'
fails 2 'no seconds to compare' "loopfilt $L/perf_report.txt | flopsum --baseline old.csv"

# Summaries merge
same 'flopsum --format csv heat.csv' 'flopsum --format csv heat.csv | flopsum --format csv'
same "pick loops,coverage_pct,$SPEEDUPS --total amg.csv" \
    "flopsum --by file --format csv amg.csv | pick loops,coverage_pct,$SPEEDUPS --total"
shows 'could be up to 1.30 times as fast. ' 'flopsum --format csv amg.csv | report'

# Many groups come out hottest first and then by name, on any number of threads.
awk 'BEGIN { print "function,coverage_pct,time_s"
    for (i = 10000; i < 20000; i++) printf "f%d,0.00%d,%d\n", i, 1 + i % 7, i % 5 }' >many.csv
same 'tail -n +2 many.csv | LC_ALL=C sort -t, -k2,2r -k3,3r -k1,1' \
    'OMP_NUM_THREADS=3 pick function,coverage_pct,time_s many.csv'
