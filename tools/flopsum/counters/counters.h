/* flopsum on DBCSR's counters, CP2K's logs, and the summaries and timer tables made from them.
 *
 * Whatever is read becomes Products or Timers, which hold only integer sums and flags that can only
 * rise. So merging is exact and in any order, and a summary that spells them all out loses nothing.
 * Rounding happens once, where a printed log is read. */
#ifndef FLOPSUM_COUNTERS_COUNTERS_H
#define FLOPSUM_COUNTERS_COUNTERS_H

#include "tools/flopsum/counters/backlog.h"
#include "tools/flopsum/formats/cp2k.h"

extern const Subject counters_subject;

typedef enum { UNTUNED_NO, UNTUNED_UNKNOWN, UNTUNED_YES } Untuned;

/* A log gives stacks only for the whole run. Its rows share them in proportion to their matmuls, in
 * parts so small that each row keeps the run's average. */
enum { STACK_PLACES = 12 };
#define STACK_ONE ((Wide)1000000000000)

/* Some of DBCSR's small matrix products. */
typedef struct {
    Wide flops, on[BACKENDS];
    Wide matmuls, stacks; /* stacks in units of 1 / STACK_ONE */
    Wide fallback;        /* flops on the CPU in a GPU run */
    Wide untuned_flops;
    Wide undecided; /* CPU flops of a counters table that may yet prove to be a GPU run */
    Untuned untuned;
    bool printed; /* shares come from rounded percentages, and stacks from an average */
    bool rounded; /* even the flops are not exact: see Statistics */
    bool stacks_unknown, fallback_unknown;
    size_t file; /* with the line, where the first of them was read; line 0 if nowhere */
    uint64_t line;
} Products;

static inline void note_place(Products *products, size_t file, uint64_t line)
{
    if (line && (!products->line || file < products->file ||
                 (file == products->file && line < products->line))) {
        products->file = file;
        products->line = line;
    }
}

static inline Wide cpu_flops(const Products *products)
{
    return products->on[BACKEND_BLAS] + products->on[BACKEND_SMM] + products->on[BACKEND_CPU];
}

/* One shape of one run on one back end: a small form of Products, for a Backlog. */
typedef struct {
    Wide stacks;
    int64_t flops, matmuls;
    uint64_t line;
    Backend backend;
    uint8_t untuned;
    bool fell_back, rounded;
} LogRow;

static inline void add_log_row(Products *sum, const LogRow *row, size_t file)
{
    sum->flops += row->flops;
    sum->on[row->backend] += row->flops;
    sum->matmuls += row->matmuls;
    sum->stacks += row->stacks;
    if (row->fell_back)
        sum->fallback += row->flops;
    if (row->untuned == UNTUNED_YES)
        sum->untuned_flops += row->flops;
    if (row->untuned > sum->untuned)
        sum->untuned = row->untuned;
    sum->printed = true;
    sum->rounded |= row->rounded;
    note_place(sum, file, row->line);
}

/* The figures of a routine, in the order of their columns. */
enum { TIMER_RUNS = TIMES, TIMER_CALLS, TIMER_FIGURES };
extern const Str timer_columns[TIMER_FIGURES];

typedef struct {
    Wide figure[TIMER_FIGURES];
    bool unknown[TIMER_FIGURES];
    bool partial;      /* the table of some run does not list the routine */
    uint64_t last_run; /* the file and run of a log: names that are cut short can collide */
} Timer;

/* Seconds of the runs that have a T I M I N G table. */
typedef struct {
    Wide runs;
    Fixed wall, average; /* of the slowest rank, and the average over ranks */
    Fixed mpi, dbcsr;    /* averages; lower bounds, since short routines are not listed */
    Fixed dbcsr_most;    /* an upper bound, from where the tables stop */
} TimeSplit;

/* The runs with one version and number of ranks and threads. */
typedef struct {
    Wide runs, flops;
    TimeSplit times;
} Setup;

/* What only DBCSR's own block shows, by back end. */
typedef struct {
    Wide mixed_matmuls[BACKENDS], stacks[BACKENDS], max_flops[BACKENDS];
    size_t maxima[BACKENDS]; /* how many were added into max_flops */
    bool stacks_lost, max_lost;
    bool max_absent; /* a table has none: that prints as zero, but would spoil a bound */
} Footer;

enum { COMMON_SIZES = 128 };

typedef struct {
    const Request *request;
    bool timers;                /* --timers */
    bool block;                 /* --format dbcsr */
    Grouping grouping;          /* of products */
    Grouping routines;          /* of timers; it always ends with the routine */
    Grouping shape;             /* m, n, k */
    bool splits_runs;           /* the grouping has a column that varies within a run */
    bool shapes_apart;          /* totals by shape are needed, and the grouping is another */
    bool needs_routines;        /* the logs' timers are shown */
    Figure sizes[COMMON_SIZES]; /* spelt once for all logs */
    atomic_bool saw_log, saw_counters, saw_timers; /* the last two as tables */
} CountersPlan;

typedef struct {
    size_t file;
    Products total;
    Groups groups, shapes; /* of Products; `shapes` only if the plan says so */
    Groups timers;         /* of Timer */
    Groups timed_runs;     /* of Wide: the logs' tables, by a timer's key without the routine */
    Wide all_time;         /* bounds every sum of timers */
    Groups setups;         /* of Setup */
    Backlog group_rows, shape_rows; /* of LogRow; already in the total */
    Backlog timer_rows;             /* of Timer; already in all_time */
    Footer footer;
    Statistics printed; /* the first log's block, for --format dbcsr */
    size_t blocks, abandoned;
    uint64_t header_line; /* of the counters table being read */
    bool has_tables, has_timer_tables;
    bool filtered;                  /* --where may have dropped part of a run, or all runs */
    bool gpu;                       /* some run had a GPU */
    bool gpu_in_file;               /* this file's counters table says so, or shows it */
    bool has_shapes, has_shapeless; /* rows with, and summary rows without, m, n and k */
    bool has_wide_shapes;           /* sizes that a log printed as asterisks */
} CountersTally;

static inline const Groups *shapes_of(const CountersPlan *plan, const CountersTally *tally)
{
    return plan->shapes_apart ? &tally->shapes : &tally->groups;
}

/* Whether a key of m, n and k is that of the mixed-shape stacks. */
static inline bool is_mixed(Str shape)
{
    return !key_take(&shape).n;
}

/* tally.c. These report an overflow. `shape` is needed only if the plan keeps shapes apart. */
bool add_products(const CountersPlan *plan, CountersTally *tally, Str key, Str shape,
                  const Products *products);
bool add_timer(CountersTally *tally, Str key, const Timer *timer);
bool check_total(const Products *total, const Products *more);
/* Puts the backlogs of `from`, which may be `into`, into the groups of `into`. */
void clear_backlogs(CountersTally *into, CountersTally *from);
/* Ends a counters table, after which its rows have all been seen. */
void settle_file(const CountersPlan *plan, CountersTally *tally);
void time_split_note(TimeSplit *split, Str routine, const Wide time[TIMES]);
void time_split_add(TimeSplit *sum, const TimeSplit *part);

/* tables.c: counters, summaries and timers as CSV. */
enum { TABLE_BINDING_SIZE = 256 };
bool counters_bind(Plan *plan, Header *header);
bool counters_add_rows(Plan *plan, Tally *tally, const Row *rows, size_t count);

/* logs.c */
extern const Format cp2k_format;
/* The columns by which logs can be grouped and filtered. */
Names log_columns(const CountersPlan *plan);

#endif
