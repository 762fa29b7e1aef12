#include "lib/base/number.h"

#include "lib/base/figure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_DIGITS = 37, LARGEST_EXPONENT = 300 };

const double exact_powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* For 0 <= exponent <= 37. */
static inline Wide wide_power(int exponent)
{
    const int first = exponent < 18 ? exponent : 18;
    const Wide power = (int64_t)exact_powers[first];
    return exponent == first ? power : power * (uint64_t)exact_powers[exponent - first];
}

static Wide magnitude(Wide value)
{
    return value < 0 ? -value : value;
}

/* Reads what follows the "e". */
static bool parse_exponent(Str text, int64_t *exponent)
{
    const bool negative = str_skip(&text, "-");
    if (!negative)
        str_skip(&text, "+");
    if (text.n == 0 || text.n > 4)
        return false;
    int64_t value = 0;
    for (size_t i = 0; i < text.n; i++) {
        if (!is_digit(text.p[i]))
            return false;
        value = value * 10 + (text.p[i] - '0');
    }
    *exponent += negative ? -value : value;
    return true;
}

bool decimal_parse_long(Str text, Decimal *value)
{
    Wide digits = 0;
    int64_t exponent = 0, kept = 0;
    bool any = false, point = false;
    size_t i = text.n && (*text.p == '-' || *text.p == '+');
    for (; i < text.n; i++) {
        const char c = text.p[i];
        if (c == '.' && !point) {
            point = true;
            continue;
        }
        if (!is_digit(c))
            break;
        any = true;
        if (kept < MOST_DIGITS) {
            digits = digits * 10 + (c - '0');
            kept += digits != 0;
            exponent -= point;
        } else {
            exponent += !point;
        }
    }
    if (!any || (i < text.n &&
                 (to_lower(text.p[i]) != 'e' || !parse_exponent(str_from(text, i + 1), &exponent))))
        return false;
    if (exponent + kept > LARGEST_EXPONENT || exponent < -9999)
        return false;
    *value = (Decimal){*text.p == '-' ? -digits : digits, (int32_t)exponent};
    return true;
}

double decimal_double_long(Wide digits, int32_t exponent)
{
    const Decimal value = {digits, exponent};
    /* Both operands are exact here, so the one operation rounds correctly. */
    if (magnitude(value.digits) < (Wide)1 << 53 && abs(value.exponent) <= EXACT_POWERS) {
        const double whole = (double)(int64_t)value.digits;
        return value.exponent < 0 ? whole / exact_powers[-value.exponent]
                                  : whole * exact_powers[value.exponent];
    }
    char text[sizeof(Figure) + 16];
    snprintf(text, sizeof text, "%se%d", figure_count(value.digits).text, value.exponent);
    return strtod(text, NULL);
}

double decimal_rounding(Decimal value)
{
    return decimal_double((Decimal){5, value.exponent - 1});
}

/* digits x 10^shift, rounded half away from zero. False past 10^limit. */
static inline bool shift_digits(Wide digits, int shift, int limit, Wide *result)
{
    if (digits == 0 || shift < -MOST_DIGITS) {
        *result = 0;
        return true;
    }
    if (shift < 0) {
        const Wide divisor = wide_power(-shift);
        digits = (digits + (digits < 0 ? -divisor : divisor) / 2) / divisor;
        shift = 0;
    }
    if (shift > limit || magnitude(digits) > wide_power(limit - shift))
        return false;
    *result = digits * wide_power(shift);
    return true;
}

bool decimal_scale_long(Decimal value, int places, Wide *scaled)
{
    return shift_digits(value.digits, value.exponent + places, 30, scaled);
}

bool decimal_whole(Decimal value, Wide *whole)
{
    if (value.exponent < 0 && value.digits != 0 &&
        (value.exponent < -MOST_DIGITS || value.digits % wide_power(-value.exponent) != 0))
        return false;
    return shift_digits(value.digits, value.exponent, 36, whole);
}

int decimal_compare(Decimal a, Decimal b)
{
    /* A side that cannot be brought down to the other's exponent is the larger in magnitude. */
    Wide x = a.digits, y = b.digits;
    if (a.exponent > b.exponent && !shift_digits(x, a.exponent - b.exponent, MOST_DIGITS, &x))
        return a.digits > 0 ? 1 : -1;
    if (b.exponent > a.exponent && !shift_digits(y, b.exponent - a.exponent, MOST_DIGITS, &y))
        return b.digits > 0 ? -1 : 1;
    return (x > y) - (x < y);
}

bool parse_double(Str text, double *value)
{
    Decimal decimal;
    if (!decimal_parse(text, &decimal))
        return false;
    *value = decimal_double(decimal);
    return true;
}

bool parse_int64(Str text, int64_t *value)
{
    Decimal decimal;
    if (!decimal_parse(text, &decimal))
        return false;
    Wide whole = decimal.digits;
    if ((decimal.exponent && !decimal_whole(decimal, &whole)) || whole != (int64_t)whole)
        return false;
    *value = (int64_t)whole;
    return true;
}

double fixed_double(Fixed value)
{
    return (value == (int64_t)value ? (double)(int64_t)value : (double)value) / FIXED_ONE;
}

bool parse_hex(Str text, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < text.n; i++) {
        const char c = to_lower(text.p[i]);
        if (!is_digit(c) && (c < 'a' || c > 'f'))
            return false;
        *value = *value << 4 | (uint64_t)(is_digit(c) ? c - '0' : c - 'a' + 10);
    }
    return text.n >= 1 && text.n <= 16;
}
