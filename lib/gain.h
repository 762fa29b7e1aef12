/* What fixing loops would buy: the four remedies, the share of a run that each would save, and the
 * whole-program speed-up that follows. Shares are in percent, and NaN stands for "missing". */
#ifndef LIB_GAIN_H
#define LIB_GAIN_H

#include "lib/schema.h"

#include <math.h>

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
static inline bool gain_overfull(double coverage_pct)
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
