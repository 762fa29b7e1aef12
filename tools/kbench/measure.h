/* Runs one case: every impl is verified, then they take turns on the same data. */
#ifndef TOOLS_KBENCH_MEASURE_H
#define TOOLS_KBENCH_MEASURE_H

#include "tools/kbench/backend.h"

/* The events table of --trace. Traced calls follow each other in it with no gaps. */
typedef struct {
    Tracer tracer;
    Buf table; /* as CSV */
    size_t size_before_call;
    double shift_s, end_s;
} Trace;

/* It lasts until the program ends. */
Trace *trace_open(void);
/* Around one call. If it recorded no tasks, it becomes one event of this name. */
void trace_begin_call(Trace *trace);
void trace_end_call(Trace *trace, const char *name, double seconds);

typedef struct {
    int64_t samples, warm_ups;
    int64_t iterations; /* calls in a sample; 0 for as many as the clock needs */
    bool cold;
} Timing;

typedef struct {
    const Impl *impl;
    double median_s,
        spread; /* of one call; the spread is the interquartile range over the median */
    double setup_s, error;
    int64_t samples, iterations;
    double queued; /* the share of the case's time in which threads waited for a CPU */
    bool right, untuned;
    SmmPath path;
} Measurement;

/* The host memory that measure() takes for a case, apart from the back ends' own. */
double measure_bytes(const Case *c, const Timing *timing);
/* How many sets of operands, and so of sessions, it keeps. */
size_t measure_sets(const Case *c, const Timing *timing);

/* Fills in the rest of each measurement from its impl. `trace` may be NULL. False, with
 * nothing reported, if no result could be verified. */
bool measure(const Case *c, const Timing *timing, Trace *trace, Measurement *each, size_t count);

#endif
