/* The loops table, and what fixing its loops would buy: the four remedies, the share of a run that
 * each would save, and the whole-program speed-up that follows. Shares are in percent, and NaN
 * stands for "missing". */
#ifndef LIB_TABLES_LOOPS_H
#define LIB_TABLES_LOOPS_H

#include "lib/tables/kinds.h"

#include <math.h>

typedef enum {
    LOOP_SOURCE,
    LOOP_RUN,
    LOOP_ID,
    LOOP_MODULE,
    LOOP_FILE,
    LOOP_LINE_FIRST,
    LOOP_LINE_LAST,
    LOOP_FUNCTION,
    LOOP_LEVEL,
    LOOP_COVERAGE_PCT,
    LOOP_INCL_COVERAGE_PCT,
    LOOP_TIME_S,
    LOOP_MAX_THREAD_TIME_S,
    LOOP_THREADS,
    LOOP_VEC_RATIO_PCT,
    LOOP_VEC_LEN_USE_PCT,
    LOOP_SPEEDUP_NO_SCALAR_INT,
    LOOP_SPEEDUP_FP_VEC,
    LOOP_SPEEDUP_FULL_VEC,
    LOOP_SPEEDUP_BALANCE,
    LOOP_STRIDE_0,
    LOOP_STRIDE_1,
    LOOP_STRIDE_N,
    LOOP_STRIDE_UNKNOWN,
    LOOP_STRIDE_INDIRECT,
    LOOP_COLUMNS
} LoopColumn;
extern const Str loop_columns[LOOP_COLUMNS];

typedef struct {
    const char *name;        /* as --gain takes it */
    const char *title;       /* for people */
    LoopColumn speedup;      /* the loop's own speed-up */
    const char *saved;       /* the column of the share saved */
    const char *app_speedup; /* the column of the whole-program speed-up */
} Remedy;

enum { REMEDY_COUNT = 4 };
#define REMEDY_CHOICES "no_scalar_int|fp_vec|full_vec|balance"
/* In the order of REMEDY_CHOICES. */
extern const Remedy remedies[REMEDY_COUNT];

/* The share of the run that a loop would save. NaN if the speed-up is missing or not positive. */
static inline double gain_saved_pct(double coverage_pct, double speedup)
{
    return speedup > 0 ? coverage_pct - coverage_pct / speedup : NAN;
}

/* Amdahl's law. NaN if nothing of the run would be left. */
double gain_app_speedup(double saved_pct);
/* The saving that gives 80% of the speed-up gained by saving `saved_pct`. */
double gain_most_pct(double saved_pct);

/* Whether a run's coverage is more than rounding explains: then it has no speed-up. */
static inline bool coverage_over_100(double coverage_pct)
{
    return coverage_pct > 105;
}

/* A loop is serial if one thread ran it, in a run whose widest loop had several. */
static inline bool is_one_thread(double threads)
{
    return threads == 1;
}

static inline bool is_threaded_run(double most_threads)
{
    return most_threads > 1;
}

/* The start of `function` that names its parent, without what compilers add to outlined and cloned
 * code: relax.omp_outlined.28 and relax._omp_fn.0 are both relax. */
Str function_parent(Str function);

#endif
