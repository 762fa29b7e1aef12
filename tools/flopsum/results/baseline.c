/* --baseline: each case of the new run against the same case of the old. */
#include "tools/flopsum/comparison.h"
#include "tools/flopsum/results/results.h"

typedef struct {
    uint32_t id, repeats[RUN_SIDES];
    double median_us[RUN_SIDES];
    Judgement judgement;
} Pair;

typedef struct {
    Matching *matching;
    Pair *pairs, *end;
    size_t matched, timed, verdicts[VERDICTS];
    bool fails, has_repeats;
    double log_ratios;
    Buf devices[RUN_SIDES];
} CaseComparison;

static double ratio_of(const Pair *pair)
{
    return pair->median_us[NEW_RUN] / pair->median_us[OLD_RUN];
}

static int worst_first(const void *left, const void *right)
{
    const Pair *a = left, *b = right;
    const int order =
        verdict_order(a->judgement.verdict, ratio_of(a), b->judgement.verdict, ratio_of(b));
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

static void judge_pair(void *job, Worker *worker, size_t id)
{
    const CaseComparison *comparison = job;
    Repeats *old = &worker->repeats[OLD_RUN], *now = &worker->repeats[NEW_RUN];
    Samples samples = matching_samples(comparison->matching, id);
    repeats_gather(old, samples_take_baseline(comparison->matching, &samples));
    repeats_gather(now, samples);
    comparison->pairs[id] = (Pair){(uint32_t)id,
                                   {(uint32_t)old->count, (uint32_t)now->count},
                                   {repeats_median(old), repeats_median(now)},
                                   repeats_judge(plan.request, old, now)};
}

static void judge_pairs(CaseComparison *comparison)
{
    const Matching *matching = comparison->matching;
    Pair *const pairs = comparison->pairs = allocate(matching->count, sizeof(Pair));
    comparison->end = pairs + matching->count;
    case_table_run(
        (CaseTable){judge_pair, comparison, matching->count, .samples = matching->cases->count},
        NULL);
    for (const Pair *pair = pairs; pair < comparison->end; pair++) {
        comparison->verdicts[pair->judgement.verdict]++;
        comparison->fails |= fails_gate(pair->judgement.verdict);
        comparison->has_repeats |= pair->repeats[OLD_RUN] > 1 || pair->repeats[NEW_RUN] > 1;
        comparison->matched += pair->judgement.matched;
        comparison->timed += isnan(ratio_of(pair)) ? 0 : 1;
        comparison->log_ratios += isnan(ratio_of(pair)) ? 0 : log(ratio_of(pair));
    }
    qsort(pairs, matching->count, sizeof(Pair), worst_first);
}

static void name_devices(const Matching *matching, RunSide side, Buf *out)
{
    enum { DEVICES_NAMED = 4 };
    Groups devices = {.size = 1};
    for (size_t i = 0; i < groups_count(&matching->cases->contexts); i++) {
        const Context context = cases_context(matching->cases, i);
        const Str name = context.device.n ? context.device : context.machine;
        out->n = 0;
        key_add(out, name);
        if (name.n && context.facts.in_baseline == (side == OLD_RUN))
            groups_id(&devices, buf_str(out));
    }
    uint32_t *order = groups_order(&devices, NULL);
    out->n = 0;
    for (size_t i = 0; i < groups_count(&devices) && i < DEVICES_NAMED; i++) {
        Str name = groups_key(&devices, order[i]);
        buf_put(out, i ? " + " : "");
        buf_add(out, key_take(&name));
    }
    buf_put(out, groups_count(&devices) > DEVICES_NAMED ? " + others" : "");
    free(order);
    groups_free(&devices);
}

static void put_pair(void *job, Worker *worker, size_t rank)
{
    const CaseComparison *comparison = job;
    const Pair *pair = &comparison->pairs[rank];
    const bool rounded = for_people(plan.request), repeated = !rounded || comparison->has_repeats;
    put_case(worker, comparison->matching, pair->id);
    put_figure(worker, measure_figure(pair->median_us[OLD_RUN]));
    put_figure(worker, measure_figure(pair->median_us[NEW_RUN]));
    put_figure(worker, figure_places(ratio_of(pair), rounded ? 3 : 6));
    put_text(worker, str_of(verdict_names[pair->judgement.verdict]));
    put_figure(worker, figure_significant(pair->judgement.p_value, rounded ? 2 : 6));
    for (RunSide side = OLD_RUN; side < RUN_SIDES; side++)
        put_figure(worker, repeated ? figure_count(pair->repeats[side]) : word_cell(""));
    for (RunSide side = OLD_RUN; side < RUN_SIDES; side++)
        put_text(worker,
                 wants_report(plan.request) ? STR("") : buf_str(&comparison->devices[side]));
    put_end(worker);
}

static void show_pairs(CaseComparison *comparison, Report *report, Output *output)
{
    case_table_show(
        (CaseTable){put_pair, comparison, comparison->matching->count, 0, comparison->matching,
                    "old,new,ratio,verdict,p_value,old_repeats,new_repeats,old_device,new_device"},
        report, output);
}

static const char *phrase_of(Judgement judgement)
{
    static const char *const phrases[VERDICTS] = {
        [VERDICT_FAILED] = "newly failed",
        [VERDICT_SLOWER] = "got slower than the baseline",
        [VERDICT_MISSING] = "of the baseline went missing",
        [VERDICT_FASTER] = "got faster than the baseline",
        [VERDICT_NEW] = "had no baseline",
        [VERDICT_UNKNOWN] = "could not be judged, for want of a time"};
    if (judgement.verdict == VERDICT_UNKNOWN && judgement.failed_sides)
        return judgement.failed_sides == RUN_SIDES ? "failed verification on both sides"
                                                   : "failed in the baseline, but no longer";
    return judgement.only_noise
               ? "moved past the threshold, but no further than the repeats scatter"
               : phrases[judgement.verdict];
}

/* One finding for the cases of which the same is to be said. */
static void report_like(const CaseComparison *comparison, Judgement judgement, Report *report)
{
    CaseList list = {0};
    const Verdict verdict = judgement.verdict;
    for (const Pair *pair = comparison->pairs; pair < comparison->end; pair++)
        if (phrase_of(pair->judgement) == phrase_of(judgement))
            case_list_add(&list, comparison->matching, pair->id,
                          verdict <= VERDICT_FASTER || judgement.only_noise ? ratio_of(pair) : NAN);
    const Topic topic = fails_gate(verdict)
                            ? (Topic){verdict == VERDICT_SLOWER ? "Slower than the baseline"
                                                                : "Failed or missing cases",
                                      TONE_BAD}
                        : verdict == VERDICT_UNKNOWN ? (Topic){"Not compared", TONE_WARN}
                                                     : verdict_topic(plan.request, verdict);
    if (list.count)
        report_finding(report, topic,
                       100 * (double)list.count / (double)comparison->matching->count, "%s %s: %s.",
                       figure_counted((Wide)list.count, "case").text, phrase_of(judgement),
                       case_list_text(&list));
    buf_free(&list.text);
}

static void report_overall(CaseComparison *comparison, Report *report)
{
    const size_t *verdicts = comparison->verdicts;
    Buf text = {0}, *devices = comparison->devices;
    if (comparison->timed)
        buf_printf(&text,
                   "The geometric mean of new time over old is %s, across %s: %zu slower, %zu "
                   "faster, %zu the same within %s%%.",
                   figure_places(exp(comparison->log_ratios / (double)comparison->timed), 4).text,
                   figure_counted((Wide)comparison->timed, "case").text, verdicts[VERDICT_SLOWER],
                   verdicts[VERDICT_FASTER], verdicts[VERDICT_SAME],
                   figure_significant(plan.request->threshold_pct, 6).text);
    else
        buf_put(&text, "No case has a time on both sides.");
    if (devices[NEW_RUN].n || devices[OLD_RUN].n)
        buf_printf(&text, " New is %s, old is %s.",
                   devices[NEW_RUN].n ? buf_text(&devices[NEW_RUN]) : "an unnamed device",
                   devices[OLD_RUN].n ? buf_text(&devices[OLD_RUN]) : "an unnamed device");
    report_finding(report, verdict_topic(plan.request, VERDICT_SAME), 100, "%s", buf_text(&text));
    buf_free(&text);
}

static void report_comparison(CaseComparison *comparison, Flags *flags, Report *report)
{
    report_heading(report, "%s against the baseline",
                   figure_counted((Wide)comparison->matched, "matched case").text);
    report_like(comparison, (Judgement){.verdict = VERDICT_FAILED}, report);
    report_like(comparison, (Judgement){.verdict = VERDICT_SLOWER}, report);
    report_like(comparison, (Judgement){.verdict = VERDICT_MISSING}, report);
    report_overall(comparison, report);
    report_like(comparison, (Judgement){.verdict = VERDICT_SAME, .only_noise = true}, report);
    for (unsigned sides = 0; sides <= RUN_SIDES; sides++)
        report_like(comparison, (Judgement){.verdict = VERDICT_UNKNOWN, .failed_sides = sides},
                    report);
    flags_report_finding(flags, (double)comparison->matching->cases->count, plan.strict, report);
    report_like(comparison, (Judgement){.verdict = VERDICT_FASTER}, report);
    report_like(comparison, (Judgement){.verdict = VERDICT_NEW}, report);
    tell_pooled(comparison->matching, report);
    if (plan.request->total)
        return;
    show_pairs(comparison, report, NULL);
    report_paragraph(report, "old and new are median times in microseconds.");
    flags_report_list(flags, report);
}

static void print_junit(const CaseComparison *comparison, Output *output)
{
    Junit junit = {0};
    Buf name = {0}, text = {0};
    for (const Pair *pair = comparison->pairs; pair < comparison->end; pair++) {
        name.n = text.n = 0;
        matching_name(comparison->matching, pair->id, &name);
        if (pair->judgement.verdict == VERDICT_SLOWER)
            buf_printf(&text, "%s is %s: from %s in the baseline to %s", buf_text(&name),
                       change_text(ratio_of(pair)).text,
                       figure_seconds(pair->median_us[OLD_RUN] / 1e6, false).text,
                       figure_seconds(pair->median_us[NEW_RUN] / 1e6, false).text);
        else if (phrase_of(pair->judgement))
            buf_printf(&text, "%s %s", buf_text(&name), phrase_of(pair->judgement));
        junit_add(&junit, STR(""), buf_str(&name), pair->judgement.verdict,
                  pair->median_us[NEW_RUN], buf_str(&text));
    }
    junit_print(&junit, "--baseline", output);
    buf_free(&name);
    buf_free(&text);
}

void fail_no_match(const Matching *matching)
{
    Buf examples[RUN_SIDES] = {{0}};
    for (size_t id = 0; id < matching->count; id++) {
        const Run *run = &matching->runs[samples_run(matching_samples(matching, id))];
        Buf *example = &examples[run->in_baseline ? OLD_RUN : NEW_RUN];
        if (!example->n)
            matching_name(matching, id, example);
    }
    fail("no case matches the baseline: it starts with '%s', and the input with '%s'; --match "
         "COL,... chooses the columns that must agree",
         examples[OLD_RUN].n ? buf_text(&examples[OLD_RUN]) : "no rows",
         examples[NEW_RUN].n ? buf_text(&examples[NEW_RUN]) : "no rows");
    buf_free(&examples[OLD_RUN]);
    buf_free(&examples[NEW_RUN]);
}

static void present_comparison(CaseComparison *comparison, Flags *flags, Output *output)
{
    for (RunSide side = OLD_RUN; side < RUN_SIDES; side++)
        name_devices(comparison->matching, side, &comparison->devices[side]);
    if (wants_junit() || !wants_report(plan.request))
        tell_pooled(comparison->matching, NULL);
    if (wants_junit()) {
        print_junit(comparison, output);
    } else if (wants_report(plan.request)) {
        Report report = start_report(plan.request, output);
        report_comparison(comparison, flags, &report);
        report_finish(&report);
    } else {
        show_pairs(comparison, NULL, output);
    }
}

void print_comparison(const Cases *cases, Flags *flags, Output *output)
{
    CaseComparison *comparison = allocate_lasting(1, sizeof *comparison);
    comparison->matching = matching_make(cases, (MatchRule){.match = plan.match});
    if (!comparison->matching)
        return;
    judge_pairs(comparison);
    bool has_runs;
    if (!comparison->matched)
        fail_no_match(comparison->matching);
    else if (comparison->timed || comparison->fails || have_calls(cases, &has_runs))
        present_comparison(comparison, flags, output);
    else if (flags->excluded)
        fail("nothing can be compared: every case failed verification on both sides, or has no "
             "time");
    else
        fail("nothing can be compared, since no case has a time on both sides: a row must not have "
             "failed, and needs a time, or gflops with a routine, a type and sizes");
    if (comparison->fails)
        note_failed_check();
}
