/* --baseline for totals that have one figure to a group: the comparison table
 * (key columns, old, new, ratio, verdict), largest change first. */
#ifndef FLOPSUM_COMPARE_H
#define FLOPSUM_COMPARE_H

#include "lib/tables/comparison.h"
#include "tools/flopsum/subject.h"

typedef struct {
    const Groups *old_groups, *new_groups;
    /* The group's figure x 10^places; false if it has none. */
    bool (*figure)(const void *totals, Wide *value);
    int places;
    Wide least_change;      /* a smaller change is noise, whatever its ratio */
    bool absent_is_unknown; /* a group that one side lacks is neither missing nor new */
    /* Set by compare_groups(). */
    size_t verdicts[VERDICTS];
    Wide old_matched, new_matched; /* sums over the groups that have a figure on both sides */
} Comparison;

/* `grid` has the key columns already. If --threshold was given, a slower group fails the check. */
void compare_groups(const Request *request, Comparison *comparison, Grid *grid);

#endif
