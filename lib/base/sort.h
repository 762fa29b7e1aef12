/* Sorts many things by a number, in linear time. */
#ifndef LIB_BASE_SORT_H
#define LIB_BASE_SORT_H

#include "lib/base/str.h"

typedef struct {
    uint64_t key;
    size_t item; /* the caller's */
} Keyed;

/* A key that orders as `value` does. It is below NUMBER_KEYS_END for any finite value. */
#define NUMBER_KEYS_END 0xFFF0000000000000U
static inline uint64_t number_key(double value)
{
    uint64_t bits;
    value += 0.0; /* minus zero is zero */
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

/* Orders two items whose keys are equal. It may be called on several threads. */
typedef int TieBreak(size_t a, size_t b, const void *context);

/* Smallest key first, and stable. `tie_break` may be NULL. Long arrays use up to `threads`. */
void sort_keyed(Keyed *items, size_t count, TieBreak *tie_break, const void *context,
                size_t threads);

#endif
