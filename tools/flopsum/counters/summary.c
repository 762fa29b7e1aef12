#include "tools/flopsum/counters/print.h"
#include "tools/flopsum/present.h"

#include <math.h>
#include <stdio.h>

const Str summary_columns[SUMMARY_COLUMNS] = {
    STR_INIT("flops"),           STR_INIT("matmuls"),        STR_INIT("blas_pct"),
    STR_INIT("smm_pct"),         STR_INIT("acc_pct"),        STR_INIT("untuned"),
    STR_INIT("avg_stack_size"),  STR_INIT("blas_flops"),     STR_INIT("smm_flops"),
    STR_INIT("acc_flops"),       STR_INIT("fallback_flops"), STR_INIT("untuned_flops"),
    STR_INIT("prorated_stacks"), STR_INIT("basis")};

Figure weight_text(Wide part, Wide whole)
{
    if (!whole)
        return (Figure){0};
    const Wide nearer = part < whole - part ? part : whole - part;
    if (!nearer)
        return figure_count(part ? 100 : 0);
    const double places = nearer > 0 ? 1 - floor(log10(percent(nearer, whole))) : 1;
    return figure_places(percent(part, whole), places < 1 ? 1 : places > 12 ? 12 : (int)places);
}

Figure flops_text(Wide flops)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E", "Z"};
    double value = (double)flops;
    size_t prefix = 0;
    for (; value >= 999.5 && prefix + 1 < COUNT_OF(prefixes); prefix++)
        value /= 1000;
    Figure text = prefix ? figure_significant(value, 3) : figure_count(flops);
    snprintf(text.text + text.n, sizeof text.text - text.n, " %sflop", prefixes[prefix]);
    text.n = (uint8_t)strlen(text.text);
    return text;
}

static Figure count_if(bool known, Wide count)
{
    return known ? figure_count(count) : (Figure){0};
}

static Figure summary_cell(const Products *products, SummaryColumn column)
{
    static const Figure bases[] = {{"counted", 7}, {"printed", 7}, {"rounded", 7}};
    const bool untuned_known = products->untuned != UNTUNED_UNKNOWN;
    switch (column) {
    case SUMMARY_FLOPS:
        return figure_count(products->flops);
    case SUMMARY_MATMULS:
        return figure_count(products->matmuls);
    case SUMMARY_UNTUNED:
        return count_if(untuned_known, products->untuned == UNTUNED_YES);
    case SUMMARY_AVERAGE:
        if (products->stacks_unknown || !products->stacks)
            return (Figure){0};
        return figure_places(
            (double)products->matmuls * (double)STACK_ONE / (double)products->stacks, 1);
    case SUMMARY_FALLBACK:
        return count_if(!products->fallback_unknown, products->fallback);
    case SUMMARY_UNTUNED_FLOPS:
        return count_if(untuned_known, products->untuned_flops);
    case SUMMARY_STACKS:
        return products->stacks_unknown ? (Figure){0}
                                        : figure_scaled(products->stacks, STACK_PLACES);
    case SUMMARY_BASIS:
        return bases[products->rounded ? 2 : products->printed];
    default:
        break;
    }
    const bool share = column < SUMMARY_BLAS_FLOPS;
    const size_t backend = column - (share ? SUMMARY_BLAS_PCT : SUMMARY_BLAS_FLOPS);
    if (!backend_is_known(products->on, backend) || (share && !products->flops))
        return (Figure){0};
    if (!share)
        return figure_count(products->on[backend]);
    /* Halves go to even, as in DBCSR's table. */
    return figure_places(nearbyint(10 * percent(products->on[backend], products->flops)) / 10, 1);
}

static int most_flops_first(const void *left, const void *right)
{
    const Products *a = left, *b = right;
    return (a->flops < b->flops) - (a->flops > b->flops);
}

void summary_grid(const CountersPlan *plan, const CountersTally *tally, Grid *grid)
{
    const Common *common = &plan->request->common;
    const bool report = wants_report(plan->request);
    const bool brief = report && !common->columns && !common->sort;
    const bool shares = report && tally->groups.keys.count > 1;
    SummaryColumn shown[SUMMARY_COLUMNS];
    size_t count = 0;
    grouping_name_columns(&plan->grouping, grid);
    for (SummaryColumn i = 0; i < (brief ? SUMMARY_BLAS_FLOPS : SUMMARY_COLUMNS); i++) {
        if (names_find(grid->names, summary_columns[i]) != NO_COLUMN ||
            (brief && i == SUMMARY_UNTUNED && tally->total.untuned != UNTUNED_YES))
            continue;
        grid_column(grid, summary_columns[shown[count++] = i]);
        if (shares && i == SUMMARY_FLOPS)
            grid_columns(grid, "share_pct,cumulative_pct");
    }
    uint32_t *order = groups_order(&tally->groups, most_flops_first);
    Wide so_far = 0;
    for (size_t i = 0; i < tally->groups.keys.count; i++) {
        const Products *products = groups_totals(&tally->groups, order[i]);
        so_far += products->flops;
        grid_key(grid, tally->groups.keys.keys[order[i]]);
        for (size_t j = 0; j < count; j++) {
            grid_figure(grid, summary_cell(products, shown[j]));
            if (shares && shown[j] == SUMMARY_FLOPS) {
                grid_figure(grid, figure_places(percent(products->flops, tally->total.flops), 1));
                grid_figure(grid, figure_places(percent(so_far, tally->total.flops), 1));
            }
        }
    }
    free(order);
}

/* Summaries that have no m, n and k give a total. With other input they would pass for mixed. */
static bool settle_products(CountersPlan *plan, CountersTally *const *sides, size_t count)
{
    bool shapes = false, shapeless = false;
    for (size_t i = 0; i < count; i++) {
        settle_file(plan, sides[i]);
        sides[i]->filtered |=
            plan->request->common.where.count && (sides[i]->has_tables || !sides[i]->blocks);
        shapes |= sides[i]->has_shapes;
        shapeless |= sides[i]->has_shapeless;
    }
    if (shapeless && !plan->request->by && !plan->request->total) {
        if (shapes || plan->block)
            return fail("a summary has no m, n and k: %s",
                        plan->block
                            ? "--format dbcsr needs them"
                            : "give --total, or --by with the columns that all inputs have");
        plan->grouping.count = 0;
        for (size_t i = 0; i < count; i++)
            groups_free(&sides[i]->groups);
    }
    for (size_t i = 0; !plan->grouping.count && i < count; i++)
        *(Products *)groups_at(&sides[i]->groups, STR("")) = sides[i]->total;
    return true;
}

static void print_summary(const CountersPlan *plan, const CountersTally *tally, bool timers,
                          Output *output)
{
    if (wants_report(plan->request)) {
        Report report = start_report(plan->request, output);
        (timers ? report_timers : report_counters)(plan, tally, &report);
        report_finish(&report);
        return;
    }
    Grid grid = {0};
    (timers ? timers_grid : summary_grid)(plan, tally, &grid);
    present_table(plan->request, output, &grid);
    grid_free(&grid);
}

void counters_print(Plan *counters_plan, Tally *tally, Tally *baseline, Output *output)
{
    CountersPlan *plan = counters_plan;
    CountersTally *const sides[] = {tally, baseline};
    const size_t count = baseline ? 2 : 1;
    const bool timers = plan->timers || plan->saw_timers;
    if (!plan->timers && timers && (plan->block || plan->saw_log || plan->saw_counters)) {
        fail("timers cannot be added to counters: give --timers to read the timers of CP2K logs");
        return;
    }
    for (size_t i = 0; i < count; i++)
        clear_backlogs(sides[i], sides[i]);
    for (size_t i = 0; timers && i < count; i++)
        timers_settle(plan, sides[i]);
    if (!timers && !settle_products(plan, sides, count))
        return;
    if (plan->block)
        print_block(tally, output);
    else if (baseline)
        (timers ? compare_timers : compare_products)(plan, tally, baseline, output);
    else
        print_summary(plan, tally, timers, output);
}
