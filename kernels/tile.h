/* The register tile that gemm, potrf and smm multiply in, and the packed panels that feed it.
 *
 * A panel holds a few rows of a matrix, column after column with no gaps. */
#ifndef KERNELS_TILE_H
#define KERNELS_TILE_H

#include "kernels/simd.h"

enum {
    MAX_TILE_VECTORS = REGISTERS == 32 ? 4 : 3,
    MAX_TILE_COLUMNS = REGISTERS == 32 ? 8 : 6,
    /* The tile of gemm and potrf. Its columns divide its rows, so one panel serves on both sides.
     */
    TILE_VECTORS = 3,
    TILE_ROWS = TILE_VECTORS * LANES,
    TILE_COLUMNS = REGISTERS == 32 ? (VECTOR_BYTES == 64 ? 8 : 6) : (VECTOR_BYTES == 32 ? 4 : 3),
};

typedef struct {
    vec sum[MAX_TILE_COLUMNS][MAX_TILE_VECTORS];
} Tile;

INLINE void tile_clear(Tile *tile, size_t vectors, size_t columns)
{
    UNROLLED
    for (size_t j = 0; j < columns; j++) {
        UNROLLED
        for (size_t v = 0; v < vectors; v++)
            tile->sum[j][v] = splat(0);
    }
}

/* Adds the outer product of a column of a, whose last vector starts at row `last`, and a row of b,
 * whose elements are b_step apart. */
INLINE void tile_add_outer(Tile *tile, size_t vectors, size_t columns, const real *a, size_t last,
                           const real *b, size_t b_step)
{
    vec column[MAX_TILE_VECTORS];
    UNROLLED
    for (size_t v = 0; v < vectors; v++)
        column[v] = load(a + (v + 1 < vectors ? v * LANES : last));
    UNROLLED
    for (size_t j = 0; j < columns; j++) {
        UNROLLED
        for (size_t v = 0; v < vectors; v++)
            tile->sum[j][v] += column[v] * b[j * b_step];
    }
}

/* c = alpha a b' + beta c for a whole tile. a is a panel of TILE_ROWS, b one of `b_rows`. */
static void tile_multiply(size_t depth, real alpha, const real *a, const real *b, size_t b_rows,
                          real beta, real *c, size_t ldc)
{
    Tile tile;
    tile_clear(&tile, TILE_VECTORS, TILE_COLUMNS);
    size_t p = 0;
    /* Fetching c a column at a time leaves room for the loads of a. */
    for (size_t j = 0; j < TILE_COLUMNS; j++) {
        UNROLLED
        for (size_t i = 0; i < TILE_ROWS + LINE_REALS - 1; i += LINE_REALS)
            prefetch(c + j * ldc, min_size(i, TILE_ROWS - 1) * sizeof(real));
        for (const size_t end = depth * (j + 1) / TILE_COLUMNS; p < end; p++) {
            prefetch(b + p * b_rows, 16 * b_rows * sizeof(real));
            tile_add_outer(&tile, TILE_VECTORS, TILE_COLUMNS, a + p * TILE_ROWS, TILE_ROWS - LANES,
                           b + p * b_rows, 1);
        }
    }
    UNROLLED
    for (size_t j = 0; j < TILE_COLUMNS; j++) {
        UNROLLED
        for (size_t v = 0; v < TILE_VECTORS; v++) {
            real *to = c + j * ldc + v * LANES;
            store_scaled(to, alpha, tile.sum[j][v], beta, to, LANES);
        }
    }
}

/* c = product + beta c in rows [first, end) of one column, for tiles that do not fit whole. */
static void tile_add_rows(const real *product, real beta, real *c, size_t first, size_t end)
{
    for (size_t i = first; i < end; i += LANES)
        store_scaled(c + i, 1, load(product + i), beta, c + i, end - i);
}

/* A matrix or its transpose: element (i, j) is at[i * row_step + j * column_step]. */
typedef struct {
    real *at;
    size_t row_step, column_step;
} View;

static View view_of(void *matrix, size_t ld, bool transposed)
{
    return (View){matrix, transposed ? ld : 1, transposed ? 1 : ld};
}

static View view_from(View view, size_t i, size_t j)
{
    view.at += i * view.row_step + j * view.column_step;
    return view;
}

/* Copies rows by depth elements into panels of `height` rows, filling the last with zeros. */
INLINE void pack_panels(real *to, size_t height, View from, size_t rows, size_t depth)
{
    const size_t whole = rows / height * height;
    if (from.row_step == 1) {
        for (size_t p = 0; p < depth; p++)
            for (size_t i = 0; i < whole; i += height) {
                const real *column = view_from(from, i, p).at;
                UNROLLED
                for (size_t r = 0; r < height; r += LINE_REALS)
                    prefetch(column + r, 4 * from.column_step * sizeof(real));
                memcpy(to + i * depth + p * height, column, height * sizeof(real));
            }
    } else {
        for (size_t i = 0; i < whole; i += TILE_COLUMNS) {
            real *panel = to + i / height * height * depth + i % height;
            for (size_t p = 0; p < depth; p++) {
                UNROLLED
                for (size_t r = 0; r < TILE_COLUMNS; r++)
                    panel[p * height + r] = from.at[(i + r) * from.row_step + p];
            }
        }
    }
    if (whole == rows)
        return;
    memset(to + whole * depth, 0, height * depth * sizeof(real));
    for (size_t p = 0; p < depth; p++)
        for (size_t i = whole; i < rows; i++)
            to[whole * depth + p * height + i - whole] = *view_from(from, i, p).at;
}

static void pack_tall_panels(real *to, View from, size_t rows, size_t depth)
{
    pack_panels(to, TILE_ROWS, from, rows, depth);
}

#endif
