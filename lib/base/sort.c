#include "lib/base/sort.h"

#include "lib/base/memory.h"

enum { BUCKET_BITS = 8, BUCKETS = 1 << BUCKET_BITS, FEW = 32, WORTH_THREADS = 1 << 16 };

typedef struct {
    TieBreak *tie_break;
    const void *context;
} Ties;

static int compare_tied(const void *a, const void *b, void *context)
{
    const Ties *ties = context;
    const int order =
        ties->tie_break(((const Keyed *)a)->item, ((const Keyed *)b)->item, ties->context);
    /* Tied items have their earlier place as their key. */
    return order ? order : ((const Keyed *)a)->key < ((const Keyed *)b)->key ? -1 : 1;
}

static void sort_tied(Keyed *items, size_t count, Ties ties)
{
    const uint64_t key = items->key;
    for (size_t i = 0; i < count; i++)
        items[i].key = i;
    qsort_r(items, count, sizeof *items, compare_tied, &ties);
    for (size_t i = 0; i < count; i++)
        items[i].key = key;
}

static void insertion_sort(Keyed *items, size_t count, Ties ties)
{
    for (size_t i = 1; i < count; i++) {
        const Keyed moving = items[i];
        size_t at = i;
        for (; at && (moving.key < items[at - 1].key ||
                      (ties.tie_break && moving.key == items[at - 1].key &&
                       ties.tie_break(moving.item, items[at - 1].item, ties.context) < 0));
             at--)
            items[at] = items[at - 1];
        items[at] = moving;
    }
}

/* Deals the items into buckets that split the range of their keys, and sorts each in turn. A level
 * settles eight bits, so it goes at most eight deep. */
static void radix_sort(Keyed *items, Keyed *spare, size_t count, Ties ties)
{
    if (count <= FEW) {
        insertion_sort(items, count, ties);
        return;
    }
    uint64_t low = UINT64_MAX, high = 0;
    for (size_t i = 0; i < count; i++) {
        low = items[i].key < low ? items[i].key : low;
        high = items[i].key > high ? items[i].key : high;
    }
    if (low == high) {
        if (ties.tie_break)
            sort_tied(items, count, ties);
        return;
    }
    const int bits = 64 - __builtin_clzll(high - low);
    const int shift = bits > BUCKET_BITS ? bits - BUCKET_BITS : 0;
    size_t next[BUCKETS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        next[((items[i].key - low) >> shift) + 1]++;
    for (size_t bucket = 1; bucket < BUCKETS; bucket++)
        next[bucket] += next[bucket - 1];
    for (size_t i = 0; i < count; i++)
        spare[next[(items[i].key - low) >> shift]++] = items[i];
    memcpy(items, spare, count * sizeof *items);
    for (size_t bucket = 0, first = 0; bucket < BUCKETS; first = next[bucket++]) {
        const size_t size = next[bucket] - first;
        if (size > WORTH_THREADS / BUCKETS) {
#pragma omp task firstprivate(first, size)
            radix_sort(items + first, spare + first, size, ties);
        } else {
            radix_sort(items + first, spare + first, size, ties);
        }
    }
}

void sort_keyed(Keyed *items, size_t count, TieBreak *tie_break, const void *context,
                size_t threads)
{
    Keyed *spare = reallocate(NULL, count, sizeof *spare);
#pragma omp parallel num_threads((int)threads) if (count > WORTH_THREADS)
#pragma omp single
    radix_sort(items, spare, count, (Ties){tie_break, context});
    free(spare);
}
