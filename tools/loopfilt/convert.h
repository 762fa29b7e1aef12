/* Turns a profiler's rows into loops, one for each run, and passes on those that are selected. */
#ifndef LOOPFILT_CONVERT_H
#define LOOPFILT_CONVERT_H

#include "tools/loopfilt/stream.h"

/* The rows share a header that is bound to the stream. Each worker may call it at once. */
bool convert_rows(Stream *stream, const Row *rows, size_t count, size_t worker);

#endif
