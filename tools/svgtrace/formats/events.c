/* The events table: lane, name, class, start_ns, end_ns, with times in any unit. */
#include "tools/svgtrace/formats/all.h"
#include "tools/svgtrace/syntax/delimited.h"

static bool is_header(const Header *header, const Header *current)
{
    (void)current;
    return header->kind == &events_table;
}

static EventColumns columns_of(const Header *header)
{
    return (EventColumns){any_column(header, "name"),
                          any_column(header, "class"),
                          span_columns(header->names),
                          {{"", any_column(header, "lane")}}};
}

static bool recognise(Input *input)
{
    return table_recognise(input, is_header);
}

static bool read_trace(Input *input, void *job)
{
    static const Dialect dialect = {.is_header = is_header, .columns_of = columns_of};
    intake_share_lanes(((Job *)job)->intake);
    return delimited_read(input, &dialect, job);
}

const Format events_format = {"events", recognise, read_trace};
