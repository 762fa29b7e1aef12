/* The plain loops, as applications write them: the `ref` back end, and what the others are checked
 * against. rules.mk compiles this file once for each precision. */
#include "kernels/real.h"

#include <string.h>

#define PARALLEL_FOR _Pragma("omp parallel for num_threads(call->threads)")

static void axpy(const Call *call)
{
    const real *x = first_element(call->x, call->n, call->incx), alpha = (real)call->alpha;
    real *y = first_element(call->y, call->n, call->incy);
    PARALLEL_FOR
    for (ptrdiff_t i = 0; i < (ptrdiff_t)call->n; i++)
        y[i * call->incy] += alpha * x[i * call->incx];
}

static void dot(const Call *call)
{
    const real *x = first_element(call->x, call->n, call->incx);
    /* peak_read has no y, which is a y of ones. */
    const real one = 1, *y = call->y ? first_element(call->y, call->n, call->incy) : &one;
    const ptrdiff_t incy = call->y ? call->incy : 0;
    double sum = 0;
#pragma omp parallel for num_threads(call->threads) reduction(+ : sum)
    for (ptrdiff_t i = 0; i < (ptrdiff_t)call->n; i++)
        sum += x[i * call->incx] * y[i * incy];
    *(real *)call->c = (real)sum;
}

static void scal(const Call *call)
{
    real *x = first_element(call->x, call->n, call->incx);
    const real alpha = (real)pow(call->alpha, (double)call->batch); /* for peak_update's sweeps */
    PARALLEL_FOR
    for (ptrdiff_t i = 0; i < (ptrdiff_t)call->n; i++)
        x[i * call->incx] *= alpha;
}

static void copy(const Call *call)
{
    const real *x = first_element(call->x, call->n, call->incx);
    real *y = first_element(call->y, call->n, call->incy);
    PARALLEL_FOR
    for (ptrdiff_t i = 0; i < (ptrdiff_t)call->n; i++)
        y[i * call->incy] = x[i * call->incx];
}

static void set(const Call *call)
{
    real *x = first_element(call->x, call->n, call->incx);
    const real alpha = (real)call->alpha;
    PARALLEL_FOR
    for (ptrdiff_t i = 0; i < (ptrdiff_t)call->n; i++)
        x[i * call->incx] = alpha;
}

static real scaled(double beta, real value)
{
    return beta == 0 ? 0 : (real)beta * value;
}

/* y[first, end) = alpha op(a) x + beta y, where op(a) has `depth` columns. */
static void multiply_vector(const Call *call, size_t first, size_t end, size_t depth, const real *x,
                            ptrdiff_t incx, real *y, ptrdiff_t incy)
{
    const real *a = call->a, alpha = (real)call->alpha;
    for (size_t i = first; i < end; i++) {
        real sum = 0;
        for (size_t p = 0; call->trans_a && p < depth; p++)
            sum += a[i * call->lda + p] * x[(ptrdiff_t)p * incx];
        y[(ptrdiff_t)i * incy] = alpha * sum + scaled(call->beta, y[(ptrdiff_t)i * incy]);
    }
    for (size_t p = 0; !call->trans_a && p < depth; p++) {
        const real factor = alpha * x[(ptrdiff_t)p * incx];
        for (size_t i = first; i < end; i++)
            y[(ptrdiff_t)i * incy] += a[p * call->lda + i] * factor;
    }
}

static void gemv(const Call *call)
{
    const size_t rows = call->trans_a ? call->n : call->m,
                 depth = call->trans_a ? call->m : call->n;
    PARALLEL_FOR
    for (int part = 0; part < call->threads; part++)
        multiply_vector(call, part_start(rows, 1, part, call->threads),
                        part_start(rows, 1, part + 1, call->threads), depth,
                        first_element(call->x, depth, call->incx), call->incx,
                        first_element(call->y, rows, call->incy), call->incy);
}

static void gemm(const Call *call)
{
    PARALLEL_FOR
    for (size_t j = 0; j < call->n; j++)
        multiply_vector(
            call, 0, call->m, call->k, (const real *)call->b + j * (call->trans_b ? 1 : call->ldb),
            call->trans_b ? (ptrdiff_t)call->ldb : 1, (real *)call->c + j * call->ldc, 1);
}

static void syr2(const Call *call)
{
    const real *x = first_element(call->x, call->n, call->incx), alpha = (real)call->alpha;
    const real *y = first_element(call->y, call->n, call->incy);
    const ptrdiff_t n = (ptrdiff_t)call->n, incx = call->incx, incy = call->incy;
#pragma omp parallel for num_threads(call->threads) schedule(static, 16)
    for (ptrdiff_t j = 0; j < n; j++) {
        real *column = (real *)call->a + (size_t)j * call->lda;
        const real alpha_x = alpha * x[j * incx], alpha_y = alpha * y[j * incy];
        for (ptrdiff_t i = call->upper ? 0 : j; i < (call->upper ? j + 1 : n); i++)
            column[i] += x[i * incx] * alpha_y + y[i * incy] * alpha_x;
    }
}

static void potrf(const Call *call)
{
    real *a = call->a;
    const size_t n = call->n, down = call->upper ? call->lda : 1,
                 across = call->upper ? 1 : call->lda;
    for (size_t k = 0; k < n; k++) {
        real *column = a + k * across;
        const real pivot = column[k * down] = (real)sqrt(column[k * down]);
        for (size_t i = k + 1; i < n; i++)
            column[i * down] /= pivot;
#pragma omp parallel for num_threads(call->threads) schedule(static, 16)
        for (size_t j = k + 1; j < n; j++)
            for (size_t i = call->upper ? k + 1 : j; i < (call->upper ? j + 1 : n); i++)
                a[j * call->lda + i] -= column[i * down] * column[j * down];
    }
}

static void smm(const Call *call)
{
    const size_t m = call->m, n = call->n, k = call->k;
    PARALLEL_FOR
    for (int part = 0; part < call->threads; part++) {
        const double start_s = task_begin(call);
        const size_t end = stack_part_start(call, part + 1, call->threads);
        for (size_t e = stack_part_start(call, part, call->threads); e < end; e++) {
            const real *a = (const real *)call->a + (size_t)call->stack[e].a * m * k;
            const real *b = (const real *)call->b + (size_t)call->stack[e].b * k * n;
            real *c = (real *)call->c + (size_t)call->stack[e].c * m * n;
            for (size_t j = 0; j < n; j++)
                for (size_t p = 0; p < k; p++)
                    for (size_t i = 0; i < m; i++)
                        c[j * m + i] += a[p * m + i] * b[j * k + p];
        }
        task_end(call, "gemm", start_s);
    }
}

static void spmv(const Call *call)
{
    const int32_t *start = call->matrix->start, *column = call->matrix->column;
    const real *value = call->matrix->value, *x = call->x;
    real *y = call->y;
    PARALLEL_FOR
    for (size_t row = 0; row < call->matrix->rows; row++) {
        real sum = 0;
        for (int32_t e = start[row]; e < start[row + 1]; e++)
            sum += value[e] * x[column[e]];
        y[row] = (real)call->alpha * sum + scaled(call->beta, y[row]);
    }
}

/* The plan holds each row's l1 norm, then room for the old x. alpha weights the sweep: it is 1,
 * unless a check is finding out how much rounding errors grow. */
static void relax_prepare(Call *call)
{
    real *l1 = call->plan = pool_take(call->pool, 2 * call->matrix->rows * sizeof(real));
    PARALLEL_FOR
    for (int part = 0; part < call->threads; part++) {
        const size_t first = csr_part_start(call->matrix, part, call->threads);
        const size_t end = csr_part_start(call->matrix, part + 1, call->threads);
        for (size_t row = first; row < end; row++)
            l1[row] = l1_norm(call->matrix, row, first, end) / (real)call->alpha;
    }
}

static void relax(const Call *call)
{
    const Csr *matrix = call->matrix;
    const real *value = matrix->value, *y = call->y, *l1 = call->plan;
    real *x = call->x, *old = (real *)call->plan + matrix->rows;
    memcpy(old, x, matrix->rows * sizeof *x);
    PARALLEL_FOR
    for (int part = 0; part < call->threads; part++) {
        const size_t first = csr_part_start(matrix, part, call->threads);
        const size_t end = csr_part_start(matrix, part + 1, call->threads);
        for (size_t row = first; row < end; row++) {
            real residual = y[row];
            for (int32_t e = matrix->start[row]; e < matrix->start[row + 1]; e++) {
                const size_t column = (size_t)matrix->column[e];
                residual -= value[e] * (column >= first && column < end ? x : old)[column];
            }
            x[row] += residual / l1[row];
        }
    }
}

/* It only gives the answer to check against. */
static void peak_fma(const Call *call)
{
    *(real *)call->c = (real)call->n;
}

const Kernel BY_PRECISION(reference_f32, reference_f64)[KERNELS] = {
    [AXPY] = {.run = axpy},         [DOT] = {.run = dot},       [SCAL] = {.run = scal},
    [COPY] = {.run = copy},         [SET] = {.run = set},       [GEMV] = {.run = gemv},
    [SYR2] = {.run = syr2},         [GEMM] = {.run = gemm},     [POTRF] = {.run = potrf},
    [SMM] = {.run = smm},           [SPMV] = {.run = spmv},     [RELAX] = {relax, relax_prepare},
    [PEAK_FMA] = {.run = peak_fma}, [PEAK_READ] = {.run = dot}, [PEAK_COPY] = {.run = copy},
    [PEAK_UPDATE] = {.run = scal},
};
