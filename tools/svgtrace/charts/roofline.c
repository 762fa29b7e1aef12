/* Rate against arithmetic intensity, under the roofs of --machine. */
#include "lib/tables/machine.h"
#include "tools/svgtrace/charts/curves.h"
#include "tools/svgtrace/charts/measurements.h"

#include <math.h>

enum { MOST_ROOFS = 4 };

typedef struct {
    Curves curves;
    double least_intensity, most_intensity;
    int64_t threads;
    struct {
        double gflops;
        const ElementType *type;
    } roofs[MOST_ROOFS];
    size_t roof_count, hidden;
    size_t unplaced; /* rows with only one of the two rates */
    double most_gflops;
} Roofline;

static int by_x(const void *a, const void *b)
{
    const Point *p = a, *q = b;
    return p->x != q->x ? (p->x > q->x) - (p->x < q->x) : (p->y > q->y) - (p->y < q->y);
}

static bool is_placed(const Measurement *measurement)
{
    return measurement->rates[RATE_FLOPS] > 0 && measurement->rates[RATE_BYTES] > 0;
}

static void add_sweep(Roofline *roofline, const Measurements *measurements, size_t index,
                      size_t top)
{
    const Sweep *sweep = &measurements->sweeps[index];
    size_t placed = 0;
    for (size_t i = 0; i < sweep->count; i++)
        placed += is_placed(&sweep->each[i]);
    roofline->unplaced += sweep->count - placed;
    roofline->hidden += placed && roofline->curves.count == top;
    if (!placed || roofline->curves.count == top)
        return;
    Series *series = curves_add(&roofline->curves);
    series->loose = true;
    measurements_label(measurements, index, ' ', &series->label);
    Interner spots = {0};
    for (const Measurement *each = sweep->each; each < sweep->each + sweep->count; each++) {
        if (!is_placed(each))
            continue;
        const double rate = each->rates[RATE_FLOPS], intensity = rate / each->rates[RATE_BYTES];
        /* Results within a percent of each other are one mark. */
        const int32_t spot[] = {(int32_t)(100 * log(intensity)), (int32_t)(100 * log(rate))};
        if (intern(&spots, (Str){(const char *)spot, sizeof spot}) < series->count)
            continue;
        series_add(series, point_at(intensity, rate));
        roofline->most_gflops = fmax(roofline->most_gflops, rate);
        roofline->least_intensity = fmin(roofline->least_intensity, intensity);
        roofline->most_intensity = fmax(roofline->most_intensity, intensity);
    }
    interner_free(&spots);
    qsort(series->points, series->count, sizeof(Point), by_x);
    if (sweep->threads > (double)roofline->threads && sweep->threads < 1e9)
        roofline->threads = (int64_t)sweep->threads;
}

static void find_roofs(Roofline *roofline, const Measurements *measurements, const Machine *machine)
{
    for (size_t i = 0; i < measurements->keys.count && roofline->roof_count < MOST_ROOFS; i++) {
        const ElementType *type = measurements->sweeps[i].type;
        const double gflops = machine_gflops(machine, type, roofline->threads);
        size_t known = 0;
        while (known < roofline->roof_count && roofline->roofs[known].gflops != gflops)
            known++;
        if (gflops > 0 && known == roofline->roof_count) {
            roofline->roofs[known].gflops = gflops;
            roofline->roofs[roofline->roof_count++].type = type;
        }
    }
}

static Series *add_guide(Curves *curves, Point from, Point to)
{
    Series *series = curves_add(curves);
    series->guide = true;
    series_add(series, from);
    series_add(series, to);
    return series;
}

static void add_roofs(Roofline *roofline, const Machine *machine)
{
    double gbps[LEVELS], peak = 0, fastest = 0, slowest = INFINITY;
    for (size_t i = 0; i < roofline->roof_count; i++)
        peak = fmax(peak, roofline->roofs[i].gflops);
    for (Level level = 0; level < LEVELS; level++) {
        gbps[level] = machine_gbps(machine, level, roofline->threads);
        fastest = fmax(fastest, gbps[level]);
        slowest = gbps[level] > 0 ? fmin(slowest, gbps[level]) : slowest;
    }
    const double left = round_below(fmin(roofline->least_intensity / 1.2,
                                         peak > 0 && fastest > 0 ? peak / fastest / 6 : INFINITY));
    const double right = round_above(fmax(roofline->most_intensity * 1.2, 4 * peak / slowest));
    for (size_t i = 0; i < roofline->roof_count; i++) {
        const double gflops = roofline->roofs[i].gflops,
                     knee = fastest > 0 ? fmax(gflops / fastest, left) : left;
        Str type = str_of(roofline->roofs[i].type ? roofline->roofs[i].type->name : "FMA");
        Series *roof =
            add_guide(&roofline->curves, point_at(knee, gflops), point_at(right, gflops));
        const Str precision = str_cut(&type, '_');
        buf_printf(&roof->label, "%.*s peak, %s GFLOP/s", STR_ARG(precision),
                   figure_brief(gflops).text);
    }
    for (Level level = 0; level < LEVELS; level++) {
        if (!(gbps[level] > 0))
            continue;
        const double knee = peak > 0 ? peak / gbps[level] : right;
        Series *roof = add_guide(&roofline->curves, point_at(left, left * gbps[level]),
                                 point_at(knee, knee * gbps[level]));
        buf_printf(&roof->label, "%s, %s GB/s", level_names[level], figure_brief(gbps[level]).text);
    }
}

static void add_notes(const Roofline *roofline, Svg *svg)
{
    const double noise = 1.1;
    double peak = 0;
    for (size_t i = 0; i < roofline->roof_count; i++)
        peak = fmax(peak, roofline->roofs[i].gflops);
    if (roofline->unplaced)
        chart_note(svg, "%zu row%s with no flop rate or no byte rate left out", roofline->unplaced,
                   roofline->unplaced == 1 ? "" : "s");
    if (peak > 0 && roofline->most_gflops > noise * peak)
        chart_note(svg, "Some results lie above every roof: the roofs may be another machine's.");
}

static bool draw(void *state, const Settings *settings, Svg *svg)
{
    const Measurements *measurements = state;
    Roofline roofline = {.curves = {.x_scale = SCALE_LOG,
                                    .y_scale = SCALE_LOG,
                                    .x_title = "Arithmetic intensity (flop/byte)",
                                    .y_title = "GFLOP/s"},
                         .least_intensity = INFINITY};
    Machine machine = {0};
    for (size_t i = 0; i < measurements->keys.count; i++)
        add_sweep(&roofline, measurements, i, chart_top(settings, USUAL_SERIES));
    const bool ok = (roofline.curves.count ||
                     fail("nothing to draw: no good result has both a flop and a byte rate")) &&
                    (!settings->machine || machine_read(&machine, settings->machine));
    if (ok) {
        find_roofs(&roofline, measurements, &machine);
        add_roofs(&roofline, &machine);
        if (!settings->machine)
            warn("the roofline has no roofs: add --machine FILE, from kbench -f peak -o FILE");
        chart_start(svg, settings, "Roofline");
        measurements_note(measurements, roofline.hidden, svg);
        add_notes(&roofline, svg);
        curves_draw_whole(&roofline.curves, svg);
    }
    curves_free(&roofline.curves);
    machine_free(&machine);
    return ok;
}

const Chart roofline_chart = {"roofline",           &results_table,   MEASUREMENT_COLUMNS,
                              sizeof(Measurements), measurements_add, draw,
                              measurements_free};
