#include "lib/tables/kinds.h"

/* Of two that fit a header equally well, the first wins. */
static const TableKind *const kinds[] = {
    &comparison_table,                    //
    &findings_table,                      //
    &scaling_table,                       //
    &trend_table,                         //
    &timers_table,                        //
    &counters_table,   &counters_summary, //
    &events_table,     &events_summary,   //
    &devices_table,                       //
    &loops_table,      &loops_summary,    //
    &results_table,    &results_summary,  //
};

static bool meets(Names names, const char *const *needs)
{
    for (size_t i = 0; i < MOST_NEEDS && needs[i]; i++)
        if (names_any(names, needs[i]) == NO_COLUMN)
            return false;
    return needs[0] != NULL;
}

/* How many of the header's columns the kind accounts for; SIZE_MAX for a standard table. */
static size_t fit(const TableKind *kind, Names names)
{
    size_t known = 0;
    for (size_t i = 0; i < kind->columns.count; i++)
        known += names_find(names, kind->columns.name[i]) != NO_COLUMN;
    if (!kind->figures)
        return known == kind->columns.count ? SIZE_MAX : known;
    for (Str rest = str_of(kind->figures); rest.n;) {
        const Str figure = str_word(&rest);
        known += names_find(names, figure) != NO_COLUMN &&
                 names_find(kind->columns, figure) == NO_COLUMN;
    }
    return known;
}

static bool is_kind(Names names, const TableKind *kind)
{
    /* In function,rows,flops,time_s the rows are a matrix's: a summary has total_time_us. */
    if (kind == &results_summary && meets(names, results_table.needs) &&
        names_index(names, "total_time_us") == NO_COLUMN)
        return false;
    return meets(names, kind->needs) || meets(names, kind->or_needs);
}

const TableKind *table_kind(Names names)
{
    const TableKind *best = NULL;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (is_kind(names, kinds[i]) && (!best || fit(kinds[i], names) > fit(best, names)))
            best = kinds[i];
    return best;
}

bool column_is_text(Str name)
{
    return str_among(name, "source run module file function level producer device type impl status "
                           "lane name class extra version host date case routine verdict "
                           "project topic tone text");
}
