/* The scaling table: the columns of a case, the column that was scaled, and then time_s, speedup
 * and efficiency_pct. A case's rows rise by that column, and are held against the first of them. */
#include "lib/tables/results.h"

const TableKind scaling_table = {.name = "scaling",
                                 .needs = {"time_s", "speedup", "efficiency_pct"},
                                 .columns = {result_columns, RESULT_COLUMNS},
                                 .figures = "time_s speedup efficiency_pct",
                                 .labels = "function routine project source"};
