/* The sparse format for entries with no pattern. Each window of rows is sorted by length into
 * bundles of rows that advance together, so that uneven rows cost no missed branches.
 *
 * Rows and Bundles own their arrays, and may be freed when only partly built. */
#ifndef KERNELS_BUNDLES_H
#define KERNELS_BUNDLES_H

#include "kernels/workspace.h"

enum {
    WINDOW_ROWS = 512, /* their sums stay in L1 between the strips and the bundles */
    BUNDLE_ROWS = 4,
    LONGEST_PIECE = 64, /* longer rows are cut, which bounds the padding */
    SPARSE_AHEAD_BYTES = 4096,
};

/* Compressed rows that are written in order. */
typedef struct {
    int32_t *start, *column;
    real *value;
} Rows;

static bool rows_reserve(Rows *rows, size_t count, size_t entries)
{
    *rows = (Rows){kernel_alloc((count + 1) * sizeof(int32_t)),
                   kernel_alloc(entries * sizeof(int32_t)), kernel_alloc(entries * sizeof(real))};
    if (rows->start)
        rows->start[0] = 0;
    return rows->start && rows->column && rows->value;
}

static void rows_begin(Rows *rows, size_t row)
{
    rows->start[row + 1] = rows->start[row];
}

static void rows_add(Rows *rows, size_t row, int32_t column, real value)
{
    const int32_t at = rows->start[row + 1]++;
    rows->column[at] = column;
    rows->value[at] = value;
}

static void rows_free(Rows *rows)
{
    free(rows->start);
    free(rows->column);
    free(rows->value);
}

typedef struct {
    uint16_t row[BUNDLE_ROWS], length; /* rows count from the window's first */
} Bundle;

typedef struct {
    size_t *in_window; /* how many bundles each window has */
    Bundle *bundle;
    int32_t *column; /* the bundles' rows, interleaved */
    real *value;
} Bundles;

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
static Bundle make_bundle(const Rows *rows, const Piece *pieces, size_t count, int32_t *column,
                          real *value)
{
    Bundle bundle = {.length = pieces[0].length};
    for (size_t r = 0; r < BUNDLE_ROWS; r++) {
        const Piece piece = pieces[r < count ? r : 0];
        bundle.row[r] = piece.row;
        for (size_t e = 0; e < bundle.length; e++) {
            const bool padding = r >= count || e >= piece.length;
            const size_t from = (size_t)piece.start + (padding ? 0 : e);
            column[e * BUNDLE_ROWS + r] = rows->column[from];
            value[e * BUNDLE_ROWS + r] = padding ? 0 : rows->value[from];
        }
    }
    return bundle;
}

static bool bundles_build(Bundles *bundles, const Rows *rows, size_t count)
{
    const size_t entries = (size_t)rows->start[count], windows = divide_up(count, WINDOW_ROWS);
    const size_t most_pieces = min_size(entries, count + entries / LONGEST_PIECE);
    const size_t room = entries + windows * BUNDLE_ROWS * LONGEST_PIECE;
    Piece *pieces = kernel_alloc(most_pieces * sizeof *pieces);
    *bundles = (Bundles){kernel_alloc(windows * sizeof(size_t)),
                         kernel_alloc((most_pieces / BUNDLE_ROWS + windows) * sizeof(Bundle)),
                         kernel_alloc(room * sizeof(int32_t)), kernel_alloc(room * sizeof(real))};
    Bundles next = *bundles;
    const bool ok = pieces && next.in_window && next.bundle && next.column && next.value;
    for (size_t first = 0; ok && first < count; first += WINDOW_ROWS) {
        const size_t cut = sorted_pieces(rows, first, min_size(first + WINDOW_ROWS, count), pieces);
        for (size_t p = 0; p < cut; p += BUNDLE_ROWS, next.bundle++) {
            *next.bundle = make_bundle(rows, pieces + p, cut - p, next.column, next.value);
            next.column += (size_t)next.bundle->length * BUNDLE_ROWS;
            next.value += (size_t)next.bundle->length * BUNDLE_ROWS;
        }
        *next.in_window++ = divide_up(cut, BUNDLE_ROWS);
    }
    free(pieces);
    return ok;
}

static void bundles_free(Bundles *bundles)
{
    free(bundles->in_window);
    free(bundles->bundle);
    free(bundles->column);
    free(bundles->value);
}

/* sums += alpha A x for one window. `next` is a copy of the Bundles, which walks through them. */
INLINE void bundles_add_window(Bundles *next, real alpha, const real *x, real *sums)
{
    typedef real bundle_vec __attribute__((vector_size(BUNDLE_ROWS * sizeof(real))));
    for (const Bundle *end = next->bundle + *next->in_window++; next->bundle < end;
         next->bundle++) {
        bundle_vec sum = {0};
        for (size_t e = 0; e < next->bundle->length; e++) {
            const int32_t *column = next->column;
            prefetch(next->value, SPARSE_AHEAD_BYTES);
            prefetch(column, SPARSE_AHEAD_BYTES / 2);
            sum += *(const bundle_vec *)next->value *
                   (bundle_vec){x[column[0]], x[column[1]], x[column[2]], x[column[3]]};
            next->value += BUNDLE_ROWS;
            next->column += BUNDLE_ROWS;
        }
        UNROLLED
        for (size_t r = 0; r < BUNDLE_ROWS; r++)
            sums[next->bundle->row[r]] += alpha * sum[r];
    }
}

#endif
