/* The symmetric rank-2 update. Several columns share each load of x and y, which leaves one load
 * and one store for each vector of the matrix. */
#ifndef KERNELS_SYR2_H
#define KERNELS_SYR2_H

#include "kernels/workspace.h"

#include <math.h>

/* A group of columns must divide a vector, so that its diagonal lies within one. */
enum { SYR2_COLUMNS = LANES < 4 ? LANES : 4, SYR2_AHEAD = 2048 / sizeof(real) };

typedef struct {
    real *column[SYR2_COLUMNS];
    real alpha_x[SYR2_COLUMNS], alpha_y[SYR2_COLUMNS];
} ColumnGroup;

/* Rows i + [first, end) of one column. */
INLINE void syr2_some(const Call *call, const ColumnGroup *group, size_t c, size_t i, size_t first,
                      size_t end)
{
    const mask lanes = lanes_between(first, end);
    const vec x = load((const real *)call->x + i), y = load((const real *)call->y + i);
    real *a = group->column[c] + i;
    store_some(a, load_some(a, lanes) + x * group->alpha_y[c] + y * group->alpha_x[c], lanes);
}

INLINE void syr2_columns(const Call *call, size_t j, size_t count)
{
    const real *x = call->x, *y = call->y;
    const size_t n = call->n, diagonal = j / LANES * LANES;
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
    const size_t to_next_group = count * call->lda - (end - (call->upper ? 0 : diagonal));
    for (; i + LANES <= end; i += LANES) {
        const vec xi = load(x + i), yi = load(y + i);
        /* Past the end of these columns lies the other triangle: go on to the next group. */
        const size_t ahead = i + SYR2_AHEAD + (i + SYR2_AHEAD < end ? 0 : to_next_group);
        vec a[SYR2_COLUMNS];
        UNROLLED
        for (size_t c = 0; c < count; c++)
            a[c] = load(group.column[c] + i) + xi * group.alpha_y[c] + yi * group.alpha_x[c];
        UNROLLED
        for (size_t c = 0; c < count; c++) {
            store(group.column[c] + i, a[c]);
            prefetch(group.column[c], ahead * sizeof(real));
        }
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
    run_parts(syr2_part, &unit, parts_for(call, call->n * call->n / 2 * sizeof(real)));
}

#endif
