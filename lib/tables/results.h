/* The results table. A Result is one row, with its work by the common model and what is wrong with
 * it: every tool asks here whether a row counts. It points into the row. */
#ifndef LIB_TABLES_RESULTS_H
#define LIB_TABLES_RESULTS_H

#include "lib/csv/row.h"
#include "lib/tables/machine.h"
#include "lib/tables/totals.h"

typedef enum {
    RESULT_SOURCE,
    RESULT_LINE,
    RESULT_PRODUCER,
    RESULT_DEVICE,
    RESULT_FUNCTION,
    RESULT_TYPE,
    RESULT_IMPL,
    RESULT_M,
    RESULT_N,
    RESULT_K,
    RESULT_BATCH,
    RESULT_UPLO,
    RESULT_TRANS_A,
    RESULT_TRANS_B,
    RESULT_SIDE,
    RESULT_DIAG,
    RESULT_CALLS,
    RESULT_TIME_US,
    RESULT_GFLOPS,
    RESULT_GBPS,
    RESULT_ERROR,
    RESULT_STATUS,
    RESULT_COLUMNS
} ResultColumn;
extern const Str result_columns[RESULT_COLUMNS];
/* The first of these that a table has is its time. */
#define TIME_COLUMNS "time_us time_s time_ms time_ns"

/* The canonical spelling, so that `syr2,d`, `SYR2,f64_r` and `dsyr2,` are one routine. Results lie
 * in the arguments or are static. */
TypedName spell_routine(Str function, Str type, Buf *scratch);
Str spell_type(Str type);
/* uplo, trans_a and the like: Lower, notrans and Non-unit all go by a capital first letter. */
static inline Str spell_flag(Str flag)
{
    static const char capitals[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return flag.n && is_letter(*flag.p) ? (Str){capitals + (to_lower(*flag.p) - 'a'), 1} : flag;
}

/* What rows are held to. A peak is 0 if it was not given. */
typedef struct {
    double peak_gflops, peak_gbps;
    double max_error; /* 0: by the row's type */
    Machine machine;
} Limits;

static inline bool limits_have_roofline(const Limits *limits)
{
    return limits->peak_gflops > 0 || limits->peak_gbps > 0 || limits->machine.count;
}

/* Where the columns are under one header. */
typedef struct {
    int at[RESULT_COLUMNS];
    int time_shift; /* at[RESULT_TIME_US] may be time_s or the like: its unit is 10^this us */
    int kl, ku, nnz, nrhs, threads, extra;
    RowLabels labels;
    bool has_shape;  /* some column besides n that a model may need */
    bool has_claims; /* a rate or an error to check */
} ResultColumns;

ResultColumns result_columns_in(Names names);

typedef enum {
    FAULT_FAILED,
    FAULT_INVALID,
    FAULT_LARGE_ERROR,
    FAULT_OVER_PEAK_GFLOPS,
    FAULT_OVER_PEAK_GBPS,
    /* These two leave the row in the totals, since no total uses a misprinted rate. */
    FAULT_MISPRINTED_GFLOPS,
    FAULT_MISPRINTED_GBPS,
    FAULTS
} Fault;
enum { EXCLUDING_FAULTS = (1 << FAULT_MISPRINTED_GFLOPS) - 1 };

typedef enum { COUNT_FLOPS, COUNT_BYTES } CountKind;
extern const char *const rate_units[2]; /* "GFLOP/s" and "GB/s" */

typedef struct {
    Work work;  /* of one call, by the common model */
    Fixed time; /* of one call, in microseconds; 0 if not timed */
    Wide calls; /* NO_COUNT unless the row is from a call log */
    const Routine *routine;
    const ElementType *type;
    double finer_us; /* where the rate has more digits than the time, or there is none; else 0 */
    double bound_us; /* the least that the roofline allows one call; 0 if it sets no bound */
    double
        own_rates[2]; /* by CountKind: the row's gflops and gbps where no model gives them; or 0 */
    Problem problem;
    unsigned faults; /* a bit for each Fault */
    bool aggregate;
} Result;

/* What the name of a routine or a type stands for. */
typedef struct {
    uint64_t start; /* its first bytes */
    size_t size;
    const Routine *routine, *sparse_routine;
    const ElementType *type, *lettered_type; /* the second is that of the d in dgemm */
    char name[24];
} Meaning;

/* The names met lately. The slot past the end holds one that is not kept. */
enum { GLOSSARY_SLOTS = 512 };
typedef struct {
    Meaning slots[GLOSSARY_SLOTS + 1];
    size_t count;
} Glossary;

/* Start from {0}, and free `scratch`. */
typedef struct {
    Glossary glossary;
    Buf scratch;
} ResultReader;

/* Reports a cell that cannot be read. */
bool results_read(ResultReader *reader, const Limits *limits, const ResultColumns *columns,
                  const Row *rows, size_t count, Result *results);

/* Whether a row is one measurement that can be believed. No other is totalled, compared or drawn.
 */
static inline bool result_counts(const Result *result)
{
    return !result->aggregate && !(result->faults & EXCLUDING_FAULTS);
}

/* The best figure for the time of one call; 0 if not timed. */
double result_us(const Result *result);
/* GFLOP/s or GB/s: by the common model, or else the row's own; NaN if there is neither. */
double result_rate(const Result *result, CountKind kind);
/* Appends why the row is flagged. */
void result_explain(Buf *out, const Limits *limits, const ResultColumns *columns, const Row *row,
                    const Result *result);

/* A cell by name, from its column or from `extra`. It may lie in `scratch`. */
Str result_cell(const Row *row, const char *name, Buf *scratch);

#endif
