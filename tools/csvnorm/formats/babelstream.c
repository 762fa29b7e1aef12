/* BabelStream and GPU-STREAM, as text or CSV. */
#include "lib/tables/work.h"
#include "tools/csvnorm/formats/formats.h"
#include "tools/csvnorm/lines.h"

#include <math.h>

enum { VALIDATION_FAILED }; /* a stream's flag; its number is the elements, if they were printed */

typedef struct {
    int shift;
    double factor;
} Unit;

typedef struct {
    int rate, least_s, element_size;
    Unit unit;
} Columns;

static const Alias aliases[] = {
    {"n_elements", "n"},
    {"min_runtime", "min"},
    {"min_sec", "min"},
    {"max", "max_time_s"},
    {"average", "avg_time_s"},
    {"max_runtime", "max_time_s"},
    {"avg_runtime", "avg_time_s"},
    {NULL, NULL},
};

/* From MB, MiBytes/sec, GB/s and the like to bytes. */
static Unit unit_of(Str name)
{
    static const char prefixes[] = "kmgt";
    const char *prefix = name.n && *name.p ? strchr(prefixes, to_lower(*name.p)) : NULL;
    const int power = prefix ? (int)(prefix - prefixes) + 1 : 0;
    const bool binary = name.n > 1 && to_lower(name.p[1]) == 'i';
    return (Unit){3 * power, binary ? pow(1.024, power) : 1};
}

static void bind(Header *header, Str *renamed)
{
    const Names names = {renamed, header->names.count};
    Columns *columns = header->binding;
    *columns =
        (Columns){NO_COLUMN, names_index(names, "min"), names_index(names, "sizeof"), {0, 1}};
    for (size_t i = 0; i < names.count; i++) {
        Str rate = renamed[i];
        str_skip(&rate, "max_");
        if (str_ends(rate, "_sec") || str_ends(rate, "b_s")) {
            columns->rate = (int)i;
            columns->unit = unit_of(rate);
        }
        if ((int)i == columns->rate || (int)i == columns->least_s)
            renamed[i] = STR("");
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

static bool opens(const Log *log, Str line)
{
    return is_title(line) || is_text_header(line) || is_csv_header(line) ||
           (log && str_starts(line, "Validation failed on"));
}

/* "268.4 MB". Old versions print nothing more exact. The power of two that rounds to it, if there
 * is one, is the size; else n is an estimate, and is marked so. */
static void note_elements(Stream *stream)
{
    const ElementType *type = type_find(stream_fact(stream, FACT_TYPE));
    Str size = stream_fact(stream, FACT_OWN);
    Decimal printed;
    double elements = (double)stream->number;
    stream_set(stream, FACT_NOTES, STR(""));
    if (!stream->number && type && decimal_parse(str_word(&size), &printed) && printed.digits > 0) {
        const Unit unit = unit_of(str_word(&size));
        const double scale = pow(10, unit.shift) * unit.factor * 8 / type->bits;
        const double estimate = decimal_double(printed) * scale,
                     power = exp2(round(log2(estimate)));
        const bool exact = fabs(power - estimate) <= decimal_rounding(printed) * scale;
        elements = exact ? power : estimate;
        if (!exact)
            stream_add_note(stream, STR("n_is_estimate"), STR("1"));
    }
    if (elements >= 1 && elements < 1e15)
        stream_add_note(stream, STR("n"), str_of(figure_places(elements, 0).text));
}

static LineUse take_header(Stream *stream, Str line, bool is_text)
{
    Buf titles = {0};
    if (is_text) {
        const size_t at = str_find(line, " (sec)");
        tabs_for_gaps(&titles, str_head(line, at), 1, SIZE_MAX);
        tabs_for_gaps(&titles, str_from(line, at + strlen(" (sec)")), 1, SIZE_MAX);
        note_elements(stream);
    }
    stream_set(stream, FACT_STATUS, stream->flags[VALIDATION_FAILED] ? STR("failed") : STR(""));
    stream->flags[VALIDATION_FAILED] = false;
    const LineUse use = stream_take_header(stream, line, is_text ? buf_str(&titles) : line);
    buf_free(&titles);
    return use;
}

static LineUse take_preamble(Stream *stream, Str line)
{
    static const struct {
        const char *label;
        Fact fact;
    } labels[] = {{"Version:", FACT_VERSION},
                  {"Implementation:", FACT_IMPL},
                  {"Precision:", FACT_TYPE},
                  {"Array size:", FACT_OWN}};
    Str value;
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (labelled(line, labels[i].label, &value)) {
            stream_set(stream, labels[i].fact, value);
            return LINE_TAKEN;
        }
    }
    if (is_title(line)) {
        stream->number = 0;
        stream_set(stream, FACT_DEVICE, STR(""));
    } else if (labelled(line, "Number of elements:", &value)) {
        if (!parse_int64(value, &stream->number))
            stream->number = 0;
    } else if (labelled(line, "Using ", &value) && str_contains(value, "device ")) {
        stream_set(stream, FACT_DEVICE, str_from(value, str_find(value, "device ") + 7));
    } else if (labelled(line, "Validation failed", &value) ||
               labelled(line, "FAILED validation", &value)) {
        stream->flags[VALIDATION_FAILED] = true;
    } else {
        return LINE_NOISE;
    }
    return LINE_TAKEN;
}

/* In text, a kernel's name and then figures. "Init: 0.1 s" is not one. */
static bool is_row(const Stream *stream, Str line)
{
    if (!is_text_header(stream->layout->key))
        return looks_like_row(&stream->layout->header, line) ||
               (stream->cut && !str_contains(line, " "));
    const Str kernel = str_word(&line), rate = str_word(&line);
    double value;
    if (str_among(kernel, "Copy Mul Add Triad Dot Nstream"))
        return !rate.n || is_digit(*rate.p) || str_among(rate, "inf nan");
    size_t figures = parse_double(rate, &value);
    while (parse_double(str_word(&line), &value))
        figures++;
    return is_letter(*kernel.p) && figures + 1 == stream->layout->header.names.count;
}

static LineUse frame(Stream *stream, Str line)
{
    if (is_text_header(line) || is_csv_header(line))
        return take_header(stream, line, is_text_header(line));
    if (stream->layout && is_row(stream, line))
        return stream_take_row(stream, line);
    if (has_cell(line, "phase")) /* the table of set-up times */
        stream->layout = NULL;
    return take_preamble(stream, line);
}

static bool read_row(Draft *draft, const Entry *entry)
{
    const Columns *at = entry->layout->header.binding;
    Row row;
    Figure spare;
    Str least_s;
    draft->scratch.n = 0;
    if (is_text_header(entry->layout->key))
        tabs_for_gaps(&draft->scratch, entry->text, 1, SIZE_MAX);
    else
        buf_add(&draft->scratch, entry->text);
    if (!entry_split_scratch(draft, entry, &row) ||
        !mapping_fill(&entry->layout->mapping, draft, &row) ||
        !mapping_fill_scaled(draft, &row, at->rate, RESULT_GBPS, at->unit.shift - 9,
                             at->unit.factor) ||
        !plain_cell(&row, at->least_s, &spare, &least_s) ||
        !draft_set_coarse_time(draft, least_s, 6))
        return false;
    int64_t size;
    if (row_int64(&row, at->element_size, &size) == CELL_BAD)
        return false;
    if (size == 4 || size == 8)
        draft->cells[RESULT_TYPE] = size == 4 ? STR("f32_r") : STR("f64_r");
    draft->cells[RESULT_PRODUCER] = STR("babelstream");
    draft_put(draft, (Slot){STR("impl"), RESULT_IMPL, ROLE_LOWER}, entry_fact(entry, FACT_IMPL));
    draft_write(draft);
    return true;
}

static bool recognise(Input *input)
{
    return count_head_lines(input, opens, 1);
}

const Producer babelstream = {
    .format = {"babelstream", recognise, log_read},
    .opens = opens,
    .frame = frame,
    .bind = bind,
    .binding_size = sizeof(Columns),
    .aliases = aliases,
    .row = read_row,
};
