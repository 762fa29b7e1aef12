/* --baseline: flops by group and back end, and self time by routine. */
#include "tools/flopsum/comparison.h"
#include "tools/flopsum/counters/counters.h"

static Fixed mean_wall_time(const CountersTally *tally)
{
    return tally->all_runs.timed ? tally->all_runs.wall / tally->all_runs.timed : 0;
}

/* Fails the check if the runs got slower, and says so if there is a report. */
static void compare_wall_time(const CountersTally *tally, const CountersTally *baseline,
                              Report *report)
{
    const Request *request = counters_plan.request;
    const RunTotals *now = &tally->all_runs, *old = &baseline->all_runs;
    const double new_wall = fixed_double(mean_wall_time(tally));
    const double old_wall = fixed_double(mean_wall_time(baseline));
    if (!now->timed || old_wall == 0)
        return;
    const Verdict verdict = verdict_of(request, old_wall, new_wall);
    if (request->threshold_given && verdict == VERDICT_SLOWER)
        note_failed_check();
    if (!report)
        return;
    Buf mpi = {0};
    if (now->mpi)
        buf_printf(&mpi, " MPI takes at least %s%% of it, against %s%s.",
                   weight_text(now->mpi, now->average).text,
                   old->mpi ? weight_text(old->mpi, old->average).text : "none listed",
                   old->mpi ? "%" : "");
    report_finding(report, verdict_topic(request, verdict), 100 * fabs(new_wall / old_wall - 1),
                   "The %swall time is %s, against %s in the baseline: %s (ratio %s).%s",
                   now->timed > 1 || old->timed > 1 ? "mean " : "",
                   figure_seconds(new_wall, false).text, figure_seconds(old_wall, false).text,
                   verdict_names[verdict], figure_places(new_wall / old_wall, 2).text,
                   buf_text(&mpi));
    buf_free(&mpi);
}

/* Shapes that used the GPU on one side only. */
static void report_moves(const CountersTally *tally, const Groups *from, bool to_gpu,
                         Report *report)
{
    const Groups *to = shapes_of(tally);
    Wide shapes = 0, flops = 0;
    for (size_t id = 0; id < groups_count(to); id++) {
        const Products *now = groups_totals(to, id), *old = groups_find(from, groups_key(to, id));
        if (!old || is_mixed(groups_key(to, id)) || !old->flops || !now->flops)
            continue;
        const Products *on_cpu = to_gpu ? old : now, *on_gpu = to_gpu ? now : old;
        if (cpu_flops(on_cpu) == on_cpu->flops && on_gpu->on[BACKEND_ACC]) {
            shapes++;
            flops += now->flops;
        }
    }
    if (shapes)
        report_finding(
            report, to_gpu ? verdict_topic(counters_plan.request, VERDICT_FASTER) : fallback_topic,
            flops_weight(tally, flops), "%s moved from the %s, with %s%% of %s flops.",
            figure_counted(shapes, "shape").text, to_gpu ? "CPU to the GPU" : "GPU to the CPU",
            weight_text(flops, tally->total.flops).text, whose_flops(tally));
}

static void report_products(const CountersTally *tally, const CountersTally *baseline,
                            const GroupComparison *comparison, Report *report)
{
    const unsigned flags = tally->flags | baseline->flags;
    const Topic topic = verdict_topic(counters_plan.request, VERDICT_SAME);
    report_heading(report, "DBCSR's flops against the baseline%s",
                   flags & FILTERED ? ", as selected by --where" : "");
    compare_wall_time(tally, baseline, report);
    report_flops(&tally->total, topic, 0, "DBCSR did", report);
    report_flops(&baseline->total, topic, 0, "In the baseline, DBCSR did", report);
    for (int to_gpu = 0; to_gpu < 2 && !(flags & HAS_SHAPELESS); to_gpu++)
        report_moves(tally, shapes_of(baseline), to_gpu, report);
    if (comparison->rows.count)
        summary_report(counters_plan.request, &comparison->rows, 1, report);
    report_paragraph(report, "old and new are flops, with the largest change first.%s",
                     flags & HAS_LOGS ? " --timers compares the routines." : "");
}

static void add_products(GroupComparison *comparison, const CountersTally *tally,
                         const CountersTally *baseline, bool by_backend)
{
    /* BLAS and SMM become one where either side cannot tell them apart. */
    const bool fold = tally->total.on[BACKEND_CPU] || baseline->total.on[BACKEND_CPU];
    Buf key = {0};
    for (RunSide side = OLD_RUN; side < RUN_SIDES; side++) {
        const Groups *groups = &(side == OLD_RUN ? baseline : tally)->base.groups;
        for (size_t id = 0; id < groups_count(groups); id++) {
            const Products *products = groups_totals(groups, id);
            for (Backend backend = 0; backend < BACKENDS; backend++) {
                const Wide flops = !by_backend                      ? products->flops
                                   : backend == BACKEND_CPU && fold ? cpu_flops(products)
                                   : backend < BACKEND_ACC && fold  ? 0
                                                                    : products->on[backend];
                buf_set(&key, groups_key(groups, id));
                if (by_backend)
                    key_add(&key, backend_names[backend]);
                if (flops)
                    comparison_add(comparison, side, buf_str(&key),
                                   (Measure){MEASURE_KNOWN, flops, 0});
            }
        }
    }
    buf_free(&key);
}

/* CP2K lists the longest routines, so none that it leaves out has more self time than the least
 * total time of those listed. Gives that bound for each group, as a Fixed, for one run. --where on
 * a figure leaves out others, so then there is none. */
static Groups unlisted_bounds(const CountersTally *tally)
{
    const Where *where = &counters_plan.request->common.where;
    const Groups *timers = &tally->timers;
    Groups bounds = {.size = sizeof(Fixed)};
    for (size_t i = 0; i < where->count; i++)
        for (size_t j = 0; j < timer_table.count; j++)
            if (str_is_fold(where->each[i].column.name, timer_table.columns[j].name))
                return bounds;
    for (size_t id = 0; id < groups_count(timers); id++) {
        const Timer *timer = groups_totals(timers, id);
        Str group;
        routine_of(groups_key(timers, id), &group);
        if (timer->marks & (MARK(TIMER_PARTIAL) | MARK(TIMER_TOTAL_MAX)) ||
            !((const RunTotals *)groups_find(&tally->runs, group))->timed)
            continue;
        bool is_new;
        Fixed *bound = groups_enter(&bounds, group, &is_new);
        const Fixed total = timer->time[TIME_TOTAL_MAX] / timer->runs;
        *bound = is_new || total < *bound ? total : *bound;
    }
    return bounds;
}

/* Self time for each run, so that the sides may hold different numbers of runs. */
static void add_timers(GroupComparison *comparison, RunSide side, const CountersTally *tally,
                       const Groups *others)
{
    for (size_t id = 0; id < groups_count(&tally->timers); id++) {
        const Timer *timer = groups_totals(&tally->timers, id);
        const bool known = !(timer->marks & (MARK(TIMER_PARTIAL) | MARK(TIMER_SELF)));
        comparison_add(comparison, side, groups_key(&tally->timers, id),
                       (Measure){known ? MEASURE_KNOWN : MEASURE_UNKNOWN,
                                 timer->time[TIME_SELF] / timer->runs, 0});
    }
    Groups bounds = unlisted_bounds(tally);
    for (size_t id = 0; id < groups_count(others); id++) {
        Str group;
        const Str key = groups_key(others, id), routine = routine_of(key, &group);
        const Fixed *bound = groups_find(&bounds, group);
        const bool bounded = bound && !(tally->flags & HAS_MPI_APART && str_starts(routine, "mp_"));
        if (!groups_find(&tally->timers, key))
            comparison_add(
                comparison, side, key,
                (Measure){bounded ? MEASURE_AT_MOST : MEASURE_UNKNOWN, bounded ? *bound : 0, 0});
    }
    groups_free(&bounds);
}

static void report_routines(const CountersTally *tally, const CountersTally *baseline,
                            const GroupComparison *comparison, Report *report)
{
    const Request *request = counters_plan.request;
    const size_t *verdicts = comparison->verdicts;
    report_heading(report, "Self time against the baseline, in seconds for each run");
    compare_wall_time(tally, baseline, report);
    comparison_finding(request, comparison, VERDICT_SLOWER, "Slower than the baseline",
                       mean_wall_time(baseline), report);
    comparison_finding(request, comparison, VERDICT_FASTER, "Faster than the baseline",
                       mean_wall_time(baseline), report);
    summary_report(request, &comparison->rows, 1, report);
    report_paragraph(
        report,
        "Of the routines, %zu are slower, %zu faster and %zu the same. %zu are unknown: "
        "a routine that a table leaves out took at most as long as its last row, which "
        "does not always settle it.",
        verdicts[VERDICT_SLOWER], verdicts[VERDICT_FASTER], verdicts[VERDICT_SAME],
        verdicts[VERDICT_UNKNOWN]);
}

void compare_counters(const CountersTally *tally, const CountersTally *baseline, bool timers,
                      Output *output)
{
    /* Times are printed to the millisecond, so a routine going from 1 ms to 2 has not doubled. */
    enum { PARTS_OF_A_RUN = 500, TWO_LAST_DIGITS = 2 * FIXED_ONE / 1000 };
    const Request *request = counters_plan.request;
    const Fixed part = mean_wall_time(baseline) / PARTS_OF_A_RUN;
    Grouping keys = grouping_with(&request->grouping, "backend");
    GroupComparison comparison = {.of_flops = !timers};
    if (timers) {
        comparison.noise_floor = part > TWO_LAST_DIGITS ? part : TWO_LAST_DIGITS;
        add_timers(&comparison, OLD_RUN, baseline, &tally->timers);
        add_timers(&comparison, NEW_RUN, tally, &baseline->timers);
    } else {
        add_products(&comparison, tally, baseline, keys.count > request->grouping.count);
    }
    comparison_judge(request, &comparison, timers ? &counters_plan.routines : &keys);
    if (wants_report(request)) {
        Report report = start_report(request, output);
        (timers ? report_routines : report_products)(tally, baseline, &comparison, &report);
        report_finish(&report);
    } else {
        compare_wall_time(tally, baseline, NULL);
        summary_print(request, &comparison.rows, 1, output);
    }
    comparison_free(&comparison);
    grouping_free(&keys);
}
