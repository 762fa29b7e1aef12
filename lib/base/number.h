/* Reads numbers exactly and in any locale. Sums are kept as integers, so that the order of
 * adding, and so the number of threads, changes no digit. */
#ifndef LIB_BASE_NUMBER_H
#define LIB_BASE_NUMBER_H

#include "lib/base/str.h"

#include <math.h>

__extension__ typedef __int128 Wide;

/* digits x 10^exponent, as it was written: "1.50" is {150, -2}. */
typedef struct {
    Wide digits;
    int32_t exponent;
} Decimal;

enum { EXACT_POWERS = 22 };
extern const double exact_powers[EXACT_POWERS + 1];

/* The general cases of the inline functions below. Those give them a result of their own, so that
 * the caller's can stay in registers. */
double decimal_double_long(Wide digits, int32_t exponent);
bool decimal_parse_long(Str text, Decimal *value);
bool decimal_scale_long(Decimal value, int places, Wide *scaled);

/* If the eight bytes at `p` are all digits, appends them to `*digits`. It adds neighbours within
 * one word: pairs, then fours, then all. */
static inline bool take_eight_digits(const char *p, uint64_t *digits)
{
    uint64_t word;
    memcpy(&word, p, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    word ^= 0x3030303030303030U;
    if ((word | (word + 0x7676767676767676U)) & 0x8080808080808080U)
        return false;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FFU;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFFU;
    *digits = *digits * 100000000 + (uint32_t)(word * 10000 + (word >> 32));
    return true;
}

/* Reads all of `text` as C writes a finite number: [+-]digits[.digits][e[+-]digits].
 * Digits past the 37th are dropped, and a magnitude past 1e300 is not a number. */
ALWAYS_INLINE bool decimal_parse(Str text, Decimal *value)
{
    enum { DIGITS_IN_64_BITS = 19 };
    uint64_t digits = 0;
    size_t i = 0, fraction = 0;
    while (i + 8 <= text.n && take_eight_digits(text.p + i, &digits))
        i += 8;
    for (; i < text.n && is_digit(text.p[i]); i++)
        digits = digits * 10 + (uint64_t)(text.p[i] - '0');
    if (i && i < text.n && text.p[i] == '.') {
        const size_t first = ++i;
        if (i + 8 <= text.n && take_eight_digits(text.p + i, &digits))
            i += 8;
        for (; i < text.n && is_digit(text.p[i]); i++)
            digits = digits * 10 + (uint64_t)(text.p[i] - '0');
        fraction = i - first;
    }
    if (i != text.n || i == 0 || i > DIGITS_IN_64_BITS) {
        Decimal general = {0};
        const bool read = decimal_parse_long(text, &general);
        *value = general;
        return read;
    }
    *value = (Decimal){digits, -(int32_t)fraction};
    return true;
}

/* The nearest double. */
static inline double decimal_double(Decimal value)
{
    /* Both operands are exact here, so the division rounds correctly. */
    if (value.digits >> 53 == 0 && value.exponent <= 0 && value.exponent >= -EXACT_POWERS)
        return (double)(int64_t)value.digits / exact_powers[-value.exponent];
    return decimal_double_long(value.digits, value.exponent);
}
/* Half of the last printed digit: how far the true value may be from this one. */
double decimal_rounding(Decimal value);
/* value x 10^places, rounded to an integer. False past 10^30, which leaves room to add. */
static inline bool decimal_scale(Decimal value, int places, Wide *scaled)
{
    static const int64_t factors[] = {1,      10,      100,      1000,      10000,
                                      100000, 1000000, 10000000, 100000000, 1000000000};
    const size_t shift = (size_t)value.exponent + (size_t)places;
    if (shift >= COUNT_OF(factors) || value.digits != (int64_t)value.digits) {
        Wide general = 0;
        const bool fits = decimal_scale_long(value, places, &general);
        *scaled = general;
        return fits;
    }
    *scaled = (Wide)(int64_t)value.digits * factors[shift];
    return true;
}
/* The value, if it is a whole number no larger than 10^36. */
bool decimal_whole(Decimal value, Wide *whole);
int decimal_compare(Decimal a, Decimal b);

bool parse_double(Str text, double *value);
/* Any spelling of a whole number that fits: "12", "12.0", "1.2e1". */
bool parse_int64(Str text, int64_t *value);
/* One to sixteen hexadecimal digits, with no 0x. */
bool parse_hex(Str text, uint64_t *value);

/* Fixed: a figure in billionths, for sums. */
typedef Wide Fixed;
enum { FIXED_PLACES = 9, FIXED_ONE = 1000000000 };
/* Rounds to a billionth. False if not finite or past 10^21. */
static inline bool fixed_from_double(double value, Fixed *fixed)
{
    if (!(fabs(value) <= 1e21))
        return false;
    const double scaled = value * FIXED_ONE + copysign(0.5, value);
    *fixed = fabs(scaled) < 9e18 ? (int64_t)scaled : (Fixed)scaled;
    return true;
}
double fixed_double(Fixed value);

#endif
