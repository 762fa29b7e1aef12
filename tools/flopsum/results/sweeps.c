/* Series of cases: scaling with a column, cliffs among sizes, and rival implementations. */
#include "tools/flopsum/results/results.h"
#include "tools/flopsum/scaling.h"

typedef struct {
    const Matching *matching;
    double **medians; /* of each series' cases */
} Medians;

static void find_medians(void *job, Worker *worker, size_t id)
{
    const Medians *medians = job;
    size_t count = 0, capacity = 0;
    for (Samples rest = matching_samples(medians->matching, id); rest.count;) {
        repeats_gather(worker->repeats, samples_take_case(&rest));
        RESERVE(medians->medians[id], capacity, count + 1);
        medians->medians[id][count++] = repeats_median(worker->repeats);
    }
}

/* The caller frees `names`. */
static Scaling scaling_of(const Cases *cases, const char *column, Grouping *names)
{
    const Matching *matching = matching_make(cases, (MatchRule){plan.match, column});
    const Names shown = matching_names(matching);
    *names = (Grouping){allocate(shown.count, sizeof(Wanted)), shown.count};
    for (size_t i = 0; i < shown.count; i++)
        names->columns[i].name = shown.name[i];
    Scaling scaling = {.column = column, .cases = names};
    const uint32_t axis = matching_column(matching, column);
    Medians medians = {matching, allocate(matching->count, sizeof(double *))};
    case_table_run((CaseTable){find_medians, &medians, matching->count, .samples = cases->count},
                   NULL);
    Buf key = {0};
    for (size_t id = 0; id < matching->count; id++, key.n = 0) {
        matching_key(matching, id, &key);
        const double *us = medians.medians[id];
        for (Samples rest = matching_samples(matching, id); rest.count; us++)
            scaling_add(&scaling, buf_str(&key),
                        matching_value(matching, samples_take_case(&rest).each, axis), *us / 1e6);
        free(medians.medians[id]);
    }
    free(medians.medians);
    buf_free(&key);
    return scaling;
}

void print_scaling(const Cases *cases, Output *output)
{
    Grouping names;
    Scaling scaling = scaling_of(cases, plan.request->scaling, &names);
    scaling_print(plan.request, &scaling, output);
    grouping_free(&names);
}

void report_scaling(const Cases *cases, Report *report)
{
    static const char *const columns[] = {"threads", "ranks", "nodes"};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        if (names_index(plan.request->seen, columns[i]) == NO_COLUMN)
            continue;
        Grouping names;
        Scaling scaling = scaling_of(cases, columns[i], &names);
        scaling_report(&(Request){.common = plan.request->common,
                                  .shaping = {.top = -1},
                                  .findings = plan.request->findings},
                       &scaling, report);
        grouping_free(&names);
    }
}

enum { SIZES = 4, FINDINGS_TOLD = 5 }; /* m, n, k and batch */

/* One case of a series. */
typedef struct {
    const Sample *sample;
    Str impl, device;
    double sizes[SIZES], us;
    double rate; /* NaN if unknown */
    CountKind kind;
} SweepPoint;

/* A routine's weightiest finding of one kind. The weight is the time at stake, in microseconds. */
typedef struct {
    double weight;
    size_t count;
    Buf text;
} Remark;

typedef struct {
    const Matching *matching;
    size_t series;
    SweepPoint *points;
    size_t count, capacity;
    double all_us;
    Groups cliffs, rivals; /* of Remark, by function and type */
    Buf scratch;
} Sweep;

/* Returns where to write it, after the name of the series. */
static Buf *add_remark(Sweep *sweep, Groups *remarks, double weight)
{
    Buf *text = &sweep->scratch;
    text->n = 0;
    for (uint32_t column = CASE_FUNCTION; column <= CASE_TYPE; column++)
        key_add(text, matching_value(sweep->matching, sweep->points->sample, column));
    Remark *remark = groups_at(remarks, buf_str(text));
    if (!remark->count++ || weight > remark->weight) {
        remark->weight = weight;
        text = &remark->text;
    }
    text->n = 0;
    matching_name(sweep->matching, sweep->series, text);
    return text;
}

static int weightiest_first(const void *left, const void *right)
{
    const Remark *a = left, *b = right;
    return (a->weight < b->weight) - (a->weight > b->weight);
}

/* One that costs less than 1% of the time is no warning. */
static void report_remarks(const Sweep *sweep, Groups *remarks, Topic topic, Report *report)
{
    uint32_t *order = groups_order(remarks, weightiest_first);
    for (size_t i = 0; i < groups_count(remarks); i++) {
        Remark *remark = groups_totals(remarks, order[i]);
        const double weight_pct = 100 * remark->weight / sweep->all_us;
        if (remark->count > 1)
            buf_printf(&remark->text, " That is the weightiest of %zu for this routine.",
                       remark->count);
        if (i < FINDINGS_TOLD || plan.request->findings)
            report_finding(report, (Topic){topic.name, weight_pct < 1 ? TONE_INFO : topic.tone},
                           weight_pct, "%s", buf_text(&remark->text));
        buf_free(&remark->text);
    }
    if (groups_count(remarks) > FINDINGS_TOLD)
        report_paragraph(report, "%s: these are %d of %zu routines; --findings lists them all.",
                         topic.name, FINDINGS_TOLD, groups_count(remarks));
    free(order);
    groups_free(remarks);
}

static int by_contender(const SweepPoint *a, const SweepPoint *b)
{
    const int order = str_compare(a->impl, b->impl);
    return order ? order : str_compare(a->device, b->device);
}

static int by_size(const SweepPoint *a, const SweepPoint *b)
{
    double x = 1, y = 1;
    for (size_t i = 0; i < SIZES; i++) {
        x *= a->sizes[i];
        y *= b->sizes[i];
    }
    for (size_t i = 0; x == y && i < SIZES; i++) {
        x = a->sizes[i];
        y = b->sizes[i];
    }
    return (x > y) - (x < y);
}

static int by_contender_and_size(const void *a, const void *b)
{
    return by_contender(a, b) ? by_contender(a, b) : by_size(a, b);
}

static void gather_points(Sweep *sweep, Repeats *repeats)
{
    const Matching *matching = sweep->matching;
    sweep->count = 0;
    for (Samples rest = matching_samples(matching, sweep->series); rest.count;) {
        const Samples one = samples_take_case(&rest);
        repeats_gather(repeats, one);
        if (!repeats->count)
            continue;
        SweepPoint point = {one.each, matching_value(matching, one.each, CASE_IMPL),
                            matching_value(matching, one.each, CASE_DEVICE),
                            .us = repeats_median(repeats)};
        for (uint32_t i = 0; i < SIZES; i++)
            if (!parse_double(matching_value(matching, one.each, CASE_M + i), &point.sizes[i]))
                point.sizes[i] = 1;
        point.kind = sample_rate(matching->cases, repeats->best, COUNT_FLOPS, point.us) > 0
                         ? COUNT_FLOPS
                         : COUNT_BYTES;
        point.rate = sample_rate(matching->cases, repeats->best, point.kind, point.us);
        RESERVE(sweep->points, sweep->capacity, sweep->count + 1);
        sweep->points[sweep->count++] = point;
        sweep->all_us += point.us;
    }
    if (sweep->count)
        qsort(sweep->points, sweep->count, sizeof(SweepPoint), by_contender_and_size);
}

/* "n=512", or "m=8 n=512". A size that equals n goes without saying. */
static void name_sizes(Buf *out, const Sweep *sweep, const SweepPoint *point)
{
    const size_t start = out->n;
    for (uint32_t i = 0; i < SIZES; i++) {
        const Str value = matching_value(sweep->matching, point->sample, CASE_M + i);
        if (value.n && (CASE_M + i == CASE_N || point->sizes[i] != point->sizes[CASE_N - CASE_M]))
            buf_printf(out, "%s%s=%.*s", out->n > start ? " " : "", case_columns[CASE_M + i].p,
                       STR_ARG(value));
    }
}

static void name_contender(Buf *out, const SweepPoint *point, const SweepPoint *other)
{
    if (!str_equal(point->impl, other->impl))
        buf_add(out, point->impl.n ? point->impl : STR("(no impl)"));
    else
        buf_add(out, point->device.n ? point->device : STR("(no device)"));
}

static bool is_next_size(const SweepPoint *point)
{
    for (size_t i = 0; i < SIZES; i++)
        if (point->sizes[i] < point[-1].sizes[i] || point->sizes[i] > 2.1 * point[-1].sizes[i])
            return false;
    return !by_contender(point - 1, point) && by_size(point - 1, point);
}

/* A rate that halves is a cliff if a larger size gets it back, or if the routine does so many flops
 * for each byte that memory cannot be the cause. Otherwise the data may just have left a cache.
 * With no rate, a time is a cliff if a larger size takes less than half of it. */
static bool is_cliff(const Sweep *sweep, const SweepPoint *point)
{
    enum { COMPUTE_BOUND = 32, SIZES_AHEAD = 3 };
    const Work work = sample_workload(sweep->matching->cases, point->sample)->work;
    const double fall =
        isnan(point->rate) ? point->us / point[-1].us : point[-1].rate / point->rate;
    if (!(fall >= 2) || !is_next_size(point))
        return false;
    for (const SweepPoint *next = point + 1;
         next < sweep->points + sweep->count && next <= point + SIZES_AHEAD && is_next_size(next);
         next++)
        if (isnan(point->rate) ? next->us <= point->us / 2
                               : next->rate >= point->rate * fmax(1.8, fall / 2))
            return true;
    return work.flops > 0 &&
           (work.bytes > 0 ? work.flops / work.bytes >= COMPUTE_BOUND : work.flops > 1000000000);
}

static void tell_cliff(Sweep *sweep, const SweepPoint *point)
{
    const bool rated = !isnan(point->rate);
    Buf *text = add_remark(sweep, &sweep->cliffs,
                           rated ? point->us * (1 - point->rate / point[-1].rate)
                                 : point->us - point[-1].us);
    const SweepPoint *first = sweep->points, *last = first + sweep->count - 1;
    if (by_contender(first, last)) {
        buf_put(text, " with ");
        name_contender(text, point, by_contender(point, first) ? first : last);
    }
    buf_put(text, rated ? " has a cliff: it falls" : " has a cliff: its time leaps");
    for (const SweepPoint *at = point - 1; at <= point; at++) {
        const Figure rate =
            figure_with_unit(figure_grouped(figure_significant(at->rate, 3)), rate_units[at->kind]);
        buf_printf(text, " %s %s at ", at < point ? "from" : "to",
                   rated ? rate.text : figure_seconds(at->us / 1e6, false).text);
        name_sizes(text, sweep, at);
    }
    buf_put(text, ".");
}

/* Two contenders over the sizes that both have. */
typedef struct {
    size_t sizes, crossings;
    double gap_us;               /* what the slower one takes more, in all */
    double log_ratios;           /* of the rival's time over the first one's */
    const SweepPoint *from, *to; /* the last crossing lies between these */
    bool rival_leads;            /* after it */
} Race;

/* A lead of less than the threshold is a tie, and makes no crossing. */
static Race race(const SweepPoint *a, const SweepPoint *a_end, const SweepPoint *b,
                 const SweepPoint *b_end)
{
    Race race = {0};
    for (const SweepPoint *decided = NULL; a < a_end && b < b_end;) {
        const int order = by_size(a, b);
        const Verdict verdict = order ? VERDICT_SAME : verdict_of(plan.request, a->us, b->us);
        race.sizes += !order;
        race.gap_us += order ? 0 : fabs(b->us - a->us);
        race.log_ratios += order ? 0 : log(b->us / a->us);
        if (verdict != VERDICT_SAME) {
            if (decided && race.rival_leads != (verdict == VERDICT_FASTER))
                race =
                    (Race){race.sizes, race.crossings + 1, race.gap_us, race.log_ratios, decided, a,
                           false};
            race.rival_leads = verdict == VERDICT_FASTER;
            decided = a;
        }
        a += order <= 0;
        b += order >= 0;
    }
    return race;
}

static void tell_race(Sweep *sweep, const SweepPoint *winner, const SweepPoint *rival, Race race)
{
    const double ratio = exp(race.log_ratios / (double)race.sizes);
    Buf *text = add_remark(sweep, &sweep->rivals, race.gap_us);
    buf_put(text, ": ");
    name_contender(text, winner, rival);
    buf_printf(text, " is %s times as fast as ", figure_significant(ratio, 3).text);
    name_contender(text, rival, winner);
    if (race.sizes > 1)
        buf_printf(text, ", in the geometric mean of %zu sizes", race.sizes);
    if (race.crossings) {
        buf_printf(text,
                   race.crossings > 1 ? ". They cross %zu times, last between "
                                      : ". They cross between ",
                   race.crossings);
        name_sizes(text, sweep, race.from);
        buf_put(text, " and ");
        name_sizes(text, sweep, race.to);
        buf_put(text, ", above which ");
        name_contender(text, race.rival_leads ? rival : winner, race.rival_leads ? winner : rival);
        buf_put(text, " wins");
    }
    buf_put(text, ".");
}

static const SweepPoint *contender_end(const Sweep *sweep, const SweepPoint *first)
{
    const SweepPoint *end = first;
    while (end < sweep->points + sweep->count && !by_contender(first, end))
        end++;
    return end;
}

/* The winner against the runner-up. */
static void find_winner(Sweep *sweep)
{
    const SweepPoint *const end = sweep->points + sweep->count, *winner = sweep->points,
                            *second = NULL;
    const SweepPoint *winner_end = contender_end(sweep, winner);
    Race closest = {0};
    for (size_t pass = 0; pass < 2; pass++) {
        for (const SweepPoint *rival = sweep->points, *next; rival < end; rival = next) {
            next = contender_end(sweep, rival);
            const Race result = rival == winner ? (Race){0} : race(winner, winner_end, rival, next);
            if (!pass && result.log_ratios < 0) {
                winner = rival;
                winner_end = next;
            } else if (pass && result.sizes && result.log_ratios >= 0 &&
                       (!second || result.log_ratios * (double)closest.sizes <
                                       closest.log_ratios * (double)result.sizes)) {
                second = rival;
                closest = result;
            }
        }
    }
    if (second)
        tell_race(sweep, winner, second, closest);
}

void report_sweeps(const Cases *cases, Report *report)
{
    Sweep sweep = {.matching =
                       matching_make(cases, (MatchRule){plan.match, "m n k batch impl device"}),
                   .cliffs.size = sizeof(Remark),
                   .rivals.size = sizeof(Remark)};
    Repeats repeats = {0};
    for (; sweep.series < sweep.matching->count; sweep.series++) {
        gather_points(&sweep, &repeats);
        for (size_t i = 1; i < sweep.count; i++)
            if (is_cliff(&sweep, &sweep.points[i]))
                tell_cliff(&sweep, &sweep.points[i]);
        if (sweep.count)
            find_winner(&sweep);
    }
    report_remarks(&sweep, &sweep.cliffs, (Topic){"Cliffs", TONE_WARN}, report);
    report_remarks(&sweep, &sweep.rivals, (Topic){"Which implementation wins", TONE_INFO}, report);
    buf_free(&sweep.scratch);
    free(sweep.points);
    free(repeats.us);
}
