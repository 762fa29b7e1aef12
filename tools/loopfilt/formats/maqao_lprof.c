/* MAQAO's lprof_loops.csv: times and threads, with no static analysis. */
#include "tools/loopfilt/formats/maqao.h"

static const Alias aliases[] = {
    {"loop_id", LOOP_ID, NULL},
    {"module", LOOP_MODULE, NULL},
    {"function_name", LOOP_FUNCTION, NULL},
    {"source_info", FIELD_LOCATION, SOURCE_RANGES},
    {"level", LOOP_LEVEL, NULL},
    {"exc_time_p", LOOP_COVERAGE_PCT, NULL},
    {"time_p", LOOP_COVERAGE_PCT, NULL},
    {"inc_time_p", LOOP_INCL_COVERAGE_PCT, NULL},
    {"exc_time_s", LOOP_TIME_S, NULL},
    {"time_s", LOOP_TIME_S, NULL},
    {"exc_time_s_max", LOOP_MAX_THREAD_TIME_S, NULL},
    {"time_s_max", LOOP_MAX_THREAD_TIME_S, NULL},
    {"nb_threads", LOOP_THREADS, NULL},
};

static bool is_header(const Header *header)
{
    return has_column(header, "loop_id") && !has_column(header, "coverage_pct") &&
           (has_column(header, "time_p") || has_column(header, "exc_time_p"));
}

const Dialect maqao_lprof = {.name = "lprof table", .is_header = is_header, ALIASES(aliases)};
