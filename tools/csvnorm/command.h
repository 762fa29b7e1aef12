/* Command lines of the ROCm benchmarks, and routine names that carry a precision letter.
 * Results point into the arguments, or are static. */
#ifndef CSVNORM_COMMAND_H
#define CSVNORM_COMMAND_H

#include "lib/base/str.h"

typedef struct {
    Str before;  /* a prompt, a launcher or a count, without the program's folder */
    Str library; /* hipblas, rocblas or hipblaslt */
    Str options;
} BenchCommand;

/* `line` needs a scan's slack. */
bool command_parse(Str line, BenchCommand *command);
/* Takes the next option off `*options`. The name is that of its column where it has one. */
bool command_next_option(Str *options, Str *name, Str *value);

#endif
