#include "lib/base/memory.h"

#include "lib/base/message.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20 };

struct ArenaChunk {
    struct ArenaChunk *previous;
    _Alignas(max_align_t) char bytes[];
};

/* Left alone, glibc moves ever larger arrays into the heap, where growing one copies it and leaves
 * a hole. An input's buffers stay there, so that many small files reuse them. */
void memory_tune(void)
{
    mallopt(M_MMAP_THRESHOLD, 384 * 1024);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

static void *checked(void *memory)
{
    if (!memory)
        die("out of memory");
    return memory;
}

static size_t bytes_for(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        die("out of memory");
    return bytes ? bytes : 1;
}

/* Huge pages save most of the page faults and TLB misses of a large array. The advice covers the
 * whole mapping, because realloc() could not move one that is split. */
static void *on_huge_pages(void *memory, size_t bytes)
{
    if (bytes >= HUGE_PAGE) {
        const size_t offset = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)memory - offset, offset + malloc_usable_size(memory), MADV_HUGEPAGE);
    }
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return on_huge_pages(checked(calloc(1, bytes_for(count, size))), count * size);
}

void *reallocate(void *items, size_t count, size_t size)
{
    const size_t bytes = bytes_for(count, size);
    if (items || bytes < HUGE_PAGE / 2)
        return on_huge_pages(checked(realloc(items, bytes)), bytes);
    /* Only whole, aligned stretches get huge pages: else half of a 4 MB hash table has none. */
    const size_t whole = (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    return on_huge_pages(checked(aligned_alloc(HUGE_PAGE, whole)), whole);
}

void *allocate_aligned(size_t count, size_t size)
{
    const size_t bytes = (bytes_for(count, size) + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return memset(checked(aligned_alloc(CACHE_LINE, bytes)), 0, bytes);
}

void *allocate_lasting(size_t count, size_t size)
{
    static void **kept;
    static size_t kept_count, capacity;
    void *memory = allocate_aligned(count, size);
#pragma omp critical(lasting)
    {
        RESERVE(kept, capacity, kept_count + 1);
        kept[kept_count++] = memory;
    }
    return memory;
}

void *grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    const size_t roomy = *capacity + *capacity / 2 + 16;
    *capacity = wanted > roomy ? wanted : roomy;
    return reallocate(items, *capacity, size);
}

void *arena_take(Arena *arena, size_t size, size_t alignment)
{
    enum { FIRST_CHUNK = 1024, LARGEST_CHUNK = 32 << 20 };
    size_t at = (arena->used + alignment - 1) & ~(alignment - 1);
    if (!arena->chunk || at + size > arena->size) {
        const size_t next =
            arena->size < LARGEST_CHUNK ? 2 * arena->size + FIRST_CHUNK : LARGEST_CHUNK;
        arena->size = size > next ? size : next;
        struct ArenaChunk *chunk = reallocate(NULL, 1, sizeof *chunk + arena->size);
        chunk->previous = arena->chunk;
        arena->chunk = chunk;
        at = 0;
    }
    arena->used = at + size;
    return arena->chunk->bytes + at;
}

void *arena_allocate(Arena *arena, size_t size)
{
    return memset(arena_take(arena, size, _Alignof(max_align_t)), 0, size);
}

Str arena_copy(Arena *arena, Str text)
{
    char *copy = arena_take(arena, text.n + 1, 1);
    if (text.n)
        memcpy(copy, text.p, text.n);
    copy[text.n] = '\0';
    return (Str){copy, text.n};
}

void arena_free(Arena *arena)
{
    while (arena->chunk) {
        struct ArenaChunk *previous = arena->chunk->previous;
        free(arena->chunk);
        arena->chunk = previous;
    }
    *arena = (Arena){0};
}
