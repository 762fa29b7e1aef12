/* Everything that flopsum prints about counters and timers. The callers own the grids and reports.
 */
#ifndef FLOPSUM_COUNTERS_PRINT_H
#define FLOPSUM_COUNTERS_PRINT_H

#include "tools/flopsum/counters/counters.h"
#include "tools/flopsum/report.h"

/* The summary's columns after its key. */
typedef enum {
    SUMMARY_FLOPS,
    SUMMARY_MATMULS,
    SUMMARY_BLAS_PCT,
    SUMMARY_UNTUNED = SUMMARY_BLAS_PCT + PRINTED_BACKENDS,
    SUMMARY_AVERAGE,
    /* From here on, what merging needs. */
    SUMMARY_BLAS_FLOPS,
    SUMMARY_FALLBACK = SUMMARY_BLAS_FLOPS + PRINTED_BACKENDS,
    SUMMARY_UNTUNED_FLOPS,
    SUMMARY_STACKS,
    SUMMARY_BASIS,
    SUMMARY_COLUMNS,
} SummaryColumn;
extern const Str summary_columns[SUMMARY_COLUMNS];

/* summary.c */
void counters_print(Plan *plan, Tally *tally, Tally *baseline, Output *output);
/* Most flops first. A report's grid has shares of the total, and lacks what only merging needs. */
void summary_grid(const CountersPlan *plan, const CountersTally *tally, Grid *grid);

static inline double percent(Wide part, Wide whole)
{
    return 100 * (double)part / (double)whole;
}

/* For "5% of ... flops": shares are of what --where has kept. */
static inline const char *whose_flops(const CountersTally *tally)
{
    return tally->filtered ? "the selected" : "DBCSR's";
}

/* A percentage without its sign that never rounds to 0 or to 100: "39.9", "0.0012", "99.9988". */
Figure weight_text(Wide part, Wide whole);
/* "19.5 Pflop". */
Figure flops_text(Wide flops);

/* block.c: --format dbcsr */
void print_block(const CountersTally *tally, Output *output);

/* report.c */
void report_counters(const CountersPlan *plan, const CountersTally *tally, Report *report);
/* Appends "99.9% on the GPU (ACC) and 0.1% on the CPU (SMM)". */
void describe_backends(Buf *out, const Products *products);

/* timers.c */
TimeSplit time_split_of(const CountersTally *tally);
/* Marks the routines that some runs do not list, and folds them into one row for --total. */
void timers_settle(const CountersPlan *plan, CountersTally *tally);
void timers_grid(const CountersPlan *plan, const CountersTally *tally, Grid *grid);
/* The heading and the findings on where the time went. Says nothing if there are no runs. */
void report_time(const CountersTally *tally, Report *report);
void report_top_routines(const CountersTally *tally, Report *report);
void report_timers(const CountersPlan *plan, const CountersTally *tally, Report *report);

/* baseline.c */
void compare_products(const CountersPlan *plan, const CountersTally *tally,
                      const CountersTally *baseline, Output *output);
void compare_timers(const CountersPlan *plan, const CountersTally *tally,
                    const CountersTally *baseline, Output *output);

#endif
