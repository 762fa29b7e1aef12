/* What a log's calls would take here. kbench --replay gives each row the log's `calls` of that case
 * and the flops of the whole log, so each way of running it has a time and a share of the work. */
#include "tools/flopsum/results/results.h"

/* A row's key: the log, the way in which it ran, and the case. */
enum { SOURCE, LOG_FLOPS, IMPL, DEVICE, ISA, THREADS, CACHE, LINE, KEY_CELLS };
#define COLUMN(text)                          \
    {                                         \
        .name = STR_INIT(text), .found = true \
    }
static Wanted key_columns[KEY_CELLS] = {COLUMN("source"), COLUMN("log_flops"), COLUMN("impl"),
                                        COLUMN("device"), COLUMN("isa"),       COLUMN("threads"),
                                        COLUMN("cache"),  COLUMN("line")};

static const SummaryColumn columns[] = {{"calls x time_us", SUM_IN(Replayed, time)},
                                        {"flops", SUM_IN(Replayed, flops)},
                                        {"rows", SUM_IN(Replayed, rows)}};
const SummaryTable replayed_table = {COLUMNS_OF(Replayed, columns), .rank_count = 0};

KeyColumns replays_bind(Header *header)
{
    const bool replayed =
        wants_report(plan.request) && names_index(header->names, "log_flops") != NO_COLUMN;
    return grouping_bind(&(Grouping){key_columns, replayed ? KEY_CELLS : 0}, header);
}

bool replays_add(Groups *replays, KeyColumns key, const Row *row, const ResultTotals *calls)
{
    uint32_t id;
    replays->size = sizeof(Replayed);
    groups_of_rows(replays, key, row, 1, &id);
    return totals_merge(&replayed_table, groups_totals(replays, id),
                        &(Replayed){calls->time, calls->flops, 1, 0});
}

typedef struct {
    Str cells[LINE];
    double seconds, share_pct;
} Way;

static int by_log_and_time(const void *left, const void *right)
{
    const Way *a = left, *b = right;
    for (size_t i = SOURCE; i <= LOG_FLOPS; i++)
        if (!str_equal(a->cells[i], b->cells[i]))
            return str_compare_natural(a->cells[i], b->cells[i]);
    return (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

/* Of a case that was replayed several times, the mean counts. */
static Groups ways_of(const Groups *replays)
{
    Groups ways = {.size = sizeof(Way)};
    uint32_t *order = groups_order(replays, NULL);
    for (size_t i = 0; i < groups_count(replays); i++) {
        const Replayed *sum = groups_totals(replays, order[i]);
        const Str key = groups_key(replays, order[i]);
        Str rest = key, cells[LINE];
        double log_flops;
        for (size_t column = 0; column < LINE; column++)
            cells[column] = key_take(&rest);
        if (!parse_double(cells[LOG_FLOPS], &log_flops))
            continue;
        Way *way = groups_at(&ways, str_head(key, key.n - rest.n));
        memcpy(way->cells, cells, sizeof cells);
        way->seconds += fixed_double(sum->time) / 1e6 / (double)sum->rows;
        way->share_pct += 100 * (double)sum->flops / (double)sum->rows / log_flops;
    }
    free(order);
    return ways;
}

/* "with the tuned kernels (threads=2)": the impl, and what else tells it from its namesakes. */
static void name_way(Buf *out, const Way *way, const Way *first, const Way *end)
{
    const Str impl = way->cells[IMPL];
    if (str_among(impl, "simd cuda"))
        buf_printf(out, "with the tuned %skernels", str_is(impl, "cuda") ? "GPU " : "");
    else if (str_is(impl, "blas"))
        buf_put(out, "with your BLAS");
    else
        buf_printf(out, str_among(impl, "ref cublas") ? "with %.*s" : "with your BLAS (%.*s)",
                   STR_ARG(impl));
    for (size_t column = DEVICE; column < LINE; column++) {
        bool telling = false;
        for (const Way *other = first; other < end; other++)
            telling |= (column == THREADS || str_equal(other->cells[IMPL], impl)) &&
                       other->cells[column].n &&
                       !str_equal(other->cells[column], way->cells[column]);
        if (telling && way->cells[column].n)
            buf_printf(out, " at %s=%.*s", key_columns[column].name.p, STR_ARG(way->cells[column]));
    }
}

/* Whole calls only come close to the log's matmuls, so it may pass 100. */
static Figure share_text(const Way *way)
{
    return figure_significant(fmin(100, way->share_pct), 3);
}

static void tell_log(const Way *first, const Way *end, Report *report)
{
    enum { WAYS_NAMED = 8 };
    const Way *last = end - first > WAYS_NAMED ? first + WAYS_NAMED - 1 : end - 1;
    bool one_share = true, only_tuned = true;
    for (const Way *way = first; way < end; way++) {
        one_share &= !strcmp(share_text(way).text, share_text(first).text);
        only_tuned &= str_among(way->cells[IMPL], "simd cuda");
    }
    Buf text = {0};
    if (str_is(first->cells[SOURCE], "stdin"))
        buf_put(&text, "This log's multiplies would take");
    else
        buf_printf(&text, "The multiplies of %.*s would take", STR_ARG(first->cells[SOURCE]));
    for (const Way *way = first; way <= last; way++) {
        buf_printf(&text, "%s %s ",
                   way == first     ? ""
                   : way == end - 1 ? " and"
                                    : ",",
                   figure_seconds(way->seconds, false).text);
        name_way(&text, way, first, end);
        if (!one_share)
            buf_printf(&text, " for %s%% of its flops", share_text(way).text);
    }
    if (last + 1 < end)
        buf_printf(&text, " and longer in %td more ways", end - last - 1);
    if (one_share && first->share_pct > 0)
        buf_printf(&text, ". The replay covers %s%% of the log's flops", share_text(first).text);
    report_finding(report, (Topic){"How fast this work could run here", TONE_INFO},
                   fmin(100, first->share_pct), "%s.%s", buf_text(&text),
                   only_tuned ? " To add your BLAS, give kbench --backend simd,blas." : "");
    buf_free(&text);
}

void report_replays(const Groups *replays, Report *report)
{
    Groups ways = ways_of(replays);
    const size_t count = groups_count(&ways);
    Way *each = count ? groups_totals(&ways, 0) : NULL;
    if (count)
        qsort(each, count, sizeof *each, by_log_and_time);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && str_equal(each[end].cells[SOURCE], each[first].cells[SOURCE]) &&
               str_equal(each[end].cells[LOG_FLOPS], each[first].cells[LOG_FLOPS]))
            end++;
        tell_log(each + first, each + end, report);
    }
    groups_free(&ways);
}
