/* The loops table, and what fixing its loops would buy: the four remedies, the share of a run that
 * each would save, and the whole-program speed-up that follows. Shares are in percent, and NaN
 * stands for "missing". */
#ifndef LIB_TABLES_LOOPS_H
#define LIB_TABLES_LOOPS_H

#include "lib/csv/header.h"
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
    const char *name;   /* as --gain takes it */
    const char *title;  /* for people */
    LoopColumn speedup; /* the loop's own speed-up */
    const char *saved;  /* the column of the share saved */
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

/* Whether `rows` rows cover more than one run can: then they have no speed-up. Each share may have
 * been rounded up by 0.005, so 3,000 rows of perf's can reach 105%. */
static inline bool coverage_over_100(double coverage_pct, double rows)
{
    return coverage_pct - fmin(0.005 * rows, coverage_pct / 2) > 105;
}

/* Amdahl's bound: the whole program's speed-up if `serial_pct` of its run were spread over all
 * `threads`. */
static inline double gain_serial_speedup(double serial_pct, double threads)
{
    return gain_app_speedup(gain_saved_pct(serial_pct, threads));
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

/* A row is a loop if it has an id or a line. Otherwise it is a whole function. */
static inline bool is_loop(Str id, Str line_first)
{
    return id.n || line_first.n;
}

/* What a row is summed under: `function`, or for an address that has no symbol, its module in
 * brackets, as in "[libgomp.so.1]". The result may lie in `scratch`. */
Str function_or_module(Str function, Str module, Buf *scratch);

/* Whose code a row is, by its module and, for static linking, by its function's name. */
typedef enum {
    CODE_APPLICATION,
    CODE_OPENMP,
    CODE_MPI,
    CODE_BLAS,
    CODE_SYSTEM, /* libc, libm and the compilers' libraries */
    CODE_KERNEL,
    CODE_OWNERS
} CodeOwner;
extern const char *const code_owner_names[CODE_OWNERS];
CodeOwner module_owner(Str module);
CodeOwner function_owner(Str function);

static inline CodeOwner code_owner(Str module, Str function)
{
    const CodeOwner owner = module_owner(module);
    return owner == CODE_APPLICATION ? function_owner(function) : owner;
}

/* Whether shares of this event of perf's are shares of the time, as those of cycles are and those
 * of page faults are not. True for no name. */
bool event_measures_time(Str event);

/* A profile that came through a pipe has no name that tells it from another. */
static inline bool source_is_named(Str source)
{
    return source.n && !str_is(source, "stdin");
}

/* What to call such a profile, so that two are never added as one: "b.csv" if there are several
 * inputs, and "b.csv:98" for a later table in one. Empty if it needs no name. It lies in
 * header->memory. */
Str profile_name(Header *header, bool several_inputs);

#endif
