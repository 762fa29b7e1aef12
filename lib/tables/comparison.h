/* The comparison table: key columns, then old, new, ratio and verdict. */
#ifndef LIB_TABLES_COMPARISON_H
#define LIB_TABLES_COMPARISON_H

#include "lib/tables/kinds.h"

typedef enum {
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_SAME,
    VERDICT_FAILED,
    VERDICT_MISSING,
    VERDICT_NEW,
    VERDICT_UNKNOWN,
    VERDICT_SUSPECT, /* in a trend: it looks slower, but that is not confirmed yet */
    VERDICTS,
} Verdict;

extern const char *const verdict_names[VERDICTS];

#endif
