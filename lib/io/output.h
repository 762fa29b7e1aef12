/* Output: standard output, or a file that appears whole or not at all and is gzipped if its name
 * ends in .gz. A failed write ends the program with status 2. One thread writes at a time. */
#ifndef LIB_IO_OUTPUT_H
#define LIB_IO_OUTPUT_H

#include "lib/base/str.h"

typedef struct Output Output;

/* For input.c: notes an input, so that no Output replaces it. */
void output_spare(int descriptor);

/* NULL or "-" is standard output. `path` must outlive the Output. */
Output *output_open(const char *path);
/* On a terminal, control characters other than tab and line end are escaped. */
void output_write(Output *output, Str text);
void output_flush(Output *output);
/* Publishes the file, unless bad input has been reported by then. Frees the Output. */
void output_close(Output *output);

bool output_is_terminal(const Output *output);
/* The columns that text for people should fit: the window's, or $COLUMNS, or 0 for no limit. */
size_t output_width(const Output *output);

#endif
