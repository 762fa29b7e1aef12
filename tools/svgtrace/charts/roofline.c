/* Rate against arithmetic intensity, under the roofs of --machine, --peak-gflops and --peak-gbps.
 */
#include "tools/svgtrace/charts/sweeps.h"

enum { MOST_ROOFS = 4 };

typedef struct {
    const Sweeps *sweeps;
    Curves curves;
    Machine machine;
    int64_t threads;
    double least_intensity, most_intensity, most_gflops;
    size_t hidden;
    size_t unplaced; /* rows without both rates */
    struct {
        double gflops;
        const ElementType *type;
    } roofs[MOST_ROOFS];
    size_t roof_count;
    double peak; /* the highest of them */
} Roofline;

static void add_sweep(Roofline *roofline, size_t sweep, size_t top)
{
    const Cases *all = roofline->sweeps->matching->cases;
    size_t lacking, placed = 0;
    Series cases = sweep_cases(roofline->sweeps, sweep, QUANTITY_GFLOPS, &lacking);
    for (size_t i = 0; i < cases.count; i++) {
        Point point = cases.points[i];
        const Sample *sample = sweeps_sample(roofline->sweeps, point.id);
        point.x = sample_rate(all, sample, COUNT_FLOPS, sample->us) /
                  sample_rate(all, sample, COUNT_BYTES, sample->us);
        if (point.x > 1e-30 && point.x < 1e30)
            cases.points[placed++] = point;
    }
    roofline->unplaced += lacking + cases.count - placed;
    if (!(cases.count = placed) || roofline->curves.count == top) {
        roofline->hidden += placed > 0;
        free(cases.points);
        return;
    }
    series_sort(&cases);
    cases.stroke = STROKE_LOOSE;
    sweep_label(roofline->sweeps, sweep, cases.points->id, 0,
                &curves_add(&roofline->curves, cases)->label);
    roofline->least_intensity = fmin(roofline->least_intensity, cases.points->x);
    roofline->most_intensity = fmax(roofline->most_intensity, cases.points[cases.count - 1].x);
    for (size_t i = 0; i < cases.count; i++)
        roofline->most_gflops = fmax(roofline->most_gflops, cases.points[i].y);
    int64_t threads;
    if (parse_int64(sweep_cell(roofline->sweeps, sweep, "threads"), &threads) &&
        threads > roofline->threads)
        roofline->threads = threads;
}

/* A peak that the user gave stands for all types. */
static void find_roofs(Roofline *roofline, double given)
{
    const Sweeps *sweeps = roofline->sweeps;
    for (size_t i = 0; i < sweeps->matching->count && roofline->roof_count < MOST_ROOFS; i++) {
        const ElementType *type = given > 0 ? NULL : type_find(sweep_cell(sweeps, i, "type"));
        const double gflops =
            given > 0 ? given : machine_gflops(&roofline->machine, type, roofline->threads);
        size_t known = 0;
        while (known < roofline->roof_count && roofline->roofs[known].gflops != gflops)
            known++;
        if (gflops > 0 && known == roofline->roof_count) {
            roofline->roofs[known].gflops = gflops;
            roofline->roofs[roofline->roof_count++].type = type;
            roofline->peak = fmax(roofline->peak, gflops);
        }
    }
}

static void add_roofs(Roofline *roofline, double given_gbps)
{
    const double peak = roofline->peak;
    double gbps[LEVELS], fastest = 0, slowest = INFINITY;
    for (Level level = 0; level < LEVELS; level++) {
        gbps[level] = given_gbps > 0 ? given_gbps * (level == LEVEL_MEMORY)
                                     : machine_gbps(&roofline->machine, level, roofline->threads);
        fastest = fmax(fastest, gbps[level]);
        slowest = gbps[level] > 0 ? fmin(slowest, gbps[level]) : slowest;
    }
    const double left = round_below(fmin(roofline->least_intensity / 1.2,
                                         peak > 0 && fastest > 0 ? peak / fastest / 6 : INFINITY));
    const double right = round_above(fmax(roofline->most_intensity * 1.2, 4 * peak / slowest));
    for (size_t i = 0; i < roofline->roof_count; i++) {
        const double gflops = roofline->roofs[i].gflops,
                     knee = fastest > 0 ? fmax(gflops / fastest, left) : left;
        Str type = str_of(roofline->roofs[i].type ? roofline->roofs[i].type->name : "");
        Series *roof =
            curves_add_guide(&roofline->curves, point_at(knee, gflops), point_at(right, gflops));
        const Str precision = str_cut(&type, '_');
        buf_printf(&roof->label, "%.*s%speak, %s GFLOP/s", STR_ARG(precision),
                   precision.n ? " " : "", figure_brief(gflops).text);
    }
    for (Level level = 0; level < LEVELS; level++) {
        if (!(gbps[level] > 0))
            continue;
        const double knee = peak > 0 ? peak / gbps[level] : right;
        Series *roof = curves_add_guide(&roofline->curves, point_at(left, left * gbps[level]),
                                        point_at(knee, knee * gbps[level]));
        roof->named_at_left = true;
        buf_printf(&roof->label, "%s, %s GB/s", level_names[level], figure_brief(gbps[level]).text);
    }
}

static bool draw(void *state, Canvas *canvas)
{
    const double noise = 1.1;
    Roofline *roofline = state;
    const Settings *settings = canvas->settings;
    if (!(roofline->sweeps = sweeps_make(canvas->cases, SIZE_NAMES)))
        return false;
    roofline->least_intensity = INFINITY;
    roofline->curves = (Curves){.x_scale = SCALE_LOG,
                                .y_scale = SCALE_LOG,
                                .quantity = QUANTITY_GFLOPS,
                                .x_title = "Arithmetic intensity (flop/byte)",
                                .x_name = "flop/byte",
                                .describe = sweeps_describe,
                                .context = roofline->sweeps};
    for (size_t i = 0; i < roofline->sweeps->matching->count; i++)
        add_sweep(roofline, i, chart_top(settings, USUAL_SERIES));
    const size_t series = roofline->curves.count;
    if (!series)
        return nothing_to_draw("no result has both a flop and a byte rate");
    if (settings->machine && !machine_read(&roofline->machine, settings->machine))
        return false;
    find_roofs(roofline, settings->limits.peak_gflops);
    add_roofs(roofline, settings->limits.peak_gbps);
    if (roofline->curves.count == series)
        warn("the roofline has no roofs: add --peak-gflops and --peak-gbps, or --machine FILE "
             "from kbench -f peak -o FILE");
    canvas_start(canvas, "Roofline");
    canvas_note_rows(canvas, roofline->unplaced, "with no flop rate or no byte rate");
    canvas_note_hidden(canvas, roofline->hidden, "series");
    if (roofline->peak > 0 && roofline->most_gflops > noise * roofline->peak)
        canvas_note(canvas,
                    "Some results lie above every roof: the roofs may be another machine's.");
    curves_draw(&roofline->curves, canvas);
    return true;
}

const Chart roofline_chart = {"roofline", &results_table,   "top machine",
                              "",         sizeof(Roofline), .draw = draw};
