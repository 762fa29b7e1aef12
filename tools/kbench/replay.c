#include "tools/kbench/replay.h"

#include "lib/base/intern.h"
#include "lib/cli/formats.h"
#include "lib/csv/table.h"
#include "lib/tables/kinds.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <unistd.h>

/* DBCSR's capacity on the CPU, for a log that gives no average. */
enum { HOST_STACK = 1000 };
/* The columns that are read, besides the parameters. */
enum { C_FUNCTION = PARAMETERS, C_MATRIX, C_STACK, COLUMNS };

typedef struct {
    uint64_t first_line, rows;
} Skipped;

typedef struct {
    const Settings *settings;
    Matrix **matrices;
    Cases *cases;
    Wanted wanted[COLUMNS];
    Interner seen, reasons;
    Skipped *skipped; /* for each of `reasons` */
    size_t skipped_capacity;
    Buf scratch, reason;
} Replay;

static bool bind(void *job, Header *header)
{
    Replay *replay = job;
    Place *places = header->binding;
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
    const Place place = ((const Place *)row->header->binding)[column];
    return place_value(place, row_text(row, place.index), &replay->scratch);
}

/* NaN if missing. Reports text. */
static bool read_number(Replay *replay, const Row *row, size_t column, double *value)
{
    const Place place = ((const Place *)row->header->binding)[column];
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
    const size_t known = replay->reasons.count;
    const size_t id = intern(&replay->reasons, buf_str(&replay->reason));
    RESERVE(replay->skipped, replay->skipped_capacity, id + 1);
    if (id == known)
        replay->skipped[id] = (Skipped){row->line, 0};
    replay->skipped[id].rows++;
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
    const size_t known = replay->seen.count;
    if (intern(&replay->seen, (Str){(const char *)c, offsetof(Case, source)}) < known)
        return skip(replay, row, "the same case as an earlier row");
    c->source = row->header->source;
    c->line = row->line;
    return cases_sweep(replay->cases, c, replay->settings->lists);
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

static bool read_result(Replay *replay, const Row *row)
{
    const Str function = str_excerpt(cell(replay, row, C_FUNCTION));
    Case c = case_blank(find_benchmark(function));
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
    double stack;
    if (!read_number(replay, row, P_M, &c.value[P_M]) ||
        !read_number(replay, row, P_N, &c.value[P_N]) ||
        !read_number(replay, row, P_K, &c.value[P_K]) || !read_number(replay, row, C_STACK, &stack))
        return false;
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
        .bind = bind, .binding_size = COLUMNS * sizeof(Place), .rows = read_rows, .in_order = true};
    return table_read(input, &reader, job);
}

size_t replay_read(const Settings *settings, Input *input, Matrix **matrices, Cases *cases)
{
    static const Format table = {"table", recognise, read_table}, *const each[] = {&table};
    static const Formats formats = {each, 1,
                                    "results from csvnorm, or shapes from flopsum --by m,n,k"};
    Replay replay = {.settings = settings, .matrices = matrices, .cases = cases};
    for (ParameterId id = 0; id < PARAMETERS; id++)
        replay.wanted[id].name = str_of(parameters[id].column ? parameters[id].column : "");
    replay.wanted[C_FUNCTION].name = STR("function");
    replay.wanted[C_MATRIX].name = STR("matrix");
    replay.wanted[C_STACK].name = STR("avg_stack_size");
    formats_read(&formats, input, &replay);
    size_t rows = 0;
    for (size_t id = 0; id < replay.reasons.count; id++) {
        const Skipped *skipped = &replay.skipped[id];
        warn_at(input->name, skipped->first_line, "skipped %" PRIu64 " row%s: %.*s", skipped->rows,
                skipped->rows > 1 ? "s" : "", STR_ARG(replay.reasons.keys[id]));
        rows += skipped->rows;
    }
    interner_free(&replay.reasons);
    interner_free(&replay.seen);
    free(replay.skipped);
    buf_free(&replay.scratch);
    buf_free(&replay.reason);
    return rows;
}
