/* The report on counters and logs. Every finding gives its weight, so that a long list of shapes
 * that did next to nothing cannot pass for the problem. */
#include "tools/flopsum/counters/counters.h"

enum { FEWEST_GROUPS = 3, MOST_GROUPS = 12, SHAPES_LISTED = 5, MOST_OF_PCT = 90 };

const Topic fallback_topic = {"CPU fallbacks and untuned kernels", TONE_WARN};
static const Topic work_topic = {"DBCSR's work", TONE_INFO};

Figure weight_text(Wide part, Wide whole)
{
    if (!whole)
        return (Figure){0};
    const Wide nearer = part < whole - part ? part : whole - part;
    if (!nearer)
        return figure_count(part ? 100 : 0);
    const double places = nearer > 0 ? 1 - floor(log10(percent(nearer, whole))) : 1;
    if (places > 3 && nearer < part)
        return word_cell("over 99.99");
    return figure_places(percent(part, whole), places < 1 ? 1 : places > 12 ? 12 : (int)places);
}

double flops_weight(const CountersTally *tally, Wide flops)
{
    const RunTotals *all = &tally->all_runs;
    const double of_time = all->timed ? fmin(1, (double)all->dbcsr_most / (double)all->average) : 1;
    return flops ? of_time * percent(flops, tally->total.flops) : 0;
}

/* "19.5 Pflop". */
static Figure flops_text(Wide flops)
{
    static const char *const units[] = {"flop",  "kflop", "Mflop", "Gflop",
                                        "Tflop", "Pflop", "Eflop", "Zflop"};
    double value = (double)flops;
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        value /= 1000;
    return figure_with_unit(figure_significant(value, 3), units[unit]);
}

void report_flops(const Products *products, Topic topic, double weight_pct, const char *lead,
                  Report *report)
{
    static const char *const places[BACKENDS] = {"the CPU with BLAS", "the CPU with SMM",
                                                 "the GPU (ACC)", "the CPU", "unknown back ends"};
    Buf text = {0};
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
        const char *joint = left == products->flops ? ": " : left == on[largest] ? " and " : ", ";
        buf_printf(&text, "%s%s%% on %s", joint, weight_text(on[largest], products->flops).text,
                   places[largest]);
        left -= on[largest];
        on[largest] = 0;
    }
    report_finding(report, topic, weight_pct, "%s %s%s.", lead, flops_text(products->flops).text,
                   buf_text(&text));
    buf_free(&text);
}

/* The shapes that have flops in one column, with the most first. Mixed-shape stacks are no shape.
 * The caller frees rows.order. */
typedef struct {
    SummaryRows rows;
    ProductsColumn column;
    Wide flops;
} RankedShapes;

static Wide weight_at(const RankedShapes *ranked, size_t rank)
{
    return totals_sum(&products_table, summary_totals(&ranked->rows, rank), ranked->column);
}

static RankedShapes rank_shapes(const Groups *shapes, ProductsColumn column)
{
    SummaryTable table = products_table;
    table.ranked_by[0] = column;
    RankedShapes ranked = {summary_rows(&table, &shape_grouping, shapes), column, 0};
    SummaryRows *rows = &ranked.rows;
    rows->table = &products_table;
    rows->count = 0;
    for (size_t rank = 0; rank < groups_count(shapes); rank++) {
        const Products *products = summary_totals(rows, rank);
        const Wide weight = weight_at(&ranked, rank);
        if (!is_mixed(summary_key(rows, rank)) &&
            (column == PRODUCTS_UNTUNED_FLOPS ? (products->marks & UNTUNED) != 0 : weight != 0)) {
            rows->order[rows->count++] = rows->order[rank];
            ranked.flops += weight;
        }
    }
    return ranked;
}

static void report_concentration(const Groups *shapes, Wide total, Report *report)
{
    const RankedShapes all = rank_shapes(shapes, PRODUCTS_FLOPS);
    size_t few = 0;
    Wide covered = 0;
    while (few < all.rows.count && percent(covered, all.flops) < MOST_OF_PCT)
        covered += weight_at(&all, few++);
    if (few > 1) {
        Str top = summary_key(&all.rows, 0);
        const Str m = key_take(&top), n = key_take(&top), k = key_take(&top);
        report_paragraph(
            report, "The top shape, %.*sx%.*sx%.*s, has %s%% of the flops. %zu of %s have %s%%.",
            STR_ARG(m), STR_ARG(n), STR_ARG(k), weight_text(weight_at(&all, 0), total).text, few,
            figure_counted((Wide)all.rows.count, "shape").text, weight_text(covered, total).text);
    }
    free(all.rows.order);
}

/* What a small share of the flops is small beside. */
static void put_in_proportion(Buf *out, const CountersTally *tally, Wide flops)
{
    const RunTotals *all = &tally->all_runs;
    const double share = percent(flops, tally->total.flops);
    if (share < 0.1 && !(tally->flags & FILTERED) && all->mpi &&
        percent(all->mpi, all->average) > 10)
        buf_printf(out, " That is little: MPI, with at least %s%% of the time, matters far more.",
                   weight_text(all->mpi, all->average).text);
    else if (all->dbcsr_most < all->average / 4)
        buf_printf(out, " All of DBCSR's multiplications take no more than %s%% of the time.",
                   weight_text(all->dbcsr_most, all->average).text);
}

/* A finding and a list of the shapes that have flops in `column`; false if there are none. */
static bool report_shapes(const CountersTally *tally, ProductsColumn column, const char *what,
                          const char *option, Report *report)
{
    const RankedShapes ranked = rank_shapes(shapes_of(tally), column);
    const Wide total = tally->total.flops;
    const double weight = flops_weight(tally, ranked.flops);
    Buf text = {0};
    Grid grid = {0};
    put_in_proportion(&text, tally, ranked.flops);
    grid_columns(&grid, "m,n,k");
    grid_columns(&grid, products_table.columns[column].name);
    grid_columns(&grid, "share_pct");
    for (size_t rank = 0; rank < ranked.rows.count && rank < SHAPES_LISTED; rank++) {
        grid_key(&grid, summary_key(&ranked.rows, rank));
        grid_figure(&grid, figure_count(weight_at(&ranked, rank)));
        grid_figure(&grid, weight_text(weight_at(&ranked, rank), total));
    }
    if (ranked.rows.count) {
        report_finding(report, (Topic){fallback_topic.name, weight < 0.1 ? TONE_INFO : TONE_WARN},
                       weight, "%s %s, with %s%s%% of %s flops.%s",
                       figure_counted((Wide)ranked.rows.count, "shape").text, what,
                       percent(ranked.flops, total) < 1 ? "only " : "",
                       weight_text(ranked.flops, total).text, whose_flops(tally), buf_text(&text));
        report_table(report, &grid);
    }
    if (ranked.rows.count > SHAPES_LISTED)
        report_paragraph(report, "The heaviest %d; %s --format table lists all.", SHAPES_LISTED,
                         option);
    grid_free(&grid);
    buf_free(&text);
    free(ranked.rows.order);
    return ranked.rows.count;
}

static void report_gpu(const CountersTally *tally, Report *report)
{
    const Products *total = &tally->total;
    const char *selected = tally->flags & FILTERED ? "selected " : "";
    if (!report_shapes(tally, PRODUCTS_FALLBACK, "fell back to the CPU in a GPU run",
                       "--sort -fallback_flops", report) &&
        !(total->marks & FALLBACK_UNKNOWN))
        report_paragraph(report, "No %sshape fell back to the CPU%s.", selected,
                         total->marks & PRINTED ? ", as far as the printed percentages show" : "");
    if (report_shapes(tally, PRODUCTS_UNTUNED_FLOPS, "ran on untuned GPU kernels",
                      "--where 'untuned>0'", report))
        return;
    if (!untuned_is_known(total))
        report_paragraph(report,
                         "Which GPU kernels were untuned is unknown: CP2K marks them only "
                         "since 2024, and a block that lost its trailing blanks looks older.");
    else if (total->on[BACKEND_ACC])
        report_paragraph(report, "No %sGPU kernel was untuned.", selected);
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
        if (mixed->marks & ROUNDED)
            buf_put(&key, " CP2K 4.1 gives them only to the last digit of its rounded total.");
        if (tally->flags & HAS_WIDE_SHAPES)
            buf_put(&key, " Shapes whose sizes were printed as asterisks are counted with them.");
        report_finding(report, work_topic, flops_weight(tally, mixed->flops),
                       "Mixed-shape stacks (empty m, n and k) have at most %s%% of %s flops: "
                       "an upper bound, since DBCSR charges each product as its stack's largest.%s",
                       weight_text(mixed->flops, total).text, whose_flops(tally), buf_text(&key));
    } else {
        report_paragraph(report, "No %sflops were in mixed-shape stacks.",
                         tally->flags & FILTERED ? "selected " : "");
    }
    buf_free(&key);
}

/* Unless the user chose the rows, they get room in proportion to DBCSR's share of the time. */
static void report_groups(const CountersTally *tally, Report *report)
{
    SummaryRows rows = products_rows(tally);
    const double room =
        fmin(MOST_GROUPS, FEWEST_GROUPS + flops_weight(tally, tally->total.flops) / 5);
    rows.room = counters_plan.request->by ? 0 : (size_t)room;
    if (rows.count)
        summary_report(counters_plan.request, &rows, 1, report);
    free(rows.order);
}

void report_counters(const CountersTally *tally, Report *report)
{
    const Products *total = &tally->total;
    const RunTotals *all = &tally->all_runs;
    const bool filtered = tally->flags & FILTERED, sized = !(tally->flags & HAS_SHAPELESS);
    if (!counters_plan.request->total)
        report_time(tally, true, report);
    report_heading(report, "DBCSR%s: %s in %s", filtered ? ", as selected by --where" : "",
                   figure_counted(total->flops, "flop").text,
                   figure_counted(total->matmuls, "matmul").text);
    if (total->flops)
        report_flops(total, work_topic, all->timed ? percent(all->dbcsr, all->average) : 100,
                     filtered ? "The selected rows hold" : "DBCSR did", report);
    else if (filtered)
        report_paragraph(report, "--where selects no flops.");
    else
        report_paragraph(report,
                         "DBCSR multiplied nothing. Other libraries' flops are not counted.");
    if (sized)
        report_concentration(shapes_of(tally), total->flops, report);
    report_groups(tally, report);
    if (!total->flops)
        return;
    if (sized && !counters_plan.request->total) {
        if (tally->flags & HAS_GPU || total->on[BACKEND_ACC] || total->marks & UNTUNED)
            report_gpu(tally, report);
        report_mixed(tally, shapes_of(tally), report);
    }
    if (total->marks & PRINTED)
        report_paragraph(report,
                         "A log gives exact flops and matmuls, but each shape's back ends only to "
                         "0.05%%, and only the whole run's average stack size. DBCSR's flops are "
                         "not all of a run's flops.");
}
