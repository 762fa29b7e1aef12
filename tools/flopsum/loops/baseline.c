/* --baseline for loops: seconds by group. Shares shift whenever anything else changes, and loop
 * ids change with each build, so neither is compared. */
#include "tools/flopsum/compare.h"
#include "tools/flopsum/loops/summary.h"
#include "tools/flopsum/present.h"

#include <math.h>

enum { NAMES_LISTED = 5 };

static bool time_of(const void *totals, Wide *value)
{
    *value = ((const LoopTotals *)totals)->sum[SUM_TIME];
    return totals_have(totals, SUM_TIME);
}

/* The groups of all runs, whose names start the keys if `by_run`. */
static bool collect_side(const Summary *summary, const char *side, bool by_run, Groups *groups)
{
    bool timed = !summary->run_count;
    for (const Run *run = summary->runs; run < summary->runs + summary->run_count; run++) {
        if (!str_equal(run->source, summary->runs->source))
            return fail("%s holds several profiles, such as %.*s and %.*s: compare one with one",
                        side, STR_ARG(summary->runs->source), STR_ARG(run->source));
        if (run->pasted)
            return fail("%s holds several profiles as one run, since its coverage is over 100%% or "
                        "a loop is listed twice: compare one with one",
                        side);
        timed |= totals_have(run->totals, SUM_TIME);
    }
    if (!timed)
        return fail("%s has shares but no seconds to compare: give loopfilt --total-time", side);
    Buf key = {0};
    for (const Run *run = summary->runs; run < summary->runs + summary->run_count; run++) {
        for (size_t id = 0; id < run->group_count; id++) {
            key.n = 0;
            if (by_run)
                key_add(&key, run->name);
            buf_add(&key, run->groups->keys.keys[id]);
            memcpy(groups_at(groups, buf_str(&key)), groups_totals(run->groups, id),
                   sizeof(LoopTotals));
        }
    }
    buf_free(&key);
    return true;
}

/* The comparison's rows are in order of their change, so the first of a verdict matter most. */
static void find_verdict(Report *report, const Grid *grid, const Comparison *comparison,
                         Verdict verdict, const char *title)
{
    const size_t keys = grid->names.count - 4, count = comparison->verdicts[verdict];
    if (!count || !keys)
        return;
    Str *cells = allocate(grid->names.count, sizeof *cells);
    Buf text = {0};
    for (size_t row = 0, listed = 0; row < grid->rows && listed < NAMES_LISTED; row++) {
        grid_row(grid, row, cells);
        const Str old = cells[keys], now = cells[keys + 1];
        if (!str_is(cells[keys + 3], verdict_names[verdict]))
            continue;
        buf_put(&text, listed++ ? ", " : "");
        for (size_t i = 0; i < keys; i++) {
            add_shortened(&text, cells[i].n ? cells[i] : STR("(none)"));
            buf_char(&text, ' ');
        }
        if (old.n || now.n)
            buf_printf(&text, "(%.*s%s%.*s s)", STR_ARG(old), old.n && now.n ? " to " : "",
                       STR_ARG(now));
    }
    if (count > NAMES_LISTED)
        buf_printf(&text, " and %zu more", count - NAMES_LISTED);
    report_finding(report, TOPIC_OTHER, 0, "%s: %s.", title, buf_text(&text));
    buf_free(&text);
    free(cells);
}

/* Both summaries' runs are in the order of their keys, and each has one source. */
static int compare_run_names(const void *name, const void *run)
{
    const Str a = *(const Str *)name, b = ((const Run *)run)->name;
    return a.n && b.n ? str_compare_natural(a, b) : !a.n - !b.n;
}

/* Time that moves to a new function makes no group slower, so each run is judged as a whole too.
 * `report` may be NULL. */
static void compare_totals(const Summary *old, const Summary *now, Report *report)
{
    const Request *request = now->plan->request;
    const bool by_run = old->run_count > 1 || now->run_count > 1;
    for (size_t i = 0; old->run_count && i < now->run_count; i++) {
        const Run *run = &now->runs[i];
        const Run *match =
            by_run ? bsearch(&run->name, old->runs, old->run_count, sizeof *run, compare_run_names)
                   : old->runs;
        const double before = match ? totals_figure(match->totals, SUM_TIME) : NAN;
        const double after = totals_figure(run->totals, SUM_TIME);
        if (isnan(before) || isnan(after))
            continue;
        const Verdict verdict = verdict_of(request, before, after);
        if (request->threshold_given && verdict == VERDICT_SLOWER)
            note_failed_check();
        if (report && (i < NAMES_LISTED || verdict == VERDICT_SLOWER))
            report_finding(report, TOPIC_OTHER, 0,
                           "The loops %s%.*s%stake %s, against %s in the baseline: %s.",
                           by_run ? "of " : "", by_run ? (int)run->name.n : 0, run->name.p,
                           by_run ? " " : "", duration_text(after).text, duration_text(before).text,
                           verdict_names[verdict]);
    }
}

static void report_comparison(const Summary *old, const Summary *now, const Comparison *comparison,
                              const Grid *grid, Output *output)
{
    const Request *request = now->plan->request;
    Report report = start_report(request, output);
    report_heading(&report, "Loops against the baseline, in seconds");
    compare_totals(old, now, &report);
    find_verdict(&report, grid, comparison, VERDICT_SLOWER, "Slower than the baseline");
    find_verdict(&report, grid, comparison, VERDICT_FASTER, "Faster than the baseline");
    find_verdict(&report, grid, comparison, VERDICT_NEW, "Appeared since the baseline");
    find_verdict(&report, grid, comparison, VERDICT_MISSING, "Vanished since the baseline");
    present_in_report(request, &report, grid);
    if (comparison->verdicts[VERDICT_NEW] || comparison->verdicts[VERDICT_MISSING])
        report_paragraph(&report, "What appears or vanishes may only have been inlined, renamed, "
                                  "or too small for one profile to list.");
    report_finish(&report);
}

/* A profile is sampled and rounded, so a function that goes from 0.01 to 0.02 s has not doubled. */
static Wide least_change(const Summary *old)
{
    enum { PARTS_OF_A_RUN = 500 };
    int64_t shortest = 0;
    for (size_t i = 0; i < old->run_count; i++) {
        const int64_t time = old->runs[i].totals->sum[SUM_TIME];
        shortest = !i || time < shortest ? time : shortest;
    }
    return shortest / PARTS_OF_A_RUN;
}

void print_loops_comparison(const Summary *old, const Summary *now, Output *output)
{
    const Request *request = now->plan->request;
    const bool by_run = old->run_count > 1 || now->run_count > 1;
    Groups before = {.size = sizeof(LoopTotals)}, after = {.size = sizeof(LoopTotals)};
    Grid grid = {0};
    if (collect_side(old, "the baseline", by_run, &before) &&
        collect_side(now, "the input", by_run, &after)) {
        Comparison comparison = {.old_groups = &before,
                                 .new_groups = &after,
                                 .figure = time_of,
                                 .places = FIXED_PLACES,
                                 .least_change = least_change(old)};
        if (by_run)
            grid_columns(&grid, "run");
        grouping_name_columns(&now->plan->grouping, &grid);
        compare_groups(request, &comparison, &grid);
        if (wants_report(request)) {
            report_comparison(old, now, &comparison, &grid, output);
        } else {
            compare_totals(old, now, NULL);
            present_table(request, output, &grid);
        }
    }
    grid_free(&grid);
    groups_free(&before);
    groups_free(&after);
}
