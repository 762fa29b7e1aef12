/* The reader that all traces with a header line share. A format only says which columns are what.
 */
#ifndef SVGTRACE_SYNTAX_DELIMITED_H
#define SVGTRACE_SYNTAX_DELIMITED_H

#include "tools/svgtrace/formats/all.h"
#include "tools/svgtrace/job.h"

enum { MOST_LAYOUTS = 3 };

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

#endif
