/* --history: what is wrong now, since when, and the lines that would accept it. */
#include "lib/base/date.h"
#include "tools/flopsum/results/trend.h"

#include <time.h>

enum {
    FINDINGS_SHOWN = 20,
    LEAST_OF_A_MACHINE = 5, /* cases */
    NEAR_RUNS = 2,          /* noise may move a case's `since` by so many */
};

static const Run *run_at(const Trend *trend, uint32_t run)
{
    return &trend->matching->runs[run];
}

static double ratio_of(const Point *point)
{
    return point->by_baseline ? point->us / point->baseline_us
                              : point->change.level_us / point->change.usual_us;
}

/* The shortest date that parts a run from the one before it: its day, or else its instant. */
static Figure date_from(const Trend *trend, uint32_t run)
{
    const int64_t date = run_at(trend, run)->date;
    Figure text = trend->runs[run].date;
    if (run == trend->runs[run].first || run_at(trend, run - 1)->date < date - date % DAY_MS)
        text.text[text.n = (uint8_t)strcspn(text.text, "T")] = '\0';
    return text;
}

static Str short_commit(Str commit)
{
    enum { HASH = 40, SHOWN = 12 };
    return commit.n >= HASH ? str_head(commit, SHOWN) : commit;
}

/* "2026-12-28 (commit a1b2..c3d4)". The range starts at the last run before that had the case. */
static void add_night(Buf *out, const Trend *trend, uint32_t id, uint32_t run)
{
    const Str now = short_commit(trend->runs[run].commit);
    Str before = STR("");
    for (Samples rest = matching_samples(trend->matching, id);
         rest.count && samples_run(rest) < run;) {
        const uint32_t earlier = samples_run(samples_take_run(&rest));
        before =
            earlier >= trend->runs[run].first ? short_commit(trend->runs[earlier].commit) : before;
    }
    buf_put(out, date_from(trend, run).text);
    if (now.n && str_equal(before, now))
        buf_printf(out, " (still commit %.*s)", STR_ARG(now));
    else if (now.n)
        buf_printf(out, " (commit %.*s%s%.*s)", STR_ARG(before), before.n ? ".." : "",
                   STR_ARG(now));
}

/* "is 19% slower since ...", or for several cases "are slower since ...". */
static void add_state(Buf *out, const Trend *trend, const Point *point, bool several)
{
    const Verdict verdict = point->change.verdict;
    if (verdict == VERDICT_SUSPECT)
        buf_put(out, several ? " look " : " looks ");
    else
        buf_put(out, verdict == VERDICT_FAILED ? (several ? " have " : " has ")
                     : several                 ? " are "
                                               : " is ");
    if (several || isnan(ratio_of(point)))
        buf_put(out, verdict_names[verdict == VERDICT_SUSPECT ? VERDICT_SLOWER : verdict]);
    else
        buf_put(out, change_text(ratio_of(point)).text);
    if (point->by_baseline) {
        buf_put(out, verdict != VERDICT_SLOWER        ? ""
                     : str_ends(buf_str(out), "slow") ? " as the baseline"
                                                      : " than the baseline");
        return;
    }
    buf_put(out, " since ");
    add_night(out, trend, point->id, point->change.since);
    if (!several && point->change.last_step > point->change.since) {
        buf_put(out, ", with a further step on ");
        add_night(out, trend, point->id, point->change.last_step);
    }
    buf_put(out, verdict == VERDICT_SUSPECT ? ", which is not confirmed yet" : "");
}

/* A line for --accept that matches `name` alone; an empty name gives one that matches all. */
static void add_acceptance(Buf *out, Figure date, Str name)
{
    buf_printf(out, name.n ? "%s ^" : "%s", date.text);
    for (const char *c = name.p; c < name.p + name.n; c++) {
        buf_put(out, *c && strchr("\\.[(){*+?^$|", *c) ? "\\" : "");
        buf_char(out, (char)((unsigned char)*c < ' ' ? '.' : *c));
    }
    buf_put(out, name.n ? "$\n" : "\n");
}

static void accept_point(Buf *out, const Trend *trend, const Point *point)
{
    if (!fails_gate(point->change.verdict) || point->change.verdict == VERDICT_FAILED ||
        point->by_baseline)
        return;
    Buf name = {0};
    trend_name(trend, point, &name);
    add_acceptance(out, date_from(trend, point->change.last_step), buf_str(&name));
    buf_free(&name);
}

/* The cases of one machine that changed in one way on one night. */
typedef struct {
    const Point *first; /* the worst */
    size_t count;
    bool is_whole_machine;
} Event;

/* Where most of a machine's cases moved within a few runs, they share the commonest `since`.
 * Returns which runs those are. */
static bool *join_whole_machines(Trend *trend)
{
    const size_t count = trend->matching->run_count;
    size_t *moved = allocate(count, sizeof *moved);
    bool *is_whole = allocate(count, sizeof *is_whole);
    uint32_t *joined = allocate(count, sizeof *joined);
    for (const Point *point = trend->standing; point < trend->standing + trend->count; point++)
        moved[point->change.since] += !point->by_baseline && ratio_of(point) > 0;
    for (uint32_t run = 1; run < count; run++) {
        const RunFacts *facts = &trend->runs[run];
        const uint32_t from = run > facts->first + NEAR_RUNS ? run - NEAR_RUNS : facts->first;
        const uint32_t to = run + NEAR_RUNS < facts->last ? run + NEAR_RUNS : facts->last;
        size_t near = 0;
        bool is_commonest = !joined[run];
        for (uint32_t other = from; other <= to; other++) {
            near += moved[other];
            is_commonest &= moved[other] <= moved[run];
        }
        is_whole[run] =
            is_commonest && near >= LEAST_OF_A_MACHINE && 2 * (double)near > facts->cohort.cases;
        for (uint32_t other = from; is_whole[run] && other <= to; other++)
            joined[other] = run;
    }
    for (Point *point = trend->standing; point < trend->standing + trend->count; point++) {
        Change *change = &point->change;
        if (ratio_of(point) > 0 && joined[change->since]) {
            change->last_step =
                change->last_step == change->since ? joined[change->since] : change->last_step;
            change->since = joined[change->since];
        }
    }
    free(moved);
    free(joined);
    return is_whole;
}

static int worst_first(const Point *a, const Point *b)
{
    const int order = verdict_order(a->change.verdict, ratio_of(a), b->change.verdict, ratio_of(b));
    return order            ? order
           : a->id != b->id ? (a->id > b->id) - (a->id < b->id)
                            : (a->run > b->run) - (a->run < b->run);
}

/* Zero for two points of one event. */
static int event_order(const Trend *trend, const Point *a, const Point *b)
{
    const int64_t x = a->by_baseline ? -1 - (int64_t)trend->runs[a->run].first : a->change.since;
    const int64_t y = b->by_baseline ? -1 - (int64_t)trend->runs[b->run].first : b->change.since;
    return a->change.verdict != b->change.verdict ? (int)a->change.verdict - (int)b->change.verdict
                                                  : (x > y) - (x < y);
}

static int by_event(const void *a, const void *b, void *trend)
{
    const int order = event_order(trend, a, b);
    return order ? order : worst_first(a, b);
}

static int worst_event_first(const void *a, const void *b)
{
    return worst_first(((const Event *)a)->first, ((const Event *)b)->first);
}

static int worst_point_first(const void *a, const void *b)
{
    return worst_first(a, b);
}

/* The caller frees them. */
static Event *find_events(Trend *trend, size_t *count)
{
    bool *is_whole = join_whole_machines(trend);
    bool *is_told = allocate(trend->matching->run_count, sizeof *is_told);
    Event *events = allocate(trend->count, sizeof *events);
    qsort_r(trend->standing, trend->count, sizeof(Point), by_event, trend);
    *count = 0;
    for (const Point *point = trend->standing; point < trend->standing + trend->count; point++) {
        const Verdict verdict = point->change.verdict;
        if (verdict == VERDICT_SAME || verdict == VERDICT_NEW || verdict == VERDICT_UNKNOWN)
            continue;
        /* Slower cases come first. If they say that the machine moved, its suspects need not. */
        if (verdict == VERDICT_SUSPECT && is_told[point->change.since])
            continue;
        if (!*count || event_order(trend, events[*count - 1].first, point))
            events[(*count)++].first = point;
        Event *event = &events[*count - 1];
        event->is_whole_machine = ++event->count >= LEAST_OF_A_MACHINE && !point->by_baseline &&
                                  ratio_of(point) > 0 && is_whole[point->change.since];
        is_told[point->change.since] |= event->is_whole_machine && verdict == VERDICT_SLOWER;
    }
    qsort(events, *count, sizeof *events, worst_event_first);
    free(is_whole);
    free(is_told);
    return events;
}

static Topic topic_of(Verdict verdict)
{
    static const char *const names[VERDICTS] = {[VERDICT_SLOWER] = "Slower than before",
                                                [VERDICT_FASTER] = "Faster than before",
                                                [VERDICT_FAILED] = "Failed cases",
                                                [VERDICT_MISSING] = "Missing results",
                                                [VERDICT_SUSPECT] = "Suspects"};
    return (Topic){names[verdict], fails_gate(verdict)         ? TONE_BAD
                                   : verdict == VERDICT_FASTER ? TONE_INFO
                                                               : TONE_WARN};
}

static void report_event(const Trend *trend, const Event *event, Report *report)
{
    const Point *worst = event->first;
    const Str machine = run_at(trend, worst->run)->machine;
    Buf text = {0};
    CaseList list = {0};
    if (event->count == 1)
        trend_name(trend, worst, &text);
    else
        buf_printf(&text, "%s%s%s%.*s", event->is_whole_machine ? "The whole machine moved: " : "",
                   figure_counted((Wide)event->count, "case").text, machine.n ? " on " : "",
                   STR_ARG(machine));
    add_state(&text, trend, worst, event->count > 1);
    if (event->is_whole_machine)
        buf_printf(&text, ". The median case is %s, and the worst are",
                   change_text(ratio_of(worst + event->count / 2)).text);
    for (const Point *point = worst;
         event->count > 1 && point < worst + (event->is_whole_machine ? 3 : event->count); point++)
        case_list_add(&list, trend->matching, point->id, ratio_of(point));
    report_finding(report, topic_of(worst->change.verdict),
                   isnan(ratio_of(worst)) ? 100 * (double)event->count / (double)trend->count
                                          : 100 * fabs(ratio_of(worst) - 1),
                   "%s%s%s.", buf_text(&text), list.count ? ": " : "", case_list_text(&list));
    buf_free(&list.text);
    buf_free(&text);
}

static void accept_event(Buf *out, const Trend *trend, const Event *event)
{
    const Point *worst = event->first;
    const bool at_once = event->is_whole_machine && fails_gate(worst->change.verdict);
    if (at_once)
        add_acceptance(out, date_from(trend, worst->change.since),
                       run_at(trend, worst->run)->machine);
    for (const Point *point = worst; point < worst + event->count; point++)
        if (!at_once || point->change.last_step > point->change.since)
            accept_point(out, trend, point);
}

/* The newest runs of the machines that have stopped, unless all their cases are retired. */
static uint32_t *find_stopped(const Trend *trend, size_t *count)
{
    const double oldest = ((double)time(NULL) - plan.max_age_s) * 1000;
    uint32_t *runs = allocate(trend->matching->run_count, sizeof *runs);
    for (size_t i = 0; plan.max_age_s > 0 && i < trend->count; i++)
        runs[trend->runs[trend->standing[i].run].last] = true;
    *count = 0;
    for (uint32_t run = 0; run < trend->matching->run_count; run++)
        if (runs[run] && (double)run_at(trend, run)->date < oldest)
            runs[(*count)++] = run;
    return runs;
}

static void describe_stopped(Buf *out, Buf *acceptance, const Trend *trend, uint32_t newest)
{
    const Run *run = run_at(trend, newest);
    buf_printf(out, "%.*s has stopped: its newest run, of %s, is older than %s",
               STR_ARG(run->machine.n ? run->machine : STR("The machine")),
               trend->runs[newest].date.text, plan.max_age);
    add_acceptance(acceptance, date_text(run->date / 1000 + 1), run->machine);
}

static void report_unjudged(const Trend *trend, Report *report)
{
    CaseList list = {0};
    for (const Point *point = trend->standing; point < trend->standing + trend->count; point++)
        if (point->change.verdict == VERDICT_UNKNOWN)
            case_list_add(&list, trend->matching, point->id, NAN);
    if (list.count)
        report_finding(report, (Topic){"Not compared", TONE_WARN},
                       100 * (double)list.count / (double)trend->count,
                       "%s could not be judged, for want of a time: %s.",
                       figure_counted((Wide)list.count, "case").text, case_list_text(&list));
    buf_free(&list.text);
}

static void put_standing(void *job, Worker *worker, size_t item)
{
    const Trend *trend = job;
    worker->text.n = 0;
    matching_name(trend->matching, trend->standing[item].id, &worker->text);
    put_point(worker, trend, &trend->standing[item]);
}

static void report_standing(Trend *trend, Report *report)
{
    qsort(trend->standing, trend->count, sizeof(Point), worst_point_first);
    case_table_show((CaseTable){put_standing, trend, trend->count, .columns = TREND_COLUMNS},
                    report, NULL);
    report_paragraph(report,
                     "Each case's newest run. usual_us is its best lasting level, and level_us "
                     "the one since the change. One run above limit_us makes a suspect.");
}

static void report_history(Trend *trend, const uint32_t *stopped, size_t stopped_count, bool fails,
                           Report *report)
{
    size_t count, runs = 0;
    Event *events = find_events(trend, &count);
    Buf text = {0}, acceptance = {0};
    for (size_t i = 0; i < trend->matching->run_count; i++)
        runs += !trend->matching->runs[i].in_baseline;
    report_heading(report, "History of %s over %s",
                   figure_counted((Wide)trend->matching->count, "case").text,
                   figure_counted((Wide)runs, "run").text);
    if (!fails)
        report_finding(report, (Topic){"History", TONE_INFO}, 0, "No case is slower%s.",
                       plan.allow_missing ? " or has failed" : ", has failed or is missing");
    for (size_t i = 0; i < stopped_count; i++, text.n = 0) {
        describe_stopped(&text, &acceptance, trend, stopped[i]);
        report_finding(report, (Topic){"Missing results", TONE_BAD}, 100, "%s.", buf_text(&text));
    }
    for (size_t i = 0; i < count; i++) {
        if (i < FINDINGS_SHOWN || plan.request->findings)
            report_event(trend, &events[i], report);
        accept_event(&acceptance, trend, &events[i]);
    }
    if (count > FINDINGS_SHOWN)
        report_paragraph(report, "These are the worst of %zu findings; --findings lists them all.",
                         count);
    report_unjudged(trend, report);
    tell_pooled(trend->matching, report);
    if (acceptance.n && !plan.request->findings) {
        report_paragraph(report, "To accept a change, add its line to %s:",
                         plan.accept ? plan.accept
                                     : "a file, and name that with --accept or ACCEPT=");
        report_verbatim(report, buf_str(&acceptance));
    }
    if (!plan.request->total)
        report_standing(trend, report);
    buf_free(&text);
    buf_free(&acceptance);
    free(events);
}

static void print_junit(const Trend *trend, const uint32_t *stopped, size_t stopped_count,
                        Output *output)
{
    Junit junit = {0};
    Buf name = {0}, text = {0}, acceptance = {0};
    for (size_t i = 0; i < trend->count + stopped_count; i++) {
        const Point *point = i < trend->count ? &trend->standing[i]
                                              : &(Point){.change.verdict = VERDICT_FAILED,
                                                         .run = stopped[i - trend->count]};
        name.n = text.n = acceptance.n = 0;
        if (i < trend->count) {
            matching_name(trend->matching, point->id, &name);
            trend_name(trend, point, &text);
            add_state(&text, trend, point, false);
            accept_point(&acceptance, trend, point);
        } else {
            buf_put(&name, "has a recent run");
            describe_stopped(&text, &acceptance, trend, point->run);
        }
        if (acceptance.n)
            buf_printf(&text, "\nTo accept it: %s", buf_text(&acceptance));
        junit_add(&junit, run_at(trend, point->run)->machine, buf_str(&name), point->change.verdict,
                  point->us, buf_str(&text));
    }
    junit_print(&junit, "--history", output);
    buf_free(&name);
    buf_free(&text);
    buf_free(&acceptance);
}

void print_history(const Cases *cases, Output *output)
{
    const Request *request = plan.request;
    Trend *trend = cases->count ? trend_start(cases) : NULL;
    if (!cases->count)
        fail_as(REASON_EMPTY, NULL, 0, "--history finds no results to judge");
    if (!trend)
        return;
    Writer *table = wants_report(request) ? NULL : writer_open(&request->shaping, output);
    trend_judge(trend, table);
    size_t stopped_count;
    uint32_t *stopped = find_stopped(trend, &stopped_count);
    bool fails = stopped_count > 0;
    for (size_t i = 0; i < trend->count; i++)
        fails |= fails_gate(trend->standing[i].change.verdict);
    if (fails)
        note_failed_check();
    if (table) {
        for (size_t i = 0; i < stopped_count; i++)
            warn("the machine '%.*s' has no run within %s",
                 STR_ARG(run_at(trend, stopped[i])->machine), plan.max_age);
        tell_pooled(trend->matching, NULL);
    } else if (wants_junit()) {
        qsort(trend->standing, trend->count, sizeof(Point), worst_point_first);
        print_junit(trend, stopped, stopped_count, output);
        tell_pooled(trend->matching, NULL);
    } else {
        Report report = start_report(request, output);
        report_history(trend, stopped, stopped_count, fails, &report);
        report_finish(&report);
    }
    free(stopped);
}
