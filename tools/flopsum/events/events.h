/* flopsum on events: counts, time, and busy time, which is the union of the spans in each lane. */
#ifndef FLOPSUM_EVENTS_EVENTS_H
#define FLOPSUM_EVENTS_EVENTS_H

#include "lib/base/intervals.h"
#include "tools/flopsum/subject.h"

extern const Subject events_subject;

typedef struct {
    const Request *request;
    Grouping grouping;
} EventsPlan;

/* Times are in nanoseconds, which is also seconds as a Fixed. */
typedef struct {
    Wide events, time, busy;
    uint64_t rows;
    bool laneless;     /* holds a summary row that names no lane */
    bool busy_unknown; /* summaries cannot show whether their spans overlapped */
} EventTotals;

/* An interval's tag is its group. A summary row leaves a mark in its lane instead of a span. */
typedef struct {
    Interval *spans;
    size_t count, capacity;
} Pile;

/* Each thread's spans stay in a pile of their own: they are mostly in order, and joining two piles
 * would mean holding them twice and sorting them. */
enum { MOST_PILES = 8 };
typedef struct {
    Pile *piles;
    size_t pile_count;
    size_t count;  /* of all piles; set by events_settle() */
    uint64_t busy; /* of all groups together; likewise */
} Lane;

typedef struct {
    Groups groups;   /* of EventTotals */
    Groups lanes;    /* of Lane, by plain name */
    bool summarised; /* some of the input was summaries */
    int64_t first, last;
} EventsTally;

void lane_start(Lane *lane);
static inline void lane_add(Lane *lane, Interval span)
{
    if (!lane->pile_count)
        lane_start(lane);
    Pile *pile = lane->piles;
    RESERVE(pile->spans, pile->capacity, pile->count + 1);
    pile->spans[pile->count++] = span;
}

/* Takes the spans of `from`, whose groups are numbered `groups[tag]` from now on. */
void lane_absorb(Lane *lane, Lane *from, const uint32_t *groups);
void lane_free(Lane *lane);

/* Works out the busy times. Call it once, after the last merge. */
void events_settle(EventsTally *tally);
void events_print(Plan *events_plan, Tally *events, Tally *baseline, Output *output);

#endif
