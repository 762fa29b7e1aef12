#include "lib/base/groups.h"

#include "lib/base/message.h"

Str key_take(Str *key)
{
    size_t n = 0, at = 0;
    for (unsigned shift = 0; at < key->n; shift += 7) {
        n |= (size_t)(key->p[at] & 0x7F) << shift;
        if (!(key->p[at++] & 0x80))
            break;
    }
    const Str cell = str_head(str_from(*key, at), n);
    *key = str_from(*key, at + n);
    return cell;
}

int key_compare(Str a, Str b)
{
    while (a.n && b.n) {
        const Str x = key_take(&a), y = key_take(&b);
        if (!str_equal(x, y))
            return !x.n ? 1 : !y.n ? -1 : str_compare_natural(x, y);
    }
    return (a.n > 0) - (b.n > 0);
}

bool fail_overflow(const char *what)
{
    return fail("the total of %s overflows: it is past 10^36", what);
}

/* Gives totals to the groups that have been added since there were `before`. */
static void add_totals(Groups *groups, size_t before)
{
    const size_t count = groups->keys.count;
    if (count > GROUP_LIMIT)
        die("more than the limit of %d groups: group by fewer columns", GROUP_LIMIT);
    if (count > groups->capacity) {
        /* Not realloc(): moving a mapping breaks up its huge pages. */
        char *totals = grow(NULL, &groups->capacity, 2 * count, groups->size);
        if (before)
            memcpy(totals, groups->totals, before * groups->size);
        free(groups->totals);
        groups->totals = totals;
    }
    memset(groups_totals(groups, before), 0, (count - before) * groups->size);
}

uint32_t groups_id(Groups *groups, Str key)
{
    const size_t before = groups->keys.count;
    const uint32_t id = intern(&groups->keys, key);
    if (id == before)
        add_totals(groups, before);
    return id;
}

void groups_ids(Groups *groups, const Str *keys, size_t count, uint32_t *ids)
{
    enum { BYTES_IN_CACHE = 256 * 1024 };
    const size_t before = groups->keys.count;
    intern_batch(&groups->keys, keys, count, ids);
    if (groups->keys.count > before)
        add_totals(groups, before);
    for (size_t i = 0; before * groups->size > BYTES_IN_CACHE && i < count; i++) {
        const char *totals = groups_totals(groups, ids[i]);
        for (size_t line = 0; line < groups->size; line += 64)
            touch(totals + line);
        touch(totals + groups->size - 1);
    }
}

void *groups_at(Groups *groups, Str key)
{
    return groups_totals(groups, groups_id(groups, key));
}

void *groups_enter(Groups *groups, Str key, bool *is_new)
{
    const size_t before = groups->keys.count;
    const uint32_t id = groups_id(groups, key);
    *is_new = id == before;
    return groups_totals(groups, id);
}

void *groups_find(const Groups *groups, Str key)
{
    const uint32_t id = intern_find(&groups->keys, key);
    return id == NOT_INTERNED ? NULL : groups_totals(groups, id);
}

bool groups_merge(Groups *into, Groups *from, TotalsMerge *merge, uint32_t *ids)
{
    for (size_t first = 0; first < from->keys.count; first += ROW_BATCH) {
        const size_t left = from->keys.count - first, count = left < ROW_BATCH ? left : ROW_BATCH;
        uint32_t own[ROW_BATCH], *batch = ids ? ids + first : own;
        groups_ids(into, from->keys.keys + first, count, batch);
        for (size_t i = 0; i < count; i++)
            if (!merge(groups_totals(into, batch[i]), groups_totals(from, first + i)))
                return false;
    }
    return true;
}

typedef struct {
    const Groups *groups;
    int (*compare)(const void *a, const void *b);
} Ordering;

static int compare_groups(const void *left, const void *right, void *context)
{
    const Ordering *ordering = context;
    const Groups *groups = ordering->groups;
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const int order = ordering->compare
                          ? ordering->compare(groups_totals(groups, a), groups_totals(groups, b))
                          : 0;
    return order ? order : key_compare(groups->keys.keys[a], groups->keys.keys[b]);
}

uint32_t *groups_order(const Groups *groups, int (*compare)(const void *a, const void *b))
{
    uint32_t *order = allocate(groups->keys.count, sizeof *order);
    for (uint32_t i = 0; i < groups->keys.count; i++)
        order[i] = i;
    Ordering ordering = {groups, compare};
    qsort_r(order, groups->keys.count, sizeof *order, compare_groups, &ordering);
    return order;
}

void groups_free(Groups *groups)
{
    interner_free(&groups->keys);
    free(groups->totals);
    buf_free(&groups->batch);
    buf_free(&groups->scratch);
    *groups = (Groups){.size = groups->size};
}
