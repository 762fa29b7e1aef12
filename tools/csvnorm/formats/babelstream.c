/* BabelStream and GPU-STREAM, as text or CSV. */
#include "tools/csvnorm/formats/formats.h"

/* A stream's state. A row's mark is FAILURES as it was at the header. */
enum { FAILURES, ELEMENTS };
enum { SUM_FAILED = 1, ARRAYS_FAILED = 2 };
enum { LEAST_S = OWN_FIELD, ELEMENT_SIZE };

static const ColumnSpec specs[] = {
    {RESULT_FUNCTION, "function", REQUIRED, NULL},
    {RESULT_N, "n_elements", OPTIONAL, NULL},
    {LEAST_S, "min min_runtime", REQUIRED, NULL},
    {ELEMENT_SIZE, "sizeof", SHARED, NULL},
    {PASSED_ON, "max max_runtime", OPTIONAL, "max_time_s"},
    {PASSED_ON, "average avg_runtime", OPTIONAL, "avg_time_s"},
};

/* The rate's name is its unit, which the user chooses: MBytes/sec, GiB/s, max_mbytes_per_sec. */
static void adjust(Header *header, BoundField *fields, Str *passed)
{
    for (size_t i = 0; i < header->names.count; i++) {
        Str rate = passed[i];
        str_skip(&rate, "max_");
        if (str_ends(rate, "_sec") || str_ends(rate, "b_s")) {
            fields[RESULT_GBPS] = (BoundField){(int)i, -1, rate.p};
            passed[i] = STR("");
        }
    }
}

static bool is_text_header(Str line)
{
    return str_starts(line, "Function ") && str_contains(line, " Min (sec) ");
}

static bool is_csv_header(Str line)
{
    return has_cell(line, "min_runtime") && has_cell(line, "n_elements");
}

static bool is_title(Str line)
{
    return str_is(line, "BabelStream") || str_is(line, "GPU-STREAM");
}

static bool is_failure(Str line, Str *what)
{
    return labelled(line, "Validation failed on", what) ||
           labelled(line, "FAILED validation of", what);
}

static unsigned opens(Str line)
{
    Str what;
    return is_title(line) || is_text_header(line) || is_csv_header(line) ? OPENS
           : is_failure(line, &what) || str_starts(line, "BabelStream")  ? OPENS_PART
                                                                         : 0;
}

/* "268.4 MB". Old versions print nothing more exact. The power of two that rounds to it, if there
 * is one, is the size; else n is an estimate, and is marked so. */
static void note_elements(Stream *stream)
{
    const ElementType *type = type_find(stream_fact(stream, FACT_TYPE));
    Str size = stream_fact(stream, FACT_OWN);
    Decimal printed;
    double elements = (double)(int64_t)stream->state[ELEMENTS];
    stream_set(stream, FACT_NOTES, STR(""));
    if (elements == 0 && type && decimal_parse(str_word(&size), &printed) && printed.digits > 0) {
        const Unit unit = unit_of_bytes(str_word(&size));
        const double scale = pow(10, unit.shift + 9) * unit.factor * 8 / type->bits;
        const double estimate = decimal_double(printed) * scale,
                     power = exp2(round(log2(estimate)));
        const bool exact = fabs(power - estimate) <= decimal_rounding(printed) * scale;
        elements = exact ? power : estimate;
        if (!exact)
            stream_add_note(stream, STR("n_is_estimate"), STR("1"));
    }
    stream_set(stream, FACT_N,
               str_of(elements >= 1 && elements < 1e15 ? figure_places(elements, 0).text : ""));
}

static LineUse take_header(Stream *stream, Str line)
{
    stream->mark = (uint32_t)stream->state[FAILURES];
    stream->state[FAILURES] = 0;
    if (!is_text_header(line))
        return stream_take_header(stream, line, line, 0);
    note_elements(stream);
    if (stream_recall_header(stream, line))
        return LINE_DATA;
    const size_t unit = str_find(line, " (sec)");
    buf_set(&stream->text, str_head(line, unit));
    buf_add(&stream->text, str_from(line, unit + strlen(" (sec)")));
    return has_prose(str_from(line, unit))
               ? stream_fail_torn(stream)
               : stream_take_header(stream, line, buf_str(&stream->text), 1);
}

/* The first labels are those of these facts. */
static const char *const clues[] = {"Version:",
                                    "Implementation:",
                                    "Precision:",
                                    "Array size:",
                                    "Number of elements:",
                                    "Validation failed on sum",
                                    "FAILED validation of sum",
                                    "BabelStream",
                                    "GPU-STREAM",
                                    "Function ",
                                    "function,",
                                    "min_runtime",
                                    NULL};
static const Fact facts[] = {FACT_VERSION, FACT_IMPL, FACT_TYPE, FACT_OWN};

static LineUse take_preamble(Stream *stream, Str line)
{
    Str value;
    int64_t elements = 0;
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        if (labelled(line, clues[i], &value)) {
            stream_set(stream, facts[i], value);
            return stream_check(stream, value);
        }
    }
    if (is_title(line)) {
        stream->state[ELEMENTS] = 0;
        stream_set(stream, FACT_DEVICE, STR(""));
    } else if (labelled(line, "Number of elements:", &value)) {
        stream->state[ELEMENTS] = parse_int64(value, &elements) ? (uint64_t)elements : 0;
        return stream_check(stream, value);
    } else if (labelled(line, "Using ", &value) && str_contains(value, "device ")) {
        stream_set(stream, FACT_DEVICE,
                   str_from(value, str_find(value, "device ") + strlen("device ")));
    } else if (str_contains(line, " Device ") && str_contains(line, ": \"")) {
        str_cut(&line, '"');
        stream_set(stream, FACT_DEVICE, str_cut(&line, '"'));
    } else if (is_failure(line, &value)) {
        stream->state[FAILURES] |= str_starts(value, "sum") ? SUM_FAILED : ARRAYS_FAILED;
    } else {
        return LINE_NOISE;
    }
    return LINE_NOTED;
}

/* In text, a kernel's name and then figures. "Init: 0.1 s" is not one. */
static bool is_row(const Stream *stream, Str line)
{
    if (!stream->header->gap)
        return looks_like_row(&stream->header->header, line) ||
               (stream->cut && !str_contains(line, " "));
    const Str kernel = str_word(&line), rate = first_word(line);
    if (str_among(kernel, "Copy Mul Add Triad Dot Nstream"))
        return !rate.n || is_digit(*rate.p) || str_among(rate, "inf nan");
    return count_figures(line) + (size_t)!is_letter(*kernel.p) + 1 ==
           stream->header->header.names.count;
}

static LineUse frame(Stream *stream, Str line)
{
    if (is_text_header(line) || is_csv_header(line))
        return take_header(stream, line);
    if (stream->header && is_row(stream, line))
        return stream_take_row(stream, line);
    if (has_cell(line, "phase")) /* the table of set-up times */
        stream->header = NULL;
    return take_preamble(stream, line);
}

static bool read_row(Worker *worker, const Entry *entry)
{
    Entry spaced = *entry;
    Str *cells = worker->cells, rest = entry->text;
    str_word(&rest);
    /* A rate has three decimals. One of twelve bytes touches the time: 10737418.2400.00005 */
    const Str rate = first_word(rest);
    const size_t point = str_find(rate, ".");
    Buf apart = {0};
    if (entry->header->gap && str_contains(str_from(rate, point + 1), ".")) {
        const size_t end = (size_t)(rate.p - entry->text.p) + point + strlen(".240");
        buf_printf(&apart, "%.*s %.*s", STR_ARG(str_head(entry->text, end)),
                   STR_ARG(str_from(entry->text, end)));
        spaced.text = buf_str(&apart);
    }
    Row row;
    int64_t size;
    const bool ok = entry_fill(worker, &spaced, &row) &&
                    row_int64(&row, entry_column(entry, ELEMENT_SIZE), &size) != CELL_BAD;
    buf_free(&apart);
    if (!ok)
        return false;
    if (size == 4 || size == 8)
        cells[RESULT_TYPE] = size == 4 ? STR("f32_r") : STR("f64_r");
    if (entry->mark & ARRAYS_FAILED || (entry->mark && str_is(cells[RESULT_FUNCTION], "dot")))
        cells[RESULT_STATUS] = STR("failed");
    return cell_set_coarse_time(worker, &row, entry_column(entry, LEAST_S), 6, RESULT_GBPS) &&
           worker_write(worker);
}

const Producer babelstream = {
    .name = "babelstream",
    .program = STR_INIT("babelstream"),
    .clues = clues,
    .opens = opens,
    .frame = frame,
    .dialect = {COLUMN_SPECS(specs), "device impl", NULL, adjust},
    .row = read_row,
};
