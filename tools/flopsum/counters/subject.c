/* What is asked of counters and logs, how their tallies merge, and which answer is given. */
#include "tools/flopsum/counters/counters.h"

CountersPlan counters_plan;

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

static void add_routine_column(Str name, const char *option)
{
    Grouping *routines = &counters_plan.routines;
    routines->columns = reallocate(routines->columns, routines->count + 1, sizeof(Wanted));
    routines->columns[routines->count++] = (Wanted){name, option, option == NULL};
}

/* The columns of --by and then the routine. For --scaling, those of the case, the scaled one, and
 * what tells repeated runs apart come before the routine. */
static void plan_routines(const Request *request)
{
    const char *scaled = request->scaling ? request->scaling : "routine";
    const char *by = request->by                           ? request->by
                     : !request->scaling || request->total ? ""
                     : str_among(str_of(scaled), "ranks nodes")
                         ? "project,atoms,version,threads"
                         : "project,atoms,version,ranks,threads";
    Grouping asked = grouping_of(by);
    for (const Wanted *column = asked.columns; column < asked.columns + asked.count; column++)
        if (!str_is_fold(column->name, "routine") && !str_is_fold(column->name, scaled))
            add_routine_column(column->name, request->by ? "--by" : NULL);
    grouping_free(&asked);
    counters_plan.case_columns = counters_plan.routines.count;
    if (request->scaling) {
        add_routine_column(str_of(scaled), "--scaling");
        add_routine_column(STR("source"), NULL);
        add_routine_column(STR("run"), NULL);
    }
    add_routine_column(STR("routine"), NULL);
}

static void prepare(Request *request)
{
    CountersPlan *plan = &counters_plan;
    const Common *common = &request->common;
    arena_free(&plan->table_runs);
    *plan = (CountersPlan){
        .request = request,
        .timers = timers_wanted || request->scaling,
        .block = format_is(common, "dbcsr"),
        .routines.columns = plan->routines.columns,
        .splits_runs = grouping_has(&request->grouping, "m n k kind backend untuned"),
        .shapes_apart = wants_report(request) && (request->by || request->total),
    };
    plan->needs_routines = plan->timers || (wants_report(request) && !plan->block);
    plan_routines(request);
    if (plan->block && (plan->timers || request->by || request->total || request->baseline.count ||
                        common->columns || common->sort || common->top >= 0 || common->tag_count))
        die("--format dbcsr prints DBCSR's own table: only --where can change it");
    if (grouping_has(&request->grouping,
                     "flops matmuls stacks runs calls self_s self_max_s total_s total_max_s"))
        die("--by cannot take a column that is added up");
}

CountersTally *counters_of(struct Tally *base)
{
    CountersTally *tally = (CountersTally *)base;
    tally->shapes.size = sizeof(Products);
    tally->timers.size = sizeof(Timer);
    tally->runs.size = tally->setups.size = sizeof(RunTotals);
    return tally;
}

static bool absorb(struct Tally *into, struct Tally *from)
{
    static const char *const names[FOOTER_SUMS] = {"matmuls", "stacks", "flops max/rank", "rows"};
    CountersTally *sum = counters_of(into), *part = counters_of(from);
    decide_fallbacks(part);
    if (!sum->blocks) {
        sum->printed = part->printed;
        part->printed = (Statistics){0};
    }
    sum->blocks += part->blocks;
    sum->abandoned += part->abandoned;
    sum->working += part->working;
    sum->with_maxima += part->with_maxima;
    sum->flags |= part->flags;
    for (size_t i = 0; i < FOOTER_SUMS; i++)
        for (Backend backend = 0; backend < BACKENDS; backend++)
            if (!add_checked(&sum->footer[i][backend], part->footer[i][backend], names[i]))
                return false;
    return summary_merge(&products_table, &into->groups, &from->groups) &&
           summary_merge(&products_table, &sum->shapes, &part->shapes) &&
           summary_merge(&timer_table, &sum->timers, &part->timers) &&
           summary_merge(&run_table, &sum->runs, &part->runs) &&
           summary_merge(&run_table, &sum->setups, &part->setups);
}

static void release(struct Tally *base)
{
    CountersTally *tally = counters_of(base);
    groups_free(&tally->shapes);
    groups_free(&tally->timers);
    groups_free(&tally->runs);
    groups_free(&tally->setups);
    free(tally->undecided);
    free(tally->printed.shapes);
}

/* `all_flags` are those of the input and the baseline together. */
static bool settle(CountersTally *tally, unsigned all_flags)
{
    Request *request = counters_plan.request;
    Groups *groups = &tally->base.groups;
    decide_fallbacks(tally);
    if (request->common.where.count && (tally->flags & HAS_TABLES || !tally->blocks))
        tally->flags |= FILTERED;
    if (!timers_settle(tally) || !summary_total(&products_table, groups, &tally->total))
        return false;
    /* Summaries with no m, n and k give a total. Beside other input they would pass for mixed. */
    if (all_flags & HAS_SHAPELESS && !request->by && !request->total) {
        if (all_flags & HAS_SHAPES || counters_plan.block)
            return fail("a summary has no m, n and k: %s",
                        counters_plan.block
                            ? "--format dbcsr needs them"
                            : "give --total, or --by with the columns that all inputs have");
        request->grouping.count = 0;
        groups_free(groups);
    }
    if (!request->grouping.count)
        *(Products *)groups_at(groups, STR("")) = tally->total;
    return true;
}

static void answer(struct Tally *input, struct Tally *old, Output *output)
{
    const CountersPlan *plan = &counters_plan;
    const Request *request = plan->request;
    CountersTally *tally = counters_of(input), *baseline = old ? counters_of(old) : NULL;
    const unsigned flags = tally->flags | (baseline ? baseline->flags : 0);
    const bool has_rows = flags & (HAS_LOGS | HAS_TABLES | HAS_TIMER_TABLES);
    const bool timers = plan->timers || (has_rows ? flags & HAS_TIMER_TABLES
                                                  : table_kind(request->seen) == &timers_table);
    if (timers && !plan->timers && (plan->block || flags & (HAS_LOGS | HAS_TABLES))) {
        fail("timers cannot be added to counters: give --timers to read the timers of CP2K logs");
        return;
    }
    if ((timers && !grouping_check(&plan->routines, request->seen)) || !settle(tally, flags) ||
        (baseline && !settle(baseline, flags)))
        return;
    if (plan->block) {
        print_block(tally, output);
    } else if (request->scaling) {
        print_timers_scaling(tally, timers_wanted, output);
    } else if (baseline) {
        compare_counters(tally, baseline, timers, output);
    } else if (wants_report(request)) {
        Report report = start_report(request, output);
        (timers ? report_timers : report_counters)(tally, &report);
        report_finish(&report);
    } else {
        const SummaryRows rows = (timers ? timers_rows : products_rows)(tally);
        summary_print(request, &rows, 1, output);
        free(rows.order);
    }
}

const Subject counters_subject = {
    .name = "DBCSR counters",
    .kinds = {&counters_table, &counters_summary, &timers_table},
    .run_per_header = &counters_table,
    .raw = &cp2k_format,
    .options = options,
    .option_count = COUNT_OF(options),
    .own_format = "dbcsr",
    .scales = true,
    .default_by = "m,n,k",
    .binding_size = sizeof(CountersColumns),
    .tally_size = sizeof(CountersTally),
    .totals_size = sizeof(Products),
    .prepare = prepare,
    .find_columns = counters_find_columns,
    .add_rows = counters_add_rows,
    .absorb = absorb,
    .release = release,
    .answer = answer,
};
