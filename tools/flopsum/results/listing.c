/* One row for each case: its repeats and its place on the roofline, or its share of a call log. */
#include "lib/base/quantile.h"
#include "tools/flopsum/results/results.h"

enum { ROWS_SHOWN = 25 };

static double known(Wide count)
{
    return count < 0 ? NAN : (double)count;
}

/* NULL if the rows disagree, as under --match they may. */
static const Workload *common_workload(const Cases *cases, Samples samples)
{
    const Workload *first = sample_workload(cases, samples.each);
    for (size_t i = 1; i < samples.count; i++) {
        const Workload *other = sample_workload(cases, &samples.each[i]);
        if (other != first &&
            (other->work.flops != first->work.flops || other->work.bytes != first->work.bytes ||
             other->bound_us != first->bound_us))
            return NULL;
    }
    return first;
}

static Figure rate_figure(const Cases *cases, const Repeats *repeats, CountKind kind)
{
    enum { OWN_DIGITS = 6 };
    const double rate = sample_rate(cases, repeats->best, kind, repeats_median(repeats));
    return sample_facts(cases, repeats->best).own_rates[kind] > 0 && !for_people(plan.request)
               ? figure_significant(rate, OWN_DIGITS)
               : measure_figure(rate);
}

/* A case to list. A shape has the last two. */
typedef struct {
    size_t id;
    Wide calls, flops;
} Listed;

/* It lasts until exit. */
typedef struct {
    Matching *matching;
    Listed *each;
    size_t count, repeated;
    Wide flops;
} Listing;

static void put_repeats(void *job, Worker *worker, size_t item)
{
    const Listing *listing = job;
    const Cases *cases = listing->matching->cases;
    const Samples samples = matching_samples(listing->matching, listing->each[item].id);
    Repeats *repeats = worker->repeats;
    repeats_gather(repeats, samples);
    const double median = repeats_median(repeats);
    const int places = for_people(plan.request) ? 1 : 4;
    const Workload *of = common_workload(cases, samples);
    put_case(worker, listing->matching, listing->each[item].id);
    put_figure(worker, figure_count((Wide)repeats->count));
    put_figure(worker, measure_figure(repeats->count ? repeats->us[0] : NAN));
    put_figure(worker, measure_figure(median));
    put_figure(
        worker,
        figure_places(repeats->count > 1 ? 100 * relative_spread(repeats->us, repeats->count) : NAN,
                      places));
    for (CountKind kind = COUNT_FLOPS; kind <= COUNT_BYTES; kind++)
        put_figure(worker, of && repeats->best ? rate_figure(cases, repeats, kind) : word_cell(""));
    put_figure(worker, repeats->failed ? figure_count((Wide)repeats->failed) : word_cell(""));
    if (limits_have_roofline(&plan.limits)) {
        put_figure(worker,
                   measure_figure(of ? known(of->work.flops) / known(of->work.bytes) : NAN));
        put_figure(worker, figure_places(of && of->bound_us > 0 ? 100 * of->bound_us / median : NAN,
                                         places));
    }
    put_end(worker);
}

static Listing *listing_start(const Cases *cases, const Grouping *match)
{
    Listing *listing = allocate_lasting(1, sizeof *listing);
    listing->matching = matching_make(cases, (MatchRule){.match = match});
    listing->each = allocate(listing->matching->count, sizeof(Listed));
    return listing;
}

/* Cases that were only called, never run, are left out. The job is a Listing. */
static CaseTable repeats_table(const Cases *cases, bool repeated_only)
{
    Listing *listing = listing_start(cases, plan.match);
    for (size_t id = 0; id < listing->matching->count; id++) {
        const Samples samples = matching_samples(listing->matching, id);
        size_t timed = 0;
        for (size_t i = 0; i < samples.count && timed < 2; i++)
            timed += samples.each[i].us > 0;
        listing->repeated += timed > 1;
        if (repeated_only ? timed > 1 : timed || !sample_workload(cases, samples.each)->calls)
            listing->each[listing->count++].id = id;
    }
#define REPEATS_COLUMNS "repeats,min_us,median_us,spread_pct,gflops,gbps,excluded"
    return (CaseTable){put_repeats,
                       listing,
                       listing->count,
                       cases->count,
                       listing->matching,
                       limits_have_roofline(&plan.limits) ? REPEATS_COLUMNS
                           ",intensity,roofline_pct"
                                                          : REPEATS_COLUMNS};
}

static void put_shape(void *job, Worker *worker, size_t item)
{
    const Listing *listing = job;
    const Listed *shape = &listing->each[item];
    put_case(worker, listing->matching, shape->id);
    put_figure(worker, figure_count(shape->calls));
    put_figure(worker, shape->flops ? figure_count(shape->flops) : word_cell(""));
    put_figure(worker, figure_places(
                           shape->flops ? 100 * (double)shape->flops / (double)listing->flops : NAN,
                           for_people(plan.request) ? 1 : 4));
    put_end(worker);
}

static int most_flops_first(const void *left, const void *right)
{
    const Listed *a = left, *b = right;
    return a->flops != b->flops ? (a->flops < b->flops) - (a->flops > b->flops)
                                : (a->id > b->id) - (a->id < b->id);
}

/* The shapes of a call log, ranked by flops times calls. */
static CaseTable shapes_table(const Cases *cases)
{
    Grouping *core = allocate_lasting(1, sizeof *core);
    *core = grouping_of(CORE_COLUMNS);
    Listing *listing = listing_start(cases, plan.match ? plan.match : core);
    bool *is_counted = allocate(groups_count(&cases->problems), sizeof *is_counted);
    for (size_t id = 0; id < listing->matching->count; id++) {
        const Samples samples = matching_samples(listing->matching, id);
        Listed shape = {.id = id};
        for (const Sample *sample = samples.each; sample < samples.each + samples.count; sample++) {
            const Workload *of = sample_workload(cases, sample);
            const Wide flops =
                known(of->work.flops) * (double)of->calls < 1e36 ? of->work.flops * of->calls : 0;
            if (!is_counted[sample->problem] && add_checked(&shape.calls, of->calls, "calls") &&
                add_checked(&listing->flops, flops, "flops"))
                shape.flops += flops;
            is_counted[sample->problem] = true;
        }
        if (shape.calls)
            listing->each[listing->count++] = shape;
    }
    qsort(listing->each, listing->count, sizeof(Listed), most_flops_first);
    free(is_counted);
    return (CaseTable){put_shape, listing,           listing->count,
                       0,         listing->matching, "calls,flops,flops_pct"};
}

bool have_calls(const Cases *cases, bool *has_runs)
{
    bool called = false;
    *has_runs = false;
    for (size_t id = 0; id < groups_count(&cases->problems); id++)
        called |= ((const Workload *)groups_totals(&cases->problems, id))->calls > 0;
    for (size_t i = 0; i < cases->count && !*has_runs; i++)
        *has_runs = cases->samples[i].us > 0 || !sample_workload(cases, &cases->samples[i])->calls;
    return called;
}

/* --sort and the like are for the report's main table, not for these. */
static void report_first_rows(Report *report, CaseTable table, const char *noun, const char *title)
{
    const size_t rows = table.items;
    report_heading(report, "%s%s", figure_counted((Wide)rows, noun).text, title);
    present_rows(&(Request){.shaping.top = ROWS_SHOWN}, report, rows, 0, case_table_fill, &table);
    if (rows > ROWS_SHOWN)
        report_paragraph(report, "The first %d of %zu; --cases lists them all.", ROWS_SHOWN, rows);
}

void report_cases(const ResultsTally *tally, bool roofline, Report *report)
{
    const Cases *cases = &tally->cases;
    bool has_runs;
    if (have_calls(cases, &has_runs) && !groups_count(&tally->replays))
        report_first_rows(report, shapes_table(cases), "shape", ", by flops times calls");
    const CaseTable table = repeats_table(cases, !roofline);
    const Listing *listing = table.job;
    if (!has_runs || !table.items)
        return;
    report_first_rows(report, table, "case", roofline ? " against the roofline" : " with repeats");
    if (listing->repeated)
        report_paragraph(report, "Rates are at the median time. The spread is the interquartile "
                                 "range over the median.");
    tell_pooled(listing->matching, report);
    if (roofline)
        report_paragraph(report,
                         "Intensity is flops per byte. The roofline assumes that every byte "
                         "comes from memory, so a case that fits in a cache can pass 100%%.");
}

void print_cases(const Cases *cases, Output *output)
{
    bool has_runs;
    const CaseTable table = have_calls(cases, &has_runs) && !has_runs ? shapes_table(cases)
                                                                      : repeats_table(cases, false);
    tell_pooled(((Listing *)table.job)->matching, NULL);
    case_table_show(table, NULL, output);
}
