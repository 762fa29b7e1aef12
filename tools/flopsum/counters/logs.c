/* Adds the runs of a CP2K log to a tally, as if they were rows of a table: one for each shape and
 * back end, or one for each routine, each with the facts of its run. */
#include "tools/flopsum/counters/counters.h"

#include <math.h>

enum { CELL_SOURCE, CELL_RUN, CELL_VERSION, CELL_RANKS, CELL_THREADS, CELL_WALL, RUN_CELLS };
enum {
    CELL_KIND = RUN_CELLS,
    CELL_M,
    CELL_BACKEND = CELL_M + 3,
    CELL_UNTUNED,
    CELL_MATMULS,
    CELL_FLOPS,
    MOST_CELLS,
};
enum { CELL_ROUTINE = RUN_CELLS, CELL_TIMES, CELL_CALLS = CELL_TIMES + TIMES };

#define RUN_COLUMNS                                                              \
    STR_INIT("source"), STR_INIT("run"), STR_INIT("version"), STR_INIT("ranks"), \
        STR_INIT("threads"), STR_INIT("wall_s")

static const Str product_columns[MOST_CELLS] = {
    RUN_COLUMNS,         STR_INIT("kind"),    STR_INIT("m"),       STR_INIT("n"),    STR_INIT("k"),
    STR_INIT("backend"), STR_INIT("untuned"), STR_INIT("matmuls"), STR_INIT("flops")};
static const Str routine_columns[] = {
    RUN_COLUMNS,         STR_INIT("routine"),     STR_INIT("self_s"), STR_INIT("self_max_s"),
    STR_INIT("total_s"), STR_INIT("total_max_s"), STR_INIT("calls")};

Names log_columns(const CountersPlan *plan)
{
    return plan->timers ? NAMES(routine_columns) : NAMES(product_columns);
}

typedef struct {
    const CountersPlan *plan;
    CountersTally *tally;
    const Where *where;
    const Place *conditions;
    int *key_cells; /* for each column of the grouping */
    size_t runs, usable_runs;
    uint64_t rows;
    Str cells[MOST_CELLS];
    Figure figures[MOST_CELLS];
    Buf key, scratch;
    /* Of the run being added. */
    const Cp2kRun *run;
    bool gpu;
    int64_t matmuls_so_far;
    Wide stacks_so_far;
} Log;

static void set_figure(Log *log, size_t cell, Figure figure)
{
    log->figures[cell] = figure;
    log->cells[cell] = figure_str(&log->figures[cell]);
}

/* Tests the conditions on the run's facts, or else all the others. */
static bool keeps(Log *log, bool facts)
{
    for (size_t i = 0; i < log->where->count; i++) {
        const int cell = log->conditions[i].index;
        if ((cell != NO_COLUMN && cell < RUN_CELLS) == facts &&
            !where_keeps_cells(&(Where){&log->where->each[i], 1}, &log->conditions[i], log->cells,
                               &log->scratch))
            return false;
    }
    return true;
}

static Str key_of_cells(Log *log, const Grouping *grouping)
{
    log->key.n = 0;
    for (size_t i = 0; i < grouping->count; i++)
        key_add(&log->key,
                log->key_cells[i] == NO_COLUMN ? STR("") : log->cells[log->key_cells[i]]);
    return buf_str(&log->key);
}

/* From running sums, so that the rows' parts add up to the run's stacks exactly. */
static Wide prorate_stacks(Log *log, int64_t matmuls)
{
    const Counter *totals = log->run->statistics.totals;
    const int64_t all = totals[LINE_MATMULS].total;
    if (!matmuls)
        return 0;
    log->matmuls_so_far += matmuls;
    const Wide scaled = (Wide)log->matmuls_so_far * totals[LINE_STACKS].total, whole = scaled / all;
    const Wide before = log->stacks_so_far;
    log->stacks_so_far = whole * STACK_ONE + (scaled - whole * all) * STACK_ONE / all;
    return log->stacks_so_far - before;
}

/* The cells of the kind and the sizes are set already. */
static void add_row(Log *log, Backend backend, int64_t flops, int64_t matmuls, Untuned untuned)
{
    static const Str untuned_cells[] = {STR_INIT("0"), STR_INIT(""), STR_INIT("1")};
    CountersTally *tally = log->tally;
    const bool mixed = !log->cells[CELL_M].n;
    const LogRow row = {.stacks = prorate_stacks(log, matmuls),
                        .flops = flops,
                        .matmuls = matmuls,
                        .line = ++log->rows,
                        .backend = backend,
                        .untuned = (uint8_t)untuned,
                        .fell_back =
                            log->gpu && backend != BACKEND_ACC && backend != BACKEND_UNKNOWN,
                        .rounded = mixed && log->run->statistics.mixed_rounded};
    log->cells[CELL_BACKEND] = backend_names[backend];
    log->cells[CELL_UNTUNED] = untuned_cells[untuned];
    if (log->where->count) {
        set_figure(log, CELL_MATMULS, figure_count(matmuls));
        set_figure(log, CELL_FLOPS, figure_count(flops));
        if (!keeps(log, false)) {
            tally->filtered = true;
            return;
        }
    }
    if (mixed)
        tally->footer.mixed_matmuls[backend] += matmuls;
    add_log_row(&tally->total, &row, tally->file);
    *(LogRow *)backlog_add(&tally->group_rows, sizeof row,
                           key_of_cells(log, &log->plan->grouping)) = row;
    if (log->plan->shapes_apart) {
        log->key.n = 0;
        for (size_t i = 0; i < 3; i++)
            key_add(&log->key, log->cells[CELL_M + i]);
        *(LogRow *)backlog_add(&tally->shape_rows, sizeof row, buf_str(&log->key)) = row;
    }
    if (tally->group_rows.rows.n + tally->group_rows.keys.n > BACKLOG_BYTES)
        clear_backlogs(tally, tally);
}

static void add_shape(Log *log, const Shape *shape)
{
    const int64_t *matmuls = shape->multiples.on;
    const Untuned mark = shape->untuned                       ? UNTUNED_YES
                         : log->run->statistics.marks_untuned ? UNTUNED_NO
                                                              : UNTUNED_UNKNOWN;
    log->cells[CELL_KIND] = STR("shape");
    for (size_t i = 0; i < COUNT_OF(shape->size); i++) {
        if (shape->size[i] < COMMON_SIZES)
            log->cells[CELL_M + i] = figure_str(&log->plan->sizes[shape->size[i]]);
        else
            set_figure(log, CELL_M + i, figure_count(shape->size[i]));
    }
    for (Backend backend = 0; backend < BACKENDS; backend++) {
        /* The mark is about the GPU, even where its share was printed as 0.0%. */
        const bool marked = backend == BACKEND_ACC;
        const bool idle = backend == BACKEND_UNKNOWN && !shape->multiples.total;
        if (matmuls[backend] || idle || (marked && shape->untuned))
            add_row(log, backend, matmuls[backend] * shape->unit, matmuls[backend],
                    marked ? mark : UNTUNED_NO);
    }
}

/* Rows whose sizes were too wide to print count as mixed too: their matmuls are what is left. */
static void add_mixed(Log *log)
{
    const Statistics *statistics = &log->run->statistics;
    Counter flops = statistics->totals[LINE_MIXED_FLOPS];
    Counter matmuls = statistics->totals[LINE_MIXED_MATMULS];
    const int64_t unlisted =
        statistics->totals[LINE_MATMULS].total - log->matmuls_so_far - matmuls.total;
    for (size_t i = 0; i < statistics->count; i++) {
        const Shape *shape = &statistics->shapes[i];
        for (size_t j = 0; !shape->unit && j < BACKENDS; j++)
            flops.on[j] += shape->multiples.on[j];
        log->tally->has_wide_shapes |= !shape->unit;
    }
    matmuls.on[BACKEND_UNKNOWN] += unlisted;
    log->cells[CELL_KIND] = STR("inhomo");
    for (size_t i = 0; i < 3; i++)
        log->cells[CELL_M + i] = STR("");
    for (Backend backend = 0; backend < BACKENDS; backend++) {
        /* A run that did nothing still has a row among the runs. */
        const bool idle = backend == BACKEND_UNKNOWN && !log->plan->splits_runs;
        if (flops.on[backend] || matmuls.on[backend] || idle)
            add_row(log, backend, flops.on[backend], matmuls.on[backend], UNTUNED_NO);
    }
}

/* A share of 0.0% hides a back end's stacks, which its matmuls and its average still tell. */
static void add_stacks(Log *log)
{
    const Statistics *statistics = &log->run->statistics;
    const Counter *stacks = &statistics->totals[LINE_STACKS];
    Wide *sums = log->tally->footer.stacks;
    size_t largest = 0;
    for (size_t i = 0; i < BACKENDS; i++) {
        sums[i] += stacks->on[i];
        largest = stacks->on[i] > stacks->on[largest] ? i : largest;
    }
    for (size_t i = 0; statistics->has_average && i < PRINTED_BACKENDS; i++) {
        if (i == largest || statistics->average[i] < 1)
            continue;
        Wide matmuls = statistics->totals[LINE_MIXED_MATMULS].on[i];
        for (size_t j = 0; j < statistics->count; j++)
            matmuls += statistics->shapes[j].unit ? statistics->shapes[j].multiples.on[i] : 0;
        const double change =
            round((double)matmuls / statistics->average[i]) - (double)stacks->on[i];
        if (fabs(change) <= (double)stacks->total / 2000) {
            sums[i] += (int64_t)change;
            sums[largest] -= (int64_t)change;
        }
    }
}

static void keep_for_block(Log *log)
{
    const Statistics *statistics = &log->run->statistics;
    const Counter *max = &statistics->totals[LINE_MAX_FLOPS];
    CountersTally *tally = log->tally;
    add_stacks(log);
    tally->footer.max_lost |= !max->present;
    for (size_t i = 0; i < BACKENDS; i++) {
        tally->footer.max_flops[i] += max->on[i];
        tally->footer.maxima[i] += 1 + (size_t)statistics->max_is_bound;
    }
    if (tally->blocks)
        return;
    tally->printed = *statistics;
    tally->printed.shapes = allocate(statistics->count, sizeof(Shape));
    for (size_t i = 0; i < statistics->count; i++)
        tally->printed.shapes[i] = statistics->shapes[i];
}

static bool add_statistics(Log *log)
{
    const Statistics *statistics = &log->run->statistics;
    CountersTally *tally = log->tally;
    log->gpu = log->run->gpu || statistics->totals[LINE_MIXED_MATMULS].on[BACKEND_ACC];
    for (size_t i = 0; i < statistics->count; i++)
        log->gpu |= statistics->shapes[i].multiples.on[BACKEND_ACC] != 0;
    log->matmuls_so_far = 0;
    log->stacks_so_far = 0;
    if (log->plan->block)
        keep_for_block(log);
    tally->blocks++;
    tally->gpu |= log->gpu;
    tally->has_shapes = true;
    for (size_t i = 0; i < statistics->count; i++)
        if (statistics->shapes[i].unit)
            add_shape(log, &statistics->shapes[i]);
    add_mixed(log);
    /* One run's counts are far too small to wrap a sum that was within its limit before. */
    return check_total(&tally->total, &(Products){0});
}

static bool add_routine(Log *log, const Routine *routine)
{
    const CountersPlan *plan = log->plan;
    Timer timer = {.last_run = (uint64_t)log->tally->file << 32 | log->runs};
    for (size_t i = 0; i < TIMES; i++)
        timer.figure[i] = routine->time[i];
    timer.figure[TIMER_RUNS] = 1;
    timer.unknown[TIMER_CALLS] = routine->calls < 0;
    timer.figure[TIMER_CALLS] = routine->calls < 0 ? 0 : routine->calls;
    const Str name = routine_name(log->run, routine);
    if (!plan->timers) {
        log->key.n = 0;
        key_add(&log->key, name);
        return add_timer(log->tally, buf_str(&log->key), &timer);
    }
    log->cells[CELL_ROUTINE] = name;
    if (log->where->count) {
        for (size_t i = 0; i < TIMES; i++)
            set_figure(log, CELL_TIMES + i, figure_scaled(routine->time[i], FIXED_PLACES));
        set_figure(log, CELL_CALLS,
                   routine->calls < 0 ? (Figure){0} : figure_count(routine->calls));
        if (!keeps(log, false))
            return true;
    }
    return add_timer(log->tally, key_of_cells(log, &plan->routines), &timer);
}

static TimeSplit split_time(const Cp2kRun *run)
{
    TimeSplit split = {0};
    Fixed least = 0;
    bool by_total_time = true;
    for (size_t i = 0; i < run->routine_count; i++) {
        const Fixed *time = run->routines[i].time;
        time_split_note(&split, routine_name(run, &run->routines[i]), time);
        by_total_time &= !i || time[TIME_TOTAL_MAX] <= least;
        least = time[TIME_TOTAL_MAX];
    }
    /* Only a table in the default order drops routines by their total time. */
    split.dbcsr_most = split.dbcsr ? split.dbcsr : by_total_time ? least : split.wall;
    split.mpi = run->message_time > split.mpi ? run->message_time : split.mpi;
    split.runs = 1;
    return split.average ? split : (TimeSplit){0};
}

static bool add_run(void *job, const Cp2kRun *run)
{
    Log *log = job;
    CountersTally *tally = log->tally;
    log->run = run;
    log->runs++;
    if (!(log->plan->timers ? run->has_timing : run->has_statistics))
        return true;
    log->usable_runs++;
    const TimeSplit times = split_time(run);
    set_figure(log, CELL_RUN, figure_count(log->runs));
    set_figure(log, CELL_WALL, times.runs ? figure_scaled(times.wall, FIXED_PLACES) : (Figure){0});
    log->cells[CELL_VERSION] = buf_str(&run->version);
    log->cells[CELL_RANKS] = buf_str(&run->ranks);
    log->cells[CELL_THREADS] = buf_str(&run->threads);
    if (!keeps(log, true))
        return true;
    const Wide flops_before = tally->total.flops;
    if (log->plan->timers) {
        const Grouping but_routine = {.count = log->plan->routines.count - 1};
        ++*(Wide *)groups_at(&tally->timed_runs, key_of_cells(log, &but_routine));
    }
    if (!log->plan->timers && !add_statistics(log))
        return false;
    for (size_t i = 0; log->plan->needs_routines && i < run->routine_count; i++)
        if (!add_routine(log, &run->routines[i]))
            return false;
    log->key.n = 0;
    for (size_t cell = CELL_VERSION; cell <= CELL_THREADS; cell++)
        key_add(&log->key, log->cells[cell]);
    Setup *setup = groups_at(&tally->setups, buf_str(&log->key));
    setup->runs++;
    setup->flops += tally->total.flops - flops_before;
    time_split_add(&setup->times, &times);
    return true;
}

static bool needs_wall_time(const Log *log, const Grouping *grouping)
{
    bool needed = log->plan->request->baseline.count;
    for (size_t i = 0; i < grouping->count; i++)
        needed |= log->key_cells[i] == CELL_WALL;
    for (size_t i = 0; i < log->where->count; i++)
        needed |= log->conditions[i].index == CELL_WALL;
    return needed;
}

static bool read_log(Input *input, void *raw_job)
{
    const RawJob *job = raw_job;
    CountersPlan *plan = job->plan;
    const Grouping *grouping = plan->timers ? &plan->routines : &plan->grouping;
    Arena memory = {0};
    Log log = {.plan = plan, .tally = job->tally, .where = &plan->request->common.where};
    plan->saw_log = true;
    log.cells[CELL_SOURCE] = str_of(input->name);
    log.conditions = where_place(log.where, log_columns(plan), &memory);
    log.key_cells = arena_allocate(&memory, grouping->count * sizeof *log.key_cells);
    for (size_t i = 0; i < grouping->count; i++)
        log.key_cells[i] = place_of(&grouping->columns[i], log_columns(plan)).index;
    Cp2kReading reading = {add_run, &log, plan->needs_routines || needs_wall_time(&log, grouping),
                           0};
    const bool ok = cp2k_read(input, &reading);
    log.tally->abandoned += reading.abandoned + log.runs - log.usable_runs;
    arena_free(&memory);
    buf_free(&log.key);
    buf_free(&log.scratch);
    if (!ok || log.usable_runs)
        return ok;
    if (plan->timers)
        return fail_at(input->name, 0,
                       "has no T I M I N G table, which CP2K prints at the end: the run looks "
                       "unfinished");
    return fail_at(input->name, 0,
                   "has no DBCSR STATISTICS block, which CP2K prints at the end: the run looks "
                   "unfinished%s",
                   log.runs ? ", or is older than CP2K 2.5. --timers reads its timings" : "");
}

const Format cp2k_format = {"cp2k", cp2k_recognise, read_log};
