#include "tools/flopsum/report.h"

#include "lib/base/escape.h"

enum { PROSE_WIDTH = 100, UNBOUNDED_TABLE_WIDTH = 160 };

typedef enum { HEADING, FINDING, PARAGRAPH } Part;

static const char *const frames[][3][2] = {
    [STYLE_TEXT] = {{"", ""}, {"* ", ""}, {"", ""}},
    [STYLE_MARKDOWN] = {{"## ", "\n"}, {"- ", "\n"}, {"", "\n"}},
    [STYLE_HTML] = {{"<h2>", "</h2>\n"}, {"<p class=\"finding\">", "</p>\n"}, {"<p>", "</p>\n"}},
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
    Report report = {.output = output, .style = style, .width = output_width(output)};
    if (style == STYLE_HTML)
        print_page_start(&report.text, str_of(title));
    return report;
}

Report report_start_findings(Output *output, const Common *common)
{
    Report report = {.output = output, .findings = writer_open(common, output)};
    writer_columns(report.findings, NAMES(finding_columns));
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
}

__attribute__((format(printf, 3, 0))) static void add_part(Report *report, Part part,
                                                           const char *format, va_list arguments)
{
    if (report->findings)
        return;
    const char *const *frame = frames[report->style][part];
    const size_t width = report->width && report->width < PROSE_WIDTH ? report->width : PROSE_WIDTH;
    Buf words = {0};
    buf_vprintf(&words, format, arguments);
    for (size_t i = 0; i < words.n; i++)
        words.p[i] = (char)(words.p[i] == '\n' ? ' ' : words.p[i]);
    separate(report, part == FINDING);
    if (report->style == STYLE_TEXT) {
        print_wrapped(&report->text, frame[0], buf_str(&words), width);
    } else {
        buf_put(&report->text, frame[0]);
        print_escaped(&report->text, buf_str(&words), report->style);
        buf_put(&report->text, frame[1]);
    }
    if (report->style == STYLE_TEXT && part == HEADING) {
        const size_t length = text_width(buf_str(&words));
        buf_repeat(&report->text, '=', length < width ? length : width);
        buf_char(&report->text, '\n');
    }
    buf_free(&words);
    pass_on(report);
}

void report_heading(Report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_part(report, HEADING, format, arguments);
    va_end(arguments);
}

void report_finding(Report *report, Topic topic, double weight_pct, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (report->findings) {
        const Figure weight = figure_places(weight_pct, 2);
        report->text.n = 0;
        buf_vprintf(&report->text, format, arguments);
        writer_row(report->findings,
                   (const Str[FINDING_COLUMNS]){report->source, str_of(topic.name),
                                                str_of(tone_names[topic.tone]), figure_str(&weight),
                                                buf_str(&report->text)});
        report->text.n = 0;
    } else {
        add_part(report, FINDING, format, arguments);
    }
    va_end(arguments);
}

void report_paragraph(Report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_part(report, PARAGRAPH, format, arguments);
    va_end(arguments);
}

void report_table(Report *report, const Grid *grid)
{
    report_layout(report, grid, (Layout){0});
}

void report_layout(Report *report, const Grid *grid, Layout layout)
{
    if (report->findings)
        return;
    layout.style = report->style;
    layout.width = report->width ? report->width : UNBOUNDED_TABLE_WIDTH;
    separate(report, false);
    print_grid(&report->text, grid, layout);
    pass_on(report);
}
