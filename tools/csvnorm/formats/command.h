/* Command lines of the ROCm benchmarks. Results point into the arguments, or are static. */
#ifndef CSVNORM_COMMAND_H
#define CSVNORM_COMMAND_H

#include "tools/csvnorm/lines.h"

typedef struct {
    Str before;  /* a prompt, a launcher or a count, without the program's folder */
    Str library; /* hipblas, rocblas or hipblaslt */
    Str options;
} BenchCommand;

bool command_parse(Str line, BenchCommand *command);
/* Takes the next option off `*options`. The name is that of its column where it has one. */
bool command_next_option(Str *options, Str *name, Str *value);
/* Whether options end in prose that is not the shell's, as a comment or a pipe would be. */
bool has_message(Str options);
/* In scal_ex and axpy_ex, a_type is only that of alpha, and the vector has b_type. A real alpha
 * makes a complex scal_ex a csscal_ex or a zdscal_ex. This sets both right. */
void settle_ex_type(Str *function, Str *type, Str b_type);

#endif
