/* The back ends that only `make bench-kernels` has. They take f64_r alone. */
#ifndef TESTS_BENCH_KERNELS_PEERS_H
#define TESTS_BENCH_KERNELS_PEERS_H

#include "tools/kbench/backend.h"

extern const Backend xsmm_backend, xsmm_prefetch_backend, xsmm_reduce_backend;
extern const Backend hypre_backend, mkl_sparse_backend;

#endif
