/* MAGMA's testers. A row holds sizes, a "rate ( time)" pair or a time for each implementation,
 * errors, and perhaps a verdict. The header is rewritten to have one title for each of them. */
#include "lib/tables/work.h"
#include "tools/csvnorm/formats/formats.h"
#include "tools/csvnorm/lines.h"

#include <math.h>

enum { MOST_IMPLEMENTATIONS = 16 };
enum { CALL_FAILED, NOTES_USED }; /* a stream's flags */

typedef struct {
    Str label;
    int rate, time, time_shift, error;
    ResultColumn rate_column;
} Implementation;

typedef struct {
    Implementation each[MOST_IMPLEMENTATIONS];
    size_t count, first_error;
} Columns;

static const Alias aliases[] = {{"batch_count", "batch"}, {NULL, NULL}};

/* The rewritten titles end in these. */
static const char flop_rate[] = " Gflop/s", byte_rate[] = " GB/s";
static const char seconds[] = " (sec)", milliseconds[] = " (ms)";

static void assign_errors(const Header *header, Columns *columns, Str *renamed)
{
    for (size_t i = columns->first_error; i < header->names.count; i++) {
        Str title = header->titles[i];
        const Str first_word = str_word(&title);
        for (size_t j = 0; j < columns->count; j++) {
            if (str_equal_fold(first_word, columns->each[j].label) &&
                columns->each[j].error == NO_COLUMN) {
                columns->each[j].error = (int)i;
                renamed[i] = STR("");
            }
        }
        if (names_find(NAMES(result_columns), renamed[i]) != NO_COLUMN)
            renamed[i] = STR("");
    }
}

static void bind(Header *header, Str *renamed)
{
    Columns *columns = header->binding;
    for (size_t i = 1; i < header->names.count && columns->count < MOST_IMPLEMENTATIONS; i++) {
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
        renamed[i] = renamed[i - rated] = STR("");
        header->least_cells = columns->first_error = i + 1;
    }
    assign_errors(header, columns, renamed);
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

static Str next_word(Str rest)
{
    return str_word(&rest);
}

/* A pair that names no unit has that of the pair before it. Returns the implementations. */
static size_t rewrite_header(Str rest, Buf *titles)
{
    const char *unit = NULL;
    size_t count = 0;
    for (;;) {
        Str after = rest;
        const Str label = str_word(&after), measure = next_word(after);
        const char *rate = rate_named(measure);
        if (!rate && !str_is_fold(measure, "time")) {
            if (count || !label.n)
                break;
            buf_printf(titles, "%.*s\t", STR_ARG(label));
            rest = after;
            continue;
        }
        str_word(&after);
        if (unit_named(next_word(after)))
            unit = unit_named(str_word(&after));
        if (!unit || !titles->n)
            return 0;
        if (rate)
            buf_printf(titles, "%.*s%s\t", STR_ARG(label), rate);
        buf_printf(titles, "%.*s%s\t", STR_ARG(label), unit);
        rest = after;
        count++;
    }
    if (!tabs_for_gaps(titles, str_trim(rest), 2, SIZE_MAX) && titles->n)
        titles->n--;
    return count;
}

/* Every tester's header starts with a size. */
static bool is_header(Str line, Buf *titles)
{
    const Str first = next_word(line);
    return (str_among(first, "M N K m n") || str_is_fold(first, "BatchCount")) &&
           rewrite_header(line, titles);
}

static bool is_title(Str line, Str *version)
{
    return labelled(line, "MAGMA ", version) && version->n && is_digit(*version->p);
}

static bool is_usage(Str line, Str *usage)
{
    return labelled(line, "Usage:", usage) && str_contains(*usage, "testing_");
}

static bool opens(const Log *log, Str line)
{
    Buf titles = {0};
    Str version;
    const bool found = is_title(uncommented(line), &version) ||
                       (log && is_usage(uncommented(line), &version)) ||
                       is_header(uncommented(line), &titles);
    buf_free(&titles);
    return found;
}

/* "uplo = Lower, ngpu = 1", or "ngpu 1, version 1" where the version is the algorithm's. */
static bool take_options(Stream *stream, Str line)
{
    const bool assigns = str_contains(line, " = ");
    if (line.n > 256 || (!assigns && !str_among(next_word(line), "ngpu version")))
        return false;
    if (stream->flags[NOTES_USED])
        stream_set(stream, FACT_NOTES, STR(""));
    stream->flags[NOTES_USED] = false;
    while (line.n) {
        Str value = str_trim(str_cut(&line, ','));
        const Str key = str_word(&value);
        value = str_trim(value);
        const bool assigned = str_skip(&value, "=");
        const int known = names_find(NAMES(result_columns), key);
        if ((assigned || !assigns) &&
            (known == NO_COLUMN || result_slot((ResultColumn)known).role == ROLE_LETTER))
            stream_add_note(stream, str_is(key, "version") ? STR("algo") : key, str_trim(value));
    }
    return true;
}

static void take_usage(Stream *stream, Str usage)
{
    Str program = str_word(&usage);
    while (str_contains(program, "testing_"))
        program = str_from(program, str_find(program, "testing_") + strlen("testing_"));
    const TypedName typed = split_precision(program, true);
    stream_set(stream, FACT_FUNCTION, typed.function);
    stream_set(stream, FACT_TYPE, typed.type);
    stream_set(stream, FACT_NOTES, STR(""));
}

static LineUse take_preamble(Stream *stream, Str line)
{
    Str value;
    if (is_title(line, &value))
        stream_set(stream, FACT_VERSION, str_word(&value));
    else if (labelled(line, "device 0:", &value))
        stream_set(stream, FACT_DEVICE, str_cut(&value, ','));
    else if (is_usage(line, &value))
        take_usage(stream, value);
    else
        return LINE_NOISE;
    return LINE_TAKEN;
}

static bool is_row(const Stream *stream, Str line)
{
    int64_t size;
    if (!stream->layout || !is_digit(*line.p) || !parse_int64(str_word(&line), &size))
        return false;
    const Str second = next_word(line);
    return second.n ? is_digit(*second.p) || *second.p == '-' || str_among(second, "inf nan")
                    : stream->cut;
}

static LineUse frame(Stream *stream, Str line)
{
    if (is_row(stream, line)) {
        if (!str_ends(line, " ok") && !str_ends(line, " failed"))
            stream_warn_if_cut(stream);
        stream_set(stream, FACT_OWN, stream->flags[CALL_FAILED] ? STR("failed") : STR(""));
        stream->flags[CALL_FAILED] = false;
        return stream_take_row(stream, line);
    }
    /* The library's complaint comes just before the row of the call. */
    stream->flags[CALL_FAILED] |= str_contains(line, " returned error ");
    const bool in_preamble = *line.p == '%' || !stream->layout;
    line = uncommented(line);
    Buf titles = {0};
    LineUse use = take_preamble(stream, line);
    if (use == LINE_TAKEN) {
        stream->layout = NULL;
    } else if (is_header(line, &titles)) {
        use = stream_take_header(stream, line, buf_str(&titles));
        stream->flags[NOTES_USED] = true;
    } else if (in_preamble && take_options(stream, line)) {
        use = LINE_TAKEN;
    }
    buf_free(&titles);
    return use;
}

/* Puts the figures into draft->scratch as cells, and returns the words that follow them. */
static Str gather_figures(Draft *draft, Str line, size_t most)
{
    Buf *out = &draft->scratch;
    out->n = 0;
    for (size_t cells = 0; cells < most; cells++) {
        while (line.n && (is_blank(*line.p) || *line.p == '(' || *line.p == ')'))
            line = str_from(line, 1);
        size_t n = 0;
        while (n < line.n && !is_blank(line.p[n]) && line.p[n] != '(' && line.p[n] != ')')
            n++;
        if (!n || (is_letter(*line.p) && str_among(str_head(line, n), "ok failed")))
            break;
        buf_put(out, cells ? "\t" : "");
        buf_add(out, str_head(line, str_is(str_head(line, n), "---") ? 0 : n));
        line = str_from(line, n);
    }
    return line;
}

/* Times have two decimals, so a quick call shows as 0.00, and only its rate tells its time. */
static void derive_time(Draft *draft)
{
    double time, gflops;
    if (!parse_double(draft->cells[RESULT_TIME_US], &time) || time > 0 ||
        !parse_double(draft->cells[RESULT_GFLOPS], &gflops))
        return;
    time = draft_flops(draft) / gflops / 1e3;
    if (isfinite(time))
        draft_set_figure(draft, RESULT_TIME_US, figure_significant(time, 6));
}

/* An error that names no implementation, and the verdict, are about all but the CPU reference. */
static void read_errors(Draft *draft, const Row *row, const Implementation *at, bool failed)
{
    const Columns *columns = row->header->binding;
    if (str_is_fold(at->label, "cpu") && at->error == NO_COLUMN)
        return;
    if (failed)
        draft->cells[RESULT_STATUS] = STR("failed");
    for (size_t i = columns->first_error; i < row->header->names.count; i++) {
        bool anothers = false;
        for (const Implementation *other = columns->each; other < columns->each + columns->count;
             other++)
            anothers |= other != at && other->error == (int)i;
        if (!anothers)
            draft_put(draft, result_slot(RESULT_ERROR), row_text(row, (int)i));
    }
}

static bool read_row(Draft *draft, const Entry *entry)
{
    const Header *header = &entry->layout->header;
    const Columns *columns = header->binding;
    const Str verdict = gather_figures(draft, entry->text, header->names.count);
    const bool failed = str_contains(verdict, "failed") || entry_fact(entry, FACT_OWN).n;
    Entry whole = *entry;
    whole.cut = entry->cut && !str_ends(verdict, "ok") && !str_ends(verdict, "failed");
    Row row;
    if (!entry_split_scratch(draft, &whole, &row) ||
        !mapping_fill(&entry->layout->mapping, draft, &row))
        return false;
    draft->cells[RESULT_PRODUCER] = STR("magma");
    const DraftMark common = draft_mark(draft);
    for (const Implementation *at = columns->each; at < columns->each + columns->count; at++) {
        if (is_missing(row_text(&row, at->time)))
            continue;
        draft_return(draft, common);
        draft_put(draft, (Slot){STR("impl"), RESULT_IMPL, ROLE_LOWER}, at->label);
        if (!draft_set_coarse_time(draft, row_text(&row, at->time), at->time_shift) ||
            !draft_set(draft, at->rate_column, row_text(&row, at->rate)))
            return false;
        read_errors(draft, &row, at, failed);
        derive_time(draft);
        draft_write(draft);
    }
    return true;
}

static bool recognise(Input *input)
{
    return count_head_lines(input, opens, 1);
}

const Producer magma_tester = {
    .format = {"magma", recognise, log_read},
    .opens = opens,
    .frame = frame,
    .bind = bind,
    .binding_size = sizeof(Columns),
    .aliases = aliases,
    .row = read_row,
};
