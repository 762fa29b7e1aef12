/* Loops, or flopsum's groups of them, ranked by coverage and coloured by vectorisation. */
#include "lib/tables/loops.h"
#include "tools/svgtrace/charts/ranking.h"
#include "tools/svgtrace/charts/runs.h"
#include "tools/svgtrace/draw/axis.h"

#include <math.h>

#define COLUMNS                                                                                \
    "source run coverage_pct time_s vec_ratio_pct function file line_first line_last loop_id " \
    "loops"
enum {
    COVERAGE = 2,
    TIME,
    VECTORISED,
    FUNCTION,
    FILE_NAME,
    FIRST_LINE,
    LAST_LINE,
    LOOP,
    LOOP_COUNT
};

static const struct {
    double least_pct;
    LegendEntry entry;
} grades[] = {
    {90, {STR_INIT("90% or more vectorised"), STR_INIT(""), BLUE, MARK_SWATCH}},
    {50, {STR_INIT("50 to 90%"), STR_INIT(""), SKY, MARK_SWATCH}},
    {10, {STR_INIT("10 to 50%"), STR_INIT(""), 0xf2bf5e, MARK_SWATCH}},
    {-INFINITY, {STR_INIT("under 10%"), STR_INIT(""), VERMILION, MARK_SWATCH}},
    {NAN, {STR_INIT("not known"), STR_INIT(""), NEUTRAL_GREY, MARK_SWATCH}},
};

typedef struct {
    Runs runs;
    /* Some profilers give no coverage, and then time ranks. */
    Ranking by_coverage[MOST_RUNS], by_time[MOST_RUNS];
    bool grouped;
} Loops;

static void label_loop(Bar *bar, Cells *cells)
{
    const Str function = function_parent(cell_text(cells, FUNCTION));
    buf_add(&bar->label, short_name(function, &bar->aside));
    const Str path = cell_text(cells, FILE_NAME);
    const char *slash = memrchr(path.p, '/', path.n);
    buf_set(&bar->aside, str_from(path, slash ? (size_t)(slash - path.p) + 1 : 0));
    const double first = cell_number(cells, FIRST_LINE), last = cell_number(cells, LAST_LINE);
    if (first > 0)
        buf_printf(&bar->aside, "%s%.0f", path.n ? ":" : "line ", first);
    if (first > 0 && last > first)
        buf_printf(&bar->aside, "–%.0f", last);
    const Str id = cell_text(cells, LOOP);
    if (id.n)
        buf_printf(&bar->aside, "%s#%.*s", bar->aside.n ? " " : "", STR_ARG(id));
}

static void add(void *state, Cells *cells)
{
    Loops *loops = state;
    const size_t panel = runs_panel(&loops->runs, cells);
    const double coverage = cell_number(cells, COVERAGE);
    const double rank = isnan(coverage) ? cell_number(cells, TIME) : coverage;
    if (panel == MOST_RUNS || isnan(rank))
        return;
    Bar *bar = ranking_offer(isnan(coverage) ? &loops->by_time[panel] : &loops->by_coverage[panel],
                             chart_top(cells->settings, USUAL_BARS), rank);
    if (!bar)
        return;
    loops->grouped = cells->row->header->kind == &loops_summary;
    if (loops->grouped)
        cell_group(cells, LOOP_COUNT, "source run", &bar->label);
    else
        label_loop(bar, cells);
    buf_printf(&bar->value, "%s%s",
               isnan(coverage) ? figure_duration(rank * 1e9).text : figure_places(rank, 2).text,
               isnan(coverage) ? "" : "%");
    const double vectorised = cell_number(cells, VECTORISED);
    size_t grade = 0;
    while (grade + 1 < COUNT_OF(grades) && !(vectorised >= grades[grade].least_pct))
        grade++;
    bar->colours[0] = grades[grade].entry.colour;
}

static void draw_legend(const Ranking *ranking, Svg *svg)
{
    LegendEntry entries[COUNT_OF(grades)];
    size_t unknown = 0;
    for (size_t i = 0; i < COUNT_OF(grades); i++)
        entries[i] = grades[i].entry;
    for (size_t i = 0; i < ranking->count; i++)
        unknown += ranking->bars[i].colours[0] == NEUTRAL_GREY;
    if (unknown < ranking->count)
        svg_legend(svg, entries, COUNT_OF(grades) - !unknown);
    else
        chart_note(svg, "The profile does not say how well they are vectorised.");
}

static void draw_panel(Loops *loops, size_t panel, Svg *svg)
{
    const bool timed = !loops->by_coverage[panel].count;
    Ranking *ranking = timed ? &loops->by_time[panel] : &loops->by_coverage[panel];
    if (!ranking->count)
        return;
    double shown = 0;
    for (size_t i = 0; i < ranking->count; i++)
        shown += ranking->bars[i].rank;
    Buf note = {0};
    ranking_describe(ranking, loops->grouped ? "group" : "loop",
                     loops->grouped ? "groups" : "loops", &note);
    buf_printf(&note, timed ? ": %.4g s" : ": %.2f%% of the run", shown);
    if (ranking->count < ranking->offered)
        buf_printf(&note, timed ? ", out of %.4g s" : ", out of %.2f%%", ranking->total);
    runs_heading(&loops->runs, panel, svg);
    svg_note(svg, buf_str(&note));
    ranking_draw(ranking, timed ? "Time (s)" : "Coverage (% of the run)", false, svg);
    draw_legend(ranking, svg);
    buf_free(&note);
}

static bool draw(void *state, const Settings *settings, Svg *svg)
{
    Loops *loops = state;
    size_t bars = 0;
    for (size_t i = 0; i < MOST_RUNS; i++)
        bars += loops->by_coverage[i].count + loops->by_time[i].count;
    if (!bars)
        return fail("nothing to draw: no loop has a coverage or a time");
    chart_start(svg, settings, "Where the time goes");
    runs_note(&loops->runs, svg);
    for (size_t i = 0; i < MOST_RUNS; i++)
        draw_panel(loops, i, svg);
    return true;
}

static void free_state(void *state)
{
    Loops *loops = state;
    for (size_t i = 0; i < MOST_RUNS; i++) {
        ranking_free(&loops->by_coverage[i]);
        ranking_free(&loops->by_time[i]);
    }
    runs_free(&loops->runs);
}

const Chart loops_chart = {"loops", &loops_table, COLUMNS, sizeof(Loops), add, draw, free_state};
const Chart loop_summary_chart = {"loops", &loops_summary, COLUMNS,   sizeof(Loops),
                                  add,     draw,           free_state};
