/* Each GPU as a whole: what it did, when it did nothing, and which of several holds the rest up. */
#include "lib/base/quantile.h"
#include "tools/flopsum/events/events.h"

enum { LISTED = 5, NOTABLE_PCT = 5, IDLE_PCT = 25 };

/* A gap or a kernel. A list of LISTED holds the longest first, and then empty ones. */
typedef struct {
    int64_t start, length;
    Str name; /* of the kernel, or of the one that ended the gap */
    size_t device;
} Stretch;

typedef struct {
    Wide span, busy, times[ACTIVITY_NONE], overlap;
    uint32_t marks;
    /* The rest is known only from events. */
    Lane lane; /* all of its lanes as one */
    Str trace; /* the ending of their names */
    bool has_streams;
    Stretch gaps[LISTED], kernels[LISTED];
} Device;
enum { SPAN_S, BUSY, IDLE, COMPUTE_S, COMM_S, COPY_S, OVERLAP_PCT, OVERLAP };

static double idle_pct(const Device *it)
{
    return percent_of(it->span - it->busy, it->span);
}

static Figure share_cell(const SummaryCell *cell)
{
    const Device *it = cell->totals;
    return figure_places(
        cell->column == IDLE ? idle_pct(it) : percent_of(it->overlap, it->times[ACTIVITY_COMM]), 2);
}

static const SummaryColumn columns[] = {
    [SPAN_S] = {"span_s", SUM_IN(Device, span), FIXED_PLACES, 6},
    [BUSY] = {"busy_s", SUM_IN(Device, busy), FIXED_PLACES, 6},
    [IDLE] = {"idle_pct", .cell = share_cell},
    [COMPUTE_S] = {"compute_s", SUM_IN(Device, times[ACTIVITY_COMPUTE]), FIXED_PLACES, 6},
    [COMM_S] = {"comm_s", SUM_IN(Device, times[ACTIVITY_COMM]), FIXED_PLACES, 6},
    [COPY_S] = {"copy_s", SUM_IN(Device, times[ACTIVITY_COPY]), FIXED_PLACES, 6},
    [OVERLAP_PCT] = {"overlap_pct", .cell = share_cell},
    [OVERLAP] = {NULL, SUM_IN(Device, overlap)},
};
const SummaryTable device_columns = {COLUMNS_OF(Device, columns), .rank_count = 0};

static Device *device_at(const Groups *devices, size_t id)
{
    return groups_totals(devices, id);
}

static Str device_name(const Groups *devices, size_t id)
{
    Str key = groups_key(devices, id);
    return key_take(&key);
}

static Device *device_named(Groups *devices, Str name)
{
    devices->size = sizeof(Device);
    devices->batch.n = 0;
    key_add(&devices->batch, name);
    return groups_at(devices, buf_str(&devices->batch));
}

bool devices_add_row(Groups *devices, const SummaryPlaces *places, const Row *row, Str name)
{
    Device part;
    double overlap_pct;
    if (!totals_read(&device_columns, places, row, &part) ||
        row_double(row, places->at[OVERLAP_PCT], &overlap_pct) == CELL_BAD)
        return false;
    if (overlap_pct > 0)
        part.overlap = (Wide)((double)part.times[ACTIVITY_COMM] * fmin(overlap_pct, 100) / 100);
    return totals_merge(&device_columns, device_named(devices, name), &part);
}

/* If `once`, a name is listed only with its longest stretch. */
static inline void keep_longest(Stretch *list, Stretch stretch, bool once)
{
    if (stretch.length <= list[LISTED - 1].length)
        return;
    size_t at = once ? 0 : LISTED - 1;
    while (at < LISTED - 1 && !str_equal(list[at].name, stretch.name))
        at++;
    if (list[at].length >= stretch.length)
        return;
    for (; at && list[at - 1].length < stretch.length; at--)
        list[at] = list[at - 1];
    list[at] = stretch;
}

SCAN_HOT static void sweep_device(Device *device, size_t id)
{
    /* Time with both compute and communication is their two unions less the union of both. */
    enum { EITHER = ACTIVITY_NONE, ANY, UNIONS };
    int64_t reach[UNIONS] = {INT64_MIN, INT64_MIN, INT64_MIN, INT64_MIN, INT64_MIN}, first = 0;
    uint64_t times[UNIONS] = {0};
    bool started = false;
    for (Merge merge = merge_start(device->lane.lists, device->lane.list_count);
         merge_next(&merge);) {
        const Interval span = merge.now.span;
        const SpanKind *kind = kind_at(&merge.now);
        if (kind->activity == ACTIVITY_NONE)
            continue;
        int64_t gap;
        if (!started)
            reach[ANY] = first = span.start;
        else if (!__builtin_sub_overflow(span.start, reach[ANY], &gap))
            keep_longest(device->gaps, (Stretch){reach[ANY], gap, kind->name, id}, false);
        started = true;
        times[ANY] += interval_uncovered(span, &reach[ANY]);
        times[kind->activity] += interval_uncovered(span, &reach[kind->activity]);
        if (kind->activity == ACTIVITY_COPY)
            continue;
        times[EITHER] += interval_uncovered(span, &reach[EITHER]);
        keep_longest(device->kernels, (Stretch){span.start, span.end - span.start, kind->name, id},
                     true);
    }
    device->span += started ? (Wide)reach[ANY] - first : 0;
    device->busy += times[ANY];
    for (Activity activity = 0; activity < ACTIVITY_NONE; activity++)
        device->times[activity] += times[activity];
    device->overlap += (Wide)times[ACTIVITY_COMPUTE] + times[ACTIVITY_COMM] - times[EITHER];
    free(device->lane.lists);
}

/* "GPU 0", with its rank or its file where there are several. It lies in `out`. */
static Str full_name(const EventsTally *tally, const Lane *lane, Str name, Str trace, Buf *out)
{
    buf_set(out, name);
    buf_add(out, trace);
    if (tally->files > 1)
        buf_printf(out, " (%s)", lane->file->source);
    return buf_str(out);
}

static bool same_trace(const Device *device, const Lane *lane)
{
    return device->lane.file == lane->file &&
           str_equal(str_from(lane->name, lane->name.n - device->trace.n), device->trace);
}

/* Copies count for the GPU at their far end: the one they come from if they go to the host. Those
 * that name none count for their trace's GPU, if it has just one. */
static Device *device_of_copies(EventsTally *tally, const Lane *lane, LanePlace place, Buf *name)
{
    Groups *devices = &tally->devices;
    if (place.device.n) {
        Cursor first = *lane->lists;
        const bool to_host = cursor_next(&first) && str_ends(kind_at(&first)->name, "TO_HOST");
        Str agent = to_host ? place.source : place.device;
        str_skip(&agent, "agent ");
        Buf named = {0};
        buf_printf(&named, "Agent %.*s", STR_ARG(agent));
        full_name(tally, lane, buf_str(&named), place.trace, name);
        buf_free(&named);
        return device_named(devices, buf_str(name));
    }
    Device *only = NULL;
    size_t found = 0;
    for (size_t id = 0; id < groups_count(devices); id++)
        if (same_trace(device_at(devices, id), lane) && ++found)
            only = device_at(devices, id);
    if (found > 1)
        warn_at(lane->file->source, 0,
                "the lane COPY does not say whose copies it holds, so they count for no GPU");
    return found == 1 ? only : NULL;
}

void devices_measure(EventsTally *tally)
{
    /* Streams go first, since a GPU that has them may have other lanes that only sum them up. */
    static const int roles[] = {LANE_STREAM, LANE_GPU, LANE_COPIES};
    const size_t lanes = groups_count(&tally->lanes);
    Buf name = {0};
    for (size_t i = 0; i < lanes * COUNT_OF(roles); i++) {
        const Lane *lane = groups_totals(&tally->lanes, i % lanes);
        const LanePlace place = lane_place(lane->name);
        if ((int)place.role != roles[i / lanes])
            continue;
        Device *device = place.role == LANE_COPIES
                             ? device_of_copies(tally, lane, place, &name)
                             : device_named(&tally->devices, full_name(tally, lane, place.device,
                                                                       place.trace, &name));
        if (!device || (place.role == LANE_GPU && device->has_streams))
            continue;
        device->has_streams |= place.role == LANE_STREAM;
        device->trace = place.trace;
        device->lane.file = lane->file;
        for (size_t j = 0; j < lane->list_count; j++)
            lane_append(&device->lane, lane->lists[j]);
    }
    buf_free(&name);
    const size_t count = groups_count(&tally->devices);
#pragma omp parallel for schedule(dynamic) \
    num_threads((int)thread_count()) if (is_worth_threads(tally))
    for (size_t id = 0; id < count; id++)
        sweep_device(device_at(&tally->devices, id), id);
}

/* In a gap, the host was `within` the shortest span that covers half of it or more. `longest` is
 * the longest of the shorter spans that lie mostly in the gap. Ties go to the later line. */
static void weigh_host_span(Stretch gap, Interval span, Str name, Stretch *within, Stretch *longest)
{
    const int64_t gap_end = gap.start + gap.length, length = span.end - span.start;
    const Wide shared = (Wide)(span.end < gap_end ? span.end : gap_end) -
                        (span.start > gap.start ? span.start : gap.start);
    const bool covers = 2 * shared >= gap.length;
    const Stretch next = {span.tag, covers ? INT64_MAX - length : length, name, 0};
    Stretch *best = covers ? within : longest;
    if ((covers || 2 * shared > length) &&
        (next.length != best->length ? next.length > best->length : next.start > best->start))
        *best = next;
}

static void find_host_spans(const EventsTally *tally, Stretch gap, Stretch *within,
                            Stretch *longest)
{
    *within = *longest = (Stretch){.name = STR("")};
    for (size_t i = 0; i < groups_count(&tally->lanes); i++) {
        const Lane *lane = groups_totals(&tally->lanes, i);
        if (!same_trace(device_at(&tally->devices, gap.device), lane) ||
            lane_place(lane->name).role != LANE_HOST)
            continue;
        for (size_t j = 0; j < lane->list_count; j++)
            for (Cursor it = lane->lists[j];
                 cursor_next(&it) && it.span.start < gap.start + gap.length;)
                if (it.span.end > gap.start)
                    weigh_host_span(gap, it.span, kind_at(&it)->name, within, longest);
    }
}

static void grid_name(Grid *grid, Str name)
{
    Buf shown = {0};
    name_shortened(&shown, name);
    grid_text(grid, buf_str(&shown));
    buf_free(&shown);
}

/* The longest of all GPUs' gaps or kernels, with a finding on the first. */
static void report_stretches(const EventsTally *tally, bool gaps, Report *report)
{
    const Groups *devices = &tally->devices;
    const SummaryRows rows = summary_rows(&device_columns, NULL, devices);
    Stretch list[LISTED] = {0}, within, longest;
    for (size_t i = 0; i < rows.count * LISTED; i++) {
        const Device *device = summary_totals(&rows, i / LISTED);
        keep_longest(list, (gaps ? device->gaps : device->kernels)[i % LISTED], !gaps);
    }
    free(rows.order);
    if (!list->length)
        return;
    Grid grid = {0};
    grid_columns(&grid, gaps ? "device,from,idle for,host was in,longest host call,next on the GPU"
                             : "device,from,took,kernel");
    for (const Stretch *it = list; it < list + LISTED && it->length; it++) {
        const Wide from = (Wide)it->start - device_at(devices, it->device)->lane.file->extent.first;
        const UnitOfTime *unit = time_unit_for(fixed_double(from));
        /* Enough digits to find the stretch with --from. */
        const int digits = (int)fmin(3 + fmax(log10((double)from / (double)it->length), 0), 12);
        grid_text(&grid, device_name(devices, it->device));
        grid_figure(&grid,
                    figure_with_unit(figure_significant(fixed_double(from) / unit->seconds, digits),
                                     unit->name));
        grid_figure(&grid, nanoseconds(it->length));
        if (gaps) {
            find_host_spans(tally, *it, &within, &longest);
            grid_name(&grid, within.name);
            grid_name(&grid, longest.name);
        }
        grid_name(&grid, it->name);
    }
    Str first[6];
    grid_row(&grid, 0, first);
    const double weight = percent_of(list->length, device_at(devices, list->device)->span);
    report_heading(report, gaps ? "Longest idle gaps" : "Longest kernels");
    if (gaps) {
        const Str host = first[3].n ? first[3] : first[4];
        const bool warns =
            weight >= NOTABLE_PCT && idle_pct(device_at(devices, list->device)) >= IDLE_PCT;
        report_finding(report, (Topic){"Idle GPU", warns ? TONE_WARN : TONE_INFO}, weight,
                       "The longest gap is %.*s on %.*s, from %.*s into the trace. %s%.*s.",
                       STR_ARG(first[2]), STR_ARG(first[0]), STR_ARG(first[1]),
                       first[3].n ? "The host was in "
                       : host.n   ? "Most of it lies outside the host's spans; the longest is "
                                  : "The trace does not show what the host did",
                       STR_ARG(host));
    } else {
        report_finding(report, (Topic){"Where the time goes", TONE_INFO}, weight / 2,
                       "The longest kernel, %.*s, takes %.*s on %.*s.", STR_ARG(first[3]),
                       STR_ARG(first[2]), STR_ARG(first[0]));
    }
    report_table(report, &grid);
    grid_free(&grid);
}

static Wide exposed_comm(const Device *device)
{
    return device->times[ACTIVITY_COMM] - device->overlap;
}

/* The others wait for the straggler in their collectives, so it is the GPU that spends the most
 * time outside them; or failing that, the one that computes longest. Saved tables may be of
 * unrelated runs, so there only GPUs that communicate, and ran about as long, are compared. */
static bool report_straggler(const SummaryRows *rows, bool saved, bool by_compute, Report *report)
{
    double *times = allocate(rows->count, sizeof *times);
    size_t count = 0, worst = 0;
    Wide most = -1, span = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const Device *it = summary_totals(rows, i);
        span = span || !it->times[ACTIVITY_COMM] ? span : it->span;
        if (saved &&
            (!it->times[ACTIVITY_COMM] || 2 * it->span > 3 * span || 2 * span > 3 * it->span))
            continue;
        const Wide time = by_compute ? it->times[ACTIVITY_COMPUTE] : it->span - exposed_comm(it);
        times[count++] = (double)time;
        worst = time > most ? i : worst;
        most = time > most ? time : most;
    }
    sort_doubles(times, count);
    const Wide others = count > 1 ? (Wide)quantile(times, count - 1, 0.5) : most;
    free(times);
    const Device *it = summary_totals(rows, worst);
    const double weight = percent_of(most - others, it->span);
    if (!(weight >= NOTABLE_PCT))
        return false;
    report_finding(
        report, (Topic){"Straggler", TONE_WARN}, weight,
        "The straggler is %.*s: it %s %s, against a median of %s on the other %s. It computes "
        "for %s, is idle for %s and communicates for %s.",
        STR_ARG(device_name(rows->groups, rows->order[worst])),
        by_compute ? "computes for" : "takes, outside communication,", nanoseconds(most).text,
        nanoseconds(others).text, count == 2 ? "GPU" : figure_counted((Wide)count - 1, "GPU").text,
        nanoseconds(it->times[ACTIVITY_COMPUTE]).text, nanoseconds(it->span - it->busy).text,
        nanoseconds(it->times[ACTIVITY_COMM]).text);
    return true;
}

static void report_idlest(const SummaryRows *rows, Report *report)
{
    size_t idlest = 0;
    for (size_t i = 1; i < rows->count; i++)
        if (idle_pct(summary_totals(rows, i)) > fmax(idle_pct(summary_totals(rows, idlest)), 0))
            idlest = i;
    const Device *it = summary_totals(rows, idlest);
    const double idle = fmax(idle_pct(it), 0);
    Buf comm = {0};
    if (it->times[ACTIVITY_COMM])
        buf_printf(&comm, " Compute hides %.1f%% of its %s of communication.",
                   percent_of(it->overlap, it->times[ACTIVITY_COMM]),
                   nanoseconds(it->times[ACTIVITY_COMM]).text);
    report_finding(report, (Topic){"Idle GPU", idle < IDLE_PCT ? TONE_INFO : TONE_WARN}, idle,
                   "%.*s%s is idle for %.1f%% of its %s. It computes for %s and copies for %s.%s",
                   STR_ARG(device_name(rows->groups, rows->order[idlest])),
                   rows->count > 1 ? ", the idlest," : "", idle, nanoseconds(it->span).text,
                   nanoseconds(it->times[ACTIVITY_COMPUTE]).text,
                   nanoseconds(it->times[ACTIVITY_COPY]).text, buf_text(&comm));
    buf_free(&comm);
}

void devices_report(const Request *request, const SummaryRows *rows, const EventsTally *tally,
                    Report *report)
{
    report_heading(report, "%s", figure_counted((Wide)rows->count, "GPU").text);
    if (tally->spans)
        report_idlest(rows, report);
    if (!report_straggler(rows, !tally->spans, false, report))
        report_straggler(rows, !tally->spans, true, report);
    summary_report(request, rows, 1, report);
    report_paragraph(report, "span_s runs from a GPU's first event to its last. overlap_pct is the "
                             "share of its communication during which it also computed.");
    report_stretches(tally, true, report);
    report_stretches(tally, false, report);
}
