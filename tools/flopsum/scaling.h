/* --scaling COL: for each case, its time at each value of COL against its time at the least value.
 * A subject adds its runs, and this does the rest. */
#ifndef FLOPSUM_SCALING_H
#define FLOPSUM_SCALING_H

#include "tools/flopsum/summary.h"

/* Times of some keys at several values. Private. */
typedef struct {
    Groups lines;
    struct ScalingPoint *points;
    size_t count, capacity;
} ScalingSeries;

/* Start from zeros, but for the first three, which it borrows. */
typedef struct {
    const char *column;    /* "threads" */
    const Grouping *cases; /* names the cells of a case's key, which lacks `column` */
    const char *part;      /* what a run is made of, such as "routine"; or NULL */
    ScalingSeries runs, parts;
    size_t unvalued; /* runs whose cell was empty */
    bool refused;
} Scaling;

/* One run, whose cell in the column is `value`. Of several with one key and value, the median
 * counts. A run with no time above 0 is ignored. */
void scaling_add(Scaling *scaling, Str key, Str value, double seconds);
/* What one part of such a run took. */
void scaling_add_part(Scaling *scaling, Str key, Str value, Str part, double seconds);

/* Call one of these two, which free what was added. This is the whole answer to --scaling: the
 * table or the report. It fails with REASON_EMPTY unless some case has two values. */
void scaling_print(const Request *request, Scaling *scaling, Output *output);
/* The same as a section of a subject's own report. False, with nothing said, for no such case. */
bool scaling_report(const Request *request, Scaling *scaling, Report *report);

#endif
