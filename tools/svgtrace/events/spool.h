/* Spool: bytes that wait to be read back once, in order. Past a few megabytes they wait in a
 * nameless file in $TMPDIR. Start from {0}. A failed write or read ends the program. */
#ifndef SVGTRACE_EVENTS_SPOOL_H
#define SVGTRACE_EVENTS_SPOOL_H

#include "lib/base/buf.h"

#include <stdio.h>

typedef struct {
    Buf bytes;
    size_t taken;
    FILE *file;
} Spool;

void spool_write(Spool *spool, Str bytes);
/* Ends the writing. */
void spool_rewind(Spool *spool);
/* The next `size` bytes, or none at the end. They last until the next call. */
Str spool_read(Spool *spool, size_t size);
void spool_free(Spool *spool);

#endif
