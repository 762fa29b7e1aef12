/* Changes against a baseline. Parts of one run, whose times add up, are drawn in seconds, with the
 * largest change first. Benchmark cases and flops are drawn as ratios, from slowest to fastest. */
#include "lib/tables/comparison.h"

#include "tools/svgtrace/charts/ranking.h"

enum { OLD, NEW, RATIO, AT_MOST, VERDICT, UNIT, OLD_EVENTS, NEW_EVENTS, BACKEND, USUAL_CASES = 30 };
_Static_assert((int)VERDICTS <= BAR_PARTS, "each verdict is a part of a bar");

/* Ratios get their room in the order of `rank`, and then of their size. */
static const struct {
    Colour colour;
    double rank;
} verdicts[VERDICTS] = {
    [VERDICT_SLOWER] = {VERMILION, 3000},  [VERDICT_FASTER] = {BLUE, 2000},
    [VERDICT_SAME] = {NEUTRAL_GREY, 1000}, [VERDICT_FAILED] = {VERMILION, 1700},
    [VERDICT_MISSING] = {GREEN, 1600},     [VERDICT_NEW] = {PURPLE, -1000},
    [VERDICT_UNKNOWN] = {SOFT_INK, -2000}, [VERDICT_SUSPECT] = {ORANGE, 2500},
};

typedef struct {
    Ranking ranking;
    size_t counts[VERDICTS];
    bool of_flops, in_seconds;
} Changes;

/* With NaN for its `length`, the verdict stands in the bar's place. */
static Bar *offer(Changes *changes, Cells *cells, Verdict verdict, double rank, double length)
{
    Bar *bar = ranking_offer(&changes->ranking, chart_top(cells->settings, USUAL_CASES), rank);
    if (!bar)
        return NULL;
    cell_keys(cells, "", &bar->label);
    bar->parts[0] = 0;
    bar->colour = verdict == VERDICT_FAILED || verdict == VERDICT_MISSING ? VERMILION : SOFT_INK;
    if (isnan(length))
        buf_put(&bar->value, verdict_names[verdict]);
    else
        bar->parts[verdict] = length;
    return bar;
}

/* Failed and missing cases lead, but past a third of the room they give way to those that changed.
 */
static void add_ratio(Changes *changes, Cells *cells, Verdict verdict)
{
    const bool lost = verdict == VERDICT_FAILED || verdict == VERDICT_MISSING;
    const bool leads =
        lost && 3 * (changes->counts[VERDICT_FAILED] + changes->counts[VERDICT_MISSING]) <=
                    chart_top(cells->settings, USUAL_CASES) + 2;
    const double ratio = cells->figures[RATIO] > 0 && !lost ? cells->figures[RATIO] : NAN;
    offer(changes, cells, verdict,
          verdicts[verdict].rank + 3000 * leads + fmax(fabs(log(ratio)), 0), ratio);
}

static void add_side(Buf *out, double seconds, double at_most)
{
    buf_put(out, !isnan(seconds) ? "" : isnan(at_most) ? "none" : "≤ ");
    if (!isnan(seconds) || !isnan(at_most))
        buf_put(out, figure_duration(1e9 * (isnan(seconds) ? at_most : seconds)).text);
}

/* Where one side has only a bound, the bar is the least that the change can be. */
static void add_seconds(Changes *changes, Cells *cells, Verdict verdict)
{
    const double old = cells->figures[OLD], new = cells->figures[NEW],
                 at_most = cells->figures[AT_MOST];
    const double absent =
        verdict == VERDICT_NEW || verdict == VERDICT_MISSING ? fmax(at_most, 0) : at_most;
    double change = (isnan(new) ? absent : new) - (isnan(old) ? absent : old);
    if (isnan(old) ? !(change > 0) : isnan(new) && !(change < 0))
        change = NAN;
    Bar *bar = offer(changes, cells, verdict, isnan(change) ? -1 : fabs(change), change);
    if (!bar)
        return;
    add_side(&bar->aside, old, at_most);
    buf_put(&bar->aside, " → ");
    add_side(&bar->aside, new, at_most);
    const double before = cell_number(cells, OLD_EVENTS), after = cell_number(cells, NEW_EVENTS);
    if (before > 0 && after > 0 && before != after)
        buf_printf(&bar->aside, ", %s → %s events", figure_exact(before, 1).text,
                   figure_exact(after, 1).text);
    if (fabs(change) > 0)
        buf_printf(&bar->value, "%s%s%s", change < 0 ? "−" : "+",
                   figure_duration(1e9 * fabs(change)).text,
                   isnan(old - new) && !isnan(at_most) ? " or more" : "");
}

static const char *word_for(Verdict verdict, bool of_flops)
{
    return !of_flops || verdict > VERDICT_FASTER ? verdict_names[verdict]
           : verdict == VERDICT_SLOWER           ? "more"
                                                 : "fewer";
}

static void add(void *state, Cells *cells)
{
    Changes *changes = state;
    const double ratio = cells->figures[RATIO];
    const bool in_seconds = str_is(cell_text(cells, UNIT), "s");
    changes->of_flops |= str_is(cell_text(cells, UNIT), "flops") || cell_text(cells, BACKEND).n;
    const Str said = cell_text(cells, VERDICT);
    Verdict verdict = 0;
    changes->of_flops |= str_is_fold(said, "more") || str_is_fold(said, "fewer");
    while (verdict < VERDICTS && !str_is_fold(said, word_for(verdict, changes->of_flops)))
        verdict++;
    if (verdict == VERDICTS)
        verdict = said.n || !(ratio > 0) ? VERDICT_UNKNOWN
                  : ratio > 1            ? VERDICT_SLOWER
                  : ratio < 1            ? VERDICT_FASTER
                                         : VERDICT_SAME;
    changes->counts[verdict]++;
    if (in_seconds != changes->in_seconds && changes->ranking.offered)
        cells->bad =
            !row_fail(cells->row, "the unit changes here: draw the comparisons one by one");
    else if ((changes->in_seconds = in_seconds))
        add_seconds(changes, cells, verdict);
    else
        add_ratio(changes, cells, verdict);
}

static double place_of_bar(const Bar *bar)
{
    for (size_t i = 0; i < BAR_PARTS; i++)
        if (bar->parts[i] > 0)
            return log(bar->parts[i]);
    return bar->rank;
}

static int slowest_first(const void *a, const void *b)
{
    const Bar *p = a, *q = b;
    const double x = place_of_bar(p), y = place_of_bar(q);
    return x != y ? (x < y) - (x > y) : str_compare_natural(buf_str(&p->label), buf_str(&q->label));
}

static bool draw(void *state, Canvas *canvas)
{
    Changes *changes = state;
    Ranking *ranking = &changes->ranking;
    BarPart parts[BAR_PARTS] = {0};
    BarStyle style = {QUANTITY_SECONDS, "Change in time; above 0 is slower", parts};
    const char *note = "";
    for (Verdict i = 0; i < VERDICTS; i++) {
        parts[i] = (BarPart){word_for(i, changes->of_flops), NULL, verdicts[i].colour};
        if (changes->counts[i])
            note = lasting_text("%s%s%zu %s", note, *note ? ", " : "", changes->counts[i],
                                parts[i].name);
    }
    if (ranking->count < ranking->offered)
        note = lasting_text("%s; %zu of these are shown, the %s first", note, ranking->count,
                            changes->in_seconds ? "largest changes" : "worst");
    canvas_start(canvas, "Change against the baseline");
    canvas_note(canvas, note);
    if (!changes->in_seconds) {
        qsort(ranking->bars, ranking->count, sizeof(Bar), slowest_first);
        style.quantity = QUANTITY_RATIO;
        style.title =
            changes->of_flops ? "Flops, new / old" : "Time, new / old (above 1 is slower)";
    }
    ranking_draw(ranking, style, canvas);
    return true;
}

const Chart comparison_chart = {"comparison",
                                &comparison_table,
                                "top",
                                "old new ratio at_most verdict unit old_events new_events backend",
                                sizeof(Changes),
                                VERDICT,
                                NULL,
                                add,
                                draw};
