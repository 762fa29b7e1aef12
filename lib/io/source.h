/* The bytes under an Input: a descriptor or memory, through zlib when they start as gzip does.
 * For input.c only. */
#ifndef LIB_IO_SOURCE_H
#define LIB_IO_SOURCE_H

#include "lib/base/str.h"

typedef struct Source Source;

/* Takes over `descriptor`, or reads the caller's `memory` if it is -1. */
Source *source_open(int descriptor, Str memory);
/* Gives less than `size` only at the end or on a fault. */
size_t source_read(Source *source, char *to, size_t size);
/* What went wrong, or NULL. */
const char *source_fault(const Source *source);
bool source_waits(const Source *source);
void source_show_progress(const Source *source, const char *name);
void source_close(Source *source);

#endif
