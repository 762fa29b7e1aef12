#include "tools/svgtrace/events/trace.h"

#include "lib/base/groups.h"
#include "lib/tables/devices.h"

void trace_add_file(Trace *trace, const char *source)
{
    RESERVE(trace->files, trace->file_capacity, trace->file_count + 1);
    trace->files[trace->file_count++] =
        (TraceFile){.source = source, .first_lane = trace->lane_count, .label = STR("")};
}

void trace_add_lane(Trace *trace, Str name)
{
    RESERVE(trace->lanes, trace->lane_capacity, trace->lane_count + 1);
    trace->lanes[trace->lane_count++] =
        (Lane){arena_copy(&trace->lane_names, name), trace->file_count - 1, .extent = EMPTY_EXTENT};
}

/* The lanes from `first` to before `end`, as one. */
static Extent extent_of(const Trace *trace, size_t first, size_t end)
{
    Extent extent = EMPTY_EXTENT;
    while (first < end)
        extent_merge(&extent, trace->lanes[first++].extent);
    return extent;
}

/* Files whose clocks differ would be drawn as two specks, at the two ends of the picture. */
static void check_clock(const Trace *trace, const TraceFile *file)
{
    const double far = 1000, least_gap_ns = 60e9;
    const Extent known = extent_of(trace, 0, file->first_lane);
    const Extent fresh = extent_of(trace, file->first_lane, trace->lane_count);
    const Wide later = (Wide)fresh.first - known.last, earlier = (Wide)known.first - fresh.last;
    const Wide lengths = (Wide)known.last - known.first + fresh.last - fresh.first;
    const double gap = (double)(later > earlier ? later : earlier);
    if (gap > least_gap_ns && gap > far * (double)lengths)
        warn_at(file->source, 0,
                "its events lie %s s from those of the earlier files: if it is from another run "
                "or clock, draw it alone",
                figure_grouped(figure_places(gap / 1e9, 0)).text);
}

static void settle_lane(Lane *lane, const TraceFile *file)
{
    const int64_t clock = file->clock_ns;
    Extent *extent = &lane->extent;
    extent_settle(extent, file->lost_stamps);
    lane->count = extent->first > extent->last ? 0 : lane->count;
    if ((!clock && !file->lost_stamps) || extent->first > extent->last)
        return;
    extent->first += clock;
    extent->last += clock;
    size_t kept = 0;
    for (size_t i = 0; i < lane->count; i++) {
        const Event event = lane->events[i];
        if (event.start || !file->lost_stamps)
            lane->events[kept++] = (Event){event.start + clock, event.end + clock, event.tag, 0};
    }
    lane->count = kept;
}

bool trace_end_file(Trace *trace, LeftOut *left_out, bool for_picture)
{
    TraceFile *file = trace_last_file(trace);
    Extent all = extent_of(trace, file->first_lane, trace->lane_count);
    file->lost_stamps = stamps_are_lost(all);
    if (file->lost_stamps)
        left_out_add(left_out, FAULT_LOST_STAMP, all.zero_count, 0);
    extent_settle(&all, false);
    const bool fits = (Wide)all.first + file->clock_ns >= INT64_MIN &&
                      (Wide)all.last + file->clock_ns <= INT64_MAX;
    file->clock_ns = fits ? file->clock_ns : 0;
    for (size_t i = file->first_lane; i < trace->lane_count; i++)
        settle_lane(&trace->lanes[i], file);
    if (for_picture && file->first_lane && file->first_lane < trace->lane_count)
        check_clock(trace, file);
    return fits || fail_at(file->source, 0, "its times are past what 64 bits of nanoseconds hold");
}

/* How many bytes two paths share at their two ends. */
static size_t likeness(Str a, Str b)
{
    size_t front = 0, back = 0;
    while (front < a.n && front < b.n && a.p[front] == b.p[front])
        front++;
    while (back < a.n && back < b.n && a.p[a.n - 1 - back] == b.p[b.n - 1 - back])
        back++;
    return front + back;
}

/* The file that a lane's trace is named after: 12_kernel_trace.csv for 12_hip_api_trace.csv. */
static size_t main_file(const Trace *trace, size_t own)
{
    const TraceFile *files = trace->files;
    size_t best = own, most = 0;
    for (size_t i = 0; i < trace->file_count && files[own].companion; i++) {
        const size_t shared = 1 + likeness(str_of(files[i].source), str_of(files[own].source));
        if (!files[i].companion && shared > most) {
            best = i;
            most = shared;
        }
    }
    return best;
}

/* Whether two main files have a lane of one name, or both have GPUs. */
static bool has_several_traces(const Trace *trace, const size_t *mains)
{
    Groups owners = {.size = sizeof(size_t)};
    bool several = false, is_new;
    for (size_t i = 0; i < trace->lane_count && !several; i++) {
        const Lane *lane = &trace->lanes[i];
        const bool on_gpu = lane_place(lane->name).role != LANE_HOST;
        size_t *owner = groups_enter(&owners, on_gpu ? STR("GPU") : lane->name, &is_new);
        several = !is_new && *owner != mains[lane->file];
        *owner = mains[lane->file];
    }
    groups_free(&owners);
    return several;
}

void trace_label_lanes(Trace *trace)
{
    size_t *mains = allocate(trace->file_count, sizeof *mains);
    Interner ranks = {0};
    for (size_t i = 0; i < trace->file_count; i++) {
        mains[i] = main_file(trace, i);
        if (trace->files[i].rank.n)
            intern(&ranks, figure_str(&trace->files[i].rank));
    }
    const bool several = trace->file_count > 1 && has_several_traces(trace, mains);
    const bool by_rank = ranks.count == trace->file_count;
    for (size_t i = 0; several && i < trace->lane_count; i++) {
        Lane *lane = &trace->lanes[i];
        const TraceFile *named = &trace->files[mains[lane->file]];
        buf_set(&trace->key, lane->name);
        buf_printf(&trace->key, by_rank ? " (rank %s)" : " (%s)",
                   by_rank ? named->rank.text : named->source);
        const Str labelled = arena_copy(&trace->lane_names, buf_str(&trace->key));
        trace->files[lane->file].label = str_from(labelled, lane->name.n);
        lane->name = labelled;
    }
    interner_free(&ranks);
    free(mains);
}

void trace_join_lanes(Trace *trace)
{
    Groups firsts = {.size = sizeof(Lane *)};
    for (size_t i = 0; trace->file_count > 1 && i < trace->lane_count; i++) {
        Lane *lane = &trace->lanes[i], **first = groups_at(&firsts, lane->name);
        if (!*first) {
            *first = lane;
            continue;
        }
        extent_merge(&(*first)->extent, lane->extent);
        for (; lane->count; lane->count--)
            lane_add(*first, lane->events[lane->count - 1]);
    }
    groups_free(&firsts);
}

/* Lanes tend to fill at one pace, and reading stalls while they all move. So they grow in long
 * steps at first: room that is not yet used takes no pages. */
void lane_grow(Lane *lane)
{
    enum { FEW = 512, MANY = 40000, LONG_STEP = 4 };
    const bool leaps = lane->count >= FEW && lane->count < MANY;
    RESERVE(lane->events, lane->capacity, leaps ? LONG_STEP * lane->count : lane->count + 1);
}

static Str kind_key(Trace *trace, uint16_t class, Str name)
{
    buf_set(&trace->key, (Str){(const char *)&class, sizeof class});
    buf_add(&trace->key, name);
    return buf_str(&trace->key);
}

uint32_t trace_kind(Trace *trace, Str name, Str class)
{
    if (trace->classes.count >= CLASS_LIMIT && intern_find(&trace->classes, class) == NOT_INTERNED)
        class = STR("other");
    const uint16_t class_id = (uint16_t)intern(&trace->classes, class);
    Str key = kind_key(trace, class_id, name);
    if (trace->kinds.count >= KIND_LIMIT && intern_find(&trace->kinds, key) == NOT_INTERNED)
        key = kind_key(trace, class_id, class);
    const uint32_t kind = intern(&trace->kinds, key);
    RESERVE(trace->kind_classes, trace->kind_capacity, trace->kinds.count);
    trace->kind_classes[kind] = class_id;
    return kind;
}

static int64_t later_by(int64_t time, int64_t offset)
{
    return __builtin_add_overflow(time, offset, &time) ? INT64_MAX : time;
}

Window trace_window(const Trace *trace, int64_t from_offset, int64_t to_offset)
{
    const int64_t origin = extent_of(trace, 0, trace->lane_count).first;
    return (Window){origin, from_offset < 0 ? INT64_MIN : later_by(origin, from_offset),
                    to_offset < 0 ? INT64_MAX : later_by(origin, to_offset)};
}
