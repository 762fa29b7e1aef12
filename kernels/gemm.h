/* Matrix times matrix, blocked for the caches in Goto's way. Each thread owns a rectangle of c and
 * packs what it needs, so threads never wait for each other. */
#ifndef KERNELS_GEMM_H
#define KERNELS_GEMM_H

#include "kernels/small.h"

enum {
    GEMM_DEPTH = 384,                   /* a panel of b stays in L1 */
    GEMM_ROWS = 144 * 8 / sizeof(real), /* a block of a stays in L2 */
    GEMM_COLUMNS = 2064,                /* a block of b stays in L3 */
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

static bool gemm_packed_prepare(Call *call)
{
    return plan_workspace(call, gemm_room(call) * (size_t)call->threads);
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
            real edge[TILE_COLUMNS * TILE_ROWS];
            tile_multiply(depth, alpha, a_panel, b_panel, TILE_COLUMNS, 0, edge, TILE_ROWS);
            for (size_t e = 0; e < min_size(TILE_COLUMNS, columns - j); e++)
                tile_add_rows(edge + e * TILE_ROWS, beta, to + e * ldc, 0,
                              min_size(TILE_ROWS, rows - i));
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

static bool gemm_prepare(Call *call)
{
    return smm_is_small(call) ? small_prepare(call, (call->m + call->n) * call->k)
                              : gemm_packed_prepare(call);
}

static const real *transposed(real *to, const real *from, size_t ld, size_t rows, size_t columns)
{
    for (size_t j = 0; j < columns; j++)
        for (size_t i = 0; i < rows; i++)
            to[j * rows + i] = from[i * ld + j];
    return to;
}

static void gemm_small(const Call *call)
{
    static const StackEntry only;
    const SmallPlan *plan = call->plan;
    const size_t m = call->m, n = call->n, k = call->k;
    const Run run = {
        .entries = &only,
        .later = &only,
        .count = 1,
        .k = k,
        .lda = call->trans_a ? m : call->lda,
        .ldb = call->trans_b ? k : call->ldb,
        .ldc = call->ldc,
        .a = call->trans_a ? transposed(plan->scratch, call->a, call->lda, m, k) : call->a,
        .b = call->trans_b ? transposed(plan->scratch + m * k, call->b, call->ldb, k, n) : call->b,
        .c = call->c,
        .alpha = (real)call->alpha,
        .beta = (real)call->beta,
    };
    small_multiply(plan, &run);
}

static void gemm(const Call *call)
{
    if (smm_is_small(call)) {
        gemm_small(call);
        return;
    }
    /* A multiply-add takes at least as long as two bytes. */
    run_parts(gemm_part, call, parts_for(call, 2 * call->m * call->n * min_size(call->k, 1 << 20)));
}

#endif
