#include "tools/kbench/replay.h"

#include "lib/base/groups.h"
#include "lib/cli/formats.h"
#include "lib/csv/table.h"
#include "lib/tables/results.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <unistd.h>

/* DBCSR's capacity on the CPU, for a log that gives no average. */
enum { HOST_STACK = 1000 };
/* The columns that are read, besides the parameters. */
enum { C_FUNCTION = PARAMETERS, C_MATRIX, C_STACK, C_MATMULS, C_FLOPS, C_SHARE, C_LOG, COLUMNS };
static const char other_columns[] =
    "function matrix avg_stack_size matmuls flops share_pct log_flops";

typedef struct {
    Place places[COLUMNS];
    ResultColumns result;
} ReplayColumns;

typedef struct {
    uint64_t first_line, rows;
} Skipped;

typedef struct {
    const Settings *settings;
    Matrix **matrices;
    Wanted wanted[COLUMNS];
    Groups cases;   /* of Case. Until the end, the `calls` of smm count its matmuls */
    Groups skipped; /* of Skipped, by reason */
    /* The flops of the rows, skipped or not; and of the whole log, where the rows say so. */
    double flops, log_flops;
    ResultReader results;
    Buf scratch, reason;
} Replay;

static bool bind(void *job, Header *header)
{
    Replay *replay = job;
    ReplayColumns *columns = header->binding;
    Place *places = columns->places;
    columns->result = result_columns_in(header->names);
    for (size_t i = 0; i < COLUMNS; i++)
        places[i] = replay->wanted[i].name.n ? place_of(&replay->wanted[i], header->names)
                                             : (Place){.index = NO_COLUMN};
    return header->kind == &results_table || header->kind == &counters_summary ||
           fail_at(header->source, header->line, "a %s table has no cases to replay",
                   header->kind->name);
}

/* It lasts until the next cell is read. */
static Str cell(Replay *replay, const Row *row, size_t column)
{
    const Place place = ((const ReplayColumns *)row->header->binding)->places[column];
    return place_value(place, row_text(row, place.index), &replay->scratch);
}

/* NaN if missing. Reports text. */
static bool read_number(Replay *replay, const Row *row, size_t column, double *value)
{
    const Place place = ((const ReplayColumns *)row->header->binding)->places[column];
    const bool whole = column < PARAMETERS && parameters[column].most > 0;
    if (!place.in_extra) {
        int64_t count = 0;
        const CellState state =
            whole ? row_int64(row, place.index, &count) : row_double(row, place.index, value);
        *value = state != CELL_FILLED ? NAN : whole ? (double)count : *value;
        return state != CELL_BAD;
    }
    const Str text = cell(replay, row, column);
    *value = NAN;
    return !text.n || parse_double(text, value) ||
           row_fail(row, "%.*s is '%.*s', which is not a number", STR_ARG(place.wanted->name),
                    STR_ARG(str_excerpt(text)));
}

/* Counts the row under its reason. Returns true, since reading goes on. */
static PRINTF_LIKE(3) bool skip(Replay *replay, const Row *row, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    replay->reason.n = 0;
    buf_vprintf(&replay->reason, format, arguments);
    va_end(arguments);
    Skipped *skipped = groups_at(&replay->skipped, buf_str(&replay->reason));
    skipped->first_line = skipped->rows++ ? skipped->first_line : row->line;
    return true;
}

static bool is_picked(const Settings *settings, const Benchmark *benchmark)
{
    for (Str rest = str_of(settings->functions ? settings->functions : ""); benchmark && rest.n;)
        if (benchmark_is_named(benchmark, str_trim(str_cut(&rest, ','))))
            return true;
    return !settings->functions;
}

static const Benchmark *find_benchmark(Str name)
{
    const Routine *routine = routine_find(name, false); /* drops _ex, _batched and the like */
    for (const Benchmark *benchmark = benchmarks; benchmark->name; benchmark++)
        if (str_is_fold(routine ? str_of(routine->name) : name, benchmark->name))
            return benchmark;
    return NULL;
}

static bool is_size(ParameterId id)
{
    return id >= P_M && id <= P_K;
}

static bool changes_shapes(const Values *lists)
{
    return lists[P_SIZE].count || lists[P_M].count || lists[P_N].count || lists[P_K].count ||
           lists[P_TRANS_A].count || lists[P_TRANS_B].count;
}

/* The table's leading dimensions belong to its own shapes. */
static bool is_replaced(const Replay *replay, ParameterId id)
{
    const Values *lists = replay->settings->lists;
    if (id >= P_LDA && id <= P_LDC && changes_shapes(lists))
        return true;
    return lists[id].count || (is_size(id) && lists[P_SIZE].count);
}

static bool add_once(Replay *replay, const Row *row, Case *c)
{
    for (ParameterId id = 0; id < PARAMETERS; id++)
        if (is_replaced(replay, id) || !benchmark_takes(c->benchmark, id))
            c->value[id] = NAN;
    c->source = row->header->source;
    c->line = row->line;
    bool is_new;
    Case *known =
        groups_enter(&replay->cases, (Str){(const char *)c, offsetof(Case, source)}, &is_new);
    if (is_new)
        *known = *c;
    else if (c->calls > 0 && !cell(replay, row, C_LOG).n) /* a replay has them once for each impl */
        known->calls += c->calls;
    else
        skip(replay, row, "the same case as an earlier row");
    return true;
}

/* BLAS++ and SLATE print 3.1+1.4i for every type, and give a real routine the 3.1. */
static bool real_part(Str text, double *value)
{
    for (size_t n = text.n; str_ends(text, "i") && n-- > 1;)
        if ((text.p[n] == '+' || text.p[n] == '-') && parse_double(str_head(text, n), value))
            return true;
    return false;
}

static bool read_parameter(Replay *replay, const Row *row, ParameterId id, double *value)
{
    if ((id == P_ALPHA || id == P_BETA) && real_part(cell(replay, row, id), value))
        return true;
    if (!parameters[id].choices)
        return read_number(replay, row, id, value);
    const Str text = cell(replay, row, id);
    if (!text.n || parameter_parse(id, text, value))
        return true;
    return row_fail(row, "%s is '%.*s', but it takes %s", parameters[id].column,
                    STR_ARG(str_excerpt(text)), parameter_describe(id));
}

/* The column that keeps the row from being a case, or NULL. */
static const char *unusable_column(const Replay *replay, const Case *c)
{
    for (ParameterId id = 0; id < PARAMETERS; id++)
        if (benchmark_takes(c->benchmark, id) && !is_replaced(replay, id) &&
            (isnan(c->value[id]) ? is_size(id) : !parameter_allows(id, c->value[id])))
            return parameters[id].column;
    return NULL;
}

static bool add_sparse(Replay *replay, const Row *row, Case *c)
{
    const Str path = cell(replay, row, C_MATRIX);
    if (!path.n && isnan(c->value[P_GRID]))
        return skip(replay, row, "%s names no grid or matrix", c->benchmark->name);
    if (path.n && access(buf_set(&replay->reason, path), R_OK) != 0)
        return skip(replay, row, "the matrix %.*s is not here", STR_ARG(str_excerpt(path)));
    return (!path.n || (c->matrix = matrices_get(replay->matrices, path))) &&
           add_once(replay, row, c);
}

/* For a row of a call log, or of an earlier replay. */
static bool read_calls(Replay *replay, const Row *row, double *calls)
{
    const ResultColumns *columns = &((const ReplayColumns *)row->header->binding)->result;
    Result result = {0};
    double log_flops;
    if (!results_read(&replay->results, &(Limits){0}, columns, row, 1, &result) ||
        !read_number(replay, row, C_LOG, &log_flops))
        return false;
    *calls = fmax(0, (double)result.calls);
    replay->flops += *calls * fmax(0, (double)result.work.flops);
    replay->log_flops = fmax(replay->log_flops, log_flops);
    return true;
}

static bool read_result(Replay *replay, const Row *row)
{
    const ResultColumns *columns = &((const ReplayColumns *)row->header->binding)->result;
    double calls = 0;
    if (row_text(row, columns->at[RESULT_CALLS]).n && !read_calls(replay, row, &calls))
        return false;
    const Str function = str_excerpt(cell(replay, row, C_FUNCTION));
    Case c = case_blank(find_benchmark(function));
    c.calls = calls;
    if (!is_picked(replay->settings, c.benchmark))
        return skip(replay, row, "not picked by -f");
    if (!function.n)
        return skip(replay, row, "no function; name it with csvnorm --tag function=NAME");
    if (!c.benchmark)
        return skip(replay, row, "kbench has no %.*s", STR_ARG(function));
    const Str type = str_excerpt(cell(replay, row, P_TYPE));
    if (!parameter_parse(P_TYPE, type, &c.value[P_TYPE]) && !is_replaced(replay, P_TYPE))
        return type.n ? skip(replay, row, "the type is %.*s, not f32_r or f64_r", STR_ARG(type))
                      : skip(replay, row, "no type; give one with -r");
    for (ParameterId id = P_TYPE + 1; id < PARAMETERS; id++)
        if ((benchmark_takes(c.benchmark, id) || id == P_M || id == P_BATCH) &&
            !read_parameter(replay, row, id, &c.value[id]))
            return false;
    if (c.value[P_BATCH] > 1 && c.benchmark->kernel != SMM && !(c.benchmark->traits & PEAK))
        return skip(replay, row, "kbench has no batched %s", c.benchmark->name);
    c.calls *= c.benchmark->kernel == SMM ? fmax(1, c.value[P_BATCH]) : 1;
    if (isnan(c.value[P_N]) && !benchmark_takes(c.benchmark, P_M))
        c.value[P_N] = c.value[P_M];
    if (c.value[P_THREADS] > fmin(omp_get_num_procs(), omp_get_thread_limit()))
        c.value[P_THREADS] = NAN;
    if (unusable_column(replay, &c))
        return skip(replay, row, "%s has no usable %s", c.benchmark->name,
                    unusable_column(replay, &c));
    return c.benchmark->traits & SPARSE ? add_sparse(replay, row, &c) : add_once(replay, row, &c);
}

static bool read_shape(Replay *replay, const Row *row)
{
    Case c = case_blank(find_benchmark(STR("smm")));
    double stack, flops, share_pct;
    if (!read_number(replay, row, P_M, &c.value[P_M]) ||
        !read_number(replay, row, P_N, &c.value[P_N]) ||
        !read_number(replay, row, P_K, &c.value[P_K]) ||
        !read_number(replay, row, C_STACK, &stack) ||
        !read_number(replay, row, C_MATMULS, &c.calls) ||
        !read_number(replay, row, C_FLOPS, &flops) ||
        !read_number(replay, row, C_SHARE, &share_pct))
        return false;
    c.calls = fmax(0, c.calls);
    replay->flops += fmax(0, flops);
    /* flopsum adds the shares where --top leaves shapes out. */
    if (share_pct > 0 && replay->log_flops == 0)
        replay->log_flops = fmax(0, flops * 100 / share_pct);
    if (!is_picked(replay->settings, c.benchmark))
        return skip(replay, row, "not picked by -f");
    if (isnan(c.value[P_M]) && isnan(c.value[P_N]) && isnan(c.value[P_K]))
        return skip(replay, row, "mixed-shape stacks have no one shape to run");
    c.value[P_BATCH] = stack > 0 ? fmax(1, round(stack)) : HOST_STACK;
    if (unusable_column(replay, &c))
        return skip(replay, row, "the shape has no usable %s", unusable_column(replay, &c));
    return add_once(replay, row, &c);
}

static bool read_rows(void *job, const Row *rows, size_t count, size_t worker)
{
    (void)worker;
    for (size_t i = 0; i < count; i++)
        if (!(rows[i].header->kind == &results_table ? read_result : read_shape)(job, &rows[i]))
            return false;
    return true;
}

static bool recognise(Input *input)
{
    return table_peek_kind(input) != NULL;
}

static bool read_table(Input *input, void *job)
{
    static const TableReader reader = {
        .bind = bind, .binding_size = sizeof(ReplayColumns), .rows = read_rows, .in_order = true};
    return table_read(input, &reader, job);
}

/* Whether the command line leaves one case for each of the log's, with the same sizes. Each number
 * of threads is another way to do the whole log. */
static bool keeps_weights(const Values *lists)
{
    for (ParameterId id = 0; id < PARAMETERS; id++)
        if (lists[id].count > (is_size(id) || id == P_SIZE || id == P_GRID ? 0 : 1) &&
            id != P_THREADS)
            return false;
    return true;
}

/* The share of `matmuls` by which whole calls of `stack` miss them. */
static double miss(double matmuls, double stack)
{
    return fabs(fmax(1, round(matmuls / stack)) * stack / matmuls - 1);
}

/* A stack near the log's average, whole calls of which come close to its matmuls: 100 of them in
 * stacks of 38 are 4 calls of 25. Only a stack below 250 ever takes a second try. */
static double fitting_stack(double matmuls, double average)
{
    const double even = fmax(1, round(matmuls / fmax(1, round(matmuls / average))));
    double best = even;
    for (int step = 1; step <= even / 2 && miss(matmuls, best) > 0.002; step++)
        for (int sign = -1; sign <= 1; sign += 2)
            if (miss(matmuls, even + sign * step) < miss(matmuls, best))
                best = even + sign * step;
    return fmin(best, parameters[P_BATCH].most);
}

static bool add_case(const Replay *replay, Case c, Cases *cases)
{
    const bool smm = c.benchmark->kernel == SMM, weighed = keeps_weights(replay->settings->lists);
    const double count = c.calls;
    double *stack = &c.value[P_BATCH];
    if (smm && count > 0 && !isnan(*stack))
        *stack = fitting_stack(count, *stack);
    c.calls = 0;
    const size_t first = cases->count;
    const bool ok = cases_sweep(cases, &c, replay->settings->lists);
    for (size_t i = first; weighed && count > 0 && i < cases->count; i++) {
        Case *added = &cases->each[i];
        added->calls = smm ? fmax(1, round(count / added->value[P_BATCH])) : count;
        added->log_flops = replay->log_flops > 0 ? replay->log_flops : replay->flops;
    }
    return ok;
}

size_t replay_read(const Settings *settings, Input *input, Matrix **matrices, Cases *cases)
{
    static const Format table = {"table", recognise, read_table}, *const each[] = {&table};
    static const Formats formats = {each, 1,
                                    "results from csvnorm, or shapes from flopsum --by m,n,k"};
    Replay replay = {settings, matrices, .cases.size = sizeof(Case),
                     .skipped.size = sizeof(Skipped)};
    Str others = str_of(other_columns);
    for (size_t i = 0; i < COLUMNS; i++)
        replay.wanted[i].name = i >= PARAMETERS
                                    ? str_word(&others)
                                    : str_of(parameters[i].column ? parameters[i].column : "");
    /* Part of a log must not pass for the whole. */
    const bool whole = formats_read(&formats, input, &replay);
    for (size_t id = 0; id < groups_count(&replay.cases); id++) {
        Case *c = groups_totals(&replay.cases, id);
        c->calls = whole ? c->calls : 0;
        if (!add_case(&replay, *c, cases))
            break;
    }
    size_t rows = 0;
    for (size_t id = 0; id < groups_count(&replay.skipped); id++) {
        const Skipped *skipped = groups_totals(&replay.skipped, id);
        warn_at(input->name, skipped->first_line, "skipped %" PRIu64 " row%s: %.*s", skipped->rows,
                skipped->rows > 1 ? "s" : "", STR_ARG(groups_key(&replay.skipped, id)));
        rows += skipped->rows;
    }
    groups_free(&replay.skipped);
    groups_free(&replay.cases);
    buf_free(&replay.results.scratch);
    buf_free(&replay.scratch);
    buf_free(&replay.reason);
    return rows;
}
