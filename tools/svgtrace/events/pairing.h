/* Pairing: the begins and ends of a Chrome trace. A file may hold them in any order, so they wait
 * for its end, and are then paired by time. Start from {0}. It owns copies of their texts. */
#ifndef SVGTRACE_EVENTS_PAIRING_H
#define SVGTRACE_EVENTS_PAIRING_H

#include "lib/base/groups.h"
#include "lib/tables/events.h"

typedef struct {
    int64_t ns;
    bool begins;
    Str key;   /* only edges with one key pair */
    Str texts; /* packed as in groups.h: its lane, its name, and then any others */
} Edge;

typedef struct {
    Groups stacks; /* by key */
    Interner texts;
    struct HeldEdge *edges;
    size_t count, capacity;
    bool disordered;
} Pairing;

void pairing_add(Pairing *pairing, const Edge *edge);
/* Calls `take` for each pair until it fails, counts the edges that have none, and frees all. An end
 * closes the latest span under its key that agrees best with it in name and lane. */
bool pairing_finish(Pairing *pairing, bool (*take)(void *job, const Edge *begin, const Edge *end),
                    void *job, LeftOut *left_out);

#endif
