/* Chrome's Trace Event JSON, as PyTorch, rocprof, clang and CMake write it.
 * Complete events become spans in parallel. Begins, ends and metadata are parsed in parallel too,
 * and then applied in order. */
#include "lib/blocks.h"
#include "lib/message.h"
#include "tools/svgtrace/events/pairing.h"
#include "tools/svgtrace/events/threads.h"
#include "tools/svgtrace/formats/all.h"
#include "tools/svgtrace/job.h"
#include "tools/svgtrace/syntax/envelope.h"
#include "tools/svgtrace/syntax/times.h"

enum { MICROSECONDS = 3 };
typedef enum { PH, NAME, CAT, PID, TID, TS, DUR, ARGS, ID, ID2, SCOPE, FIELDS } Field;

typedef struct {
    JsonValue field[FIELDS + 1]; /* the last takes all other members */
    const char *at;
} Entry;

/* A begin or an end. Its texts lie in the block or in the Desk's memory. */
typedef struct {
    OpenSpan span;
    char phase;
    const char *at;
} Edge;

typedef struct {
    ThreadFact fact;
    Str lane, value;
} Note;

typedef struct {
    _Alignas(CACHE_LINE) Str events; /* the whole events in the block */
    uint64_t line;                   /* where they start */
    JsonEnds ends;
    Buf texts[FIELDS], lane, key;
    Arena memory;
    Edge *edges;
    Note *notes;
    size_t edge_count, edge_capacity, note_count, note_capacity, endless;
    Interner gpu_lanes;
} Desk;

typedef struct {
    const char *source;
    Intake *intake;
    const Carry *carry;
    Envelope envelope;
    Pairing pairing;
    Threads threads;
    size_t endless, beginless;
    Desk *desks;
} Chrome;

static bool recognise(Input *input)
{
    const Str head = str_trim(input_head(input));
    if (str_starts(head, "{"))
        return str_contains(head, "\"traceEvents\"") ||
               str_contains(input_peek(input, LINE_LIMIT), "\"traceEvents\"");
    const Str first = str_trim(str_from(head, 1));
    return str_starts(head, "[") &&
           (!first.n || str_is(first, "]") || (*first.p == '{' && str_contains(first, "\"ph\"")));
}

static bool check_end(const Chrome *chrome, Str rest, uint64_t line)
{
    const Envelope *envelope = &chrome->envelope;
    while (rest.n && (is_blank(*rest.p) || *rest.p == ',')) {
        line += *rest.p == '\n';
        rest = str_from(rest, 1);
    }
    if (rest.n || envelope->nest.depth)
        return fail_at(chrome->source, line, "the JSON never ends: the file looks cut off");
    return envelope->has_events ||
           fail_at(chrome->source, 0, "this JSON has no traceEvents array, so it is not a trace");
}

static bool frame(void *job, Block *block)
{
    Chrome *chrome = job;
    Desk *desk = &chrome->desks[block->worker];
    Envelope *envelope = &chrome->envelope;
    Str rest = {block->text, block->size};
    const char *fault = NULL;
    desk->events = str_head(rest, 0);
    for (bool more = true; more && !fault && !envelope->rocprofv3;) {
        size_t taken;
        if (envelope->in_events) {
            const JsonFrame framed = json_frame(rest, &desk->ends);
            desk->events = str_head(rest, framed.whole);
            desk->line = block->line;
            fault = framed.fault;
            taken = framed.stop || fault ? framed.stop : framed.whole;
            more = framed.stop != 0;
            envelope->in_events = !more;
        } else {
            taken = envelope_read(envelope, rest, &fault);
            more = envelope->in_events;
        }
        block->line += count_lines(str_head(rest, taken));
        rest = str_from(rest, taken);
    }
    block->used = block->size - rest.n;
    if (envelope->rocprofv3)
        fault = "this is rocprofv3's own JSON: run it with --output-format csv";
    if (fault)
        return fail_at(chrome->source, block->line, "%s", fault);
    return !block->last || check_end(chrome, rest, block->line);
}

static bool fail_in(const Chrome *chrome, const Desk *desk, const char *at, const char *problem)
{
    const Str before = str_head(desk->events, (size_t)(at - desk->events.p));
    return fail_at(chrome->source, desk->line + count_lines(before), "%s", problem);
}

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

static inline Str text_of(Desk *desk, const Entry *entry, Field field)
{
    return json_text(entry->field[field], &desk->texts[field]);
}

static inline Str lane_of(Desk *desk, const Entry *entry, bool async)
{
    return thread_key(&desk->lane, text_of(desk, entry, PID), text_of(desk, entry, TID), async);
}

/* clang says which file or function a span is about. */
static inline Str detail_of(Desk *desk, const Entry *entry)
{
    const JsonValue args = entry->field[ARGS];
    if (args.type != JSON_NESTED || !str_starts(args.text, "{\"detail\""))
        return STR("");
    return json_text(json_find(args, "detail"), &desk->texts[ARGS]);
}

static void add_note(Desk *desk, ThreadFact fact, Str lane, Str value)
{
    RESERVE(desk->notes, desk->note_capacity, desk->note_count + 1);
    desk->notes[desk->note_count++] =
        (Note){fact, arena_copy(&desk->memory, lane), arena_copy(&desk->memory, value)};
}

/* What Kineto's categories say about a span. */
static inline void apply_category(Desk *desk, Str category, Span *span)
{
    const bool marker = str_is(category, "cuda_sync") || str_is(category, "gpu_user_annotation");
    span->idle |= marker || (str_is(category, "Trace") && str_starts(span->lane, "Spans"));
    if (str_is(category, "python_function"))
        span->class = STR("python");
    if (str_is(category, "overhead") && str_starts(span->lane, "-1"))
        add_note(desk, PROCESS_NAME, span->lane, STR("Profiler overhead"));
    if (marker || str_is(category, "kernel") || str_starts(category, "gpu_mem")) {
        const size_t known = desk->gpu_lanes.count;
        if (intern(&desk->gpu_lanes, span->lane) == known)
            add_note(desk, THREAD_ON_GPU, span->lane, STR("yes"));
    }
}

static inline void deliver(const Chrome *chrome, size_t worker, Span *span, Str category)
{
    const Str others[] = {category, span->detail};
    span->class = STR("");
    span->carry = chrome->carry;
    span->others = others;
    apply_category(&chrome->desks[worker], category, span);
    intake_add(chrome->intake, worker, span);
    span->others = NULL;
}

static inline bool read_time(const Chrome *chrome, Desk *desk, const Entry *entry, Field field,
                             int64_t *ns)
{
    return time_parse(text_of(desk, entry, field), MICROSECONDS, ns) ||
           fail_in(chrome, desk, entry->at,
                   field == TS ? "the event's ts is missing, or is not a time in microseconds"
                               : "the event's dur is not a time in microseconds");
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

static bool take_complete(const Chrome *chrome, size_t worker, const Entry *entry)
{
    Desk *desk = &chrome->desks[worker];
    const JsonValue dur = entry->field[DUR];
    if (dur.type == JSON_ABSENT || str_is(dur.text, "null")) {
        desk->endless++;
        return true;
    }
    Span span = {0};
    int64_t length = 0;
    if (!read_time(chrome, desk, entry, TS, &span.start_ns) ||
        !read_time(chrome, desk, entry, DUR, &length))
        return false;
    if (__builtin_add_overflow(span.start_ns, length, &span.end_ns))
        return fail_in(chrome, desk, entry->at,
                       "the event ends past what 64 bits of nanoseconds hold");
    if (dur.type == JSON_STRING)
        take_exact_times(entry, &span);
    if (span_fault(&span))
        return fail_in(chrome, desk, entry->at, span_fault(&span));
    span.lane = lane_of(desk, entry, false);
    span.name = text_of(desk, entry, NAME);
    span.detail = detail_of(desk, entry);
    /* clang adds each name's total as a span of its own. */
    span.idle = !span.start_ns && str_starts(span.name, "Total ") &&
                json_find(entry->field[ARGS], "avg ms").type;
    deliver(chrome, worker, &span, text_of(desk, entry, CAT));
    return true;
}

/* Async spans pair by category, scope and id. A local id counts only within its process. */
static Str async_key(Desk *desk, const Entry *entry)
{
    const JsonValue local = json_find(entry->field[ID2], "local");
    const JsonValue id2 = local.type ? local : json_find(entry->field[ID2], "global");
    const JsonValue none = {.type = JSON_ABSENT};
    const JsonValue parts[] = {entry->field[CAT], entry->field[SCOPE],
                               id2.type ? id2 : entry->field[ID],
                               local.type ? entry->field[PID] : none};
    desk->key.n = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        buf_add(&desk->key, parts[i].type ? parts[i].text : STR(""));
        buf_char(&desk->key, '\n');
    }
    return buf_str(&desk->key);
}

static Str kept(Desk *desk, Str text)
{
    return text.n ? arena_copy(&desk->memory, text) : STR("");
}

static bool take_edge(const Chrome *chrome, Desk *desk, const Entry *entry, char phase)
{
    const bool async = phase == 'b' || phase == 'e';
    Edge edge = {.phase = phase, .at = entry->at};
    if (!read_time(chrome, desk, entry, TS, &edge.span.start_ns))
        return false;
    edge.span.lane = kept(desk, lane_of(desk, entry, async));
    edge.span.key = async ? kept(desk, async_key(desk, entry)) : edge.span.lane;
    edge.span.name = kept(desk, text_of(desk, entry, NAME));
    edge.span.category = kept(desk, text_of(desk, entry, CAT));
    edge.span.detail = kept(desk, detail_of(desk, entry));
    RESERVE(desk->edges, desk->edge_capacity, desk->edge_count + 1);
    desk->edges[desk->edge_count++] = edge;
    return true;
}

static void take_metadata(Desk *desk, const Entry *entry)
{
    static const struct {
        const char *name, *argument;
    } facts[] = {[PROCESS_NAME] = {"process_name", "name"},
                 [PROCESS_LABELS] = {"process_labels", "labels"},
                 [THREAD_NAME] = {"thread_name", "name"}};
    for (ThreadFact fact = 0; fact < COUNT_OF(facts); fact++) {
        if (!str_is(text_of(desk, entry, NAME), facts[fact].name))
            continue;
        const JsonValue value = json_find(entry->field[ARGS], facts[fact].argument);
        add_note(desk, fact, lane_of(desk, entry, false), json_text(value, &desk->texts[ARGS]));
    }
}

static inline bool take_entry(const Chrome *chrome, size_t worker, const Entry *entry)
{
    Desk *desk = &chrome->desks[worker];
    const Str ph = text_of(desk, entry, PH);
    const char phase = (char)(ph.n == 1 ? *ph.p : '?');
    if (phase == 'X')
        return take_complete(chrome, worker, entry);
    if (to_lower(phase) == 'b' || to_lower(phase) == 'e')
        return take_edge(chrome, desk, entry, phase);
    if (phase == 'M')
        take_metadata(desk, entry);
    return ph.n || !entry->field[TS].type ||
           fail_in(chrome, desk, entry->at, "the event has no ph to say what kind it is");
}

static bool work(void *job, const Block *block)
{
    const Chrome *chrome = job;
    const Desk *desk = &chrome->desks[block->worker];
    JsonCursor cursor = {.at = desk->events.p,
                         .end = desk->events.p + desk->events.n,
                         .base = desk->events.p,
                         .ends = desk->ends.each};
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
        if (!take_entry(chrome, block->worker, &entry))
            return false;
    }
    return !cursor.bad ||
           fail_in(chrome, desk, cursor.at,
                   "this is not the JSON of an event: look for an unescaped quote or a lost comma");
}

static bool apply_edge(Chrome *chrome, size_t worker, const Edge *edge)
{
    const Desk *desk = &chrome->desks[worker];
    if (to_lower(edge->phase) == 'b') {
        pairing_begin(&chrome->pairing, &edge->span);
        return chrome->pairing.count <= OPEN_LIMIT ||
               fail_in(chrome, desk, edge->at, "more than the limit of 1000000 spans are open");
    }
    OpenSpan *open = pairing_end(&chrome->pairing, &edge->span, edge->phase == 'e');
    chrome->beginless += !open;
    if (!open)
        return true;
    Span span = {.lane = open->lane,
                 .name = open->name.n ? open->name : edge->span.name,
                 .detail = open->detail,
                 .start_ns = open->start_ns,
                 .end_ns = edge->span.start_ns};
    const char *fault = span_fault(&span);
    if (!fault)
        deliver(chrome, worker, &span, open->category);
    free(open);
    return !fault || fail_in(chrome, desk, edge->at, fault);
}

static bool commit(void *job, const Block *block)
{
    Chrome *chrome = job;
    Desk *desk = &chrome->desks[block->worker];
    bool ok = true;
    for (size_t i = 0; i < desk->edge_count && ok; i++)
        ok = apply_edge(chrome, block->worker, &desk->edges[i]);
    for (const Note *note = desk->notes; desk->note_count; note++, desk->note_count--)
        threads_note(&chrome->threads, note->fact, note->lane, note->value);
    chrome->endless += desk->endless;
    desk->edge_count = desk->endless = 0;
    arena_free(&desk->memory);
    if (ok && chrome->threads.subjects.count > 4 * (size_t)LANE_LIMIT)
        ok = fail_at(chrome->source, 0, "more than the limit of %d lanes", LANE_LIMIT);
    return intake_commit(chrome->intake, block->worker) && ok;
}

static void free_desk(Desk *desk)
{
    for (Field field = 0; field < FIELDS; field++)
        buf_free(&desk->texts[field]);
    buf_free(&desk->lane);
    buf_free(&desk->key);
    arena_free(&desk->memory);
    interner_free(&desk->gpu_lanes);
    free(desk->ends.each);
    free(desk->edges);
    free(desk->notes);
}

static void warn_of_unpaired(const Chrome *chrome)
{
    const size_t endless = chrome->endless + chrome->pairing.count, beginless = chrome->beginless;
    if (endless)
        warn_at(chrome->source, 0, "left out %zu span%s with no end or no duration", endless,
                endless == 1 ? "" : "s");
    if (beginless)
        warn_at(chrome->source, 0, "left out %zu end%s with no beginning", beginless,
                beginless == 1 ? "" : "s");
}

static bool read_trace(Input *input, void *job)
{
    static const Stages stages = {frame, work, commit};
    static const Str others[] = {STR_INIT("cat"), STR_INIT("detail")};
    static const bool used[COUNT_OF(others)];
    Arena memory = {0};
    Chrome chrome = {.source = input->name, .intake = ((Job *)job)->intake};
    chrome.desks = allocate_aligned(thread_count(), sizeof *chrome.desks);
    chrome.carry = intake_columns(chrome.intake, NAMES(others), used, &memory);
    intake_defer(chrome.intake);
    const bool read = blocks_run(input, &stages, &chrome);
    if (read)
        warn_of_unpaired(&chrome);
    threads_name_lanes(&chrome.threads, chrome.intake);
    const bool shifted = intake_shift(chrome.intake, chrome.envelope.clock_ns);
    for (size_t i = 0; i < thread_count(); i++)
        free_desk(&chrome.desks[i]);
    free(chrome.desks);
    pairing_free(&chrome.pairing);
    threads_free(&chrome.threads);
    arena_free(&memory);
    return read && shifted;
}

const Format chrome_format = {"chrome", recognise, read_trace};
