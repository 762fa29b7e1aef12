/* Units of time, and figures with a unit for people. */
#ifndef LIB_BASE_UNITS_H
#define LIB_BASE_UNITS_H

#include "lib/base/figure.h"

typedef struct {
    const char *name;   /* "us", for columns and terminals */
    const char *symbol; /* "µs", for pictures */
    int places;         /* it is 10^places ns */
    double seconds;
} UnitOfTime;

enum { TIME_UNITS = 4 };
/* From ns up to s. */
extern const UnitOfTime time_units[TIME_UNITS];

/* Takes a name or a symbol in any letter case, also with "sec" for "s". NULL if it is none. */
const UnitOfTime *time_unit_named(Str text);
/* The largest unit of which `seconds`, to three digits, is at least one. */
const UnitOfTime *time_unit_for(double seconds);

/* A time in 10^places ns, read exactly. False if `text` is no number, or out of range. */
static inline bool time_parse(Str text, int places, int64_t *ns)
{
    static const int64_t powers[] = {1, 10, 100, 1000};
    Decimal value;
    Wide scaled;
    if (!decimal_parse(text, &value))
        return false;
    const int shift = value.exponent + places;
    if (shift >= 0 && shift < (int)COUNT_OF(powers) && value.digits == (int64_t)value.digits)
        return !__builtin_mul_overflow((int64_t)value.digits, powers[shift], ns);
    if (!decimal_scale(value, places, &scaled) || scaled != (int64_t)scaled)
        return false;
    *ns = (int64_t)scaled;
    return true;
}

/* "12 GB/s": the number, a blank and the unit. */
Figure figure_with_unit(Figure number, const char *unit);
/* "1 loop", "1,574 loops". */
Figure figure_counted(Wide count, const char *noun);
/* "3.63 s", "41.2 ms", "250 us"; or with `symbol`, "250 µs". */
Figure figure_seconds(double seconds, bool symbol);

#endif
