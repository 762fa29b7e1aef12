/* Rate against size, with a series for each sweep. Sweeps that have one size become bars. Those
 * that measure only bytes go into panels of their own, in GB/s. */
#include "lib/base/intervals.h"
#include "tools/svgtrace/charts/curves.h"
#include "tools/svgtrace/charts/measurements.h"

#include <math.h>

enum { LOG_SIZES = 20, LOG_RATES = 50, MIXED = 1 << SIZES };

static const char *const size_names[SIZES] = {"m", "n", "k", "batch"};

typedef struct {
    Curves curves;
    Ranking singles;
    unsigned sizes; /* a bit for each size that the x axis stands for, or MIXED */
    bool unequal;   /* they differ within a row */
    bool repeats, doubling;
    double least_x, most_x, least_peak, most_peak;
} Panel;

/* A bit for each size that changes along the sweep. The batch counts only if nothing else does. */
static unsigned varying_sizes(const Sweep *sweep)
{
    unsigned varying = 0;
    for (size_t i = 1; i < sweep->count; i++)
        for (Size size = 0; size < SIZES; size++)
            varying |= (unsigned)(sweep->each[i].sizes[size] != sweep->each->sizes[size]) << size;
    const unsigned batch = 1 << SIZE_BATCH;
    return varying == batch ? batch : varying & ~batch;
}

/* The geometric mean of those sizes. */
static float size_of(const Measurement *measurement, unsigned sizes, bool *unequal)
{
    double product = 1, first = 0;
    int count = 0;
    bool equal = true;
    for (Size i = 0; i < SIZES; i++) {
        if (!(sizes >> i & 1) || measurement->sizes[i] == 0)
            continue;
        first = count++ ? first : measurement->sizes[i];
        equal &= measurement->sizes[i] == first;
        product *= measurement->sizes[i];
    }
    *unequal |= !equal;
    return (float)(equal ? first : pow(product, 1.0 / count));
}

/* Positive floats sort as their bits do, so one key orders by size and then by rate. */
static int64_t sort_key(float size, float rate)
{
    uint32_t high, low;
    memcpy(&high, &size, sizeof high);
    memcpy(&low, &rate, sizeof low);
    return (int64_t)high << 32 | low;
}

static double key_part(int64_t key, int shift)
{
    const uint32_t bits = (uint32_t)(key >> shift);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* One point for each size: the median and range of its repeats. This uses up the sweep. */
static void reduce(Sweep *sweep, Rate rate, unsigned sizes, Panel *panel, Series *series)
{
    _Static_assert(sizeof(Interval) <= sizeof(Measurement), "the keys take the rows' place");
    size_t count = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        const float size = size_of(&sweep->each[i], sizes, &panel->unequal);
        const Interval key = {sort_key(size, sweep->each[i].rates[rate]), 0, 0, 0};
        if (sweep->each[i].rates[rate] > 0 && (size > 0 || !sizes))
            memcpy(&sweep->each[count++], &key, sizeof key);
    }
    Interval *keys = (Interval *)(void *)sweep->each;
    intervals_sort(keys, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && keys[end].start >> 32 == keys[first].start >> 32)
            end++;
        const double median = (key_part(keys[(first + end - 1) / 2].start, 0) +
                               key_part(keys[(first + end) / 2].start, 0)) /
                              2;
        series_add(series,
                   (Point){key_part(keys[first].start, 32), median, key_part(keys[first].start, 0),
                           key_part(keys[end - 1].start, 0), false});
        panel->repeats |= sizes && end - first > 1;
    }
    sweep->count = 0;
}

static void add_single(Measurements *measurements, size_t index, Rate rate, size_t top,
                       Panel *panel)
{
    Sweep *sweep = &measurements->sweeps[index];
    const Measurement first = sweep->each[0];
    Series series = {0};
    reduce(sweep, rate, 0, panel, &series);
    Bar *bar = series.count ? ranking_offer(&panel->singles, top, series.points->y) : NULL;
    free(series.points);
    if (!bar)
        return;
    measurements_label(measurements, index, FIELD_END, &bar->label);
    for (Size i = 0; i < SIZES; i++)
        if (first.sizes[i] > (i == SIZE_BATCH ? 1.0F : 0.0F))
            buf_printf(&bar->aside, "%s%s=%s", bar->aside.n ? " " : "", size_names[i],
                       figure_brief(first.sizes[i]).text);
}

/* `rows` is the sweep at `index`, or its rows of one batch size. */
static void add_curve(Measurements *measurements, size_t index, Sweep *rows, Rate rate,
                      Panel *panel)
{
    const unsigned sizes = varying_sizes(rows);
    Series *series = curves_add(&panel->curves);
    measurements_label(measurements, index, ' ', &series->label);
    if (rows->count < measurements->sweeps[index].count)
        buf_printf(&series->label, " batch=%.0f", fmax(rows->each->sizes[SIZE_BATCH], 1));
    reduce(rows, rate, sizes, panel, series);
    if (!series->count)
        return;
    panel->sizes = !panel->sizes || panel->sizes == sizes ? sizes : MIXED;
    double peak = 0;
    for (const Point *point = series->points; point < series->points + series->count; point++) {
        int exponent;
        panel->doubling &= frexp(point->x, &exponent) == 0.5;
        panel->least_x = fmin(panel->least_x, point->x);
        panel->most_x = fmax(panel->most_x, point->x);
        peak = fmax(peak, point->y);
    }
    panel->least_peak = fmin(panel->least_peak, peak);
    panel->most_peak = fmax(panel->most_peak, peak);
}

static int by_batch(const void *a, const void *b)
{
    const float x = fmaxf(((const Measurement *)a)->sizes[SIZE_BATCH], 1),
                y = fmaxf(((const Measurement *)b)->sizes[SIZE_BATCH], 1);
    return (x > y) - (x < y);
}

/* The rows from `first` on that have its batch size. */
static Sweep batch_from(const Sweep *sweep, size_t first)
{
    Sweep rows = {.each = sweep->each + first};
    while (first + rows.count < sweep->count && !by_batch(rows.each, rows.each + rows.count))
        rows.count++;
    return rows;
}

/* Whether the sizes were swept once for each of several batch sizes. If so, it is sorted by them.
 */
static bool is_swept_by_batch(Sweep *sweep)
{
    if (batch_from(sweep, 0).count == sweep->count)
        return false;
    qsort(sweep->each, sweep->count, sizeof *sweep->each, by_batch);
    for (size_t first = 0; first < sweep->count;) {
        const Sweep rows = batch_from(sweep, first);
        if (!(varying_sizes(&rows) & ~(1U << SIZE_BATCH)))
            return false;
        first += rows.count;
    }
    return true;
}

/* Returns how many found no room. */
static size_t add_curves(Measurements *measurements, size_t index, Rate rate, size_t top,
                         Panel *panel)
{
    Sweep *sweep = &measurements->sweeps[index];
    const bool by_batches = is_swept_by_batch(sweep);
    size_t hidden = 0;
    for (size_t first = 0; first < sweep->count;) {
        Sweep rows = by_batches ? batch_from(sweep, first) : *sweep;
        first += rows.count;
        if (panel->curves.count < top)
            add_curve(measurements, index, &rows, rate, panel);
        else
            hidden++;
    }
    return hidden;
}

static void to_tera(Curves *curves)
{
    for (Series *series = curves->series; series < curves->series + curves->count; series++)
        for (Point *point = series->points; point < series->points + series->count; point++)
            *point =
                (Point){point->x, point->y / 1000, point->low / 1000, point->high / 1000, false};
}

static void draw_curves(Panel *panel, Rate rate, Svg *svg)
{
    Buf title = {0};
    buf_put(&title, "Size");
    const char *joint = panel->unequal ? " (geometric mean of " : " (";
    for (Size i = 0; i < SIZES; i++) {
        if (panel->sizes >> i & 1) {
            buf_printf(&title, "%s%s", joint, size_names[i]);
            joint = panel->unequal ? ", " : " = ";
        }
    }
    buf_put(&title, panel->sizes != MIXED ? ")"
                    : panel->unequal      ? " (geometric mean of those that vary)"
                                          : "");
    Curves *curves = &panel->curves;
    const double spread = panel->most_x / panel->least_x;
    curves->x_scale = panel->doubling && spread > 4 ? SCALE_DOUBLING
                      : spread > LOG_SIZES          ? SCALE_LOG
                                                    : SCALE_LINEAR;
    curves->y_scale = panel->most_peak > LOG_RATES * panel->least_peak ? SCALE_LOG : SCALE_LINEAR;
    curves->from_zero = curves->y_scale == SCALE_LINEAR;
    curves->whole_x = true;
    curves->x_title = buf_text(&title);
    curves->y_title = rate_unit(rate, false);
    if (panel->most_peak >= TERA_FROM) {
        curves->y_title = rate_unit(rate, true);
        to_tera(curves);
    }
    if (panel->repeats)
        chart_note(svg, "Where a size has several results, the line passes through their median, "
                        "and a whisker spans them.");
    curves_draw_whole(curves, svg);
    buf_free(&title);
}

static void draw_singles(Panel *panel, Rate rate, bool alone, Svg *svg)
{
    Buf heading = {0};
    ranking_describe(&panel->singles, "case", "cases", &heading);
    buf_put(&heading, " measured at one size");
    (alone ? svg_note : svg_heading)(svg, buf_str(&heading));
    rates_draw(&panel->singles, rate, svg);
    buf_free(&heading);
}

/* Returns how many sweeps found no room. */
static size_t fill_panels(Measurements *measurements, const Settings *settings, Panel *panels)
{
    size_t hidden = 0;
    for (size_t i = 0; i < measurements->keys.count; i++) {
        const Sweep *sweep = &measurements->sweeps[i];
        Rate rate = RATE_BYTES;
        for (size_t row = 0; row < sweep->count && rate == RATE_BYTES && !sweep->bandwidth; row++)
            rate = sweep->each[row].rates[RATE_FLOPS] > 0 ? RATE_FLOPS : RATE_BYTES;
        if (varying_sizes(sweep))
            hidden +=
                add_curves(measurements, i, rate, chart_top(settings, USUAL_SERIES), &panels[rate]);
        else if (sweep->count)
            add_single(measurements, i, rate, chart_top(settings, USUAL_BARS), &panels[rate]);
    }
    return hidden;
}

static bool draw(void *state, const Settings *settings, Svg *svg)
{
    const Panel empty = {.doubling = true, .least_x = INFINITY, .least_peak = INFINITY};
    Panel panels[RATES] = {empty, empty};
    const size_t hidden = fill_panels(state, settings, panels);
    size_t parts = 0;
    for (Rate rate = 0; rate < RATES; rate++)
        parts += (size_t)(panels[rate].sizes != 0) + (panels[rate].singles.count != 0);
    if (parts) {
        chart_start(svg, settings,
                    panels[RATE_FLOPS].sizes || panels[RATE_BYTES].sizes ? "Rate against size"
                                                                         : "Rates");
        measurements_note(state, hidden, svg);
    }
    for (Rate rate = 0; rate < RATES; rate++) {
        if (panels[rate].sizes)
            draw_curves(&panels[rate], rate, svg);
        if (panels[rate].singles.count)
            draw_singles(&panels[rate], rate, parts == 1, svg);
        curves_free(&panels[rate].curves);
        ranking_free(&panels[rate].singles);
    }
    return parts ||
           fail("nothing to draw: no good result has a rate, or a time and a known flop count");
}

const Chart results_chart = {
    "results",        &results_table, MEASUREMENT_COLUMNS, sizeof(Measurements),
    measurements_add, draw,           measurements_free};
