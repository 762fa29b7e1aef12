/* Trace: the events of all inputs, held for drawing at 24 bytes each. Start from {0}.
 * It owns its arrays and copies of all names. */
#ifndef SVGTRACE_EVENTS_TRACE_H
#define SVGTRACE_EVENTS_TRACE_H

#include "lib/base/buf.h"
#include "lib/base/intern.h"
#include "lib/base/intervals.h"

enum {
    LANE_LIMIT = 100000,
    /* Past these two, a picture files an event under its class's name, or under "other". */
    KIND_LIMIT = 100000,
    CLASS_LIMIT = 4096,
};

/* `tag` is the event's kind: its name and class. `mark` is its row, once the lane is stacked. */
typedef Interval Event;

typedef struct {
    Str name;
    Event *events;
    size_t count, capacity;
    int64_t first_ns, last_ns; /* over all events read, held or not */
    int64_t shift_ns;          /* what was added to its times, to bring it to the common clock */
} Lane;

typedef struct {
    Lane *lanes;
    size_t lane_count, lane_capacity;
    Interner classes, kinds;
    uint16_t *kind_classes;
    size_t kind_capacity;
    size_t left_out;    /* spans that are not work */
    size_t sources;     /* files that held events */
    const char *source; /* the first of them */
    Arena lane_names;
    Buf key;
} Trace;

void trace_add_lane(Trace *trace, Str name);
uint32_t trace_kind(Trace *trace, Str name, Str class);
void trace_free(Trace *trace);
void lane_grow(Lane *lane);

static inline Str kind_name(const Trace *trace, uint32_t kind)
{
    return str_from(trace->kinds.keys[kind], sizeof *trace->kind_classes);
}

static inline void lane_note(Lane *lane, int64_t start, int64_t end)
{
    lane->first_ns = start < lane->first_ns ? start : lane->first_ns;
    lane->last_ns = end > lane->last_ns ? end : lane->last_ns;
}

static inline void lane_add(Lane *lane, Event event)
{
    if (lane->count == lane->capacity)
        lane_grow(lane);
    lane->events[lane->count++] = event;
}

/* The closed range that --from and --to keep. */
typedef struct {
    int64_t origin_ns; /* the start of the first event */
    int64_t from_ns, to_ns;
} Window;

/* The offsets count from the first event. A negative one leaves that side open. */
Window trace_window(const Trace *trace, int64_t from_offset, int64_t to_offset);

/* An event that only touches the window is outside, unless it is an instant. */
static inline bool window_meets(Window window, int64_t start, int64_t end)
{
    return start == end ? start >= window.from_ns && start <= window.to_ns
                        : start < window.to_ns && end > window.from_ns;
}

static inline Event window_clip(Window window, Event event)
{
    event.start = event.start < window.from_ns ? window.from_ns : event.start;
    event.end = event.end > window.to_ns ? window.to_ns : event.end;
    return event;
}

#endif
