#include "lib/base/intervals.h"

enum { BUCKET_BITS = 8, BUCKETS = 1 << BUCKET_BITS, FEW = 48 };

/* The sort key is three words, each ordered as an unsigned number. */
static inline uint64_t key_word(const Interval *interval, size_t word)
{
    const uint64_t sign = (uint64_t)1 << 63;
    if (word == 0)
        return (uint64_t)interval->start ^ sign;
    return word == 1 ? ~((uint64_t)interval->end ^ sign)
                     : (uint64_t)interval->tag << 32 | interval->mark;
}

static void insertion_sort(Interval *intervals, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const Interval moving = intervals[i];
        size_t at = i;
        for (; at && interval_before(&moving, &intervals[at - 1]); at--)
            intervals[at] = intervals[at - 1];
        intervals[at] = moving;
    }
}

/* Splits the range of one key word into buckets, swaps each interval into its own, and recurses.
 * Each level settles eight bits, so it goes at most 24 deep. */
static void radix_sort(Interval *intervals, size_t count, size_t word)
{
    if (count <= FEW) {
        insertion_sort(intervals, count);
        return;
    }
    uint64_t low = UINT64_MAX, high = 0;
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        const uint64_t key = key_word(&intervals[i], word);
        low = key < low ? key : low;
        high = key > high ? key : high;
        sorted = sorted && (i == 0 || !interval_before(&intervals[i], &intervals[i - 1]));
    }
    if (sorted)
        return;
    if (low == high) {
        radix_sort(intervals, count, word + 1);
        return;
    }
    const int bits = 64 - __builtin_clzll(high - low);
    const int shift = bits > BUCKET_BITS ? bits - BUCKET_BITS : 0;
    size_t next[BUCKETS], ends[BUCKETS] = {0};
    for (size_t i = 0; i < count; i++)
        ends[(key_word(&intervals[i], word) - low) >> shift]++;
    for (size_t bucket = 0, total = 0; bucket < BUCKETS; bucket++) {
        next[bucket] = total;
        total = ends[bucket] += total;
    }
    /* Sweeping, and not following each cycle, keeps the swaps independent of each other. */
    for (bool moved = true; moved;) {
        moved = false;
        for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
            for (size_t i = next[bucket]; i < ends[bucket]; i++, moved = true) {
                const Interval moving = intervals[i];
                const size_t home = next[(key_word(&moving, word) - low) >> shift]++;
                intervals[i] = intervals[home];
                intervals[home] = moving;
            }
        }
    }
    for (size_t bucket = 0, first = 0; bucket < BUCKETS; first = ends[bucket++])
        radix_sort(intervals + first, ends[bucket] - first, word);
}

void intervals_sort(Interval *intervals, size_t count)
{
    radix_sort(intervals, count, 0);
}
