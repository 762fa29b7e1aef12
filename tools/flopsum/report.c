#include "tools/flopsum/report.h"

#include "lib/base/escape.h"
#include "lib/base/units.h"

enum { PROSE_WIDTH = 100, UNBOUNDED_TABLE_WIDTH = 160, USUAL_ROWS = 25 };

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

/* A heading is its level. */
enum { PARAGRAPH, FINDING = 5 };

static const char *const frames[][FINDING + 1][2] = {
    [STYLE_TEXT] = {{""}, {"", "#"}, {"", "="}, {"", "-"}, {"", "."}, {"* "}},
    [STYLE_MARKDOWN] = {{"", ""}, {"# ", ""}, {"## ", ""}, {"### ", ""}, {"#### ", ""}, {"- ", ""}},
    [STYLE_HTML] = {{"<p>", "</p>"},
                    {"<h1>", "</h1>"},
                    {"<h2>", "</h2>"},
                    {"<h3>", "</h3>"},
                    {"<h4>", "</h4>"},
                    {"<p class=\"finding\">", "</p>"}},
};

static void pass_on(Report *report)
{
    output_write(report->output, buf_str(&report->text));
    report->text.n = 0;
}

static void separate(Report *report, bool finding)
{
    if (report->started && report->style != STYLE_HTML && !(finding && report->after_finding))
        buf_char(&report->text, '\n');
    report->started = true;
    report->after_finding = finding;
}

Report report_start(Output *output, Style style, const char *title)
{
    Report report = {.output = output, .style = style, .width = output_width(output), .level = 2};
    if (style == STYLE_HTML)
        print_page_start(&report.text, str_of(title));
    return report;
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
    Report report = {.output = output};
    if (request->findings) {
        report.findings = writer_open(&request->shaping, output);
        writer_columns(report.findings, NAMES(finding_columns));
    } else {
        report = report_start(output, style_of(common->format), title);
        frame(&report);
    }
    const char *only = common->file_count == 1 ? common->files[0] : "";
    report.source = str_of(framing.title ? title : strcmp(only, "-") == 0 ? "stdin" : only);
    report.outline = framing.outline ? output_open(framing.outline) : NULL;
    return report;
}

void report_finish(Report *report)
{
    if (report->findings)
        writer_close(report->findings);
    if (report->style == STYLE_HTML)
        print_page_end(&report->text);
    pass_on(report);
    buf_free(&report->text);
    if (report->outline)
        output_close(report->outline);
}

static void outline(const Report *report, const Str *cells, size_t count)
{
    if (!report->outline)
        return;
    Buf record = {0};
    csv_write(&record, cells, count);
    output_write(report->outline, buf_str(&record));
    buf_free(&record);
}

static void print_part(Report *report, size_t part, Str words)
{
    const char *const *frame = frames[report->style][part];
    const size_t width = report->width && report->width < PROSE_WIDTH ? report->width : PROSE_WIDTH;
    separate(report, part == FINDING);
    if (report->style != STYLE_TEXT) {
        buf_put(&report->text, frame[0]);
        print_escaped(&report->text, words, report->style);
        buf_printf(&report->text, "%s\n", frame[1]);
    } else {
        print_wrapped(&report->text, frame[0], words, width);
        if (frame[1]) {
            buf_repeat(&report->text, *frame[1], text_width(text_fit(words, width)));
            buf_char(&report->text, '\n');
        }
    }
    pass_on(report);
}

__attribute__((format(printf, 5, 0))) static void add_part(Report *report, size_t part, Topic topic,
                                                           double weight_pct, const char *format,
                                                           va_list arguments)
{
    Buf words = {0};
    buf_vprintf(&words, format, arguments);
    for (size_t i = 0; i < words.n; i++)
        words.p[i] = (char)(words.p[i] == '\n' ? ' ' : words.p[i]);
    const Str text = buf_str(&words);
    if (part == FINDING) {
        const Figure figure = figure_places(weight_pct, 2);
        const Str name = str_of(topic.name), tone = str_of(tone_names[topic.tone]),
                  weight = figure_str(&figure);
        outline(report, (const Str[]){STR("finding"), text, name, tone, weight}, 5);
        if (report->findings)
            writer_row(report->findings, (const Str[]){report->source, name, tone, weight, text});
    } else {
        outline(report, (const Str[]){part == PARAGRAPH ? STR("paragraph") : STR("heading"), text},
                2);
    }
    if (!report->findings)
        print_part(report, part, text);
    buf_free(&words);
}

void report_heading(Report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_part(report, report->level, (Topic){0}, 0, format, arguments);
    va_end(arguments);
}

void report_finding(Report *report, Topic topic, double weight_pct, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_part(report, FINDING, topic, weight_pct, format, arguments);
    va_end(arguments);
}

void report_paragraph(Report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_part(report, PARAGRAPH, (Topic){0}, 0, format, arguments);
    va_end(arguments);
}

static void outline_grid(const Report *report, const Grid *grid, size_t hidden)
{
    /* The record's name takes the place before the first column that shows. */
    const size_t count = grid->names.count;
    Str *cells = allocate(count + 1, sizeof *cells);
    memcpy(cells + 1, grid->names.name, count * sizeof *cells);
    for (size_t row = 0; row <= grid->rows; row++) {
        if (row)
            grid_row(grid, row - 1, cells + 1);
        cells[hidden] = row ? STR("row") : STR("table");
        outline(report, cells + hidden, count + 1 - hidden);
    }
    free(cells);
}

static void show_grid(void *page, const Grid *grid, Layout layout)
{
    Report *report = page;
    if (report->outline)
        outline_grid(report, grid, layout.hidden);
    if (report->findings)
        return;
    layout.style = report->style;
    layout.width = report->width ? report->width : UNBOUNDED_TABLE_WIDTH;
    separate(report, false);
    print_grid(&report->text, grid, layout);
    pass_on(report);
}

void report_table(Report *report, const Grid *grid)
{
    show_grid(report, grid, (Layout){0});
}

void present_table(const Request *request, Output *output, const Grid *grid)
{
    write_grid(&request->shaping, output, grid);
}

void present_rows(const Request *request, Report *report, size_t rows, size_t most, FillTable *fill,
                  const void *job)
{
    if (request->findings)
        return;
    Common shaping = request->shaping;
    most = most ? most : USUAL_ROWS;
    if (shaping.top < 0 && rows > most + (most + 4) / 5)
        shaping.top = (int64_t)most;
    Writer *writer = writer_open_within(&shaping, report->output, show_grid, report);
    fill(writer, shaping.sort ? -1 : shaping.top, job);
    writer_close(writer);
    if (shaping.top != request->shaping.top)
        report_paragraph(report, "The first %zu of %s; --top N or --format table shows more.", most,
                         figure_counted((Wide)rows, "row").text);
}

static void fill_from_grid(Writer *writer, int64_t top, const void *grid)
{
    (void)top;
    writer_add_grid(writer, grid);
}

void present_in_report(const Request *request, Report *report, const Grid *grid)
{
    present_rows(request, report, grid->rows, 0, fill_from_grid, grid);
}

void report_verbatim(Report *report, Str lines)
{
    const bool html = report->style == STYLE_HTML;
    outline(report, (const Str[]){STR("verbatim"), lines}, 2);
    separate(report, false);
    buf_put(&report->text, html ? "<pre>\n" : "");
    while (lines.n) {
        buf_put(&report->text, report->style == STYLE_MARKDOWN ? "    " : "");
        print_escaped(&report->text, str_line(&lines), html ? STYLE_HTML : STYLE_TEXT);
        buf_char(&report->text, '\n');
    }
    buf_put(&report->text, html ? "</pre>\n" : "");
}

static void add_url(Buf *out, Str path)
{
    for (const char *c = path.p; c < path.p + path.n; c++) {
        if (is_letter(*c) || is_digit(*c) || (*c && strchr("/.-_", *c)))
            buf_char(out, *c);
        else
            buf_printf(out, "%%%02X", (unsigned char)*c);
    }
}

void add_link(Buf *out, Link link, Style style)
{
    if (style == STYLE_HTML) {
        buf_put(out, "<a href=\"");
        add_url(out, link.path);
        buf_put(out, "\">");
        escape_xml(out, link.text);
        buf_put(out, "</a>");
    } else {
        buf_put(out, style == STYLE_TEXT ? "" : str_ends(link.path, ".svg") ? "![" : "[");
        print_escaped(out, link.text, style);
        buf_put(out, style == STYLE_TEXT ? ": " : "](");
        add_url(out, link.path);
        buf_put(out, style == STYLE_TEXT ? "" : ")");
    }
}

void report_links(Report *report, const Link *links, size_t count)
{
    const bool html = report->style == STYLE_HTML;
    separate(report, false);
    buf_put(&report->text, html ? "<p class=\"links\">\n" : "");
    for (size_t i = 0; i < count; i++) {
        if (links[i].path.n) {
            add_link(&report->text, links[i], report->style);
            buf_char(&report->text, '\n');
        }
    }
    buf_put(&report->text, html ? "</p>\n" : "");
}
