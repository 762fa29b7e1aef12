/* The totals of results: the summary table, and the plain report around it. */
#include "tools/flopsum/results/results.h"

enum { INTENSITY = FIRST_RARE + RARE_SUMS, ROOFLINE_PCT };

/* In billions a second; NaN if no such work was timed, or if it was done in several ways. */
static double rate_of(const ResultTotals *totals, const Wide *rare, CountKind kind)
{
    const Wide work =
        (kind == COUNT_FLOPS ? totals->flops : totals->bytes) - rare[RARE_UNTIMED_FLOPS + kind];
    const Fixed time = totals->time - rare[RARE_FLOPLESS_TIME + kind];
    return time > 0 && !(totals->marks & SEVERAL_VARIANTS) ? (double)work / fixed_double(time) / 1e3
                                                           : NAN;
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

/* A cell's context is its tally. */
static const Wide *rare_of(const SummaryCell *cell)
{
    const ResultsTally *tally = cell->context;
    const ResultTotals *first = groups_totals(&tally->head.groups, 0);
    return rare_sums(tally, (size_t)((const ResultTotals *)cell->totals - first));
}

static Figure work_cell(const SummaryCell *cell)
{
    const Figure count = figure_count(totals_sum(&results_totals, cell->totals, cell->column));
    return cell->rounded ? figure_grouped(count) : count;
}

static Figure time_cell(const SummaryCell *cell)
{
    const Fixed time = ((const ResultTotals *)cell->totals)->time;
    return cell->rounded ? figure_places(fixed_double(time), time < FIXED_ONE ? 4 : 1)
                         : figure_scaled(time, FIXED_PLACES);
}

static Figure rate_cell(const SummaryCell *cell)
{
    const double value =
        cell->column == INTENSITY
            ? intensity_of(cell->totals, rare_of(cell))
            : rate_of(cell->totals, rare_of(cell), (CountKind)(cell->column - TOTAL_GFLOPS));
    return cell->rounded && value >= 1 ? figure_places(value, 2)
                                       : figure_significant(value, cell->rounded ? 3 : 9);
}

static Figure rare_cell(const SummaryCell *cell)
{
    const size_t which = cell->column - FIRST_RARE;
    const Wide sum = rare_of(cell)[which];
    if (!sum)
        return word_cell(which == RARE_FLAGGED || (which == RARE_EXCLUDED && !cell->rounded) ? "0"
                                                                                             : "");
    return figure_scaled(sum, which < RARE_FLOPLESS_TIME ? 0 : FIXED_PLACES);
}

static Figure roofline_cell(const SummaryCell *cell)
{
    return figure_places(roofline_pct(rare_of(cell)), cell->rounded ? 1 : 4);
}

#define FOR_MERGING .only_for_programs = true, .cell = rare_cell
static const SummaryColumn columns[] = {
    [TOTAL_ROWS] = {"rows", SUM_IN(ResultTotals, rows)},
    [TOTAL_FLOPS] = {"flops", SUM_IN(ResultTotals, flops), .empty = EMPTY_UNLESS_MARKED,
                     .cell = work_cell},
    [TOTAL_BYTES] = {"bytes", SUM_IN(ResultTotals, bytes), .empty = EMPTY_UNLESS_MARKED,
                     .cell = work_cell},
    [TOTAL_TIME] = {"total_time_us", SUM_IN(ResultTotals, time), FIXED_PLACES,
                    .empty = EMPTY_IF_ZERO, .cell = time_cell},
    [TOTAL_GFLOPS] = {"gflops", .cell = rate_cell},
    [TOTAL_GBPS] = {"gbps", .cell = rate_cell},
    [FIRST_RARE + RARE_FLAGGED] = {"flagged", .cell = rare_cell},
    [FIRST_RARE + RARE_EXCLUDED] = {"excluded", .cell = rare_cell},
    [FIRST_RARE + RARE_CALLS] = {"calls", .cell = rare_cell},
    [FIRST_RARE + RARE_UNTIMED_FLOPS] = {"untimed_flops", FOR_MERGING},
    [FIRST_RARE + RARE_UNTIMED_BYTES] = {"untimed_bytes", FOR_MERGING},
    [FIRST_RARE + RARE_FLOPLESS_TIME] = {"flopless_time_us", FOR_MERGING},
    [FIRST_RARE + RARE_BYTELESS_TIME] = {"byteless_time_us", FOR_MERGING},
    [FIRST_RARE + RARE_ROOFLINE_TIME] = {"roofline_time_us", FOR_MERGING},
    [FIRST_RARE + RARE_BOUNDED_TIME] = {"bounded_time_us", FOR_MERGING},
    [INTENSITY] = {"intensity", .cell = rate_cell},
    [ROOFLINE_PCT] = {"roofline_pct", .cell = roofline_cell},
};
const SummaryTable results_totals = {COLUMNS_OF(ResultTotals, columns),
                                     .ranked_by = {TOTAL_TIME, TOTAL_FLOPS}, 2};

typedef struct {
    int at[RESULT_COLUMNS]; /* the place in the key, or NO_COLUMN */
    Str *cells;
    size_t count;
    uint32_t dropped; /* a bit for each cell to leave out */
    Buf function;
} KeySpelling;

static void respell_key(KeySpelling *spelling, Str key, Buf *out)
{
    const int *at = spelling->at;
    Str *cells = spelling->cells + 1; /* so that NO_COLUMN has a cell too */
    for (size_t i = 0; i < spelling->count; i++)
        cells[i] = key_take(&key);
    cells[NO_COLUMN] = STR("");
    const TypedName spelt =
        spell_routine(cells[at[RESULT_FUNCTION]], cells[at[RESULT_TYPE]], &spelling->function);
    cells[at[RESULT_FUNCTION]] = spelt.function;
    cells[at[RESULT_TYPE]] = spelt.type;
    for (ResultColumn flag = RESULT_UPLO; flag <= RESULT_DIAG; flag++)
        cells[at[flag]] = spell_flag(cells[at[flag]]);
    out->n = 0;
    for (size_t i = 0; i < spelling->count; i++)
        if (i >= 32 || !(spelling->dropped >> i & 1))
            key_add(out, cells[i]);
}

/* The default key's `threads` and `ranks` show only if some row has them. */
static uint32_t drop_unused_columns(const Groups *groups, Grouping *grouping)
{
    enum { ALWAYS_SHOWN = 4 };
    uint32_t unused = ~(uint32_t)0 << ALWAYS_SHOWN;
    for (size_t id = 0; id < groups_count(groups); id++) {
        Str key = groups_key(groups, id);
        for (size_t i = 0; key.n; i++)
            unused &= ~((uint32_t)(key_take(&key).n > 0) << i);
    }
    size_t kept = 0;
    for (size_t i = 0; i < grouping->count; i++)
        if (!(unused >> i & 1))
            grouping->columns[kept++].name = grouping->columns[i].name;
    grouping->count = kept;
    return unused;
}

/* Rows are grouped as they are spelt, which costs nothing for each row. This gives the groups their
 * canonical keys, so `syr2,d` joins `SYR2,f64_r`. */
static bool respell_groups(ResultsTally *tally, Grouping *grouping)
{
    const Groups *groups = &tally->head.groups;
    KeySpelling spelling = {.cells = allocate(grouping->count + 1, sizeof(Str)),
                            .count = grouping->count};
    for (size_t i = 0; i < grouping->count; i++)
        spelling.cells[i] = grouping->columns[i].name;
    for (size_t i = 0; i < RESULT_COLUMNS; i++)
        spelling.at[i] = names_find((Names){spelling.cells, grouping->count}, result_columns[i]);
    spelling.dropped = plan.request->by ? 0 : drop_unused_columns(groups, grouping);
    Buf key = {0};
    bool differs = false, ok = true;
    for (size_t id = 0; id < groups_count(groups) && !differs; id++) {
        respell_key(&spelling, groups_key(groups, id), &key);
        differs = !str_equal(buf_str(&key), groups_key(groups, id));
    }
    if (differs) {
        ResultsTally old = {
            .head = tally->head, .rare = tally->rare, .rare_count = tally->rare_count};
        tally->head.groups = (Groups){.size = sizeof(ResultTotals)};
        tally->rare = NULL;
        tally->rare_count = tally->rare_capacity = 0;
        for (size_t id = 0; ok && id < groups_count(&old.head.groups); id++) {
            respell_key(&spelling, groups_key(&old.head.groups, id), &key);
            ok = add_group(tally, groups_id(&tally->head.groups, buf_str(&key)),
                           groups_totals(&old.head.groups, id), rare_sums(&old, id));
        }
        groups_free(&old.head.groups);
        free(old.rare);
    }
    free(spelling.cells);
    buf_free(&spelling.function);
    buf_free(&key);
    return ok;
}

/* With no report, they are warnings. */
static void tell_gaps(const ResultsTally *tally, const ResultTotals *all, const Wide *rare,
                      Report *report)
{
    static const char *const advice[] = {
        [GAP_FUNCTION] = "the log names no routine: give it with csvnorm --function NAME, and the "
                         "type, if that is missing too, with --type",
        [GAP_TYPE] = "the log names no type: give it with csvnorm --type TYPE",
    };
    for (size_t gap = 0; gap < COUNT_OF(advice); gap++) {
        const Figure rows = figure_counted(tally->gaps[gap], "row");
        if (tally->gaps[gap] && report)
            report_finding(report, (Topic){"Results that could not be counted", TONE_INFO},
                           100 * (double)tally->gaps[gap] / (double)all->rows,
                           "The flop model cannot count %s, since %s.", rows.text, advice[gap]);
        else if (tally->gaps[gap])
            warn("the flop model cannot count %s, since %s", rows.text, advice[gap]);
    }
    if (limits_have_roofline(&plan.limits) && !rare[RARE_BOUNDED_TIME])
        warn("no row is placed on the roofline, which takes a time and a routine that the flop "
             "model knows");
}

static void report_total(Report *report, const ResultTotals *all, const Wide *rare)
{
    Buf text = {0};
    if (all->marks & MARK(TOTAL_FLOPS))
        buf_printf(&text, ", %s", figure_counted(all->flops, "flop").text);
    if (all->marks & MARK(TOTAL_BYTES))
        buf_printf(&text, ", %s", figure_counted(all->bytes, "byte").text);
    if (rare[RARE_CALLS])
        buf_printf(&text, ", %s", figure_counted(rare[RARE_CALLS], "call").text);
    if (all->time)
        buf_printf(&text, ", %s us",
                   figure_grouped(figure_significant(fixed_double(all->time), 6)).text);
    for (CountKind kind = COUNT_FLOPS; kind <= COUNT_BYTES; kind++)
        if (!isnan(rate_of(all, rare, kind)))
            buf_printf(&text, ", %s %s",
                       figure_grouped(figure_places(rate_of(all, rare, kind), 2)).text,
                       rate_units[kind]);
    if (rare[RARE_BOUNDED_TIME])
        buf_printf(&text, ", %s%% of the roofline", figure_places(roofline_pct(rare), 1).text);
    if (text.n)
        report_paragraph(report, "In all: %s.", buf_text(&text) + strlen(", "));
    buf_free(&text);
}

static void report_notes(const ResultsTally *tally, const ResultTotals *all, const Wide *rare,
                         Report *report)
{
    const uint64_t unmodelled =
        tally->gaps[GAP_FUNCTION] + tally->gaps[GAP_TYPE] + tally->gaps[GAP_MODEL];
    const bool has_work = all->marks & (MARK(TOTAL_FLOPS) | MARK(TOTAL_BYTES));
    Buf text = {0};
    if (has_work && unmodelled < (uint64_t)all->rows)
        buf_put(&text,
                " A rate is work over time, with one flop and byte model for every producer.");
    if (all->marks & SEVERAL_VARIANTS)
        buf_put(&text, " Rows that differ in impl, threads or ranks have no joint rate.");
    if (!rare[RARE_FLAGGED])
        buf_put(&text, " No row is flagged.");
    if (tally->own_rates)
        buf_printf(&text,
                   " For %s with no model, the work follows from the printed gflops or gbps.",
                   figure_counted(tally->own_rates, "row").text);
    if (has_work && unmodelled > tally->own_rates)
        buf_printf(&text,
                   " There is no model for the routine, type or sizes of %s, so only their "
                   "time counts, and in no rate.",
                   figure_counted(unmodelled - tally->own_rates, "row").text);
    if (tally->aggregates)
        buf_printf(&text, " Left out: %s of means, medians and the like.",
                   figure_counted(tally->aggregates, "row").text);
    if (text.n)
        report_paragraph(report, "%s", buf_text(&text) + 1);
    buf_free(&text);
}

static void report_summary(ResultsTally *tally, const SummaryRows *rows, const ResultTotals *all,
                           const Wide *rare, Report *report)
{
    const bool has_cases = plan.most_case_rows && !tally->summarised;
    report_heading(report, "%s", figure_counted(all->rows, "result").text);
    flags_report_finding(&tally->flags, (double)all->rows, plan.strict, report);
    if (rare[RARE_FLAGGED] > tally->flags.rows)
        report_finding(report, flags_topic(plan.strict),
                       100 * (double)rare[RARE_FLAGGED] / (double)all->rows,
                       "The merged summaries count %s, and their totals leave out %s.",
                       figure_counted(rare[RARE_FLAGGED] - tally->flags.rows, "flagged row").text,
                       figure_counted(rare[RARE_EXCLUDED] - tally->flags.excluded, "row").text);
    tell_gaps(tally, all, rare, report);
    report_replays(&tally->replays, report);
    /* A replay's shapes are a log's, and no sweep. */
    if (has_cases && !tally->cases_dropped && !groups_count(&tally->replays))
        report_sweeps(&tally->cases, report);
    report_total(report, all, rare);
    summary_report(plan.request, rows, 1, report);
    report_notes(tally, all, rare, report);
    flags_report_list(&tally->flags, report);
    if (has_cases && tally->cases_dropped)
        report_paragraph(report, "With so many rows, only --cases shows the repeats of each case.");
    if (has_cases && !tally->cases_dropped) {
        report_cases(tally, rare[RARE_BOUNDED_TIME] > 0, report);
        report_scaling(&tally->cases, report);
    }
}

/* Leaves out the groups that held only aggregates, unless it is the total. */
static SummaryRows rows_to_show(const ResultsTally *tally, const Wide *rare)
{
    SummaryRows rows = summary_rows(&results_totals, &plan.request->grouping, &tally->head.groups);
    size_t kept = 0;
    for (size_t i = 0; i < rows.count; i++)
        if (!tally->aggregates || !rows.grouping->count ||
            ((const ResultTotals *)summary_totals(&rows, i))->rows)
            rows.order[kept++] = rows.order[i];
    rows.count = kept;
    rows.context = tally;
    if (!limits_have_roofline(&plan.limits) && !rare[RARE_BOUNDED_TIME])
        rows.hidden = ~(uint32_t)0 << (FIRST_RARE + RARE_ROOFLINE_TIME);
    return rows;
}

/* In the default groups, the key holds the variant. */
static bool have_several_variants(const ResultsTally *tally)
{
    enum { IMPL = 3 };
    const Groups *groups = &tally->head.groups;
    Str first = {0};
    for (size_t id = 0; !plan.request->by && id < groups_count(groups); id++) {
        Str variant = groups_key(groups, id);
        for (size_t i = 0; i < IMPL; i++)
            key_take(&variant);
        if (!((const ResultTotals *)groups_totals(groups, id))->variant)
            continue;
        if (first.p && !str_equal(first, variant))
            return true;
        first = variant;
    }
    return false;
}

void print_summary(ResultsTally *tally, Output *output)
{
    Request *request = plan.request;
    if (!request->grouping.count)
        groups_id(&tally->head.groups, STR("")); /* no results still have a total */
    ResultsTally whole = {.head.groups.size = sizeof(ResultTotals)};
    ResultTotals *all = groups_at(&whole.head.groups, STR(""));
    bool ok = respell_groups(tally, &request->grouping);
    for (size_t id = 0; ok && id < groups_count(&tally->head.groups); id++)
        ok = add_group(&whole, 0, groups_totals(&tally->head.groups, id),
                       id < tally->rare_count ? rare_sums(tally, id) : NULL);
    const Wide *rare = rare_sums(&whole, 0);
    SummaryRows rows = rows_to_show(tally, rare);
    if (ok && wants_report(request)) {
        Report report = start_report(request, output);
        all->marks |= have_several_variants(tally) ? SEVERAL_VARIANTS : 0;
        report_summary(tally, &rows, all, rare, &report);
        report_finish(&report);
    } else if (ok) {
        tell_gaps(tally, all, rare, NULL);
        summary_print(request, &rows, 1, output);
    }
    free(rows.order);
    free(whole.rare);
    groups_free(&whole.head.groups);
}
