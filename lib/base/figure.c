#include "lib/base/figure.h"

#include "lib/base/buf.h"

#include <math.h>
#include <stdio.h>

enum { MOST_PLACES = 20, MOST_ZEROS = 18 };

/* Writes the digits of `value`, which is not negative, so that they end at `end`. */
static char *write_digits(char *end, Wide value)
{
    for (; value > UINT64_MAX; value /= 10)
        *--end = (char)('0' + (int)(value % 10));
    uint64_t rest = (uint64_t)value;
    for (; rest >= 100; rest /= 100) {
        const unsigned pair = (unsigned)(rest % 100);
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    *--end = (char)('0' + rest % 10);
    if (rest >= 10)
        *--end = (char)('0' + rest / 10);
    return end;
}

static Figure with_places(Wide scaled, int places, bool trim)
{
    char digits[48];
    char *end = digits + sizeof digits;
    char *first = write_digits(end, scaled < 0 ? -scaled : scaled);
    char *point = end - places;
    while (first >= point)
        *--first = '0';
    while (trim && end > point && end[-1] == '0')
        end--;
    Figure figure;
    char *out = figure.text;
    if (scaled < 0)
        *out++ = '-';
    out = copy_text(out, (Str){first, (size_t)(point - first)});
    if (end > point) {
        *out++ = '.';
        out = copy_text(out, (Str){point, (size_t)(end - point)});
    }
    *out = '\0';
    figure.n = (uint8_t)(out - figure.text);
    return figure;
}

Figure figure_count(Wide count)
{
    return with_places(count, 0, false);
}

Figure figure_scaled(Wide scaled, int places)
{
    return with_places(scaled, places, true);
}

Figure figure_decimal(Decimal value, int shift)
{
    const int exponent = value.exponent + shift;
    if (exponent <= 0 && exponent >= -MOST_PLACES)
        return with_places(value.digits, -exponent, false);
    Figure figure = figure_count(value.digits);
    char *end = figure.text + figure.n;
    if (value.digits && exponent > 0 && exponent <= MOST_ZEROS) {
        memset(end, '0', MOST_ZEROS);
        end[exponent] = '\0';
        figure.n += (uint8_t)exponent;
    } else if (value.digits) {
        figure.n += (uint8_t)snprintf(end, MOST_ZEROS + 1, "e%d", exponent);
    }
    return figure;
}

static Figure with_exponent(double value, int digits)
{
    Figure figure = {{0}, 0};
    if (isfinite(value))
        figure.n = (uint8_t)snprintf(figure.text, sizeof figure.text, "%.*g", digits, value);
    return figure;
}

static Figure rounded(double value, int places, bool trim)
{
    const double scaled = value * exact_powers[places];
    if (!(fabs(scaled) < 1e30))
        return with_exponent(value, 15);
    return with_places(fabs(scaled) < 9e18 ? llround(scaled) : (Wide)scaled, places, trim);
}

Figure figure_places(double value, int places)
{
    return rounded(value, places, false);
}

Figure figure_significant(double value, int digits)
{
    const double size = fabs(value);
    if (size != 0 && !(size >= 1e-5 && size < 1e18))
        return with_exponent(value, digits);
    static const double tenths[] = {1e-4, 1e-3, 1e-2, 1e-1};
    int places = digits + 4;
    for (int power = -4;
         places > 0 && size >= (power < 0 ? tenths[power + 4] : exact_powers[power]); power++)
        places--;
    return rounded(value, places, true);
}

Figure figure_grouped(Figure plain)
{
    const size_t sign = plain.text[0] == '-';
    const size_t point = sign + strspn(plain.text + sign, "0123456789");
    if (plain.n + point / 3 >= sizeof plain.text)
        return plain;
    Figure grouped = {{0}, 0};
    for (size_t i = 0; i < plain.n; i++) {
        if (i > sign && i < point && (point - i) % 3 == 0)
            grouped.text[grouped.n++] = ',';
        grouped.text[grouped.n++] = plain.text[i];
    }
    return grouped;
}
