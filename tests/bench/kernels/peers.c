/* Linked in place of tools/kbench/backends.c, this makes a kbench that also runs the peers, with
 * the same data, checks and clock. */
#include "tests/bench/kernels/peers.h"

const Backend *const backends[] = {&simd_backend,  &ref_backend,           &blas_backend,
                                   &xsmm_backend,  &xsmm_prefetch_backend, &xsmm_reduce_backend,
                                   &hypre_backend, &mkl_sparse_backend,    NULL};
