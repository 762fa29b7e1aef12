/* The tuned kernels for one instruction set and precision. rules.mk compiles this file once for
 * each pair, and names the table with KERNEL_TABLE. One unit keeps the kernels static and the build
 * short. */
#include "kernels/level2.h"
#include "kernels/potrf.h"
#include "kernels/smm.h"
#include "kernels/sparse.h"
#include "kernels/vector.h"

const Kernel KERNEL_TABLE[KERNELS] = {
    [AXPY] = {.run = update},         [DOT] = {.run = reduce},
    [SCAL] = {.run = update},         [COPY] = {.run = update},
    [SET] = {.run = update},          [GEMV] = {gemv, level2_prepare},
    [SYR2] = {syr2, level2_prepare},  [GEMM] = {gemm, gemm_prepare},
    [POTRF] = {potrf, potrf_prepare}, [SMM] = {smm, smm_prepare},
    [SPMV] = {spmv, sparse_prepare},  [RELAX] = {relax, sparse_prepare},
    [PEAK_FMA] = {.run = reduce},     [PEAK_READ] = {.run = reduce},
    [PEAK_COPY] = {.run = update},    [PEAK_UPDATE] = {.run = update},
};
