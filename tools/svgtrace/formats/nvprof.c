/* nvprof --print-gpu-trace --csv. The row under the header holds each column's unit. */
#include "tools/svgtrace/formats/all.h"

static const ColumnSpec on_gpu[] = {
    {SPAN_NAME, "name", REQUIRED, NULL},
    {SPAN_START, "start", REQUIRED, NULL},
    {SPAN_DURATION, "duration", REQUIRED, NULL},
    {SPAN_LANE, "device", REQUIRED | SHARED, ""},
    {SPAN_LANE_2, "stream", REQUIRED | SHARED, " stream "},
};

/* The profiler's own lines start with ==, and the program's output can be mixed in. That has few
 * commas, and a space after them. */
static bool is_furniture(void *job, const Header *header, Str line)
{
    enum { IN_A_TABLE = 2 };
    (void)job;
    size_t separators = 0, tight = 0;
    for (size_t i = 0; i < line.n; i++) {
        separators += line.p[i] == header->separator;
        tight += line.p[i] == header->separator && i + 1 < line.n && line.p[i + 1] != ' ' &&
                 !(i && is_digit(line.p[i - 1]) && is_digit(line.p[i + 1]));
    }
    return str_starts(line, "==") || (line.n && !is_digit(*line.p) && tight < IN_A_TABLE &&
                                      separators < header->names.count / 2);
}

static const Dialect dialect = {
    {COLUMN_SPECS(on_gpu)}, .unit = UNIT_IN_NEXT_ROW, .is_furniture = is_furniture};
DELIMITED_FORMAT(nvprof_format, "nvprof", dialect);
