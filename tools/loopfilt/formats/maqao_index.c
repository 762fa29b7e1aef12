/* MAQAO's Loops Index, as pasted from a browser or as the HTML reader finds it. */
#include "tools/loopfilt/formats/maqao.h"

static const ColumnSpec columns[] = {
    {LOOP_ID, "loop_id", OPTIONAL, NULL},
    {FIELD_LOCATION, "source_location", OPTIONAL, NULL},
    {LOOP_FUNCTION, "source_function", OPTIONAL, NULL},
    {LOOP_LEVEL, "level", OPTIONAL, NULL},
    {LOOP_COVERAGE_PCT, "exclusive_coverage_pct coverage_pct", OPTIONAL, NULL},
    {LOOP_INCL_COVERAGE_PCT, "inclusive_coverage_pct", OPTIONAL, NULL},
    {LOOP_TIME_S, "exclusive_time_w_r_t_wall_time_s time_w_r_t_wall_time_s time_s", OPTIONAL, NULL},
    {LOOP_MAX_THREAD_TIME_S, "max_exclusive_time_over_threads_s max_time_over_threads_s", OPTIONAL,
     NULL},
    {LOOP_THREADS, "nb_threads", OPTIONAL, NULL},
    {LOOP_VEC_RATIO_PCT, "vectorization_ratio_pct", OPTIONAL, NULL},
    {LOOP_VEC_LEN_USE_PCT, "vector_length_use_pct vectorization_efficiency_pct", OPTIONAL, NULL},
    {LOOP_SPEEDUP_NO_SCALAR_INT, "speedup_if_no_scalar_integer", OPTIONAL, NULL},
    {LOOP_SPEEDUP_FP_VEC, "speedup_if_fp_vectorized", OPTIONAL, NULL},
    {LOOP_SPEEDUP_FULL_VEC, "speedup_if_fully_vectorized", OPTIONAL, NULL},
    {LOOP_SPEEDUP_BALANCE, "speedup_if_perfect_load_balancing", OPTIONAL, NULL},
    {LOOP_STRIDE_0, "stride_0", OPTIONAL, NULL},
    {LOOP_STRIDE_1, "stride_1", OPTIONAL, NULL},
    {LOOP_STRIDE_N, "stride_n", OPTIONAL, NULL},
    {LOOP_STRIDE_UNKNOWN, "stride_unknown", OPTIONAL, NULL},
    {LOOP_STRIDE_INDIRECT, "stride_indirect", OPTIONAL, NULL},
};

static const char *const run_titles[] = {"Coverage*(%)",
                                         "Exclusive Coverage*(%)",
                                         "Inclusive Coverage*(%)",
                                         "Time w.r.t. Wall Time*(s)",
                                         "Exclusive Time w.r.t. Wall Time*(s)",
                                         "Inclusive Time w.r.t. Wall Time*(s)",
                                         "Max Time Over Threads*(s)",
                                         "Max Exclusive Time Over Threads*(s)",
                                         "Max Inclusive Time Over Threads*(s)",
                                         "Max Thread Time / Walltime*(%)",
                                         "Nb Threads*",
                                         "Speedup If Perfect Load Balancing*",
                                         NULL};

/* Our own table has loop_id and level too, but never under these titles. */
static bool is_header(const Header *header)
{
    const bool located = has_column(header, "source_function source_location");
    const int id = names_index(header->names, "loop_id");
    const bool identified = id != NO_COLUMN && str_is_fold(header->titles[id], "Loop id");
    return (located || identified) && !has_column(header, "module function") &&
           known_columns(&maqao_index, header) >= 2;
}

static bool is_furniture(const Header *header, Str line)
{
    return maqao_is_furniture(line, header->separator);
}

/* "module - file:1-2", the same with " [...]" for further ranges, or "module -". */
static bool tidy(LoopText *loop)
{
    Str location = loop->location;
    if (str_ends(location, " [...]"))
        location.n -= strlen(" [...]");
    for (size_t at = 1; at < location.n; at++) {
        if (location.p[at] == '-' && location.p[at - 1] == ' ' &&
            (at + 1 == location.n || location.p[at + 1] == ' ')) {
            loop->cell[LOOP_MODULE] = str_head(location, at - 1);
            location = str_from(location, at + 2);
            break;
        }
    }
    loop->location = location;
    return true;
}

const ProfileFormat maqao_index = {.name = "maqao-table",
                                   .title = "MAQAO table",
                                   .is_header = is_header,
                                   .columns = COLUMN_SPECS(columns),
                                   .run_titles = run_titles,
                                   .is_furniture = is_furniture,
                                   .tidy = tidy,
                                   .bare_figure = maqao_first_of_range};
