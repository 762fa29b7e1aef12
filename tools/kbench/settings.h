/* Settings: kbench's command line. It lasts until the program ends. */
#ifndef TOOLS_KBENCH_SETTINGS_H
#define TOOLS_KBENCH_SETTINGS_H

#include "lib/cli/options.h"
#include "tools/kbench/measure.h"

typedef struct {
    Common common;
    const char *functions, *backends, *isa, *counters, *trace; /* NULL if not given */
    TextList libraries, matrices;
    Values lists[PARAMETERS];
    Timing timing;
    int64_t device;
    bool replay;
    /* These only change --format hipblas. */
    bool log_function_name, log_datatype;
    int64_t log_error;
} Settings;

/* Bad usage ends the program. */
Settings *settings_parse(int argc, char **argv);

#endif
