#include "tools/flopsum/results/views.h"

#include <math.h>

static int most_work_first(const void *left, const void *right)
{
    const ResultTotals *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? 1 : -1;
    return (a->flops < b->flops) - (a->flops > b->flops);
}

/* In billions a second; NaN if no such work was timed. */
static double rate(Wide work, Wide untimed, Fixed time, Fixed idle)
{
    return time > idle ? (double)(work - untimed) / fixed_double(time - idle) / 1e3 : NAN;
}

static double gflops_of(const ResultTotals *totals, const Wide *rare)
{
    return rate(totals->flops, rare[RARE_UNTIMED_FLOPS], totals->time, rare[RARE_FLOPLESS_TIME]);
}

static double gbps_of(const ResultTotals *totals, const Wide *rare)
{
    return rate(totals->bytes, rare[RARE_UNTIMED_BYTES], totals->time, rare[RARE_BYTELESS_TIME]);
}

/* NaN where some of the flops come from rows that count no bytes. */
static double intensity_of(const ResultTotals *totals, const Wide *rare)
{
    return totals->bytes && rare[RARE_FLOPLESS_TIME] == rare[RARE_BYTELESS_TIME]
               ? (double)totals->flops / (double)totals->bytes
               : NAN;
}

static double roofline_pct(const Wide *rare)
{
    return rare[RARE_BOUNDED_TIME]
               ? 100 * (double)rare[RARE_ROOFLINE_TIME] / (double)rare[RARE_BOUNDED_TIME]
               : NAN;
}

typedef struct {
    const ResultsPlan *plan;
    bool rounded, roofline;
    size_t rare_shown; /* the first so many rare sums */
} Columns;

static void add_count(Grid *grid, const Columns *columns, bool known, Wide count)
{
    if (!known)
        grid_text(grid, STR(""));
    else
        grid_figure(grid,
                    columns->rounded ? figure_grouped(figure_count(count)) : figure_count(count));
}

static void add_row(Grid *grid, const Columns *columns, const ResultTotals *totals,
                    const Wide *rare)
{
    grid_figure(grid, figure_count(totals->rows));
    add_count(grid, columns, totals->has_flops, totals->flops);
    add_count(grid, columns, totals->has_bytes, totals->bytes);
    if (!totals->time)
        grid_text(grid, STR(""));
    else if (columns->rounded)
        grid_figure(grid,
                    figure_places(fixed_double(totals->time), totals->time < FIXED_ONE ? 4 : 1));
    else
        grid_figure(grid, figure_scaled(totals->time, FIXED_PLACES));
    const double rates[] = {gflops_of(totals, rare), gbps_of(totals, rare)};
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        grid_figure(grid, columns->rounded && rates[i] >= 1
                              ? figure_places(rates[i], 2)
                              : figure_significant(rates[i], columns->rounded ? 3 : 9));
    for (size_t i = 0; i < columns->rare_shown; i++) {
        if (i != RARE_FLAGGED && !rare[i])
            grid_text(grid, STR(""));
        else
            grid_figure(grid, figure_scaled(rare[i], i < RARE_FLOPLESS_TIME ? 0 : FIXED_PLACES));
    }
    if (columns->roofline) {
        grid_measure(grid, columns->plan, intensity_of(totals, rare));
        grid_figure(grid, figure_places(roofline_pct(rare), columns->rounded ? 1 : 4));
    }
}

/* The sums that only merging needs are left out of what people read. */
static void summary_grid(const ResultsPlan *plan, const ResultsTally *tally, bool roofline,
                         Grid *grid)
{
    const bool rounded = for_people(plan->request);
    const Columns columns = {plan, rounded, roofline,
                             rounded    ? RARE_UNTIMED_FLOPS
                             : roofline ? RARE_SUMS
                                        : RARE_ROOFLINE_TIME};
    const Groups *groups = &tally->groups;
    grouping_name_columns(&plan->grouping, grid);
    grid_columns(grid, "rows,flops,bytes,total_time_us,gflops,gbps");
    for (size_t i = 0; i < columns.rare_shown; i++)
        grid_column(grid, rare_columns[i]);
    if (roofline)
        grid_columns(grid, "intensity,roofline_pct");
    uint32_t *order = groups_order(groups, most_work_first);
    for (size_t i = 0; i < groups->keys.count; i++) {
        const ResultTotals *totals = groups_totals(groups, order[i]);
        if (!totals->rows && plan->grouping.count)
            continue; /* it held only aggregates */
        grid_key(grid, groups->keys.keys[order[i]]);
        add_row(grid, &columns, totals, rare_totals(tally, order[i])->sum);
    }
    free(order);
}

/* With no report, they are warnings. */
static void tell_gaps(const ResultsTally *tally, Report *report)
{
    static const char *const advice[] = {
        [GAP_FUNCTION] = "the log names no routine: give it with csvnorm --function NAME, and the "
                         "type, if that is missing too, with --type",
        [GAP_TYPE] = "the log names no type: give it with csvnorm --type TYPE",
    };
    for (size_t gap = 0; gap < COUNT_OF(advice); gap++) {
        if (tally->gaps[gap] && report)
            report_finding(report, "No flops or bytes are counted for %s, since %s.",
                           counted(tally->gaps[gap], "row").text, advice[gap]);
        else if (tally->gaps[gap])
            warn("no flops or bytes are counted for %s, since %s",
                 counted(tally->gaps[gap], "row").text, advice[gap]);
    }
}

static void report_total(Report *report, const ResultTotals *all, const Wide *rare)
{
    Buf text = {0};
    if (all->has_flops)
        buf_printf(&text, ", %s", counted(all->flops, "flop").text);
    if (all->has_bytes)
        buf_printf(&text, ", %s", counted(all->bytes, "byte").text);
    if (rare[RARE_CALLS])
        buf_printf(&text, ", %s", counted(rare[RARE_CALLS], "call").text);
    if (all->time)
        buf_printf(&text, ", %s us",
                   figure_grouped(figure_significant(fixed_double(all->time), 6)).text);
    if (!isnan(gflops_of(all, rare)))
        buf_printf(&text, ", %s GFLOP/s",
                   figure_grouped(figure_places(gflops_of(all, rare), 2)).text);
    if (!isnan(gbps_of(all, rare)))
        buf_printf(&text, ", %s GB/s", figure_grouped(figure_places(gbps_of(all, rare), 2)).text);
    if (rare[RARE_BOUNDED_TIME])
        buf_printf(&text, ", %s%% of the roofline", figure_places(roofline_pct(rare), 1).text);
    if (text.n)
        report_paragraph(report, "In all: %s.", buf_text(&text) + strlen(", "));
    buf_free(&text);
}

static void report_notes(const ResultsTally *tally, const Wide *rare, Report *report)
{
    Buf text = {0};
    buf_put(&text, "A rate is work over time, with one flop and byte model for every producer.");
    if (!rare[RARE_FLAGGED])
        buf_put(&text, " No row is flagged.");
    if (tally->gaps[GAP_MODEL])
        buf_printf(&text,
                   " There is no model for the routine, type or sizes of %s, so only their "
                   "time counts, and in no rate.",
                   counted(tally->gaps[GAP_MODEL], "row").text);
    if (tally->aggregates)
        buf_printf(&text, " Left out: %s of means, medians and the like.",
                   counted(tally->aggregates, "row").text);
    report_paragraph(report, "%s", buf_text(&text));
    buf_free(&text);
}

static void report_summary(const ResultsPlan *plan, ResultsTally *tally, const Grid *summary,
                           const ResultTotals *all, const Wide *rare, Report *report)
{
    report_heading(report, "%s", counted(all->rows, "result").text);
    flags_report_finding(&tally->flags, report);
    if (rare[RARE_FLAGGED] > tally->flags.rows)
        report_finding(report, "The merged summaries count %s, and their totals leave out %s.",
                       counted(rare[RARE_FLAGGED] - tally->flags.rows, "flagged row").text,
                       counted(rare[RARE_EXCLUDED] - tally->flags.excluded, "row").text);
    tell_gaps(tally, report);
    report_total(report, all, rare);
    present_in_report(plan->request, report, summary);
    report_notes(tally, rare, report);
    flags_report_list(&tally->flags, report);
    if (!tally->cases_dropped && !tally->summarised)
        report_cases(plan, &tally->cases, report);
    else if (plan->most_case_rows && !tally->summarised)
        report_paragraph(report, "With so many rows, only --cases shows the repeats of each case.");
}

void print_summary(const ResultsPlan *plan, ResultsTally *tally, Output *output)
{
    if (!plan->grouping.count)
        groups_id(&tally->groups, STR("")); /* no results still have a total */
    ResultTotals all = {0};
    RareTotals rare = {{0}};
    for (size_t id = 0; id < tally->groups.keys.count; id++)
        if (!totals_add(&all, groups_totals(&tally->groups, id)) ||
            (id < tally->rare_count && !rare_add(&rare, &tally->rare[id])))
            return;
    Grid summary = {0};
    summary_grid(plan, tally, limits_have_roofline(&plan->limits) || rare.sum[RARE_BOUNDED_TIME],
                 &summary);
    if (wants_report(plan->request)) {
        Report report = start_report(plan->request, output);
        report_summary(plan, tally, &summary, &all, rare.sum, &report);
        report_finish(&report);
    } else {
        tell_gaps(tally, NULL);
        present_table(plan->request, output, &summary);
    }
    grid_free(&summary);
}
