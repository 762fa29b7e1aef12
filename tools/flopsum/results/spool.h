/* Spool: text that threads write in any order, kept in a temporary file and read back in the order
 * of the input. */
#ifndef FLOPSUM_RESULTS_SPOOL_H
#define FLOPSUM_RESULTS_SPOOL_H

#include "lib/base/buf.h"

#include <stdio.h>

typedef struct {
    uint64_t line, offset;
    uint32_t file, size;
} SpoolPiece;

/* Start from {0}. A failed write or read ends the program. */
typedef struct {
    FILE *file;
    uint64_t size;
} Spool;

/* Some of a Spool's pieces. Start from {0}, and free `each`. */
typedef struct {
    SpoolPiece *each;
    size_t count, capacity;
} SpoolIndex;

/* Any thread may call it, with an index of its own. `file` and `line` place the text. */
void spool_add(Spool *spool, SpoolIndex *index, size_t file, uint64_t line, Str text);
void spool_merge(SpoolIndex *into, const SpoolIndex *from);
void spool_sort(SpoolIndex *index);
void spool_read(const Spool *spool, const SpoolPiece *piece, Buf *text);
void spool_free(Spool *spool);

#endif
