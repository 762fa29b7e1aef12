/* rocprofv3's kernel, memory-copy and API traces. */
#include "tools/svgtrace/formats/all.h"

// clang-format off
#define NAME_AND_TIMES \
    {SPAN_NAME, "kernel_name direction function operation", REQUIRED, NULL}, \
    {SPAN_START, "start_timestamp", REQUIRED, NULL}, \
    {SPAN_END, "end_timestamp", REQUIRED, NULL}
// clang-format on

static const ColumnSpec kernels[] = {
    NAME_AND_TIMES,
    {SPAN_LANE, "agent_id", REQUIRED | SHARED, "Agent "},
    {SPAN_LANE_2, "stream_id", SHARED, " stream "},
    {SPAN_LANE_2, "queue_id", SHARED, " queue "},
};

static const ColumnSpec copies[] = {
    NAME_AND_TIMES,
    {SPAN_LANE, "source_agent_id", REQUIRED | SHARED, "Copy from agent "},
    {SPAN_LANE_2, "destination_agent_id", SHARED, " to agent "},
    {SPAN_LANE_3, "stream_id", SHARED, " stream "},
};

static const ColumnSpec calls[] = {
    NAME_AND_TIMES,
    {SPAN_LANE, "process_id", SHARED, "Process "},
    {SPAN_LANE_2, "thread_id", REQUIRED | SHARED, " thread "},
};

/* A table of counters repeats each dispatch, once for each counter. */
static const Dialect dialect = {{COLUMN_SPECS(kernels), COLUMN_SPECS(copies), COLUMN_SPECS(calls)},
                                .unless = "counter_name",
                                .unit = UNIT_NS};
DELIMITED_FORMAT(rocprofv3_format, "rocprofv3", dialect);
