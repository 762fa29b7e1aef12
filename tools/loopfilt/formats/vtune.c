/* Intel VTune's hotspots: vtune -report hotspots, as text or with -format csv. */
#include "tools/loopfilt/feed.h"

static const ColumnSpec columns[] = {
    {LOOP_FUNCTION, "function source_function", REQUIRED, NULL},
    {LOOP_TIME_S, "cpu_time cpu_time_self", REQUIRED, NULL},
    {LOOP_COVERAGE_PCT, "pct_of_cpu_time_pct", OPTIONAL, NULL},
    {LOOP_MODULE, "module", OPTIONAL, NULL},
    {LOOP_FILE, "source_file", OPTIONAL, NULL},
    {LOOP_LINE_FIRST, "source_line", OPTIONAL, NULL},
};

static bool is_header(const Header *header)
{
    return known_columns(&vtune_hotspots, header) && !has_column(header, "coverage_pct");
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

/* The default text: titles, a rule of dashes that gives the columns' widths, and the rows. */
static bool is_rule(Str line)
{
    return str_starts(line, "--------") && str_contains(line, "-  -");
}

static bool is_title_line(Str line)
{
    return (str_starts(line, "Function  ") || str_starts(line, "Source Function  ")) &&
           str_contains(line, "  CPU Time");
}

static bool recognise(Str text)
{
    for (size_t at; (at = str_find(text, "\n--------")) < text.n; text = str_from(text, at + 1)) {
        const char *start = memrchr(text.p, '\n', at);
        Str rest = str_from(text, start ? (size_t)(start - text.p) + 1 : 0);
        if (is_title_line(str_line(&rest)) && is_rule(str_line(&rest)))
            return true;
    }
    return false;
}

static bool read_text(Input *input, Stream *stream)
{
    Feed feed = {.stream = stream, .source = input->name};
    Ruler ruler = {0};
    Buf titles = {0};
    bool ok = true;
    for (Str line; ok && input_line(input, &line);) {
        if (is_title_line(line)) {
            buf_set(&titles, line);
        } else if (titles.n && is_rule(line)) {
            ruler = ruler_of(line, '-');
            ok = feed_ruled(&feed, &ruler, buf_str(&titles), input->line - 1) &&
                 feed_header(&feed, input->line - 1) &&
                 feed_bind(&feed, &vtune_hotspots, NEW_PROFILE);
            titles.n = 0;
        } else if (ruler.count && !is_furniture(NULL, line) && str_contains(line, "  ")) {
            ok = feed_ruled(&feed, &ruler, line, input->line) && feed_row(&feed, input->line);
        }
    }
    buf_free(&titles);
    feed_free(&feed);
    return ok;
}

const ProfileFormat vtune_hotspots = {.name = "vtune",
                                      .title = "VTune table",
                                      .is_header = is_header,
                                      .recognise = recognise,
                                      .read = read_text,
                                      .columns = COLUMN_SPECS(columns),
                                      .is_furniture = is_furniture,
                                      .tidy = tidy,
                                      .bare_figure = bare_figure,
                                      .figures_everywhere = true};
