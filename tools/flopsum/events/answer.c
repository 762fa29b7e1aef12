#include "tools/flopsum/comparison.h"
#include "tools/flopsum/events/events.h"

enum { IDLE_BELOW_PCT = 50, LANES_SHOWN = 32, NAMED_GROUPS = 3 };

/* What the cells need to know of the whole. */
typedef struct {
    EventTotals total;
    int places; /* of times, for people */
} Whole;

static Figure time_cell(const SummaryCell *cell)
{
    const EventTotals *totals = cell->totals;
    const Wide time = totals_sum(&events_columns, totals, cell->column);
    return cell->rounded ? figure_places(fixed_double(time), ((const Whole *)cell->context)->places)
                         : figure_scaled(time, FIXED_PLACES);
}

static Figure share_cell(const SummaryCell *cell)
{
    const EventTotals *totals = cell->totals, *total = &((const Whole *)cell->context)->total;
    return figure_places(total->marks & MARK(SELF_S) ? NAN : percent_of(totals->self, total->self),
                         cell->rounded ? 1 : 4);
}

static Figure mean_cell(const SummaryCell *cell)
{
    const EventTotals *totals = cell->totals;
    const double mean_ns = (double)totals->time / (double)totals->events;
    return cell->rounded || !(mean_ns < 1e18) ? figure_significant(mean_ns / 1e9, 3)
                                              : figure_scaled(llround(mean_ns), FIXED_PLACES);
}

static const SummaryColumn columns[] = {
    [EVENTS] = {"events", SUM_IN(EventTotals, events)},
    [TIME_S] = {"time_s", SUM_IN(EventTotals, time), FIXED_PLACES, .cell = time_cell},
    [BUSY_S] = {"busy_s", SUM_IN(EventTotals, busy), FIXED_PLACES, 0, EMPTY_IF_MARKED,
                .cell = time_cell},
    [SELF_S] = {"self_s", SUM_IN(EventTotals, self), FIXED_PLACES, 0, EMPTY_IF_MARKED,
                .cell = time_cell},
    [SHARE_PCT] = {"share_pct", .cell = share_cell},
    [MEAN_S] = {"mean_s", .cell = mean_cell},
};
const SummaryTable events_columns = {COLUMNS_OF(EventTotals, columns),
                                     .ranked_by = {SELF_S, TIME_S}, 2};

static void report_largest(const SummaryRows *rows, const EventTotals *total, Report *report)
{
    if (rows->count < 2 || !total->self || total->marks & MARK(SELF_S))
        return;
    Buf text = {0};
    for (size_t rank = 0; rank < rows->count && rank < NAMED_GROUPS; rank++) {
        const EventTotals *totals = summary_totals(rows, rank);
        buf_put(&text, rank ? "; " : "");
        Str key = summary_key(rows, rank);
        name_key(&text, key);
        buf_put(&text, str_is(rows->grouping->columns->name, "class") && rows->grouping->count == 1
                           ? class_meaning(key_take(&key))
                           : "");
        buf_printf(&text, ": %s or %.1f%%", nanoseconds(totals->self).text,
                   percent_of(totals->self, total->self));
    }
    report_finding(report, (Topic){"Where the time goes", TONE_INFO},
                   percent_of(((const EventTotals *)summary_totals(rows, 0))->self, total->self),
                   "The most self time is in %s.", buf_text(&text));
    buf_free(&text);
}

/* A GPU's streams are idle by design, and a lone lane is mostly a list of calls: no finding. */
static void report_lanes(const EventsTally *tally, Report *report)
{
    Grid grid = {0};
    size_t idle = 0;
    grid_columns(&grid, "lane,events,busy %");
    for (size_t i = 0; i < groups_count(&tally->lanes); i++) {
        const Lane *lane = groups_totals(&tally->lanes, i);
        const double busy =
            percent_of(lane->busy, (Wide)lane->file->extent.last - lane->file->extent.first);
        grid_printf(&grid, tally->files > 1 ? "%.*s (%s)" : "%.*s%.0s", STR_ARG(lane->name),
                    lane->file->source);
        grid_figure(&grid, figure_count((Wide)lane->count));
        grid_figure(&grid, busy < 0.1 ? figure_significant(busy, 1) : figure_places(busy, 1));
        idle += busy < IDLE_BELOW_PCT;
    }
    const SortKey idlest_first[] = {{2, false}, {0, false}};
    grid_sort(&grid, idlest_first, COUNT_OF(idlest_first));
    Str idlest[3];
    grid_row(&grid, 0, idlest);
    const Figure lanes = figure_counted((Wide)grid.rows, "lane");
    report_heading(report, "%s, idlest first", lanes.text);
    if (idle && grid.rows > 1 && !groups_count(&tally->devices))
        report_finding(
            report, (Topic){"Idle lanes", TONE_WARN}, percent_of((Wide)idle, 2 * (Wide)grid.rows),
            "%zu of %s %s idle for more than half of the time traced. The idlest, %.*s, "
            "is busy %.*s%% of the time.",
            idle, lanes.text, idle == 1 ? "is" : "are", STR_ARG(idlest[0]), STR_ARG(idlest[2]));
    const bool shortened = grid.rows > LANES_SHOWN;
    grid_truncate(&grid, LANES_SHOWN);
    report_table(report, &grid);
    if (shortened)
        report_paragraph(report, "--by lane --format table shows every lane.");
    grid_free(&grid);
}

/* In a summary's report, --sort and the like are for the summary. */
static void print_devices(const Request *request, EventsTally *tally, Report *within,
                          Output *output)
{
    const Grouping by_device = {&(Wanted){.name = STR("device")}, 1};
    const SummaryRows rows = summary_rows(&device_columns, &by_device, &tally->devices);
    Request plain = *request;
    plain.shaping = (Common){.format = request->common.format, .top = -1};
    if (within && rows.count) {
        devices_report(&plain, &rows, tally, within);
    } else if (!within && !rows.count) {
        fail_as(REASON_EMPTY, NULL, 0,
                "no lane is a GPU's: --devices looks for names such as 'GPU 0' and 'H100 (1) "
                "stream 7'");
    } else if (!within && wants_report(request)) {
        Report report = start_report(request, output);
        devices_report(request, &rows, tally, &report);
        report_finish(&report);
    } else if (!within) {
        summary_print(request, &rows, 1, output);
    }
    free(rows.order);
}

static void report_events(const Request *request, EventsTally *tally, const SummaryRows *rows,
                          Output *output)
{
    const EventTotals *total = &((const Whole *)rows->context)->total;
    const bool whole_trace = tally->spans && !groups_count(&tally->summarised);
    const Figure events = figure_counted(total->events, "event");
    Report report = start_report(request, output);
    if (whole_trace && tally->files == 1)
        report_heading(&report, "%s over %s", events.text, nanoseconds(tally->window).text);
    else if (total->marks & MARK(SELF_S))
        report_heading(&report, "%s", events.text);
    else
        report_heading(&report, "%s with %s of self time", events.text,
                       nanoseconds(total->self).text);
    report_largest(rows, total, &report);
    summary_report(request, rows, 1, &report);
    report_paragraph(
        &report,
        "time_s adds up the spans, and self_s leaves out those nested in them. share_pct is "
        "of all lanes' self time. busy_s counts overlapping spans of a lane once.%s",
        total->marks & MARK(BUSY_S) ? " It is empty where summaries were merged, since "
                                      "their spans may have overlapped."
                                    : "");
    if (whole_trace && tally->window && !request->total) {
        devices_measure(tally);
        print_devices(request, tally, &report, output);
        report_lanes(tally, &report);
    }
    report_finish(&report);
}

static void print_summary(const Request *request, EventsTally *tally, Output *output)
{
    Groups *groups = &tally->tally.groups;
    if (!request->grouping.count)
        groups_id(groups, STR("")); /* no events still have a total */
    Whole whole = {0};
    if (!summary_total(&events_columns, groups, &whole.total))
        return;
    SummaryRows rows = summary_rows(&events_columns, &request->grouping, groups);
    const Wide longest = rows.count ? ((const EventTotals *)summary_totals(&rows, 0))->time : 0;
    whole.places = longest >= (Wide)10 * FIXED_ONE ? 3 : longest >= FIXED_ONE / 1000 ? 6 : 9;
    rows.context = &whole;
    if (wants_report(request))
        report_events(request, tally, &rows, output);
    else
        summary_print(request, &rows, 1, output);
    free(rows.order);
}

/* "17.7 times slower" may only be 24 events against 4,652. */
static void report_counts(const Request *request, const GroupComparison *comparison, Report *report)
{
    for (size_t rank = 0; rank < comparison->rows.count; rank++) {
        const MeasurePair *pair = summary_totals(&comparison->rows, rank);
        const Measure old = pair->sides[OLD_RUN], now = pair->sides[NEW_RUN];
        if (pair->verdict > VERDICT_FASTER || !old.count || !now.count ||
            verdict_of(request, (double)old.count, (double)now.count) == VERDICT_SAME)
            continue;
        Buf name = {0};
        name_key(&name, summary_key(&comparison->rows, rank));
        report_finding(
            report, verdict_topic(request, VERDICT_SAME),
            percent_of(pair->change, comparison->matched[OLD_RUN]),
            "The runs differ in their work: %s has %s of %s each, against %s of %s in the "
            "baseline.",
            name.n ? buf_text(&name) : "the new one", figure_counted(now.count, "event").text,
            nanoseconds(now.value / now.count).text, figure_grouped(figure_count(old.count)).text,
            nanoseconds(old.value / old.count).text);
        buf_free(&name);
        return;
    }
}

static void print_comparison(const Request *request, const EventsTally *sides[RUN_SIDES],
                             Output *output)
{
    GroupComparison comparison = {.of_events = true};
    for (RunSide side = OLD_RUN; side < RUN_SIDES; side++) {
        const Groups *groups = &sides[side]->tally.groups;
        for (size_t i = 0; i < groups_count(groups); i++) {
            const EventTotals *totals = groups_totals(groups, i);
            comparison_add(&comparison, side, groups_key(groups, i),
                           (Measure){MEASURE_KNOWN, totals->time, totals->events});
        }
    }
    comparison_judge(request, &comparison, &request->grouping);
    if (wants_report(request)) {
        const size_t *verdicts = comparison.verdicts;
        const Wide old = comparison.matched[OLD_RUN], now = comparison.matched[NEW_RUN];
        Report report = start_report(request, output);
        report_heading(&report, "Events against the baseline, in seconds");
        report_finding(&report, verdict_topic(request, VERDICT_SAME),
                       old ? fabs(percent_of(now - old, old)) : 0,
                       "What both runs have took %s, against %s in the baseline: %zu slower, %zu "
                       "faster, %zu the same. Besides, %zu appeared and %zu vanished.",
                       nanoseconds(now).text, nanoseconds(old).text, verdicts[VERDICT_SLOWER],
                       verdicts[VERDICT_FASTER], verdicts[VERDICT_SAME], verdicts[VERDICT_NEW],
                       verdicts[VERDICT_MISSING]);
        comparison_finding(request, &comparison, VERDICT_SLOWER, "Slower", old, &report);
        report_counts(request, &comparison, &report);
        summary_report(request, &comparison.rows, 1, &report);
        report_finish(&report);
    } else {
        summary_print(request, &comparison.rows, 1, output);
    }
    comparison_free(&comparison);
}

void events_answer(const Request *request, bool devices, EventsTally *tally, EventsTally *baseline,
                   Output *output)
{
    const bool saved =
        groups_count(&tally->devices) || (baseline && groups_count(&baseline->devices));
    if (saved && (baseline || request->by || request->total || groups_count(&tally->summarised) ||
                  (tally->portions && !devices))) {
        fail("a devices table can only be listed, with others of its kind");
        return;
    }
    if (!events_settle(tally, baseline  ? WANT_SUMS
                              : devices ? WANT_ORDER
                                        : WANT_SELF_TIMES) ||
        (baseline && !events_settle(baseline, WANT_SUMS)))
        return;
    if (devices)
        devices_measure(tally);
    if (devices || saved)
        print_devices(request, tally, NULL, output);
    else if (baseline)
        print_comparison(request, (const EventsTally *[]){baseline, tally}, output);
    else
        print_summary(request, tally, output);
}
