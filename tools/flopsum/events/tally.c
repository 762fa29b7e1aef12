#include "lib/tables/events.h"
#include "lib/tables/totals.h"
#include "tools/flopsum/events/events.h"

typedef struct {
    KeyColumns key;
    SpanColumns span;
    int lane, name, events, time, busy;
    RowLabels labels;
} Binding;

static Plan *plan_events(const Request *request)
{
    EventsPlan *plan = allocate(1, sizeof *plan);
    *plan = (EventsPlan){request, grouping_requested(request, "class")};
    return plan;
}

static Tally *start(Plan *plan, size_t file)
{
    (void)plan, (void)file;
    EventsTally *tally = allocate(1, sizeof *tally);
    *tally = (EventsTally){
        {.size = sizeof(EventTotals)}, {.size = sizeof(Lane)}, false, INT64_MAX, INT64_MIN};
    return tally;
}

static bool bind(Plan *plan, Header *header)
{
    const Grouping *grouping = &((EventsPlan *)plan)->grouping;
    const Names names = header->names;
    Binding *binding = header->binding;
    *binding = (Binding){grouping_bind(grouping, header), span_columns(names),
                         names_index(names, "lane"),      names_index(names, "name"),
                         names_index(names, "events"),    names_index(names, "time_s"),
                         names_index(names, "busy_s"),    row_labels(header->kind, names)};
    /* An event with no class is a class of its own name. */
    for (size_t i = 0; i < grouping->count; i++) {
        if (str_is(grouping->columns[i].name, "class")) {
            binding->key.columns[i].fallback = binding->name;
            grouping->columns[i].found = true;
        }
    }
    return true;
}

static bool merge_totals(void *into, void *from)
{
    EventTotals *sum = into;
    const EventTotals *part = from;
    sum->rows += part->rows;
    sum->laneless |= part->laneless;
    sum->busy_unknown |= part->busy_unknown;
    return add_checked(&sum->events, part->events, "events") &&
           add_checked(&sum->time, part->time, "time_s") &&
           add_checked(&sum->busy, part->busy, "busy_s");
}

static bool add_summary(EventsTally *tally, const Row *row, uint32_t group)
{
    const Binding *binding = row->header->binding;
    EventTotals part = {.laneless = binding->lane == NO_COLUMN};
    if (row_count(row, binding->events, &part.events) == CELL_BAD ||
        row_scaled(row, binding->time, FIXED_PLACES, &part.time) == CELL_BAD)
        return false;
    const CellState busy = row_scaled(row, binding->busy, FIXED_PLACES, &part.busy);
    part.busy_unknown = busy != CELL_FILLED;
    part.rows = part.events != 0;
    tally->summarised = true;
    if (!part.laneless)
        lane_add(groups_at(&tally->lanes, row_text(row, binding->lane)),
                 (Interval){.tag = group, .mark = 1});
    part.laneless &= part.rows != 0;
    return busy != CELL_BAD && merge_totals(groups_totals(&tally->groups, group), &part);
}

static bool add_spans(EventsTally *tally, const Row *rows, size_t count, const uint32_t *groups)
{
    const Binding *binding = rows->header->binding;
    Str lane_names[ROW_BATCH];
    uint32_t lanes[ROW_BATCH];
    for (size_t i = 0; i < count; i++)
        lane_names[i] = row_text(&rows[i], binding->lane);
    groups_ids(&tally->lanes, lane_names, count, lanes);
    for (size_t i = 0; i < count; i++) {
        if (row_unless_totals(&rows[i], &binding->labels) != CELL_FILLED)
            return row_fail(&rows[i], "a Total row is no event: delete it");
        int64_t start_ns, end_ns;
        if (!span_read(&rows[i], &binding->span, &start_ns, &end_ns))
            return false;
        EventTotals *totals = groups_totals(&tally->groups, groups[i]);
        totals->rows++;
        totals->events++;
        totals->time += end_ns - start_ns;
        tally->first = start_ns < tally->first ? start_ns : tally->first;
        tally->last = end_ns > tally->last ? end_ns : tally->last;
        lane_add(groups_totals(&tally->lanes, lanes[i]),
                 (Interval){start_ns, end_ns, groups[i], 0});
    }
    return true;
}

static bool add(Plan *plan, Tally *events, const Row *rows, size_t count)
{
    (void)plan;
    EventsTally *tally = events;
    const Binding *binding = rows->header->binding;
    uint32_t groups[ROW_BATCH];
    groups_of_rows(&tally->groups, binding->key, rows, count, groups);
    if (rows->header->kind == &events_table)
        return add_spans(tally, rows, count, groups);
    for (size_t i = 0; i < count; i++)
        if (!add_summary(tally, &rows[i], groups[i]))
            return false;
    return true;
}

static bool merge(Plan *plan, Tally *into, Tally *from)
{
    (void)plan;
    EventsTally *sum = into, *part = from;
    uint32_t *groups = allocate(part->groups.keys.count, sizeof *groups);
    const bool ok = groups_merge(&sum->groups, &part->groups, merge_totals, groups);
    for (size_t i = 0; ok && i < part->lanes.keys.count; i++)
        lane_absorb(groups_at(&sum->lanes, part->lanes.keys.keys[i]),
                    groups_totals(&part->lanes, i), groups);
    sum->summarised |= part->summarised;
    sum->first = part->first < sum->first ? part->first : sum->first;
    sum->last = part->last > sum->last ? part->last : sum->last;
    free(groups);
    return ok;
}

static void discard(Plan *plan, Tally *events)
{
    (void)plan;
    EventsTally *tally = events;
    for (size_t i = 0; i < tally->lanes.keys.count; i++)
        lane_free(groups_totals(&tally->lanes, i));
    groups_free(&tally->lanes);
    groups_free(&tally->groups);
    free(tally);
}

static bool check(Plan *plan, Names seen)
{
    return grouping_check(&((EventsPlan *)plan)->grouping, seen);
}

static void finish(Plan *plan)
{
    grouping_free(&((EventsPlan *)plan)->grouping);
    free(plan);
}

const Subject events_subject = {
    .name = "events",
    .kinds = {&events_table, &events_summary},
    .plan = plan_events,
    .start = start,
    .bind = bind,
    .binding_size = sizeof(Binding),
    .add = add,
    .merge = merge,
    .print = events_print,
    .discard = discard,
    .finish = finish,
    .check = check,
};
