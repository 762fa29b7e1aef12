/* All runs together: their table, their scaling, or a report with the first few in full. */
#include "tools/flopsum/loops/loops.h"
#include "tools/flopsum/scaling.h"

enum { RUNS_IN_FULL = 6 };

static void report_overview(const Runs *runs, Report *report)
{
    /* --sort and --columns name the columns of the runs' own tables. */
    Request request = *runs->request;
    request.shaping.sort = request.shaping.columns = NULL;
    if (!request.total)
        request.shaping.top = -1;
    Grid grid = {0};
    grid_columns(&grid, "source,run,rows,coverage_pct,time_s");
    for (size_t i = 0; i < REMEDY_COUNT; i++)
        grid_columns(&grid, remedies[i].name);
    grid_columns(&grid, "serial_s");
    bool projected = false;
    for (const Run *run = runs->each; run < runs->each + runs->count; run++) {
        const LoopTotals serial = run_serial_totals(run);
        grid_key(&grid, run->rows.lead);
        grid_figure(&grid, figure_count(run->totals.loops));
        grid_figure(&grid, figure_places(totals_figure(&run->totals, FIGURE_COVERAGE), 2));
        grid_figure(&grid, figure_places(totals_figure(&run->totals, FIGURE_TIME), 2));
        for (size_t i = 0; i < REMEDY_COUNT; i++) {
            projected |= !isnan(run_speedup(run, &run->totals, i));
            grid_figure(&grid, figure_places(run_speedup(run, &run->totals, i), 4));
        }
        grid_figure(&grid, figure_places(totals_figure(&serial, FIGURE_TIME), 2));
    }
    report_heading(report, "%s%s", figure_counted((Wide)runs->count, "run").text,
                   projected ? ", and the whole-program speed-up that each remedy could give" : "");
    present_in_report(&request, report, &grid);
    grid_free(&grid);
}

/* A run's threads are those of its widest loop. Its share outside its loops grows with waiting, so
 * the whole run is what must speed up. Runs of one program are one case. */
static void add_to_scaling(Scaling *scaling, const Run *run)
{
    const RunDetail *detail = &run->detail;
    const Figure threads = figure_places(detail->most_threads > 0 ? detail->most_threads : NAN, 0);
    const Str value = str_is_fold(str_of(scaling->column), "threads") ? figure_str(&threads)
                                                                      : buf_str(&detail->scaled);
    if (isnan(run_seconds(run)) || detail->cpu_seconds)
        return;
    Buf key = {0}, part = {0};
    key_add(&key, path_name(buf_str(&detail->program)));
    scaling_add(scaling, buf_str(&key), value, run_seconds(run));
    for (size_t id = 0; scaling->part && id < groups_count(&run->groups); id++) {
        part.n = 0;
        for (Str cells = groups_key(&run->groups, id); cells.n; buf_put(&part, cells.n ? " " : ""))
            buf_add(&part, key_take(&cells));
        scaling_add_part(scaling, buf_str(&key), value, buf_str(&part),
                         totals_figure(groups_totals(&run->groups, id), FIGURE_TIME));
    }
    buf_free(&key);
    buf_free(&part);
}

static Scaling scaling_of(const Request *request, const Run *runs, size_t count)
{
    static Wanted module = {.name = STR_INIT("module")};
    static const Grouping program = {&module, 1};
    Scaling scaling = {.column = request->scaling ? request->scaling : "threads",
                       .cases = &program,
                       .part = request->total ? NULL
                               : request->by  ? request->by
                                              : "function"};
    for (size_t i = 0; i < count; i++)
        add_to_scaling(&scaling, &runs[i]);
    return scaling;
}

/* Unasked, only the runs of one source are taken to do the same work. */
static void report_sources(const Runs *runs, Report *report)
{
    const Run *const last = runs->each + runs->count;
    size_t shown = 0;
    for (const Run *first = runs->each, *end = first; first < last && shown < RUNS_IN_FULL;
         first = end) {
        while (end < last && str_equal(end->source, first->source))
            end++;
        Scaling scaling =
            scaling_of(runs->request, first, end - first > 1 ? (size_t)(end - first) : 0);
        shown += scaling_report(runs->request, &scaling, report);
    }
}

static void report_caveats(const Runs *runs, Report *report)
{
    size_t pasted = 0;
    bool maqaos = false, ours = false;
    for (size_t i = 0; i < runs->count; i++) {
        const Run *run = &runs->each[i];
        pasted += i >= RUNS_IN_FULL && run->pasted;
        if (!isnan(run_speedup(run, &run->totals, best_remedy_of(&run->totals))))
            *(run->detail.own_model ? &ours : &maqaos) = true;
    }
    if (maqaos || ours)
        report_paragraph(
            report,
            "The speed-ups are upper bounds: %s ignores memory traffic.%s They count only the "
            "loops given, and do not add up. Perfect balance is flopsum's estimate from the "
            "threads' times.",
            !ours    ? "MAQAO's model"
            : maqaos ? "flopkit's model, like MAQAO's,"
                     : "flopkit's own model",
            ours ? " It takes a fully vectorised loop to be faster by 100 over its vector length "
                   "use."
                 : "");
    if (runs->count > RUNS_IN_FULL)
        report_paragraph(report,
                         "The first %d of %s are shown in full; --where source=NAME or --where "
                         "run=NAME picks others.",
                         RUNS_IN_FULL, figure_counted((Wide)runs->count, "run").text);
    if (pasted)
        report_paragraph(report,
                         "In %zu of the others, coverage adds up to well over 100%% or a loop is "
                         "listed twice, so they have no speed-ups.",
                         pasted);
}

static void report_loops(const Runs *runs, Output *output)
{
    Report report = start_report(runs->request, output);
    if (!runs->count)
        report_paragraph(&report, "There are no loops: the table is empty, or none was selected.");
    if (runs->count > 1) {
        report_overview(runs, &report);
        report_sources(runs, &report);
    }
    for (size_t i = 0; i < runs->count && (i < RUNS_IN_FULL || runs->request->findings); i++)
        report_loops_run(runs, &runs->each[i], &report);
    report_caveats(runs, &report);
    report_finish(&report);
}

static void print_scaling(const Runs *runs, Output *output)
{
    for (const Run *run = runs->each; run < runs->each + runs->count; run++) {
        if (run->detail.cpu_seconds) {
            fail_as(REASON_EMPTY, NULL, 0,
                    "%.*s has the CPU seconds of all threads, which show no scaling: give loopfilt "
                    "--total-time with the wall time, or use make profile",
                    STR_ARG(run->source));
            return;
        }
    }
    Scaling scaling = scaling_of(runs->request, runs->each, runs->count);
    scaling_print(runs->request, &scaling, output);
}

static void print_table(const Runs *runs, Output *output)
{
    SummaryRows *parts = allocate(runs->count + 1, sizeof *parts);
    parts[0] = (SummaryRows){.table = &loop_figures,
                             .grouping = &runs->request->grouping,
                             .hidden = MARK(FIGURE_FLOPS) | REPORT_FIGURES,
                             .lead_names = "source,run"};
    for (size_t i = 0; i < runs->count; i++)
        parts[i] = runs->each[i].rows;
    summary_print(runs->request, parts, runs->count ? runs->count : 1, output);
    free(parts);
}

void print_loops(const Runs *runs, Output *output)
{
    const Request *request = runs->request;
    (request->scaling        ? print_scaling
     : wants_report(request) ? report_loops
                             : print_table)(runs, output);
}
