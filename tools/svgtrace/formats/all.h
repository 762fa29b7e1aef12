/* The formats that svgtrace reads. Each read() takes a Job. All but Chrome's are short, as they
 * share the reader of tables in delimited.c, or that of SVG in markup.c. */
#ifndef SVGTRACE_FORMATS_ALL_H
#define SVGTRACE_FORMATS_ALL_H

#include "lib/cli/formats.h"
#include "lib/csv/table.h"
#include "lib/io/tags.h"
#include "tools/svgtrace/job.h"

/* The first that recognises an input reads it. */
#define EACH_FORMAT(ROW)  \
    ROW(chrome_format)    \
    ROW(magma_format)     \
    ROW(slate_format)     \
    ROW(pj_dump_format)   \
    ROW(events_format)    \
    ROW(table_format)     \
    ROW(nsys_format)      \
    ROW(rocprofv3_format) \
    ROW(rocprof_format)   \
    ROW(nvprof_format)    \
    ROW(starvz_format)

#define DECLARE_FORMAT(format) extern const Format format;
EACH_FORMAT(DECLARE_FORMAT)

extern const Formats svgtrace_formats;

/* Reports a table in another of these formats above the one that `is_header` finds, where it would
 * pass for a title. */
bool is_first_table(const Input *input, HeaderTest *is_header);

enum { MOST_LAYOUTS = 3 };

/* A trace with a header line. */
typedef struct {
    /* Their fields are SpanFields, and a lane part's text is the word before its cell. The first
     * that fits a header is used. Any but the very first is a companion: see TraceFile. */
    ColumnSpecs layouts[MOST_LAYOUTS];
    /* The rest is optional. */
    const TableKind *kind; /* one of our own tables, in place of layouts */
    const char *unless;    /* a column that rules the format out */
    /* Where a time's unit stands, if not in its column's name. */
    enum { UNIT_IN_NAME, UNIT_NS, UNIT_IN_NEXT_ROW, UNIT_OF_PAJE } unit;
    bool (*is_furniture)(void *job, const Header *header, Str line);
} Dialect;

bool dialect_fits(const Dialect *dialect, const Header *header);
bool dialect_read(const Dialect *dialect, HeaderTest *is_header, Input *input, Job *job);

/* Defines the Format of a file's one Dialect. */
#define DELIMITED_FORMAT(format, name, dialect)                        \
    static bool is_header(const Header *header, const Header *current) \
    {                                                                  \
        (void)current;                                                 \
        return dialect_fits(&(dialect), header);                       \
    }                                                                  \
    static bool recognise(Input *input)                                \
    {                                                                  \
        return table_recognise(input, is_header);                      \
    }                                                                  \
    static bool read_trace(Input *input, void *job)                    \
    {                                                                  \
        return dialect_read(&(dialect), is_header, input, job);        \
    }                                                                  \
    const Format format = {name, recognise, read_trace}

/* What pj_dump and StarVZ share. The files give no unit; StarPU writes milliseconds. */
enum { PAJE_CELLS = 8 }; /* State, container, type, start, end, duration, depth, value */

static inline int paje_places(const Settings *settings)
{
    return settings->paje_places < 0 ? 6 : settings->paje_places;
}

/* Fills in a span's texts from a row of `cells` cells. Its lane then lies in `lane`. */
void paje_state(const Row *row, const BoundField *fields, size_t cells, Span *span, Buf *lane);

/* A tag in the SVG that a tracer wrote. Its texts last for one call. */
typedef struct {
    MarkupTag tag;
    const char *source;
    uint64_t line;
} Markup;

/* Calls `take` for each tag, in order. Reports a file that ends before </svg>. */
bool markup_read(Input *input, bool (*take)(void *job, const Markup *markup), void *job);

/* Whether the input starts as an SVG file does. */
bool markup_is_svg(const Input *input);
/* Appends the trimmed and decoded value. */
bool markup_attribute(const Markup *markup, const char *name, Buf *out);
/* Reports an attribute that is missing or no number. */
bool markup_number(const Markup *markup, const char *name, double *value);
/* Gives the span these times, and commits it; or counts it as a bad event. */
bool markup_deliver(Intake *intake, Span *span, uint64_t line, double start_s, double length_s);

#endif
