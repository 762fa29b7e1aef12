#include "lib/base/units.h"

#include <stdio.h>

const UnitOfTime time_units[TIME_UNITS] = {
    {"ns", "ns", 0, 1e-9}, {"us", "µs", 3, 1e-6}, {"ms", "ms", 6, 1e-3}, {"s", "s", 9, 1}};

const UnitOfTime *time_unit_named(Str text)
{
    if (str_is_fold(text, "seconds"))
        text = STR("s");
    if (text.n > 2 && str_is_fold(str_from(text, text.n - 3), "sec"))
        text.n -= 2;
    if (str_is(text, "μs")) /* the Greek letter, where the symbol has the micro sign */
        text = STR("us");
    for (size_t i = 0; i < TIME_UNITS; i++)
        if (str_is_fold(text, time_units[i].name) || str_is(text, time_units[i].symbol))
            return &time_units[i];
    return NULL;
}

const UnitOfTime *time_unit_for(double seconds)
{
    size_t i = TIME_UNITS - 1;
    while (i && seconds != 0 && fabs(seconds) * 1.0005 < time_units[i].seconds)
        i--;
    return &time_units[i];
}

static Figure with_ending(Figure figure, const char *gap, const char *ending)
{
    snprintf(figure.text + figure.n, sizeof figure.text - figure.n, "%s%s", gap, ending);
    figure.n = (uint8_t)strlen(figure.text);
    return figure;
}

Figure figure_with_unit(Figure number, const char *unit)
{
    return with_ending(number, " ", unit);
}

Figure figure_counted(Wide count, const char *noun)
{
    const Figure singular = figure_with_unit(figure_grouped(figure_count(count)), noun);
    return count == 1 ? singular : with_ending(singular, "", "s");
}

Figure figure_seconds(double seconds, bool symbol)
{
    const UnitOfTime *unit = time_unit_for(seconds);
    return figure_with_unit(figure_grouped(figure_significant(seconds / unit->seconds, 3)),
                            symbol ? unit->symbol : unit->name);
}
