/* Tells the sums that someone added under a table of loops in a spreadsheet from the loops. */
#ifndef LIB_TOTALS_ROW_H
#define LIB_TOTALS_ROW_H

#include "lib/row.h"

enum { LONGEST_TOTALS_LABEL = sizeof "grand total:" - 1 };

/* "Total", "Grand total:", "SUM", "Average" and the like. */
bool is_totals_label(Str cell);

CellState loop_or_totals_by_names(const Row *row, const int *column, int location);

/* CELL_FILLED for a loop, and CELL_MISSING for a row of totals: one that has such a label, or none,
 * where a loop has its names. Reports a row that may be either. `column` is by LoopColumn, and
 * `location` is a further column of names, or NO_COLUMN. */
static inline CellState loop_or_totals(const Row *row, const int *column, int location)
{
    /* Nearly every row names its function. */
    const Str function = row_text(row, column[LOOP_FUNCTION]);
    return function.n > LONGEST_TOTALS_LABEL ? CELL_FILLED
                                             : loop_or_totals_by_names(row, column, location);
}

#endif
