/* What pj_dump and StarVZ share: the states of a Paje trace. */
#ifndef SVGTRACE_SYNTAX_PAJE_H
#define SVGTRACE_SYNTAX_PAJE_H

#include "tools/svgtrace/events/span.h"

enum {
    PAJE_CELLS = 8,  /* State, container, type, start, end, duration, depth, value */
    PAJE_PLACES = 6, /* the files give no unit; StarPU writes milliseconds */
};

/* Completes a span that has its name. Its lane then lies in `lane`. */
static inline void paje_state(Str container, Str type, Span *span, Buf *lane)
{
    /* A spreadsheet keeps the space after each comma as part of the next cell. */
    span->name = str_trim(span->name);
    type = str_trim(type);
    buf_set(lane, str_trim(container));
    buf_char(lane, ' ');
    buf_add(lane, str_head(type, type.n - (str_ends(type, " State") ? strlen(" State") : 0)));
    span->lane = buf_str(lane);
    span->idle = str_is_fold(span->name, "Idle") || str_is_fold(span->name, "Sleeping") ||
                 str_is_fold(span->name, "Overhead") || str_is_fold(span->name, "Scheduling");
    span->class = span->idle ? STR("idle") : STR("");
}

#endif
