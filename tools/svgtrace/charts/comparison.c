/* Ratios against a baseline: the cases that failed or changed most, slowest first. */
#include "tools/svgtrace/charts/ranking.h"

#include <math.h>

enum { OLD, RATIO, VERDICT, BACKEND, USUAL_CASES = 30 };

/* A case without a ratio ranks by its verdict. */
static const struct {
    const char *name;
    Colour colour;
    double rank;
} verdicts[] = {
    {"slower", VERMILION, 0},     {"faster", BLUE, 0},
    {"more", ORANGE, 0},          {"fewer", SKY, 0},
    {"same", NEUTRAL_GREY, 0},    {"failed", VERMILION, 2000},
    {"missing", VERMILION, 1000}, {"new", SOFT_INK, -1},
    {"unknown", SOFT_INK, -2},
};
enum { SLOWER, FASTER, MORE, FEWER, SAME, DRAWN_VERDICTS, VERDICTS = COUNT_OF(verdicts) };

typedef struct {
    Ranking ranking;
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
    const bool measured = ratio > 0 && verdicts[verdict].rank <= 0;
    Bar *bar = ranking_offer(&changes->ranking, chart_top(cells->settings, USUAL_CASES),
                             measured ? fabs(log(ratio)) : verdicts[verdict].rank);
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
    return isnan(bar->parts[0]) ? 1000 * bar->rank : log(bar->parts[0]);
}

static int slowest_first(const void *a, const void *b)
{
    const double x = place_of_bar(a), y = place_of_bar(b);
    return x != y ? (x < y) - (x > y)
                  : str_compare_natural(buf_str(&((const Bar *)a)->label),
                                        buf_str(&((const Bar *)b)->label));
}

static bool draw(void *state, const Settings *settings, Svg *svg)
{
    Changes *changes = state;
    Ranking *ranking = &changes->ranking;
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
    if (ranking->count < ranking->offered)
        buf_printf(&note, "; the %zu largest changes are shown", ranking->count);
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

const Chart comparison_chart = {
    "comparison", TABLE_COMPARISON,  "old ratio verdict backend", sizeof(Changes), add,
    draw,         ranking_free_state};
