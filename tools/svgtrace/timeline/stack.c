/* Puts each event in the first row of its lane that is free, which for nested spans is their depth.
 */
#include "lib/io/blocks.h"
#include "tools/svgtrace/timeline/scene.h"

enum { SPECKS = 20000 }; /* across the picture */

typedef struct {
    Tally *kinds, *classes;
    int64_t *class_reach;
} Tallies;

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
    if (lane->first_ns >= window.from_ns && lane->last_ns <= window.to_ns)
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

static void stack_track(const Scene *scene, Track *shared, Tallies tallies)
{
    Track track = *shared;
    Lane *lane = track.lane;
    const Window window = scene->window;
    int64_t ends[ROW_LIMIT] = {0}, reach = INT64_MIN;
    Wide row_ns[ROW_LIMIT] = {0};
    drop_outside(lane, window);
    intervals_sort(lane->events, lane->count);
    for (size_t i = 0; i < scene->trace->classes.count; i++)
        tallies.class_reach[i] = INT64_MIN;
    for (size_t i = 0, count = lane->count; i < count; i++) {
        const Event event = window_clip(window, lane->events[i]);
        const size_t class = scene->trace->kind_classes[event.tag];
        const uint64_t length = (uint64_t)event.end - (uint64_t)event.start;
        row_ns[lane->events[i].mark = take_row(&track, ends, scene->row_limit, event)] += length;
        track.longest_ns = length > track.longest_ns ? length : track.longest_ns;
        track.busy_ns += interval_uncovered(event, &reach);
        tallies.classes[class].ns += interval_uncovered(event, &tallies.class_reach[class]);
        tallies.kinds[event.tag].ns += length;
        tallies.kinds[event.tag].events++;
    }
    fold_specks(&track, row_ns, scene_length(scene) / SPECKS);
    *shared = track;
}

static void add_tallies(Scene *scene, Tallies tallies)
{
    const Trace *trace = scene->trace;
    for (size_t i = 0; i < trace->kinds.count; i++) {
        scene->kinds[i].ns += tallies.kinds[i].ns;
        scene->kinds[i].events += tallies.kinds[i].events;
        scene->classes[trace->kind_classes[i]].events += tallies.kinds[i].events;
    }
    for (size_t i = 0; i < trace->classes.count; i++)
        scene->classes[i].ns += tallies.classes[i].ns;
}

static int longest_first(const void *a, const void *b, void *any_scene)
{
    const Scene *scene = any_scene;
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    if (scene->classes[x].ns != scene->classes[y].ns)
        return scene->classes[x].ns > scene->classes[y].ns ? -1 : 1;
    return str_compare(scene->trace->classes.keys[x], scene->trace->classes.keys[y]);
}

static void rank_classes(Scene *scene)
{
    const size_t count = scene->trace->classes.count;
    scene->ranked = allocate(count, sizeof *scene->ranked);
    scene->ranks = allocate(count, sizeof *scene->ranks);
    for (uint32_t i = 0; i < count; i++)
        if (scene->classes[i].events)
            scene->ranked[scene->ranked_count++] = i;
    qsort_r(scene->ranked, scene->ranked_count, sizeof *scene->ranked, longest_first, scene);
    for (uint32_t i = 0; i < scene->ranked_count; i++)
        scene->ranks[scene->ranked[i]] = i;
}

void scene_stack(Scene *scene)
{
    const size_t kinds = scene->trace->kinds.count, classes = scene->trace->classes.count;
    scene->kinds = allocate(kinds, sizeof(Tally));
    scene->classes = allocate(classes, sizeof(Tally));
#pragma omp parallel num_threads((int)thread_count()) if (scene_is_large(scene))
    {
        const Tallies tallies = {allocate_aligned(kinds, sizeof(Tally)),
                                 allocate_aligned(classes, sizeof(Tally)),
                                 allocate_aligned(classes, sizeof(int64_t))};
#pragma omp for schedule(dynamic) nowait
        for (size_t i = 0; i < scene->track_count; i++)
            stack_track(scene, &scene->tracks[i], tallies);
#pragma omp critical
        add_tallies(scene, tallies);
        free(tallies.kinds);
        free(tallies.classes);
        free(tallies.class_reach);
    }
    scene->event_count = 0;
    for (size_t i = 0; i < scene->track_count; i++)
        scene->event_count += scene->tracks[i].lane->count;
    rank_classes(scene);
}
