/* The testers of SLATE, BLAS++ and LAPACK++, whose cells are two or more blanks apart. */
#include "tools/csvnorm/formats/formats.h"
#include "tools/csvnorm/lines.h"

typedef struct {
    int time, time_shift, gflops, gbps;
} Timing;

typedef struct {
    Timing own, reference;
    int error, status;
} Columns;

/* Finds a column and keeps it out of the mapping. */
static int claim(const Header *header, Str *renamed, const char *prefix, const char *name)
{
    Buf full = {0};
    buf_printf(&full, "%s%s", prefix, name);
    const int column = names_find(header->names, buf_str(&full));
    buf_free(&full);
    if (column != NO_COLUMN)
        renamed[column] = STR("");
    return column;
}

static Timing claim_timing(const Header *header, Str *renamed, const char *prefix)
{
    const int seconds = claim(header, renamed, prefix, "time_s");
    return (Timing){
        .time = seconds != NO_COLUMN ? seconds : claim(header, renamed, prefix, "time_ms"),
        .time_shift = seconds != NO_COLUMN ? 6 : 3,
        .gflops = claim(header, renamed, prefix, "gflop_s"),
        .gbps = claim(header, renamed, prefix, "gbyte_s"),
    };
}

static void bind(Header *header, Str *renamed)
{
    Columns *columns = header->binding;
    columns->own = claim_timing(header, renamed, "");
    columns->reference = claim_timing(header, renamed, "ref_");
    columns->error = claim(header, renamed, "", "error");
    columns->status = claim(header, renamed, "", "status");
}

static const Alias version_lines[] = {
    {"SLATE version", "slate"}, {"BLAS++ version", "blaspp"}, {"LAPACK++ version", "lapackpp"}};

static const Alias *version_line(Str line, Str *version)
{
    for (size_t i = 0; i < COUNT_OF(version_lines); i++)
        if (labelled(uncommented(line), version_lines[i].from, version))
            return &version_lines[i];
    return NULL;
}

static bool is_header(Str line)
{
    return str_ends(line, "  status") &&
           (str_contains(line, "  time (s)") || str_contains(line, "  time (ms)"));
}

static bool opens(const Log *log, Str line)
{
    Str version;
    (void)log;
    return version_line(line, &version) || is_header(line);
}

/* Matrix dumps and messages may stand among the rows, but none starts with a lone type letter. */
static bool is_row(const Stream *stream, Str line)
{
    const Header *header = &stream->layout->header;
    if (str_is(header->names.name[0], "type"))
        return str_among(str_head(line, 1), "s d c z h i") &&
               (str_starts(str_from(line, 1), "  ") || (stream->cut && line.n == 1));
    return str_ends(line, "  pass") || str_contains(line, "  FAILED") ||
           str_ends(line, "  no check");
}

static LineUse frame(Stream *stream, Str line)
{
    Str value;
    if (stream->layout && is_row(stream, line))
        return stream_take_row(stream, line);
    const Alias *library = version_line(line, &value);
    if (library) {
        stream_set(stream, FACT_PRODUCER, str_of(library->to));
        stream_set(stream, FACT_VERSION, str_cut(&value, ','));
        return LINE_TAKEN;
    }
    if (labelled(uncommented(line), "input:", &value)) {
        Str routine = STR("");
        while (value.n)
            routine = str_word(&value);
        stream_set(stream, FACT_FUNCTION, routine);
        return LINE_TAKEN;
    }
    if (!is_header(line))
        return LINE_NOISE;
    Buf titles = {0};
    tabs_for_gaps(&titles, line, 2, SIZE_MAX);
    const LineUse use = stream_take_header(stream, line, buf_str(&titles));
    buf_free(&titles);
    return use;
}

static bool read_timing(Draft *draft, const Row *row, Timing at)
{
    return draft_set_coarse_time(draft, row_text(row, at.time), at.time_shift) &&
           draft_set(draft, RESULT_GFLOPS, row_text(row, at.gflops)) &&
           draft_set(draft, RESULT_GBPS, row_text(row, at.gbps));
}

static bool read_status(Draft *draft, const Row *row, int column, bool cut)
{
    const Str status = row_text(row, column);
    if (str_starts_fold(status, "FAILED"))
        draft->cells[RESULT_STATUS] = STR("failed");
    else if (cut && !str_starts(status, "pass") && !str_starts(status, "no check"))
        return row_cut_off(row, "the row is incomplete: the file looks cut off");
    else if (!draft->cells[RESULT_TIME_US].n)
        draft->cells[RESULT_STATUS] = STR("invalid");
    return true;
}

static bool read_row(Draft *draft, const Entry *entry)
{
    const Header *header = &entry->layout->header;
    const Columns *at = header->binding;
    Str *cells = draft->cells;
    Row row;
    draft->scratch.n = 0;
    tabs_for_gaps(&draft->scratch, entry->text, 2, header->names.count);
    if (!entry_split_scratch(draft, entry, &row) ||
        !mapping_fill(&entry->layout->mapping, draft, &row))
        return false;
    if (!cells[RESULT_PRODUCER].n)
        cells[RESULT_PRODUCER] = STR("slate");
    const DraftMark common = draft_mark(draft);
    cells[RESULT_IMPL] = cells[RESULT_PRODUCER];
    if (!read_timing(draft, &row, at->own) ||
        !draft_set(draft, RESULT_ERROR, row_text(&row, at->error)) ||
        !read_status(draft, &row, at->status, entry->cut))
        return false;
    draft_write(draft);
    if (is_missing(row_text(&row, at->reference.time)))
        return true;
    draft_return(draft, common);
    cells[RESULT_IMPL] = STR("ref");
    if (!read_timing(draft, &row, at->reference))
        return false;
    draft_write(draft);
    return true;
}

static bool recognise(Input *input)
{
    return count_head_lines(input, opens, 1);
}

const Producer slate_tester = {
    .format = {"slate", recognise, log_read},
    .opens = opens,
    .frame = frame,
    .bind = bind,
    .binding_size = sizeof(Columns),
    .row = read_row,
};
