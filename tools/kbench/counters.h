/* Counters: the table of --counters, which counts smm's timed multiplies as DBCSR would. */
#ifndef TOOLS_KBENCH_COUNTERS_H
#define TOOLS_KBENCH_COUNTERS_H

#include "tools/kbench/measure.h"

/* Start from {0}. It owns its array. */
typedef struct {
    struct ShapeCount *shapes;
    size_t count, capacity;
    bool gpu;
} Counters;

void counters_add(Counters *counters, const Case *c, const Measurement *measurement);
void counters_write(const Counters *counters, Output *output);
void counters_free(Counters *counters);

#endif
