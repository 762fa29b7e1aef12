/* HPL, alone or in HPCC, and NVIDIA's build of it. A row waits for its residual check. */
#include "tools/csvnorm/formats/formats.h"

enum { SECONDS = OWN_FIELD };

static const ColumnSpec specs[] = {
    {SECONDS, "time", REQUIRED, NULL},
    {RESULT_GFLOPS, "gflops", REQUIRED, NULL},
    {PASSED_ON, "t_v", OPTIONAL, "variant"},
};

static bool is_header(Str line)
{
    return str_starts(line, "T/V ") && str_contains(line, " NB ") && str_contains(line, " Gflops");
}

static unsigned opens(Str line)
{
    return is_header(line) || (str_starts(line, "HPLinpack ") && str_contains(line, " -- ")) ? OPENS
                                                                                             : 0;
}

/* The variant is W for wall time, and R or C for the mapping: WR11C2R4. */
static bool is_row(Str line)
{
    return line.n > 2 && *line.p == 'W' && (line.p[1] == 'R' || line.p[1] == 'C') &&
           is_digit(line.p[2]);
}

static bool finish(Stream *stream)
{
    stream_release(stream);
    stream_set(stream, FACT_STATUS, STR(""));
    stream_set(stream, FACT_NOTES, STR(""));
    return true;
}

static LineUse frame(Stream *stream, Str line)
{
    Str rest = line;
    if (opens(line) || is_row(line))
        finish(stream);
    /* The rate per GPU, in parentheses, is left out. */
    if (is_header(line))
        return stream_take_header(stream, line, str_trim(str_cut(&rest, '(')), 1);
    if (is_row(line))
        return stream->header ? stream_hold(stream, str_trim(str_cut(&rest, '(')))
                              : stream_fail_unheaded(stream);
    if (labelled(line, "HPLinpack ", &rest)) {
        stream_set(stream, FACT_VERSION, first_word(rest));
        return LINE_NOTED;
    }
    const bool failed = str_ends(line, "FAILED"), judged = failed || str_ends(line, "PASSED");
    if (!stream->held.n || !(judged || str_contains(line, "......")))
        return LINE_NOISE;
    if (!judged || !str_starts(line, "||"))
        return stream_fail_torn(stream);
    if (failed) /* HPL 1.0 has three checks */
        stream_set(stream, FACT_STATUS, STR("failed"));
    str_cut(&rest, '=');
    if (!stream_fact(stream, FACT_NOTES).n)
        stream_add_note(stream, STR("residual"), first_word(rest));
    return LINE_NOTED;
}

static bool read_row(Worker *worker, const Entry *entry)
{
    Row row;
    worker->cells[RESULT_FUNCTION] = STR("hpl");
    worker->cells[RESULT_TYPE] = STR("f64_r");
    return entry_fill(worker, entry, &row) &&
           cell_set_coarse_time(worker, &row, entry_column(entry, SECONDS), 6, RESULT_GFLOPS) &&
           worker_write(worker);
}

const Producer hpl_benchmark = {
    .name = "hpl",
    .program = STR_INIT("hpl"),
    .clues = (const char *const[]){"HPLinpack", "T/V ", NULL},
    .opens = opens,
    .frame = frame,
    .finish = finish,
    .dialect = {COLUMN_SPECS(specs), "n", NULL, NULL},
    .row = read_row,
};
