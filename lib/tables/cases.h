/* Cases: the timings of each distinct problem, kept for medians, comparisons and trends.
 *
 * A case's key is its core (routine, type, sizes and flags, or the columns of --match) as one cell,
 * and then a byte and a cell for each Trait that its rows have. match.h later drops the traits that
 * do not count. */
#ifndef LIB_TABLES_CASES_H
#define LIB_TABLES_CASES_H

#include "lib/cli/grid.h"
#include "lib/tables/results.h"

#define CORE_COLUMNS "function,type,m,n,k,batch,uplo,trans_a,trans_b,side,diag"

/* The machine and the device, then the variants of an implementation, then the parameters of a
 * problem, and last all the columns that flopsum does not know (see own.h). */
enum { TRAIT_MACHINE, TRAIT_DEVICE, TRAIT_IMPL, FIRST_PARAMETER = 6, TRAIT_OWN = 59, TRAITS };
/* An own column with more values than this is a measurement. */
enum { OWN_VALUE_LIMIT = 10000 };
extern const Str trait_names[TRAITS];
typedef uint64_t Traits; /* a bit for each */
#define TRAIT(index) ((Traits)1 << (index))

typedef struct {
    Str core;
    Traits traits;
    Str values[TRAITS]; /* only those in `traits` are set */
} CaseKey;

static inline Str key_value(const CaseKey *parts, size_t trait)
{
    return parts->traits & TRAIT(trait) ? parts->values[trait] : STR("");
}

void case_key_read(Str key, CaseKey *parts);
/* Appends a key with only these traits. */
void case_key_write(Buf *key, const CaseKey *parts, Traits traits);

typedef struct {
    int64_t first, last;
} DateSpan;

static inline DateSpan span_both(DateSpan a, DateSpan b)
{
    return (DateSpan){a.first < b.first ? a.first : b.first, a.last > b.last ? a.last : b.last};
}

typedef struct {
    Work work;       /* of one call; NO_COUNT also if the rows disagree */
    double bound_us; /* not above 0 if there is none */
    bool seen;
    Wide calls;
    DateSpan dates; /* 0 if the rows need none */
} Case;

/* One row. */
typedef struct {
    double us; /* NaN if not timed, 0 if too quick to time, negative if the row is excluded */
    uint32_t case_id, log;
} Sample;

/* Start from cases_start(). */
typedef struct {
    Groups cases; /* of Case */
    Groups logs;  /* of int64_t, the date; the key is the date as written and the source */
    Sample *samples;
    size_t count, capacity;
    bool has_own;
    /* The rest is private. */
    Groups names;        /* of columns, and what each is */
    Interner own_values; /* each behind its column's name */
    Buf key, core, own, scratch;
} Cases;

/* Where a case's columns are under one header. It lives in header->memory. */
typedef struct {
    const ResultColumns *result;
    KeyColumns matched; /* of --match; no columns without it */
    int traits[TRAITS], host, date;
    Traits present;
    int *own;
    size_t own_count;
} CaseColumns;

Cases cases_start(void);
/* `match` may be NULL. */
CaseColumns cases_bind(Header *header, const ResultColumns *result, const Grouping *match);
/* For a history, a device stands in for a machine that is not named, and rows other than the
 * baseline's must have a date. */
typedef enum { CASES_PLAIN, CASES_PINNED, CASES_DATED } CaseUse;
bool cases_add(Cases *cases, const CaseColumns *columns, const Row *row, const Result *result,
               double bound_us, CaseUse use);
void cases_merge(Cases *into, Cases *from);
/* Whether there are calls, and whether there are rows besides. */
bool cases_have_calls(const Cases *cases, bool *has_runs);
void cases_free(Cases *cases);

#endif
