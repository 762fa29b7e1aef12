/* Threads: what a Chrome trace says about its processes and threads, and the lane names that
 * follow from it. Start from {0}. It owns copies of the names. */
#ifndef SVGTRACE_EVENTS_THREADS_H
#define SVGTRACE_EVENTS_THREADS_H

#include "tools/svgtrace/events/trace.h"

typedef enum { PROCESS_NAME, PROCESS_LABELS, THREAD_NAME, THREAD_ON_GPU } ThreadFact;

typedef struct {
    Interner subjects;
    Str *values;
    size_t capacity;
    Buf key;
} Threads;

/* The key of a lane, until it is named. A thread's async spans have a lane of their own. It lies in
 * `key`. */
static inline Str thread_key(Buf *key, Str pid, Str tid, bool async)
{
    char *start = buf_room(key, pid.n + tid.n + 2), *end = copy_text(start, pid);
    *end++ = '\0';
    end = copy_text(end, tid);
    *end++ = async ? 'a' : 't';
    return (Str){start, (size_t)(end - start)};
}

/* A later note replaces an earlier one. */
void threads_note(Threads *threads, ThreadFact fact, Str lane_key, Str value);
/* Replaces the keys of the last file's lanes with names that all differ. */
void threads_name_lanes(Threads *threads, Trace *trace);
void threads_free(Threads *threads);

#endif
