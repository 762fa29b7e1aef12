/* Roll: the ids of a run's hotter loops. A profile lists each loop once, so a repeat shows that
 * two profiles were given as one. Start from {0}. It owns its array. */
#ifndef LIB_ROLL_H
#define LIB_ROLL_H

#include "lib/gain.h"

/* Colder loops are not worth entering. This keeps a Roll small, however long the table. */
#define ROLL_LEAST_PCT 0.1

typedef struct {
    uint64_t *hashes;
    size_t count, capacity;
} Roll;

/* With so many loops the run is overfull, and further ones can tell nothing new. */
static inline bool roll_is_full(const Roll *roll)
{
    return gain_overfull((double)roll->count * ROLL_LEAST_PCT);
}

/* Ids are distinct only within a module. The function stands in where a table names none. */
void roll_add(Roll *roll, Str id, Str module, Str function);
void roll_merge(Roll *into, const Roll *from);
/* Sorts the roll. Its answer means nothing for an overfull run (see gain.h). */
bool roll_has_repeat(Roll *roll);
void roll_free(Roll *roll);

#endif
