/* The kinds of table that flow between the tools. Each is defined in a file of this folder, with
 * its columns and its rules, and has a row in kinds.c.
 *
 * A header is of the kind whose `needs` it meets. If it meets those of several, it is of the one
 * whose standard columns it has in full, or else of the one that accounts for most of its columns.
 * So "date,case,time_us" is a trend, but csvnorm's results stay results with those two tags. */
#ifndef LIB_TABLES_KINDS_H
#define LIB_TABLES_KINDS_H

#include "lib/csv/vocabulary.h"

enum { MOST_NEEDS = 3 };

/* Lists of names are space-separated. */
struct TableKind {
    const char *name; /* as --detect prints it */
    /* The header must have one name out of each list; or the same for `or_needs`. */
    const char *needs[MOST_NEEDS], *or_needs[MOST_NEEDS];
    Names columns; /* the standard ones, in order. In a table of totals, they may be its keys */
    const char *figures; /* what a table of totals adds to its keys; NULL for other tables */
    const char *labels;  /* the columns that name a row, chief first: see totals.h */
};

extern const TableKind loops_table, loops_summary;
extern const TableKind results_table, results_summary, trend_table;
extern const TableKind counters_table, counters_summary, timers_table;
extern const TableKind events_table, events_summary, devices_table;
extern const TableKind comparison_table, scaling_table;
extern const TableKind findings_table;

#endif
