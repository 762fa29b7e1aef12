/* Spans of time, sorted in place, and the length of their union. */
#ifndef LIB_BASE_INTERVALS_H
#define LIB_BASE_INTERVALS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t start, end;
    uint32_t tag, mark; /* the caller's */
} Interval;

/* By start, then longest first, then by tag and mark. */
static inline bool interval_before(const Interval *a, const Interval *b)
{
    if (a->start != b->start)
        return a->start < b->start;
    if (a->end != b->end)
        return a->end > b->end;
    return a->tag != b->tag ? a->tag < b->tag : a->mark < b->mark;
}

/* In that order. Linear in the count, with no extra memory. */
void intervals_sort(Interval *intervals, size_t count);

/* For intervals taken in order of start: the part of this one past `*reach`, which it then
 * extends. Start `*reach` at INT64_MIN. The results add up to the length of the union. */
static inline uint64_t interval_uncovered(Interval interval, int64_t *reach)
{
    const int64_t from = interval.start > *reach ? interval.start : *reach;
    if (interval.end <= from)
        return 0;
    *reach = interval.end;
    return (uint64_t)interval.end - (uint64_t)from;
}

#endif
