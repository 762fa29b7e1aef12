/* Draws a Trace as lanes along a time axis. timeline.c lays them out, stack.c sorts events into
 * rows, bars.c paints them, and detail.c lists them for viewer.js. */
#ifndef SVGTRACE_TIMELINE_TIMELINE_H
#define SVGTRACE_TIMELINE_TIMELINE_H

#include "tools/svgtrace/draw/svg.h"
#include "tools/svgtrace/events/trace.h"
#include "tools/svgtrace/settings.h"

/* Sorts the lanes' events, and drops those that are not shown. Reports having nothing to draw. */
bool timeline_draw(Trace *trace, const Settings *settings, Svg *svg);

/* With more lanes than NAMED_LANES, only some are named. */
enum { ROW_LIMIT = 128, NAMED_LANES = 256, SLICES = 256 };

/* The events of one lane, class or kind. */
typedef struct {
    Wide ns; /* the union of their spans within each lane, added over the lanes */
    uint64_t events;
    const Lane *lane; /* the last that was added, in which they cover time up to `reach` */
    int64_t reach;
} Coverage;

/* The same time, by where it lies in the window. */
typedef struct {
    double ns[SLICES];
} Slices;

/* A lane that is shown. */
typedef struct {
    Lane *lane;
    size_t rows;
    bool crowded; /* it needed more rows than it may have */
    Coverage busy;
    Slices slices;
    int top, height, row_pitch, bar_height;
} Track;

/* A Trace on its way to a picture. Its arrays, but for the tracks, lie in `memory`. */
typedef struct {
    Trace *trace;
    const Settings *settings;
    Window window;
    Track *tracks; /* in natural order */
    size_t track_count, event_count, row_limit;
    Coverage *kinds, *classes;
    Slices *slices;   /* by class */
    int slice_bits;   /* a slice is 2^slice_bits ns */
    uint32_t *ranked; /* the classes that have events, longest first */
    uint32_t *ranks;  /* each class's place in that */
    size_t ranked_count, legend_count;
    Str *class_names; /* by rank, as are the colours */
    Colour *colours;
    int left, width; /* of the plot */
    int cell;        /* events thinner than this many pixels are merged */
    Str note;        /* under the title */
    Arena memory;
} Scene;

static inline uint64_t scene_length(const Scene *scene)
{
    return (uint64_t)scene->window.to_ns - (uint64_t)scene->window.from_ns;
}

static inline const char *scene_quantity(const Scene *scene)
{
    return scene->settings->x_label ? scene->settings->x_label : "Time";
}

static inline int row_top(const Track *track, size_t row)
{
    const int stack = (int)(track->rows - 1) * track->row_pitch + track->bar_height;
    return track->top + (track->height - stack) / 2 + (int)row * track->row_pitch;
}

/* Not quite INK or PAPER, which a dark screen swaps, while the bar keeps its colour. */
static inline Colour label_ink(Colour bar)
{
    return ink_on(bar) - 1;
}

/* Threads do not pay for themselves on less. */
static inline bool scene_is_large(const Scene *scene)
{
    return scene->event_count > 50000;
}

/* Gives each event its row, and fills in the coverages and the ranking. */
void scene_stack(Scene *scene);
/* Appends the bars, merged cells and labels, in at most about `budget` bytes. Sets `cell`. */
void scene_paint(Scene *scene, size_t budget, Buf *out);
/* Appends the viewer, and its data: all events if they fit in `most` bytes, or else `budget`. */
void scene_detail(const Scene *scene, size_t budget, size_t most, Buf *out);

#endif
