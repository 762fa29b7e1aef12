#include "lib/tables/cases.h"

#include "lib/base/date.h"
#include "lib/base/short_figure.h"

#define S STR_INIT
// clang-format off
const Str case_columns[CASE_COLUMNS] = {
    S("function"), S("type"), S("m"), S("n"), S("k"), S("batch"),
    S("uplo"), S("trans_a"), S("trans_b"), S("side"), S("diag"),

    S("machine"), S("device"), S("source"), S("impl"), S("isa"), S("kernel"), S("backend"),

    S("name"), S("matrix"), S("grid"), S("nnz"), S("level"), S("threads"), S("cache"),
    S("kl"), S("ku"), S("nrhs"), S("lda"), S("ldb"), S("ldc"), S("ldd"), S("incx"), S("incy"),
    S("alpha"), S("beta"), S("stride_a"), S("stride_b"), S("stride_c"), S("stride_d"),
    S("stride_x"), S("stride_y"), S("stride_scale"),
    S("b_type"), S("c_type"), S("d_type"), S("compute_type"), S("accum"), S("algo"),
    S("activation_type"), S("bias_vector"), S("grouped_gemm"), S("scale_a"), S("scale_b"),
    S("split_k_slices"), S("layout"), S("trans"), S("nb"), S("ib"), S("p"), S("q"), S("la"),
    S("origin"), S("target"), S("jobz"), S("jobu"), S("range"), S("ngpu"), S("ranks"), S("nodes"),
    S("size"),
};
// clang-format on

/* What our readers pass on about how a producer took a timing, and what else came of it. A name
 * that ends in _ is a prefix. In a table with no `producer`, these are columns like any other. */
static const char outcomes[] =
    "time_step_us samples iters cold_iters hot_iters iterations num_times spread_pct setup_us cv "
    "rel_iqr avg_time_s max_time_s real_time cpu_time time_unit cpu_us cpu_gflops residual atol "
    "rtol bytes_per_second items_per_second flops_per_second error_occurred error_message "
    "skip_message problem disposition run_status solution_name kernel_name "
    "n_is_estimate norm_error norm_error_ residual_ gups mean_us min_us skipped counted_ avg_ "
    "log_flops median_ lowest_ bench_ counter_";

typedef struct NameUse {
    uint8_t column; /* as in CaseCell */
    enum { ALWAYS, UNLESS_PRODUCED, NEVER } kept;
    bool is_text; /* a commit 1234e56 is no number */
    Str name;     /* as --match spells it, if it names the column; else empty */
} NameUse;

typedef struct CaseColumn {
    int at;
    NameUse use;
} CaseColumn;

static bool is_outcome(Str name)
{
    for (Str rest = str_of(outcomes); rest.n;) {
        const Str word = str_word(&rest);
        if (str_equal(str_ends(word, "_") ? str_head(name, word.n) : name, word))
            return true;
    }
    return false;
}

static NameUse use_of(Str name, const Grouping *match)
{
    const int standard = names_find(NAMES(case_columns), name);
    NameUse use = {standard == NO_COLUMN ? CASE_OTHER : (uint8_t)standard,
                   ALWAYS,
                   str_is(name, "commit"),
                   {0}};
    for (size_t i = 0; match && i < match->count; i++) {
        if (names_find((Names){&name, 1}, match->columns[i].name) == NO_COLUMN)
            continue;
        match->columns[i].found = true;
        use.name = match->columns[i].name;
        return use;
    }
    if (standard != NO_COLUMN)
        use.kept = standard == CASE_SOURCE ? NEVER : ALWAYS;
    else if (str_among(name, "date log_date extra " TIME_COLUMNS) ||
             names_find(NAMES(result_columns), name) != NO_COLUMN)
        use.kept = NEVER;
    else if (is_outcome(name))
        use.kept = UNLESS_PRODUCED;
    return use;
}

CaseColumns cases_bind(Header *header, const Grouping *match)
{
    const Names names = header->names;
    CaseColumns columns = {.result = result_columns_in(names),
                           .match = match,
                           .each =
                               arena_allocate(&header->memory, names.count * sizeof(CaseColumn)),
                           .date = names_index(names, "date"),
                           .name = names_index(names, "name"),
                           .file = str_of(header->source)};
    for (size_t i = 0; i < names.count; i++) {
        const NameUse use = use_of(names.name[i], match);
        columns.names_size += names.name[i].n + use.name.n;
        if (use.kept != NEVER && (use.name.n || (int)i != columns.result.at[RESULT_TIME_US]))
            columns.each[columns.count++] = (CaseColumn){(int)i, use};
    }
    return columns;
}

CaseCell case_cell_take(Str *list)
{
    CaseCell cell = {.column = (uint8_t)*list->p};
    *list = str_from(*list, 1);
    cell.name = cell.column == CASE_OTHER ? key_take(list) : case_columns[cell.column];
    cell.value = key_take(list);
    return cell;
}

/* 1.0 and 1, or 2,048 and 2048, are one value. */
static Str plain_number(const Row *row, Str cell, Figure *spare)
{
    Marks marks = row->header->marks;
    marks.comma = marks.comma == READS_AMBIGUOUS ? READS_THOUSANDS : marks.comma;
    double value;
    if (number_respell(cell, marks, spare) != SPELT_NUMBER ||
        !parse_double(figure_str(spare), &value))
        return cell;
    *spare = figure_significant(value, 15);
    return figure_str(spare);
}

static inline bool may_be_respelt(Str cell)
{
    uint64_t digits;
    unsigned places;
    if (!is_digit(*cell.p))
        return *cell.p == '-' || *cell.p == '.';
    return !short_figure(cell, &digits, &places) || places || cell.p[cell.n - 1] == '.';
}

/* One row's cells on their way into the two lists, which have room for them. */
typedef struct {
    char *problem, *context;
    const Row *row;
    bool produced;
    bool is_square; /* producers differ in whether they call its order m or n */
    bool has_n;
} CellSorter;

/* As key_add(). */
ALWAYS_INLINE char *put_text(char *out, Str text)
{
    size_t n = text.n;
    for (; n >= 0x80; n >>= 7)
        *out++ = (char)(n | 0x80);
    *out++ = (char)n;
    return copy_text(out, text);
}

ALWAYS_INLINE void add_cell(CellSorter *sorter, const NameUse *use, const Str *name, Str value)
{
    size_t column = use->column;
    if (!value.n || (use->kept != ALWAYS && (use->kept == NEVER || sorter->produced)))
        return;
    Figure spare;
    if (column >= CASE_UPLO && column < FIRST_VARIANT)
        value = spell_flag(value);
    else if (column > CASE_TYPE && column != CASE_MACHINE && !use->is_text && may_be_respelt(value))
        value = plain_number(sorter->row, value, &spare);
    if ((column == CASE_M && sorter->is_square && sorter->has_n) ||
        (column == CASE_BATCH && str_is(value, "1")))
        return;
    if (column == CASE_OTHER || (column >= FIRST_VARIANT && column < CASE_IMPL)) {
        *sorter->context++ = (char)column;
        if (column == CASE_OTHER)
            sorter->context = put_text(sorter->context, use->name.n ? use->name : *name);
        sorter->context = put_text(sorter->context, value);
    } else {
        *sorter->problem++ = (char)(column == CASE_M && sorter->is_square ? CASE_N : column);
        sorter->problem = put_text(sorter->problem, value);
    }
}

/* Values stay escaped, which changes none but the oddest. */
ALWAYS_INLINE void add_extra(Cases *cases, CellSorter *sorter, const Grouping *match, Str extra,
                             Str *date, bool *is_named)
{
    for (Str name, value; extra_next(&extra, &name, &value);) {
        const size_t known = cases->names.count, id = intern(&cases->names, name);
        if (id == known) {
            RESERVE(cases->uses, cases->use_capacity, id + 1);
            cases->uses[id] = use_of(name, match);
        }
        *date = !date->n && str_is(name, "date") ? value : *date;
        *is_named |= cases->uses[id].column == CASE_NAME;
        add_cell(sorter, &cases->uses[id], &name, value);
    }
}

/* A context's key is its cells, then its source and date, and last its ContextEnd. */
typedef struct {
    uint32_t source_size, date_size;
    ContextFacts facts;
} ContextEnd;

static ContextEnd end_of(Str key)
{
    ContextEnd end;
    memcpy(&end, key.p + key.n - sizeof end, sizeof end);
    return end;
}

ContextFacts sample_facts(const Cases *cases, const Sample *sample)
{
    return end_of(groups_key(&cases->contexts, sample->context)).facts;
}

static Context read_context(Str key, Str *date)
{
    const ContextEnd end = end_of(key);
    const size_t cells = key.n - sizeof end - end.date_size - end.source_size;
    *date = (Str){key.p + cells + end.source_size, end.date_size};
    return (Context){
        {key.p + cells, end.source_size}, {key.p, cells}, STR(""), STR(""), 0, end.facts};
}

Context cases_context(const Cases *cases, size_t id)
{
    Str date;
    Context context = read_context(groups_key(&cases->contexts, id), &date);
    context.date = *(const int64_t *)groups_totals(&cases->contexts, id);
    for (Str list = context.cells; list.n;) {
        const CaseCell cell = case_cell_take(&list);
        context.machine = cell.column == CASE_MACHINE ? cell.value : context.machine;
        context.device = cell.column == CASE_DEVICE ? cell.value : context.device;
    }
    return context;
}

static void write_lists(Cases *cases, const CaseColumns *columns, const Row *row,
                        const Result *result)
{
    const int *at = columns->result.at;
    const Problem *problem = &result->problem;
    const Names names = row->header->names;
    const Str extra = row_text(row, columns->result.extra);
    /* A number may grow to a Figure, and a pair in `extra` takes at least four bytes. */
    const size_t room = (names.count + extra.n / 4 + 2) * 2 * sizeof(Figure) +
                        2 * columns->names_size + columns->file.n +
                        2 * (size_t)(row->starts[names.count] - row->starts[0]);
    CellSorter sorter = {buf_room(&cases->problem_text, room),
                         buf_room(&cases->context_text, room),
                         row,
                         row_text(row, at[RESULT_PRODUCER]).n > 0,
                         result->routine && !(result->routine->needs & NEEDS_M) &&
                             !columns->match && (problem->n == NO_SIZE || problem->n == problem->m),
                         problem->n != NO_SIZE};
    const Row copy = *row; /* which the compiler need not read again after each byte written */
    for (const CaseColumn *column = columns->each, *end = column + columns->count; column < end;
         column++)
        add_cell(&sorter, &column->use, &names.name[column->at], row_text(&copy, column->at));
    Str date = cases->is_dated ? row_text(row, columns->date) : STR(""),
        source = row_text(row, at[RESULT_SOURCE]);
    bool is_named = row_text(row, at[RESULT_FUNCTION]).n || row_text(row, columns->name).n;
    add_extra(cases, &sorter, columns->match, extra, &date, &is_named);
    source = source.n || is_named ? source : columns->file;
    date.n = cases->is_dated ? date.n : 0;
    const double *rates = cases->is_dated ? (const double[2]){0} : result->own_rates;
    const ContextEnd end = {(uint32_t)source.n,
                            (uint32_t)date.n,
                            {{(float)rates[0], (float)rates[1]},
                             (uint16_t)result->faults,
                             cases->is_baseline,
                             !is_named}};
    cases->problem_text.n = (size_t)(sorter.problem - cases->problem_text.p);
    char *out = copy_text(copy_text(sorter.context, source), date);
    memcpy(out, &end, sizeof end);
    cases->context_text.n = (size_t)(out + sizeof end - cases->context_text.p);
}

static bool read_date(Cases *cases, const Row *row, size_t context)
{
    Str date;
    read_context(groups_key(&cases->contexts, context), &date);
    if (date_parse_ms(date, groups_totals(&cases->contexts, context)))
        return true;
    if (!date.n)
        return row_fail(row, "--history needs a date in each row: add one with "
                             "csvnorm --tag date=2027-01-31T02:00:00Z");
    return row_fail(row, "date is '%.*s': write the year first, as in 2027-01-31T02:00:00Z",
                    STR_ARG(str_excerpt(date)));
}

static double sample_us(const CaseColumns *columns, const Row *row, const Result *result)
{
    const double us = result_counts(result) ? result_us(result) : -1;
    return us == 0 && is_missing(row_text(row, columns->result.at[RESULT_TIME_US])) ? NAN : us;
}

/* The keys lie one after another in `text`, and end at `ends`. */
static void find_ids(Groups *groups, Buf *text, const size_t *ends, size_t count, uint32_t *ids)
{
    Str keys[ROW_BATCH];
    for (size_t i = 0, start = 0; i < count; start = ends[i++])
        keys[i] = (Str){buf_str(text).p + start, ends[i] - start};
    groups_ids(groups, keys, count, ids);
    text->n = 0;
}

bool cases_add(Cases *cases, const CaseColumns *columns, const Row *rows, const Result *results,
               size_t count)
{
    size_t kept[ROW_BATCH], problem_ends[ROW_BATCH], context_ends[ROW_BATCH], n = 0;
    uint32_t problems[ROW_BATCH], contexts[ROW_BATCH];
    for (size_t i = 0; i < count; i++) {
        if (results[i].aggregate)
            continue;
        write_lists(cases, columns, &rows[i], &results[i]);
        problem_ends[n] = cases->problem_text.n;
        context_ends[n] = cases->context_text.n;
        kept[n++] = i;
    }
    if (!n)
        return true;
    cases->problems.size = sizeof(Workload);
    cases->contexts.size = sizeof(int64_t);
    const size_t known_problems = groups_count(&cases->problems);
    const size_t known_contexts = groups_count(&cases->contexts);
    find_ids(&cases->problems, &cases->problem_text, problem_ends, n, problems);
    find_ids(&cases->contexts, &cases->context_text, context_ends, n, contexts);
    RESERVE(cases->samples, cases->capacity, cases->count + n);
    for (size_t i = 0; i < n; i++) {
        const Row *row = &rows[kept[i]];
        const Result *result = &results[kept[i]];
        Workload *workload = groups_totals(&cases->problems, problems[i]);
        if (problems[i] >= known_problems)
            *workload = (Workload){result->work, result->bound_us, workload->calls};
        if ((result->calls > 0 && !add_checked(&workload->calls, result->calls, "calls")) ||
            (cases->is_dated && contexts[i] >= known_contexts &&
             !read_date(cases, row, contexts[i])))
            return false;
        cases->samples[cases->count++] =
            (Sample){sample_us(columns, row, result), problems[i], contexts[i]};
    }
    return true;
}

static bool merge_workload(void *into, void *from)
{
    Workload *a = into;
    const Workload *b = from;
    *a = (Workload){b->work, b->bound_us, a->calls};
    return add_checked(&a->calls, b->calls, "calls");
}

static bool merge_date(void *into, void *from)
{
    memcpy(into, from, sizeof(int64_t));
    return true;
}

void cases_merge(Cases *into, Cases *from)
{
    uint32_t *problems = allocate(groups_count(&from->problems), sizeof *problems);
    uint32_t *contexts = allocate(groups_count(&from->contexts), sizeof *contexts);
    into->problems.size = sizeof(Workload);
    into->contexts.size = sizeof(int64_t);
    into->is_dated |= from->is_dated;
    groups_merge(&into->problems, &from->problems, merge_workload, problems);
    groups_merge(&into->contexts, &from->contexts, merge_date, contexts);
    RESERVE(into->samples, into->capacity, into->count + from->count);
    for (size_t i = 0; i < from->count; i++) {
        Sample *sample = &into->samples[into->count++];
        *sample = from->samples[i];
        sample->problem = problems[sample->problem];
        sample->context = contexts[sample->context];
    }
    free(problems);
    free(contexts);
    cases_free(from);
}

void cases_free(Cases *cases)
{
    groups_free(&cases->problems);
    groups_free(&cases->contexts);
    interner_free(&cases->names);
    free(cases->uses);
    free(cases->samples);
    buf_free(&cases->problem_text);
    buf_free(&cases->context_text);
    *cases = (Cases){0};
}

double sample_rate(const Cases *cases, const Sample *sample, CountKind kind, double us)
{
    const Work *work = &sample_workload(cases, sample)->work;
    const Wide count = kind == COUNT_FLOPS ? work->flops : work->bytes;
    if (count != NO_COUNT && us > 0)
        return (double)count / us / 1e3;
    const double own = sample_facts(cases, sample).own_rates[kind];
    return own <= 0 ? NAN : us > 0 && sample->us > 0 ? own * sample->us / us : own;
}
