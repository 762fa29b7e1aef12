/* Adds up loops tables, and flopsum's own summaries of them. */
#include "lib/tables/totals.h"
#include "tools/flopsum/loops/loops.h"
#include "tools/flopsum/present.h"

#include <math.h>

typedef struct {
    KeyColumns key;
    int column[LOOP_COLUMNS];
    int advice;
    Place flops;
    int loops, vec_coverage, saved[REMEDY_COUNT], speedup[REMEDY_COUNT]; /* of a summary */
    RowLabels labels;
} Binding;

static bool raw_names;

static const Option options[] = {
    {"raw-names", 0, NULL, set_flag, &raw_names,
     "loops: keep f.omp_outlined.2 and the like apart from f"},
};

static Plan *plan_loops(const Request *request)
{
    static const Str run_key[] = {STR_INIT("source"), STR_INIT("run")};
    LoopsPlan *plan = allocate(1, sizeof *plan);
    Grouping *grouping = &plan->grouping;
    plan->request = request;
    plan->fold = !raw_names;
    plan->detailed = wants_report(request) && !request->baseline.count;
    plan->flops.name = STR("flops");
    *grouping = grouping_requested(request, "function");
    const size_t asked = grouping->count;
    grouping->count = 0;
    for (size_t i = 0; i < asked; i++)
        if (names_find(NAMES(run_key), grouping->columns[i].name) == NO_COLUMN)
            memmove(&grouping->columns[grouping->count++], &grouping->columns[i], sizeof(Wanted));
    return plan;
}

static Tally *start(Plan *plan, size_t file)
{
    (void)plan;
    LoopsTally *tally = allocate(1, sizeof *tally);
    *tally = (LoopsTally){.runs = {.size = sizeof(RunTally)}, .file = file};
    return tally;
}

static bool bind(Plan *loops_plan, Header *header)
{
    LoopsPlan *plan = loops_plan;
    const Names names = header->names;
    Binding *binding = header->binding;
    if (names_index(names, "source_function") != NO_COLUMN &&
        names_index(names, "function") == NO_COLUMN)
        return fail_at(header->source, header->line,
                       "this is MAQAO's own table: read it with loopfilt FILE | flopsum");
    *binding = (Binding){.key = grouping_bind(&plan->grouping, header),
                         .labels = row_labels(header->kind, names),
                         .advice = names_index(names, "advice"),
                         .flops = place_of(&plan->flops, names),
                         .loops = names_index(names, "loops"),
                         .vec_coverage = names_index(names, "vec_coverage_pct")};
    for (size_t i = 0; i < LOOP_COLUMNS; i++)
        binding->column[i] = names_find(names, loop_columns[i]);
    for (size_t i = 0; i < REMEDY_COUNT; i++) {
        binding->saved[i] = names_index(names, remedies[i].saved);
        binding->speedup[i] = names_index(names, remedies[i].app_speedup);
    }
    return true;
}

double totals_figure(const LoopTotals *totals, size_t sum)
{
    return totals_have(totals, sum) ? fixed_double(totals->sum[sum]) : NAN;
}

static bool fail_too_large(void)
{
    return fail("a total of the loops' shares or seconds overflows: it is past 9 billion");
}

ALWAYS_INLINE bool add_to(LoopTotals *totals, size_t sum, int64_t more)
{
    totals->known |= 1U << sum;
    return !__builtin_add_overflow(totals->sum[sum], more, &totals->sum[sum]) || fail_too_large();
}

static bool add_to_flops(LoopTotals *totals, Wide more)
{
    totals->known |= 1U << SUM_FLOPS;
    return add_checked(&totals->flops, more, "flops");
}

static bool add_to_count(LoopTotals *totals, Wide more)
{
    return !__builtin_add_overflow(totals->loops, more, &totals->loops) ||
           fail("the number of loops overflows");
}

bool loop_totals_merge(void *into, void *from)
{
    LoopTotals *sum = into;
    const LoopTotals *part = from;
    for (size_t i = 0; i < SUM_COUNT; i++)
        if (totals_have(part, i) && !add_to(sum, i, part->sum[i]))
            return false;
    return add_to_count(sum, part->loops) &&
           (!totals_have(part, SUM_FLOPS) || add_to_flops(sum, part->flops));
}

/* NaN if missing. */
ALWAYS_INLINE bool read_figure(const Row *row, int column, double *figure)
{
    Decimal value;
    const CellState state = row_decimal(row, column, &value);
    *figure = state == CELL_FILLED ? decimal_double(value) : NAN;
    return state != CELL_BAD;
}

/* Adds a cell to a sum, exactly, and gives its value too. */
ALWAYS_INLINE bool add_cell(LoopTotals *totals, size_t sum, const Row *row, int column,
                            double *figure)
{
    Decimal value;
    Wide fixed;
    const CellState state = row_decimal(row, column, &value);
    *figure = NAN;
    if (state != CELL_FILLED)
        return state == CELL_MISSING;
    if (value.digits < 0 && sum < SUM_SAVED)
        return row_reject(row, column, "which cannot be negative") != CELL_BAD;
    if (!decimal_scale(value, FIXED_PLACES, &fixed) || fixed != (int64_t)fixed)
        return row_reject(row, column, "which is too large") != CELL_BAD;
    *figure = decimal_double(value);
    return add_to(totals, sum, (int64_t)fixed);
}

/* Adds a figure that was worked out from the cell in `column`. */
ALWAYS_INLINE bool add_derived(LoopTotals *totals, size_t sum, const Row *row, int column,
                               double figure)
{
    Fixed fixed;
    if (isnan(figure))
        return true;
    if (!fixed_from_double(figure, &fixed) || fixed != (int64_t)fixed)
        return row_reject(row, column, "which is out of range") != CELL_BAD;
    return add_to(totals, sum, (int64_t)fixed);
}

/* The mean ratio is weighted by the coverage in `weight_column`. */
ALWAYS_INLINE bool add_vec_ratio(LoopTotals *totals, const Row *row, int weight_column)
{
    const Binding *binding = row->header->binding;
    const int column = binding->column[LOOP_VEC_RATIO_PCT];
    double ratio, weight;
    if (!read_figure(row, column, &ratio))
        return false;
    if (isnan(ratio))
        return true;
    return add_cell(totals, SUM_VEC_COVERAGE, row, weight_column, &weight) &&
           add_derived(totals, SUM_VEC_WEIGHTED, row, column, weight * ratio);
}

static bool add_flops(LoopTotals *totals, const Row *row, Buf *scratch)
{
    const Place place = ((const Binding *)row->header->binding)->flops;
    const Str cell = row_text(row, place.index);
    Decimal value;
    Wide flops;
    if (!cell.n)
        return true;
    if (place.in_extra)
        return !decimal_parse(place_value(place, cell, scratch), &value) ||
               !decimal_scale(value, 0, &flops) || add_to_flops(totals, flops);
    const CellState state = row_scaled(row, place.index, 0, &flops);
    return state == CELL_MISSING || (state == CELL_FILLED && add_to_flops(totals, flops));
}

static bool add_summary(RunTally *run, LoopTotals *totals, const Row *row)
{
    const Binding *binding = row->header->binding;
    const int coverage = binding->column[LOOP_COVERAGE_PCT];
    Wide loops;
    double saved;
    for (size_t i = 0; i < REMEDY_COUNT; i++) {
        if (!add_cell(totals, SUM_SAVED + i, row, binding->saved[i], &saved))
            return false;
        run->pasted |= !isnan(gain_app_speedup(saved)) && binding->speedup[i] != NO_COLUMN &&
                       !row_text(row, binding->speedup[i]).n;
    }
    return row_count(row, binding->loops, &loops) != CELL_BAD && add_to_count(totals, loops) &&
           add_vec_ratio(totals, row,
                         binding->vec_coverage == NO_COLUMN ? coverage : binding->vec_coverage);
}

ALWAYS_INLINE bool add_loop(LoopTotals *totals, const Row *row, HotLoop *loop)
{
    const Binding *binding = row->header->binding;
#pragma GCC unroll 4
    for (size_t i = 0; i < REMEDY_COUNT; i++) {
        const int column = binding->column[remedies[i].speedup];
        double speedup;
        if (!read_figure(row, column, &speedup))
            return false;
        loop->saved_pct[i] = gain_saved_pct(loop->coverage_pct, speedup);
        if (!add_derived(totals, SUM_SAVED + i, row, column, loop->saved_pct[i]))
            return false;
    }
    return add_to_count(totals, 1) &&
           add_vec_ratio(totals, row, binding->column[LOOP_COVERAGE_PCT]);
}

static bool add_one_thread(RunDetail *detail, const Row *row, bool fold)
{
    const int *column = ((const Binding *)row->header->binding)->column;
    const Str function = row_text(row, column[LOOP_FUNCTION]);
    double figure;
    Groups *functions = &detail->one_thread;
    functions->size = sizeof(LoopTotals);
    functions->scratch.n = 0;
    key_add(&functions->scratch, fold ? function_parent(function) : function);
    LoopTotals *totals = groups_at(functions, buf_str(&functions->scratch));
    totals->loops++;
    return add_cell(totals, SUM_COVERAGE, row, column[LOOP_COVERAGE_PCT], &figure) &&
           add_cell(totals, SUM_TIME, row, column[LOOP_MAX_THREAD_TIME_S], &figure);
}

static bool add_detail(const LoopsPlan *plan, RunDetail *detail, const Row *row,
                       const HotLoop *loop)
{
    const Binding *binding = row->header->binding;
    const int *column = binding->column;
    const int texts[HOT_TEXTS] = {column[LOOP_ID], column[LOOP_FUNCTION], column[LOOP_FILE],
                                  column[LOOP_LINE_FIRST], binding->advice};
    HotLoop *hot = detail_admit(detail, loop);
    for (size_t i = 0; hot && i < HOT_TEXTS; i++)
        key_add(&hot->texts, row_text(row, texts[i]));
    detail_add_savings(detail, loop);
    detail->numbered = detail->numbered || row_text(row, column[LOOP_ID]).n ||
                       row_text(row, column[LOOP_LINE_FIRST]).n;
    double threads;
    if (!read_figure(row, column[LOOP_THREADS], &threads))
        return false;
    detail->most_threads = threads > detail->most_threads ? threads : detail->most_threads;
    return !is_one_thread(threads) || add_one_thread(detail, row, plan->fold);
}

/* The rows are all of one run. */
static bool add_to_run(const LoopsPlan *plan, LoopsTally *tally, RunTally *run, const Row *rows,
                       size_t count)
{
    const Binding *binding = rows->header->binding;
    const bool summary = rows->header->kind == &loops_summary;
    uint32_t groups[ROW_BATCH];
    HotLoop loop = {.file = tally->file};
    run->groups.size = sizeof(LoopTotals);
    run->detail.summarised |= summary;
    groups_of_rows(&run->groups, binding->key, rows, count, groups);
    for (size_t i = 0; i < count; i++) {
        const Row *row = &rows[i];
        LoopTotals *totals = groups_totals(&run->groups, groups[i]);
        loop.line = row->line;
        if (!add_cell(totals, SUM_COVERAGE, row, binding->column[LOOP_COVERAGE_PCT],
                      &loop.coverage_pct) ||
            !add_cell(totals, SUM_TIME, row, binding->column[LOOP_TIME_S], &loop.time_s) ||
            !add_flops(totals, row, &tally->scratch) ||
            !(summary ? add_summary(run, totals, row) : add_loop(totals, row, &loop)) ||
            (plan->detailed && !summary && !add_detail(plan, &run->detail, row, &loop)))
            return false;
        if (loop.coverage_pct >= SEEN_LEAST_PCT && !summary && !seen_loops_full(&run->seen))
            seen_loops_add(&run->seen, row_text(row, binding->column[LOOP_ID]),
                           row_text(row, binding->column[LOOP_MODULE]),
                           row_text(row, binding->column[LOOP_FUNCTION]));
    }
    return true;
}

/* The text from the first of two columns to the last, as it stands in the row. */
static inline Str raw_span(const Row *row, int a, int b)
{
    const int first = a == NO_COLUMN || (b != NO_COLUMN && b < a) ? b : a, last = a > b ? a : b;
    if (last == NO_COLUMN)
        return STR("");
    return (Str){row->text + row->starts[first], row->starts[last + 1] - row->starts[first] - 1};
}

/* Copies the rows that are not a spreadsheet's totals. */
static bool drop_totals(const Row *rows, size_t *count, Row *kept)
{
    const RowLabels *labels = &((const Binding *)rows->header->binding)->labels;
    const Row *const end = rows + *count;
    for (*count = 0; rows < end; rows++) {
        const CellState state = row_unless_totals(rows, labels);
        if (state == CELL_BAD)
            return false;
        kept[*count] = *rows;
        *count += state == CELL_FILLED;
    }
    return true;
}

/* The rows share their source and run. */
static bool add_stretch(const LoopsPlan *plan, LoopsTally *tally, const Row *rows, size_t count)
{
    const int *column = ((const Binding *)rows->header->binding)->column;
    const Str source = row_text(rows, column[LOOP_SOURCE]);
    const bool all_loops = source.n && !is_totals_word(source);
    Row kept[ROW_BATCH];
    if (!all_loops && !drop_totals(rows, &count, kept))
        return false;
    tally->scratch.n = 0;
    key_add(&tally->scratch, source);
    key_add(&tally->scratch, row_text(rows, column[LOOP_RUN]));
    return !count || add_to_run(plan, tally, groups_at(&tally->runs, buf_str(&tally->scratch)),
                                all_loops ? rows : kept, count);
}

/* Rows come run by run, and source and run are neighbours, so one comparison tells a row's run. */
static bool add(Plan *plan, Tally *loops, const Row *rows, size_t count)
{
    LoopsTally *tally = loops;
    const int *column = ((const Binding *)rows->header->binding)->column;
    const int source = column[LOOP_SOURCE], name = column[LOOP_RUN];
    for (size_t first = 0, end; first < count; first = end) {
        const Str span = raw_span(&rows[first], source, name);
        for (end = first + 1; end < count && str_equal(raw_span(&rows[end], source, name), span);)
            end++;
        if (!add_stretch(plan, tally, rows + first, end - first))
            return false;
    }
    return true;
}

static bool merge_run(void *into, void *from)
{
    RunTally *sum = into, *part = from;
    if (!sum->groups.keys.count) {
        *sum = *part;
        *part = (RunTally){0};
        return true;
    }
    seen_loops_merge(&sum->seen, &part->seen);
    sum->pasted |= part->pasted;
    return groups_merge(&sum->groups, &part->groups, loop_totals_merge, NULL) &&
           detail_merge(&sum->detail, &part->detail);
}

static bool merge(Plan *plan, Tally *into, Tally *from)
{
    (void)plan;
    return groups_merge(&((LoopsTally *)into)->runs, &((LoopsTally *)from)->runs, merge_run, NULL);
}

static void discard(Plan *plan, Tally *loops)
{
    (void)plan;
    LoopsTally *tally = loops;
    for (size_t i = 0; i < tally->runs.keys.count; i++) {
        RunTally *run = groups_totals(&tally->runs, i);
        groups_free(&run->groups);
        detail_free(&run->detail);
        seen_loops_free(&run->seen);
    }
    groups_free(&tally->runs);
    buf_free(&tally->scratch);
    free(tally);
}

static bool check(Plan *plan, Names seen)
{
    return grouping_check(&((LoopsPlan *)plan)->grouping, seen);
}

static void finish(Plan *plan)
{
    grouping_free(&((LoopsPlan *)plan)->grouping);
    free(plan);
}

const Subject loops_subject = {
    .name = "loops",
    .kinds = {&loops_table, &loops_summary},
    .options = options,
    .option_count = COUNT_OF(options),
    .plan = plan_loops,
    .start = start,
    .bind = bind,
    .binding_size = sizeof(Binding),
    .add = add,
    .merge = merge,
    .print = loops_print,
    .discard = discard,
    .finish = finish,
    .check = check,
};
