#include "tools/svgtrace/events/intake.h"

#include "lib/io/blocks.h"
#include "tools/svgtrace/events/listing.h"

enum { REMEMBERED_NAMES = 16384, REMEMBERED_BYTES = 1 << 20 };

typedef struct {
    Str name;
    bool chosen;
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
    size_t pending_count, pending_capacity, left_out;
} Clerk;

struct Intake {
    const Settings *settings;
    Trace trace;
    Listing *listing; /* NULL if spans go straight into the Trace */
    Clerk *clerks;
    Interner named;      /* the lanes of earlier files */
    uint32_t *named_ids; /* their places in the Trace */
    size_t named_capacity;
    /* About the current file. */
    const char *source;
    Interner fresh; /* the keys of its new lanes, which are the Trace's last */
    bool shares, deferred, has_events;
};

Intake *intake_open(const Settings *settings, Output *output)
{
    Intake *intake = allocate(1, sizeof *intake);
    intake->settings = settings;
    if (!wants_picture(settings) || settings->common.where.count)
        intake->listing = listing_open(settings, output);
    intake->clerks = allocate_aligned(thread_count(), sizeof *intake->clerks);
    return intake;
}

void intake_start_file(Intake *intake, const char *source)
{
    intake->source = source;
    intake->shares = intake->deferred = intake->has_events = false;
}

const Carry *intake_columns(Intake *intake, Names names, const bool *used, Arena *memory)
{
    return intake->listing ? listing_carry(intake->listing, names, used, memory) : NULL;
}

void intake_share_lanes(Intake *intake)
{
    intake->shares = true;
}

/* Two ranks may both have a "GPU 0 stream 7". The later one gets its file's name. */
static Str distinct_name(const Intake *intake, Str name, Buf *scratch)
{
    if (intake->shares || intern_find(&intake->named, name) == NOT_INTERNED)
        return name;
    buf_set(scratch, name);
    buf_printf(scratch, " (%s)", intake->source);
    return buf_str(scratch);
}

static void learn_lane(const Intake *intake, Clerk *clerk, uint32_t index)
{
    const Pattern *wanted = intake->settings->lanes;
    Str name = clerk->lane_keys.keys[index];
    if (!intake->deferred)
        name = arena_copy(&clerk->lane_keys.text, distinct_name(intake, name, &clerk->scratch));
    RESERVE(clerk->lanes, clerk->lane_capacity, (size_t)index + 1);
    clerk->lanes[index] =
        (KnownLane){name, !wanted || pattern_matches(wanted, name, &clerk->scratch), 0};
}

/* `key` starts with the name as it will be shown, which is `shown` bytes long. */
static inline uint32_t name_index(const Intake *intake, Clerk *clerk, const Span *span, Str key,
                                  size_t shown)
{
    const size_t known = clerk->name_keys.count;
    const uint32_t index = intern(&clerk->name_keys, key);
    if (index < known)
        return index;
    const Str class = arena_copy(
        &clerk->text, classify(&intake->settings->rules, span->name, span->class, &clerk->scratch));
    RESERVE(clerk->names, clerk->name_capacity, known + 1);
    clerk->names[index] = (KnownName){shown ? str_head(clerk->name_keys.keys[index], shown) : class,
                                      class, arena_copy(&clerk->text, span->class), 0};
    clerk->name_bytes += key.n + span->class.n;
    return index;
}

/* A name nearly always comes with the same class, so the name alone is tried first. */
static inline uint32_t known_name(const Intake *intake, Clerk *clerk, const Span *span)
{
    if (!span->detail.n) {
        const uint32_t index = name_index(intake, clerk, span, span->name, span->name.n);
        if (str_equal(clerk->names[index].given, span->class))
            return index;
    }
    Buf *key = &clerk->key;
    buf_set(key, span->name);
    buf_repeat(key, ' ', span->detail.n > 0);
    buf_add(key, span->detail);
    const size_t shown = key->n;
    buf_char(key, '\0');
    buf_add(key, span->class);
    return name_index(intake, clerk, span, buf_str(key), shown);
}

void intake_add(Intake *intake, size_t worker, const Span *span)
{
    Clerk *clerk = &intake->clerks[worker];
    if (span->idle && !intake->settings->all) {
        clerk->left_out++;
        return;
    }
    const size_t lanes = clerk->lane_keys.count;
    const uint32_t lane = intern(&clerk->lane_keys, span->lane);
    const uint32_t name = known_name(intake, clerk, span);
    if (lane == lanes)
        learn_lane(intake, clerk, lane);

    RESERVE(clerk->pending, clerk->pending_capacity, clerk->pending_count + 1);
    clerk->pending[clerk->pending_count++] = (Event){span->start_ns, span->end_ns, name, lane};
    if (intake->listing && (clerk->lanes[lane].chosen || listing_holds(intake->listing))) {
        Span row = *span;
        row.lane = clerk->lanes[lane].name;
        row.class = clerk->names[name].class;
        listing_add(intake->listing, worker, &row);
    }
}

static size_t first_fresh(const Intake *intake)
{
    return intake->trace.lane_count - intake->fresh.count;
}

static uint32_t lane_id(Intake *intake, Str key)
{
    const uint32_t earlier = intake->deferred ? NOT_INTERNED : intern_find(&intake->named, key);
    if (earlier != NOT_INTERNED)
        return intake->named_ids[earlier];
    const size_t first = first_fresh(intake), known = intake->fresh.count;
    const uint32_t index = intern(&intake->fresh, key);
    if (index == known)
        trace_add_lane(&intake->trace, key);
    return (uint32_t)first + index;
}

static void forget_names(Clerk *clerk)
{
    interner_free(&clerk->name_keys);
    arena_free(&clerk->text);
    clerk->names_committed = clerk->name_bytes = 0;
}

bool intake_commit(Intake *intake, size_t worker)
{
    Clerk *clerk = &intake->clerks[worker];
    Trace *trace = &intake->trace;
    for (size_t i = clerk->lanes_committed; i < clerk->lane_keys.count; i++)
        clerk->lanes[i].id = lane_id(intake, clerk->lanes[i].name);
    clerk->lanes_committed = clerk->lane_keys.count;
    for (size_t i = clerk->names_committed; i < clerk->name_keys.count && !intake->listing; i++)
        clerk->names[i].kind = trace_kind(trace, clerk->names[i].name, clerk->names[i].class);
    clerk->names_committed = clerk->name_keys.count;

    for (size_t i = 0; i < clerk->pending_count; i++) {
        Event *event = &clerk->pending[i];
        event->mark = clerk->lanes[event->mark].id;
        Lane *lane = &trace->lanes[event->mark];
        lane_note(lane, event->start, event->end);
        if (!intake->listing)
            lane_add(lane, (Event){event->start, event->end, clerk->names[event->tag].kind, 0});
    }
    if (intake->listing && clerk->pending_count)
        listing_commit(intake->listing, worker, clerk->pending, clerk->pending_count);
    intake->has_events |= clerk->pending_count > 0;
    trace->left_out += clerk->left_out;
    clerk->pending_count = clerk->left_out = 0;
    if (clerk->name_keys.count > REMEMBERED_NAMES || clerk->name_bytes > REMEMBERED_BYTES)
        forget_names(clerk);
    return trace->lane_count <= LANE_LIMIT ||
           fail_at(intake->source, 0, "more than the limit of %d lanes", LANE_LIMIT);
}

void intake_defer(Intake *intake)
{
    intake->deferred = true;
    if (intake->listing)
        listing_hold(intake->listing);
}

size_t intake_deferred_count(const Intake *intake)
{
    return intake->fresh.count;
}

Str intake_deferred_key(const Intake *intake, size_t index)
{
    return intake->fresh.keys[index];
}

void intake_name_deferred(Intake *intake, size_t index, Str name)
{
    Trace *trace = &intake->trace;
    trace->lanes[first_fresh(intake) + index].name =
        arena_copy(&trace->lane_names, distinct_name(intake, name, &trace->key));
}

bool intake_shift(Intake *intake, int64_t shift_ns)
{
    for (size_t i = first_fresh(intake); i < intake->trace.lane_count && shift_ns; i++) {
        Lane *lane = &intake->trace.lanes[i];
        int64_t first, last;
        if (__builtin_add_overflow(lane->first_ns, shift_ns, &first) ||
            __builtin_add_overflow(lane->last_ns, shift_ns, &last))
            return fail_at(intake->source, 0,
                           "its times are past what 64 bits of nanoseconds hold");
        lane->first_ns = first;
        lane->last_ns = last;
        lane->shift_ns = shift_ns;
        for (size_t j = 0; j < lane->count; j++) {
            lane->events[j].start += shift_ns;
            lane->events[j].end += shift_ns;
        }
    }
    return true;
}

static Lane extent_of(const Trace *trace, size_t first, size_t end)
{
    Lane extent = {.first_ns = INT64_MAX, .last_ns = INT64_MIN};
    for (size_t i = first; i < end; i++)
        lane_note(&extent, trace->lanes[i].first_ns, trace->lanes[i].last_ns);
    return extent;
}

/* Files whose clocks differ would be drawn as two specks, at the two ends of the picture. */
static void check_clock(const Intake *intake)
{
    const double far = 1000, least_gap_ns = 60e9;
    const Trace *trace = &intake->trace;
    if (!first_fresh(intake) || !intake->fresh.count || !wants_picture(intake->settings))
        return;
    const Lane known = extent_of(trace, 0, first_fresh(intake));
    const Lane fresh = extent_of(trace, first_fresh(intake), trace->lane_count);
    const Wide later = (Wide)fresh.first_ns - known.last_ns,
               earlier = (Wide)known.first_ns - fresh.last_ns;
    const Wide lengths = (Wide)known.last_ns - known.first_ns + fresh.last_ns - fresh.first_ns;
    const double gap = (double)(later > earlier ? later : earlier);
    if (gap > least_gap_ns && gap > far * (double)lengths)
        warn_at(intake->source, 0,
                "its events lie %s s from those of the earlier files: if it is from another run "
                "or clock, draw it alone",
                figure_grouped(figure_places(gap / 1e9, 0)).text);
}

void intake_end_file(Intake *intake)
{
    Trace *trace = &intake->trace;
    check_clock(intake);
    for (size_t i = first_fresh(intake); i < trace->lane_count; i++) {
        const uint32_t index = intern(&intake->named, trace->lanes[i].name);
        RESERVE(intake->named_ids, intake->named_capacity, intake->named.count);
        intake->named_ids[index] = (uint32_t)i;
    }
    interner_free(&intake->fresh);
    if (intake->has_events && !trace->sources++)
        trace->source = intake->source;
    for (size_t i = 0; i < thread_count(); i++) {
        Clerk *clerk = &intake->clerks[i];
        /* After a failure, what was worked on beyond it is dropped. */
        clerk->pending_count = clerk->left_out = clerk->lanes_committed = 0;
        interner_free(&clerk->lane_keys);
        forget_names(clerk);
    }
    if (intake->listing)
        listing_discard(intake->listing);
}

Trace *intake_finish(Intake *intake)
{
    if (intake->listing)
        listing_close(intake->listing, &intake->trace);
    intake->listing = NULL;
    return &intake->trace;
}

void intake_free(Intake *intake)
{
    for (size_t i = 0; i < thread_count(); i++) {
        Clerk *clerk = &intake->clerks[i];
        free(clerk->lanes);
        free(clerk->names);
        free(clerk->pending);
        buf_free(&clerk->key);
        buf_free(&clerk->scratch);
    }
    free(intake->clerks);
    free(intake->named_ids);
    interner_free(&intake->named);
    trace_free(&intake->trace);
    free(intake);
}
