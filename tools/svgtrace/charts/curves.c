#include "tools/svgtrace/charts/curves.h"

#include "lib/base/quantile.h"

enum {
    MARKED_POINTS = 64,
    MARK_SPACING = 4,
    SPARSE_SPACING = 60,
    SPOT_LIMIT = 4096,
    TICKED_POINTS = 12
};

Series *curves_add(Curves *curves, Series from)
{
    static const Mark marks[] = {MARK_CIRCLE, MARK_SQUARE, MARK_UP, MARK_DIAMOND, MARK_DOWN};
    const size_t index = curves->count++;
    RESERVE(curves->series, curves->capacity, curves->count);
    RESERVE(from.points, from.capacity, 1); /* so that even none have an end */
    from.colour = series_colour(index);
    from.mark = marks[index % COUNT_OF(marks)];
    curves->series[index] = from;
    return &curves->series[index];
}

Series *curves_add_guide(Curves *curves, Point from, Point to)
{
    Series *series = curves_add(curves, (Series){.stroke = STROKE_GUIDE});
    series_add(series, from);
    series_add(series, to);
    return series;
}

void series_add(Series *series, Point point)
{
    RESERVE(series->points, series->capacity, series->count + 1);
    series->points[series->count++] = point;
}

Point point_of_repeats(double x, double *values, size_t count)
{
    sort_doubles(values, count);
    return (Point){
        .x = x, .y = quantile(values, count, 0.5), .low = values[0], .high = values[count - 1]};
}

static int by_x(const void *a, const void *b)
{
    const Point *p = a, *q = b;
    return p->x != q->x ? (p->x > q->x) - (p->x < q->x) : (p->y > q->y) - (p->y < q->y);
}

void series_sort(Series *series)
{
    size_t sorted = 1;
    while (sorted < series->count && series->points[sorted - 1].x < series->points[sorted].x)
        sorted++;
    if (sorted < series->count)
        qsort(series->points, series->count, sizeof(Point), by_x);
}

typedef struct {
    double left, right, low, high;
    double least_peak; /* of any series */
    bool whole_x, doubling_x, has_repeats;
} Bounds;

static Bounds bounds_of(const Curves *curves)
{
    Bounds b = {INFINITY, -INFINITY, INFINITY, -INFINITY, INFINITY, true, true, false};
    for (const Series *series = curves->series; series < curves->series + curves->count; series++) {
        double peak = -INFINITY;
        for (const Point *p = series->points; p < series->points + series->count; p++) {
            int exponent;
            b.left = p->x < b.left ? p->x : b.left;
            b.right = p->x > b.right ? p->x : b.right;
            b.low = p->low < b.low ? p->low : b.low;
            peak = p->high > peak ? p->high : peak;
            b.has_repeats |= p->low < p->high;
            b.whole_x = b.whole_x && fabs(p->x) < 1e18 && p->x == (double)(int64_t)p->x;
            b.doubling_x = b.doubling_x && frexp(p->x, &exponent) == 0.5;
        }
        b.high = fmax(b.high, peak);
        b.least_peak = series->count ? fmin(b.least_peak, peak) : b.least_peak;
    }
    return b;
}

void curves_choose_scales(Curves *curves)
{
    const Bounds b = bounds_of(curves);
    size_t points = 0, near_left = 0, near_floor = 0;
    for (const Series *series = curves->series; series < curves->series + curves->count; series++) {
        points += series->count;
        for (const Point *point = series->points; point < series->points + series->count; point++) {
            near_left += point->x < b.right / 5;
            near_floor += point->y < b.high / 20;
        }
    }
    if (curves->x_scale == SCALE_LINEAR && b.doubling_x && b.right > 4 * b.left)
        curves->x_scale = SCALE_DOUBLING;
    else if (curves->x_scale == SCALE_LINEAR && b.left > 0 && b.right > 20 * b.left &&
             2 * near_left >= points)
        curves->x_scale = SCALE_LOG;
    /* The slow start of a rate is no reason for it. */
    if (b.low > 0 && b.high > 50 * b.low &&
        (b.high > 50 * b.least_peak ||
         (2 * near_floor > points && curves->quantity > QUANTITY_GBPS)))
        curves->y_scale = SCALE_LOG;
}

/* --log has its way, unless a value has no logarithm. */
static Scale scale_wanted(Scale chosen, const Settings *settings, char axis, double least)
{
    if (!settings->log)
        return chosen;
    if (!strchr(settings->log, axis))
        return chosen == SCALE_DATES ? chosen : SCALE_LINEAR;
    if (chosen == SCALE_DATES)
        die("--log %s: dates cannot be logarithmic", settings->log);
    if (least <= 0)
        die("--log %s needs %c above zero, and one is %g: leave it out with --where", settings->log,
            axis, least);
    return chosen == SCALE_LINEAR ? SCALE_LOG : chosen;
}

typedef struct {
    const Curves *curves;
    Axis x, y;
    Unit unit;
} Frame;

static double y_px(const Frame *frame, double y)
{
    return axis_px(&frame->y, y / frame->unit.size);
}

/* Of the points within one pixel across, only the lowest and the highest can be seen. */
static void draw_line(Buf *out, const Series *series, const Frame *frame)
{
    const Point *end = series->points + series->count;
    buf_put(out, "<path d=\"");
    for (const Point *first = series->points, *next; first < end; first = next) {
        const double x = axis_px(&frame->x, first->x);
        const Point *low = first, *high = first;
        for (next = first + 1; next < end && axis_px(&frame->x, next->x) < x + 1; next++) {
            low = next->y < low->y ? next : low;
            high = next->y > high->y ? next : high;
        }
        buf_printf(out, "%c%s %s", first == series->points ? 'M' : 'L', px(x).text,
                   px(y_px(frame, (low < high ? low : high)->y)).text);
        if (low != high)
            buf_printf(out, "V%s", px(y_px(frame, (low < high ? high : low)->y)).text);
    }
    const bool guide = series->stroke == STROKE_GUIDE;
    buf_printf(out, "\" fill=\"none\" stroke=\"#%06x\" stroke-linejoin=\"round\" %s/>\n",
               guide ? SOFT_INK : series->colour,
               guide ? "stroke-width=\"1.1\" stroke-dasharray=\"5 3\"" : "stroke-width=\"1.8\"");
}

static void draw_point(Buf *out, const Series *series, const Point *point, const Frame *frame)
{
    const Curves *curves = frame->curves;
    const double x = axis_px(&frame->x, point->x), y = y_px(frame, point->y);
    const double low = y_px(frame, point->low), high = y_px(frame, point->high);
    Buf tip = {0};
    label_spell(&tip, buf_str(&series->label), STR(""), " ");
    buf_put(&tip, tip.n ? ": " : "");
    if (curves->quantity == QUANTITY_PLAIN && curves->y_title)
        buf_printf(&tip, "%s = ", curves->y_title);
    buf_put(&tip, figure_quantity(curves->quantity, point->y).text);
    if (point->low < point->high)
        buf_printf(&tip, " (median of %s to %s)",
                   figure_quantity(curves->quantity, point->low).text,
                   figure_quantity(curves->quantity, point->high).text);
    if (frame->x.scale == SCALE_DATES)
        buf_printf(&tip, " on %s", date_for_people((int64_t)point->x).text);
    else if (curves->x_name)
        buf_printf(&tip, " at %s = %s", curves->x_name, figure_exact(point->x, 4).text);
    if (curves->describe)
        curves->describe(&tip, curves->context, point);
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
    const double spacing =
        series->stroke == STROKE_LOOSE || series->count <= MARKED_POINTS ? 0 : SPARSE_SPACING;
    double next_x = -INFINITY;
    for (const Point *point = series->points; point < series->points + series->count; point++) {
        const long column =
            lround(axis_px(&frame->x, point->x) / MARK_SPACING) * 2 + 1 + point->flagged;
        long *marked = &columns[(size_t)lround(y_px(frame, point->y) / MARK_SPACING) % SPOT_LIMIT];
        const double x = axis_px(&frame->x, point->x);
        if ((x >= next_x || point->flagged) && *marked != column) {
            next_x = x + spacing;
            draw_point(out, series, point, frame);
            *marked = column;
        }
    }
}

/* Where the last label of a guide lies: its height, and how far along its line it ends. */
typedef struct {
    double height, end;
} Taken;

/* A label stands at its line's right end, or at the other.
 * Labels that would collide take turns along their lines. */
static void name_guide(Buf *out, const Series *series, const Frame *frame, Taken *taken)
{
    const Point from = series->points[0], to = series->points[series->count - 1];
    const double x = axis_px(&frame->x, from.x), y = y_px(frame, from.y);
    const double across = axis_px(&frame->x, to.x) - x, up = y - y_px(frame, to.y);
    const bool from_left = series->named_at_left;
    const Font font = {
        .size = SMALL_TEXT, .colour = SOFT_INK, .align = from_left ? ALIGN_LEFT : ALIGN_RIGHT};
    const double height = y + (x - frame->x.low_px) * up / fmax(across, 1);
    const double shift = fabs(height - taken->height) < 1.5 * SMALL_TEXT ? taken->end : 0;
    *taken = (Taken){height, shift + text_px(buf_str(&series->label), SMALL_TEXT) + 14};
    buf_printf(out, "<g transform=\"translate(%s %s) rotate(%s)\">", px(x).text, px(y).text,
               px(-atan2(up, across) * 180 / M_PI).text);
    svg_text(out, from_left ? 14 + shift : hypot(across, up) - 4 - shift, -8, font,
             buf_str(&series->label));
    buf_put(out, "</g>\n");
}

/* Ticks are whole too; and where a few points span the axis, as 64, 128, 192 and 256 ranks, theirs.
 */
static void tick_whole(Axis *axis, const Series *first, Bounds b)
{
    bool at_points = first->count > 1 && first->count <= TICKED_POINTS &&
                     first->points->x == b.left && first->points[first->count - 1].x == b.right;
    const double needed = text_px(str_of(figure_exact(b.right, 1).text), SMALL_TEXT) + 14;
    for (size_t i = 1; i < first->count && at_points; i++)
        at_points =
            axis_px(axis, first->points[i].x) - axis_px(axis, first->points[i - 1].x) > needed;
    if (at_points && axis->scale != SCALE_DOUBLING &&
        (axis->scale == SCALE_LINEAR || b.right < 10 * b.left))
        for (axis->count = 0; axis->count < first->count; axis->count++)
            axis->ticks[axis->count] =
                (Tick){first->points[axis->count].x, figure_exact(first->points[axis->count].x, 1)};

    size_t kept = 0;
    for (size_t i = 0; i < axis->count; i++) {
        const double value = axis->ticks[i].value;
        if (fabs(value - round(value)) < 1e-6)
            axis->ticks[kept++] = (Tick){value, fabs(value) >= 1e5 ? axis->ticks[i].label
                                                                   : figure_exact(round(value), 1)};
    }
    axis->count = kept;
}

/* Keeps marks off the ends of an axis that is not widened to round numbers. */
static void make_axis(Axis *axis, Scale scale, double low, double high, bool from_zero,
                      double low_px, double high_px)
{
    const double margin = scale == SCALE_DATES ? (high - low) / 30 : 0;
    const double factor = scale == SCALE_DOUBLING ? 1.15 : 1;
    if (scale == SCALE_LINEAR && from_zero)
        low = fmin(low, 0);
    axis_make(axis, scale, low / factor - margin, high * factor + margin, low_px, high_px);
}

static void draw_axes(Frame *frame, const Settings *settings, double left, double width,
                      double height, Svg *svg)
{
    const Curves *curves = frame->curves;
    const Bounds b = bounds_of(curves);
    const Str x_title = str_of(settings->x_label ? settings->x_label : curves->x_title);
    const double top = svg->y + 14,
                 bottom = floor(svg->y + height - (x_title.n ? AXIS_HEIGHT : 22));
    const double pad = fmax(curves->least_y_span * b.high - (b.high - b.low), 0) / 2;
    const Unit unit = frame->unit = unit_for(curves->quantity, b.high);
    make_axis(
        &frame->y, scale_wanted(curves->y_scale, settings, 'y', b.low),
        fmax(b.low - pad, b.low > 0 ? b.low / 2 : b.low) / unit.size, (b.high + pad) / unit.size,
        curves->least_y_span == 0 && (curves->quantity != QUANTITY_PLAIN || b.low < b.high / 2),
        bottom, top);
    make_axis(&frame->x, scale_wanted(curves->x_scale, settings, 'x', b.left), b.left, b.right,
              b.left < b.right / 4, ceil(left + 28 + fmin(axis_widest_label(&frame->y), width / 3)),
              floor(left + width - 6));
    if (b.whole_x && frame->x.scale != SCALE_DATES)
        tick_whole(&frame->x, curves->series, b);
    axis_draw_grid(&svg->body, &frame->x, top, bottom);
    const Font font = {.size = SMALL_TEXT, .colour = SOFT_INK, .align = ALIGN_RIGHT};
    for (const Tick *tick = frame->y.ticks; tick < frame->y.ticks + frame->y.count; tick++) {
        const double y = floor(axis_px(&frame->y, tick->value)) + 0.5;
        svg_line(&svg->body, frame->x.low_px, y, frame->x.high_px, y, RULE_GREY, 1);
        svg_text(&svg->body, frame->x.low_px - 7, y, font, figure_str(&tick->label));
    }
    axis_draw_upright(
        &svg->body, left, top, bottom,
        str_of(settings->y_label ? settings->y_label : unit_title(unit, curves->y_title)));
    axis_draw_below(&svg->body, &frame->x, bottom, x_title);
}

void curves_draw_box(const Curves *curves, const Settings *settings, double left, double width,
                     double height, Svg *svg)
{
    Frame frame = {.curves = curves};
    Taken taken = {-INFINITY, 0};
    draw_axes(&frame, settings, left, width, height, svg);
    for (const Series *series = curves->series; series < curves->series + curves->count; series++) {
        if (series->stroke != STROKE_LOOSE && series->count > 1)
            draw_line(&svg->body, series, &frame);
        if (series->stroke == STROKE_GUIDE && series->label.n)
            name_guide(&svg->body, series, &frame, &taken);
    }
    for (const Series *series = curves->series; series < curves->series + curves->count; series++)
        if (series->stroke != STROKE_GUIDE && series->count)
            draw_marks(&svg->body, series, &frame);
}

static bool is_in_legend(const Series *series)
{
    return series->stroke != STROKE_GUIDE && series->count && series->label.n;
}

void curves_draw(const Curves *curves, Canvas *canvas)
{
    const Series *end = curves->series + curves->count;
    SharedFields fields = {0};
    for (const Series *series = curves->series; series < end; series++)
        if (is_in_legend(series))
            shared_add(&fields, buf_str(&series->label));
    const Str shared = shared_note(&fields, canvas);
    canvas->has_curves = true;
    if (bounds_of(curves).has_repeats)
        canvas_note(canvas, "A mark is the median of its repeats, and a whisker spans them.");
    LegendEntry *entries = allocate_lasting(curves->count, sizeof *entries);
    size_t count = 0;
    for (const Series *series = curves->series; series < end; series++) {
        if (!is_in_legend(series))
            continue;
        Buf name = {0};
        label_spell(&name, buf_str(&series->label), shared, " ");
        entries[count++] =
            (LegendEntry){buf_str(&name), buf_str(&series->value), series->colour, series->mark};
    }
    for (Svg *svg = canvas->svg; svg; svg = svg->narrow) {
        const double height = fmin(fmax(0.45 * svg->width, 280), 700);
        curves_draw_box(curves, canvas->settings, MARGIN, svg->width - 2 * MARGIN, height, svg);
        svg->y += height + 8;
        svg_legend(svg, entries, count);
    }
}
