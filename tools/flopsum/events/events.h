/* flopsum on events: counts, time, and busy time, which is the union of the spans in each lane. */
#ifndef FLOPSUM_EVENTS_EVENTS_H
#define FLOPSUM_EVENTS_EVENTS_H

#include "lib/intervals.h"
#include "tools/flopsum/groups.h"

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
    uint64_t busy; /* of all groups together; set by events_settle() */
} Lane;

typedef struct {
    Groups groups;   /* of EventTotals */
    Groups lanes;    /* of Lane, by plain name */
    bool summarised; /* some of the input was summaries */
    int64_t first, last;
} EventsTally;

/* Works out the busy times. Call it once, after the last merge. */
void events_settle(EventsTally *tally);
void events_print(Plan *events_plan, Tally *events, Tally *baseline, Output *output);

#endif
