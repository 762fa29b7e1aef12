/* The reader that all traces with a header line share. A format says which columns are what. */
#ifndef SVGTRACE_SYNTAX_DELIMITED_H
#define SVGTRACE_SYNTAX_DELIMITED_H

#include "lib/csv/table.h"
#include "lib/tables/events.h"
#include "tools/svgtrace/job.h"

enum { LANE_PARTS = 3 };

/* A lane's name is each part's word and then its cell: "GPU " 0 " queue " 2. */
typedef struct {
    const char *word;
    int column;
} LanePart;

typedef struct {
    int name, class;
    SpanColumns times;
    LanePart lane[LANE_PARTS]; /* ends at a NULL word */
} EventColumns;

typedef struct {
    HeaderTest *is_header;
    EventColumns (*columns_of)(const Header *header);
    /* The rest is optional. `adjust` has the last word on each span; its lane lies in `lane`. */
    void (*adjust)(const Row *row, const EventColumns *columns, Span *span, Buf *lane);
    /* True if the row gives the columns' units and is no event. Rows then arrive in order. */
    bool (*take_units)(const Row *row, EventColumns *columns);
    bool (*is_furniture)(void *job, const Header *header, Str line);
    size_t least_cells; /* rows may be this short */
    bool paje_unit;     /* times are in the unit of --time-unit */
} Dialect;

bool delimited_read(Input *input, const Dialect *dialect, Job *job);

/* The first of these space-separated columns that is there, or NO_COLUMN. */
int any_column(const Header *header, const char *names);

static inline bool has_column(const Header *header, const char *names)
{
    return any_column(header, names) != NO_COLUMN;
}

#endif
