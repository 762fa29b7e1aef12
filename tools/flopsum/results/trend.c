#include "tools/flopsum/results/trend.h"

#include "lib/quantile.h"

#include <math.h>

enum {
    PAST_RUNS = 30, /* so that an accepted change becomes the usual */
    DAY = 24 * 60 * 60,
};
#define DEVIATIONS_ALLOWED 3
#define IQR_IN_DEVIATIONS 1.349

/* A pinned baseline. A machine that it has is held to its own rows, and any other to all. */
typedef struct {
    const Cases *cases;
    Matching pooled, by_machine;
    Interner machines;
} Pinned;

typedef struct {
    const Request *request;
    const Cases *cases;
    Trend *trend;
    Pinned pinned;
    Repeats now, pinned_repeats;
    Buf key;
} Tracer;

static int64_t date_of(const Cases *cases, uint32_t sample)
{
    return *(const int64_t *)groups_totals(&cases->logs, cases->samples[sample].log);
}

/* Within a date, by the log's name, so that the order owes nothing to threads. */
static int by_date(const void *left, const void *right, void *context)
{
    const Cases *cases = ((const Tracer *)context)->cases;
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    if (date_of(cases, a) != date_of(cases, b))
        return date_of(cases, a) < date_of(cases, b) ? -1 : 1;
    const Str *logs = cases->logs.keys.keys;
    return str_compare(logs[cases->samples[a].log], logs[cases->samples[b].log]);
}

static uint32_t run_of(Tracer *tracer, Str machine, int64_t date)
{
    buf_set(&tracer->key, (Str){(const char *)&date, sizeof date});
    buf_add(&tracer->key, machine);
    const uint32_t id = groups_id(&tracer->trend->runs, buf_str(&tracer->key));
    trend_run(tracer->trend, id)->machine = machine;
    trend_run(tracer->trend, id)->date = date;
    return id;
}

/* `past` holds the case's earlier points, oldest first. */
static void judge_by_past(const Request *request, const Point *past, size_t count, Point *point)
{
    double us[PAST_RUNS];
    size_t timed = 0;
    for (size_t i = count; i-- > 0 && timed < PAST_RUNS && count - i <= 10 * PAST_RUNS;)
        if (!isnan(past[i].us))
            us[timed++] = past[i].us;
    point->verdict = count ? VERDICT_UNKNOWN : VERDICT_NEW;
    if (!timed)
        return;
    sort_doubles(us, timed);
    const double noise = DEVIATIONS_ALLOWED * relative_spread(us, timed) / IQR_IN_DEVIATIONS;
    const double factor = 1 + fmax(request->threshold_pct / 100, noise);
    point->usual_us = quantile(us, timed, 0.5);
    point->limit_us = point->usual_us * factor;
    if (!isnan(point->us))
        point->verdict = point->us > point->limit_us            ? VERDICT_SLOWER
                         : point->us * factor < point->usual_us ? VERDICT_FASTER
                                                                : VERDICT_SAME;
}

static void judge_by_baseline(Tracer *tracer, Str machine, uint32_t case_id, Point *point)
{
    const Pinned *pinned = &tracer->pinned;
    const bool own = intern_find(&pinned->machines, machine) != NOT_INTERNED;
    const Matching *matching = own ? &pinned->by_machine : &pinned->pooled;
    repeats_gather(&tracer->pinned_repeats, pinned->cases,
                   matching_samples(matching, OLD_SIDE, matching->ids[NEW_SIDE][case_id]));
    tracer->trend->baseline_matches += tracer->pinned_repeats.rows > 0;
    point->baseline_us = repeats_median(&tracer->pinned_repeats);
    point->behind_baseline =
        repeats_judge(tracer->request, &tracer->pinned_repeats, &tracer->now).verdict ==
        VERDICT_SLOWER;
    point->verdict = point->behind_baseline ? VERDICT_SLOWER : point->verdict;
}

static void trace_series(Tracer *tracer, uint32_t series)
{
    Trend *trend = tracer->trend;
    const Cases *cases = tracer->cases;
    const Str machine = matching_trait(&trend->matching, series, TRAIT_MACHINE);
    const SampleList all = matching_samples(&trend->matching, NEW_SIDE, series);
    qsort_r(all.each, all.count, sizeof *all.each, by_date, tracer);
    const size_t first = trend->count;
    for (size_t from = 0, to = 0; from < all.count; from = to) {
        const int64_t date = date_of(cases, all.each[from]);
        while (to < all.count && date_of(cases, all.each[to]) == date)
            to++;
        const Sample *sample = &cases->samples[all.each[from]];
        repeats_gather(&tracer->now, cases, (SampleList){all.each + from, to - from});
        Point point = {.series = series,
                       .run = run_of(tracer, machine, date),
                       .log = sample->log,
                       .repeats = (uint32_t)tracer->now.count,
                       .us = repeats_median(&tracer->now),
                       .usual_us = NAN,
                       .limit_us = NAN,
                       .baseline_us = NAN};
        RESERVE(trend->points, trend->capacity, trend->count + 1);
        judge_by_past(tracer->request, trend->points + first, trend->count - first, &point);
        if (tracer->pinned.cases)
            judge_by_baseline(tracer, machine, sample->case_id, &point);
        point.verdict = tracer->now.failed ? VERDICT_FAILED : point.verdict;
        trend->points[trend->count++] = point;
    }
}

static bool continues(const Trend *trend, size_t i)
{
    return i + 1 < trend->count && trend->points[i + 1].series == trend->points[i].series;
}

static void link_runs(Trend *trend)
{
    for (size_t i = 0; i < trend->count; i++) {
        if (!continues(trend, i))
            continue;
        Run *run = trend_run(trend, trend->points[i].run);
        Run *next = trend_run(trend, trend->points[i + 1].run);
        run->superseded = true;
        if (!next->before || trend_run(trend, next->before - 1)->date < run->date)
            next->before = trend->points[i].run + 1;
    }
    Groups newest = {.size = sizeof(Run)};
    for (uint32_t id = 0; id < trend->runs.keys.count; id++) {
        const Run *run = trend_run(trend, id);
        Run *latest = groups_at(&newest, run->machine);
        if (!latest->current || run->date > latest->date)
            *latest = (Run){.date = run->date, .current = true};
    }
    for (uint32_t id = 0; id < trend->runs.keys.count; id++) {
        Run *run = trend_run(trend, id);
        const Run *latest = groups_at(&newest, run->machine);
        run->current = !run->superseded && latest->date - run->date < DAY;
    }
    groups_free(&newest);
}

/* The earliest current run that is compared with each run, plus 1. The caller frees it. */
static uint32_t *current_successors(const Trend *trend)
{
    uint32_t *after = allocate(trend->runs.keys.count, sizeof *after);
    for (uint32_t id = 0; id < trend->runs.keys.count; id++) {
        const Run *run = trend_run(trend, id);
        uint32_t *slot = run->current && run->before ? &after[run->before - 1] : NULL;
        if (slot && (!*slot || trend_run(trend, *slot - 1)->date > run->date))
            *slot = id + 1;
    }
    return after;
}

static uint32_t log_in_run(Groups *logs, const Point *point)
{
    const uint32_t key[] = {point->run, point->log};
    return groups_id(logs, (Str){(const char *)key, sizeof key});
}

/* A case is lost if a current run lacks what the run before it had. But a whole log that the run
 * before that lacked too is one that runs only now and then, such as a weekly one. */
static void add_lost_cases(Trend *trend)
{
    Groups continued_logs = {.size = sizeof(bool)};
    for (size_t i = 0; i < trend->count; i++) {
        const uint32_t log = log_in_run(&continued_logs, &trend->points[i]);
        *(bool *)groups_totals(&continued_logs, log) |= continues(trend, i);
    }
    uint32_t *after = current_successors(trend);
    Point *points = allocate(trend->count + trend->matching.count, sizeof *points), *out = points;
    for (size_t i = 0; i < trend->count; i++) {
        const Point last = *out++ = trend->points[i];
        if (continues(trend, i) || !after[last.run])
            continue;
        const uint32_t before = trend_run(trend, last.run)->before;
        const bool regular =
            !before || (i && continues(trend, i - 1) && trend->points[i - 1].run == before - 1);
        if (regular || *(bool *)groups_totals(&continued_logs, log_in_run(&continued_logs, &last)))
            *out++ = (Point){last.series,
                             after[last.run] - 1,
                             last.log,
                             0,
                             VERDICT_MISSING,
                             false,
                             NAN,
                             NAN,
                             NAN,
                             NAN};
    }
    free(trend->points);
    trend->points = points;
    trend->capacity = trend->count = (size_t)(out - points);
    free(after);
    groups_free(&continued_logs);
}

static Pinned pin(const ResultsPlan *plan, const Cases *cases, const Cases *baseline)
{
    Pinned pinned = {baseline,
                     matching_make(MATCH_SIDES, &plan->core, cases, baseline),
                     matching_make(MATCH_SIDES_BY_MACHINE, &plan->core, cases, baseline),
                     {0}};
    for (size_t i = 0; i < baseline->cases.keys.count; i++)
        intern(&pinned.machines, key_trait(baseline->cases.keys.keys[i], TRAIT_MACHINE));
    return pinned;
}

Trend trend_make(const ResultsPlan *plan, const Cases *cases, const Cases *baseline)
{
    Trend trend = {.matching = matching_make(MATCH_OVER_TIME, &plan->core, cases, NULL),
                   .runs = {.size = sizeof(Run)}};
    Tracer tracer = {.request = plan->request, .cases = cases, .trend = &trend};
    if (baseline)
        tracer.pinned = pin(plan, cases, baseline);
    uint32_t *order = matching_order(&trend.matching);
    for (size_t i = 0; i < trend.matching.count; i++)
        trace_series(&tracer, order[i]);
    link_runs(&trend);
    add_lost_cases(&trend);
    free(order);
    matching_free(&tracer.pinned.pooled);
    matching_free(&tracer.pinned.by_machine);
    interner_free(&tracer.pinned.machines);
    free(tracer.now.us);
    free(tracer.pinned_repeats.us);
    buf_free(&tracer.key);
    return trend;
}

void trend_free(Trend *trend)
{
    matching_free(&trend->matching);
    groups_free(&trend->runs);
    free(trend->points);
}
