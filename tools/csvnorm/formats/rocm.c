/* hipblas-bench, rocblas-bench and hipblaslt-bench: a header line and a value line for each
 * result, among banners and echoed commands. */
#include "lib/tables/work.h"
#include "tools/csvnorm/command.h"
#include "tools/csvnorm/formats/formats.h"
#include "tools/csvnorm/lines.h"

#include <math.h>

/* A stream's flags. Its number is the device in use. */
enum { AFTER_WINNER, HAS_CANDIDATES, COMMAND_GOES_ON };
enum { MOST_ERRORS = 6, DEFAULT_ITERS = 10 };

typedef struct {
    Str library, function; /* as far as the columns show them */
    bool is_lt;
    int gibps, total_us, only_d_type, tolerances[2], errors[MOST_ERRORS];
    size_t error_count;
} Columns;

static const Alias aliases[] = {
    {"hipblas_gflops", "gflops"},
    {"rocblas_gflops", "gflops"},
    {"hipblaslt_gflops", "gflops"},
    {"hipblas_gb_s", "gbps"},
    {"rocblas_gb_s", "gbps"},
    {"hipblaslt_gb_s", NULL},
    {"hipblas_us", "time_us"},
    {"rocblas_us", "total_us"}, /* rocBLAS 3.10 and 4.0 time all the hot calls together */
    {"us", "time_us"},
    {"us_2", "cpu_us"},
    {"a_type", "type"},
    {"batch_count", "batch"},
    {"lda_2", "ldb"},
    {"m", "n"}, /* the order of a triangular matrix goes by either name */
    {NULL, NULL},
};

/* The routines that their arguments give away. The arguments are in the order of `telling`. */
static const char telling[] = "side uplo trans_a trans_b diag m n k kl alpha lda incx incy";
static const Alias signatures[] = {
    {"trans_a trans_b m n k alpha lda", "gemm"},
    {"trans_a trans_b m n k", "gemm"},
    {"trans_a trans_b m n alpha lda", "geam"},
    {"trans_a m n alpha lda incx incy", "gemv"},
    {"trans_a m n kl alpha lda incx incy", "gbmv"},
    {"m n alpha lda incx incy", "ger"},
    {"n alpha incx incy", "axpy"},
    {"n alpha incx", "scal"},
    {"side m n lda incx", "dgmm"},
    {"uplo diag n lda", "trtri"},
};

static Str routine_of(Names names)
{
    Buf present = {0};
    for (Str rest = str_of(telling); rest.n;) {
        const Str name = str_word(&rest);
        if (names_find(names, name) != NO_COLUMN)
            buf_printf(&present, "%s%.*s", present.n ? " " : "", STR_ARG(name));
    }
    Str routine = STR("");
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (str_is(buf_str(&present), signatures[i].from))
            routine = str_of(signatures[i].to);
    buf_free(&present);
    return routine;
}

static void bind(Header *header, Str *renamed)
{
    const Names given = header->names, names = {renamed, given.count};
    Columns *columns = header->binding;
    *columns = (Columns){
        .library = STR(""),
        .function = routine_of(names),
        .gibps = names_index(given, "hipblaslt_gb_s"),
        .total_us = names_index(given, "rocblas_us"),
        .only_d_type =
            names_index(names, "type") == NO_COLUMN ? names_index(names, "d_type") : NO_COLUMN,
        .tolerances = {names_index(names, "atol"), names_index(names, "rtol")},
    };
    for (size_t i = 0; i < given.count; i++) {
        Str name = given.name[i];
        if (str_starts(name, "norm_error") && columns->error_count < MOST_ERRORS)
            columns->errors[columns->error_count++] = (int)i;
        const Str stem = str_cut(&name, '_');
        if (str_among(stem, "hipblas rocblas hipblaslt"))
            columns->library = stem;
    }
    columns->is_lt = str_is(columns->library, "hipblaslt");
    if (columns->is_lt)
        columns->function = STR("gemm");
}

static bool is_header(Str line)
{
    if (has_cell(line, "hipblas-us") || has_cell(line, "rocblas-us"))
        return true;
    return has_cell(line, "us") && (find_fold(line, "blas") < line.n || has_cell(line, "incx") ||
                                    has_cell(line, "lda") || has_cell(line, "a_type"));
}

/* rotg and rotmg have no arguments and no rate. Only within a ROCm log does that make a header. */
static bool is_bare_header(Str line)
{
    return str_is(line, "us") || (has_cell(line, "us") && !str_contains(line, " "));
}

static const Alias version_lines[] = {{"rocBLAS version:", "rocblas"},
                                      {"hipBLAS version:", "hipblas"},
                                      {"hipBLASLt version:", "hipblaslt"}};

static bool opens(const Log *log, Str line)
{
    BenchCommand command;
    Str value;
    for (size_t i = 0; i < COUNT_OF(version_lines); i++)
        if (labelled(line, version_lines[i].from, &value))
            return true;
    return labelled(line, "Query device success", &value) || is_header(line) ||
           (log ? command_parse(line, &command) : labelled(line, "** On entry to", &value));
}

/* The first command that gave no result is named. There may be thousands, in a call log. */
static void close_command(Stream *stream)
{
    if (stream->command_line && stream->layout && !stream->idle_commands++)
        stream_warn(stream, stream->command_line,
                    "this command has no result, and later ones may have none either");
}

/* `continued`: the line before ended in a backslash, and these add to its options. */
static void take_options(Stream *stream, Str options, bool continued)
{
    Str function = continued ? stream_fact(stream, FACT_FUNCTION) : STR(""),
        type = continued ? stream_fact(stream, FACT_TYPE) : STR(""),
        iters = continued ? stream_fact(stream, FACT_OWN) : STR(""), a_type = STR("");
    for (Str rest = options, name, value; command_next_option(&rest, &name, &value);) {
        if (str_contains(value, "$"))
            value = STR("");
        function = str_is(name, "function") ? value : function;
        type = str_is(name, "type") ? value : type;
        a_type = str_is(name, "a_type") ? value : a_type;
        iters = str_is(name, "iters") ? value : iters;
        if (str_is(name, "device_id") && !parse_int64(value, &stream->number))
            stream->number = 0;
    }
    const bool has_default = function.n && !str_contains(options, "$") &&
                             !str_is(stream_fact(stream, FACT_PRODUCER), "hipblaslt");
    stream->flags[COMMAND_GOES_ON] = str_ends(options, " \\") || str_is(options, "\\");
    stream_set(stream, FACT_FUNCTION, function);
    stream_set(stream, FACT_TYPE, a_type.n ? a_type : type.n || !has_default ? type : STR("f32_r"));
    stream_set(stream, FACT_OWN, iters);
}

static void take_command(Stream *stream, const BenchCommand *command)
{
    close_command(stream);
    stream->command_line = stream->line;
    stream->number = 0;
    stream_set(stream, FACT_PRODUCER, command->library);
    take_options(stream, command->options, false);
}

/* "0 : AMD Instinct MI210 gfx90a:sramecc+:xnack-", or dashes in place of the architecture. */
static void take_device(Stream *stream, Str listed)
{
    int64_t id;
    if (!parse_int64(str_trim(str_cut(&listed, ':')), &id) || id != stream->number)
        return;
    listed = str_cut(&listed, ':');
    stream_set(stream, FACT_DEVICE, str_trim(str_head(listed, str_find(listed, "---"))));
}

static LineUse take_banner(Stream *stream, Str line)
{
    static const char target[] = "Target device ID is ";
    BenchCommand command;
    Str value;
    for (size_t i = 0; i < COUNT_OF(version_lines); i++) {
        if (labelled(line, version_lines[i].from, &value)) {
            stream_set(stream, FACT_PRODUCER, str_of(version_lines[i].to));
            stream_set(stream, FACT_VERSION, value);
            return LINE_TAKEN;
        }
    }
    if (labelled(line, "Device ID", &value)) {
        take_device(stream, value);
    } else if (labelled(line, "Query device success", &value)) {
        value = str_from(value, str_find(value, target) + strlen(target));
        if (value.n && !parse_int64(str_cut(&value, ')'), &stream->number))
            stream->number = 0;
    } else if (labelled(line, "Winner:", &value)) {
        stream->flags[AFTER_WINNER] = true;
    } else if (command_parse(line, &command)) {
        take_command(stream, &command);
    } else {
        return LINE_NOISE;
    }
    return LINE_TAKEN;
}

/* Some hand-written headers of old rocBLAS lack their first name, which is N. */
static LineUse take_header(Stream *stream, Str line)
{
    Buf titles = {0};
    if (str_starts(line, "incx,") || str_starts(line, ",incx,"))
        buf_put(&titles, *line.p == ',' ? "N" : "N,");
    buf_add(&titles, line);
    buf_put(&titles, str_is(line, "us") ? "," : ""); /* one name alone shows no separator */
    const LineUse use = stream_take_header(stream, line, buf_str(&titles));
    buf_free(&titles);
    return use;
}

/* The winner repeats a candidate. A hipblaslt row waits for the lines that name its kernel. */
static LineUse take_row(Stream *stream, Str line)
{
    stream->awaited = stream->command_line = 0;
    stream->unanswered -= stream->unanswered > 0;
    if (!((const Columns *)stream->layout->header.binding)->is_lt)
        return stream_take_row(stream, line);
    const bool repeat = stream->flags[AFTER_WINNER] && stream->flags[HAS_CANDIDATES];
    stream->flags[HAS_CANDIDATES] = !stream->flags[AFTER_WINNER];
    stream->flags[AFTER_WINNER] = false;
    if (!repeat) {
        buf_set(&stream->held, line);
        stream->held_line = stream->line;
    }
    return LINE_TAKEN;
}

static void release_row(Stream *stream)
{
    stream_take_held_row(stream);
    stream_set(stream, FACT_NOTES, STR(""));
}

/* Without hipblaslt's "[3]" or "[3]:". */
static Str without_candidate(Str line)
{
    if (*line.p != '[' || line.n < 2 || !is_digit(line.p[1]))
        return line;
    Str rest = line;
    str_cut(&rest, ']');
    str_skip(&rest, ":");
    return rest.n ? rest : line;
}

/* The first few cells of a row. Prose has blanks. */
static bool is_stump(const Header *header, Str line)
{
    line = unpadded(line);
    return line.n && *line.p != '#' && memchr(line.p, header->separator, line.n) &&
           !memchr(line.p, ' ', line.n);
}

/* Unlabelled ranks may print a header twice and then two rows, but under two different headers
 * nothing tells which row is whose. */
static LineUse await_row(Stream *stream, const LogLayout *before)
{
    if (stream->awaited && stream->layout != before)
        return stream_fail(stream, stream->awaited,
                           "no values follow this header: the run died, or was mixed with another");
    stream->awaited = stream->line;
    stream->unanswered++;
    return LINE_TAKEN;
}

static LineUse frame(Stream *stream, Str line)
{
    if (stream->held.n) {
        Str value = line;
        if (*line.p == '-')
            stream_warn_if_cut(stream);
        if (str_skip(&value, "--") && value.n && is_letter(*value.p) && str_contains(value, ":")) {
            const Str key = str_cut(&value, ':');
            stream_add_note(stream, key, unpadded(value));
            return LINE_TAKEN;
        }
        release_row(stream);
    }
    if (stream->flags[COMMAND_GOES_ON]) {
        str_skip(&line, "> ");
        take_options(stream, line, true);
        return LINE_TAKEN;
    }
    line = without_candidate(line);
    const Header *header = stream->layout ? &stream->layout->header : NULL;
    if (header && is_plainly_row(header, line))
        return take_row(stream, line);
    const LogLayout *before = stream->layout;
    const bool known = stream_recall_header(stream, line);
    if (known || is_header(line) || is_bare_header(line))
        return known || take_header(stream, line) == LINE_TAKEN ? await_row(stream, before)
                                                                : LINE_BAD;
    if (take_banner(stream, line) == LINE_TAKEN)
        return LINE_TAKEN;
    if (header && stream->cut && str_equal(line, str_head(stream->layout->key, line.n)))
        return stream_fail(stream, stream->line,
                           "the header is incomplete: the file looks cut off");
    if (header && (looks_like_row(header, line) || (stream->awaited && is_stump(header, line))))
        return take_row(stream, line);
    return LINE_NOISE;
}

static bool finish(Stream *stream)
{
    if (stream->held.n)
        release_row(stream);
    if (!stream->awaited)
        close_command(stream);
    if (!stream->awaited && stream->unanswered)
        stream_warn(stream, 0, "there are more headers than results: a run may have died");
    return !stream->awaited ||
           stream_fail(stream, stream->awaited,
                       "no values follow this header: the file looks cut off") != LINE_BAD;
}

/* The calls are as many as the command says, or as the rate implies. */
static bool divide_total_time(Draft *draft, const Entry *entry, const Row *row, int column)
{
    double total_us, gflops, iters;
    if (row_double(row, column, &total_us) == CELL_BAD)
        return false;
    if (!parse_double(entry_fact(entry, FACT_OWN), &iters)) {
        const bool rated = parse_double(draft->cells[RESULT_GFLOPS], &gflops);
        const double implied = rated ? total_us * gflops * 1e3 / draft_flops(draft) : NAN;
        iters = fabs(implied / round(implied) - 1) < 0.01 ? round(implied) : DEFAULT_ITERS;
    }
    draft_set_figure(draft, RESULT_TIME_US, figure_significant(total_us / iters, 7));
    return true;
}

static bool read_verification(Draft *draft, const Columns *columns, const Row *row)
{
    for (size_t i = 0; i < columns->error_count; i++) {
        Figure spare;
        Str error;
        if (!plain_cell(row, columns->errors[i], &spare, &error) ||
            !draft_set(draft, RESULT_ERROR, error))
            return false;
    }
    for (size_t i = 0; columns->error_count && i < COUNT_OF(columns->tolerances); i++)
        if (str_is_fold(row_text(row, columns->tolerances[i]), "failed"))
            draft->cells[RESULT_STATUS] = STR("failed");
    return true;
}

/* A routine from an option or an earlier command does not hold for columns that give away another.
 */
static bool contradicts(const Columns *columns, Str function)
{
    return columns->function.n && !str_contains(function, columns->function.p) &&
           routine_find(function, false);
}

static bool read_row(Draft *draft, const Entry *entry)
{
    const Columns *columns = entry->layout->header.binding;
    Str *cells = draft->cells;
    Row row;
    if (!entry_split(draft, entry, &row))
        return false;
    if (columns->library.n || !cells[RESULT_PRODUCER].n)
        cells[RESULT_PRODUCER] = columns->library.n ? columns->library : STR("rocblas");
    cells[RESULT_IMPL] = cells[RESULT_PRODUCER];
    if (columns->is_lt || !cells[RESULT_FUNCTION].n || contradicts(columns, cells[RESULT_FUNCTION]))
        cells[RESULT_FUNCTION] = columns->function;
    if (!mapping_fill(&entry->layout->mapping, draft, &row))
        return false;
    /* Old hipblaslt-bench names only the type of its result, which still beats --type. */
    if (columns->only_d_type != NO_COLUMN && !entry_fact(entry, FACT_TYPE).n)
        draft_set(draft, RESULT_TYPE, row_text(&row, columns->only_d_type));
    if ((columns->gibps != NO_COLUMN &&
         !mapping_fill_scaled(draft, &row, columns->gibps, RESULT_GBPS, 0, GIB_IN_GB)) ||
        (columns->total_us != NO_COLUMN &&
         !divide_total_time(draft, entry, &row, columns->total_us)) ||
        !read_verification(draft, columns, &row))
        return false;
    draft_write(draft);
    return true;
}

static bool recognise(Input *input)
{
    return count_head_lines(input, opens, 1);
}

const Producer rocm_bench = {
    .format = {"rocm-bench", recognise, log_read},
    .opens = opens,
    .frame = frame,
    .finish = finish,
    .bind = bind,
    .binding_size = sizeof(Columns),
    .aliases = aliases,
    .row = read_row,
};
