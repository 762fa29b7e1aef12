/* Matrix times matrix, blocked for the caches in Goto's way. Each thread owns a rectangle of c and
 * packs what it needs, so threads never wait for each other. */
#ifndef KERNELS_GEMM_H
#define KERNELS_GEMM_H

#include "kernels/small.h"

enum {
    GEMM_DEPTH = 384,                   /* a panel of b stays in L1 */
    GEMM_ROWS = 144 * 8 / sizeof(real), /* a block of a stays in L2 */
    GEMM_COLUMNS = 2064,                /* a block of b stays in L3 */
    GEMM_DIRECT = 192,                  /* up to this size, packing b does not pay */
    GEMM_WORTH_ALIGNING = 64,           /* the columns of b that repay a copy of a */
};

static size_t gemm_a_room(const Call *call)
{
    const size_t rows = round_up(min_size(call->m, GEMM_ROWS), TILE_ROWS);
    return round_up(rows * min_size(call->k, GEMM_DEPTH), LINE_REALS);
}

static size_t gemm_room(const Call *call)
{
    const size_t columns = round_up(min_size(call->n, GEMM_COLUMNS), TILE_COLUMNS);
    return gemm_a_room(call) + round_up(columns * min_size(call->k, GEMM_DEPTH), LINE_REALS);
}

static void gemm_packed_prepare(Call *call)
{
    call->plan = pool_take(call->pool, gemm_room(call) * (size_t)call->threads * sizeof(real));
}

static void gemm_packed(size_t rows, size_t columns, size_t depth, real alpha, const real *a,
                        const real *b, real beta, real *c, size_t ldc)
{
    for (size_t j = 0; j < columns; j += TILE_COLUMNS)
        for (size_t i = 0; i < rows; i += TILE_ROWS) {
            const real *a_panel = a + i * depth, *b_panel = b + j * depth;
            real *to = c + j * ldc + i;
            if (i + TILE_ROWS <= rows && j + TILE_COLUMNS <= columns) {
                tile_multiply(depth, alpha, a_panel, b_panel, TILE_COLUMNS, beta, to, ldc);
                continue;
            }
            const size_t height = min_size(TILE_ROWS, rows - i);
            const Run edge = {.k = depth,
                              .lda = TILE_ROWS,
                              .ldb = 1,
                              .b_down = TILE_COLUMNS,
                              .ldc = ldc,
                              .a = a_panel,
                              .b = b_panel,
                              .c = to,
                              .alpha = alpha,
                              .beta = beta};
            small_tiles[divide_up(height, LANES)][min_size(TILE_COLUMNS, columns - j)](
                &edge, &(SmallTile){.rows = height});
        }
}

/* Rows [top, bottom) and columns [left, right) of c, on this thread. */
static void gemm_rectangle(const Call *call, int part, size_t top, size_t bottom, size_t left,
                           size_t right)
{
    const View a = view_of(call->a, call->lda, call->trans_a);
    const View b = view_of(call->b, call->ldb, !call->trans_b);
    real *a_block = (real *)call->plan + (size_t)part * gemm_room(call);
    real *b_block = a_block + gemm_a_room(call);
    const size_t even_depth = divide_up(call->k, divide_up(call->k, GEMM_DEPTH));
    for (size_t j = left; j < right; j += GEMM_COLUMNS)
        for (size_t p = 0; p < call->k; p += even_depth) {
            const size_t columns = min_size(GEMM_COLUMNS, right - j);
            const size_t depth = min_size(even_depth, call->k - p);
            pack_panels(b_block, TILE_COLUMNS, view_from(b, j, p), columns, depth);
            for (size_t i = top; i < bottom; i += GEMM_ROWS) {
                const size_t rows = min_size(GEMM_ROWS, bottom - i);
                pack_tall_panels(a_block, view_from(a, i, p), rows, depth);
                gemm_packed(rows, columns, depth, (real)call->alpha, a_block, b_block,
                            p ? 1 : (real)call->beta, (real *)call->c + j * call->ldc + i,
                            call->ldc);
            }
        }
}

static void gemm_part(const Call *call, int part, int parts)
{
    /* The grid of threads whose rectangles have the shortest sides packs least. */
    int down = 1;
    for (int d = 2; d <= parts; d++)
        if (parts % d == 0 && call->m / (size_t)d + call->n / (size_t)(parts / d) <
                                  call->m / (size_t)down + call->n / (size_t)(parts / down))
            down = d;
    const int across = parts / down, row = part % down, column = part / down;
    gemm_rectangle(call, part, part_start(call->m, TILE_ROWS, row, down),
                   part_start(call->m, TILE_ROWS, row + 1, down),
                   part_start(call->n, TILE_COLUMNS, column, across),
                   part_start(call->n, TILE_COLUMNS, column + 1, across));
}

/* While the operands fit in L2, the small tiles read b where it lies. */
static bool gemm_is_direct(const Call *call)
{
    return call->m <= GEMM_DIRECT && call->n <= GEMM_DIRECT && call->k <= GEMM_DIRECT;
}

static int gemm_parts(const Call *call)
{
    /* A multiply-add takes at least as long as two bytes. */
    return parts_for(call, 2 * call->m * call->n * min_size(call->k, 1 << 20));
}

typedef struct {
    Tiling tiling;
    real *copies; /* of a, one for each thread */
} DirectPlan;

static size_t gemm_direct_room(const Call *call)
{
    return round_up(round_up(call->m, LANES) * call->k, LINE_REALS);
}

static void gemm_prepare(Call *call)
{
    if (!gemm_is_direct(call)) {
        gemm_packed_prepare(call);
        return;
    }
    const size_t room = gemm_direct_room(call) * (size_t)gemm_parts(call);
    DirectPlan *plan = call->plan = pool_take(call->pool, sizeof *plan);
    *plan = (DirectPlan){small_tiling(call, MAX_TILE_VECTORS),
                         pool_take(call->pool, room * sizeof(real))};
}

/* Copies op(a) into columns of whole, aligned vectors. */
static void align_columns(const Call *call, real *to, size_t ld)
{
    const real *a = call->a;
    const size_t m = call->m, k = call->k, lda = call->lda;
    if (!call->trans_a) {
        for (size_t p = 0; p < k; p++)
            for (size_t i = 0; i < m; i += LANES)
                store(to + p * ld + i, load(a + p * lda + i));
        return;
    }
    for (size_t i = 0; i < m; i += LANES) {
        const real *row[LANES];
        UNROLLED
        for (size_t r = 0; r < LANES; r++)
            row[r] = a + min_size(i + r, m - 1) * lda;
        for (size_t p = 0; p < k; p++) {
            vec column = {0};
            UNROLLED
            for (size_t r = 0; r < LANES; r++)
                column[r] = row[r][p];
            store(to + p * ld + i, column);
        }
    }
}

static void gemm_direct_part(const Call *call, int part, int parts)
{
    const DirectPlan *plan = call->plan;
    Run run = {
        .k = call->k,
        .lda = call->lda,
        .ldb = call->trans_b ? 1 : call->ldb,
        .b_down = call->trans_b ? call->ldb : 1,
        .ldc = call->ldc,
        .a = call->a,
        .b = call->b,
        .c = call->c,
        .alpha = (real)call->alpha,
        .beta = (real)call->beta,
    };
    if (call->trans_a || (call->lda % LANES && call->n >= GEMM_WORTH_ALIGNING * (size_t)parts)) {
        real *copy = plan->copies + (size_t)part * gemm_direct_room(call);
        run.a = copy;
        run.lda = round_up(call->m, LANES);
        align_columns(call, copy, run.lda);
    }
    small_multiply(plan->tiling, &run, part_start(plan->tiling.count, 1, part, parts),
                   part_start(plan->tiling.count, 1, part + 1, parts));
}

static void gemm(const Call *call)
{
    run_parts(gemm_is_direct(call) ? gemm_direct_part : gemm_part, call, gemm_parts(call));
}

#endif
