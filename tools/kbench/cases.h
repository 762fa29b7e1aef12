/* Case: one function with every parameter settled. Cases makes them from lists of values. */
#ifndef TOOLS_KBENCH_CASES_H
#define TOOLS_KBENCH_CASES_H

#include "lib/tables/machine.h"
#include "tools/kbench/benchmarks.h"
#include "tools/kbench/matrix.h"

typedef struct {
    const Benchmark *benchmark;
    double value[PARAMETERS]; /* NaN where one does not apply */
    const Matrix *matrix;     /* from --matrix, or NULL */
    const char *source;       /* the table that it is replayed from, or NULL */
    uint64_t line;
    double calls, log_flops; /* how often a replayed log makes this call, and all its work; or 0 */
} Case;

/* How much work the peak loops need to fill a device. */
typedef struct {
    size_t fmas;
    size_t footprint[LEVELS]; /* in bytes; 0 for a level that is not measured */
    size_t traffic;           /* the bytes that a call's sweeps add up to */
} PeakSizes;

/* Start from {0}. It owns its array. */
typedef struct {
    Case *each;
    size_t count, capacity;
    const PeakSizes *peaks; /* NULL for the host's */
} Cases;

/* With no parameter set. */
Case case_blank(const Benchmark *benchmark);

/* Adds `base` once for each combination of the values in `lists`, which replace its own. What is
 * then still unset gets its default. Reports a case that is not legal. */
bool cases_sweep(Cases *cases, const Case *base, const Values *lists);

static inline Precision case_precision(const Case *c)
{
    return (Precision)c->value[P_TYPE];
}

static inline size_t element_bytes(Precision precision)
{
    return precision == F32 ? sizeof(float) : sizeof(double);
}

/* Its sizes and scalars, with no operands. */
Call case_call(const Case *c);
/* The entries of its sparse matrix, or 0. */
size_t case_nnz(const Case *c);
Work case_work(const Case *c);
/* Whether its alpha lets a BLAS skip that work, so that a rate would mean nothing. */
bool case_is_trivial(const Case *c);
/* Such as "syr2 f64_r n=2048", for messages. The text lasts until the next call. */
const char *case_label(const Case *c);

#endif
