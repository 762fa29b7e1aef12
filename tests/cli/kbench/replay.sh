# shellcheck shell=bash
# shellcheck source=tests/cli/kbench/quick.bash
source "$ROOT/tests/cli/kbench/quick.bash"

cp "$ROOT"/tests/cli/kbench/{results,shapes}.csv .

prints '2,syr2,f32_r,,20,,L,,,24,-2,0.5,1 4,gemm,f64_r,2,3,4,,T,C,4,,1,1 5,potrf,f64_r,,7,,U,,,7,,,1' \
    'cells line,function,type,m,n,k,uplo,trans_a,trans_b,lda,incx,alpha,threads --replay results.csv'
prints 'kbench: results.csv:3: skipped 1 row: the same case as an earlier row
kbench: results.csv:6: skipped 2 rows: kbench has no hemv
kbench: results.csv:8: skipped 1 row: the type is f16_r, not f32_r or f64_r
kbench: results.csv:9: skipped 1 row: kbench has no batched gemm
kbench: results.csv:10: skipped 1 row: dot has no usable n
kbench: results.csv:11: skipped 1 row: spmv names no grid or matrix' 'quick --replay results.csv 2>&1 >/dev/null'
prints 'syr2,f64_r,1 syr2,f64_r,2' 'cells function,type,threads --replay -f syr2 -r d --threads 1,2 <results.csv'
prints '-3.1' "head -n 2 results.csv | sed 's/alpha=0.5/alpha=-3.1+1.4e-3i/' | cells alpha --replay"
prints '5,5 30,30' 'head -n 2 results.csv | cells n,lda --replay -n 5,30'
prints '20,20' 'head -n 2 results.csv | sed 2s/24/8/ | cells n,lda --replay 2>/dev/null'
prints 'axpy,f32_r' 'cells function,type --replay -f axpy -r s <results.csv'

prints 'smm,f64_r,5,13,5,38 smm,f64_r,96,2,2,2' 'cells function,type,m,n,k,batch --replay shapes.csv'
shows 'shapes.csv:3: skipped 1 row: mixed-shape stacks' 'quick --replay shapes.csv 2>&1'
shows 'shapes.csv:5: skipped smm f64_r m=99999 n=99999 k=99999 batch=30000: it needs' 'quick --replay shapes.csv 2>&1'
prints '5,38 96,2' "sed 's/,/;/g; s/\./,/; s/$/\r/' shapes.csv | gzip | cells m,batch --replay"

# A log's weights are kept. The stack is adjusted, so that whole calls hold its matmuls.
printf '%s\n' m,n,k,flops,matmuls,avg_stack_size 2,2,2,1600,100,38 4,4,4,6400,50,10 ,,,1000,3,10 \
    >weights.csv
prints '2,25,4,9000 4,10,5,9000' 'cells m,batch,calls,log_flops --replay weights.csv'
prints '2,50,2 4,50,1' 'cells m,batch,calls --replay --stack 50 weights.csv'
prints '2,25,4,9000 4,10,5,9000' \
    'quick --replay --backend simd,ref weights.csv | cells m,batch,calls,log_flops --replay'
prints '2,4 4,20' '{ cat weights.csv; echo 4,4,4,19200,150,10; } | cells m,calls --replay'
prints '7, 7,' 'cells m,calls --replay -m 7 weights.csv'
prints ', , , ,' 'cells calls,log_flops --replay -r s,d weights.csv'
prints ', ,' '{ cat weights.csv; echo 1,x,1,2,1,1; } | cells calls,log_flops --replay || true'
prints 9000 'flopsum --top 1 --format csv weights.csv | cells log_flops --replay'
prints 'gemm,3,40433680 axpy,1,40433680' \
    'csvnorm fixtures/bench/rocblas_calls.log | cells function,calls,log_flops --replay'
shows 'with the tuned kernels. The replay covers 88.9% of the' \
    'quick --replay weights.csv | flopsum --format markdown'

# kbench's own results describe their cases whole.
key=function,type,m,n,k,batch,uplo,trans_a,trans_b,nnz,grid,matrix,level,alpha,beta,lda,ldb,ldc,incx,incy,threads
all='-f axpy,gemv,syr2,gemm,potrf,smm,spmv,relax,peak --size 9 --stack 4 --grid 2 --level L1 --incy -2 --beta 3'
all+=' --matrix fixtures/matrices/arrow.mtx'
same "cells $key $all" "quick $all | cells $key --replay"

fails 2 'nothing is left to run' 'head -n 1 results.csv >r.csv; grep hemv results.csv >>r.csv; quick --replay r.csv'
prints 1 'head -n 1 results.csv | quick --replay | wc -l'
fails 2 "stdin:2: n is 'many'" "sed 2s/20/many/ results.csv | quick --replay"
fails 2 "stdin:2: uplo is 'X'" "sed 2s/L/X/ results.csv | quick --replay"
fails 2 'csvnorm' 'quick --replay fixtures/hipblas_syr2.txt'
fails 2 'has no cases to replay' "printf 'lane,name,start_ns,end_ns\n' | quick --replay"
