#include "tools/flopsum/results/subject.h"

#include "tools/flopsum/results/views.h"

enum { CASE_ROWS_IN_REPORT = 100000 };

static struct {
    Limits limits;
    const char *machine, *match;
    bool strict, cases, flagged, history;
} given;

static void set_positive(const Option *option, const char *value)
{
    set_number(option, value);
    if (*(const double *)option->target <= 0)
        die("--%s must be above 0", option->name);
}

static const Option options[] = {
    {"peak-gflops", 0, "RATE", set_positive, &given.limits.peak_gflops,
     "results: flag rates above this, and show the roofline"},
    {"peak-gbps", 0, "RATE", set_positive, &given.limits.peak_gbps, "results: the same for GB/s"},
    {"machine", 0, "FILE", set_text, &given.machine,
     "results: take the roofline from kbench -f peak"},
    {"max-error", 0, "ERROR", set_positive, &given.limits.max_error,
     "results: flag errors above this (1e-7 for f64,\n1e-3 for f32, else 0.1)"},
    {"strict", 0, NULL, set_flag, &given.strict, "results: exit 1 if any row is flagged"},
    {"flagged", 0, NULL, set_flag, &given.flagged, "results: list the flagged rows"},
    {"cases", 0, NULL, set_flag, &given.cases, "results: list each case and its repeats"},
    {"match", 0, "COL,...", set_text, &given.match, "results: the columns that make a case"},
    {"history", 0, NULL, set_flag, &given.history,
     "results: check the newest date against the past"},
};

static View view_asked_for(const Request *request)
{
    const bool compares = request->baseline.count && !given.history;
    if (given.cases + given.flagged + given.history + compares > 1)
        die("give only one of --cases, --flagged, --history and --baseline; only --history goes "
            "with --baseline");
    const View view = given.history   ? VIEW_HISTORY
                      : compares      ? VIEW_COMPARISON
                      : given.cases   ? VIEW_CASES
                      : given.flagged ? VIEW_FLAGGED
                                      : VIEW_SUMMARY;
    if (view != VIEW_SUMMARY && request->by)
        die("--by groups totals; to choose the columns that make a case, use --match");
    return view;
}

static Plan *plan_results(const Request *request)
{
    const View view = view_asked_for(request);
    Machine machine = {0};
    if (given.machine && !machine_read(&machine, given.machine)) {
        machine_free(&machine);
        die_reported();
    }
    ResultsPlan *plan = allocate(1, sizeof *plan);
    *plan = (ResultsPlan){
        .request = request,
        .view = view,
        .grouping = grouping_requested(request, view ? "" : "device,function,type,impl"),
        .has_match = given.match && *given.match,
        .strict = given.strict,
        .limits = given.limits,
        .flagged = view == VIEW_FLAGGED ? allocate(1, sizeof(Spool)) : NULL,
    };
    plan->limits.machine = machine;
    if (plan->has_match)
        plan->core.columns = wanted_list(str_of(given.match), "--match", &plan->core.count);
    else
        plan->core = grouping_of(CORE_COLUMNS);
    if (view == VIEW_SUMMARY && wants_report(request) && !request->by && !request->total)
        plan->most_case_rows = CASE_ROWS_IN_REPORT;
    else if (view != VIEW_SUMMARY && view != VIEW_FLAGGED)
        plan->most_case_rows = SIZE_MAX;
    return plan;
}

static bool check_columns(Plan *results_plan, Names seen)
{
    const ResultsPlan *plan = results_plan;
    return grouping_check(&plan->grouping, seen) &&
           (plan->view == VIEW_SUMMARY || grouping_check(&plan->core, seen));
}

static void print_flagged(const ResultsPlan *plan, ResultsTally *tally, Output *output)
{
    Common common;
    Writer *writer = open_table(plan, output, NAMES(flag_columns), &common);
    Buf text = {0};
    spool_sort(&tally->flagged);
    for (size_t i = 0; i < tally->flagged.count; i++) {
        spool_read(plan->flagged, &tally->flagged.each[i], &text);
        for (Str rest = buf_str(&text), cells[FLAG_CELLS]; rest.n; writer_row(writer, cells))
            for (size_t j = 0; j < FLAG_CELLS; j++)
                cells[j] = key_take(&rest);
    }
    buf_free(&text);
    writer_close(writer);
}

static void print_results(Plan *results_plan, Tally *results, Tally *baseline, Output *output)
{
    const ResultsPlan *plan = results_plan;
    ResultsTally *tally = results;
    switch (plan->view) {
    case VIEW_SUMMARY:
        print_summary(plan, tally, output);
        break;
    case VIEW_CASES:
        print_cases(plan, tally, output);
        break;
    case VIEW_FLAGGED:
        print_flagged(plan, tally, output);
        break;
    case VIEW_COMPARISON:
        print_comparison(plan, tally, baseline, output);
        break;
    case VIEW_HISTORY:
        print_history(plan, tally, baseline, output);
        break;
    }
    for (size_t id = 0; plan->strict && id < tally->rare_count; id++)
        if (tally->rare[id].sum[RARE_FLAGGED])
            note_failed_check();
}

static void finish(Plan *results_plan)
{
    ResultsPlan *plan = results_plan;
    grouping_free(&plan->grouping);
    grouping_free(&plan->core);
    machine_free(&plan->limits.machine);
    if (plan->flagged)
        spool_free(plan->flagged);
    free(plan->flagged);
    free(plan);
}

const Subject results_subject = {
    .name = "results",
    .kinds = {&results_table, &results_summary},
    .options = options,
    .option_count = COUNT_OF(options),
    .plan = plan_results,
    .start = results_start,
    .bind = results_bind,
    .binding_size = sizeof(ResultsBinding),
    .add = results_add,
    .merge = results_merge,
    .print = print_results,
    .discard = results_discard,
    .finish = finish,
    .check = check_columns,
};
