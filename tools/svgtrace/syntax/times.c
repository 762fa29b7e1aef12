#include "tools/svgtrace/syntax/times.h"

#include "lib/tables/events.h"

int unit_places(Str unit)
{
    if (unit.n > 2 && str_is_fold(str_from(unit, unit.n - 3), "sec"))
        unit.n -= 2;
    return str_among(unit, "µs μs") ? 3 : time_unit_places(unit);
}
