/* What pj_dump and StarVZ share: the states of a Paje trace. */
#ifndef SVGTRACE_SYNTAX_PAJE_H
#define SVGTRACE_SYNTAX_PAJE_H

#include "tools/svgtrace/events/intake.h"

enum { PAJE_CELLS = 8 }; /* State, container, type, start, end, duration, depth, value */

/* The files give no unit; StarPU writes milliseconds. */
static inline int paje_places(const Settings *settings)
{
    return settings->paje_places < 0 ? 6 : settings->paje_places;
}

/* Nothing is quoted, and the tracer's own fields may follow the name. So it runs on to the first
 * number outside brackets: `f<int, 2>(int), 64` is f<int, 2>(int), and `pack, send` stays whole. */
static inline Str paje_name(const Row *row, size_t column, size_t cells)
{
    Str name = csv_raw(row->text, row->starts, column);
    int depth = 0;
    for (size_t next = column + 1, seen = 0; next < cells; next++) {
        for (; seen < name.n; seen++)
            depth += !!memchr("(<[{", name.p[seen], 4) - !!memchr(")>]}", name.p[seen], 4);
        const Str raw = csv_raw(row->text, row->starts, next), cell = csv_unwrap(raw);
        Decimal number;
        if (!cell.n || (depth <= 0 && (decimal_parse(cell, &number) || str_is(cell, "NA"))))
            break;
        name.n = (size_t)(raw.p + raw.n - name.p);
    }
    /* A spreadsheet keeps the space after each comma as part of the next cell. */
    return str_trim(csv_unwrap(name));
}

/* Fills in a span's texts from a row of `cells` cells. Its lane then lies in `lane`. */
static inline void paje_state(const Row *row, const BoundField *fields, size_t cells, Span *span,
                              Buf *lane)
{
    const Str type = str_trim(row_text(row, fields[SPAN_LANE_2].column));
    buf_set(lane, str_trim(row_text(row, fields[SPAN_LANE].column)));
    buf_char(lane, ' ');
    buf_add(lane, str_head(type, type.n - (str_ends(type, " State") ? strlen(" State") : 0)));
    span->lane = buf_str(lane);
    span->name = paje_name(row, (size_t)fields[SPAN_NAME].column,
                           fields[SPAN_NAME].column == PAJE_CELLS - 1 ? cells : 0);
    span->idle = str_is_fold(span->name, "Idle") || str_is_fold(span->name, "Sleeping") ||
                 str_is_fold(span->name, "Overhead") || str_is_fold(span->name, "Scheduling");
    span->class = span->idle ? STR("idle") : STR("");
}

#endif
