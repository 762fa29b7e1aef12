#include "tools/flopsum/compare.h"
#include "tools/flopsum/events/events.h"
#include "tools/flopsum/present.h"

enum { IDLE_BELOW_PCT = 50, LANES_SHOWN = 32 };

static int most_time_first(const void *left, const void *right)
{
    const EventTotals *a = left, *b = right;
    return (a->time < b->time) - (a->time > b->time);
}

static void summary_grid(const EventsPlan *plan, const Groups *groups, const uint32_t *order,
                         Grid *grid)
{
    grouping_name_columns(&plan->grouping, grid);
    grid_columns(grid, "events,time_s,busy_s");
    Wide longest = 0;
    if (groups->keys.count)
        longest = ((const EventTotals *)groups_totals(groups, order[0]))->time;
    const int places = longest >= (Wide)10 * FIXED_ONE ? 3 : longest >= FIXED_ONE / 1000 ? 6 : 9;
    for (size_t i = 0; i < groups->keys.count; i++) {
        const EventTotals *totals = groups_totals(groups, order[i]);
        grid_key(grid, groups->keys.keys[order[i]]);
        grid_figure(grid, figure_count(totals->events));
        const Wide times[] = {totals->time, totals->busy};
        for (size_t j = 0; j < COUNT_OF(times); j++) {
            if (j && totals->busy_unknown)
                grid_text(grid, STR(""));
            else if (for_people(plan->request))
                grid_figure(grid, figure_places(fixed_double(times[j]), places));
            else
                grid_figure(grid, figure_scaled(times[j], FIXED_PLACES));
        }
    }
}

static double window_seconds(const EventsTally *tally)
{
    return fixed_double((Wide)tally->last - tally->first);
}

static double busy_pct(const EventsTally *tally, size_t lane)
{
    const uint64_t busy = ((const Lane *)groups_totals(&tally->lanes, lane))->busy;
    return 100 * fixed_double(busy) / window_seconds(tally);
}

static void lanes_grid(const EventsTally *tally, Grid *grid)
{
    grid_columns(grid, "lane,events,busy %");
    for (size_t i = 0; i < tally->lanes.keys.count; i++) {
        grid_text(grid, tally->lanes.keys.keys[i]);
        grid_figure(grid,
                    figure_count((Wide)((const Lane *)groups_totals(&tally->lanes, i))->count));
        const double busy = busy_pct(tally, i);
        grid_figure(grid, busy < 0.1 ? figure_significant(busy, 1) : figure_places(busy, 1));
    }
    const SortKey idlest_first[] = {{2, false}, {0, false}};
    grid_sort(grid, idlest_first, COUNT_OF(idlest_first));
}

static void report_idle_lanes(Report *report, const EventsTally *tally, const Grid *lanes)
{
    size_t idle = 0;
    for (size_t i = 0; i < lanes->rows; i++)
        idle += busy_pct(tally, i) < IDLE_BELOW_PCT;
    if (!idle)
        return;
    Str idlest[3];
    grid_row(lanes, 0, idlest);
    report_finding(report, TOPIC_OTHER, 0,
                   "%zu of %s %s idle for more than half of the %s traced. The idlest, %.*s, is "
                   "busy %.*s%% of the time.",
                   idle, counted((Wide)lanes->rows, "lane").text, idle == 1 ? "is" : "are",
                   duration_text(window_seconds(tally)).text, STR_ARG(idlest[0]),
                   STR_ARG(idlest[2]));
}

static void report_events(const EventsPlan *plan, const EventsTally *tally, const Grid *summary,
                          Report *report)
{
    Wide events = 0, time = 0;
    bool busy_unknown = false;
    for (size_t i = 0; i < tally->groups.keys.count; i++) {
        const EventTotals *totals = groups_totals(&tally->groups, i);
        if (!add_checked(&events, totals->events, "events") ||
            !add_checked(&time, totals->time, "time_s"))
            return;
        busy_unknown |= totals->busy_unknown;
    }
    Grid lanes = {0};
    report_heading(report, "%s, %s in all", counted(events, "event").text,
                   duration_text(fixed_double(time)).text);
    if (!tally->summarised && tally->first < tally->last) {
        lanes_grid(tally, &lanes);
        report_idle_lanes(report, tally, &lanes);
    }
    present_in_report(plan->request, report, summary);
    report_paragraph(
        report,
        "time_s adds up the spans. busy_s counts nested and overlapping spans of a lane once.%s",
        busy_unknown
            ? " It is empty where summaries were merged, since their spans may have overlapped."
            : "");
    if (lanes.rows && !plan->request->total) {
        report_heading(report, "%s over %s, idlest first", counted((Wide)lanes.rows, "lane").text,
                       duration_text(window_seconds(tally)).text);
        const bool shortened = lanes.rows > LANES_SHOWN;
        grid_truncate(&lanes, LANES_SHOWN);
        report_table(report, &lanes);
        if (shortened)
            report_paragraph(report, "--by lane --format table shows every lane.");
    }
    grid_free(&lanes);
}

static bool time_of(const void *totals, Wide *value)
{
    *value = ((const EventTotals *)totals)->time;
    return true;
}

static void print_comparison(const EventsPlan *plan, const EventsTally *tally,
                             const EventsTally *baseline, Output *output)
{
    Grid grid = {0};
    Comparison comparison = {.old_groups = &baseline->groups,
                             .new_groups = &tally->groups,
                             .figure = time_of,
                             .places = FIXED_PLACES};
    grouping_name_columns(&plan->grouping, &grid);
    compare_groups(plan->request, &comparison, &grid);
    if (wants_report(plan->request)) {
        const size_t *verdicts = comparison.verdicts;
        Report report = start_report(plan->request, output);
        report_heading(&report, "Events against the baseline, in seconds");
        report_finding(&report, TOPIC_OTHER, 0,
                       "What both runs have took %s, against %s in the baseline: %zu slower, %zu "
                       "faster, %zu the same. Besides, %zu appeared and %zu vanished.",
                       duration_text(fixed_double(comparison.new_matched)).text,
                       duration_text(fixed_double(comparison.old_matched)).text,
                       verdicts[VERDICT_SLOWER], verdicts[VERDICT_FASTER], verdicts[VERDICT_SAME],
                       verdicts[VERDICT_NEW], verdicts[VERDICT_MISSING]);
        present_in_report(plan->request, &report, &grid);
        report_finish(&report);
    } else {
        present_table(plan->request, output, &grid);
    }
    grid_free(&grid);
}

void events_print(Plan *events_plan, Tally *events, Tally *baseline, Output *output)
{
    const EventsPlan *plan = events_plan;
    EventsTally *tally = events;
    if (baseline) {
        print_comparison(plan, tally, baseline, output);
        return;
    }
    if (!plan->grouping.count)
        groups_id(&tally->groups, STR("")); /* no events still have a total */
    events_settle(tally);
    Grid summary = {0};
    uint32_t *order = groups_order(&tally->groups, most_time_first);
    summary_grid(plan, &tally->groups, order, &summary);
    if (wants_report(plan->request)) {
        Report report = start_report(plan->request, output);
        report_events(plan, tally, &summary, &report);
        report_finish(&report);
    } else {
        present_table(plan->request, output, &summary);
    }
    free(order);
    grid_free(&summary);
}
