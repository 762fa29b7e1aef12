#include "tools/svgtrace/job.h"

#include "tools/svgtrace/timeline/timeline.h"

Job job_start(const Settings *settings, Output *output)
{
    return (Job){settings, output, intake_open(settings, output), {.settings = settings}, false};
}

bool job_read(Job *job, const Formats *formats, Input *input)
{
    intake_start_file(job->intake, input->name);
    const bool ok = intake_end_file(job->intake, formats_read(formats, input, job));
    job->any_good |= ok;
    return ok;
}

static bool draw(Job *job, Trace *trace, Svg *svg)
{
    const Settings *settings = job->settings;
    if (job->plot.chart && trace->lane_count)
        return fail("a trace and a %s table do not go into one picture: draw them one by one",
                    job->plot.kind->name);
    if (job->plot.chart)
        return plot_draw(&job->plot, svg);
    if (settings->chart && strcmp(settings->chart, "timeline") != 0)
        return fail("--chart %s does not draw a trace: leave --chart out, or draw its totals with "
                    "svgtrace --format csv FILE | flopsum --format csv | svgtrace",
                    settings->chart);
    return timeline_draw(trace, settings, svg);
}

void job_finish(Job *job)
{
    Trace *trace = intake_finish(job->intake);
    Svg svg = {0};
    if (wants_picture(job->settings) && job->any_good && draw(job, trace, &svg))
        svg_write(&svg, job->output);
    svg_free(&svg);
    plot_free(&job->plot);
}
