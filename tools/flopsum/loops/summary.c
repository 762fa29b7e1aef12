/* The figures of a group of loops, and the runs of a finished tally. */
#include "tools/flopsum/loops/loops.h"

double totals_figure(const LoopTotals *totals, size_t figure)
{
    return totals->marks & MARK(figure) ? fixed_double(totals_sum(&loop_figures, totals, figure))
                                        : NAN;
}

size_t best_remedy(const double *saved_pct)
{
    size_t best = 0;
    for (size_t i = 1; i < REMEDY_COUNT; i++)
        best = saved_pct[i] > saved_pct[best] || isnan(saved_pct[best]) ? i : best;
    return best;
}

size_t best_remedy_of(const LoopTotals *totals)
{
    double saved_pct[REMEDY_COUNT];
    for (size_t i = 0; i < REMEDY_COUNT; i++)
        saved_pct[i] = totals_figure(totals, saved_figure(i));
    return best_remedy(saved_pct);
}

double run_speedup(const Run *run, const LoopTotals *totals, size_t remedy)
{
    return run->pasted ? NAN : gain_app_speedup(totals_figure(totals, saved_figure(remedy)));
}

static Figure vec_ratio_cell(const SummaryCell *cell)
{
    const LoopTotals *totals = cell->totals;
    return figure_places(totals->vec_coverage > 0
                             ? (double)totals->vec_weighted / (double)totals->vec_coverage
                             : NAN,
                         cell->rounded ? 1 : 4);
}

static Figure speedup_cell(const SummaryCell *cell)
{
    const size_t remedy = cell->column == FIGURE_BEST_SPEEDUP
                              ? best_remedy_of(cell->totals)
                              : (cell->column - FIGURE_REMEDIES) / 2;
    return figure_places(run_speedup(cell->context, cell->totals, remedy), 4);
}

static Figure best_remedy_cell(const SummaryCell *cell)
{
    const size_t best = best_remedy_of(cell->totals);
    return word_cell(run_speedup(cell->context, cell->totals, best) > 1 ? remedies[best].name : "");
}

#define SHARE(member) SUM_IN(LoopTotals, member), FIXED_PLACES, 2, EMPTY_UNLESS_MARKED
static const SummaryColumn columns[] = {
    [FIGURE_LOOPS] = {"loops", SUM_IN(LoopTotals, loops), .places = 0},
    [FIGURE_COVERAGE] = {"coverage_pct", SHARE(coverage), .cell = NULL},
    [FIGURE_TIME] = {"time_s", SHARE(time), .cell = NULL},
    [FIGURE_VEC_RATIO] = {"vec_ratio_pct", .cell = vec_ratio_cell},
    {"saved_no_scalar_int_pct", SHARE(saved[0]), .may_be_negative = true},
    {"app_speedup_no_scalar_int", .cell = speedup_cell},
    {"saved_fp_vec_pct", SHARE(saved[1]), .may_be_negative = true},
    {"app_speedup_fp_vec", .cell = speedup_cell},
    {"saved_full_vec_pct", SHARE(saved[2]), .may_be_negative = true},
    {"app_speedup_full_vec", .cell = speedup_cell},
    {"saved_balance_pct", SHARE(saved[3]), .may_be_negative = true},
    {"app_speedup_balance", .cell = speedup_cell},
    [FIGURE_FLOPS] = {"flops", SUM_IN(LoopTotals, flops), .empty = EMPTY_UNLESS_MARKED},
    [FIGURE_VEC_COVERAGE] = {"vec_coverage_pct", SHARE(vec_coverage), .only_for_programs = true},
    [FIGURE_VEC_WEIGHTED] = {NULL, SHARE(vec_weighted), .cell = NULL},
    [FIGURE_BEST_REMEDY] = {"best_remedy", .cell = best_remedy_cell},
    [FIGURE_BEST_SPEEDUP] = {"app_speedup", .cell = speedup_cell},
};
const SummaryTable loop_figures = {
    COLUMNS_OF(LoopTotals, columns), {FIGURE_COVERAGE, FIGURE_TIME}, 2};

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
            ok = totals_merge(&loop_figures, groups_at(&folded, fold_key(grouping, keys[id], &key)),
                              groups_totals(groups, id));
        groups_free(groups);
        *groups = folded;
    }
    buf_free(&key);
    return ok;
}

static bool finish_run(const Runs *runs, Run *run, Str key)
{
    const Grouping *grouping = &runs->request->grouping;
    if ((runs->folded && !fold_groups(grouping, &run->groups)) ||
        !summary_total(&loop_figures, &run->groups, &run->totals) || !detail_finish(&run->detail))
        return false;
    run->rows = summary_rows(&loop_figures, grouping, &run->groups);
    run->rows.context = run;
    run->rows.lead_names = "source,run";
    run->rows.lead = key;
    run->source = key_take(&key);
    run->name = key_take(&key);
    run->pasted |= coverage_over_100(totals_figure(&run->totals, FIGURE_COVERAGE),
                                     (double)run->totals.loops) ||
                   seen_loops_repeat(&run->seen);
    return true;
}

bool runs_finish(Runs *runs, struct Tally *tally)
{
    runs->count = groups_count(&tally->groups);
    runs->each = allocate_lasting(runs->count, sizeof *runs->each);
    uint32_t *order = groups_order(&tally->groups, NULL);
    bool ok = true, any_flops = false;
    for (size_t i = 0; ok && i < runs->count; i++) {
        Run *run = &runs->each[i], *tallied = groups_totals(&tally->groups, order[i]);
        *run = *tallied;
        *tallied = (Run){0};
        ok = finish_run(runs, run, groups_key(&tally->groups, order[i]));
        any_flops |= (run->totals.marks & MARK(FIGURE_FLOPS)) != 0;
    }
    for (size_t i = 0; i < runs->count; i++)
        runs->each[i].rows.hidden = REPORT_FIGURES | (any_flops ? 0 : MARK(FIGURE_FLOPS));
    free(order);
    return ok;
}

double run_seconds(const Run *run)
{
    const double seconds = 100 * totals_figure(&run->totals, FIGURE_TIME) /
                           totals_figure(&run->totals, FIGURE_COVERAGE);
    return seconds > 0 && isfinite(seconds) && !run->pasted ? seconds : NAN;
}

LoopTotals run_serial_totals(const Run *run)
{
    LoopTotals totals = {0};
    if (is_threaded_run(run->detail.most_threads))
        summary_total(&loop_figures, &run->detail.one_thread, &totals);
    return totals;
}
