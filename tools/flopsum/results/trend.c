#include "tools/flopsum/results/trend.h"

#include "lib/base/date.h"

#include <time.h>

/* One line of --accept. */
typedef struct Acceptance {
    int64_t date;
    Pattern *pattern; /* NULL for all */
} Acceptance;

static bool accept_line(Trend *trend, const Input *input, Str line, int64_t latest)
{
    const Str day = str_word(&line);
    int64_t date;
    if (!date_parse_ms(day, &date))
        return fail_at(input->name, input->line,
                       "'%.*s' is no date: write DATE [REGEX], as in 2027-01-31 ^gemm",
                       STR_ARG(str_excerpt(day)));
    if (date > latest)
        return fail_at(input->name, input->line, "%.*s lies in the future", STR_ARG(day));
    Buf text = {0}, place = {0};
    buf_printf(&place, "%s:%llu", input->name, (unsigned long long)input->line);
    buf_set(&text, str_trim(line));
    RESERVE(trend->accepted, trend->accepted_capacity, trend->accepted_count + 1);
    trend->accepted[trend->accepted_count++] =
        (Acceptance){date, text.n ? pattern_compile(buf_text(&text), buf_text(&place)) : NULL};
    buf_free(&text);
    buf_free(&place);
    return true;
}

static int earlier_first(const void *left, const void *right)
{
    const Acceptance *a = left, *b = right;
    return (a->date > b->date) - (a->date < b->date);
}

/* A mistyped year must not switch the gate off. */
static bool read_accepted(Trend *trend)
{
    int64_t latest = (int64_t)time(NULL) * 1000;
    for (size_t i = 0; i < trend->matching->run_count; i++)
        latest = trend->matching->runs[i].date > latest ? trend->matching->runs[i].date : latest;
    Input input;
    bool ok = input_open(&input, plan.accept);
    for (Str line; ok && input_line(&input, &line);)
        if (str_trim(line).n && *str_trim(line).p != '#')
            ok = accept_line(trend, &input, line, latest + DAY_MS);
    ok &= !input.failed;
    input_close(&input);
    if (trend->accepted_count)
        qsort(trend->accepted, trend->accepted_count, sizeof(Acceptance), earlier_first);
    return ok;
}

static bool is_one_machine(const Run *a, const Run *b)
{
    return a->in_baseline == b->in_baseline && str_equal(a->machine, b->machine);
}

/* A log is the rows of one run with one source. */
static void find_logs(Trend *trend)
{
    const Cases *cases = trend->matching->cases;
    Groups logs = {.size = 1};
    Buf key = {0};
    trend->logs = allocate(groups_count(&cases->contexts), sizeof *trend->logs);
    for (size_t i = 0; i < groups_count(&cases->contexts); i++) {
        buf_set(&key, (Str){(const char *)&trend->matching->run_of[i], sizeof(uint32_t)});
        buf_add(&key, cases_context(cases, i).source);
        trend->logs[i] = groups_id(&logs, buf_str(&key));
    }
    trend->continued = allocate(groups_count(&logs), sizeof *trend->continued);
    groups_free(&logs);
    buf_free(&key);
}

static void survey_case(Trend *trend, Samples rest, uint32_t commit)
{
    double before = NAN, step = NAN;
    while (rest.count) {
        const Samples night = samples_take_run(&rest);
        RunFacts *run = &trend->runs[samples_run(night)];
        const bool goes_on = rest.count && samples_run(rest) <= run->last;
        if (run->cohort.cases++ == 0)
            run->commit = matching_value(trend->matching, night.each, commit);
        double least = INFINITY;
        for (const Sample *sample = night.each; sample < night.each + night.count; sample++) {
            uint32_t *next = &trend->continued[trend->logs[sample->context]];
            *next = !goes_on || (*next && *next < samples_run(rest)) ? *next : samples_run(rest);
            least = sample->us > 0 && sample->us < least ? sample->us : least;
        }
        run->turns += step * (least - before) < 0;
        run->threes += fabs(step * (least - before)) > 0;
        step = least - before;
        before = goes_on ? least : NAN;
    }
}

/* Returns whether some case is both in the baseline and in a run. */
static bool survey_runs(Trend *trend)
{
    const Matching *matching = trend->matching;
    const uint32_t count = (uint32_t)matching->run_count,
                   commit = matching_column(matching, "commit");
    RunFacts *runs = trend->runs = allocate(count, sizeof *runs);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && is_one_machine(&matching->runs[first], &matching->runs[end]))
            end++;
        for (uint32_t i = first; i < end; i++)
            runs[i] =
                (RunFacts){date_text_ms(matching->runs[i].date), .first = first, .last = end - 1};
    }
    bool is_pinned = false;
    for (size_t id = 0; id < matching->count; id++) {
        Samples samples = matching_samples(matching, id);
        is_pinned |= samples_take_baseline(matching, &samples).count && samples.count;
        survey_case(trend, samples, commit);
    }
    for (uint32_t i = 0; i < count; i++) {
        runs[i].turns += i > runs[i].first ? runs[i - 1].turns : 0;
        runs[i].threes += i > runs[i].first ? runs[i - 1].threes : 0;
        runs[i].cohort.lingering = lingering_of((double)runs[i].turns, (double)runs[i].threes);
    }
    return is_pinned;
}

Trend *trend_start(const Cases *cases)
{
    Trend *trend = allocate_lasting(1, sizeof *trend);
    trend->matching = matching_make(cases, (MatchRule){.match = plan.match});
    if (!trend->matching || (plan.accept && !read_accepted(trend)))
        return NULL;
    find_logs(trend);
    if (survey_runs(trend) || !plan.request->baseline.count)
        return trend;
    fail_no_match(trend->matching);
    return NULL;
}

void put_point(Worker *worker, const Trend *trend, const Point *point)
{
    const Change *change = &point->change;
    const bool has_since =
        !point->by_baseline && (fails_gate(change->verdict) || !isnan(change->level_us));
    const int digits = for_people(plan.request) ? 4 : 6;
    put_text(worker, figure_str(&trend->runs[point->run].date));
    put_text(worker, buf_str(&worker->text));
    put_text(worker, trend->matching->runs[point->run].machine);
    put_figure(worker, measure_figure(point->us));
    put_text(worker, str_of(verdict_names[change->verdict]));
    put_figure(worker, figure_count(point->repeats));
    put_figure(worker, figure_significant(change->usual_us, digits));
    put_figure(worker, figure_significant(change->limit_us, digits));
    put_figure(worker, measure_figure(point->baseline_us));
    put_text(worker, has_since ? figure_str(&trend->runs[change->since].date) : STR(""));
    put_figure(worker, figure_significant(change->level_us, digits));
    put_text(worker, trend->runs[point->run].commit);
    put_end(worker);
}

void trend_name(const Trend *trend, const Point *point, Buf *out)
{
    const Str machine = trend->matching->runs[point->run].machine;
    matching_name(trend->matching, point->id, out);
    if (machine.n)
        buf_printf(out, " on %.*s", STR_ARG(machine));
}

/* One thread's work on one case on one machine. */
typedef struct Tracer {
    _Alignas(CACHE_LINE) const Trend *trend;
    Worker *worker;
    Levels levels;
    Repeats now, pinned;
    Buf full_name, scratch, standing;
} Tracer;

static void write_point(Tracer *tracer, const Point *point)
{
    if (tracer->worker->writer)
        put_point(tracer->worker, tracer->trend, point);
}

/* Passes the lines of --accept up to `date`, and returns whether one is for this series. */
static bool starts_afresh(Tracer *tracer, Str machine, size_t *next, int64_t date)
{
    const Trend *trend = tracer->trend;
    bool found = false;
    for (; *next < trend->accepted_count && trend->accepted[*next].date <= date; ++*next) {
        const Pattern *pattern = trend->accepted[*next].pattern;
        found = found || !pattern ||
                pattern_matches(pattern, buf_str(&tracer->full_name), &tracer->scratch) ||
                pattern_matches(pattern, buf_str(&tracer->worker->text), &tracer->scratch) ||
                (machine.n && pattern_matches(pattern, machine, &tracer->scratch));
    }
    return found;
}

/* `point` holds the night before. A night with no time leaves a slower case slower. */
static void judge_night(Tracer *tracer, Samples night, Point *point)
{
    const Repeats *now = &tracer->now;
    const Change before = point->change;
    const uint32_t run = point->run = samples_run(night);
    repeats_gather(&tracer->now, night);
    point->repeats = (uint32_t)now->count;
    point->us = repeats_median(now);
    point->by_baseline = false;
    if (now->count)
        point->change =
            levels_add(&tracer->levels, run, point->us, tracer->trend->runs[run].cohort);
    else if (!fails_gate(before.verdict))
        point->change = (Change){VERDICT_UNKNOWN, before.usual_us, before.limit_us, NAN, run, run};
    if (now->failed || (now->blank == now->rows && tracer->levels.count)) {
        const Verdict verdict = now->failed ? VERDICT_FAILED : VERDICT_MISSING;
        const uint32_t since = before.verdict == verdict ? before.since : run;
        point->change =
            (Change){verdict, point->change.usual_us, point->change.limit_us, NAN, since, since};
    }
    if (!tracer->pinned.count || fails_gate(point->change.verdict))
        return;
    const Verdict verdict = repeats_judge(plan.request, &tracer->pinned, now).verdict;
    point->by_baseline = fails_gate(verdict);
    point->change.verdict = point->by_baseline ? verdict : point->change.verdict;
}

/* The first run that should have had a case that was last seen in `last`, or 0. That is the next
 * run of its log. A whole log is missed once it has stayed away for more runs than the last time,
 * and about as long; one that came only once, and not in the first run, may be a weekly one. */
static uint32_t first_absence(const Trend *trend, Samples last, Samples before)
{
    const Run *runs = trend->matching->runs;
    const uint32_t run = samples_run(last), earlier = before.count ? samples_run(before) : run - 1;
    const RunFacts *facts = &trend->runs[run];
    for (size_t i = 0; i < last.count; i++)
        if (trend->continued[trend->logs[last.each[i].context]])
            return trend->continued[trend->logs[last.each[i].context]];
    const int64_t date = runs[run].date;
    const int64_t pause = before.count          ? date - runs[earlier].date
                          : run == facts->first ? DAY_MS
                                                : 8LL * DAY_MS;
    uint32_t due = run + (run - earlier), end = facts->last + 1;
    while (due < end) {
        const uint32_t middle = due + (end - due) / 2;
        if (runs[middle].date < date + pause - DAY_MS / 4)
            due = middle + 1;
        else
            end = middle;
    }
    return due <= facts->last ? due : 0;
}

/* Takes the samples of one machine off `rest`. */
static void trace_series(Tracer *tracer, uint32_t id, Samples *rest)
{
    const Trend *trend = tracer->trend;
    const Run *runs = trend->matching->runs;
    const uint32_t newest = trend->runs[samples_run(*rest)].last;
    const Str machine = runs[newest].machine;
    const Change none = {VERDICT_NEW, NAN, NAN, NAN, 0, 0};
    Point point = {none, NAN, repeats_median(&tracer->pinned), id, .run = newest};
    Samples last = {0}, before;
    size_t accepted = 0;
    tracer->full_name.n = 0;
    if (trend->accepted_count)
        trend_name(trend, &point, &tracer->full_name);
    levels_restart(&tracer->levels, true);
    do {
        before = last;
        last = samples_take_run(rest);
        if (starts_afresh(tracer, machine, &accepted, runs[samples_run(last)].date)) {
            levels_restart(&tracer->levels, false);
            point.change = none;
        }
        judge_night(tracer, last, &point);
        write_point(tracer, &point);
    } while (rest->count && samples_run(*rest) <= newest);
    if (starts_afresh(tracer, machine, &accepted, INT64_MAX))
        return;
    const uint32_t absence = samples_run(last) < newest ? first_absence(trend, last, before) : 0;
    if (absence && !(plan.allow_missing && fails_gate(point.change.verdict))) {
        const Change lost = {VERDICT_MISSING, point.change.usual_us, NAN, NAN, absence, absence};
        point = (Point){lost, NAN, point.baseline_us, id, .run = newest};
        write_point(tracer, &point);
    }
    buf_add(&tracer->standing, (Str){(const char *)&point, sizeof point});
}

/* A machine that the baseline has is held to its own rows there, and any other to all. */
static Samples pinned_for(const Matching *matching, Samples pinned, Str machine)
{
    for (Samples rest = pinned; rest.count;) {
        const Samples run = samples_take_run(&rest);
        if (str_equal(matching->runs[samples_run(run)].machine, machine))
            return run;
    }
    for (size_t i = 0; i < matching->run_count && matching->runs[i].in_baseline; i++)
        pinned.count =
            machine.n && str_equal(matching->runs[i].machine, machine) ? 0 : pinned.count;
    return pinned;
}

static void trace_case(void *job, Worker *worker, size_t id)
{
    const Trend *trend = job;
    const Matching *matching = trend->matching;
    Tracer *tracer = &trend->tracers[worker->number];
    tracer->trend = trend;
    tracer->worker = worker;
    tracer->levels.threshold = log1p(plan.request->threshold_pct / 100);
    Samples rest = matching_samples(matching, id);
    const Samples pinned = samples_take_baseline(matching, &rest);
    worker->text.n = 0;
    matching_name(matching, id, &tracer->worker->text);
    while (rest.count) {
        repeats_gather(&tracer->pinned,
                       pinned_for(matching, pinned, matching->runs[samples_run(rest)].machine));
        trace_series(tracer, (uint32_t)id, &rest);
    }
}

void trend_judge(Trend *trend, Writer *writer)
{
    const Matching *matching = trend->matching;
    trend->tracers = workers_state(sizeof(Tracer));
    case_table_run((CaseTable){trace_case, trend, matching->count, matching->cases->count, NULL,
                               TREND_COLUMNS},
                   writer);
    if (writer)
        writer_close(writer);
    Buf *all = &trend->tracers->standing;
    for (size_t i = 1; i < thread_count(); i++)
        buf_add(all, buf_str(&trend->tracers[i].standing));
    buf_room(all, 0);
    trend->standing = (Point *)(void *)all->p;
    trend->count = all->n / sizeof(Point);
}
