/* Time against date, with a small panel for each case and machine. */
#include "lib/base/date.h"
#include "lib/base/intern.h"
#include "lib/base/intervals.h"
#include "tools/svgtrace/charts/chart.h"
#include "tools/svgtrace/charts/curves.h"

#include <math.h>

enum { DATE, CASE, MACHINE, TIME, VERDICT };
enum {
    USUAL_PANELS = 24,
    PANEL_HEIGHT = 170,
    LEAST_PANEL_WIDTH = 400,
    PANEL_GAP = 24,
    CASE_LIMIT = 1000000
};

/* Each run is an Interval: its date, the bits of its time in ns or 0, and in `tag` whether it is
 * bad. */
typedef struct {
    Interval *runs;
    size_t count, capacity;
} History;

typedef struct {
    Interner cases; /* the case, FIELD_END, the machine */
    History *histories;
    size_t capacity;
    Buf key;
} Trends;

static void add(void *state, Cells *cells)
{
    Trends *trends = state;
    Interval run = {0};
    if (!date_parse(cell_text(cells, DATE), &run.start)) {
        cells->bad =
            row_reject(
                cells->row, cells->places[DATE].index,
                "not a date with the year first, as in 2026-03-31 or 2026-03-31T12:00:00Z") ==
            CELL_BAD;
        return;
    }
    const double time_ns = fmax(cell_number(cells, TIME) * 1e3, 0);
    memcpy(&run.end, &time_ns, sizeof time_ns);
    run.tag = str_among(cell_text(cells, VERDICT), "slower failed missing");
    buf_set(&trends->key, cell_text(cells, CASE));
    buf_char(&trends->key, FIELD_END);
    buf_add(&trends->key, cell_text(cells, MACHINE));
    const size_t known = trends->cases.count;
    const uint32_t id = intern(&trends->cases, buf_str(&trends->key));
    RESERVE(trends->histories, trends->capacity, trends->cases.count);
    History *history = &trends->histories[id];
    if (id == known)
        *history = (History){0};
    if (id == CASE_LIMIT)
        cells->bad = !row_fail(cells->row, "more than the limit of %d cases", CASE_LIMIT);
    RESERVE(history->runs, history->capacity, history->count + 1);
    history->runs[history->count++] = run;
}

static double time_of(const Interval *run)
{
    double ns;
    memcpy(&ns, &run->end, sizeof ns);
    return ns;
}

static double longest_time(const History *history)
{
    double longest = 0;
    for (size_t i = 0; i < history->count; i++)
        longest = fmax(longest, time_of(&history->runs[i]));
    return longest;
}

static bool ends_badly(const History *history)
{
    return history->runs[history->count - 1].tag;
}

/* A bad run without a time is marked on the date axis. */
static void draw_panel(const Trends *trends, size_t index, double left, double width, Svg *svg)
{
    const History *history = &trends->histories[index];
    const TimeUnit unit = time_unit(longest_time(history));
    Buf y_title = {0};
    buf_printf(&y_title, "Time (%s)", unit.name);
    Curves curves = {
        .x_scale = SCALE_DATES, .x_title = "", .y_title = buf_text(&y_title), .from_zero = true};
    curves_add(&curves);
    curves_add(&curves)->loose = true;
    buf_put(&curves.series[0].label, y_title.p);
    buf_put(&curves.series[1].label, "No result");
    for (const Interval *run = history->runs; run < history->runs + history->count; run++) {
        Point point = point_at((double)run->start, time_of(run) / unit.ns);
        point.flagged = run->tag;
        if (point.y > 0 || point.flagged)
            series_add(&curves.series[point.y == 0], point);
    }
    Str machine = trends->cases.keys[index];
    const Str name = str_cut(&machine, FIELD_END);
    Font font = {.size = BODY_TEXT,
                 .colour = ends_badly(history) ? VERMILION : INK,
                 .bold = true,
                 .room = width,
                 .keep_end = true};
    svg_text(&svg->body, left, svg->y - 20, font, name);
    font = (Font){.size = SMALL_TEXT, .colour = SOFT_INK, .room = width};
    svg_text(&svg->body, left, svg->y - 5, font, machine);
    curves_draw(&curves, left, width, PANEL_HEIGHT, svg);
    curves_free(&curves);
    buf_free(&y_title);
}

/* Cases whose newest run is bad come first. Returns how many have anything to show. */
static size_t order_cases(Trends *trends, size_t *order, size_t *bad)
{
    size_t count = 0;
    for (size_t i = 0; i < trends->cases.count; i++) {
        intervals_sort(trends->histories[i].runs, trends->histories[i].count);
        if (ends_badly(&trends->histories[i]))
            order[count++] = i;
    }
    *bad = count;
    for (size_t i = 0; i < trends->cases.count; i++)
        if (!ends_badly(&trends->histories[i]) && longest_time(&trends->histories[i]) > 0)
            order[count++] = i;
    return count;
}

static bool draw(void *state, const Settings *settings, Svg *svg)
{
    static const LegendEntry legend[] = {{STR_INIT("run"), STR_INIT(""), BLUE, MARK_CIRCLE},
                                         {STR_INIT("slower; on the date axis, failed or missing"),
                                          STR_INIT(""), VERMILION, MARK_UP}};
    Trends *trends = state;
    size_t *order = allocate(trends->cases.count, sizeof *order), bad;
    const size_t count = order_cases(trends, order, &bad), top = chart_top(settings, USUAL_PANELS);
    const size_t shown = count < top ? count : top;
    if (count) {
        chart_start(svg, settings, "Trend");
        chart_note(svg, "%zu case%s, %zu of them slower, failed or missing in the newest run%s",
                   count, count == 1 ? "" : "s", bad, shown < count ? "; not all are shown" : "");
        const size_t columns = (size_t)fmax(fmin(svg->width / LEAST_PANEL_WIDTH, (double)shown), 1);
        const double pitch = (svg->width - 2 * MARGIN + PANEL_GAP) / (double)columns;
        for (size_t i = 0; i < shown; i++) {
            svg->y += i % columns ? 0 : 40;
            draw_panel(trends, order[i], MARGIN + pitch * (double)(i % columns), pitch - PANEL_GAP,
                       svg);
            svg->y += i % columns == columns - 1 || i + 1 == shown ? PANEL_HEIGHT : 0;
        }
        svg->y += 8;
        svg_legend(svg, legend, COUNT_OF(legend));
    }
    if (shown < count)
        warn("%zu cases are not drawn: pick some with --where, or raise --top", count - shown);
    free(order);
    return count || fail("nothing to draw: no run has a time");
}

static void free_state(void *state)
{
    Trends *trends = state;
    for (size_t i = 0; i < trends->cases.count; i++)
        free(trends->histories[i].runs);
    free(trends->histories);
    interner_free(&trends->cases);
    buf_free(&trends->key);
}

const Chart trend_chart = {"trend",        &trend_table, "date case machine time_us verdict",
                           sizeof(Trends), add,          draw,
                           free_state};
