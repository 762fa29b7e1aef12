/* Groups: one zeroed record of totals for each distinct key. */
#ifndef LIB_BASE_GROUPS_H
#define LIB_BASE_GROUPS_H

#include "lib/base/buf.h"
#include "lib/base/intern.h"
#include "lib/base/number.h"

enum { GROUP_LIMIT = 20000000, ROW_BATCH = INTERN_BATCH };

/* A key is several cells packed into one text. */
static inline void key_add(Buf *key, Str cell)
{
    size_t n = cell.n;
    char *const start = buf_room(key, n + 10), *out = start;
    for (; n >= 0x80; n >>= 7)
        *out++ = (char)(n | 0x80);
    *out++ = (char)n;
    key->n += (size_t)(copy_text(out, cell) - start);
}

/* Takes the next cell off a key. */
Str key_take(Str *key);
/* Cell by cell in natural order, with empty cells last. */
int key_compare(Str a, Str b);

/* Start from {.size = sizeof(Totals)}. Totals move when a group is added; keys never do. */
typedef struct {
    size_t size;
    Interner keys; /* keys.count groups, numbered from 0 */
    char *totals;
    size_t capacity;
    Buf batch, scratch;
} Groups;

static inline void *groups_totals(const Groups *groups, size_t id)
{
    return groups->totals + id * groups->size;
}

static inline size_t groups_count(const Groups *groups)
{
    return groups->keys.count;
}

static inline Str groups_key(const Groups *groups, size_t id)
{
    return groups->keys.keys[id];
}

/* The group's number, adding it if new. Past GROUP_LIMIT the program ends. */
uint32_t groups_id(Groups *groups, Str key);
/* The same for up to ROW_BATCH keys, which is faster where groups are many. */
void groups_ids(Groups *groups, const Str *keys, size_t count, uint32_t *ids);
void *groups_at(Groups *groups, Str key);
/* The same, and whether the group was added just now. */
void *groups_enter(Groups *groups, Str key, bool *is_new);
/* NULL if there is no such group. */
void *groups_find(const Groups *groups, Str key);

/* Adds `from`'s totals into `into`'s, which are zeroed for a new key. False for an overflow, which
 * it has reported. */
typedef bool TotalsMerge(void *into, void *from);
/* If `ids` is not NULL, it gets the number in `into` of each group of `from`. */
bool groups_merge(Groups *into, Groups *from, TotalsMerge *merge, uint32_t *ids);

/* The groups' numbers, ordered by `compare` on their totals (or NULL) and then by key. The caller
 * frees the array. */
uint32_t *groups_order(const Groups *groups, int (*compare)(const void *a, const void *b));
void groups_free(Groups *groups);

/* *sum += more. Past 10^36 it reports that `what` overflows, and returns false. */
bool fail_overflow(const char *what);
static inline bool add_checked(Wide *sum, Wide more, const char *what)
{
    const Wide limit = (Wide)1000000000000000000 * 1000000000000000000;
    return (!__builtin_add_overflow(*sum, more, sum) && *sum <= limit && *sum >= -limit) ||
           fail_overflow(what);
}

#endif
