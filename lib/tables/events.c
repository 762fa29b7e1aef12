#include "lib/tables/events.h"

#include "lib/base/units.h"

const Str event_columns[EVENT_COLUMNS] = {STR_INIT("lane"), STR_INIT("name"), STR_INIT("class"),
                                          STR_INIT("start_ns"), STR_INIT("end_ns")};

const TableKind events_table = {.name = "events",
                                .needs = {"lane", "start_ns start_us start_ms start_s",
                                          "end_ns end_us end_ms end_s dur_ns dur_us dur_ms dur_s"},
                                .columns = {event_columns, EVENT_COLUMNS},
                                .labels = "name lane class"};
const TableKind events_summary = {.name = "events-summary",
                                  .needs = {"events", "time_s busy_s self_s"},
                                  .columns = {event_columns, EVENT_COLUMNS},
                                  .figures = "events time_s busy_s self_s share_pct mean_s",
                                  .labels = "class name lane"};

static const ColumnSpec specs_of_events[] = {
    {SPAN_LANE, "lane", REQUIRED, ""},     {SPAN_NAME, "name", OPTIONAL, NULL},
    {SPAN_CLASS, "class", OPTIONAL, NULL}, {SPAN_START, "start", REQUIRED | TIMED, NULL},
    {SPAN_END, "end", TIMED, NULL},        {SPAN_DURATION, "dur", TIMED, NULL},
};
const ColumnSpecs event_specs = COLUMN_SPECS(specs_of_events);

Names span_columns_bind(ColumnSpecs specs, Header *header, SpanColumns *columns)
{
    BoundField *fields = columns->fields;
    const Names passed = columns_bind(specs, header->names, fields, SPAN_FIELDS, &header->memory);
    /* Beside start_ns and dur_ns, a plain "end" is some other column. */
    for (SpanField field = SPAN_END; field <= SPAN_DURATION; field++)
        if (fields[field].places < 0 && fields[SPAN_START].places >= 0)
            fields[field].column = NO_COLUMN;
    RowLabels *labels = &columns->labels;
    *labels = (RowLabels){.name = fields[SPAN_NAME].column, .required = true};
    for (SpanField field = SPAN_CLASS; field < SPAN_FIELDS; field++)
        if (fields[field].column != NO_COLUMN)
            labels->others[labels->other_count++] = fields[field].column;
    return passed;
}

void left_out_add(LeftOut *left_out, SpanFault fault, uint64_t count, uint64_t line)
{
    uint64_t *first = &left_out->first_lines[fault];
    left_out->counts[fault] += count;
    *first = line && (!*first || line < *first) ? line : *first;
}

void left_out_merge(LeftOut *into, LeftOut *from)
{
    for (SpanFault fault = 0; fault < SPAN_FAULTS; fault++)
        left_out_add(into, fault, from->counts[fault], from->first_lines[fault]);
    *from = (LeftOut){0};
}

bool left_out_report(const LeftOut *left_out, const char *source, bool any_good)
{
    static const struct {
        const char *noun, *fault;
    } faults[SPAN_FAULTS] = {
        [FAULT_NO_KIND] = {"event", "with no ph to say what kind it is"},
        [FAULT_NO_START] = {"span", "with no start"},
        [FAULT_NO_END] = {"span", "with no end or no duration"},
        [FAULT_NO_BEGINNING] = {"end", "with no beginning"},
        [FAULT_BACKWARDS] = {"span", "whose end is before its start"},
        [FAULT_TOO_LATE] = {"span", "past what 64 bits of nanoseconds hold"},
        [FAULT_LOST_STAMP] = {"span", "with a lost time stamp: at 0, long before all the others"},
        [FAULT_TOTALS] = {"row", "of totals"},
    };
    bool ok = true;
    for (SpanFault fault = 0; fault < SPAN_FAULTS; fault++) {
        if (!left_out->counts[fault])
            continue;
        const Figure spans = figure_counted(left_out->counts[fault], faults[fault].noun);
        const uint64_t line = left_out->first_lines[fault];
        if (any_good)
            warn_at(source, line, "left out %s %s", spans.text, faults[fault].fault);
        else
            ok = fail_at(source, line, "there is no whole event, but %s %s", spans.text,
                         faults[fault].fault);
    }
    return ok;
}

bool time_is_rounded(Str cell)
{
    const size_t upper = str_find(cell, "E+"), lower = str_find(cell, "e+");
    int64_t exponent;
    if (!parse_int64(str_from(cell, (upper < lower ? upper : lower) + 2), &exponent))
        return false;
    return upper < lower ? exponent >= 11 : exponent >= 14 && lower == strlen("1.69584");
}

ALWAYS_INLINE CellState read_time(const Row *row, BoundField time, Wide *ns)
{
    Decimal value;
    const CellState state = row_decimal(row, time.column, &value);
    if (state != CELL_FILLED)
        return state;
    if (value.exponent > 0 && time_is_rounded(row_text(row, time.column)))
        return row_reject(row, time.column,
                          "which a spreadsheet has rounded: give the file that the profiler wrote");
    if (!decimal_scale(value, time.places, ns))
        *ns = (Wide)INT64_MAX + 1;
    return CELL_FILLED;
}

/* A span may be called "total", and stand in the first column. */
static bool is_in_lane(const Row *row, const SpanColumns *columns)
{
    const Str lane = row_text(row, columns->fields[SPAN_LANE].column);
    return columns->labels.name == 0 && lane.n && !is_totals_word(lane);
}

CellState span_read(const Row *row, const SpanColumns *columns, LeftOut *left_out,
                    int64_t *start_ns, int64_t *end_ns)
{
    const BoundField *fields = columns->fields;
    SpanFault fault = FAULT_TOTALS;
    if (row_unless_totals(row, &columns->labels) == CELL_FILLED || is_in_lane(row, columns)) {
        Wide start = 0, end = 0;
        const CellState started = read_time(row, fields[SPAN_START], &start);
        CellState ended = started == CELL_BAD ? CELL_BAD : read_time(row, fields[SPAN_END], &end);
        if (ended == CELL_MISSING) {
            ended = read_time(row, fields[SPAN_DURATION], &end);
            end += start;
        }
        if (ended == CELL_BAD)
            return CELL_BAD;
        *start_ns = (int64_t)start;
        *end_ns = (int64_t)end;
        fault = started != CELL_FILLED ? FAULT_NO_START
                : ended != CELL_FILLED ? FAULT_NO_END
                                       : span_fault(start, end);
    }
    if (!fault)
        return CELL_FILLED;
    if (fault != FAULT_TOTALS && row->line == row->header->unended_line) {
        row_cut_off(row,
                    "the last row has no line end, and no whole event: the file looks cut off");
        return CELL_BAD;
    }
    left_out_add(left_out, fault, 1, row->line);
    return CELL_MISSING;
}

void extent_merge(Extent *into, Extent from)
{
    extent_widen(into, from.first, from.last);
    into->zero_end = from.zero_end > into->zero_end ? from.zero_end : into->zero_end;
    into->zero_count += from.zero_count;
}

/* A span from 0 that has a length may be a long first phase, so it must lie further off. */
bool stamps_are_lost(Extent extent)
{
    const double minute_ns = 60e9, day_ns = 86400e9, far = 100, first = (double)extent.first;
    return extent.zero_count && extent.first <= extent.last &&
           first > (extent.zero_end ? day_ns : minute_ns) &&
           first > far * ((double)extent.last - first);
}

void extent_settle(Extent *extent, bool lost)
{
    if (extent->zero_count && !lost)
        extent_widen(extent, 0, extent->zero_end);
}

const char *class_meaning(Str class)
{
    static const char *const meanings[][2] = {
        {"set set2 set3", " (copy to GPU)"},    {"get get2 get3", " (copy from GPU)"},
        {"setsync", " (wait for copy to GPU)"}, {"getsync", " (wait for copy from GPU)"},
        {"init", " (allocate or fill)"},        {"destroy", " (free memory)"},
        {"comm", " (communication)"},           {"sync", " (wait)"}};
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (str_among(class, meanings[i][0]))
            return meanings[i][1];
    return "";
}
