/* flopsum on events. tally.c reads and holds the spans, sweep.c goes through each lane in order of
 * time, devices.c through each GPU, and answer.c prints. Each file is a trace of its own. */
#ifndef FLOPSUM_EVENTS_EVENTS_H
#define FLOPSUM_EVENTS_EVENTS_H

#include "lib/base/intervals.h"
#include "lib/base/units.h"
#include "lib/io/blocks.h"
#include "lib/tables/devices.h"
#include "lib/tables/events.h"
#include "tools/flopsum/present.h"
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

/* The spans of one name in one group. Only a report and --devices tell them apart. */
typedef struct {
    Str name;
    Activity activity;
    uint32_t group;
} SpanKind;

/* Some spans of one lane. A span's tag is its line, and its mark is its kind, or else its group. */
typedef struct {
    Interval *at, *end;
    const struct Portion *portion;
} Chunk;

typedef struct {
    Interval *next, *room_end; /* in the last chunk, while reading */
    Chunk *chunks;
    size_t chunk_count, capacity, count;
    /* Set by events_settle(). */
    Str name;
    const struct Portion *file; /* the one that has the extent of its whole file */
    uint64_t busy;
} Lane;

static inline void lane_append(Lane *lane, Chunk chunk)
{
    RESERVE(lane->chunks, lane->capacity, lane->chunk_count + 1);
    lane->chunks[lane->chunk_count++] = chunk;
    lane->count += (size_t)(chunk.end - chunk.at);
}

/* What one thread read of one file. Its spans never move, and are never renumbered. */
typedef struct Portion {
    struct Portion *next;
    size_t file;
    const char *source;
    Groups lanes, kinds;
    uint32_t *groups; /* by a span's mark: its group in the tally that now has the portion */
    size_t mark_count;
    int64_t first, last, zero_end; /* see stamps_are_lost(); the last is -1 if none starts at 0 */
    LeftOut left_out;
    Arena memory;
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

/* Gives the portion its `groups`, if it has none yet. */
void portion_number(Portion *portion, size_t group_count);

/* Joins each file's lanes, and reports the spans that were left out. If `sweep`, it works out the
 * busy and self times. Call it once. */
bool events_settle(EventsTally *tally, bool sweep);

/* Sorts the spans in each chunk, and makes a heap of those that have any. Returns how many. */
size_t chunks_order(Chunk *chunks, size_t count);
/* Takes the earliest spans off the heap: as many as follow each other in one chunk. */
Chunk chunks_take(Chunk *heap, size_t *count);

static inline const SpanKind *kind_of(Chunk chunk, const Interval *span)
{
    return groups_totals(&chunk.portion->kinds, span->mark);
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
