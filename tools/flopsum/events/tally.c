#include "tools/flopsum/events/events.h"

typedef struct {
    KeyColumns key, kind;
    SpanColumns span;
    SummaryPlaces places;
    RowLabels labels;
    int lane, source;
} EventsBinding;

static const Request *request;
static bool wants_devices, wants_names;

static void prepare(Request *given)
{
    request = given;
    wants_names = wants_devices || (wants_report(request) && !request->baseline.count);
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
    const BoundField *fields = binding->span.fields;
    const int naming[] = {fields[SPAN_NAME].column, fields[SPAN_CLASS].column,
                          names_index(names, "cat")};
    const size_t lead = wants_names ? COUNT_OF(naming) : 0, count = lead + grouping->count;
    binding->kind = (KeyColumns){arena_allocate(&header->memory, count * sizeof(KeyColumn)), count};
    for (size_t i = 0; i < count; i++)
        binding->kind.columns[i] =
            i < lead
                ? (KeyColumn){.place.index = naming[i], .fallback = NO_COLUMN, .otherwise = STR("")}
                : binding->key.columns[i - lead];
    return !wants_devices || header->kind != &events_summary ||
           fail_as(REASON_EMPTY, header->source, 0,
                   "a summary has no starts and ends: give --devices the events themselves");
}

static Portion *own_portion(EventsTally *tally, const char *source)
{
    if (!tally->portions) {
        tally->portions = allocate_aligned(1, sizeof(Portion));
        *tally->portions = (Portion){.file = tally->tally.file,
                                     .source = source,
                                     .lanes = {.size = sizeof(SpanList)},
                                     .sums = {.size = sizeof(KindSums)},
                                     .has_names = wants_names,
                                     .extent = EMPTY_EXTENT};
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
    uint32_t lanes[ROW_BATCH], kinds[ROW_BATCH];
    size_t count = 0;
    const SpanColumns columns = binding->span; /* a copy stays in registers */
    for (size_t i = 0; i < all_count; i++) {
        const Row row = rows[count] = all[i];
        const Str lane = lane_names[count] = row_text(&row, columns.fields[SPAN_LANE].column);
        const CellState state =
            span_is_plain(&row, &columns, lane, &spans[count].start, &spans[count].end)
                ? CELL_FILLED
                : span_read(&all[i], &binding->span, &portion->left_out, &spans[count].start,
                            &spans[count].end);
        if (state == CELL_BAD)
            return false;
        count += state == CELL_FILLED;
    }
    if (!count)
        return true;
    groups_of_rows(&portion->sums, binding->kind, rows, count, kinds);
    groups_ids(&portion->lanes, lane_names, count, lanes);
    KindSums *const sums = groups_totals(&portion->sums, 0);
    SpanList *const lists = groups_totals(&portion->lanes, 0);
    Extent extent = portion->extent;
    for (size_t i = 0; i < count; i++) {
        const Interval span = {spans[i].start, spans[i].end, (uint32_t)rows[i].line, kinds[i]};
        KindSums *sum = &sums[span.mark];
        sum->carries +=
            __builtin_add_overflow(sum->time, (uint64_t)(span.end - span.start), &sum->time);
        sum->events++;
        extent_add(&extent, span.start, span.end);
        spans_add(&lists[lanes[i]], span, &portion->memory);
    }
    portion->extent = extent;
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

static bool absorb(Tally *into, Tally *from)
{
    EventsTally *sum = (EventsTally *)into, *part = (EventsTally *)from;
    for (Portion *portion; (portion = part->portions); sum->portions = portion) {
        part->portions = portion->next;
        portion->next = sum->portions;
    }
    sum->summarised.size = sizeof(size_t);
    sum->devices.size = device_columns.size;
    return summary_merge(&events_columns, &into->groups, &from->groups) &&
           summary_merge(&device_columns, &sum->devices, &part->devices) &&
           groups_merge(&sum->summarised, &part->summarised, add_counts, NULL);
}

static void release(struct Tally *any)
{
    EventsTally *tally = (EventsTally *)any;
    for (Portion *portion; (portion = tally->portions); free(portion)) {
        tally->portions = portion->next;
        groups_free(&portion->lanes);
        groups_free(&portion->sums);
        arena_free(&portion->memory);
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
