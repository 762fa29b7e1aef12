#include "tools/svgtrace/events/listing.h"

#include "lib/cli/writer.h"
#include "lib/io/blocks.h"
#include "lib/io/spool.h"

typedef struct {
    _Alignas(CACHE_LINE) OutputRow row;
    Buf held; /* for each row a Stub, and then its text cells, packed as a key is */
} Worker;

typedef struct {
    int64_t start_ns, end_ns;
    uint32_t lane, size;
} Stub;

struct Listing {
    const Settings *settings;
    Writer *writer; /* NULL for a picture */
    OutputColumns columns;
    Names names; /* empty until they are fixed */
    Worker *workers;
    bool holds;
    Spool spool;
};

Listing *listing_open(const Settings *settings, Output *output)
{
    Listing *listing = allocate_lasting(1, sizeof *listing);
    listing->settings = settings;
    listing->writer = wants_picture(settings) ? NULL : writer_open(&settings->common, output);
    listing->workers = workers_state(sizeof(Worker));
    listing->holds = !listing->writer || settings->common.file_count > 1 ||
                     settings->from_ns != NO_TIME || settings->to_ns != NO_TIME;
    output_columns_start(&listing->columns, NAMES(event_columns));
    return listing;
}

void listing_hold(Listing *listing)
{
    listing->holds = true;
}

bool listing_holds(const Listing *listing)
{
    return listing->holds;
}

const PassedColumns *listing_pass(Listing *listing, Names names, Arena *memory)
{
    PassedColumns *passed = arena_allocate(memory, sizeof *passed);
    *passed = output_columns_pass(&listing->columns, names, memory);
    if (!listing->names.count) {
        listing->names = output_columns_fix(&listing->columns, true);
        if (listing->writer)
            writer_columns(listing->writer, listing->names);
    }
    return passed;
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

void listing_add(Listing *listing, size_t worker, const Span *span, Str class, bool chosen)
{
    if (!chosen && !listing->holds)
        return;
    OutputRow *row = &listing->workers[worker].row;
    const PassedColumns *passed = span->passed;
    output_row_start(row, &listing->columns, EVENT_COLUMNS);
    row->cells[EVENT_NAME] = span->name;
    row->cells[EVENT_CLASS] = class;
    if (span->row)
        output_row_pass(row, passed, span->row, NULL, NULL);
    for (size_t i = 0; span->others && i < passed->count; i++)
        output_row_put(row, passed->each[i].slot, passed->each[i].name, span->others[i]);
    const Str *cells = output_row_finish(row);
    if (listing->holds) {
        hold_row(&listing->workers[worker].held, span, cells, listing->names.count);
        return;
    }
    place_row(row, span->lane, span->start_ns, span->end_ns);
    writer_add(listing->writer, worker, cells);
}

void listing_commit(Listing *listing, size_t worker, const Event *events)
{
    if (!listing->holds) {
        writer_commit(listing->writer, worker);
        return;
    }
    Buf *held = &listing->workers[worker].held;
    Stub stub;
    for (size_t at = 0; at < held->n; at += sizeof stub + stub.size) {
        memcpy(&stub, held->p + at, sizeof stub);
        stub.lane = events++->mark;
        memcpy(held->p + at, &stub, sizeof stub);
    }
    spool_append(&listing->spool, buf_str(held));
    held->n = 0;
}

void listing_discard(Listing *listing)
{
    for (size_t i = 0; i < thread_count(); i++)
        listing->workers[i].held.n = 0;
    if (listing->writer)
        writer_discard(listing->writer);
}

static void release(Listing *listing, Trace *trace)
{
    const Settings *settings = listing->settings;
    const Where *where = &settings->common.where;
    Arena *memory = &trace->lane_names;
    const Place *places = where_place(where, listing->names, memory);
    const Window window = trace_window(trace, settings->from_ns, settings->to_ns);
    OutputRow *row = &listing->workers->row;
    Buf *scratch = &listing->workers->held;
    bool *chosen = arena_allocate(memory, trace->lane_count);
    for (size_t i = 0; i < trace->lane_count; i++)
        chosen[i] = lane_is_chosen(settings, trace->lanes[i].name, scratch);
    output_row_start(row, &listing->columns, 0);
    Stub stub;
    for (uint64_t at = 0; at < listing->spool.size; at += sizeof stub + stub.size) {
        memcpy(&stub, spool_fetch(&listing->spool, at, sizeof stub).p, sizeof stub);
        Lane *lane = &trace->lanes[stub.lane];
        const TraceFile *file = &trace->files[lane->file];
        Event event = {stub.start_ns + file->clock_ns, stub.end_ns + file->clock_ns, 0, 0};
        if (!chosen[stub.lane] || !window_meets(window, event.start, event.end) ||
            (!stub.start_ns && file->lost_stamps))
            continue;
        Str packed = spool_fetch(&listing->spool, at + sizeof stub, stub.size);
        for (size_t i = 0; i < listing->names.count; i++)
            if (is_held(i))
                row->cells[i] = key_take(&packed);
        const Event clipped = window_clip(window, event);
        place_row(row, lane->name, clipped.start, clipped.end);
        if (listing->writer) {
            writer_row(listing->writer, row->cells);
        } else if (where_keeps_cells(where, places, row->cells, scratch)) {
            event.tag = trace_kind(trace, row->cells[EVENT_NAME], row->cells[EVENT_CLASS]);
            lane_add(lane, event);
        }
    }
    if (!listing->writer)
        where_check(where, listing->names);
}

void listing_close(Listing *listing, Trace *trace)
{
    if (listing->holds && listing->names.count)
        release(listing, trace);
    if (listing->writer)
        writer_close(listing->writer);
}
