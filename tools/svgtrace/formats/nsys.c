/* The trace reports of nsys stats: cuda_gpu_trace, cuda_api_trace and nvtx_pushpop_trace. */
#include "tools/svgtrace/formats/all.h"

static const ColumnSpec on_gpu[] = {
    {SPAN_NAME, "name", REQUIRED, NULL}, {SPAN_START, "start", REQUIRED | TIMED, NULL},
    {SPAN_END, "end", TIMED, NULL},      {SPAN_DURATION, "duration", REQUIRED | TIMED, NULL},
    {SPAN_LANE, "device", SHARED, ""},   {SPAN_LANE_2, "strm", REQUIRED | SHARED, " stream "},
};

static const ColumnSpec on_host[] = {
    {SPAN_NAME, "name", REQUIRED, NULL},    {SPAN_START, "start", REQUIRED | TIMED, NULL},
    {SPAN_END, "end", TIMED, NULL},         {SPAN_DURATION, "duration", REQUIRED | TIMED, NULL},
    {SPAN_LANE, "pid", SHARED, "Process "}, {SPAN_LANE_2, "tid", REQUIRED | SHARED, " thread "},
};

/* Captured output has these between two reports. */
static bool is_furniture(void *job, const Header *header, Str line)
{
    (void)job, (void)header;
    return str_starts(line, "Processing [") || str_starts(line, "NOTICE:") ||
           str_starts(line, "SKIPPED:") || str_starts(line, "** ");
}

static const Dialect dialect = {{COLUMN_SPECS(on_gpu), COLUMN_SPECS(on_host)},
                                .is_furniture = is_furniture};
DELIMITED_FORMAT(nsys_format, "nsys", dialect);
