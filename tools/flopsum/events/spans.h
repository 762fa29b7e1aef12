/* Spans, held in about 10 bytes each, since fresh memory costs more time than packing does. Each is
 * four numbers, of only the bytes that they need, after two bytes that give those sizes. */
#ifndef FLOPSUM_EVENTS_SPANS_H
#define FLOPSUM_EVENTS_SPANS_H

#include "lib/base/intervals.h"
#include "lib/base/memory.h"

#include <endian.h>

/* In place of the sizes, PACKED_LINK says that the address of more spans follows. */
enum { PACKED_LINK = 0xffff, PACKED_MOST = 2 + 4 * 8 };

/* Start from {0}. Its bytes lie in an arena. */
typedef struct {
    char *first, *next, *room_end;
    size_t count;
    Interval last;
    bool unsorted;
} SpanList;

ALWAYS_INLINE unsigned pack_number(char **at, uint64_t number)
{
    const unsigned size = (unsigned)(63 ^ __builtin_clzll(number | 1)) / 8; /* less one */
    number = htole64(number);
    memcpy(*at, &number, sizeof number);
    *at += size + 1;
    return size;
}

ALWAYS_INLINE uint64_t unpack_number(const char **at, unsigned sizes)
{
    uint64_t number;
    memcpy(&number, *at, sizeof number);
    *at += (sizes & 7) + 1;
    return le64toh(number) & UINT64_MAX >> (56 - 8 * (sizes & 7));
}

/* Room grows with the list, so that links are few and little is unused. */
static inline void spans_grow(SpanList *list, Arena *memory)
{
    const size_t room = list->count + 2 * (size_t)PACKED_MOST;
    char *more = arena_take(memory, room, 1);
    if (list->next) {
        memcpy(list->next, &(uint16_t){PACKED_LINK}, 2);
        memcpy(list->next + 2, &more, sizeof more);
    }
    list->first = list->next ? list->first : more;
    list->next = more;
    list->room_end = more + room - PACKED_MOST - 2 - sizeof more;
}

ALWAYS_INLINE void spans_add(SpanList *list, Interval span, Arena *memory)
{
    if (list->next >= list->room_end)
        spans_grow(list, memory);
    const Interval last = list->last;
    const uint64_t step = (uint64_t)span.start - (uint64_t)last.start;
    char *const sizes_at = list->next, *at = sizes_at + 2;
    unsigned sizes = pack_number(&at, step << 1 ^ (0 - (step >> 63))); /* the sign goes last */
    sizes |= pack_number(&at, (uint64_t)span.end - (uint64_t)span.start) << 3;
    sizes |= pack_number(&at, span.tag - last.tag) << 6;
    sizes |= pack_number(&at, span.mark) << 9;
    memcpy(sizes_at, &(uint16_t){(uint16_t)sizes}, 2);
    if (span.start <= last.start && list->count)
        list->unsorted |= interval_before(&span, &last);
    list->count++;
    list->last = span;
    list->next = at;
    __builtin_prefetch(at + CACHE_LINE, 1);
}

/* A place in a list. Start from {.at = list.first, .left = list.count}. */
typedef struct {
    Interval span;
    const char *at;
    size_t left;
    const struct Portion *portion;
    bool unsorted;
} Cursor;

/* Moves to the next span, if there is one. */
ALWAYS_INLINE bool cursor_next(Cursor *cursor)
{
    if (!cursor->left)
        return false;
    const char *at = cursor->at;
    uint16_t sizes;
    while (memcpy(&sizes, at, 2), sizes == PACKED_LINK)
        memcpy(&at, at + 2, sizeof at);
    at += 2;
    Interval *span = &cursor->span;
    const uint64_t step = unpack_number(&at, sizes);
    span->start = (int64_t)((uint64_t)span->start + (step >> 1 ^ (0 - (step & 1))));
    span->end = (int64_t)((uint64_t)span->start + unpack_number(&at, sizes >> 3));
    span->tag += (uint32_t)unpack_number(&at, sizes >> 6);
    span->mark = (uint32_t)unpack_number(&at, sizes >> 9);
    cursor->at = at;
    cursor->left--;
    return true;
}

/* Merge: the spans of several sorted lists, in order.
 *
 *   for (Merge merge = merge_start(lists, count); merge_next(&merge);)
 *       use(merge.now.span); */
typedef struct {
    Cursor now, *heap; /* the other lists, at their next spans; freed at the end */
    size_t count;
} Merge;

Merge merge_start(const Cursor *lists, size_t count);
/* The earliest of the other lists, in exchange for `now` unless that has `ended`. */
Cursor merge_turn(Cursor *heap, size_t count, Cursor now, bool ended);

ALWAYS_INLINE bool merge_next(Merge *merge)
{
    const bool ended = !cursor_next(&merge->now);
    if (ended && !merge->count) {
        free(merge->heap);
        return false;
    }
    if (ended || (merge->count && interval_before(&merge->heap->span, &merge->now.span))) {
        merge->count -= ended;
        merge->now = merge_turn(merge->heap, merge->count, merge->now, ended);
    }
    return true;
}

#endif
