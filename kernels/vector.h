/* Level 1, and the peaks: the same loops swept many times, and multiply-adds on registers. */
#ifndef KERNELS_VECTOR_H
#define KERNELS_VECTOR_H

#include "kernels/simd.h"

enum {
    VECTOR_UNROLL = 2 * STREAMS,
    VECTOR_STEP = VECTOR_UNROLL * LANES,
    VECTOR_AHEAD_BYTES = 2048
};

/* One thread's share of the operands. A kernel with one vector has it as both x and y. */
typedef struct {
    const real *x;
    real *y;
    ptrdiff_t incx, incy;
    size_t n;
    bool in_l3, past_l3;
} Span;

INLINE Span span_of(const Call *call, int part, int parts)
{
    const bool has_y = call->y;
    const size_t first = part_start(call->n, VECTOR_STEP, part, parts);
    const size_t end = part_start(call->n, VECTOR_STEP, part + 1, parts);
    const ptrdiff_t incx = call->incx, incy = has_y ? call->incy : incx;
    real *x = first_element(call->x, call->n, incx) + (ptrdiff_t)first * incx;
    real *y = has_y ? first_element(call->y, call->n, incy) + (ptrdiff_t)first * incy : x;
    const size_t bytes = (has_y ? 2 : 1) * call->n * sizeof(real);
    const bool past_l2 = bytes * (size_t)call->threads > call->caches.l2 * (size_t)parts;
    const bool past_l3 = bytes > call->caches.l3;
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

/* A step takes two vectors from each of the STREAMS, which are `gap` apart. They are adjacent, but
 * for a span in memory; there an odd gap keeps them in different sets of the caches. */
INLINE size_t in_step(size_t vector, size_t gap)
{
    return vector / 2 * gap + vector % 2 * LANES;
}

INLINE size_t memory_gap(Span s)
{
    return s.past_l3 && s.n >= VECTOR_STEP ? ((s.n / VECTOR_STEP - 1) | 1) * 2 * LANES : 0;
}

/* The new y, for scalars and vectors alike. What a kernel does not use is never loaded. */
#define UPDATED(kernel, alpha, x, y)          \
    ((kernel) == AXPY   ? (alpha) * (x) + (y) \
     : (kernel) == SCAL ? (alpha) * (y)       \
     : (kernel) == COPY ? (x)                 \
                        : (alpha))

INLINE void update_step(KernelId kernel, Span s, vec alpha, size_t i, size_t gap)
{
    UNROLLED
    for (size_t u = 0; u < VECTOR_UNROLL; u++) {
        const size_t at = i + in_step(u, gap);
        store(s.y + at, UPDATED(kernel, alpha, load(s.x + at), load(s.y + at)));
    }
}

/* The whole vectors of a contiguous span. Returns how many elements those are. */
INLINE size_t update_vectors(KernelId kernel, Span s, vec alpha)
{
    const bool only_writes = kernel == COPY || kernel == SET;
    const size_t gap = only_writes ? 0 : memory_gap(s);
    for (size_t i = 0; i < gap; i += 2 * LANES)
        update_step(kernel, s, alpha, i, gap);
    size_t i = STREAMS * gap;
    if (only_writes && s.past_l3) {
        for (; i + LANES <= s.n; i += LANES)
            stream(s.y + i, UPDATED(kernel, alpha, load(s.x + i), alpha));
        end_streaming();
    }
    for (; i + VECTOR_STEP <= s.n; i += VECTOR_STEP) {
        fetch_step(s, kernel == AXPY || kernel == COPY, i);
        update_step(kernel, s, alpha, i, 2 * LANES);
    }
    for (; i + LANES <= s.n; i += LANES)
        store(s.y + i, UPDATED(kernel, alpha, load(s.x + i), load(s.y + i)));
    return i;
}

INLINE void update_span(KernelId kernel, Span s, real alpha)
{
    const size_t done = s.incx == 1 && s.incy == 1 ? update_vectors(kernel, s, splat(alpha)) : 0;
    for (ptrdiff_t i = (ptrdiff_t)done; i < (ptrdiff_t)s.n; i++)
        s.y[i * s.incy] = UPDATED(kernel, alpha, s.x[i * s.incx], s.y[i * s.incy]);
}

static void update_part(const Call *call, int part, int parts)
{
    const Span span = span_of(call, part, parts);
    const real alpha = (real)call->alpha;
    for (size_t sweep = 0; sweep < call->batch; sweep++)
        if (call->kernel == AXPY)
            update_span(AXPY, span, alpha);
        else if (call->kernel == SET)
            update_span(SET, span, alpha);
        else if (call->y)
            update_span(COPY, span, alpha);
        else
            update_span(SCAL, span, alpha);
}

static int vector_parts(const Call *call)
{
    return call->kernel >= PEAK_FMA ? call->threads
                                    : parts_for(call, (call->y ? 2 : 1) * call->n * sizeof(real));
}

static void update(const Call *call)
{
    run_parts(update_part, call, vector_parts(call));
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

INLINE void sum_step(vec *sum, Span s, bool has_y, size_t i, size_t gap)
{
    UNROLLED
    for (size_t u = 0; u < VECTOR_UNROLL; u++)
        sum[u] +=
            load(s.x + i + in_step(u, gap)) * (has_y ? load(s.y + i + in_step(u, gap)) : splat(1));
}

/* The sum of x[i] y[i], or of a contiguous x alone. */
INLINE real reduce_span(Span s, bool has_y)
{
    if (s.incx != 1 || s.incy != 1)
        return strided_dot(s);
    vec sum[VECTOR_UNROLL] = {0};
    const size_t gap = memory_gap(s);
    for (size_t i = 0; i < gap; i += 2 * LANES)
        sum_step(sum, s, has_y, i, gap);
    size_t i = STREAMS * gap;
    for (; i + VECTOR_STEP <= s.n; i += VECTOR_STEP) {
        fetch_step(s, has_y, i);
        sum_step(sum, s, has_y, i, 2 * LANES);
    }
    vec total = ((sum[0] + sum[1]) + (sum[2] + sum[3])) + ((sum[4] + sum[5]) + (sum[6] + sum[7]));
    for (; i < s.n; i += LANES) {
        const mask lanes = lanes_between(0, min_size(LANES, s.n - i));
        total += load_some(s.x + i, lanes) * (has_y ? load_some(s.y + i, lanes) : splat(1));
    }
    return sum_lanes(total);
}

/* Enough independent chains for four pipes of four cycles each, where the registers allow. */
enum { CHAINS = REGISTERS == 32 ? 16 : 12 };

/* With alpha = beta = 1, which the compiler cannot know, each multiply-add counts itself. */
static real fma_part(const Call *call, int part, int parts)
{
    const size_t n = part_start(call->n, 1, part + 1, parts) - part_start(call->n, 1, part, parts);
    const vec factor = splat((real)call->alpha), step = splat((real)call->beta);
    vec chain[CHAINS], total = {0};
    UNROLLED
    for (size_t c = 0; c < CHAINS; c++)
        chain[c] = splat((real)c);
    for (size_t i = 0; i < n / (CHAINS * LANES); i++) {
        UNROLLED
        for (size_t c = 0; c < CHAINS; c++)
            chain[c] = chain[c] * factor + step;
    }
    UNROLLED
    for (size_t c = 0; c < CHAINS; c++)
        total += chain[c] - (real)c;
    return sum_lanes(total) + (real)(n % (CHAINS * LANES));
}

static real sum_part(const Call *call, int part, int parts)
{
    if (call->kernel == PEAK_FMA)
        return fma_part(call, part, parts);
    const Span span = span_of(call, part, parts);
    if (call->kernel == DOT)
        return reduce_span(span, true);
    real sum = 0;
    for (size_t sweep = 0; sweep < call->batch; sweep++) {
        sum = reduce_span(span, false);
        __asm__ volatile("" : : "g"(&sum) : "memory"); /* or only the last sweep would be made */
    }
    return sum;
}

static void reduce(const Call *call)
{
    const int parts = vector_parts(call);
    if (parts == 1) {
        *(real *)call->c = sum_part(call, 0, 1);
        return;
    }
    double sum = 0;
#pragma omp parallel for num_threads(call->threads) schedule(static, 1) reduction(+ : sum)
    for (int part = 0; part < parts; part++)
        sum += sum_part(call, part, parts);
    *(real *)call->c = (real)sum;
}

#endif
