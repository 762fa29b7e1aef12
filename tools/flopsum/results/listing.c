/* One row for each case: its repeats and its place on the roofline, or its share of a call log. */
#include "lib/base/quantile.h"
#include "tools/flopsum/results/repeats.h"
#include "tools/flopsum/results/views.h"

#include <math.h>

enum { ROWS_SHOWN = 25, CASES_NAMED = 8 };

Buf *case_list_next(CaseList *list)
{
    if (++list->count > CASES_NAMED)
        return NULL;
    buf_put(&list->text, list->count > 1 ? "; " : "");
    return &list->text;
}

const char *case_list_text(CaseList *list)
{
    if (list->count > CASES_NAMED)
        buf_printf(&list->text, "; and %zu more", list->count - CASES_NAMED);
    return buf_text(&list->text);
}

void tell_pooled(const Matching *matching, Report *report)
{
    static const char advice[] = "count as repeats of one case; to keep them apart, name the "
                                 "columns that make a case with --match";
    Buf names = {0};
    matching_list_pooled(matching, &names);
    if (names.n && report)
        report_paragraph(report, "Rows that differ in %s %s.", buf_text(&names), advice);
    else if (names.n)
        warn("rows that differ in %s %s", buf_text(&names), advice);
    buf_free(&names);
}

Writer *open_table(const ResultsPlan *plan, Output *output, Names columns, Common *common)
{
    *common = plan->request->common;
    common->where = (Where){0}; /* it has acted on the input */
    Writer *writer = writer_open(common, output);
    writer_columns(writer, columns);
    return writer;
}

static double known(Wide count)
{
    return count < 0 ? NAN : (double)count;
}

static void add_case(const ResultsPlan *plan, const Case *of, const Repeats *repeats, Grid *grid)
{
    const double median = repeats_median(repeats);
    grid_figure(grid, figure_count((Wide)repeats->count));
    grid_measure(grid, plan, repeats->count ? repeats->us[0] : NAN);
    grid_measure(grid, plan, median);
    grid_figure(
        grid,
        figure_places(repeats->count > 1 ? 100 * relative_spread(repeats->us, repeats->count) : NAN,
                      for_people(plan->request) ? 1 : 4));
    grid_measure(grid, plan, known(of->work.flops) / median / 1e3);
    grid_measure(grid, plan, known(of->work.bytes) / median / 1e3);
    grid_text(grid, repeats->failed ? str_of(figure_count((Wide)repeats->failed).text) : STR(""));
    if (!limits_have_roofline(&plan->limits))
        return;
    grid_measure(grid, plan, known(of->work.flops) / known(of->work.bytes));
    grid_figure(grid, figure_places(of->bound_us > 0 ? 100 * of->bound_us / median : NAN,
                                    for_people(plan->request) ? 1 : 4));
}

/* Cases that were only called, never run, are left out. Returns how many have repeats. */
static size_t cases_grid(const ResultsPlan *plan, const Matching *matching, bool repeated_only,
                         Grid *grid)
{
    const Cases *cases = matching->sides[NEW_SIDE];
    matching_name_columns(matching, grid);
    grid_columns(grid, "repeats,min_us,median_us,spread_pct,gflops,gbps,excluded");
    if (limits_have_roofline(&plan->limits))
        grid_columns(grid, "intensity,roofline_pct");
    uint32_t *order = matching_order(matching);
    Repeats repeats = {0};
    size_t repeated = 0;
    for (size_t i = 0; i < matching->count; i++) {
        const SampleList samples = matching_samples(matching, NEW_SIDE, order[i]);
        const Case *of = groups_totals(&cases->cases, cases->samples[*samples.each].case_id);
        repeats_gather(&repeats, cases, samples);
        repeated += repeats.count > 1;
        if (repeated_only ? repeats.count < 2 : of->calls && !repeats.count)
            continue;
        matching_key_cells(matching, order[i], grid);
        add_case(plan, of, &repeats, grid);
    }
    free(repeats.us);
    free(order);
    return repeated;
}

typedef struct {
    Wide calls, flops;
} Shape;

/* The shapes of a call log, ranked by flops times calls. */
static void shapes_grid(const ResultsPlan *plan, const Cases *cases, Grid *grid)
{
    Matching matching = matching_make(MATCH_SHAPES, &plan->core, cases, NULL);
    Shape *shapes = allocate(matching.count, sizeof *shapes);
    Wide all = 0;
    for (size_t i = 0; i < cases->cases.keys.count; i++) {
        const Case *of = groups_totals(&cases->cases, i);
        Shape *shape = &shapes[matching.ids[NEW_SIDE][i]];
        const Wide flops =
            known(of->work.flops) * (double)of->calls < 1e36 ? of->work.flops * of->calls : 0;
        if (!add_checked(&shape->calls, of->calls, "calls") || !add_checked(&all, flops, "flops"))
            break;
        shape->flops += flops;
    }
    matching_name_columns(&matching, grid);
    grid_columns(grid, "calls,flops,flops_pct");
    uint32_t *order = matching_order(&matching);
    for (size_t i = 0; i < matching.count; i++) {
        const Shape *shape = &shapes[order[i]];
        if (!shape->calls)
            continue;
        matching_key_cells(&matching, order[i], grid);
        grid_figure(grid, figure_count(shape->calls));
        grid_text(grid, shape->flops ? str_of(figure_count(shape->flops).text) : STR(""));
        grid_figure(grid,
                    figure_places(shape->flops ? 100 * (double)shape->flops / (double)all : NAN,
                                  for_people(plan->request) ? 1 : 4));
    }
    grid_sort(grid, &(SortKey){grid->names.count - 2, true}, 1);
    free(order);
    free(shapes);
    matching_free(&matching);
}

static void report_first_rows(Report *report, Grid *grid)
{
    const size_t rows = grid->rows;
    grid_truncate(grid, ROWS_SHOWN);
    report_table(report, grid);
    if (rows > ROWS_SHOWN)
        report_paragraph(report, "The first %d of %zu; --cases lists them all.", ROWS_SHOWN, rows);
}

void report_cases(const ResultsPlan *plan, const Cases *cases, Report *report)
{
    const bool roofline = limits_have_roofline(&plan->limits);
    Grid runs = {0}, shapes = {0};
    bool has_runs;
    if (cases_have_calls(cases, &has_runs)) {
        shapes_grid(plan, cases, &shapes);
        report_heading(report, "%s, by flops times calls",
                       counted((Wide)shapes.rows, "shape").text);
        report_first_rows(report, &shapes);
    }
    Matching matching = matching_make(MATCH_EXACTLY, &plan->core, cases, NULL);
    const size_t repeated = has_runs ? cases_grid(plan, &matching, !roofline, &runs) : 0;
    if (runs.rows) {
        report_heading(report, "%s %s", counted((Wide)runs.rows, "case").text,
                       roofline ? "against the roofline" : "with repeats");
        report_first_rows(report, &runs);
    }
    if (repeated)
        report_paragraph(report, "Rates are at the median time. The spread is the interquartile "
                                 "range over the median.");
    if (repeated)
        tell_pooled(&matching, report);
    if (runs.rows && roofline)
        report_paragraph(report,
                         "Intensity is flops per byte. The roofline assumes that every byte "
                         "comes from memory, so a case that fits in a cache can pass 100%%.");
    matching_free(&matching);
    grid_free(&runs);
    grid_free(&shapes);
}

void print_cases(const ResultsPlan *plan, ResultsTally *tally, Output *output)
{
    Grid grid = {0};
    bool has_runs;
    if (cases_have_calls(&tally->cases, &has_runs) && !has_runs) {
        shapes_grid(plan, &tally->cases, &grid);
    } else {
        Matching matching = matching_make(MATCH_EXACTLY, &plan->core, &tally->cases, NULL);
        cases_grid(plan, &matching, false, &grid);
        tell_pooled(&matching, NULL);
        matching_free(&matching);
    }
    present_table(plan->request, output, &grid);
    grid_free(&grid);
}
