/* Summary tables. A subject lists the figures of a group once, and that list gives the header and
 * the cells, and drives merging, ordering and reading a saved summary back:
 *
 *   typedef struct { Wide events, time; uint32_t marks; } Totals;
 *   enum { EVENTS, TIME, MEAN };
 *   static const SummaryColumn columns[] = {
 *       [EVENTS] = {"events", SUM_IN(Totals, events)},
 *       [TIME] = {"time_s", SUM_IN(Totals, time), FIXED_PLACES, 3, EMPTY_UNLESS_MARKED},
 *       [MEAN] = {"mean_s", .cell = mean_cell},
 *   };
 *   static const SummaryTable table = {COLUMNS_OF(Totals, columns), .ranked_by = {TIME}, 1};
 *
 * `marks` has a bit for each column, MARK(TIME), and merges by OR. Bits past the last column are
 * the subject's own flags. Hot loops may add to the members directly. */
#ifndef FLOPSUM_SUMMARY_H
#define FLOPSUM_SUMMARY_H

#include "tools/flopsum/report.h"

enum { MOST_SUMMARY_COLUMNS = 32 };
#define MARK(column) ((uint32_t)1 << (column))

typedef enum {
    EMPTY_NEVER,
    EMPTY_IF_ZERO,
    EMPTY_UNLESS_MARKED, /* the mark says that some row gave the figure */
    EMPTY_IF_MARKED,     /* the mark says that some row lacked it */
} Emptiness;

/* What a column's own function gets. It is called on several threads. */
typedef struct {
    const void *totals, *context;
    Str key;
    size_t column;
    bool rounded; /* for people */
} SummaryCell;

/* A word of at most 62 bytes, as a cell. */
Figure word_cell(const char *word);

typedef struct {
    const char *name;    /* NULL: merged, but neither printed nor read */
    size_t offset, size; /* of the sum, an int64_t or a Wide; size 0 for a derived figure */
    int places;          /* the sum is the figure x 10^places; with 0, it is a count */
    int rounded_places;  /* for people; 0 leaves it exact */
    Emptiness empty;
    bool may_be_negative;
    bool only_for_programs;
    bool is_maximum;                         /* merging keeps the larger, and adds nothing */
    Figure (*cell)(const SummaryCell *cell); /* derives the figure, or spells a sum its own way */
} SummaryColumn;
#define SUM_IN(Type, member) .offset = offsetof(Type, member), .size = sizeof((Type *)NULL)->member

typedef struct {
    const SummaryColumn *columns;
    size_t count, marks_offset, size;
    size_t ranked_by[2], rank_count; /* largest first, and then by key */
} SummaryTable;
#define COLUMNS_OF(Type, columns) (columns), COUNT_OF(columns), offsetof(Type, marks), sizeof(Type)

Wide totals_sum(const SummaryTable *table, const void *totals, size_t column);
/* Both report an overflow. */
bool totals_merge(const SummaryTable *table, void *into, const void *from);
bool summary_merge(const SummaryTable *table, Groups *into, const Groups *from);
/* Adds every group into `total`. */
bool summary_total(const SummaryTable *table, const Groups *groups, void *total);

/* Where a saved summary has each column, derived ones too; or NO_COLUMN. */
typedef struct {
    int at[MOST_SUMMARY_COLUMNS];
} SummaryPlaces;
SummaryPlaces summary_places(const SummaryTable *table, Names names);
/* Fills all of `totals` from the row's sums, with their marks. Reports a bad cell. */
bool totals_read(const SummaryTable *table, const SummaryPlaces *places, const Row *row,
                 void *totals);

/* Groups in the order in which they are shown. It borrows all but `order`, which the caller frees,
 * and may thin out. */
typedef struct {
    const SummaryTable *table;
    const Grouping *grouping; /* names the key's cells */
    const Groups *groups;
    uint32_t *order;
    size_t count;
    /* The caller may set these. */
    uint32_t hidden;        /* a MARK for each column to leave out */
    size_t room;            /* how many a report shows; 0 for the usual number */
    const void *context;    /* for the columns' functions */
    const char *lead_names; /* "source,run": columns before the key, whose cells are in `lead` */
    Str lead;
} SummaryRows;

SummaryRows summary_rows(const SummaryTable *table, const Grouping *grouping, const Groups *groups);

static inline Str summary_key(const SummaryRows *rows, size_t rank)
{
    return rows->groups->keys.keys[rows->order[rank]];
}

static inline void *summary_totals(const SummaryRows *rows, size_t rank)
{
    return groups_totals(rows->groups, rows->order[rank]);
}

/* One table of `count` parts, of which the first names the columns; shaped by --sort, --top and the
 * like. A figure that has the name of a key column is left out. */
void summary_print(const Request *request, const SummaryRows *parts, size_t count, Output *output);
/* The same within a report, which shows only the first rows unless --top is given. */
void summary_report(const Request *request, const SummaryRows *parts, size_t count, Report *report);

/* C++ names run to thousands of characters, and a report shows only their start. */
void name_shortened(Buf *out, Str name);
/* The same for each cell of a key. */
void name_key(Buf *out, Str key);

#endif
