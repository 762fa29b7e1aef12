/* Trace: the events of all inputs, held for drawing at 24 bytes each. Start from {0}, in
 * lasting memory. It owns its arrays and copies of all names. */
#ifndef SVGTRACE_EVENTS_TRACE_H
#define SVGTRACE_EVENTS_TRACE_H

#include "lib/base/figure.h"
#include "lib/base/intern.h"
#include "lib/base/intervals.h"
#include "lib/tables/events.h"

enum {
    LANE_LIMIT = 100000,
    /* Past these two, a picture files an event under its class's name, or under "other". */
    KIND_LIMIT = 100000,
    CLASS_LIMIT = 4096,
};

/* `tag` is the event's kind: its name and class. `mark` is its row, once the lane is stacked. */
typedef Interval Event;

typedef struct {
    const char *source;
    size_t first_lane;
    /* Its reader may set these three. */
    int64_t clock_ns; /* what its times count from */
    Figure rank;      /* in its job, if it says so */
    bool companion;   /* it holds the copies or host calls of a run whose kernels are in another */
    bool lost_stamps; /* its spans that start at 0 are left out */
    Str label;        /* " (rank 3)", which ends the names of its lanes; mostly empty */
} TraceFile;

typedef struct {
    Str name;
    size_t file;
    Event *events;
    size_t count, capacity;
    Extent extent; /* of all events read, held or not */
} Lane;

typedef struct {
    TraceFile *files;
    Lane *lanes;
    size_t file_count, file_capacity, lane_count, lane_capacity;
    Interner classes, kinds;
    uint16_t *kind_classes;
    size_t kind_capacity;
    size_t idle; /* spans that were left out, as they are not work */
    Arena lane_names;
    Buf key;
} Trace;

void trace_add_file(Trace *trace, const char *source);
/* It belongs to the last file. */
void trace_add_lane(Trace *trace, Str name);
/* Takes out spans with lost time stamps, and brings the rest to the file's clock. Reports times
 * that leave the range of 64 bits, and for a picture, warns of a file far from the others. */
bool trace_end_file(Trace *trace, LeftOut *left_out, bool for_picture);
/* Where the files are several ranks or runs, ends each lane's name with its rank or file. */
void trace_label_lanes(Trace *trace);
/* Moves the events of lanes that still have one name into the first of them. */
void trace_join_lanes(Trace *trace);
uint32_t trace_kind(Trace *trace, Str name, Str class);
void lane_grow(Lane *lane);

static inline TraceFile *trace_last_file(const Trace *trace)
{
    return &trace->files[trace->file_count - 1];
}

static inline Str kind_name(const Trace *trace, uint32_t kind)
{
    return str_from(trace->kinds.keys[kind], sizeof *trace->kind_classes);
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
