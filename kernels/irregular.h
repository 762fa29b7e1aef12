/* The two sparse formats for entries with no pattern. Both add their products to a buffer of sums.
 *
 * Sell, sliced ELLPACK: each window of rows is sorted by length into chunks of rows that advance
 * together, so that uneven rows cost no missed branches.
 *
 * Coo, for columns so scattered that x would miss L2: a panel of rows has its entries in the order
 * of their columns. So x is read in order, and the jumps are among the sums, which fit. */
#ifndef KERNELS_IRREGULAR_H
#define KERNELS_IRREGULAR_H

#include "kernels/simd.h"

enum {
    WINDOW_ROWS = 128,
    QUAD = 4,
    CHUNK_ROWS = 2 * QUAD,
    LONGEST_PIECE = 64, /* longer rows are cut, which bounds the padding */
    SEGMENT_BITS = 16,  /* of an entry's row within its panel, and its column within a segment */
};

/* Room for a stream of so many items, such that the next starts in other sets of the caches. */
static size_t staggered(size_t items, size_t size)
{
    return (round_up(items * size, 4096) + 1024 + 64) / size;
}

/* Compressed rows that are written in order. */
typedef struct {
    int32_t *start, *column;
    real *value;
} Rows;

static Rows rows_reserve(Pool *pool, size_t count, size_t entries)
{
    const Rows rows = {pool_take(pool, (count + 1) * sizeof(int32_t)),
                       pool_take(pool, entries * sizeof(int32_t)),
                       pool_take(pool, entries * sizeof(real))};
    rows.start[0] = 0;
    return rows;
}

typedef struct {
    uint16_t row[CHUNK_ROWS], length; /* rows count from the window's first */
} Chunk;

/* Each half of a chunk has its rows interleaved in arrays of its own, which makes four streams. */
typedef struct {
    size_t *in_window; /* how many chunks each window has */
    Chunk *chunk;
    int32_t *column[2];
    real *value[2];
    size_t at; /* the next chunk's place in those */
} Sell;

typedef struct {
    int32_t start;
    uint16_t row, length;
} Piece;

/* Cuts rows [first, end) into pieces, longest first. */
static size_t sorted_pieces(const Rows *rows, size_t first, size_t end, Piece *pieces)
{
    size_t place[LONGEST_PIECE + 2] = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t row = first; row < end; row++) {
            const int32_t stop = rows->start[row + 1];
            for (int32_t e = rows->start[row]; e < stop;) {
                const size_t length = min_size((size_t)(stop - e), LONGEST_PIECE);
                if (pass == 0)
                    place[LONGEST_PIECE - length + 1]++;
                else
                    pieces[place[LONGEST_PIECE - length]++] =
                        (Piece){e, (uint16_t)(row - first), (uint16_t)length};
                e += (int32_t)length;
            }
        }
        for (size_t i = 1; pass == 0 && i <= LONGEST_PIECE; i++)
            place[i] += place[i - 1];
    }
    return place[LONGEST_PIECE];
}

/* Short pieces, and missing ones, are padded with zeros times a column that is read anyway. */
static void add_chunk(Sell *next, const Rows *rows, const Piece *pieces, size_t count)
{
    Chunk *chunk = next->chunk++;
    chunk->length = pieces[0].length;
    for (size_t r = 0; r < CHUNK_ROWS; r++) {
        const Piece piece = pieces[r < count ? r : 0];
        chunk->row[r] = piece.row;
        for (size_t e = 0, to = next->at + r % QUAD; e < chunk->length; e++, to += QUAD) {
            const bool padding = r >= count || e >= piece.length;
            const size_t from = (size_t)piece.start + (padding ? 0 : e);
            next->column[r / QUAD][to] = rows->column[from];
            next->value[r / QUAD][to] = padding ? 0 : rows->value[from];
        }
    }
    next->at += (size_t)chunk->length * QUAD;
}

static Sell sell_build(Pool *pool, Pool *scratch, const Rows *rows, size_t count)
{
    const size_t entries = (size_t)rows->start[count], windows = divide_up(count, WINDOW_ROWS);
    const size_t most_pieces = min_size(entries, count + entries / LONGEST_PIECE);
    const size_t half = staggered(entries / 2 + windows * QUAD * LONGEST_PIECE, sizeof(int32_t));
    Piece *pieces = pool_take(scratch, most_pieces * sizeof *pieces);
    int32_t *column = pool_take(pool, 2 * half * sizeof *column);
    real *value = pool_take(pool, 2 * half * sizeof *value);
    const Sell sell = {pool_take(pool, windows * sizeof(size_t)),
                       pool_take(pool, (most_pieces / CHUNK_ROWS + windows) * sizeof(Chunk)),
                       {column, column + half},
                       {value, value + half},
                       0};
    Sell next = sell;
    for (size_t first = 0; first < count; first += WINDOW_ROWS) {
        const size_t cut = sorted_pieces(rows, first, min_size(first + WINDOW_ROWS, count), pieces);
        for (size_t p = 0; p < cut; p += CHUNK_ROWS)
            add_chunk(&next, rows, pieces + p, cut - p);
        *next.in_window++ = divide_up(cut, CHUNK_ROWS);
    }
    return sell;
}

/* Adds the products of one window. `next` is a copy of the Sell, which walks through it. */
static void sell_add_window(Sell *next, size_t ahead, const real *x, real *sums)
{
    typedef real quad __attribute__((vector_size(QUAD * sizeof(real))));
    const Sell sell = *next;
    size_t at = sell.at;
    next->chunk += *next->in_window++;
    for (const Chunk *chunk = sell.chunk; chunk < next->chunk; chunk++) {
        quad sum[2] = {0};
        for (const size_t end = at + (size_t)chunk->length * QUAD; at < end; at += QUAD) {
            UNROLLED
            for (size_t h = 0; h < 2; h++) {
                uint64_t pair[2]; /* two columns in a load leave more loads for x */
                memcpy(pair, sell.column[h] + at, sizeof pair);
                if (ahead)
                    prefetch(sell.value[h] + at, ahead);
                sum[h] += *(const quad *)(sell.value[h] + at) *
                          (quad){x[(uint32_t)pair[0]], x[pair[0] >> 32], x[(uint32_t)pair[1]],
                                 x[pair[1] >> 32]};
            }
        }
        UNROLLED
        for (size_t r = 0; r < CHUNK_ROWS; r++)
            sums[chunk->row[r]] += sum[r / QUAD][r % QUAD];
    }
    next->at = at;
}

typedef struct {
    size_t segments; /* of columns; 0 if the format is not used */
    int32_t *bounds; /* where each segment of each panel starts, and the last ends */
    uint32_t *place; /* the row, above the column */
    real *value;
} Coo;

static Coo coo_build(Pool *pool, Pool *scratch, const Rows *rows, size_t count, size_t columns,
                     size_t panel_rows)
{
    enum {
        BUCKETS = 1 << 16
    }; /* a counting sort, to a cache line of x or as near as these allow */
    const size_t entries = (size_t)rows->start[count],
                 segments = divide_up(columns, 1 << SEGMENT_BITS);
    const Coo coo = {
        segments, pool_take(pool, (divide_up(count, panel_rows) * segments + 1) * sizeof(int32_t)),
        pool_take(pool, entries * sizeof(uint32_t)), pool_take(pool, entries * sizeof(real))};
    int32_t *next = pool_take(scratch, (BUCKETS + 1) * sizeof *next), *bound = coo.bounds;
    unsigned shift = 3;
    while (columns >> shift >= BUCKETS)
        shift++;
    for (size_t first = 0; first < count; first += panel_rows) {
        const size_t end = min_size(first + panel_rows, count);
        memset(next, 0, (BUCKETS + 1) * sizeof *next);
        next[0] = rows->start[first];
        for (int32_t e = rows->start[first]; e < rows->start[end]; e++)
            next[(rows->column[e] >> shift) + 1]++;
        for (size_t bucket = 1; bucket <= BUCKETS; bucket++)
            next[bucket] += next[bucket - 1];
        for (size_t segment = 0; segment < segments; segment++)
            *bound++ = next[segment << SEGMENT_BITS >> shift];
        for (size_t row = first; row < end; row++)
            for (int32_t e = rows->start[row]; e < rows->start[row + 1]; e++) {
                const int32_t to = next[rows->column[e] >> shift]++;
                coo.place[to] = (uint32_t)(row - first) << SEGMENT_BITS | (uint16_t)rows->column[e];
                coo.value[to] = rows->value[e];
            }
    }
    *bound = (int32_t)entries;
    return coo;
}

static void coo_add_panel(Coo coo, size_t panel, const real *x, real *sums)
{
    const int32_t *bound = coo.bounds + panel * coo.segments;
    for (size_t segment = 0; segment < coo.segments; segment++) {
        const real *near = x + (segment << SEGMENT_BITS);
        const size_t end = (size_t)bound[segment + 1];
#pragma GCC unroll 4
        for (size_t e = (size_t)bound[segment]; e < end; e++)
            sums[coo.place[e] >> SEGMENT_BITS] += coo.value[e] * near[(uint16_t)coo.place[e]];
    }
}

#endif
