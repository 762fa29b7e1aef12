/* --baseline: each case of the new run against the same case of the old. */
#include "tools/flopsum/results/repeats.h"
#include "tools/flopsum/results/views.h"

#include <math.h>

enum { DEVICES_NAMED = 4 };

typedef struct {
    uint32_t id, rank; /* of the matched case, and its place in natural order */
    uint32_t repeats[SIDES];
    double median_us[SIDES];
    Judgement judgement;
} Pair;

typedef struct {
    const ResultsPlan *plan;
    Matching matching;
    Pair *pairs;
    size_t matched, timed, noisy, verdicts[VERDICTS];
    double log_ratios;
    Buf devices[SIDES];
} Contest;

static double ratio_of(const Pair *pair)
{
    return pair->median_us[NEW_SIDE] / pair->median_us[OLD_SIDE];
}

/* Failures, then slow-downs from the worst, then losses, and then the rest in natural order. */
static int worst_first(const void *left, const void *right)
{
    static const int urgency[VERDICTS] = {
        [VERDICT_FAILED] = 4, [VERDICT_SLOWER] = 3, [VERDICT_MISSING] = 2, [VERDICT_FASTER] = 1};
    const Pair *a = left, *b = right;
    const Verdict verdict = a->judgement.verdict;
    if (urgency[verdict] != urgency[b->judgement.verdict])
        return urgency[b->judgement.verdict] - urgency[verdict];
    if (verdict == VERDICT_SLOWER && ratio_of(a) != ratio_of(b))
        return ratio_of(a) < ratio_of(b) ? 1 : -1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static void judge_pairs(Contest *contest)
{
    const Matching *matching = &contest->matching;
    Repeats repeats[SIDES] = {{0}};
    uint32_t *order = matching_order(matching);
    contest->pairs = allocate(matching->count, sizeof(Pair));
    for (uint32_t rank = 0; rank < matching->count; rank++) {
        Pair *pair = &contest->pairs[rank];
        *pair = (Pair){.id = order[rank], .rank = rank};
        for (size_t side = 0; side < SIDES; side++) {
            repeats_gather(&repeats[side], matching->sides[side],
                           matching_samples(matching, side, pair->id));
            pair->repeats[side] = (uint32_t)repeats[side].count;
            pair->median_us[side] = repeats_median(&repeats[side]);
        }
        pair->judgement =
            repeats_judge(contest->plan->request, &repeats[OLD_SIDE], &repeats[NEW_SIDE]);
        contest->verdicts[pair->judgement.verdict]++;
        contest->noisy += pair->judgement.only_noise;
        contest->matched += repeats[OLD_SIDE].rows && repeats[NEW_SIDE].rows;
        contest->timed += isnan(ratio_of(pair)) ? 0 : 1;
        contest->log_ratios += isnan(ratio_of(pair)) ? 0 : log(ratio_of(pair));
    }
    qsort(contest->pairs, matching->count, sizeof(Pair), worst_first);
    free(order);
    for (size_t side = 0; side < SIDES; side++)
        free(repeats[side].us);
}

static void name_devices(const Cases *cases, Buf *out)
{
    Groups devices = {.size = 1};
    Buf key = {0};
    for (size_t i = 0; i < cases->cases.keys.count; i++) {
        const Str device = key_trait(cases->cases.keys.keys[i], TRAIT_DEVICE);
        key.n = 0;
        key_add(&key, device.n ? device : key_trait(cases->cases.keys.keys[i], TRAIT_MACHINE));
        if (key.n > 1)
            groups_id(&devices, buf_str(&key));
    }
    uint32_t *order = groups_order(&devices, NULL);
    for (size_t i = 0; i < devices.keys.count && i < DEVICES_NAMED; i++) {
        Str name = devices.keys.keys[order[i]];
        buf_put(out, i ? " + " : "");
        buf_add(out, key_take(&name));
    }
    buf_put(out, devices.keys.count > DEVICES_NAMED ? " + others" : "");
    free(order);
    buf_free(&key);
    groups_free(&devices);
}

static void comparison_grid(const Contest *contest, Grid *grid)
{
    const bool for_programs = !for_people(contest->plan->request);
    bool repeated = for_programs;
    for (size_t i = 0; i < contest->matching.count; i++)
        repeated |=
            contest->pairs[i].repeats[OLD_SIDE] > 1 || contest->pairs[i].repeats[NEW_SIDE] > 1;
    matching_name_columns(&contest->matching, grid);
    grid_columns(grid, "old,new,ratio,verdict");
    if (repeated)
        grid_columns(grid, "p_value,old_repeats,new_repeats");
    if (!wants_report(contest->plan->request))
        grid_columns(grid, "old_device,new_device");
    for (const Pair *pair = contest->pairs; pair < contest->pairs + contest->matching.count;
         pair++) {
        matching_key_cells(&contest->matching, pair->id, grid);
        grid_measure(grid, contest->plan, pair->median_us[OLD_SIDE]);
        grid_measure(grid, contest->plan, pair->median_us[NEW_SIDE]);
        grid_figure(grid, figure_places(ratio_of(pair), for_programs ? 6 : 3));
        grid_text(grid, str_of(verdict_names[pair->judgement.verdict]));
        if (repeated) {
            grid_figure(grid, figure_significant(pair->judgement.p_value, for_programs ? 6 : 2));
            grid_figure(grid, figure_count(pair->repeats[OLD_SIDE]));
            grid_figure(grid, figure_count(pair->repeats[NEW_SIDE]));
        }
        if (!wants_report(contest->plan->request)) {
            grid_text(grid, buf_str(&contest->devices[OLD_SIDE]));
            grid_text(grid, buf_str(&contest->devices[NEW_SIDE]));
        }
    }
}

static void report_verdict(const Contest *contest, Verdict verdict, const char *phrase,
                           Report *report)
{
    CaseList list = {0};
    for (const Pair *pair = contest->pairs; pair < contest->pairs + contest->matching.count;
         pair++) {
        Buf *name = pair->judgement.verdict == verdict ? case_list_next(&list) : NULL;
        if (name)
            matching_name(&contest->matching, pair->id, name);
        if (name && verdict == VERDICT_SLOWER)
            buf_printf(name, " (%sx)", figure_places(ratio_of(pair), 2).text);
    }
    if (list.count) {
        if (verdict == VERDICT_NEW)
            report_paragraph(report, "%s %s: %s.", counted((Wide)list.count, "case").text, phrase,
                             case_list_text(&list));
        else
            report_finding(report, TOPIC_OTHER, 0, "%s %s: %s.",
                           counted((Wide)list.count, "case").text, phrase, case_list_text(&list));
    }
    buf_free(&list.text);
}

static void report_contest(Contest *contest, Flags *flags, const Grid *grid, Report *report)
{
    const Request *request = contest->plan->request;
    const size_t *verdicts = contest->verdicts;
    const char *devices[SIDES];
    for (size_t side = 0; side < SIDES; side++)
        devices[side] =
            contest->devices[side].n ? buf_text(&contest->devices[side]) : "an unnamed device";
    report_heading(report, "%s against the baseline",
                   counted((Wide)contest->matched, "matched case").text);
    report_verdict(contest, VERDICT_FAILED, "newly failed", report);
    report_verdict(contest, VERDICT_SLOWER, "got slower than the baseline", report);
    report_verdict(contest, VERDICT_MISSING, "of the baseline went missing", report);
    if (contest->timed)
        report_finding(report, TOPIC_OTHER, 0,
                       "The geometric mean of new time over old is %s, across %s: %zu slower, %zu "
                       "faster, %zu the same within %s%%. New is %s, old is %s.",
                       figure_places(exp(contest->log_ratios / (double)contest->timed), 4).text,
                       counted((Wide)contest->timed, "case").text, verdicts[VERDICT_SLOWER],
                       verdicts[VERDICT_FASTER], verdicts[VERDICT_SAME],
                       figure_significant(request->threshold_pct, 6).text, devices[NEW_SIDE],
                       devices[OLD_SIDE]);
    else
        report_finding(report, TOPIC_OTHER, 0,
                       "No case has a time on both sides. New is %s, old is %s.", devices[NEW_SIDE],
                       devices[OLD_SIDE]);
    report_verdict(contest, VERDICT_UNKNOWN, "could not be judged, for want of a time", report);
    flags_report_finding(flags, report);
    report_verdict(contest, VERDICT_NEW, "had no baseline", report);
    tell_pooled(&contest->matching, report);
    if (request->total)
        return;
    present_in_report(request, report, grid);
    report_paragraph(report, "old and new are median times in microseconds.");
    if (contest->noisy)
        report_paragraph(report,
                         "%s passed the threshold, but a Mann-Whitney test cannot tell the repeats "
                         "apart (p >= 0.05), so the verdict is same.",
                         counted((Wide)contest->noisy, "case").text);
    flags_report_list(flags, report);
}

void fail_no_match(const ResultsPlan *plan, const Cases *new_side, const Cases *old_side)
{
    Matching matching = matching_make(MATCH_SIDES, &plan->core, new_side, old_side);
    uint32_t *order = matching_order(&matching);
    Buf examples[SIDES] = {{0}};
    for (size_t side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < matching.count && !examples[side].n; i++)
            if (matching_samples(&matching, side, order[i]).count)
                matching_name(&matching, order[i], &examples[side]);
        buf_put(&examples[side], examples[side].n ? "" : "no rows");
    }
    fail("no case matches the baseline: it starts with '%s', and the input with '%s'; --match "
         "COL,... chooses the columns that must agree",
         buf_text(&examples[OLD_SIDE]), buf_text(&examples[NEW_SIDE]));
    for (size_t side = 0; side < SIDES; side++)
        buf_free(&examples[side]);
    free(order);
    matching_free(&matching);
}

static void present_contest(Contest *contest, Flags *flags, Output *output)
{
    const Request *request = contest->plan->request;
    Grid grid = {0};
    for (size_t side = 0; side < SIDES; side++)
        name_devices(contest->matching.sides[side], &contest->devices[side]);
    comparison_grid(contest, &grid);
    if (wants_report(request)) {
        Report report = start_report(request, output);
        report_contest(contest, flags, &grid, &report);
        report_finish(&report);
    } else {
        tell_pooled(&contest->matching, NULL);
        present_table(request, output, &grid);
    }
    for (size_t side = 0; side < SIDES; side++)
        buf_free(&contest->devices[side]);
    grid_free(&grid);
}

void print_comparison(const ResultsPlan *plan, ResultsTally *tally, const ResultsTally *baseline,
                      Output *output)
{
    Contest contest = {
        .plan = plan,
        .matching = matching_make(MATCH_SIDES, &plan->core, &tally->cases, &baseline->cases)};
    judge_pairs(&contest);
    const size_t *verdicts = contest.verdicts;
    const bool regressed =
        verdicts[VERDICT_SLOWER] || verdicts[VERDICT_FAILED] || verdicts[VERDICT_MISSING];
    bool has_runs;
    if (contest.matched && !contest.timed && !regressed &&
        !cases_have_calls(&tally->cases, &has_runs))
        fail("nothing can be compared, since no case has a time on both sides: a row must not have "
             "failed, and needs time_us, or "
             "gflops with a routine, a type and sizes");
    else if (contest.matched)
        present_contest(&contest, &tally->flags, output);
    else
        fail_no_match(plan, &tally->cases, &baseline->cases);
    if (regressed)
        note_failed_check();
    free(contest.pairs);
    matching_free(&contest.matching);
}
