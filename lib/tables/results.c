#include "lib/tables/results.h"

#include "lib/base/short_figure.h"
#include "lib/base/units.h"
#include "lib/tables/printed.h"

#include <math.h>

const Str result_columns[RESULT_COLUMNS] = {
    STR_INIT("source"),   STR_INIT("line"),    STR_INIT("producer"), STR_INIT("device"),
    STR_INIT("function"), STR_INIT("type"),    STR_INIT("impl"),     STR_INIT("m"),
    STR_INIT("n"),        STR_INIT("k"),       STR_INIT("batch"),    STR_INIT("uplo"),
    STR_INIT("trans_a"),  STR_INIT("trans_b"), STR_INIT("side"),     STR_INIT("diag"),
    STR_INIT("calls"),    STR_INIT("time_us"), STR_INIT("gflops"),   STR_INIT("gbps"),
    STR_INIT("error"),    STR_INIT("status")};

/* Also as titles such as "Time (sec)" and "Time (µs)" come out. */
#define TIME_TITLES \
    TIME_COLUMNS " time_sec time_seconds time_msec time_usec time_nsec time_µs time_μs"

#define RESULT_LABELS "function source type impl device name"

const TableKind results_table = {.name = "results",
                                 .needs = {TIME_TITLES},
                                 .or_needs = {"function", "type", "gflops gbps calls"},
                                 .columns = {result_columns, RESULT_COLUMNS},
                                 .labels = RESULT_LABELS};
const TableKind results_summary = {.name = "results-summary",
                                   .needs = {"rows", "total_time_us flops"},
                                   .columns = {result_columns, RESULT_COLUMNS},
                                   .figures = "rows flops bytes total_time_us flagged excluded",
                                   .labels = RESULT_LABELS};
const TableKind trend_table = {.name = "trend",
                               .needs = {"date", "case", "time_us"},
                               .figures = "date case machine time_us verdict repeats usual_us "
                                          "limit_us baseline_us since level_us commit",
                               .labels = "case machine date"};

Str spell_type(Str type)
{
    if (type.n == 5 && type.p[0] == 'f' && type.p[3] == '_' && type.p[4] >= 'a')
        return type; /* nearly every row is f32_r or the like already */
    const ElementType *known = type_find(type);
    return known ? str_of(known->name) : type;
}

TypedName spell_routine(Str function, Str type, Buf *scratch)
{
    buf_set(scratch, function);
    for (size_t i = 0; i < function.n; i++)
        scratch->p[i] = to_lower(scratch->p[i]);
    const TypedName split = split_precision(buf_str(scratch), false);
    return (TypedName){split.function, spell_type(type.n ? type : split.type)};
}

ResultColumns result_columns_in(Names names)
{
    ResultColumns columns = {.kl = names_index(names, "kl"),
                             .ku = names_index(names, "ku"),
                             .nnz = names_index(names, "nnz"),
                             .nrhs = names_index(names, "nrhs"),
                             .threads = names_index(names, "threads"),
                             .extra = names_index(names, "extra"),
                             .labels = row_labels(&results_table, names)};
    int *at = columns.at;
    for (size_t i = 0; i < RESULT_COLUMNS; i++)
        at[i] = names_find(names, result_columns[i]);
    at[RESULT_TIME_US] = names_any(names, TIME_TITLES);
    if (at[RESULT_TIME_US] != NO_COLUMN) {
        Str unit = str_from(names.name[at[RESULT_TIME_US]], strlen("time"));
        str_skip(&unit, "_");
        const UnitOfTime *named = time_unit_named(unit);
        columns.time_shift = named ? named->places - 3 : 0;
    }
    /* NO_COLUMN has every bit set. */
    columns.has_shape = (at[RESULT_M] & at[RESULT_K] & at[RESULT_BATCH] & at[RESULT_TRANS_A] &
                         at[RESULT_SIDE]) != NO_COLUMN;
    columns.has_claims = (at[RESULT_GFLOPS] & at[RESULT_GBPS] & at[RESULT_ERROR]) != NO_COLUMN;
    return columns;
}

static Str late_cell(const Row *row, int column, int extra, const char *name, Buf *scratch)
{
    Str cell = row_text(row, column);
    if (!cell.n && extra != NO_COLUMN)
        extra_find(row_text(row, extra), str_of(name), scratch, &cell);
    return cell;
}

Str result_cell(const Row *row, const char *name, Buf *scratch)
{
    const Names names = row->header->names;
    return late_cell(row, names_index(names, name), names_index(names, "extra"), name, scratch);
}

static const Meaning *learn(Glossary *glossary, size_t slot, uint64_t start, Str name)
{
    if (++glossary->count > GLOSSARY_SLOTS / 2) {
        *glossary = (Glossary){0};
        slot = GLOSSARY_SLOTS;
    }
    Meaning *meaning = &glossary->slots[name.n <= sizeof meaning->name ? slot : GLOSSARY_SLOTS];
    const TypedName typed = split_precision(name, false);
    *meaning = (Meaning){.start = start,
                         .size = name.n,
                         .routine = routine_find(typed.function, false),
                         .sparse_routine = routine_find(typed.function, true),
                         .type = type_find(name),
                         .lettered_type = type_find(typed.type)};
    copy_text(meaning->name, str_head(name, sizeof meaning->name));
    return meaning;
}

/* It lasts until the next call. */
ALWAYS_INLINE const Meaning *meaning_of(Glossary *glossary, Str name)
{
    static const Meaning none = {0};
    if (!name.n)
        return &none;
    const uint64_t start = first_bytes(name.p, name.n);
    size_t slot = ((start + name.n) * 0x9E3779B97F4A7C15U >> 32) % GLOSSARY_SLOTS;
    for (; glossary->slots[slot].size; slot = (slot + 1) % GLOSSARY_SLOTS) {
        const Meaning *meaning = &glossary->slots[slot];
        if (meaning->start == start && meaning->size == name.n &&
            (name.n <= sizeof start || memcmp(meaning->name, name.p, name.n) == 0))
            return meaning;
    }
    return learn(glossary, slot, start, name);
}

static bool read_odd_size(const Row *row, int column, int64_t *size)
{
    const CellState state = row_int64(row, column, size);
    *size = state == CELL_FILLED ? *size : NO_SIZE;
    return state != CELL_BAD;
}

ALWAYS_INLINE bool read_short(const Row *row, int column, uint64_t *digits, unsigned *places)
{
    return short_figure(csv_raw(row->text, row->starts, (size_t)column), digits, places);
}

ALWAYS_INLINE bool read_size(const Row *row, int column, int64_t *size)
{
    uint64_t digits;
    unsigned places;
    *size = NO_SIZE;
    if (column == NO_COLUMN || !csv_raw(row->text, row->starts, (size_t)column).n)
        return true;
    if (!read_short(row, column, &digits, &places) || places)
        return read_odd_size(row, column, size);
    *size = (int64_t)digits;
    return true;
}

static bool read_late_size(ResultReader *reader, const ResultColumns *columns, const Row *row,
                           int column, const char *name, int64_t *size)
{
    if (!read_size(row, column, size))
        return false;
    const Str late = *size == NO_SIZE
                         ? late_cell(row, NO_COLUMN, columns->extra, name, &reader->scratch)
                         : STR("");
    return !late.n || parse_int64(late, size) ||
           row_fail(row, "%s is '%.*s', which is not a whole number", name,
                    STR_ARG(str_excerpt(late)));
}

static inline char letter_in(const Row *row, int column)
{
    const Str cell = row_text(row, column);
    return (char)(cell.n ? to_lower(*cell.p) : '\0');
}

static inline bool read_problem(ResultReader *reader, const ResultColumns *columns, const Row *row,
                                Result *result)
{
    const int *at = columns->at;
    Problem *p = &result->problem;
    *p = (Problem){NO_SIZE, NO_SIZE, NO_SIZE, NO_SIZE, NO_SIZE, NO_SIZE, NO_SIZE, false, false, 0};
    const Meaning *named = meaning_of(&reader->glossary, row_text(row, at[RESULT_FUNCTION]));
    if (named->sparse_routine != named->routine &&
        !read_late_size(reader, columns, row, columns->nnz, "nnz", &p->nnz))
        return false;
    result->routine = p->nnz == NO_SIZE ? named->routine : named->sparse_routine;
    const Str type = row_text(row, at[RESULT_TYPE]);
    result->type = type.n ? meaning_of(&reader->glossary, type)->type : named->lettered_type;
    if (!result->routine)
        return true;
    if (result->routine->needs & NEEDS_BANDS &&
        !(read_late_size(reader, columns, row, columns->kl, "kl", &p->kl) &&
          read_late_size(reader, columns, row, columns->ku, "ku", &p->ku)))
        return false;
    if (result->routine->needs & NEEDS_NRHS) {
        if (!read_late_size(reader, columns, row, columns->nrhs, "nrhs", &p->nrhs))
            return false;
        p->nrhs = p->nrhs == NO_SIZE ? 0 : p->nrhs;
    }
    if (!columns->has_shape)
        return read_size(row, at[RESULT_N], &p->n);
    const char trans = letter_in(row, at[RESULT_TRANS_A]);
    p->transposed = trans == 't' || trans == 'c';
    p->right = letter_in(row, at[RESULT_SIDE]) == 'r';
    const bool ok = read_size(row, at[RESULT_M], &p->m) && read_size(row, at[RESULT_N], &p->n) &&
                    read_size(row, at[RESULT_K], &p->k) &&
                    read_size(row, at[RESULT_BATCH], &p->batch);
    if (ok && at[RESULT_BATCH] != NO_COLUMN && p->batch == 0) /* an empty batch does no work */
        p->m = p->n = p->k = 0;
    return ok;
}

static bool read_odd_status(const Row *row, int column, Result *result)
{
    static const struct {
        const char *word;
        unsigned faults;
    } words[] = {{"ok", 0},
                 {"pass", 0},
                 {"passed", 0},
                 {"success", 0},
                 {"failed", 1 << FAULT_FAILED},
                 {"fail", 1 << FAULT_FAILED},
                 {"invalid", 1 << FAULT_INVALID}};
    const Str status = row_text(row, column);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (str_is_fold(status, words[i].word)) {
            result->faults |= words[i].faults;
            return true;
        }
    }
    result->aggregate = str_is_fold(status, "aggregate");
    return result->aggregate || is_missing(status) ||
           row_reject(row, column, "but it must be ok, failed, invalid or aggregate") != CELL_BAD;
}

static bool read_odd_time(const Row *row, int column, int shift, Result *result)
{
    const CellState state = row_scaled(row, column, FIXED_PLACES + shift, &result->time);
    if (result->time < 0) {
        result->faults |= 1 << FAULT_INVALID;
        result->time = 0;
    }
    return state != CELL_BAD;
}

ALWAYS_INLINE bool read_time(const Row *row, int column, int shift, Result *result)
{
    static const uint64_t powers[] = {1,
                                      10,
                                      100,
                                      1000,
                                      10000,
                                      100000,
                                      1000000,
                                      10000000,
                                      100000000,
                                      1000000000,
                                      10000000000,
                                      100000000000,
                                      1000000000000,
                                      10000000000000,
                                      100000000000000,
                                      1000000000000000};
    uint64_t digits;
    unsigned places;
    if (column == NO_COLUMN || !read_short(row, column, &digits, &places) ||
        (int)places > FIXED_PLACES + shift ||
        !row_reads_plainly(row, (Decimal){digits, -(int32_t)places}))
        return read_odd_time(row, column, shift, result);
    result->time = (Wide)digits * powers[FIXED_PLACES + shift - (int)places];
    return true;
}

static bool read_calls(const Row *row, int column, Result *result)
{
    const CellState state = row_count(row, column, &result->calls);
    const double most = fmax((double)result->time,
                             fmax(1, fmax((double)result->work.flops, (double)result->work.bytes)));
    if (state == CELL_FILLED && (double)result->calls * most > 1e33)
        return row_reject(row, column, "which is too large") != CELL_BAD;
    result->calls = state == CELL_FILLED ? result->calls : NO_COUNT;
    return state != CELL_BAD;
}

double result_us(const Result *result)
{
    return result->finer_us > 0 ? result->finer_us : fixed_double(result->time);
}

/* Far above what rounding gives, and far below what a wrong result does. */
static double error_limit(const Limits *limits, const ElementType *type)
{
    if (limits->max_error > 0)
        return limits->max_error;
    const Str name = str_of(type ? type->name : "");
    return str_starts(name, "f64") ? 1e-7 : str_starts(name, "f32") ? 1e-3 : 0.1;
}

static bool check_error(const Limits *limits, const ResultColumns *columns, const Row *row,
                        Result *result)
{
    Decimal error;
    const CellState state = row_decimal(row, columns->at[RESULT_ERROR], &error);
    /* kbench's status already rests on a tolerance that fits the case. */
    if (state == CELL_FILLED && decimal_double(error) > error_limit(limits, result->type) &&
        (limits->max_error > 0 || !str_is(row_text(row, columns->at[RESULT_PRODUCER]), "kbench")))
        result->faults |= 1 << FAULT_LARGE_ERROR;
    return state != CELL_BAD;
}

typedef struct {
    ResultColumn column;
    Fault misprinted, over_peak;
} RateKind;

const char *const rate_units[] = {"GFLOP/s", "GB/s"};

static const RateKind rate_kinds[] = {
    [COUNT_FLOPS] = {RESULT_GFLOPS, FAULT_MISPRINTED_GFLOPS, FAULT_OVER_PEAK_GFLOPS},
    [COUNT_BYTES] = {RESULT_GBPS, FAULT_MISPRINTED_GBPS, FAULT_OVER_PEAK_GBPS},
};

static double peak_of(const Limits *limits, CountKind kind)
{
    return kind == COUNT_FLOPS ? limits->peak_gflops : limits->peak_gbps;
}

static Wide count_of(const Result *result, CountKind kind)
{
    return kind == COUNT_FLOPS ? result->work.flops : result->work.bytes;
}

double result_rate(const Result *result, CountKind kind)
{
    const Wide count = count_of(result, kind);
    if (count != NO_COUNT && result_us(result) > 0)
        return (double)count / result_us(result) / 1e3;
    return result->own_rates[kind] > 0 ? result->own_rates[kind] : NAN;
}

static bool check_rate(const Limits *limits, const ResultColumns *columns, const Row *row,
                       CountKind kind, Result *result)
{
    Decimal printed;
    const CellState state = row_decimal(row, columns->at[rate_kinds[kind].column], &printed);
    const bool rated = state == CELL_FILLED && printed.digits >= 0;
    if (rated && result->time && !printed_rate_fits(columns, row, kind, printed, result))
        result->faults |= 1U << rate_kinds[kind].misprinted;
    if (rated && !result->time && result->finer_us == 0 && printed.digits &&
        count_of(result, kind) > 0)
        result->finer_us = (double)count_of(result, kind) / decimal_double(printed) / 1e3;
    if (rated && (count_of(result, kind) == NO_COUNT || result_us(result) == 0) &&
        !(result->faults & 1U << rate_kinds[kind].misprinted))
        result->own_rates[kind] = decimal_double(printed);
    if (peak_of(limits, kind) > 0 && result_rate(result, kind) > peak_of(limits, kind))
        result->faults |= 1U << rate_kinds[kind].over_peak;
    return state != CELL_BAD;
}

ALWAYS_INLINE bool read_result(ResultReader *reader, const Limits *limits,
                               const ResultColumns *columns, const Row *row, Result *result)
{
    result->faults = 0;
    result->finer_us = result->bound_us = 0;
    result->own_rates[COUNT_FLOPS] = result->own_rates[COUNT_BYTES] = 0;
    result->aggregate = false;
    const Str status = row_text(row, columns->at[RESULT_STATUS]);
    if (status.n && !str_is(status, "ok") &&
        !read_odd_status(row, columns->at[RESULT_STATUS], result))
        return false;
    if (result->aggregate)
        return true;
    if (!read_problem(reader, columns, row, result))
        return false;
    const CellState counts =
        result->routine ? CELL_FILLED : row_unless_totals(row, &columns->labels);
    result->aggregate = counts == CELL_MISSING;
    if (counts != CELL_FILLED)
        return result->aggregate;
    work_count_into(result->routine, result->type, &result->problem, &result->work);
    result->calls = NO_COUNT;
    const int calls = columns->at[RESULT_CALLS];
    if (!read_time(row, columns->at[RESULT_TIME_US], columns->time_shift, result) ||
        (row_text(row, calls).n && !read_calls(row, calls, result)))
        return false;
    if (!columns->has_claims && limits->peak_gflops + limits->peak_gbps <= 0)
        return true;
    if (!check_error(limits, columns, row, result) ||
        !check_rate(limits, columns, row, COUNT_FLOPS, result) ||
        !check_rate(limits, columns, row, COUNT_BYTES, result))
        return false;
    /* A time printed as 0.01 s may be a third off, and so would the totals be. */
    if (result->time && result->finer_us > 0)
        fixed_from_double(result->finer_us, &result->time);
    return true;
}

static double roofline_us(ResultReader *reader, const Limits *limits, const ResultColumns *columns,
                          const Row *row, const Result *result)
{
    int64_t threads;
    if (!parse_int64(late_cell(row, columns->threads, columns->extra, "threads", &reader->scratch),
                     &threads))
        threads = 0;
    const Machine *machine = &limits->machine;
    const double gflops = limits->peak_gflops > 0 ? limits->peak_gflops
                                                  : machine_gflops(machine, result->type, threads);
    const double gbps =
        limits->peak_gbps > 0 ? limits->peak_gbps : machine_gbps(machine, LEVEL_MEMORY, threads);
    const double computing = gflops > 0 ? (double)result->work.flops / gflops : 0;
    const double moving = gbps > 0 ? (double)result->work.bytes / gbps : 0;
    return fmax(0, fmax(computing, moving)) / 1e3;
}

bool results_read(ResultReader *reader, const Limits *limits, const ResultColumns *columns,
                  const Row *rows, size_t count, Result *results)
{
    for (size_t i = 0; i < count; i++)
        if (!read_result(reader, limits, columns, &rows[i], &results[i]))
            return false;
    for (size_t i = 0; limits_have_roofline(limits) && i < count; i++)
        if (!results[i].aggregate)
            results[i].bound_us = roofline_us(reader, limits, columns, &rows[i], &results[i]);
    return true;
}

static void explain_rate(Buf *out, const Limits *limits, Str printed, const Result *result,
                         CountKind kind)
{
    const RateKind *rate = &rate_kinds[kind];
    const Figure modelled = figure_significant(result_rate(result, kind), 6);
    if (result->faults & 1U << rate->misprinted) {
        buf_printf(out, "misprinted: %.*s %s", STR_ARG(printed), rate_units[kind]);
        buf_printf(out, modelled.n ? " should be %s; " : "%s; ", modelled.text);
    }
    if (result->faults & 1U << rate->over_peak)
        buf_printf(out, "%s %s is above the peak of %s; ", modelled.text, rate_units[kind],
                   figure_significant(peak_of(limits, kind), 6).text);
}

void result_explain(Buf *out, const Limits *limits, const ResultColumns *columns, const Row *row,
                    const Result *result)
{
    if (result->faults & 1 << FAULT_FAILED)
        buf_put(out, "the run or its verification failed; ");
    if (result->faults & 1 << FAULT_INVALID)
        buf_put(out, "invalid: no finite time or rate; ");
    if (result->faults & 1 << FAULT_LARGE_ERROR)
        buf_printf(out, "error %.*s is above %g; ",
                   STR_ARG(str_excerpt(row_text(row, columns->at[RESULT_ERROR]))),
                   error_limit(limits, result->type));
    for (CountKind kind = COUNT_FLOPS; kind <= COUNT_BYTES; kind++)
        explain_rate(out, limits, str_excerpt(row_text(row, columns->at[rate_kinds[kind].column])),
                     result, kind);
    out->n -= strlen("; ");
}
