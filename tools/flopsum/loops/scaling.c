/* How the runs of one source scale: each against the run with the fewest threads. */
#include "tools/flopsum/loops/summary.h"
#include "tools/flopsum/present.h"

#include <math.h>

enum { GROUPS_SHOWN = 15, RUNS_COMPARED = 64 };
#define POOR_EFFICIENCY_PCT 70

static int fewest_threads_first(const void *left, const void *right)
{
    const Run *a = left, *b = right;
    const double x = a->detail->most_threads, y = b->detail->most_threads;
    return x != y ? (x > y) - (x < y) : str_compare_natural(a->name, b->name);
}

static double speedup_of(const LoopTotals *base, const LoopTotals *totals)
{
    return totals ? totals_figure(base, SUM_TIME) / totals_figure(totals, SUM_TIME) : NAN;
}

static double efficiency_pct(const Run *base, const Run *run, double speedup)
{
    const double threads = base->detail->most_threads;
    return threads > 0 ? 100 * speedup * threads / run->detail->most_threads : NAN;
}

/* A run's share outside its loops grows with waiting, so the whole run is what must speed up. */
static double whole_speedup(const Run *base, const Run *run)
{
    return run_seconds(base) / run_seconds(run);
}

static void show_runs(const Run *runs, size_t count, Report *report)
{
    Grid grid = {0};
    grid_columns(&grid, "run,threads,loops (s),their speed-up,whole run (s),its speed-up,"
                        "its efficiency %");
    for (const Run *run = runs; run < runs + count; run++) {
        const double threads = run->detail->most_threads, whole = whole_speedup(runs, run);
        grid_text(&grid, run->name);
        grid_figure(&grid, figure_places(threads > 0 ? threads : NAN, 0));
        grid_figure(&grid, figure_places(totals_figure(run->totals, SUM_TIME), 2));
        grid_figure(&grid, figure_places(speedup_of(runs->totals, run->totals), 2));
        grid_figure(&grid, figure_places(run_seconds(run), 2));
        grid_figure(&grid, figure_places(whole, 2));
        grid_figure(&grid, figure_places(efficiency_pct(runs, run, whole), 0));
    }
    report_table(report, &grid);
    grid_free(&grid);
}

static void show_groups(const Summary *summary, const Run *runs, size_t count, Report *report)
{
    Grid grid = {0};
    Buf text = {0};
    grouping_name_columns(&summary->plan->grouping, &grid);
    for (size_t i = 0; i < count; i++) {
        buf_set(&text, runs[i].name);
        buf_put(&text, " (s)");
        grid_column(&grid, buf_str(&text));
    }
    grid_columns(&grid, "speed-up,efficiency %");
    for (size_t i = 0; i < runs->group_count && i < GROUPS_SHOWN; i++) {
        const Str key = run_key_at(runs, i);
        const LoopTotals *totals = NULL;
        grid_shortened_key(&grid, key);
        for (size_t j = 0; j < count; j++) {
            totals = groups_find(runs[j].groups, key);
            grid_figure(&grid, figure_places(totals ? totals_figure(totals, SUM_TIME) : NAN, 2));
        }
        const double speedup = speedup_of(run_totals_at(runs, i), totals);
        grid_figure(&grid, figure_places(speedup, 2));
        grid_figure(&grid, figure_places(efficiency_pct(runs, &runs[count - 1], speedup), 0));
    }
    report_table(report, &grid);
    buf_free(&text);
    grid_free(&grid);
}

static void show_scaling(const Summary *summary, const Run *runs, size_t count, Report *report)
{
    const Run *last = &runs[count - 1];
    const double speedup = whole_speedup(runs, last);
    const double efficiency = efficiency_pct(runs, last, speedup);
    report_heading(report, "Scaling of %.*s against %.*s", STR_ARG(runs->source),
                   STR_ARG(runs->name));
    if (efficiency < POOR_EFFICIENCY_PCT && last->detail->most_threads > runs->detail->most_threads)
        report_finding(report, TOPIC_OTHER, 0,
                       "%.*s scales poorly: from %s to %s threads it becomes about %s times as "
                       "fast, an efficiency of %s%%.",
                       STR_ARG(runs->source), figure_places(runs->detail->most_threads, 0).text,
                       figure_places(last->detail->most_threads, 0).text,
                       figure_places(speedup, 2).text, figure_places(efficiency, 0).text);
    show_runs(runs, count, report);
    if (summary->plan->grouping.count && count <= RUNS_COMPARED)
        show_groups(summary, runs, count, report);
    report_paragraph(report, "A run's threads are those of its widest loop, and its whole time is "
                             "estimated from its loops' seconds and shares. Efficiency assumes "
                             "that all runs do the same work.");
}

bool report_scaling(const Summary *summary, const Run *runs, size_t count, Report *report)
{
    Run *timed = allocate(count, sizeof *timed);
    size_t timed_count = 0;
    for (size_t i = 0; i < count; i++)
        if (totals_figure(runs[i].totals, SUM_TIME) > 0 && !runs[i].pasted)
            timed[timed_count++] = runs[i];
    qsort(timed, timed_count, sizeof *timed, fewest_threads_first);
    /* Without threads, the runs may as well be perf's events as sizes of one job. */
    const bool comparable = timed_count > 1 && timed[timed_count - 1].detail->most_threads > 0;
    if (comparable)
        show_scaling(summary, timed, timed_count, report);
    free(timed);
    return comparable;
}
