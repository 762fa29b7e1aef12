/* Stacks of small multiplies. A tile of c stays in registers over a run of entries that add to it,
 * and meanwhile each step of the product fetches a little of the blocks that come later. */
#ifndef KERNELS_SMM_H
#define KERNELS_SMM_H

#include "kernels/gemm.h"

enum {
    SMM_LONGEST_RUN = 24,
    SMM_TRACE_ENTRIES = 1000, /* DBCSR's host stack: one event in a trace */
};

/* The ways of the trial. */
static const struct {
    size_t lower; /* the tiles are so many vectors lower than the registers allow */
    size_t run;   /* the a and b that the next tile reads again, in halves of L1 */
    size_t ahead; /* how many bytes of a and b beyond those to fetch */
} smm_ways[] = {{0, 1, 2048}, {0, 1, 16384}, {0, 2, 8192},
                {0, 4, 4096}, {1, 1, 4096},  {1, 2, 16384}};

static void smm_small(const Call *call, size_t first, size_t end)
{
    const Tiling tiling = ((const Tiling *)call->plan)[smm_ways[call->way].lower];
    const StackEntry *stack = call->stack;
    const size_t m = call->m, n = call->n, k = call->k, entry_bytes = (m + n) * k * sizeof(real);
    const size_t run_bytes = smm_ways[call->way].run * call->caches.l1 / (size_t)call->threads / 2;
    const size_t longest = tiling.count == 1
                               ? SMM_LONGEST_RUN
                               : min_size(run_bytes / entry_bytes + 1, SMM_LONGEST_RUN);
    const size_t ahead =
        (tiling.count == 1 ? 0 : longest) + divide_up(smm_ways[call->way].ahead, entry_bytes);
    Run run = {.tiles = (uint32_t)tiling.count,
               .k = k,
               .lda = m,
               .ldb = k,
               .ldc = m,
               .a_size = m * k,
               .b_size = k * n,
               .a = call->a,
               .b = call->b,
               .alpha = 1,
               .beta = 1};
    const size_t steps = tiling.count * k;
    run.a_step = divide_up(run.a_size * sizeof(real), steps - (steps > 1));
    run.b_step = divide_up(run.b_size * sizeof(real), steps - (steps > 1));
    for (size_t e = first; e < end; e += run.count) {
        const size_t most = min_size(longest, end - e);
        for (run.count = 1; run.count < most && stack[e + run.count].c == stack[e].c;)
            run.count++;
        run.entries = stack + e;
        run.later = stack + min_size(e + ahead, call->batch - run.count);
        run.c = (real *)call->c + (size_t)stack[e].c * m * n;
        if (e == first || stack[e].c != stack[e - 1].c)
            for (size_t i = 0; i < m * n; i += LINE_REALS)
                prefetch(run.c, i * sizeof(real));
        small_multiply(tiling, &run, 0, tiling.count);
    }
}

static void smm_large(const Call *call, int part, size_t first, size_t end)
{
    const size_t m = call->m, n = call->n, k = call->k;
    Call one = {.m = m, .n = n, .k = k, .lda = m, .ldb = k, .ldc = m, .alpha = 1, .beta = 1};
    one.plan = call->plan;
    for (size_t e = first; e < end; e++) {
        one.a = (real *)call->a + (size_t)call->stack[e].a * m * k;
        one.b = (real *)call->b + (size_t)call->stack[e].b * k * n;
        one.c = (real *)call->c + (size_t)call->stack[e].c * m * n;
        gemm_rectangle(&one, part, 0, m, 0, n);
    }
}

static void smm_part(const Call *call, int part, int parts)
{
    const size_t end = stack_part_start(call, part + 1, parts);
    for (size_t e = stack_part_start(call, part, parts); e < end; e += SMM_TRACE_ENTRIES) {
        const double start_s = task_begin(call);
        if (smm_is_small(call))
            smm_small(call, e, min_size(e + SMM_TRACE_ENTRIES, end));
        else
            smm_large(call, part, e, min_size(e + SMM_TRACE_ENTRIES, end));
        task_end(call, "gemm", start_s);
    }
}

static void smm(const Call *call)
{
    /* Scattered blocks come several times slower than a stream. */
    const size_t bytes = call->batch * (call->m + call->n) * call->k * sizeof(real);
    run_parts(smm_part, call, parts_for(call, 4 * bytes));
}

static void smm_prepare(Call *call)
{
    if (!smm_is_small(call)) {
        gemm_packed_prepare(call);
        return;
    }
    Tiling *tilings = call->plan = pool_take(call->pool, 2 * sizeof *tilings);
    for (size_t lower = 0; lower < 2; lower++)
        tilings[lower] = small_tiling(call, MAX_TILE_VECTORS - lower);
    call->ways = COUNT_OF(smm_ways);
}

#endif
