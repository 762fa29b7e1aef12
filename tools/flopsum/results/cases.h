/* Cases: the timings of each distinct problem, kept for medians, comparisons and trends.
 *
 * A case's key is its core (routine, type, sizes and flags, or the columns of --match) as one cell,
 * and then a byte and a cell for each Trait that its rows have. match.h later drops the traits that
 * do not count. */
#ifndef FLOPSUM_RESULTS_CASES_H
#define FLOPSUM_RESULTS_CASES_H

#include "tools/flopsum/groups.h"
#include "tools/flopsum/results/result.h"

#define CORE_COLUMNS "function,type,m,n,k,batch,uplo,trans_a,trans_b,side,diag"

/* The machine and the device, then the variants of an implementation, then the parameters of a
 * problem. */
enum { TRAIT_MACHINE, TRAIT_DEVICE, TRAIT_IMPL, FIRST_PARAMETER = 6, TRAITS = 59 };
extern const Str trait_names[TRAITS];
typedef uint64_t Traits; /* a bit for each */
#define TRAIT(index) ((Traits)1 << (index))

typedef struct {
    Str core;
    Traits traits;
    Str values[TRAITS]; /* only those in `traits` are set */
} CaseKey;

void case_key_read(Str key, CaseKey *parts);
/* Appends a key with only these traits. */
void case_key_write(Buf *key, const CaseKey *parts, Traits traits);

typedef struct {
    Work work;       /* of one call; NO_COUNT also if the rows disagree */
    double bound_us; /* not above 0 if there is none */
    Wide calls;
    bool seen;
} Case;

/* One row. */
typedef struct {
    double us; /* 0 if not timed, negative if the row is excluded */
    uint32_t case_id, log;
} Sample;

/* Start from cases_start(). */
typedef struct {
    Groups cases; /* of Case */
    Groups logs;  /* of int64_t, the date; the key is the date as written and the source */
    Sample *samples;
    size_t count, capacity;
    Buf key, core, scratch;
} Cases;

/* Where a case's columns are under one header. It lives in header->memory. */
typedef struct {
    const ResultColumns *result;
    KeyColumns matched; /* of --match; no columns without it */
    int traits[TRAITS], host, date;
    Traits present;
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
void cases_free(Cases *cases);

#endif
