/* MAQAO's lprof_loops.csv: times and threads, with no static analysis. */
#include "tools/loopfilt/formats/maqao.h"

static const ColumnSpec columns[] = {
    {LOOP_ID, "loop_id", REQUIRED, NULL},
    {LOOP_MODULE, "module", OPTIONAL, NULL},
    {LOOP_FUNCTION, "function_name", OPTIONAL, NULL},
    {FIELD_LOCATION, "source_info", KEPT, SOURCE_RANGES},
    {LOOP_LEVEL, "level", OPTIONAL, NULL},
    {LOOP_COVERAGE_PCT, "exc_time_p time_p", REQUIRED, NULL},
    {LOOP_INCL_COVERAGE_PCT, "inc_time_p", OPTIONAL, NULL},
    {LOOP_TIME_S, "exc_time_s time_s", OPTIONAL, NULL},
    {LOOP_MAX_THREAD_TIME_S, "exc_time_s_max time_s_max", OPTIONAL, NULL},
    {LOOP_THREADS, "nb_threads", OPTIONAL, NULL},
};

static bool is_header(const Header *header)
{
    return known_columns(&maqao_lprof, header) && !has_column(header, "coverage_pct");
}

const ProfileFormat maqao_lprof = {.name = "maqao-table",
                                   .title = "lprof table",
                                   .is_header = is_header,
                                   .columns = COLUMN_SPECS(columns)};
