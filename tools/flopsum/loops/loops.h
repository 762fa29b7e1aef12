/* flopsum on loops: where the time of each run is, and what fixing it would buy.
 * Each run has groups of its own, so shares of different runs never meet. */
#ifndef FLOPSUM_LOOPS_LOOPS_H
#define FLOPSUM_LOOPS_LOOPS_H

#include "lib/base/units.h"
#include "lib/tables/seen_loops.h"
#include "tools/flopsum/summary.h"

extern const Subject loops_subject;

/* Sums are in billionths. It is kept small, since many groups cost what their cache misses cost. */
typedef struct {
    int64_t loops;
    uint32_t marks;
    int64_t coverage, time, saved[REMEDY_COUNT];
    int64_t vec_coverage; /* of the loops whose vectorisation ratio is known */
    int64_t vec_weighted; /* their coverage times that ratio */
    Wide flops;
} LoopTotals;

/* The columns of loop_figures. */
enum {
    FIGURE_LOOPS,
    FIGURE_COVERAGE,
    FIGURE_TIME,
    FIGURE_VEC_RATIO,
    FIGURE_REMEDIES, /* for each, the share saved and the whole program's speed-up */
    FIGURE_FLOPS = FIGURE_REMEDIES + 2 * REMEDY_COUNT,
    FIGURE_VEC_COVERAGE,
    FIGURE_VEC_WEIGHTED,
    FIGURE_BEST_REMEDY, /* a report has these two in place of the remedies' own */
    FIGURE_BEST_SPEEDUP,
};
#define REPORT_FIGURES (MARK(FIGURE_BEST_REMEDY) | MARK(FIGURE_BEST_SPEEDUP))
extern const SummaryTable loop_figures;

static inline size_t saved_figure(size_t remedy)
{
    return FIGURE_REMEDIES + 2 * remedy;
}

/* A sum, or NaN if no row gave it. */
double totals_figure(const LoopTotals *totals, size_t figure);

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
    Savings savings[REMEDY_COUNT]; /* the positive ones, until coverage is far past 100% */
    double coverage_pct, most_threads, most_processes;
    /* LoopTotals by function, with the time of the slowest thread: of the rows that one thread ran,
     * and of those that one thread ran in each of several processes. */
    Groups one_thread, one_thread_each;
    double team;           /* the threads that serial code could use; set by detail_finish() */
    bool serial_functions; /* not all of those rows are loops */
    LoopTotals owned[CODE_OWNERS];  /* only coverage and time */
    uint64_t loops, unplaced_loops; /* rows that are loops, and those of them with no line */
    Buf program;                    /* the module of the application's hottest row */
    double program_pct;             /* that row's share */
    Buf scaled;                     /* the run's cell in the column of --scaling */
    bool own_model;                 /* the figures from instructions are flopkit's, not MAQAO's */
    bool cpu_seconds;               /* time_s adds up the threads */
    bool summarised;                /* some row stood for several loops */
} RunDetail;

/* Where `loop`, which has no texts yet, now stands among the hottest; NULL if it is too cold. */
HotLoop *detail_admit(RunDetail *detail, const HotLoop *loop);
void detail_add_savings(RunDetail *detail, const HotLoop *loop);
void detail_note_program(RunDetail *detail, Str module, double coverage_pct);
bool detail_merge(RunDetail *sum, RunDetail *part);
bool detail_finish(RunDetail *detail);
/* How many loops give 80% of the speed-up that `saved_pct` stands for. The run must not be
 * pasted. */
size_t detail_loops_for_most(const RunDetail *detail, size_t remedy, double saved_pct);
void detail_free(RunDetail *detail);

/* One run of one profile. A tally's groups are these, by source and run. */
typedef struct {
    Groups groups;    /* of LoopTotals */
    RunDetail detail; /* only for a report and for --scaling */
    SeenLoops seen;
    bool pasted; /* its loops are those of several profiles, so it has no speed-ups */
    /* Set by runs_finish(). */
    Str source, name;
    LoopTotals totals;
    SummaryRows rows; /* the groups, hottest first */
} Run;

/* The runs of a finished tally, by source and name. They last until exit. */
typedef struct {
    const Request *request;
    bool folded; /* outlined code counts towards its parent function */
    Run *each;
    size_t count;
} Runs;

/* Takes the runs out of `tally`. Reports an overflow. */
bool runs_finish(Runs *runs, struct Tally *tally);

/* The remedy that saves the most, by REMEDY_COUNT shares that may be NaN. */
size_t best_remedy(const double *saved_pct);
size_t best_remedy_of(const LoopTotals *totals);
/* The whole program's, if the loops of `totals` had the remedy. NaN if it cannot be known. */
double run_speedup(const Run *run, const LoopTotals *totals, size_t remedy);
/* The whole run's seconds, as its loops' seconds and shares imply; or NaN. */
double run_seconds(const Run *run);
/* Its serial loops, whose time is that of their one thread. */
LoopTotals run_serial_totals(const Run *run);

void print_loops(const Runs *runs, Output *output);
void report_loops_run(const Runs *runs, const Run *run, Report *report);
void print_loops_comparison(const Runs *old, const Runs *now, Output *output);

#endif
