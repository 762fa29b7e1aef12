/* The results.csv of rocprof v1, and its renamed columns in rocprofv2 and rocprofiler-compute. */
#include "tools/svgtrace/formats/all.h"

static const ColumnSpec kernels[] = {
    {SPAN_NAME, "kernel_name", REQUIRED, NULL},
    {SPAN_START, "begin_ns start_timestamp", REQUIRED, NULL},
    {SPAN_END, "end_ns end_timestamp", REQUIRED, NULL},
    {SPAN_LANE, "gpu_id", REQUIRED | SHARED, "GPU "},
    {SPAN_LANE_2, "queue_id", SHARED, " queue "},
};

static const Dialect dialect = {{COLUMN_SPECS(kernels)}, .unit = UNIT_NS};
DELIMITED_FORMAT(rocprof_format, "rocprof", dialect);
