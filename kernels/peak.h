/* The two loops that only `peak` needs. Its copy and update are the level 1 copy and scal. */
#ifndef KERNELS_PEAK_H
#define KERNELS_PEAK_H

#include "kernels/vector.h"

/* Enough independent chains for four pipes of four cycles each, where the registers allow. */
enum { CHAINS = REGISTERS == 32 ? 16 : 12 };

/* With alpha = beta = 1, which the compiler cannot know, each multiply-add counts itself. */
static real fma_part(const struct call *call, int part, int parts)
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

static void peak_fma(const struct call *call)
{
    sum_parts(fma_part, call, call->threads);
}

static real read_part(const struct call *call, int part, int parts)
{
    return reduce_span(span_of(call, false, part, parts), false);
}

static void peak_read(const struct call *call)
{
    sum_parts(read_part, call, parts_for(call, call->n * sizeof(real)));
}

#endif
