/* --history: the trend table, and the report on the current runs. */
#include "lib/base/date.h"
#include "tools/flopsum/results/trend.h"
#include "tools/flopsum/results/views.h"

#include <math.h>

static const Str trend_columns[] = {
    STR_INIT("date"),     STR_INIT("case"),     STR_INIT("machine"),
    STR_INIT("time_us"),  STR_INIT("verdict"),  STR_INIT("repeats"),
    STR_INIT("usual_us"), STR_INIT("limit_us"), STR_INIT("baseline_us")};
enum { TREND_CELLS = COUNT_OF(trend_columns) };

static bool is_bad(const Point *point)
{
    return point->verdict == VERDICT_SLOWER || point->verdict == VERDICT_FAILED ||
           point->verdict == VERDICT_MISSING;
}

typedef struct {
    Figure figures[TREND_CELLS];
    Str cells[TREND_CELLS];
} TrendRow;

static void fill_row(const ResultsPlan *plan, const Trend *trend, const Point *point, Str name,
                     TrendRow *row)
{
    const Run *run = trend_run(trend, point->run);
    *row = (TrendRow){.figures = {date_text(run->date), [3] = measure_figure(plan, point->us),
                                  [5] = figure_count(point->repeats),
                                  measure_figure(plan, point->usual_us),
                                  measure_figure(plan, point->limit_us),
                                  measure_figure(plan, point->baseline_us)}};
    for (size_t i = 0; i < TREND_CELLS; i++)
        row->cells[i] = figure_str(&row->figures[i]);
    row->cells[1] = name;
    row->cells[2] = run->machine;
    row->cells[4] = str_of(verdict_names[point->verdict]);
}

static void add_current(const ResultsPlan *plan, const Trend *trend, bool bad, Grid *grid)
{
    Buf name = {0};
    TrendRow row;
    for (const Point *point = trend->current; point < trend->current + trend->count; point++) {
        if (is_bad(point) != bad)
            continue;
        name.n = 0;
        matching_name(&trend->matching, point->series, &name);
        fill_row(plan, trend, point, buf_str(&name), &row);
        for (size_t i = 0; i < TREND_CELLS; i++)
            grid_text(grid, row.cells[i]);
    }
    buf_free(&name);
}

static void write_trend(const ResultsPlan *plan, Trend *trend, Output *output)
{
    Common common;
    Writer *writer = open_table(plan, output, NAMES(trend_columns), &common);
    Buf name = {0};
    TrendRow row;
    for (size_t i = 0, count; i < trend->matching.count; i++) {
        const Point *points = trend_points(trend, trend->order[i], &count);
        name.n = 0;
        matching_name(&trend->matching, trend->order[i], &name);
        for (size_t j = 0; j < count; j++) {
            fill_row(plan, trend, &points[j], buf_str(&name), &row);
            writer_row(writer, row.cells);
        }
    }
    buf_free(&name);
    writer_close(writer);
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
    for (const Point *point = trend->current; point < trend->current + trend->count; point++) {
        Buf *name = point->verdict == verdict ? case_list_next(&list) : NULL;
        if (name)
            describe(trend, point, name);
    }
    if (list.count)
        report_finding(report, TOPIC_OTHER, 0, "%s %s: %s.", counted((Wide)list.count, "case").text,
                       phrase, case_list_text(&list));
    buf_free(&list.text);
}

static void report_history(const ResultsPlan *plan, const Trend *trend, Grid *grid, Report *report)
{
    add_current(plan, trend, true, grid);
    const size_t bad = grid->rows;
    add_current(plan, trend, false, grid);
    report_heading(report, "History of %s over %s",
                   counted((Wide)trend->matching.count, "case").text,
                   counted((Wide)trend->runs.keys.count, "run").text);
    report_verdict(trend, VERDICT_FAILED, "failed in the newest run", report);
    report_verdict(trend, VERDICT_SLOWER, "got slower in the newest run", report);
    report_verdict(trend, VERDICT_MISSING, "went missing in the newest run", report);
    if (!bad)
        report_finding(report, TOPIC_OTHER, 0,
                       "No case of the newest runs is slower, failed or missing.");
    tell_pooled(&trend->matching, report);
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
    Trend trend;
    trend_make(&trend, plan, &tally->cases, baseline ? &baseline->cases : NULL);
    Grid grid = {0};
    for (size_t i = 0; i < TREND_CELLS; i++)
        grid_column(&grid, trend_columns[i]);
    if (baseline && !trend.baseline_matches) {
        fail_no_match(plan, &tally->cases, &baseline->cases);
    } else if (wants_report(plan->request)) {
        Report report = start_report(plan->request, output);
        report_history(plan, &trend, &grid, &report);
        report_finish(&report);
    } else {
        tell_pooled(&trend.matching, NULL);
        write_trend(plan, &trend, output);
    }
    for (const Point *point = trend.current; point < trend.current + trend.count; point++)
        if (is_bad(point))
            note_failed_check();
    grid_free(&grid);
    trend_free(&trend);
}
