#include "lib/tables/events.h"

#include <stdio.h>

const Str event_columns[EVENT_COLUMNS] = {STR_INIT("lane"), STR_INIT("name"), STR_INIT("class"),
                                          STR_INIT("start_ns"), STR_INIT("end_ns")};

const TableKind events_table = {.name = "events",
                                .needs = {"lane", "start_ns start_us start_ms start_s",
                                          "end_ns end_us end_ms end_s dur_ns dur_us dur_ms dur_s"},
                                .columns = {event_columns, EVENT_COLUMNS},
                                .labels = "name lane class"};
const TableKind events_summary = {.name = "events-summary",
                                  .needs = {"events", "time_s busy_s"},
                                  .columns = {event_columns, EVENT_COLUMNS},
                                  .figures = "events time_s busy_s",
                                  .labels = "class name lane"};

static const char *const units[] = {"ns", "us", "ms", "s"};

int time_unit_places(Str unit)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (str_is_fold(unit, units[i]))
            return 3 * (int)i;
    return -1;
}

static TimeColumn time_column(Names names, const char *stem)
{
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        char name[16];
        snprintf(name, sizeof name, "%s_%s", stem, units[i]);
        const int column = names_index(names, name);
        if (column != NO_COLUMN)
            return (TimeColumn){column, 3 * (int)i};
    }
    return (TimeColumn){NO_COLUMN, 0};
}

SpanColumns span_columns(Names names)
{
    return (SpanColumns){time_column(names, "start"), time_column(names, "end"),
                         time_column(names, "dur")};
}

/* A spreadsheet saves a number of 12 or more digits as 1.23457E+11. */
static bool is_rounded(Str cell)
{
    const size_t at = str_find(cell, "E+");
    int64_t exponent;
    return at <= strlen("1.23457") && at < cell.n &&
           parse_int64(str_from(cell, at + 2), &exponent) && exponent >= 11;
}

ALWAYS_INLINE CellState read_time(const Row *row, TimeColumn time, Wide *ns)
{
    Decimal value;
    const CellState state = row_decimal(row, time.column, &value);
    if (state != CELL_FILLED)
        return state;
    if (value.exponent > 0 && is_rounded(row_text(row, time.column)))
        return row_reject(row, time.column,
                          "which a spreadsheet has rounded: give the file that the profiler wrote");
    if (!decimal_scale(value, time.places, ns) || *ns != (int64_t)*ns)
        return row_reject(row, time.column, "which is past what 64 bits of nanoseconds hold");
    return CELL_FILLED;
}

bool span_read(const Row *row, const SpanColumns *columns, int64_t *start_ns, int64_t *end_ns)
{
    Wide start = 0, end = 0;
    CellState state = read_time(row, columns->start, &start);
    if (state != CELL_FILLED)
        return state == CELL_MISSING && row_fail(row, "the event has no start");
    state = read_time(row, columns->end, &end);
    if (state == CELL_MISSING) {
        state = read_time(row, columns->duration, &end);
        end += start;
    }
    if (state != CELL_FILLED)
        return state == CELL_MISSING && row_fail(row, "the event has no end and no duration");
    if (end < start)
        return row_fail(row, "the event ends before it starts");
    if (end > INT64_MAX || end - start > INT64_MAX)
        return row_fail(row, "the event ends past what 64 bits of nanoseconds hold");
    *start_ns = (int64_t)start;
    *end_ns = (int64_t)end;
    return true;
}
