/* Trend: the timings of each case on each machine over dated runs, and a verdict on each.
 *
 * A run is one machine on one date. A machine may run several suites, on dates of their own, so a
 * run is compared with the latest one that shares a case with it. A run is current if no later one
 * shares a case with it, and it is at most a day older than its machine's newest. */
#ifndef FLOPSUM_RESULTS_TREND_H
#define FLOPSUM_RESULTS_TREND_H

#include "tools/flopsum/results/repeats.h"
#include "tools/flopsum/results/results.h"

/* One case in one run. A figure is NaN if there is none. */
typedef struct {
    uint32_t series, run; /* the matched case, and the place in Trend.runs */
    uint32_t log, repeats;
    Verdict verdict;
    double us, usual_us, limit_us, baseline_us;
} Point;

typedef struct {
    Str machine;
    int64_t date;
    bool current;
    /* The rest is private. */
    uint32_t before; /* the run that it is compared with, plus 1 */
    bool superseded;
} Run;

typedef struct {
    Matching matching;
    Point *current; /* the points of the current runs, in natural order of their cases */
    size_t count;
    uint32_t *order;         /* the series, in that order */
    Groups runs;             /* of Run */
    size_t baseline_matches; /* points that the baseline has too */
    /* The rest is private. */
    struct Tracer *tracer;
} Trend;

/* `baseline` may be NULL. The arguments must outlive the Trend. */
void trend_make(Trend *trend, const ResultsPlan *plan, const Cases *cases, const Cases *baseline);
void trend_free(Trend *trend);

/* The points of one series, by date. They are worked out anew, and last until the next call. */
const Point *trend_points(Trend *trend, uint32_t series, size_t *count);

static inline Run *trend_run(const Trend *trend, uint32_t run)
{
    return groups_totals(&trend->runs, run);
}

#endif
