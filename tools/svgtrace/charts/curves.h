/* Curves: series of points against two axes. Start from {0}. It owns its series. */
#ifndef SVGTRACE_CHARTS_CURVES_H
#define SVGTRACE_CHARTS_CURVES_H

#include "tools/svgtrace/draw/axis.h"

enum { USUAL_SERIES = 18 };

typedef struct {
    double x, y;
    double low, high; /* the range of the repeats whose median is y */
    bool flagged;
} Point;

typedef struct {
    Buf label, value;
    Point *points; /* from left to right */
    size_t count, capacity;
    Colour colour;
    Mark mark;
    bool loose; /* no line joins its points */
    bool guide; /* a grey line with its label beside it, and not in the legend */
} Series;

typedef struct {
    Series *series;
    size_t count, capacity;
    Scale x_scale, y_scale;
    const char *x_title, *y_title;
    bool from_zero; /* on a linear y axis */
    bool whole_x;   /* x counts things */
} Curves;

/* It has the next colour and mark, and lasts until the next call. */
Series *curves_add(Curves *curves);
void series_add(Series *series, Point point);
static inline Point point_at(double x, double y)
{
    return (Point){x, y, y, y, false};
}

/* Draws within a box at svg->y, and leaves svg->y alone. There must be a point. */
void curves_draw(const Curves *curves, double left, double width, double height, Svg *svg);
/* Draws across the picture, with the legend below. */
void curves_draw_whole(const Curves *curves, Svg *svg);
void curves_free(Curves *curves);

#endif
