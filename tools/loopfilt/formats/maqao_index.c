/* MAQAO's Loops Index, as pasted from a browser or as the HTML reader finds it. */
#include "tools/loopfilt/formats/maqao.h"

static const Alias aliases[] = {
    {"Loop id", LOOP_ID, NULL},
    {"Source Location", FIELD_LOCATION, NULL},
    {"Source Function", LOOP_FUNCTION, NULL},
    {"Level", LOOP_LEVEL, NULL},
    {"Exclusive Coverage*(%)", LOOP_COVERAGE_PCT, NULL},
    {"Coverage*(%)", LOOP_COVERAGE_PCT, NULL},
    {"Inclusive Coverage*(%)", LOOP_INCL_COVERAGE_PCT, NULL},
    {"Exclusive Time w.r.t. Wall Time*(s)", LOOP_TIME_S, NULL},
    {"Time w.r.t. Wall Time*(s)", LOOP_TIME_S, NULL},
    {"Time (s)", LOOP_TIME_S, NULL},
    {"Max Exclusive Time Over Threads*(s)", LOOP_MAX_THREAD_TIME_S, NULL},
    {"Max Time Over Threads*(s)", LOOP_MAX_THREAD_TIME_S, NULL},
    {"Nb Threads*", LOOP_THREADS, NULL},
    {"Vectorization Ratio (%)", LOOP_VEC_RATIO_PCT, NULL},
    {"Vector Length Use (%)", LOOP_VEC_LEN_USE_PCT, NULL},
    {"Vectorization Efficiency (%)", LOOP_VEC_LEN_USE_PCT, NULL},
    {"Speedup If No Scalar Integer", LOOP_SPEEDUP_NO_SCALAR_INT, NULL},
    {"Speedup If FP Vectorized", LOOP_SPEEDUP_FP_VEC, NULL},
    {"Speedup If Fully Vectorized", LOOP_SPEEDUP_FULL_VEC, NULL},
    {"Speedup If Perfect Load Balancing*", LOOP_SPEEDUP_BALANCE, NULL},
    {"Stride 0", LOOP_STRIDE_0, NULL},
    {"Stride 1", LOOP_STRIDE_1, NULL},
    {"Stride n", LOOP_STRIDE_N, NULL},
    {"Stride Unknown", LOOP_STRIDE_UNKNOWN, NULL},
    {"Stride Indirect", LOOP_STRIDE_INDIRECT, NULL},
    {"Max Inclusive Time Over Threads*(s)", FIELD_OTHER, "max_inclusive_time_over_threads_s"},
    {"Inclusive Time w.r.t. Wall Time*(s)", FIELD_OTHER, "inclusive_time_w_r_t_wall_time_s"},
    {"Max Thread Time / Walltime*(%)", FIELD_OTHER, "max_thread_time_walltime_pct"},
};

/* Our own table has loop_id and level too, but never under these titles. */
static bool is_header(const Header *header)
{
    const bool located =
        has_column(header, "source_function") || has_column(header, "source_location");
    const int id = names_index(header->names, "loop_id");
    const bool identified = id != NO_COLUMN && str_is_fold(header->titles[id], "Loop id");
    return (located || identified) && !has_column(header, "module") &&
           !has_column(header, "function") && known_columns(&maqao_index, header) >= 2;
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

const Dialect maqao_index = {.name = "MAQAO table",
                             .is_header = is_header,
                             ALIASES(aliases),
                             .is_furniture = is_furniture,
                             .tidy = tidy,
                             .bare_figure = maqao_first_of_range};
