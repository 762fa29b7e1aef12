/* Puts each event in the first row of its lane that is free, which for nested spans is their depth.
 */
#include "lib/io/blocks.h"
#include "tools/svgtrace/timeline/timeline.h"

enum { SPECKS = 20000 }; /* across the picture */

/* What one thread has added up. */
typedef struct {
    Coverage *kinds, *classes;
    Slices *slices;
} Worker;

/* `ends` holds when each row comes free. */
static inline uint32_t take_row(Track *track, int64_t *ends, size_t limit, Event event)
{
    size_t row = 0;
    while (row < track->rows && ends[row] > event.start)
        row++;
    const bool instant = event.start == event.end;
    /* An instant is not worth a row, so it lies on the span that it falls in. */
    if (row && (row == limit || instant)) {
        row--;
        track->crowded |= !instant;
        ends[row] = event.end > ends[row] ? event.end : ends[row];
    } else {
        ends[row] = event.end;
        track->rows += row == track->rows;
    }
    return (uint32_t)row;
}

static void drop_outside(Lane *lane, Window window)
{
    if (lane->extent.first >= window.from_ns && lane->extent.last <= window.to_ns)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < lane->count; i++)
        if (window_meets(window, lane->events[i].start, lane->events[i].end))
            lane->events[kept++] = lane->events[i];
    lane->count = kept;
}

/* Nor are rows whose spans together are a speck, such as those that rounding made overlap. */
static void fold_specks(Track *track, const Wide *row_ns, uint64_t speck_ns)
{
    const size_t rows = track->rows;
    while (track->rows > 1 && row_ns[track->rows - 1] < speck_ns)
        track->rows--;
    for (size_t i = 0; i < track->lane->count && track->rows < rows; i++)
        if (track->lane->events[i].mark >= track->rows)
            track->lane->events[i].mark = (uint32_t)track->rows - 1;
}

/* `slices` may be NULL. */
static inline void cover(const Scene *scene, const Lane *lane, Event event, Coverage *coverage,
                         Slices *slices)
{
    coverage->reach = coverage->lane == lane ? coverage->reach : INT64_MIN;
    coverage->lane = lane;
    coverage->events++;
    const uint64_t added = interval_uncovered(event, &coverage->reach);
    const uint64_t end = (uint64_t)event.end - (uint64_t)scene->window.from_ns;
    const uint64_t mask = ((uint64_t)1 << scene->slice_bits) - 1;
    coverage->ns += added;
    for (uint64_t at = end - added, next; slices && at < end; at = next) {
        next = (at | mask) < end ? (at | mask) + 1 : end;
        slices->ns[at >> scene->slice_bits] += (double)(int64_t)(next - at);
    }
}

static void stack_track(const Scene *scene, Track *shared, Worker worker)
{
    Track track = *shared;
    Lane *lane = track.lane;
    const Window window = scene->window;
    int64_t ends[ROW_LIMIT] = {0};
    Wide row_ns[ROW_LIMIT] = {0};
    drop_outside(lane, window);
    intervals_sort(lane->events, lane->count);
    for (size_t i = 0, count = lane->count; i < count; i++) {
        const Event event = window_clip(window, lane->events[i]);
        const size_t class = scene->trace->kind_classes[event.tag];
        lane->events[i].mark = take_row(&track, ends, scene->row_limit, event);
        row_ns[lane->events[i].mark] += (uint64_t)event.end - (uint64_t)event.start;
        cover(scene, lane, event, &track.busy, &track.slices);
        cover(scene, lane, event, &worker.classes[class], &worker.slices[class]);
        cover(scene, lane, event, &worker.kinds[event.tag], NULL);
    }
    fold_specks(&track, row_ns, scene_length(scene) / SPECKS);
    *shared = track;
}

static void add_coverages(Coverage *sums, Coverage *parts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sums[i].ns += parts[i].ns;
        sums[i].events += parts[i].events;
    }
    free(parts);
}

static int longest_first(const void *a, const void *b, void *any_scene)
{
    const Scene *scene = any_scene;
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    if (scene->classes[x].ns != scene->classes[y].ns)
        return scene->classes[x].ns > scene->classes[y].ns ? -1 : 1;
    return str_compare(scene->trace->classes.keys[x], scene->trace->classes.keys[y]);
}

void scene_stack(Scene *scene)
{
    const size_t kinds = scene->trace->kinds.count, classes = scene->trace->classes.count;
    Arena *memory = &scene->memory;
    scene->kinds = arena_allocate(memory, kinds * sizeof(Coverage));
    scene->classes = arena_allocate(memory, classes * sizeof(Coverage));
    scene->slices = arena_allocate(memory, classes * sizeof(Slices));
    scene->ranked = arena_allocate(memory, classes * sizeof(uint32_t));
    scene->ranks = arena_allocate(memory, classes * sizeof(uint32_t));
    while (scene_length(scene) >> scene->slice_bits >= SLICES)
        scene->slice_bits++;
#pragma omp parallel num_threads((int)thread_count()) if (scene_is_large(scene))
    {
        const Worker worker = {allocate_aligned(kinds, sizeof(Coverage)),
                               allocate_aligned(classes, sizeof(Coverage)),
                               allocate(classes, sizeof(Slices))};
#pragma omp for schedule(dynamic) nowait
        for (size_t i = 0; i < scene->track_count; i++)
            stack_track(scene, &scene->tracks[i], worker);
#pragma omp critical
        {
            add_coverages(scene->kinds, worker.kinds, kinds);
            add_coverages(scene->classes, worker.classes, classes);
            for (size_t i = 0; i < classes * SLICES; i++)
                scene->slices[i / SLICES].ns[i % SLICES] +=
                    worker.slices[i / SLICES].ns[i % SLICES];
        }
        free(worker.slices);
    }
    scene->event_count = 0;
    for (uint32_t i = 0; i < classes; i++) {
        scene->event_count += scene->classes[i].events;
        if (scene->classes[i].events)
            scene->ranked[scene->ranked_count++] = i;
    }
    qsort_r(scene->ranked, scene->ranked_count, sizeof *scene->ranked, longest_first, scene);
    for (uint32_t i = 0; i < scene->ranked_count; i++)
        scene->ranks[scene->ranked[i]] = i;
}
