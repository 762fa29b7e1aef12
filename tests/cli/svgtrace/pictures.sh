# shellcheck shell=bash disable=SC2016
# What the timeline and the charts say. tests/browser checks how they are laid out.

ln -s "$ROOT/tests/cli/svgtrace/tables" tables
# A picture's text, in drawing order, with | between the pieces.
words() { svgtrace "$@" | sed -n 's/.*<text[^>]*>\(.*\)<\/text>.*/\1/p' | tr '\n' '|'; }
table() { printf 'lane,name,start_ns,end_ns\n'; printf '%s\n' "$@"; }

table 'gpu 10,dgemm,0,4000' 'gpu 2,dtrsm,1000,3000' 'gpu 2,dgemm,2000,6000' 'gpu 2,dgemm,2500,3500' 'cpu,wait,7000,8000' >run.csv
shows 'run.csv|5 events on 3 lanes over 8 µs|busy|cpu|12.5%|gpu 2|62.5%|gpu 10|50.0%|0|1|' 'words run.csv'
shows '|Time (µs)|' 'words run.csv'
shows '|gemm|8 µs|trsm|2 µs|wait|1 µs|' 'words run.csv'
shows 'Mine|3 events on 2 lanes over 2 µs|busy|gpu 2|100%|gpu 10|50.0%|3.0|' \
    'words --title Mine --lanes gpu --from 3000ns --to 0.005ms run.csv'
shows '1 event on 1 lane' 'words --where class=trsm run.csv'
shows '2 events on 1 lane' 'words --where cat=kernel fixtures/traces/chrome.json'
shows '|blas|' 'words --class "gemm|trsm=blas" run.csv'
shows 'width="640"' 'svgtrace --width 640 run.csv'
prints $'gpu 2,3000,5000\ngpu 2,3000,3500' \
    'svgtrace --format csv --lanes " 2" --from 3us --to 5us --columns lane,start_ns,end_ns run.csv | tail -n +2'
shows 'spans deeper than 128 share' 'seq 200 | sed "s/.*/a,f,&,1000/; 1i lane,name,start_ns,end_ns" | words'
shows '1 event on 1 lane' 'table a,instant,5,5 | words'
shows '2 events on 1 lane' 'table a,x,-9223372036854775808,-5 a,y,9223372036854775807,9223372036854775807 | words'
same 'svgtrace --title T <run.csv' '{ head -1 run.csv; tail -n +2 run.csv | tac; } | svgtrace --title T'

# Colours.
colour() { table "a,$1,0,10" | svgtrace "${@:2}" | sed -n 's/.*data-class="0" fill="#\([0-9a-f]*\)".*/\1/p'; }
prints '1f6600 8b0000 333333 66d9ff 007399 cccccc' 'for c in gemm geqrf formT set setsync permute; do colour $c; done | xargs'
prints 'ab12cd ab12cd ff6347 0102ff 00ff88 7f7f00' \
    'for c in gemm formT potrf syrk task::panel trsm; do colour $c --css tables/theme.css; done | xargs'
shows 'stroke="#666666" stroke-width="0.50"' 'svgtrace --css tables/theme.css run.csv'
printf '</style><script>alert(1)</script> .gemm { fill: "/><script>alert(2) } .trsm { fill: red }' >bad.css
printf '.gemm { fill: url(<x>) } </style><script>alert(1)</script> .trsm { fill: red }' >markup.css
fails 2 'bad.css:1: a { is never closed' 'svgtrace --css bad.css run.csv'
holds 'svgtrace --css markup.css run.csv >out.svg && grep -q "#ff0000" out.svg && ! grep -q alert out.svg'
fails 2 'colours no class' 'svgtrace --css run.csv run.csv'

# Charts.
shows '3 loops: 70.00% of the run|smooth|solve.c:10–24 #7|40.00%|parse|io.c:5–9 #12|20.00%|dot|' 'words tables/loops.csv'
shows 'The top 1 of 3 loops: 40.00% of the run, out of 70.00%' 'words --top 1 tables/loops.csv'
prints 'd55e00 aab2bd 0072b2' 'svgtrace tables/loops.csv | sed -n "s/.*fill=\"#\(.*\)\"><title>.*/\1/p" | xargs'
shows '|b.txt|1 loop: 20.00% of the run' 'sed "\$s/app/b/" tables/loops.csv | words'
shows 'no scalar integer|1.11×|FP vectorised|1.25×|fully vectorised|1.43×|perfect balance|1.02×' \
    'words --chart speedup tables/loops.csv'
shows '|Size (m = n = k)|gemm f64_r ours|gemm f64_r vendor|' 'words tables/results.csv'
shows '<title>gemm f64_r ours: 38.45 at 128<' 'svgtrace tables/results.csv'
shows '<title>gemm f64_r ours: 100 at 512<' 'svgtrace tables/results.csv'
shows '1 failed, invalid or aggregate row left out' 'words tables/results.csv'
shows '|copy f64_r ours|n=1M|40|' 'words tables/results.csv'
shows 'f64 peak, 130 GFLOP/s|f32 peak, 260 GFLOP/s|L1, 800 GB/s|' 'words --chart roofline --machine tables/machine.csv tables/results.csv'
shows '<title>axpy f32_r ours: 8 at 0.167<' 'svgtrace --chart roofline --machine tables/machine.csv tables/results.csv'
shows '5 × 5 × 10|60.0%, untuned|10 × 10 × 10|30.0%|mixed shapes|10.0%|' 'words tables/counters.csv'
shows 'BLAS|30.0%|SMM (CPU)|60.0%|ACC (GPU)|10.0%|' 'words tables/counters.csv'
shows 'All: syr2, uplo=L|f64_r n=4096|missing|f32_r n=2048|1.5×|f64_r n=2048|1.01×|f32_r n=4096|0.5×|' 'words tables/comparison.csv'
shows '2 cases, 1 of them slower, failed or missing in the newest run|gemm f64_r n=512|node1|' 'words tables/trend.csv'
shows '17 s in all|multiply_cannon|12.5 s|fft_3d|4.25 s|qs_init|250 ms|' 'words tables/timers.csv'
shows '|GB/s|' 'printf "function,type,n,time_us,gbps\ntriad,f64_r,1000,1,24\n" | words'
shows '|TFLOP/s|' 'printf "function,n,time_us,gflops\ngemm,1,1,20000\ngemm,2,1,30000\n" | words'

shows '|gemm|n=1|20|' 'printf "function,n,time_us,gflops\ngemm,1,1,20000\n" | words'

# Results of different problems are no repeats of one another.
tips() { printf '%s\n' "$@" | svgtrace | sed -n 's/.*<title>\(.*\)<\/title>.*/\1/p' | tr '\n' '|'; }
prints 'gemv trans_a=N: 10 at 1|gemv trans_a=N: 20 at 2|gemv trans_a=T: 30 at 1|gemv trans_a=T: 40 at 2|symv: 5 at 1|symv: 6 at 2|' \
    'tips function,trans_a,uplo,n,gflops,time_us gemv,{N\,\,1\,10,N\,\,2\,20,T\,\,1\,30,T\,\,2\,40},1 symv,,L,1,5,1 symv,,L,2,6,1'
prints 'gemm batch=1: 10 at 1|gemm batch=1: 20 at 2|gemm batch=64: 30 at 1|gemm batch=64: 40 at 2|' \
    'tips function,n,batch,gflops,time_us gemm,1,1,10,1 gemm,1,64,30,1 gemm,2,1,20,1 gemm,2,64,40,1'
prints 'smm: 10 at 1|smm: 20 at 2|' 'tips function,n,batch,gflops,time_us smm,1,800,10,1 smm,2,100,20,1'
prints 'smm: 10 at 1|smm: 20 at 2|' 'tips function,n,batch,gflops,time_us smm,9,1,10,1 smm,9,2,20,1'

# What is not drawn is named.
shows '1 row with no rate left out' 'printf "function,n,time_us,gflops\ngemm,1,1,20\nsyevd,1,1,\n" | words'
shows '|1 row with no flop rate or no byte rate left out|Some results lie above every roof' \
    'sed s/,114.5,/,400,/ tables/results.csv | words --chart roofline --machine tables/machine.csv'
shows 'No curve: the loops cover more than 100%' \
    '{ cat tables/loops.csv; for _ in 1 2; do sed "s/^app/twice/" tables/loops.csv; done; } | words --chart speedup'
same 'svgtrace tables/timers.csv' '{ cat tables/timers.csv; tail -n 1 tables/timers.csv | sed "s/^[^,]*/Total/"; } | svgtrace'
fails 2 'stdin:2: kind' 'sed 2s/shape/shap/ tables/counters.csv | svgtrace'

# Neither missing cases nor noise crowd out a regression.
{ printf '%s\n' function,old,new,ratio,verdict; seq 40 | sed 's/.*/gone&,1,,,missing\nnoisy&,1,2,2,same/'; echo slow,1,1.1,1.1,slower; } >crowd.csv
shows '|slow|1.1×|' 'words crowd.csv'
prints 29 'words crowd.csv | grep -o "|missing" | wc -l'
shows '|slow|1.1×|' 'grep -v missing crowd.csv | words'

# flopsum's summaries.
shows '|ACC (GPU)|25.0%|not known|75.0%|' 'printf "m,n,k,flops,matmuls,blas_pct,smm_pct,acc_pct\n1,1,1,8,4,,,25\n" | words'
shows '|smooth|40.00%|' 'flopsum --format csv tables/loops.csv | words'
shows 'BLAS|30.0%|SMM (CPU)|60.0%|ACC (GPU)|10.0%|' 'flopsum --format csv tables/counters.csv | words'
shows '|gemm|9 µs|' 'svgtrace --format csv run.csv | flopsum --format csv | words'
shows '|f32_r|501|f64_r|315|' 'csvnorm fixtures/hipblas_syr2.txt | flopsum --format csv | words'

for file in run.csv tables/*.csv; do
    fails 2 'nothing to draw' "head -n 1 $file | svgtrace"
done
fails 2 'nothing to draw' 'cut -d, -f1-10 tables/loops.csv | head -n 2 | svgtrace --chart speedup'
fails 2 'nothing to draw: --lanes matches none of gpu 10, gpu 2, cpu' 'svgtrace --lanes tpu run.csv'
fails 2 'nothing to draw' 'svgtrace --from 1s run.csv'
shows 'add --chart roofline' 'svgtrace --machine tables/machine.csv -o plain.svg tables/results.csv 2>&1'
fails 2 '--from takes a time' 'svgtrace --from soon run.csv'
fails 2 '--to must be later' 'svgtrace --from 2ms --to 1ms run.csv'
fails 2 'use --chart loops or speedup' 'svgtrace --chart trend tables/loops.csv'
fails 2 'do not go into one picture' 'svgtrace tables/loops.csv tables/results.csv'
fails 2 'do not go into one picture' 'svgtrace tables/loops.csv run.csv'
fails 2 'coverage_pct' 'svgtrace --where cov=1 tables/loops.csv'
fails 2 'stdin:2: coverage_pct' 'sed 2s/,40,/,lots,/ tables/loops.csv | svgtrace'
fails 2 'stdin:2: date' 'sed "2s|2026-03-01T02:00:00Z|01/03/2026|" tables/trend.csv | svgtrace'
