/* flopsum on results: its options, and the view that they ask for. */
#include "tools/flopsum/results/results.h"

enum { CASE_ROWS_IN_REPORT = 100000 };

ResultsPlan plan;

static struct {
    const char *machine, *match;
    bool cases, flagged, history, nodes;
    Grouping columns; /* of --match */
} given;

static void set_age(const Option *option, const char *value)
{
    static const char units[] = "smhdw";
    static const double seconds[] = {1, 60, 3600, 86400, 7 * 86400};
    Str number = str_of(value);
    const char *unit = number.n ? strchr(units, to_lower(value[number.n - 1])) : NULL;
    number.n -= unit != NULL;
    double age;
    if (!parse_double(number, &age) || age <= 0)
        die("--%s must be a time such as 90m, 36h, 30d or 4w", option->name);
    plan.max_age = value;
    plan.max_age_s = age * seconds[(unit ? unit : strchr(units, 'd')) - units];
}

static const Option options[] = {
    {"peak-gflops", 0, "RATE", set_above_zero, &plan.limits.peak_gflops,
     "results: flag rates above this, and show the roofline"},
    {"peak-gbps", 0, "RATE", set_above_zero, &plan.limits.peak_gbps, "results: the same for GB/s"},
    {"machine", 0, "FILE", set_text, &given.machine,
     "results: take the roofline from kbench -f peak"},
    {"max-error", 0, "ERROR", set_above_zero, &plan.limits.max_error,
     "results: flag errors above this (1e-7 for f64,\n1e-3 for f32, else 0.1)"},
    {"strict", 0, NULL, set_flag, &plan.strict, "results: exit 1 if any row is flagged"},
    {"flagged", 0, NULL, set_flag, &given.flagged, "results: list the flagged rows"},
    {"cases", 0, NULL, set_flag, &given.cases, "results: list each case and its repeats"},
    {"match", 0, "COL,...", set_text, &given.match, "results: the columns that make a case"},
    {"allow-missing", 0, NULL, set_flag, &plan.allow_missing,
     "results: a case that was not run is no failure"},
    {"history", 0, NULL, set_flag, &given.history, "results: find what got slower, and since when"},
    {"nodes", 0, NULL, set_flag, &given.nodes, "results: rank the nodes, against the median one"},
    {"accept", 0, "FILE", set_text, &plan.accept, "results: changes to accept, as DATE [REGEX]"},
    {"max-age", 0, "TIME", set_age, NULL, "results: fail a machine with no run for so long"},
};

static View view_asked_for(const Request *request)
{
    const bool compares = request->baseline.count && !given.history;
    if (given.cases + given.flagged + given.history + given.nodes + compares +
            (request->scaling != NULL) >
        1)
        die("give only one of --cases, --flagged, --scaling, --nodes, --history and --baseline; "
            "only "
            "--history goes with --baseline");
    return given.history      ? VIEW_HISTORY
           : compares         ? VIEW_COMPARISON
           : request->scaling ? VIEW_SCALING
           : given.nodes      ? VIEW_NODES
           : given.cases      ? VIEW_CASES
           : given.flagged    ? VIEW_FLAGGED
                              : VIEW_SUMMARY;
}

static void refuse_idle_options(const Request *request)
{
    const View view = plan.view;
    const bool judges = view >= VIEW_COMPARISON, lists = view == VIEW_FLAGGED || view == VIEW_CASES;
    const struct {
        bool is_idle;
        const char *message;
    } rules[] = {
        {request->by && view != VIEW_SUMMARY,
         "--by groups totals; to choose the columns that make a case, use --match"},
        {request->total && view != VIEW_SUMMARY && !(judges && wants_report(request)),
         "--total is for totals, or for the report of --baseline or --history"},
        {request->findings && lists, "--cases and --flagged print a table, which has no findings"},
        {request->threshold_given && view < VIEW_NODES,
         "--threshold needs --baseline, --history or --nodes"},
        {plan.allow_missing && !judges, "--allow-missing needs --baseline or --history"},
        {plan.accept && view != VIEW_HISTORY, "--accept needs --history"},
        {plan.max_age_s > 0 && view != VIEW_HISTORY, "--max-age needs --history"},
        {plan.match && !plan.most_case_rows,
         "--match chooses the columns of a case; to choose those of totals, use --by"},
        {given.match && view == VIEW_NODES, "--nodes takes kbench's cases, and no --match"},
        {given.machine && view != VIEW_SUMMARY && view != VIEW_CASES,
         "--machine gives the roofline, which only totals and --cases show"},
        {wants_junit() && (request->common.columns || request->common.sort ||
                           request->common.top >= 0 || request->common.tag_count),
         "--format junit lists every case: only --where can change it"},
        {wants_junit() && !judges && !(plan.strict && view == VIEW_SUMMARY),
         "--format junit needs --baseline, --history or --strict"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].is_idle)
            die("%s", rules[i].message);
}

static void prepare(Request *request)
{
    plan.request = request;
    plan.view = view_asked_for(request);
    if (given.match && *given.match) {
        given.columns.columns = wanted_list(str_of(given.match), "--match", &given.columns.count);
        plan.match = &given.columns;
    }
    if (plan.view == VIEW_NODES && !plan.match) {
        given.columns =
            grouping_of("function,type,impl,level,m,n,k,batch,uplo,trans_a,trans_b,threads,node");
        given.columns.columns[given.columns.count - 1] = (Wanted){STR("node"), "--nodes", false};
        plan.match = &given.columns;
    }
    if (plan.view > VIEW_FLAGGED || wants_junit())
        plan.most_case_rows = SIZE_MAX;
    else if (plan.view == VIEW_SUMMARY && wants_report(request) && !request->by && !request->total)
        plan.most_case_rows = CASE_ROWS_IN_REPORT;
    refuse_idle_options(request);
    if (plan.view != VIEW_SUMMARY)
        request->grouping.count = 0;
    if (given.machine && !machine_read(&plan.limits.machine, given.machine))
        die_reported();
}

static void answer(Tally *head, Tally *baseline, Output *output)
{
    ResultsTally *tally = (ResultsTally *)head;
    if (plan.match && !tally->cases_dropped && !grouping_check(plan.match, plan.request->seen))
        return;
    if (plan.limits.max_error > 0 && names_index(plan.request->seen, "error") == NO_COLUMN)
        warn("--max-error checks nothing, since the input has no column 'error'");
    if (plan.strict && plan.view == VIEW_SUMMARY && !groups_count(&head->groups)) {
        fail_as(REASON_EMPTY, NULL, 0, "--strict has no results to check");
        return;
    }
    for (size_t id = 0; plan.strict && id < tally->rare_count; id++)
        if (rare_sums(tally, id)[RARE_FLAGGED])
            note_failed_check();
    Cases *cases = baseline ? &((ResultsTally *)baseline)->cases : &tally->cases;
    if (baseline)
        cases_merge(cases, &tally->cases);
    switch (plan.view) {
    case VIEW_SUMMARY:
        if (wants_junit())
            print_checks(cases, output);
        else
            print_summary(tally, output);
        break;
    case VIEW_FLAGGED:
        flags_print(&tally->flags, &plan.request->shaping, output);
        break;
    case VIEW_CASES:
        print_cases(cases, output);
        break;
    case VIEW_SCALING:
        print_scaling(cases, output);
        break;
    case VIEW_NODES:
        print_nodes(cases, output);
        break;
    case VIEW_COMPARISON:
        print_comparison(cases, &tally->flags, output);
        break;
    case VIEW_HISTORY:
        print_history(cases, output);
        break;
    }
}

const Subject results_subject = {
    .name = "results",
    .kinds = {&results_table, &results_summary},
    .options = options,
    .option_count = COUNT_OF(options),
    .own_format = "junit",
    .scales = true,
    .default_by = "device,function,type,impl,threads,ranks",
    .binding_size = sizeof(ResultsBinding),
    .tally_size = sizeof(ResultsTally),
    .totals_size = sizeof(ResultTotals),
    .prepare = prepare,
    .find_columns = results_find_columns,
    .add_rows = results_add_rows,
    .absorb = results_absorb,
    .release = results_release,
    .answer = answer,
};
