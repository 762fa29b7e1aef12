/* Where the time went: the wall time, MPI, DBCSR and the routines. */
#include "tools/flopsum/counters/print.h"
#include "tools/flopsum/present.h"

enum { ROUTINES_NAMED = 3, ROUTINES_SHOWN = 8, SETUPS_SHOWN = 12 };

/* A timer's key ends with the routine. `*group` gets what comes before. */
static Str routine_of(Str key, Str *group)
{
    Str rest = key, routine = STR("");
    while (rest.n) {
        *group = str_head(key, key.n - rest.n);
        routine = key_take(&rest);
    }
    return routine;
}

TimeSplit time_split_of(const CountersTally *tally)
{
    TimeSplit split = {0};
    for (size_t i = 0; i < tally->setups.keys.count; i++)
        time_split_add(&split, &((const Setup *)groups_totals(&tally->setups, i))->times);
    if (!tally->has_timer_tables)
        return split;
    Groups groups = {.size = sizeof(TimeSplit)};
    for (size_t i = 0; i < tally->timers.keys.count; i++) {
        const Timer *timer = groups_totals(&tally->timers, i);
        Str group = STR("");
        const Str routine = routine_of(tally->timers.keys.keys[i], &group);
        TimeSplit *part = groups_at(&groups, group);
        time_split_note(part, routine, timer->figure);
        part->runs += str_is(routine, "CP2K") ? timer->figure[TIMER_RUNS] : 0;
    }
    split = (TimeSplit){0};
    for (size_t i = 0; i < groups.keys.count; i++)
        time_split_add(&split, groups_totals(&groups, i));
    groups_free(&groups);
    split.dbcsr_most = split.runs == 1 && split.dbcsr ? split.dbcsr : split.wall;
    return split.average ? split : (TimeSplit){0};
}

/* Self times add up over routines; no other figure does. */
static void fold_routines(Groups *timers)
{
    Timer total = {0};
    for (size_t i = 0; i < TIMER_FIGURES; i++)
        total.unknown[i] = i != TIME_SELF;
    for (size_t i = 0; i < timers->keys.count; i++) {
        const Timer *timer = groups_totals(timers, i);
        total.figure[TIME_SELF] += timer->figure[TIME_SELF];
        total.unknown[TIME_SELF] |= timer->unknown[TIME_SELF];
    }
    total.figure[TIMER_RUNS] = 1;
    groups_free(timers);
    key_add(&timers->batch, STR(""));
    *(Timer *)groups_at(timers, buf_str(&timers->batch)) = total;
}

void timers_settle(const CountersPlan *plan, CountersTally *tally)
{
    /* Every table lists CP2K itself, so a group's most runs are all, unless --where hid it. */
    Groups *timers = &tally->timers, runs = {.size = sizeof(Wide)};
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < timers->keys.count; i++) {
            Timer *timer = groups_totals(timers, i);
            Str group = STR("");
            routine_of(timers->keys.keys[i], &group);
            Wide *most = groups_at(&runs, group);
            const Wide *tables = groups_find(&tally->timed_runs, group);
            *most = tables && *tables > *most ? *tables : *most;
            *most = timer->figure[TIMER_RUNS] > *most ? timer->figure[TIMER_RUNS] : *most;
            timer->partial |= timer->figure[TIMER_RUNS] < *most;
        }
    }
    groups_free(&runs);
    if (plan->request->total)
        fold_routines(timers);
}

static int most_self_time_first(const void *left, const void *right)
{
    const Wide a = ((const Timer *)left)->figure[TIME_SELF];
    const Wide b = ((const Timer *)right)->figure[TIME_SELF];
    return (a < b) - (a > b);
}

static Figure timer_cell(const Timer *timer, size_t column, bool rounded)
{
    if (timer->unknown[column])
        return (Figure){0};
    if (column >= TIMES)
        return figure_count(timer->figure[column]);
    return rounded ? figure_places(fixed_double(timer->figure[column]), 3)
                   : figure_scaled(timer->figure[column], FIXED_PLACES);
}

void timers_grid(const CountersPlan *plan, const CountersTally *tally, Grid *grid)
{
    const Fixed whole = wants_report(plan->request) ? time_split_of(tally).average : 0;
    grouping_name_columns(&plan->routines, grid);
    for (size_t i = 0; i < TIMER_FIGURES; i++) {
        grid_column(grid, timer_columns[i]);
        if (whole && i == TIME_SELF)
            grid_columns(grid, "share_pct");
    }
    grid_columns(grid, "partial");
    uint32_t *order = groups_order(&tally->timers, most_self_time_first);
    for (size_t i = 0; i < tally->timers.keys.count; i++) {
        const Timer *timer = groups_totals(&tally->timers, order[i]);
        grid_key(grid, tally->timers.keys.keys[order[i]]);
        for (size_t j = 0; j < TIMER_FIGURES; j++) {
            grid_figure(grid, timer_cell(timer, j, for_people(plan->request)));
            if (whole && j == TIME_SELF)
                grid_figure(grid, figure_places(percent(timer->figure[j], whole), 1));
        }
        grid_figure(grid, figure_count(timer->partial));
    }
    free(order);
}

static void describe_setup(Buf *out, Str key)
{
    const Str version = key_take(&key), ranks = key_take(&key), threads = key_take(&key);
    buf_printf(out, "CP2K%s%.*s", version.n ? " " : "", STR_ARG(version));
    if (ranks.n)
        buf_printf(out, " on %.*s rank%s", STR_ARG(ranks), str_is(ranks, "1") ? "" : "s");
    if (ranks.n && threads.n)
        buf_printf(out, " of %.*s thread%s", STR_ARG(threads), str_is(threads, "1") ? "" : "s");
}

static Wide count_runs(const CountersTally *tally)
{
    Wide runs = 0;
    for (size_t i = 0; i < tally->setups.keys.count; i++)
        runs += ((const Setup *)groups_totals(&tally->setups, i))->runs;
    return runs;
}

static void head_time(const CountersTally *tally, Wide runs, Report *report)
{
    Buf text = {0};
    if (runs > 1)
        buf_printf(&text, "%s of ", counted(runs, "run").text);
    describe_setup(&text, tally->setups.keys.count == 1 ? tally->setups.keys.keys[0] : STR(""));
    report_heading(report, "Where the time went: %s", buf_text(&text));
    buf_free(&text);
}

static void describe_split(Buf *out, const TimeSplit *split, Wide runs)
{
    const Figure wall = duration_text(fixed_double(split->wall));
    if (runs == 1)
        buf_printf(out, "The CP2K run took %s of wall time.", wall.text);
    else if (split->runs == runs)
        buf_printf(out, "The %s took %s of wall time in all.", counted(runs, "CP2K run").text,
                   wall.text);
    else
        buf_printf(out, "The %s with timings, of %s, took %s of wall time.",
                   counted(split->runs, "CP2K run").text, figure_count(runs).text, wall.text);
    if (split->mpi)
        buf_printf(out, " MPI takes at least %s%% of the time.",
                   weight_text(split->mpi, split->average).text);
    else
        buf_put(out, " No MPI time is listed.");
    if (split->dbcsr)
        buf_printf(out, " DBCSR's multiplications take %s%s%%%s.", runs > 1 ? "at least " : "",
                   weight_text(split->dbcsr, split->average).text,
                   split->mpi ? ", which includes their own MPI" : "");
    else if (split->dbcsr_most < split->average / 2)
        buf_printf(out, " DBCSR's multiplications are too short to be listed: at most %s%%.",
                   weight_text(split->dbcsr_most, split->average).text);
    else
        buf_put(out, " DBCSR's multiplications are not listed.");
}

/* Timers by routine alone, with the most self time first. The caller frees both. */
static uint32_t *rank_routines(const CountersTally *tally, Groups *routines)
{
    *routines = (Groups){.size = sizeof(Timer)};
    for (size_t i = 0; i < tally->timers.keys.count; i++) {
        const Timer *timer = groups_totals(&tally->timers, i);
        Str group;
        Timer *sum = groups_at(routines, routine_of(tally->timers.keys.keys[i], &group));
        for (size_t j = 0; j < TIMES; j++)
            sum->figure[j] += timer->figure[j];
    }
    return groups_order(routines, most_self_time_first);
}

static void name_top_routines(Buf *out, const CountersTally *tally, Fixed whole)
{
    Groups routines;
    uint32_t *order = rank_routines(tally, &routines);
    for (size_t i = 0; i < routines.keys.count && i < ROUTINES_NAMED; i++) {
        const Timer *timer = groups_totals(&routines, order[i]);
        if (routines.keys.keys[order[i]].n)
            buf_printf(out, "%s%s (%s%%)", i ? ", " : "The most self time goes to ",
                       routines.keys.keys[order[i]].p,
                       weight_text(timer->figure[TIME_SELF], whole).text);
    }
    free(order);
    groups_free(&routines);
}

void report_time(const CountersTally *tally, Report *report)
{
    const TimeSplit split = time_split_of(tally);
    const Wide runs = tally->has_timer_tables ? split.runs : count_runs(tally);
    if (!runs)
        return;
    head_time(tally, runs, report);
    Buf text = {0};
    if (split.runs) {
        describe_split(&text, &split, runs);
        report_finding(report, TOPIC_OTHER, 0, "%s", buf_text(&text));
        text.n = 0;
        name_top_routines(&text, tally, split.average);
        if (text.n)
            report_finding(report, TOPIC_OTHER, 0, "%s.", buf_text(&text));
    } else {
        report_paragraph(report, "The time is unknown: no T I M I N G table gives it.");
    }
    if (tally->abandoned)
        report_paragraph(report, "Left out: %s with no end, either abandoned or a repeated header.",
                         counted((Wide)tally->abandoned, "start").text);
    buf_free(&text);
}

static int most_wall_time_first(const void *left, const void *right)
{
    const Setup *a = left, *b = right;
    return (a->times.wall < b->times.wall) - (a->times.wall > b->times.wall);
}

static void report_setups(const Groups *setups, Report *report)
{
    Grid grid = {0};
    grid_columns(&grid, "version,ranks,threads,runs,wall_s,mpi_pct,dbcsr_pct,flops");
    uint32_t *order = groups_order(setups, most_wall_time_first);
    for (size_t i = 0; i < setups->keys.count && i < SETUPS_SHOWN; i++) {
        const Setup *setup = groups_totals(setups, order[i]);
        const TimeSplit *times = &setup->times;
        const Fixed parts[] = {times->mpi, times->dbcsr};
        grid_key(&grid, setups->keys.keys[order[i]]);
        grid_figure(&grid, figure_count(setup->runs));
        grid_figure(&grid, times->runs ? figure_places(fixed_double(times->wall), 1) : (Figure){0});
        for (size_t j = 0; j < COUNT_OF(parts); j++)
            grid_figure(&grid, parts[j] ? figure_places(percent(parts[j], times->average), 1)
                                        : (Figure){0});
        grid_figure(&grid, figure_count(setup->flops));
    }
    report_table(report, &grid);
    if (setups->keys.count > SETUPS_SHOWN)
        report_paragraph(report, "The %d longest of %s; --by version,ranks,threads lists all.",
                         SETUPS_SHOWN, counted((Wide)setups->keys.count, "set-up").text);
    free(order);
    grid_free(&grid);
}

void report_top_routines(const CountersTally *tally, Report *report)
{
    const Fixed whole = time_split_of(tally).average;
    Groups routines;
    Grid grid = {0};
    uint32_t *order = rank_routines(tally, &routines);
    grid_columns(&grid, "routine,self_s,share_pct,total_s");
    for (size_t i = 0; whole && i < routines.keys.count && i < ROUTINES_SHOWN; i++) {
        const Timer *timer = groups_totals(&routines, order[i]);
        grid_text(&grid, routines.keys.keys[order[i]]);
        grid_figure(&grid, timer_cell(timer, TIME_SELF, true));
        grid_figure(&grid, figure_places(percent(timer->figure[TIME_SELF], whole), 1));
        grid_figure(&grid, timer_cell(timer, TIME_TOTAL, true));
    }
    if (grid.rows) {
        report_table(report, &grid);
        report_paragraph(report, "Times are averages over the ranks%s. --timers lists all %s.",
                         count_runs(tally) > 1 ? ", added over the runs" : "",
                         counted((Wide)routines.keys.count, "routine").text);
    }
    if (tally->setups.keys.count > 1)
        report_setups(&tally->setups, report);
    free(order);
    groups_free(&routines);
    grid_free(&grid);
}

void report_timers(const CountersPlan *plan, const CountersTally *tally, Report *report)
{
    Grid grid = {0};
    timers_grid(plan, tally, &grid);
    report_time(tally, report);
    present_in_report(plan->request, report, &grid);
    report_paragraph(report,
                     "self_s and total_s are averages over the ranks, added over the runs. CP2K "
                     "leaves short routines out, so a missing routine is unknown, not zero; where "
                     "partial is 1, some runs lack it and its times are lower bounds.");
    grid_free(&grid);
}
