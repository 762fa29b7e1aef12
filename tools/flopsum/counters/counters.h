/* flopsum on DBCSR's counters, CP2K's logs, and the summaries and timer tables made from them.
 *
 * Whatever is read becomes Products or Timers, which hold only integer sums and flags that can only
 * rise. So merging is exact and in any order, and a summary that spells them all out loses nothing.
 * Rounding happens once, where a printed log is read. */
#ifndef FLOPSUM_COUNTERS_COUNTERS_H
#define FLOPSUM_COUNTERS_COUNTERS_H

#include "lib/base/units.h"
#include "lib/tables/counters.h"
#include "lib/tables/totals.h"
#include "tools/flopsum/formats/cp2k.h"
#include "tools/flopsum/summary.h"

/* A log gives stacks only for the whole run. Its rows share them in proportion to their matmuls, in
 * parts so small that each row keeps the run's average. */
enum { STACK_PLACES = 12 };
#define STACK_ONE ((Wide)1000000000000)

/* Some of DBCSR's small matrix products. */
typedef struct {
    Wide flops, matmuls, stacks; /* stacks in units of 1 / STACK_ONE */
    int64_t earliness;           /* the larger, the earlier the first of them was read */
    uint32_t marks;
    uint32_t undecided; /* 1 + its latest entry in the tally's `undecided`, or 0 */
    Wide on[BACKENDS];
    Wide fallback; /* flops on the CPU in a GPU run */
    Wide untuned_flops;
    double cumulative_pct; /* set for a report */
} Products;

typedef enum {
    PRODUCTS_FLOPS,
    PRODUCTS_SHARE,
    PRODUCTS_CUMULATIVE,
    PRODUCTS_MATMULS,
    PRODUCTS_BACKEND_PCT,
    PRODUCTS_UNTUNED = PRODUCTS_BACKEND_PCT + PRINTED_BACKENDS,
    PRODUCTS_AVERAGE,
    /* From here on, what merging needs. */
    PRODUCTS_BACKEND_FLOPS,
    PRODUCTS_FALLBACK = PRODUCTS_BACKEND_FLOPS + BACKENDS,
    PRODUCTS_UNTUNED_FLOPS,
    PRODUCTS_STACKS,
    PRODUCTS_BASIS,
    PRODUCTS_SHARE_OF_ALL, /* only where --top leaves rows out, for kbench --replay */
    PRODUCTS_EARLINESS,
    PRODUCTS_COLUMNS,
} ProductsColumn;
extern const SummaryTable products_table;

enum {
    FALLBACK_UNKNOWN = MARK(PRODUCTS_FALLBACK),
    STACKS_UNKNOWN = MARK(PRODUCTS_STACKS),
    UNTUNED = MARK(PRODUCTS_COLUMNS),
    MAYBE_UNTUNED = UNTUNED << 1,
    PRINTED = UNTUNED << 2, /* shares come from rounded percentages, and stacks from an average */
    ROUNDED = UNTUNED << 3, /* even the flops are not exact: see Statistics */
};

static inline bool untuned_is_known(const Products *products)
{
    return (products->marks & (UNTUNED | MAYBE_UNTUNED)) != MAYBE_UNTUNED;
}

static inline Wide cpu_flops(const Products *products)
{
    return products->on[BACKEND_BLAS] + products->on[BACKEND_SMM] + products->on[BACKEND_CPU];
}

/* One shape of one run on one back end. */
typedef struct {
    Wide flops, matmuls, stacks;
    Backend backend;
    uint32_t marks;
    bool fell_back;
} ShapeRow;

static inline void note_place(Products *sum, size_t file, uint64_t line)
{
    const int64_t earliness = INT64_MAX - (int64_t)((uint64_t)file << 40 | line);
    sum->earliness = earliness > sum->earliness ? earliness : sum->earliness;
}

/* Reports an overflow. The other sums are no larger than the flops. */
static inline bool add_shape_row(Products *sum, const ShapeRow *row)
{
    if (!add_checked(&sum->flops, row->flops, "flops") ||
        !add_checked(&sum->matmuls, row->matmuls, "matmuls") ||
        !add_checked(&sum->stacks, row->stacks, "stacks"))
        return false;
    sum->on[row->backend] += row->flops;
    sum->fallback += row->flops & -(Wide)row->fell_back; /* a branch would be mispredicted */
    if (row->marks & UNTUNED && row->backend == BACKEND_ACC)
        sum->untuned_flops += row->flops;
    sum->marks |= row->marks;
    return true;
}

/* A routine, whose key ends with its name. */
typedef struct {
    Wide time[TIMES], runs, calls;
    uint64_t last_run; /* the file and run of a log: names that are cut short can collide */
    uint32_t marks;
} Timer;

typedef enum {
    TIMER_SELF,
    TIMER_SHARE,
    TIMER_SELF_MAX,
    TIMER_TOTAL,
    TIMER_TOTAL_MAX,
    TIMER_RUNS,
    TIMER_CALLS,
    TIMER_PARTIAL, /* marked if the table of some run does not list the routine */
} TimerColumn;
extern const SummaryTable timer_table;

/* Some runs of CP2K. */
typedef struct {
    Wide runs, timed;    /* the times are those of the second, which have a T I M I N G table */
    Fixed wall, average; /* of the slowest rank, and the average over ranks */
    Fixed mpi, dbcsr;    /* averages; lower bounds, since short routines are not listed */
    Fixed dbcsr_most;    /* an upper bound, from where the tables stop */
    Wide flops;
    Wide ranked_flops, busiest_flops; /* of runs with several ranks: all, and ranks x the most */
    Wide unconverged, non_square;     /* SCF runs; runs */
    uint32_t marks;
} RunTotals;
extern const SummaryTable run_table;

/* What only DBCSR's own block shows, by back end. The last counts the maxima that were added. */
enum { FOOTER_MIXED_MATMULS, FOOTER_STACKS, FOOTER_MAX_FLOPS, FOOTER_MAXIMA, FOOTER_SUMS };

/* A counters table is one run. Any of its rows, on any thread, may show that it had a GPU. */
typedef struct {
    atomic_bool gpu, working, has_maxima;
} TableRun;

/* CPU flops that are a fallback if their run proves to have had a GPU. */
typedef struct {
    const TableRun *run;
    Groups *groups;
    uint32_t id;
    Wide flops;
} Undecided;

enum {
    HAS_LOGS = 1 << 0,
    HAS_TABLES = 1 << 1, /* of counters, or their summaries */
    HAS_TIMER_TABLES = 1 << 2,
    HAS_SHAPES = 1 << 3,
    HAS_SHAPELESS = 1 << 4,   /* summary rows without m, n and k */
    HAS_WIDE_SHAPES = 1 << 5, /* sizes that a log printed as asterisks */
    HAS_GPU = 1 << 6,
    HAS_MPI_APART = 1 << 7, /* a log whose MPI time is not among its routines */
    FILTERED = 1 << 8,      /* --where may have dropped part of a run, or all runs */
    LOST_STACKS = 1 << 9,
    LOST_MAXIMA = 1 << 10,
};

typedef struct {
    struct Tally base; /* its groups are Products */
    Groups shapes;     /* of Products, if the plan keeps them apart */
    Groups timers;     /* of Timer */
    Groups runs;       /* of RunTotals, by a timer's key without the routine */
    Groups setups;     /* of RunTotals, by version, ranks and threads */
    Undecided *undecided;
    size_t undecided_count, undecided_capacity;
    Wide footer[FOOTER_SUMS][BACKENDS];
    size_t working, with_maxima; /* counters tables that have flops, and that have maxrank rows */
    Statistics printed;          /* one log's block, for --format dbcsr */
    size_t blocks, abandoned;
    unsigned flags;
    /* Set once all is read. */
    Products total;
    RunTotals all_runs;
} CountersTally;

typedef struct {
    Request *request;    /* its grouping is that of products */
    bool timers;         /* only the logs' timers are read */
    bool block;          /* --format dbcsr */
    Grouping routines;   /* of timers; it always ends with the routine */
    size_t case_columns; /* for --scaling: so many of `routines` come before the scaled column */
    bool splits_runs;    /* the grouping has a column that varies within a run */
    bool shapes_apart;   /* totals by shape are needed, and the grouping is another */
    bool needs_routines; /* the logs' timers are shown */
    Arena table_runs;
} CountersPlan;

extern CountersPlan counters_plan;
extern const Subject counters_subject;

/* subject.c. Gives a new tally's groups their sizes. */
CountersTally *counters_of(struct Tally *base);

static inline const Groups *shapes_of(const CountersTally *tally)
{
    return counters_plan.shapes_apart ? &tally->shapes : &tally->base.groups;
}

/* Whether a key of m, n and k is that of the mixed-shape stacks. */
static inline bool is_mixed(Str shape)
{
    return !key_take(&shape).n;
}

static inline double percent(Wide part, Wide whole)
{
    return 100 * (double)part / (double)whole;
}

/* tables.c: counters, summaries and timers as CSV. */
typedef struct {
    KeyColumns key, shape;
    int at[COUNTER_COLUMNS], routine;
    SummaryPlaces figures;
    RowLabels labels;
    TableRun *run;
} CountersColumns;
bool counters_find_columns(Header *header);
bool counters_add_rows(struct Tally *tally, const Row *rows, size_t count);
/* For a tally whose tables have been read to their end. */
void decide_fallbacks(CountersTally *tally);
extern const Grouping shape_grouping;

/* logs.c */
extern const Format cp2k_format;

/* products.c. Reports a bad row. */
bool products_read(const SummaryPlaces *places, const Row *row, Products *products);
/* Most flops first, with the columns that the request calls for. */
SummaryRows products_rows(const CountersTally *tally);

/* block.c: --format dbcsr */
void print_block(const CountersTally *tally, Output *output);

/* timers.c */
void note_routine(RunTotals *run, Str routine, const Wide time[TIMES]);
/* Works out the runs' totals and which routines are partial. Reports an overflow. */
bool timers_settle(CountersTally *tally);
/* The routine of a timer's key. `*group` gets what comes before. */
Str routine_of(Str key, Str *group);
SummaryRows timers_rows(const CountersTally *tally);
void print_timers_scaling(const CountersTally *tally, bool by_routine, Output *output);

/* report_time.c. The heading and the findings say nothing if there are no runs. */
void report_time(const CountersTally *tally, bool with_tables, Report *report);
void report_timers(const CountersTally *tally, Report *report);

/* report.c */
extern const Topic fallback_topic;
void report_counters(const CountersTally *tally, Report *report);
/* "DBCSR did 25 Tflop: 99.9% on the GPU (ACC) and 0.1% on the CPU with SMM." */
void report_flops(const Products *products, Topic topic, double weight_pct, const char *lead,
                  Report *report);
/* A percentage without its sign that never rounds to 0 or 100: "39.9", "0.0012", "over 99.99". */
Figure weight_text(Wide part, Wide whole);
/* What so many of DBCSR's flops are of the run, in percent. */
double flops_weight(const CountersTally *tally, Wide flops);

/* For "5% of ... flops": shares are of what --where has kept. */
static inline const char *whose_flops(const CountersTally *tally)
{
    return tally->flags & FILTERED ? "the selected" : "DBCSR's";
}

/* baseline.c */
void compare_counters(const CountersTally *tally, const CountersTally *baseline, bool timers,
                      Output *output);

#endif
