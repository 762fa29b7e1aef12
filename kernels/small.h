/* Multiplies of blocks too small to repay packing, for smm and gemm. The result is cut into
 * register tiles of nearly equal size, and there is a function for each size of tile. */
#ifndef KERNELS_SMALL_H
#define KERNELS_SMALL_H

#include "kernels/tile.h"

/* c = alpha (the sum of a b over a run of entries) + beta c. A lone product has no entries. */
typedef struct {
    const StackEntry *entries, *later; /* the blocks of `later` are fetched meanwhile */
    uint32_t count, tiles;
    size_t k, lda, ldb, ldc;
    size_t b_down;         /* a lone product's b may be transposed: from one row to the next */
    size_t a_size, b_size; /* from one block to the next */
    size_t a_step, b_step; /* the bytes to fetch in each of a tile's k steps */
    const real *a, *b;
    real *c, alpha, beta;
} Run;

typedef struct SmallTile SmallTile;
typedef void TileFunction(const Run *run, const SmallTile *tile);
struct SmallTile {
    TileFunction *multiply;
    uint32_t index;
    size_t row, column, rows;
};

/* Masked stores are slow on some processors. So a tile's last vector ends at its last row, and
 * overlaps the one before: 13 rows in vectors of 4 start at 0, 4, 8 and 9. Only a tile of one
 * vector needs a mask; its lanes past the last row read whatever follows. */
INLINE void small_tile(const Run *run, const SmallTile *place, size_t vectors, size_t columns)
{
    const size_t k = run->k, lda = run->lda, ldb = run->ldb, ldc = run->ldc;
    const size_t last = vectors > 1 ? place->rows - LANES : 0;
    const real *a_corner = run->a + place->row, *b_corner = run->b + place->column * ldb;
    Tile tile;
    tile_clear(&tile, vectors, columns);
    for (size_t p = 0, b_down = run->b_down; !run->entries && p < k; p++)
        tile_add_outer(&tile, vectors, columns, a_corner + p * lda, last, b_corner + p * b_down,
                       ldb);
    for (uint32_t e = 0; e < run->count; e++) {
        /* Each pass of a tile over an entry fetches the next share of the later blocks. */
        const uint32_t pass = place->index * run->count + e, share = pass % run->tiles;
        const StackEntry entry = run->entries[e], later = run->later[pass / run->tiles];
        const real *a = a_corner + (size_t)entry.a * run->a_size,
                   *b = b_corner + (size_t)entry.b * run->b_size;
        const real *a_later = run->a + (size_t)later.a * run->a_size;
        const real *b_later = run->b + (size_t)later.b * run->b_size;
        for (size_t p = 0, a_step = run->a_step, b_step = run->b_step; p < k; p++) {
            prefetch(a_later, (share * k + p) * a_step);
            prefetch(b_later, (share * k + p) * b_step);
            tile_add_outer(&tile, vectors, columns, a + p * lda, last, b + p, ldb);
        }
    }
    const mask some = lanes_between(0, min_size(place->rows, LANES));
    const real alpha = run->alpha, beta = run->beta;
    real *c = run->c + place->column * ldc + place->row;
    /* All loads come first, since the stores overlap them. */
    UNROLLED
    for (size_t j = 0; j < columns; j++) {
        UNROLLED
        for (size_t v = 0; v < vectors; v++) {
            const real *from = c + j * ldc + (v + 1 < vectors ? v * LANES : last);
            tile.sum[j][v] *= alpha;
            if (beta != 0)
                tile.sum[j][v] += beta * (vectors > 1 ? load(from) : load_some(from, some));
        }
    }
    UNROLLED
    for (size_t j = 0; j < columns; j++) {
        UNROLLED
        for (size_t v = 0; v < vectors; v++)
            if (vectors > 1 || place->rows == LANES)
                store(c + j * ldc + (v + 1 < vectors ? v * LANES : last), tile.sum[j][v]);
            else
                store_some(c + j * ldc, tile.sum[j][v], some);
    }
}

/* The widest tile of so many vectors that leaves registers for a and b. */
#define SMALL_COLUMNS(vectors)                                                        \
    ((REGISTERS - 1) / (vectors)-1 < MAX_TILE_COLUMNS ? (REGISTERS - 1) / (vectors)-1 \
                                                      : MAX_TILE_COLUMNS)

#define SMALL_SHAPES_OF(X, v) X(v, 1) X(v, 2) X(v, 3) X(v, 4) X(v, 5) X(v, 6) X(v, 7) X(v, 8)
#define SMALL_SHAPES(X) \
    SMALL_SHAPES_OF(X, 1) SMALL_SHAPES_OF(X, 2) SMALL_SHAPES_OF(X, 3) SMALL_SHAPES_OF(X, 4)
#define SMALL_DEFINE(vectors, columns)                                                   \
    static void small_tile_##vectors##x##columns(const Run *run, const SmallTile *place) \
    {                                                                                    \
        if ((vectors) <= MAX_TILE_VECTORS && (columns) <= SMALL_COLUMNS(vectors))        \
            small_tile(run, place, vectors, columns);                                    \
    }
#define SMALL_LIST(vectors, columns) [vectors][columns] = small_tile_##vectors##x##columns,

SMALL_SHAPES(SMALL_DEFINE)
static TileFunction *const small_tiles[5][9] = {SMALL_SHAPES(SMALL_LIST)};

typedef struct {
    size_t count;
    SmallTile *each;
} Tiling;

/* Of an m by n result, in bands of rows that are at most so many vectors high. */
static Tiling small_tiling(const Call *call, size_t most_vectors)
{
    const int bands = (int)divide_up(divide_up(call->m, LANES), most_vectors);
    const size_t most = (size_t)bands * divide_up(call->n, SMALL_COLUMNS(most_vectors));
    Tiling tiling = {0, pool_take(call->pool, most * sizeof(SmallTile))};
    for (int i = 0; i < bands; i++) {
        const size_t row = part_start(call->m, LANES, i, bands);
        const size_t rows = part_start(call->m, LANES, i + 1, bands) - row,
                     vectors = divide_up(rows, LANES);
        const int across = (int)divide_up(call->n, SMALL_COLUMNS(vectors));
        for (int j = 0; j < across; j++, tiling.count++) {
            const size_t column = part_start(call->n, 1, j, across);
            const size_t columns = part_start(call->n, 1, j + 1, across) - column;
            tiling.each[tiling.count] = (SmallTile){small_tiles[vectors][columns],
                                                    (uint32_t)tiling.count, row, column, rows};
        }
    }
    return tiling;
}

static inline void small_multiply(Tiling tiling, const Run *run, size_t first, size_t end)
{
    for (const SmallTile *tile = tiling.each + first; tile < tiling.each + end; tile++)
        tile->multiply(run, tile);
}

#endif
