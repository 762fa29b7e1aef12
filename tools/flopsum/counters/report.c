/* The report on counters and logs. Every finding gives its weight, so that a long list of shapes
 * that did next to nothing cannot pass for the problem. */
#include "tools/flopsum/counters/print.h"
#include "tools/flopsum/present.h"

enum { GROUPS_SHOWN = 12, CULPRITS_SHOWN = 5, MOST_OF_PCT = 90 };

void describe_backends(Buf *out, const Products *products)
{
    static const char *const places[BACKENDS] = {"the CPU with BLAS", "the CPU with SMM",
                                                 "the GPU (ACC)", "the CPU", "unknown back ends"};
    Wide on[BACKENDS];
    memcpy(on, products->on, sizeof on);
    if (on[BACKEND_CPU]) {
        on[BACKEND_CPU] = cpu_flops(products);
        on[BACKEND_BLAS] = on[BACKEND_SMM] = 0;
    }
    for (Wide left = products->flops; left > 0;) {
        size_t largest = 0;
        for (size_t i = 0; i < BACKENDS; i++)
            largest = on[i] > on[largest] ? i : largest;
        const char *joint = left == products->flops ? "" : left == on[largest] ? " and " : ", ";
        buf_printf(out, "%s%s%% on %s", joint, weight_text(on[largest], products->flops).text,
                   places[largest]);
        left -= on[largest];
        on[largest] = 0;
    }
}

/* The shapes that have some property, by its weight in flops. Mixed-shape stacks are no shape. */
typedef struct {
    Groups weights; /* of Wide */
    uint32_t *order;
    size_t count;
    Wide flops;
} Culprits;

static int heaviest_first(const void *left, const void *right)
{
    const Wide a = *(const Wide *)left, b = *(const Wide *)right;
    return (a < b) - (a > b);
}

static Culprits find_culprits(const Groups *shapes, bool (*weigh)(const Products *, Wide *))
{
    Culprits culprits = {.weights.size = sizeof(Wide)};
    for (size_t i = 0; i < shapes->keys.count; i++) {
        Wide weight;
        if (is_mixed(shapes->keys.keys[i]) || !weigh(groups_totals(shapes, i), &weight))
            continue;
        *(Wide *)groups_at(&culprits.weights, shapes->keys.keys[i]) = weight;
        culprits.flops += weight;
    }
    culprits.count = culprits.weights.keys.count;
    culprits.order = groups_order(&culprits.weights, heaviest_first);
    return culprits;
}

static Wide weight_at(const Culprits *culprits, size_t rank)
{
    return *(const Wide *)groups_totals(&culprits->weights, culprits->order[rank]);
}

static void culprits_free(Culprits *culprits)
{
    free(culprits->order);
    groups_free(&culprits->weights);
}

static bool weigh_all(const Products *products, Wide *weight)
{
    return (*weight = products->flops) != 0;
}

static bool weigh_fallback(const Products *products, Wide *weight)
{
    return (*weight = products->fallback) != 0;
}

static bool weigh_untuned(const Products *products, Wide *weight)
{
    *weight = products->untuned_flops;
    return products->untuned == UNTUNED_YES;
}

static void list_culprits(const Culprits *culprits, Wide total, const char *columns,
                          const char *condition, Report *report)
{
    Grid grid = {0};
    grid_columns(&grid, columns);
    for (size_t i = 0; i < culprits->count && i < CULPRITS_SHOWN; i++) {
        grid_key(&grid, culprits->weights.keys.keys[culprits->order[i]]);
        grid_figure(&grid, figure_count(weight_at(culprits, i)));
        grid_figure(&grid, weight_text(weight_at(culprits, i), total));
    }
    report_table(report, &grid);
    if (culprits->count > CULPRITS_SHOWN)
        report_paragraph(report, "The heaviest %d; %s --format table lists all.", CULPRITS_SHOWN,
                         condition);
    grid_free(&grid);
}

static void report_total(const CountersTally *tally, const Groups *shapes, Report *report)
{
    const Products *total = &tally->total;
    Buf text = {0};
    describe_backends(&text, total);
    report_finding(report, TOPIC_OTHER, 0, "%s %s: %s.",
                   tally->filtered ? "The selected rows hold" : "DBCSR did",
                   flops_text(total->flops).text, buf_text(&text));
    buf_free(&text);
    if (!shapes)
        return;
    Culprits all = find_culprits(shapes, weigh_all);
    size_t few = 0;
    Wide covered = 0;
    while (few < all.count && percent(covered, all.flops) < MOST_OF_PCT)
        covered += weight_at(&all, few++);
    if (few > 1) {
        Str top = all.weights.keys.keys[all.order[0]];
        const Str m = key_take(&top), n = key_take(&top), k = key_take(&top);
        report_paragraph(
            report, "The top shape, %.*sx%.*sx%.*s, has %s%% of the flops. %zu of %s have %s%%.",
            STR_ARG(m), STR_ARG(n), STR_ARG(k), weight_text(weight_at(&all, 0), total->flops).text,
            few, counted((Wide)all.count, "shape").text, weight_text(covered, total->flops).text);
    }
    culprits_free(&all);
}

/* What a small share of the flops is small beside. */
static void put_in_proportion(Buf *out, const CountersTally *tally, Wide flops)
{
    const TimeSplit split = time_split_of(tally);
    const double share = percent(flops, tally->total.flops);
    if (share < 0.1 && !tally->filtered && split.mpi && percent(split.mpi, split.average) > 10)
        buf_printf(out, " That is little: MPI, with at least %s%% of the time, matters far more.",
                   weight_text(split.mpi, split.average).text);
    else if (split.dbcsr_most < split.average / 4)
        buf_printf(out, " All of DBCSR's multiplications take no more than %s%% of the time.",
                   weight_text(split.dbcsr_most, split.average).text);
}

static void report_culprits(const CountersTally *tally, const Culprits *culprits, const char *what,
                            Report *report)
{
    Buf text = {0};
    put_in_proportion(&text, tally, culprits->flops);
    report_finding(report, TOPIC_OTHER, 0, "%s %s, with %s%s%% of %s flops.%s",
                   counted((Wide)culprits->count, "shape").text, what,
                   percent(culprits->flops, tally->total.flops) < 1 ? "only " : "",
                   weight_text(culprits->flops, tally->total.flops).text, whose_flops(tally),
                   buf_text(&text));
    buf_free(&text);
}

static void report_gpu(const CountersTally *tally, const Groups *shapes, Report *report)
{
    const Products *total = &tally->total;
    Culprits fallen = find_culprits(shapes, weigh_fallback);
    Culprits untuned = find_culprits(shapes, weigh_untuned);
    if (fallen.count) {
        report_culprits(tally, &fallen, "fell back to the CPU in a GPU run", report);
        list_culprits(&fallen, total->flops, "m,n,k,fallback_flops,share_pct",
                      "--sort -fallback_flops", report);
    } else if (!total->fallback_unknown) {
        report_paragraph(report, "No %sshape fell back to the CPU%s.",
                         tally->filtered ? "selected " : "",
                         total->printed ? ", as far as the printed percentages show" : "");
    }
    if (untuned.count) {
        report_culprits(tally, &untuned, "ran on untuned GPU kernels", report);
        list_culprits(&untuned, total->flops, "m,n,k,untuned_flops,share_pct",
                      "--where 'untuned>0'", report);
    } else if (total->untuned == UNTUNED_UNKNOWN) {
        report_paragraph(report,
                         "Which GPU kernels were untuned is unknown: CP2K marks them only "
                         "since 2024, and a block that lost its trailing blanks looks older.");
    } else if (total->on[BACKEND_ACC]) {
        report_paragraph(report, "No %sGPU kernel was untuned.",
                         tally->filtered ? "selected " : "");
    }
    culprits_free(&fallen);
    culprits_free(&untuned);
}

static void report_mixed(const CountersTally *tally, const Groups *shapes, Report *report)
{
    Buf key = {0};
    for (size_t i = 0; i < 3; i++)
        key_add(&key, STR(""));
    const Products *mixed = groups_find(shapes, buf_str(&key));
    const Wide total = tally->total.flops;
    if (mixed && mixed->flops) {
        key.n = 0;
        if (mixed->fallback)
            buf_printf(&key, " In a GPU run, %s%% of them fell back to the CPU.",
                       weight_text(mixed->fallback, mixed->flops).text);
        if (mixed->rounded)
            buf_put(&key, " CP2K 4.1 gives them only to the last digit of its rounded total.");
        if (tally->has_wide_shapes)
            buf_put(&key, " Shapes whose sizes were printed as asterisks are counted with them.");
        report_finding(report, TOPIC_OTHER, 0,
                       "Mixed-shape stacks (empty m, n and k) have at most %s%% of %s flops: "
                       "an upper bound, since DBCSR charges each product as its stack's largest.%s",
                       weight_text(mixed->flops, total).text, whose_flops(tally), buf_text(&key));
    } else {
        report_paragraph(report, "No %sflops were in mixed-shape stacks.",
                         tally->filtered ? "selected " : "");
    }
    buf_free(&key);
}

/* Fewer rows than other reports show, so that the findings below stay in sight. */
static void report_groups(const CountersPlan *plan, const CountersTally *tally, Report *report)
{
    Request request = *plan->request;
    Grid grid = {0};
    summary_grid(plan, tally, &grid);
    const bool shortened = !request.by && request.common.top < 0 && grid.rows > GROUPS_SHOWN + 1;
    if (shortened)
        request.common.top = GROUPS_SHOWN;
    if (grid.rows)
        present_in_report(&request, report, &grid);
    if (shortened)
        report_paragraph(report, "The first %d of %s; --top N or --format table shows more.",
                         GROUPS_SHOWN, counted((Wide)grid.rows, "row").text);
    grid_free(&grid);
}

void report_counters(const CountersPlan *plan, const CountersTally *tally, Report *report)
{
    const Products *total = &tally->total;
    const Groups *shapes = tally->has_shapeless ? NULL : shapes_of(plan, tally);
    if (!plan->request->total) {
        report_time(tally, report);
        report_top_routines(tally, report);
    }
    report_heading(report, "DBCSR%s: %s in %s", tally->filtered ? ", as selected by --where" : "",
                   counted(total->flops, "flop").text, counted(total->matmuls, "matmul").text);
    if (total->flops)
        report_total(tally, shapes, report);
    else if (tally->filtered)
        report_paragraph(report, "--where selects no flops.");
    else
        report_paragraph(report,
                         "DBCSR multiplied nothing. Other libraries' flops are not counted.");
    report_groups(plan, tally, report);
    if (!total->flops)
        return;
    if (shapes && !plan->request->total) {
        if (tally->gpu || total->on[BACKEND_ACC] || total->untuned == UNTUNED_YES)
            report_gpu(tally, shapes, report);
        report_mixed(tally, shapes, report);
    }
    if (total->printed)
        report_paragraph(report,
                         "A log gives exact flops and matmuls, but each shape's back ends only to "
                         "0.05%%, and only the whole run's average stack size. DBCSR's flops are "
                         "not all of a run's flops.");
}
