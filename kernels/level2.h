/* gemv and syr2. Several columns share each load of the long vectors, which leaves one load, and
 * for syr2 one store, for each vector of the matrix. */
#ifndef KERNELS_LEVEL2_H
#define KERNELS_LEVEL2_H

#include "kernels/simd.h"

static size_t contiguous_room(const Call *call)
{
    return round_up(call->m > call->n ? call->m : call->n, LINE_REALS);
}

/* The vector itself, or a copy in slot 0 or 1 of the plan. It is read many times over. */
static real *contiguous(const Call *call, size_t slot, void *vector, size_t n, ptrdiff_t inc)
{
    if (inc == 1)
        return vector;
    real *to = (real *)call->plan + slot * contiguous_room(call);
    const real *from = first_element(vector, n, inc);
    for (size_t i = 0; i < n; i++)
        to[i] = from[(ptrdiff_t)i * inc];
    return to;
}

enum { GEMV_COLUMNS = 4 };

/* The ways of the trial. */
static const struct {
    size_t ahead;     /* the bytes to fetch ahead, if any */
    size_t eagerness; /* it starts threads as if the matrix were so many times larger */
} level2_ways[] = {{0, 1}, {0, 8}, {512, 1}, {2048, 1}};

static int level2_parts(const Call *call, size_t elements)
{
    return parts_for(call, elements * sizeof(real) * level2_ways[call->way].eagerness);
}

/* Fetches so many elements ahead of row i in each column, if any: past row `end`, in the next group
 * of columns. */
INLINE void fetch_columns(const real *a, size_t lda, size_t count, size_t ahead, size_t i,
                          size_t first, size_t end)
{
    if (!ahead)
        return;
    const size_t at = i + ahead + (i + ahead < end ? 0 : count * lda - (end - first));
    UNROLLED
    for (size_t c = 0; c < count; c++)
        prefetch(a + c * lda, at * sizeof(real));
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
    const size_t ahead = level2_ways[call->way].ahead / sizeof(real);
    const real *a = (const real *)call->a + j * lda, *x = (const real *)call->x + j;
    real *y = call->y, factor[GEMV_COLUMNS];
    UNROLLED
    for (size_t c = 0; c < count; c++)
        factor[c] = (real)call->alpha * x[c];
    size_t i = first;
    for (; i + LANES <= end; i += LANES) {
        fetch_columns(a, lda, count, ahead, i, first, end);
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
    const size_t ahead = level2_ways[call->way].ahead / sizeof(real);
    vec sum[GEMV_COLUMNS] = {0};
    size_t i = 0;
    for (; i + LANES <= m; i += LANES) {
        fetch_columns(a, lda, count, ahead, i, 0, m);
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
              level2_parts(call, call->m * call->n));
    if (unit.y == call->y)
        return;
    real *y = first_element(call->y, y_length, call->incy);
    for (size_t i = 0; i < y_length; i++)
        y[(ptrdiff_t)i * call->incy] = ((const real *)unit.y)[i];
}

/* A group of columns must divide a vector, so that its diagonal lies within one. */
enum { SYR2_COLUMNS = LANES < 4 ? LANES : 4 };

typedef struct {
    real *column[SYR2_COLUMNS];
    real alpha_x[SYR2_COLUMNS], alpha_y[SYR2_COLUMNS];
} ColumnGroup;

/* Rows i + [first, end) of one column. For a few, scalars are faster than a masked store. */
INLINE void syr2_some(const Call *call, const ColumnGroup *group, size_t c, size_t i, size_t first,
                      size_t end)
{
    const real *x = (const real *)call->x + i, *y = (const real *)call->y + i;
    const real alpha_x = group->alpha_x[c], alpha_y = group->alpha_y[c];
    const mask lanes = lanes_between(first, end);
    real *a = group->column[c] + i;
    if (LANES > 4)
        store_some(a, load_some(a, lanes) + load(x) * alpha_y + load(y) * alpha_x, lanes);
    else
        for (size_t r = first; r < end; r++)
            a[r] = a[r] + x[r] * alpha_y + y[r] * alpha_x;
}

INLINE void syr2_columns(const Call *call, size_t j, size_t count)
{
    const real *x = call->x, *y = call->y;
    const size_t n = call->n, diagonal = j / LANES * LANES,
                 ahead = level2_ways[call->way].ahead / sizeof(real);
    ColumnGroup group;
    UNROLLED
    for (size_t c = 0; c < count; c++) {
        group.column[c] = (real *)call->a + (j + c) * call->lda;
        group.alpha_x[c] = (real)call->alpha * x[j + c];
        group.alpha_y[c] = (real)call->alpha * y[j + c];
    }
    UNROLLED
    for (size_t c = 0; c < count; c++) {
        const size_t lane = j + c - diagonal;
        syr2_some(call, &group, c, diagonal, call->upper ? 0 : lane,
                  call->upper ? lane + 1 : min_size(LANES, n - diagonal));
    }
    const size_t end = call->upper ? diagonal : n;
    size_t i = call->upper ? 0 : diagonal + LANES;
    for (; i + LANES <= end; i += LANES) {
        const vec xi = load(x + i), yi = load(y + i);
        vec a[SYR2_COLUMNS];
        UNROLLED
        for (size_t c = 0; c < count; c++)
            a[c] = load(group.column[c] + i) + xi * group.alpha_y[c] + yi * group.alpha_x[c];
        UNROLLED
        for (size_t c = 0; c < count; c++)
            store(group.column[c] + i, a[c]);
        fetch_columns(group.column[0], call->lda, count, ahead, i, call->upper ? 0 : diagonal, end);
    }
    if (i < end) {
        UNROLLED
        for (size_t c = 0; c < count; c++)
            syr2_some(call, &group, c, i, 0, end - i);
    }
}

/* Splits the columns so that the parts of the triangle have equal areas. */
static size_t triangle_part_start(const Call *call, int part, int parts)
{
    if (part == 0 || part == parts)
        return part ? call->n : 0;
    const double area = (double)part / parts;
    const double share = call->upper ? sqrt(area) : 1 - sqrt(1 - area);
    return (size_t)(share * (double)call->n) / SYR2_COLUMNS * SYR2_COLUMNS;
}

static void syr2_part(const Call *shared, int part, int parts)
{
    const Call call = *shared; /* stores cannot alias a local copy */
    const size_t end = triangle_part_start(&call, part + 1, parts);
    size_t j = triangle_part_start(&call, part, parts);
    for (; j + SYR2_COLUMNS <= end; j += SYR2_COLUMNS)
        syr2_columns(&call, j, SYR2_COLUMNS);
    for (; j < end; j++)
        syr2_columns(&call, j, 1);
}

static void syr2(const Call *call)
{
    Call unit = *call;
    unit.x = contiguous(call, 0, call->x, call->n, call->incx);
    unit.y = contiguous(call, 1, call->y, call->n, call->incy);
    run_parts(syr2_part, &unit, level2_parts(call, call->n * call->n / 2));
}

static void level2_prepare(Call *call)
{
    call->plan = pool_take(call->pool, 2 * contiguous_room(call) * sizeof(real));
    call->ways = COUNT_OF(level2_ways);
}

#endif
