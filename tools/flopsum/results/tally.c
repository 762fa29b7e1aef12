#include "tools/flopsum/results/results.h"

const Str rare_columns[RARE_SUMS] = {
    STR_INIT("flagged"),          STR_INIT("excluded"),         STR_INIT("calls"),
    STR_INIT("untimed_flops"),    STR_INIT("untimed_bytes"),    STR_INIT("flopless_time_us"),
    STR_INIT("byteless_time_us"), STR_INIT("roofline_time_us"), STR_INIT("bounded_time_us"),
};

const RareTotals *rare_totals(const ResultsTally *tally, size_t id)
{
    static const RareTotals none = {{0}};
    return id < tally->rare_count ? &tally->rare[id] : &none;
}

static RareTotals *rare_to_change(ResultsTally *tally, size_t id)
{
    if (id >= tally->rare_count) {
        RESERVE(tally->rare, tally->rare_capacity, id + 1);
        memset(tally->rare + tally->rare_count, 0,
               (id + 1 - tally->rare_count) * sizeof(RareTotals));
        tally->rare_count = id + 1;
    }
    return &tally->rare[id];
}

static inline bool add_totals(ResultTotals *into, const ResultTotals *more)
{
    into->has_flops |= more->has_flops;
    into->has_bytes |= more->has_bytes;
    return (!__builtin_add_overflow(into->rows, more->rows, &into->rows) ||
            fail("the count of rows overflows")) &&
           add_checked(&into->flops, more->flops, "flops") &&
           add_checked(&into->bytes, more->bytes, "bytes") &&
           add_checked(&into->time, more->time, "time_us");
}

bool totals_add(ResultTotals *into, const ResultTotals *more)
{
    return add_totals(into, more);
}

bool rare_add(RareTotals *into, const RareTotals *more)
{
    for (size_t i = 0; i < RARE_SUMS; i++)
        if (more->sum[i] && !add_checked(&into->sum[i], more->sum[i], rare_columns[i].p))
            return false;
    return true;
}

bool results_bind(Plan *results_plan, Header *header)
{
    const ResultsPlan *plan = results_plan;
    const Names names = header->names;
    ResultsBinding *binding = header->binding;
    binding->key = grouping_bind(&plan->grouping, header);
    if (header->kind == &results_table) {
        binding->columns = result_columns_in(names);
        binding->cases =
            cases_bind(header, &binding->columns, plan->has_match ? &plan->core : NULL);
        return true;
    }
    if (plan->view != VIEW_SUMMARY)
        return fail_at(header->source, header->line,
                       "holds a summary, which has no single results: give csvnorm's output");
    binding->rows = names_index(names, "rows");
    binding->flops = names_index(names, "flops");
    binding->bytes = names_index(names, "bytes");
    binding->time = names_index(names, "total_time_us");
    for (size_t i = 0; i < RARE_SUMS; i++)
        binding->rare[i] = names_find(names, rare_columns[i]);
    return true;
}

Tally *results_start(Plan *results_plan, size_t file)
{
    const ResultsPlan *plan = results_plan;
    ResultsTally *tally = allocate(1, sizeof *tally);
    tally->file = file;
    tally->groups.size = sizeof(ResultTotals);
    tally->cases = cases_start();
    if (plan->view == VIEW_HISTORY)
        tally->case_use = file < plan->request->common.file_count ? CASES_DATED : CASES_PINNED;
    tally->cases_dropped = !plan->most_case_rows;
    return tally;
}

static bool add_summary_row(ResultsTally *tally, const Row *row, uint32_t id)
{
    const ResultsBinding *at = row->header->binding;
    ResultTotals more = {0};
    RareTotals rare;
    Wide rows;
    const CellState flops = row_count(row, at->flops, &more.flops);
    const CellState bytes = flops ? row_count(row, at->bytes, &more.bytes) : CELL_BAD;
    if (!bytes || !row_count(row, at->rows, &rows) ||
        !row_scaled(row, at->time, FIXED_PLACES, &more.time))
        return false;
    if (rows > INT64_MAX)
        return row_reject(row, at->rows, "which is too large") != CELL_BAD;
    for (size_t i = 0; i < RARE_SUMS; i++)
        if (!(i < RARE_FLOPLESS_TIME ? row_count(row, at->rare[i], &rare.sum[i])
                                     : row_scaled(row, at->rare[i], FIXED_PLACES, &rare.sum[i])))
            return false;
    more.rows = (uint64_t)rows;
    more.has_flops = flops == CELL_FILLED;
    more.has_bytes = bytes == CELL_FILLED;
    /* These hold even where the columns that say so were left out. */
    rare.sum[RARE_FLOPLESS_TIME] = more.has_flops ? rare.sum[RARE_FLOPLESS_TIME] : more.time;
    rare.sum[RARE_BYTELESS_TIME] = more.has_bytes ? rare.sum[RARE_BYTELESS_TIME] : more.time;
    rare.sum[RARE_UNTIMED_FLOPS] = more.time ? rare.sum[RARE_UNTIMED_FLOPS] : more.flops;
    rare.sum[RARE_UNTIMED_BYTES] = more.time ? rare.sum[RARE_UNTIMED_BYTES] : more.bytes;
    tally->summarised = true;
    return add_totals(groups_totals(&tally->groups, id), &more) &&
           rare_add(rare_to_change(tally, id), &rare);
}

static Gap gap_of(const ResultColumns *columns, const Row *row, const Result *result)
{
    if (!row_text(row, columns->at[RESULT_FUNCTION]).n)
        return GAP_FUNCTION;
    return result->routine && !result->type && !row_text(row, columns->at[RESULT_TYPE]).n
               ? GAP_TYPE
               : GAP_MODEL;
}

/* A row that is flagged, untimed, counted, not fully modelled, or held against a roofline. */
static bool add_odd_result(const ResultsPlan *plan, ResultsTally *tally, const Row *row,
                           const Result *result, uint32_t id, double bound_us)
{
    const ResultColumns *columns = &((const ResultsBinding *)row->header->binding)->columns;
    const Work work = result->work;
    const Wide calls = result->calls == NO_COUNT ? 1 : result->calls;
    ResultTotals more = {.rows = 1};
    RareTotals rare = {{[RARE_FLAGGED] = result->faults != 0,
                        [RARE_EXCLUDED] = (result->faults & EXCLUDING_FAULTS) != 0}};
    Wide *sum = rare.sum;
    if (result->faults)
        flags_add(&tally->flags, tally->file, &plan->limits, columns, row, result);
    if (!sum[RARE_EXCLUDED]) {
        more = (ResultTotals){.flops = work.flops == NO_COUNT ? 0 : work.flops * calls,
                              .bytes = work.bytes == NO_COUNT ? 0 : work.bytes * calls,
                              .time = result->time * calls,
                              .rows = 1,
                              .has_flops = work.flops != NO_COUNT,
                              .has_bytes = work.bytes != NO_COUNT};
        sum[RARE_CALLS] = result->calls == NO_COUNT ? 0 : calls;
        sum[RARE_UNTIMED_FLOPS] = more.time ? 0 : more.flops;
        sum[RARE_UNTIMED_BYTES] = more.time ? 0 : more.bytes;
        sum[RARE_FLOPLESS_TIME] = more.has_flops ? 0 : more.time;
        sum[RARE_BYTELESS_TIME] = more.has_bytes ? 0 : more.time;
        if (more.time && bound_us > 0 &&
            fixed_from_double(bound_us * (double)calls, &sum[RARE_ROOFLINE_TIME]))
            sum[RARE_BOUNDED_TIME] = more.time;
        if (!more.has_flops)
            tally->gaps[gap_of(columns, row, result)]++;
    }
    return add_totals(groups_totals(&tally->groups, id), &more) &&
           rare_add(rare_to_change(tally, id), &rare);
}

static void limit_cases(const ResultsPlan *plan, ResultsTally *tally)
{
    tally->cases_dropped |= tally->cases.count > plan->most_case_rows;
    if (tally->cases_dropped && tally->cases.count)
        cases_free(&tally->cases);
}

static bool add_result(const ResultsPlan *plan, ResultsTally *tally, const Row *row,
                       const Result *result, uint32_t id)
{
    const ResultsBinding *binding = row->header->binding;
    if (result->aggregate) {
        tally->aggregates++;
        return true;
    }
    const double bound_us =
        limits_have_roofline(&plan->limits)
            ? result_bound_us(&tally->reader, &plan->limits, &binding->columns, row, result)
            : 0;
    if (!tally->cases_dropped &&
        !cases_add(&tally->cases, &binding->cases, row, result, bound_us, tally->case_use))
        return false;
    const Work *work = &result->work;
    if (result->faults || !result->time || (work->flops | work->bytes) < 0 || result->calls >= 0 ||
        bound_us > 0)
        return add_odd_result(plan, tally, row, result, id, bound_us);
    return add_totals(groups_totals(&tally->groups, id),
                      &(ResultTotals){work->flops, work->bytes, result->time, 1, true, true});
}

static void spool_flagged(const ResultsPlan *plan, ResultsTally *tally, const Row *rows,
                          size_t count, const Result *results)
{
    const ResultsBinding *binding = rows->header->binding;
    Buf cells = {0};
    for (size_t i = 0; i < count; i++)
        if (results[i].faults && !results[i].aggregate)
            flag_cells(&cells, &plan->limits, &binding->columns, &rows[i], &results[i]);
    if (cells.n)
        spool_add(plan->flagged, &tally->flagged, tally->file, rows->line, buf_str(&cells));
    buf_free(&cells);
}

bool results_add(Plan *results_plan, Tally *results_tally, const Row *rows, size_t count)
{
    const ResultsPlan *plan = results_plan;
    ResultsTally *tally = results_tally;
    const ResultsBinding *binding = rows->header->binding;
    const bool summary = rows->header->kind == &results_summary;
    uint32_t ids[ROW_BATCH];
    Result results[ROW_BATCH];
    /* Reading the rows gives their groups' totals time to arrive in the cache. */
    groups_of_rows(&tally->groups, binding->key, rows, count, ids);
    if (!summary &&
        !results_read(&tally->reader, &plan->limits, &binding->columns, rows, count, results))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!(summary ? add_summary_row(tally, &rows[i], ids[i])
                      : add_result(plan, tally, &rows[i], &results[i], ids[i])))
            return false;
    if (plan->flagged && !summary)
        spool_flagged(plan, tally, rows, count, results);
    limit_cases(plan, tally);
    return true;
}

static bool merge_totals(void *into, void *from)
{
    return add_totals(into, from);
}

bool results_merge(Plan *plan, Tally *into_tally, Tally *from_tally)
{
    ResultsTally *into = into_tally, *from = from_tally;
    uint32_t *ids = allocate(from->groups.keys.count, sizeof *ids);
    bool ok = groups_merge(&into->groups, &from->groups, merge_totals, ids);
    for (size_t i = 0; ok && i < from->rare_count; i++)
        ok = rare_add(rare_to_change(into, ids[i]), &from->rare[i]);
    free(ids);
    flags_merge(&into->flags, &from->flags);
    spool_merge(&into->flagged, &from->flagged);
    into->cases_dropped |= from->cases_dropped;
    if (!into->cases_dropped)
        cases_merge(&into->cases, &from->cases);
    limit_cases(plan, into);
    into->summarised |= from->summarised;
    into->aggregates += from->aggregates;
    for (size_t i = 0; i < GAPS; i++)
        into->gaps[i] += from->gaps[i];
    return ok;
}

void results_discard(Plan *plan, Tally *results_tally)
{
    ResultsTally *tally = results_tally;
    (void)plan;
    groups_free(&tally->groups);
    free(tally->rare);
    flags_free(&tally->flags);
    free(tally->flagged.each);
    cases_free(&tally->cases);
    buf_free(&tally->reader.scratch);
    free(tally);
}
