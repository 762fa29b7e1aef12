/* The report on where the time of CP2K's runs went, and on what their logs warn of. */
#include "tools/flopsum/counters/counters.h"

enum { ROUTINES_NAMED = 3, ROUTINES_SHOWN = 8, SETUPS_SHOWN = 12 };

static const Topic time_topic = {"Where CP2K's time went", TONE_INFO};
static const Topic balance_topic = {"Imbalance between ranks", TONE_WARN};
static const Topic warning_topic = {"CP2K's own warnings", TONE_WARN};

/* Whatever --sort, --top and --columns say. */
static void report_first_rows(const SummaryRows *rows, size_t most, Report *report)
{
    Request plain = *counters_plan.request;
    plain.shaping = (Common){.format = plain.common.format, .top = (int64_t)most};
    summary_report(&plain, rows, 1, report);
}

static void head_time(const CountersTally *tally, Report *report)
{
    const bool alike = groups_count(&tally->setups) == 1 && !(tally->flags & HAS_TIMER_TABLES);
    Str key = alike ? groups_key(&tally->setups, 0) : STR("");
    const Str version = key_take(&key), ranks = key_take(&key), threads = key_take(&key);
    Buf text = {0};
    if (tally->all_runs.runs > 1)
        buf_printf(&text, "%s of ", figure_counted(tally->all_runs.runs, "run").text);
    buf_printf(&text, "CP2K%s%.*s", version.n ? " " : "", STR_ARG(version));
    if (ranks.n)
        buf_printf(&text, " on %.*s rank%s", STR_ARG(ranks), str_is(ranks, "1") ? "" : "s");
    if (ranks.n && threads.n)
        buf_printf(&text, " of %.*s thread%s", STR_ARG(threads), str_is(threads, "1") ? "" : "s");
    report_heading(report, "Where the time went: %s", buf_text(&text));
    buf_free(&text);
}

static void tell_split(const RunTotals *all, Report *report)
{
    const Figure wall = figure_seconds(fixed_double(all->wall), false);
    Buf text = {0};
    if (all->runs == 1)
        buf_printf(&text, "The CP2K run took %s of wall time.", wall.text);
    else if (all->timed == all->runs)
        buf_printf(&text, "The %s took %s of wall time in all.",
                   figure_counted(all->runs, "CP2K run").text, wall.text);
    else
        buf_printf(&text, "The %s with timings, of %s, took %s of wall time.",
                   figure_counted(all->timed, "CP2K run").text, figure_count(all->runs).text,
                   wall.text);
    if (all->mpi)
        buf_printf(&text, " MPI takes at least %s%% of the time.",
                   weight_text(all->mpi, all->average).text);
    else
        buf_put(&text, " No MPI time is listed.");
    if (all->dbcsr)
        buf_printf(&text, " DBCSR's multiplications take %s%s%%%s.",
                   all->runs > 1 ? "at least " : "", weight_text(all->dbcsr, all->average).text,
                   all->mpi ? ", which includes their own MPI" : "");
    else if (all->dbcsr_most < all->average / 2)
        buf_printf(&text, " DBCSR's multiplications are too short to be listed: at most %s%%.",
                   weight_text(all->dbcsr_most, all->average).text);
    else
        buf_put(&text, " DBCSR's multiplications are not listed.");
    report_finding(report, time_topic, percent(all->mpi, all->average), "%s", buf_text(&text));
    buf_free(&text);
}

/* `routines` are by name alone. */
static void tell_top_routines(const SummaryRows *routines, Fixed whole, Report *report)
{
    Buf text = {0};
    Fixed named = 0;
    for (size_t rank = 0; rank < routines->count && rank < ROUTINES_NAMED; rank++) {
        const Fixed self = ((const Timer *)summary_totals(routines, rank))->time[TIME_SELF];
        Str key = summary_key(routines, rank);
        const Str name = key_take(&key);
        if (name.n)
            buf_printf(&text, "%s%.*s (%s%%)", text.n ? ", " : "", STR_ARG(name),
                       weight_text(self, whole).text);
        named += self;
    }
    if (text.n)
        report_finding(report, time_topic, percent(named, whole), "The most self time goes to %s.",
                       buf_text(&text));
    buf_free(&text);
}

/* The routine whose slowest rank is furthest behind the average. Time in MPI is where the other
 * ranks wait for it, so that is no cause. */
static void tell_imbalance(const SummaryRows *routines, const RunTotals *all, Report *report)
{
    enum { LEAST_PCT_OF_RUN = 2, LEAST_PCT_ABOVE = 10 };
    const Fixed *worst = NULL;
    Str name = STR("");
    for (size_t rank = 0; rank < routines->count; rank++) {
        const Fixed *time = ((const Timer *)summary_totals(routines, rank))->time;
        const Fixed lag = time[TIME_SELF_MAX] - time[TIME_SELF];
        Str key = summary_key(routines, rank);
        const Str routine = key_take(&key);
        if (!str_starts(routine, "mp_") && percent(lag, all->wall) >= LEAST_PCT_OF_RUN &&
            percent(lag, time[TIME_SELF]) >= LEAST_PCT_ABOVE &&
            (!worst || lag > worst[TIME_SELF_MAX] - worst[TIME_SELF])) {
            worst = time;
            name = routine;
        }
    }
    if (worst)
        report_finding(
            report, balance_topic, percent(worst[TIME_SELF_MAX] - worst[TIME_SELF], all->wall),
            "The ranks are out of balance in %.*s: the slowest spends %s there and the "
            "average %s, a gap of %s%% of the wall time.",
            STR_ARG(name), figure_seconds(fixed_double(worst[TIME_SELF_MAX]), false).text,
            figure_seconds(fixed_double(worst[TIME_SELF]), false).text,
            weight_text(worst[TIME_SELF_MAX] - worst[TIME_SELF], all->wall).text);
}

static void tell_warnings(const CountersTally *tally, Report *report)
{
    /* Benchmarks cap the SCF steps on purpose, so that warning should not outrank a real loss. */
    enum { LEAST_PCT_OF_MEAN = 120, UNCONVERGED_WEIGHT = 15 };
    const RunTotals *all = &tally->all_runs;
    const double busiest_pct = percent(all->busiest_flops, all->ranked_flops);
    const double idle = flops_weight(tally, tally->total.flops) * (1 - 100 / busiest_pct);
    if (busiest_pct >= LEAST_PCT_OF_MEAN && idle >= 1)
        report_finding(report, balance_topic, idle,
                       "DBCSR's busiest rank does up to %s times the flops of the average rank.",
                       figure_places(busiest_pct / 100, 2).text);
    if (all->unconverged)
        report_finding(report, warning_topic, UNCONVERGED_WEIGHT,
                       "CP2K warns that %s did not converge, so the times may not be those of a "
                       "finished calculation.",
                       figure_counted(all->unconverged, "SCF run").text);
    if (all->non_square)
        report_finding(report, warning_topic, all->timed ? percent(all->dbcsr, all->average) : 0,
                       "DBCSR warns%s%s that a non-square number of MPI ranks may slow its "
                       "multiplications.",
                       all->runs > 1 ? " in " : "",
                       all->runs > 1 ? figure_counted(all->non_square, "run").text : "");
}

static void show_routines(const CountersTally *tally, SummaryRows routines, Report *report)
{
    routines.context = &tally->runs;
    routines.hidden = ~(MARK(TIMER_TOTAL_MAX) - 1);
    report_first_rows(&routines, ROUTINES_SHOWN, report);
    report_paragraph(
        report, "Times are averages over the ranks, but for self_max_s%s. --timers lists all %s.",
        tally->all_runs.runs > 1 ? ", and are added over the runs" : "",
        figure_counted((Wide)routines.count, "routine").text);
}

static void show_setups(const Groups *setups, Report *report)
{
    Grouping names = grouping_of("version,ranks,threads");
    const SummaryRows rows = summary_rows(&run_table, &names, setups);
    report_first_rows(&rows, SETUPS_SHOWN, report);
    if (rows.count > SETUPS_SHOWN)
        report_paragraph(report, "The %d longest of %s; --by version,ranks,threads lists all.",
                         SETUPS_SHOWN, figure_counted((Wide)rows.count, "set-up").text);
    free(rows.order);
    grouping_free(&names);
}

void report_time(const CountersTally *tally, bool with_tables, Report *report)
{
    const RunTotals *all = &tally->all_runs;
    if (!all->timed && !groups_count(&tally->setups))
        return;
    Groups by_name = {.size = sizeof(Timer)};
    for (size_t id = 0; id < groups_count(&tally->timers); id++) {
        const Str key = groups_key(&tally->timers, id);
        Str group;
        routine_of(key, &group);
        totals_merge(&timer_table, groups_at(&by_name, str_from(key, group.n)),
                     groups_totals(&tally->timers, id));
    }
    const Grouping *grouping = &counters_plan.routines;
    const Grouping name = {&grouping->columns[grouping->count - 1], 1};
    const SummaryRows routines = summary_rows(&timer_table, &name, &by_name);
    head_time(tally, report);
    if (all->timed) {
        tell_top_routines(&routines, all->average, report);
        tell_split(all, report);
        tell_imbalance(&routines, all, report);
    }
    tell_warnings(tally, report);
    if (!all->timed)
        report_paragraph(report, "The time is unknown: no T I M I N G table gives it.");
    if (tally->abandoned)
        report_paragraph(report, "Left out: %s with no end, either abandoned or a repeated header.",
                         figure_counted((Wide)tally->abandoned, "start").text);
    if (with_tables && all->timed)
        show_routines(tally, routines, report);
    if (with_tables && groups_count(&tally->setups) > 1)
        show_setups(&tally->setups, report);
    free(routines.order);
    groups_free(&by_name);
}

void report_timers(const CountersTally *tally, Report *report)
{
    const SummaryRows rows = timers_rows(tally);
    report_time(tally, false, report);
    summary_report(counters_plan.request, &rows, 1, report);
    report_paragraph(report,
                     "self_s and total_s are averages over the ranks, added over the runs.%s CP2K "
                     "leaves short routines out, so a missing routine is unknown, not zero; where "
                     "partial is 1, some runs lack it and its times are lower bounds.",
                     counters_plan.case_columns ? " share_pct is of the group's own time." : "");
    free(rows.order);
}
