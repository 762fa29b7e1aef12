/* MAQAO's expert_loops.csv, and the same table in expert_summary.html. */
#include "tools/loopfilt/formats/maqao.h"

static const Alias aliases[] = {
    {"ID", LOOP_ID, NULL},
    {"Module", LOOP_MODULE, NULL},
    {"Source Location", FIELD_LOCATION, SOURCE_RANGES},
    {"Source Function", LOOP_FUNCTION, NULL},
    {"Level", LOOP_LEVEL, NULL},
    {"Coverage (% app. time)", LOOP_COVERAGE_PCT, NULL},
    {"Time w.r.t. Wall Time (s)", LOOP_TIME_S, NULL},
    {"Max Time Over Threads (s)", LOOP_MAX_THREAD_TIME_S, NULL},
    {"Vectorization Ratio (%)", LOOP_VEC_RATIO_PCT, NULL},
    {"Vector Length Use (%)", LOOP_VEC_LEN_USE_PCT, NULL},
    {"Vectorization Efficiency (%)", LOOP_VEC_LEN_USE_PCT, NULL},
    {"Speedup if no scalar integer", LOOP_SPEEDUP_NO_SCALAR_INT, NULL},
    {"Speedup if FP arith vectorized", LOOP_SPEEDUP_FP_VEC, NULL},
    {"Speedup if fully vectorized", LOOP_SPEEDUP_FULL_VEC, NULL},
    {"CQA speedup if no scalar integer", LOOP_SPEEDUP_NO_SCALAR_INT, NULL},
    {"CQA speedup if FP arith vectorized", LOOP_SPEEDUP_FP_VEC, NULL},
    {"CQA speedup if fully vectorized", LOOP_SPEEDUP_FULL_VEC, NULL},
};

static bool is_header(const Header *header)
{
    return has_column(header, "coverage_pct_app_time") && known_columns(&maqao_expert, header) >= 2;
}

/* Only a table copied from a browser has any. */
static bool is_furniture(const Header *header, Str line)
{
    return header->separator == '\t' && maqao_is_furniture(line, '\t');
}

static bool tidy(LoopText *loop)
{
    loop->cell[LOOP_ID] = maqao_loop_id(loop->cell[LOOP_ID]);
    return true;
}

const Dialect maqao_expert = {.name = "MAQAO expert table",
                              .is_header = is_header,
                              ALIASES(aliases),
                              .is_furniture = is_furniture,
                              .tidy = tidy,
                              .bare_figure = maqao_first_of_range};
