#include "tools/svgtrace/job.h"

#include "tools/svgtrace/timeline/timeline.h"

Job job_start(const Settings *settings, Output *output)
{
    return (Job){settings, output, intake_open(settings, output), plot_new(settings), false};
}

bool job_read(Job *job, const Formats *formats, Input *input)
{
    trace_add_file(&job->intake->trace, input->name);
    const bool ok =
        intake_end_file(job->intake, job->settings->x.count ? plot_read(job->plot, input)
                                                            : formats_read(formats, input, job));
    job->any_good |= ok;
    return ok;
}

/* Names each option that was given, and is not among the space-separated `used`. */
static void warn_unused(const Settings *settings, const char *used, const char *output)
{
    const Limits *limits = &settings->limits;
    const Stylesheet *sheet = &settings->stylesheet;
    const struct {
        const char *name;
        bool given;
        const char *use;
    } options[] = {
        {"top", settings->common.top >= 0, "bars, series and panels"},
        {"title", settings->title != NULL, "a picture"},
        {"width", settings->width != 0, "a picture"},
        {"chart", settings->chart != NULL, "a picture"},
        {"css", groups_count(&sheet->fills) || sheet->outlined, "a timeline, or --chart classes"},
        {"x-label", settings->x_label != NULL, "a chart"},
        {"y-label", settings->y_label != NULL, "a chart"},
        {"log", settings->log != NULL, "a chart"},
        {"responsive", settings->responsive, "a picture"},
        {"all", settings->all, "a trace"},
        {"class", settings->rules.count != 0, "a trace"},
        {"time-unit", settings->paje_places >= 0, "a trace"},
        {"machine", settings->machine != NULL, "--chart roofline"},
        {"peak-gflops", limits->peak_gflops > 0, "results"},
        {"peak-gbps", limits->peak_gbps > 0, "results"},
        {"max-error", limits->max_error > 0, "results"},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i].given && !str_among(str_of(options[i].name), used))
            warn("--%s is not used by %s: it is for %s", options[i].name, output, options[i].use);
}

static bool draw(Job *job, Trace *trace, Svg *svg)
{
    const Settings *settings = job->settings;
    const char *chart_options = plot_options(job->plot);
    if (chart_options && trace->lane_count)
        return fail("a trace and a table do not go into one picture: draw them one by one");
    if (chart_options) {
        warn_unused(settings, chart_options, "this chart");
        return plot_draw(job->plot, svg);
    }
    if (settings->chart && strcmp(settings->chart, "timeline") != 0)
        return fail("--chart %s does not draw a trace: leave --chart out, or draw its totals with "
                    "svgtrace --format csv FILE | flopsum --format csv | svgtrace",
                    settings->chart);
    warn_unused(settings, TRACE_OPTIONS PICTURE_OPTIONS "css", "a timeline");
    return timeline_draw(trace, settings, svg);
}

void job_finish(Job *job)
{
    Trace *trace = intake_finish(job->intake);
    Svg *svg = allocate_lasting(1, sizeof *svg);
    if (!wants_picture(job->settings))
        warn_unused(job->settings, TRACE_OPTIONS, "a table");
    else if (job->any_good && draw(job, trace, svg))
        svg_write(svg, job->output);
}
