/* Tells the sums that someone added under a table of loops in a spreadsheet from the loops. */
#ifndef LIB_TOTALS_ROW_H
#define LIB_TOTALS_ROW_H

#include "lib/row.h"

/* "Total", "Grand total:", "SUM", "Average" and the like. */
bool is_totals_label(Str cell);

/* CELL_FILLED for a loop, and CELL_MISSING for a row of totals: one that has such a label, or none,
 * where a loop has its names. Reports a row that may be either. `column` is by LoopColumn, and
 * `location` is a further column of names, or NO_COLUMN. */
CellState loop_or_totals(const Row *row, const int *column, int location);

#endif
