/* MAGMA's testers. A row holds sizes, a "rate ( time)" pair or a time for each implementation,
 * errors, and perhaps a verdict. The header is rewritten to have one title for each of them. */
#include "tools/csvnorm/formats/formats.h"

enum { MOST_IMPLEMENTATIONS = 16 };
enum { NOTES_USED, BELOW_COMMENT }; /* a stream's state. Its mark says that the call failed */

typedef struct {
    Str label;
    int rate, time, time_shift, error;
    ResultColumn rate_column;
} Implementation;

typedef struct {
    Implementation each[MOST_IMPLEMENTATIONS];
    size_t count, first_error;
    size_t words; /* the columns before the first size, such as jobz */
} Columns;

/* axpy times `cnt` vectors together. */
static const ColumnSpec specs[] = {{RESULT_BATCH, "batch_count batch cnt", OPTIONAL, NULL}};
static const char sizes[] = "M N K m n itype BatchCount batchCount batchcount";

/* The rewritten titles end in these. */
static const char flop_rate[] = " Gflop/s", byte_rate[] = " GB/s";
static const char seconds[] = " (sec)", milliseconds[] = " (ms)";

static void adjust(Header *header, BoundField *fields, Str *passed)
{
    Columns *columns = header->binding;
    const size_t count = header->names.count;
    (void)fields;
    while (columns->words < count && !str_among(header->titles[columns->words], sizes))
        columns->words++;
    for (size_t i = 1; i < count && columns->count < MOST_IMPLEMENTATIONS; i++) {
        const Str title = header->titles[i], before = header->titles[i - 1];
        if (!str_ends(title, seconds) && !str_ends(title, milliseconds))
            continue;
        const bool rated = str_ends(before, flop_rate) || str_ends(before, byte_rate);
        columns->each[columns->count++] = (Implementation){
            .label = str_head(title, str_find(title, " (")),
            .rate = rated ? (int)i - 1 : NO_COLUMN,
            .rate_column = str_ends(before, byte_rate) ? RESULT_GBPS : RESULT_GFLOPS,
            .time = (int)i,
            .time_shift = str_ends(title, seconds) ? 6 : 3,
            .error = NO_COLUMN,
        };
        passed[i] = passed[i - rated] = STR("");
        header->least_cells = columns->first_error = i + 1;
    }
    for (size_t i = columns->first_error; i < count; i++) {
        for (Implementation *at = columns->each; at < columns->each + columns->count; at++) {
            if (str_equal_fold(first_word(header->titles[i]), at->label) &&
                at->error == NO_COLUMN) {
                at->error = (int)i;
                passed[i] = STR("");
            }
        }
        if (names_find(NAMES(result_columns), passed[i]) != NO_COLUMN)
            passed[i] = STR("");
    }
}

static const char *rate_named(Str word)
{
    if (str_is_fold(word, "Gflop/s"))
        return flop_rate;
    return str_is_fold(word, "GB/s") || str_is_fold(word, "GByte/s") ? byte_rate : NULL;
}

static const char *unit_named(Str word)
{
    if (str_is(word, "(sec)") || str_is(word, "(s)"))
        return seconds;
    return str_is(word, "(ms)") || str_is(word, "(msec)") ? milliseconds : NULL;
}

/* A pair that names no unit has that of the pair before it. Returns the implementations. */
static size_t rewrite_header(Str rest, Buf *titles)
{
    const char *unit = NULL;
    size_t count = 0;
    for (;;) {
        Str after = rest;
        const Str label = str_word(&after), measure = first_word(after);
        const char *rate = rate_named(measure);
        if (!rate && !str_is_fold(measure, "time")) {
            if (count || !label.n)
                break;
            buf_printf(titles, "%.*s\t", STR_ARG(label));
            rest = after;
            continue;
        }
        str_word(&after);
        if (unit_named(first_word(after)))
            unit = unit_named(str_word(&after));
        if (!unit || !titles->n)
            return 0;
        if (rate)
            buf_printf(titles, "%.*s%s\t", STR_ARG(label), rate);
        buf_printf(titles, "%.*s%s\t", STR_ARG(label), unit);
        rest = after;
        count++;
    }
    /* gels ends in two residuals, which are large where m > n, and an error with no title. */
    if (str_is(first_word(rest), "CPU") && str_is(str_trim(str_from(str_trim(rest), 3)), "GPU"))
        rest = STR("residual CPU  residual GPU  error");
    if (!tabs_for_gaps(titles, str_trim(rest), 2, SIZE_MAX) && titles->n)
        titles->n--;
    return count;
}

/* Every tester's header starts with a size, or has one after a few options such as jobz. */
static bool is_header(Str line, Buf *titles)
{
    Str rest = line;
    for (int words = 0; words < 4; words++)
        if (str_among(str_word(&rest), sizes))
            return rewrite_header(line, titles);
    return false;
}

static bool is_title(Str line, Str *version)
{
    return labelled(line, "MAGMA ", version) && version->n && is_digit(*version->p);
}

static bool is_usage(Str line, Str *usage)
{
    return labelled(line, "Usage:", usage) && str_contains(*usage, "testing_");
}

static unsigned opens(Str line)
{
    Buf titles = {0};
    Str value;
    const bool may_be_header = *line.p == '%' || str_among(first_word(line), sizes);
    line = uncommented(line);
    const bool sure = is_title(line, &value) || (may_be_header && is_header(line, &titles));
    buf_free(&titles);
    return sure ? OPENS : is_usage(line, &value) ? OPENS_PART : 0;
}

/* "uplo = Lower, ngpu = 1", or "ngpu 1, version 1" where the version is the algorithm's. */
static LineUse take_options(Stream *stream, Str line)
{
    const bool assigns = str_contains(line, " = ");
    if (line.n > 256 || (!assigns && !str_among(first_word(line), "ngpu version")))
        return LINE_NOISE;
    if (stream->state[NOTES_USED])
        stream_set(stream, FACT_NOTES, STR(""));
    stream->state[NOTES_USED] = false;
    while (line.n) {
        Str value = str_trim(str_cut(&line, ','));
        const Str key = str_word(&value);
        value = str_trim(value);
        const bool assigned = str_skip(&value, "=");
        const int known = names_find(NAMES(result_columns), key);
        if ((assigned || !assigns) &&
            (known == NO_COLUMN || (known >= RESULT_UPLO && known <= RESULT_DIAG)))
            stream_add_note(stream, str_is(key, "version") ? STR("algo") : key, str_trim(value));
        if (has_prose(value) && (known != NO_COLUMN || (is_digit(*str_trim(value).p) &&
                                                        !count_figures(first_word(value)))))
            return stream_fail_torn(stream);
    }
    return LINE_NOTED;
}

static LineUse take_preamble(Stream *stream, Str line)
{
    Str value;
    if (is_title(line, &value)) {
        stream_set(stream, FACT_VERSION, first_word(value));
    } else if (labelled(line, "device 0:", &value)) {
        stream_set(stream, FACT_DEVICE, str_cut(&value, ','));
    } else if (is_usage(line, &value)) {
        Str program = first_word(value);
        while (str_contains(program, "testing_"))
            program = str_from(program, str_find(program, "testing_") + strlen("testing_"));
        const TypedName typed = split_precision(program, true);
        stream_set(stream, FACT_FUNCTION, typed.function);
        stream_set(stream, FACT_TYPE, typed.type);
        stream_set(stream, FACT_NOTES, STR(""));
        return stream_check(stream, value);
    } else {
        return LINE_NOISE;
    }
    return LINE_NOTED;
}

static bool is_row(const Stream *stream, Str line)
{
    int64_t size;
    for (size_t i = ((const Columns *)stream->header->header.binding)->words; i; i--)
        if (!line.n || !is_letter(*str_word(&line).p))
            return false;
    const Str first = str_word(&line), second = first_word(line);
    if (!first.n || !is_digit(*first.p) || !parse_int64(first, &size))
        return false;
    return second.n ? is_digit(*second.p) || *second.p == '-' || second.n == 1 ||
                          str_among(second, "inf nan skipping")
                    : stream->cut;
}

static LineUse frame(Stream *stream, Str line)
{
    if (stream->header && is_row(stream, line)) {
        if (!str_ends(line, " ok") && !str_ends(line, " failed"))
            stream_warn_if_cut(stream);
        const LineUse use = stream_take_row(stream, line);
        stream->state[BELOW_COMMENT] = stream->mark = false;
        return use;
    }
    /* The library's complaint comes just before the row of the call. */
    stream->mark |= str_contains(line, " returned error ");
    const bool commented = *line.p == '%', in_preamble = commented || !stream->header;
    const bool ends_comment = !commented && stream->state[BELOW_COMMENT] &&
                              stream_below_prose(stream) && !has_prose(line);
    stream->state[BELOW_COMMENT] = commented;
    if (ends_comment || str_among(line, "ok failed") ||
        (stream_below_prose(stream) && str_contains(line, "  skipping ")))
        return stream_fail_torn(stream);
    line = uncommented(line);
    Buf titles = {0};
    LineUse use = take_preamble(stream, line);
    if (use != LINE_NOISE) {
        stream->header = NULL;
    } else if (is_header(line, &titles)) {
        use = stream_take_header(stream, line, buf_str(&titles), 2);
        stream->state[NOTES_USED] = true;
    } else if (in_preamble) {
        use = take_options(stream, line);
    }
    buf_free(&titles);
    return use;
}

/* Puts the figures into worker->scratch as cells, and leaves the words that follow them in `*line`.
 * False if a rate's time is not in parentheses, which shows that the cells have shifted. */
static bool gather_figures(Worker *worker, const Header *header, Str *line)
{
    const Columns *columns = header->binding;
    const Implementation *next = columns->each, *const end = next + columns->count;
    Buf *out = &worker->scratch;
    bool aligned = true;
    out->n = 0;
    for (size_t cells = 0; cells < header->names.count; cells++) {
        bool bracketed = false;
        for (; line->n && (is_blank(*line->p) || *line->p == '(' || *line->p == ')');
             *line = str_from(*line, 1))
            bracketed |= *line->p == '(';
        Str word = {line->p, 0};
        while (word.n < line->n && !is_blank(word.p[word.n]) && word.p[word.n] != '(' &&
               word.p[word.n] != ')')
            word.n++;
        if (!word.n || (is_letter(*word.p) && str_among(word, "ok failed skipping")))
            break;
        if (next < end && (int)cells == next->time)
            aligned &= next++->rate == NO_COLUMN || bracketed;
        buf_put(out, cells ? "\t" : "");
        buf_add(out, str_is(word, "---") ? STR("") : word);
        *line = str_from(*line, word.n);
    }
    return aligned;
}

/* An error that names no implementation, and the verdict, are about all but the CPU reference. */
static void read_errors(Worker *worker, const Row *row, const Implementation *at, bool failed)
{
    const Columns *columns = row->header->binding;
    if (str_is_fold(at->label, "cpu") && at->error == NO_COLUMN)
        return;
    if (failed)
        worker->cells[RESULT_STATUS] = STR("failed");
    for (size_t i = columns->first_error; i < row->header->names.count; i++) {
        bool anothers = str_starts(row->header->titles[i], "residual ");
        for (size_t j = 0; j < columns->count; j++)
            anothers |= &columns->each[j] != at && columns->each[j].error == (int)i;
        if (!anothers)
            cell_put(worker, RESULT_ERROR, row_text(row, (int)i));
    }
}

static bool read_row(Worker *worker, const Entry *entry)
{
    const Header *header = &entry->header->header;
    const Columns *columns = header->binding;
    Str verdict = entry->text;
    const bool aligned = gather_figures(worker, header, &verdict);
    const bool skipped = str_starts(verdict, "skipping"), failed = str_contains(verdict, "failed");
    const bool judged =
        skipped || failed || str_starts(verdict, "ok") || str_contains(verdict, " ok");
    if (!aligned || (!judged && has_prose(entry->text)))
        return fail_torn(worker->source, worker->line, false);
    buf_repeat(&worker->scratch, '\t', skipped ? header->least_cells : 0);
    buf_room(&worker->scratch, 0);
    Row row;
    if (!split_row(worker, header, buf_str(&worker->scratch), 0, entry->cut && !judged, &row) ||
        !worker_fill(worker, &entry->header->bound, &row))
        return false;
    if (skipped)
        return cell_put(worker, RESULT_STATUS, STR("invalid")) && worker_write(worker);
    const Str status = worker->cells[RESULT_STATUS];
    const size_t extra_size = worker->out.extra.n;
    for (const Implementation *at = columns->each; at < columns->each + columns->count; at++) {
        if (is_missing(row_text(&row, at->time)))
            continue;
        worker_rewind(worker, status, extra_size);
        cell_put_lower(worker, RESULT_IMPL, at->label);
        if (!cell_set(worker, at->rate_column, &row, at->rate, SAME_UNIT) ||
            !cell_set_coarse_time(worker, &row, at->time, at->time_shift, RESULT_GFLOPS))
            return false;
        read_errors(worker, &row, at, failed || entry->mark);
        if (!worker_write(worker))
            return false;
    }
    return true;
}

const Producer magma_tester = {
    .name = "magma",
    .program = STR_INIT("magma"),
    .clues = (const char *const[]){"MAGMA", "Usage: ./testing_", "testing_", " returned error ",
                                   "Gflop/s", "GB/s", "GByte/s", "time", NULL},
    .opens = opens,
    .frame = frame,
    .dialect = {COLUMN_SPECS(specs), SHAPE_COLUMNS, NULL, adjust},
    .binding_size = sizeof(Columns),
    .row = read_row,
};
