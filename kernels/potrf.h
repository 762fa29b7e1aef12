/* Tiled Cholesky on OpenMP tasks: potrf, trsm, syrk and gemm on square blocks.
 *
 * The plan keeps each finished block of the factor as packed panels, so a block is packed once
 * however many updates read it. An upper factor is the lower one seen through a transposed view. */
#ifndef KERNELS_POTRF_H
#define KERNELS_POTRF_H

#include "kernels/tile.h"

enum { POTRF_BLOCK = 192, BLOCK_REALS = POTRF_BLOCK * POTRF_BLOCK };
_Static_assert(POTRF_BLOCK % TILE_ROWS == 0 && TILE_ROWS % TILE_COLUMNS == 0, "whole panels");

static size_t block_side(const Call *call, size_t i)
{
    return min_size(POTRF_BLOCK, call->n - i * POTRF_BLOCK);
}

static real *packed_block(const Call *call, size_t i, size_t j)
{
    return (real *)call->plan + (i * (i + 1) / 2 + j) * BLOCK_REALS;
}

static View block_view(const Call *call, size_t i, size_t j)
{
    return view_from(view_of(call->a, call->lda, call->upper), i * POTRF_BLOCK, j * POTRF_BLOCK);
}

static void potrf_prepare(Call *call)
{
    const size_t blocks = divide_up(call->n, POTRF_BLOCK);
    call->plan = pool_take(call->pool, blocks * (blocks + 1) / 2 * BLOCK_REALS * sizeof(real));
}

/* Row i of a packed block: its elements are TILE_ROWS apart. */
static real *packed_row(real *block, size_t i)
{
    return block + i / TILE_ROWS * TILE_ROWS * POTRF_BLOCK + i % TILE_ROWS;
}

/* Finishes columns [j, j + count) of a panel, which owe only what they owe each other. `l` is row j
 * of the diagonal block's factor. On the diagonal it lies in the panel, and is being made. */
static void solve_columns(real *panel, const real *l, size_t j, size_t count, bool on_diagonal)
{
    for (size_t c = 0; c < count; c++) {
        real *column = panel + (j + c) * TILE_ROWS;
        vec sum[TILE_VECTORS];
        UNROLLED
        for (size_t v = 0; v < TILE_VECTORS; v++)
            sum[v] = load(column + v * LANES);
        real pivot = l[(j + c) * TILE_ROWS + c];
        for (size_t p = j; p < j + c; p++) {
            const real factor = l[p * TILE_ROWS + c];
            pivot -= on_diagonal ? factor * factor : 0;
            UNROLLED
            for (size_t v = 0; v < TILE_VECTORS; v++)
                sum[v] -= load(panel + p * TILE_ROWS + v * LANES) * factor;
        }
        const real inverse = 1 / (on_diagonal ? BY_PRECISION(sqrtf, sqrt)(pivot) : pivot);
        UNROLLED
        for (size_t v = 0; v < TILE_VECTORS; v++)
            store(column + v * LANES, sum[v] * inverse);
    }
}

static void unpack_panel(const real *panel, View to, size_t rows, size_t columns, size_t diagonal)
{
    for (size_t j = 0; j < columns; j++) {
        const size_t first = j > diagonal ? j - diagonal : 0;
        if (to.row_step == 1)
            tile_add_rows(panel + j * TILE_ROWS, 0, view_from(to, 0, j).at, first, rows);
        else
            for (size_t i = first; i < rows; i++)
                *view_from(to, i, j).at = panel[j * TILE_ROWS + i];
    }
}

/* Block (i, k) of the factor: the potrf task when i is k, else the trsm task. */
static void factor_block(const Call *call, size_t i, size_t k)
{
    const double start_s = task_begin(call);
    real *block = packed_block(call, i, k), *diagonal = packed_block(call, k, k);
    for (size_t top = 0; top < block_side(call, i); top += TILE_ROWS) {
        const size_t rows = min_size(TILE_ROWS, block_side(call, i) - top);
        const size_t columns = i == k ? top + rows : POTRF_BLOCK;
        const View view = view_from(block_view(call, i, k), top, 0);
        real *panel = packed_row(block, top);
        pack_tall_panels(panel, view, rows, columns);
        for (size_t j = 0; j < columns; j += TILE_COLUMNS) {
            const real *l = packed_row(diagonal, j);
            tile_multiply(j, -1, panel, l, TILE_ROWS, 1, panel + j * TILE_ROWS, TILE_ROWS);
            solve_columns(panel, l, j, min_size(TILE_COLUMNS, columns - j), i == k && j >= top);
        }
        unpack_panel(panel, view, rows, columns, i == k ? top : POTRF_BLOCK);
    }
    task_end(call, i == k ? "potrf" : "trsm", start_s);
}

/* Block (i, j) -= (i, k) (j, k)': the syrk task when i is j, else the gemm task. */
static void update_block(const Call *call, size_t i, size_t j, size_t k)
{
    const double start_s = task_begin(call);
    const size_t down = call->upper ? j : i, across = call->upper ? i : j;
    const size_t rows = block_side(call, down), columns = block_side(call, across);
    for (size_t left = 0; left < columns; left += TILE_COLUMNS) {
        /* In the tile's first column, the rows to update; on the diagonal they slide with it. */
        const size_t slides_first = i == j && !call->upper, slides_end = i == j && call->upper;
        const size_t first = slides_first ? left : 0, end = slides_end ? left + 1 : rows;
        const size_t count = min_size(TILE_COLUMNS, columns - left);
        const real *b = packed_row(packed_block(call, across, k), left);
        for (size_t top = first / TILE_ROWS * TILE_ROWS; top < end; top += TILE_ROWS) {
            const real *a = packed_row(packed_block(call, down, k), top);
            real *c = block_view(call, i, j).at + left * call->lda + top;
            if (count == TILE_COLUMNS && top + TILE_ROWS <= end && top >= first + slides_first) {
                tile_multiply(POTRF_BLOCK, -1, a, b, TILE_ROWS, 1, c, call->lda);
                continue;
            }
            real edge[TILE_COLUMNS * TILE_ROWS + LANES];
            tile_multiply(POTRF_BLOCK, -1, a, b, TILE_ROWS, 0, edge, TILE_ROWS);
            for (size_t e = 0; e < count; e++) {
                const size_t from = first + e * slides_first;
                tile_add_rows(edge + e * TILE_ROWS, 1, c + e * call->lda,
                              from > top ? from - top : 0,
                              min_size(TILE_ROWS, end + e * slides_end - top));
            }
        }
    }
    task_end(call, i == j ? "syrk" : "gemm", start_s);
}

static void potrf(const Call *call)
{
    const size_t blocks = divide_up(call->n, POTRF_BLOCK);
#pragma omp parallel num_threads(call->threads) if (blocks > 2)
#pragma omp master /* after `single`, libgomp leaks the table of dependences */
    for (size_t j = 0; j < blocks; j++)
        for (size_t i = j; i < blocks; i++) {
            /* The first element of a packed block stands for the block. */
            __attribute__((unused)) const real *row_i = packed_block(call, i, 0),
                                               *row_j = packed_block(call, j, 0);
            for (size_t k = 0; k < j; k++) {
#pragma omp task depend(in                                                \
                        : row_i[k * BLOCK_REALS], row_j[k * BLOCK_REALS]) \
    depend(inout                                                          \
           : row_i[j * BLOCK_REALS])
                update_block(call, i, j, k);
            }
#pragma omp task depend(in : row_j[j * BLOCK_REALS]) depend(inout : row_i[j * BLOCK_REALS])
            factor_block(call, i, j);
        }
}

#endif
