/* Grid: a table held in memory, to be sorted or laid out. It owns copies of its names and cells.
 *
 *   Grid grid = {0};
 *   grid_columns(&grid, "function,time_s");
 *   grid_text(&grid, name);
 *   grid_figure(&grid, figure_places(time, 2));   // a full row ends by itself
 */
#ifndef LIB_CLI_GRID_H
#define LIB_CLI_GRID_H

#include "lib/base/figure.h"
#include "lib/base/memory.h"
#include "lib/csv/grouping.h"

typedef struct {
    Names names;
    size_t rows;
    /* The rest is private. */
    Str *name_store;
    size_t name_capacity;
    Arena name_text;
    Buf cells; /* each is its length, then its bytes */
    size_t *row_starts, row_capacity, next_column;
} Grid;

/* Name all columns before adding a cell. grid_columns() takes a comma-separated list. */
void grid_column(Grid *grid, Str name);
void grid_name_columns(Grid *grid, Names names);
void grid_columns(Grid *grid, const char *names);
void grouping_name_columns(const Grouping *grouping, Grid *grid);

/* Adds a key's cells (see groups.h) to the row being built. */
void grid_key(Grid *grid, Str key);
/* These must not run past the end of the row. */
void grid_cells(Grid *grid, const Str *cells, size_t count);
void grid_text(Grid *grid, Str cell);
void grid_figure(Grid *grid, Figure cell);
void grid_printf(Grid *grid, const char *format, ...) PRINTF_LIKE(2);

/* Fills `cells`, one for each column. They last until the grid next changes. */
void grid_row(const Grid *grid, size_t row, Str *cells);
Str grid_cell(const Grid *grid, size_t row, size_t column);
/* Copies the rows of a grid with the same columns. */
void grid_append(Grid *grid, const Grid *more);

typedef struct {
    size_t column;
    bool descending;
} SortKey;

/* Stable. Numbers come before text, text is in natural order, and empty cells are always last. */
void grid_sort(Grid *grid, const SortKey *keys, size_t key_count);
/* A cell with a smaller key comes first. All texts have one key. */
uint64_t cell_sort_key(Str cell, bool descending);
/* Keeps only the first `rows`. */
void grid_truncate(Grid *grid, size_t rows);
void grid_free(Grid *grid);

#endif
