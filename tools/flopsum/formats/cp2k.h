/* CP2K's logs: the facts of each run, its DBCSR statistics and its T I M I N G table. */
#ifndef FLOPSUM_FORMATS_CP2K_H
#define FLOPSUM_FORMATS_CP2K_H

#include "lib/base/figure.h"
#include "lib/io/input.h"
#include "tools/flopsum/counters/statistics.h"

enum { CP2K_ROW_LIMIT = 100000 }; /* shapes in one block, and routines in one table */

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
    bool gpu, non_square;
    size_t unconverged; /* SCF runs */
    bool has_statistics, has_timing;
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
