/* The sparse format of spmv and relax. It needs no gather and almost no indices.
 *
 * Rows are taken LANES at a time, a slice. Where over half of a slice's rows have an entry at the
 * same offset from the main diagonal, those entries are kept as a diagonal: one vector of values,
 * zero in the gaps, that multiplies one contiguous vector of x. Neighbouring slices with the same
 * offsets share the list of them. Whatever fits no diagonal is left to irregular.h. */
#ifndef KERNELS_DIAGONALS_H
#define KERNELS_DIAGONALS_H

#include "kernels/irregular.h"

typedef struct {
    uint32_t first_offset, diagonals;
} Slice;

/* Which entries of a thread's rows to take. */
typedef enum {
    EVERY_ENTRY,
    OUTSIDE_BLOCK, /* those whose column is not one of the rows */
    /* The others, but for the subdiagonal. No diagonal reads a row that its own slice updates
       first. */
    INSIDE_BLOCK,
} Selection;

/* A thread's part of a matrix. A product walks through a copy of it. */
typedef struct {
    size_t first, end; /* rows of the matrix */
    Selection selection;
    Slice *slice;
    int32_t *offset;     /* column minus row */
    vec *value[STREAMS]; /* the diagonals are dealt to these in turn */
    bool *occupied;      /* for each window: whether it has any entry */
    Sell sell;
    Coo coo;
    size_t panel_rows; /* a window, unless there is a Coo */
    real *sums;        /* of a panel's irregular entries */
    Rows late;         /* for INSIDE_BLOCK: the rest that reads an earlier row of its own window */
} Sparse;

typedef struct {
    Sparse *to;
    const Csr *matrix;
    size_t offsets, diagonals; /* how many are written */
    Rows for_sell, for_coo;
} SparseBuilder;

static bool is_selected(const Sparse *part, size_t row, size_t column)
{
    const bool inside = column >= part->first && column < part->end;
    return part->selection == EVERY_ENTRY ||
           (part->selection == OUTSIDE_BLOCK ? !inside : inside && column + 1 != row);
}

static bool may_be_diagonal(const SparseBuilder *builder, size_t row, int64_t offset)
{
    const int64_t from = (int64_t)row + offset, to = from + (int64_t)LANES;
    if (builder->to->selection != INSIDE_BLOCK)
        return from >= 0 && to <= (int64_t)builder->matrix->columns;
    return from >= (int64_t)builder->to->first && to <= (int64_t)builder->to->end &&
           (offset >= 0 || offset <= -(int64_t)LANES);
}

/* Merges the slice's rows by offset, and writes the diagonals that turn up. */
static uint32_t find_diagonals(SparseBuilder *builder, size_t row, size_t rows)
{
    const Csr *matrix = builder->matrix;
    Sparse *part = builder->to;
    int32_t at[LANES];
    memcpy(at, matrix->start + row, rows * sizeof *at);
    uint32_t found = 0;
    size_t entries = 0, lined_up = 0;
    for (Diagonal next; (next = csr_next_diagonal(matrix, row, rows, at)).lanes;) {
        const size_t d = builder->diagonals + found;
        real value[LANES] = {0};
        size_t filled = 0;
        for (uint32_t lanes = next.lanes; lanes; lanes &= lanes - 1) {
            const size_t i = (size_t)__builtin_ctz(lanes);
            if (is_selected(part, row + i, (size_t)matrix->column[at[i] - 1])) {
                value[i] = ((const real *)matrix->value)[at[i] - 1];
                filled++;
            }
        }
        entries += filled;
        if (filled > LANES / 2 && may_be_diagonal(builder, row, next.offset)) {
            part->offset[builder->offsets + found++] = next.offset;
            part->value[d % STREAMS][d / STREAMS] = load(value);
            lined_up += filled;
        }
    }
    /* A few that line up by chance would cost a missed branch, and save less. */
    found = 2 * lined_up < entries ? 0 : found;
    builder->diagonals += found;
    return found;
}

/* Sorts a row's other entries into the formats. In a sweep, each may read only rows that are done,
 * or not yet begun, when it is multiplied: before a panel for Coo, and before a window for Sell. */
static void keep_rest(SparseBuilder *builder, size_t row, Slice slice)
{
    const Csr *matrix = builder->matrix;
    Sparse *part = builder->to;
    const int32_t *offset = part->offset + slice.first_offset, *end = offset + slice.diagonals;
    const size_t index = row - part->first, in_panel = index % part->panel_rows;
    Rows *const formats[] = {&part->late, &builder->for_sell, &builder->for_coo};
    for (size_t f = 0; f < 3; f++)
        formats[f]->start[index + 1] = formats[f]->start[index];
    for (int32_t e = matrix->start[row]; e < matrix->start[row + 1]; e++) {
        const int32_t column = matrix->column[e], distance = column - (int32_t)row;
        while (offset < end && *offset < distance)
            offset++;
        if ((offset < end && *offset == distance) || !is_selected(part, row, (size_t)column))
            continue;
        const size_t back =
            part->selection == INSIDE_BLOCK && distance < 0 ? (size_t)-distance : SIZE_MAX;
        const bool in_coo = part->panel_rows > WINDOW_ROWS && back > in_panel;
        Rows *rows = formats[back <= index % WINDOW_ROWS ? 0 : in_coo ? 2 : 1];
        rows->column[rows->start[index + 1]] = column;
        rows->value[rows->start[index + 1]++] = ((const real *)matrix->value)[e];
        part->occupied[index / WINDOW_ROWS] = true;
    }
}

/* Whether a quarter of the reads of x would miss a direct-mapped cache of so many lines. */
static bool is_scattered(Pool *scratch, const int32_t *column, size_t entries, size_t lines)
{
    uint32_t *held = memset(pool_take(scratch, lines * sizeof *held), 0, lines * sizeof *held);
    size_t misses = 0;
    for (size_t e = 0; e < entries; e++) {
        const uint32_t line = (uint32_t)column[e] / LINE_REALS, slot = line % (uint32_t)lines;
        misses += held[slot] && held[slot] != line + 1;
        held[slot] = line + 1;
    }
    return misses > entries / 4;
}

/* The arrays are sized for the worst case; pages that stay untouched cost nothing. */
static void sparse_build(Sparse *part, const Call *call, int index, Selection selection)
{
    const Csr *matrix = call->matrix;
    const size_t first = csr_part_start(matrix, index, call->threads);
    const size_t count = csr_part_start(matrix, index + 1, call->threads) - first;
    const size_t entries = (size_t)(matrix->start[first + count] - matrix->start[first]);
    const size_t most = entries / (LANES / 2 + 1), windows = divide_up(count, WINDOW_ROWS);
    const size_t l2 = call->caches.l2 / (size_t)call->threads;
    Pool *pool = call->pool, scratch = {0};
    const bool scattered =
        is_scattered(&scratch, matrix->column + matrix->start[first], entries, l2 / 64 + 1);
    const size_t panel_rows =
        scattered ? min_size(round_up(l2 / 4 / sizeof(real) + 1, WINDOW_ROWS), 1 << SEGMENT_BITS)
                  : WINDOW_ROWS;
    *part = (Sparse){
        .first = first,
        .end = first + count,
        .selection = selection,
        .slice = pool_take(pool, divide_up(count, LANES) * sizeof(Slice)),
        .offset = pool_take(pool, most * sizeof(int32_t)),
        .occupied = memset(pool_take(pool, windows), 0, windows),
        .panel_rows = panel_rows,
        .sums = pool_take(pool, panel_rows * sizeof(real)),
        .late = rows_reserve(selection == INSIDE_BLOCK ? pool : &scratch, count,
                             selection == INSIDE_BLOCK ? entries : 0),
    };
    const size_t gap = staggered(most / STREAMS + 1, sizeof(vec));
    vec *values = pool_take(pool, STREAMS * gap * sizeof *values);
    for (size_t s = 0; s < STREAMS; s++)
        part->value[s] = values + s * gap;
    SparseBuilder builder = {part, matrix, .for_sell = rows_reserve(&scratch, count, entries),
                             .for_coo = rows_reserve(&scratch, count, scattered ? entries : 0)};
    Slice slice = {0, 0};
    for (size_t row = first; row < part->end; row += LANES) {
        const size_t rows = min_size(LANES, part->end - row);
        const uint32_t found = find_diagonals(&builder, row, rows);
        if (found != slice.diagonals ||
            memcmp(part->offset + slice.first_offset, part->offset + builder.offsets,
                   found * sizeof(int32_t)) != 0) {
            slice = (Slice){(uint32_t)builder.offsets, found};
            builder.offsets += found;
        }
        part->slice[(row - first) / LANES] = slice;
        part->occupied[(row - first) / WINDOW_ROWS] |= found > 0;
        for (size_t i = 0; i < rows; i++)
            keep_rest(&builder, row + i, slice);
    }
    part->sell = sell_build(pool, &scratch, &builder.for_sell, count);
    if (scattered)
        part->coo = coo_build(pool, &scratch, &builder.for_coo, count, matrix->columns, panel_rows);
    pool_free(&scratch);
}

/* The irregular entries times x, for each row of the window that starts at row `first`. */
INLINE const real *window_sums(const Sparse *part, Sell *next, size_t first, size_t ahead,
                               const real *x)
{
    const size_t index = first - part->first, in_panel = index % part->panel_rows;
    if (!in_panel) {
        memset(part->sums, 0, part->panel_rows * sizeof(real));
        if (part->coo.segments)
            coo_add_panel(part->coo, index / part->panel_rows, x, part->sums);
    }
    sell_add_window(next, ahead, x, part->sums + in_panel);
    return part->sums + in_panel;
}

/* Adds to `sum` the diagonals of the slice at `row` times x. */
INLINE vec add_diagonals(Sparse *next, vec sum, size_t row, size_t ahead, const real *x)
{
    const Slice slice = next->slice[(row - next->first) / LANES];
    const int32_t *offset = next->offset + slice.first_offset, *end = offset + slice.diagonals;
    vec sums[2] = {sum};
    for (; end - offset >= STREAMS; offset += STREAMS) {
        UNROLLED
        for (size_t s = 0; s < STREAMS; s++) {
            if (ahead)
                prefetch(next->value[s], ahead);
            sums[s % 2] += *next->value[s]++ * load(x + row + offset[s]);
        }
    }
    for (; offset < end; offset++) {
        vec *const value = next->value[0];
        if (ahead)
            prefetch(value, ahead);
        sums[1] += *value * load(x + row + *offset);
        UNROLLED
        for (size_t s = 0; s < STREAMS; s++)
            next->value[s] = s + 1 < STREAMS ? next->value[s + 1] : value + 1;
    }
    return sums[0] + sums[1];
}

#endif
