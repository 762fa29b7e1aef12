#include "tools/svgtrace/events/intake.h"

#include "lib/base/groups.h"
#include "lib/io/blocks.h"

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
typedef struct IntakeWorker {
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
    OutputRow row;
    Buf held; /* for each row a Stub, and then its text cells, packed as a key is */
} Worker;

typedef struct {
    int64_t start_ns, end_ns;
    uint32_t lane, size;
} Stub;

Intake *intake_open(const Settings *settings, Output *output)
{
    Intake *intake = allocate_lasting(1, sizeof *intake);
    intake->settings = settings;
    intake->workers = workers_state(sizeof(Worker));
    intake->writer = wants_picture(settings) ? NULL : writer_open(&settings->common, output);
    intake->lists = intake->writer || settings->common.where.count;
    intake->holds = !intake->writer || settings->common.file_count > 1 ||
                    settings->from_ns != NO_TIME || settings->to_ns != NO_TIME;
    output_columns_start(&intake->columns, NAMES(event_columns));
    return intake;
}

const PassedColumns *intake_columns(Intake *intake, Names names, Arena *memory)
{
    if (!intake->lists)
        return NULL;
    PassedColumns *passed = arena_allocate(memory, sizeof *passed);
    *passed = output_columns_pass(&intake->columns, names, memory);
    if (!intake->names.count) {
        intake->names = output_columns_fix(&intake->columns, true);
        if (intake->writer)
            writer_columns(intake->writer, intake->names);
    }
    return passed;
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

static bool is_held(size_t column)
{
    return column == EVENT_NAME || column == EVENT_CLASS || column >= EVENT_COLUMNS;
}

static void hold_row(Buf *held, const Span *span, const Str *cells, size_t count)
{
    buf_room(held, sizeof(Stub));
    const size_t first = held->n += sizeof(Stub);
    for (size_t i = 0; i < count; i++)
        if (is_held(i))
            key_add(held, cells[i]);
    const Stub stub = {span->start_ns, span->end_ns, 0, (uint32_t)(held->n - first)};
    memcpy(held->p + first - sizeof stub, &stub, sizeof stub);
}

static void place_row(OutputRow *row, Str lane, int64_t start_ns, int64_t end_ns)
{
    row->cells[EVENT_LANE] = lane;
    output_row_figure(row, EVENT_START_NS, figure_count(start_ns));
    output_row_figure(row, EVENT_END_NS, figure_count(end_ns));
}

static void list_span(Intake *intake, size_t worker, const Span *span, Str class)
{
    OutputRow *row = &intake->workers[worker].row;
    const PassedColumns *passed = span->passed;
    output_row_start(row, &intake->columns, EVENT_COLUMNS);
    row->cells[EVENT_NAME] = span->name;
    row->cells[EVENT_CLASS] = class;
    if (span->row)
        output_row_pass(row, passed, span->row, NULL, NULL);
    for (size_t i = 0; span->others && i < passed->count; i++)
        output_row_put(row, passed->each[i].slot, passed->each[i].name, span->others[i]);
    const Str *cells = output_row_finish(row);
    if (intake->holds) {
        hold_row(&intake->workers[worker].held, span, cells, intake->names.count);
        return;
    }
    place_row(row, span->lane, span->start_ns, span->end_ns);
    writer_add(intake->writer, worker, cells);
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
    if (intake->lists && (intake->holds || worker->lanes[lane].chosen))
        list_span(intake, index, span, worker->names[name].class);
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
    for (size_t i = worker->names_committed; i < worker->name_keys.count && !intake->lists; i++)
        worker->names[i].kind = trace_kind(trace, worker->names[i].name, worker->names[i].class);
    worker->names_committed = worker->name_keys.count;

    Stub stub;
    for (size_t i = 0, at = 0; i < worker->pending_count; i++) {
        const Event event = worker->pending[i];
        Lane *lane = &trace->lanes[worker->lanes[event.mark].id];
        extent_add(&lane->extent, event.start, event.end);
        if (!intake->lists) {
            lane_add(lane, (Event){event.start, event.end, worker->names[event.tag].kind, 0});
        } else if (intake->holds) {
            memcpy(&stub, worker->held.p + at, sizeof stub);
            stub.lane = worker->lanes[event.mark].id;
            memcpy(worker->held.p + at, &stub, sizeof stub);
            at += sizeof stub + stub.size;
        }
    }
    if (worker->held.n)
        spool_append(&intake->spool, buf_str(&worker->held));
    else if (!intake->holds && worker->pending_count)
        writer_commit(intake->writer, index);
    left_out_merge(&intake->left_out, &worker->left_out);
    trace->idle += worker->idle;
    worker->pending_count = worker->idle = worker->held.n = 0;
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
    read &= trace_end_file(trace, intake->holds ? &intake->left_out : &streamed,
                           wants_picture(intake->settings));
    read = read && left_out_report(&intake->left_out, source, any_good);
    intake->left_out = (LeftOut){0};
    interner_free(&intake->lane_keys);
    /* After a failure, what was worked on beyond it is dropped. */
    for (Worker *worker = intake->workers; worker < intake->workers + thread_count(); worker++) {
        worker->pending_count = worker->idle = worker->lanes_committed = worker->held.n = 0;
        worker->left_out = (LeftOut){0};
        interner_free(&worker->lane_keys);
        forget_names(worker);
    }
    if (intake->writer)
        writer_discard(intake->writer);
    return read;
}

/* Passes the held rows on: to the Writer, or for a picture into the lanes. */
static void release(Intake *intake, Trace *trace)
{
    const Settings *settings = intake->settings;
    const Where *where = &settings->common.where;
    Arena *memory = &trace->lane_names;
    const Place *places = where_place(where, intake->names, memory);
    const Window window = trace_window(trace, settings->from_ns, settings->to_ns);
    OutputRow *row = &intake->workers->row;
    Buf *scratch = &intake->workers->held;
    bool *chosen = arena_allocate(memory, trace->lane_count);
    for (size_t i = 0; i < trace->lane_count; i++)
        chosen[i] = lane_is_chosen(settings, trace->lanes[i].name, scratch);
    output_row_start(row, &intake->columns, 0);
    Stub stub;
    for (uint64_t at = 0; at < intake->spool.size; at += sizeof stub + stub.size) {
        memcpy(&stub, spool_fetch(&intake->spool, at, sizeof stub).p, sizeof stub);
        Lane *lane = &trace->lanes[stub.lane];
        const TraceFile *file = &trace->files[lane->file];
        Event event = {stub.start_ns + file->clock_ns, stub.end_ns + file->clock_ns, 0, 0};
        if (!chosen[stub.lane] || !window_meets(window, event.start, event.end) ||
            (!stub.start_ns && file->lost_stamps))
            continue;
        Str packed = spool_fetch(&intake->spool, at + sizeof stub, stub.size);
        for (size_t i = 0; i < intake->names.count; i++)
            if (is_held(i))
                row->cells[i] = key_take(&packed);
        const Event clipped = window_clip(window, event);
        place_row(row, lane->name, clipped.start, clipped.end);
        if (intake->writer) {
            writer_row(intake->writer, row->cells);
        } else if (where_keeps_cells(where, places, row->cells, scratch)) {
            event.tag = trace_kind(trace, row->cells[EVENT_NAME], row->cells[EVENT_CLASS]);
            lane_add(lane, event);
        }
    }
    if (!intake->writer)
        where_check(where, intake->names);
}

Trace *intake_finish(Intake *intake)
{
    trace_label_lanes(&intake->trace);
    if (intake->holds && intake->names.count)
        release(intake, &intake->trace);
    if (intake->writer)
        writer_close(intake->writer);
    trace_join_lanes(&intake->trace);
    return &intake->trace;
}
