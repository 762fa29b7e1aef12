/* Time against date, with a small panel for each case and machine. Those that changed come first,
 * with their old and new level. */
#include "lib/base/date.h"
#include "lib/tables/comparison.h"
#include "tools/svgtrace/charts/curves.h"

enum { TIME, DATE, VERDICT, CASE, MACHINE, SINCE, COMMIT, USUAL, LEVEL };
enum { USUAL_PANELS = 12, PANEL_HEIGHT = 170, HEAD = 46, LEAST_PANEL_WIDTH = 400, PANEL_GAP = 24 };

typedef struct {
    int64_t date;
    float seconds; /* 0 if it has no time */
    uint32_t commit;
    Verdict verdict;
} Night;

typedef struct {
    Night *nights;
    size_t count, capacity;
    /* Of the newest night that was slower or faster. The levels are 0 if there is none. */
    int64_t changed_on, since;
    double old_s, new_s;
    double rank;
} History;

typedef struct {
    Groups cases; /* of History, by title */
    Interner commits;
} Trends;

static double read_date(Cells *cells, size_t column)
{
    int64_t seconds = 0;
    if (!cells->bad && !date_parse(cell_text(cells, column), &seconds))
        cell_reject(cells, column,
                    "not a date with the year first, as in 2026-03-31 or 2026-03-31T12:00:00Z");
    return (double)seconds;
}

static void parse(Cells *cells, Buf *key)
{
    const Str said = cell_text(cells, VERDICT);
    Verdict verdict = 0;
    while (verdict < VERDICTS && !str_is_fold(said, verdict_names[verdict]))
        verdict++;
    cells->figures[VERDICT] = verdict < VERDICTS ? verdict : VERDICT_UNKNOWN;
    cells->figures[DATE] = read_date(cells, DATE);
    buf_add(key, cell_text(cells, CASE));
    buf_put(key, cell_text(cells, MACHINE).n ? " on " : "");
    buf_add(key, cell_text(cells, MACHINE));
}

/* A table that gives no levels has the step from the night before. */
static void add(void *state, Cells *cells)
{
    Trends *trends = state;
    trends->cases.size = sizeof(History);
    History *history = groups_at(&trends->cases, cells->key);
    const Night night = {(int64_t)cells->figures[DATE], (float)fmax(cells->figures[TIME] / 1e6, 0),
                         intern(&trends->commits, cell_text(cells, COMMIT)),
                         (Verdict)cells->figures[VERDICT]};
    const double before = history->count ? history->nights[history->count - 1].seconds : 0;
    RESERVE(history->nights, history->capacity, history->count + 1);
    history->nights[history->count++] = night;
    if (night.verdict > VERDICT_FASTER || (history->old_s > 0 && night.date < history->changed_on))
        return;
    const double old = cell_number(cells, USUAL) / 1e6, new = cell_number(cells, LEVEL) / 1e6;
    history->changed_on = night.date;
    history->since = cell_text(cells, SINCE).n ? (int64_t)read_date(cells, SINCE) : night.date;
    history->new_s = new > 0 ? new : night.seconds;
    history->old_s = history->new_s == 0 ? 0 : old > 0 ? old : before;
}

static int by_date(const void *a, const void *b)
{
    const Night *x = a, *y = b;
    return (x->date > y->date) - (x->date < y->date);
}

static bool is_bad(Verdict verdict)
{
    return verdict == VERDICT_SLOWER || verdict == VERDICT_FAILED || verdict == VERDICT_MISSING;
}

static Verdict last_verdict(const History *history)
{
    return history->nights[history->count - 1].verdict;
}

/* The newest verdict ranks a case, and then the size of its change, even one that is over. The
 * rank is below 0 if there is nothing to show. */
static void study(History *history)
{
    static const double ranks[VERDICTS] = {[VERDICT_SLOWER] = 9000,
                                           [VERDICT_FAILED] = 7000,
                                           [VERDICT_MISSING] = 5000,
                                           [VERDICT_SUSPECT] = 3000,
                                           [VERDICT_FASTER] = 1000};
    bool sorted = true, timed = false;
    for (size_t i = 0; i < history->count; i++) {
        sorted &= !i || history->nights[i - 1].date <= history->nights[i].date;
        timed |= history->nights[i].seconds > 0;
    }
    if (!sorted)
        qsort(history->nights, history->count, sizeof(Night), by_date);
    history->rank = timed || is_bad(last_verdict(history)) ? ranks[last_verdict(history)] : -1;
    if (history->old_s > 0)
        history->rank += 1 + fabs(log(history->new_s / history->old_s));
}

static int by_rank(const void *a, const void *b)
{
    const History *x = a, *y = b;
    return (x->rank < y->rank) - (x->rank > y->rank);
}

typedef struct {
    const History *history;
    const Str *commits;
    Str title;
    Buf caption, levels;
    Curves curves;
} Panel;

static void describe(Buf *tip, const void *context, const Point *point)
{
    const Panel *panel = context;
    const Night *night = &panel->history->nights[point->id];
    if (night->seconds == 0) {
        tip->n = 0;
        buf_printf(tip, "No time on %s", date_for_people(night->date).text);
    }
    if (panel->commits[night->commit].n)
        buf_printf(tip, ", commit %s", panel->commits[night->commit].p);
    if (night->verdict != VERDICT_UNKNOWN)
        buf_printf(tip, ", %s", verdict_names[night->verdict]);
}

/* A step from the old level to the new, and "19% slower since 2026-12-28 (commit a1b2..c3d4)". */
static void add_change(Panel *panel)
{
    const History *history = panel->history;
    const Night *first = history->nights, *last = first + history->count - 1;
    const double old = history->old_s, new = history->new_s, since = (double)history->since;
    const bool lasts = new < old || history->changed_on == last->date;
    Series *step = curves_add_guide(&panel->curves, point_at(fmin((double)first->date, since), old),
                                    point_at(since, old));
    series_add(step, point_at(since, new));
    series_add(step, point_at((double)(lasts ? last->date : history->changed_on), new));
    buf_printf(&panel->levels, "%s → %s", figure_duration(1e9 * old).text,
               figure_duration(1e9 * new).text);

    Buf *out = &panel->caption;
    buf_printf(out, "%s%s%s%% %s %s %.10s", out->n ? "; " : "", lasts ? "" : "was ",
               figure_exact(100 * (fmax(new / old, old / new) - 1), 2).text,
               new > old ? "slower" : "faster", lasts ? "since" : "from",
               date_for_people(history->since).text);
    while (first->date < history->since && first < last)
        first++;
    const Str now = panel->commits[first->commit],
              before = panel->commits[first[-(first > history->nights)].commit];
    const bool range = before.n && !str_equal(before, now);
    if (now.n)
        buf_printf(out, " (commit %.8s%s%.8s)", range ? before.p : "", range ? ".." : "", now.p);
}

/* The axis spans at least a tenth of the time, so that noise looks like noise. A bad night without
 * a time is marked at its foot. */
static void fill_panel(Panel *panel)
{
    const History *history = panel->history;
    Curves *curves = &panel->curves;
    *curves = (Curves){.x_scale = SCALE_DATES,
                       .quantity = QUANTITY_SECONDS,
                       .x_title = "",
                       .y_title = "Time",
                       .least_y_span = 0.1,
                       .describe = describe,
                       .context = panel};
    curves_add(curves, (Series){0});
    curves_add(curves, (Series){.stroke = STROKE_LOOSE});
    double least = INFINITY, most = 0;
    for (const Night *night = history->nights; night < history->nights + history->count; night++) {
        least = night->seconds > 0 ? fmin(least, night->seconds) : least;
        most = fmax(most, night->seconds);
    }
    const double foot = most > 0 ? fmax(least - 0.05 * most, least / 2) : 0;
    for (uint32_t i = 0; i < history->count; i++) {
        const Night *night = &history->nights[i];
        Point point = point_at((double)night->date, night->seconds > 0 ? night->seconds : foot);
        point.id = i;
        point.flagged = is_bad(night->verdict);
        if (night->seconds > 0 || point.flagged)
            series_add(&curves->series[night->seconds == 0], point);
    }
    const Verdict last = last_verdict(history);
    if (last == VERDICT_FAILED || last == VERDICT_MISSING || last == VERDICT_SUSPECT)
        buf_printf(&panel->caption, "%s in the newest run", verdict_names[last]);
    if (history->old_s > 0)
        add_change(panel);
}

static void draw_head(const Panel *panel, double left, double width, Svg *svg)
{
    const Str levels = buf_str(&panel->levels);
    const Colour colour = is_bad(last_verdict(panel->history)) ? VERMILION : SOFT_INK;
    const Font title = {.size = BODY_TEXT,
                        .colour = INK,
                        .bold = true,
                        .keep_end = true,
                        .room = width - text_px(levels, SMALL_TEXT) - 8};
    svg_text(&svg->body, left, svg->y - 20, title, panel->title);
    svg_text(&svg->body, left + width, svg->y - 20,
             (Font){.size = SMALL_TEXT, .colour = colour, .align = ALIGN_RIGHT}, levels);
    svg_text(&svg->body, left, svg->y - 4,
             (Font){.size = SMALL_TEXT, .colour = colour, .room = width}, buf_str(&panel->caption));
}

static void draw_panels(const Panel *panels, size_t count, const Settings *settings, Svg *svg)
{
    static const LegendEntry legend[] = {
        {STR_INIT("run"), STR_INIT(""), BLUE, MARK_CIRCLE},
        {STR_INIT("slower; off the line, failed or missing"), STR_INIT(""), VERMILION, MARK_UP},
        {STR_INIT("old and new level"), STR_INIT(""), SOFT_INK, MARK_DASHES}};
    const size_t columns = (size_t)fmax(fmin(svg->width / LEAST_PANEL_WIDTH, (double)count), 1);
    const double pitch = (svg->width - 2 * MARGIN + PANEL_GAP) / (double)columns;
    for (size_t i = 0; i < count; i++) {
        const double left = MARGIN + pitch * (double)(i % columns), width = pitch - PANEL_GAP;
        svg->y += i % columns ? 0 : HEAD;
        draw_head(&panels[i], left, width, svg);
        curves_draw_box(&panels[i].curves, settings, left, width, PANEL_HEIGHT, svg);
        svg->y += i % columns == columns - 1 || i + 1 == count ? PANEL_HEIGHT : 0;
    }
    svg->y += 8;
    svg_legend(svg, legend, panels->history->rank > 0 ? COUNT_OF(legend) : 1);
}

static bool draw(void *state, Canvas *canvas)
{
    Trends *trends = state;
    size_t count = 0, changed = 0, bad = 0;
    for (size_t i = 0; i < groups_count(&trends->cases); i++) {
        History *history = groups_totals(&trends->cases, i);
        study(history);
        count += history->rank >= 0;
        changed += history->rank > 0;
        bad += is_bad(last_verdict(history));
    }
    if (!count)
        return nothing_to_draw("no run has a time");
    const size_t top = chart_top(canvas->settings, USUAL_PANELS), shown = count < top ? count : top;
    uint32_t *order = groups_order(&trends->cases, by_rank);
    Panel *panels = allocate_lasting(shown, sizeof *panels);
    for (size_t i = 0; i < shown; i++) {
        panels[i] = (Panel){.history = groups_totals(&trends->cases, order[i]),
                            .commits = trends->commits.keys,
                            .title = groups_key(&trends->cases, order[i])};
        fill_panel(&panels[i]);
    }
    free(order);
    canvas_start(canvas, "History");
    canvas_note(canvas, lasting_text("%s, %zu of them slower, failed or missing in the newest run",
                                     figure_counted(count, "case").text, bad));
    canvas_note_hidden(canvas, changed > shown ? changed - shown : 0, "cases that changed");
    if (count > shown && count > changed)
        canvas_note(
            canvas,
            lasting_text("Not shown: %s with no change",
                         figure_counted(count - (changed > shown ? changed : shown), "case").text));
    canvas->has_curves = true;
    for (Svg *svg = canvas->svg; svg; svg = svg->narrow)
        draw_panels(panels, shown, canvas->settings, svg);
    return true;
}

const Chart trend_chart = {"trend",
                           &trend_table,
                           "top",
                           "time_us date verdict case machine since commit usual_us level_us",
                           sizeof(Trends),
                           DATE,
                           parse,
                           add,
                           draw};
