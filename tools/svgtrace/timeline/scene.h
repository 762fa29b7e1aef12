/* Scene: a Trace on its way to a picture, shared by the parts of the timeline.
 * stack.c sorts events into rows, bars.c paints them, and detail.c lists them for the viewer. */
#ifndef SVGTRACE_TIMELINE_SCENE_H
#define SVGTRACE_TIMELINE_SCENE_H

#include "tools/svgtrace/timeline/timeline.h"

enum { ROW_LIMIT = 128, DRAWN_LANE_LIMIT = 10000 };

/* A lane that is shown. */
typedef struct {
    Lane *lane;
    size_t rows;
    bool crowded; /* it needed more rows than it may have */
    uint64_t busy_ns, longest_ns;
    int top, height, row_pitch, bar_height;
} Track;

typedef struct {
    Wide ns; /* for a class, the union of its spans within each lane; for a kind, their sum */
    uint64_t events;
} Tally;

typedef struct {
    Trace *trace;
    Window window;
    Track *tracks; /* in natural order */
    size_t track_count, event_count, row_limit;
    Tally *kinds, *classes;
    uint32_t *ranked; /* the classes that have events, longest first */
    uint32_t *ranks;  /* each class's place in that */
    size_t ranked_count;
    Colour *colours; /* by rank */
    int left, width; /* of the plot */
    int cell;        /* events thinner than this many pixels are merged */
} Scene;

static inline uint64_t scene_length(const Scene *scene)
{
    return (uint64_t)scene->window.to_ns - (uint64_t)scene->window.from_ns;
}

static inline int row_top(const Track *track, size_t row)
{
    const int stack = (int)(track->rows - 1) * track->row_pitch + track->bar_height;
    return track->top + (track->height - stack) / 2 + (int)row * track->row_pitch;
}

/* Threads do not pay for themselves on less. */
static inline bool scene_is_large(const Scene *scene)
{
    return scene->event_count > 50000;
}

/* Gives each event its row, and fills in the tallies and the ranking. */
void scene_stack(Scene *scene);
/* Appends the bars, merged cells and labels, in at most about `budget` bytes. Sets `cell`. */
void scene_paint(Scene *scene, size_t budget, Buf *out);
/* Appends the viewer and its data, in at most about `budget` bytes. */
void scene_detail(const Scene *scene, size_t budget, Buf *out);

#endif
