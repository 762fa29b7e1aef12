/* Trace: the events table of --trace. Traced calls follow each other in it with no gaps. */
#ifndef TOOLS_KBENCH_TRACE_H
#define TOOLS_KBENCH_TRACE_H

#include "kernels/kernels.h"
#include "lib/io/output.h"

/* Start from trace_start(). It owns its array; the names in events must be static. */
typedef struct {
    Tracer tracer;
    struct TraceEvent *events;
    size_t count, capacity, count_before_call;
    double shift_s, end_s;
} Trace;

Trace trace_start(void);
/* Around one call. If it recorded no tasks, it becomes one event of this name. */
void trace_begin_call(Trace *trace);
void trace_end_call(Trace *trace, const char *name, double seconds);
void trace_write(const Trace *trace, Output *output);
void trace_free(Trace *trace);

#endif
