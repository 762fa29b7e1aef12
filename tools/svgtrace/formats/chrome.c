/* Chrome's Trace Event JSON, as PyTorch, rocprof, clang and CMake write it. Blocks of events are
 * parsed in parallel, and complete events go to the Intake at once. Metadata then applies in order,
 * and begins and ends are paired when the file ends. */
#include "lib/base/groups.h"
#include "lib/base/units.h"
#include "lib/io/json.h"
#include "tools/svgtrace/formats/all.h"

enum { MICROSECONDS = 3, PAIRS_AT_ONCE = 4096, SEARCH_DEPTH = 256 };

typedef enum { PH, NAME, CAT, PID, TID, TS, DUR, ARGS, ID, ID2, SCOPE, FIELDS } Field;

/* What waits for the commit: a fact about a lane, or one edge of a span. */
typedef enum { PROCESS_NAME, PROCESS_LABELS, THREAD_NAME, THREAD_ON_GPU, BEGIN, END } NoteKind;

typedef struct {
    NoteKind kind;
    int64_t ns;
    Str key;   /* a fact's lane. Only edges with one key pair */
    Str texts; /* a fact's value; or an edge's lane, name, cat and detail, packed as a key is */
} Note;

/* Edges may come in any order, so they wait for the end of the file. */
typedef struct Edge {
    int64_t ns;
    uint64_t place; /* in the file */
    uint32_t stack, texts : 31, begins : 1;
    struct Edge *below; /* in its stack */
} Edge;

/* The spans of one key that have begun and not yet ended. */
typedef struct {
    int64_t latest_ns; /* of the edges added */
    Edge *top;
} Stack;

typedef struct {
    char text[128];
    size_t n;
} Token;

/* The JSON around the events, read as it streams by. */
typedef struct {
    bool in_events, has_events; /* their array is being framed, and has been reached */
    bool rocprofv3;             /* it is rocprofv3's own JSON */
    int64_t clock_ns;           /* what the time stamps count from, if the file says */
    Figure rank;                /* in its job, if PyTorch says so */
    JsonNest nest;
    bool started, in_string, escaping, in_value;
    Token key, value;
} Envelope;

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
    Note *notes; /* with their texts in `memory` */
    size_t note_count, note_capacity;
    Arena memory;
} Worker;

typedef struct {
    const char *source;
    Worker *workers;
    Envelope envelope;
    Groups facts, stacks; /* of Str, and of Stack */
    Interner edge_texts;
    Edge *edges;
    size_t edge_count, edge_capacity;
    bool disordered;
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

static Str token_text(const Token *token)
{
    return (Str){token->text, token->n};
}

/* Collects the top-level object's current key, or the two outer levels of its value. */
static void collect(Envelope *envelope, char c)
{
    Token *token = envelope->in_value ? &envelope->value : &envelope->key;
    if (envelope->nest.depth <= 2 && token->n < sizeof token->text)
        token->text[token->n++] = c;
}

static const char *end_member(Envelope *envelope)
{
    const Str key = token_text(&envelope->key), value = token_text(&envelope->value);
    envelope->key.n = envelope->value.n = 0;
    envelope->in_value = false;
    if (str_is(key, "distributedInfo")) { /* its value is backend:nccl,rank:3,world_size:8 */
        Str rest = str_from(value, str_find(value, "rank:") + strlen("rank:"));
        int64_t rank;
        if (parse_int64(str_cut(&rest, ','), &rank) && rank >= 0)
            envelope->rank = figure_count(rank);
    }
    const bool is_clock = str_among(key, "baseTimeNanoseconds beginningOfTime");
    return !is_clock || str_is(value, "null") ||
                   time_parse(value, str_is(key, "beginningOfTime") ? 3 : 0, &envelope->clock_ns)
               ? NULL
               : "the time that the events count from is not a number: the file may be damaged";
}

static const char *take_structure(Envelope *envelope, char c)
{
    const size_t depth = envelope->nest.depth;
    if (!depth && (envelope->started || (c != '{' && c != '[')))
        return "there is text after the end of the JSON: give each trace as a file of its own";
    if ((unsigned char)c < ' ')
        return "there are control characters in the JSON: the file may be damaged";
    envelope->started = true;
    const Str key = token_text(&envelope->key);
    if (c == '[' && (!depth || (depth == 1 && str_is(key, "traceEvents")))) {
        if (envelope->has_events)
            return "there is a second traceEvents array";
        envelope->in_events = envelope->has_events = true;
        return NULL;
    }
    const bool ends_member = depth == 1 && (c == ',' || c == '}');
    const char *fault = ends_member ? end_member(envelope) : NULL;
    if (c == '{' || c == '[' || c == '}' || c == ']')
        return fault ? fault : json_nest(&envelope->nest, c);
    if (c == '"') {
        envelope->in_string = true;
    } else if (c == ':' && depth == 1) {
        envelope->in_value = true;
        envelope->rocprofv3 |= str_is(key, "rocprofiler-sdk-tool");
    } else if (!ends_member) {
        collect(envelope, c);
        fault = envelope->in_value ? NULL : "there is text where the JSON should have a key";
    }
    return fault;
}

/* Reads until the events begin, a fault shows or `text` ends. Returns how many bytes it took. */
static size_t envelope_read(Envelope *envelope, Str text, const char **fault)
{
    size_t at = 0;
    for (; at < text.n && !envelope->in_events && !envelope->rocprofv3; at++) {
        const char c = text.p[at];
        if (envelope->in_string) {
            if (c == '\n' && !envelope->in_value) {
                *fault = "a key does not end on its line: the file may be damaged";
                break;
            }
            envelope->in_string = c != '"' || envelope->escaping;
            envelope->escaping = c == '\\' && !envelope->escaping;
            if (envelope->in_string)
                collect(envelope, c);
        } else if (!is_blank(c) && (*fault = take_structure(envelope, c))) {
            break;
        }
    }
    return at;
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

/* The key of a lane, until it is named. A thread's async spans have a lane of their own. */
static inline Str lane_of(Worker *worker, bool async)
{
    const Str pid = text_of(worker, PID), tid = text_of(worker, TID);
    char *start = buf_room(&worker->lane, pid.n + tid.n + 2), *end = copy_text(start, pid);
    *end++ = '\0';
    end = copy_text(end, tid);
    *end++ = async ? 'a' : 't';
    return (Str){start, (size_t)(end - start)};
}

/* clang says which file or function a span is about. */
static inline Str detail_of(Worker *worker)
{
    const JsonValue args = worker->field[ARGS];
    if (args.type != JSON_NESTED || !str_starts(str_trim(str_from(args.text, 1)), "\"detail\""))
        return STR("");
    return json_text(json_find(args, "detail"), &worker->texts[ARGS]);
}

static void add_note(Worker *worker, NoteKind kind, int64_t ns, Str key, Str texts)
{
    RESERVE(worker->notes, worker->note_capacity, worker->note_count + 1);
    worker->notes[worker->note_count++] =
        (Note){kind, ns, arena_copy(&worker->memory, key), arena_copy(&worker->memory, texts)};
}

/* Applies what Kineto's categories say about a span, and hands it on. */
static inline void deliver(Worker *worker, Span *span, Str category)
{
    const bool marker = str_is(category, "cuda_sync") || str_is(category, "gpu_user_annotation");
    span->idle |= marker || (str_is(category, "Trace") && str_starts(span->lane, "Spans"));
    span->class = str_is(category, "python_function") ? STR("python") : STR("");
    if (str_is(category, "overhead") && str_starts(span->lane, "-1"))
        add_note(worker, PROCESS_NAME, 0, span->lane, STR("Profiler overhead"));
    if (marker || str_is(category, "kernel") || str_starts(category, "gpu_mem")) {
        const size_t known = worker->gpu_lanes.count;
        if (intern(&worker->gpu_lanes, span->lane) == known)
            add_note(worker, THREAD_ON_GPU, 0, span->lane, STR("yes"));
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

/* Async spans pair by category, scope and id. A local id counts only within its process. */
static void add_async_key(Worker *worker, Buf *key)
{
    const JsonValue local = json_find(worker->field[ID2], "local");
    const JsonValue id2 = local.type ? local : json_find(worker->field[ID2], "global");
    key_add(key, text_of(worker, CAT));
    key_add(key, text_of(worker, SCOPE));
    key_add(key, id2.type ? id2.text : text_of(worker, ID));
    key_add(key, local.type ? text_of(worker, PID) : STR(""));
}

static SpanFault take_edge(Worker *worker, bool begins, bool async)
{
    int64_t ns = 0;
    const SpanFault fault = read_time(worker, TS, begins ? FAULT_NO_START : FAULT_NO_END, &ns);
    if (fault)
        return fault;
    const Str lane = lane_of(worker, async);
    Buf *packed = &worker->key;
    packed->n = 0;
    key_add(packed, lane);
    key_add(packed, text_of(worker, NAME));
    key_add(packed, text_of(worker, CAT));
    key_add(packed, detail_of(worker));
    const size_t texts = packed->n;
    if (async)
        add_async_key(worker, packed);
    add_note(worker, begins ? BEGIN : END, ns, async ? str_from(buf_str(packed), texts) : lane,
             str_head(buf_str(packed), texts));
    return FAULT_NONE;
}

static void take_metadata(Worker *worker)
{
    static const struct {
        const char *name, *argument;
    } facts[] = {[PROCESS_NAME] = {"process_name", "name"},
                 [PROCESS_LABELS] = {"process_labels", "labels"},
                 [THREAD_NAME] = {"thread_name", "name"}};
    for (NoteKind fact = 0; fact < COUNT_OF(facts); fact++) {
        if (!str_is(text_of(worker, NAME), facts[fact].name))
            continue;
        const JsonValue value = json_find(worker->field[ARGS], facts[fact].argument);
        add_note(worker, fact, 0, lane_of(worker, false),
                 str_trim(json_text(value, &worker->texts[ARGS])));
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
        const JsonValue ts = worker->field[TS];
        if (ts.type && ts.text.n > 1 && ts.text.p[1] == '.' && time_is_rounded(ts.text))
            return fail_at(chrome->source, line_at(worker, start),
                           "ts is %.*s, which has been rounded: write all its digits",
                           STR_ARG(str_excerpt(ts.text)));
        const SpanFault fault = take_event(worker);
        if (fault)
            left_out_add(intake_left_out(worker->intake, worker->index), fault, 1,
                         line_at(worker, start));
    }
    return !cursor.bad ||
           fail_at(chrome->source, line_at(worker, cursor.at),
                   "this is not the JSON of an event: look for an unescaped quote or a lost comma");
}

typedef struct {
    Str pid, tid;
    bool async;
} Thread;

static Thread thread_of(Str lane_key)
{
    const bool async = lane_key.p[--lane_key.n] == 'a';
    const Str pid = str_cut(&lane_key, '\0');
    return (Thread){pid, lane_key, async};
}

static Str fact_key(Groups *facts, NoteKind fact, Thread thread)
{
    buf_set(&facts->scratch, thread.pid);
    buf_char(&facts->scratch, (char)fact);
    buf_add(&facts->scratch, fact >= THREAD_NAME ? thread.tid : STR(""));
    return buf_str(&facts->scratch);
}

static Str fact_about(Groups *facts, NoteKind fact, Thread thread)
{
    const Str *value = groups_find(facts, fact_key(facts, fact, thread));
    return value && value->n ? *value : STR("");
}

/* A later fact replaces an earlier one. */
static void keep_note(Chrome *chrome, const Note *note)
{
    if (note->kind < BEGIN) {
        Str *value =
            groups_at(&chrome->facts, fact_key(&chrome->facts, note->kind, thread_of(note->key)));
        if (!str_equal(*value, note->texts))
            *value = arena_copy(&chrome->facts.keys.text, note->texts);
        return;
    }
    const size_t known = groups_count(&chrome->stacks), place = chrome->edge_count++;
    const uint32_t id = groups_id(&chrome->stacks, note->key);
    Stack *stack = groups_totals(&chrome->stacks, id);
    chrome->disordered |= id < known && note->ns < stack->latest_ns;
    stack->latest_ns = note->ns;
    RESERVE(chrome->edges, chrome->edge_capacity, chrome->edge_count);
    chrome->edges[place] = (Edge){note->ns,
                                  place,
                                  id,
                                  intern(&chrome->edge_texts, note->texts) & INT32_MAX,
                                  note->kind == BEGIN,
                                  NULL};
}

static bool commit(void *job, const Block *block)
{
    Chrome *chrome = job;
    Worker *worker = &chrome->workers[block->worker];
    for (size_t i = 0; i < worker->note_count; i++)
        keep_note(chrome, &worker->notes[i]);
    worker->note_count = 0;
    arena_free(&worker->memory);
    return intake_commit(worker->intake, worker->index) &&
           (groups_count(&chrome->facts) <= 4 * (size_t)LANE_LIMIT ||
            fail_at(chrome->source, 0, "more than the limit of %d lanes", LANE_LIMIT));
}

static int by_time(const void *left, const void *right)
{
    const Edge *a = left, *b = right;
    return a->ns != b->ns ? (a->ns > b->ns) - (a->ns < b->ns)
                          : (a->place > b->place) - (a->place < b->place);
}

/* An end closes the latest span under its key that agrees best with it in name and lane. Of two
 * that began at once, that is the one that the file gave before it: clang writes each child whole,
 * and then its parent. */
static Edge **best_match(const Str *edge_texts, Edge **top, const Edge *end)
{
    enum { SAME_LANE = 1, SAME_NAME = 2 };
    Str wanted = edge_texts[end->texts];
    const Str lane = key_take(&wanted), name = key_take(&wanted);
    Edge **best = top, **link = top;
    int best_score = -1;
    for (size_t depth = 0; *link && depth < SEARCH_DEPTH; depth++, link = &(*link)->below) {
        const bool yields = (*best)->place > end->place && (*best)->ns == (*link)->ns;
        if (best_score == SAME_NAME + SAME_LANE && !yields)
            break;
        Str texts = edge_texts[(*link)->texts];
        int score = str_equal(key_take(&texts), lane) ? SAME_LANE : 0;
        score += !name.n || str_equal(key_take(&texts), name) ? SAME_NAME : 0;
        if (score > best_score || (score == best_score && yields && (*link)->place < end->place)) {
            best = link;
            best_score = score;
        }
    }
    return best;
}

static void take_pair(Chrome *chrome, const Edge *begin, const Edge *end)
{
    Str texts = chrome->edge_texts.keys[begin->texts],
        end_texts = chrome->edge_texts.keys[end->texts];
    Span span = {.lane = key_take(&texts), .start_ns = begin->ns, .end_ns = end->ns};
    span.name = key_take(&texts);
    key_take(&end_texts);
    span.name = span.name.n ? span.name : key_take(&end_texts);
    const Str category = key_take(&texts);
    span.detail = key_take(&texts);
    if (span_fault(span.start_ns, span.end_ns))
        left_out_add(intake_left_out(chrome->workers->intake, 0), FAULT_TOO_LATE, 1, 0);
    else
        deliver(chrome->workers, &span, category);
}

static bool pair_edges(Chrome *chrome)
{
    LeftOut *left_out = intake_left_out(chrome->workers->intake, 0);
    size_t open = 0;
    if (chrome->disordered)
        qsort(chrome->edges, chrome->edge_count, sizeof *chrome->edges, by_time);
    for (size_t i = 0; i < chrome->edge_count; i++) {
        Edge *edge = &chrome->edges[i];
        Stack *stack = groups_totals(&chrome->stacks, edge->stack);
        if (edge->begins) {
            edge->below = stack->top;
            stack->top = edge;
            open++;
        } else if (stack->top) {
            Edge **link = best_match(chrome->edge_texts.keys, &stack->top, edge);
            take_pair(chrome, *link, edge);
            *link = (*link)->below;
            open--;
        } else {
            left_out_add(left_out, FAULT_NO_BEGINNING, 1, 0);
        }
        if (i % PAIRS_AT_ONCE == 0 && !commit(chrome, &(Block){0}))
            return false;
    }
    left_out_add(left_out, FAULT_NO_END, open, 0);
    return commit(chrome, &(Block){0});
}

/* The name if there is one, else the id, which needs a word if it is only a number. */
static void add_part(Buf *out, Str name, const char *word, Str id)
{
    int64_t number;
    if (!name.n && !id.n)
        return;
    buf_put(out, out->n ? " " : "");
    buf_put(out, !name.n && parse_int64(id, &number) ? word : "");
    buf_add(out, name.n ? name : id);
}

/* Each says more than the one before, and is used where that one would name two lanes. */
typedef enum { BY_NAMES, BY_THREAD, BY_IDS } Detail;

static void describe(Groups *facts, Thread thread, Detail detail, Buf *out)
{
    /* Kineto calls every process after the Python binary, and labels it "CPU" or "GPU 0". */
    const Str labels = fact_about(facts, PROCESS_LABELS, thread);
    const Str process = fact_about(facts, PROCESS_NAME, thread);
    const bool device = str_is(labels, "CPU") || str_starts(labels, "GPU ");
    const bool on_gpu = fact_about(facts, THREAD_ON_GPU, thread).n > 0;
    const Str name = fact_about(facts, THREAD_NAME, thread);
    /* It files Python threads that it cannot place under pid 0, which is also GPU 0's. */
    const bool on_host = device && !on_gpu && str_starts(name, "thread ");
    const Str owner = device || !process.n ? labels : process;
    out->n = 0;
    add_part(out, on_host ? STR("CPU") : owner, on_gpu ? "GPU " : "Process ", thread.pid);
    int64_t number;
    const bool needless =
        detail == BY_NAMES && process.n && !device && !on_gpu && parse_int64(thread.tid, &number);
    add_part(out, name, on_gpu ? "stream " : "thread ", needless ? STR("") : thread.tid);
    buf_put(out, out->n ? "" : "Main");
    buf_put(out, thread.async ? " async" : "");
    if (detail == BY_IDS)
        buf_printf(out, " (%.*s/%.*s)", STR_ARG(thread.pid), STR_ARG(thread.tid));
}

/* Replaces the keys of the last file's lanes with names that all differ. */
static void name_lanes(Groups *facts, Trace *trace, Arena *memory)
{
    const size_t first = trace_last_file(trace)->first_lane, count = trace->lane_count - first;
    Detail *details = arena_allocate(memory, count * sizeof *details);
    uint32_t *ids = arena_allocate(memory, count * sizeof *ids);
    for (Detail round = BY_NAMES; round <= BY_IDS; round++) {
        Groups bearers = {.size = sizeof(size_t)};
        for (size_t i = 0; i < count; i++) {
            Str *name = &trace->lanes[first + i].name;
            describe(facts, thread_of(*name), details[i], &trace->key);
            *name = round == BY_IDS ? arena_copy(&trace->lane_names, buf_str(&trace->key)) : *name;
            ids[i] = groups_id(&bearers, buf_str(&trace->key));
            ++*(size_t *)groups_totals(&bearers, ids[i]);
        }
        for (size_t i = 0; i < count; i++)
            details[i] += *(size_t *)groups_totals(&bearers, ids[i]) > 1;
        groups_free(&bearers);
    }
}

static bool read_trace(Input *input, void *job)
{
    static const Stages stages = {frame, work, commit};
    static const Str others[] = {STR_INIT("cat"), STR_INIT("detail")};
    static Worker *workers;
    workers = workers ? workers : workers_state(sizeof *workers);
    Intake *intake = ((Job *)job)->intake;
    Arena memory = {0};
    Chrome chrome = {input->name, workers, .facts.size = sizeof(Str), .stacks.size = sizeof(Stack)};
    const PassedColumns *passed = intake_columns(intake, NAMES(others), &memory);
    for (size_t i = 0; i < thread_count(); i++) {
        workers[i].intake = intake;
        workers[i].passed = passed;
        workers[i].index = i;
        workers[i].note_count = 0;
        interner_free(&workers[i].gpu_lanes);
    }
    intake->holds = true;
    const bool ok = blocks_run(input, &stages, &chrome) && pair_edges(&chrome);
    name_lanes(&chrome.facts, &intake->trace, &memory);
    trace_last_file(&intake->trace)->clock_ns = chrome.envelope.clock_ns;
    trace_last_file(&intake->trace)->rank = chrome.envelope.rank;
    groups_free(&chrome.facts);
    groups_free(&chrome.stacks);
    interner_free(&chrome.edge_texts);
    free(chrome.edges);
    arena_free(&memory);
    return ok;
}

const Format chrome_format = {"chrome", recognise, read_trace};
