/* Adds up loops tables, and flopsum's own summaries of them. */
#include "lib/tables/totals.h"
#include "tools/flopsum/loops/loops.h"

typedef struct {
    KeyColumns key;
    int at[LOOP_COLUMNS], advice, processes;
    Place flops, model, time_basis, scaled;
    SummaryPlaces summary;
    RowLabels labels;
    Str profile; /* see profile_name() */
} LoopColumns;

typedef struct {
    struct Tally runs;
    Buf scratch;
    Buf module; /* of the last row, and whose it is */
    CodeOwner owner;
} LoopsTally;

static const Request *request;
static bool raw_names, detailed;
static Wanted flops = {.name = STR_INIT("flops")}, model = {.name = STR_INIT("model")},
              time_basis = {.name = STR_INIT("time_basis")}, scaled = {.option = "--scaling"};

static const Option options[] = {
    {"raw-names", 0, NULL, set_flag, &raw_names,
     "loops: keep f.omp_outlined.2 and the like apart from f"},
};

static void prepare(Request *given)
{
    static const Str run_key[] = {STR_INIT("source"), STR_INIT("run")};
    request = given;
    detailed = (wants_report(request) || request->scaling) && !request->baseline.count;
    scaled.name = str_of(request->scaling ? request->scaling : "threads");
    Grouping *grouping = &given->grouping;
    const size_t asked = grouping->count;
    grouping->count = 0;
    for (size_t i = 0; i < asked; i++)
        if (names_find(NAMES(run_key), grouping->columns[i].name) == NO_COLUMN)
            memmove(&grouping->columns[grouping->count++], &grouping->columns[i], sizeof(Wanted));
}

static Str function_key(const Row *row, Str function, Buf *scratch)
{
    const LoopColumns *columns = row->header->binding;
    return function.n && is_letter(*function.p)
               ? function
               : function_or_module(function, row_text(row, columns->at[LOOP_MODULE]), scratch);
}

static bool find_columns(Header *header)
{
    const Names names = header->names;
    LoopColumns *columns = header->binding;
    if (names_index(names, "source_function") != NO_COLUMN &&
        names_index(names, "function") == NO_COLUMN)
        return fail_at(header->source, header->line,
                       "this is MAQAO's own table: read it with loopfilt FILE | flopsum");
    *columns = (LoopColumns){.key = grouping_bind(&request->grouping, header),
                             .advice = names_index(names, "advice"),
                             .processes = names_index(names, "processes"),
                             .flops = place_of(&flops, names),
                             .model = place_of(&model, names),
                             .time_basis = place_of(&time_basis, names),
                             .scaled = place_of(&scaled, names),
                             .summary = summary_places(&loop_figures, names),
                             .labels = row_labels(header->kind, names)};
    /* Summaries are there to be merged. */
    if (header->kind == &loops_table)
        columns->profile =
            profile_name(header, request->common.file_count > 1 || request->baseline.count > 1);
    for (size_t i = 0; i < LOOP_COLUMNS; i++)
        columns->at[i] = names_find(names, loop_columns[i]);
    for (size_t i = 0; !raw_names && i < columns->key.count; i++)
        if (str_is_fold(request->grouping.columns[i].name, "function") &&
            !columns->key.columns[i].place.in_extra)
            columns->key.columns[i].spell = function_key;
    return true;
}

/* One of a group's sums. */
typedef struct {
    LoopTotals *totals;
    size_t figure;
    int64_t *sum;
} Sum;

ALWAYS_INLINE bool add_to(Sum to, int64_t more)
{
    to.totals->marks |= MARK(to.figure);
    return !__builtin_add_overflow(*to.sum, more, to.sum) ||
           fail("a total of the loops' shares or seconds overflows: it is past 9 billion");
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
ALWAYS_INLINE bool add_cell(Sum to, const Row *row, int column, double *figure)
{
    Decimal value;
    Wide fixed;
    const CellState state = row_decimal(row, column, &value);
    *figure = NAN;
    if (state != CELL_FILLED)
        return state == CELL_MISSING;
    if (value.digits < 0)
        return row_reject(row, column, "which cannot be negative") != CELL_BAD;
    if (!decimal_scale(value, FIXED_PLACES, &fixed) || fixed != (int64_t)fixed)
        return row_reject(row, column, "which is too large") != CELL_BAD;
    *figure = decimal_double(value);
    return add_to(to, (int64_t)fixed);
}

/* Adds a figure that was worked out from the cell in `column`. */
ALWAYS_INLINE bool add_derived(Sum to, const Row *row, int column, double figure)
{
    Fixed fixed;
    if (isnan(figure))
        return true;
    if (!fixed_from_double(figure, &fixed) || fixed != (int64_t)fixed)
        return row_reject(row, column, "which is out of range") != CELL_BAD;
    return add_to(to, (int64_t)fixed);
}

/* The mean ratio is weighted by the coverage in `weight_column`. */
ALWAYS_INLINE bool add_vec_ratio(LoopTotals *totals, const Row *row, int weight_column)
{
    const int column = ((const LoopColumns *)row->header->binding)->at[LOOP_VEC_RATIO_PCT];
    double ratio, weight;
    if (!read_figure(row, column, &ratio))
        return false;
    return isnan(ratio) || (add_cell((Sum){totals, FIGURE_VEC_COVERAGE, &totals->vec_coverage}, row,
                                     weight_column, &weight) &&
                            add_derived((Sum){totals, FIGURE_VEC_WEIGHTED, &totals->vec_weighted},
                                        row, column, weight * ratio));
}

static bool add_flops(LoopTotals *totals, const Row *row, Place place, Buf *scratch)
{
    Decimal value;
    Wide count = 0;
    const CellState state =
        !place.in_extra ? row_scaled(row, place.index, 0, &count)
        : decimal_parse(place_value(place, row_text(row, place.index), scratch), &value) &&
                decimal_scale(value, 0, &count)
            ? CELL_FILLED
            : CELL_MISSING;
    totals->marks |= state == CELL_FILLED ? MARK(FIGURE_FLOPS) : 0;
    return state != CELL_BAD && add_checked(&totals->flops, count, "flops");
}

static bool add_summary(Run *run, LoopTotals *totals, const Row *row)
{
    const LoopColumns *columns = row->header->binding;
    const int *at = columns->summary.at;
    LoopTotals more;
    if (!totals_read(&loop_figures, &columns->summary, row, &more))
        return false;
    /* A summary of pasted profiles has savings, and withholds their speed-ups. */
    for (size_t i = 0; i < REMEDY_COUNT; i++)
        run->pasted |= !isnan(gain_app_speedup(totals_figure(&more, saved_figure(i)))) &&
                       at[saved_figure(i) + 1] != NO_COLUMN &&
                       !row_text(row, at[saved_figure(i) + 1]).n;
    run->detail.summarised = true;
    more.vec_coverage = 0;
    return add_vec_ratio(
               &more, row,
               at[at[FIGURE_VEC_COVERAGE] == NO_COLUMN ? FIGURE_COVERAGE : FIGURE_VEC_COVERAGE]) &&
           totals_merge(&loop_figures, totals, &more);
}

ALWAYS_INLINE bool add_loop(LoopTotals *totals, const Row *row, HotLoop *loop, Buf *scratch)
{
    const LoopColumns *columns = row->header->binding;
    const int *at = columns->at;
    totals->loops++;
    if (!add_cell((Sum){totals, FIGURE_COVERAGE, &totals->coverage}, row, at[LOOP_COVERAGE_PCT],
                  &loop->coverage_pct) ||
        !add_cell((Sum){totals, FIGURE_TIME, &totals->time}, row, at[LOOP_TIME_S], &loop->time_s) ||
        (row_text(row, columns->flops.index).n && !add_flops(totals, row, columns->flops, scratch)))
        return false;
#pragma GCC unroll 4
    for (size_t i = 0; i < REMEDY_COUNT; i++) {
        const int column = at[LOOP_SPEEDUP_NO_SCALAR_INT + i];
        double speedup;
        if (!read_figure(row, column, &speedup))
            return false;
        loop->saved_pct[i] = gain_saved_pct(loop->coverage_pct, speedup);
        if (!add_derived((Sum){totals, saved_figure(i), &totals->saved[i]}, row, column,
                         loop->saved_pct[i]))
            return false;
    }
    return add_vec_ratio(totals, row, at[LOOP_COVERAGE_PCT]);
}

static bool add_share(LoopTotals *totals, const Row *row, double coverage_pct, double seconds)
{
    const int *at = ((const LoopColumns *)row->header->binding)->at;
    totals->loops++;
    return add_derived((Sum){totals, FIGURE_COVERAGE, &totals->coverage}, row,
                       at[LOOP_COVERAGE_PCT], coverage_pct) &&
           add_derived((Sum){totals, FIGURE_TIME, &totals->time}, row, 0, seconds);
}

static bool add_one_thread(Groups *functions, const Row *row, double coverage_pct, Buf *scratch)
{
    const int *at = ((const LoopColumns *)row->header->binding)->at;
    const Str function = function_key(row, row_text(row, at[LOOP_FUNCTION]), scratch);
    double seconds;
    functions->scratch.n = 0;
    key_add(&functions->scratch, raw_names ? function : function_parent(function));
    return read_figure(row, at[LOOP_MAX_THREAD_TIME_S], &seconds) &&
           add_share(groups_at(functions, buf_str(&functions->scratch)), row, coverage_pct,
                     seconds);
}

static Str cell_at(const Row *row, Place place, Buf *scratch)
{
    return place_value(place, row_text(row, place.index), scratch);
}

/* What all rows of a run have in common is read from the first loop and the first row alone. */
static void note_run(RunDetail *detail, const Row *row, Buf *scratch)
{
    const LoopColumns *columns = row->header->binding;
    detail->own_model |= str_is(cell_at(row, columns->model, scratch), "flopkit");
    detail->cpu_seconds |= str_is(cell_at(row, columns->time_basis, scratch), "cpu");
    if (!detail->scaled.n)
        buf_add(&detail->scaled, cell_at(row, columns->scaled, scratch));
}

static bool add_detail(LoopsTally *tally, RunDetail *detail, const Row *row, const HotLoop *loop)
{
    const LoopColumns *columns = row->header->binding;
    const int *at = columns->at;
    const Str module = row_text(row, at[LOOP_MODULE]), line = row_text(row, at[LOOP_LINE_FIRST]);
    if (!str_equal(module, buf_str(&tally->module))) {
        buf_set(&tally->module, module);
        tally->owner = module_owner(module);
    }
    CodeOwner owner = tally->owner;
    const bool of_loop = is_loop(row_text(row, at[LOOP_ID]), line);
    if (of_loop) {
        const int texts[HOT_TEXTS] = {at[LOOP_ID], at[LOOP_FUNCTION], at[LOOP_FILE],
                                      at[LOOP_LINE_FIRST], columns->advice};
        HotLoop *hot = detail_admit(detail, loop);
        for (size_t i = 0; hot && i < HOT_TEXTS; i++)
            key_add(&hot->texts, i == HOT_FUNCTION
                                     ? function_key(row, row_text(row, texts[i]), &tally->scratch)
                                     : row_text(row, texts[i]));
        if (!detail->loops++)
            note_run(detail, row, &tally->scratch);
        detail->unplaced_loops += !line.n && owner == CODE_APPLICATION;
    } else {
        owner = code_owner(module, row_text(row, at[LOOP_FUNCTION]));
    }
    if (owner == CODE_APPLICATION)
        detail_note_program(detail, module, loop->coverage_pct);
    detail_add_savings(detail, loop);
    double threads, processes;
    if (!add_share(&detail->owned[owner], row, loop->coverage_pct, loop->time_s) ||
        !read_figure(row, at[LOOP_THREADS], &threads) ||
        !read_figure(row, columns->processes, &processes))
        return false;
    detail->most_threads = threads > detail->most_threads ? threads : detail->most_threads;
    detail->most_processes =
        processes > detail->most_processes ? processes : detail->most_processes;
    /* A thread that waits in a runtime is not working alone. */
    if ((!is_one_thread(threads) && threads != processes) || owner == CODE_OPENMP ||
        owner == CODE_MPI)
        return true;
    detail->serial_functions |= !of_loop;
    return add_one_thread(is_one_thread(threads) ? &detail->one_thread : &detail->one_thread_each,
                          row, loop->coverage_pct, &tally->scratch);
}

/* The rows are all of one run. */
static bool add_to_run(LoopsTally *tally, Run *run, const Row *rows, size_t count)
{
    const LoopColumns *columns = rows->header->binding;
    const int *at = columns->at;
    uint32_t groups[ROW_BATCH];
    HotLoop loop = {.file = tally->runs.file};
    if (!run->groups.size) {
        run->groups.size = run->detail.one_thread.size = run->detail.one_thread_each.size =
            sizeof(LoopTotals);
        note_run(&run->detail, rows, &tally->scratch);
    }
    groups_of_rows(&run->groups, columns->key, rows, count, groups);
    for (size_t i = 0; i < count; i++) {
        const Row *row = &rows[i];
        LoopTotals *totals = groups_totals(&run->groups, groups[i]);
        if (rows->header->kind == &loops_summary) {
            if (!add_summary(run, totals, row))
                return false;
            continue;
        }
        loop.line = row->line;
        if (!add_loop(totals, row, &loop, &tally->scratch) ||
            (detailed && !add_detail(tally, &run->detail, row, &loop)))
            return false;
        if (loop.coverage_pct >= SEEN_LEAST_PCT && !seen_loops_full(&run->seen))
            seen_loops_add(&run->seen, row_text(row, at[LOOP_ID]), row_text(row, at[LOOP_MODULE]),
                           row_text(row, at[LOOP_FUNCTION]));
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
    const RowLabels *labels = &((const LoopColumns *)rows->header->binding)->labels;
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
static bool add_stretch(LoopsTally *tally, const Row *rows, size_t count)
{
    const LoopColumns *columns = rows->header->binding;
    const Str source = row_text(rows, columns->at[LOOP_SOURCE]);
    const bool all_loops = source.n && !is_totals_word(source);
    Row kept[ROW_BATCH];
    if (!all_loops && !drop_totals(rows, &count, kept))
        return false;
    tally->scratch.n = 0;
    key_add(&tally->scratch,
            columns->profile.n && !source_is_named(source) ? columns->profile : source);
    key_add(&tally->scratch, row_text(rows, columns->at[LOOP_RUN]));
    return !count || add_to_run(tally, groups_at(&tally->runs.groups, buf_str(&tally->scratch)),
                                all_loops ? rows : kept, count);
}

/* Rows come run by run, and source and run are neighbours, so one comparison tells a row's run. */
static bool add_rows(struct Tally *tally, const Row *rows, size_t count)
{
    const int *at = ((const LoopColumns *)rows->header->binding)->at;
    const int source = at[LOOP_SOURCE], name = at[LOOP_RUN];
    for (size_t first = 0, end; first < count; first = end) {
        const Str span = raw_span(&rows[first], source, name);
        for (end = first + 1; end < count && str_equal(raw_span(&rows[end], source, name), span);)
            end++;
        if (!add_stretch((LoopsTally *)tally, rows + first, end - first))
            return false;
    }
    return true;
}

static bool merge_run(void *into, void *from)
{
    Run *sum = into, *part = from;
    if (!sum->groups.size) {
        *sum = *part;
        *part = (Run){0};
        return true;
    }
    seen_loops_merge(&sum->seen, &part->seen);
    sum->pasted |= part->pasted;
    return summary_merge(&loop_figures, &sum->groups, &part->groups) &&
           detail_merge(&sum->detail, &part->detail);
}

static bool absorb(struct Tally *into, struct Tally *from)
{
    return groups_merge(&into->groups, &from->groups, merge_run, NULL);
}

static void release(struct Tally *tally)
{
    for (size_t i = 0; i < groups_count(&tally->groups); i++) {
        Run *run = groups_totals(&tally->groups, i);
        groups_free(&run->groups);
        detail_free(&run->detail);
        seen_loops_free(&run->seen);
    }
    buf_free(&((LoopsTally *)tally)->scratch);
    buf_free(&((LoopsTally *)tally)->module);
}

static void answer(struct Tally *tally, struct Tally *baseline, Output *output)
{
    Runs now = {.request = request, .folded = !raw_names}, old = now;
    if ((request->scaling && !wanted_check(&scaled, request->seen)) || !runs_finish(&now, tally))
        return;
    if (!baseline)
        print_loops(&now, output);
    else if (runs_finish(&old, baseline))
        print_loops_comparison(&old, &now, output);
}

const Subject loops_subject = {
    .name = "loops",
    .kinds = {&loops_table, &loops_summary},
    .run_per_header = &loops_table,
    .options = options,
    .option_count = COUNT_OF(options),
    .scales = true,
    .default_by = "function",
    .binding_size = sizeof(LoopColumns),
    .tally_size = sizeof(LoopsTally),
    .totals_size = sizeof(Run),
    .prepare = prepare,
    .find_columns = find_columns,
    .add_rows = add_rows,
    .absorb = absorb,
    .release = release,
    .answer = answer,
};
