#include "tools/svgtrace/syntax/trace_event.h"

#include "tools/svgtrace/syntax/times.h"

enum { MICROSECONDS = 3 };

typedef struct {
    JsonValue field[FIELDS + 1]; /* the last takes all other members */
    const char *at;
} Entry;

static const char bad_start[] = "the event's ts is missing, or is not a time in microseconds";

static inline Field field_of(Str key)
{
    static const Str keys[FIELDS] = {STR_INIT("ph"),  STR_INIT("name"), STR_INIT("cat"),
                                     STR_INIT("pid"), STR_INIT("tid"),  STR_INIT("ts"),
                                     STR_INIT("dur"), STR_INIT("args"), STR_INIT("id"),
                                     STR_INIT("id2"), STR_INIT("scope")};
#pragma GCC unroll 11
    for (Field field = 0; field < FIELDS; field++)
        if (str_equal(key, keys[field]))
            return field;
    return FIELDS;
}

static inline Str text_of(EventParser *parser, const Entry *entry, Field field)
{
    return json_text(entry->field[field], &parser->texts[field]);
}

static inline Str lane_of(EventParser *parser, const Entry *entry, bool async)
{
    return thread_key(&parser->lane, text_of(parser, entry, PID), text_of(parser, entry, TID),
                      async);
}

/* clang says which file or function a span is about. */
static inline Str detail_of(EventParser *parser, const Entry *entry)
{
    const JsonValue args = entry->field[ARGS];
    if (args.type != JSON_NESTED || !str_starts(str_trim(str_from(args.text, 1)), "\"detail\""))
        return STR("");
    return json_text(json_find(args, "detail"), &parser->texts[ARGS]);
}

static void add_note(EventParser *parser, ThreadFact fact, Str lane, Str value)
{
    RESERVE(parser->notes, parser->note_capacity, parser->note_count + 1);
    parser->notes[parser->note_count++] =
        (Note){fact, arena_copy(&parser->memory, lane), arena_copy(&parser->memory, value)};
}

/* What Kineto's categories say about a span. */
static inline void apply_category(EventParser *parser, Str category, Span *span)
{
    const bool marker = str_is(category, "cuda_sync") || str_is(category, "gpu_user_annotation");
    span->idle |= marker || (str_is(category, "Trace") && str_starts(span->lane, "Spans"));
    if (str_is(category, "python_function"))
        span->class = STR("python");
    if (str_is(category, "overhead") && str_starts(span->lane, "-1"))
        add_note(parser, PROCESS_NAME, span->lane, STR("Profiler overhead"));
    if (marker || str_is(category, "kernel") || str_starts(category, "gpu_mem")) {
        const size_t known = parser->gpu_lanes.count;
        if (intern(&parser->gpu_lanes, span->lane) == known)
            add_note(parser, THREAD_ON_GPU, span->lane, STR("yes"));
    }
}

static inline void deliver(EventParser *parser, Span *span, Str category)
{
    const Str others[] = {category, span->detail};
    span->class = STR("");
    span->carry = parser->carry;
    span->others = others;
    apply_category(parser, category, span);
    intake_add(parser->intake, parser->worker, span);
    span->others = NULL;
}

static inline bool read_time(EventParser *parser, const Entry *entry, Field field, int64_t *ns)
{
    return time_parse(text_of(parser, entry, field), MICROSECONDS, ns);
}

/* rocprof writes its times as strings, cut to microseconds, and the exact ones in args. */
static void take_exact_times(const Entry *entry, Span *span)
{
    const JsonValue begin = json_find(entry->field[ARGS], "BeginNs");
    const JsonValue end = begin.type ? json_find(entry->field[ARGS], "EndNs") : begin;
    int64_t start_ns, end_ns;
    if (end.type && time_parse(begin.text, 0, &start_ns) && time_parse(end.text, 0, &end_ns)) {
        span->start_ns = start_ns;
        span->end_ns = end_ns;
    }
}

static const char *span_fault(const Span *span)
{
    int64_t length;
    if (span->end_ns < span->start_ns)
        return "the event ends before it starts";
    return __builtin_sub_overflow(span->end_ns, span->start_ns, &length)
               ? "the event is longer than 64 bits of nanoseconds hold"
               : NULL;
}

static const char *take_complete(EventParser *parser, const Entry *entry)
{
    const JsonValue dur = entry->field[DUR];
    if (dur.type == JSON_ABSENT || str_is(dur.text, "null")) {
        parser->endless++;
        return NULL;
    }
    Span span = {0};
    int64_t length = 0;
    if (!read_time(parser, entry, TS, &span.start_ns))
        return bad_start;
    if (!read_time(parser, entry, DUR, &length))
        return "the event's dur is not a time in microseconds";
    if (__builtin_add_overflow(span.start_ns, length, &span.end_ns))
        return "the event ends past what 64 bits of nanoseconds hold";
    if (dur.type == JSON_STRING)
        take_exact_times(entry, &span);
    if (span_fault(&span))
        return span_fault(&span);
    span.lane = lane_of(parser, entry, false);
    span.name = text_of(parser, entry, NAME);
    span.detail = detail_of(parser, entry);
    /* clang adds each name's total as a span of its own. */
    span.idle = !span.start_ns && str_starts(span.name, "Total ") &&
                json_find(entry->field[ARGS], "avg ms").type;
    deliver(parser, &span, text_of(parser, entry, CAT));
    return NULL;
}

/* Async spans pair by category, scope and id. A local id counts only within its process. */
static Str async_key(EventParser *parser, const Entry *entry)
{
    const JsonValue local = json_find(entry->field[ID2], "local");
    const JsonValue id2 = local.type ? local : json_find(entry->field[ID2], "global");
    const JsonValue none = {.type = JSON_ABSENT};
    const JsonValue parts[] = {entry->field[CAT], entry->field[SCOPE],
                               id2.type ? id2 : entry->field[ID],
                               local.type ? entry->field[PID] : none};
    parser->key.n = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        buf_add(&parser->key, parts[i].type ? parts[i].text : STR(""));
        buf_char(&parser->key, '\n');
    }
    return buf_str(&parser->key);
}

static Str kept(EventParser *parser, Str text)
{
    return text.n ? arena_copy(&parser->memory, text) : STR("");
}

static const char *take_edge(EventParser *parser, const Entry *entry, bool begins, bool async)
{
    Edge edge = {.begins = begins, .async = async, .at = entry->at};
    if (!read_time(parser, entry, TS, &edge.span.start_ns))
        return bad_start;
    edge.span.lane = kept(parser, lane_of(parser, entry, async));
    edge.span.key = async ? kept(parser, async_key(parser, entry)) : edge.span.lane;
    edge.span.name = kept(parser, text_of(parser, entry, NAME));
    edge.span.category = kept(parser, text_of(parser, entry, CAT));
    edge.span.detail = kept(parser, detail_of(parser, entry));
    RESERVE(parser->edges, parser->edge_capacity, parser->edge_count + 1);
    parser->edges[parser->edge_count++] = edge;
    return NULL;
}

static void take_metadata(EventParser *parser, const Entry *entry)
{
    static const struct {
        const char *name, *argument;
    } facts[] = {[PROCESS_NAME] = {"process_name", "name"},
                 [PROCESS_LABELS] = {"process_labels", "labels"},
                 [THREAD_NAME] = {"thread_name", "name"}};
    for (ThreadFact fact = 0; fact < COUNT_OF(facts); fact++) {
        if (!str_is(text_of(parser, entry, NAME), facts[fact].name))
            continue;
        const JsonValue value = json_find(entry->field[ARGS], facts[fact].argument);
        add_note(parser, fact, lane_of(parser, entry, false),
                 json_text(value, &parser->texts[ARGS]));
    }
}

static inline const char *take_entry(EventParser *parser, const Entry *entry)
{
    const Str ph = text_of(parser, entry, PH);
    switch (ph.n == 1 ? *ph.p : '?') {
    case 'X':
        return take_complete(parser, entry);
    case 'B':
    case 'E':
        return take_edge(parser, entry, *ph.p == 'B', false);
    case 'b':
    case 'e':
    case 'S': /* the older spelling of b and e */
    case 'F':
        return take_edge(parser, entry, *ph.p == 'b' || *ph.p == 'S', true);
    case 'M':
        take_metadata(parser, entry);
        return NULL;
    default:
        return ph.n || !entry->field[TS].type ? NULL : "the event has no ph to say what kind it is";
    }
}

const char *trace_events_parse(EventParser *parser, Str events, const JsonEnds *ends,
                               const char **at)
{
    JsonCursor cursor = {
        .at = events.p, .end = events.p + events.n, .base = events.p, .ends = ends->each};
    Entry entry = {0};
    while (json_object(&cursor)) {
        entry.at = cursor.at;
        for (Field field = 0; field < FIELDS; field++)
            entry.field[field].type = JSON_ABSENT;
        Str key;
        for (JsonValue value; json_member(&cursor, &key, &value);)
            entry.field[field_of(key)] = value;
        if (cursor.bad)
            break;
        const char *fault = take_entry(parser, &entry);
        if (fault) {
            *at = entry.at;
            return fault;
        }
    }
    *at = cursor.at;
    return cursor.bad
               ? "this is not the JSON of an event: look for an unescaped quote or a lost comma"
               : NULL;
}

const char *trace_events_join(EventParser *parser, const OpenSpan *open, const OpenSpan *end)
{
    Span span = {.lane = open->lane,
                 .name = open->name.n ? open->name : end->name,
                 .detail = open->detail,
                 .start_ns = open->start_ns,
                 .end_ns = end->start_ns};
    const char *fault = span_fault(&span);
    if (!fault)
        deliver(parser, &span, open->category);
    return fault;
}

void trace_events_forget(EventParser *parser)
{
    parser->edge_count = parser->note_count = parser->endless = 0;
    arena_free(&parser->memory);
}

void trace_events_free(EventParser *parser)
{
    for (Field field = 0; field < FIELDS; field++)
        buf_free(&parser->texts[field]);
    buf_free(&parser->lane);
    buf_free(&parser->key);
    arena_free(&parser->memory);
    interner_free(&parser->gpu_lanes);
    free(parser->edges);
    free(parser->notes);
}
