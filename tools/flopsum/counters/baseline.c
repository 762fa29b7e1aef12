/* --baseline: flops by group and back end, and self time by routine. */
#include "tools/flopsum/compare.h"
#include "tools/flopsum/counters/print.h"
#include "tools/flopsum/present.h"

static bool flops_of(const void *totals, Wide *value)
{
    *value = *(const Wide *)totals;
    return true;
}

/* With `fold`, BLAS and SMM become one, since the other side may not tell them apart. */
static Groups split_by_backend(const Groups *groups, bool add_column, bool fold)
{
    Groups split = {.size = sizeof(Wide)};
    Buf key = {0};
    for (size_t i = 0; i < groups->keys.count; i++) {
        const Products *products = groups_totals(groups, i);
        for (size_t backend = 0; backend < BACKENDS; backend++) {
            if (!products->on[backend])
                continue;
            buf_set(&key, groups->keys.keys[i]);
            if (add_column)
                key_add(&key, backend_names[fold && backend < BACKEND_ACC ? BACKEND_CPU : backend]);
            *(Wide *)groups_at(&split, buf_str(&key)) += products->on[backend];
        }
    }
    buf_free(&key);
    return split;
}

/* More flops need not be slower, so the verdicts get words of their own. */
static void reword_verdicts(const Grid *compared, Grid *grid)
{
    const size_t columns = compared->names.count;
    Str *cells = allocate(columns, sizeof *cells), *verdict = &cells[columns - 1];
    for (size_t i = 0; i < columns; i++)
        grid_column(grid, compared->names.name[i]);
    for (size_t row = 0; row < compared->rows; row++) {
        grid_row(compared, row, cells);
        if (str_is(*verdict, verdict_names[VERDICT_SLOWER]))
            *verdict = STR("more");
        else if (str_is(*verdict, verdict_names[VERDICT_FASTER]))
            *verdict = STR("fewer");
        for (size_t i = 0; i < columns; i++)
            grid_text(grid, cells[i]);
    }
    free(cells);
}

/* Fails the check if the runs got slower, and says so if there is a report. */
static void compare_wall_time(const Request *request, const CountersTally *tally,
                              const CountersTally *baseline, Report *report)
{
    const TimeSplit new = time_split_of(tally), old = time_split_of(baseline);
    if (!new.runs || !old.runs || !old.wall)
        return;
    const double new_wall = fixed_double(new.wall) / (double)new.runs;
    const double old_wall = fixed_double(old.wall) / (double)old.runs;
    const Verdict verdict = verdict_of(request, old_wall, new_wall);
    if (request->threshold_given && verdict == VERDICT_SLOWER)
        note_failed_check();
    if (!report)
        return;
    Buf mpi = {0};
    if (new.mpi && old.mpi)
        buf_printf(&mpi, " MPI takes at least %s%% of it, against %s%%.",
                   weight_text(new.mpi, new.average).text, weight_text(old.mpi, old.average).text);
    report_finding(report, TOPIC_OTHER, 0,
                   "The %swall time is %s, against %s in the baseline: %s (ratio %s).%s",
                   new.runs > 1 || old.runs > 1 ? "mean " : "", duration_text(new_wall).text,
                   duration_text(old_wall).text, verdict_names[verdict],
                   figure_places(new_wall / old_wall, 2).text, buf_text(&mpi));
    buf_free(&mpi);
}

static void report_flops(const char *subject, const Products *total, Report *report)
{
    Buf backends = {0};
    describe_backends(&backends, total);
    report_finding(report, TOPIC_OTHER, 0, "%s did %s%s%s.", subject, flops_text(total->flops).text,
                   backends.n ? ": " : "", buf_text(&backends));
    buf_free(&backends);
}

/* Shapes that used the GPU on one side only. */
static void report_moves(const Groups *from, const Groups *to, const CountersTally *tally,
                         bool to_gpu, Report *report)
{
    Wide shapes = 0, flops = 0;
    for (size_t i = 0; i < to->keys.count; i++) {
        const Products *new = groups_totals(to, i), *old = groups_find(from, to->keys.keys[i]);
        if (!old || is_mixed(to->keys.keys[i]) || !old->flops || !new->flops)
            continue;
        const Products *on_cpu = to_gpu ? old : new, *on_gpu = to_gpu ? new : old;
        if (cpu_flops(on_cpu) == on_cpu->flops && on_gpu->on[BACKEND_ACC]) {
            shapes++;
            flops += new->flops;
        }
    }
    if (shapes)
        report_finding(report, TOPIC_OTHER, 0, "%s moved from the %s, with %s%% of %s flops.",
                       counted(shapes, "shape").text, to_gpu ? "CPU to the GPU" : "GPU to the CPU",
                       weight_text(flops, tally->total.flops).text, whose_flops(tally));
}

static void report_products(const CountersPlan *plan, const CountersTally *tally,
                            const CountersTally *baseline, const Grid *grid, Output *output)
{
    Report report = start_report(plan->request, output);
    report_heading(&report, "DBCSR's flops against the baseline%s",
                   tally->filtered || baseline->filtered ? ", as selected by --where" : "");
    compare_wall_time(plan->request, tally, baseline, &report);
    report_flops("DBCSR", &tally->total, &report);
    report_flops("In the baseline, DBCSR", &baseline->total, &report);
    for (int to_gpu = 0; to_gpu < 2 && !tally->has_shapeless && !baseline->has_shapeless; to_gpu++)
        report_moves(shapes_of(plan, baseline), shapes_of(plan, tally), tally, to_gpu, &report);
    if (grid->rows)
        present_in_report(plan->request, &report, grid);
    report_paragraph(&report, "old and new are flops, with the largest change first.%s",
                     plan->saw_log ? " --timers compares the routines." : "");
    report_finish(&report);
}

void compare_products(const CountersPlan *plan, const CountersTally *tally,
                      const CountersTally *baseline, Output *output)
{
    Grid compared = {0}, grid = {0};
    grouping_name_columns(&plan->grouping, &compared);
    const bool add_column = names_index(compared.names, "backend") == NO_COLUMN;
    const bool fold = tally->total.on[BACKEND_CPU] || baseline->total.on[BACKEND_CPU];
    if (add_column)
        grid_columns(&compared, "backend");
    Groups old = split_by_backend(&baseline->groups, add_column, fold);
    Groups new = split_by_backend(&tally->groups, add_column, fold);
    Comparison comparison = {.old_groups = &old, .new_groups = &new, .figure = flops_of};
    compare_groups(plan->request, &comparison, &compared);
    reword_verdicts(&compared, &grid);
    if (wants_report(plan->request)) {
        report_products(plan, tally, baseline, &grid, output);
    } else {
        compare_wall_time(plan->request, tally, baseline, NULL);
        present_table(plan->request, output, &grid);
    }
    groups_free(&old);
    groups_free(&new);
    grid_free(&compared);
    grid_free(&grid);
}

/* For each run, so that the sides may hold different numbers of runs. */
static bool self_time_of(const void *totals, Wide *value)
{
    const Timer *timer = totals;
    *value = timer->figure[TIME_SELF] / timer->figure[TIMER_RUNS];
    return !timer->partial && !timer->unknown[TIME_SELF];
}

/* Times are printed to the millisecond, so a routine that goes from 1 ms to 2 has not doubled. */
static Fixed least_change(const CountersTally *baseline)
{
    enum { PARTS_OF_A_RUN = 500, TWO_LAST_DIGITS = 2 * FIXED_ONE / 1000 };
    const TimeSplit split = time_split_of(baseline);
    const Fixed part = split.runs ? split.wall / split.runs / PARTS_OF_A_RUN : 0;
    return part > TWO_LAST_DIGITS ? part : TWO_LAST_DIGITS;
}

void compare_timers(const CountersPlan *plan, const CountersTally *tally,
                    const CountersTally *baseline, Output *output)
{
    Grid grid = {0};
    Comparison comparison = {.old_groups = &baseline->timers,
                             .new_groups = &tally->timers,
                             .figure = self_time_of,
                             .places = FIXED_PLACES,
                             .least_change = least_change(baseline),
                             .absent_is_unknown = true};
    grouping_name_columns(&plan->routines, &grid);
    compare_groups(plan->request, &comparison, &grid);
    if (wants_report(plan->request)) {
        const size_t *verdicts = comparison.verdicts;
        Report report = start_report(plan->request, output);
        report_heading(&report, "Self time against the baseline, in seconds for each run");
        compare_wall_time(plan->request, tally, baseline, &report);
        report_finding(&report, TOPIC_OTHER, 0,
                       "Of the routines, %zu are slower, %zu faster and %zu the same. %zu are "
                       "unknown: a table that lacks a routine does not show that it took no time.",
                       verdicts[VERDICT_SLOWER], verdicts[VERDICT_FASTER], verdicts[VERDICT_SAME],
                       verdicts[VERDICT_UNKNOWN]);
        present_in_report(plan->request, &report, &grid);
        report_finish(&report);
    } else {
        compare_wall_time(plan->request, tally, baseline, NULL);
        present_table(plan->request, output, &grid);
    }
    grid_free(&grid);
}
