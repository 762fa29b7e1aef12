/* Adds the runs of a CP2K log to a tally, as if they were rows of a table: one for each shape and
 * back end, or one for each routine, each with the facts of its run. */
#include "tools/flopsum/counters/counters.h"

enum { CELL_SOURCE, CELL_RUN, CELL_FACTS, CELL_WALL = CELL_FACTS + FACTS, RUN_CELLS };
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

#define RUN_COLUMNS                                                                     \
    STR_INIT("source"), STR_INIT("run"), STR_INIT("version"), STR_INIT("ranks"),        \
        STR_INIT("threads"), STR_INIT("nodes"), STR_INIT("project"), STR_INIT("atoms"), \
        STR_INIT("wall_s")

static const Str product_columns[MOST_CELLS] = {
    RUN_COLUMNS,         STR_INIT("kind"),    STR_INIT("m"),       STR_INIT("n"),    STR_INIT("k"),
    STR_INIT("backend"), STR_INIT("untuned"), STR_INIT("matmuls"), STR_INIT("flops")};
static const Str routine_columns[] = {
    RUN_COLUMNS,         STR_INIT("routine"),     STR_INIT("self_s"), STR_INIT("self_max_s"),
    STR_INIT("total_s"), STR_INIT("total_max_s"), STR_INIT("calls")};

typedef struct {
    const RawJob *job;
    const Grouping *grouping;
    CountersTally *tally; /* that the run is added to */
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
    Wide stacks_so_far, flops_kept;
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

/* Of the grouping's first `count` columns. */
static Str key_of_cells(Log *log, size_t count)
{
    log->key.n = 0;
    for (size_t i = 0; i < count; i++)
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

/* Of `count` cells from `first` on. */
static Str key_of_span(Log *log, size_t first, size_t count)
{
    log->key.n = 0;
    for (size_t i = 0; i < count; i++)
        key_add(&log->key, log->cells[first + i]);
    return buf_str(&log->key);
}

/* The cells of the kind and the sizes are set already. Counts of 64 bits overflow no sum. */
static void add_row(Log *log, Backend backend, int64_t flops, int64_t matmuls, uint32_t marks)
{
    CountersTally *tally = log->tally;
    const bool mixed = !log->cells[CELL_M].n;
    const ShapeRow row = {
        flops,   matmuls,         prorate_stacks(log, matmuls),
        backend, marks | PRINTED, log->gpu && backend != BACKEND_ACC && backend != BACKEND_UNKNOWN};
    log->cells[CELL_BACKEND] = backend_names[backend];
    log->cells[CELL_UNTUNED] = marks & UNTUNED         ? STR("1")
                               : marks & MAYBE_UNTUNED ? STR("")
                                                       : STR("0");
    if (log->where->count) {
        set_figure(log, CELL_MATMULS, figure_count(matmuls));
        set_figure(log, CELL_FLOPS, figure_count(flops));
        if (!keeps(log, false)) {
            tally->flags |= FILTERED;
            return;
        }
    }
    if (mixed)
        tally->footer[FOOTER_MIXED_MATMULS][backend] += matmuls;
    log->flops_kept += flops;
    Products *sum = groups_at(&tally->base.groups, key_of_cells(log, log->grouping->count));
    note_place(sum, log->job->tally->file, ++log->rows);
    add_shape_row(sum, &row);
    if (counters_plan.shapes_apart)
        add_shape_row(groups_at(&tally->shapes, key_of_span(log, CELL_M, 3)), &row);
}

static void add_shape(Log *log, const Shape *shape)
{
    const int64_t *matmuls = shape->multiples.on;
    const uint32_t mark = shape->untuned                       ? UNTUNED
                          : log->run->statistics.marks_untuned ? 0
                                                               : MAYBE_UNTUNED;
    log->cells[CELL_KIND] = STR("shape");
    for (size_t i = 0; i < COUNT_OF(shape->size); i++)
        log->cells[CELL_M + i] = (Str){shape->size[i].text, shape->size[i].n};
    for (Backend backend = 0; backend < BACKENDS; backend++) {
        /* The mark is about the GPU, even where its share was printed as 0.0%. */
        const bool marked = backend == BACKEND_ACC;
        const bool idle = backend == BACKEND_UNKNOWN && !shape->multiples.total;
        if (matmuls[backend] || idle || (marked && shape->untuned))
            add_row(log, backend, matmuls[backend] * shape->unit, matmuls[backend],
                    marked ? mark : 0);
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
        log->tally->flags |= shape->unit ? 0 : HAS_WIDE_SHAPES;
    }
    matmuls.on[BACKEND_UNKNOWN] += unlisted;
    log->cells[CELL_KIND] = STR("inhomo");
    for (size_t i = 0; i < 3; i++)
        log->cells[CELL_M + i] = STR("");
    for (Backend backend = 0; backend < BACKENDS; backend++) {
        /* A run that did nothing still has a row among the runs. */
        const bool idle = backend == BACKEND_UNKNOWN && !counters_plan.splits_runs;
        if (flops.on[backend] || matmuls.on[backend] || idle)
            add_row(log, backend, flops.on[backend], matmuls.on[backend],
                    statistics->mixed_rounded ? ROUNDED : 0);
    }
}

/* A share of 0.0% hides a back end's stacks, which its matmuls and its average still tell. */
static void add_stacks(Log *log)
{
    const Statistics *statistics = &log->run->statistics;
    const Counter *stacks = &statistics->totals[LINE_STACKS];
    Wide *sums = log->tally->footer[FOOTER_STACKS];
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
    tally->flags |= max->present ? 0 : LOST_MAXIMA;
    for (size_t i = 0; i < BACKENDS; i++) {
        tally->footer[FOOTER_MAX_FLOPS][i] += max->on[i];
        tally->footer[FOOTER_MAXIMA][i] += 1 + statistics->max_is_bound;
    }
    if (tally->blocks)
        return;
    tally->printed = *statistics;
    tally->printed.shapes = allocate(statistics->count, sizeof(Shape));
    for (size_t i = 0; i < statistics->count; i++)
        tally->printed.shapes[i] = statistics->shapes[i];
}

static void add_statistics(Log *log)
{
    const Statistics *statistics = &log->run->statistics;
    CountersTally *tally = log->tally;
    log->gpu = log->run->gpu || statistics->totals[LINE_MIXED_MATMULS].on[BACKEND_ACC];
    for (size_t i = 0; i < statistics->count; i++)
        log->gpu |= statistics->shapes[i].multiples.on[BACKEND_ACC] != 0;
    log->matmuls_so_far = 0;
    log->stacks_so_far = log->flops_kept = 0;
    if (counters_plan.block)
        keep_for_block(log);
    tally->blocks++;
    tally->flags |= HAS_SHAPES | (log->gpu ? HAS_GPU : 0U);
    for (size_t i = 0; i < statistics->count; i++)
        if (statistics->shapes[i].unit)
            add_shape(log, &statistics->shapes[i]);
    add_mixed(log);
}

/* Without --timers, the key is the routine alone. */
static void add_routine(Log *log, const Routine *routine)
{
    log->cells[CELL_ROUTINE] = routine_name(log->run, routine);
    if (counters_plan.timers && log->where->count) {
        for (size_t i = 0; i < TIMES; i++)
            set_figure(log, CELL_TIMES + i, figure_scaled(routine->time[i], FIXED_PLACES));
        set_figure(log, CELL_CALLS,
                   routine->calls < 0 ? (Figure){0} : figure_count(routine->calls));
        if (!keeps(log, false))
            return;
    }
    Timer *sum = groups_at(&log->tally->timers, counters_plan.timers
                                                    ? key_of_cells(log, log->grouping->count)
                                                    : key_of_span(log, CELL_ROUTINE, 1));
    const uint64_t run = (uint64_t)log->job->tally->file << 32 | log->runs;
    for (size_t i = 0; i < TIMES; i++)
        sum->time[i] += routine->time[i];
    sum->runs += sum->last_run != run;
    sum->last_run = run;
    sum->calls += routine->calls < 0 ? 0 : routine->calls;
    sum->marks |= routine->calls < 0 ? MARK(TIMER_CALLS) : 0;
}

static RunTotals totals_of(const Cp2kRun *run)
{
    RunTotals totals = {.timed = 1};
    Fixed least = 0;
    bool by_total_time = true;
    for (size_t i = 0; i < run->routine_count; i++) {
        const Fixed *time = run->routines[i].time;
        note_routine(&totals, routine_name(run, &run->routines[i]), time);
        by_total_time &= !i || time[TIME_TOTAL_MAX] <= least;
        least = time[TIME_TOTAL_MAX];
    }
    /* Only a table in the default order drops routines by their total time. */
    totals.dbcsr_most = totals.dbcsr ? totals.dbcsr : by_total_time ? least : totals.wall;
    totals.mpi = run->message_time > totals.mpi ? run->message_time : totals.mpi;
    if (!totals.average)
        totals = (RunTotals){0};
    const Counter *lines = run->statistics.totals;
    int64_t ranks;
    if (parse_int64(figure_str(&run->facts[FACT_RANKS]), &ranks) && ranks > 1 &&
        ranks <= INT32_MAX && lines[LINE_MAX_FLOPS].present) {
        totals.ranked_flops = lines[LINE_FLOPS].total;
        totals.busiest_flops = (Wide)ranks * lines[LINE_MAX_FLOPS].total;
    }
    totals.runs = 1;
    totals.unconverged = run->unconverged;
    totals.non_square = run->non_square;
    return totals;
}

/* Whether --by, --where or --scaling names the cell. */
static bool is_asked_for(const Log *log, int cell)
{
    bool asked = false;
    for (size_t i = 0; i < log->grouping->count; i++)
        asked |= log->key_cells[i] == cell;
    for (size_t i = 0; i < log->where->count; i++)
        asked |= log->conditions[i].index == cell;
    return asked;
}

/* A header that has two of the version, ranks and threads had the third too. */
static bool check_facts(const Log *log)
{
    const Figure *facts = log->run->facts;
    const int lacking = !facts[FACT_VERSION].n + !facts[FACT_RANKS].n + !facts[FACT_THREADS].n;
    for (int fact = 0; log->run->started && lacking == 1 && fact <= FACT_THREADS; fact++)
        if (!facts[fact].n && is_asked_for(log, CELL_FACTS + fact))
            return fail_at(log->cells[CELL_SOURCE].p, 0,
                           "the header of run %zu does not give its %s: other output may have "
                           "broken into that line",
                           log->runs, product_columns[CELL_FACTS + fact].p);
    return true;
}

static bool add_run(void *job, const Cp2kRun *run, bool last)
{
    const CountersPlan *plan = &counters_plan;
    Log *log = job;
    CountersTally *tally = log->tally = counters_of(last ? log->job->settled : log->job->tally);
    log->run = run;
    log->runs++;
    if (!(plan->timers ? run->has_timing : run->has_statistics))
        return true;
    if (!check_facts(log))
        return false;
    log->usable_runs++;
    RunTotals totals = totals_of(run);
    set_figure(log, CELL_RUN, figure_count(log->runs));
    set_figure(log, CELL_WALL,
               totals.timed ? figure_scaled(totals.wall, FIXED_PLACES) : (Figure){0});
    for (size_t fact = 0; fact < FACTS; fact++)
        log->cells[CELL_FACTS + fact] = figure_str(&run->facts[fact]);
    if (!keeps(log, true))
        return true;
    tally->flags |= run->message_time ? HAS_MPI_APART : 0;
    if (!plan->timers)
        add_statistics(log);
    for (size_t i = 0; plan->needs_routines && i < run->routine_count; i++)
        add_routine(log, &run->routines[i]);
    totals.flops = log->flops_kept;
    const size_t group_columns = plan->timers ? log->grouping->count - 1 : 0;
    return totals_merge(&run_table, groups_at(&tally->runs, key_of_cells(log, group_columns)),
                        &totals) &&
           totals_merge(&run_table,
                        groups_at(&tally->setups, key_of_span(log, CELL_FACTS, FACT_THREADS + 1)),
                        &totals);
}

static bool read_log(Input *input, void *raw_job)
{
    const CountersPlan *plan = &counters_plan;
    const Grouping *by = &plan->request->grouping;
    RawJob *job = raw_job;
    Arena memory = {0};
    Log log = {job, plan->timers ? &plan->routines : by, .where = &plan->request->common.where};
    job->columns = plan->timers ? NAMES(routine_columns) : NAMES(product_columns);
    log.cells[CELL_SOURCE] = str_of(input->name);
    log.conditions = where_place(log.where, job->columns, &memory);
    log.key_cells = arena_allocate(&memory, log.grouping->count * sizeof *log.key_cells);
    for (size_t i = 0; i < log.grouping->count; i++)
        log.key_cells[i] = place_of(&log.grouping->columns[i], job->columns).index;
    for (size_t i = 0; plan->timers && i < by->count; i++)
        place_of(&by->columns[i], job->columns);
    Cp2kReading reading = {
        add_run, &log,
        plan->needs_routines || plan->request->baseline.count || is_asked_for(&log, CELL_WALL), 0};
    const bool ok = cp2k_read(input, &reading);
    CountersTally *tally = counters_of(job->tally);
    tally->abandoned += reading.abandoned + log.runs - log.usable_runs;
    tally->flags |= HAS_LOGS;
    arena_free(&memory);
    buf_free(&log.key);
    buf_free(&log.scratch);
    if (!ok || log.usable_runs)
        return ok;
    if (log.runs && !plan->timers)
        return fail_as(REASON_EMPTY, input->name, 0,
                       "has no DBCSR STATISTICS block, which CP2K prints since 2.5: --timers reads "
                       "its timings");
    return fail_as(REASON_CUT_OFF, input->name, 0,
                   "has no %s, which CP2K prints at the end: the run looks unfinished",
                   plan->timers ? "T I M I N G table" : "DBCSR STATISTICS block");
}

const Format cp2k_format = {"cp2k", cp2k_recognise, read_log};
