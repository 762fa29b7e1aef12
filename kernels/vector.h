/* Level 1: axpy, scal, copy, set and dot. They differ only in one line of arithmetic. */
#ifndef KERNELS_VECTOR_H
#define KERNELS_VECTOR_H

#include "kernels/simd.h"
#include "kernels/team.h"

enum { VECTOR_UNROLL = 8, VECTOR_STEP = VECTOR_UNROLL * LANES, VECTOR_AHEAD_BYTES = 2048 };

/* One thread's share of the operands. A kernel with one vector has it as both x and y. */
typedef struct {
    const real *x;
    real *y;
    ptrdiff_t incx, incy;
    size_t n;
    bool in_l3, past_l3;
} Span;

INLINE Span span_of(const Call *call, bool has_y, int part, int parts)
{
    const size_t first = part_start(call->n, VECTOR_STEP, part, parts);
    const size_t end = part_start(call->n, VECTOR_STEP, part + 1, parts);
    const ptrdiff_t incx = call->incx, incy = has_y ? call->incy : incx;
    real *x = first_element(call->x, call->n, incx) + (ptrdiff_t)first * incx;
    real *y = has_y ? first_element(call->y, call->n, incy) + (ptrdiff_t)first * incy : x;
    const size_t bytes = (has_y ? 2 : 1) * call->n * sizeof(real);
    const bool past_l2 = bytes > cache_bytes[2] * (size_t)parts, past_l3 = bytes > cache_bytes[3];
    return (Span){x, y, incx, incy, end - first, past_l2 && !past_l3, past_l2 && past_l3};
}

/* Nearer data has no load slots to spare, and from memory the processor's prefetcher keeps up. */
INLINE void fetch_step(Span s, bool has_y, size_t i)
{
    if (!s.in_l3)
        return;
    UNROLLED
    for (size_t line = 0; line < VECTOR_STEP; line += LINE_REALS) {
        prefetch(s.x + i + line, VECTOR_AHEAD_BYTES);
        if (has_y)
            prefetch(s.y + i + line, VECTOR_AHEAD_BYTES);
    }
}

/* The new y, for scalars and vectors alike. What a kernel does not use is never loaded. */
#define UPDATED(kernel, alpha, x, y)          \
    ((kernel) == AXPY   ? (alpha) * (x) + (y) \
     : (kernel) == SCAL ? (alpha) * (y)       \
     : (kernel) == COPY ? (x)                 \
                        : (alpha))

INLINE void update_part(KernelId kernel, const Call *call, int part, int parts)
{
    const bool has_y = kernel == AXPY || kernel == COPY;
    const Span s = span_of(call, has_y, part, parts);
    const real alpha = (real)call->alpha;
    if (s.incx != 1 || s.incy != 1) {
        for (ptrdiff_t i = 0; i < (ptrdiff_t)s.n; i++)
            s.y[i * s.incy] = UPDATED(kernel, alpha, s.x[i * s.incx], s.y[i * s.incy]);
        return;
    }
    const vec alphas = splat(alpha);
    size_t i = 0;
    if ((kernel == COPY || kernel == SET) && s.past_l3) {
        for (; i + LANES <= s.n; i += LANES)
            stream(s.y + i, UPDATED(kernel, alphas, load(s.x + i), alphas));
        end_streaming();
    }
    for (; i + VECTOR_STEP <= s.n; i += VECTOR_STEP) {
        fetch_step(s, has_y, i);
        UNROLLED
        for (size_t u = 0; u < VECTOR_STEP; u += LANES)
            store(s.y + i + u, UPDATED(kernel, alphas, load(s.x + i + u), load(s.y + i + u)));
    }
    for (; i < s.n; i += LANES) {
        const mask lanes = lanes_between(0, min_size(LANES, s.n - i));
        const vec y = UPDATED(kernel, alphas, load_some(s.x + i, lanes), load_some(s.y + i, lanes));
        store_some(s.y + i, y, lanes);
    }
}

static void axpy_part(const Call *call, int part, int parts)
{
    update_part(AXPY, call, part, parts);
}

static void scal_part(const Call *call, int part, int parts)
{
    update_part(SCAL, call, part, parts);
}

static void copy_part(const Call *call, int part, int parts)
{
    update_part(COPY, call, part, parts);
}

static void set_part(const Call *call, int part, int parts)
{
    update_part(SET, call, part, parts);
}

static void axpy(const Call *call)
{
    run_parts(axpy_part, call, parts_for(call, 2 * call->n * sizeof(real)));
}

static void scal(const Call *call)
{
    run_parts(scal_part, call, parts_for(call, call->n * sizeof(real)));
}

static void copy(const Call *call)
{
    run_parts(copy_part, call, parts_for(call, 2 * call->n * sizeof(real)));
}

static void set(const Call *call)
{
    run_parts(set_part, call, parts_for(call, call->n * sizeof(real)));
}

static real strided_dot(Span s)
{
    enum { SUMS = 4 };
    double sum[SUMS] = {0};
    ptrdiff_t i = 0;
    for (; i + SUMS <= (ptrdiff_t)s.n; i += SUMS) {
        UNROLLED
        for (ptrdiff_t u = 0; u < SUMS; u++)
            sum[u] += s.x[(i + u) * s.incx] * s.y[(i + u) * s.incy];
    }
    for (; i < (ptrdiff_t)s.n; i++)
        sum[0] += s.x[i * s.incx] * s.y[i * s.incy];
    return (real)((sum[0] + sum[1]) + (sum[2] + sum[3]));
}

/* The sum of x[i] y[i], or of a contiguous x alone. */
INLINE real reduce_span(Span s, bool has_y)
{
    if (s.incx != 1 || s.incy != 1)
        return strided_dot(s);
    vec sum[VECTOR_UNROLL] = {0};
    size_t i = 0;
    for (; i + VECTOR_STEP <= s.n; i += VECTOR_STEP) {
        fetch_step(s, has_y, i);
        UNROLLED
        for (size_t u = 0; u < VECTOR_UNROLL; u++)
            sum[u] += load(s.x + i + u * LANES) * (has_y ? load(s.y + i + u * LANES) : splat(1));
    }
    vec total = ((sum[0] + sum[1]) + (sum[2] + sum[3])) + ((sum[4] + sum[5]) + (sum[6] + sum[7]));
    for (; i < s.n; i += LANES) {
        const mask lanes = lanes_between(0, min_size(LANES, s.n - i));
        total += load_some(s.x + i, lanes) * (has_y ? load_some(s.y + i, lanes) : splat(1));
    }
    return sum_lanes(total);
}

typedef real SumFunction(const Call *call, int part, int parts);

static inline void sum_parts(SumFunction *function, const Call *call, int parts)
{
    if (parts == 1) {
        *(real *)call->c = function(call, 0, 1);
        return;
    }
    double sum = 0;
#pragma omp parallel for num_threads(call->threads) schedule(static, 1) reduction(+ : sum)
    for (int part = 0; part < parts; part++)
        sum += function(call, part, parts);
    *(real *)call->c = (real)sum;
}

static real dot_part(const Call *call, int part, int parts)
{
    return reduce_span(span_of(call, true, part, parts), true);
}

static void dot(const Call *call)
{
    sum_parts(dot_part, call, parts_for(call, 2 * call->n * sizeof(real)));
}

#endif
