/* Times in text, read exactly into nanoseconds. */
#ifndef SVGTRACE_SYNTAX_TIMES_H
#define SVGTRACE_SYNTAX_TIMES_H

#include "lib/base/number.h"

/* A unit as profilers spell it is 10^places ns. Gives -1 for anything else. */
int unit_places(Str unit);

/* False if `text` is no number, or out of range. */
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

#endif
