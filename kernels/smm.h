/* Stacks of small multiplies. A tile of c stays in registers over a run of entries that add to it,
 * and meanwhile each step of the product fetches a little of the blocks that come later. */
#ifndef KERNELS_SMM_H
#define KERNELS_SMM_H

#include "kernels/gemm.h"

enum {
    SMM_RUN_BYTES = 32 << 10,  /* of a and b, to be read again by the next tile */
    SMM_AHEAD_BYTES = 8 << 10, /* the least distance to fetch ahead */
    SMM_TRACE_ENTRIES = 1000,  /* DBCSR's host stack: one event in a trace */
};

/* One tile's work on a run of entries. */
typedef struct {
    const StackEntry *entries, *later;
    size_t count, m, k, a_size, b_size;
    const real *a, *b; /* the tile's corner in block 0 */
    real *c;
    size_t last_lanes;
    const real *a_later, *b_later; /* this tile's share of the fetching, in block 0 */
    size_t a_step, b_step;         /* bytes of it in each step */
} SmmRun;

/* Lanes past the block's last row read the next column; they are never stored. */
INLINE void smm_tile(const SmmRun *run, size_t vectors, size_t columns)
{
    const size_t m = run->m, k = run->k, a_step = run->a_step, b_step = run->b_step;
    Tile tile;
    tile_clear(&tile, vectors, columns);
    for (size_t e = 0; e < run->count; e++) {
        const real *a = run->a + (size_t)run->entries[e].a * run->a_size;
        const real *b = run->b + (size_t)run->entries[e].b * run->b_size;
        const real *a_later = run->a_later + (size_t)run->later[e].a * run->a_size;
        const real *b_later = run->b_later + (size_t)run->later[e].b * run->b_size;
        for (size_t p = 0; p < k; p++) {
            prefetch(a_later, p * a_step);
            prefetch(b_later, p * b_step);
            tile_add_outer(&tile, vectors, columns, a + p * m, b + p, k);
        }
    }
    const mask last = lanes_between(0, run->last_lanes);
    real *c = run->c;
    /* All loads come first: one that overlaps a masked store would wait for it. */
    UNROLLED
    for (size_t j = 0; j < columns; j++) {
        UNROLLED
        for (size_t v = 0; v < vectors; v++)
            tile.sum[j][v] += v + 1 < vectors ? load(c + j * m + v * LANES)
                                              : load_some(c + j * m + v * LANES, last);
    }
    UNROLLED
    for (size_t j = 0; j < columns; j++) {
        UNROLLED
        for (size_t v = 0; v + 1 < vectors; v++)
            store(c + j * m + v * LANES, tile.sum[j][v]);
        store_some(c + j * m + (vectors - 1) * LANES, tile.sum[j][vectors - 1], last);
    }
}

/* The widest tile of so many vectors that leaves registers for a and b. */
#define SMM_COLUMNS(vectors)                                                          \
    ((REGISTERS - 1) / (vectors)-1 < MAX_TILE_COLUMNS ? (REGISTERS - 1) / (vectors)-1 \
                                                      : MAX_TILE_COLUMNS)

#define SMM_SHAPES_OF(X, v) X(v, 1) X(v, 2) X(v, 3) X(v, 4) X(v, 5) X(v, 6) X(v, 7) X(v, 8)
#define SMM_SHAPES(X) \
    SMM_SHAPES_OF(X, 1) SMM_SHAPES_OF(X, 2) SMM_SHAPES_OF(X, 3) SMM_SHAPES_OF(X, 4)
#define SMM_DEFINE(vectors, columns)                                            \
    static void smm_tile_##vectors##x##columns(const SmmRun *run)               \
    {                                                                           \
        if ((vectors) <= MAX_TILE_VECTORS && (columns) <= SMM_COLUMNS(vectors)) \
            smm_tile(run, vectors, columns);                                    \
    }
#define SMM_LIST(vectors, columns) [vectors][columns] = smm_tile_##vectors##x##columns,

SMM_SHAPES(SMM_DEFINE)
static void (*const smm_tiles[5][9])(const SmmRun *) = {SMM_SHAPES(SMM_LIST)};

typedef struct {
    void (*multiply)(const SmmRun *run);
    size_t row, column, last_lanes;
} SmmPiece;

/* A block of c cut into tiles of nearly equal size, and how to walk the stack. */
typedef struct {
    size_t tiles, longest_run, ahead;
    SmmPiece piece[];
} SmmPlan;

static bool smm_prepare(Call *call)
{
    if (!smm_is_small(call))
        return gemm_prepare(call);
    const size_t vectors = divide_up(call->m, LANES);
    const int down = (int)divide_up(vectors, MAX_TILE_VECTORS);
    const int across = (int)divide_up(call->n, SMM_COLUMNS(divide_up(vectors, (size_t)down)));
    SmmPlan *plan = malloc(sizeof *plan + (size_t)(down * across) * sizeof *plan->piece);
    if (!(call->plan = plan))
        return false;
    plan->tiles = 0;
    for (int j = 0; j < across; j++)
        for (int i = 0; i < down; i++) {
            const size_t row = part_start(call->m, LANES, i, down);
            const size_t rows = part_start(call->m, LANES, i + 1, down) - row;
            const size_t column = part_start(call->n, 1, j, across);
            const size_t columns = part_start(call->n, 1, j + 1, across) - column;
            plan->piece[plan->tiles++] = (SmmPiece){smm_tiles[divide_up(rows, LANES)][columns], row,
                                                    column, (rows - 1) % LANES + 1};
        }
    const size_t entry_bytes = (call->m + call->n) * call->k * sizeof(real);
    plan->longest_run = plan->tiles == 1 ? SIZE_MAX : divide_up(SMM_RUN_BYTES, entry_bytes);
    plan->ahead =
        divide_up(SMM_AHEAD_BYTES, entry_bytes) + (plan->tiles == 1 ? 0 : plan->longest_run);
    return true;
}

static void smm_small(const Call *call, size_t first, size_t end)
{
    const SmmPlan *plan = call->plan;
    const StackEntry *stack = call->stack;
    const size_t m = call->m, n = call->n, k = call->k, steps = plan->tiles * k;
    SmmRun run = {.m = m, .k = k, .a_size = m * k, .b_size = k * n};
    run.a_step = divide_up(run.a_size * sizeof(real), steps - (steps > 1));
    run.b_step = divide_up(run.b_size * sizeof(real), steps - (steps > 1));
    for (size_t e = first; e < end; e += run.count) {
        const size_t most = min_size(plan->longest_run, end - e);
        for (run.count = 1; run.count < most && stack[e + run.count].c == stack[e].c;)
            run.count++;
        run.entries = stack + e;
        run.later = stack + min_size(e + plan->ahead, call->batch - run.count);
        real *c = (real *)call->c + (size_t)stack[e].c * m * n;
        for (size_t t = 0; t < plan->tiles; t++) {
            const SmmPiece *piece = &plan->piece[t];
            run.a = (const real *)call->a + piece->row;
            run.b = (const real *)call->b + piece->column * k;
            run.c = c + piece->column * m + piece->row;
            run.last_lanes = piece->last_lanes;
            run.a_later = (const real *)call->a + t * k * run.a_step / sizeof(real);
            run.b_later = (const real *)call->b + t * k * run.b_step / sizeof(real);
            piece->multiply(&run);
        }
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
    run_parts(smm_part, call,
              parts_for(call, call->batch * (call->m + call->n) * call->k * sizeof(real)));
}

#endif
