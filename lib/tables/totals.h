/* The one rule for the row of sums or means that people add to a table in a spreadsheet.
 *
 * Such a row has a word like "Total", "Grand total:", "Sum" or "Average" in its first cell or in
 * place of a name, and nothing else names it. Under function,type,n,time_us:
 *
 *   Total,,24,90     totals
 *   Sum,,,90         totals
 *   Sum,f64_r,8,10   data: it has a type
 *   sum,,8,10        data: functions are called sum, mean and average too */
#ifndef LIB_TABLES_TOTALS_H
#define LIB_TABLES_TOTALS_H

#include "lib/csv/row.h"
#include "lib/tables/kinds.h"

enum { LONGEST_TOTALS_WORD = sizeof "grand total:" - 1, MOST_LABELS = 8 };

/* The columns that name a row under one header. */
typedef struct {
    int name; /* the chief one, or NO_COLUMN */
    int others[MOST_LABELS];
    size_t other_count;
    bool required; /* every row of data fills one, so a row with no name at all is totals too */
} RowLabels;

/* `names` are the header's, or for a vendor's table, what its columns are in `kind`. */
RowLabels row_labels(const TableKind *kind, Names names);

/* A quick test, by how the words end. */
static inline bool may_be_totals_word(Str cell)
{
    return cell.n - 3 <= LONGEST_TOTALS_WORD - 3 && !is_digit(cell.p[cell.n - 1]);
}

bool is_totals_word(Str cell);
CellState row_unless_totals_by_labels(const Row *row, const RowLabels *labels);

/* CELL_FILLED for a row of data and CELL_MISSING for totals. Reports a row that may be either. */
static inline CellState row_unless_totals(const Row *row, const RowLabels *labels)
{
    const Str name = row_text(row, labels->name);
    return name.n && !(may_be_totals_word(name) && is_totals_word(name))
               ? CELL_FILLED
               : row_unless_totals_by_labels(row, labels);
}

#endif
