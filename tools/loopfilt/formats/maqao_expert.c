/* MAQAO's expert_loops.csv, and the same table in expert_summary.html. */
#include "tools/loopfilt/formats/maqao.h"

static const ColumnSpec columns[] = {
    {LOOP_ID, "id column_1", OPTIONAL, NULL},
    {LOOP_MODULE, "module", OPTIONAL, NULL},
    {FIELD_LOCATION, "source_location", KEPT, SOURCE_RANGES},
    {LOOP_FUNCTION, "source_function", OPTIONAL, NULL},
    {LOOP_LEVEL, "level", OPTIONAL, NULL},
    {LOOP_COVERAGE_PCT, "coverage_pct_app_time", REQUIRED, NULL},
    {LOOP_TIME_S, "time_w_r_t_wall_time_s", OPTIONAL, NULL},
    {LOOP_MAX_THREAD_TIME_S, "max_time_over_threads_s", OPTIONAL, NULL},
    {LOOP_VEC_RATIO_PCT, "vectorization_ratio_pct", OPTIONAL, NULL},
    {LOOP_VEC_LEN_USE_PCT, "vector_length_use_pct vectorization_efficiency_pct", OPTIONAL, NULL},
    {LOOP_SPEEDUP_NO_SCALAR_INT, "speedup_if_no_scalar_integer cqa_speedup_if_no_scalar_integer",
     OPTIONAL, NULL},
    {LOOP_SPEEDUP_FP_VEC, "speedup_if_fp_arith_vectorized cqa_speedup_if_fp_arith_vectorized",
     OPTIONAL, NULL},
    {LOOP_SPEEDUP_FULL_VEC, "speedup_if_fully_vectorized cqa_speedup_if_fully_vectorized", OPTIONAL,
     NULL},
};

static bool is_header(const Header *header)
{
    return known_columns(&maqao_expert, header) >= 2;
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

const ProfileFormat maqao_expert = {.name = "maqao-table",
                                    .title = "MAQAO expert table",
                                    .is_header = is_header,
                                    .columns = COLUMN_SPECS(columns),
                                    .is_furniture = is_furniture,
                                    .tidy = tidy,
                                    .bare_figure = maqao_first_of_range};
