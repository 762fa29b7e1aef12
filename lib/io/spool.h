/* Spool: bytes that wait to be read back. Past a few megabytes they wait in a nameless file in
 * $TMPDIR. Start from {0}, in lasting memory. A failed write or read ends the program. */
#ifndef LIB_IO_SPOOL_H
#define LIB_IO_SPOOL_H

#include "lib/base/buf.h"

typedef struct {
    uint64_t size; /* of all that was appended */
    /* The rest is private. */
    Buf window; /* the bytes from `window_at` on: the newest, or those last fetched */
    uint64_t window_at;
    int descriptor; /* 0 until there is a file */
    bool unsaved;   /* the window is not in the file yet */
} Spool;

/* Any thread may call it. Returns the offset of the bytes. */
uint64_t spool_append(Spool *spool, Str bytes);
/* After the last append. The bytes last until the next call, and are fewer at the end. Rising
 * offsets are fastest. */
Str spool_fetch(Spool *spool, uint64_t offset, size_t size);

#endif
