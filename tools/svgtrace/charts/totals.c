/* Ranked bars for flopsum's tables that have a bar to a row: CP2K's timers, the GPUs of a trace,
 * and the summaries of events and of results. */
#include "lib/tables/events.h"
#include "tools/svgtrace/charts/ranking.h"

static Bar *offer_row(Ranking *ranking, Cells *cells, double rank)
{
    Bar *bar = ranking_offer(ranking, chart_top(cells->settings, USUAL_BARS), rank);
    if (bar)
        cell_keys(cells, "", &bar->label);
    return bar;
}

static bool draw_times(const Ranking *ranking, const char *title, const char *noun, Canvas *canvas)
{
    if (!ranking->count)
        return nothing_to_draw("no row has a time");
    canvas_start(canvas, title);
    canvas_note(canvas, lasting_text("%s; %s in all", ranking_extent(ranking, noun),
                                     figure_duration(1e9 * ranking->total).text));
    ranking_draw(ranking, (BarStyle){QUANTITY_SECONDS, "Time", NULL}, canvas);
    return true;
}

enum { SELF_TIME, WHOLE_TIME };

static void add_timer(void *state, Cells *cells)
{
    offer_row(state, cells, cell_number(cells, SELF_TIME));
}

static bool draw_timers(void *state, Canvas *canvas)
{
    return draw_times(state, "Self time by routine", "timer", canvas);
}

/* Self times add up to the trace's. A summary without them is drawn by its whole times. */
typedef struct {
    Ranking by_self, by_whole;
} EventTimes;

static void add_class(void *state, Cells *cells)
{
    EventTimes *times = state;
    const double whole = cell_number(cells, WHOLE_TIME);
    Bar *bar = offer_row(&times->by_self, cells, cell_number(cells, SELF_TIME));
    if (bar && whole > 1.05 * bar->rank)
        buf_printf(&bar->value, "%s of %s", figure_duration(1e9 * bar->rank).text,
                   figure_duration(1e9 * whole).text);
    offer_row(&times->by_whole, cells, whole);
}

static bool draw_classes(void *state, Canvas *canvas)
{
    EventTimes *times = state;
    const bool by_self = times->by_self.offered >= times->by_whole.offered;
    Ranking *ranking = by_self ? &times->by_self : &times->by_whole;
    Str *names = allocate_lasting(ranking->count, sizeof *names);
    Colour *colours = allocate_lasting(ranking->count, sizeof *colours);
    for (size_t i = 0; i < ranking->count; i++)
        for (Str label = buf_str(&ranking->bars[i].label); label.n;)
            names[i] = str_cut(&label, FIELD_END);
    stylesheet_paint(&canvas->settings->stylesheet, names, ranking->count, ranking->count, colours);
    for (size_t i = 0; i < ranking->count; i++) {
        ranking->bars[i].colour = colours[i];
        buf_add(&ranking->bars[i].aside, str_trim(str_of(class_meaning(names[i]))));
    }
    if (!draw_times(ranking, by_self ? "Self time in events" : "Time in events", "group", canvas))
        return false;
    canvas_note(canvas, by_self ? "Self time is an event's time less that of the events inside it."
                                : "Events that nest or overlap each count in full.");
    return true;
}

/* A group ranks by the first of its flop rate, byte rate and time that it has. */
static void add_rate(void *state, Cells *cells)
{
    for (size_t i = 0; i < RESULT_QUANTITIES; i++) {
        const double value = cell_number(cells, i);
        if (value > 0) {
            offer_row((Ranking *)state + i, cells, i == QUANTITY_SECONDS ? value / 1e6 : value);
            return;
        }
    }
}

static bool draw_rates(void *state, Canvas *canvas)
{
    const Ranking *rankings = state;
    const bool rated = rankings[QUANTITY_GFLOPS].count || rankings[QUANTITY_GBPS].count;
    if (!rated && !rankings[QUANTITY_SECONDS].count)
        return nothing_to_draw("no row has a rate or a time");
    canvas_start(canvas, rated ? "Rates" : "Times");
    for (Quantity i = 0; i <= QUANTITY_SECONDS; i++) {
        if (!rankings[i].count)
            continue;
        canvas_note(canvas, ranking_extent(&rankings[i], "group"));
        ranking_draw(&rankings[i],
                     (BarStyle){i, i == QUANTITY_SECONDS ? "Time in all" : "Work over time", NULL},
                     canvas);
    }
    return true;
}

enum { SPAN, BUSY, COMPUTE, COMM, OVERLAP, DEVICE_FIGURES };

static void add_device(void *state, Cells *cells)
{
    const double span = cells->figures[SPAN], busy = cells->figures[BUSY];
    const double compute = fmax(cells->figures[COMPUTE], 0), comm = fmax(cells->figures[COMM], 0);
    const double both = comm * fmax(cells->figures[OVERLAP], 0) / 100;
    const double seconds[] = {compute - both, both, comm - both, busy - compute - comm + both,
                              span - busy};
    Bar *bar = offer_row(state, cells, span > 0 ? 100 * (1 - busy / span) : NAN);
    if (!bar)
        return;
    buf_put(&bar->aside, figure_duration(1e9 * span).text);
    buf_printf(&bar->value, "%s idle", figure_quantity(QUANTITY_PERCENT, bar->rank).text);
    double left = 100; /* the table's rounding must neither add a sliver nor pass this */
    for (size_t i = 0; i < COUNT_OF(seconds); i++) {
        const double share = 100 * seconds[i] / span;
        left -= bar->parts[i] = share > 0.01 ? fmin(share, left) : 0;
    }
}

static bool draw_devices(void *state, Canvas *canvas)
{
    static const BarPart states[BAR_PARTS] = {{"compute", NULL, BLUE},
                                              {"compute and communication", NULL, SKY},
                                              {"communication", NULL, VERMILION},
                                              {"copies", NULL, ORANGE},
                                              {"idle", NULL, NEUTRAL_GREY}};
    const Ranking *ranking = state;
    if (!ranking->count)
        return nothing_to_draw("no GPU has a span and a busy time");
    canvas_start(canvas, "What the GPUs did");
    canvas_note(canvas, lasting_text("%s, the idlest first", ranking_extent(ranking, "GPU")));
    ranking_draw(ranking, (BarStyle){QUANTITY_PERCENT, "Time from first event to last", states},
                 canvas);
    return true;
}

const Chart timers_chart = {"timers",         &timers_table,      "top", "self_s", sizeof(Ranking),
                            .add = add_timer, .draw = draw_timers};
const Chart classes_chart = {"classes",           &events_summary,    "top css",
                             "self_s time_s",     sizeof(EventTimes), .add = add_class,
                             .draw = draw_classes};
const Chart result_summary_chart = {"results",
                                    &results_summary,
                                    "top",
                                    "gflops gbps total_time_us",
                                    sizeof(Ranking[RESULT_QUANTITIES]),
                                    .add = add_rate,
                                    .draw = draw_rates};
const Chart devices_chart = {
    "devices",       &devices_table, "top", "span_s busy_s compute_s comm_s overlap_pct",
    sizeof(Ranking), DEVICE_FIGURES, NULL,  add_device,
    draw_devices};
