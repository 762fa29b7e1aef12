/* Summary: a finished tally of loops, with functions folded and the groups of each run in order.
 * It borrows the plan and the tally, and owns the rest. */
#ifndef FLOPSUM_LOOPS_SUMMARY_H
#define FLOPSUM_LOOPS_SUMMARY_H

#include "tools/flopsum/loops/loops.h"

typedef struct {
    Str key, source, name;
    const LoopTotals *totals;
    const RunDetail *detail; /* empty unless the plan is detailed */
    const Groups *groups;
    uint32_t *order; /* of the groups, hottest first */
    size_t group_count;
    bool pasted; /* its loops are those of several profiles, so it has no speed-ups */
} Run;

typedef struct {
    const LoopsPlan *plan;
    Run *runs; /* by source and name */
    LoopTotals *run_totals;
    size_t run_count;
} Summary;

/* A run's groups, by their place in its order. */
static inline Str run_key_at(const Run *run, size_t place)
{
    return run->groups->keys.keys[run->order[place]];
}

static inline const LoopTotals *run_totals_at(const Run *run, size_t place)
{
    return groups_totals(run->groups, run->order[place]);
}

/* Reports an overflow. Free it either way. */
bool loops_summary_make(Summary *summary, const LoopsPlan *plan, LoopsTally *tally);
void loops_summary_free(Summary *summary);

/* The whole program's, if the loops of `totals` had the remedy. NaN if it cannot be known. */
double run_speedup(const Run *run, const LoopTotals *totals, size_t remedy);
/* The whole run's seconds, as its loops' seconds and shares imply; or NaN. */
double run_seconds(const Run *run);
/* Its serial loops, whose time is that of their one thread. Only for a detailed plan. */
LoopTotals run_serial_totals(const Run *run);
double totals_vec_ratio(const LoopTotals *totals);

/* The summary table of `count` runs. */
void loops_summary_grid(const Summary *summary, const Run *runs, size_t count, Grid *grid);
/* C++ names run to thousands of characters, and a report shows only their start. */
void add_shortened(Buf *out, Str name);
void grid_shortened(Grid *grid, Str name);
void grid_shortened_key(Grid *grid, Str key);

void report_loops(const Summary *summary, Report *report);
void report_loops_run(const Summary *summary, const Run *run, Report *report);
/* For `count` runs of one source. False, with nothing printed, unless two of them have seconds. */
bool report_scaling(const Summary *summary, const Run *runs, size_t count, Report *report);
void print_loops_comparison(const Summary *old, const Summary *now, Output *output);

#endif
