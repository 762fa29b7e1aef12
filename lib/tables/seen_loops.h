/* SeenLoops: the ids of a run's hotter loops. A profile lists each loop once, so a repeat shows
 * that two profiles were given as one. Start from {0}. It owns its array. */
#ifndef LIB_TABLES_SEEN_LOOPS_H
#define LIB_TABLES_SEEN_LOOPS_H

#include "lib/tables/loops.h"

/* Colder loops are not worth entering. This keeps a SeenLoops small, however long the table. */
#define SEEN_LEAST_PCT 0.1

typedef struct {
    uint64_t *hashes;
    size_t count, capacity;
} SeenLoops;

/* With so many loops the run is over 100%, and further ones can tell nothing new. */
static inline bool seen_loops_full(const SeenLoops *seen)
{
    return coverage_over_100((double)seen->count * SEEN_LEAST_PCT, 0);
}

/* Ids are distinct only within a module. The function stands in where a table names none. */
void seen_loops_add(SeenLoops *seen, Str id, Str module, Str function);
void seen_loops_merge(SeenLoops *into, const SeenLoops *from);
/* Sorts the seen. Its answer means nothing for a run that is over 100%. */
bool seen_loops_repeat(SeenLoops *seen);
void seen_loops_free(SeenLoops *seen);

#endif
