/* The machine's limits: multiply-adds on registers, and the level 1 loops swept many times. */
#ifndef KERNELS_PEAK_H
#define KERNELS_PEAK_H

#include "kernels/vector.h"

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

static void peak_fma(const Call *call)
{
    sum_parts(fma_part, call, call->threads);
}

static real read_part(const Call *call, int part, int parts)
{
    const Span span = span_of(call, false, part, parts);
    real sum = 0;
    for (size_t sweep = 0; sweep < call->batch; sweep++) {
        sum = reduce_span(span, false);
        __asm__ volatile("" : : "g"(&sum) : "memory"); /* or only the last sweep would be made */
    }
    return sum;
}

static void peak_read(const Call *call)
{
    sum_parts(read_part, call, call->threads);
}

static void copy_sweeps(const Call *call, int part, int parts)
{
    for (size_t sweep = 0; sweep < call->batch; sweep++)
        copy_part(call, part, parts);
}

static void peak_copy(const Call *call)
{
    run_parts(copy_sweeps, call, call->threads);
}

static void update_sweeps(const Call *call, int part, int parts)
{
    for (size_t sweep = 0; sweep < call->batch; sweep++)
        scal_part(call, part, parts);
}

static void peak_update(const Call *call)
{
    run_parts(update_sweeps, call, call->threads);
}

#endif
