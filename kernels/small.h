/* Multiplies of blocks too small to repay packing, for smm and gemm. The result is cut into
 * register tiles of nearly equal size, and there is a function for each size of tile. */
#ifndef KERNELS_SMALL_H
#define KERNELS_SMALL_H

#include "kernels/tile.h"

/* c = alpha (the sum of a b over a run of entries) + beta c. A lone product has no entries. */
typedef struct {
    const StackEntry *entries, *later; /* the blocks of `later` are fetched meanwhile */
    size_t count, k, lda, ldb, ldc;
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
    size_t index, row, column, last_lanes;
};

INLINE void small_store(const Run *run, const SmallTile *place, Tile *tile, size_t vectors,
                        size_t columns)
{
    const mask last = lanes_between(0, place->last_lanes);
    const real alpha = run->alpha, beta = run->beta;
    const size_t ldc = run->ldc;
    real *c = run->c + place->column * ldc + place->row;
    UNROLLED
    for (size_t j = 0; j < columns; j++) {
        UNROLLED
        for (size_t v = 0; v < vectors; v++)
            tile->sum[j][v] *= alpha;
    }
    /* All loads come first: one that overlaps a masked store would wait for it. */
    if (beta != 0) {
        UNROLLED
        for (size_t j = 0; j < columns; j++) {
            UNROLLED
            for (size_t v = 0; v < vectors; v++)
                tile->sum[j][v] +=
                    beta * (v + 1 < vectors ? load(c + j * ldc + v * LANES)
                                            : load_some(c + j * ldc + v * LANES, last));
        }
    }
    UNROLLED
    for (size_t j = 0; j < columns; j++) {
        UNROLLED
        for (size_t v = 0; v + 1 < vectors; v++)
            store(c + j * ldc + v * LANES, tile->sum[j][v]);
        store_some(c + j * ldc + (vectors - 1) * LANES, tile->sum[j][vectors - 1], last);
    }
}

/* Lanes past the block's last row read whatever follows it; they are never stored. */
INLINE void stack_tile(const Run *run, const SmallTile *place, size_t vectors, size_t columns)
{
    const size_t k = run->k, lda = run->lda, ldb = run->ldb, a_step = run->a_step,
                 b_step = run->b_step;
    const real *a_corner = run->a + place->row, *b_corner = run->b + place->column * ldb;
    const size_t a_fetched = place->index * k * a_step, b_fetched = place->index * k * b_step;
    Tile tile;
    tile_clear(&tile, vectors, columns);
    for (size_t e = 0; e < run->count; e++) {
        const real *a = a_corner + (size_t)run->entries[e].a * run->a_size;
        const real *b = b_corner + (size_t)run->entries[e].b * run->b_size;
        const real *a_later = run->a + (size_t)run->later[e].a * run->a_size;
        const real *b_later = run->b + (size_t)run->later[e].b * run->b_size;
        for (size_t p = 0; p < k; p++) {
            prefetch(a_later, a_fetched + p * a_step);
            prefetch(b_later, b_fetched + p * b_step);
            tile_add_outer(&tile, vectors, columns, a + p * lda, b + p, ldb);
        }
    }
    small_store(run, place, &tile, vectors, columns);
}

/* The same for one product, with nothing to fetch. */
INLINE void lone_tile(const Run *run, const SmallTile *place, size_t vectors, size_t columns)
{
    const size_t lda = run->lda, ldb = run->ldb, b_down = run->b_down;
    const real *a = run->a + place->row, *b = run->b + place->column * ldb;
    Tile tile;
    tile_clear(&tile, vectors, columns);
    for (size_t p = 0; p < run->k; p++)
        tile_add_outer(&tile, vectors, columns, a + p * lda, b + p * b_down, ldb);
    small_store(run, place, &tile, vectors, columns);
}

/* The widest tile of so many vectors that leaves registers for a and b. */
#define SMALL_COLUMNS(vectors)                                                        \
    ((REGISTERS - 1) / (vectors)-1 < MAX_TILE_COLUMNS ? (REGISTERS - 1) / (vectors)-1 \
                                                      : MAX_TILE_COLUMNS)

#define SMALL_SHAPES_OF(X, f, v) \
    X(f, v, 1) X(f, v, 2) X(f, v, 3) X(f, v, 4) X(f, v, 5) X(f, v, 6) X(f, v, 7) X(f, v, 8)
#define SMALL_SHAPES(X, f)   \
    SMALL_SHAPES_OF(X, f, 1) \
    SMALL_SHAPES_OF(X, f, 2) SMALL_SHAPES_OF(X, f, 3) SMALL_SHAPES_OF(X, f, 4)
#define SMALL_DEFINE(function, vectors, columns)                                         \
    static void function##_##vectors##x##columns(const Run *run, const SmallTile *place) \
    {                                                                                    \
        if ((vectors) <= MAX_TILE_VECTORS && (columns) <= SMALL_COLUMNS(vectors))        \
            function(run, place, vectors, columns);                                      \
    }
#define SMALL_LIST(function, vectors, columns) \
    [vectors][columns] = function##_##vectors##x##columns,

typedef TileFunction *const TileTable[5][9]; /* by vectors and columns */

SMALL_SHAPES(SMALL_DEFINE, stack_tile)
SMALL_SHAPES(SMALL_DEFINE, lone_tile)
static TileTable stack_tiles = {SMALL_SHAPES(SMALL_LIST, stack_tile)};
static TileTable lone_tiles = {SMALL_SHAPES(SMALL_LIST, lone_tile)};

typedef struct {
    size_t tiles;
    real *scratch;
    SmallTile tile[];
} SmallPlan;

/* The plan is one allocation, with room for so many reals. */
static bool small_prepare(Call *call, TileTable tiles, size_t scratch)
{
    const size_t vectors = divide_up(call->m, LANES);
    const int down = (int)divide_up(vectors, MAX_TILE_VECTORS);
    const int across = (int)divide_up(call->n, SMALL_COLUMNS(divide_up(vectors, (size_t)down)));
    const size_t head =
        round_up(sizeof(SmallPlan) + (size_t)(down * across) * sizeof(SmallTile), 64);
    if (!plan_workspace(call, head / sizeof(real) + scratch))
        return false;
    SmallPlan *plan = call->plan;
    plan->tiles = 0;
    plan->scratch = (real *)call->plan + head / sizeof(real);
    for (int j = 0; j < across; j++)
        for (int i = 0; i < down; i++, plan->tiles++) {
            const size_t row = part_start(call->m, LANES, i, down);
            const size_t rows = part_start(call->m, LANES, i + 1, down) - row;
            const size_t column = part_start(call->n, 1, j, across);
            const size_t columns = part_start(call->n, 1, j + 1, across) - column;
            plan->tile[plan->tiles] = (SmallTile){tiles[divide_up(rows, LANES)][columns],
                                                  plan->tiles, row, column, (rows - 1) % LANES + 1};
        }
    return true;
}

static inline void small_multiply(const SmallPlan *plan, const Run *run, size_t first, size_t end)
{
    for (const SmallTile *tile = plan->tile + first; tile < plan->tile + end; tile++)
        tile->multiply(run, tile);
}

#endif
