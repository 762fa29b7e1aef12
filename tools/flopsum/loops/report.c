/* The report on all runs: an overview if there are several, then the first few in full. */
#include "tools/flopsum/loops/summary.h"
#include "tools/flopsum/present.h"

#include <math.h>

enum { RUNS_IN_FULL = 6 };

static void overview_grid(const Summary *summary, Grid *grid)
{
    grid_columns(grid, "source,run,loops,coverage_pct,time_s");
    for (size_t i = 0; i < REMEDY_COUNT; i++)
        grid_columns(grid, remedies[i].name);
    grid_columns(grid, "serial_s");
    for (const Run *run = summary->runs; run < summary->runs + summary->run_count; run++) {
        const LoopTotals serial = run_serial_totals(run);
        grid_key(grid, run->key);
        grid_figure(grid, figure_count(run->totals->loops));
        grid_figure(grid, figure_places(totals_figure(run->totals, SUM_COVERAGE), 2));
        grid_figure(grid, figure_places(totals_figure(run->totals, SUM_TIME), 2));
        for (size_t i = 0; i < REMEDY_COUNT; i++)
            grid_figure(grid, figure_places(run_speedup(run, run->totals, i), 4));
        grid_figure(grid, figure_places(totals_figure(&serial, SUM_TIME), 2));
    }
}

static void report_overview(const Summary *summary, Report *report)
{
    /* --sort and --columns name the columns of the runs' own tables. */
    Request request = *summary->plan->request;
    request.common.sort = request.common.columns = NULL;
    if (!request.total)
        request.common.top = -1;
    Grid grid = {0};
    overview_grid(summary, &grid);
    report_heading(report, "%s, and the whole-program speed-up that each remedy could give",
                   counted((Wide)summary->run_count, "run").text);
    present_in_report(&request, report, &grid);
    grid_free(&grid);
}

static void report_sources(const Summary *summary, Report *report)
{
    const Run *const last = summary->runs + summary->run_count;
    size_t shown = 0;
    for (const Run *first = summary->runs, *end = first; first < last; first = end) {
        while (end < last && str_equal(end->source, first->source))
            end++;
        if (shown < RUNS_IN_FULL)
            shown += report_scaling(summary, first, (size_t)(end - first), report);
    }
}

static void report_caveats(const Summary *summary, Report *report)
{
    size_t pasted = 0;
    bool projected = false;
    for (size_t i = 0; i < summary->run_count; i++) {
        const Run *run = &summary->runs[i];
        pasted += i >= RUNS_IN_FULL && run->pasted;
        for (size_t remedy = 0; remedy < REMEDY_COUNT; remedy++)
            projected |= !isnan(run_speedup(run, run->totals, remedy));
    }
    if (projected)
        report_paragraph(report, "The speed-ups are upper bounds: MAQAO's model ignores memory "
                                 "traffic. They count only the loops given, and do not add up. "
                                 "Perfect balance is flopsum's estimate from the threads' times.");
    if (summary->run_count > RUNS_IN_FULL)
        report_paragraph(report,
                         "The first %d of %s are shown in full; --where source=NAME or --where "
                         "run=NAME picks others.",
                         RUNS_IN_FULL, counted((Wide)summary->run_count, "run").text);
    if (pasted)
        report_paragraph(report,
                         "In %zu of the others, coverage adds up to well over 100%% or a loop is "
                         "listed twice, so they have no speed-ups.",
                         pasted);
}

void report_loops(const Summary *summary, Report *report)
{
    if (!summary->run_count)
        report_paragraph(report, "There are no loops: the table is empty, or none was selected.");
    if (summary->run_count > 1) {
        report_overview(summary, report);
        report_sources(summary, report);
    }
    for (size_t i = 0; i < summary->run_count && i < RUNS_IN_FULL; i++)
        report_loops_run(summary, &summary->runs[i], report);
    report_caveats(summary, report);
}
