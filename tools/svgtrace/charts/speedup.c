/* The whole-program speed-up from each remedy, against how many loops get it, best first. */
#include "lib/tables/loops.h"
#include "tools/svgtrace/charts/curves.h"
#include "tools/svgtrace/charts/runs.h"

#include <math.h>

/* The speed-ups are in the order of remedies[]. */
#define COLUMNS                                                                      \
    "source run coverage_pct speedup_no_scalar_int speedup_fp_vec speedup_full_vec " \
    "speedup_balance"
enum { COVERAGE = 2, FIRST_SPEEDUP, LINEAR_LOOPS = 30, POINTS_PER_E = 200 };

typedef struct {
    float *saved_pct;
    size_t count, capacity;
} Savings;

typedef struct {
    Runs runs;
    Savings savings[MOST_RUNS][REMEDY_COUNT];
    double coverage_pct[MOST_RUNS];
} Gains;

static void add(void *state, Cells *cells)
{
    Gains *gains = state;
    const size_t panel = runs_panel(&gains->runs, cells);
    const double coverage = cell_number(cells, COVERAGE);
    if (panel == MOST_RUNS || isnan(coverage))
        return;
    gains->coverage_pct[panel] += coverage;
    for (size_t i = 0; i < REMEDY_COUNT; i++) {
        const double saved = gain_saved_pct(coverage, cell_number(cells, FIRST_SPEEDUP + i));
        Savings *savings = &gains->savings[panel][i];
        if (fabs(saved) < 1e30) {
            RESERVE(savings->saved_pct, savings->capacity, savings->count + 1);
            savings->saved_pct[savings->count++] = (float)saved;
        }
    }
}

static int descending(const void *a, const void *b)
{
    const float x = *(const float *)a, y = *(const float *)b;
    return (x < y) - (x > y);
}

static void add_curve(Curves *curves, const Remedy *remedy, Savings *savings)
{
    Series *series = curves_add(curves);
    if (savings->count)
        qsort(savings->saved_pct, savings->count, sizeof(float), descending);
    double saved = 0, speedup = NAN;
    for (size_t loops = 1, next = 1; loops <= savings->count; loops++) {
        saved += savings->saved_pct[loops - 1];
        if ((loops < next && loops < savings->count) || isnan(speedup = gain_app_speedup(saved)))
            continue;
        series_add(series, point_at((double)loops, speedup));
        next = loops + 1 + loops / POINTS_PER_E;
    }
    buf_put(&series->label, remedy->title);
    if (!isnan(speedup))
        buf_printf(&series->value, "%.2f×", speedup);
}

static bool has_curves(const Gains *gains, size_t panel)
{
    size_t count = 0;
    for (size_t i = 0; i < REMEDY_COUNT; i++)
        count += gains->savings[panel][i].count;
    return count && !coverage_over_100(gains->coverage_pct[panel], 0);
}

static void draw_panel(Gains *gains, size_t panel, Svg *svg)
{
    Curves curves = {
        .x_title = "Loops fixed, best first", .y_title = "Whole-program speed-up", .whole_x = true};
    size_t loops = 0;
    for (size_t i = 0; i < REMEDY_COUNT; i++) {
        add_curve(&curves, &remedies[i], &gains->savings[panel][i]);
        loops = curves.series[i].count > loops ? curves.series[i].count : loops;
    }
    curves.x_scale = loops > LINEAR_LOOPS ? SCALE_LOG : SCALE_LINEAR;
    runs_heading(&gains->runs, panel, svg);
    chart_note(svg,
               "The loops cover %.2f%% of the run. These are upper bounds: the model ignores "
               "memory traffic.",
               gains->coverage_pct[panel]);
    if (gains->savings[panel][REMEDY_COUNT - 1].count)
        chart_note(svg, "The gain from perfect balance is an estimate.");
    if (loops)
        curves_draw_whole(&curves, svg);
    curves_free(&curves);
}

static bool draw(void *state, const Settings *settings, Svg *svg)
{
    Gains *gains = state;
    size_t panels = 0;
    for (size_t i = 0; i < MOST_RUNS; i++)
        panels += has_curves(gains, i);
    if (!panels)
        return fail("nothing to draw: the speed-up curve needs loops with speed-up columns, and a "
                    "coverage of at most 100%% in all");
    chart_start(svg, settings, "What fixing loops would buy");
    runs_note(&gains->runs, svg);
    for (size_t i = 0; i < gains->runs.names.count; i++) {
        if (has_curves(gains, i)) {
            draw_panel(gains, i, svg);
            continue;
        }
        runs_heading(&gains->runs, i, svg);
        chart_note(svg, "No curve: %s.",
                   coverage_over_100(gains->coverage_pct[i], 0)
                       ? "the loops cover more than 100% of the run"
                       : "the profile gives no speed-ups");
    }
    return true;
}

static void free_state(void *state)
{
    Gains *gains = state;
    for (size_t panel = 0; panel < MOST_RUNS; panel++)
        for (size_t i = 0; i < REMEDY_COUNT; i++)
            free(gains->savings[panel][i].saved_pct);
    runs_free(&gains->runs);
}

const Chart speedup_chart = {"speedup", &loops_table, COLUMNS,   sizeof(Gains),
                             add,       draw,         free_state};
