/* Trend: the time of each case on each machine over dated runs, and a verdict on each. A run is one
 * machine on one date. */
#ifndef FLOPSUM_RESULTS_TREND_H
#define FLOPSUM_RESULTS_TREND_H

#include "tools/flopsum/results/levels.h"
#include "tools/flopsum/results/results.h"

/* One case in one run. Its change's nights are runs. */
typedef struct {
    Change change;
    double us, baseline_us; /* NaN if there is none */
    uint32_t id, run, repeats;
    bool by_baseline; /* the verdict is that of --baseline, and has no `since` */
} Point;

typedef struct {
    Figure date;
    Str commit;
    uint32_t first, last; /* the runs of its machine */
    Cohort cohort;
    size_t turns, threes; /* on its machine so far: see lingering_of() */
} RunFacts;

/* It lasts until exit. */
typedef struct {
    Matching *matching;
    RunFacts *runs;  /* beside the matching's */
    Point *standing; /* the last point of each case on each machine, unless it was retired */
    size_t count;
    /* The rest is private. */
    struct Tracer *tracers;
    uint32_t *logs, *continued; /* each context's log; the first run that went on with a log */
    struct Acceptance *accepted;
    size_t accepted_count, accepted_capacity;
} Trend;

/* NULL after reporting why the cases or --accept cannot be used. */
Trend *trend_start(const Cases *cases);
/* Fills `standing`. Every point goes to `writer`, unless that is NULL. */
void trend_judge(Trend *trend, Writer *writer);

#define TREND_COLUMNS                                                                         \
    "date,case,machine,time_us,verdict,repeats,usual_us,limit_us,baseline_us,since,level_us," \
    "commit"
/* Ends a row. The worker's `text` must hold the case's name. */
void put_point(Worker *worker, const Trend *trend, const Point *point);

/* Appends "gemm n=8 on node1", which is also what the lines of --accept are tried on. */
void trend_name(const Trend *trend, const Point *point, Buf *out);

enum { DAY_MS = 24 * 60 * 60 * 1000 };

#endif
