#include "lib/cli/writer.h"
#include "tools/flopsum/results/views.h"

#include <math.h>
#include <omp.h>

/* What orders a group, copied so that sorting stays in the cache. */
typedef struct {
    double time;
    uint32_t id;
} Rank;

static int most_work_first(const void *left, const void *right, void *context)
{
    const Rank *first = left, *second = right;
    if (first->time != second->time)
        return first->time < second->time ? 1 : -1;
    const Groups *groups = ((const Groups *const *)context)[0];
    const ResultTotals *a = groups_totals(groups, first->id),
                       *b = groups_totals(groups, second->id);
    if (a->flops != b->flops)
        return a->flops < b->flops ? 1 : -1;
    return key_compare(groups->keys.keys[first->id], groups->keys.keys[second->id]);
}

/* Leaves out the groups that held only aggregates, unless it is the total. */
static Rank *rank_groups(const Groups *groups, bool is_total, size_t *count)
{
    Rank *ranks = allocate(groups->keys.count, sizeof *ranks);
    for (uint32_t id = 0; id < groups->keys.count; id++) {
        const ResultTotals *totals = groups_totals(groups, id);
        if (totals->rows || is_total)
            ranks[(*count)++] = (Rank){fixed_double(totals->time), id};
    }
    qsort_r(ranks, *count, sizeof *ranks, most_work_first, &groups);
    return ranks;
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

enum { FIXED_COLUMNS = 6, MOST_FIGURES = FIXED_COLUMNS + RARE_SUMS + 2, ROWS_AT_ONCE = 1024 };

typedef struct {
    const ResultsTally *tally;
    bool rounded, roofline;
    size_t rare_shown; /* the first so many rare sums; the others only serve merging */
    Rank *order;
    size_t rows;
    Grid grid; /* names the columns */
} Summary;

static Summary summary_make(const ResultsPlan *plan, const ResultsTally *tally, bool roofline)
{
    const bool rounded = for_people(plan->request);
    Summary summary = {
        .tally = tally,
        .rounded = rounded,
        .roofline = roofline,
        .rare_shown = rounded    ? RARE_UNTIMED_FLOPS
                      : roofline ? RARE_SUMS
                                 : RARE_ROOFLINE_TIME,
    };
    summary.order = rank_groups(&tally->groups, !plan->grouping.count, &summary.rows);
    grouping_name_columns(&plan->grouping, &summary.grid);
    grid_columns(&summary.grid, "rows,flops,bytes,total_time_us,gflops,gbps");
    for (size_t i = 0; i < summary.rare_shown; i++)
        grid_column(&summary.grid, rare_columns[i]);
    if (roofline)
        grid_columns(&summary.grid, "intensity,roofline_pct");
    return summary;
}

static Figure count_figure(const Summary *summary, bool known, Wide count)
{
    if (!known)
        return (Figure){.n = 0};
    return summary->rounded ? figure_grouped(figure_count(count)) : figure_count(count);
}

static Figure time_figure(const Summary *summary, Fixed time)
{
    if (!time)
        return (Figure){.n = 0};
    return summary->rounded ? figure_places(fixed_double(time), time < FIXED_ONE ? 4 : 1)
                            : figure_scaled(time, FIXED_PLACES);
}

static Figure rate_figure(const Summary *summary, double value)
{
    return summary->rounded && value >= 1 ? figure_places(value, 2)
                                          : figure_significant(value, summary->rounded ? 3 : 9);
}

/* The cells lie in the group's key and in `figures`. */
static void summary_row(const Summary *summary, size_t row, Figure *figures, Str *cells)
{
    const Groups *groups = &summary->tally->groups;
    const uint32_t id = summary->order[row].id;
    const uint32_t soon = summary->order[row + 8 < summary->rows ? row + 8 : row].id;
    __builtin_prefetch(groups_totals(groups, soon));
    __builtin_prefetch(&groups->keys.keys[soon]);
    const ResultTotals *totals = groups_totals(groups, id);
    const Wide *rare = rare_totals(summary->tally, id)->sum;
    Figure *figure = figures;
    *figure++ = figure_count(totals->rows);
    *figure++ = count_figure(summary, totals->has_flops, totals->flops);
    *figure++ = count_figure(summary, totals->has_bytes, totals->bytes);
    *figure++ = time_figure(summary, totals->time);
    *figure++ = rate_figure(summary, gflops_of(totals, rare));
    *figure++ = rate_figure(summary, gbps_of(totals, rare));
    for (size_t i = 0; i < summary->rare_shown; i++, figure++) {
        figure->n = 0;
        if (i == RARE_FLAGGED || rare[i])
            *figure = figure_scaled(rare[i], i < RARE_FLOPLESS_TIME ? 0 : FIXED_PLACES);
    }
    if (summary->roofline) {
        *figure++ = rate_figure(summary, intensity_of(totals, rare));
        *figure++ = figure_places(roofline_pct(rare), summary->rounded ? 1 : 4);
    }
    for (Str key = groups->keys.keys[id]; key.n;)
        *cells++ = key_take(&key);
    for (; figures < figure; figures++)
        *cells++ = figure_str(figures);
}

static void fill_grid(Summary *summary)
{
    Figure figures[MOST_FIGURES];
    Str *cells = allocate(summary->grid.names.count, sizeof *cells);
    for (size_t row = 0; row < summary->rows; row++) {
        summary_row(summary, row, figures, cells);
        for (size_t i = 0; i < summary->grid.names.count; i++)
            grid_text(&summary->grid, cells[i]);
    }
    free(cells);
}

/* With many groups, writing their figures is a good part of the job, so the threads share it. */
static void write_summary(const Request *request, const Summary *summary, Output *output)
{
    Common common = request->common;
    common.where = (Where){0};
    Writer *writer = writer_open(&common, output);
    writer_columns(writer, summary->grid.names);
#pragma omp parallel for ordered schedule(static, 1) \
    num_threads((int)thread_count()) if (summary->rows > (size_t)8 * ROWS_AT_ONCE)
    for (size_t first = 0; first < summary->rows; first += ROWS_AT_ONCE) {
        const size_t worker = (size_t)omp_get_thread_num();
        Figure figures[MOST_FIGURES];
        Str *cells = allocate(summary->grid.names.count, sizeof *cells);
        for (size_t row = first; row < first + ROWS_AT_ONCE && row < summary->rows; row++) {
            summary_row(summary, row, figures, cells);
            writer_add(writer, worker, cells);
        }
        free(cells);
#pragma omp ordered
        writer_commit(writer, worker);
    }
    writer_close(writer);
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
            report_finding(report, TOPIC_OTHER, 0,
                           "No flops or bytes are counted for %s, since %s.",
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
        report_finding(report, TOPIC_OTHER, 0,
                       "The merged summaries count %s, and their totals leave out %s.",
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
    Summary summary = summary_make(
        plan, tally, limits_have_roofline(&plan->limits) || rare.sum[RARE_BOUNDED_TIME]);
    if (wants_report(plan->request)) {
        Report report = start_report(plan->request, output);
        fill_grid(&summary);
        report_summary(plan, tally, &summary.grid, &all, rare.sum, &report);
        report_finish(&report);
    } else {
        tell_gaps(tally, NULL);
        write_summary(plan->request, &summary, output);
    }
    grid_free(&summary.grid);
    free(summary.order);
}
