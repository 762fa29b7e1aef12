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
    int kl, ku, nnz, threads, time_step_us, extra;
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

typedef struct {
    Work work;  /* of one call */
    Fixed time; /* of one call, in microseconds; 0 if not timed */
    Wide calls; /* NO_COUNT unless the row is from a call log */
    const Routine *routine;
    const ElementType *type;
    double finer_us; /* where the rate has more digits than the time, or there is none; else 0 */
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

/* The best figure for the time of one call; 0 if not timed. */
double result_us(const Result *result);
/* The least time that the roofline allows one call; 0 if it sets no bound. */
double result_bound_us(ResultReader *reader, const Limits *limits, const ResultColumns *columns,
                       const Row *row, const Result *result);
/* Appends why the row is flagged. */
void result_explain(Buf *out, const Limits *limits, const ResultColumns *columns, const Row *row,
                    const Result *result);

/* A cell by name, from its column or from `extra`. It may lie in `scratch`. */
Str result_cell(const Row *row, const char *name, Buf *scratch);

#endif
