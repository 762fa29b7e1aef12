/* Curves: series of points against two axes. They last until the program ends. */
#ifndef SVGTRACE_CHARTS_CURVES_H
#define SVGTRACE_CHARTS_CURVES_H

#include "tools/svgtrace/charts/chart.h"

enum { USUAL_SERIES = 18 };

typedef struct {
    double x, y;
    double low, high; /* the range of the repeats whose median is y */
    uint32_t id;      /* for Curves.describe */
    bool flagged;
} Point;

typedef enum {
    STROKE_JOINED,
    STROKE_LOOSE, /* marks alone */
    STROKE_GUIDE, /* a dashed grey line with its label beside it, and not in the legend */
} Stroke;

typedef struct {
    Buf label, value;
    Point *points; /* from left to right */
    size_t count, capacity;
    Colour colour;
    Mark mark;
    Stroke stroke;
    bool named_at_left; /* a guide */
} Series;

typedef struct {
    Series *series;
    size_t count, capacity;
    Scale x_scale, y_scale;
    Quantity quantity;             /* of y */
    const char *x_title, *y_title; /* see unit_title() */
    double least_y_span;           /* as a share of the highest y; if 0, y starts from zero */
    /* A tooltip reads "LABEL: 38.4 GFLOP/s at X_NAME = 128", and then what `describe` appends. */
    const char *x_name;
    void (*describe)(Buf *tip, const void *context, const Point *point);
    const void *context;
} Curves;

/* The next series, which takes over the points and the stroke of `from`, and gets a colour and a
 * mark. It lasts until the next call. */
Series *curves_add(Curves *curves, Series from);
Series *curves_add_guide(Curves *curves, Point from, Point to);
void series_add(Series *series, Point point);
void series_sort(Series *series);
static inline Point point_at(double x, double y)
{
    return (Point){.x = x, .y = y, .low = y, .high = y};
}

/* At the median of at least one value, and with their range. It sorts them. */
Point point_of_repeats(double x, double *values, size_t count);

/* Makes an axis logarithmic where a linear one would crowd the points at its low end. */
void curves_choose_scales(Curves *curves);
/* Draws within a box at svg->y, and leaves svg->y alone. There must be a point. */
void curves_draw_box(const Curves *curves, const Settings *settings, double left, double width,
                     double height, Svg *svg);
/* Draws across the picture, with the legend below. */
void curves_draw(const Curves *curves, Canvas *canvas);

#endif
