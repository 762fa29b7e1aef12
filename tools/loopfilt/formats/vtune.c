/* Intel VTune's hotspots: vtune -report hotspots -format csv. */
#include "tools/loopfilt/readers.h"

static const Alias aliases[] = {
    {"Function", LOOP_FUNCTION, NULL},
    {"Source Function", LOOP_FUNCTION, NULL},
    {"CPU Time", LOOP_TIME_S, NULL},
    {"CPU Time:Self", LOOP_TIME_S, NULL},
    {"% of CPU Time(%)", LOOP_COVERAGE_PCT, NULL},
    {"Module", LOOP_MODULE, NULL},
    {"Source File", LOOP_FILE, NULL},
    {"Source Line", LOOP_LINE_FIRST, NULL},
};

static bool is_header(const Header *header)
{
    return (has_column(header, "cpu_time") || has_column(header, "cpu_time_self")) &&
           (has_column(header, "function") || has_column(header, "source_function")) &&
           !has_column(header, "coverage_pct");
}

static bool is_furniture(const Header *header, Str line)
{
    (void)header;
    return str_starts(line, "vtune: ") || str_starts(line, "amplxe: ");
}

/* In loop mode a row is named "[Loop at line 12 in F]" or "[Loop@0x4010 in F]". */
static void split_loop_name(Str *cell)
{
    Str name = cell[LOOP_FUNCTION];
    const size_t in = str_find(name, " in ");
    if (!str_starts(name, "[Loop") || !str_ends(name, "]") || in == name.n)
        return;
    Str place = str_from(str_head(name, in), strlen("[Loop"));
    name.n--;
    cell[LOOP_FUNCTION] = str_from(name, in + strlen(" in "));
    int64_t line;
    if (str_skip(&place, " at line ") && parse_int64(place, &line))
        cell[LOOP_LINE_FIRST] = place;
    else if (str_skip(&place, "@"))
        cell[LOOP_ID] = place;
}

static Str known(Str cell)
{
    return str_is(cell, "[Unknown]") ? STR("") : cell;
}

static bool tidy(LoopText *loop)
{
    loop->cell[LOOP_FILE] = known(loop->cell[LOOP_FILE]);
    loop->cell[LOOP_MODULE] = known(loop->cell[LOOP_MODULE]);
    split_loop_name(loop->cell);
    return true;
}

/* A table copied from the viewer has "47.480s". */
static Str bare_figure(Str cell)
{
    return known(str_head(cell, cell.n - str_ends(cell, "s")));
}

const Dialect vtune_hotspots = {.name = "VTune table",
                                .is_header = is_header,
                                ALIASES(aliases),
                                .is_furniture = is_furniture,
                                .tidy = tidy,
                                .bare_figure = bare_figure,
                                .figures_everywhere = true};
