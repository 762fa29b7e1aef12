/* Reads the rows of counters tables, of their summaries and of timer tables. */
#include "tools/flopsum/counters/counters.h"

static Wanted sizes[] = {{.name = STR_INIT("m")}, {.name = STR_INIT("n")}, {.name = STR_INIT("k")}};
const Grouping shape_grouping = {sizes, COUNT_OF(sizes)};

/* 13.0 is 13, however a data frame or a person spelt it. */
static Str spell_size(const Row *row, Str cell, Buf *scratch)
{
    uint64_t digits;
    int64_t size;
    Figure plain;
    if (short_count(cell, &digits) && *cell.p != '0')
        return cell;
    if (number_respell(cell, row->header->marks, &plain) != SPELT_NUMBER ||
        !parse_int64(figure_str(&plain), &size))
        return is_missing(cell) ? STR("") : cell;
    return str_of(buf_set(scratch, str_of(figure_count(size).text)));
}

/* DBCSR counts its untuned marks, and all that are not 0 are 1. */
static Str spell_mark(const Row *row, Str cell, Buf *scratch)
{
    cell = spell_size(row, cell, scratch);
    return cell.n && !str_is(cell, "0") ? STR("1") : cell;
}

static Str spell_word(const Row *row, Str cell, Buf *scratch)
{
    (void)row;
    scratch->n = 0;
    char *lower = buf_room(scratch, cell.n);
    for (size_t i = 0; i < cell.n; i++)
        lower[i] = to_lower(cell.p[i]);
    return (Str){lower, cell.n};
}

static bool bind_key(const Grouping *grouping, Header *header, KeyColumns *key)
{
    *key = grouping_bind(grouping, header);
    for (KeyColumn *column = key->columns; column < key->columns + key->count; column++) {
        const Str name = column->place.wanted->name;
        const int counter = names_find(NAMES(counter_columns), name);
        const bool size = counter >= COUNTER_M && counter <= COUNTER_K;
        const bool word = counter == COUNTER_KIND || counter == COUNTER_BACKEND;
        column->spell = size                         ? spell_size
                        : word                       ? spell_word
                        : counter == COUNTER_UNTUNED ? spell_mark
                                                     : NULL;
        if (column->place.index != NO_COLUMN)
            continue;
        if (header->kind == &counters_table && str_is_fold(name, "source")) {
            column->otherwise = str_of(header->source);
            column->place.wanted->found = true;
        }
        /* An empty cell would say "mixed shapes" or "unknown", so these cannot just be absent. */
        if (header->kind == &counters_summary && counters_plan.request->by &&
            grouping != &shape_grouping && (size || word))
            return fail_at(header->source, header->line,
                           "this summary has no column %.*s: make it with that column in --by",
                           STR_ARG(name));
    }
    return true;
}

bool counters_find_columns(Header *header)
{
    const Request *request = counters_plan.request;
    const bool timers = header->kind == &timers_table;
    CountersColumns *columns = header->binding;
    if (counters_plan.timers && !timers)
        return fail_at(header->source, header->line,
                       "holds counters, which have no timers: --%s reads CP2K logs",
                       request->scaling ? "scaling" : "timers");
    *columns = (CountersColumns){
        .routine = names_index(header->names, "routine"),
        .figures = summary_places(timers ? &timer_table : &products_table, header->names),
        .labels = row_labels(header->kind, header->names)};
    for (size_t i = 0; i < COUNTER_COLUMNS; i++)
        columns->at[i] = names_find(header->names, counter_columns[i]);
#pragma omp critical(table_runs)
    columns->run = arena_allocate(&counters_plan.table_runs, sizeof(TableRun));
    if (timers) /* so that the columns of --by count as found */
        grouping_bind(&request->grouping, header);
    return bind_key(timers ? &counters_plan.routines : &request->grouping, header, &columns->key) &&
           bind_key(&shape_grouping, header, &columns->shape);
}

static inline const int *places_in(const Row *row)
{
    return ((const CountersColumns *)row->header->binding)->at;
}

ALWAYS_INLINE bool need_counter(const Row *row, CounterColumn column, Wide *value)
{
    const CellState state = row_count(row, places_in(row)[column], value);
    return state == CELL_FILLED ||
           (state == CELL_MISSING &&
            row_fail(row, "%s is missing, and this row needs it", counter_columns[column].p));
}

/* The row's own for mixed-shape stacks; or else from the sizes, and checked against the row's. */
ALWAYS_INLINE bool read_flops(const Row *row, bool mixed, Wide matmuls, Wide *flops)
{
    const int *at = places_in(row);
    Wide unit = 2, size = 1, given;
    for (CounterColumn column = COUNTER_M; column <= COUNTER_K; column++) {
        if (mixed && !is_missing(row_text(row, at[column])))
            return row_reject(row, at[column], "but mixed-shape stacks have empty m, n and k");
        if (!mixed && !need_counter(row, column, &size))
            return false;
        if (size < 1 || size > INT32_MAX)
            return row_reject(row, at[column], "but a size runs from 1 to 2147483647");
        unit *= size;
    }
    if (mixed)
        return need_counter(row, COUNTER_FLOPS, flops);
    if (__builtin_mul_overflow(unit, matmuls, flops))
        return row_fail(row, "2 x m x n x k x matmuls overflows");
    const CellState state = row_count(row, at[COUNTER_FLOPS], &given);
    if (state == CELL_FILLED && given != *flops)
        return row_fail(row,
                        "flops is %s, but 2 x m x n x k x matmuls is %s: correct it, or leave it "
                        "empty if a spreadsheet has rounded it",
                        figure_count(given).text, figure_count(*flops).text);
    return state != CELL_BAD;
}

/* True for the one thread that sets it first. */
static inline bool raise_flag(atomic_bool *flag)
{
    return !*flag && !atomic_exchange(flag, true);
}

/* CELL_MISSING for a row of nothing. `work` has its back end. */
static inline CellState read_work(CountersTally *tally, const Row *row, bool mixed, ShapeRow *work)
{
    const int *at = places_in(row);
    TableRun *run = ((const CountersColumns *)row->header->binding)->run;
    Wide stacks, untuned;
    if (!need_counter(row, COUNTER_MATMULS, &work->matmuls) ||
        !read_flops(row, mixed, work->matmuls, &work->flops) ||
        row_count(row, at[COUNTER_UNTUNED], &untuned) == CELL_BAD)
        return CELL_BAD;
    const CellState state = row_count(row, at[COUNTER_STACKS], &stacks);
    if (state == CELL_BAD ||
        !add_checked(&tally->footer[FOOTER_STACKS][work->backend], stacks, "stacks") ||
        (mixed && !add_checked(&tally->footer[FOOTER_MIXED_MATMULS][work->backend], work->matmuls,
                               "matmuls")))
        return CELL_BAD;
    if (__builtin_mul_overflow(stacks, STACK_ONE, &work->stacks))
        return row_reject(row, at[COUNTER_STACKS], "which overflows");
    tally->flags |= HAS_SHAPES;
    if (mixed && !work->flops && !work->matmuls && !stacks)
        return CELL_MISSING;
    work->marks = (untuned ? UNTUNED : 0U) | (state == CELL_MISSING ? STACKS_UNKNOWN : 0U);
    tally->flags |= state == CELL_MISSING ? LOST_STACKS : 0;
    tally->working += work->flops && raise_flag(&run->working);
    if (!run->gpu && work->backend == BACKEND_ACC && work->matmuls)
        run->gpu = true;
    return CELL_FILLED;
}

static inline bool is_word(Str cell, Str word)
{
    return cell.n == word.n && (str_equal(cell, word) || str_equal_fold(cell, word));
}

/* Back ends may come in any order, so this does not branch on which it is. */
static inline bool find_backend(Str cell, Backend *backend)
{
    static const char names[PRINTED_BACKENDS][8] = {"blas", "smm", "acc"};
    if (cell.n - 3 > 1)
        return false;
    *backend = (Backend)(((*cell.p | ' ') == 's') + 2 * ((*cell.p | ' ') == 'a'));
    const uint64_t lower = first_bytes(cell.p, cell.n) | first_bytes("        ", cell.n);
    return lower == first_bytes(names[*backend], sizeof *names);
}

/* CELL_MISSING for a row that adds to no group. */
static inline CellState read_counter_row(CountersTally *tally, const Row *row, ShapeRow *work)
{
    const CountersColumns *columns = row->header->binding;
    const Str kind = row_text(row, columns->at[COUNTER_KIND]);
    const Str backend = row_text(row, columns->at[COUNTER_BACKEND]);
    const bool shape = is_word(kind, STR("shape")), mixed = is_word(kind, STR("inhomo"));
    if (is_word(kind, STR("gpu"))) {
        tally->flags |= HAS_GPU;
        columns->run->gpu = true;
        return CELL_MISSING;
    }
    if (!shape && !mixed && !is_word(kind, STR("maxrank")))
        return row_unless_totals(row, &columns->labels) != CELL_FILLED
                   ? CELL_MISSING
                   : row_reject(row, columns->at[COUNTER_KIND],
                                "which is not shape, inhomo, maxrank or gpu");
    if (!find_backend(backend, &work->backend))
        return row_reject(row, columns->at[COUNTER_BACKEND], "which is not blas, smm or acc");
    if (shape || mixed)
        return read_work(tally, row, mixed, work);
    tally->footer[FOOTER_MAXIMA][work->backend]++;
    tally->with_maxima += raise_flag(&columns->run->has_maxima);
    return need_counter(row, COUNTER_FLOPS, &work->flops) &&
                   add_checked(&tally->footer[FOOTER_MAX_FLOPS][work->backend], work->flops,
                               "flops max/rank")
               ? CELL_MISSING
               : CELL_BAD;
}

static void note_undecided(CountersTally *tally, Undecided more)
{
    Products *sum = groups_totals(more.groups, more.id);
    if (sum->undecided && tally->undecided[sum->undecided - 1].run == more.run) {
        tally->undecided[sum->undecided - 1].flops += more.flops;
        return;
    }
    RESERVE(tally->undecided, tally->undecided_capacity, tally->undecided_count + 1);
    tally->undecided[tally->undecided_count++] = more;
    sum->undecided = (uint32_t)tally->undecided_count;
}

void decide_fallbacks(CountersTally *tally)
{
    for (; tally->undecided_count; tally->undecided_count--) {
        const Undecided *entry = &tally->undecided[tally->undecided_count - 1];
        Products *sum = groups_totals(entry->groups, entry->id);
        if (entry->run->gpu)
            sum->fallback += entry->flops;
        else if (counters_plan.request->common.where.count)
            sum->marks |= FALLBACK_UNKNOWN; /* --where may have dropped the rows that show a GPU */
    }
}

static bool add_work(CountersTally *tally, Groups *groups, KeyColumns key, const Row *rows,
                     ShapeRow *work, size_t count)
{
    const TableRun *run = ((const CountersColumns *)rows->header->binding)->run;
    const bool gpu = run->gpu;
    uint32_t ids[ROW_BATCH];
    groups_of_rows(groups, key, rows, count, ids);
    for (size_t i = 0; i < count; i++) {
        Products *sum = groups_totals(groups, ids[i]);
        const bool on_cpu = work[i].backend != BACKEND_ACC;
        work[i].fell_back = on_cpu & gpu;
        note_place(sum, tally->base.file, rows[i].line);
        if (!add_shape_row(sum, &work[i]))
            return false;
        if (!gpu && on_cpu && work[i].flops)
            note_undecided(tally, (Undecided){run, groups, ids[i], work[i].flops});
    }
    return true;
}

static bool add_counter_rows(CountersTally *tally, const Row *rows, size_t count)
{
    const CountersColumns *columns = rows->header->binding;
    Row kept[ROW_BATCH];
    ShapeRow work[ROW_BATCH];
    size_t n = 0;
    for (size_t i = 0; i < count; i++) {
        const CellState state = read_counter_row(tally, &rows[i], &work[n]);
        if (state == CELL_BAD)
            return false;
        kept[n] = rows[i];
        n += state == CELL_FILLED;
    }
    return !n || (add_work(tally, &tally->base.groups, columns->key, kept, work, n) &&
                  (!counters_plan.shapes_apart ||
                   add_work(tally, &tally->shapes, columns->shape, kept, work, n)));
}

static void *group_of(Groups *groups, KeyColumns key, const Row *row)
{
    uint32_t id;
    groups_of_rows(groups, key, row, 1, &id);
    return groups_totals(groups, id);
}

static bool add_summary_row(CountersTally *tally, const Row *row)
{
    const CountersColumns *columns = row->header->binding;
    const int *at = columns->at;
    const bool sized =
        at[COUNTER_M] != NO_COLUMN && at[COUNTER_N] != NO_COLUMN && at[COUNTER_K] != NO_COLUMN;
    const bool mixed = sized && is_missing(row_text(row, at[COUNTER_M]));
    Products part;
    Wide flops, matmuls;
    if (!need_counter(row, COUNTER_FLOPS, &flops) ||
        !need_counter(row, COUNTER_MATMULS, &matmuls) ||
        !products_read(&columns->figures, row, &part) ||
        (sized && !read_flops(row, mixed, matmuls, &flops)))
        return false;
    tally->flags |= (sized ? HAS_SHAPES : HAS_SHAPELESS) | LOST_STACKS | LOST_MAXIMA |
                    (part.fallback || part.on[BACKEND_ACC] ? HAS_GPU : 0U);
    size_t sole = 0;
    while (sole < BACKEND_UNKNOWN && part.on[sole] != part.flops)
        sole++;
    Products *sum = group_of(&tally->base.groups, columns->key, row);
    note_place(sum, tally->base.file, row->line);
    return totals_merge(&products_table, sum, &part) &&
           add_checked(&tally->footer[FOOTER_MIXED_MATMULS][sole], mixed ? matmuls : 0,
                       "matmuls") &&
           (!counters_plan.shapes_apart ||
            totals_merge(&products_table, group_of(&tally->shapes, columns->shape, row), &part));
}

static bool add_timer_row(CountersTally *tally, const Row *row)
{
    const CountersColumns *columns = row->header->binding;
    Timer timer;
    Wide partial;
    if (!totals_read(&timer_table, &columns->figures, row, &timer) ||
        row_count(row, columns->figures.at[TIMER_PARTIAL], &partial) == CELL_BAD)
        return false;
    /* Only --total writes no routine, and it fills only self_s. */
    if (!row_text(row, columns->routine).n && !(timer.marks & MARK(TIMER_TOTAL)))
        return row_fail(row, "routine is missing: delete the row if it holds totals");
    timer.runs += !timer.runs;
    timer.marks = (timer.marks & ~MARK(TIMER_RUNS)) | (partial ? MARK(TIMER_PARTIAL) : 0);
    return totals_merge(&timer_table, group_of(&tally->timers, columns->key, row), &timer);
}

bool counters_add_rows(struct Tally *base, const Row *rows, size_t count)
{
    CountersTally *tally = counters_of(base);
    const TableKind *kind = rows->header->kind;
    const RowLabels *labels = &((const CountersColumns *)rows->header->binding)->labels;
    tally->flags |= kind == &timers_table ? HAS_TIMER_TABLES : HAS_TABLES;
    if (kind == &counters_table)
        return add_counter_rows(tally, rows, count);
    for (const Row *row = rows; row < rows + count; row++) {
        const CellState state = row_unless_totals(row, labels);
        if (state == CELL_BAD ||
            (state == CELL_FILLED &&
             !(kind == &timers_table ? add_timer_row : add_summary_row)(tally, row)))
            return false;
    }
    return true;
}
