/* Ranked bars for the tables that have one figure to a row: CP2K's timers, and flopsum's summaries
 * of events and of results. */
#include "tools/svgtrace/charts/rates.h"
#include "tools/svgtrace/draw/axis.h"

#include <math.h>

enum { FIGURE, AFTER_GROUP, SECOND_FIGURE };

static void add_time(Ranking *ranking, Cells *cells, bool by_routine)
{
    const double seconds = cell_number(cells, FIGURE);
    Bar *bar = isnan(seconds)
                   ? NULL
                   : ranking_offer(ranking, chart_top(cells->settings, USUAL_BARS), seconds);
    if (!bar)
        return;
    if (by_routine)
        buf_add(&bar->label, cell_text(cells, AFTER_GROUP));
    else
        cell_group(cells, AFTER_GROUP, "", &bar->label);
    buf_put(&bar->value, figure_duration(seconds * 1e9).text);
}

static void add_timer(void *state, Cells *cells)
{
    add_time(state, cells, true);
}

static void add_class(void *state, Cells *cells)
{
    add_time(state, cells, false);
}

static bool draw_times(Ranking *ranking, const Settings *settings, const char *title,
                       const char *one, const char *many, Svg *svg)
{
    if (!ranking->count)
        return fail("nothing to draw: no row has a time");
    const TimeUnit unit = time_unit(ranking->bars->rank * 1e9);
    Buf text = {0};
    for (Bar *bar = ranking->bars; bar < ranking->bars + ranking->count; bar++)
        bar->parts[0] *= 1e9 / unit.ns;
    ranking_describe(ranking, one, many, &text);
    chart_start(svg, settings, title);
    chart_note(svg, "%s; %s in all", buf_text(&text), figure_duration(ranking->total * 1e9).text);
    text.n = 0;
    buf_printf(&text, "Time (%s)", unit.name);
    ranking_draw(ranking, buf_text(&text), false, svg);
    buf_free(&text);
    return true;
}

static bool draw_timers(void *state, const Settings *settings, Svg *svg)
{
    return draw_times(state, settings, "Self time by routine", "routine", "routines", svg);
}

static bool draw_classes(void *state, const Settings *settings, Svg *svg)
{
    Ranking *ranking = state;
    Str *names = allocate(ranking->count, sizeof *names);
    Colour *colours = allocate(ranking->count, sizeof *colours);
    for (size_t i = 0; i < ranking->count; i++) {
        Str label = buf_str(&ranking->bars[i].label);
        names[i] = str_cut(&label, FIELD_END);
    }
    stylesheet_paint(&settings->stylesheet, names, ranking->count, ranking->count, colours);
    for (size_t i = 0; i < ranking->count; i++)
        ranking->bars[i].colours[0] = colours[i];
    free(names);
    free(colours);
    const bool drawn = draw_times(ranking, settings, "Time in events", "group", "groups", svg);
    if (drawn)
        chart_note(svg, "Events that nest or overlap each count in full.");
    return drawn;
}

/* Groups that count no flops rank by their byte rate. */
typedef struct {
    Ranking by_flops, by_bytes;
} Rates;

static void add_rate(void *state, Cells *cells)
{
    Rates *rates = state;
    const double gflops = cell_number(cells, FIGURE),
                 rate = gflops > 0 ? gflops : cell_number(cells, SECOND_FIGURE);
    Ranking *ranking = gflops > 0 ? &rates->by_flops : &rates->by_bytes;
    Bar *bar =
        rate > 0 ? ranking_offer(ranking, chart_top(cells->settings, USUAL_BARS), rate) : NULL;
    if (bar)
        cell_group(cells, AFTER_GROUP, "", &bar->label);
}

static void draw_rate_panel(Ranking *ranking, Rate rate, Svg *svg)
{
    if (!ranking->count)
        return;
    Buf note = {0};
    ranking_describe(ranking, "group", "groups", &note);
    chart_note(svg, "%s; a rate is work over time", buf_text(&note));
    rates_draw(ranking, rate, svg);
    buf_free(&note);
}

static bool draw_rates(void *state, const Settings *settings, Svg *svg)
{
    Rates *rates = state;
    if (!rates->by_flops.count && !rates->by_bytes.count)
        return fail("nothing to draw: no row has a rate");
    chart_start(svg, settings, "Rates");
    draw_rate_panel(&rates->by_flops, RATE_FLOPS, svg);
    draw_rate_panel(&rates->by_bytes, RATE_BYTES, svg);
    return true;
}

static void free_rates(void *state)
{
    Rates *rates = state;
    ranking_free(&rates->by_flops);
    ranking_free(&rates->by_bytes);
}

const Chart timers_chart = {"timers",  &timers_table, "self_s routine",  sizeof(Ranking),
                            add_timer, draw_timers,   ranking_free_state};
const Chart classes_chart = {"classes", &events_summary, "time_s events",   sizeof(Ranking),
                             add_class, draw_classes,    ranking_free_state};
const Chart result_summary_chart = {"results", &results_summary, "gflops rows gbps", sizeof(Rates),
                                    add_rate,  draw_rates,       free_rates};
