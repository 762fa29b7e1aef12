#include "tools/flopsum/results/cases.h"

#include "lib/date.h"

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
    S("size"),
};
// clang-format on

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
    return (Cases){.cases = {.size = sizeof(Case)}, .logs = {.size = sizeof(int64_t)}};
}

CaseColumns cases_bind(Header *header, const ResultColumns *result, const Grouping *match)
{
    CaseColumns columns = {.result = result,
                           .host = names_index(header->names, "host"),
                           .date = names_index(header->names, "date")};
    if (match)
        columns.matched = grouping_bind(match, header);
    for (size_t i = 0; i < TRAITS; i++) {
        columns.traits[i] = names_find(header->names, trait_names[i]);
        columns.present |= columns.traits[i] == NO_COLUMN ? 0 : TRAIT(i);
    }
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

/* Values in `extra` stay escaped, which changes none but the oddest. Returns the date. */
static Str read_traits(const CaseColumns *columns, const Row *row, CaseKey *parts)
{
    Str date = row_text(row, columns->date), host = row_text(row, columns->host);
    parts->traits = 0;
    for (Traits rest = columns->present; rest; rest &= rest - 1)
        set_trait(parts, scan_lowest(rest), row_text(row, columns->traits[scan_lowest(rest)]));
    for (Str extra = row_text(row, columns->result->extra), name, value;
         extra_next(&extra, &name, &value);) {
        date = !date.n && str_is(name, "date") ? value : date;
        host = !host.n && str_is(name, "host") ? value : host;
        for (size_t i = 0; i < TRAITS; i++)
            if (str_equal(name, trait_names[i]))
                set_trait(parts, i, value);
    }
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
    for (Traits rest = parts->traits & ~(TRAIT(FIRST_PARAMETER) - 1); rest; rest &= rest - 1) {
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
    const Str date = read_traits(columns, row, &parts);
    Sample sample = {.us = result->faults & EXCLUDING_FAULTS ? -1 : result_us(result)};
    if (use == CASES_DATED && !read_log(cases, columns, row, date, &sample.log))
        return false;
    sample.case_id =
        groups_id(&cases->cases, key_of_case(cases, columns, row, result, &parts, use));
    RESERVE(cases->samples, cases->capacity, cases->count + 1);
    cases->samples[cases->count++] = sample;
    Case one = {result->work, bound_us, result->calls == NO_COUNT ? 0 : result->calls, true};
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
    free(ids);
    free(logs);
}

void cases_free(Cases *cases)
{
    groups_free(&cases->cases);
    groups_free(&cases->logs);
    free(cases->samples);
    buf_free(&cases->key);
    buf_free(&cases->core);
    buf_free(&cases->scratch);
    *cases = cases_start();
}
