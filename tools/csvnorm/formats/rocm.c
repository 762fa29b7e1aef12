/* hipblas-bench, rocblas-bench and hipblaslt-bench: a header line and a value line for each
 * result, among banners and echoed commands. */
#include "tools/csvnorm/formats/command.h"
#include "tools/csvnorm/formats/formats.h"

/* A stream's state: two lines that wait for a result, and how many do; the device in use; and
 * flags. Its text is the command line so far. */
enum { AWAITED, COMMAND_LINE, UNANSWERED, DEVICE, AFTER_WINNER, HAS_CANDIDATES, WARNED };
enum { TOTAL_US = OWN_FIELD, B_TYPE, D_TYPE, ATOL, RTOL };
enum { DEFAULT_ITERS = 10 };

static const ColumnSpec specs[] = {
    {RESULT_GFLOPS, "gflops hipblas_gflops rocblas_gflops hipblaslt_gflops", OPTIONAL, NULL},
    {RESULT_GBPS, "gbps hipblas_gb_s rocblas_gb_s", OPTIONAL, NULL},
    {RESULT_GBPS, "hipblaslt_gb_s", OPTIONAL, "GiB"},
    {RESULT_TIME_US, "hipblas_us us", OPTIONAL, NULL},
    {RESULT_TYPE, "type a_type", OPTIONAL, NULL},
    {RESULT_BATCH, "batch_count batch", OPTIONAL, NULL},
    {RESULT_N, "n m", OPTIONAL, NULL}, /* the order of a triangular matrix goes by either name */
    {TOTAL_US, "rocblas_us", KEPT, "total_us"}, /* rocBLAS 3.10 and 4.0 time all the hot calls */
    {B_TYPE, "b_type", SHARED, NULL},
    {D_TYPE, "d_type", SHARED, NULL},
    {ATOL, "atol", SHARED, NULL},
    {RTOL, "rtol", SHARED, NULL},
    {PASSED_ON, "us_2", OPTIONAL, "cpu_us"},
    {PASSED_ON, "lda_2", OPTIONAL, "ldb"},
};

/* What else the columns show. */
typedef struct {
    Str library, function;
    bool is_lt;
    int errors[6];
    size_t error_count;
} Columns;

/* The routines that their arguments give away. The arguments are in the order of `telling`. */
static const char telling[] = "side uplo trans_a trans_b diag m n k kl alpha lda incx incy";
static const char *const signatures[][2] = {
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
    const bool has_n = names_index(names, "n") != NO_COLUMN;
    for (Str rest = str_of(telling); rest.n;) {
        const Str name = str_word(&rest);
        if (names_find(names, name) != NO_COLUMN)
            buf_printf(&present, " %.*s", STR_ARG(str_is(name, "m") && !has_n ? STR("n") : name));
    }
    Str routine = STR("");
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (str_is(str_trim(buf_str(&present)), signatures[i][0]))
            routine = str_of(signatures[i][1]);
    buf_free(&present);
    return routine;
}

static void adjust(Header *header, BoundField *fields, Str *passed)
{
    Columns *columns = header->binding;
    (void)fields, (void)passed;
    for (size_t i = 0; i < header->names.count; i++) {
        Str name = header->names.name[i];
        if (str_starts(name, "norm_error") && columns->error_count < COUNT_OF(columns->errors))
            columns->errors[columns->error_count++] = (int)i;
        const Str stem = str_cut(&name, '_');
        if (str_among(stem, "hipblas rocblas hipblaslt"))
            columns->library = stem;
    }
    columns->is_lt = str_is(columns->library, "hipblaslt");
    columns->function = columns->is_lt ? STR("gemm") : routine_of(header->names);
}

static bool is_header(Str line)
{
    if (find_fold(line, "us") == line.n)
        return false;
    if (has_cell(line, "hipblas-us") || has_cell(line, "rocblas-us"))
        return true;
    return has_cell(line, "us") && (find_fold(line, "blas") < line.n || has_cell(line, "incx") ||
                                    has_cell(line, "lda") || has_cell(line, "a_type"));
}

static bool is_torn_header(Str line)
{
    const Str start = first_word(line);
    return memchr(start.p, ',', start.n) &&
           (find_fold(start, "blas-Gflops,") < start.n ||
            ((has_cell(line, "lda") || has_cell(line, "incx")) && has_prose(line)));
}

/* rotg and rotmg have no arguments and no rate. Only within a ROCm log does that make a header. */
static bool is_bare_header(Str line)
{
    return str_is(line, "us") || (has_cell(line, "us") && !str_contains(line, " "));
}

/* "rocBLAS version: 4.1". The library is in its own spelling. */
static bool is_version(Str line, Str *library, Str *version)
{
    str_skip(&line, "\"");
    *library = str_word(&line);
    return labelled(line, " version:", version) &&
           (str_is_fold(*library, "rocblas") || str_is_fold(*library, "hipblas") ||
            str_is_fold(*library, "hipblaslt"));
}

static unsigned opens(Str line)
{
    BenchCommand command;
    Str library, value;
    if (is_version(line, &library, &value) || labelled(line, "Query device success", &value) ||
        is_header(line))
        return OPENS;
    return labelled(line, "** On entry to", &value)                ? OPENS_FILE
           : command_parse(line, &command) || is_torn_header(line) ? OPENS_PART
                                                                   : 0;
}

/* The first command that gave no result is named. There may be thousands, in a call log. */
static void close_command(Stream *stream)
{
    if (stream->state[COMMAND_LINE] && stream->header && !stream->state[WARNED]++)
        stream_warn(stream, stream->state[COMMAND_LINE],
                    "this command has no result, and later ones may have none either");
}

static uint64_t device_named(Str text)
{
    int64_t id;
    return parse_int64(text, &id) ? (uint64_t)id : 0;
}

/* Adds to the options so far, which go on if they end in a backslash. */
static LineUse take_options(Stream *stream, Str more)
{
    buf_char(&stream->text, ' ');
    buf_add(&stream->text, more);
    const Str options = buf_str(&stream->text);
    if (str_ends(options, " \\") && options.n < LINE_LIMIT) {
        stream->text.n--;
        return LINE_NOTED;
    }
    const bool has_variable = memchr(options.p, '$', options.n);
    Str function = STR(""), type = STR(""), iters = STR(""), a_type = STR(""), b_type = STR("");
    for (Str rest = options, name, value; command_next_option(&rest, &name, &value);) {
        if (has_variable && str_contains(value, "$"))
            value = STR("");
        function = str_is(name, "function") ? value : function;
        type = str_is(name, "type") ? value : type;
        a_type = str_is(name, "a_type") ? value : a_type;
        b_type = str_is(name, "b_type") ? value : b_type;
        iters = str_is(name, "iters") ? value : iters;
        if (str_is(name, "device_id"))
            stream->state[DEVICE] = device_named(value);
    }
    const bool has_default =
        function.n && !has_variable && !str_is(stream_fact(stream, FACT_PRODUCER), "hipblaslt");
    type = a_type.n ? a_type : type.n || !has_default ? type : STR("f32_r");
    settle_ex_type(&function, &type, b_type);
    stream_set(stream, FACT_FUNCTION, function);
    stream_set(stream, FACT_TYPE, type);
    stream_set(stream, FACT_OWN, iters);
    stream->text.n = 0;
    return has_message(more) ? stream_fail_torn(stream) : LINE_NOTED;
}

/* "0 : AMD Instinct MI210 gfx90a:sramecc+:xnack-", or dashes in place of the architecture. */
static void take_device(Stream *stream, Str listed)
{
    int64_t id;
    if (!parse_int64(str_trim(str_cut(&listed, ':')), &id) || (uint64_t)id != stream->state[DEVICE])
        return;
    listed = str_cut(&listed, ':');
    stream_set(stream, FACT_DEVICE, str_trim(str_head(listed, str_find(listed, "---"))));
}

static LineUse take_banner(Stream *stream, Str line)
{
    static const char target[] = "Target device ID is ";
    BenchCommand command;
    Str library, value;
    if (is_version(line, &library, &value)) {
        stream_set(stream, FACT_PRODUCER, library);
        stream_set(stream, FACT_VERSION, value);
    } else if (labelled(line, "Device ID", &value)) {
        take_device(stream, value);
    } else if (labelled(line, "Query device success", &value)) {
        value = str_from(value, str_find(value, target) + strlen(target));
        if (value.n)
            stream->state[DEVICE] = device_named(str_cut(&value, ')'));
    } else if (labelled(line, "Winner:", &value)) {
        stream->state[AFTER_WINNER] = true;
    } else if (command_parse(line, &command)) {
        close_command(stream);
        stream->state[COMMAND_LINE] = stream->line;
        stream->state[DEVICE] = 0;
        stream_set(stream, FACT_PRODUCER, command.library);
        return take_options(stream, command.options);
    } else {
        return LINE_NOISE;
    }
    return LINE_NOTED;
}

/* Some hand-written headers of old rocBLAS lack their first name, which is N. */
static LineUse take_header(Stream *stream, Str line)
{
    if (stream_below_prose(stream) &&
        (*line.p == ',' || str_contains(str_head(line, sizeof "999]"), "]")))
        return stream_fail_torn(stream);
    Buf titles = {0};
    if (str_starts(line, "incx,") || str_starts(line, ",incx,"))
        buf_put(&titles, *line.p == ',' ? "N" : "N,");
    buf_add(&titles, line);
    buf_put(&titles, str_is(line, "us") ? "," : ""); /* one name alone shows no separator */
    const LineUse use = stream_take_header(stream, line, buf_str(&titles), 0);
    buf_free(&titles);
    return use;
}

/* The winner repeats a candidate. A hipblaslt row waits for the lines that name its kernel. */
static LineUse take_row(Stream *stream, Str line)
{
    uint64_t *state = stream->state;
    state[AWAITED] = state[COMMAND_LINE] = 0;
    state[UNANSWERED] -= state[UNANSWERED] > 0;
    if (!((const Columns *)stream->header->header.binding)->is_lt)
        return stream_take_row(stream, line);
    const bool repeat = state[AFTER_WINNER] && state[HAS_CANDIDATES];
    state[HAS_CANDIDATES] = !state[AFTER_WINNER];
    state[AFTER_WINNER] = false;
    return repeat ? LINE_DATA : stream_hold(stream, line);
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
static LineUse await_row(Stream *stream, const LogHeader *before)
{
    if (stream->state[AWAITED] && stream->header != before)
        return stream_fail(stream, REASON_INVALID, stream->state[AWAITED],
                           "no values follow this header before the next one");
    stream->state[AWAITED] = stream->line;
    stream->state[UNANSWERED]++;
    return LINE_DATA;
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
            return stream_check(stream, line);
        }
        if (!has_prose(line) || opens(line)) {
            stream_release(stream);
            stream_set(stream, FACT_NOTES, STR(""));
        }
    }
    if (stream->text.n) {
        str_skip(&line, "> ");
        return take_options(stream, line);
    }
    line = without_candidate(line);
    const LogHeader *before = stream->header;
    const Header *header = before ? &before->header : NULL;
    if (header && is_plainly_row(header, line))
        return take_row(stream, line);
    const bool known = stream_recall_header(stream, line);
    if (known || is_header(line) || is_bare_header(line))
        return known || take_header(stream, line) != LINE_BAD ? await_row(stream, before)
                                                              : LINE_BAD;
    const LineUse use = take_banner(stream, line);
    if (use != LINE_NOISE)
        return use;
    if ((header && stream->cut && str_equal(line, str_head(before->key, line.n))) ||
        is_torn_header(line))
        return stream_fail_torn(stream);
    if (header &&
        (looks_like_row(header, line) || (stream->state[AWAITED] && is_stump(header, line))))
        return take_row(stream, line);
    return LINE_NOISE;
}

static bool finish(Stream *stream)
{
    if (stream->state[AWAITED])
        return stream_fail(stream, REASON_CUT_OFF, stream->state[AWAITED],
                           "no values follow this header: the file looks cut off") != LINE_BAD;
    close_command(stream);
    if (stream->state[UNANSWERED])
        stream_warn(stream, 0, "there are more headers than results");
    return stream_release(stream);
}

/* The calls are as many as the command says, or as the rate implies. */
static bool divide_total_time(Worker *worker, const Entry *entry, const Row *row)
{
    double total_us, iters;
    if (row_double(row, entry_column(entry, TOTAL_US), &total_us) == CELL_BAD)
        return false;
    if (!parse_double(entry_fact(entry, FACT_OWN), &iters)) {
        const double implied = total_us / implied_us(worker, RESULT_GFLOPS);
        iters = fabs(implied / round(implied) - 1) < 0.01 ? round(implied) : DEFAULT_ITERS;
    }
    output_row_figure(&worker->out, RESULT_TIME_US, figure_significant(total_us / iters, 7));
    return true;
}

static bool read_verification(Worker *worker, const Entry *entry, const Row *row)
{
    const Columns *columns = row->header->binding;
    for (size_t i = 0; i < columns->error_count; i++)
        if (!cell_set(worker, RESULT_ERROR, row, columns->errors[i], SAME_UNIT))
            return false;
    for (int field = ATOL; columns->error_count && field <= RTOL; field++)
        if (str_starts_fold(row_text(row, entry_column(entry, field)), "fail"))
            worker->cells[RESULT_STATUS] = STR("failed");
    return true;
}

/* A routine from an option or an earlier command does not hold for columns that give away another.
 */
static bool contradicts(const Columns *columns, Str function)
{
    return columns->function.n && !str_contains(function, columns->function.p) &&
           routine_find(function, false);
}

static bool read_row(Worker *worker, const Entry *entry)
{
    const Header *header = &entry->header->header;
    const Columns *columns = header->binding;
    Str *cells = worker->cells;
    Row row;
    cells[RESULT_IMPL] = cells[RESULT_PRODUCER] =
        columns->library.n ? columns->library : cells[RESULT_PRODUCER];
    if (columns->is_lt || !cells[RESULT_FUNCTION].n || contradicts(columns, cells[RESULT_FUNCTION]))
        cells[RESULT_FUNCTION] = columns->function;
    if (!split_row(worker, header, entry->text, 0, entry->cut, &row))
        return false;
    /* The comma at the end of a row must not make up for a missing cell. */
    Str last = csv_raw(row.text, row.starts, header->names.count - 1);
    if (!last.n || !is_digit(last.p[last.n - 1]) || last.n > sizeof " 1.23456e+07") {
        last = csv_unwrap(last);
        if (!last.n && !is_totals_word(row_text(&row, 0)) &&
            (header->trailing_separator || !columns->error_count))
            return row_fail(&row, "the row has fewer cells than the header on line %llu",
                            (unsigned long long)header->line);
        if (has_prose(last))
            return fail_torn(worker->source, worker->line, false);
    }
    if (!worker_fill(worker, &entry->header->bound, &row))
        return false;
    /* Old hipblaslt-bench names only the type of its result, which still beats --type. */
    if (entry_column(entry, RESULT_TYPE) == NO_COLUMN && !entry_fact(entry, FACT_TYPE).n)
        cell_put(worker, RESULT_TYPE, row_text(&row, entry_column(entry, D_TYPE)));
    if (str_ends(cells[RESULT_FUNCTION], "_ex"))
        settle_ex_type(&cells[RESULT_FUNCTION], &cells[RESULT_TYPE],
                       row_text(&row, entry_column(entry, B_TYPE)));
    return (entry_column(entry, TOTAL_US) == NO_COLUMN || divide_total_time(worker, entry, &row)) &&
           read_verification(worker, entry, &row) && worker_write(worker);
}

const Producer rocm_bench = {
    .name = "rocm-bench",
    .program = STR_INIT("rocblas"),
    .clues = (const char *const[]){"rocblas-bench -",
                                   "hipblas-bench -",
                                   "hipblaslt-bench -",
                                   "Query device success",
                                   "** On entry to",
                                   "Winner:",
                                   "--Solution ",
                                   "function,",
                                   "transA,",
                                   "side,",
                                   "uplo,",
                                   "blas",
                                   "incx",
                                   "a_type",
                                   "lda,",
                                   "lda;",
                                   "lda\t",
                                   "lda\"",
                                   "lda ",
                                   NULL},
    .opens = opens,
    .frame = frame,
    .finish = finish,
    .dialect = {COLUMN_SPECS(specs), "function device impl " SHAPE_COLUMNS, NULL, adjust},
    .binding_size = sizeof(Columns),
    .row = read_row,
};
