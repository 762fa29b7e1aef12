/* Intel Advisor's survey: advisor --report=survey --format=csv. */
#include "tools/loopfilt/readers.h"

static const Alias aliases[] = {
    {"ID", LOOP_ID, NULL},
    {"Function Call Sites and Loops", LOOP_FUNCTION, NULL},
    {"Self Time", LOOP_TIME_S, NULL},
    {"Source Location", FIELD_LOCATION, NULL},
    {"Module", LOOP_MODULE, NULL},
    {"Total Time", FIELD_OTHER, "total_time_s"},
    {"Elapsed Time", FIELD_OTHER, "elapsed_time_s"},
    /* These two names mean something else in other tables. */
    {"Type", FIELD_OTHER, "loop_type"},
    {"Efficiency", FIELD_OTHER, "vector_efficiency_pct"},
};

static bool is_header(const Header *header)
{
    return has_column(header, "function_call_sites_and_loops") && has_column(header, "self_time");
}

/* "[loop in F at file:line]" or "[loop in F]". A child row is a part of a loop that has its own. */
static bool tidy(LoopText *loop)
{
    Str name = loop->cell[LOOP_FUNCTION];
    if (str_starts(name, "[child]"))
        return false;
    if (!str_ends(name, "]") || !str_skip(&name, "[loop in "))
        return true;
    name.n--;
    const size_t at = str_find(name, " at ");
    loop->cell[LOOP_FUNCTION] = str_head(name, at);
    if (!loop->location.n)
        loop->location = str_from(name, at + strlen(" at "));
    return true;
}

/* "0.6199s" and "3.16x". "< 0.0001s" is zero to the digits that are printed. */
static Str bare_figure(Str cell)
{
    if (str_starts(cell, "< 0") && str_ends(cell, "1s"))
        return STR("0");
    const bool has_unit =
        cell.n > 1 && is_digit(cell.p[cell.n - 2]) && (str_ends(cell, "s") || str_ends(cell, "x"));
    return str_head(cell, cell.n - has_unit);
}

const Dialect advisor_survey = {.name = "Advisor survey",
                                .is_header = is_header,
                                ALIASES(aliases),
                                .tidy = tidy,
                                .bare_figure = bare_figure,
                                .figures_everywhere = true};
