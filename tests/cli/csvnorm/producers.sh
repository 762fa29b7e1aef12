# shellcheck shell=bash disable=SC2016
cd fixtures/bench || exit
cells() { csvnorm --columns "$@" | tail -n +2; }
log() { printf '%s\n' "$@"; }

prints 'babelstream babelstream slate cutlass google-benchmark rocm-bench hipblaslt-calls rocm-bench hpcc magma results rocblas-calls rocm-bench rocblas-calls slate stream' \
    'LC_ALL=C; csvnorm --detect * | cut -f1 | xargs'

prints 'gemm,f64_r,300,,1
gemm,f64_r,300,,1
gemm_strided_batched_ex,f16_r,48,40,1
axpy,f32_r,,,1
gemm,f64_r,300,,1' 'cells function,type,m,batch,calls rocblas_calls.log'
prints '3,-1' 'sort rocblas_calls.log | uniq -c | cells calls,alpha --where m=300'
prints 'gemm,f64_r,T,7
gemm_ex,bf16_r,N,900
dot,f32_r,,25' 'cells function,type,trans_b,calls rocblas_profile.yaml'
same 'cells calls rocblas_profile.yaml' "sed 's/^- //' rocblas_profile.yaml | cells calls"
prints 'iamax,f64_c nrm2,f32_c dgmm,f64_r swap,f32_r csscal,f32_c' \
    'printf -- "- { rocblas_function: rocblas_%s, N: 4 }\n" izamax scnrm2 ddgmm sswap csscal | cells function,type | xargs'
fails 2 'stdin:3: the line is incomplete' 'head -c -9 rocblas_profile.yaml | csvnorm'
fails 2 'stdin:5: the line is incomplete' 'head -c -60 rocblas_calls.log | csvnorm'
fails 2 'stdin:5: the line is incomplete' 'head -c -125 rocblas_calls.log | csvnorm'
same 'cells k rocblas_calls.log' 'head -c -1 rocblas_calls.log | cells k'
fails 2 "m is 'many'" 'log "./rocblas-bench -f gemm -m many" | csvnorm'

prints 'gemm,f32_r,cutlass,N,N,211.3,69.47496,example_sgemm_nn
gemm,f32_r,cutlass,N,T,198.7,73.88052,example_sgemm_nt' \
    'cells function,type,impl,trans_a,trans_b,time_us,gbps,kernel cutlass_gemm.log'
prints 'failed ok' "sed '/_nn/s/passed/incorrect/' cutlass_gemm.log | cells status | xargs"

# A time printed as 0.00 comes from the rate, and a skipped pair gives no row.
prints 'potrf,f64_r,cpu,500,L,2100.09,
potrf,f64_r,gpu,500,L,899.908,2.10e-17
potrf,f64_r,cpu,3000,L,140000,
potrf,f64_r,gpu,3000,L,20000,2.10e-17
potrf,f64_r,gpu,9000,L,190000,
syrk,f64_c,magma,800,U,1370,1.30e-17
syrk,f64_c,cublas,800,U,1120,2.60e-17' 'cells function,type,impl,n,uplo,time_us,error magma_two_runs.txt'
same 'cells function,uplo,time_us magma_two_runs.txt' "sed 's/^% \?//' magma_two_runs.txt | cells function,uplo,time_us"
prints 'ok failed' "sed '/^ 3000/s/ok/failed/' magma_two_runs.txt | cells status --where n=3000 | xargs"
prints failed "sed '/^ 9000/i magma_dpotrf returned error 7: not positive definite.' magma_two_runs.txt | cells status --where n=9000"
prints 'syevd,gpu,12300' 'log "% Usage: ./testing_dsyevd [options]" "% MAGMA 2.5.0" "% Usage: ./testing_dsyevd" \
    "%   N   CPU Time (sec)   GPU Time (sec)   |A-USU^H|" "  400   ---   0.0123   ---   ok" | cells function,impl,time_us'
fails 2 'stdin:8: the row has 3 cells' "sed '8s/).*//' magma_two_runs.txt | csvnorm"

prints 'slate,f64_r,C,73100,218.818,ok
ref,f64_r,C,81300,196.875,ok
slate,f64_c,C,1921000,266.472,ok' 'cells impl,type,trans_b,time_us,gflops,status slate_gemm.txt'
prints 'failed ok ok' "sed 's/ pass$/ FAILED/;5i A = [\n  1.0  2.0\n];' slate_gemm.txt | cells status | xargs"
prints 'syr2,blaspp,L,812,11.102
syr2,ref,L,655,13.772' 'cells function,impl,uplo,time_us,gbps blaspp_syr2.txt'
fails 2 'cut off' 'head -c -30 blaspp_syr2.txt | csvnorm'

prints 'sort,4096,71.250,0.25,0.46,ok
sort,4096,72.750,0.24,0.45,ok
sort,4096,72.000,0.245,0.455,aggregate
sort,4096,,,,aggregate
"merge<int, 2>",,1500,,,ok' 'cells function,n,time_us,gflops,gbps,status gbench_sort.csv'
prints '"keys, ""random"""' 'cells label --top 1 gbench_sort.csv'
prints 'gpu,failed' '{ cat gbench_sort.csv; echo "\"gpu\",,,,,,,,true,\"none, skipped\""; } | cells function,status | tail -n 1'
prints 0.250 'log name,iterations,real_time,cpu_time,bytes_per_second,items_per_second,label "\"old\",5,250,249,,," | cells time_us'
same 'cells function,time_us gbench_sort.csv' "sed '/^Load/!s/,\([^ ]\|$\)/\t\1/g;s/\t,/\t\t/g' gbench_sort.csv | cells function,time_us"

prints 'triad,f32_r,openmp,16777216,4560,44.140888' 'cells function,type,impl,n,time_us,gbps --where function=triad babelstream.txt'
prints 'triad,f64_r,16777216,9122,44.14086' 'cells function,type,n,time_us,gbps --where function=triad babelstream.csv'
prints '20000000,1' "sed 's/67.1 MB/80.0 MB/' babelstream.txt | cells n,n_is_estimate --top 1"
prints 'failed ok' "{ sed '/^Function/i Validation failed on a[]. Average error 2' babelstream.txt; cat babelstream.txt; } | cells status --where function=add | xargs"

# Many files, and many producers in one file.
prints 'night,48.3' 'cells build,time_us --tag build=night --where function=symm --top 1 *'
same 'cells function,impl,time_us *.txt {babel,gbench}*.csv' 'cat *.txt {babel,gbench}*.csv | cells function,impl,time_us'
fails 2 'absent.log' 'csvnorm absent.log slate_gemm.txt'

# A MAGMA row may start with an infinite rate, and a pasted log may lack its title.
prints 'potrf,cpu,64,invalid potrf,gpu,64,ok' \
    "printf '%s\n' '% Usage: ./testing_dpotrf' '%  N  CPU Gflop/s (sec)  GPU Gflop/s (sec)' ' 64  inf (  0.00)  1.00 (  0.00)' |
    csvnorm --columns function,impl,n,status | tail -n +2 | xargs"
shows Total,aggregate '{ cat "$ROOT/fixtures/bench/gbench_sort.csv"; echo Total,1840,,,,,,,,,; } | csvnorm --columns name,status'

# A cut that leaves a readable line is not passed in silence.
shows 'stdin:8: the last line has no line end' 'head -c 417 magma_two_runs.txt | csvnorm 2>&1'
shows 'stdin:8: the last line has no line end' 'head -c 556 hipblaslt_winner.log | csvnorm 2>&1'
fails 2 stdin 'head -c 62 cutlass_gemm.log | csvnorm'

# HPL and STREAM wait for their verdicts, alone or in HPCC.
prints 'hpl,9000,192,4050000,1.2003e+02,ok
hpl,12000,192,9000000,1.2802e+02,failed' 'cells function,n,nb,time_us,gflops,status ../flawed/hpl_two_sizes.txt'
prints '30000000,1.698e+04' 'log "T/V   N   NB  P  Q   Time   Gflops (   per GPU)" "WC0  91000 1024  2  1  30.00  1.698e+04 ( 8.490e+03)" | cells time_us,gflops'
prints 'triad,f64_r,50000000,16,15625,76.8000' 'cells function,type,n,threads,time_us,gbps --where function=triad stream.txt'
prints 'failed ok' "{ sed 's/^Solution.*/Failed Validation on array a[]/' stream.txt; cat stream.txt; } | cells status --where function=add | xargs"
prints 'stream,copy,star,20 stream,triad,star,40 hpl,hpl,,1500000 hpcc,gemm,star, hpcc,gemm,single, hpcc,fft,star, hpcc,ptrans,mpi,10000 hpcc,ping_pong,latency,1.25' \
    'cells producer,function,impl,time_us hpcc.txt | xargs'
prints 500,6.25,failed 'sed s/Success=1/Success=0/ hpcc.txt | cells k,gflops,status --where impl=single'
fails 2 'the summary has no end' 'head -n -2 hpcc.txt | csvnorm'
for file in ../flawed/hpl_two_sizes.txt stream.txt hpcc.txt; do
    prints 0 "csvnorm $file | flopsum --total --format csv --columns flagged --where status=ok | tail -n 1"
done

# Google Benchmark's JSON, however it is laid out; its names, statistics and skipped runs.
prints 'scan,4096,4096,2,ok scan,4096,4096,2,aggregate wide_scan,,,1,invalid' 'cells function,n,len,threads,status ../flawed/gbench_scan.json | xargs'
prints 1 'cells time_us --where time_us=1.25 --where gbps=26.2144 ../flawed/gbench_scan.json | wc -l'
same 'cells label,time_us ../flawed/gbench_scan.json' "tr -d '\n' <../flawed/gbench_scan.json | cells label,time_us"
fails 2 'cut off' 'head -n -2 ../flawed/gbench_scan.json | csvnorm'
runs() { { log name,iterations,real_time,cpu_time,time_unit && printf '"%s",%s,5,5,ns\n' "$@"; } | cells function,status | xargs; }
prints 'copy,ok copy,aggregate copy,aggregate copy_fast,ok' 'runs copy 900 copy_mean 2 copy_p_99 2 copy_fast 800'
prints 'moving_mean,ok sum,aggregate sum,aggregate last_mean,ok' 'runs moving_mean 900 sum_mean 3 sum_median 3 last_mean 70'
prints '8,16,32,4' 'log name,iterations,real_time "\"mm/m:8/n:16/k:32/real_time/threads:4\",1,5" | cells m,n,k,threads'
prints invalid '{ head -n 3 gbench_sort.csv; log "\"wide\",,,,,,,,false,\"needs SVE\""; } | cells status'

prints 'gemm,bf16_r,768,3,T,1 gemm,f8_r,40,1,N,1 gemm,f16_r,128,1,N,12' 'cells function,type,m,batch,trans_a,calls hipblaslt_calls.log | xargs'
prints 'zdscal_ex,f64_c axpy_ex,f16_r' \
    'log "./rocblas-bench -f "{"scal_ex --a_type f64_r --b_type f64_c","axpy_ex --a_type f32_r --b_type f16_r"}" -n 9" | cells function,type | xargs'

# CUTLASS's blocks are read only where no CSV repeats them.
prints 'gemm,f64_r,500,T,40,3010,failed' 'cells function,type,m,trans_b,time_us,gflops,status ../flawed/cutlass_text.txt'
same 'cells time_us cutlass_gemm.log' 'cat ../flawed/cutlass_text.txt cutlass_gemm.log | cells time_us'

prints 'A,cpu,ok A,gpu,ok O,,invalid N,cpu,ok N,gpu,failed' 'cells jobu,impl,status --where function=gesvd ../flawed/magma_words.txt | xargs'
prints 'cpu, gpu,3.00e-18' 'cells impl,error --where function=gels ../flawed/magma_words.txt | xargs'
prints '16000000,0' 'log "% Usage: ./testing_caxpy" "%  M  cnt  cuBLAS Gflop/s (ms)" "20000  100  8.0000 ( 0.5000)" |
    csvnorm | flopsum --total --format csv --columns flops,flagged | tail -n 1'

prints dot "sed '/^Function/i Validation failed on sum. Error 1' babelstream.txt | cells function --where status=failed"
prints 'Example GPU' "sed '/^Function/i CUDA Device 0: \"Example GPU\" 80 SMs' babelstream.txt | cells device --top 1"
prints '13421.772800,10' "sed 's/^Copy.*/Copy        13421772.8000.00001     0.00002     0.00001/' babelstream.txt | cells gbps,time_us --top 1"

# A producer's column does not replace ours.
prints ',1' "sed 's/  incx/  device/' blaspp_syr2.txt | cells device,device_id --top 1"

# A log is found below a table, and below any amount of build output.
same 'cells time_us stream.txt' '{ log "| try | time (s) |" "|---|---|" "| a | 1 |"; cat stream.txt; } | cells time_us'
prints stream "{ seq -f 'cc -O2 -c part%g.c -o part.o' 20000 | sed 's/ -c/& -g/;n'; cat stream.txt; } | csvnorm --detect | cut -f1"

# What is wrong is said of the file, at the line.
fails 2 'stdin:3: looks like a magma log, but csvnorm knows no header' 'log "% MAGMA 2.8.0" "% N  Factor  MAGMA error" " 10  1.5  2e-16" | csvnorm'
fails 2 'stdin:8: the line is not whole' "sed '8s/e-17/&mlx5: no such device\n/' magma_two_runs.txt | csvnorm"
fails 2 'the line is not whole' 'fold -w 80 slate_gemm.txt | csvnorm'
for file in *.log *.txt {babel,gbench}*.csv ../flawed/*.txt; do # A whole line of noise does no harm.
    [[ $file == hpcc.txt ]] ||
        same "cells function,type,n,time_us,status $file" "sed 'a mlx5: no such device' $file | cells function,type,n,time_us,status"
done

# Pasted from a web page; and JSON with its keys in another order.
same 'cells time_us stream.txt magma_two_runs.txt' "cat stream.txt magma_two_runs.txt | sed 's/  / \xc2\xa0/g' | cells time_us"
prints 'f,0.005' 'log "{\"benchmarks\": [{\"run_type\": \"iteration\", \"name\": \"f\", \"real_time\": 5}], \"context\": {}}" | cells function,time_us'

# A line of 80 bytes was not wrapped if a later one is wider.
same 'cells time_us slate_gemm.txt' '{ log "SLATE version 1"; printf "%-75s gemm\nMPI size 4\n" "input: ./tester"; tail -n +3 slate_gemm.txt; } | cells time_us'
fails 2 'stdin:9: this row has no header' "sed '/^Function/d' stream.txt | tail -n +2 | csvnorm"
