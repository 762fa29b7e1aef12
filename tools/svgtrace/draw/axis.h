/* Axis: a scale from values to pixels, with round ticks whose labels fit. */
#ifndef SVGTRACE_DRAW_AXIS_H
#define SVGTRACE_DRAW_AXIS_H

#include "lib/base/units.h"
#include "tools/svgtrace/draw/svg.h"

typedef enum {
    SCALE_LINEAR,   /* widened to round ends */
    SCALE_EXACT,    /* linear, over just the range given */
    SCALE_LOG,      /* ticks at 1, 2 and 5 times powers of ten */
    SCALE_DOUBLING, /* ticks at powers of two */
    SCALE_DATES,    /* seconds since 1970, in UTC */
} Scale;

typedef struct {
    double value;
    Figure label;
} Tick;

enum { MOST_TICKS = 256 };

typedef struct {
    Scale scale;
    double low, high;
    double low_px, high_px; /* a vertical axis has low_px > high_px */
    size_t count;
    Tick ticks[MOST_TICKS];
} Axis;

/* The values must be finite, and above zero for a logarithmic scale. */
void axis_make(Axis *axis, Scale scale, double low, double high, double low_px, double high_px);
double axis_px(const Axis *axis, double value);
double axis_widest_label(const Axis *axis);

/* Grid lines from `top` to `bottom`. Then the axis line at `y`, with labels and title below. */
void axis_draw_grid(Buf *out, const Axis *axis, double top, double bottom);
void axis_draw_below(Buf *out, const Axis *axis, double y, Str title);
/* The title of a vertical axis, with its top edge at `left`. */
void axis_draw_upright(Buf *out, double left, double top, double bottom, Str title);
enum { AXIS_HEIGHT = 40 };

/* The nearest of 1, 2 or 5 times a power of ten. */
double round_above(double value);
double round_below(double value);

/* For people: three digits, and k, M or G where that is shorter. */
Figure figure_brief(double value);
/* With commas, all its whole digits, and at least `digits` where it has them: 1,048,576 or 0.25. */
Figure figure_exact(double value, int digits);
/* 2027-01-02 03:04 UTC, or at midnight the day alone. */
Figure date_for_people(int64_t seconds);
/* Three digits, in the unit that fits. */
Figure figure_duration(double ns);
Figure figure_suffixed(Figure figure, const char *suffix);

#endif
