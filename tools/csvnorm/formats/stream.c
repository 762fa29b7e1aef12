/* McCalpin's STREAM, alone or in HPCC. Its rows wait for the verdict that follows them. */
#include "tools/csvnorm/formats/formats.h"

enum { LEAST_S = OWN_FIELD };

static const ColumnSpec specs[] = {
    {RESULT_FUNCTION, "function", REQUIRED, NULL},
    {RESULT_GBPS, "rate_mb_s", OPTIONAL, "MB"},
    {RESULT_GBPS, "rate_gb_s", OPTIONAL, NULL},
    {LEAST_S, "min_time", REQUIRED, NULL},
    {PASSED_ON, "avg_time", OPTIONAL, "avg_time_s"},
    {PASSED_ON, "max_time", OPTIONAL, "max_time_s"},
};

/* The first labels are those of these facts. The MPI version gives the aggregate size. */
static const char *const clues[] = {"Array size =",
                                    "Total Aggregate Array size =",
                                    "Number of Threads requested =",
                                    "Number of Threads counted =",
                                    "Number of Threads =",
                                    "STREAM version $Revision:",
                                    "This system uses",
                                    "Failed Validation",
                                    "Begin of StarSTREAM",
                                    "Begin of SingleSTREAM",
                                    "Function ",
                                    NULL};
static const Fact facts[] = {FACT_N,       FACT_N,       FACT_THREADS,
                             FACT_THREADS, FACT_THREADS, FACT_VERSION};

static bool is_header(Str line)
{
    return str_starts(line, "Function ") && str_contains(line, " Rate ") &&
           str_contains(line, " Min time");
}

static bool is_section(Str line)
{
    return str_starts(line, "Begin of StarSTREAM") || str_starts(line, "Begin of SingleSTREAM");
}

static unsigned opens(Str line)
{
    return is_header(line) || str_starts(line, "STREAM version $") ? OPENS
           : is_section(line) ||
                   (str_starts(line, "This system uses ") && str_contains(line, " bytes per "))
               ? OPENS_PART
               : 0;
}

static LineUse frame(Stream *stream, Str line)
{
    Str value = line;
    const Str kernel = str_word(&value);
    if (str_among(kernel, "Copy: Scale: Add: Triad:")) {
        buf_set(&stream->text, str_head(kernel, kernel.n - 1));
        buf_add(&stream->text, value);
        return stream->header ? stream_hold(stream, buf_str(&stream->text))
                              : stream_fail_unheaded(stream);
    }
    if (str_starts(line, "Solution Validates")) {
        stream_release(stream);
        stream->header = NULL;
    }
    if (labelled(line, "Failed Validation", &value)) {
        stream_set(stream, FACT_STATUS, STR("failed"));
        return LINE_NOTED;
    }
    if (opens(line)) {
        stream_release(stream);
        stream_set(stream, FACT_STATUS, STR(""));
    }
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        if (labelled(line, clues[i], &value)) {
            const Str figure = unpadded(first_word(value));
            stream_set(stream, facts[i], figure);
            return count_figures(figure) ? LINE_NOTED : stream_fail_torn(stream);
        }
    }
    if (is_section(line)) {
        stream_set(stream, FACT_IMPL, str_contains(line, "Star") ? STR("star") : STR("single"));
    } else if (labelled(line, "This system uses", &value)) {
        stream_set(stream, FACT_TYPE,
                   str_starts(value, "8 ")   ? STR("f64_r")
                   : str_starts(value, "4 ") ? STR("f32_r")
                                             : STR(""));
        stream_set(stream, FACT_THREADS, STR(""));
        return str_contains(value, " bytes per ") ? LINE_NOTED : stream_fail_torn(stream);
    } else if (is_header(line)) {
        static const char *const titles[] = {"Function Rate(GB/s) AvgTime MinTime MaxTime",
                                             "Function Rate(MB/s) AvgTime MinTime MaxTime"};
        return stream_take_header(stream, line, str_of(titles[!str_contains(line, "GB/s")]), 1);
    } else {
        return LINE_NOISE;
    }
    return LINE_NOTED;
}

static bool read_row(Worker *worker, const Entry *entry)
{
    Row row;
    return entry_fill(worker, entry, &row) &&
           cell_set_coarse_time(worker, &row, entry_column(entry, LEAST_S), 6, RESULT_GBPS) &&
           worker_write(worker);
}

const Producer stream_benchmark = {
    .name = "stream",
    .program = STR_INIT("stream"),
    .clues = clues,
    .opens = opens,
    .frame = frame,
    .finish = stream_release,
    .dialect = {COLUMN_SPECS(specs), "", NULL, NULL},
    .row = read_row,
};
