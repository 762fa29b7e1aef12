/* Pairing: the spans of a Chrome trace that have begun and not yet ended, in a stack for each key.
 * Start from {0}. It owns copies of their texts. */
#ifndef SVGTRACE_EVENTS_PAIRING_H
#define SVGTRACE_EVENTS_PAIRING_H

#include "lib/base/str.h"

enum { OPEN_LIMIT = 1000000 };

typedef struct OpenSpan {
    Str key, lane, name, category, detail;
    int64_t start_ns;
    struct OpenSpan *below; /* private, as is the next */
    struct OpenSpan *other; /* the top of another stack with the same hash */
} OpenSpan;

typedef struct {
    OpenSpan **tops;
    size_t count;
} Pairing;

void pairing_begin(Pairing *pairing, const OpenSpan *span);
/* Takes off the span that `end` closes: the latest under its key, or with `by_name` the latest
 * that agrees best in name and lane. NULL if there is none. The caller frees it. */
OpenSpan *pairing_end(Pairing *pairing, const OpenSpan *end, bool by_name);
void pairing_free(Pairing *pairing);

#endif
