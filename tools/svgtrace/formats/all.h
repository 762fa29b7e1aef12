/* The formats that svgtrace reads. Each read() takes a Job. */
#ifndef SVGTRACE_FORMATS_ALL_H
#define SVGTRACE_FORMATS_ALL_H

#include "lib/cli/formats.h"
#include "lib/csv/table.h"

/* The first that recognises an input reads it. */
#define EACH_FORMAT(ROW)  \
    ROW(chrome_format)    \
    ROW(magma_format)     \
    ROW(slate_format)     \
    ROW(pj_dump_format)   \
    ROW(events_format)    \
    ROW(table_format)     \
    ROW(nsys_format)      \
    ROW(rocprofv3_format) \
    ROW(rocprof_format)   \
    ROW(nvprof_format)    \
    ROW(starvz_format)

#define DECLARE_FORMAT(format) extern const Format format;
EACH_FORMAT(DECLARE_FORMAT)

extern const Formats svgtrace_formats;

/* Reports a table in another of these formats above the one that `is_header` finds, where it would
 * pass for a title. */
bool is_first_table(const Input *input, HeaderTest *is_header);

#endif
