/* Google Benchmark's CSV. */
#include "tools/csvnorm/formats/formats.h"
#include "tools/csvnorm/lines.h"

typedef struct {
    int name, real_time, unit, bytes_per_second, flops_per_second, error_occurred;
} Columns;

static const Alias aliases[] = {{"flops", "flops_per_second"}, {NULL, NULL}};

static void bind(Header *header, Str *renamed)
{
    const Names names = header->names;
    *(Columns *)header->binding =
        (Columns){names_index(names, "name"),      names_index(names, "real_time"),
                  names_index(names, "time_unit"), names_index(names, "bytes_per_second"),
                  names_index(names, "flops"),     names_index(names, "error_occurred")};
    /* Rows that report an error leave out the counters, whose names are the user's. */
    const int last_fixed = names_index(names, "error_message");
    if (last_fixed <= names_index(names, "real_time"))
        return;
    header->least_cells = (size_t)last_fixed + 1;
    for (size_t i = header->least_cells; i < names.count; i++) {
        if (names_find(NAMES(result_columns), renamed[i]) == NO_COLUMN)
            continue;
        Buf name = {0};
        buf_printf(&name, "counter_%.*s", STR_ARG(renamed[i]));
        renamed[i] = arena_copy(&header->memory, buf_str(&name));
        buf_free(&name);
    }
}

static bool opens(const Log *log, Str line)
{
    (void)log;
    return has_cell(line, "real_time") && has_cell(line, "iterations") && has_cell(line, "name");
}

static LineUse frame(Stream *stream, Str line)
{
    if (opens(NULL, line))
        return stream_take_header(stream, line, line);
    const Header *header = &stream->layout->header;
    const bool named = *line.p == '"' && unpadded(line).n && (stream->cut || !str_ends(line, "\""));
    return named || has_cell(line, "true") || looks_like_row(header, line)
               ? stream_take_row(stream, line)
               : LINE_NOISE;
}

/* The name is "function/argument/.../option:value". A lone argument is taken as the size. */
static void read_name(Draft *draft, Str name)
{
    draft->cells[RESULT_FUNCTION] = str_cut(&name, '/');
    size_t arguments = 0;
    while (name.n) {
        const Str part = str_cut(&name, '/');
        int64_t size;
        if (parse_int64(part, &size))
            draft->cells[RESULT_N] = arguments++ ? STR("") : part;
    }
}

/* Takes off a suffix such as _mean, and returns it. */
static Str take_statistic(Str *name)
{
    static const char *const suffixes[] = {"_mean", "_median", "_stddev", "_cv", "_BigO", "_RMS"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const Str suffix = str_of(suffixes[i]);
        if (name->n > suffix.n && str_equal_fold(str_from(*name, name->n - suffix.n), suffix)) {
            name->n -= suffix.n;
            return suffix;
        }
    }
    return STR("");
}

static bool read_measures(Draft *draft, const Row *row, const Columns *at)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    const Str unit = at->unit == NO_COLUMN ? STR("ns") : row_text(row, at->unit);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (str_is_fold(unit, units[i]))
            return mapping_fill_scaled(draft, row, at->real_time, RESULT_TIME_US, 3 * (int)i - 3,
                                       1) &&
                   mapping_fill_scaled(draft, row, at->bytes_per_second, RESULT_GBPS, -9, 1) &&
                   mapping_fill_scaled(draft, row, at->flops_per_second, RESULT_GFLOPS, -9, 1);
    return row_reject(row, at->unit, "but the units are ns, us, ms and s") != CELL_BAD;
}

static bool read_row(Draft *draft, const Entry *entry)
{
    const Columns *at = entry->layout->header.binding;
    Entry whole = *entry;
    whole.cut = entry->cut && !has_cell(entry->text, "true");
    Row row;
    if (!entry_split(draft, &whole, &row) || !mapping_fill(&entry->layout->mapping, draft, &row))
        return false;
    Str name = row_text(&row, at->name);
    const Str statistic = take_statistic(&name);
    read_name(draft, name);
    draft->cells[RESULT_PRODUCER] = STR("gbench");
    const bool failed = str_is_fold(row_text(&row, at->error_occurred), "true");
    const bool skipped = !row_text(&row, at->real_time).n;
    if (failed || statistic.n || (skipped && !str_is(draft->cells[RESULT_STATUS], "aggregate")))
        draft->cells[RESULT_STATUS] = failed        ? STR("failed")
                                      : statistic.n ? STR("aggregate")
                                                    : STR("invalid");
    /* The other statistics are ratios and fits, whatever their unit column says. */
    const bool timed = !statistic.n || str_among(statistic, "_mean _median _stddev");
    if (timed && !failed && !skipped && !read_measures(draft, &row, at))
        return false;
    draft_write(draft);
    return true;
}

static bool recognise(Input *input)
{
    return count_head_lines(input, opens, 1);
}

const Producer google_benchmark = {
    .format = {"google-benchmark", recognise, log_read},
    .opens = opens,
    .frame = frame,
    .bind = bind,
    .binding_size = sizeof(Columns),
    .aliases = aliases,
    .row = read_row,
};
