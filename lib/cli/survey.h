/* What the layouts of print.h need to know about a Grid's columns. For lib's printers only. */
#ifndef LIB_CLI_SURVEY_H
#define LIB_CLI_SURVEY_H

#include "lib/cli/print.h"

typedef struct {
    size_t index; /* in the grid */
    Str name, first_cell;
    size_t width; /* of the widest cell, as a terminal shows it */
    bool numeric, constant;
} Surveyed;

/* The columns that `layout` shows, in a new array that the caller frees. */
Surveyed *survey_columns(const Grid *grid, Layout layout, size_t *count);

/* Escapes `*cell` for a terminal, perhaps into `scratch`, and returns its width there. */
size_t show_cell(Str *cell, Buf *scratch);

void print_aligned(Buf *out, const Grid *grid, Layout layout);

#endif
