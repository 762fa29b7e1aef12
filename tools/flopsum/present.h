/* How a subject shows its summary: as a table for programs, or within a report for people. */
#ifndef FLOPSUM_PRESENT_H
#define FLOPSUM_PRESENT_H

#include "tools/flopsum/report.h"
#include "tools/flopsum/subject.h"

/* What stands around any subject's report, and the options that set it. */
typedef struct {
    const char *title, *outline, *page;
    TextList links; /* each is TEXT=PATH */
} Framing;
extern Framing framing;

// clang-format off
#define FRAMING_OPTIONS \
    {"title", 0, "TEXT", set_text, &framing.title, "the report's heading"}, \
    {"link", 0, "TEXT=PATH", set_list, &framing.links, "a link below it; repeatable"}, \
    {"outline", 0, "FILE", set_text, &framing.outline, "also save the report as data, for --page"}, \
    {"page", 0, "JOB", set_text, &framing.page, "for the pipelines: report, verdict, shown, copies or join"}
// clang-format on

/* False for --format csv, jsonl and table, which print the summary table alone. */
bool wants_report(const Request *request);
/* Whether figures may be rounded for reading: everywhere but in CSV and JSON Lines. */
bool for_people(const Request *request);
Report start_report(const Request *request, Output *output);

/* Both apply --tag, --sort, --top and --columns. In a report, only the first rows show unless
 * --top is given, and a line says so. */
void present_table(const Request *request, Output *output, const Grid *grid);
void present_in_report(const Request *request, Report *report, const Grid *grid);
/* The same in two steps, around the use and the closing of a Writer, which `shaping` must outlive.
 */
Writer *present_start(const Request *request, Report *report, size_t rows, Common *shaping);
void present_finish(const Request *request, Report *report, size_t rows, const Common *shaping);

#endif
