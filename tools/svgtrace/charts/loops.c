/* The charts of a profile. Shares of different runs must not be mixed, so each run has a panel.
 *
 *   loops     loops and functions, or flopsum's groups, by coverage and coloured by vectorisation
 *   speedup   the whole-program speed-up from each remedy, against how many loops get it */
#include "lib/tables/loops.h"

#include "lib/base/quantile.h"
#include "tools/svgtrace/charts/curves.h"
#include "tools/svgtrace/charts/ranking.h"

/* The speed-ups are in the order of remedies[]. */
#define COLUMNS                                                                           \
    "coverage_pct speedup_no_scalar_int speedup_fp_vec speedup_full_vec speedup_balance " \
    "source run time_s vec_ratio_pct function module file line_first line_last loop_id "  \
    "source_loop"
enum { COVERAGE, FIRST_SPEEDUP, SOURCE = FIRST_SPEEDUP + REMEDY_COUNT, RUN, TIME, VECTORISED };
enum { FUNCTION = VECTORISED + 1, MODULE, FILE_NAME, FIRST_LINE, LAST_LINE, ID, SOURCE_LOOP };
enum { MOST_RUNS = 8, LINEAR_LOOPS = 30, POINTS_PER_E = 200 };

static const double grade_from_pct[] = {90, 50, 10, -INFINITY};
static const BarPart grades[BAR_PARTS] = {{"90% or more vectorised", NULL, BLUE},
                                          {"50 to 90% vectorised", NULL, SKY},
                                          {"10 to 50% vectorised", NULL, 0xf2bf5e},
                                          {"under 10% vectorised", NULL, VERMILION},
                                          {"not known", NULL, NEUTRAL_GREY}};

typedef struct {
    double *pct;
    size_t count, capacity;
} Savings;

typedef struct {
    Ranking by_coverage, by_time; /* some profilers give no coverage */
    bool has_loops, has_functions, grouped;
    Savings savings[REMEDY_COUNT];
    double coverage_pct, rows;
} Panel;

typedef struct {
    Interner runs;
    Panel panels[MOST_RUNS];
    Buf key, scratch;
} Profiles;

static void name_run(Cells *cells, Buf *key)
{
    const size_t start = key->n;
    const Str source = cell_text(cells, SOURCE);
    buf_add(key, source_is_named(source) ? source : cells->profile);
    const Str run = cell_text(cells, RUN);
    if (run.n) {
        buf_put(key, key->n > start ? ", run " : "Run ");
        buf_add(key, run);
    }
}

/* NULL if the row's run has none. */
static Panel *panel_of(Profiles *profiles, const Cells *cells)
{
    Interner *runs = &profiles->runs;
    const size_t run =
        runs->count <= MOST_RUNS ? intern(runs, cells->key) : intern_find(runs, cells->key);
    return run < MOST_RUNS ? &profiles->panels[run] : NULL;
}

static bool draw_panels(Profiles *profiles, const char *title, void (*draw)(Panel *, Canvas *),
                        Canvas *canvas)
{
    const Interner *runs = &profiles->runs;
    canvas_start(canvas, title);
    if (runs->count > MOST_RUNS) {
        canvas_note(canvas, lasting_text("Only the first %d runs are shown.", MOST_RUNS));
        warn("only the first %d runs are drawn: pick others with --where run=NAME or source=FILE",
             MOST_RUNS);
    }
    for (size_t i = 0; i < runs->count && i < MOST_RUNS; i++) {
        if (runs->count > 1)
            canvas_heading(canvas, runs->keys[i].n ? runs->keys[i].p : "The first table");
        draw(&profiles->panels[i], canvas);
    }
    return true;
}

static size_t grade_of(Cells *cells)
{
    const double vectorised_pct = cell_number(cells, VECTORISED);
    size_t grade = 0;
    while (grade < COUNT_OF(grade_from_pct) && !(vectorised_pct >= grade_from_pct[grade]))
        grade++;
    return grade;
}

static Str function_of(Profiles *profiles, Cells *cells)
{
    return function_or_module(function_parent(cell_text(cells, FUNCTION)), cell_text(cells, MODULE),
                              &profiles->scratch);
}

/* "solve.c:10–24 #7" */
static void place_loop(Buf *out, Cells *cells)
{
    buf_set(out, path_name(cell_text(cells, FILE_NAME)));
    const double first = cell_number(cells, FIRST_LINE), last = cell_number(cells, LAST_LINE);
    if (first > 0)
        buf_printf(out, "%s%.0f", out->n ? ":" : "line ", first);
    if (first > 0 && last > first)
        buf_printf(out, "–%.0f", last);
    const Str id = cell_text(cells, ID);
    if (id.n)
        buf_printf(out, "%s#%.*s", out->n ? " " : "", STR_ARG(id));
}

/* The rows of one function add up, as do the vector body and the remainder of one source loop. */
static void sum_row(Profiles *profiles, Ranking *ranking, Cells *cells, double amount)
{
    profiles->key.n = 0;
    key_add(&profiles->key, function_of(profiles, cells));
    key_add(&profiles->key, cell_text(cells, SOURCE_LOOP));
    Bar *bar = ranking_sum(ranking, buf_str(&profiles->key), grade_of(cells), amount);
    if (bar->rows > 1)
        return;
    Str key = buf_str(&profiles->key);
    buf_add(&bar->label, short_name(key_take(&key), &profiles->scratch));
    buf_add(&bar->aside, path_name(key_take(&key)));
}

static void add_loop(void *state, Cells *cells)
{
    Panel *panel = panel_of(state, cells);
    const bool timed = isnan(cells->figures[COVERAGE]);
    const double amount = timed ? cell_number(cells, TIME) : cells->figures[COVERAGE];
    if (!panel || isnan(amount))
        return;
    Ranking *ranking = timed ? &panel->by_time : &panel->by_coverage;
    const bool of_loop = is_loop(cell_text(cells, ID), cell_text(cells, FIRST_LINE));
    panel->grouped = cells->row->header->kind == &loops_summary;
    panel->has_loops |= of_loop;
    panel->has_functions |= !of_loop;
    if (!panel->grouped && (!of_loop || cell_text(cells, SOURCE_LOOP).n)) {
        sum_row(state, ranking, cells, amount);
        return;
    }
    Bar *bar = ranking_offer(ranking, chart_top(cells->settings, USUAL_BARS), amount);
    if (!bar)
        return;
    bar->parts[0] = 0;
    bar->parts[grade_of(cells)] = amount;
    if (panel->grouped) {
        cell_keys(cells, "source run", &bar->label);
        return;
    }
    buf_add(&bar->label, short_name(function_of(state, cells), &bar->aside));
    place_loop(&bar->aside, cells);
}

static void draw_ranking(Panel *panel, Canvas *canvas)
{
    const bool timed = !panel->by_coverage.count;
    const Ranking *ranking = timed ? &panel->by_time : &panel->by_coverage;
    if (!ranking->count) {
        canvas_note(canvas, "No row has a coverage or a time.");
        return;
    }
    BarStyle style = {timed ? QUANTITY_SECONDS : QUANTITY_PERCENT,
                      timed ? "Time" : "Coverage of the run", NULL};
    double shown = 0;
    for (Bar *bar = ranking->bars; bar < ranking->bars + ranking->count; bar++) {
        shown += bar->rank;
        style.parts = bar->parts[COUNT_OF(grade_from_pct)] != bar->rank ? grades : style.parts;
        if (!bar->aside.n && panel->has_loops && !panel->grouped)
            buf_put(&bar->aside, "outside loops");
    }
    const char *noun = panel->grouped          ? "group"
                       : !panel->has_loops     ? "function"
                       : !panel->has_functions ? "loop"
                                               : "loops and function";
    const char *note =
        lasting_text("%s: %s%s", ranking_extent(ranking, noun),
                     figure_quantity(style.quantity, shown).text, timed ? "" : " of the run");
    if (ranking->count < ranking->offered)
        note = lasting_text("%s, out of %s", note,
                            figure_quantity(style.quantity, ranking->total).text);
    canvas_note(canvas, note);
    ranking_draw(ranking, style, canvas);
}

static bool draw_loops(void *state, Canvas *canvas)
{
    Profiles *profiles = state;
    size_t bars = 0;
    for (Panel *panel = profiles->panels; panel < profiles->panels + MOST_RUNS; panel++) {
        ranking_offer_sums(&panel->by_coverage, chart_top(canvas->settings, USUAL_BARS));
        ranking_offer_sums(&panel->by_time, chart_top(canvas->settings, USUAL_BARS));
        bars += panel->by_coverage.count + panel->by_time.count;
    }
    return bars ? draw_panels(profiles, "Where the time goes", draw_ranking, canvas)
                : nothing_to_draw("no row has a coverage or a time");
}

static bool is_over_100(const Panel *panel)
{
    return coverage_over_100(panel->coverage_pct, panel->rows);
}

static void add_gains(void *state, Cells *cells)
{
    Panel *panel = panel_of(state, cells);
    const double coverage = cells->figures[COVERAGE];
    if (!panel || isnan(coverage))
        return;
    panel->coverage_pct += coverage;
    panel->rows++;
    for (size_t i = 0; i < REMEDY_COUNT; i++) {
        const double saved = gain_saved_pct(coverage, cells->figures[FIRST_SPEEDUP + i]);
        Savings *savings = &panel->savings[i];
        if (fabs(saved) < 1e30) {
            RESERVE(savings->pct, savings->capacity, savings->count + 1);
            savings->pct[savings->count++] = saved;
            panel->has_loops = true;
        }
    }
}

static void add_curve(Curves *curves, const Remedy *remedy, Savings *savings)
{
    Series *series = curves_add(curves, (Series){0});
    double saved = 0, speedup = NAN;
    if (savings->count)
        sort_doubles(savings->pct, savings->count);
    for (size_t loops = 1, next = 1; loops <= savings->count; loops++) {
        saved += savings->pct[savings->count - loops];
        if ((loops < next && loops < savings->count) || isnan(speedup = gain_app_speedup(saved)))
            continue;
        series_add(series, point_at((double)loops, speedup));
        next = loops + 1 + loops / POINTS_PER_E;
    }
    buf_put(&series->label, remedy->title);
    if (!isnan(speedup))
        buf_printf(&series->value, "%.2f×", speedup);
    curves->x_scale = series->count > LINEAR_LOOPS ? SCALE_LOG : curves->x_scale;
}

static void draw_curves(Panel *panel, Canvas *canvas)
{
    Curves *curves = allocate_lasting(1, sizeof *curves);
    *curves = (Curves){.quantity = QUANTITY_RATIO,
                       .x_title = "Loops fixed, best first",
                       .y_title = "Whole-program speed-up",
                       .least_y_span = 0.01,
                       .x_name = "loops fixed"};
    size_t points = 0;
    for (size_t i = 0; i < REMEDY_COUNT && !is_over_100(panel); i++) {
        add_curve(curves, &remedies[i], &panel->savings[i]);
        points += curves->series[i].count;
    }
    if (!points) {
        canvas_note(canvas, panel->has_loops
                                ? "No curve: the loops cover more than 100% of the run."
                                : "No curve: the profile gives no speed-ups.");
        return;
    }
    canvas_note(canvas, lasting_text("The profile covers %.2f%% of the run. These are upper "
                                     "bounds: the model ignores memory traffic.",
                                     panel->coverage_pct));
    if (panel->savings[REMEDY_COUNT - 1].count)
        canvas_note(canvas, "The gain from perfect balance is an estimate.");
    curves_draw(curves, canvas);
}

static bool draw_gains(void *state, Canvas *canvas)
{
    Profiles *profiles = state;
    for (const Panel *panel = profiles->panels; panel < profiles->panels + MOST_RUNS; panel++)
        if (panel->has_loops && !is_over_100(panel))
            return draw_panels(profiles, "What fixing loops would buy", draw_curves, canvas);
    return nothing_to_draw("the speed-up curve needs loops with speed-up columns, and a "
                           "coverage of at most 100%% in all");
}

const Chart loops_chart = {"loops", &loops_table, "top",    COLUMNS,   sizeof(Profiles),
                           1,       name_run,     add_loop, draw_loops};
const Chart loop_summary_chart = {"loops", &loops_summary, "top",    COLUMNS,   sizeof(Profiles),
                                  1,       name_run,       add_loop, draw_loops};
const Chart speedup_chart = {"speedup", &loops_table, "",        COLUMNS,   sizeof(Profiles),
                             SOURCE,    name_run,     add_gains, draw_gains};
