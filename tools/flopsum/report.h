/* Report: headings, findings, paragraphs and tables, written once and printed as text, Markdown or
 * a self-contained HTML page. Everything is escaped, so it may quote input. */
#ifndef FLOPSUM_REPORT_H
#define FLOPSUM_REPORT_H

#include "lib/output.h"
#include "lib/print.h"

typedef struct {
    Output *output; /* the caller's */
    Style style;
    size_t width;
    /* The rest is private. */
    Buf text;
    bool started, after_finding;
} Report;

Report report_start(Output *output, Style style, const char *title);
void report_finish(Report *report);

void report_heading(Report *report, const char *format, ...) PRINTF_LIKE(2);
/* One sentence or two that a reader must not miss, and that make sense alone. In Markdown it is one
 * line that starts "- ", and in HTML one that starts <p class="finding">. */
void report_finding(Report *report, const char *format, ...) PRINTF_LIKE(2);
void report_paragraph(Report *report, const char *format, ...) PRINTF_LIKE(2);
/* Leaves out columns that are empty in every row. Titles may hold spaces. */
void report_table(Report *report, const Grid *grid);
/* The same under another layout, whose style and width the report sets. */
void report_layout(Report *report, const Grid *grid, Layout layout);

#endif
