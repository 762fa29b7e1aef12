/* Report: headings, findings, paragraphs and tables, written once and printed as text, Markdown or
 * a self-contained HTML page. Everything is escaped, so it may quote input. */
#ifndef FLOPSUM_REPORT_H
#define FLOPSUM_REPORT_H

#include "lib/cli/writer.h"
#include "lib/tables/findings.h"
#include "tools/flopsum/subject.h"

typedef struct {
    Output *output; /* the caller's */
    Style style;
    size_t width;
    Str source;   /* the input that the findings to come are about */
    size_t level; /* of the headings to come: 1 for a title, 2 at first, at most 4 */
    Buf text;     /* markup that is added here goes out, as it is, before the next part */
    /* Optional. Gets each part as a CSV record, from which a page can show the report again:
     *   heading,TEXT    paragraph,TEXT    finding,TEXT,TOPIC,TONE,WEIGHT
     *   table,COLUMN,...  and then  row,CELL,...    verbatim,LINES */
    Output *outline;
    /* The rest is private. */
    Writer *findings; /* for --findings, which prints nothing else */
    bool started, after_finding;
} Report;

/* What stands around any subject's report. */
typedef struct {
    const char *title, *outline, *page;
    TextList links; /* each is TEXT=PATH */
} Framing;
extern Framing framing;

/* False for --format csv, jsonl and table, which print the summary table alone. */
bool wants_report(const Request *request);
/* Whether figures may be rounded for reading: everywhere but in CSV and JSON Lines. */
bool for_people(const Request *request);

Report report_start(Output *output, Style style, const char *title);
/* A subject's report: framed, in the --format asked for, or as the table of --findings. */
Report start_report(const Request *request, Output *output);
/* Also closes the outline. */
void report_finish(Report *report);

void report_heading(Report *report, const char *format, ...) PRINTF_LIKE(2);

/* What findings are grouped by. The name is a heading for people, such as "Possible gain". */
typedef struct {
    const char *name;
    Tone tone;
} Topic;

/* One sentence or two that a reader must not miss, and that make sense alone. `weight_pct` is what
 * is at stake: see findings.h. */
void report_finding(Report *report, Topic topic, double weight_pct, const char *format, ...)
    PRINTF_LIKE(4);
void report_paragraph(Report *report, const char *format, ...) PRINTF_LIKE(2);
/* Leaves out columns that are empty in every row. Titles may hold spaces. */
void report_table(Report *report, const Grid *grid);
/* These two apply --tag, --sort, --top and --columns. In a report, only the first rows show unless
 * --top is given, and a line says so. */
void present_table(const Request *request, Output *output, const Grid *grid);
void present_in_report(const Request *request, Report *report, const Grid *grid);
/* The same for any `rows` rows, of which `most` show (0: the usual number). `fill` gives them to
 * the writer; those past `top`, unless that is negative, will not show. */
typedef void FillTable(Writer *writer, int64_t top, const void *job);
void present_rows(const Request *request, Report *report, size_t rows, size_t most, FillTable *fill,
                  const void *job);
/* Lines that keep their spacing. */
void report_verbatim(Report *report, Str lines);

typedef struct {
    Str text, path; /* a path is relative to the page; a link with none is left out */
} Link;
void report_links(Report *report, const Link *links, size_t count);
/* Appends one link in `style`. */
void add_link(Buf *out, Link link, Style style);

#endif
