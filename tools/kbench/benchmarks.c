#include "tools/kbench/benchmarks.h"

#include "lib/tables/work.h"

#include <stdlib.h>

static Shape vector(size_t n, ptrdiff_t inc)
{
    return (Shape){1, n, (size_t)labs(inc)};
}

static Shape matrix(size_t rows, size_t columns, size_t ld, bool transposed)
{
    return (Shape){transposed ? columns : rows, transposed ? rows : columns, ld};
}

static Shapes one_vector(const Call *call)
{
    return (Shapes){{[OPERAND_X] = vector(call->n, call->incx)}, 1};
}

static Shapes two_vectors(const Call *call)
{
    Shapes shapes = one_vector(call);
    shapes.of[OPERAND_Y] = vector(call->n, call->incy);
    return shapes;
}

static Shapes with_sum(Shapes shapes, size_t depth)
{
    shapes.of[OPERAND_C] = vector(1, 1);
    shapes.depth = depth;
    return shapes;
}

static Shapes dot_shapes(const Call *call)
{
    return with_sum(two_vectors(call), call->n);
}

static Shapes read_shapes(const Call *call)
{
    return with_sum(one_vector(call), call->n);
}

static Shapes fma_shapes(const Call *call)
{
    return with_sum((Shapes){.depth = 0}, (size_t)call->threads);
}

static Shapes gemv_shapes(const Call *call)
{
    const Shape op = matrix(call->m, call->n, 0, call->trans_a);
    return (Shapes){{[OPERAND_A] = {call->m, call->n, call->lda},
                     [OPERAND_X] = vector(op.columns, call->incx),
                     [OPERAND_Y] = vector(op.rows, call->incy)},
                    op.columns};
}

static Shapes syr2_shapes(const Call *call)
{
    Shapes shapes = two_vectors(call);
    shapes.of[OPERAND_A] = (Shape){call->n, call->n, call->lda};
    return shapes;
}

static Shapes gemm_shapes(const Call *call)
{
    return (Shapes){{[OPERAND_A] = matrix(call->m, call->k, call->lda, call->trans_a),
                     [OPERAND_B] = matrix(call->k, call->n, call->ldb, call->trans_b),
                     [OPERAND_C] = {call->m, call->n, call->ldc}},
                    call->k};
}

static Shapes potrf_shapes(const Call *call)
{
    return (Shapes){{[OPERAND_A] = {call->n, call->n, call->lda}}, call->n};
}

/* Each column is one block. The pools of a and b are ten times that of c. */
static Shapes smm_shapes(const Call *call)
{
    const size_t m = call->m, n = call->n, k = call->k;
    const size_t c_blocks = (size_t)smm_c_blocks((int64_t)call->batch);
    return (Shapes){{[OPERAND_A] = {m * k, 10 * c_blocks, m * k},
                     [OPERAND_B] = {k * n, 10 * c_blocks, k * n},
                     [OPERAND_C] = {m * n, c_blocks, m * n}},
                    k * (call->batch / c_blocks)};
}

static Shapes sparse_shapes(const Call *call)
{
    return (Shapes){{[OPERAND_X] = vector(call->n, 1), [OPERAND_Y] = vector(call->m, 1)}, 0};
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
    {"axpy", AXPY, XY | ALPHA, 0, OPERAND_Y, two_vectors, "N,alpha,incx,incy"},
    {"dot", DOT, XY, 0, OPERAND_C, dot_shapes, "N,incx,incy"},
    {"scal", SCAL, X | ALPHA, SCALES_INPUT, OPERAND_X, one_vector, "N,alpha,incx"},
    {"copy", COPY, XY, 0, OPERAND_Y, two_vectors, "N,incx,incy"},
    {"set", SET, X | ALPHA, 0, OPERAND_X, one_vector, "N,alpha,incx"},
    {"gemv", GEMV, TAKES(P_M) | XY | SCALARS | A, 0, OPERAND_Y, gemv_shapes,
     "transA,M,N,alpha,lda,incx,beta,incy"},
    {"syr2", SYR2, TRIANGLE | XY | ALPHA, 0, OPERAND_A, syr2_shapes, "uplo,N,alpha,incx,incy,lda"},
    {"gemm", GEMM, MNK | SCALARS | A | TAKES(P_TRANS_B) | TAKES(P_LDB) | TAKES(P_LDC), 0, OPERAND_C,
     gemm_shapes, "transA,transB,M,N,K,alpha,lda,ldb,beta,ldc"},
    {"potrf", POTRF, TRIANGLE, CONSUMES_INPUT, OPERAND_A, potrf_shapes, "uplo,N,lda"},
    {"smm", SMM, MNK | TAKES(P_BATCH), DOUBLE_FIRST, OPERAND_C, smm_shapes, "M,N,K,batch_count"},
    {"spmv", SPMV, TAKES(P_GRID) | SCALARS, SPARSE | DOUBLE_FIRST, OPERAND_Y, sparse_shapes,
     "M,N,nnz,alpha,beta"},
    {"relax", RELAX, TAKES(P_GRID), SPARSE | DOUBLE_FIRST, OPERAND_X, sparse_shapes, "M,N,nnz"},
    {"peak_fma", PEAK_FMA, 0, PEAK, OPERAND_C, fma_shapes, "N"},
    {"peak_read", PEAK_READ, TAKES(P_LEVEL), PEAK | DOUBLE_FIRST, OPERAND_C, read_shapes,
     "level,N,batch_count"},
    {"peak_copy", PEAK_COPY, TAKES(P_LEVEL), PEAK | DOUBLE_FIRST, OPERAND_Y, two_vectors,
     "level,N,batch_count"},
    {"peak_update", PEAK_UPDATE, TAKES(P_LEVEL), PEAK | DOUBLE_FIRST, OPERAND_X, one_vector,
     "level,N,batch_count"},
    {0},
};

bool benchmark_is_named(const Benchmark *benchmark, Str name)
{
    return str_is_fold(name, benchmark->name) ||
           (benchmark->traits & PEAK && str_is_fold(name, "peak"));
}
