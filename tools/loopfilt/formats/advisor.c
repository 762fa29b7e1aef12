/* Intel Advisor's survey: advisor --report=survey --format=csv. */
#include "tools/loopfilt/format.h"

static const ColumnSpec columns[] = {
    {LOOP_ID, "id", OPTIONAL, NULL},
    {LOOP_FUNCTION, "function_call_sites_and_loops", REQUIRED, NULL},
    {LOOP_TIME_S, "self_time", REQUIRED, NULL},
    {FIELD_LOCATION, "source_location", OPTIONAL, NULL},
    {LOOP_MODULE, "module", OPTIONAL, NULL},
    {PASSED_ON, "total_time", OPTIONAL, "total_time_s"},
    {PASSED_ON, "elapsed_time", OPTIONAL, "elapsed_time_s"},
    /* These two names mean something else in other tables. */
    {PASSED_ON, "type", OPTIONAL, "loop_type"},
    {PASSED_ON, "efficiency", OPTIONAL, "vector_efficiency_pct"},
};

static bool is_header(const Header *header)
{
    return known_columns(&advisor_survey, header) > 0;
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

const ProfileFormat advisor_survey = {.name = "advisor",
                                      .title = "Advisor survey",
                                      .is_header = is_header,
                                      .columns = COLUMN_SPECS(columns),
                                      .tidy = tidy,
                                      .bare_figure = bare_figure,
                                      .figures_everywhere = true};
