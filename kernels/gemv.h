/* Matrix times vector, several columns at a time so that the long vector is loaded once for them.
 */
#ifndef KERNELS_GEMV_H
#define KERNELS_GEMV_H

#include "kernels/workspace.h"

enum { GEMV_COLUMNS = 4, GEMV_AHEAD = 1024 / sizeof(real) };

/* Fetches ahead of row i in each column: past row `end`, in the next group of columns. */
INLINE void gemv_fetch(const real *a, size_t lda, size_t count, size_t i, size_t first, size_t end)
{
    const size_t ahead = i + GEMV_AHEAD + (i + GEMV_AHEAD < end ? 0 : count * lda - (end - first));
    UNROLLED
    for (size_t c = 0; c < count; c++)
        prefetch(a + c * lda, ahead * sizeof(real));
}

INLINE bool gemv_past_l1(const Call *call)
{
    return call->m * call->n * sizeof(real) > cache_bytes[1];
}

INLINE vec gemv_add_row(vec sum, const real *a, size_t lda, size_t count, const real *factor)
{
    UNROLLED
    for (size_t c = 0; c < count; c++)
        sum += load(a + c * lda) * factor[c];
    return sum;
}

/* y[first, end) += alpha times `count` columns from j. Rows past the last whole vector add to
 * `tail`. */
INLINE void gemv_add_columns(const Call *call, size_t j, size_t count, size_t first, size_t end,
                             vec *tail)
{
    const size_t lda = call->lda;
    const bool fetches = gemv_past_l1(call);
    const real *a = (const real *)call->a + j * lda, *x = (const real *)call->x + j;
    real *y = call->y, factor[GEMV_COLUMNS];
    UNROLLED
    for (size_t c = 0; c < count; c++)
        factor[c] = (real)call->alpha * x[c];
    size_t i = first;
    for (; i + LANES <= end; i += LANES) {
        if (fetches)
            gemv_fetch(a, lda, count, i, first, end);
        store(y + i, gemv_add_row(load(y + i), a + i, lda, count, factor));
    }
    *tail = i < end ? gemv_add_row(*tail, a + i, lda, count, factor) : *tail;
}

static void gemv_plain_part(const Call *call, int part, int parts)
{
    const size_t first = part_start(call->m, LINE_REALS, part, parts);
    const size_t end = part_start(call->m, LINE_REALS, part + 1, parts);
    real *y = call->y;
    const size_t whole = end - (end - first) % LANES;
    for (size_t i = first; i < whole; i += LANES)
        store_scaled(y + i, 0, splat(0), (real)call->beta, y + i, LANES);
    vec tail = {0};
    size_t j = 0;
    for (; j + GEMV_COLUMNS <= call->n; j += GEMV_COLUMNS)
        gemv_add_columns(call, j, GEMV_COLUMNS, first, end, &tail);
    for (; j < call->n; j++)
        gemv_add_columns(call, j, 1, first, end, &tail);
    if (whole < end)
        store_scaled(y + whole, 1, tail, (real)call->beta, y + whole, end - whole);
}

INLINE void gemv_dot_columns(const Call *call, size_t j, size_t count)
{
    const size_t m = call->m, lda = call->lda;
    const real *a = (const real *)call->a + j * lda, *x = call->x;
    const real alpha = (real)call->alpha, beta = (real)call->beta;
    real *y = (real *)call->y + j;
    const bool fetches = gemv_past_l1(call);
    vec sum[GEMV_COLUMNS] = {0};
    size_t i = 0;
    for (; i + LANES <= m; i += LANES) {
        if (fetches)
            gemv_fetch(a, lda, count, i, 0, m);
        UNROLLED
        for (size_t c = 0; c < count; c++)
            sum[c] += load(a + c * lda + i) * load(x + i);
    }
    if (i < m) {
        const mask lanes = lanes_between(0, m - i);
        UNROLLED
        for (size_t c = 0; c < count; c++)
            sum[c] += load_some(a + c * lda + i, lanes) * load_some(x + i, lanes);
    }
    UNROLLED
    for (size_t c = 0; c < count; c++)
        y[c] = alpha * sum_lanes(sum[c]) + (beta == 0 ? 0 : beta * y[c]);
}

static void gemv_transposed_part(const Call *call, int part, int parts)
{
    const size_t end = part_start(call->n, GEMV_COLUMNS, part + 1, parts);
    size_t j = part_start(call->n, GEMV_COLUMNS, part, parts);
    for (; j + GEMV_COLUMNS <= end; j += GEMV_COLUMNS)
        gemv_dot_columns(call, j, GEMV_COLUMNS);
    for (; j < end; j++)
        gemv_dot_columns(call, j, 1);
}

static void gemv(const Call *call)
{
    const size_t x_length = call->trans_a ? call->m : call->n;
    const size_t y_length = call->trans_a ? call->n : call->m;
    Call unit = *call;
    unit.x = contiguous(call, 0, call->x, x_length, call->incx);
    unit.y = contiguous(call, 1, call->y, y_length, call->incy);
    run_parts(call->trans_a ? gemv_transposed_part : gemv_plain_part, &unit,
              parts_for(call, call->m * call->n * sizeof(real)));
    if (unit.y == call->y)
        return;
    real *y = first_element(call->y, y_length, call->incy);
    for (size_t i = 0; i < y_length; i++)
        y[(ptrdiff_t)i * call->incy] = ((const real *)unit.y)[i];
}

#endif
