/* The sparse format of spmv and relax. It needs no gather and almost no indices.
 *
 * Rows are taken LANES at a time, a slice. Where over half of a slice's rows have an entry at the
 * same distance from the diagonal, those entries form a strip: one vector of values, zero in the
 * gaps, that multiplies one contiguous vector of x. Neighbouring slices with the same distances
 * share the list of them. Whatever fits no strip is left for the bundles.
 *
 * Strips owns its arrays; strips_free() also takes one that was only partly built. */
#ifndef KERNELS_STRIPS_H
#define KERNELS_STRIPS_H

#include "kernels/bundles.h"

typedef struct {
    uint32_t first_offset, strips;
} Slice;

typedef struct {
    size_t first, end; /* rows of the matrix */
    Slice *slice;
    int32_t *offset; /* column minus row */
    real *value;
    bool *occupied; /* for each window: whether it has any entry */
    Bundles bundles;
    Rows late; /* for INSIDE_BLOCK: what is left that reads an earlier row of its own window */
} Strips;

/* Which entries of rows [first, end) to take. */
typedef enum {
    EVERY_ENTRY,
    OUTSIDE_BLOCK, /* those whose column is not one of the rows */
    /* The others, but for the subdiagonal. No strip reads a row that its own slice must update
       first. */
    INSIDE_BLOCK,
} Selection;

static void strips_free(Strips *strips)
{
    free(strips->slice);
    free(strips->offset);
    free(strips->value);
    free(strips->occupied);
    bundles_free(&strips->bundles);
    rows_free(&strips->late);
}

static bool is_selected(const Strips *strips, Selection selection, size_t row, size_t column)
{
    const bool inside = column >= strips->first && column < strips->end;
    return selection == EVERY_ENTRY ||
           (selection == OUTSIDE_BLOCK ? !inside : inside && column + 1 != row);
}

typedef struct {
    Strips *strips;
    const Csr *matrix;
    Selection selection;
    size_t offsets, values; /* how many are written */
    Rows rest;
} StripsBuilder;

static bool may_be_strip(const StripsBuilder *builder, size_t row, int64_t offset)
{
    const int64_t from = (int64_t)row + offset, to = from + (int64_t)LANES;
    if (builder->selection != INSIDE_BLOCK)
        return from >= 0 && to <= (int64_t)builder->matrix->columns;
    return from >= (int64_t)builder->strips->first && to <= (int64_t)builder->strips->end &&
           (offset >= 0 || offset <= -(int64_t)LANES);
}

/* Merges the slice's rows by distance from the diagonal, and writes the strips that turn up. */
static uint32_t find_strips(StripsBuilder *builder, size_t row, size_t rows)
{
    const Csr *matrix = builder->matrix;
    Strips *strips = builder->strips;
    int32_t at[LANES];
    memcpy(at, matrix->start + row, rows * sizeof *at);
    uint32_t found = 0;
    for (int64_t offset = INT64_MIN, next; offset != INT64_MAX; offset = next) {
        real *value = strips->value + builder->values;
        size_t filled = 0;
        next = INT64_MAX;
        store(value, splat(0));
        for (size_t i = 0; i < rows; i++) {
            const int32_t end = matrix->start[row + i + 1];
            if (at[i] < end && matrix->column[at[i]] - (int64_t)(row + i) == offset) {
                if (is_selected(strips, builder->selection, row + i,
                                (size_t)matrix->column[at[i]])) {
                    value[i] = ((const real *)matrix->value)[at[i]];
                    filled++;
                }
                at[i]++;
            }
            if (at[i] < end && matrix->column[at[i]] - (int64_t)(row + i) < next)
                next = matrix->column[at[i]] - (int64_t)(row + i);
        }
        if (filled > LANES / 2 && may_be_strip(builder, row, offset)) {
            strips->offset[builder->offsets + found++] = (int32_t)offset;
            builder->values += LANES;
        }
    }
    return found;
}

static void keep_rest(StripsBuilder *builder, size_t row, Slice slice)
{
    const Csr *matrix = builder->matrix;
    Strips *strips = builder->strips;
    const int32_t *offset = strips->offset + slice.first_offset, *end = offset + slice.strips;
    const size_t index = row - strips->first, window = row - index % WINDOW_ROWS;
    const bool sweeps = builder->selection == INSIDE_BLOCK;
    rows_begin(&builder->rest, index);
    if (sweeps)
        rows_begin(&strips->late, index);
    for (int32_t e = matrix->start[row]; e < matrix->start[row + 1]; e++) {
        const int32_t column = matrix->column[e], distance = column - (int32_t)row;
        while (offset < end && *offset < distance)
            offset++;
        if ((offset < end && *offset == distance) ||
            !is_selected(strips, builder->selection, row, (size_t)column))
            continue;
        const bool late = sweeps && distance < 0 && (size_t)column >= window;
        rows_add(late ? &strips->late : &builder->rest, index, column,
                 ((const real *)matrix->value)[e]);
    }
}

/* The arrays are sized for the worst case; pages that stay untouched cost nothing. */
static bool strips_build(Strips *strips, const Csr *matrix, int part, int parts,
                         Selection selection)
{
    const size_t first = csr_part_start(matrix, part, parts);
    const size_t end = csr_part_start(matrix, part + 1, parts);
    const size_t entries = (size_t)(matrix->start[end] - matrix->start[first]);
    *strips = (Strips){
        .first = first,
        .end = end,
        .slice = kernel_alloc(divide_up(end - first, LANES) * sizeof(Slice)),
        .offset = kernel_alloc(entries / (LANES / 2 + 1) * sizeof(int32_t)),
        .value = kernel_alloc((entries / (LANES / 2 + 1) + 1) * sizeof(vec)),
        .occupied = calloc((end - first) / WINDOW_ROWS + 1, sizeof(bool)),
    };
    StripsBuilder builder = {strips, matrix, selection, 0, 0, {0}};
    const bool ok =
        strips->slice && strips->offset && strips->value && strips->occupied &&
        rows_reserve(&builder.rest, end - first, entries) &&
        (selection != INSIDE_BLOCK || rows_reserve(&strips->late, end - first, entries));
    Slice slice = {0, 0};
    for (size_t row = first; ok && row < end; row += LANES) {
        const size_t rows = min_size(LANES, end - row);
        const uint32_t found = find_strips(&builder, row, rows);
        if (found != slice.strips ||
            memcmp(strips->offset + slice.first_offset, strips->offset + builder.offsets,
                   found * sizeof(int32_t)) != 0) {
            slice = (Slice){(uint32_t)builder.offsets, found};
            builder.offsets += found;
        }
        strips->slice[(row - first) / LANES] = slice;
        for (size_t i = 0; i < rows; i++)
            keep_rest(&builder, row + i, slice);
        const int32_t *rest = builder.rest.start + (row - first);
        strips->occupied[(row - first) / WINDOW_ROWS] |= found || rest[0] != rest[rows];
    }
    const bool built = ok && bundles_build(&strips->bundles, &builder.rest, end - first);
    rows_free(&builder.rest);
    return built;
}

/* The strips of the slice at `row` times x. *values walks through strips->value. */
INLINE vec strips_times(const Strips *strips, size_t row, const real **values, const real *x)
{
    const Slice slice = strips->slice[(row - strips->first) / LANES];
    const int32_t *offset = strips->offset + slice.first_offset;
    const real *value = *values;
    vec even = {0}, odd = {0};
    size_t s = 0;
    x += row;
    for (; s + 2 <= slice.strips; s += 2, value += 2 * LANES) {
        UNROLLED
        for (size_t line = 0; line < 2 * sizeof(vec); line += 64)
            prefetch(value, SPARSE_AHEAD_BYTES + line);
        even += load(value) * load(x + offset[s]);
        odd += load(value + LANES) * load(x + offset[s + 1]);
    }
    if (s < slice.strips) {
        prefetch(value, SPARSE_AHEAD_BYTES);
        even += load(value) * load(x + offset[s]);
        value += LANES;
    }
    *values = value;
    return even + odd;
}

#endif
