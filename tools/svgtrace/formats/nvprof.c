/* nvprof --print-gpu-trace --csv. The row under the header holds each column's unit. */
#include "tools/svgtrace/formats/all.h"
#include "tools/svgtrace/syntax/delimited.h"
#include "tools/svgtrace/syntax/times.h"

static bool is_header(const Header *header, const Header *current)
{
    (void)current;
    return has_column(header, "start") && has_column(header, "duration") &&
           has_column(header, "device") && has_column(header, "stream") &&
           has_column(header, "name");
}

static EventColumns columns_of(const Header *header)
{
    return (EventColumns){
        any_column(header, "name"),
        NO_COLUMN,
        {{any_column(header, "start"), -1}, {NO_COLUMN, 0}, {any_column(header, "duration"), -1}},
        {{"", any_column(header, "device")}, {" stream ", any_column(header, "stream")}}};
}

static bool take_units(const Row *row, EventColumns *columns)
{
    const int start = unit_places(row_text(row, columns->times.start.column));
    if (start < 0)
        return false;
    columns->times.start.places = start;
    columns->times.duration.places = unit_places(row_text(row, columns->times.duration.column));
    return true;
}

/* The profiler's own lines start with ==, and the program's output can be mixed in. That has few
 * commas, and a space after them. */
static bool is_furniture(void *job, const Header *header, Str line)
{
    enum { IN_A_TABLE = 2 };
    (void)job;
    size_t separators = 0, tight = 0;
    for (size_t i = 0; i < line.n; i++) {
        separators += line.p[i] == header->separator;
        tight += line.p[i] == header->separator && i + 1 < line.n && line.p[i + 1] != ' ' &&
                 !(i && is_digit(line.p[i - 1]) && is_digit(line.p[i + 1]));
    }
    return str_starts(line, "==") || (line.n && !is_digit(*line.p) && tight < IN_A_TABLE &&
                                      separators < header->names.count / 2);
}

static bool recognise(Input *input)
{
    return table_recognise(input, is_header);
}

static bool read_trace(Input *input, void *job)
{
    static const Dialect dialect = {.is_header = is_header,
                                    .columns_of = columns_of,
                                    .take_units = take_units,
                                    .is_furniture = is_furniture};
    return delimited_read(input, &dialect, job);
}

const Format nvprof_format = {"nvprof", recognise, read_trace};
