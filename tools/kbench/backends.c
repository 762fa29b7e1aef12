/* The table stands alone, so that a benchmark program can link a longer one in its place. */
#include "tools/kbench/backend.h"

const Backend *const backends[] = {&simd_backend, &ref_backend,    &blas_backend,
                                   &cuda_backend, &cublas_backend, NULL};
