#include "tools/flopsum/counters/print.h"
#include "tools/flopsum/present.h"

const Str timer_columns[TIMER_FIGURES] = {STR_INIT("self_s"),  STR_INIT("self_max_s"),
                                          STR_INIT("total_s"), STR_INIT("total_max_s"),
                                          STR_INIT("runs"),    STR_INIT("calls")};

static bool timers_wanted;
static const Option options[] = {
    {"timers", 0, NULL, set_flag, &timers_wanted, "list the routines of CP2K logs by self time"},
};

static bool grouping_has(const Grouping *grouping, const char *columns)
{
    for (size_t i = 0; i < grouping->count; i++)
        for (Str rest = str_of(columns); rest.n;)
            if (str_equal_fold(grouping->columns[i].name, str_word(&rest)))
                return true;
    return false;
}

/* The columns of --by, and then the routine. */
static Grouping routine_grouping(const Request *request)
{
    Grouping grouping = request->by ? grouping_requested(request, "") : (Grouping){0};
    size_t kept = 0;
    for (size_t i = 0; i < grouping.count; i++)
        if (!str_is_fold(grouping.columns[i].name, "routine"))
            grouping.columns[kept++] = grouping.columns[i];
    grouping.columns = reallocate(grouping.columns, kept + 1, sizeof *grouping.columns);
    grouping.columns[kept] = (Wanted){STR("routine"), "--by", true};
    grouping.count = kept + 1;
    return grouping;
}

static void check_usage(const CountersPlan *plan)
{
    const Request *request = plan->request;
    const Common *common = &request->common;
    if (plan->block && (plan->timers || request->by || request->total || request->baseline.count ||
                        common->columns || common->sort || common->top >= 0 || common->tag_count))
        die("--format dbcsr prints DBCSR's own table: only --where can change it");
    if (grouping_has(&plan->grouping, "flops matmuls stacks") ||
        grouping_has(&plan->grouping, "runs calls self_s self_max_s total_s total_max_s"))
        die("--by cannot take a column that is added up");
}

static Plan *plan_counters(const Request *request)
{
    CountersPlan *plan = allocate(1, sizeof *plan);
    plan->request = request;
    plan->timers = timers_wanted;
    plan->block = format_is(&request->common, "dbcsr");
    plan->grouping = grouping_requested(request, "m,n,k");
    plan->routines = routine_grouping(request);
    plan->shape = grouping_of("m,n,k");
    plan->splits_runs = grouping_has(&plan->grouping, "m n k kind backend untuned");
    plan->shapes_apart = wants_report(request) && (request->by || request->total);
    plan->needs_routines = plan->timers || (wants_report(request) && !plan->block);
    for (int size = 0; size < COMMON_SIZES; size++)
        plan->sizes[size] = figure_count(size);
    check_usage(plan);
    return plan;
}

static Tally *start(Plan *plan, size_t file)
{
    (void)plan;
    CountersTally *tally = allocate(1, sizeof *tally);
    tally->file = file;
    tally->groups.size = tally->shapes.size = sizeof(Products);
    tally->timers.size = sizeof(Timer);
    tally->timed_runs.size = sizeof(Wide);
    tally->setups.size = sizeof(Setup);
    return tally;
}

/* No group can overflow, since none exceeds the checked total. */
static bool merge_products(void *into, void *from)
{
    Products *sum = into;
    const Products *part = from;
    sum->flops += part->flops;
    for (size_t i = 0; i < BACKENDS; i++)
        sum->on[i] += part->on[i];
    sum->matmuls += part->matmuls;
    sum->stacks += part->stacks;
    sum->fallback += part->fallback;
    sum->untuned_flops += part->untuned_flops;
    sum->undecided += part->undecided;
    sum->untuned = part->untuned > sum->untuned ? part->untuned : sum->untuned;
    sum->printed |= part->printed;
    sum->rounded |= part->rounded;
    sum->stacks_unknown |= part->stacks_unknown;
    sum->fallback_unknown |= part->fallback_unknown;
    note_place(sum, part->file, part->line);
    return true;
}

static bool fits(Wide sum, Wide more, const char *what)
{
    return add_checked(&sum, more, what);
}

bool check_total(const Products *total, const Products *more)
{
    return fits(total->flops, more->flops, "flops") &&
           fits(total->matmuls, more->matmuls, "matmuls") &&
           fits(total->stacks, more->stacks, "stacks");
}

static bool add_to_total(CountersTally *tally, Products part)
{
    return check_total(&tally->total, &part) && merge_products(&tally->total, &part);
}

bool add_products(const CountersPlan *plan, CountersTally *tally, Str key, Str shape,
                  const Products *products)
{
    Products part = *products;
    return add_to_total(tally, part) && merge_products(groups_at(&tally->groups, key), &part) &&
           (!plan->shapes_apart || merge_products(groups_at(&tally->shapes, shape), &part));
}

static bool merge_timers(void *into, void *from)
{
    Timer *sum = into;
    const Timer *part = from;
    for (size_t i = 0; i < TIMER_FIGURES; i++) {
        sum->figure[i] += part->figure[i];
        sum->unknown[i] |= part->unknown[i];
    }
    sum->partial |= part->partial;
    return true;
}

static bool add_time(CountersTally *tally, Wide time)
{
    if (!fits(tally->all_time, time, "the timers"))
        return false;
    tally->all_time += time;
    return true;
}

bool add_timer(CountersTally *tally, Str key, const Timer *timer)
{
    Wide time = 0;
    for (size_t i = 0; i < TIMER_FIGURES; i++)
        time += timer->figure[i];
    if (!add_time(tally, time))
        return false;
    *(Timer *)backlog_add(&tally->timer_rows, sizeof *timer, key) = *timer;
    if (tally->timer_rows.rows.n + tally->timer_rows.keys.n > BACKLOG_BYTES)
        clear_backlogs(tally, tally);
    return true;
}

static void place_log_row(void *sum, void *row, size_t file)
{
    add_log_row(sum, row, file);
}

static void place_timer(void *into, void *row, size_t file)
{
    (void)file;
    Timer *sum = into, *part = row;
    if (part->last_run && part->last_run == sum->last_run)
        part->figure[TIMER_RUNS] = 0;
    sum->last_run = part->last_run;
    merge_timers(sum, part);
}

static inline void clear_backlog(Groups *groups, Backlog *backlog, size_t size, size_t file,
                                 void (*place)(void *sum, void *row, size_t file))
{
    Str rest = buf_str(&backlog->keys), keys[ROW_BATCH];
    uint32_t ids[ROW_BATCH];
    for (char *row = backlog->rows.p; rest.n;) {
        size_t count = 0;
        while (rest.n && count < ROW_BATCH)
            keys[count++] = key_take(&rest);
        groups_ids(groups, keys, count, ids);
        for (size_t i = 0; i < count; i++, row += size)
            place(groups_totals(groups, ids[i]), row, file);
    }
    backlog->rows.n = backlog->keys.n = 0;
}

void clear_backlogs(CountersTally *into, CountersTally *from)
{
    clear_backlog(&into->groups, &from->group_rows, sizeof(LogRow), from->file, place_log_row);
    clear_backlog(&into->shapes, &from->shape_rows, sizeof(LogRow), from->file, place_log_row);
    clear_backlog(&into->timers, &from->timer_rows, sizeof(Timer), from->file, place_timer);
}

void time_split_note(TimeSplit *split, Str routine, const Wide time[TIMES])
{
    /* Each of these holds the next, and versions differ in which they time. */
    static const char multiplications[] =
        "cp_dbcsr_multiply_d dbcsr_multiply_anytype dbcsr_multiply_generic "
        "dbcsr_mm_cannon_multiply multiply_cannon";
    if (str_is(routine, "CP2K")) {
        split->wall += time[TIME_TOTAL_MAX];
        split->average += time[TIME_TOTAL];
    } else if (str_starts(routine, "mp_")) {
        split->mpi += time[TIME_SELF];
    } else if (time[TIME_TOTAL] > split->dbcsr && routine.n >= strlen("multiply_cannon") &&
               (*routine.p == 'd' || *routine.p == 'm' || str_starts(routine, "cp_dbcsr_m")) &&
               str_among(routine, multiplications)) {
        split->dbcsr = time[TIME_TOTAL];
    }
}

void time_split_add(TimeSplit *sum, const TimeSplit *part)
{
    sum->runs += part->runs;
    sum->wall += part->wall;
    sum->average += part->average;
    sum->mpi += part->mpi;
    sum->dbcsr += part->dbcsr;
    sum->dbcsr_most += part->dbcsr_most;
}

static bool merge_counts(void *into, void *from)
{
    *(Wide *)into += *(const Wide *)from;
    return true;
}

static bool merge_setups(void *into, void *from)
{
    Setup *sum = into;
    const Setup *part = from;
    sum->runs += part->runs;
    sum->flops += part->flops;
    time_split_add(&sum->times, &part->times);
    return true;
}

static bool merge_footers(Footer *sum, const Footer *part)
{
    for (size_t i = 0; i < BACKENDS; i++) {
        sum->mixed_matmuls[i] += part->mixed_matmuls[i];
        sum->stacks[i] += part->stacks[i];
        sum->maxima[i] += part->maxima[i];
        if (!add_checked(&sum->max_flops[i], part->max_flops[i], "flops max/rank"))
            return false;
    }
    sum->stacks_lost |= part->stacks_lost;
    sum->max_lost |= part->max_lost || sum->max_absent || part->max_absent;
    return true;
}

static void decide(Products *products, bool gpu, bool unsure)
{
    products->fallback += gpu ? products->undecided : 0;
    products->fallback_unknown |= unsure && products->undecided;
    products->undecided = 0;
}

void settle_file(const CountersPlan *plan, CountersTally *tally)
{
    /* --where may have dropped the very rows that show a GPU. */
    const bool gpu = tally->gpu_in_file, unsure = !gpu && plan->request->common.where.count;
    Groups *const groups[] = {&tally->groups, &tally->shapes};
    for (size_t i = 0; tally->total.undecided && i < COUNT_OF(groups); i++)
        for (size_t j = 0; j < groups[i]->keys.count; j++)
            decide(groups_totals(groups[i], j), gpu, unsure);
    decide(&tally->total, gpu, unsure);
    tally->gpu_in_file = false;
    Footer *footer = &tally->footer;
    footer->max_absent |= tally->total.flops && !footer->maxima[BACKEND_BLAS] &&
                          !footer->maxima[BACKEND_SMM] && !footer->maxima[BACKEND_ACC];
}

static bool merge(Plan *plan, Tally *into, Tally *from)
{
    CountersTally *sum = into, *part = from;
    if (sum->file != part->file) {
        settle_file(plan, sum);
        settle_file(plan, part);
    }
    if (!add_to_total(sum, part->total) || !add_time(sum, part->all_time) ||
        !merge_footers(&sum->footer, &part->footer))
        return false;
    clear_backlogs(sum, sum);
    clear_backlogs(sum, part);
    groups_merge(&sum->groups, &part->groups, merge_products, NULL);
    groups_merge(&sum->shapes, &part->shapes, merge_products, NULL);
    groups_merge(&sum->timers, &part->timers, merge_timers, NULL);
    groups_merge(&sum->timed_runs, &part->timed_runs, merge_counts, NULL);
    groups_merge(&sum->setups, &part->setups, merge_setups, NULL);
    if (!sum->blocks) {
        sum->printed = part->printed;
        part->printed = (Statistics){0};
    }
    sum->blocks += part->blocks;
    sum->abandoned += part->abandoned;
    sum->has_tables |= part->has_tables;
    sum->has_timer_tables |= part->has_timer_tables;
    sum->filtered |= part->filtered;
    sum->gpu |= part->gpu;
    sum->gpu_in_file |= part->gpu_in_file;
    sum->has_shapes |= part->has_shapes;
    sum->has_shapeless |= part->has_shapeless;
    sum->has_wide_shapes |= part->has_wide_shapes;
    return true;
}

static void discard(Plan *plan, Tally *counters)
{
    (void)plan;
    CountersTally *tally = counters;
    groups_free(&tally->groups);
    groups_free(&tally->shapes);
    groups_free(&tally->timers);
    groups_free(&tally->timed_runs);
    groups_free(&tally->setups);
    backlog_free(&tally->group_rows);
    backlog_free(&tally->shape_rows);
    backlog_free(&tally->timer_rows);
    free(tally->printed.shapes);
    free(tally);
}

static bool check(Plan *counters_plan, Names seen)
{
    const CountersPlan *plan = counters_plan;
    const Names names = plan->saw_log ? log_columns(plan) : seen;
    const bool of_timers = plan->timers || plan->saw_timers;
    return grouping_check(of_timers ? &plan->routines : &plan->grouping, names) &&
           where_check(&plan->request->common.where, names);
}

static void finish(Plan *counters_plan)
{
    CountersPlan *plan = counters_plan;
    grouping_free(&plan->grouping);
    grouping_free(&plan->routines);
    grouping_free(&plan->shape);
    free(plan);
}

const Subject counters_subject = {
    .name = "DBCSR counters",
    .kinds = {&counters_table, &counters_summary, &timers_table},
    .run_per_header = &counters_table,
    .raw = &cp2k_format,
    .options = options,
    .option_count = COUNT_OF(options),
    .own_format = "dbcsr",
    .plan = plan_counters,
    .start = start,
    .bind = counters_bind,
    .binding_size = TABLE_BINDING_SIZE,
    .add = counters_add_rows,
    .merge = merge,
    .print = counters_print,
    .discard = discard,
    .finish = finish,
    .check = check,
};
