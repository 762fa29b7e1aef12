/* Interner: gives each distinct text a number, counting from 0 in order of first appearance.
 * Start from {0}. It owns copies of the keys, which never move and end in a NUL. */
#ifndef LIB_INTERN_H
#define LIB_INTERN_H

#include "lib/memory.h"

typedef struct {
    uint32_t hash, id_after; /* id + 1, so that a zeroed slot is free */
} InternSlot;

typedef struct {
    Str *keys; /* by id */
    size_t count, capacity;
    InternSlot *slots;
    size_t slot_mask;
    Arena text;
} Interner;

#define NOT_INTERNED UINT32_MAX

uint32_t text_hash(Str text);
/* `hash` is text_hash(key). The id is new if it equals the count before the call. */
uint32_t intern_hashed(Interner *interner, Str key, uint32_t hash);
uint32_t intern(Interner *interner, Str key);
uint32_t intern_find(const Interner *interner, Str key);
void interner_free(Interner *interner);

/* Starts to load the slot for a key that will be looked up soon. */
static inline void intern_prefetch(const Interner *interner, uint32_t hash)
{
    if (interner->slots)
        __builtin_prefetch(&interner->slots[hash & interner->slot_mask]);
}

#endif
