/* --history: the trend table, and the report on the current runs. */
#include "lib/date.h"
#include "tools/flopsum/results/trend.h"
#include "tools/flopsum/results/views.h"

#include <math.h>

static bool is_current(const Trend *trend, const Point *point)
{
    return trend_run(trend, point->run)->current;
}

static bool is_bad(const Point *point)
{
    return point->verdict == VERDICT_SLOWER || point->verdict == VERDICT_FAILED ||
           point->verdict == VERDICT_MISSING;
}

static void add_point(const ResultsPlan *plan, const Trend *trend, const Point *point, Str name,
                      Grid *grid)
{
    const Run *run = trend_run(trend, point->run);
    grid_figure(grid, date_text(run->date));
    grid_text(grid, name);
    grid_text(grid, run->machine);
    grid_measure(grid, plan, point->us);
    grid_text(grid, str_of(verdict_names[point->verdict]));
    grid_figure(grid, figure_count(point->repeats));
    grid_measure(grid, plan, point->usual_us);
    grid_measure(grid, plan, point->limit_us);
    grid_measure(grid, plan, point->baseline_us);
}

typedef enum { ALL_POINTS, CURRENT_BAD, CURRENT_GOOD } Selection;

static void add_points(const ResultsPlan *plan, const Trend *trend, Selection selection, Grid *grid)
{
    Buf name = {0};
    const Point *named = NULL;
    for (const Point *point = trend->points; point < trend->points + trend->count; point++) {
        if (selection != ALL_POINTS &&
            (!is_current(trend, point) || is_bad(point) != (selection == CURRENT_BAD)))
            continue;
        if (!named || named->series != point->series) {
            name.n = 0;
            matching_name(&trend->matching, point->series, &name);
            named = point;
        }
        add_point(plan, trend, point, buf_str(&name), grid);
    }
    buf_free(&name);
}

static void describe(const Trend *trend, const Point *point, Buf *out)
{
    const Str machine = trend_run(trend, point->run)->machine;
    matching_name(&trend->matching, point->series, out);
    if (machine.n)
        buf_printf(out, " on %.*s", STR_ARG(machine));
    if (point->verdict != VERDICT_SLOWER)
        return;
    const bool unusual = point->us > point->limit_us;
    buf_printf(out, " (%sx %s)",
               figure_places(point->us / (unusual ? point->usual_us : point->baseline_us), 2).text,
               unusual ? "its usual time" : "the baseline");
}

static void report_verdict(const Trend *trend, Verdict verdict, const char *phrase, Report *report)
{
    CaseList list = {0};
    for (const Point *point = trend->points; point < trend->points + trend->count; point++) {
        Buf *name =
            point->verdict == verdict && is_current(trend, point) ? case_list_next(&list) : NULL;
        if (name)
            describe(trend, point, name);
    }
    if (list.count)
        report_finding(report, "%s %s: %s.", counted((Wide)list.count, "case").text, phrase,
                       case_list_text(&list));
    buf_free(&list.text);
}

static void report_history(const ResultsPlan *plan, const Trend *trend, Grid *grid, Report *report)
{
    add_points(plan, trend, CURRENT_BAD, grid);
    const size_t bad = grid->rows;
    add_points(plan, trend, CURRENT_GOOD, grid);
    report_heading(report, "History of %s over %s",
                   counted((Wide)trend->matching.count, "case").text,
                   counted((Wide)trend->runs.keys.count, "run").text);
    report_verdict(trend, VERDICT_FAILED, "failed in the newest run", report);
    report_verdict(trend, VERDICT_SLOWER, "got slower in the newest run", report);
    report_verdict(trend, VERDICT_MISSING, "went missing in the newest run", report);
    if (!bad)
        report_finding(report, "No case of the newest runs is slower, failed or missing.");
    if (plan->request->total)
        return;
    Request request = *plan->request;
    if (request.common.top < 0 && bad > 25)
        request.common.top = (int64_t)bad;
    present_in_report(&request, report, grid);
    report_paragraph(
        report,
        "usual_us is the median of the case's last runs on that machine. limit_us adds "
        "%s%% to it, or three times their scatter if that is more.",
        figure_significant(request.threshold_pct, 6).text);
    if (grid->rows < trend->matching.count)
        report_paragraph(report, "Not in the newest runs, and so not judged: %s.",
                         counted((Wide)(trend->matching.count - grid->rows), "case").text);
}

void print_history(const ResultsPlan *plan, const ResultsTally *tally, const ResultsTally *baseline,
                   Output *output)
{
    Trend trend = trend_make(plan, &tally->cases, baseline ? &baseline->cases : NULL);
    Grid grid = {0};
    grid_columns(&grid, "date,case,machine,time_us,verdict,repeats,usual_us,limit_us,baseline_us");
    if (baseline && !trend.baseline_matches) {
        fail_no_match(plan, &tally->cases, &baseline->cases);
    } else if (wants_report(plan->request)) {
        Report report = start_report(plan->request, output);
        report_history(plan, &trend, &grid, &report);
        report_finish(&report);
    } else {
        add_points(plan, &trend, ALL_POINTS, &grid);
        present_table(plan->request, output, &grid);
    }
    for (const Point *point = trend.points; point < trend.points + trend.count; point++)
        if (is_current(&trend, point) && is_bad(point))
            note_failed_check();
    grid_free(&grid);
    trend_free(&trend);
}
