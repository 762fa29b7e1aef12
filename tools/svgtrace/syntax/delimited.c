#include "tools/svgtrace/syntax/delimited.h"

#include "tools/svgtrace/formats/all.h"

typedef struct {
    EventColumns columns;
    const Carry *carry;
} Binding;

typedef struct {
    _Alignas(CACHE_LINE) Buf lane;
    Str *others;
    Figure *figures;
    size_t capacity, figure_capacity;
} Desk;

typedef struct {
    const Dialect *dialect;
    Job *job;
    Desk *desks;
} Delivery;

int any_column(const Header *header, const char *names)
{
    int column = NO_COLUMN;
    for (Str rest = str_of(names); rest.n && column == NO_COLUMN;)
        column = names_find(header->names, str_word(&rest));
    return column;
}

static bool bind(void *job, Header *header)
{
    const Delivery *delivery = job;
    Binding *binding = header->binding;
    EventColumns *columns = &binding->columns;
    SpanColumns *times = &columns->times;
    *columns = delivery->dialect->columns_of(header);
    if (delivery->dialect->least_cells && delivery->dialect->least_cells < header->least_cells)
        header->least_cells = delivery->dialect->least_cells;
    if (delivery->dialect->paje_unit && delivery->job->settings->paje_places >= 0)
        times->start.places = times->end.places = times->duration.places =
            delivery->job->settings->paje_places;
    const int own[] = {columns->name,     columns->class,         times->start.column,
                       times->end.column, times->duration.column, any_column(header, "lane")};
    bool *used = arena_allocate(&header->memory, header->names.count);
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (own[i] != NO_COLUMN)
            used[own[i]] = true;
    binding->carry = intake_columns(delivery->job->intake, header->names, used, &header->memory);
    return true;
}

/* The other cells, with numbers spelt as C does, whatever saved the file. */
static const Str *other_cells(Desk *desk, const Row *row, const Carry *carry)
{
    const Header *header = row->header;
    RESERVE(desk->others, desk->capacity, header->names.count);
    RESERVE(desk->figures, desk->figure_capacity, header->names.count);
    for (size_t i = 0; i < header->names.count; i++) {
        Str cell = carry->targets[i] == NO_COLUMN ? STR("") : row_text(row, (int)i);
        if (cell.n && header->marks.comma == READS_DECIMAL &&
            !column_is_text(header->names.name[i]) &&
            number_respell(cell, header->marks, &desk->figures[i]) == SPELT_NUMBER)
            cell = figure_str(&desk->figures[i]);
        desk->others[i] = cell;
    }
    return desk->others;
}

static inline Str lane_name(const Row *row, const LanePart *parts, Buf *lane)
{
    if (!parts[1].word && !*parts[0].word)
        return row_text(row, parts[0].column);
    lane->n = 0;
    for (size_t i = 0; i < LANE_PARTS && parts[i].word; i++) {
        buf_put(lane, parts[i].word);
        buf_add(lane, row_text(row, parts[i].column));
    }
    return buf_str(lane);
}

/* For a row without a name. A spreadsheet's sum of the times would pass for a long event. */
static bool is_total(const Row *row, const EventColumns *columns)
{
    const Str first = row_text(row, 0);
    return !row_text(row, columns->lane[0].column).n || str_is_fold(first, "total") ||
           str_is_fold(first, "sum");
}

static bool take_rows(void *job, const Row *rows, size_t count, size_t worker)
{
    const Delivery *delivery = job;
    const Dialect *dialect = delivery->dialect;
    Desk *desk = &delivery->desks[worker];
    Binding *binding = rows->header->binding;
    const EventColumns *columns = &binding->columns;
    Span span = {.detail = STR(""), .carry = binding->carry};
    for (const Row *row = rows; row < rows + count; row++) {
        if (dialect->take_units && dialect->take_units(row, &binding->columns))
            continue;
        if (columns->times.start.places < 0 || columns->times.duration.places < 0 ||
            columns->times.end.places < 0)
            return row_fail(row, "the times have no unit: expected s, ms, us or ns above this row");
        if (!span_read(row, &columns->times, &span.start_ns, &span.end_ns))
            return false;
        span.lane = lane_name(row, columns->lane, &desk->lane);
        span.name = row_text(row, columns->name);
        span.class = row_text(row, columns->class);
        if (!span.name.n && is_total(row, columns))
            return row_fail(row, "the row looks like a total, not an event: delete it");
        if (span.carry)
            span.others = other_cells(desk, row, span.carry);
        if (dialect->adjust)
            dialect->adjust(row, columns, &span, &desk->lane);
        intake_add(delivery->job->intake, worker, &span);
    }
    return true;
}

static bool commit(void *job, size_t worker)
{
    const Delivery *delivery = job;
    return intake_commit(delivery->job->intake, worker);
}

bool delimited_read(Input *input, const Dialect *dialect, Job *job)
{
    const TableReader reader = {.is_header = dialect->is_header,
                                .bind = bind,
                                .binding_size = sizeof(Binding),
                                .rows = take_rows,
                                .in_order = dialect->take_units != NULL,
                                .commit = commit,
                                .is_furniture = dialect->is_furniture};
    Delivery delivery = {dialect, job, allocate_aligned(thread_count(), sizeof(Desk))};
    const bool ok =
        is_first_table(input, dialect->is_header) && table_read(input, &reader, &delivery);
    for (size_t i = 0; i < thread_count(); i++) {
        buf_free(&delivery.desks[i].lane);
        free(delivery.desks[i].others);
        free(delivery.desks[i].figures);
    }
    free(delivery.desks);
    return ok;
}
