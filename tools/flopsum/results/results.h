/* flopsum on results: totals by one model, checks, repeats, comparisons and trends. */
#ifndef FLOPSUM_RESULTS_RESULTS_H
#define FLOPSUM_RESULTS_RESULTS_H

#include "lib/tables/cases.h"
#include "tools/flopsum/results/flags.h"
#include "tools/flopsum/results/spool.h"
#include "tools/flopsum/subject.h"

typedef enum { VIEW_SUMMARY, VIEW_CASES, VIEW_FLAGGED, VIEW_COMPARISON, VIEW_HISTORY } View;

typedef struct {
    const Request *request;
    View view;
    Grouping grouping, core;
    bool has_match, strict;
    Limits limits;
    /* A plain report shows its cases too, unless the rows are more than this. */
    size_t most_case_rows;
    Spool *flagged; /* for --flagged, else NULL */
} ResultsPlan;

/* What nearly every row adds to, in one cache line. Times are microseconds as a Fixed. */
typedef struct {
    Wide flops, bytes, time;
    uint64_t rows;
    bool has_flops, has_bytes;
} ResultTotals;

/* What few rows add to. A rate is the work that was timed, over the time of the rows that have
 * such work. */
typedef enum {
    RARE_FLAGGED,
    RARE_EXCLUDED,
    RARE_CALLS,
    RARE_UNTIMED_FLOPS,
    RARE_UNTIMED_BYTES,
    RARE_FLOPLESS_TIME,
    RARE_BYTELESS_TIME,
    RARE_ROOFLINE_TIME, /* the least that the roofline allows */
    RARE_BOUNDED_TIME,  /* what the same rows took */
    RARE_SUMS
} RareSum;
extern const Str rare_columns[RARE_SUMS];

typedef struct {
    Wide sum[RARE_SUMS];
} RareTotals;

/* Why a row has no count of flops. */
typedef enum { GAP_FUNCTION, GAP_TYPE, GAP_MODEL, GAPS } Gap;

typedef struct {
    size_t file;
    Groups groups;    /* of ResultTotals */
    RareTotals *rare; /* by group; those past rare_count are zero */
    size_t rare_count, rare_capacity;
    Flags flags;
    SpoolIndex flagged; /* each piece holds the flag_cells() of a batch of rows */
    Cases cases;
    CaseUse case_use;
    bool cases_dropped, summarised;
    uint64_t aggregates, gaps[GAPS];
    ResultReader reader;
} ResultsTally;

/* A group's rare sums, to read. */
const RareTotals *rare_totals(const ResultsTally *tally, size_t id);
/* Both report an overflow. */
bool totals_add(ResultTotals *into, const ResultTotals *more);
bool rare_add(RareTotals *into, const RareTotals *more);

/* The stages of results_subject that read rows. */
typedef struct {
    KeyColumns key;
    ResultColumns columns;
    CaseColumns cases;
    int rows, flops, bytes, time, rare[RARE_SUMS]; /* of a summary */
} ResultsBinding;
bool results_bind(Plan *plan, Header *header);
Tally *results_start(Plan *plan, size_t file);
bool results_add(Plan *plan, Tally *tally, const Row *rows, size_t count);
bool results_merge(Plan *plan, Tally *into, Tally *from);
void results_discard(Plan *plan, Tally *tally);

#endif
