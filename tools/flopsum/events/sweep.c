/* Goes through each lane's spans in order of start, to find what overlaps and what is nested. */
#include "tools/flopsum/events/events.h"

static inline void sift_down(Cursor *heap, size_t count, size_t at, Cursor moving)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && interval_before(&heap[child + 1].span, &heap[child].span);
        if (!interval_before(&heap[child].span, &moving.span))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moving;
}

Merge merge_start(const Cursor *lists, size_t count)
{
    Merge merge = {.heap = allocate(count, sizeof *lists)};
    for (size_t i = 0; i < count; i++) {
        merge.heap[merge.count] = lists[i];
        merge.count += cursor_next(&merge.heap[merge.count]);
    }
    for (size_t i = merge.count / 2; i-- > 0;)
        sift_down(merge.heap, merge.count, i, merge.heap[i]);
    return merge;
}

Cursor merge_turn(Cursor *heap, size_t count, Cursor now, bool ended)
{
    const Cursor earliest = *heap;
    sift_down(heap, count, 0, ended ? heap[count] : now);
    return earliest;
}

/* Packs a list anew, in order. If `lost`, that counts the spans that start at 0, which go. */
static void repack(Cursor *list, LeftOut *lost, Arena *memory)
{
    Interval *spans = reallocate(NULL, list->left, sizeof *spans);
    size_t count = 0;
    while (cursor_next(list)) {
        spans[count++] = list->span;
        if (!lost || list->span.start)
            continue;
        KindSums *sum = groups_totals(&list->portion->sums, list->span.mark);
        sum->carries -= __builtin_sub_overflow(sum->time, (uint64_t)list->span.end, &sum->time);
        sum->events--;
        left_out_add(lost, FAULT_LOST_STAMP, 1, spans[--count].tag);
    }
    intervals_sort(spans, count);
    SpanList packed = {0};
    for (size_t i = 0; i < count; i++)
        spans_add(&packed, spans[i], memory);
    free(spans);
    *list = (Cursor){.at = packed.first, .left = count, .portion = list->portion};
}

/* One group, as a thread that sweeps lanes sees it. */
typedef struct {
    int64_t reach;  /* how far its spans cover... */
    size_t cluster; /* ...this cluster of spans that overlap each other */
    Wide overlapped, nested;
} Cover;

typedef struct {
    int64_t end, children_reach;
    Cover *cover;
} OpenSpan;

typedef struct {
    size_t group_count, cluster, depth, capacity;
    Cover *covers; /* NULL until some spans overlap */
    OpenSpan *open;
} Sweep;

/* Profilers round starts and lengths apart, so a child may seem to outlast its parent a little. */
static inline bool is_nested(Interval span, int64_t parent_end)
{
    const int64_t length = span.end - span.start, slack = length < 100000 ? length / 100 : 1000;
    return span.end - slack <= parent_end;
}

static inline void open_span(Sweep *sweep, Interval span, const Portion *portion)
{
    Cover *cover = &sweep->covers[portion->groups[span.mark]];
    cover->reach = cover->cluster == sweep->cluster ? cover->reach : INT64_MIN;
    cover->cluster = sweep->cluster;
    cover->overlapped += span.end - span.start - (int64_t)interval_uncovered(span, &cover->reach);
    /* A span that ends before this one is parent to no later one: this one is nearer. */
    while (sweep->depth && !is_nested(span, sweep->open[sweep->depth - 1].end))
        sweep->depth--;
    if (sweep->depth) {
        OpenSpan *parent = &sweep->open[sweep->depth - 1];
        const Interval within = {span.start, span.end < parent->end ? span.end : parent->end, 0, 0};
        parent->cover->nested += interval_uncovered(within, &parent->children_reach);
    }
    RESERVE(sweep->open, sweep->capacity, sweep->depth + 1);
    sweep->open[sweep->depth++] = (OpenSpan){span.end, INT64_MIN, cover};
}

/* A span that overlaps no other changes no group, so it is opened only once the next meets it. */
SCAN_HOT static void sweep_lane(Sweep *sweep, Lane *lane)
{
    Interval lone = {0};
    const Portion *lone_portion = NULL;
    int64_t reach = INT64_MIN;
    uint64_t busy = 0;
    for (Merge merge = merge_start(lane->lists, lane->list_count); merge_next(&merge);) {
        const Interval span = merge.now.span;
        if (span.start >= reach) {
            lone = span;
            lone_portion = merge.now.portion;
            reach = span.end;
            busy += (uint64_t)(span.end - span.start);
            continue;
        }
        if (lone_portion) {
            sweep->covers =
                sweep->covers ? sweep->covers : allocate(sweep->group_count, sizeof(Cover));
            sweep->cluster++;
            sweep->depth = 0;
            open_span(sweep, lone, lone_portion);
            lone_portion = NULL;
        }
        open_span(sweep, span, merge.now.portion);
        busy += interval_uncovered(span, &reach);
    }
    lane->busy = busy;
}

static void sweep_lanes(EventsTally *tally, Wanting wanted)
{
    Groups *groups = &tally->tally.groups;
    const size_t lanes = groups_count(&tally->lanes);
#pragma omp parallel num_threads((int)thread_count()) if (is_worth_threads(tally) && lanes > 1)
    {
        Sweep sweep = {.group_count = groups_count(groups)};
#pragma omp for schedule(dynamic) nowait
        for (size_t i = 0; i < lanes; i++) {
            Lane *lane = groups_totals(&tally->lanes, i);
            for (Cursor *list = lane->lists; list < lane->lists + lane->list_count; list++)
                if (list->unsorted)
                    repack(list, NULL, &lane->memory);
            if (wanted == WANT_SELF_TIMES)
                sweep_lane(&sweep, lane);
        }
#pragma omp critical(busy_times)
        for (size_t i = 0; sweep.covers && i < sweep.group_count; i++) {
            EventTotals *totals = groups_totals(groups, i);
            totals->busy -= sweep.covers[i].overlapped;
            totals->self -= sweep.covers[i].nested;
        }
        free(sweep.covers);
        free(sweep.open);
    }
}

/* `file` holds the extent and the faults of all the portion's file. */
static void join_lanes(EventsTally *tally, Portion *portion, Portion *file, bool lost)
{
    Buf *key = &tally->lanes.scratch;
    for (size_t i = 0; i < groups_count(&portion->lanes); i++) {
        const SpanList *part = groups_totals(&portion->lanes, i);
        Cursor list = {{0}, part->first, part->count, portion, part->unsorted};
        if (lost)
            repack(&list, &file->left_out, &portion->memory);
        if (!list.left)
            continue;
        buf_set(key, (Str){(const char *)&file->file, sizeof file->file});
        buf_add(key, groups_key(&portion->lanes, i));
        Lane *lane = groups_at(&tally->lanes, buf_str(key));
        lane->name = groups_key(&portion->lanes, i);
        lane->file = file;
        tally->spans += list.left;
        lane_append(lane, list);
    }
}

/* Adds each kind to its group. A kind whose spans were all lost makes none. */
static void join_kinds(Groups *groups, Portion *portion)
{
    const size_t count = groups_count(&portion->sums);
    portion->groups = arena_allocate(&portion->memory, count * sizeof *portion->groups);
    portion->kinds =
        arena_allocate(&portion->memory, portion->has_names * count * sizeof(SpanKind));
    for (size_t next = 0; next < count;) {
        Str keys[ROW_BATCH];
        uint32_t kinds[ROW_BATCH] = {0}, ids[ROW_BATCH];
        size_t batch = 0;
        for (; next < count && batch < ROW_BATCH; next++) {
            Str *key = &keys[batch];
            *key = groups_key(&portion->sums, next);
            if (portion->has_names) {
                const Str name = key_take(key), class = key_take(key);
                portion->kinds[next] =
                    (SpanKind){name.n ? name : class, gpu_activity(name, class, key_take(key))};
            }
            kinds[batch] = (uint32_t)next;
            batch += ((const KindSums *)groups_totals(&portion->sums, next))->events > 0;
        }
        if (batch)
            groups_ids(groups, keys, batch, ids);
        for (size_t i = 0; i < batch; i++) {
            const KindSums *sum = groups_totals(&portion->sums, kinds[i]);
            EventTotals *totals = groups_totals(groups, portion->groups[kinds[i]] = ids[i]);
            totals->time += ((Wide)sum->carries << 64) + sum->time;
            totals->events += sum->events;
            totals->marks |= FROM_SPANS;
        }
    }
}

/* The portions of a file follow each other, from `file` to before the one returned. */
static Portion *join_file(EventsTally *tally, Portion *file, bool *ok)
{
    Portion *end = file->next;
    for (; end && end->file == file->file; end = end->next) {
        extent_merge(&file->extent, end->extent);
        left_out_merge(&file->left_out, &end->left_out);
    }
    const bool lost = stamps_are_lost(file->extent);
    extent_settle(&file->extent, lost);
    for (Portion *portion = file; portion != end; portion = portion->next) {
        join_lanes(tally, portion, file, lost);
        join_kinds(&tally->tally.groups, portion);
    }
    const bool any_good = file->extent.first <= file->extent.last;
    tally->files += any_good;
    tally->window += any_good ? (Wide)file->extent.last - file->extent.first : 0;
    *ok &= left_out_report(&file->left_out, file->source, any_good);
    return end;
}

/* Summaries cannot show whether their spans overlapped, unless each row is for another lane. */
static void doubt_summaries(EventsTally *tally)
{
    for (size_t i = 0; i < groups_count(&tally->summarised); i++) {
        const size_t rows = *(const size_t *)groups_totals(&tally->summarised, i);
        Str key = groups_key(&tally->summarised, i);
        key_take(&key);
        EventTotals *totals = groups_at(&tally->tally.groups, key);
        const uint32_t sources = totals->marks & (FROM_SPANS | WITH_LANE | WITHOUT_LANE);
        totals->marks |= rows > 1 || sources & (sources - 1) ? MARK(BUSY_S) : 0;
    }
}

bool events_settle(EventsTally *tally, Wanting wanted)
{
    Groups *groups = &tally->tally.groups;
    bool ok = true;
    tally->lanes.size = sizeof(Lane);
    for (Portion *file = tally->portions; file;)
        file = join_file(tally, file, &ok);
    if (wanted != WANT_SUMS)
        sweep_lanes(tally, wanted);
    doubt_summaries(tally);
    for (size_t i = 0; i < groups_count(groups); i++) {
        EventTotals *totals = groups_totals(groups, i);
        totals->busy += totals->time;
        totals->self += totals->time;
    }
    return ok || tally->spans || groups_count(&tally->summarised);
}
