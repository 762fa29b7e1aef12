/* Writes numbers, many times faster than printf. A Figure holds its own NUL-terminated text, so
 * `figure_count(n).text` can be an argument. NaN and infinity give the empty figure: missing. */
#ifndef LIB_BASE_FIGURE_H
#define LIB_BASE_FIGURE_H

#include "lib/base/number.h"

typedef struct {
    char text[63];
    uint8_t n;
} Figure;

/* A view of `*figure`, which must outlive it. */
static inline Str figure_str(const Figure *figure)
{
    return (Str){figure->text, figure->n};
}

Figure figure_count(Wide count);
/* scaled / 10^places, exactly and with no trailing zeros. For 0 <= places <= 20. */
Figure figure_scaled(Wide scaled, int places);
/* The digits as they were written, with the point moved right by `shift`: 1.50 ms is 1500 us. */
Figure figure_decimal(Decimal value, int shift);
/* With exactly `places` decimals. For 0 <= places <= 15. */
Figure figure_places(double value, int places);
/* To `digits` significant digits (1 to 15), but whole digits are never rounded away. */
Figure figure_significant(double value, int digits);
/* With commas between the thousands, for people. */
Figure figure_grouped(Figure plain);

#endif
