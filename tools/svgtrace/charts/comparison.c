/* Ratios against a baseline: the cases that failed or changed most, slowest first. */
#include "tools/svgtrace/charts/ranking.h"

#include <math.h>

enum { OLD, RATIO, VERDICT, BACKEND, USUAL_CASES = 30 };

/* Cases get their room in the order of `rank`, and then of their change. */
static const struct {
    const char *name;
    Colour colour;
    double rank;
} verdicts[] = {
    {"slower", VERMILION, 3000},  {"faster", BLUE, 2000},       {"more", ORANGE, 2000},
    {"fewer", SKY, 2000},         {"same", NEUTRAL_GREY, 1000}, {"failed", VERMILION, 5000},
    {"missing", VERMILION, 4000}, {"new", SOFT_INK, -1000},     {"unknown", SOFT_INK, -2000},
};
enum { SLOWER, FASTER, MORE, FEWER, SAME, DRAWN_VERDICTS, VERDICTS = COUNT_OF(verdicts) };

typedef struct {
    Ranking ranking, lost; /* `lost` has the failed and missing cases */
    size_t counts[VERDICTS];
    bool of_flops; /* DBCSR's counters compare work, not time */
} Changes;

static void add(void *state, Cells *cells)
{
    Changes *changes = state;
    const double ratio = cell_number(cells, RATIO);
    const Str said = cell_text(cells, VERDICT);
    size_t verdict = 0;
    while (verdict + 1 < VERDICTS && !str_is_fold(said, verdicts[verdict].name))
        verdict++;
    if (!said.n && ratio > 0)
        verdict = ratio > 1 ? SLOWER : ratio < 1 ? FASTER : SAME;
    changes->counts[verdict]++;
    changes->of_flops |=
        verdict == MORE || verdict == FEWER || cells->places[BACKEND].index != NO_COLUMN;
    const bool lost = verdicts[verdict].rank > verdicts[SLOWER].rank, measured = ratio > 0 && !lost;
    Bar *bar = ranking_offer(lost ? &changes->lost : &changes->ranking,
                             chart_top(cells->settings, USUAL_CASES),
                             verdicts[verdict].rank + (measured ? fabs(log(ratio)) : 0));
    if (!bar)
        return;
    cell_group(cells, OLD, "", &bar->label);
    bar->parts[0] = measured ? ratio : NAN;
    bar->colours[0] = verdicts[verdict].colour;
    if (measured)
        buf_printf(&bar->value, "%s×", figure_significant(ratio, 3).text);
    else
        buf_put(&bar->value, verdicts[verdict].name);
}

static double place_of_bar(const Bar *bar)
{
    return isnan(bar->parts[0]) ? bar->rank : log(bar->parts[0]);
}

static int slowest_first(const void *a, const void *b)
{
    const double x = place_of_bar(a), y = place_of_bar(b);
    return x != y ? (x < y) - (x > y)
                  : str_compare_natural(buf_str(&((const Bar *)a)->label),
                                        buf_str(&((const Bar *)b)->label));
}

/* Lost cases leave up to two thirds of the room to those that changed. */
static void merge_lost(Changes *changes, size_t top)
{
    size_t changed = 0;
    for (size_t i = 0; i < SAME; i++)
        changed += changes->counts[i];
    const size_t room = top - (changed < top * 2 / 3 ? changed : top * 2 / 3);
    for (size_t i = 0; i < changes->lost.count && i < room; i++) {
        Bar *lost = &changes->lost.bars[i],
            *bar = ranking_offer(&changes->ranking, top, lost->rank);
        const Bar blank = *bar;
        *bar = *lost;
        *lost = blank;
    }
}

static bool draw(void *state, const Settings *settings, Svg *svg)
{
    Changes *changes = state;
    Ranking *ranking = &changes->ranking;
    const size_t cases = ranking->offered + changes->lost.offered;
    merge_lost(changes, chart_top(settings, USUAL_CASES));
    if (!ranking->count)
        return fail("nothing to draw: the comparison has no rows");
    Buf note = {0};
    LegendEntry entries[DRAWN_VERDICTS];
    size_t entry_count = 0;
    for (size_t i = 0; i < VERDICTS; i++) {
        if (changes->counts[i])
            buf_printf(&note, "%s%zu %s", note.n ? ", " : "", changes->counts[i], verdicts[i].name);
        if (i < DRAWN_VERDICTS && changes->counts[i])
            entries[entry_count++] =
                (LegendEntry){str_of(verdicts[i].name), STR(""), verdicts[i].colour, MARK_SWATCH};
    }
    if (ranking->count < cases)
        buf_printf(&note, "; %zu of these are shown, the worst first", ranking->count);
    qsort(ranking->bars, ranking->count, sizeof(Bar), slowest_first);
    chart_start(svg, settings, "Change against the baseline");
    svg_note(svg, buf_str(&note));
    ranking_draw(ranking,
                 changes->of_flops ? "Flops, new / old" : "Time, new / old (above 1 is slower)",
                 true, svg);
    svg_legend(svg, entries, entry_count);
    buf_free(&note);
    return true;
}

static void free_state(void *state)
{
    Changes *changes = state;
    ranking_free(&changes->ranking);
    ranking_free(&changes->lost);
}

const Chart comparison_chart = {
    "comparison", &comparison_table, "old ratio verdict backend", sizeof(Changes), add,
    draw,         free_state};
