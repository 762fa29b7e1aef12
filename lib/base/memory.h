/* Allocation that never returns NULL: running out ends the program with status 2. */
#ifndef LIB_BASE_MEMORY_H
#define LIB_BASE_MEMORY_H

#include "lib/base/str.h"

#include <stdlib.h>

/* Call it once, before the first large allocation. */
void memory_tune(void);

/* Zeroed, and aligned for any type. The caller frees it. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
/* Zeroed items that start a cache line, for what each thread keeps to itself: declare the first
 * member `_Alignas(CACHE_LINE)`. The caller frees it. */
enum { CACHE_LINE = 128 };
void *allocate_aligned(size_t count, size_t size) __attribute__((returns_nonnull));
/* The same, for what lives until the program ends. Nobody frees it, nor anything that it points to,
 * so its type needs no destructor; a leak checker still finds what is lost for each row or file. */
void *allocate_lasting(size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes room for `wanted` items in a growing array. New items are not zeroed. */
#define RESERVE(items, capacity, wanted)                                           \
    ((wanted) > (capacity)                                                         \
         ? (void)((items) = grow((items), &(capacity), (wanted), sizeof *(items))) \
         : (void)0)
void *grow(void *items, size_t *capacity, size_t wanted, size_t size)
    __attribute__((returns_nonnull));

/* Brings a cache line in. Unlike a prefetch, a load is never dropped, and those of a short loop
 * overlap. */
static inline void touch(const void *memory)
{
    (void)*(const volatile char *)memory;
}

/* Many small things with one lifetime, which never move. Start from {0}. */
typedef struct {
    struct ArenaChunk *chunk;
    size_t used, size;
} Arena;

/* Not zeroed. */
void *arena_take(Arena *arena, size_t size, size_t alignment);
/* Zeroed, and aligned for any type. */
void *arena_allocate(Arena *arena, size_t size);
/* The copy is followed by a NUL. */
Str arena_copy(Arena *arena, Str text);
void arena_free(Arena *arena);

#endif
