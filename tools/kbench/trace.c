#include "tools/kbench/trace.h"

#include "lib/base/figure.h"
#include "lib/base/memory.h"
#include "lib/csv/csv.h"
#include "lib/tables/events.h"
#include "lib/tables/kinds.h"

#include <math.h>
#include <omp.h>

typedef struct TraceEvent {
    const char *lane, *task;
    int index;
    double start_s, end_s;
} TraceEvent;

static void record(Tracer *tracer, const char *lane, int index, const char *task, double start_s,
                   double end_s)
{
    Trace *trace = (Trace *)tracer;
#pragma omp critical(trace)
    {
        RESERVE(trace->events, trace->capacity, trace->count + 1);
        trace->events[trace->count++] =
            (TraceEvent){lane, task, index, start_s + trace->shift_s, end_s + trace->shift_s};
        trace->end_s = fmax(trace->end_s, end_s + trace->shift_s);
    }
}

Trace trace_start(void)
{
    return (Trace){.tracer = {record}};
}

void trace_begin_call(Trace *trace)
{
    trace->count_before_call = trace->count;
    trace->shift_s = trace->end_s - omp_get_wtime();
}

void trace_end_call(Trace *trace, const char *name, double seconds)
{
    const double start_s = trace->end_s - trace->shift_s;
    if (trace->count == trace->count_before_call)
        record(&trace->tracer, "thread", 0, name, start_s, start_s + seconds);
}

void trace_write(const Trace *trace, Output *output)
{
    Buf text = {0}, lane = {0};
    csv_write(&text, event_columns, EVENT_COLUMNS);
    for (size_t i = 0; i < trace->count; i++) {
        const TraceEvent *event = &trace->events[i];
        const Figure start = figure_count(llround(event->start_s * 1e9));
        const Figure end = figure_count(llround(event->end_s * 1e9));
        lane.n = 0;
        buf_printf(&lane, "%s %d", event->lane, event->index);
        const Str cells[EVENT_COLUMNS] = {buf_str(&lane), str_of(event->task), str_of(event->task),
                                          figure_str(&start), figure_str(&end)};
        csv_write(&text, cells, EVENT_COLUMNS);
    }
    output_write(output, buf_str(&text));
    buf_free(&text);
    buf_free(&lane);
}

void trace_free(Trace *trace)
{
    free(trace->events);
}
