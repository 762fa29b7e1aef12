# shellcheck shell=bash
# What only the emulation can bring about; mock.cuh lists the variables.
# shellcheck source=tests/cuda/common.bash
source "$ROOT/tests/cuda/common.bash"

axpy='once --backend cuda -f axpy'
fails 2 'no NVIDIA driver is installed' "EMULATED_CARD=no-driver $axpy"
fails 2 'the NVIDIA driver is for CUDA 11.4, too old' "EMULATED_CARD=old-driver $axpy"
fails 2 'no CUDA device is visible' "EMULATED_CARD=no-device $axpy"
fails 2 'has compute capability 7.0' "EMULATED_CARD=old-card $axpy"
fails 2 'run make cuda CUDA_ARCHS=90' "EMULATED_CARD=other-build $axpy"

# The refusal comes before any allocation, and counts each contender's copy and cuBLAS's products.
too_large='and emulation on the CPU has 0.264 GB available'
fails 2 "$too_large" 'EMULATED_FAIL=cudaMalloc once --backend cuda -f syr2 -n 9000'
fails 2 "$too_large" 'EMULATED_FAIL=cudaMalloc once --backend cuda,cublas -f syr2 -n 6000'
fails 2 "$too_large" 'EMULATED_FAIL=cudaMalloc once --backend cublas -f smm --size 80 -k 1 --stack 6000'

for call in cudaGetDeviceCount cudaMalloc cudaMallocHost cudaMemcpyAsync cudaStreamSynchronize \
    cudaEventSynchronize trsm syrk gemm; do
    fails 2 "$call failed: mock" "EMULATED_FAIL=$call once --backend cuda -f potrf -n 385 -o out.csv"
done
holds 'test ! -e out.csv'
fails 2 'on the GPU, cudaLaunchKernelEx failed' "EMULATED_FAIL=emulated_launch $axpy"
fails 2 'cusparseSpMV failed' 'EMULATED_FAIL=cusparseSpMV once --backend cublas -f spmv --grid 3'

# last_with SLOW PATTERN OPTION...: of the library's ways, the one that ran last. It must be right.
last_with() {
    rm -f log
    EMULATED_SLOW=$1 EMULATED_LOG=log right --backend cublas "${@:3}" >/dev/null &&
        grep "$2" log | tail -n 1
}
prints SpMV-2 'last_with SpMV-1,SpMV-sliced SpMV -f spmv --grid 5 --beta 2'
prints SpMV-1 'last_with SpMV-2,SpMV-sliced SpMV -f spmv --grid 5 --beta 2'
prints SpMV-sliced 'last_with SpMV-1,SpMV-2 SpMV -f spmv --grid 5 --beta 2'
# One long row would pad its whole slice.
sparse 40 99 'r ? 1 : 99' e >arrow.mtx
prints '' 'last_with SpMV-1,SpMV-2 SpMV -f spmv --matrix arrow.mtx | sed -n /sliced/p'
prints gemmBatched-adds 'last_with gemmBatched-writes gemm -f smm -m 3 -n 5 -k 7 --stack 1,100'
prints gemmBatched-writes 'last_with gemmBatched-adds gemm -f smm -m 3 -n 5 -k 7 --stack 1,100'

# The vendor's sweeps of L2 are one launch, in the check and in the sample.
prints 2 'rm -f log; EMULATED_LOG=log once --backend cublas -f peak_copy --level L2 >/dev/null && grep -cx graph log'
# Three multiprocessors hold 12 tiles of 16 KiB at once, though a quarter of L2 is 15.6.
prints $'n\n24576' 'EMULATED_CARD=large-l2 once --backend cuda -f peak_update --level L2 --columns n'

# Times are the device's, not the host's.
prints 1 "EMULATED_SLOW=kernel $axpy --columns time_us | awk 'NR == 2 { print (\$1 >= 1e6) }'"

# --cold adds a kernel that reads through L2 ahead of the timed call.
kernels_in() {
    rm -f log
    EMULATED_LOG=log once --backend cuda -f axpy "$@" >/dev/null && grep -cx kernel log
}
prints 2 kernels_in
prints 3 'kernels_in --cold'

# However long gemm takes, the diagonal block goes to the host and back meanwhile.
done_before_gemm_ends() {
    awk -F, 'NR == FNR { if ($2 == "gemm") end = $5; next }
        FNR > 1 && ++seen[$2] == 2 && $5 < end { print $2 }' t.csv t.csv | sort | xargs
}
holds 'EMULATED_SLOW=gemm once --backend cuda -f potrf -n 385 --trace t.csv'
prints 'get potrf set' done_before_gemm_ends

# The benchmark's script runs through, on toy sizes. What it prints here means nothing.
shows 'smm 32^3' "python3 '$ROOT/tests/bench/gpu/gpu_targets.py' --toy bench"
