#include "lib/tables/seen_loops.h"

#include "lib/base/memory.h"

static void enter(SeenLoops *seen, uint64_t hash)
{
    if (seen_loops_full(seen))
        return;
    RESERVE(seen->hashes, seen->capacity, seen->count + 1);
    seen->hashes[seen->count++] = hash;
}

/* FNV-1a, with the length to end the text. The 32 bits of text_hash() would collide too often. */
static uint64_t hash_more(uint64_t hash, Str text)
{
    const uint64_t prime = 0x100000001b3;
    for (size_t i = 0; i < text.n; i++)
        hash = (hash ^ (unsigned char)text.p[i]) * prime;
    return (hash ^ ~(uint64_t)text.n) * prime;
}

void seen_loops_add(SeenLoops *seen, Str id, Str module, Str function)
{
    const Str scope = module.n ? module : function;
    if (id.n && scope.n)
        enter(seen, hash_more(hash_more(0xcbf29ce484222325, id), scope));
}

void seen_loops_merge(SeenLoops *into, const SeenLoops *from)
{
    for (size_t i = 0; i < from->count; i++)
        enter(into, from->hashes[i]);
}

static int compare_hashes(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

bool seen_loops_repeat(SeenLoops *seen)
{
    if (seen->count > 1)
        qsort(seen->hashes, seen->count, sizeof *seen->hashes, compare_hashes);
    for (size_t i = 1; i < seen->count; i++)
        if (seen->hashes[i] == seen->hashes[i - 1])
            return true;
    return false;
}

void seen_loops_free(SeenLoops *seen)
{
    free(seen->hashes);
    *seen = (SeenLoops){0};
}
