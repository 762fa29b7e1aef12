/* The tuned kernels for one instruction set and precision. rules.mk compiles this file once for
 * each pair, and names the table with KERNEL_TABLE. One unit keeps the kernels static and the build
 * short. */
#include "kernels/gemm.h"
#include "kernels/gemv.h"
#include "kernels/peak.h"
#include "kernels/potrf.h"
#include "kernels/relax.h"
#include "kernels/smm.h"
#include "kernels/spmv.h"
#include "kernels/syr2.h"
#include "kernels/vector.h"

const Kernel KERNEL_TABLE[KERNELS] = {
    [AXPY] = {.run = axpy},
    [DOT] = {.run = dot},
    [SCAL] = {.run = scal},
    [COPY] = {.run = copy},
    [SET] = {.run = set},
    [GEMV] = {gemv, contiguous_prepare, release_plan},
    [SYR2] = {syr2, contiguous_prepare, release_plan},
    [GEMM] = {gemm, gemm_prepare, release_plan},
    [POTRF] = {potrf, potrf_prepare, release_plan},
    [SMM] = {smm, smm_prepare, release_plan},
    [SPMV] = {spmv, spmv_prepare, spmv_release},
    [RELAX] = {relax, relax_prepare, relax_release},
    [PEAK_FMA] = {.run = peak_fma},
    [PEAK_READ] = {.run = peak_read},
    [PEAK_COPY] = {.run = peak_copy},
    [PEAK_UPDATE] = {.run = peak_update},
};
