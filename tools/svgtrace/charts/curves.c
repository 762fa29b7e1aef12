#include "tools/svgtrace/charts/curves.h"

#include "lib/base/memory.h"

#include <math.h>

enum { MARKED_POINTS = 64, MARK_SPACING = 4, SPARSE_SPACING = 60, SPOT_LIMIT = 4096 };

Series *curves_add(Curves *curves)
{
    static const Colour colours[] = {BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY};
    static const Mark marks[] = {MARK_CIRCLE, MARK_SQUARE, MARK_UP, MARK_DIAMOND, MARK_DOWN};
    const size_t index = curves->count++;
    RESERVE(curves->series, curves->capacity, curves->count);
    curves->series[index] = (Series){.colour = colours[index % COUNT_OF(colours)],
                                     .mark = marks[index % COUNT_OF(marks)]};
    return &curves->series[index];
}

void series_add(Series *series, Point point)
{
    RESERVE(series->points, series->capacity, series->count + 1);
    series->points[series->count++] = point;
}

void curves_free(Curves *curves)
{
    for (size_t i = 0; i < curves->count; i++) {
        buf_free(&curves->series[i].label);
        buf_free(&curves->series[i].value);
        free(curves->series[i].points);
    }
    free(curves->series);
}

typedef struct {
    double left, right, low, high;
} Bounds;

static Bounds bounds_of(const Curves *curves)
{
    Bounds bounds = {INFINITY, -INFINITY, curves->from_zero ? 0 : INFINITY, -INFINITY};
    for (const Series *series = curves->series; series < curves->series + curves->count; series++) {
        for (size_t i = 0; i < series->count; i++) {
            const Point *point = &series->points[i];
            bounds = (Bounds){fmin(bounds.left, point->x), fmax(bounds.right, point->x),
                              fmin(bounds.low, point->low), fmax(bounds.high, point->high)};
        }
    }
    /* Keeps marks off the ends of an axis that is not widened to round numbers. */
    if (curves->x_scale == SCALE_DOUBLING) {
        bounds.left /= 1.15;
        bounds.right *= 1.15;
    } else if (curves->x_scale == SCALE_LINEAR && bounds.left > 0 &&
               bounds.left < bounds.right / 4) {
        bounds.left = 0;
    } else if (curves->x_scale == SCALE_DATES) {
        const double margin = (bounds.right - bounds.left) / 30;
        bounds.left -= margin;
        bounds.right += margin;
    }
    return bounds;
}

typedef struct {
    Axis x, y;
} Frame;

static void draw_line(Buf *out, const Series *series, const Frame *frame)
{
    double last_x = -INFINITY, last_y = 0;
    buf_put(out, "<path d=\"");
    for (size_t i = 0; i < series->count; i++) {
        const double x = axis_px(&frame->x, series->points[i].x),
                     y = axis_px(&frame->y, series->points[i].y);
        if (series->count > MARKED_POINTS && i + 1 < series->count && x - last_x < 0.5 &&
            fabs(y - last_y) < 40)
            continue;
        buf_printf(out, "%c%s %s", i ? 'L' : 'M', px(last_x = x).text, px(last_y = y).text);
    }
    buf_printf(
        out, "\" fill=\"none\" stroke=\"#%06x\" stroke-width=\"%s\" stroke-linejoin=\"round\"/>\n",
        series->guide ? AXIS_GREY : series->colour, series->guide ? "1.2" : "1.8");
}

static void draw_point(Buf *out, const Series *series, const Point *point, const Frame *frame)
{
    const double x = axis_px(&frame->x, point->x), y = axis_px(&frame->y, point->y);
    const double low = axis_px(&frame->y, point->low), high = axis_px(&frame->y, point->high);
    Buf tip = {0};
    buf_printf(&tip, "%.*s: %s", STR_ARG(buf_str(&series->label)),
               figure_grouped(figure_significant(point->y, 4)).text);
    if (frame->x.scale != SCALE_DATES)
        buf_printf(&tip, " at %s", figure_brief(point->x).text);
    if (low - high > 6)
        svg_line(out, x, low, x, high, series->colour, 1);
    svg_mark(out, x, y, point->flagged ? MARK_UP : series->mark,
             point->flagged ? VERMILION : series->colour, buf_str(&tip));
    buf_free(&tip);
}

/* Marks that would lie on one another are drawn once. */
static void draw_marks(Buf *out, const Series *series, const Frame *frame)
{
    long columns[SPOT_LIMIT] = {0}; /* by row of spots: the last column marked, plus one */
    /* A long curve keeps a mark now and then, to be known without its colour. */
    const double spacing = series->loose || series->count <= MARKED_POINTS ? 0 : SPARSE_SPACING;
    double next_x = -INFINITY;
    for (const Point *point = series->points; point < series->points + series->count; point++) {
        const long column =
            lround(axis_px(&frame->x, point->x) / MARK_SPACING) * 2 + 1 + point->flagged;
        long *marked =
            &columns[(size_t)lround(axis_px(&frame->y, point->y) / MARK_SPACING) % SPOT_LIMIT];
        const double x = axis_px(&frame->x, point->x);
        if ((x >= next_x || point->flagged) && *marked != column) {
            next_x = x + spacing;
            draw_point(out, series, point, frame);
            *marked = column;
        }
    }
}

/* A level guide is named at its right end, and a sloping one along its lower end. */
static void name_guide(Buf *out, const Series *series, const Frame *frame, double *taken)
{
    const Point from = series->points[0], to = series->points[series->count - 1];
    const double x = axis_px(&frame->x, from.x), y = axis_px(&frame->y, from.y);
    const double across = axis_px(&frame->x, to.x) - x, up = y - axis_px(&frame->y, to.y);
    const bool level = from.y == to.y;
    const Font font = {
        .size = SMALL_TEXT, .colour = SOFT_INK, .align = level ? ALIGN_RIGHT : ALIGN_LEFT};
    const double needed = text_px(buf_str(&series->label), SMALL_TEXT) + 14;
    /* Labels that would collide take turns along their lines. */
    const double height = level ? y : y + (x - frame->x.low_px) * up / fmax(across, 1);
    const double shift = fabs(height - taken[0]) < 1.5 * SMALL_TEXT ? taken[1] : 0;
    taken[0] = height;
    taken[1] = shift + needed;
    buf_printf(out, "<g transform=\"translate(%s %s) rotate(%s)\">", px(x).text, px(y).text,
               px(-atan2(up, across) * 180 / M_PI).text);
    svg_text(out, level ? across - 4 - shift : 14 + shift, -8, font, buf_str(&series->label));
    buf_put(out, "</g>\n");
}

static void draw_y_axis(Buf *out, const Frame *frame, double left, const char *title)
{
    const Axis *axis = &frame->y;
    const Font font = {.size = SMALL_TEXT, .colour = SOFT_INK, .align = ALIGN_RIGHT};
    for (size_t i = 0; i < axis->count; i++) {
        const double y = floor(axis_px(axis, axis->ticks[i].value)) + 0.5;
        svg_line(out, frame->x.low_px, y, frame->x.high_px, y, RULE_GREY, 1);
        svg_text(out, frame->x.low_px - 7, y, font, figure_str(&axis->ticks[i].label));
    }
    svg_text(out, left + 6, (axis->low_px + axis->high_px) / 2,
             (Font){.size = BODY_TEXT, .colour = INK, .align = ALIGN_CENTRE, .upright = true},
             str_of(title));
}

static void keep_whole_ticks(Axis *axis)
{
    size_t kept = 0;
    for (size_t i = 0; i < axis->count; i++) {
        const double value = axis->ticks[i].value;
        if (fabs(value - round(value)) < 1e-6)
            axis->ticks[kept++] = (Tick){value, figure_brief(round(value))};
    }
    axis->count = kept;
}

void curves_draw(const Curves *curves, double left, double width, double height, Svg *svg)
{
    const Bounds bounds = bounds_of(curves);
    const double top = svg->y + 14,
                 bottom = floor(svg->y + height - (*curves->x_title ? AXIS_HEIGHT : 22));
    Frame *frame = allocate(1, sizeof *frame);
    axis_make(&frame->y, curves->y_scale, bounds.low, bounds.high, bottom, top);
    axis_make(&frame->x, curves->x_scale, bounds.left, bounds.right,
              ceil(left + 28 + fmin(axis_widest_label(&frame->y), width / 3)),
              floor(left + width - 6));
    if (curves->whole_x)
        keep_whole_ticks(&frame->x);
    axis_draw_grid(&svg->body, &frame->x, top, bottom);
    draw_y_axis(&svg->body, frame, left, curves->y_title);
    axis_draw_below(&svg->body, &frame->x, bottom, str_of(curves->x_title));
    double taken[2] = {-INFINITY, 0};
    for (const Series *series = curves->series; series < curves->series + curves->count; series++) {
        if (!series->loose && series->count)
            draw_line(&svg->body, series, frame);
        if (series->guide)
            name_guide(&svg->body, series, frame, taken);
    }
    for (const Series *series = curves->series; series < curves->series + curves->count; series++)
        if (!series->guide && series->count)
            draw_marks(&svg->body, series, frame);
    free(frame);
}

void curves_draw_whole(const Curves *curves, Svg *svg)
{
    const double height = fmin(fmax(0.45 * svg->width, 280), 700);
    curves_draw(curves, MARGIN, svg->width - 2 * MARGIN, height, svg);
    svg->y += height + 8;
    LegendEntry *entries = allocate(curves->count, sizeof *entries);
    size_t count = 0;
    for (const Series *series = curves->series; series < curves->series + curves->count; series++)
        if (!series->guide && series->count)
            entries[count++] = (LegendEntry){buf_str(&series->label), buf_str(&series->value),
                                             series->colour, series->mark};
    svg_legend(svg, entries, count);
    free(entries);
}
