# shellcheck shell=bash disable=SC2016
# What the charts say. tests/browser checks how they are laid out.

ln -s "$ROOT/tests/cli/svgtrace/tables" tables
# A picture's text and its tooltips, in drawing order, with | between the pieces.
words() { svgtrace "$@" | sed -n 's/.*<text[^>]*>\(.\+\)<\/text>.*/\1/p' | tr '\n' '|'; }
tips() { svgtrace "$@" | sed -n 's/.*<title>\(.*\)<\/title>.*/\1/p' | tr '\n' '|'; }
lines() { svgtrace "$@" | awk '/stroke-width="1.8"/ { n++ } END { print n + 0 }'; }
rows() { printf '%s\n' "$@"; }

# Profiles.
shows 'Where the time goes: app.txt|3 loops: 70.00% of the run|smooth|solve.c:10–24 #7|40.00%|parse|io.c:5–9 #12|20.00%|dot|' 'words tables/loops.csv'
shows 'The top 1 of 3 loops: 40.00% of the run, out of 70.00%' 'words --top 1 tables/loops.csv'
prints 'd55e00 aab2bd 0072b2' 'svgtrace tables/loops.csv | sed -n "s/.*fill=\"#\(.*\)\"><title>.*/\1/p" | xargs'
shows '|b.txt|1 loop: 20.00% of the run' 'sed "\$s/app/b/" tables/loops.csv | words'
shows '|smooth|40.00%|' 'flopsum --format csv tables/loops.csv | words'
rows function,module,coverage_pct g,app,30 f._omp_fn.0,app,20 f.cold,app,15 0x1a,libgomp.so.1,3 0x2b,libgomp.so.1,4 >functions.csv
shows '|3 functions: 72.00% of the run|f|35.00%|g|30.00%|[libgomp.so.1]|7.00%|' 'words functions.csv'
prints 2 'cat functions.csv functions.csv | words | grep -o "72.00% of the run" | wc -l'
cp functions.csv again.csv
shows '|again.csv|3 functions: 72.00%' 'words functions.csv again.csv'
rows function,loop_id,source_loop,coverage_pct,vec_ratio_pct f,1,src/a.c:3-4,30,100 f,2,src/a.c:3-4,10,0 f,,,5, >sampled.csv
prints 'f a.c:3-4: 40.00%; 90% or more vectorised 30.00%|f a.c:3-4: 40.00%; under 10% vectorised 10.00%|f outside loops: 5.00%; not known|' 'tips sampled.csv'
shows 'no scalar integer|1.11×|FP vectorised|1.25×|fully vectorised|1.43×|perfect balance|1.02×' 'words --chart speedup tables/loops.csv'
shows 'No curve: the loops cover more than 100%' \
    '{ cat tables/loops.csv; for _ in 1 2; do sed "s/^app/twice/" tables/loops.csv; done; } | words --chart speedup'
fails 2 'nothing to draw' 'cut -d, -f1-10 tables/loops.csv | head -n 2 | svgtrace --chart speedup'

# Results: their rates are flopsum's, and what it excludes is counted and not drawn.
shows '|Size (m = n = k)|ours|vendor|' 'words tables/results.csv'
shows 'gemm f64_r ours Example CPU: 38.1 GFLOP/s (median of 35 GFLOP/s to 41.9 GFLOP/s) for m=128 n=128 k=128|' 'tips tables/results.csv'
shows ': 100 GFLOP/s for m=512' 'tips tables/results.csv'
shows 'Left out: 1 row of failed' 'words tables/results.csv'
shows 'Left out: 3 rows of failed' 'words --peak-gflops 101 tables/results.csv'
shows '|copy f64_r ours Example CPU n=1000000|40 GB/s|' 'words tables/results.csv'
shows '|24 GB/s|' 'rows function,type,n,time_us,gbps triad,f64_r,1000,1,24 | words'
shows '|TFLOP/s|' 'rows function,n,time_us,gflops gemm,1,1,20000 gemm,2,1,30000 | words'
shows 'Left out: 1 row with no rate' 'rows function,n,time_us,gflops gemm,1,1,20 syevd,1,, | words'
rows function,type,m,n,k,time_us,error gemm,f64_r,100,100,100,{1\,0.5,100\,1e-9} >wrong.csv
prints 'gemm f64_r m=100 n=100 k=100: 20 GFLOP/s|' 'tips wrong.csv'
shows ': 39.6 GFLOP/s' 'tips --max-error 1 wrong.csv'
prints 1 'rows function,type,n,time_us syr2,d,100,1 SYR2,f64_r,200,4 dsyr2,,300,9 | lines'
shows '|f32_r|501 GFLOP/s|f64_r|315 GFLOP/s|' 'csvnorm fixtures/hipblas_syr2.txt | flopsum --format csv | words'

# Which cases a line joins.
prints 'gemv trans_a=N: 10 GFLOP/s for n=1|gemv trans_a=N: 20 GFLOP/s for n=2|gemv trans_a=T: 30 GFLOP/s for n=1|gemv trans_a=T: 40 GFLOP/s for n=2|symv uplo=L: 5 GFLOP/s for n=1|symv uplo=L: 6 GFLOP/s for n=2|' \
    'rows function,trans_a,uplo,n,gflops,time_us gemv,{N\,\,1\,10,N\,\,2\,20,T\,\,1\,30,T\,\,2\,40},1 symv,,L,1,5,1 symv,,L,2,6,1 | tips'
shows '|nb=8|nb=64|' 'rows function,n,nb,time_us lu,{100,200},{8,64},5 | words'
shows '|f|f batch=64|' 'rows function,n,batch,time_us f,{1,2},{1,64},5 | words'
prints 1 'rows function,n,batch,time_us f,1,800,1 f,2,100,1 | lines'
shows '|Size (batch)|' 'rows function,n,batch,time_us f,9,{1,2},1 | words'
shows '|Size (m = k)|f n=0.5m|' 'rows function,m,n,k,time_us f,{8\,4\,8,16\,8\,16,32\,16\,32},1 | words'
shows '|Size (m)|n=32 k=9|n=64 k=8|' 'rows function,m,n,k,time_us f,{1,2,4},{32\,9,64\,8},1 | words'
prints 0 'rows function,m,n,k,time_us f,{5\,5\,13,23\,4\,9,26\,26\,5},1 | lines'

# Timings with no flop model.
rows function,n,threads,time_s cg,4096,{1\,8,2\,5,4\,4} >own.csv
prints 'cg n=4096: 8 s for threads=1|cg n=4096: 5 s for threads=2|cg n=4096: 4 s for threads=4|' 'tips own.csv'
shows '|Time (ms)|' 'rows function,n,time_ms cg,1,2 cg,2,5 | words'

shows '|sort|' 'rows name,n,time_s sort,1,1 sort,2,3 | words'

# A replay.
shows 'What all the calls would take|blas|7 s|tuned|only 1 of 2 cases|1 s|' \
    'rows function,n,impl,calls,time_us f,1,blas,1000000,3 f,2,blas,1000000,4 f,1,tuned,1000000,1 | words'

# The roofline.
shows 'f32 peak, 260 GFLOP/s|f64 peak, 130 GFLOP/s|L1, 800 GB/s|' 'words --chart roofline --machine tables/machine.csv tables/results.csv'
shows ': 8 GFLOP/s at flop/byte = 0.1667 for n=1000000|' 'tips --chart roofline --machine tables/machine.csv tables/results.csv'
shows '|peak, 200 GFLOP/s|memory, 90 GB/s|' 'words --chart roofline --peak-gflops 200 --peak-gbps 90 tables/results.csv'
shows 'the roofline has no roofs' 'svgtrace --chart roofline tables/results.csv 2>&1'
shows '|Some results lie above every roof' 'sed s/,130,/,13,/\;s/,260,/,26,/ tables/machine.csv >slow.csv; words --chart roofline --machine slow.csv tables/results.csv'

# Scaling.
shows 'cg n=4096: 2× at threads = 4, 4 s, 50% efficient|' 'flopsum --scaling threads --format csv own.csv | tips'
shows '|1|2|4|threads|ideal|' 'flopsum --scaling threads --format csv own.csv | words'
shows '|ideal|routine_z|' 'rows routine,ranks,time_s,speedup,efficiency_pct routine_{a,z},{1\,1\,1,2\,1\,1},50 | sed "/z/s/,1,1,50/,9,1,50/" | words --top 1'

# DBCSR and CP2K.
shows '5 × 5 × 10|untuned|60.00%|10 × 10 × 10|30.00%|mixed shapes|10.00%|' 'words tables/counters.csv'
shows 'BLAS|30.00%|SMM (CPU)|60.00%|ACC (GPU)|10.00%|' 'words tables/counters.csv'
shows '|ACC (GPU)|25.00%|not known|75.00%|' 'rows m,n,k,flops,matmuls,blas_pct,smm_pct,acc_pct 1,1,1,8,4,,,25 | words'
fails 2 'stdin:2: kind' 'sed 2s/shape/shap/ tables/counters.csv | svgtrace'
shows '17 s in all|multiply_cannon|12.5 s|fft_3d|4.25 s|qs_init|250 ms|' 'words tables/timers.csv'
shows '|ranks=1 fft|3 s|ranks=2 mpi|2 s|' 'rows ranks,routine,self_s 2,mpi,2 1,fft,3 | words'
same 'svgtrace <tables/timers.csv' '{ cat tables/timers.csv; echo Total,831,17; } | svgtrace'

# Traces' summaries.
shows '|set|(copy to GPU)|2 s|' 'rows class,events,time_s,self_s set,1,2,2 | words'
shows '|gemm|8 µs of 9 µs|' 'rows class,events,time_s,self_s gemm,3,9e-6,8e-6 | words'
prints 'GPU 0 10 s: 30.00% idle; compute 30.00%|GPU 0 10 s: 30.00% idle; compute and communication 10.00%|GPU 0 10 s: 30.00% idle; communication 10.00%|GPU 0 10 s: 30.00% idle; copies 20.00%|GPU 0 10 s: 30.00% idle; idle 30.00%|' \
    'tips tables/devices.csv'

same 'svgtrace <tables/devices.csv' 'awk -F, -v OFS=, "{ print \$4, \$2, \$3, \$5, \$6, \$7, \$8, \$1 }" tables/devices.csv | svgtrace'

# Comparisons. Neither missing cases nor noise crowd out a regression.
shows 'All: syr2, uplo=L|f64_r n=4096|missing|f32_r n=2048|1.5×|f64_r n=2048|1.01×|f32_r n=4096|0.5×|' 'words tables/comparison.csv'
{ echo function,old,new,ratio,verdict; seq 40 | sed 's/.*/gone&,1,,,missing\nnoisy&,1,2,2,same/'; echo slow,1,1.1,1.1,slower; } >crowd.csv
shows '|slow|1.1×|' 'words crowd.csv'
prints 29 'words crowd.csv | grep -o "|missing" | wc -l'
shows '|slow|1.1×|' 'grep -v missing crowd.csv | words'
shows '|mpi|≤ 1 s → 6 s|+5 s or more|solve|10 s → 7 s|−3 s|tiny|1 ms → 9 ms, 24 → 4,652 events|+8 ms|' 'words tables/changes.csv'
shows '1 more|n=5|2×|' 'rows n,old,new,ratio,verdict,unit 5,1,2,2,more,flops | words'

# History.
shows '2 cases, 1 of them slower, failed or missing in the newest run|gemm f64_r n=512 on node1|2.65 ms → 3.9 ms|47% slower since 2026-03-15|' 'words tables/trend.csv'
shows '|No time on 2026-03-04 02:00 UTC, failed|' 'tips tables/trend.csv'
{ echo date,commit,function,time_us; for day in {10..29}; do rows 2026-03-"$day",c"$day",{a\,50,b\,$((day < 24 ? 100 : 120))}; done; } >nights.csv
shows '|b|100 µs → 120 µs|20% slower since 2026-03-24 (commit c23..c24)|' 'flopsum --history --format csv nights.csv >trend.csv; words trend.csv'

# Any table.
rows solver,n,solve_s,setup_s cg,10,1,5 cg,10,3,5 cg,20,4,6 gmres,10,2, >any.csv
prints 'cg: solve_s = 2 (median of 1 to 3) at n = 10|cg: solve_s = 4 at n = 20|gmres: solve_s = 2 at n = 10|' 'tips --x n --y solve_s --series solver any.csv'
shows '|n|solve_s|setup_s|' 'words --x n --y solve_s,setup_s any.csv'
shows '|cg|median of 3|3|gmres|2|' 'words --x solver --y solve_s any.csv'
prints 'v = 1 on 2026-01-02|v = 2 on 2026-01-09 03:04 UTC|' 'rows day,v 2026-01-09T03:04,2 2026-01-02,1 | tips --x day --y v'
same 'rows a,b 1.5,2.25 3,-4 | svgtrace --x a --y b' 'printf "My runs;\r\nA;B\r\n1,5;2,25\r\n\r\n3;-4\r\nTotal;-1,75\r\n" | svgtrace --x a --y b'
shows '|10|20|50|100|200|500|1,000|n|' 'rows n,v 10,1 100,2 1000,3 | words --x n --y v'
shows '|0|100|200|' 'rows n,v 10,1 100,2 1000,3 11,1 | words --x n --y v --log none'
shows '|0|500|1,000|' 'seq 100 100 5000 | sed "s/$/,1/; 1i n,v" | words --x n --y v'
prints 'time_us = 100 at n = 100|' 'tips --x n --y time_us wrong.csv'
shows 'to 0.5)' 'tips --x n --y error wrong.csv'
shows '|Seconds|10|20|Order|' 'words --x n --y solve_s --title "" --x-label Order --y-label Seconds any.csv'
shows '|Time (s)|1|3|Size (KB)|' 'rows "Size (KB),Time (s)" 1,2 3,4 | words --x "Size (KB)" --y "Time (s)"'
shows '|1e-30|' 'rows step,residual 1,1 2,1e-8 3,1e-35 | words --x step --y residual'
shows '|1,000,000.0|' 'rows a,b 1,1000000 2,1000001 | words --x a --y b'
shows 'at k = 0.5|' 'rows k,time_s 0.5,1 1.5,2 | tips --x k --y time_s'
shows '|version=1.10|2|1.2.3|1|' 'rows version,t 1.2.3,1 1.10,2 | words --x version --y t'
holds 'seq 100000 | awk "BEGIN { print \"a,b\" } { print \$1 \",\" \$1 % 97 }" | svgtrace --x a --y b | wc -c | awk "{ exit \$1 > 50000 }"'
fails 2 'is no table' 'svgtrace --x a --y b fixtures/traces/chrome.json'
fails 2 'dates cannot be' 'svgtrace --log x tables/trend.csv'
fails 2 'solver' 'svgtrace --x size --y solve_s any.csv'
fails 2 'stdin:3: a is' 'rows a,b 1,2 x,3 | svgtrace --x a --y b'
fails 2 'needs y above zero' 'rows a,b 1,0 2,3 | svgtrace --x a --y b --log y'
fails 2 'give --x one column' 'svgtrace --y n any.csv'

# An option that does not apply is named.
unused() { svgtrace -o out.svg "$@" 2>&1; }
shows '--machine is not used' 'unused --machine tables/machine.csv tables/results.csv'
shows '--peak-gflops is not used' 'unused --peak-gflops 1 --x n --y solve_s any.csv'
shows '--log is not used' 'unused --log x tables/timers.csv'
shows '--top is not used' 'unused --top 1 --chart speedup tables/loops.csv'
shows '--all is not used' 'unused --all tables/loops.csv'
shows '--y-label is not used' 'unused --y-label Y fixtures/traces/events.csv'
shows '--title is not used' 'unused --title T --format csv fixtures/traces/events.csv'
fails 2 'are for a trace' 'svgtrace --from 1s tables/loops.csv'

for file in tables/*.csv; do
    fails 2 'empty,' "head -n 1 $file | svgtrace --messages csv"
done
fails 2 'use --chart loops or speedup' 'svgtrace --chart trend tables/loops.csv'
fails 2 'do not go into one picture' 'svgtrace tables/loops.csv tables/results.csv'
fails 2 'coverage_pct' 'svgtrace --where cov=1 tables/loops.csv'
fails 2 'stdin:2: coverage_pct' 'sed 2s/,40,/,lots,/ tables/loops.csv | svgtrace'
fails 2 'stdin:2: date' 'sed "2s|2026-03-01T02:00:00Z|01/03/2026|" tables/trend.csv | svgtrace'
