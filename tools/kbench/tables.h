/* Tables: what kbench writes. That is the results table, or hipblas-bench's layout, and the tables
 * of --counters and --trace. */
#ifndef TOOLS_KBENCH_TABLES_H
#define TOOLS_KBENCH_TABLES_H

#include "lib/base/groups.h"
#include "lib/cli/output_row.h"
#include "lib/cli/writer.h"
#include "tools/kbench/settings.h"

typedef struct {
    const Settings *settings;
    Output *results_file, *counters_file, *trace_file; /* the last two may be NULL */
    Writer *writer;                                    /* NULL for --format hipblas */
    OutputColumns columns;
    OutputRow row;
    Groups shapes; /* smm's timed multiplies, as DBCSR would count them */
    bool used_gpu;
    Trace *trace; /* NULL without --trace */
} Tables;

/* It lasts until the program ends, and so must the settings. */
Tables *tables_open(const Settings *settings);
void tables_add(Tables *tables, const Case *c, const Measurement *measurement);
void tables_close(Tables *tables);

#endif
