#include "tools/flopsum/results/trend.h"

#include "lib/base/quantile.h"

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

typedef struct Tracer {
    const Request *request;
    const Cases *cases;
    Trend *trend;
    Pinned pinned;
    Repeats now, pinned_repeats;
    Point *points; /* of one series */
    size_t count, capacity;
    uint32_t *after;       /* by run: the earliest current run that is compared with it, plus 1 */
    Groups continued_logs; /* the logs of a run that have a case in a later run */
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

static SampleList pinned_samples(const Pinned *pinned, Str machine, uint32_t case_id)
{
    const bool own = intern_find(&pinned->machines, machine) != NOT_INTERNED;
    const Matching *matching = own ? &pinned->by_machine : &pinned->pooled;
    return matching_samples(matching, OLD_SIDE, matching->ids[NEW_SIDE][case_id]);
}

static void judge_by_baseline(Tracer *tracer, SampleList pinned, Point *point)
{
    repeats_gather(&tracer->pinned_repeats, tracer->pinned.cases, pinned);
    point->baseline_us = repeats_median(&tracer->pinned_repeats);
    const Verdict verdict =
        repeats_judge(tracer->request, &tracer->pinned_repeats, &tracer->now).verdict;
    if (verdict == VERDICT_SLOWER || verdict == VERDICT_MISSING)
        point->verdict = verdict;
}

static Point *add_point(Tracer *tracer, uint32_t series, uint32_t run, uint32_t log)
{
    RESERVE(tracer->points, tracer->capacity, tracer->count + 1);
    tracer->points[tracer->count] =
        (Point){series, run, log, 0, VERDICT_MISSING, NAN, NAN, NAN, NAN};
    return &tracer->points[tracer->count++];
}

typedef enum { JUDGE_NONE, JUDGE_LAST, JUDGE_ALL } Judging;

/* The first pass over a series judges none, and sorts its samples for the others. */
static void trace_series(Tracer *tracer, uint32_t series, Judging judging)
{
    Trend *trend = tracer->trend;
    const Cases *cases = tracer->cases;
    const Str machine = matching_trait(&trend->matching, series, TRAIT_MACHINE);
    const SampleList all = matching_samples(&trend->matching, NEW_SIDE, series);
    if (judging == JUDGE_NONE)
        qsort_r(all.each, all.count, sizeof *all.each, by_date, tracer);
    tracer->count = 0;
    for (size_t from = 0, to = 0; from < all.count; from = to) {
        const int64_t date = date_of(cases, all.each[from]);
        while (to < all.count && date_of(cases, all.each[to]) == date)
            to++;
        const Sample *sample = &cases->samples[all.each[from]];
        const SampleList pinned = tracer->pinned.cases
                                      ? pinned_samples(&tracer->pinned, machine, sample->case_id)
                                      : (SampleList){NULL, 0};
        Point *point = add_point(tracer, series, run_of(tracer, machine, date), sample->log);
        if (judging == JUDGE_NONE) {
            trend->baseline_matches += pinned.count > 0;
            continue;
        }
        repeats_gather(&tracer->now, cases, (SampleList){all.each + from, to - from});
        point->repeats = (uint32_t)tracer->now.count;
        point->us = repeats_median(&tracer->now);
        if (judging == JUDGE_LAST && to < all.count)
            continue;
        judge_by_past(tracer->request, tracer->points, tracer->count - 1, point);
        if (tracer->now.blank == tracer->now.rows && !isnan(point->usual_us))
            point->verdict = VERDICT_MISSING;
        if (pinned.count)
            judge_by_baseline(tracer, pinned, point);
        point->verdict = tracer->now.failed ? VERDICT_FAILED : point->verdict;
    }
}

static bool *log_continues(Tracer *tracer, const Point *point)
{
    const uint32_t key[] = {point->run, point->log};
    return groups_at(&tracer->continued_logs, (Str){(const char *)key, sizeof key});
}

static void link_runs(Tracer *tracer)
{
    for (size_t i = 0; i + 1 < tracer->count; i++) {
        const Point *point = &tracer->points[i];
        Run *run = trend_run(tracer->trend, point->run);
        Run *next = trend_run(tracer->trend, point[1].run);
        run->superseded = *log_continues(tracer, point) = true;
        if (!next->before || trend_run(tracer->trend, next->before - 1)->date < run->date)
            next->before = point->run + 1;
    }
}

static void find_current_runs(Trend *trend)
{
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

/* A case is lost if a current run lacks what the run before it had. But a whole log that the run
 * before that lacked too is one that runs only now and then, such as a weekly one. */
static void add_loss(Tracer *tracer)
{
    const Point last = tracer->points[tracer->count - 1];
    const uint32_t before = trend_run(tracer->trend, last.run)->before;
    const bool regular =
        !before || (tracer->count > 1 && tracer->points[tracer->count - 2].run == before - 1);
    if (tracer->after[last.run] && (regular || *log_continues(tracer, &last)))
        add_point(tracer, last.series, tracer->after[last.run] - 1, last.log);
}

const Point *trend_points(Trend *trend, uint32_t series, size_t *count)
{
    trace_series(trend->tracer, series, JUDGE_ALL);
    add_loss(trend->tracer);
    *count = trend->tracer->count;
    return trend->tracer->points;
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

void trend_make(Trend *trend, const ResultsPlan *plan, const Cases *cases, const Cases *baseline)
{
    Tracer *tracer = allocate(1, sizeof *tracer);
    *trend = (Trend){.matching = matching_make(MATCH_OVER_TIME, &plan->core, cases, NULL),
                     .runs = {.size = sizeof(Run)},
                     .tracer = tracer};
    *tracer = (Tracer){.request = plan->request,
                       .cases = cases,
                       .trend = trend,
                       .continued_logs = {.size = sizeof(bool)}};
    if (baseline)
        tracer->pinned = pin(plan, cases, baseline);
    const size_t series = trend->matching.count;
    trend->order = matching_order(&trend->matching);
    for (size_t i = 0; i < series; i++) {
        trace_series(tracer, trend->order[i], JUDGE_NONE);
        link_runs(tracer);
    }
    find_current_runs(trend);
    tracer->after = current_successors(trend);
    /* Only the last point of a series can be in a current run. */
    trend->current = allocate(series, sizeof *trend->current);
    for (size_t i = 0; i < series; i++) {
        trace_series(tracer, trend->order[i], JUDGE_LAST);
        add_loss(tracer);
        const Point *last = &tracer->points[tracer->count - 1];
        if (trend_run(trend, last->run)->current)
            trend->current[trend->count++] = *last;
    }
}

void trend_free(Trend *trend)
{
    Tracer *tracer = trend->tracer;
    matching_free(&tracer->pinned.pooled);
    matching_free(&tracer->pinned.by_machine);
    interner_free(&tracer->pinned.machines);
    groups_free(&tracer->continued_logs);
    free(tracer->now.us);
    free(tracer->pinned_repeats.us);
    free(tracer->points);
    free(tracer->after);
    buf_free(&tracer->key);
    free(tracer);
    matching_free(&trend->matching);
    groups_free(&trend->runs);
    free(trend->order);
    free(trend->current);
}
