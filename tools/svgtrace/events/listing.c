#include "tools/svgtrace/events/listing.h"

#include "lib/cli/writer.h"
#include "lib/io/blocks.h"
#include "lib/tables/events.h"
#include "tools/svgtrace/events/spool.h"

typedef struct {
    _Alignas(CACHE_LINE) Str *cells;
    Buf extra;
    Buf held; /* for each row its size, then each text cell's size and bytes */
} Desk;

/* What stands before the cells of a held row. */
typedef struct {
    int64_t start_ns, end_ns;
    uint32_t lane, size;
} Stub;

struct Listing {
    const Settings *settings;
    Writer *writer; /* NULL for a picture */
    Names names;    /* empty until settled */
    Arena memory;
    Desk *desks;
    bool holds;
    Spool spool;
};

Listing *listing_open(const Settings *settings, Output *output)
{
    Listing *listing = allocate(1, sizeof *listing);
    listing->settings = settings;
    listing->writer = wants_picture(settings) ? NULL : writer_open(&settings->common, output);
    listing->desks = allocate_aligned(thread_count(), sizeof *listing->desks);
    listing->holds = !listing->writer || settings->from_ns != NO_TIME || settings->to_ns != NO_TIME;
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

static void settle_columns(Listing *listing, Names others, const bool *used)
{
    Str *names = arena_allocate(&listing->memory, (EVENT_COLUMNS + others.count + 1) * sizeof(Str));
    size_t count = EVENT_COLUMNS;
    memcpy(names, event_columns, sizeof event_columns);
    for (size_t i = 0; i < others.count; i++)
        if (!used[i] && names_find(NAMES(event_columns), others.name[i]) == NO_COLUMN &&
            !str_is(others.name[i], "extra"))
            names[count++] = arena_copy(&listing->memory, others.name[i]);
    names[count++] = STR("extra");
    listing->names = (Names){names, count};
    for (size_t i = 0; i < thread_count(); i++)
        listing->desks[i].cells =
            arena_allocate(&listing->memory, count * sizeof(Str) + CACHE_LINE);
    if (listing->writer)
        writer_columns(listing->writer, listing->names);
}

const Carry *listing_carry(Listing *listing, Names names, const bool *used, Arena *memory)
{
    if (!listing->names.count)
        settle_columns(listing, names, used);
    int *targets = arena_allocate(memory, names.count * sizeof *targets);
    for (size_t i = 0; i < names.count; i++) {
        const int column = names_find(listing->names, names.name[i]);
        if (used[i])
            targets[i] = NO_COLUMN;
        else if (column < EVENT_COLUMNS)
            targets[i] = CARRY_AS_KEY;
        else
            targets[i] = (size_t)column == listing->names.count - 1 ? CARRY_EXTRA : column;
    }
    Carry *carry = arena_allocate(memory, sizeof *carry);
    *carry = (Carry){names, targets};
    return carry;
}

static void fill_others(Desk *desk, size_t columns, const Span *span)
{
    for (size_t i = EVENT_COLUMNS; i < columns; i++)
        desk->cells[i] = STR("");
    desk->extra.n = 0;
    for (size_t i = 0; span->carry && i < span->carry->names.count; i++) {
        const int target = span->carry->targets[i];
        const Str cell = span->others[i];
        if (target >= 0) {
            desk->cells[target] = cell;
        } else if (target == CARRY_AS_KEY && cell.n) {
            extra_add(&desk->extra, span->carry->names.name[i], cell);
        } else if (target == CARRY_EXTRA && cell.n) {
            buf_put(&desk->extra, desk->extra.n ? ";" : "");
            buf_add(&desk->extra, cell);
        }
    }
    desk->cells[columns - 1] = buf_str(&desk->extra);
}

static bool is_held(size_t column)
{
    return column == EVENT_NAME || column == EVENT_CLASS || column >= EVENT_COLUMNS;
}

static void put_size(char *at, size_t size)
{
    const uint32_t short_size = (uint32_t)size;
    memcpy(at, &short_size, sizeof short_size);
}

/* Takes a size, and then that many bytes, off `*rest`. */
static Str take_sized(Str *rest)
{
    uint32_t size;
    memcpy(&size, rest->p, sizeof size);
    const Str text = {rest->p + sizeof size, size};
    *rest = str_from(*rest, sizeof size + size);
    return text;
}

static void hold_cells(Desk *desk, size_t columns)
{
    size_t size = 0;
    for (size_t i = 0; i < columns; i++)
        size += is_held(i) ? sizeof(uint32_t) + desk->cells[i].n : 0;
    char *at = buf_room(&desk->held, sizeof(uint32_t) + size);
    desk->held.n += sizeof(uint32_t) + size;
    put_size(at, size);
    at += sizeof(uint32_t);
    for (size_t i = 0; i < columns; i++) {
        if (is_held(i)) {
            put_size(at, desk->cells[i].n);
            at = copy_text(at + sizeof(uint32_t), desk->cells[i]);
        }
    }
}

void listing_add(Listing *listing, size_t worker, const Span *span)
{
    Desk *desk = &listing->desks[worker];
    desk->cells[EVENT_LANE] = span->lane;
    desk->cells[EVENT_NAME] = span->name;
    desk->cells[EVENT_CLASS] = span->class;
    fill_others(desk, listing->names.count, span);
    if (listing->holds) {
        hold_cells(desk, listing->names.count);
        return;
    }
    const Figure start = figure_count(span->start_ns), end = figure_count(span->end_ns);
    desk->cells[EVENT_START_NS] = figure_str(&start);
    desk->cells[EVENT_END_NS] = figure_str(&end);
    writer_add(listing->writer, worker, desk->cells);
}

void listing_commit(Listing *listing, size_t worker, const Event *events, size_t count)
{
    if (!listing->holds) {
        writer_commit(listing->writer, worker);
        return;
    }
    Str rows = buf_str(&listing->desks[worker].held);
    for (size_t i = 0; i < count; i++) {
        const Str cells = take_sized(&rows);
        const Stub stub = {events[i].start, events[i].end, events[i].mark, (uint32_t)cells.n};
        spool_write(&listing->spool, (Str){(const char *)&stub, sizeof stub});
        spool_write(&listing->spool, cells);
    }
    listing->desks[worker].held.n = 0;
}

void listing_discard(Listing *listing)
{
    for (size_t i = 0; i < thread_count(); i++)
        listing->desks[i].held.n = 0;
    if (listing->writer)
        writer_discard(listing->writer);
}

/* Fills the text cells of the next held row. */
static bool next_held(Listing *listing, Stub *stub, Str *cells)
{
    const Str bytes = spool_read(&listing->spool, sizeof *stub);
    if (bytes.n < sizeof *stub)
        return false;
    memcpy(stub, bytes.p, sizeof *stub);
    Str rest = spool_read(&listing->spool, stub->size);
    for (size_t i = 0; i < listing->names.count; i++)
        if (is_held(i))
            cells[i] = take_sized(&rest);
    return true;
}

static void release(Listing *listing, Trace *trace)
{
    const Settings *settings = listing->settings;
    const Where *where = &settings->common.where;
    const Place *places = where_place(where, listing->names, &listing->memory);
    const Window window = trace_window(trace, settings->from_ns, settings->to_ns);
    Desk *desk = listing->desks;
    bool *chosen = arena_allocate(&listing->memory, trace->lane_count);
    for (size_t i = 0; i < trace->lane_count; i++)
        chosen[i] = !settings->lanes ||
                    pattern_matches(settings->lanes, trace->lanes[i].name, &desk->extra);
    spool_rewind(&listing->spool);
    Str *cells = desk->cells;
    for (Stub stub; next_held(listing, &stub, cells);) {
        Lane *lane = &trace->lanes[stub.lane];
        Event event = {stub.start_ns + lane->shift_ns, stub.end_ns + lane->shift_ns, 0, 0};
        if (!chosen[stub.lane] || !window_meets(window, event.start, event.end))
            continue;
        const Event clipped = window_clip(window, event);
        const Figure start = figure_count(clipped.start), end = figure_count(clipped.end);
        cells[EVENT_LANE] = lane->name;
        cells[EVENT_START_NS] = figure_str(&start);
        cells[EVENT_END_NS] = figure_str(&end);
        if (listing->writer) {
            writer_row(listing->writer, cells);
        } else if (where_keeps_cells(where, places, cells, &desk->extra)) {
            event.tag = trace_kind(trace, cells[EVENT_NAME], cells[EVENT_CLASS]);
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
    for (size_t i = 0; i < thread_count(); i++) {
        buf_free(&listing->desks[i].extra);
        buf_free(&listing->desks[i].held);
    }
    free(listing->desks);
    spool_free(&listing->spool);
    arena_free(&listing->memory);
    free(listing);
}
