/* CP2K's logs: the facts of each run, its DBCSR statistics and its T I M I N G table. */
#ifndef FLOPSUM_FORMATS_CP2K_H
#define FLOPSUM_FORMATS_CP2K_H

#include "lib/base/figure.h"
#include "lib/io/input.h"

enum { CP2K_ROW_LIMIT = 100000 }; /* shapes in one block, and routines in one table */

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

/* m, n or k as it is printed: digits, or asterisks if they are too many. */
typedef struct {
    char text[15];
    uint8_t n;
} PrintedSize;

typedef struct {
    PrintedSize size[3];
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

/* The lines of DBCSR's block. Totals are exact; their split is exact, or else as printed. */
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

/* Seconds, as the average and the maximum over the ranks. */
typedef enum { TIME_SELF, TIME_SELF_MAX, TIME_TOTAL, TIME_TOTAL_MAX, TIMES } TimeKind;

typedef struct {
    size_t name_start, name_size; /* in the run's `names` */
    int64_t calls;                /* -1: too many to print */
    Fixed time[TIMES];
} Routine;

/* What the header says of a run. The first three are in every whole header. */
typedef enum {
    FACT_VERSION,
    FACT_RANKS,
    FACT_THREADS,
    FACT_NODES,
    FACT_PROJECT,
    FACT_ATOMS,
    FACTS
} Fact;

/* It belongs to the reader, which reuses it for the next run. */
typedef struct {
    Figure facts[FACTS]; /* empty if the log does not say */
    bool started;        /* the log has its start, and not just its tables */
    bool gpu, non_square, has_statistics, has_timing;
    size_t unconverged; /* SCF runs */
    Statistics statistics;
    Routine *routines;
    size_t routine_count, routine_capacity;
    Buf names;
    Fixed message_time; /* before CP2K 5, MPI is timed in a table of its own */
} Cp2kRun;

static inline Str routine_name(const Cp2kRun *run, const Routine *routine)
{
    return (Str){run->names.p + routine->name_start, routine->name_size};
}

typedef struct {
    /* Called for each run that has statistics or timings. `last`: the log has ended well. */
    bool (*take)(void *job, const Cp2kRun *run, bool last);
    void *job;
    bool wants_routines; /* else a run lists none */
    size_t abandoned;    /* counts the starts that have neither */
} Cp2kReading;

bool cp2k_recognise(Input *input);
bool cp2k_read(Input *input, Cp2kReading *reading);

#endif
