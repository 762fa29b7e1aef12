/* Reads the short figures that fill most tables, with no branch on their length: it varies from
 * row to row, so such a branch is mispredicted. */
#ifndef LIB_BASE_SHORT_FIGURE_H
#define LIB_BASE_SHORT_FIGURE_H

#include "lib/base/number.h"
#include "lib/base/scan.h"

#include <endian.h>

/* True for up to 8 bytes that are digits, with at most one point after the first. The value is
 * digits / 10^places. False means only that decimal_parse() must decide. `text` needs a scan's
 * slack. */
ALWAYS_INLINE bool short_figure(Str text, uint64_t *digits, unsigned *places)
{
    const uint64_t zeros = 0x3030303030303030U;
    uint64_t word;
    if (text.n - 1 >= sizeof word || !is_digit(*text.p) ||
        __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
        return false;
    memcpy(&word, text.p, sizeof word);
    word = (word ^ zeros) << 8 * (sizeof word - text.n);
    const uint64_t others = word & 0x1010101010101010U, point = (others & -others) >> 4;
    if ((word & point * 0xFF) != point * ('.' ^ '0'))
        return false;
    const uint64_t before = point - (point != 0);
    word = ((word & ~(before | point * 0xFF)) | (word & before) << 8) ^ zeros;
    *places = 7 - scan_lowest(point | (uint64_t)1 << 56) / 8;
    *digits = 0;
    return take_eight_digits((const char *)&word, digits);
}

/* The first `n` of the 8 bytes at `p`, and zeros for the rest. It needs a scan's slack. */
ALWAYS_INLINE uint64_t first_bytes(const char *p, size_t n)
{
    static const unsigned char ones[16] = {255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t word, mask;
    memcpy(&word, p, sizeof word);
    memcpy(&mask, ones + sizeof mask - (n < sizeof mask ? n : sizeof mask), sizeof mask);
    return word & mask;
}

/* True for 1 to 19 digits. They are padded with zeros to a multiple of eight. */
ALWAYS_INLINE bool short_count(Str text, uint64_t *count)
{
    enum { MOST_DIGITS = 19 };
    const uint64_t zeros = 0x3030303030303030U;
    const size_t padding = -text.n % 8;
    uint64_t first;
    if (text.n - 1 >= MOST_DIGITS)
        return false;
    memcpy(&first, text.p, sizeof first);
    first = htole64((le64toh(first) ^ zeros) << 8 * padding ^ zeros);
    *count = 0;
    bool ok = take_eight_digits((const char *)&first, count);
    for (size_t at = 8 - padding; ok && at < text.n; at += 8)
        ok = take_eight_digits(text.p + at, count);
    return ok;
}

#endif
