#include "tools/flopsum/loops/summary.h"

#include "lib/base/escape.h"
#include "lib/base/intervals.h"
#include "tools/flopsum/present.h"

#include <math.h>

static int compare_keys(const void *left, const void *right, void *groups)
{
    const Str *keys = ((const Groups *)groups)->keys.keys;
    return key_compare(keys[*(const uint32_t *)left], keys[*(const uint32_t *)right]);
}

/* The groups' numbers by coverage, then time, then key, in an array that the caller frees. The
 * radix sort of intervals, rising by start and falling by end, does the first two. */
static uint32_t *hottest_first(Groups *groups)
{
    const size_t count = groups->keys.count;
    Interval *heats = allocate(count, sizeof *heats);
    uint32_t *order = allocate(count, sizeof *order);
    for (uint32_t id = 0; id < count; id++) {
        const int64_t *sum = ((const LoopTotals *)groups_totals(groups, id))->sum;
        heats[id] = (Interval){.start = -sum[SUM_COVERAGE], .end = sum[SUM_TIME], .tag = id};
    }
    intervals_sort(heats, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && heats[end].start == heats[first].start &&
               heats[end].end == heats[first].end) {
            order[end] = heats[end].tag;
            end++;
        }
        if (end - first > 1)
            qsort_r(order + first, end - first, sizeof *order, compare_keys, groups);
    }
    free(heats);
    return order;
}

/* The key with its functions folded. It lies in `folded`. */
static Str fold_key(const Grouping *grouping, Str key, Buf *folded)
{
    folded->n = 0;
    for (size_t i = 0; i < grouping->count; i++) {
        const Str cell = key_take(&key);
        key_add(folded,
                str_is_fold(grouping->columns[i].name, "function") ? function_parent(cell) : cell);
    }
    return buf_str(folded);
}

/* Folding waits until here, so that it is done once for each name and not for each row. */
static bool fold_groups(const Grouping *grouping, Groups *groups)
{
    const Str *keys = groups->keys.keys;
    const size_t count = groups->keys.count;
    Buf key = {0};
    size_t unchanged = 0;
    while (unchanged < count && fold_key(grouping, keys[unchanged], &key).n == keys[unchanged].n)
        unchanged++;
    bool ok = true;
    if (unchanged < count) {
        Groups folded = {.size = sizeof(LoopTotals)};
        for (size_t id = 0; ok && id < count; id++)
            ok = loop_totals_merge(groups_at(&folded, fold_key(grouping, keys[id], &key)),
                                   groups_totals(groups, id));
        groups_free(groups);
        *groups = folded;
    }
    buf_free(&key);
    return ok;
}

static bool make_run(const LoopsPlan *plan, RunTally *tally, LoopTotals *totals, Run *run)
{
    Groups *groups = &tally->groups;
    if (plan->fold && !fold_groups(&plan->grouping, groups))
        return false;
    for (size_t id = 0; id < groups->keys.count; id++)
        if (!loop_totals_merge(totals, groups_totals(groups, id)))
            return false;
    Str key = run->key;
    run->source = key_take(&key);
    run->name = key_take(&key);
    run->totals = totals;
    run->detail = &tally->detail;
    run->groups = groups;
    run->order = hottest_first(groups);
    run->group_count = groups->keys.count;
    run->pasted = tally->pasted ||
                  coverage_over_100(totals_figure(totals, SUM_COVERAGE), (double)totals->loops) ||
                  seen_loops_repeat(&tally->seen);
    return true;
}

bool loops_summary_make(Summary *summary, const LoopsPlan *plan, LoopsTally *tally)
{
    const size_t count = tally->runs.keys.count;
    *summary =
        (Summary){plan, allocate(count, sizeof(Run)), allocate(count, sizeof(LoopTotals)), count};
    uint32_t *ids = groups_order(&tally->runs, NULL);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        summary->runs[i].key = tally->runs.keys.keys[ids[i]];
        ok = make_run(plan, groups_totals(&tally->runs, ids[i]), &summary->run_totals[i],
                      &summary->runs[i]);
    }
    free(ids);
    return ok;
}

void loops_summary_free(Summary *summary)
{
    for (size_t i = 0; i < summary->run_count; i++)
        free(summary->runs[i].order);
    free(summary->runs);
    free(summary->run_totals);
}

double run_speedup(const Run *run, const LoopTotals *totals, size_t remedy)
{
    return run->pasted ? NAN : gain_app_speedup(totals_figure(totals, SUM_SAVED + remedy));
}

double run_seconds(const Run *run)
{
    const double seconds =
        100 * totals_figure(run->totals, SUM_TIME) / totals_figure(run->totals, SUM_COVERAGE);
    return seconds > 0 && isfinite(seconds) && !run->pasted ? seconds : NAN;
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

static void grid_sum(Grid *grid, const LoopTotals *totals, size_t sum, bool rounded)
{
    if (!totals_have(totals, sum))
        grid_text(grid, STR(""));
    else if (sum == SUM_FLOPS)
        grid_figure(grid, figure_count(totals->flops));
    else if (rounded)
        grid_figure(grid, figure_places(totals_figure(totals, sum), 2));
    else
        grid_figure(grid, figure_scaled(totals->sum[sum], FIXED_PLACES));
}

static void grid_group(Grid *grid, const Run *run, size_t place, bool rounded, bool with_flops)
{
    const LoopTotals *totals = run_totals_at(run, place);
    grid_text(grid, run->source);
    grid_text(grid, run->name);
    grid_key(grid, run_key_at(run, place));
    grid_figure(grid, figure_count(totals->loops));
    grid_sum(grid, totals, SUM_COVERAGE, rounded);
    grid_sum(grid, totals, SUM_TIME, rounded);
    grid_figure(grid, figure_places(totals_vec_ratio(totals), rounded ? 1 : 4));
    for (size_t i = 0; i < REMEDY_COUNT; i++) {
        grid_sum(grid, totals, SUM_SAVED + i, rounded);
        if (totals_have(totals, SUM_SAVED + i))
            grid_figure(grid, figure_places(run_speedup(run, totals, i), 4));
        else
            grid_text(grid, STR(""));
    }
    if (with_flops)
        grid_sum(grid, totals, SUM_FLOPS, rounded);
    if (!rounded)
        grid_sum(grid, totals, SUM_VEC_COVERAGE, rounded);
}

static void grid_run(Grid *grid, const Run *run, bool rounded, bool with_flops)
{
    enum { PIECE = 4096, AHEAD = 8 };
    const size_t count = run->group_count;
#pragma omp parallel num_threads((int)thread_count()) if (count > PIECE)
    {
        Grid piece = {0};
        for (size_t i = 0; i < grid->names.count; i++)
            grid_column(&piece, grid->names.name[i]);
#pragma omp for ordered schedule(static, 1)
        for (size_t first = 0; first < count; first += PIECE) {
            for (size_t i = first; i < count && i < first + PIECE; i++) {
                if (i + AHEAD < count) {
                    __builtin_prefetch(run_totals_at(run, i + AHEAD));
                    __builtin_prefetch(run_key_at(run, i + AHEAD).p);
                }
                grid_group(&piece, run, i, rounded, with_flops);
            }
#pragma omp ordered
            grid_append(grid, &piece);
            grid_truncate(&piece, 0);
        }
        grid_free(&piece);
    }
}

void loops_summary_grid(const Summary *summary, const Run *runs, size_t count, Grid *grid)
{
    const bool rounded = for_people(summary->plan->request);
    bool with_flops = false;
    for (size_t i = 0; i < count; i++)
        with_flops |= totals_have(runs[i].totals, SUM_FLOPS);
    grid_columns(grid, "source,run");
    grouping_name_columns(&summary->plan->grouping, grid);
    grid_columns(grid, "loops,coverage_pct,time_s,vec_ratio_pct");
    for (size_t i = 0; i < REMEDY_COUNT; i++) {
        grid_columns(grid, remedies[i].saved);
        grid_columns(grid, remedies[i].app_speedup);
    }
    if (with_flops)
        grid_columns(grid, "flops");
    if (!rounded)
        grid_columns(grid, "vec_coverage_pct");
    for (const Run *run = runs; run < runs + count; run++)
        grid_run(grid, run, rounded, with_flops);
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
