/* Statistics: the lines of DBCSR's statistics block, read from a log or worked out from counters.
 * Totals are exact; a line's split over the back ends is either exact or as printed.
 * Start from {0}. It owns its shapes. */
#ifndef FLOPSUM_COUNTERS_STATISTICS_H
#define FLOPSUM_COUNTERS_STATISTICS_H

#include "lib/base/buf.h"
#include "lib/base/number.h"

typedef enum {
    BACKEND_BLAS,
    BACKEND_SMM,
    BACKEND_ACC,
    BACKEND_CPU, /* BLAS or SMM: CP2K 2.5 and 2.6 print their sum */
    BACKEND_UNKNOWN,
    BACKENDS,
    PRINTED_BACKENDS = BACKEND_CPU,
} Backend;

/* blas, smm, acc, cpu and the empty text. */
extern const Str backend_names[BACKENDS];

/* Whether `on` tells how much `backend`, one of the printed three, did. */
static inline bool backend_is_known(const Wide on[BACKENDS], size_t backend)
{
    return !on[BACKEND_UNKNOWN] && (backend == BACKEND_ACC || !on[BACKEND_CPU]);
}

typedef struct {
    int64_t total;
    int64_t on[BACKENDS];        /* these add up to the total */
    float pct[PRINTED_BACKENDS]; /* NaN where unknown */
    bool present;
} Counter;

/* From exact parts, whose sum must fit. The percentages are DBCSR's, in single precision. */
Counter counter_of_parts(const Wide on[BACKENDS]);
/* From printed percentages. The parts are the nearest whole numbers, which are the true ones for
 * totals below 1,000. */
void counter_set_shares(Counter *counter, int64_t total, const float pct[PRINTED_BACKENDS]);

enum { SIZE_TOO_WIDE = -1 }; /* printed as asterisks */

typedef struct {
    int64_t size[3];   /* m, n, k */
    int64_t unit;      /* 2mnk, or 0 if the sizes do not give it */
    Counter multiples; /* of the unit: matmuls, or flops if there is no unit */
    bool untuned;
} Shape;

static inline int64_t shape_flops(const Shape *shape)
{
    return shape->multiples.total * (shape->unit ? shape->unit : 1);
}

/* The lines below the shapes, in the order of the newest layout. */
typedef enum {
    LINE_MIXED_FLOPS,
    LINE_FLOPS,
    LINE_MAX_FLOPS,
    LINE_MIXED_MATMULS,
    LINE_MATMULS,
    LINE_STACKS,
    TOTAL_LINES,
} TotalLine;

extern const Str total_labels[TOTAL_LINES];
#define AVERAGE_LABEL "average stack size"
#define BOUND_LABEL "(at most)"

typedef struct {
    Shape *shapes;
    size_t count, capacity;
    Counter totals[TOTAL_LINES];
    float average[PRINTED_BACKENDS]; /* NaN where unknown, infinite where too wide */
    bool has_average;
    bool max_is_bound;  /* flops max/rank is a sum over several runs */
    bool marks_untuned; /* the layout has the (*) column */
    bool mixed_rounded; /* CP2K 4.1 gives the mixed flops only through a rounded total */
} Statistics;

/* Appends the block in the newest layout. What is unknown is left blank, or left out. */
void statistics_print(Buf *out, const Statistics *statistics);

#endif
