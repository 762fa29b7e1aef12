/* Selection: the options that choose and rank loops. Its texts point into argv. */
#ifndef LOOPFILT_SELECTION_H
#define LOOPFILT_SELECTION_H

#include "lib/cli/options.h"
#include "lib/tables/loops.h"

#include <math.h>

/* A number that was not given is NaN. */
typedef struct {
    double min_cov, max_vec, cumulative, total_time;
    const char *levels; /* comma-separated, or NULL */
    Pattern *function;
    TextList files, modules, runs;
    const Remedy *gain;
    bool watch_serial; /* say so if --min-cov drops serial loops */
} Selection;

#define SELECT_ALL                                                           \
    {                                                                        \
        .min_cov = NAN, .max_vec = NAN, .cumulative = NAN, .total_time = NAN \
    }

/* Tests the texts of a loop, by LoopColumn. Several threads may call it. */
bool selection_keeps_text(const Selection *selection, const Str *cell, Buf *scratch);

#endif
