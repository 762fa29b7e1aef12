/* Results: prints measurements as the results table, or in hipblas-bench's layout. */
#ifndef TOOLS_KBENCH_RESULTS_H
#define TOOLS_KBENCH_RESULTS_H

#include "lib/cli/writer.h"
#include "tools/kbench/settings.h"

/* The settings and the output must outlive it. */
typedef struct {
    const Settings *settings;
    Output *output;
    Writer *writer; /* NULL for --format hipblas */
} Results;

Results results_open(const Settings *settings, Output *output);
void results_add(const Results *results, const Case *c, const Measurement *measurement);
void results_close(const Results *results);

#endif
