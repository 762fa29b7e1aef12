/* rocprofv3's kernel, memory-copy and API traces. */
#include "tools/svgtrace/formats/all.h"
#include "tools/svgtrace/syntax/delimited.h"

static bool is_header(const Header *header, const Header *current)
{
    (void)current;
    /* A table of counters repeats each dispatch, once for each counter. */
    return !has_column(header, "counter_name") && has_column(header, "start_timestamp") &&
           has_column(header, "end_timestamp") &&
           has_column(header, "agent_id source_agent_id thread_id") &&
           has_column(header, "kernel_name direction function operation");
}

static EventColumns columns_of(const Header *header)
{
    EventColumns columns = {any_column(header, "kernel_name direction function operation"),
                            NO_COLUMN,
                            {{any_column(header, "start_timestamp"), 0},
                             {any_column(header, "end_timestamp"), 0},
                             {NO_COLUMN, 0}},
                            {{"Process ", any_column(header, "process_id")},
                             {" thread ", any_column(header, "thread_id")}}};
    const LanePart stream = {has_column(header, "stream_id") ? " stream " : NULL,
                             any_column(header, "stream_id")};
    if (has_column(header, "source_agent_id")) {
        columns.lane[0] = (LanePart){"Copy from agent ", any_column(header, "source_agent_id")};
        columns.lane[1] = (LanePart){" to agent ", any_column(header, "destination_agent_id")};
        columns.lane[2] = stream;
    } else if (has_column(header, "agent_id")) {
        columns.lane[0] = (LanePart){"Agent ", any_column(header, "agent_id")};
        columns.lane[1] = (LanePart){" queue ", any_column(header, "queue_id")};
        if (stream.word || !has_column(header, "queue_id"))
            columns.lane[1] = stream;
    }
    return columns;
}

/* An agent is written as 1 or as "Agent 1", by version. */
static void adjust(const Row *row, const EventColumns *columns, Span *span, Buf *lane)
{
    lane->n = 0;
    for (size_t i = 0; i < LANE_PARTS && columns->lane[i].word; i++) {
        Str cell = row_text(row, columns->lane[i].column);
        buf_put(lane, columns->lane[i].word);
        buf_add(lane, str_from(cell, str_starts_fold(cell, "agent ") ? strlen("agent ") : 0));
    }
    span->lane = buf_str(lane);
}

static bool recognise(Input *input)
{
    return table_recognise(input, is_header);
}

static bool read_trace(Input *input, void *job)
{
    static const Dialect dialect = {
        .is_header = is_header, .columns_of = columns_of, .adjust = adjust};
    return delimited_read(input, &dialect, job);
}

const Format rocprofv3_format = {"rocprofv3", recognise, read_trace};
