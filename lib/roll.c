#include "lib/roll.h"

#include "lib/memory.h"

static void enter(Roll *roll, uint64_t hash)
{
    if (roll_is_full(roll))
        return;
    RESERVE(roll->hashes, roll->capacity, roll->count + 1);
    roll->hashes[roll->count++] = hash;
}

/* FNV-1a, with the length to end the text. The 32 bits of text_hash() would collide too often. */
static uint64_t hash_more(uint64_t hash, Str text)
{
    const uint64_t prime = 0x100000001b3;
    for (size_t i = 0; i < text.n; i++)
        hash = (hash ^ (unsigned char)text.p[i]) * prime;
    return (hash ^ ~(uint64_t)text.n) * prime;
}

void roll_add(Roll *roll, Str id, Str module, Str function)
{
    const Str scope = module.n ? module : function;
    if (id.n && scope.n)
        enter(roll, hash_more(hash_more(0xcbf29ce484222325, id), scope));
}

void roll_merge(Roll *into, const Roll *from)
{
    for (size_t i = 0; i < from->count; i++)
        enter(into, from->hashes[i]);
}

static int compare_hashes(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

bool roll_has_repeat(Roll *roll)
{
    if (roll->count > 1)
        qsort(roll->hashes, roll->count, sizeof *roll->hashes, compare_hashes);
    for (size_t i = 1; i < roll->count; i++)
        if (roll->hashes[i] == roll->hashes[i - 1])
            return true;
    return false;
}

void roll_free(Roll *roll)
{
    free(roll->hashes);
    *roll = (Roll){0};
}
