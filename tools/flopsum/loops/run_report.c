/* The report on one run: findings first, then the tables that they rest on. */
#include "tools/flopsum/loops/loops.h"

#include <ctype.h>

enum { SERIAL_FUNCTIONS = 10 };
#define NOTABLE_PCT 1.0
#define NOTABLE_SPEEDUP 1.005
#define LARGE_SPEEDUP 1.2

static const Topic hottest_topic = {"Hottest code", TONE_INFO},
                   owners_topic = {"Whose code takes the time", TONE_INFO},
                   serial_topic = {"Serial loops", TONE_WARN},
                   doubt_topic = {"Doubtful profiles", TONE_WARN};

typedef struct {
    const Runs *runs;
    const Run *run;
    const RunDetail *detail;
    Report *report;
    Buf label; /* "loops.html (run_0)" */
    Buf text;
} Section;

static void label_run(Buf *label, const Run *run, bool with_source)
{
    const bool named = with_source && source_is_named(run->source);
    if (named)
        buf_add(label, run->source);
    if (run->name.n)
        buf_printf(label, named ? " (%s%.*s)" : "%s%.*s",
                   str_starts(run->name, "run") ? "" : "run ", STR_ARG(run->name));
    if (!label->n)
        buf_put(label, "the profile");
}

/* Where there are several runs, a finding starts with "In run 2, ". */
static Buf *start_finding(Section *section)
{
    section->text.n = 0;
    if (section->runs->count > 1)
        buf_printf(&section->text, "In %s, ", buf_text(&section->label));
    return &section->text;
}

static void end_finding(Section *section, Topic topic, double weight_pct)
{
    *section->text.p = (char)toupper((unsigned char)*section->text.p);
    report_finding(section->report, topic, weight_pct, "%s", buf_text(&section->text));
}

static void add_name(Buf *out, Str function)
{
    if (str_starts(function, "[") && str_ends(function, "]")) /* see function_or_module() */
        buf_printf(out, "code with no symbol in %.*s", (int)function.n - 2, function.p + 1);
    else
        name_shortened(out, function.n ? function : STR("an unnamed function"));
}

static void hot_texts(const Section *section, const HotLoop *loop, Str *texts)
{
    Str key = buf_str(&loop->texts);
    for (size_t i = 0; i < HOT_TEXTS; i++)
        texts[i] = key_take(&key);
    if (section->runs->folded)
        texts[HOT_FUNCTION] = function_parent(texts[HOT_FUNCTION]);
}

static void add_place(Buf *out, const Str *texts)
{
    buf_add(out, texts[HOT_FILE]);
    if (texts[HOT_LINE].n)
        buf_printf(out, "%s%.*s", texts[HOT_FILE].n ? ":" : "line ", STR_ARG(texts[HOT_LINE]));
}

static double hot_speedup(const Section *section, const HotLoop *loop)
{
    return section->run->pasted ? NAN
                                : gain_app_speedup(loop->saved_pct[best_remedy(loop->saved_pct)]);
}

/* A share of the run; or with no shares, of the seconds that are listed, which is no smaller. */
static double share_of(const Run *run, double coverage_pct, double seconds)
{
    return isnan(coverage_pct) ? 100 * seconds / totals_figure(&run->totals, FIGURE_TIME)
                               : coverage_pct;
}

static double share_of_totals(const Run *run, const LoopTotals *totals)
{
    return share_of(run, totals_figure(totals, FIGURE_COVERAGE),
                    totals_figure(totals, FIGURE_TIME));
}

static void add_amount(Buf *text, double coverage_pct, double seconds)
{
    if (isnan(coverage_pct))
        buf_printf(text, ", with %s.", figure_seconds(seconds, false).text);
    else
        buf_printf(text, ", with %s%% of the run.", figure_places(coverage_pct, 2).text);
}

/* Shares of page faults bound no time. perf names a run after its event. */
static void add_amdahls_bound(Section *section, double share_pct)
{
    const Run *run = section->run;
    const bool of_time = run->totals.marks & MARK(FIGURE_TIME) || section->detail->loops ||
                         event_measures_time(run->name);
    if (of_time && !run->pasted && gain_app_speedup(share_pct) >= NOTABLE_SPEEDUP)
        buf_printf(&section->text,
                   " If it took no time at all, the program would be up to %s times as fast.",
                   figure_places(gain_app_speedup(share_pct), 2).text);
}

static void find_hottest_loop(Section *section)
{
    const HotLoop *loop = &section->detail->hot[0];
    const double share = share_of(section->run, loop->coverage_pct, loop->time_s);
    if (section->detail->summarised || !(share > 0))
        return;
    Str texts[HOT_TEXTS];
    Buf *text = start_finding(section);
    hot_texts(section, loop, texts);
    buf_printf(text, "the hottest loop is %.*s%sin ", STR_ARG(texts[HOT_ID]),
               texts[HOT_ID].n ? " " : "");
    add_name(text, texts[HOT_FUNCTION]);
    if (texts[HOT_FILE].n || texts[HOT_LINE].n) {
        buf_put(text, " at ");
        add_place(text, texts);
    }
    add_amount(text, loop->coverage_pct, loop->time_s);
    if (texts[HOT_ADVICE].n)
        buf_printf(text, " The likely cause: %.*s.", STR_ARG(texts[HOT_ADVICE]));
    if (hot_speedup(section, loop) >= NOTABLE_SPEEDUP)
        buf_printf(text, " Fixing it alone could make the program up to %s times as fast.",
                   figure_places(hot_speedup(section, loop), 2).text);
    else
        add_amdahls_bound(section, share);
    end_finding(section, hottest_topic, share);
}

/* Unless all rows are loops, what is hottest is a group: one function is often several rows. */
static void find_hottest_group(Section *section)
{
    const Run *run = section->run;
    const char *by = section->runs->request->by;
    if (section->detail->loops == (uint64_t)run->totals.loops || !run->rows.grouping->count)
        return;
    /* Under --by source_loop, all that is no loop has an empty key. */
    const size_t rank = by && run->rows.count > 1 && summary_key(&run->rows, 0).n == 1;
    const LoopTotals *totals = summary_totals(&run->rows, rank);
    const double share = share_of_totals(run, totals);
    if (!(share > 0))
        return;
    Buf *text = start_finding(section);
    const Str noun =
        run->rows.grouping->count > 1 ? STR("group") : run->rows.grouping->columns->name;
    buf_printf(text, "the hottest %.*s is ", STR_ARG(noun));
    for (Str key = summary_key(&run->rows, rank); key.n; buf_put(text, key.n ? " " : "")) {
        const Str cell = key_take(&key);
        if (by)
            name_shortened(text, cell.n ? cell : STR("(none)"));
        else
            add_name(text, cell);
    }
    add_amount(text, totals_figure(totals, FIGURE_COVERAGE), totals_figure(totals, FIGURE_TIME));
    add_amdahls_bound(section, share);
    end_finding(section, hottest_topic, share);
}

static void find_owners(Section *section)
{
    const LoopTotals *owned = section->detail->owned;
    const double all = share_of_totals(section->run, &section->run->totals);
    const double others = all - fmax(0, share_of_totals(section->run, &owned[CODE_APPLICATION]));
    if (section->detail->summarised || !(others >= NOTABLE_PCT))
        return;
    Buf *text = start_finding(section);
    const size_t start = text->n;
    for (CodeOwner owner = 0; owner < CODE_OWNERS; owner++) {
        const double share = share_of_totals(section->run, &owned[owner]);
        if (share >= 0.05)
            buf_printf(text, "%s%s %s%s%%", text->n > start ? ", " : "", code_owner_names[owner],
                       text->n > start        ? ""
                       : owner == CODE_SYSTEM ? "have "
                                              : "has ",
                       figure_places(share, 1).text);
    }
    buf_char(text, '.');
    if (share_of_totals(section->run, &owned[CODE_OPENMP]) >= 10 ||
        share_of_totals(section->run, &owned[CODE_MPI]) >= 10)
        buf_put(text,
                " Time in OpenMP and MPI is mostly waiting: look for serial code and imbalance.");
    end_finding(section, owners_topic, others);
}

/* Zero if the loops are not known one by one. */
static size_t loops_for_most(const Run *run, size_t remedy)
{
    if (run->detail.summarised || isnan(run_speedup(run, &run->totals, remedy)))
        return 0;
    return detail_loops_for_most(&run->detail, remedy,
                                 totals_figure(&run->totals, saved_figure(remedy)));
}

static void find_best_remedy(Section *section, bool serial_leads)
{
    const Run *run = section->run;
    const size_t best = best_remedy_of(&run->totals), loops = loops_for_most(run, best);
    const double speedup = run_speedup(run, &run->totals, best);
    if (!(speedup >= NOTABLE_SPEEDUP))
        return;
    Buf *text = start_finding(section);
    buf_printf(text, "the best remedy is \"%s\": the whole program could be up to %s times as fast",
               remedies[best].title, figure_places(speedup, 2).text);
    if (loops)
        buf_printf(
            text, ", and %zu of %s give%s 80%% of that", loops,
            figure_counted(run->totals.loops,
                           section->detail->loops == (uint64_t)run->totals.loops ? "loop" : "row")
                .text,
            loops == 1 ? "s" : "");
    buf_char(text, '.');
    end_finding(
        section,
        (Topic){"Possible gain", speedup >= LARGE_SPEEDUP && !serial_leads ? TONE_WARN : TONE_INFO},
        totals_figure(&run->totals, saved_figure(best)));
}

static void find_pasted(Section *section)
{
    const Run *run = section->run;
    if (!run->pasted)
        return;
    const double coverage = totals_figure(&run->totals, FIGURE_COVERAGE);
    Buf *text = start_finding(section);
    if (coverage_over_100(coverage, (double)run->totals.loops))
        buf_printf(text, "coverage adds up to %s%%", figure_places(coverage, 2).text);
    else
        buf_put(text, section->detail->summarised ? "a summary was made from several profiles"
                                                  : "a loop is listed twice");
    buf_put(text,
            ", so these loops are not those of one run and the speed-ups are left empty. Give the "
            "tables to loopfilt as separate files, or each its own --tag source=NAME.");
    end_finding(section, doubt_topic, 100);
}

/* The share of the run for which one thread worked alone; NaN if the run's seconds are unknown. */
static double serial_pct(const Run *run, const LoopTotals *serial)
{
    const double share = 100 * totals_figure(serial, FIGURE_TIME) / run_seconds(run);
    return share > 100 ? 100 : share;
}

static void find_serial(Section *section, const LoopTotals *serial, const SummaryRows *functions)
{
    const Run *run = section->run;
    const bool one = serial->loops == 1, all_loops = !section->detail->serial_functions;
    const double threads = section->detail->team, share = serial_pct(run, serial);
    Buf *text = start_finding(section);
    Str key = summary_key(functions, 0);
    buf_printf(text, "%s%s in ",
               figure_counted(serial->loops, all_loops ? "serial loop" : "serial part").text,
               functions->count > 1 ? ", chiefly" : "");
    add_name(text, key_take(&key));
    buf_put(text, functions->count > 1 ? "," : "");
    if (serial->marks & MARK(FIGURE_COVERAGE))
        buf_printf(text, " %s %s%% coverage, yet", one ? "has" : "have",
                   figure_places(totals_figure(serial, FIGURE_COVERAGE), 2).text);
    buf_printf(text, " take%s %s", one ? "s" : "",
               figure_seconds(totals_figure(serial, FIGURE_TIME), false).text);
    if (!isnan(share))
        buf_printf(text, " of a run of about %s s", figure_significant(run_seconds(run), 2).text);
    buf_printf(text, " while %s %s.", figure_places(threads - 1, 0).text,
               threads == 2 ? "thread waits" : "threads wait");
    if (!isnan(share))
        buf_printf(text, " On all threads, %s could make the program up to %s times as fast.",
                   one ? "it" : "they", figure_places(gain_serial_speedup(share, threads), 2).text);
    end_finding(section, serial_topic, gain_saved_pct(share, threads));
}

static void grid_name(Grid *grid, Str name, Buf *scratch)
{
    scratch->n = 0;
    name_shortened(scratch, name);
    grid_text(grid, buf_str(scratch));
}

static void show_serial(Section *section, const SummaryRows *functions)
{
    Grid grid = {0};
    grid_columns(&grid, "serial code in,rows,coverage_pct,max_thread_time_s");
    for (size_t i = 0; i < functions->count && i < SERIAL_FUNCTIONS; i++) {
        const LoopTotals *totals = summary_totals(functions, i);
        Str key = summary_key(functions, i);
        grid_name(&grid, key_take(&key), &section->text);
        grid_figure(&grid, figure_count(totals->loops));
        grid_figure(&grid, figure_places(totals_figure(totals, FIGURE_COVERAGE), 2));
        grid_figure(&grid, figure_places(totals_figure(totals, FIGURE_TIME), 2));
    }
    report_table(section->report, &grid);
    grid_free(&grid);
}

/* Unless the user names columns, the best remedy stands in for the eight on all remedies. */
static void show_groups(const Section *section)
{
    const Request *request = section->runs->request;
    SummaryRows rows = section->run->rows;
    if (!request->common.sort && !request->common.columns) {
        rows.lead_names = NULL;
        rows.lead = STR("");
        rows.hidden = MARK(FIGURE_FLOPS) - MARK(FIGURE_REMEDIES);
        rows.hidden |=
            section->detail->loops || section->detail->summarised ? 0 : MARK(FIGURE_LOOPS);
        rows.count = rows.grouping->count ? rows.count : 0;
    }
    if (rows.count)
        summary_report(request, &rows, 1, section->report);
}

static void show_remedies(const Section *section)
{
    const Run *run = section->run;
    Grid grid = {0};
    grid_columns(&grid, "remedy,--gain,saved_pct,whole-program speed-up,loops for 80% of it");
    for (size_t i = 0; i < REMEDY_COUNT; i++) {
        const double speedup = run_speedup(run, &run->totals, i);
        const size_t loops = loops_for_most(run, i);
        if (isnan(speedup))
            continue;
        grid_text(&grid, str_of(remedies[i].title));
        grid_text(&grid, str_of(remedies[i].name));
        grid_figure(&grid, figure_places(totals_figure(&run->totals, saved_figure(i)), 2));
        grid_figure(&grid, figure_places(speedup, 4));
        grid_figure(&grid, figure_places(loops ? (double)loops : NAN, 0));
    }
    if (grid.rows)
        report_table(section->report, &grid);
    grid_free(&grid);
}

static void show_hottest(Section *section)
{
    const RunDetail *detail = section->detail;
    Grid grid = {0};
    Buf place = {0};
    grid_columns(&grid, "hottest loop,function,at,coverage_pct,advice,app_speedup,time_s");
    for (const HotLoop *loop = detail->hot; loop < detail->hot + detail->hot_count; loop++) {
        Str texts[HOT_TEXTS];
        hot_texts(section, loop, texts);
        place.n = 0;
        add_place(&place, texts);
        grid_text(&grid, texts[HOT_ID]);
        grid_name(&grid, texts[HOT_FUNCTION], &section->text);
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

static void show_heading(Section *section)
{
    const LoopTotals *totals = &section->run->totals;
    const RunDetail *detail = section->detail;
    const Wide others = totals->loops - (Wide)detail->loops;
    Buf *text = &section->text;
    if (detail->loops)
        buf_printf(text, "%s%s", figure_counted(detail->loops, "loop").text, others ? " and " : "");
    /* A summary does not say what its rows were, unless it has a loop's figures. */
    if (others)
        buf_put(text, figure_counted(others, !detail->summarised                      ? "function"
                                             : totals->marks >= MARK(FIGURE_REMEDIES) ? "loop"
                                                                                      : "row")
                          .text);
    buf_printf(text, " in %s", buf_text(&section->label));
    if (totals->marks & MARK(FIGURE_COVERAGE))
        buf_printf(text, ", covering %s%% of the run",
                   figure_places(totals_figure(totals, FIGURE_COVERAGE), 2).text);
    if (totals->marks & MARK(FIGURE_TIME))
        buf_printf(text, " (%s s%s)", figure_places(totals_figure(totals, FIGURE_TIME), 2).text,
                   detail->cpu_seconds ? " of CPU time" : "");
    report_heading(section->report, "%s", buf_text(text));
}

static void show_gaps(const Section *section)
{
    const Run *run = section->run;
    const double coverage = totals_figure(&run->totals, FIGURE_COVERAGE);
    if (isnan(coverage) && run->totals.marks & MARK(FIGURE_TIME))
        report_paragraph(section->report, "This profile gives no shares of the run; loopfilt "
                                          "--total-time SECONDS works them out.");
    if (coverage > 100 + NOTABLE_PCT && !run->pasted && !section->detail->loops)
        report_paragraph(section->report,
                         "The shares add up to over 100%% because each of many small ones was "
                         "rounded. perf report -n prints the samples, which give exact shares.");
    if (section->detail->own_model && section->detail->unplaced_loops)
        report_paragraph(
            section->report,
            "There are no source lines for %s of the application. Building with -g adds files, "
            "lines and inlined code, and shows which vector bodies and remainders belong together.",
            figure_counted(section->detail->unplaced_loops, "loop").text);
}

void report_loops_run(const Runs *runs, const Run *run, Report *report)
{
    const RunDetail *detail = &run->detail;
    Section section = {.runs = runs, .run = run, .detail = detail, .report = report};
    const Str input = report->source;
    report->source = source_is_named(run->source) ? run->source : input;
    label_run(&section.label, run, !runs->request->findings);

    SummaryTable longest_first = loop_figures;
    longest_first.ranked_by[0] = FIGURE_TIME;
    const SummaryRows functions = summary_rows(&longest_first, NULL, &detail->one_thread);
    const LoopTotals serial = run_serial_totals(run);
    const bool has_serial = serial.time > 0 && !(serial_pct(run, &serial) < NOTABLE_PCT);
    const bool serial_leads =
        has_serial && !(gain_serial_speedup(serial_pct(run, &serial), detail->team) <
                        hot_speedup(&section, detail->hot));

    show_heading(&section);
    find_pasted(&section);
    if (serial_leads)
        find_serial(&section, &serial, &functions);
    find_hottest_loop(&section);
    find_hottest_group(&section);
    find_best_remedy(&section, serial_leads);
    if (has_serial && !serial_leads)
        find_serial(&section, &serial, &functions);
    find_owners(&section);

    show_groups(&section);
    show_remedies(&section);
    if (detail->loops && !detail->summarised && !runs->request->total)
        show_hottest(&section);
    if (has_serial && functions.count > 1)
        show_serial(&section, &functions);
    show_gaps(&section);
    report->source = input;
    free(functions.order);
    buf_free(&section.label);
    buf_free(&section.text);
}
