/* Finds the header of a table whose columns are not known, by the shape of the lines below it. */
#ifndef CSVNORM_GUESS_H
#define CSVNORM_GUESS_H

#include "lib/io/input.h"

/* The number of lines above the header, or -1 if no table starts in input_head(). */
int lines_above_header(const Input *input);

/* A line or cell such as "-----+----" or ":--". */
bool is_rule(Str text);

#endif
