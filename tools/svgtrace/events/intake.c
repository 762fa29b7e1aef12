#include "tools/svgtrace/events/intake.h"

#include "lib/io/blocks.h"
#include "tools/svgtrace/events/listing.h"

enum { REMEMBERED_NAMES = 16384, REMEMBERED_BYTES = 1 << 20 };

typedef struct {
    bool chosen; /* by --lanes */
    uint32_t id; /* in the Trace, once committed */
} KnownLane;

typedef struct {
    Str name, class;
    Str given;     /* the class that the input had */
    uint32_t kind; /* in the Trace, once committed */
} KnownName;

/* What one thread has seen, so that it classifies a name once and shares nothing while it works. */
typedef struct {
    _Alignas(CACHE_LINE) Interner lane_keys, name_keys;
    KnownLane *lanes;
    KnownName *names;
    size_t lane_capacity, name_capacity;
    size_t lanes_committed, names_committed, name_bytes;
    Arena text;
    Buf key, scratch;
    Event *pending; /* `tag` indexes `names`, and `mark` indexes `lanes` */
    size_t pending_count, pending_capacity, idle;
    LeftOut left_out;
} Worker;

struct Intake {
    const Settings *settings;
    Trace trace;
    Listing *listing; /* NULL if spans go straight into the Trace */
    Worker *workers;
    /* About the current file. */
    Interner lane_keys;
    LeftOut left_out;
};

Intake *intake_open(const Settings *settings, Output *output)
{
    Intake *intake = allocate_lasting(1, sizeof *intake);
    intake->settings = settings;
    if (!wants_picture(settings) || settings->common.where.count)
        intake->listing = listing_open(settings, output);
    intake->workers = workers_state(sizeof(Worker));
    return intake;
}

void intake_start_file(Intake *intake, const char *source)
{
    trace_add_file(&intake->trace, source);
}

Trace *intake_trace(Intake *intake)
{
    return &intake->trace;
}

const PassedColumns *intake_columns(Intake *intake, Names names, Arena *memory)
{
    return intake->listing ? listing_pass(intake->listing, names, memory) : NULL;
}

void intake_defer(Intake *intake)
{
    if (intake->listing)
        listing_hold(intake->listing);
}

LeftOut *intake_left_out(Intake *intake, size_t worker)
{
    return &intake->workers[worker].left_out;
}

/* `key` starts with the name as it will be shown, which is `shown` bytes long. */
static inline uint32_t name_index(const Intake *intake, Worker *worker, const Span *span, Str key,
                                  size_t shown)
{
    const size_t known = worker->name_keys.count;
    const uint32_t index = intern(&worker->name_keys, key);
    if (index < known)
        return index;
    const Str class = arena_copy(&worker->text, classify(&intake->settings->rules, span->name,
                                                         span->class, &worker->scratch));
    RESERVE(worker->names, worker->name_capacity, known + 1);
    worker->names[index] =
        (KnownName){shown ? str_head(worker->name_keys.keys[index], shown) : class, class,
                    arena_copy(&worker->text, span->class), 0};
    worker->name_bytes += key.n + span->class.n;
    return index;
}

/* A name nearly always comes with the same class, so the name alone is tried first. */
static inline uint32_t known_name(const Intake *intake, Worker *worker, const Span *span)
{
    if (!span->detail.n) {
        const uint32_t index = name_index(intake, worker, span, span->name, span->name.n);
        if (str_equal(worker->names[index].given, span->class))
            return index;
    }
    Buf *key = &worker->key;
    buf_set(key, span->name);
    buf_repeat(key, ' ', span->detail.n > 0);
    buf_add(key, span->detail);
    const size_t shown = key->n;
    buf_char(key, '\0');
    buf_add(key, span->class);
    return name_index(intake, worker, span, buf_str(key), shown);
}

void intake_add(Intake *intake, size_t index, const Span *span)
{
    Worker *worker = &intake->workers[index];
    if (span->idle && !intake->settings->all) {
        worker->idle++;
        return;
    }
    const size_t lanes = worker->lane_keys.count;
    const uint32_t lane = intern(&worker->lane_keys, span->lane);
    const uint32_t name = known_name(intake, worker, span);
    if (lane == lanes) {
        RESERVE(worker->lanes, worker->lane_capacity, lanes + 1);
        worker->lanes[lane].chosen = lane_is_chosen(intake->settings, span->lane, &worker->scratch);
    }
    RESERVE(worker->pending, worker->pending_capacity, worker->pending_count + 1);
    worker->pending[worker->pending_count++] = (Event){span->start_ns, span->end_ns, name, lane};
    if (intake->listing)
        listing_add(intake->listing, index, span, worker->names[name].class,
                    worker->lanes[lane].chosen);
}

static void forget_names(Worker *worker)
{
    interner_free(&worker->name_keys);
    arena_free(&worker->text);
    worker->names_committed = worker->name_bytes = 0;
}

bool intake_commit(Intake *intake, size_t index)
{
    Worker *worker = &intake->workers[index];
    Trace *trace = &intake->trace;
    TraceFile *file = trace_last_file(trace);
    for (size_t i = worker->lanes_committed; i < worker->lane_keys.count; i++) {
        const Str key = worker->lane_keys.keys[i];
        worker->lanes[i].id = (uint32_t)file->first_lane + intern(&intake->lane_keys, key);
        if (worker->lanes[i].id == trace->lane_count)
            trace_add_lane(trace, key);
    }
    worker->lanes_committed = worker->lane_keys.count;
    for (size_t i = worker->names_committed; i < worker->name_keys.count && !intake->listing; i++)
        worker->names[i].kind = trace_kind(trace, worker->names[i].name, worker->names[i].class);
    worker->names_committed = worker->name_keys.count;

    for (size_t i = 0; i < worker->pending_count; i++) {
        Event *event = &worker->pending[i];
        event->mark = worker->lanes[event->mark].id;
        Lane *lane = &trace->lanes[event->mark];
        lane_note(lane, event->start, event->end);
        if (!intake->listing)
            lane_add(lane, (Event){event->start, event->end, worker->names[event->tag].kind, 0});
    }
    if (intake->listing && worker->pending_count)
        listing_commit(intake->listing, index, worker->pending);
    left_out_merge(&intake->left_out, &worker->left_out);
    trace->idle += worker->idle;
    worker->pending_count = worker->idle = 0;
    if (worker->name_keys.count > REMEMBERED_NAMES || worker->name_bytes > REMEMBERED_BYTES)
        forget_names(worker);
    return trace->lane_count <= LANE_LIMIT ||
           fail_at(file->source, 0, "more than the limit of %d lanes", LANE_LIMIT);
}

bool intake_end_file(Intake *intake, bool read)
{
    Trace *trace = &intake->trace;
    const char *source = trace_last_file(trace)->source;
    const bool any_good = intake->lane_keys.count || trace->idle;
    /* Rows that streamed have been written. Whoever reads that table leaves them out. */
    LeftOut streamed = {0};
    const bool streams = intake->listing && !listing_holds(intake->listing);
    read &= trace_end_file(trace, streams ? &streamed : &intake->left_out,
                           wants_picture(intake->settings));
    read = read && left_out_report(&intake->left_out, source, any_good);
    intake->left_out = (LeftOut){0};
    interner_free(&intake->lane_keys);
    /* After a failure, what was worked on beyond it is dropped. */
    for (Worker *worker = intake->workers; worker < intake->workers + thread_count(); worker++) {
        worker->pending_count = worker->idle = worker->lanes_committed = 0;
        worker->left_out = (LeftOut){0};
        interner_free(&worker->lane_keys);
        forget_names(worker);
    }
    if (intake->listing)
        listing_discard(intake->listing);
    return read;
}

Trace *intake_finish(Intake *intake)
{
    trace_label_lanes(&intake->trace);
    if (intake->listing)
        listing_close(intake->listing, &intake->trace);
    trace_join_lanes(&intake->trace);
    return &intake->trace;
}
