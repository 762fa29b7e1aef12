/* flopsum on results: totals by one model, checks, repeats, comparisons and trends. */
#ifndef FLOPSUM_RESULTS_RESULTS_H
#define FLOPSUM_RESULTS_RESULTS_H

#include "lib/base/units.h"
#include "lib/tables/match.h"
#include "tools/flopsum/results/flags.h"
#include "tools/flopsum/results/repeats.h"
#include "tools/flopsum/summary.h"

typedef enum {
    VIEW_SUMMARY,
    VIEW_FLAGGED,
    VIEW_CASES,
    VIEW_SCALING,
    VIEW_NODES,
    VIEW_COMPARISON,
    VIEW_HISTORY
} View;

/* The options, and what follows from them. It does not change once rows are read. */
typedef struct {
    Request *request;
    View view;
    Limits limits;
    const Grouping *match; /* or NULL */
    bool strict, allow_missing;
    const char *accept;  /* a file, or NULL */
    const char *max_age; /* as given, or NULL */
    double max_age_s;
    /* A plain report shows its cases too, unless the rows are more than this. */
    size_t most_case_rows;
} ResultsPlan;
extern ResultsPlan plan;
extern const Subject results_subject;

/* What nearly every row adds to, in one cache line. Times are microseconds as a Fixed. */
typedef struct {
    Wide flops, bytes, time;
    int64_t rows;
    uint32_t marks;
    uint32_t variant; /* a hash of its rows' impl, threads and ranks; 0 before the first */
} ResultTotals;
enum { TOTAL_ROWS, TOTAL_FLOPS, TOTAL_BYTES, TOTAL_TIME, TOTAL_GFLOPS, TOTAL_GBPS, FIRST_RARE };
/* The mark of a group whose rows differ in their variant, and which so has no rate. */
#define SEVERAL_VARIANTS MARK(31)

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

typedef struct {
    Wide sum[RARE_SUMS];
} RareTotals;

/* Its columns are those of ResultTotals, and then from FIRST_RARE those of RareTotals. */
extern const SummaryTable results_totals;

/* Why the common model cannot count a row. */
typedef enum { GAP_FUNCTION, GAP_TYPE, GAP_MODEL, GAPS } Gap;

typedef struct {
    Tally head;       /* its groups are of ResultTotals */
    RareTotals *rare; /* by group; those past rare_count are zero */
    size_t rare_count, rare_capacity;
    Flags flags;
    Cases cases;
    Groups replays; /* of Replayed */
    bool cases_dropped, summarised;
    uint64_t aggregates, gaps[GAPS], own_rates;
    ResultReader reader;
    uint32_t variant; /* of all rows of this batch; 0 if they differ */
} ResultsTally;

typedef struct {
    KeyColumns key, variant, replay;
    CaseColumns cases;
    SummaryPlaces summary;
} ResultsBinding;

/* tally.c: the stages of results_subject that read rows. */
bool results_find_columns(Header *header);
bool results_add_rows(Tally *tally, const Row *rows, size_t count);
bool results_absorb(Tally *into, Tally *from);
void results_release(Tally *head);
/* A group's rare sums, to read. */
const Wide *rare_sums(const ResultsTally *tally, size_t id);
/* Adds one group to another, which may be of the same tally. Reports an overflow. */
bool add_group(ResultsTally *into, size_t id, const ResultTotals *more, const Wide *rare);

/* A function for each View. The last two take cases that hold the baseline's too. */
void print_summary(ResultsTally *tally, Output *output);
void print_cases(const Cases *cases, Output *output);
void print_checks(const Cases *cases, Output *output); /* --strict as JUnit */
void print_scaling(const Cases *cases, Output *output);
void print_nodes(const Cases *cases, Output *output);
void print_comparison(const Cases *cases, Flags *flags, Output *output);
void print_history(const Cases *cases, Output *output);

/* The parts of a summary's report that go by cases, where they apply: repeats, the roofline and
 * call logs; cliffs and rival implementations; and scaling with threads, ranks or nodes. */
void report_cases(const ResultsTally *tally, bool roofline, Report *report);
void report_sweeps(const Cases *cases, Report *report);
void report_scaling(const Cases *cases, Report *report);
/* replays.c: the rows of kbench --replay. The key has no columns for any other table. */
typedef struct {
    Wide time, flops, rows;
    uint32_t marks;
} Replayed;
extern const SummaryTable replayed_table;
KeyColumns replays_bind(Header *header);
bool replays_add(Groups *replays, KeyColumns key, const Row *row, const ResultTotals *calls);
void report_replays(const Groups *replays, Report *report);

/* Whether there are calls, and whether there are rows besides. */
bool have_calls(const Cases *cases, bool *has_runs);

/* Names the columns in which repeats differ: in `report`, or as a warning if that is NULL. */
void tell_pooled(Matching *matching, Report *report);
/* Reports that no case of the baseline is in the input, with an example of each. */
void fail_no_match(const Matching *matching);

/* One thread's state for a CaseTable. Its row is built cell by cell, and ended. */
typedef struct {
    _Alignas(CACHE_LINE) size_t number;
    Writer *writer; /* NULL if no table is shown */
    Repeats repeats[2];
    Buf text;
    Str *cells;
    Figure *figures;
    size_t count;
} Worker;

static inline void put_text(Worker *worker, Str cell)
{
    worker->cells[worker->count++] = cell;
}

static inline void put_figure(Worker *worker, Figure cell)
{
    worker->figures[worker->count] = cell;
    put_text(worker, figure_str(&worker->figures[worker->count]));
}

void put_case(Worker *worker, const Matching *matching, size_t id);
void put_end(Worker *worker);

/* Work on many items, which all threads share. The rows that it puts come out in order. */
typedef struct {
    void (*work)(void *job, Worker *worker, size_t item);
    void *job;
    size_t items, samples;    /* the second says how much work they are */
    const Matching *matching; /* whose columns come first; or NULL */
    const char *columns;      /* comma-separated */
} CaseTable;

/* `writer` may be NULL. */
void case_table_run(CaseTable table, Writer *writer);
FillTable case_table_fill; /* its job is a CaseTable */
/* The table within `report`, or if that is NULL, alone. */
void case_table_show(CaseTable table, Report *report, Output *output);

/* A time or a rate: to 4 digits for people, and to 9 for programs. NaN gives an empty cell. */
static inline Figure measure_figure(double value)
{
    return figure_significant(value, for_people(plan.request) ? 4 : 9);
}

/* The names of some cases, for a finding. Start from {0}, and free `text`. */
typedef struct {
    Buf text;
    size_t count;
} CaseList;
enum { CASES_NAMED = 8 };

/* `ratio` is its new time over its old, or NaN. */
void case_list_add(CaseList *list, const Matching *matching, size_t id, double ratio);
const char *case_list_text(CaseList *list);

/* "19% slower", "3.1 times as fast". */
Figure change_text(double ratio);
/* For sorting: failures, then slow-downs from the worst, then losses, and then the rest. */
int verdict_order(Verdict a, double a_ratio, Verdict b, double b_ratio);

static inline bool fails_gate(Verdict verdict)
{
    return verdict == VERDICT_SLOWER || verdict == VERDICT_FAILED ||
           (verdict == VERDICT_MISSING && !plan.allow_missing);
}

static inline bool wants_junit(void)
{
    return format_is(&plan.request->common, "junit");
}

/* Start from {0}. Printing frees it. */
typedef struct {
    Buf cases;
    size_t tests, failures, skipped;
} Junit;

/* `message` is shown unless the case passes; its first line is the summary. */
void junit_add(Junit *junit, Str group, Str name, Verdict verdict, double us, Str message);
void junit_print(Junit *junit, const char *suite, Output *output);

#endif
