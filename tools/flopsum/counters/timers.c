/* The timers of routines, what they say of their runs, and how those scale. */
#include "tools/flopsum/counters/counters.h"
#include "tools/flopsum/scaling.h"

Str routine_of(Str key, Str *group)
{
    Str rest = key, routine = *group = STR("");
    while (rest.n) {
        *group = str_head(key, key.n - rest.n);
        routine = key_take(&rest);
    }
    return routine;
}

/* Of the time of the routine's own group. The context is that group's RunTotals, by key. */
static Figure share_cell(const SummaryCell *cell)
{
    Str group;
    routine_of(cell->key, &group);
    const RunTotals *runs = groups_find(cell->context, group);
    const Fixed self = ((const Timer *)cell->totals)->time[TIME_SELF];
    return figure_places(runs ? percent(self, runs->average) : NAN, 1);
}

static Figure partial_cell(const SummaryCell *cell)
{
    return figure_count(((const Timer *)cell->totals)->marks >> TIMER_PARTIAL & 1);
}

#define SECONDS(kind) SUM_IN(Timer, time[kind]), FIXED_PLACES, 3, EMPTY_IF_MARKED
static const SummaryColumn timer_columns[] = {
    [TIMER_SELF] = {"self_s", SECONDS(TIME_SELF)},
    [TIMER_SHARE] = {"share_pct", .cell = share_cell},
    [TIMER_SELF_MAX] = {"self_max_s", SECONDS(TIME_SELF_MAX)},
    [TIMER_TOTAL] = {"total_s", SECONDS(TIME_TOTAL)},
    [TIMER_TOTAL_MAX] = {"total_max_s", SECONDS(TIME_TOTAL_MAX)},
    [TIMER_RUNS] = {"runs", SUM_IN(Timer, runs), .empty = EMPTY_IF_MARKED},
    [TIMER_CALLS] = {"calls", SUM_IN(Timer, calls), .empty = EMPTY_IF_MARKED},
    [TIMER_PARTIAL] = {"partial", .cell = partial_cell},
};
const SummaryTable timer_table = {COLUMNS_OF(Timer, timer_columns), .ranked_by = {TIMER_SELF}, 1};

enum { RUN_COUNT, RUN_WALL, RUN_MPI, RUN_DBCSR };

static Figure run_share_cell(const SummaryCell *cell)
{
    const RunTotals *runs = cell->totals;
    return figure_places(percent(cell->column == RUN_MPI ? runs->mpi : runs->dbcsr, runs->average),
                         1);
}

static const SummaryColumn run_columns[] = {
    [RUN_COUNT] = {"runs", SUM_IN(RunTotals, runs)},
    [RUN_WALL] = {"wall_s", SUM_IN(RunTotals, wall), FIXED_PLACES, 1, EMPTY_IF_ZERO},
    [RUN_MPI] = {"mpi_pct", SUM_IN(RunTotals, mpi), .empty = EMPTY_IF_ZERO, .cell = run_share_cell},
    [RUN_DBCSR] = {"dbcsr_pct", SUM_IN(RunTotals, dbcsr), .empty = EMPTY_IF_ZERO,
                   .cell = run_share_cell},
    {"flops", SUM_IN(RunTotals, flops)},
    {NULL, SUM_IN(RunTotals, timed)},
    {NULL, SUM_IN(RunTotals, average)},
    {NULL, SUM_IN(RunTotals, dbcsr_most)},
    {NULL, SUM_IN(RunTotals, ranked_flops)},
    {NULL, SUM_IN(RunTotals, busiest_flops)},
    {NULL, SUM_IN(RunTotals, unconverged)},
    {NULL, SUM_IN(RunTotals, non_square)},
};
const SummaryTable run_table = {COLUMNS_OF(RunTotals, run_columns), .ranked_by = {RUN_WALL}, 1};

void note_routine(RunTotals *run, Str routine, const Wide time[TIMES])
{
    /* Each of these holds the next, and versions differ in which they time. */
    static const char multiplications[] =
        "cp_dbcsr_multiply_d dbcsr_multiply_anytype dbcsr_multiply_generic "
        "dbcsr_mm_cannon_multiply multiply_cannon";
    if (str_is(routine, "CP2K")) {
        run->wall += time[TIME_TOTAL_MAX];
        run->average += time[TIME_TOTAL];
    } else if (str_starts(routine, "mp_")) {
        run->mpi += time[TIME_SELF];
    } else if (time[TIME_TOTAL] > run->dbcsr && routine.n >= strlen("multiply_cannon") &&
               (*routine.p == 'd' || *routine.p == 'm' || str_starts(routine, "cp_dbcsr_m")) &&
               str_among(routine, multiplications)) {
        run->dbcsr = time[TIME_TOTAL];
    }
}

/* Timer tables have no runs of their own, so these are worked out anew from the routines. Every
 * table lists CP2K itself, so a group's most runs are all, unless --where hid it. */
static void runs_from_timers(CountersTally *tally)
{
    for (size_t id = 0; id < groups_count(&tally->runs); id++) {
        RunTotals *runs = groups_totals(&tally->runs, id);
        *runs = (RunTotals){runs->runs, .unconverged = runs->unconverged, runs->non_square};
    }
    for (size_t id = 0; id < groups_count(&tally->timers); id++) {
        const Timer *timer = groups_totals(&tally->timers, id);
        Str group;
        const Str routine = routine_of(groups_key(&tally->timers, id), &group);
        RunTotals *runs = groups_at(&tally->runs, group);
        note_routine(runs, routine, timer->time);
        runs->runs = timer->runs > runs->runs ? timer->runs : runs->runs;
        runs->timed += str_is(routine, "CP2K") && runs->average ? timer->runs : 0;
        runs->dbcsr_most = runs->timed == 1 && runs->dbcsr ? runs->dbcsr : runs->wall;
    }
}

bool timers_settle(CountersTally *tally)
{
    Groups *timers = &tally->timers;
    Timer all = {0};
    if (!summary_total(&timer_table, timers, &all))
        return false;
    if (tally->flags & HAS_TIMER_TABLES)
        runs_from_timers(tally);
    for (size_t id = 0; id < groups_count(timers); id++) {
        Timer *timer = groups_totals(timers, id);
        Str group;
        routine_of(groups_key(timers, id), &group);
        if (timer->runs < ((const RunTotals *)groups_at(&tally->runs, group))->runs)
            timer->marks |= MARK(TIMER_PARTIAL);
    }
    if (counters_plan.request->total && !counters_plan.request->scaling) {
        /* Self times add up over routines; no other figure does. */
        groups_free(timers);
        key_add(&timers->scratch, STR(""));
        *(Timer *)groups_at(timers, buf_str(&timers->scratch)) = (Timer){
            {all.time[TIME_SELF]},
            .runs = 1,
            .marks = (all.marks & MARK(TIMER_SELF)) | (MARK(TIMER_PARTIAL) - MARK(TIMER_SELF_MAX))};
    }
    return summary_total(&run_table, &tally->runs, &tally->all_runs);
}

SummaryRows timers_rows(const CountersTally *tally)
{
    SummaryRows rows = summary_rows(&timer_table, &counters_plan.routines, &tally->timers);
    rows.context = &tally->runs;
    rows.hidden = wants_report(counters_plan.request) ? 0 : MARK(TIMER_SHARE);
    return rows;
}

/* Splits the key of a run into its case and its value in the scaled column. */
static Str case_of(Str key, Str *value)
{
    Str rest = key;
    for (size_t i = 0; i < counters_plan.case_columns; i++)
        key_take(&rest);
    key.n -= rest.n;
    *value = key_take(&rest);
    return key;
}

void print_timers_scaling(const CountersTally *tally, bool by_routine, Output *output)
{
    const CountersPlan *plan = &counters_plan;
    Grouping cases =
        grouping_with(&(Grouping){plan->routines.columns, plan->case_columns}, "routine");
    cases.count -= !by_routine;
    Scaling scaling = {plan->request->scaling, &cases, .part = "routine"};
    Buf key = {0};
    Str group, value;
    for (size_t id = 0; !by_routine && id < groups_count(&tally->runs); id++) {
        const RunTotals *runs = groups_totals(&tally->runs, id);
        group = case_of(groups_key(&tally->runs, id), &value);
        scaling_add(&scaling, group, value, fixed_double(runs->wall) / (double)runs->timed);
    }
    for (size_t id = 0; id < groups_count(&tally->timers); id++) {
        const Timer *timer = groups_totals(&tally->timers, id);
        const double seconds = fixed_double(timer->time[TIME_SELF]) / (double)timer->runs;
        const Str routine = routine_of(groups_key(&tally->timers, id), &group);
        group = case_of(group, &value);
        buf_set(&key, group);
        key_add(&key, routine);
        if (by_routine)
            scaling_add(&scaling, buf_str(&key), value, seconds);
        else
            scaling_add_part(&scaling, group, value, routine, seconds);
    }
    scaling_print(plan->request, &scaling, output);
    buf_free(&key);
    grouping_free(&cases);
}
