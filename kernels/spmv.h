/* Sparse matrix times vector. Strips do what they can. The rest of each window of rows is sorted by
 * length into bundles of rows that advance together, so that uneven rows cost no missed branches.
 */
#ifndef KERNELS_SPMV_H
#define KERNELS_SPMV_H

#include "kernels/strips.h"

enum {
    WINDOW_ROWS = 1024, /* their y stays in L1 between the strips and the bundles */
    BUNDLE_ROWS = 4,
    LONGEST_PIECE = 64, /* longer rows are cut, which bounds the padding */
};

typedef struct {
    uint16_t row[BUNDLE_ROWS], length; /* rows count from the window's first */
} Bundle;

typedef struct {
    Strips strips;
    size_t *window_end; /* bundles up to the end of each window */
    Bundle *bundle;
    int32_t *column; /* the bundles' rows, interleaved */
    real *value;
} SpmvPart;

typedef struct {
    int32_t start;
    uint16_t row, length;
} Piece;

/* Cuts the rest of rows [first, end), counted from the part's first, into pieces, longest first. */
static size_t sorted_pieces(const Strips *strips, size_t first, size_t end, Piece *pieces)
{
    size_t place[LONGEST_PIECE + 2] = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t row = first; row < end; row++) {
            const int32_t stop = strips->rest_start[row + 1];
            for (int32_t e = strips->rest_start[row]; e < stop;) {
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
static Bundle make_bundle(const Strips *strips, const Piece *pieces, size_t count, int32_t *column,
                          real *value)
{
    Bundle bundle = {.length = pieces[0].length};
    for (size_t r = 0; r < BUNDLE_ROWS; r++) {
        const Piece piece = pieces[r < count ? r : 0];
        bundle.row[r] = piece.row;
        for (size_t e = 0; e < bundle.length; e++) {
            const bool padding = r >= count || e >= piece.length;
            const size_t from = (size_t)piece.start + (padding ? 0 : e);
            column[e * BUNDLE_ROWS + r] = strips->rest_column[from];
            value[e * BUNDLE_ROWS + r] = padding ? 0 : strips->rest_value[from];
        }
    }
    return bundle;
}

static bool spmv_part_build(SpmvPart *part, const Csr *matrix, int index, int parts,
                            Selection selection)
{
    Strips *strips = &part->strips;
    if (!strips_build(strips, matrix, index, parts, selection))
        return false;
    const size_t rows = strips->end - strips->first, rest = (size_t)strips->rest_start[rows];
    const size_t windows = divide_up(rows, WINDOW_ROWS);
    const size_t most_pieces = min_size(rest, rows + rest / LONGEST_PIECE);
    const size_t room = rest + windows * BUNDLE_ROWS * LONGEST_PIECE;
    Piece *pieces = kernel_alloc(most_pieces * sizeof *pieces);
    part->window_end = kernel_alloc(windows * sizeof(size_t));
    part->bundle = kernel_alloc((most_pieces / BUNDLE_ROWS + windows) * sizeof(Bundle));
    part->column = kernel_alloc(room * sizeof(int32_t));
    part->value = kernel_alloc(room * sizeof(real));
    const bool ok = pieces && part->window_end && part->bundle && part->column && part->value;
    for (size_t w = 0, bundles = 0, at = 0; ok && w < windows; w++) {
        const size_t first = w * WINDOW_ROWS;
        const size_t count =
            sorted_pieces(strips, first, min_size(first + WINDOW_ROWS, rows), pieces);
        for (size_t p = 0; p < count; p += BUNDLE_ROWS) {
            part->bundle[bundles] =
                make_bundle(strips, pieces + p, count - p, part->column + at, part->value + at);
            at += (size_t)part->bundle[bundles++].length * BUNDLE_ROWS;
        }
        part->window_end[w] = bundles;
    }
    free(pieces);
    free(strips->rest_column);
    free(strips->rest_value);
    strips->rest_column = NULL;
    strips->rest_value = NULL;
    return ok;
}

static void spmv_part_free(SpmvPart *part)
{
    strips_free(&part->strips);
    free(part->window_end);
    free(part->bundle);
    free(part->column);
    free(part->value);
}

/* to = alpha A x + beta y, in the part's rows. */
static void spmv_rows(const SpmvPart *part, real alpha, const real *x, real beta, const real *y,
                      real *to)
{
    typedef real bundle_vec __attribute__((vector_size(BUNDLE_ROWS * sizeof(real))));
    const Strips strips = part->strips;
    const Bundle *bundle = part->bundle;
    const size_t *window_end = part->window_end;
    const real *strip_value = strips.value, *value = part->value;
    const int32_t *column = part->column;
    for (size_t first = strips.first; first < strips.end; first += WINDOW_ROWS) {
        const size_t end = min_size(first + WINDOW_ROWS, strips.end);
        for (size_t row = first; row < end; row += LANES)
            store_scaled(to + row, alpha, strips_times(&strips, row, &strip_value, x), beta,
                         y + row, end - row);
        for (const Bundle *last = part->bundle + *window_end++; bundle < last; bundle++) {
            bundle_vec sum = {0};
            for (size_t e = 0; e < bundle->length; e++) {
                prefetch(value, STRIP_AHEAD_BYTES);
                prefetch(column, STRIP_AHEAD_BYTES / 2);
                sum += *(const bundle_vec *)value *
                       (bundle_vec){x[column[0]], x[column[1]], x[column[2]], x[column[3]]};
                value += BUNDLE_ROWS;
                column += BUNDLE_ROWS;
            }
            UNROLLED
            for (size_t r = 0; r < BUNDLE_ROWS; r++)
                to[first + bundle->row[r]] += alpha * sum[r];
        }
    }
}

static bool spmv_prepare(Call *call)
{
    SpmvPart *part = call->plan = calloc((size_t)call->threads, sizeof *part);
    if (!part)
        return false;
    bool ok = true;
#pragma omp parallel for num_threads(call->threads) schedule(static, 1) reduction(&& : ok)
    for (int p = 0; p < call->threads; p++)
        ok = spmv_part_build(&part[p], call->matrix, p, call->threads, EVERY_ENTRY) && ok;
    return ok;
}

static void spmv_release(Call *call)
{
    for (int p = 0; call->plan && p < call->threads; p++)
        spmv_part_free((SpmvPart *)call->plan + p);
    release_plan(call);
}

static void spmv_part(const Call *call, int part, int parts)
{
    (void)parts;
    spmv_rows((const SpmvPart *)call->plan + part, (real)call->alpha, call->x, (real)call->beta,
              call->y, call->y);
}

static void spmv(const Call *call)
{
    run_parts(spmv_part, call, call->threads);
}

#endif
