# shellcheck shell=bash
# Awkward cases, checked by kbench against the host's reference. They run in the emulation, on a
# GPU, and there under each of compute-sanitizer's tools.
# shellcheck source=tests/cuda/common.bash
source "$ROOT/tests/cuda/common.bash"

sparse 333 517 'r * 7 % 23' 'r * r + 11 * e' >ragged.mtx
sparse 200 3000 '2 ^ int(r / 25) + r % 3' 'r * r + 7 * e' >widening.mtx
sparse 70 2100 'r == 3 ? 1025 : r == 40 ? 1024 : r == 69 ? 2100 : 2' '31 * r + e' >long_rows.mtx
sparse 150 90 'r < 64 ? 5 - (r % 9 == 0) : r < 96 ? 0 : 3' 'r < 64 ? r + 6 * e : 17 * r + e' >mixed.mtx
sparse 1 1 1 0 >single.mtx
sparse 40 3 'r == 39' 2 >nearly_empty.mtx
matrices=$(printf -- '--matrix %s ' ./*.mtx)

# Only memcheck is run on NVIDIA's own kernels.
backends=(cuda cublas)
[[ ${SANITIZER_TOOL:-memcheck} == memcheck ]] || backends=(cuda)

for backend in "${backends[@]}"; do
    on="right --backend $backend"
    prints 96 "$on -f axpy,dot,scal,copy -n 1,2,3,5,255,1023,1025,2049,4096,4099,20483,70001 --alpha 0.7"
    prints 180 "$on -f axpy,dot,scal,copy -n 1,7,6151 --incx 1,3,-2 --incy 1,-1,5 --alpha -1.5"
    prints 72 "$on -f syr2 --uplo U,L -n 1,2,3,4,15,16,17,36,63,65,128,130,255,256,260,272,513,532 --alpha 0.3"
    prints 144 "$on -f syr2 --uplo U,L -n 67,132 --lda 133,136 --incx 1,2,-3 --incy 1,-1,4"
    prints 8 "$on -f syr2 --uplo U,L -n 4,264 --lda 272"
    prints 72 "$on -f smm -m 1,9,23,32 -n 5,16,24 -k 3,13,33 --stack 21"
    prints 8 "$on -f smm -m 8,13,17,25 -n 31 -k 4 --stack 40"
    prints 36 "$on -f smm -m 2,33,80 -n 7,47,65 -k 1,9 --stack 3"
    prints 10 "$on -f smm --size 5 --stack 1,2,16,17,1001"
    prints 4 "$on -f smm --size 80,81 --stack 2"
    prints 48 "$on -f spmv --grid 1,2,3,5,12,33 --alpha 1,-0.5 --beta 0,2"
    prints 24 "$on -f spmv $matrices --alpha 1.5 --beta 0,-1"
done
prints 12 'right --backend cuda -f set -n 1,4099 --incx 1,2,-3 --alpha 2.5'
prints 8 'right --backend cuda -f peak --level L2'
prints 2 'right --backend cuda -f axpy -n 5000 --cold'

if [[ ${backends[*]} == *cublas ]]; then
    prints 20 'right --backend cuda -f potrf --uplo U,L -n 1,7,192,193,401'
    prints 4 'right --backend cuda -f potrf --uplo U,L -n 421 --lda 430'
    prints 8 'right --backend cublas -f gemv -m 19 -n 33 --transposeA N,T --incx -2 --incy 1,3 --beta 2'
    prints 8 'right --backend cublas -f gemm -m 19 -n 33 -k 7 --transposeA N,T --transposeB N,T --beta 2'
    prints 2 'right --backend cublas -f peak_copy --level L2'
fi
