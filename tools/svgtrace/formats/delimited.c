/* The reader that all traces with a header line share. A format only says which columns are what.
 */
#include "lib/base/units.h"
#include "tools/svgtrace/formats/all.h"

typedef struct {
    SpanColumns columns;
    const PassedColumns *passed;
} BoundSpans;

typedef struct {
    const Dialect *dialect;
    Job *job;
    bool has_kernels;
} Delivery;

static const ColumnSpecs *layout_of(const Dialect *dialect, const Header *header)
{
    if (dialect->kind)
        return header->kind == dialect->kind ? &event_specs : NULL;
    for (size_t i = 0; i < MOST_LAYOUTS && dialect->layouts[i].count; i++)
        if (columns_found(dialect->layouts[i], header->names))
            return &dialect->layouts[i];
    return NULL;
}

bool dialect_fits(const Dialect *dialect, const Header *header)
{
    return layout_of(dialect, header) &&
           !(dialect->unless && names_any(header->names, dialect->unless) != NO_COLUMN);
}

static bool bind(void *job, Header *header)
{
    Delivery *delivery = job;
    const Dialect *dialect = delivery->dialect;
    Intake *intake = delivery->job->intake;
    BoundSpans *bound = header->binding;
    const ColumnSpecs *layout = layout_of(dialect, header);
    const Names passed = span_columns_bind(*layout, header, &bound->columns);
    bound->passed = intake_columns(intake, passed, &header->memory);
    delivery->has_kernels |= dialect->kind || layout == dialect->layouts;
    if (dialect->unit == UNIT_OF_PAJE && header->least_cells > PAJE_CELLS)
        header->least_cells = PAJE_CELLS;
    if (dialect->unit == UNIT_OF_PAJE || dialect->unit == UNIT_NS)
        for (SpanField field = SPAN_START; field <= SPAN_DURATION; field++)
            bound->columns.fields[field].places =
                dialect->unit == UNIT_NS ? 0 : paje_places(delivery->job->settings);
    return true;
}

/* True if the row gives the units of the times, and is no event. */
static bool take_units(const Row *row, BoundField *fields)
{
    if (!time_unit_named(row_text(row, fields[SPAN_START].column)))
        return false;
    for (SpanField field = SPAN_START; field <= SPAN_DURATION; field++) {
        const UnitOfTime *unit = time_unit_named(row_text(row, fields[field].column));
        fields[field].places = unit ? unit->places : -1;
    }
    return true;
}

static bool has_units(const BoundField *fields)
{
    for (SpanField field = SPAN_START; field <= SPAN_DURATION; field++)
        if (fields[field].column != NO_COLUMN && fields[field].places < 0)
            return false;
    return true;
}

/* Each part's word and then its cell. rocprofv3 writes an agent as 1 or as "Agent 1", by version.
 */
static inline Str lane_name(const Row *row, const BoundField *fields, Buf *lane)
{
    if (fields[SPAN_LANE_2].column == NO_COLUMN && !*fields[SPAN_LANE].text)
        return row_text(row, fields[SPAN_LANE].column);
    lane->n = 0;
    for (SpanField part = SPAN_LANE; part < SPAN_FIELDS; part++) {
        if (fields[part].column == NO_COLUMN)
            continue;
        const Str cell = row_text(row, fields[part].column);
        buf_put(lane, fields[part].text);
        buf_add(lane, str_from(cell, str_starts(cell, "Agent ") ? strlen("Agent ") : 0));
    }
    return str_trim(buf_str(lane));
}

/* A line from another program shows as a line end in a quoted part of the lane, or as text glued to
 * the figure that ends each of rocprof's rows: "8192srun: error". */
static inline bool is_interrupted(const Dialect *dialect, const Row *row, const Buf *lane)
{
    const Str last =
        dialect->unit == UNIT_NS ? row_text(row, (int)row->header->names.count - 1) : STR("");
    return (lane->n && memchr(lane->p, '\n', lane->n)) ||
           (last.n > strlen("18446744073709551615") && is_digit(*last.p) &&
            memchr(last.p, ':', last.n));
}

static bool take_rows(void *job, const Row *rows, size_t count, size_t worker)
{
    const Delivery *delivery = job;
    const Dialect *dialect = delivery->dialect;
    Intake *intake = delivery->job->intake;
    LeftOut *left_out = intake_left_out(intake, worker);
    BoundSpans *bound = rows->header->binding;
    BoundField *fields = bound->columns.fields;
    Span span = {.detail = STR(""), .passed = bound->passed};
    Buf lane = {0};
    bool timed = has_units(fields), ok = true;
    for (const Row *row = rows; row < rows + count && ok; row++) {
        if (dialect->unit == UNIT_IN_NEXT_ROW && take_units(row, fields)) {
            timed = has_units(fields);
            continue;
        }
        ok = timed ||
             row_fail(row, "the times have no unit: expected s, ms, us or ns above this row");
        const Str first_part = row_text(row, fields[SPAN_LANE].column);
        const CellState state =
            !ok ? CELL_BAD
            : span_is_plain(row, &bound->columns, first_part, &span.start_ns, &span.end_ns)
                ? CELL_FILLED
                : span_read(row, &bound->columns, left_out, &span.start_ns, &span.end_ns);
        ok = state != CELL_BAD;
        if (state != CELL_FILLED)
            continue;
        span.row = row;
        if (dialect->unit == UNIT_OF_PAJE) {
            paje_state(row, fields, row->header->names.count, &span, &lane);
        } else {
            span.lane = lane_name(row, fields, &lane);
            span.name = row_text(row, fields[SPAN_NAME].column);
            span.class = row_text(row, fields[SPAN_CLASS].column);
        }
        if (is_interrupted(dialect, row, &lane))
            ok = row_fail(row,
                          "a message seems to be printed into this row: the file may be damaged");
        else
            intake_add(intake, worker, &span);
    }
    buf_free(&lane);
    return ok;
}

static bool commit(void *job, size_t worker)
{
    const Delivery *delivery = job;
    return intake_commit(delivery->job->intake, worker);
}

bool dialect_read(const Dialect *dialect, HeaderTest *is_header, Input *input, Job *job)
{
    const TableReader reader = {.is_header = is_header,
                                .bind = bind,
                                .binding_size = sizeof(BoundSpans),
                                .rows = take_rows,
                                .in_order = dialect->unit == UNIT_IN_NEXT_ROW,
                                .commit = commit,
                                .is_furniture = dialect->is_furniture};
    Delivery delivery = {dialect, job, false};
    const bool ok = is_first_table(input, is_header) && table_read(input, &reader, &delivery);
    trace_last_file(&job->intake->trace)->companion = !delivery.has_kernels;
    return ok;
}
