/* The results.csv of rocprof v1, and its renamed columns in rocprofv2 and rocprofiler-compute. */
#include "tools/svgtrace/formats/all.h"
#include "tools/svgtrace/syntax/delimited.h"

static bool is_header(const Header *header, const Header *current)
{
    (void)current;
    return has_column(header, "kernel_name") && has_column(header, "gpu_id") &&
           has_column(header, "begin_ns start_timestamp") &&
           has_column(header, "end_ns end_timestamp");
}

static EventColumns columns_of(const Header *header)
{
    const int queue = any_column(header, "queue_id");
    return (EventColumns){
        any_column(header, "kernel_name"),
        NO_COLUMN,
        {{any_column(header, "begin_ns start_timestamp"), 0},
         {any_column(header, "end_ns end_timestamp"), 0},
         {NO_COLUMN, 0}},
        {{"GPU ", any_column(header, "gpu_id")}, {queue == NO_COLUMN ? NULL : " queue ", queue}}};
}

static bool recognise(Input *input)
{
    return table_recognise(input, is_header);
}

static bool read_trace(Input *input, void *job)
{
    static const Dialect dialect = {.is_header = is_header, .columns_of = columns_of};
    return delimited_read(input, &dialect, job);
}

const Format rocprof_format = {"rocprof", recognise, read_trace};
