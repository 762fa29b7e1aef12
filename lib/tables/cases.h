/* Cases: every timing of a results table, with the cells that may tell it from another. They are
 * gathered here row by row; match.h then works out which of them are the same case.
 *
 * A row's cells are kept as two lists, each stored once however many rows have it: its problem
 * (the standard columns that say what was run) and its context (where, and all other columns). */
#ifndef LIB_TABLES_CASES_H
#define LIB_TABLES_CASES_H

#include "lib/csv/grouping.h"
#include "lib/tables/results.h"

#define CORE_COLUMNS "function,type,m,n,k,batch,uplo,trans_a,trans_b,side,diag"

/* The columns whose meaning is known, in the order in which they are shown: the core, the variants
 * (how or where a problem was run), and the parameters of a problem. */
enum { CASE_FUNCTION, CASE_TYPE, CASE_M, CASE_N, CASE_K, CASE_BATCH, CASE_UPLO };
enum { CASE_MACHINE = 11, CASE_DEVICE, CASE_SOURCE, CASE_IMPL, CASE_NAME = 18, CASE_COLUMNS = 71 };
enum { FIRST_VARIANT = CASE_MACHINE, FIRST_PARAMETER = CASE_NAME, CASE_OTHER = CASE_COLUMNS };
extern const Str case_columns[CASE_COLUMNS];

typedef struct {
    size_t column; /* in case_columns, or CASE_OTHER */
    Str name, value;
} CaseCell;
/* Takes the next cell off a problem's or a context's list. */
CaseCell case_cell_take(Str *list);

typedef struct {
    Work work;       /* of one call, by the common model */
    double bound_us; /* see Result */
    Wide calls;      /* in all its rows; 0 unless they are from a call log */
} Workload;

/* What a context holds besides text. */
typedef struct {
    float own_rates[2]; /* see Result */
    uint16_t faults;
    bool in_baseline;
    bool is_unnamed; /* its rows name no routine, so only `source` says what they timed */
} ContextFacts;

typedef struct {
    Str source, cells;
    Str machine, device; /* two of those cells */
    int64_t date;        /* in milliseconds since 1970; 0 unless the Cases are dated */
    ContextFacts facts;
} Context;

/* One row. */
typedef struct {
    double us; /* NaN if not timed, 0 if too quick to time, negative if it is excluded */
    uint32_t problem, context;
} Sample;

/* Start from {0}, but for the settings. */
typedef struct {
    bool is_baseline, is_dated; /* each row of dated cases must have a date */
    Groups problems;            /* of Workload */
    Groups contexts;            /* of its date; see cases_context() */
    Sample *samples;
    size_t count, capacity;
    Interner names; /* of the keys met in `extra` */
    struct NameUse *uses;
    size_t use_capacity;
    Buf problem_text, context_text;
} Cases;

/* Where a case's columns are under one header. It lives in header->memory. */
typedef struct {
    ResultColumns result;
    const Grouping *match;
    struct CaseColumn *each;
    size_t count;
    int date, name;
    Str file;
    size_t names_size; /* of all the columns */
} CaseColumns;

/* `match` is the columns of --match, or NULL. */
CaseColumns cases_bind(Header *header, const Grouping *match);
/* Up to ROW_BATCH rows, after results_read(). Aggregates are passed over. Reports a bad date. */
bool cases_add(Cases *cases, const CaseColumns *columns, const Row *rows, const Result *results,
               size_t count);
/* Frees `from`, which may be a baseline. */
void cases_merge(Cases *into, Cases *from);
void cases_free(Cases *cases);

Context cases_context(const Cases *cases, size_t id);
ContextFacts sample_facts(const Cases *cases, const Sample *sample);

static inline const Workload *sample_workload(const Cases *cases, const Sample *sample)
{
    return groups_totals(&cases->problems, sample->problem);
}

/* As result_rate(), at the time `us`: the sample's own, or the median of its repeats. */
double sample_rate(const Cases *cases, const Sample *sample, CountKind kind, double us);

#endif
