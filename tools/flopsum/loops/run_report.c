/* The report on one run: findings first, then the tables that they rest on. */
#include "tools/flopsum/loops/summary.h"
#include "tools/flopsum/present.h"

#include <math.h>

enum { SERIAL_FUNCTIONS = 10 };
#define NOTABLE_SERIAL_PCT 1.0
#define NOTABLE_SPEEDUP 1.005

typedef struct {
    const Summary *summary;
    const Run *run;
    Report *report;
    const char *label; /* "loops.html (run_0)" */
    const char *noun;  /* what a row is */
} Section;

static void label_run(Buf *label, const Run *run)
{
    const bool named = run->source.n && !str_is(run->source, "stdin");
    if (named)
        buf_add(label, run->source);
    if (run->name.n)
        buf_printf(label, named ? " (%s%.*s)" : "%s%.*s",
                   str_starts(run->name, "run") ? "" : "run ", STR_ARG(run->name));
    if (!label->n)
        buf_put(label, "the profile");
}

static void add_name(Buf *out, Str function)
{
    add_shortened(out, function.n ? function : STR("an unnamed function"));
}

static void hot_texts(const Section *section, const HotLoop *loop, Str *texts)
{
    Str key = buf_str(&loop->texts);
    for (size_t i = 0; i < HOT_TEXTS; i++)
        texts[i] = key_take(&key);
    if (section->summary->plan->fold)
        texts[HOT_FUNCTION] = function_parent(texts[HOT_FUNCTION]);
}

static void add_place(Buf *out, const Str *texts)
{
    buf_add(out, texts[HOT_FILE]);
    if (texts[HOT_LINE].n)
        buf_printf(out, "%s%.*s", texts[HOT_FILE].n ? ":" : "line ", STR_ARG(texts[HOT_LINE]));
}

/* The remedy that saves the most; its saving is NaN if none is known. */
static size_t best_remedy(const double *saved_pct)
{
    size_t best = 0;
    for (size_t i = 1; i < REMEDY_COUNT; i++)
        best = saved_pct[i] > saved_pct[best] || isnan(saved_pct[best]) ? i : best;
    return best;
}

static size_t best_remedy_of(const LoopTotals *totals)
{
    double saved_pct[REMEDY_COUNT];
    for (size_t i = 0; i < REMEDY_COUNT; i++)
        saved_pct[i] = totals_figure(totals, SUM_SAVED + i);
    return best_remedy(saved_pct);
}

static double hot_speedup(const Section *section, const HotLoop *loop)
{
    return section->run->pasted ? NAN
                                : gain_app_speedup(loop->saved_pct[best_remedy(loop->saved_pct)]);
}

static void find_hottest(const Section *section)
{
    const RunDetail *detail = section->run->detail;
    const HotLoop *loop = &detail->hot[0];
    if (detail->summarised || !(loop->coverage_pct > 0 || loop->time_s > 0))
        return;
    Str texts[HOT_TEXTS];
    Buf text = {0};
    hot_texts(section, loop, texts);
    buf_printf(&text, "In %s, the hottest %s is ", section->label, section->noun);
    if (detail->numbered)
        buf_printf(&text, "%.*s%sin ", STR_ARG(texts[HOT_ID]), texts[HOT_ID].n ? " " : "");
    add_name(&text, texts[HOT_FUNCTION]);
    if (texts[HOT_FILE].n || texts[HOT_LINE].n) {
        buf_put(&text, " at ");
        add_place(&text, texts);
    }
    if (isnan(loop->coverage_pct))
        buf_printf(&text, ", with %s.", duration_text(loop->time_s).text);
    else
        buf_printf(&text, ", with %s%% of the run.", figure_places(loop->coverage_pct, 2).text);
    if (texts[HOT_ADVICE].n)
        buf_printf(&text, " The likely cause: %.*s.", STR_ARG(texts[HOT_ADVICE]));
    if (hot_speedup(section, loop) >= NOTABLE_SPEEDUP)
        buf_printf(&text, " Fixing it alone could make the program up to %s times as fast.",
                   figure_places(hot_speedup(section, loop), 2).text);
    report_finding(section->report, TOPIC_OTHER, 0, "%s", buf_text(&text));
    buf_free(&text);
}

/* Zero if the loops are not known one by one. */
static size_t loops_for_most(const Run *run, size_t remedy)
{
    if (run->detail->summarised || isnan(run_speedup(run, run->totals, remedy)))
        return 0;
    return detail_loops_for_most(run->detail, remedy,
                                 totals_figure(run->totals, SUM_SAVED + remedy));
}

static void find_best_remedy(const Section *section)
{
    const Run *run = section->run;
    const size_t best = best_remedy_of(run->totals), loops = loops_for_most(run, best);
    const double speedup = run_speedup(run, run->totals, best);
    if (!(speedup >= NOTABLE_SPEEDUP))
        return;
    Buf most = {0};
    if (loops)
        buf_printf(&most, ", and %s of %s give%s 80%% of that", figure_count((Wide)loops).text,
                   counted(run->totals->loops, "loop").text, loops == 1 ? "s" : "");
    report_finding(section->report, TOPIC_OTHER, 0,
                   "In %s, the best remedy is \"%s\": the whole program could be up to %s times "
                   "as fast%s.",
                   section->label, remedies[best].title, figure_places(speedup, 2).text,
                   buf_text(&most));
    buf_free(&most);
}

static void find_pasted(const Section *section)
{
    if (!section->run->pasted)
        return;
    const double coverage = totals_figure(section->run->totals, SUM_COVERAGE);
    Buf sign = {0};
    if (coverage_over_100(coverage, (double)section->run->totals->loops))
        buf_printf(&sign, "coverage adds up to %s%%", figure_places(coverage, 2).text);
    else if (section->run->detail->summarised)
        buf_put(&sign, "a summary was made from several profiles");
    else
        buf_put(&sign, "a loop is listed twice");
    report_finding(section->report, TOPIC_OTHER, 0,
                   "In %s, %s, so these loops are not those of one run and the speed-ups are left "
                   "empty. Give the tables to loopfilt as separate files, or each its own --tag "
                   "source=NAME.",
                   section->label, buf_text(&sign));
    buf_free(&sign);
}

static int longest_first(const void *left, const void *right)
{
    const int64_t a = ((const LoopTotals *)left)->sum[SUM_TIME];
    const int64_t b = ((const LoopTotals *)right)->sum[SUM_TIME];
    return (a < b) - (a > b);
}

static Str serial_name(const Groups *functions, uint32_t id)
{
    Str key = functions->keys.keys[id];
    return key_take(&key);
}

/* The functions with serial loops, longest first; NULL if they are not worth a finding. The caller
 * frees it. */
static uint32_t *serial_functions(const Run *run)
{
    const LoopTotals serial = run_serial_totals(run);
    const double seconds = totals_figure(&serial, SUM_TIME);
    if (!(seconds > 0) || 100 * seconds / run_seconds(run) < NOTABLE_SERIAL_PCT)
        return NULL;
    return groups_order(&run->detail->one_thread, longest_first);
}

static void find_serial(const Section *section, const uint32_t *order)
{
    const Run *run = section->run;
    const Groups *functions = &run->detail->one_thread;
    const LoopTotals serial = run_serial_totals(run);
    const bool one = serial.loops == 1;
    const double waiting = run->detail->most_threads - 1;
    Buf text = {0};
    buf_printf(&text, "In %s, %s%s in ", section->label, counted(serial.loops, "serial loop").text,
               functions->keys.count > 1 ? ", chiefly" : "");
    add_name(&text, serial_name(functions, order[0]));
    buf_put(&text, functions->keys.count > 1 ? "," : "");
    if (totals_have(&serial, SUM_COVERAGE))
        buf_printf(&text, " %s %s%% coverage, yet", one ? "has" : "have",
                   figure_places(totals_figure(&serial, SUM_COVERAGE), 2).text);
    buf_printf(&text, " take%s %s", one ? "s" : "",
               duration_text(totals_figure(&serial, SUM_TIME)).text);
    if (!isnan(run_seconds(run)))
        buf_printf(&text, " of a run of about %s s", figure_significant(run_seconds(run), 2).text);
    report_finding(section->report, TOPIC_OTHER, 0, "%s while %s %s.", buf_text(&text),
                   figure_places(waiting, 0).text, waiting == 1 ? "thread waits" : "threads wait");
    buf_free(&text);
}

static void show_serial(const Section *section, const uint32_t *order)
{
    const Groups *functions = &section->run->detail->one_thread;
    Grid grid = {0};
    grid_columns(&grid, "serial loops in,loops,coverage_pct,max_thread_time_s");
    for (size_t i = 0; i < functions->keys.count && i < SERIAL_FUNCTIONS; i++) {
        const LoopTotals *totals = groups_totals(functions, order[i]);
        grid_shortened(&grid, serial_name(functions, order[i]));
        grid_figure(&grid, figure_count(totals->loops));
        grid_figure(&grid, figure_places(totals_figure(totals, SUM_COVERAGE), 2));
        grid_figure(&grid, figure_places(totals_figure(totals, SUM_TIME), 2));
    }
    report_table(section->report, &grid);
    grid_free(&grid);
}

/* The summary's first columns, and in place of its eight on remedies, the best one. */
static void brief_grid(const Summary *summary, const Run *run, Grid *grid)
{
    grouping_name_columns(&summary->plan->grouping, grid);
    grid_columns(grid, "loops,coverage_pct,time_s,vec_ratio_pct,flops,best_remedy,app_speedup");
    for (size_t i = 0; i < run->group_count; i++) {
        const LoopTotals *totals = run_totals_at(run, i);
        const size_t best = best_remedy_of(totals);
        const double speedup = run_speedup(run, totals, best);
        const Figure flops = figure_count(totals->flops);
        grid_shortened_key(grid, run_key_at(run, i));
        grid_figure(grid, figure_count(totals->loops));
        grid_figure(grid, figure_places(totals_figure(totals, SUM_COVERAGE), 2));
        grid_figure(grid, figure_places(totals_figure(totals, SUM_TIME), 2));
        grid_figure(grid, figure_places(totals_vec_ratio(totals), 1));
        grid_text(grid, totals_have(totals, SUM_FLOPS) ? figure_str(&flops) : STR(""));
        grid_text(grid, speedup > 1 ? str_of(remedies[best].name) : STR(""));
        grid_figure(grid, figure_places(speedup, 4));
    }
}

static void show_groups(const Section *section)
{
    const Request *request = section->summary->plan->request;
    Grid grid = {0};
    if (request->common.sort || request->common.columns)
        loops_summary_grid(section->summary, section->run, 1, &grid);
    else if (section->summary->plan->grouping.count)
        brief_grid(section->summary, section->run, &grid);
    if (grid.rows)
        present_in_report(request, section->report, &grid);
    grid_free(&grid);
}

static void show_remedies(const Section *section)
{
    const Run *run = section->run;
    Grid grid = {0};
    grid_columns(&grid, "remedy,--gain,saved_pct,whole-program speed-up,loops for 80% of it");
    for (size_t i = 0; i < REMEDY_COUNT; i++) {
        const double speedup = run_speedup(run, run->totals, i);
        const size_t loops = loops_for_most(run, i);
        if (isnan(speedup))
            continue;
        grid_text(&grid, str_of(remedies[i].title));
        grid_text(&grid, str_of(remedies[i].name));
        grid_figure(&grid, figure_places(totals_figure(run->totals, SUM_SAVED + i), 2));
        grid_figure(&grid, figure_places(speedup, 4));
        grid_figure(&grid, figure_places(loops ? (double)loops : NAN, 0));
    }
    if (grid.rows)
        report_table(section->report, &grid);
    grid_free(&grid);
}

static void show_hottest(const Section *section)
{
    const RunDetail *detail = section->run->detail;
    Grid grid = {0};
    Buf place = {0};
    grid_columns(&grid, "hottest loop,function,at,coverage_pct,advice,app_speedup,time_s");
    for (const HotLoop *loop = detail->hot; loop < detail->hot + detail->hot_count; loop++) {
        Str texts[HOT_TEXTS];
        hot_texts(section, loop, texts);
        place.n = 0;
        add_place(&place, texts);
        grid_text(&grid, texts[HOT_ID]);
        grid_shortened(&grid, texts[HOT_FUNCTION]);
        grid_text(&grid, buf_str(&place));
        grid_figure(&grid, figure_places(loop->coverage_pct, 2));
        grid_text(&grid, texts[HOT_ADVICE]);
        grid_figure(&grid, figure_places(hot_speedup(section, loop), 4));
        grid_figure(&grid, figure_places(loop->time_s, 2));
    }
    report_table(section->report, &grid);
    buf_free(&place);
    grid_free(&grid);
}

static void show_heading(const Section *section)
{
    const LoopTotals *totals = section->run->totals;
    Buf text = {0};
    buf_printf(&text, "%s in %s", counted(totals->loops, section->noun).text, section->label);
    if (totals_have(totals, SUM_COVERAGE))
        buf_printf(&text, ", covering %s%% of the run",
                   figure_places(totals_figure(totals, SUM_COVERAGE), 2).text);
    if (totals_have(totals, SUM_TIME))
        buf_printf(&text, " (%s s)", figure_places(totals_figure(totals, SUM_TIME), 2).text);
    report_heading(section->report, "%s", buf_text(&text));
    buf_free(&text);
}

void report_loops_run(const Summary *summary, const Run *run, Report *report)
{
    const RunDetail *detail = run->detail;
    Buf label = {0};
    label_run(&label, run);
    const Section section = {summary, run, report, buf_text(&label),
                             detail->numbered || detail->summarised ? "loop" : "function"};
    uint32_t *serial = serial_functions(run);
    show_heading(&section);
    find_pasted(&section);
    find_hottest(&section);
    find_best_remedy(&section);
    if (serial)
        find_serial(&section, serial);
    show_groups(&section);
    show_remedies(&section);
    if (detail->numbered && !detail->summarised && !summary->plan->request->total)
        show_hottest(&section);
    if (serial && detail->one_thread.keys.count > 1)
        show_serial(&section, serial);
    if (!totals_have(run->totals, SUM_COVERAGE) && totals_have(run->totals, SUM_TIME))
        report_paragraph(report, "This profile gives no shares of the run; loopfilt --total-time "
                                 "SECONDS works them out.");
    free(serial);
    buf_free(&label);
}
