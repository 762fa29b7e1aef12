/* Backlog: a log's rows, waiting to be put into groups. Most logs hold one run, in which no key
 * repeats, so grouping its rows before they reach the whole tally would only hash them twice.
 * Start from {0}. It owns copies of the rows and their keys. */
#ifndef FLOPSUM_COUNTERS_BACKLOG_H
#define FLOPSUM_COUNTERS_BACKLOG_H

#include "tools/flopsum/subject.h"

typedef struct {
    Buf rows; /* all of one type */
    Buf keys; /* packed by key_add(), in the same order */
} Backlog;

/* Past this, the reader groups what it has, so that memory does not grow with the log. */
enum { BACKLOG_BYTES = 256 * 1024 };

/* Room for the next row, which is aligned for any type and not zeroed. */
static inline void *backlog_add(Backlog *backlog, size_t size, Str key)
{
    enum { FIRST_ROWS = 128 };
    if (!backlog->rows.p) {
        buf_room(&backlog->rows, FIRST_ROWS * size);
        buf_room(&backlog->keys, FIRST_ROWS * 2 * key.n);
    }
    key_add(&backlog->keys, key);
    void *row = buf_room(&backlog->rows, size);
    backlog->rows.n += size;
    return row;
}

static inline void backlog_free(Backlog *backlog)
{
    buf_free(&backlog->rows);
    buf_free(&backlog->keys);
    *backlog = (Backlog){0};
}

#endif
