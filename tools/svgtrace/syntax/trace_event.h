/* What one event of a Chrome trace means. An EventParser belongs to one thread. It hands complete
 * events to the Intake at once, and keeps begins, ends and metadata, which only make sense in
 * order, for its owner. Set `intake`, `carry` and `worker`, and zero the rest. */
#ifndef SVGTRACE_SYNTAX_TRACE_EVENT_H
#define SVGTRACE_SYNTAX_TRACE_EVENT_H

#include "lib/io/json.h"
#include "tools/svgtrace/events/pairing.h"
#include "tools/svgtrace/events/threads.h"

typedef enum { PH, NAME, CAT, PID, TID, TS, DUR, ARGS, ID, ID2, SCOPE, FIELDS } Field;

/* A begin or an end. */
typedef struct {
    OpenSpan span;
    bool begins, async;
    const char *at; /* in the text */
} Edge;

typedef struct {
    ThreadFact fact;
    Str lane, value;
} Note;

typedef struct {
    Intake *intake;
    const Carry *carry; /* of cat and detail */
    size_t worker;
    /* These and their texts last until trace_events_forget(). */
    Edge *edges;
    Note *notes;
    size_t edge_count, note_count;
    size_t endless; /* complete events without a duration */
    /* The rest is private. */
    size_t edge_capacity, note_capacity;
    Buf texts[FIELDS], lane, key;
    Arena memory;
    Interner gpu_lanes;
} EventParser;

/* `events` holds whole events, as json_frame() found them. Returns NULL, or what is wrong with the
 * event at `*at`. */
const char *trace_events_parse(EventParser *parser, Str events, const JsonEnds *ends,
                               const char **at);
/* Hands the Intake the span from `open` to `end`. Returns NULL, or what is wrong with it. */
const char *trace_events_join(EventParser *parser, const OpenSpan *open, const OpenSpan *end);
void trace_events_forget(EventParser *parser);
void trace_events_free(EventParser *parser);

#endif
