#include "tools/flopsum/present.h"

#include "lib/base/units.h"
#include "lib/cli/writer.h"

enum { REPORT_ROWS = 25 };

Framing framing;

bool for_people(const Request *request)
{
    return request->findings ||
           (!format_is(&request->common, "csv") && !format_is(&request->common, "jsonl"));
}

bool wants_report(const Request *request)
{
    return request->findings || (for_people(request) && !format_is(&request->common, "table"));
}

static void frame(Report *report)
{
    if (framing.title) {
        report->level = 1;
        report_heading(report, "%s", framing.title);
        report->level = 2;
    }
    Link *links = allocate(framing.links.count, sizeof *links);
    for (size_t i = 0; i < framing.links.count; i++) {
        links[i].path = str_of(framing.links.each[i]);
        links[i].text = str_cut(&links[i].path, '=');
    }
    if (framing.links.count)
        report_links(report, links, framing.links.count);
    free(links);
}

Report start_report(const Request *request, Output *output)
{
    const Common *common = &request->common;
    const char *title = framing.title ? framing.title : "flopsum report";
    Report report = request->findings ? report_start_findings(output, &request->shaping)
                                      : report_start(output, style_of(common->format), title);
    const char *only = common->file_count == 1 ? common->files[0] : "";
    report.source = str_of(framing.title ? title : strcmp(only, "-") == 0 ? "stdin" : only);
    if (!request->findings)
        frame(&report);
    if (framing.outline)
        report.outline = output_open(framing.outline);
    return report;
}

void present_table(const Request *request, Output *output, const Grid *grid)
{
    write_grid(&request->shaping, output, grid);
}

static void show_in_report(void *report, const Grid *grid, Layout layout)
{
    report_layout(report, grid, layout);
}

Writer *present_start(const Request *request, Report *report, size_t rows, Common *shaping)
{
    *shaping = request->shaping;
    if (shaping->top < 0 && rows > REPORT_ROWS + REPORT_ROWS / 5)
        shaping->top = REPORT_ROWS;
    return writer_open_within(shaping, report->output, show_in_report, report);
}

void present_finish(const Request *request, Report *report, size_t rows, const Common *shaping)
{
    if (shaping->top != request->shaping.top)
        report_paragraph(report, "The first %d of %s; --top N or --format table shows more.",
                         REPORT_ROWS, figure_counted((Wide)rows, "row").text);
}

void present_in_report(const Request *request, Report *report, const Grid *grid)
{
    if (request->findings)
        return;
    Common shaping;
    Writer *writer = present_start(request, report, grid->rows, &shaping);
    writer_add_grid(writer, grid);
    writer_close(writer);
    present_finish(request, report, grid->rows, &shaping);
}
