/* The parameters of a case. One table gives each its option, its column and its legal values, so
 * the command line, --replay and the results agree. */
#ifndef TOOLS_KBENCH_PARAMETERS_H
#define TOOLS_KBENCH_PARAMETERS_H

#include "lib/base/figure.h"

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

#endif
