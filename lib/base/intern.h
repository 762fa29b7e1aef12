/* Interner: gives each distinct text a number, counting from 0 in order of first appearance.
 * Start from {0}. It owns copies of the keys, which never move and end in a NUL. */
#ifndef LIB_BASE_INTERN_H
#define LIB_BASE_INTERN_H

#include "lib/base/memory.h"

typedef struct {
    Str *keys; /* by id */
    size_t count, capacity;
    struct InternSlot *slots;
    size_t slot_mask;
    Arena text;
} Interner;

#define NOT_INTERNED UINT32_MAX

uint32_t text_hash(Str text);
/* The id is new if it equals the count before the call. */
uint32_t intern(Interner *interner, Str key);
uint32_t intern_find(const Interner *interner, Str key);
void interner_free(Interner *interner);

/* The same for several keys, which is faster where keys are many: the cache misses overlap. */
enum { INTERN_BATCH = 64 };
void intern_batch(Interner *interner, const Str *keys, size_t count, uint32_t *ids);

#endif
