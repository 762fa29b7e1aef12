/* Reads the rows of counters tables and of timer tables. */
#include "tools/flopsum/counters/tables.h"

#include "lib/tables/totals.h"

static void find_columns(const Header *header, const Str *names, size_t count, int *columns)
{
    for (size_t i = 0; i < count; i++)
        columns[i] = names_find(header->names, names[i]);
}

/* An empty cell would say "mixed shapes" or "unknown", so these columns cannot just be absent. */
static bool check_summary_key(const CountersPlan *plan, const Header *header)
{
    for (size_t i = 0; plan->request->by && i < plan->grouping.count; i++) {
        const Str name = plan->grouping.columns[i].name;
        if (str_among(name, "m n k kind backend") && names_find(header->names, name) == NO_COLUMN)
            return fail_at(header->source, header->line,
                           "this summary has no column %.*s: make it with that column in --by",
                           STR_ARG(name));
    }
    return true;
}

bool counters_bind(Plan *counters_plan, Header *header)
{
    CountersPlan *plan = counters_plan;
    Binding *binding = header->binding;
    find_columns(header, counter_columns, COUNTER_COLUMNS, binding->counter);
    find_columns(header, summary_columns, SUMMARY_COLUMNS, binding->summary);
    find_columns(header, timer_columns, TIMER_FIGURES, binding->timer);
    binding->routine = names_index(header->names, "routine");
    binding->partial = names_index(header->names, "partial");
    binding->kind = header->kind;
    const bool timers = binding->kind == &timers_table;
    binding->key = grouping_bind(timers ? &plan->routines : &plan->grouping, header);
    binding->shape = grouping_bind(&plan->shape, header);
    binding->source = SIZE_MAX;
    for (size_t i = 0; binding->kind == &counters_table && i < binding->key.count; i++) {
        const Place place = binding->key.columns[i].place;
        if (place.index == NO_COLUMN && str_is_fold(place.wanted->name, "source")) {
            binding->source = i;
            place.wanted->found = true;
        }
    }
    *(timers ? &plan->saw_timers : &plan->saw_counters) = true;
    if (plan->timers && !timers)
        return fail_at(header->source, header->line,
                       "holds counters, which have no timers: --timers reads CP2K logs");
    return binding->kind != &counters_summary || check_summary_key(plan, header);
}

static inline bool is_plain_size(Str cell)
{
    bool plain = cell.n && *cell.p != '0';
    for (size_t i = 0; i < cell.n; i++)
        plain &= is_digit(cell.p[i]);
    return plain;
}

/* As key_of_row(), but 13.0 is 13 and SMM is smm, however a data frame or a person spelt them.
 * DBCSR counts its untuned marks, and all that are not 0 are 1. */
static void add_key(Buf *key, const Adding *adding, KeyColumns columns)
{
    Buf *scratch = &adding->tally->groups.scratch;
    for (size_t i = 0; i < columns.count; i++) {
        const int column = columns.columns[i].place.index;
        CounterColumn which = COUNTER_KIND;
        while (which <= COUNTER_BACKEND && adding->binding->counter[which] != column)
            which++;
        Wide size;
        if (i == adding->binding->source && columns.columns == adding->binding->key.columns) {
            key_add(key, str_of(adding->row->header->source));
        } else if (column != NO_COLUMN && column == adding->binding->counter[COUNTER_UNTUNED] &&
                   row_count(adding->row, column, &size) == CELL_FILLED) {
            key_add(key, size ? STR("1") : STR("0"));
        } else if (column == NO_COLUMN || which > COUNTER_BACKEND) {
            key_of_row(key, (KeyColumns){&columns.columns[i], 1}, adding->row, scratch);
        } else if (which == COUNTER_KIND || which == COUNTER_BACKEND) {
            buf_set(scratch, row_text(adding->row, column));
            for (size_t at = 0; at < scratch->n; at++)
                scratch->p[at] = to_lower(scratch->p[at]);
            key_add(key, buf_str(scratch));
        } else if (is_plain_size(row_text(adding->row, column))) {
            key_add(key, row_text(adding->row, column));
        } else if (row_count(adding->row, column, &size) == CELL_FILLED) {
            const Figure plain = figure_count(size);
            key_add(key, figure_str(&plain));
        } else {
            key_add(key, STR(""));
        }
    }
}

bool add_row_products(const Adding *adding, Products *products)
{
    CountersTally *tally = adding->tally;
    Buf *keys = &tally->groups.batch;
    keys->n = 0;
    add_key(keys, adding, adding->binding->key);
    const size_t size = keys->n;
    if (adding->plan->shapes_apart)
        add_key(keys, adding, adding->binding->shape);
    products->file = tally->file;
    products->line = adding->row->line;
    return add_products(adding->plan, tally, str_head(buf_str(keys), size),
                        str_from(buf_str(keys), size), products);
}

static bool need_count(const Row *row, int column, Str name, Wide *value)
{
    const CellState state = row_count(row, column, value);
    return state == CELL_FILLED ||
           (state == CELL_MISSING && row_fail(row, "%s is missing, and this row needs it", name.p));
}

bool need_counter(const Adding *adding, CounterColumn column, Wide *value)
{
    return need_count(adding->row, adding->binding->counter[column], counter_columns[column],
                      value);
}

/* 2mnk, from sizes that must all be there. */
static bool read_unit(const Adding *adding, Wide *unit)
{
    *unit = 2;
    for (CounterColumn column = COUNTER_M; column <= COUNTER_K; column++) {
        Wide size;
        if (!need_counter(adding, column, &size))
            return false;
        if (size < 1 || size > INT32_MAX)
            return row_reject(adding->row, adding->binding->counter[column],
                              "but a size runs from 1 to 2147483647");
        *unit *= size;
    }
    return true;
}

bool check_no_sizes(const Adding *adding)
{
    for (CounterColumn column = COUNTER_M; column <= COUNTER_K; column++)
        if (!is_missing(row_text(adding->row, adding->binding->counter[column])))
            return row_reject(adding->row, adding->binding->counter[column],
                              "but mixed-shape stacks have empty m, n and k");
    return true;
}

bool read_shape_flops(const Adding *adding, Products *products)
{
    const Row *row = adding->row;
    const int column = adding->binding->counter[COUNTER_FLOPS];
    Wide unit, given;
    if (!read_unit(adding, &unit))
        return false;
    if (__builtin_mul_overflow(unit, products->matmuls, &products->flops))
        return row_fail(row, "2 x m x n x k x matmuls overflows");
    const CellState state = row_count(row, column, &given);
    if (state == CELL_FILLED && given != products->flops)
        return row_fail(row,
                        "flops is %s, but 2 x m x n x k x matmuls is %s: correct it, or leave it "
                        "empty if a spreadsheet has rounded it",
                        figure_count(given).text, figure_count(products->flops).text);
    return state != CELL_BAD;
}

static bool add_work_row(const Adding *adding, Backend backend, bool mixed)
{
    const int *columns = adding->binding->counter;
    CountersTally *tally = adding->tally;
    Products products = {0};
    Wide stacks, untuned;
    if (!need_counter(adding, COUNTER_MATMULS, &products.matmuls) ||
        !(mixed ? check_no_sizes(adding) && need_counter(adding, COUNTER_FLOPS, &products.flops)
                : read_shape_flops(adding, &products)) ||
        row_count(adding->row, columns[COUNTER_UNTUNED], &untuned) == CELL_BAD)
        return false;
    const CellState state = row_count(adding->row, columns[COUNTER_STACKS], &stacks);
    if (state == CELL_BAD)
        return false;
    if (__builtin_mul_overflow(stacks, STACK_ONE, &products.stacks))
        return row_reject(adding->row, columns[COUNTER_STACKS], "which overflows");
    products.stacks_unknown = state == CELL_MISSING;
    products.on[backend] = products.flops;
    products.undecided = cpu_flops(&products);
    products.untuned = untuned ? UNTUNED_YES : UNTUNED_NO;
    products.untuned_flops = untuned ? products.on[BACKEND_ACC] : 0;
    tally->has_shapes = true;
    tally->gpu_in_file |= backend == BACKEND_ACC && products.matmuls;
    if (mixed && !products.flops && !products.matmuls && !stacks)
        return true;
    if (!add_row_products(adding, &products))
        return false;
    tally->footer.mixed_matmuls[backend] += mixed ? products.matmuls : 0;
    tally->footer.stacks[backend] += stacks;
    tally->footer.stacks_lost |= products.stacks_unknown;
    return true;
}

static bool add_counter_row(const Adding *adding)
{
    const Row *row = adding->row;
    const int *columns = adding->binding->counter;
    CountersTally *tally = adding->tally;
    const Str kind = row_text(row, columns[COUNTER_KIND]);
    if (str_is_fold(kind, "gpu"))
        return tally->gpu = tally->gpu_in_file = true;
    const bool shape = str_is_fold(kind, "shape"), mixed = str_is_fold(kind, "inhomo");
    if (!shape && !mixed && !str_is_fold(kind, "maxrank"))
        return row_reject(row, columns[COUNTER_KIND], "which is not shape, inhomo, maxrank or gpu");
    Backend backend = BACKEND_BLAS;
    while (!str_equal_fold(row_text(row, columns[COUNTER_BACKEND]), backend_names[backend]))
        if (++backend == PRINTED_BACKENDS)
            return row_reject(row, columns[COUNTER_BACKEND], "which is not blas, smm or acc");
    if (shape || mixed)
        return add_work_row(adding, backend, mixed);
    Wide flops;
    tally->footer.maxima[backend]++;
    return need_counter(adding, COUNTER_FLOPS, &flops) &&
           add_checked(&tally->footer.max_flops[backend], flops, "flops max/rank");
}

static bool add_timer_row(const Adding *adding)
{
    const Row *row = adding->row;
    const Binding *binding = adding->binding;
    Timer timer = {0};
    Wide partial;
    for (size_t i = 0; i < TIMER_FIGURES; i++) {
        const int column = binding->timer[i];
        const CellState state = i < TIMES ? row_scaled(row, column, FIXED_PLACES, &timer.figure[i])
                                          : row_count(row, column, &timer.figure[i]);
        if (state == CELL_BAD)
            return false;
        if (timer.figure[i] < 0)
            return row_reject(row, column, "but a time cannot be negative");
        if (i >= TIMES && timer.figure[i] > INT64_MAX)
            return row_reject(row, column, "which is too large");
        timer.unknown[i] = state == CELL_MISSING && i != TIMER_RUNS;
    }
    timer.figure[TIMER_RUNS] += !timer.figure[TIMER_RUNS];
    if (row_count(row, binding->partial, &partial) == CELL_BAD)
        return false;
    timer.partial = partial != 0;
    Groups *timers = &adding->tally->timers;
    timers->batch.n = 0;
    key_of_row(&timers->batch, binding->key, row, &timers->scratch);
    return add_timer(adding->tally, buf_str(&timers->batch), &timer);
}

/* By its label, or by figures beside an empty cell that flopsum always fills for them. */
static bool is_totals_row(const Binding *binding, const Row *row)
{
    const int basis = binding->summary[SUMMARY_BASIS];
    if (is_totals_word(row_text(row, 0)))
        return true;
    if (binding->kind == &timers_table)
        return !row_text(row, binding->routine).n && row_text(row, binding->timer[TIME_TOTAL]).n;
    return basis != NO_COLUMN && !row_text(row, basis).n;
}

bool counters_add_rows(Plan *plan, Tally *counters, const Row *rows, size_t count)
{
    CountersTally *tally = counters;
    const Binding *binding = rows->header->binding;
    bool (*const add)(const Adding *) = binding->kind == &counters_table ? add_counter_row
                                        : binding->kind == &timers_table ? add_timer_row
                                                                         : add_summary_row;
    if (tally->header_line && tally->header_line != rows->header->line && add == add_counter_row)
        settle_file(plan, tally);
    tally->header_line = rows->header->line;
    *(add == add_timer_row ? &tally->has_timer_tables : &tally->has_tables) = true;
    for (size_t i = 0; i < count; i++) {
        if (is_totals_row(binding, &rows[i]))
            return row_fail(&rows[i], "a row of totals would count everything twice: delete it");
        if (!add(&(Adding){plan, tally, binding, &rows[i]}))
            return false;
    }
    return true;
}
