/* Chrome's Trace Event JSON, as PyTorch, rocprof, clang and CMake write it. Blocks of events are
 * parsed in parallel, and complete events go to the Intake at once. Metadata then applies in order,
 * and begins and ends are paired when the file ends. */
#include "lib/base/units.h"
#include "lib/io/blocks.h"
#include "tools/svgtrace/events/pairing.h"
#include "tools/svgtrace/events/threads.h"
#include "tools/svgtrace/formats/all.h"
#include "tools/svgtrace/job.h"
#include "tools/svgtrace/syntax/envelope.h"

enum { MICROSECONDS = 3, PAIRS_AT_ONCE = 4096 };

typedef enum { PH, NAME, CAT, PID, TID, TS, DUR, ARGS, ID, ID2, SCOPE, FIELDS } Field;

typedef struct {
    ThreadFact fact;
    Str lane, value;
} Note;

typedef struct {
    _Alignas(CACHE_LINE) Intake *intake;
    const PassedColumns *passed; /* cat and detail */
    size_t index;
    /* The block's whole events, and a place in them whose line is known. */
    Str events;
    const char *counted;
    uint64_t line;
    JsonEnds ends;
    JsonValue field[FIELDS + 1]; /* of one event; the last takes all other members */
    Buf texts[FIELDS], lane, key;
    Interner gpu_lanes;
    /* What waits for the commit, with its texts in `memory`. */
    Edge *edges;
    Note *notes;
    size_t edge_count, edge_capacity, note_count, note_capacity;
    Arena memory;
} Worker;

typedef struct {
    const char *source;
    Worker *workers;
    Envelope envelope;
    Pairing pairing;
    Threads threads;
    size_t pairs;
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
        return fail_as(REASON_CUT_OFF, chrome->source, line,
                       "the JSON never ends: the file looks cut off");
    return envelope->has_events ||
           fail_as(REASON_UNKNOWN, chrome->source, 0,
                   "this JSON has no traceEvents array, so it is not a trace");
}

static bool frame(void *job, Block *block)
{
    Chrome *chrome = job;
    Worker *worker = &chrome->workers[block->worker];
    Envelope *envelope = &chrome->envelope;
    Str rest = {block->text, block->size};
    const char *fault = NULL;
    worker->events = str_head(rest, 0);
    for (bool more = true; more && !fault && !envelope->rocprofv3;) {
        size_t taken;
        if (envelope->in_events) {
            const JsonFrame framed = json_frame(rest, &worker->ends);
            worker->events = str_head(rest, framed.whole);
            worker->counted = rest.p;
            worker->line = block->line;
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
        return fail_as(REASON_UNKNOWN, chrome->source, 0,
                       "this is rocprofv3's own JSON: run it with --output-format csv");
    if (fault)
        return fail_at(chrome->source, block->line, "%s", fault);
    return !block->last || check_end(chrome, rest, block->line);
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

static inline Str text_of(Worker *worker, Field field)
{
    return json_text(worker->field[field], &worker->texts[field]);
}

static inline Str lane_of(Worker *worker, bool async)
{
    return thread_key(&worker->lane, text_of(worker, PID), text_of(worker, TID), async);
}

/* clang says which file or function a span is about. */
static inline Str detail_of(Worker *worker)
{
    const JsonValue args = worker->field[ARGS];
    if (args.type != JSON_NESTED || !str_starts(str_trim(str_from(args.text, 1)), "\"detail\""))
        return STR("");
    return json_text(json_find(args, "detail"), &worker->texts[ARGS]);
}

static void add_note(Worker *worker, ThreadFact fact, Str lane, Str value)
{
    RESERVE(worker->notes, worker->note_capacity, worker->note_count + 1);
    worker->notes[worker->note_count++] =
        (Note){fact, arena_copy(&worker->memory, lane), arena_copy(&worker->memory, value)};
}

/* Applies what Kineto's categories say about a span, and hands it on. */
static inline void deliver(Worker *worker, Span *span, Str category)
{
    const bool marker = str_is(category, "cuda_sync") || str_is(category, "gpu_user_annotation");
    span->idle |= marker || (str_is(category, "Trace") && str_starts(span->lane, "Spans"));
    span->class = str_is(category, "python_function") ? STR("python") : STR("");
    if (str_is(category, "overhead") && str_starts(span->lane, "-1"))
        add_note(worker, PROCESS_NAME, span->lane, STR("Profiler overhead"));
    if (marker || str_is(category, "kernel") || str_starts(category, "gpu_mem")) {
        const size_t known = worker->gpu_lanes.count;
        if (intern(&worker->gpu_lanes, span->lane) == known)
            add_note(worker, THREAD_ON_GPU, span->lane, STR("yes"));
    }
    const Str others[] = {category, span->detail};
    span->passed = worker->passed;
    span->others = others;
    intake_add(worker->intake, worker->index, span);
    span->others = NULL;
}

/* rocprof writes its times as strings, cut to microseconds, and the exact ones in args. */
static void take_exact_times(JsonValue args, Wide *start_ns, Wide *end_ns)
{
    const JsonValue begin = json_find(args, "BeginNs");
    const JsonValue end = begin.type ? json_find(args, "EndNs") : begin;
    int64_t exact_start, exact_end;
    if (end.type && time_parse(begin.text, 0, &exact_start) &&
        time_parse(end.text, 0, &exact_end)) {
        *start_ns = exact_start;
        *end_ns = exact_end;
    }
}

/* `absent` is the fault of an event that has no such time. */
static inline SpanFault read_time(Worker *worker, Field field, SpanFault absent, int64_t *ns)
{
    double huge;
    const Str text = text_of(worker, field);
    if (time_parse(text, MICROSECONDS, ns))
        return FAULT_NONE;
    return parse_double(text, &huge) ? FAULT_TOO_LATE : absent;
}

static SpanFault take_complete(Worker *worker)
{
    int64_t ts = 0, length = 0;
    SpanFault fault = read_time(worker, TS, FAULT_NO_START, &ts);
    if (fault || (fault = read_time(worker, DUR, FAULT_NO_END, &length)))
        return fault;
    Wide start = ts, end = start + length;
    if (worker->field[DUR].type == JSON_STRING)
        take_exact_times(worker->field[ARGS], &start, &end);
    if ((fault = span_fault(start, end)))
        return fault;
    Span span = {.lane = lane_of(worker, false),
                 .name = text_of(worker, NAME),
                 .detail = detail_of(worker),
                 .start_ns = (int64_t)start,
                 .end_ns = (int64_t)end};
    /* clang adds each name's total as a span of its own. */
    span.idle =
        !start && str_starts(span.name, "Total ") && json_find(worker->field[ARGS], "avg ms").type;
    deliver(worker, &span, text_of(worker, CAT));
    return FAULT_NONE;
}

static Str packed(Worker *worker, const Str *texts, size_t count)
{
    worker->key.n = 0;
    for (size_t i = 0; i < count; i++)
        key_add(&worker->key, texts[i]);
    return arena_copy(&worker->memory, buf_str(&worker->key));
}

/* Async spans pair by category, scope and id. A local id counts only within its process. */
static Str async_key(Worker *worker)
{
    const JsonValue local = json_find(worker->field[ID2], "local");
    const JsonValue id2 = local.type ? local : json_find(worker->field[ID2], "global");
    const Str parts[] = {text_of(worker, CAT), text_of(worker, SCOPE),
                         id2.type ? id2.text : text_of(worker, ID),
                         local.type ? text_of(worker, PID) : STR("")};
    return packed(worker, parts, COUNT_OF(parts));
}

static SpanFault take_edge(Worker *worker, bool begins, bool async)
{
    Edge edge = {.begins = begins};
    const SpanFault fault = read_time(worker, TS, begins ? FAULT_NO_START : FAULT_NO_END, &edge.ns);
    if (fault)
        return fault;
    const Str texts[] = {lane_of(worker, async), text_of(worker, NAME), text_of(worker, CAT),
                         detail_of(worker)};
    edge.texts = packed(worker, texts, COUNT_OF(texts));
    Str lane = edge.texts;
    edge.key = async ? async_key(worker) : key_take(&lane);
    RESERVE(worker->edges, worker->edge_capacity, worker->edge_count + 1);
    worker->edges[worker->edge_count++] = edge;
    return FAULT_NONE;
}

static void take_metadata(Worker *worker)
{
    static const struct {
        const char *name, *argument;
    } facts[] = {[PROCESS_NAME] = {"process_name", "name"},
                 [PROCESS_LABELS] = {"process_labels", "labels"},
                 [THREAD_NAME] = {"thread_name", "name"}};
    for (ThreadFact fact = 0; fact < COUNT_OF(facts); fact++) {
        if (!str_is(text_of(worker, NAME), facts[fact].name))
            continue;
        const JsonValue value = json_find(worker->field[ARGS], facts[fact].argument);
        add_note(worker, fact, lane_of(worker, false), json_text(value, &worker->texts[ARGS]));
    }
}

static inline SpanFault take_event(Worker *worker)
{
    const Str ph = text_of(worker, PH);
    switch (ph.n == 1 ? *ph.p : '?') {
    case 'X':
        return take_complete(worker);
    case 'B':
    case 'E':
        return take_edge(worker, *ph.p == 'B', false);
    case 'b':
    case 'e':
    case 'S': /* the older spelling of b and e */
    case 'F':
        return take_edge(worker, *ph.p == 'b' || *ph.p == 'S', true);
    case 'M':
        take_metadata(worker);
        return FAULT_NONE;
    default:
        return ph.n || !worker->field[TS].type ? FAULT_NONE : FAULT_NO_KIND;
    }
}

/* For places in rising order. */
static uint64_t line_at(Worker *worker, const char *at)
{
    worker->line += count_lines((Str){worker->counted, (size_t)(at - worker->counted)});
    worker->counted = at;
    return worker->line;
}

/* A word that another program printed into the file, as in "ts": 12Killed, is no bad event. */
static inline bool is_damaged(JsonValue value)
{
    return value.type == JSON_BARE && !is_digit(value.text.p[value.text.n - 1]) &&
           !str_among(value.text, "null true false NaN nan -nan Infinity inf");
}

static bool work(void *job, const Block *block)
{
    const Chrome *chrome = job;
    Worker *worker = &chrome->workers[block->worker];
    const Str events = worker->events;
    JsonCursor cursor = {
        .at = events.p, .end = events.p + events.n, .base = events.p, .ends = worker->ends.each};
    while (json_object(&cursor)) {
        const char *start = cursor.at;
        for (Field field = 0; field < FIELDS; field++)
            worker->field[field].type = JSON_ABSENT;
        Str key;
        for (JsonValue value; json_member(&cursor, &key, &value);)
            worker->field[field_of(key)] = value;
        for (Field field = PID; field <= DUR; field++)
            cursor.bad |= is_damaged(worker->field[field]);
        if (cursor.bad)
            break;
        const SpanFault fault = take_event(worker);
        if (fault)
            left_out_add(intake_left_out(worker->intake, worker->index), fault, 1,
                         line_at(worker, start));
    }
    return !cursor.bad ||
           fail_at(chrome->source, line_at(worker, cursor.at),
                   "this is not the JSON of an event: look for an unescaped quote or a lost comma");
}

static void forget_block(Worker *worker)
{
    worker->edge_count = worker->note_count = 0;
    arena_free(&worker->memory);
}

static bool commit_worker(Chrome *chrome, Worker *worker)
{
    for (size_t i = 0; i < worker->edge_count; i++)
        pairing_add(&chrome->pairing, &worker->edges[i]);
    for (size_t i = 0; i < worker->note_count; i++) {
        const Note *note = &worker->notes[i];
        threads_note(&chrome->threads, note->fact, note->lane, note->value);
    }
    forget_block(worker);
    return intake_commit(worker->intake, worker->index) &&
           (chrome->threads.subjects.count <= 4 * (size_t)LANE_LIMIT ||
            fail_at(chrome->source, 0, "more than the limit of %d lanes", LANE_LIMIT));
}

static bool commit(void *job, const Block *block)
{
    Chrome *chrome = job;
    return commit_worker(chrome, &chrome->workers[block->worker]);
}

static bool take_pair(void *job, const Edge *begin, const Edge *end)
{
    Chrome *chrome = job;
    Worker *worker = chrome->workers;
    Str texts = begin->texts, end_texts = end->texts;
    Span span = {.lane = key_take(&texts), .start_ns = begin->ns, .end_ns = end->ns};
    span.name = key_take(&texts);
    key_take(&end_texts);
    span.name = span.name.n ? span.name : key_take(&end_texts);
    const Str category = key_take(&texts);
    span.detail = key_take(&texts);
    if (span_fault(span.start_ns, span.end_ns))
        left_out_add(intake_left_out(worker->intake, 0), FAULT_TOO_LATE, 1, 0);
    else
        deliver(worker, &span, category);
    return ++chrome->pairs % PAIRS_AT_ONCE || commit_worker(chrome, worker);
}

static bool take_no_pair(void *job, const Edge *begin, const Edge *end)
{
    (void)job, (void)begin, (void)end;
    return false;
}

static bool read_trace(Input *input, void *job)
{
    static const Stages stages = {frame, work, commit};
    static const Str others[] = {STR_INIT("cat"), STR_INIT("detail")};
    static Worker *workers;
    workers = workers ? workers : workers_state(sizeof *workers);
    Intake *intake = ((Job *)job)->intake;
    Arena memory = {0};
    Chrome chrome = {.source = input->name, .workers = workers};
    const PassedColumns *passed = intake_columns(intake, NAMES(others), &memory);
    for (size_t i = 0; i < thread_count(); i++) {
        workers[i].intake = intake;
        workers[i].passed = passed;
        workers[i].index = i;
        interner_free(&workers[i].gpu_lanes);
        forget_block(&workers[i]);
    }
    intake_defer(intake);
    bool ok = blocks_run(input, &stages, &chrome);
    ok &= pairing_finish(&chrome.pairing, ok ? take_pair : take_no_pair, &chrome,
                         intake_left_out(intake, 0));
    ok = ok && commit_worker(&chrome, workers);
    Trace *trace = intake_trace(intake);
    threads_name_lanes(&chrome.threads, trace);
    trace_last_file(trace)->clock_ns = chrome.envelope.clock_ns;
    trace_last_file(trace)->rank = chrome.envelope.rank;
    threads_free(&chrome.threads);
    arena_free(&memory);
    return ok;
}

const Format chrome_format = {"chrome", recognise, read_trace};
