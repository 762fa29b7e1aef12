/* flopsum on events. tally.c reads the spans into packed lists (spans.h), sweep.c goes through each
 * lane in order of time, devices.c through each GPU, and answer.c prints. Each file is a trace of
 * its own. */
#ifndef FLOPSUM_EVENTS_EVENTS_H
#define FLOPSUM_EVENTS_EVENTS_H

#include "lib/base/units.h"
#include "lib/io/blocks.h"
#include "lib/tables/devices.h"
#include "lib/tables/events.h"
#include "tools/flopsum/events/spans.h"
#include "tools/flopsum/summary.h"

extern const Subject events_subject;
extern const SummaryTable events_columns, device_columns;

/* Times are in nanoseconds, which is also seconds as a Fixed. Until events_settle(), `busy` and
 * `self` hold only how they differ from `time`, which for most spans is not at all. */
typedef struct {
    Wide time;
    int64_t events;
    uint32_t marks;
    Wide busy, self;
} EventTotals;
enum { EVENTS, TIME_S, BUSY_S, SELF_S, SHARE_PCT, MEAN_S };
/* Further marks: what was added to a group. */
enum { FROM_SPANS = MARK(MEAN_S + 1), WITH_LANE = FROM_SPANS << 1, WITHOUT_LANE = FROM_SPANS << 2 };

/* A kind is the spans that one thread read of one group, and for a report or --devices, of one
 * name, class and cat, which then start its key. Its sums are small, to stay in the cache. */
typedef struct {
    uint64_t time;
    uint32_t carries, events;
} KindSums;

typedef struct {
    Str name;
    Activity activity;
} SpanKind;

/* A lane of one file, or all the lanes of a GPU. */
typedef struct {
    Cursor *lists; /* one from each thread that met it */
    size_t list_count, capacity, count;
    Str name;
    const struct Portion *file; /* the one that has the extent of its whole file */
    uint64_t busy;
    Arena memory; /* of lists that had to be sorted */
} Lane;

static inline void lane_append(Lane *lane, Cursor list)
{
    RESERVE(lane->lists, lane->capacity, lane->list_count + 1);
    lane->lists[lane->list_count++] = list;
    lane->count += list.left;
}

/* What one thread read of one file. A span's tag is its line, and its mark is its kind. */
typedef struct Portion {
    struct Portion *next;
    size_t file;
    const char *source;
    bool has_names;
    Groups lanes, sums; /* of SpanList, and of KindSums */
    Extent extent;
    LeftOut left_out;
    Arena memory;
    /* By kind. Set by events_settle(), the second only if it `has_names`. */
    uint32_t *groups;
    SpanKind *kinds;
} Portion;

typedef struct {
    struct Tally tally;
    Portion *portions; /* the latest first */
    Groups summarised; /* how many rows of summaries had each lane and group */
    Groups devices;    /* from devices tables, and then from devices_measure() */
    /* Set by events_settle(). */
    Groups lanes;
    size_t files, spans;
    Wide window; /* the files' lengths, added */
} EventsTally;

static inline bool is_worth_threads(const EventsTally *tally)
{
    return tally->spans > 100000;
}

/* Joins each file's lanes, and reports the spans that were left out. Call it once. */
typedef enum { WANT_SUMS, WANT_ORDER, WANT_SELF_TIMES } Wanting;
bool events_settle(EventsTally *tally, Wanting wanted);

static inline const SpanKind *kind_at(const Cursor *cursor)
{
    return &cursor->portion->kinds[cursor->span.mark];
}

bool devices_add_row(Groups *devices, const SummaryPlaces *places, const Row *row, Str name);
/* Adds the GPUs among the lanes to tally->devices. */
void devices_measure(EventsTally *tally);
void devices_report(const Request *request, const SummaryRows *rows, const EventsTally *tally,
                    Report *report);

void events_answer(const Request *request, bool devices, EventsTally *tally, EventsTally *baseline,
                   Output *output);

static inline Figure nanoseconds(Wide time)
{
    return figure_seconds(fixed_double(time), false);
}

static inline double percent_of(Wide part, Wide whole)
{
    return whole ? 100 * (double)part / (double)whole : NAN;
}

#endif
