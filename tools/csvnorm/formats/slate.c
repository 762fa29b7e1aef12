/* The testers of SLATE, BLAS++ and LAPACK++, whose cells are two or more blanks apart. */
#include "tools/csvnorm/formats/command.h"
#include "tools/csvnorm/formats/formats.h"

/* The reference's three columns follow the library's own. */
enum { TIME = OWN_FIELD, GFLOPS, GBPS, REF_TIME, REF_GFLOPS, REF_GBPS, VERDICT };

static const ColumnSpec specs[] = {
    {TIME, "time", TIMED | REQUIRED, NULL}, {REF_TIME, "ref_time", TIMED, NULL},
    {GFLOPS, "gflop_s", OPTIONAL, NULL},    {REF_GFLOPS, "ref_gflop_s", OPTIONAL, NULL},
    {GBPS, "gbyte_s", OPTIONAL, NULL},      {REF_GBPS, "ref_gbyte_s", OPTIONAL, NULL},
    {VERDICT, "status", REQUIRED, NULL},    {PASSED_ON, "device", OPTIONAL, "device_id"},
};

/* The titles, in the order of the libraries' names. */
static const char *const clues[] = {
    "SLATE version", "BLAS++ version", "LAPACK++ version", "input:", "type  ", "  status", NULL};
static const char *const libraries[] = {"slate", "blaspp", "lapackpp"};

static const char *library_titled(Str line, Str *version)
{
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (labelled(uncommented(line), clues[i], version))
            return libraries[i];
    return NULL;
}

static bool is_header(Str line)
{
    return str_ends(line, "  status") &&
           (str_contains(line, "  time (s)") || str_contains(line, "  time (ms)"));
}

static unsigned opens(Str line)
{
    Str version;
    return library_titled(line, &version) || is_header(line) ? OPENS : 0;
}

static bool has_verdict(Str line)
{
    return str_ends(line, "  pass") || str_contains(line, "  FAILED") ||
           str_ends(line, "  no check");
}

/* Matrix dumps and messages may stand among the rows, but none starts with a lone type letter. */
static bool is_row(const Stream *stream, Str line)
{
    return (stream->header->bound.at[RESULT_TYPE].column == 0 &&
            str_among(str_head(line, 1), "s d c z h i") &&
            (str_starts(str_from(line, 1), "  ") || (stream->cut && line.n == 1))) ||
           has_verdict(line);
}

static LineUse frame(Stream *stream, Str line)
{
    Str value;
    if (stream->header && is_row(stream, line))
        return stream_take_row(stream, line);
    const char *library = library_titled(line, &value);
    if (library) {
        stream_set(stream, FACT_PRODUCER, str_of(library));
        stream_set(stream, FACT_VERSION, str_cut(&value, ','));
        return LINE_NOTED;
    }
    if (labelled(uncommented(line), "input:", &value)) {
        const char *blank = memrchr(value.p, ' ', value.n);
        const size_t last = blank ? (size_t)(blank + 1 - value.p) : 0;
        stream_set(stream, FACT_FUNCTION, str_from(value, last));
        return has_message(str_head(value, last)) ? stream_fail_torn(stream) : LINE_NOTED;
    }
    if (is_header(line))
        return stream_take_header(stream, line, line, 2);
    if (str_ends(line, "  status")) /* of a test that times nothing */
        stream->header = NULL;
    else if (str_starts(line, "type  ") || str_contains(line, "  time ("))
        return stream_fail_torn(stream);
    return has_verdict(line) ? stream_fail_unheaded(stream) : LINE_NOISE;
}

static bool read_timing(Worker *worker, const Entry *entry, const Row *row, int time)
{
    const BoundField *at = &entry->header->bound.at[time];
    return cell_set_coarse_time(worker, row, at->column, at->places - 3, RESULT_GFLOPS) &&
           cell_set(worker, RESULT_GFLOPS, row, at[GFLOPS - TIME].column, SAME_UNIT) &&
           cell_set(worker, RESULT_GBPS, row, at[GBPS - TIME].column, SAME_UNIT);
}

static bool read_row(Worker *worker, const Entry *entry)
{
    Str *cells = worker->cells;
    Row row;
    if (!entry_fill(worker, entry, &row))
        return false;
    const size_t extra_size = worker->out.extra.n;
    const Str verdict = row_text(&row, entry_column(entry, VERDICT));
    const bool failed = str_starts_fold(verdict, "FAILED");
    if (!failed && !str_starts(verdict, "pass") && !str_starts(verdict, "no check"))
        return fail_torn(worker->source, worker->line, entry->cut);
    cells[RESULT_IMPL] = cells[RESULT_PRODUCER];
    if (!read_timing(worker, entry, &row, TIME))
        return false;
    if (failed || !cells[RESULT_TIME_US].n)
        cells[RESULT_STATUS] = failed ? STR("failed") : STR("invalid");
    worker_write(worker);
    if (is_missing(row_text(&row, entry_column(entry, REF_TIME))))
        return true;
    worker_rewind(worker, STR("ok"), extra_size);
    cells[RESULT_IMPL] = STR("ref");
    return read_timing(worker, entry, &row, REF_TIME) && worker_write(worker);
}

const Producer slate_tester = {
    .name = "slate",
    .program = STR_INIT("slate"),
    .clues = clues,
    .opens = opens,
    .frame = frame,
    .dialect = {COLUMN_SPECS(specs), "type batch error " SHAPE_COLUMNS, NULL, NULL},
    .row = read_row,
};
