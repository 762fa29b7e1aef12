#include "lib/base/short_figure.h"
#include "tools/flopsum/results/results.h"

const Wide *rare_sums(const ResultsTally *tally, size_t id)
{
    static const RareTotals none = {{0}};
    return id < tally->rare_count ? tally->rare[id].sum : none.sum;
}

static inline bool add_rare(ResultsTally *tally, size_t id, RareSum which, Wide more)
{
    if (!more)
        return true;
    if (id >= tally->rare_count) {
        RESERVE(tally->rare, tally->rare_capacity, id + 1);
        memset(tally->rare + tally->rare_count, 0,
               (id + 1 - tally->rare_count) * sizeof(RareTotals));
        tally->rare_count = id + 1;
    }
    return add_checked(&tally->rare[id].sum[which], more,
                       results_totals.columns[FIRST_RARE + which].name);
}

static inline bool add_totals(ResultTotals *into, const ResultTotals *more)
{
    const bool differ = into->variant && more->variant && into->variant != more->variant;
    into->marks |= more->marks | (differ ? SEVERAL_VARIANTS : 0);
    into->variant = more->variant ? more->variant : into->variant;
    return (!__builtin_add_overflow(into->rows, more->rows, &into->rows) ||
            fail("the count of rows overflows")) &&
           add_checked(&into->flops, more->flops, "flops") &&
           add_checked(&into->bytes, more->bytes, "bytes") &&
           add_checked(&into->time, more->time, "time_us");
}

bool add_group(ResultsTally *into, size_t id, const ResultTotals *more, const Wide *rare)
{
    for (RareSum i = 0; rare && i < RARE_SUMS; i++)
        if (!add_rare(into, id, i, rare[i]))
            return false;
    return add_totals(groups_totals(&into->head.groups, id), more);
}

/* The columns of a variant that this header may have. */
static KeyColumns bind_variant(Header *header)
{
    static Wanted wanted[] = {{.name = STR_INIT("impl"), .found = true},
                              {.name = STR_INIT("threads"), .found = true},
                              {.name = STR_INIT("ranks"), .found = true}};
    KeyColumns variant = grouping_bind(&(Grouping){wanted, COUNT_OF(wanted)}, header);
    while (variant.count && variant.columns[variant.count - 1].place.index == NO_COLUMN)
        variant.count--;
    return variant;
}

bool results_find_columns(Header *header)
{
    ResultsBinding *binding = header->binding;
    binding->key = grouping_bind(&plan.request->grouping, header);
    binding->replay = replays_bind(header);
    if (plan.view == VIEW_SUMMARY && (plan.request->by || plan.request->total))
        binding->variant = bind_variant(header);
    if (header->kind == &results_table)
        binding->cases = cases_bind(header, plan.match);
    else if (plan.most_case_rows == SIZE_MAX || plan.view != VIEW_SUMMARY)
        return fail_at(header->source, header->line,
                       "holds a summary, which has no single results: give csvnorm's output");
    else
        binding->summary = summary_places(&results_totals, header->names);
    return true;
}

/* Nearly always it is so, and the cells are short enough for one load to compare them. */
static bool have_one_variant(KeyColumns columns, const Row *rows, size_t count)
{
    bool same = true;
    for (size_t key = 0; key < columns.count; key++) {
        const KeyColumn *column = &columns.columns[key];
        if (column->place.index == NO_COLUMN)
            continue;
        const Str first = csv_raw(rows->text, rows->starts, (size_t)column->place.index);
        const uint64_t start = first_bytes(first.p, first.n);
        for (const Row *row = rows + 1; row < rows + count; row++) {
            const Str cell = csv_raw(row->text, row->starts, (size_t)column->place.index);
            same &= first.n > sizeof start
                        ? str_equal(cell, first)
                        : (cell.n == first.n) & (first_bytes(cell.p, first.n) == start);
        }
    }
    return same;
}

/* Empty cells at the end do not count, so that a missing column is as an empty one. */
static uint32_t hash_variant(ResultsTally *tally, const Row *row)
{
    const KeyColumns columns = ((const ResultsBinding *)row->header->binding)->variant;
    Buf *key = &tally->head.groups.batch;
    key->n = 0;
    key_of_row(key, columns, row, &tally->reader.scratch);
    while (key->n && !key->p[key->n - 1])
        key->n--;
    return key->n ? text_hash(buf_str(key)) + 2 : 1;
}

static inline uint32_t variant_of(ResultsTally *tally, const Row *row)
{
    return tally->variant ? tally->variant : hash_variant(tally, row);
}

static bool add_summary_row(ResultsTally *tally, const Row *row, uint32_t id)
{
    const SummaryPlaces *places = &((const ResultsBinding *)row->header->binding)->summary;
    ResultTotals more;
    Wide rare[RARE_SUMS];
    if (!totals_read(&results_totals, places, row, &more))
        return false;
    for (RareSum i = 0; i < RARE_SUMS; i++) {
        const int at = places->at[FIRST_RARE + i];
        if (!(i < RARE_FLOPLESS_TIME ? row_count(row, at, &rare[i])
                                     : row_scaled(row, at, FIXED_PLACES, &rare[i])))
            return false;
    }
    for (CountKind kind = COUNT_FLOPS; kind <= COUNT_BYTES; kind++) {
        /* These hold even where the columns that say so were left out. */
        if (!(more.marks & MARK(TOTAL_FLOPS + kind)))
            rare[RARE_FLOPLESS_TIME + kind] = more.time;
        if (!more.time)
            rare[RARE_UNTIMED_FLOPS + kind] = kind == COUNT_FLOPS ? more.flops : more.bytes;
        if (more.time <= rare[RARE_FLOPLESS_TIME + kind])
            continue;
        const int rate = places->at[TOTAL_GFLOPS + kind];
        more.marks |= rate != NO_COLUMN && !row_text(row, rate).n ? SEVERAL_VARIANTS : 0;
        more.variant = variant_of(tally, row);
    }
    tally->summarised = true;
    return add_group(tally, id, &more, rare);
}

static Gap gap_of(const Row *row, const Result *result)
{
    const int *at = ((const ResultsBinding *)row->header->binding)->cases.result.at;
    if (result->routine)
        return !result->type && !row_text(row, at[RESULT_TYPE]).n ? GAP_TYPE : GAP_MODEL;
    return !row_text(row, at[RESULT_FUNCTION]).n && row_text(row, at[RESULT_PRODUCER]).n
               ? GAP_FUNCTION
               : GAP_MODEL;
}

/* By the common model, or else what the row's own rate implies. */
static Wide work_of(const Result *result, CountKind kind)
{
    const Wide count = kind == COUNT_FLOPS ? result->work.flops : result->work.bytes;
    if (count != NO_COUNT || result->own_rates[kind] <= 0 || !result->time)
        return count;
    const double implied = round(result->own_rates[kind] * result_us(result) * 1e3);
    return implied * fmax(1, (double)result->calls) < 1e33 ? (Wide)implied : NO_COUNT;
}

/* A row that is flagged, untimed, counted, not fully modelled, or held against a roofline. */
static bool add_odd_result(ResultsTally *tally, const Row *row, const Result *result, uint32_t id)
{
    const ResultColumns *columns = &((const ResultsBinding *)row->header->binding)->cases.result;
    if (result->faults) {
        flags_add(&tally->flags, &plan.limits, columns, row, result);
        add_rare(tally, id, RARE_FLAGGED, 1);
    }
    ResultTotals more = {.rows = 1};
    if (!result_counts(result))
        return add_rare(tally, id, RARE_EXCLUDED, 1) && add_group(tally, id, &more, NULL);
    const Wide calls = result->calls == NO_COUNT ? 1 : result->calls;
    bool ok = result->calls == NO_COUNT || add_rare(tally, id, RARE_CALLS, calls);
    more.time = result->time * calls;
    for (CountKind kind = COUNT_FLOPS; kind <= COUNT_BYTES; kind++) {
        const Wide work = work_of(result, kind);
        if (work == NO_COUNT) {
            ok = ok && add_rare(tally, id, RARE_FLOPLESS_TIME + kind, more.time);
            continue;
        }
        *(kind == COUNT_FLOPS ? &more.flops : &more.bytes) = work * calls;
        more.marks |= MARK(TOTAL_FLOPS + kind);
        ok = ok && (more.time || add_rare(tally, id, RARE_UNTIMED_FLOPS + kind, work * calls));
    }
    more.variant = more.marks && more.time ? variant_of(tally, row) : 0;
    const KeyColumns replay = ((const ResultsBinding *)row->header->binding)->replay;
    if (replay.count && more.time && result->calls > 0)
        ok = ok && replays_add(&tally->replays, replay, row, &more);
    Fixed bound;
    if (more.time && result->bound_us > 0 &&
        fixed_from_double(result->bound_us * (double)calls, &bound))
        ok = ok && add_rare(tally, id, RARE_ROOFLINE_TIME, bound) &&
             add_rare(tally, id, RARE_BOUNDED_TIME, more.time);
    if (result->work.flops == NO_COUNT) {
        tally->gaps[gap_of(row, result)]++;
        tally->own_rates += more.marks != 0;
    }
    return ok && add_totals(groups_totals(&tally->head.groups, id), &more);
}

static inline bool add_result(ResultsTally *tally, const Row *row, const Result *result,
                              uint32_t id)
{
    const Work *work = &result->work;
    if (result->aggregate) {
        tally->aggregates++;
        return true;
    }
    if (result->faults || !result->time || (work->flops | work->bytes) < 0 || result->calls >= 0 ||
        result->bound_us > 0)
        return add_odd_result(tally, row, result, id);
    return add_totals(groups_totals(&tally->head.groups, id),
                      &(ResultTotals){work->flops, work->bytes, result->time, 1,
                                      MARK(TOTAL_FLOPS) | MARK(TOTAL_BYTES),
                                      variant_of(tally, row)});
}

static void limit_cases(ResultsTally *tally)
{
    tally->cases_dropped |= !plan.most_case_rows || tally->cases.count > plan.most_case_rows;
    if (tally->cases_dropped && tally->cases.count)
        cases_free(&tally->cases);
}

bool results_add_rows(Tally *head, const Row *rows, size_t count)
{
    ResultsTally *tally = (ResultsTally *)head;
    const ResultsBinding *binding = rows->header->binding;
    uint32_t ids[ROW_BATCH];
    Result results[ROW_BATCH];
    /* Reading the rows gives their groups' totals time to arrive in the cache. */
    tally->variant =
        have_one_variant(binding->variant, rows, count) ? hash_variant(tally, rows) : 0;
    const bool totals = plan.view == VIEW_SUMMARY;
    groups_of_rows(&head->groups, binding->key, rows, totals ? count : 1, ids);
    if (rows->header->kind == &results_summary) {
        for (size_t i = 0; i < count; i++)
            if (!add_summary_row(tally, &rows[i], ids[i]))
                return false;
        return true;
    }
    if (!results_read(&tally->reader, &plan.limits, &binding->cases.result, rows, count, results))
        return false;
    tally->flags.keeps_all = plan.view == VIEW_FLAGGED;
    for (size_t i = 0; i < count; i++)
        if ((totals || results[i].faults) &&
            !add_result(tally, &rows[i], &results[i], ids[totals ? i : 0]))
            return false;
    flags_end_batch(&tally->flags, head->file, rows->line);
    limit_cases(tally);
    tally->cases.is_baseline =
        plan.request->baseline.count && head->file >= plan.request->common.file_count;
    tally->cases.is_dated = plan.view == VIEW_HISTORY && !tally->cases.is_baseline;
    return tally->cases_dropped || cases_add(&tally->cases, &binding->cases, rows, results, count);
}

bool results_absorb(Tally *into_head, Tally *from_head)
{
    ResultsTally *into = (ResultsTally *)into_head, *from = (ResultsTally *)from_head;
    const Groups *groups = &from_head->groups;
    uint32_t ids[ROW_BATCH];
    for (size_t id = 0, count = groups_count(groups); id < count; id++) {
        if (id % ROW_BATCH == 0)
            groups_ids(&into_head->groups, groups->keys.keys + id,
                       count - id < ROW_BATCH ? count - id : ROW_BATCH, ids);
        if (!add_group(into, ids[id % ROW_BATCH], groups_totals(groups, id),
                       id < from->rare_count ? rare_sums(from, id) : NULL))
            return false;
    }
    flags_merge(&into->flags, &from->flags);
    into->cases_dropped |= from->cases_dropped;
    if (!into->cases_dropped)
        cases_merge(&into->cases, &from->cases);
    limit_cases(into);
    into->summarised |= from->summarised;
    into->aggregates += from->aggregates;
    into->own_rates += from->own_rates;
    for (size_t i = 0; i < GAPS; i++)
        into->gaps[i] += from->gaps[i];
    into->replays.size = sizeof(Replayed);
    return summary_merge(&replayed_table, &into->replays, &from->replays);
}

void results_release(Tally *head)
{
    ResultsTally *tally = (ResultsTally *)head;
    free(tally->rare);
    groups_free(&tally->replays);
    flags_free(&tally->flags);
    cases_free(&tally->cases);
    buf_free(&tally->reader.scratch);
}
