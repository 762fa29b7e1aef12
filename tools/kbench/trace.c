#include "tools/kbench/measure.h"

#include "lib/base/memory.h"
#include "lib/csv/csv.h"
#include "lib/tables/events.h"

#include <omp.h>

static void record(Tracer *tracer, const char *lane, int index, const char *task, double start_s,
                   double end_s)
{
    Trace *trace = (Trace *)tracer;
    const Figure start = figure_count(llround((start_s + trace->shift_s) * 1e9));
    const Figure end = figure_count(llround((end_s + trace->shift_s) * 1e9));
    Buf numbered = {0};
    buf_printf(&numbered, "%s %d", lane, index);
    const Str cells[EVENT_COLUMNS] = {[EVENT_LANE] = buf_str(&numbered),
                                      [EVENT_NAME] = str_of(task),
                                      [EVENT_CLASS] = str_of(task),
                                      [EVENT_START_NS] = figure_str(&start),
                                      [EVENT_END_NS] = figure_str(&end)};
#pragma omp critical(trace)
    {
        csv_write(&trace->table, cells, EVENT_COLUMNS);
        trace->end_s = fmax(trace->end_s, end_s + trace->shift_s);
    }
    buf_free(&numbered);
}

Trace *trace_open(void)
{
    Trace *trace = allocate_lasting(1, sizeof *trace);
    trace->tracer.record = record;
    csv_write(&trace->table, event_columns, EVENT_COLUMNS);
    return trace;
}

void trace_begin_call(Trace *trace)
{
    trace->size_before_call = trace->table.n;
    trace->shift_s = trace->end_s - omp_get_wtime();
}

void trace_end_call(Trace *trace, const char *name, double seconds)
{
    const double start_s = trace->end_s - trace->shift_s;
    if (trace->table.n == trace->size_before_call)
        record(&trace->tracer, "thread", 0, name, start_s, start_s + seconds);
}
