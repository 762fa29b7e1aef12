/* The functions that -f names: their kernels, their parameters and the shapes of their operands. */
#include "tools/kbench/cases.h"

#include <stdlib.h>

static Shape vector(size_t n, ptrdiff_t inc)
{
    return (Shape){1, n, (size_t)labs(inc)};
}

static Shape matrix(size_t rows, size_t columns, size_t ld, bool transposed)
{
    return (Shape){transposed ? columns : rows, transposed ? rows : columns, ld};
}

Shapes shapes_of(const Call *call)
{
    const size_t m = call->m, n = call->n, k = call->k;
    const size_t c_blocks = (size_t)smm_c_blocks((int64_t)call->batch);
    const Shape x = vector(n, call->incx), y = vector(n, call->incy), sum = vector(1, 1);
    const Shape square = {n, n, call->lda}, op = matrix(m, n, 0, call->trans_a);
    switch (call->kernel) {
    case AXPY:
    case COPY:
    case PEAK_COPY:
        return (Shapes){{[OPERAND_X] = x, [OPERAND_Y] = y}, 1};
    case DOT:
        return (Shapes){{[OPERAND_C] = sum, [OPERAND_X] = x, [OPERAND_Y] = y}, n};
    case PEAK_READ:
        return (Shapes){{[OPERAND_C] = sum, [OPERAND_X] = x}, n};
    case PEAK_FMA:
        return (Shapes){{[OPERAND_C] = sum}, (size_t)call->threads};
    case GEMV:
        return (Shapes){{[OPERAND_A] = {m, n, call->lda},
                         [OPERAND_X] = vector(op.columns, call->incx),
                         [OPERAND_Y] = vector(op.rows, call->incy)},
                        op.columns};
    case SYR2:
        return (Shapes){{[OPERAND_A] = square, [OPERAND_X] = x, [OPERAND_Y] = y}, 1};
    case GEMM:
        return (Shapes){{[OPERAND_A] = matrix(m, k, call->lda, call->trans_a),
                         [OPERAND_B] = matrix(k, n, call->ldb, call->trans_b),
                         [OPERAND_C] = {m, n, call->ldc}},
                        k};
    case POTRF:
        return (Shapes){{[OPERAND_A] = square}, n};
    case SMM: /* Each column is one block. The pools of a and b are ten times that of c. */
        return (Shapes){{[OPERAND_A] = {m * k, 10 * c_blocks, m * k},
                         [OPERAND_B] = {k * n, 10 * c_blocks, k * n},
                         [OPERAND_C] = {m * n, c_blocks, m * n}},
                        k * (call->batch / c_blocks)};
    case SPMV:
    case RELAX:
        return (Shapes){{[OPERAND_X] = x, [OPERAND_Y] = vector(m, 1)}, 0};
    default:
        return (Shapes){{[OPERAND_X] = x}, 1};
    }
}

enum {
    MNK = TAKES(P_M) | TAKES(P_N) | TAKES(P_K),
    X = TAKES(P_N) | TAKES(P_INCX),
    XY = X | TAKES(P_INCY),
    ALPHA = TAKES(P_ALPHA),
    SCALARS = ALPHA | TAKES(P_BETA),
    A = TAKES(P_TRANS_A) | TAKES(P_LDA),
    TRIANGLE = TAKES(P_N) | TAKES(P_UPLO) | TAKES(P_LDA),
};

const Benchmark benchmarks[] = {
    {"axpy", AXPY, XY | ALPHA, 0, OPERAND_Y, "N,alpha,incx,incy"},
    {"dot", DOT, XY, 0, OPERAND_C, "N,incx,incy"},
    {"scal", SCAL, X | ALPHA, SCALES_INPUT, OPERAND_X, "N,alpha,incx"},
    {"copy", COPY, XY, 0, OPERAND_Y, "N,incx,incy"},
    {"set", SET, X | ALPHA, 0, OPERAND_X, "N,alpha,incx"},
    {"gemv", GEMV, TAKES(P_M) | XY | SCALARS | A, 0, OPERAND_Y,
     "transA,M,N,alpha,lda,incx,beta,incy"},
    {"syr2", SYR2, TRIANGLE | XY | ALPHA, 0, OPERAND_A, "uplo,N,alpha,incx,incy,lda"},
    {"gemm", GEMM, MNK | SCALARS | A | TAKES(P_TRANS_B) | TAKES(P_LDB) | TAKES(P_LDC), 0, OPERAND_C,
     "transA,transB,M,N,K,alpha,lda,ldb,beta,ldc"},
    {"potrf", POTRF, TRIANGLE, CONSUMES_INPUT, OPERAND_A, "uplo,N,lda"},
    {"smm", SMM, MNK | TAKES(P_BATCH), DOUBLE_FIRST, OPERAND_C, "M,N,K,batch_count"},
    {"spmv", SPMV, TAKES(P_GRID) | SCALARS, SPARSE | DOUBLE_FIRST, OPERAND_Y, "M,N,nnz,alpha,beta"},
    {"relax", RELAX, TAKES(P_GRID), SPARSE | DOUBLE_FIRST, OPERAND_X, "M,N,nnz"},
    {"peak_fma", PEAK_FMA, 0, PEAK, OPERAND_C, "N"},
    {"peak_read", PEAK_READ, TAKES(P_LEVEL), PEAK | DOUBLE_FIRST, OPERAND_C, "level,N,batch_count"},
    {"peak_copy", PEAK_COPY, TAKES(P_LEVEL), PEAK | DOUBLE_FIRST, OPERAND_Y, "level,N,batch_count"},
    {"peak_update", PEAK_UPDATE, TAKES(P_LEVEL), PEAK | DOUBLE_FIRST, OPERAND_X,
     "level,N,batch_count"},
    {0},
};

bool benchmark_is_named(const Benchmark *benchmark, Str name)
{
    return str_is_fold(name, benchmark->name) ||
           (benchmark->traits & PEAK && str_is_fold(name, "peak"));
}
