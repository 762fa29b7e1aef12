/* Trace: the events table of --trace. Traced calls follow each other in it with no gaps. */
#ifndef TOOLS_KBENCH_TRACE_H
#define TOOLS_KBENCH_TRACE_H

#include "kernels/kernels.h"
#include "lib/base/buf.h"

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

#endif
