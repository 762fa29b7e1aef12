/* The row of sums that people add below a table in a spreadsheet. */
#ifndef LIB_TOTAL_H
#define LIB_TOTAL_H

#include "lib/row.h"

static inline bool row_is_total(const Row *row)
{
    const Str first = row_text(row, 0);
    return first.n == strlen("total") && str_is_fold(first, "total");
}

#endif
