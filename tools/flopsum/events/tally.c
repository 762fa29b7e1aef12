#include "tools/flopsum/events/events.h"

typedef struct {
    KeyColumns key;
    SpanColumns span;
    SummaryPlaces places;
    RowLabels labels;
    int category, lane, source;
} EventsBinding;

static const Request *request;
static bool wants_devices, wants_kinds;

static void prepare(Request *given)
{
    request = given;
    wants_kinds = wants_devices || (wants_report(request) && !request->baseline.count);
    if (wants_devices && (request->by || request->total || request->baseline.count))
        die("--devices has a row for each GPU: leave out --by, --total and --baseline");
    if (wants_devices)
        given->grouping.count = 0;
}

static bool find_columns(Header *header)
{
    const Grouping *grouping = &request->grouping;
    const Names names = header->names;
    const bool of_devices = header->kind == &devices_table;
    EventsBinding *binding = header->binding;
    *binding = (EventsBinding){
        .key = grouping_bind(grouping, header),
        .places = summary_places(of_devices ? &device_columns : &events_columns, names),
        .labels = row_labels(header->kind, names),
        .category = names_index(names, "cat"),
        .lane = names_index(names, "lane"),
        .source = names_index(names, "source")};
    span_columns_bind(event_specs, header, &binding->span);
    /* An event with no class is a class of its own name. */
    for (size_t i = 0; i < grouping->count; i++) {
        if (str_is(grouping->columns[i].name, "class")) {
            binding->key.columns[i].fallback = names_index(names, "name");
            grouping->columns[i].found = true;
        }
    }
    return !wants_devices || header->kind != &events_summary ||
           fail_as(REASON_EMPTY, header->source, 0,
                   "a summary has no starts and ends: give --devices the events themselves");
}

static uint32_t kind_number(Portion *portion, Str name, Str class, Str category, uint32_t group)
{
    Groups *kinds = &portion->kinds;
    const size_t known = groups_count(kinds);
    buf_set(&kinds->batch, (Str){(const char *)&group, sizeof group});
    key_add(&kinds->batch, name);
    key_add(&kinds->batch, class);
    key_add(&kinds->batch, category);
    const uint32_t id = groups_id(kinds, buf_str(&kinds->batch));
    if (id == known) {
        Str key = str_from(groups_key(kinds, id), sizeof group);
        name = key_take(&key);
        *(SpanKind *)groups_totals(kinds, id) =
            (SpanKind){name.n ? name : key_take(&key), gpu_activity(name, class, category), group};
    }
    return id;
}

static Portion *own_portion(EventsTally *tally, const char *source)
{
    if (!tally->portions) {
        tally->portions = allocate_aligned(1, sizeof(Portion));
        *tally->portions = (Portion){.file = tally->tally.file,
                                     .source = source,
                                     .lanes = {.size = sizeof(SpanList)},
                                     .kinds = {.size = sizeof(SpanKind)},
                                     .first = INT64_MAX,
                                     .last = INT64_MIN,
                                     .zero_end = -1};
    }
    return tally->portions;
}

SCAN_HOT static bool add_spans(EventsTally *tally, const Row *all, size_t all_count)
{
    const EventsBinding *binding = all->header->binding;
    Portion *portion = own_portion(tally, all->header->source);
    Row rows[ROW_BATCH];
    Interval spans[ROW_BATCH];
    Str lane_names[ROW_BATCH];
    uint32_t lanes[ROW_BATCH], marks[ROW_BATCH];
    size_t count = 0;
    for (const Row *row = all; row < all + all_count; row++) {
        const CellState state = span_read(row, &binding->span, &portion->left_out,
                                          &spans[count].start, &spans[count].end);
        if (state == CELL_BAD)
            return false;
        rows[count] = *row;
        lane_names[count] = row_text(row, binding->lane);
        count += state == CELL_FILLED;
    }
    groups_of_rows(&tally->tally.groups, binding->key, rows, count, marks);
    groups_ids(&portion->lanes, lane_names, count, lanes);
    for (size_t i = 0; i < count; i++) {
        EventTotals *totals = groups_totals(&tally->tally.groups, marks[i]);
        totals->events++;
        totals->time += spans[i].end - spans[i].start;
        totals->marks |= FROM_SPANS;
    }
    for (size_t i = 0; wants_kinds && i < count; i++)
        marks[i] = kind_number(portion, row_text(&rows[i], binding->span.fields[SPAN_NAME].column),
                               row_text(&rows[i], binding->span.fields[SPAN_CLASS].column),
                               row_text(&rows[i], binding->category), marks[i]);
    for (size_t i = 0; i < count; i++) {
        const int64_t start = spans[i].start, end = spans[i].end;
        int64_t *latest = start ? &portion->last : &portion->zero_end;
        *latest = end > *latest ? end : *latest;
        portion->first = start && start < portion->first ? start : portion->first;
        spans_add(groups_totals(&portion->lanes, lanes[i]),
                  (Interval){start, end, (uint32_t)rows[i].line, marks[i]}, &portion->memory);
    }
    return true;
}

static bool add_summary(EventsTally *tally, const Row *row, Buf *key)
{
    const EventsBinding *binding = row->header->binding;
    Groups *groups = &tally->tally.groups;
    EventTotals part;
    if (!totals_read(&events_columns, &binding->places, row, &part))
        return false;
    part.busy -= part.time;
    part.self = part.marks & MARK(SELF_S) ? 0 : part.self - part.time;
    key_add(key, row_text(row, binding->lane));
    const size_t lane_size = key->n;
    key_of_row(key, binding->key, row, &groups->scratch);
    tally->summarised.size = sizeof(size_t);
    *(size_t *)groups_at(&tally->summarised, buf_str(key)) += part.events > 0;
    part.marks |= !part.events ? 0 : binding->lane == NO_COLUMN ? WITHOUT_LANE : WITH_LANE;
    return totals_merge(&events_columns, groups_at(groups, str_from(buf_str(key), lane_size)),
                        &part);
}

static bool add_device(EventsTally *tally, const Row *row, Buf *name)
{
    const EventsBinding *binding = row->header->binding;
    const Str source = row_text(row, binding->source);
    buf_add(name, row_text(row, binding->labels.name));
    if (source.n || request->common.file_count > 1)
        buf_printf(name, " (%.*s)", STR_ARG(source.n ? source : str_of(row->header->source)));
    return devices_add_row(&tally->devices, &binding->places, row, buf_str(name));
}

static bool add_rows(struct Tally *any, const Row *rows, size_t count)
{
    EventsTally *tally = (EventsTally *)any;
    const Header *header = rows->header;
    if (header->kind == &events_table)
        return add_spans(tally, rows, count);
    Buf key = {0};
    bool ok = true;
    for (const Row *row = rows; row < rows + count && ok; row++, key.n = 0) {
        const CellState state =
            row_unless_totals(row, &((const EventsBinding *)header->binding)->labels);
        ok = state == CELL_MISSING ||
             (state == CELL_FILLED &&
              (header->kind == &devices_table ? add_device : add_summary)(tally, row, &key));
    }
    buf_free(&key);
    return ok;
}

static bool add_counts(void *into, void *from)
{
    *(size_t *)into += *(const size_t *)from;
    return true;
}

void portion_number(Portion *portion, size_t group_count)
{
    if (portion->groups)
        return;
    portion->mark_count = wants_kinds ? groups_count(&portion->kinds) : group_count;
    portion->groups = allocate(portion->mark_count, sizeof *portion->groups);
    for (uint32_t i = 0; i < portion->mark_count; i++)
        portion->groups[i] =
            wants_kinds ? ((const SpanKind *)groups_totals(&portion->kinds, i))->group : i;
}

static bool absorb(struct Tally *into, struct Tally *from)
{
    EventsTally *sum = (EventsTally *)into, *part = (EventsTally *)from;
    uint32_t *ids = allocate(groups_count(&from->groups), sizeof *ids);
    sum->summarised.size = sizeof(size_t);
    sum->devices.size = device_columns.size;
    const bool ok = summary_merge(&events_columns, &into->groups, &from->groups, ids) &&
                    summary_merge(&device_columns, &sum->devices, &part->devices, NULL) &&
                    groups_merge(&sum->summarised, &part->summarised, add_counts, NULL);
    for (Portion *portion; (portion = part->portions); sum->portions = portion) {
        portion_number(portion, groups_count(&from->groups));
        for (size_t i = 0; i < portion->mark_count; i++)
            portion->groups[i] = ids[portion->groups[i]];
        part->portions = portion->next;
        portion->next = sum->portions;
    }
    free(ids);
    return ok;
}

static void release(struct Tally *any)
{
    EventsTally *tally = (EventsTally *)any;
    for (Portion *portion; (portion = tally->portions); free(portion)) {
        tally->portions = portion->next;
        groups_free(&portion->lanes);
        groups_free(&portion->kinds);
        arena_free(&portion->memory);
        free(portion->groups);
    }
    for (size_t i = 0; i < groups_count(&tally->lanes); i++) {
        Lane *lane = groups_totals(&tally->lanes, i);
        free(lane->lists);
        arena_free(&lane->memory);
    }
    groups_free(&tally->lanes);
    groups_free(&tally->summarised);
    groups_free(&tally->devices);
}

static void answer(struct Tally *tally, struct Tally *baseline, Output *output)
{
    events_answer(request, wants_devices, (EventsTally *)tally, (EventsTally *)baseline, output);
}

static const Option options[] = {
    {"devices", 0, NULL, set_flag, &wants_devices, "each GPU's idle, compute and transfer time"}};

const Subject events_subject = {
    .name = "events",
    .kinds = {&events_table, &events_summary, &devices_table},
    .options = options,
    .option_count = COUNT_OF(options),
    .default_by = "class",
    .binding_size = sizeof(EventsBinding),
    .tally_size = sizeof(EventsTally),
    .totals_size = sizeof(EventTotals),
    .prepare = prepare,
    .find_columns = find_columns,
    .add_rows = add_rows,
    .absorb = absorb,
    .release = release,
    .answer = answer,
};
