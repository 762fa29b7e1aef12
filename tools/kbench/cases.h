/* What kbench can run. A Benchmark is a function that -f names, and a Case is one with every
 * parameter settled. One table gives each parameter its option, its column and its legal values, so
 * the command line, --replay and the results agree. */
#ifndef TOOLS_KBENCH_CASES_H
#define TOOLS_KBENCH_CASES_H

#include "lib/base/figure.h"
#include "lib/tables/machine.h"
#include "tools/kbench/matrix.h"

/* In the order of a sweep: the last varies fastest. */
typedef enum {
    P_TYPE,
    P_UPLO,
    P_TRANS_A,
    P_TRANS_B,
    P_LEVEL,
    P_GRID,
    P_SIZE, /* stands for m, n and k together */
    P_M,
    P_N,
    P_K,
    P_BATCH,
    P_ALPHA,
    P_BETA,
    P_LDA,
    P_LDB,
    P_LDC,
    P_INCX,
    P_INCY,
    P_THREADS,
    PARAMETERS
} ParameterId;

#define TAKES(parameter) (1U << (parameter))

typedef struct {
    const char *option, *column;
    const char *const *choices; /* a value is an index, up to `most`; NULL for numbers */
    double least, most; /* of a whole number, which is never 0; both 0 for any real number */
} Parameter;

extern const Parameter parameters[PARAMETERS];

/* The owner frees `each`. */
typedef struct {
    double *each;
    size_t count, capacity;
} Values;

enum { CASE_LIMIT = 100000 };

bool parameter_allows(ParameterId id, double value);
/* One legal value. */
bool parameter_parse(ParameterId id, Str text, double *value);
/* Completes "takes ...". The text lasts until the next call. */
const char *parameter_describe(ParameterId id);
/* Empty for NaN, which means that a value is not set. */
Figure parameter_figure(ParameterId id, double value);

/* Replaces `values` with a list such as 5,13 or 2048:8192:2048 or 64:8192:x2. A bad one is bad
 * usage. */
void values_parse(Values *values, ParameterId id, const char *list);

typedef enum { OPERAND_A, OPERAND_B, OPERAND_C, OPERAND_X, OPERAND_Y, OPERANDS } OperandId;

/* A vector is one row, whose `ld` is its increment. An unused operand has no columns. */
typedef struct {
    size_t rows, columns, ld;
} Shape;

typedef struct {
    Shape of[OPERANDS];
    size_t depth; /* the terms in each sum, which sets the rounding error to expect */
} Shapes;

Shapes shapes_of(const Call *call);

enum {
    SPARSE = 1,         /* has a matrix, from --grid or --matrix */
    DOUBLE_FIRST = 2,   /* f64_r unless asked, as its application is */
    CONSUMES_INPUT = 4, /* a call leaves nothing that a second call could work on */
    SCALES_INPUT = 8,   /* repeated calls would end in zeros or infinities */
    PEAK = 16,
};

typedef struct {
    const char *name;
    KernelId kernel;
    unsigned takes; /* besides type and threads */
    unsigned traits;
    OperandId output;
    const char *hipblas; /* the argument columns of --format hipblas */
} Benchmark;

/* Ends with a NULL name. */
extern const Benchmark benchmarks[];

/* Whether `name` means this benchmark; "peak" means four. */
bool benchmark_is_named(const Benchmark *benchmark, Str name);

static inline bool benchmark_takes(const Benchmark *benchmark, ParameterId id)
{
    return (benchmark->takes | TAKES(P_TYPE) | TAKES(P_THREADS)) & TAKES(id);
}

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
