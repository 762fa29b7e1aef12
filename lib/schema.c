#include "lib/schema.h"

const Str loop_columns[LOOP_COLUMNS] = {STR_INIT("source"),
                                        STR_INIT("run"),
                                        STR_INIT("loop_id"),
                                        STR_INIT("module"),
                                        STR_INIT("file"),
                                        STR_INIT("line_first"),
                                        STR_INIT("line_last"),
                                        STR_INIT("function"),
                                        STR_INIT("level"),
                                        STR_INIT("coverage_pct"),
                                        STR_INIT("incl_coverage_pct"),
                                        STR_INIT("time_s"),
                                        STR_INIT("max_thread_time_s"),
                                        STR_INIT("threads"),
                                        STR_INIT("vec_ratio_pct"),
                                        STR_INIT("vec_len_use_pct"),
                                        STR_INIT("speedup_no_scalar_int"),
                                        STR_INIT("speedup_fp_vec"),
                                        STR_INIT("speedup_full_vec"),
                                        STR_INIT("speedup_balance"),
                                        STR_INIT("stride_0"),
                                        STR_INIT("stride_1"),
                                        STR_INIT("stride_n"),
                                        STR_INIT("stride_unknown"),
                                        STR_INIT("stride_indirect")};

const Str result_columns[RESULT_COLUMNS] = {
    STR_INIT("source"),   STR_INIT("line"),    STR_INIT("producer"), STR_INIT("device"),
    STR_INIT("function"), STR_INIT("type"),    STR_INIT("impl"),     STR_INIT("m"),
    STR_INIT("n"),        STR_INIT("k"),       STR_INIT("batch"),    STR_INIT("uplo"),
    STR_INIT("trans_a"),  STR_INIT("trans_b"), STR_INIT("side"),     STR_INIT("diag"),
    STR_INIT("calls"),    STR_INIT("time_us"), STR_INIT("gflops"),   STR_INIT("gbps"),
    STR_INIT("error"),    STR_INIT("status")};

const Str counter_columns[COUNTER_COLUMNS] = {
    STR_INIT("kind"),   STR_INIT("m"),       STR_INIT("n"),
    STR_INIT("k"),      STR_INIT("backend"), STR_INIT("matmuls"),
    STR_INIT("stacks"), STR_INIT("flops"),   STR_INIT("untuned")};

const Str event_columns[EVENT_COLUMNS] = {STR_INIT("lane"), STR_INIT("name"), STR_INIT("class"),
                                          STR_INIT("start_ns"), STR_INIT("end_ns")};

/* A header is of the first kind for which it has one name out of each list. */
static const struct {
    TableKind kind;
    const char *name;
    const char *needs[3];
} kinds[] = {
    {TABLE_TREND, "trend", {"date", "case", "time_us"}},
    {TABLE_COMPARISON, "comparison", {"old", "new", "ratio"}},
    {TABLE_TIMERS, "timers", {"routine", "self_s"}},
    {TABLE_COUNTERS, "counters", {"kind", "backend", "matmuls"}},
    {TABLE_LOOP_SUMMARY, "loops-summary", {"loops", "coverage_pct time_s"}},
    {TABLE_RESULT_SUMMARY, "results-summary", {"rows", "total_time_us flops"}},
    {TABLE_SHAPE_SUMMARY, "counters-summary", {"matmuls", "flops"}},
    {TABLE_EVENT_SUMMARY, "events-summary", {"events", "time_s busy_s"}},
    {TABLE_EVENTS,
     "events",
     {"lane", "start_ns start_us start_ms start_s",
      "end_ns end_us end_ms end_s dur_ns dur_us dur_ms dur_s"}},
    {TABLE_LOOPS, "loops", {"coverage_pct"}},
    {TABLE_RESULTS, "results", {"time_us"}},
    {TABLE_RESULTS, "results", {"function", "type", "gflops gbps calls"}},
};

static bool has_any(Names names, const char *choices)
{
    for (Str rest = str_of(choices); rest.n;)
        if (names_find(names, str_word(&rest)) != NO_COLUMN)
            return true;
    return false;
}

TableKind table_kind(Names names)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        bool fits = true;
        for (size_t j = 0; fits && j < COUNT_OF(kinds[i].needs) && kinds[i].needs[j]; j++)
            fits = has_any(names, kinds[i].needs[j]);
        if (fits)
            return kinds[i].kind;
    }
    return TABLE_UNKNOWN;
}

const char *table_kind_name(TableKind kind)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].kind == kind)
            return kinds[i].name;
    return "unknown";
}

bool column_is_text(Str name)
{
    return str_among(name, "source run module file function level producer device type impl status "
                           "lane name class extra version host date case routine verdict");
}
