/* The formats that svgtrace reads. Each read() takes a Job. */
#ifndef SVGTRACE_FORMATS_ALL_H
#define SVGTRACE_FORMATS_ALL_H

#include "lib/cli/formats.h"
#include "lib/csv/table.h"

extern const Format chrome_format, magma_format, slate_format, pj_dump_format, events_format,
    rocprofv3_format, rocprof_format, nsys_format, nvprof_format, starvz_format, table_format;

extern const Formats svgtrace_formats;

/* Reports a table in another of these formats above the one that `is_header` finds, where it would
 * pass for a title. */
bool is_first_table(const Input *input, HeaderTest *is_header);

#endif
