/* flopsum on loops: where the time of each run is, and what fixing it would buy.
 * Each run has groups of its own, so shares of different runs never meet. */
#ifndef FLOPSUM_LOOPS_LOOPS_H
#define FLOPSUM_LOOPS_LOOPS_H

#include "lib/tables/loops.h"
#include "lib/tables/seen_loops.h"
#include "tools/flopsum/report.h"
#include "tools/flopsum/subject.h"

extern const Subject loops_subject;

typedef struct {
    const Request *request;
    Grouping grouping; /* what was asked for, but for source and run */
    bool fold;         /* outlined code counts towards its parent function */
    bool detailed;     /* the report will need each run's RunDetail */
    Wanted flops;
} LoopsPlan;

typedef enum {
    SUM_COVERAGE,
    SUM_TIME,
    SUM_VEC_COVERAGE, /* of the loops whose vectorisation ratio is known */
    SUM_VEC_WEIGHTED, /* their coverage times that ratio */
    SUM_SAVED,        /* one for each remedy */
    SUM_COUNT = SUM_SAVED + REMEDY_COUNT,
    SUM_FLOPS = SUM_COUNT /* only as a bit of `known` */
} Sum;

/* Kept small, since many groups cost what their cache misses cost. */
typedef struct {
    int64_t loops;
    unsigned known;         /* a bit for each sum that some row gave */
    int64_t sum[SUM_COUNT]; /* in billionths */
    Wide flops;
} LoopTotals;

static inline bool totals_have(const LoopTotals *totals, size_t sum)
{
    return totals->known >> sum & 1;
}

/* NaN if no row gave it. */
double totals_figure(const LoopTotals *totals, size_t sum);
bool loop_totals_merge(void *into, void *from);

/* What the report needs of a run's single loops. */
enum { HOT_LOOPS = 5 };
enum { HOT_ID, HOT_FUNCTION, HOT_FILE, HOT_LINE, HOT_ADVICE, HOT_TEXTS };

typedef struct {
    double coverage_pct, time_s, saved_pct[REMEDY_COUNT];
    size_t file; /* with `line`, its place in the input */
    uint64_t line;
    Buf texts; /* a key of HOT_TEXTS cells */
} HotLoop;

typedef struct {
    float *each;
    size_t count, capacity;
} Savings;

typedef struct {
    HotLoop hot[HOT_LOOPS];
    size_t hot_count;
    Savings savings[REMEDY_COUNT]; /* the positive ones, until the run is overfull */
    double coverage_pct, most_threads;
    Groups one_thread; /* LoopTotals by function, whose time is that of the one thread */
    bool numbered;     /* some row is a loop, not a whole function */
    bool summarised;   /* some row stood for several loops */
} RunDetail;

typedef struct {
    Groups groups; /* LoopTotals; functions have their raw names until a Summary folds them */
    RunDetail detail;
    SeenLoops seen;
    bool pasted; /* a summary withheld its speed-ups */
} RunTally;

typedef struct {
    Groups runs; /* RunTally by source and run */
    size_t file;
    Buf scratch;
} LoopsTally;

/* Where `loop`, which has no texts yet, now stands among the hottest; NULL if it is too cold. */
HotLoop *detail_admit(RunDetail *detail, const HotLoop *loop);
void detail_add_savings(RunDetail *detail, const HotLoop *loop);
bool detail_merge(RunDetail *sum, RunDetail *part);
/* How many loops give 80% of the speed-up that `saved_pct` stands for. The run must not be
 * overfull. */
size_t detail_loops_for_most(const RunDetail *detail, size_t remedy, double saved_pct);
void detail_free(RunDetail *detail);

void loops_print(Plan *plan, Tally *tally, Tally *baseline, Output *output);

#endif
