/* One row for each case: its repeats and its place on the roofline, or its share of a call log. */
#include "lib/base/quantile.h"
#include "tools/flopsum/results/repeats.h"
#include "tools/flopsum/results/results.h"

enum { ROWS_SHOWN = 25 };

Figure change_text(double ratio)
{
    const double factor = fmax(ratio, 1 / ratio);
    if (factor >= 1.995)
        return figure_with_unit(figure_significant(factor, 2 + (factor >= 100)),
                                ratio > 1 ? "times as slow" : "times as fast");
    Figure text = figure_places(100 * (factor - 1), factor < 1.0995);
    text.text[text.n++] = '%';
    text.text[text.n] = '\0';
    return figure_with_unit(text, ratio > 1 ? "slower" : "faster");
}

int verdict_order(Verdict a, double a_ratio, Verdict b, double b_ratio)
{
    static const int urgency[VERDICTS] = {[VERDICT_FAILED] = 5,
                                          [VERDICT_SLOWER] = 4,
                                          [VERDICT_MISSING] = 3,
                                          [VERDICT_SUSPECT] = 2,
                                          [VERDICT_FASTER] = 1};
    if (a != b || !urgency[a])
        return urgency[b] - urgency[a];
    return (a == VERDICT_FASTER ? -1 : 1) * ((a_ratio < b_ratio) - (a_ratio > b_ratio));
}

void case_list_add(CaseList *list, const Matching *matching, size_t id, double ratio)
{
    if (++list->count > CASES_NAMED)
        return;
    buf_put(&list->text, list->count > 1 ? "; " : "");
    matching_name(matching, id, &list->text);
    if (!isnan(ratio))
        buf_printf(&list->text, " (%sx)", figure_places(ratio, 2).text);
}

const char *case_list_text(CaseList *list)
{
    if (list->count > CASES_NAMED)
        buf_printf(&list->text, "; and %zu more", list->count - CASES_NAMED);
    return buf_text(&list->text);
}

void tell_pooled(Matching *matching, Report *report)
{
    static const char advice[] = "count as repeats of one case; to keep them apart, name the "
                                 "columns that make a case with --match";
    if (matching->pooled.n && report)
        report_finding(report, (Topic){"Pooled as repeats", TONE_INFO}, 0,
                       "Rows that differ in %s %s.", buf_text(&matching->pooled), advice);
    else if (matching->pooled.n)
        warn("rows that differ in %s %s", buf_text(&matching->pooled), advice);
}

void grid_case(Grid *grid, const Matching *matching, size_t id)
{
    static Buf key;
    key.n = 0;
    matching_key(matching, id, &key);
    grid_key(grid, buf_str(&key));
}

static double known(Wide count)
{
    return count < 0 ? NAN : (double)count;
}

/* NULL if the rows disagree, as under --match they may. */
static const Workload *common_workload(const Cases *cases, Samples samples)
{
    const Workload *first = sample_workload(cases, samples.each);
    for (size_t i = 1; i < samples.count; i++) {
        const Workload *other = sample_workload(cases, &samples.each[i]);
        if (other != first &&
            (other->work.flops != first->work.flops || other->work.bytes != first->work.bytes ||
             other->bound_us != first->bound_us))
            return NULL;
    }
    return first;
}

static Figure rate_figure(const Cases *cases, Samples samples, CountKind kind, double median)
{
    enum { OWN_DIGITS = 6 };
    const Sample *sample = samples.each;
    while (sample->us < 0 && sample < samples.each + samples.count - 1)
        sample++;
    const double rate = sample->us < 0 ? NAN : sample_rate(cases, sample, kind, median);
    return sample->own_rates[kind] > 0 && !for_people(plan.request)
               ? figure_significant(rate, OWN_DIGITS)
               : measure_figure(rate);
}

static void add_case(const Cases *cases, Samples samples, const Repeats *repeats, Grid *grid)
{
    const double median = repeats_median(repeats);
    const int places = for_people(plan.request) ? 1 : 4;
    const Workload *of = common_workload(cases, samples);
    grid_figure(grid, figure_count((Wide)repeats->count));
    grid_figure(grid, measure_figure(repeats->count ? repeats->us[0] : NAN));
    grid_figure(grid, measure_figure(median));
    grid_figure(
        grid,
        figure_places(repeats->count > 1 ? 100 * relative_spread(repeats->us, repeats->count) : NAN,
                      places));
    for (CountKind kind = COUNT_FLOPS; kind <= COUNT_BYTES; kind++)
        grid_figure(grid, of ? rate_figure(cases, samples, kind, median) : word_cell(""));
    grid_figure(grid, repeats->failed ? figure_count((Wide)repeats->failed) : word_cell(""));
    if (!limits_have_roofline(&plan.limits))
        return;
    grid_figure(grid, measure_figure(of ? known(of->work.flops) / known(of->work.bytes) : NAN));
    grid_figure(grid,
                figure_places(of && of->bound_us > 0 ? 100 * of->bound_us / median : NAN, places));
}

/* Cases that were only called, never run, are left out. Returns how many have repeats. */
static size_t cases_grid(const Matching *matching, bool repeated_only, Grid *grid)
{
    grid_name_columns(grid, matching_names(matching));
    grid_columns(grid, "repeats,min_us,median_us,spread_pct,gflops,gbps,excluded");
    if (limits_have_roofline(&plan.limits))
        grid_columns(grid, "intensity,roofline_pct");
    Repeats repeats = {0};
    size_t repeated = 0;
    for (size_t id = 0; id < matching->count; id++) {
        const Samples samples = matching_samples(matching, id);
        repeats_gather(&repeats, samples);
        repeated += repeats.count > 1;
        if (repeated_only ? repeats.count < 2
                          : !repeats.count && sample_workload(matching->cases, samples.each)->calls)
            continue;
        grid_case(grid, matching, id);
        add_case(matching->cases, samples, &repeats, grid);
    }
    free(repeats.us);
    return repeated;
}

typedef struct {
    Wide calls, flops;
} Shape;

/* The shapes of a call log, ranked by flops times calls. */
static void shapes_grid(const Cases *cases, Grid *grid)
{
    static Grouping core;
    core = grouping_of(CORE_COLUMNS);
    const Matching *matching =
        matching_make(cases, (MatchRule){.match = plan.match ? plan.match : &core});
    Shape *shapes = allocate(matching->count, sizeof *shapes);
    bool *is_counted = allocate(groups_count(&cases->problems), sizeof *is_counted);
    Wide all = 0;
    for (size_t id = 0; id < matching->count; id++) {
        const Samples samples = matching_samples(matching, id);
        for (const Sample *sample = samples.each; sample < samples.each + samples.count; sample++) {
            const Workload *of = sample_workload(cases, sample);
            const Wide flops =
                known(of->work.flops) * (double)of->calls < 1e36 ? of->work.flops * of->calls : 0;
            if (!is_counted[sample->problem] &&
                add_checked(&shapes[id].calls, of->calls, "calls") &&
                add_checked(&all, flops, "flops"))
                shapes[id].flops += flops;
            is_counted[sample->problem] = true;
        }
    }
    grid_name_columns(grid, matching_names(matching));
    grid_columns(grid, "calls,flops,flops_pct");
    for (size_t id = 0; id < matching->count; id++) {
        const Shape *shape = &shapes[id];
        if (!shape->calls)
            continue;
        grid_case(grid, matching, id);
        grid_figure(grid, figure_count(shape->calls));
        grid_figure(grid, shape->flops ? figure_count(shape->flops) : word_cell(""));
        grid_figure(grid,
                    figure_places(shape->flops ? 100 * (double)shape->flops / (double)all : NAN,
                                  for_people(plan.request) ? 1 : 4));
    }
    grid_sort(grid, &(SortKey){grid->names.count - 2, true}, 1);
    free(is_counted);
    free(shapes);
}

bool have_calls(const Cases *cases, bool *has_runs)
{
    bool called = false;
    *has_runs = false;
    for (const Sample *sample = cases->samples; sample < cases->samples + cases->count; sample++) {
        const Wide calls = sample_workload(cases, sample)->calls;
        called |= calls > 0;
        *has_runs |= !calls || sample->us > 0;
    }
    return called;
}

static void report_first_rows(Report *report, Grid *grid)
{
    const size_t rows = grid->rows;
    grid_truncate(grid, ROWS_SHOWN);
    report_table(report, grid);
    if (rows > ROWS_SHOWN)
        report_paragraph(report, "The first %d of %zu; --cases lists them all.", ROWS_SHOWN, rows);
}

void report_cases(const Cases *cases, Report *report)
{
    const bool roofline = limits_have_roofline(&plan.limits);
    Grid runs = {0}, shapes = {0};
    bool has_runs;
    if (have_calls(cases, &has_runs)) {
        shapes_grid(cases, &shapes);
        report_heading(report, "%s, by flops times calls",
                       figure_counted((Wide)shapes.rows, "shape").text);
        report_first_rows(report, &shapes);
    }
    Matching *matching = matching_make(cases, (MatchRule){.match = plan.match});
    const size_t repeated = has_runs ? cases_grid(matching, !roofline, &runs) : 0;
    if (runs.rows) {
        report_heading(report, "%s %s", figure_counted((Wide)runs.rows, "case").text,
                       roofline ? "against the roofline" : "with repeats");
        report_first_rows(report, &runs);
    }
    if (repeated)
        report_paragraph(report, "Rates are at the median time. The spread is the interquartile "
                                 "range over the median.");
    if (repeated)
        tell_pooled(matching, report);
    if (runs.rows && roofline)
        report_paragraph(report,
                         "Intensity is flops per byte. The roofline assumes that every byte "
                         "comes from memory, so a case that fits in a cache can pass 100%%.");
    grid_free(&runs);
    grid_free(&shapes);
}

void print_cases(const Cases *cases, Output *output)
{
    Grid grid = {0};
    bool has_runs;
    if (have_calls(cases, &has_runs) && !has_runs) {
        shapes_grid(cases, &grid);
    } else {
        Matching *matching = matching_make(cases, (MatchRule){.match = plan.match});
        cases_grid(matching, false, &grid);
        tell_pooled(matching, NULL);
    }
    present_table(plan.request, output, &grid);
    grid_free(&grid);
}
