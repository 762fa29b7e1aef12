/* --baseline for loops: seconds by group. Shares shift whenever anything else changes, and loop
 * ids change with each build, so neither is compared. */
#include "tools/flopsum/comparison.h"
#include "tools/flopsum/loops/loops.h"

enum { RUNS_LISTED = 5 };

static bool check_side(const Runs *runs, const char *side)
{
    bool timed = !runs->count;
    for (const Run *run = runs->each; run < runs->each + runs->count; run++) {
        if (!str_equal(run->source, runs->each->source))
            return fail("%s holds several profiles, such as %.*s and %.*s: compare one with one",
                        side, STR_ARG(runs->each->source), STR_ARG(run->source));
        if (run->pasted)
            return fail("%s holds several profiles as one run, since its coverage is over 100%% or "
                        "a loop is listed twice: compare one with one",
                        side);
        timed |= !isnan(totals_figure(&run->totals, FIGURE_TIME));
    }
    return timed ||
           fail("%s has shares but no seconds to compare: give loopfilt --total-time", side);
}

/* The groups of all runs, whose names start the keys if `by_run`. */
static void add_side(GroupComparison *comparison, RunSide side, const Runs *runs, bool by_run)
{
    Buf key = {0};
    for (const Run *run = runs->each; run < runs->each + runs->count; run++) {
        for (size_t id = 0; id < groups_count(&run->groups); id++) {
            const LoopTotals *totals = groups_totals(&run->groups, id);
            key.n = 0;
            if (by_run)
                key_add(&key, run->name);
            buf_add(&key, groups_key(&run->groups, id));
            comparison_add(
                comparison, side, buf_str(&key),
                (Measure){totals->marks & MARK(FIGURE_TIME) ? MEASURE_KNOWN : MEASURE_UNKNOWN,
                          totals->time, 0});
        }
    }
    buf_free(&key);
}

/* Each side's runs are in the order of their names, since it has one source. */
static int compare_run_names(const void *name, const void *run)
{
    const Str a = *(const Str *)name, b = ((const Run *)run)->name;
    return a.n && b.n ? str_compare_natural(a, b) : !a.n - !b.n;
}

/* Time that moves to a new function makes no group slower, so each run is judged as a whole too.
 * `report` may be NULL. */
static void compare_totals(const Runs *old, const Runs *now, bool by_run, Report *report)
{
    const Request *request = now->request;
    for (size_t i = 0; old->count && i < now->count; i++) {
        const Run *run = &now->each[i];
        const Run *match =
            by_run ? bsearch(&run->name, old->each, old->count, sizeof *run, compare_run_names)
                   : old->each;
        const double before = match ? totals_figure(&match->totals, FIGURE_TIME) : NAN;
        const double after = totals_figure(&run->totals, FIGURE_TIME);
        if (isnan(before) || isnan(after))
            continue;
        const Verdict verdict = verdict_of(request, before, after);
        if (request->threshold_given && verdict == VERDICT_SLOWER)
            note_failed_check();
        if (report && (i < RUNS_LISTED || verdict == VERDICT_SLOWER))
            report_finding(report, verdict_topic(request, verdict),
                           100 * fabs(after - before) / fmax(after, before),
                           "The profiled code %s%.*s%stakes %s, against %s in the baseline: %s.",
                           by_run ? "of " : "", by_run ? (int)run->name.n : 0, run->name.p,
                           by_run ? " " : "", figure_seconds(after, false).text,
                           figure_seconds(before, false).text, verdict_names[verdict]);
    }
}

static void report_comparison(const Runs *old, const Runs *now, bool by_run,
                              const GroupComparison *comparison, Output *output)
{
    static const struct {
        Verdict verdict;
        const char *title;
    } lists[] = {{VERDICT_SLOWER, "Slower than the baseline"},
                 {VERDICT_FASTER, "Faster than the baseline"},
                 {VERDICT_NEW, "Appeared since the baseline"},
                 {VERDICT_MISSING, "Vanished since the baseline"}};
    const Request *request = now->request;
    Report report = start_report(request, output);
    Fixed whole = 0;
    for (size_t i = 0; i < now->count; i++)
        whole += now->each[i].totals.time;
    report_heading(&report, "The profile against the baseline, in seconds");
    compare_totals(old, now, by_run, &report);
    for (size_t i = 0; comparison->rows.grouping->count && i < COUNT_OF(lists); i++)
        comparison_finding(request, comparison, lists[i].verdict, lists[i].title, whole, &report);
    summary_report(request, &comparison->rows, 1, &report);
    if (comparison->verdicts[VERDICT_NEW] || comparison->verdicts[VERDICT_MISSING])
        report_paragraph(&report, "What appears or vanishes may only have been inlined, renamed, "
                                  "or too small for one profile to list.");
    report_finish(&report);
}

/* A profile is sampled and rounded, so a function that goes from 0.01 to 0.02 s has not doubled. */
static Wide noise_floor(const Runs *old)
{
    enum { PARTS_OF_A_RUN = 500 };
    int64_t shortest = 0;
    for (size_t i = 0; i < old->count; i++) {
        const int64_t time = old->each[i].totals.time;
        shortest = !shortest || (time && time < shortest) ? time : shortest;
    }
    return shortest / PARTS_OF_A_RUN;
}

void print_loops_comparison(const Runs *old, const Runs *now, Output *output)
{
    if (!check_side(old, "the baseline") || !check_side(now, "the input"))
        return;
    const Request *request = now->request;
    const bool by_run = old->count > 1 || now->count > 1;
    Grouping keys = {allocate_lasting(request->grouping.count + 1, sizeof(Wanted)), by_run};
    keys.columns[0].name = STR("run");
    for (size_t i = 0; i < request->grouping.count; i++)
        keys.columns[keys.count++].name = request->grouping.columns[i].name;
    GroupComparison comparison = {.noise_floor = noise_floor(old)};
    add_side(&comparison, OLD_RUN, old, by_run);
    add_side(&comparison, NEW_RUN, now, by_run);
    comparison_judge(request, &comparison, &keys);
    if (wants_report(request)) {
        report_comparison(old, now, by_run, &comparison, output);
    } else {
        compare_totals(old, now, by_run, NULL);
        summary_print(request, &comparison.rows, 1, output);
    }
    comparison_free(&comparison);
}
