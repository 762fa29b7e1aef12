/* Builds the rows of a table that loses no input column.
 *
 * The table has its tool's standard columns, then every other that is named before it is fixed, and
 * last `extra`, which takes the rest as key=value pairs (see columns.h). Each thread fills an
 * OutputRow of its own, and gives its cells to a Writer. Keep both types in lasting memory. */
#ifndef LIB_CLI_OUTPUT_ROW_H
#define LIB_CLI_OUTPUT_ROW_H

#include "lib/base/intern.h"
#include "lib/csv/row.h"

/* Start from {0}. */
typedef struct {
    Interner names;
    size_t standard; /* how many come first */
    bool fixed, has_extra;
} OutputColumns;

/* Forgets any columns so far, and starts with these. */
void output_columns_start(OutputColumns *columns, Names standard);
/* The slot of a column, which is added unless they are fixed; NO_COLUMN stands for `extra`. Once
 * they are fixed, any thread may ask. */
int output_columns_slot(OutputColumns *columns, Str name);
/* Ends the adding, if it has not ended, and returns the names for writer_columns(). */
Names output_columns_fix(OutputColumns *columns, bool with_extra);

/* An input column that is passed on. */
typedef struct {
    int column, slot;
    Str name;
} PassedColumn;

typedef struct {
    PassedColumn *each;
    size_t count;
    int extra; /* the input's own, or NO_COLUMN */
} PassedColumns;

/* Gives a slot to each column with a name, as columns_bind() leaves them. One that has a standard
 * column's name does not replace it, and gets its number: "level" in column 5 becomes level_5. */
PassedColumns output_columns_pass(OutputColumns *columns, Names names, Arena *memory);

/* Start from {0}. The cells only point at their text, which must last until the row is written. */
typedef struct {
    Str *cells;      /* by slot */
    Figure *figures; /* by slot: room for a cell that was worked out */
    Buf *texts;      /* the same for a long one */
    /* The rest is private. */
    const OutputColumns *columns;
    size_t capacity;
    Buf extra;
} OutputRow;

/* Empties the cells from `first_slot` on. The columns must not grow until the next call. */
void output_row_start(OutputRow *row, const OutputColumns *columns, size_t first_slot);

static inline void output_row_put(OutputRow *row, int slot, Str name, Str text)
{
    if (slot != NO_COLUMN)
        row->cells[slot] = text;
    else if (text.n)
        extra_add(&row->extra, name, text);
}

static inline void output_row_figure(OutputRow *row, size_t slot, Figure figure)
{
    row->figures[slot] = figure;
    row->cells[slot] = figure_str(&row->figures[slot]);
}

/* Pairs spelt as in `extra`. Each goes to its column, if that is not standard and still empty. */
void output_row_pairs(OutputRow *row, Str pairs);

/* May change `*cell`, perhaps to text in `spare`. False after reporting it. */
typedef bool TidyCell(const void *context, const Row *row, int column, Figure *spare, Str *cell);
/* Copies the passed columns of `from`. With no `tidy`, figures lose their decimal commas. */
bool output_row_pass(OutputRow *row, const PassedColumns *passed, const Row *from, TidyCell *tidy,
                     const void *context);

/* The cells, with `extra` filled in. */
Str *output_row_finish(OutputRow *row);

#endif
