# shellcheck shell=bash disable=SC2016,SC2034
syr2=fixtures/hipblas_syr2.txt
mixed=fixtures/bench/hipblas_mixed.log
# cells COLUMNS [ARGUMENT]...: those columns of csvnorm's rows, with no header.
cells() { csvnorm --columns "$@" | tail -n +2; }
log() { printf '%s\n' "$@"; }
gemm='transA,transB,M,N,K,alpha,lda,beta,ldb,ldc,rocblas-Gflops,us'
row='N,T,100,100,100,1,100,0,100,100, 200, 10'

prints 21 "csvnorm $syr2 | wc -l"
prints "$syr2,44,hipblas,,syr2,f32_r,hipblas,,2048,,,L,,,,,,10.9,770.349,1541.45,,ok,f32_r,f32_r,f32_r,f32_r,1,1,1,2048," \
    "csvnorm $syr2 | sed -n 2p"
prints 'Example GPU,axpy,f32_c,(2:-1)' "cells device,function,type,alpha --where function=axpy $mixed"
prints '500,ldb=64;ldc=96;stride_scale=1' "cells batch,extra --where k=32 $mixed | sed 's/trans_b=T;//'"
prints '4.4,,,ok' "cells time_us,gflops,gbps,status --where function=rotg $mixed"
prints 'symm,f64_r,600,600,3.1e-15,Example GPU gfx000,4.2.1.example
symm,f64_r,1200,1200,4.4e-15,Example GPU gfx000,4.2.1.example
trsv,f64_c,,3000,,Example GPU gfx000,4.2.1.example' \
    'cells function,type,m,n,error,device,version fixtures/bench/rocblas_commands.log'
prints 'Second Example GPU gfx001' \
    '{ echo "rocblas-bench -f gemm --device 1"; head -n 8 fixtures/bench/rocblas_commands.log; log "$gemm" "$row"; } | cells device'

# The winner is not counted twice, and GiB/s become GB/s.
prints '19.6,240.7447,70
15.2,310.4338,71
17.9,263.609,72' 'cells time_us,gbps,solution_index fixtures/bench/hipblaslt_winner.log'
prints 15.2 "sed -n '/^Winner/,\$p' fixtures/bench/hipblaslt_winner.log | cells time_us"

# Where the routine and the type come from.
prints 'gemm,' 'log "$gemm" "$row" | cells function,type'
prints ',' "cut -d, -f7- $syr2 | cells function,type --top 1"
prints 'her2,f64_c' "cut -d, -f7- $syr2 | cells function,type --top 1 --function her2 --type z"
prints 'syr2,f64_r' "cut -d, -f7- $syr2 | cells function,type --top 1 --function dsyr2"
prints 'syr2,f32_r' "cells function,type --top 1 --function her2 --type z $syr2"
fails 2 "'q' is unknown" "csvnorm --type q $syr2"

# Old and odd layouts.
prints '(1:0),8,10' 'log N,alpha,incx,rocblas-Gflops,us "8,(1,0),1, 0.0048, 10" | cells alpha,n,time_us'
prints '10,900,1e-07' 'log "$gemm,CPU-Gflops,us,norm-error" "$row,2.2,900,1e-07" | cells time_us,cpu_us,error'
prints '64,5' 'log ,incx,uplo,rocblas-Gflops,us 64,1,L,0.8,5 | cells n,time_us'
old='N,alpha,incx,incy,rocblas-Gflops,rocblas-GB/s,rocblas-us,'
prints 4 'log "rocblas-bench -f axpy -i 50" "$old" "1000,1,1,1,0.5,3,200," | cells time_us'
prints 4 'log "$old" "1000,1,1,1,0.5,3,80," | cells time_us --type s'
prints ',invalid' 'log "$gemm" "N,T,1,1,1,1,1,0,1,1, inf, 0" | cells gflops,status'
prints 'failed' 'log "$gemm,norm_error_1" "$row,-nan" | cells status'
prints '0.5,failed' 'log "$gemm,norm_error_1,norm_error_2,atol" "$row,0.5,0.1,failed" | cells error,status'

# Prefixes, colours, gutters and ranks.
bare() { cells function,type,m,n,time_us,gflops,device "$@"; }
for prefix in '[1,0]<stdout>:' '[job@1,3][node7:991]<stdout>: ' '[12] ' '  4: ' \
    '2026-07-01T19:33:24.1348805Z ' '[2020-04-29T13:03:20.725Z] ' '00:00:18 [1,0]<stdout>:' $'\e[1;32m'; do
    same "cat fixtures/bench/*.{log,txt} | bare" "cat fixtures/bench/*.{log,txt} | sed 's/^/$prefix/' | bare"
done
same "bare $mixed" "cat -n $mixed | bare"
same "bare $mixed" "sed 's/\$/\r/' $mixed | gzip | bare"
prints '1,axpy,7
0,gemm,10' 'log "0: $gemm" "1: N,alpha,incx,incy,rocblas-Gflops,us" "1: 8,1,1,1,1, 7" "0: $row" | cells rank,function,time_us'
prints '0,f64_r
1,f64_r' 'log "srun -l rocblas-bench -f gemm -r d" "0: $gemm" "0: $row" "1: $row" | cells rank,type'

# As a spreadsheet saves it.
plain() { sed -n '43,82p' $syr2; }
same 'plain | bare' 'plain | tr ,. ";," | bare'
same 'plain | bare' 'plain | tr ",a-z" "\tA-Z" | bare'
same 'plain | bare' "plain | sed 's/[^,]\+/\"&\"/g' | bare"
prints aggregate 'log "$gemm" "$row" "Total,,,,,,,,,,200,10" | cells status | tail -n 1'

# Bad input.
fails 2 'stdin:1: holds no results; it says: ** On entry to DGEMV' \
    'log " ** On entry to DGEMV  parameter number 6 had an illegal value" | csvnorm'
fails 2 'it says: rocBLAS error: no kernels' 'log "./rocblas-bench -f gemm" "rocBLAS error: no kernels" | csvnorm'
fails 2 'holds no results' "head -n 4 $mixed | csvnorm"
fails 2 'stdin:2: the row has 11 cells, but the header on line 1 has 12' 'log "$gemm" "${row#N,}" | csvnorm'
fails 2 "stdin:2: us is 'soon'" 'log "$gemm" "${row% 10}soon" | csvnorm'
fails 2 'stdin:3: no values follow this header' 'log "$gemm" "$row" "$gemm" | csvnorm'
fails 2 'stdin:6: the row is incomplete' "head -n 7 $mixed | grep . | head -c -5 | csvnorm"
fails 2 'there is a row above this header' 'log "$row" "$gemm" "$row" | csvnorm'
fails 2 'ambiguous' 'log "${gemm//,/;}" "N;T;1;1;1;1;1;0;1;1;770,349; 10.9" | csvnorm'
shows 'stdin:3: this command has no result' 'log "$gemm" "$row" "rocblas-bench -f gemm -m 9" | csvnorm 2>&1'
holds 'log "$gemm" "$row" "$gemm" | csvnorm -o out.csv; [[ $? == 2 && ! -e out.csv ]]'

# Threads change nothing, also where a block ends inside a result.
yes "$(cat fixtures/bench/{hipblaslt_winner,hipblas_mixed}.log)" | head -n $((600 * $(cat fixtures/bench/{hipblaslt_winner,hipblas_mixed}.log | wc -l))) >long.log
same 'OMP_NUM_THREADS=1 csvnorm long.log | cksum' 'OMP_NUM_THREADS=3 csvnorm long.log | cksum'
prints 600 'cells solution_name long.log | grep -c tile_2'

prints 'axpy,f64_r,1000' \
    'kbench -f axpy -r d -n 1000 --samples 1 -i 1 -j 0 --threads 1 --format hipblas --log_function_name --log_datatype | cells function,type,n'

# What the columns and the command say beats the options, however the command was typed.
gemm_result=$'transA,transB,M,N,K,alpha,lda,beta,ldb,ldc,rocblas-Gflops,us\nN,N,100,100,100,1,100,0,100,100, 200, 10'
symm_result=$'side,uplo,M,N,alpha,lda,ldb,beta,ldc,rocblas-Gflops,us\nL,U,100,200,1,100,100,0,100, 400, 10'
lt_result=$'[0]transA,transB,m,n,k,d_type,hipblaslt-Gflops,us\nN,N,10,10,10,fp16_r,1,2'
routines() { printf '%s\n' "${@:2}" | csvnorm -f "$1" -r z --columns function,type | tail -n +2 | xargs; }
prints 'gemm,f64_c symm,f64_c' 'routines symm "$gemm_result" "$symm_result"'
prints 'gemm_ex,f64_c' 'routines gemm_ex "$gemm_result"'
prints 'gemm,f16_r gemm,f16_r' 'routines gemm "$lt_result" "hipblaslt-bench -f matmul" "$lt_result"'
for typed in 'rocblas-bench  -f symm -r d' 'rocblas-bench.exe -f symm -r d' $'rocblas-bench -f \'symm\' -r "d"' \
    'my-bench/rocblas-bench -f symm -r d' $'rocblas-bench -f symm \\\n  -r d' $'rocblas-bench \\\n -f symm \\\n -r d'; do
    prints symm,f64_r "routines hemm ${typed@Q} \"\$symm_result\""
done
fails 2 'stdin:1: no values follow this header' 'routines symm "${gemm_result%%$'"'\\n'"'*}" "$symm_result"'
shows 'more headers than results' 'routines symm "$(head -n 1 <<<"$symm_result")" "$symm_result" 2>&1'
prints symm,f64_c 'routines ZSYMM "$symm_result"'

# A routine with no arguments and no rate, and an empty batch.
prints $'function,time_us\nrotg,3.5' \
    "printf './rocblas-bench -f rotg -r f32_r\nus\n 3.5\n' | cat <(echo 'rocBLAS version: 4.1') - | csvnorm --columns function,time_us"
prints $'flops\n0' \
    "printf 'function,type,m,n,k,batch,time_us\ngemm,f32_r,8,8,8,0,1\n' | flopsum --total --format csv --columns flops"

prints '2,ok,64,converged' 'log "[0]:transA,transB,batch_count,m,n,k,hipblaslt-Gflops,us,batch,status" N,N,2,10,10,10,1,4,64,converged |
    cells batch,status,bench_batch,bench_status'
prints 'csscal_ex,f32_c' 'log "rocblas-bench -f scal_ex --a_type f32_r --b_type f32_c" N,alpha,incx,rocblas-Gflops,us 500,2,1,1,1 | cells function,type'
fails 2 'stdin:7: the row has fewer cells' "sed '7s/,1000,1,/,1,/' $mixed | csvnorm"

# A last line with no line end is whole unless its figures disagree.
prints 12.5 'printf "%s\n%s" "$gemm" "${row%%, *}, 160, 12.5" | cells time_us'
fails 2 'its rate and time disagree' 'printf "%s\n%s" "$gemm" "${row%%, *}, 160, 12" | csvnorm'
fails 2 'its rate and time disagree' 'printf "%s\n%s" "$gemm" "${row%%, *}, 160, 12." | csvnorm -r s'
