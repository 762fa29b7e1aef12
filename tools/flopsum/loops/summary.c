#include "tools/flopsum/loops/summary.h"

#include "lib/escape.h"
#include "tools/flopsum/present.h"

#include <math.h>

static int totals_hottest_first(const void *left, const void *right)
{
    const LoopTotals *a = left, *b = right;
    const Sum by = a->sum[SUM_COVERAGE] != b->sum[SUM_COVERAGE] ? SUM_COVERAGE : SUM_TIME;
    return (a->sum[by] < b->sum[by]) - (a->sum[by] > b->sum[by]);
}

/* Folding waits until here, so that it is done once for each name and not for each row. */
static bool fold_groups(Summary *summary, const Groups *raw)
{
    const Grouping *grouping = &summary->plan->grouping;
    bool *folds = allocate(grouping->count, sizeof *folds), ok = true;
    for (size_t i = 0; summary->plan->fold && i < grouping->count; i++)
        folds[i] = str_is_fold(grouping->columns[i].name, "function");
    Buf key = {0};
    for (size_t id = 0; ok && id < raw->keys.count; id++) {
        Str rest = raw->keys.keys[id];
        key.n = 0;
        for (size_t i = 0; i < grouping->count; i++) {
            const Str cell = key_take(&rest);
            key_add(&key, folds[i] ? function_parent(cell) : cell);
        }
        LoopTotals *totals = groups_totals(raw, id);
        ok = loop_totals_merge(groups_at(&summary->groups, buf_str(&key)), totals) &&
             loop_totals_merge(groups_at(&summary->run_totals, run_key_of(buf_str(&key))), totals);
    }
    buf_free(&key);
    free(folds);
    return ok;
}

/* Deals the groups out to their runs, hottest first. `places` has each run's place by its id. */
static void order_groups(Summary *summary, const uint32_t *places)
{
    const size_t count = summary->groups.keys.count;
    uint32_t *hottest = groups_order(&summary->groups, totals_hottest_first);
    uint32_t *place_of_group = allocate(count, sizeof *place_of_group);
    for (size_t id = 0; id < count; id++) {
        const Str run = run_key_of(summary->groups.keys.keys[id]);
        place_of_group[id] = places[intern_find(&summary->run_totals.keys, run)];
        summary->runs[place_of_group[id]].group_count++;
    }
    summary->order = allocate(count, sizeof *summary->order);
    size_t *next = allocate(summary->run_count + 1, sizeof *next);
    for (size_t i = 0; i < summary->run_count; i++) {
        summary->runs[i].groups = summary->order + next[i];
        next[i + 1] = next[i] + summary->runs[i].group_count;
    }
    for (size_t i = 0; i < count; i++)
        summary->order[next[place_of_group[hottest[i]]]++] = hottest[i];
    free(next);
    free(place_of_group);
    free(hottest);
}

bool loops_summary_make(Summary *summary, const LoopsPlan *plan, LoopsTally *tally)
{
    *summary = (Summary){.plan = plan,
                         .groups = {.size = sizeof(LoopTotals)},
                         .run_totals = {.size = sizeof(LoopTotals)}};
    if (!fold_groups(summary, &tally->groups))
        return false;
    summary->run_count = summary->run_totals.keys.count;
    summary->runs = allocate(summary->run_count, sizeof *summary->runs);
    uint32_t *ids = groups_order(&summary->run_totals, NULL);
    uint32_t *places = allocate(summary->run_count, sizeof *places);
    for (uint32_t i = 0; i < summary->run_count; i++) {
        Run *run = &summary->runs[i];
        Str key = run->key = summary->run_totals.keys.keys[ids[i]];
        run->source = key_take(&key);
        run->name = key_take(&key);
        run->totals = groups_totals(&summary->run_totals, ids[i]);
        run->detail = groups_find(&tally->details, run->key);
        places[ids[i]] = i;
    }
    order_groups(summary, places);
    free(places);
    free(ids);
    return true;
}

void loops_summary_free(Summary *summary)
{
    groups_free(&summary->groups);
    groups_free(&summary->run_totals);
    free(summary->runs);
    free(summary->order);
}

bool run_overfull(const Run *run)
{
    return gain_overfull(totals_figure(run->totals, SUM_COVERAGE));
}

double run_speedup(const Run *run, const LoopTotals *totals, size_t remedy)
{
    return run_overfull(run) ? NAN : gain_app_speedup(totals_figure(totals, SUM_SAVED + remedy));
}

double run_seconds(const Run *run)
{
    const double seconds =
        100 * totals_figure(run->totals, SUM_TIME) / totals_figure(run->totals, SUM_COVERAGE);
    return seconds > 0 && isfinite(seconds) && !run_overfull(run) ? seconds : NAN;
}

LoopTotals run_serial_totals(const Run *run)
{
    const Groups *functions = &run->detail->one_thread;
    LoopTotals totals = {0};
    for (size_t i = 0; is_threaded_run(run->detail->most_threads) && i < functions->keys.count; i++)
        if (!loop_totals_merge(&totals, groups_totals(functions, i)))
            break;
    return totals;
}

double totals_vec_ratio(const LoopTotals *totals)
{
    const double weight = totals_figure(totals, SUM_VEC_COVERAGE);
    return weight > 0 ? totals_figure(totals, SUM_VEC_WEIGHTED) / weight : NAN;
}

static void grid_sum(Grid *grid, const Summary *summary, const LoopTotals *totals, size_t sum)
{
    if (!totals_have(totals, sum))
        grid_text(grid, STR(""));
    else if (sum == SUM_FLOPS)
        grid_figure(grid, figure_count(totals->sum[sum]));
    else if (for_people(summary->plan->request))
        grid_figure(grid, figure_places(totals_figure(totals, sum), 2));
    else
        grid_figure(grid, figure_scaled(totals->sum[sum], FIXED_PLACES));
}

static void grid_group(Grid *grid, const Summary *summary, const Run *run, uint32_t group,
                       bool with_flops)
{
    const LoopTotals *totals = groups_totals(&summary->groups, group);
    const bool rounded = for_people(summary->plan->request);
    grid_key(grid, summary->groups.keys.keys[group]);
    grid_figure(grid, figure_count(totals->loops));
    grid_sum(grid, summary, totals, SUM_COVERAGE);
    grid_sum(grid, summary, totals, SUM_TIME);
    grid_figure(grid, figure_places(totals_vec_ratio(totals), rounded ? 1 : 4));
    for (size_t i = 0; i < REMEDY_COUNT; i++) {
        grid_sum(grid, summary, totals, SUM_SAVED + i);
        grid_figure(grid, figure_places(run_speedup(run, totals, i), 4));
    }
    if (with_flops)
        grid_sum(grid, summary, totals, SUM_FLOPS);
    if (!rounded)
        grid_sum(grid, summary, totals, SUM_VEC_COVERAGE);
}

void loops_summary_grid(const Summary *summary, const Run *runs, size_t count, Grid *grid)
{
    bool with_flops = false;
    for (size_t i = 0; i < count; i++)
        with_flops |= totals_have(runs[i].totals, SUM_FLOPS);
    grouping_name_columns(&summary->plan->grouping, grid);
    grid_columns(grid, "loops,coverage_pct,time_s,vec_ratio_pct");
    for (size_t i = 0; i < REMEDY_COUNT; i++) {
        grid_columns(grid, remedies[i].saved);
        grid_columns(grid, remedies[i].app_speedup);
    }
    if (with_flops)
        grid_columns(grid, "flops");
    if (!for_people(summary->plan->request))
        grid_columns(grid, "vec_coverage_pct");
    for (const Run *run = runs; run < runs + count; run++)
        for (size_t i = 0; i < run->group_count; i++)
            grid_group(grid, summary, run, run->groups[i], with_flops);
}

void grid_own_columns(Grid *grid, const Summary *summary)
{
    const Grouping *grouping = &summary->plan->grouping;
    for (size_t i = RUN_KEY_CELLS; i < grouping->count; i++)
        grid_column(grid, grouping->columns[i].name);
}

Str own_key(const Summary *summary, uint32_t group)
{
    const Str key = summary->groups.keys.keys[group];
    return str_from(key, run_key_of(key).n);
}

void add_shortened(Buf *out, Str name)
{
    enum { NAME_WIDTH = 72 };
    const Str shown = text_fit(name, NAME_WIDTH);
    buf_add(out, shown);
    buf_put(out, shown.n < name.n ? "..." : "");
}

void grid_shortened(Grid *grid, Str name)
{
    Buf shown = {0};
    add_shortened(&shown, name);
    grid_text(grid, buf_str(&shown));
    buf_free(&shown);
}

void grid_shortened_key(Grid *grid, Str key)
{
    while (key.n)
        grid_shortened(grid, key_take(&key));
}

static void print_summary(const Summary *summary, Output *output)
{
    const Request *request = summary->plan->request;
    if (wants_report(request)) {
        Report report = start_report(request, output);
        report_loops(summary, &report);
        report_finish(&report);
        return;
    }
    Grid grid = {0};
    loops_summary_grid(summary, summary->runs, summary->run_count, &grid);
    present_table(request, output, &grid);
    grid_free(&grid);
}

void loops_print(Plan *plan, Tally *tally, Tally *baseline, Output *output)
{
    Summary summary, old = {0};
    if (loops_summary_make(&summary, plan, tally)) {
        if (!baseline)
            print_summary(&summary, output);
        else if (loops_summary_make(&old, plan, baseline))
            print_loops_comparison(&old, &summary, output);
    }
    loops_summary_free(&old);
    loops_summary_free(&summary);
}
