#include "lib/tables/cases.h"

#include "lib/base/date.h"

#include <math.h>

#define S STR_INIT
// clang-format off
const Str trait_names[TRAITS] = {
    S("machine"), S("device"),
    S("impl"), S("isa"), S("kernel"), S("backend"),
    S("name"), S("matrix"), S("grid"), S("nnz"), S("level"), S("threads"), S("cache"),
    S("kl"), S("ku"), S("nrhs"), S("lda"), S("ldb"), S("ldc"), S("ldd"), S("incx"), S("incy"),
    S("alpha"), S("beta"), S("stride_a"), S("stride_b"), S("stride_c"), S("stride_d"),
    S("stride_x"), S("stride_y"), S("stride_scale"),
    S("b_type"), S("c_type"), S("d_type"), S("compute_type"), S("accum"), S("algo"),
    S("activation_type"), S("bias_vector"), S("grouped_gemm"), S("scale_a"), S("scale_b"),
    S("split_k_slices"), S("layout"), S("trans"), S("nb"), S("ib"), S("p"), S("q"), S("la"),
    S("origin"), S("target"), S("jobz"), S("jobu"), S("range"), S("ngpu"), S("ranks"), S("nodes"),
    S("size"), S(""),
};
// clang-format on

/* Columns that say when, where or how often a case was run, or what came of it. */
static const char bystanders[] =
    "extra host date time timestamp library version commit job job_id node rank device_id run "
    "run_id rep repeat repetition trial iter iteration sample seed samples iters cold_iters "
    "hot_iters iterations num_times real_time cpu_time time_unit label error_occurred "
    "error_message "
    "problem disposition run_status solution_name kernel_name atol rtol efficiency";
static const char bystander_starts[] = "norm_error counted_ runtime_ avg_ median_ lowest_";
static const char bystander_ends[] = "_s _ms _us _ns _pct _per_second _gflops _gbps _error";

static bool is_own(Str name)
{
    for (Str rest = str_of(bystander_starts); rest.n;) {
        const Str start = str_word(&rest);
        if (str_equal(str_head(name, start.n), start))
            return false;
    }
    for (Str rest = str_of(bystander_ends); rest.n;) {
        const Str end = str_word(&rest);
        if (name.n > end.n && str_equal(str_from(name, name.n - end.n), end))
            return false;
    }
    return !str_among(name, bystanders) && names_find(NAMES(result_columns), name) == NO_COLUMN &&
           names_find(NAMES(trait_names), name) == NO_COLUMN;
}

typedef struct {
    int trait; /* or NO_COLUMN */
    uint32_t values;
} NameUse;

static NameUse *use_of(Cases *cases, Str name)
{
    const size_t known = cases->names.keys.count;
    NameUse *use = groups_at(&cases->names, name);
    if (cases->names.keys.count > known)
        use->trait = is_own(name) ? TRAIT_OWN : names_find((Names){trait_names, TRAIT_OWN}, name);
    return use;
}

void case_key_read(Str key, CaseKey *parts)
{
    parts->core = key_take(&key);
    for (parts->traits = 0; key.n;) {
        const unsigned char trait = (unsigned char)*key.p;
        key = str_from(key, 1);
        parts->values[trait] = key_take(&key);
        parts->traits |= TRAIT(trait);
    }
}

void case_key_write(Buf *key, const CaseKey *parts, Traits traits)
{
    key_add(key, parts->core);
    for (traits &= parts->traits; traits; traits &= traits - 1) {
        buf_char(key, (char)scan_lowest(traits));
        key_add(key, parts->values[scan_lowest(traits)]);
    }
}

Cases cases_start(void)
{
    return (Cases){.cases = {.size = sizeof(Case)},
                   .logs = {.size = sizeof(int64_t)},
                   .names = {.size = sizeof(NameUse)}};
}

CaseColumns cases_bind(Header *header, const ResultColumns *result, const Grouping *match)
{
    CaseColumns columns = {.result = result,
                           .host = names_index(header->names, "host"),
                           .date = names_index(header->names, "date")};
    if (match)
        columns.matched = grouping_bind(match, header);
    for (size_t i = 0; i < TRAIT_OWN; i++) {
        columns.traits[i] = names_find(header->names, trait_names[i]);
        columns.present |= columns.traits[i] == NO_COLUMN ? 0 : TRAIT(i);
    }
    columns.own = arena_allocate(&header->memory, header->names.count * sizeof *columns.own);
    for (size_t i = 0; i < header->names.count; i++)
        if (is_own(header->names.name[i]))
            columns.own[columns.own_count++] = (int)i;
    return columns;
}

/* 1.0 and 1, or 2,048 and 2048, are one value. */
static Str plain_number(const Row *row, Str cell, Figure *spare)
{
    size_t digits = 0;
    while (digits < cell.n && is_digit(cell.p[digits]))
        digits++;
    if (digits == cell.n || (!digits && *cell.p != '-'))
        return cell;
    Marks marks = row->header->marks;
    marks.comma = marks.comma == READS_AMBIGUOUS ? READS_THOUSANDS : marks.comma;
    double value;
    if (number_respell(cell, marks, spare) != SPELT_NUMBER ||
        !parse_double(figure_str(spare), &value))
        return cell;
    *spare = figure_significant(value, 15);
    return figure_str(spare);
}

static void add_folded(Buf *key, Str cell, bool initial)
{
    const size_t n = initial && cell.n && is_letter(*cell.p) ? 1 : cell.n;
    key_add(key, str_head(cell, n));
    for (char *c = key->p + key->n - n; c < key->p + key->n; c++)
        *c = (char)(is_letter(*c) ? to_lower(*c) - (initial ? 'a' - 'A' : 0) : *c);
}

/* Producers differ in what they call the order of a square matrix, and in naming a batch of one. */
static void write_core(Buf *core, const int *at, const Row *row, const Result *result)
{
    Figure spare[4];
    Str sizes[4];
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        sizes[i] = plain_number(row, row_text(row, at[RESULT_M + i]), &spare[i]);
    Str *m = &sizes[0], *n = &sizes[1], *batch = &sizes[3];
    if (result->routine && !(result->routine->needs & NEEDS_M) && (!n->n || str_equal(*m, *n))) {
        *n = *m;
        *m = STR("");
    }
    *batch = str_is(*batch, "1") ? STR("") : *batch;
    add_folded(core, row_text(row, at[RESULT_FUNCTION]), false);
    key_add(core, result->type ? str_of(result->type->name) : row_text(row, at[RESULT_TYPE]));
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        key_add(core, sizes[i]);
    for (ResultColumn flag = RESULT_UPLO; flag <= RESULT_DIAG; flag++)
        add_folded(core, row_text(row, at[flag]), true);
}

static void set_trait(CaseKey *parts, size_t trait, Str value)
{
    if (!value.n || parts->traits & TRAIT(trait))
        return;
    parts->values[trait] = value;
    parts->traits |= TRAIT(trait);
}

/* A column past the limit is left out, or each row would be a case. */
static void add_own(Cases *cases, const Row *row, Str name, Str value)
{
    Figure spare;
    if (!value.n || use_of(cases, name)->values > OWN_VALUE_LIMIT)
        return;
    key_add(&cases->own, name);
    key_add(&cases->own, plain_number(row, value, &spare));
}

static void count_own_values(Cases *cases, Str pairs)
{
    while (pairs.n) {
        const Str start = pairs, name = key_take(&pairs);
        key_take(&pairs);
        const size_t known = cases->own_values.count;
        use_of(cases, name)->values +=
            intern(&cases->own_values, str_head(start, start.n - pairs.n)) == known;
        cases->has_own = true;
    }
}

/* Values in `extra` stay escaped, which changes none but the oddest. Returns the date. */
static Str read_traits(Cases *cases, const CaseColumns *columns, const Row *row, CaseKey *parts)
{
    Str date = row_text(row, columns->date), host = row_text(row, columns->host);
    parts->traits = cases->own.n = 0;
    for (const int *at = columns->own; at < columns->own + columns->own_count; at++)
        add_own(cases, row, row->header->names.name[*at], row_text(row, *at));
    for (Traits rest = columns->present; rest; rest &= rest - 1)
        set_trait(parts, scan_lowest(rest), row_text(row, columns->traits[scan_lowest(rest)]));
    for (Str extra = row_text(row, columns->result->extra), name, value;
         extra_next(&extra, &name, &value);) {
        date = !date.n && str_is(name, "date") ? value : date;
        host = !host.n && str_is(name, "host") ? value : host;
        const int trait = use_of(cases, name)->trait;
        if (trait == TRAIT_OWN)
            add_own(cases, row, name, value);
        else if (trait != NO_COLUMN)
            set_trait(parts, (size_t)trait, value);
    }
    set_trait(parts, TRAIT_OWN, buf_str(&cases->own));
    set_trait(parts, TRAIT_MACHINE, host);
    return date;
}

static bool read_log(Cases *cases, const CaseColumns *columns, const Row *row, Str date,
                     uint32_t *log)
{
    const size_t known = cases->logs.keys.count;
    cases->key.n = 0;
    key_add(&cases->key, date);
    key_add(&cases->key, row_text(row, columns->result->at[RESULT_SOURCE]));
    *log = groups_id(&cases->logs, buf_str(&cases->key));
    if (*log < known || date_parse(date, groups_totals(&cases->logs, *log)))
        return true;
    if (!date.n)
        return row_fail(row, "--history needs a date in each row: add one with "
                             "csvnorm --tag date=2027-01-31T02:00:00Z");
    return row_fail(row, "date is '%.*s': write the year first, as in 2027-01-31T02:00:00Z",
                    STR_ARG(str_excerpt(date)));
}

static bool merge_case(void *into, void *from)
{
    Case *a = into;
    const Case *b = from;
    if (!a->seen) {
        *a = *b;
        return true;
    }
    a->work.flops = a->work.flops == b->work.flops ? a->work.flops : NO_COUNT;
    a->work.bytes = a->work.bytes == b->work.bytes ? a->work.bytes : NO_COUNT;
    a->bound_us = a->bound_us == b->bound_us ? a->bound_us : NO_COUNT;
    a->dates = span_both(a->dates, b->dates);
    return add_checked(&a->calls, b->calls, "calls");
}

static Str key_of_case(Cases *cases, const CaseColumns *columns, const Row *row,
                       const Result *result, CaseKey *parts, CaseUse use)
{
    Figure spare[TRAITS];
    cases->core.n = cases->key.n = 0;
    if (columns->matched.count) {
        key_of_row(&cases->core, columns->matched, row, &cases->scratch);
        parts->traits &= TRAIT(TRAIT_MACHINE) | TRAIT(TRAIT_DEVICE);
    } else {
        write_core(&cases->core, columns->result->at, row, result);
    }
    if (use != CASES_PLAIN && parts->traits & TRAIT(TRAIT_DEVICE))
        set_trait(parts, TRAIT_MACHINE, parts->values[TRAIT_DEVICE]);
    const Traits parameters = TRAIT(TRAIT_OWN) - TRAIT(FIRST_PARAMETER);
    for (Traits rest = parts->traits & parameters; rest; rest &= rest - 1) {
        const size_t trait = scan_lowest(rest);
        parts->values[trait] = plain_number(row, parts->values[trait], &spare[trait]);
    }
    parts->core = buf_str(&cases->core);
    case_key_write(&cases->key, parts, parts->traits);
    return buf_str(&cases->key);
}

bool cases_add(Cases *cases, const CaseColumns *columns, const Row *row, const Result *result,
               double bound_us, CaseUse use)
{
    CaseKey parts;
    const Str date = read_traits(cases, columns, row, &parts);
    Sample sample = {.us = result->faults & EXCLUDING_FAULTS ? -1 : result_us(result)};
    if (sample.us == 0 && is_missing(row_text(row, columns->result->at[RESULT_TIME_US])))
        sample.us = NAN;
    if (use == CASES_DATED && !read_log(cases, columns, row, date, &sample.log))
        return false;
    const size_t known = cases->cases.keys.count;
    sample.case_id =
        groups_id(&cases->cases, key_of_case(cases, columns, row, result, &parts, use));
    if (sample.case_id == known)
        count_own_values(cases, key_value(&parts, TRAIT_OWN));
    RESERVE(cases->samples, cases->capacity, cases->count + 1);
    cases->samples[cases->count++] = sample;
    const int64_t seconds =
        use == CASES_DATED ? *(const int64_t *)groups_totals(&cases->logs, sample.log) : 0;
    Case one = {result->work,
                bound_us,
                true,
                result->calls == NO_COUNT ? 0 : result->calls,
                {seconds, seconds}};
    return merge_case(groups_totals(&cases->cases, sample.case_id), &one);
}

static bool merge_log(void *into, void *from)
{
    memcpy(into, from, sizeof(int64_t));
    return true;
}

void cases_merge(Cases *into, Cases *from)
{
    uint32_t *ids = allocate(from->cases.keys.count, sizeof *ids);
    uint32_t *logs = allocate(from->logs.keys.count + 1, sizeof *logs);
    groups_merge(&into->cases, &from->cases, merge_case, ids);
    groups_merge(&into->logs, &from->logs, merge_log, logs);
    RESERVE(into->samples, into->capacity, into->count + from->count);
    for (size_t i = 0; i < from->count; i++) {
        const Sample sample = from->samples[i];
        into->samples[into->count++] = (Sample){sample.us, ids[sample.case_id], logs[sample.log]};
    }
    into->has_own |= from->has_own;
    free(ids);
    free(logs);
}

bool cases_have_calls(const Cases *cases, bool *has_runs)
{
    bool called = false;
    *has_runs = false;
    for (size_t i = 0; i < cases->count; i++) {
        const Case *of = groups_totals(&cases->cases, cases->samples[i].case_id);
        called |= of->calls > 0;
        *has_runs |= !of->calls || cases->samples[i].us > 0;
    }
    return called;
}

void cases_free(Cases *cases)
{
    groups_free(&cases->cases);
    groups_free(&cases->logs);
    groups_free(&cases->names);
    interner_free(&cases->own_values);
    free(cases->samples);
    buf_free(&cases->own);
    buf_free(&cases->key);
    buf_free(&cases->core);
    buf_free(&cases->scratch);
    *cases = cases_start();
}
