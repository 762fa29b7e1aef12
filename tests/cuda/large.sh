# shellcheck shell=bash
# Cases that fill a real card. They take 20 GB on it and 40 GB on the host.
# shellcheck source=tests/cuda/common.bash
source "$ROOT/tests/cuda/common.bash"

on="right --backend cuda,cublas --threads $(nproc) -i 3"
prints 24 "$on -f axpy,dot,scal -n 100000003 --incx 1,-2"
prints 16 "$on -f syr2 --uplo U,L -n 8191,8192"
prints 20 "$on -f smm --size 5,13,23,32,45"
prints 8 "$on -f spmv --grid 97,160"
prints 8 "$on --backend cuda -f potrf --uplo U,L -n 5001,9001"
prints 10 "$on -f peak --level memory"
# Over 2^31 elements, so an index of 32 bits would overflow.
prints 2 "$on --backend cuda -r f32_r -f syr2 --uplo U,L -n 46400"
prints 3 "$on --backend cuda -r f32_r -f axpy,dot,scal -n 1100000000 --incx 2"
