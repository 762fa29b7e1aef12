/* StarVZ's state tables: pj_dump's rows under a header, some with only the first 8 cells. */
#include "tools/svgtrace/formats/all.h"
#include "tools/svgtrace/syntax/delimited.h"
#include "tools/svgtrace/syntax/paje.h"

static bool is_header(const Header *header, const Header *current)
{
    (void)current;
    /* The table of variables has the same columns, but for the depth. */
    return has_column(header, "depth") && has_column(header, "resource_id") &&
           has_column(header, "type") && has_column(header, "start") && has_column(header, "end") &&
           has_column(header, "value");
}

static EventColumns columns_of(const Header *header)
{
    return (EventColumns){
        any_column(header, "value"),
        NO_COLUMN,
        {{any_column(header, "start"), PAJE_PLACES},
         {any_column(header, "end"), PAJE_PLACES},
         {any_column(header, "duration"), PAJE_PLACES}},
        {{"", any_column(header, "resource_id")}, {" ", any_column(header, "type")}}};
}

static void adjust(const Row *row, const EventColumns *columns, Span *span, Buf *lane)
{
    paje_state(row_text(row, columns->lane[0].column), row_text(row, columns->lane[1].column), span,
               lane);
}

static bool recognise(Input *input)
{
    return table_recognise(input, is_header);
}

static bool read_trace(Input *input, void *job)
{
    static const Dialect dialect = {.is_header = is_header,
                                    .columns_of = columns_of,
                                    .adjust = adjust,
                                    .least_cells = PAJE_CELLS,
                                    .paje_unit = true};
    return delimited_read(input, &dialect, job);
}

const Format starvz_format = {"starvz", recognise, read_trace};
