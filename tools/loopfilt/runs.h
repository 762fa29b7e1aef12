/* Runs: a few figures for each (source, run) of a stream of loops. Start from {0}. */
#ifndef LOOPFILT_RUNS_H
#define LOOPFILT_RUNS_H

#include "lib/base/buf.h"
#include "lib/base/intern.h"
#include "lib/tables/seen_loops.h"

typedef struct {
    double coverage_pct, saved_pct; /* sums, in a ranking */
    double most_threads, serial_s;  /* of the one-thread loops that were dropped */
    size_t serial_loops;
    SeenLoops seen; /* in a ranking */
    bool pasted;    /* its loops are those of several profiles */
} Run;

typedef struct {
    Run *each;
    size_t capacity;
    Interner keys;
    Buf key;
    uint32_t last;
} Runs;

/* Zeroed at first. It lasts until the next call. */
Run *runs_find(Runs *runs, Str source, Str name);
void runs_merge(Runs *into, const Runs *from);
void runs_free(Runs *runs);

#endif
