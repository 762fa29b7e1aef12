# shellcheck shell=bash
# shellcheck source=tests/cli/kbench/quick.bash
source "$ROOT/tests/cli/kbench/quick.bash"

# Lists, ranges and defaults
prints 'f32_r,8 f32_r,16 f32_r,24 f64_r,8 f64_r,16 f64_r,24' 'cells type,n -f syr2 -r s,F64_R -n 8:30:8'
prints '1 2 3 4 12 36' 'cells n -f dot -n 1:3,4:100:x3'
prints '-1 1' 'cells incx -f dot --incx -1:1'
prints '2,2,2 3,3,3' 'cells m,n,k -f gemm --size 2,3'
prints 'gemm,f32_r,128,128,128,N,N,1,0' 'cells function,type,m,n,k,trans_a,trans_b,alpha,beta -f gemm'
prints '2,4,2 2,3,2 4,4,2 4,3,2' 'cells lda,ldb,ldc -f gemm -m 2 -n 3 -k 4 --transposeA N,T --transposeB n,c'
prints 'f64_r,23,23,23,7' 'cells type,m,n,k,batch -f smm --stack 7'
prints 'spmv,27,27,343 relax,27,27,343' 'cells function,m,n,nnz -f spmv,relax --grid 3 -n 1,2'
prints 'simd,1 ref,1 simd,2 ref,2' 'cells impl,threads -f axpy --backend simd,ref --threads 1,2'
prints 'kbench,ok,3,5,warm' 'cells producer,status,samples,iters,cache -f set --samples 3 -i 5'
prints 'cold,ok cold,ok' 'cells cache,status -f potrf,relax -n 9 --grid 3 --cold'
prints 'ok' 'cells status -f scal --alpha 1e-30 -i 100'
prints 'peak_fma,f32_r,,ok peak_fma,f64_r,,ok peak_read,f64_r,L1,ok peak_copy,f64_r,L1,ok peak_update,f64_r,L1,ok' \
    'cells function,type,level,status -f peak --level l1'
prints 'ok ok ok' 'cells status -f peak_read,peak_copy,peak_update -r f32_r --level L2 --threads 2'

# A stack of 32 reads 64 blocks of A and B, and 2 of C: 66 times 200 bytes. 0.1.0 counted 96.
holds 'quick -f smm --size 5 --stack 32 -o smm.csv'
prints $'bytes\n13200' 'flopsum --by function --columns bytes --format csv smm.csv'
printf '%s\n' producer,function,type,m,n,k,batch,time_us,gflops,gbps kbench,smm,f64_r,5,5,5,32,1.000,8.000,19.20 >old.csv
holds 'flopsum --strict old.csv smm.csv'
fails 1 misprinted 'sed s/19.20/17.20/ old.csv | flopsum --strict'

# A row's threads are those that ran. smm's trace has a lane for each.
lanes() {
    quick -f smm --stack 100 --threads 3 --trace t.csv >/dev/null && tail -n +2 t.csv | cut -d, -f1 | sort -u | wc -l
}
prints 3 'OMP_DYNAMIC=true lanes'
prints 3 'OMP_MAX_ACTIVE_LEVELS=0 lanes'
fails 2 'needs 3 threads, and OMP_THREAD_LIMIT is 2' 'OMP_THREAD_LIMIT=2 lanes'
prints 1 'OMP_THREAD_LIMIT=1 OMP_NUM_THREADS=2 kbench -f dot --samples 1 -i 1 --columns threads | tail -n +2'

# A rate is the work over the time: syr2 of order 100 has 20,400 flops and 41,200 bytes.
work() {
    cells time_us,gflops,gbps "$@" | awk -F, '{ printf "%.0f %.0f", $1 * $2 * 1000, $1 * $3 * 1000 }'
}
prints '20400 41200' 'work -f syr2 -n 100'

# hipblas-bench's flags and layout
shape() {
    quick --format hipblas "$@" | sed -E '2s/[^,]+(, [^,]+)+, $/RATES/'
}
prints "$(grep -m 1 ^function fixtures/hipblas_syr2.txt)
syr2,f32_r,f32_r,f32_r,f32_r,f32_r,L,64,1,1,1,64,RATES" \
    'shape -f syr2 -r f32_r --uplo L -n 64 --lda 64 --log_function_name --log_datatype'
prints 'transA,transB,M,N,K,alpha,lda,ldb,beta,ldc,hipblas-Gflops,hipblas-GB/s,hipblas-us,norm_error_host_ptr,norm_error_device_ptr,
N,T,2,3,4,1.5,2,3,0,2,RATES' 'shape -f gemm --transposeB T -m 2 -n 3 -k 4 --alpha 1.5 -v 1'
prints 'f64_r,' 'cells type,batch -f axpy --a_type d --compute_type f64_r --batch_count 3 --side R --kl 1 --fortran'
shows 'raised lda from 1 to 128' 'quick -f gemm --lda 1 2>&1'

# Counters: 3 samples of 2 stacks of 10. A block over 80 goes to gemm.
prints 'kind,m,n,k,backend,matmuls,stacks,flops,untuned
shape,80,2,3,smm,60,6,57600,0
shape,81,2,3,blas,60,6,58320,0
maxrank,,,,blas,,,58320,
maxrank,,,,smm,,,57600,' 'quick -f smm -m 80,81 -n 2 -k 3 --stack 10 --samples 3 -i 2 --counters c.csv >/dev/null; cat c.csv'

# A trace of 4 by 4 blocks has every task, and no lane does two at once.
tasks() {
    tail -n +2 t.csv | cut -d, -f3 | sort | uniq -c | xargs
}
overlaps() {
    tail -n +2 t.csv | sort -t, -k1,1 -k4,4n | awk -F, '$5 < $4 || $4 < end[$1] { n++ } { end[$1] = $5 } END { print n + 0 }'
}
prints '4 gemm 4 potrf 6 syrk 6 trsm' 'quick -f potrf -n 700 --threads 2 --trace t.csv >/dev/null; tasks'
prints 0 'overlaps'
prints '1 dot 3 gemm' 'quick -f smm,dot --size 2 --stack 2500 --trace t.csv >/dev/null; tasks'
prints 0 'overlaps'

# Bad usage
fails 2 'name a function with -f' 'kbench'
fails 2 "or peak, not 'syr3'" 'kbench -f syr3'
fails 2 "takes f32_r|f64_r, not 'f32_c'" 'kbench -f dot -r f32_c'
for n in 0 -1 1.5 9:1 1:9:0 1:9:x1 1,,2 3000000000 ''; do
    fails 2 '--sizen takes whole numbers from 1' "kbench -f dot -n '$n'"
done
fails 2 'other than 0' 'kbench -f dot --incx 0'
fails 2 'over 100000 values' 'kbench -f dot -n 1:2000000000'
fails 2 'over 100000 cases' 'kbench -f gemm -m 1:999 -n 1:999 -k 1:999'
fails 2 'lda is 5 but must be at least 6' 'kbench -f syr2 -n 6 --lda 5'
fails 2 'mixed precision' 'kbench -f gemm -r s --c_type d'
fails 2 'does not run on this machine, which has' 'kbench -f dot --isa mmx'
fails 2 'does not run on this machine, which has' 'kbench -f dot --isa avx'
fails 2 'give each its own file' 'kbench -f smm -o t.csv --trace t.csv'
fails 2 '--backend takes simd, ref, blas' 'kbench -f dot --backend fast'
fails 2 'no column for the back end' 'kbench -f dot --backend simd,ref --format hipblas'
fails 2 'use --replay' 'kbench -f dot cases.csv'
fails 2 'overflows this type' 'quick -f scal --alpha 1e200'
fails 2 'GB of memory, and this machine or job has' 'kbench -f syr2 -n 8,2000000000 -o big.csv'
holds '[[ ! -e big.csv ]]'
fails 2 'cannot write' 'quick -f smm --stack 1 --counters /dev/full'
