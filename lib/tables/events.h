/* The events table, whose start_, end_ and dur_ columns may be in any unit. */
#ifndef LIB_TABLES_EVENTS_H
#define LIB_TABLES_EVENTS_H

#include "lib/csv/row.h"
#include "lib/tables/kinds.h"

typedef enum {
    EVENT_LANE,
    EVENT_NAME,
    EVENT_CLASS,
    EVENT_START_NS,
    EVENT_END_NS,
    EVENT_COLUMNS
} EventColumn;
extern const Str event_columns[EVENT_COLUMNS];

typedef struct {
    int column; /* or NO_COLUMN */
    int places; /* the unit is 10^places ns */
} TimeColumn;

/* `end` is used where both it and `duration` are there. */
typedef struct {
    TimeColumn start, end, duration;
} SpanColumns;

/* The places of "s", "ms", "us" or "ns", or -1. */
int time_unit_places(Str unit);
SpanColumns span_columns(Names names);
/* Reports a time that is missing or out of range, and an event that ends before it starts. */
bool span_read(const Row *row, const SpanColumns *columns, int64_t *start_ns, int64_t *end_ns);

#endif
