/* --nodes: holds each node's rate in each case against the median node's, for `make sweep`. */
#include "tools/flopsum/results/results.h"

typedef struct {
    bool failed, slow;
    size_t cases;
    double log_shares, worst_pct;
    size_t worst_case; /* in the Matching */
} Node;

/* One node's rate in one task. */
typedef struct {
    uint32_t task, node;
    size_t id;
    double rate;
} NodeRate;

/* A case's name without its node. A task is what all nodes were asked to run, so it also lacks the
 * threads, and a peak's sizes, which follow from them: a node that has lost cores still compares.
 */
static void name_case(const Matching *matching, size_t id, bool as_task, Buf *out)
{
    const Sample *sample = matching_samples(matching, id).each;
    const bool is_peak = str_starts(matching_value(matching, sample, CASE_FUNCTION), "peak_");
    static Buf scratch;
    out->n = 0;
    for (const Wanted *column = plan.match->columns; !str_is(column->name, "node"); column++) {
        const Str name = column->name;
        const Str value =
            matching_value(matching, sample, matching_column(matching, buf_set(&scratch, name)));
        if (!value.n || (as_task && str_among(name, is_peak ? "threads n batch" : "threads")))
            continue;
        buf_put(out, out->n ? " " : "");
        if (!str_among(name, "function type impl level"))
            buf_printf(out, "%.*s=", STR_ARG(name));
        buf_add(out, value);
    }
}

/* Returns how many there are. A task that a node ran on several thread counts goes by its turn. */
static size_t gather_rates(const Matching *matching, Groups *nodes, NodeRate *rates)
{
    static Groups tasks = {.size = 1}, turns = {.size = sizeof(size_t)};
    static Repeats repeats;
    static Buf key;
    size_t count = 0;
    for (size_t id = 0; id < matching->count; id++) {
        const Samples samples = matching_samples(matching, id);
        const Str name = matching_value(matching, samples.each, matching_column(matching, "node"));
        const uint32_t node = groups_id(nodes, name);
        repeats_gather(&repeats, samples);
        ((Node *)groups_totals(nodes, node))->failed |= repeats.failed > 0;
        const double us = repeats_median(&repeats);
        double rate = sample_rate(matching->cases, samples.each, COUNT_FLOPS, us);
        rate = rate > 0 ? rate : sample_rate(matching->cases, samples.each, COUNT_BYTES, us);
        rate = rate > 0 ? rate : 1 / us;
        if (repeats.failed || !isfinite(rate))
            continue;
        name_case(matching, id, true, &key);
        const size_t task_size = key.n;
        key_add(&key, name);
        const size_t turn = (*(size_t *)groups_at(&turns, buf_str(&key)))++;
        key.n = task_size;
        buf_printf(&key, "#%zu", turn);
        rates[count++] = (NodeRate){groups_id(&tasks, buf_str(&key)), node, id, rate};
    }
    return count;
}

static int by_task_and_rate(const void *a, const void *b)
{
    const NodeRate *x = a, *y = b;
    return x->task != y->task ? (x->task > y->task) - (x->task < y->task)
                              : (x->rate > y->rate) - (x->rate < y->rate);
}

/* Of two middle rates the median is the higher, so that the slower of two nodes shows in full. */
static void judge(Groups *nodes, NodeRate *rates, size_t count)
{
    qsort(rates, count, sizeof *rates, by_task_and_rate);
    for (size_t i = 0, first = 0, end = 0; i < count; i++) {
        for (first = i == end ? i : first; end < count && rates[end].task == rates[i].task;)
            end++;
        Node *node = groups_totals(nodes, rates[i].node);
        const double share_pct = 100 * rates[i].rate / rates[(first + end) / 2].rate;
        node->log_shares += log(share_pct);
        if (!node->cases++ || share_pct < node->worst_pct) {
            node->worst_pct = share_pct;
            node->worst_case = rates[i].id;
        }
        node->slow = node->worst_pct < 100 - plan.request->threshold_pct;
    }
}

/* NaN for a node that failed. */
static double speed_pct(const Node *node)
{
    return node->failed || !node->cases ? NAN : exp(node->log_shares / (double)node->cases);
}

static int slowest_first(const void *a, const void *b)
{
    const double x = fmax(speed_pct(a), 0), y = fmax(speed_pct(b), 0);
    const int order = ((const Node *)b)->slow - ((const Node *)a)->slow;
    return order && x > 0 && y > 0 ? order : (x > y) - (x < y);
}

void print_nodes(const Cases *cases, Output *output)
{
    const Matching *matching = matching_make(cases, (MatchRule){.match = plan.match});
    static Groups nodes = {.size = sizeof(Node)};
    NodeRate *rates = allocate_lasting(matching->count, sizeof *rates);
    judge(&nodes, rates, gather_rates(matching, &nodes, rates));
    const bool reports = wants_report(plan.request);
    Report report = reports ? start_report(plan.request, output) : (Report){0};
    uint32_t *order = groups_order(&nodes, slowest_first);
    static Grid grid;
    static Buf worst, fault;
    grid_columns(&grid, "node,verdict,speed_pct,worst_pct,worst_case");
    for (size_t i = 0; i < groups_count(&nodes); i++) {
        const Node *node = groups_totals(&nodes, order[i]);
        const Str name = groups_key(&nodes, order[i]);
        const bool failed = isnan(speed_pct(node));
        name_case(matching, node->worst_case, false, &worst);
        grid_text(&grid, name);
        grid_text(&grid, failed ? STR("failed") : node->slow ? STR("slower") : STR("same"));
        grid_figure(&grid, figure_places(speed_pct(node), 1));
        grid_figure(&grid, figure_places(failed ? NAN : node->worst_pct, 1));
        grid_text(&grid, failed ? STR("") : buf_str(&worst));
        if (!failed && !node->slow)
            continue;
        note_failed_check();
        buf_set(&fault, name);
        if (failed)
            buf_put(&fault, " failed: it gave a wrong result or none.");
        else
            buf_printf(&fault, " is slow: %.0f%% of the median node in %s.", node->worst_pct,
                       buf_text(&worst));
        if (reports)
            report_finding(&report, (Topic){"Suspect nodes", TONE_BAD},
                           failed ? 100 : 100 - node->worst_pct, "%s", buf_text(&fault));
        else
            warn("%s", buf_text(&fault));
    }
    if (reports) {
        report_table(&report, &grid);
        report_paragraph(&report, "Speeds are shares of the median node: the geometric mean over "
                                  "all cases, and the worst.");
        report_finish(&report);
    } else {
        present_table(plan.request, output, &grid);
    }
    free(order);
}
