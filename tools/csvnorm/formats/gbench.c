/* Google Benchmark's CSV, and its JSON, whose objects become rows like those of the CSV. */
#include "lib/base/units.h"
#include "lib/io/json.h"
#include "tools/csvnorm/formats/formats.h"

/* A row's mark is the size of the suffix that makes it a statistic, such as _mean. A stream's text
 * is the last name without that, or in JSON what has been read of an object. */
enum { REPETITIONS, OBJECT_LINE, IN_LIST };
enum { NAME = OWN_FIELD, ITERATIONS, REAL_TIME, UNIT, BYTES, FLOPS, FAILED, SKIPPED };

static const ColumnSpec specs[] = {
    {NAME, "name", SHARED | REQUIRED, NULL},
    {ITERATIONS, "iterations", SHARED, NULL},
    {REAL_TIME, "real_time real_coefficient rms", SHARED | REQUIRED, NULL},
    {UNIT, "time_unit", SHARED, NULL},
    {BYTES, "bytes_per_second", SHARED, NULL},
    {FLOPS, "flops", KEPT, "flops_per_second"},
    {FAILED, "error_occurred", SHARED, NULL},
    {SKIPPED, "skipped", SHARED, NULL},
};

/* Rows that report an error leave out the counters, whose names are the user's. */
static void adjust(Header *header, BoundField *fields, Str *passed)
{
    const int last_fixed = names_index(header->names, "error_message");
    (void)passed;
    if (last_fixed > fields[REAL_TIME].column)
        header->least_cells = (size_t)last_fixed + 1;
}

static unsigned opens(Str line)
{
    return has_cell(line, "real_time") && has_cell(line, "iterations") &&
                   (has_cell(line, "name") || has_cell(line, "cpu_time"))
               ? OPENS
               : 0;
}

/* Decides about a lone NAME_mean, which is a statistic if NAME_median comes next. */
static void release(Stream *stream, Str next)
{
    const Str base = buf_str(&stream->text);
    const bool statistic =
        str_equal(str_head(next, base.n), base) && str_is(str_from(next, base.n), "_median");
    stream->mark = statistic ? (uint32_t)strlen("_mean") : 0;
    stream->state[REPETITIONS] *= statistic;
    stream_release(stream);
}

/* Without splitting the line, where the name comes first and in quotes, as it is printed. */
static Str cell_of(const Stream *stream, Str line, int field)
{
    const char separator = stream->header->header.separator, ending[] = {'"', separator, '\0'};
    const int column = stream->header->bound.at[field].column;
    uint32_t starts[CSV_STARTS];
    if (column == 0 && str_skip(&line, "\""))
        return str_head(line, find_fold(line, ending));
    return (size_t)column < csv_split(line, separator, starts).cells
               ? csv_unwrap(csv_raw(line.p, starts, (size_t)column))
               : STR("");
}

/* Statistics follow their runs, and start with the mean. Their `iterations` count the runs, which
 * tells BM_copy_max from a benchmark of that name. */
static LineUse take_row(Stream *stream, Str line)
{
    const Str name = cell_of(stream, line, NAME);
    if (stream->held.n)
        release(stream, name);
    const char *joint = memrchr(name.p, '_', name.n);
    const Str base = buf_str(&stream->text),
              suffix = str_from(name, joint ? (size_t)(joint - name.p) : name.n);
    const bool goes_on =
        name.n > base.n && name.p[base.n] == '_' && str_equal(str_head(name, base.n), base);
    const bool is_mean = str_is_fold(suffix, "_mean");
    int64_t runs = 0;
    if (goes_on || is_mean)
        parse_int64(cell_of(stream, line, ITERATIONS), &runs);
    const bool custom = goes_on && !is_mean && runs && (uint64_t)runs == stream->state[REPETITIONS];
    const bool usual = suffix.n && suffix.n <= strlen("_median") &&
                       (str_among(suffix, "_BigO _RMS") ||
                        (str_among(suffix, "_mean _median _stddev _cv") &&
                         ((goes_on && base.n + suffix.n == name.n) || str_contains(name, "/"))));
    stream->mark = (uint32_t)(usual ? suffix.n : custom ? name.n - base.n : 0);
    stream->state[REPETITIONS] = is_mean || stream->mark ? (uint64_t)runs : 0;
    buf_set(&stream->text, str_head(name, name.n - (is_mean ? suffix.n : stream->mark)));
    return is_mean && !usual ? stream_hold(stream, line) : stream_take_row(stream, line);
}

static bool finish(Stream *stream)
{
    release(stream, STR(""));
    return true;
}

static LineUse frame(Stream *stream, Str line)
{
    const bool quoted = *line.p == '"' && is_digit(line.p[line.n - 1]);
    if (!quoted && opens(line))
        return finish(stream) ? stream_take_header(stream, line, line, 0) : LINE_BAD;
    const bool named =
        quoted || (*line.p == '"' && unpadded(line).n && (stream->cut || !str_ends(line, "\"")));
    return named || has_cell(line, "true") || has_cell(line, "false") ||
                   looks_like_row(&stream->header->header, line)
               ? take_row(stream, line)
               : LINE_NOISE;
}

/* The name is "function/argument/named:argument/threads:2". A lone argument is also the size. */
static void read_name(Worker *worker, Str name)
{
    Str size = STR("");
    size_t arguments = 0;
    worker->cells[RESULT_FUNCTION] = str_cut(&name, '/');
    while (name.n) {
        Str value = str_cut(&name, '/');
        const Str key =
            value.n && !is_digit(*value.p) && *value.p != '-' ? str_cut(&value, ':') : STR("");
        int64_t number;
        if (!value.n || !parse_int64(value, &number))
            continue;
        const bool ours = key.n && str_among(key, "threads m n k batch M N K");
        if (!ours && key.n && str_among(key, "repeats iterations min_time min_warmup_time"))
            continue;
        if (ours || (key.n && names_find(NAMES(result_columns), key) == NO_COLUMN))
            cell_set_named(worker, key, value);
        size = ours ? size : arguments++ ? STR("") : value;
    }
    if (!worker->cells[RESULT_N].n)
        worker->cells[RESULT_N] = size;
}

static bool read_row(Worker *worker, const Entry *entry)
{
    Entry whole = *entry;
    whole.cut = entry->cut && !has_cell(entry->text, "true") && !has_cell(entry->text, "false");
    Row row;
    if (!entry_fill(worker, &whole, &row))
        return false;
    Str *status = &worker->cells[RESULT_STATUS];
    const Str name = row_text(&row, entry_column(entry, NAME));
    const size_t base = name.n > entry->mark ? name.n - entry->mark : 0;
    const int time = entry_column(entry, REAL_TIME), unit_at = entry_column(entry, UNIT);
    read_name(worker, str_head(name, base));
    const Str error = row_text(&row, entry_column(entry, FAILED));
    const bool failed = str_is_fold(error, "true");
    if (error.n && !failed && !str_is_fold(error, "false"))
        return fail_torn(worker->source, worker->line, entry->cut);
    const bool skipped =
        !row_text(&row, time).n || str_is(row_text(&row, entry_column(entry, SKIPPED)), "true");
    if (failed || entry->mark || (skipped && !str_is(*status, "aggregate")))
        *status = failed ? STR("failed") : entry->mark ? STR("aggregate") : STR("invalid");
    /* The other statistics may be ratios and fits, whatever their unit column says. */
    if (failed || skipped ||
        (entry->mark && !str_among(str_from(name, base), "_mean _median _stddev")))
        return worker_write(worker);
    const UnitOfTime *unit =
        time_unit_named(unit_at == NO_COLUMN ? STR("ns") : row_text(&row, unit_at));
    if (!unit)
        return row_reject(&row, unit_at, "but the units are ns, us, ms and s") != CELL_BAD;
    return cell_set(worker, RESULT_TIME_US, &row, time, (Unit){unit->places - 3, 1}) &&
           cell_set(worker, RESULT_GBPS, &row, entry_column(entry, BYTES), (Unit){-9, 1}) &&
           cell_set(worker, RESULT_GFLOPS, &row, entry_column(entry, FLOPS), (Unit){-9, 1}) &&
           worker_write(worker);
}

static unsigned opens_json(Str line)
{
    return (str_contains(line, "\"mhz_per_cpu\":") ||
                    str_contains(line, "\"run_type\": \"iteration\"")
                ? OPENS_FILE
                : 0) |
           (str_contains(line, "\"benchmarks\":") ? OPENS_PART : 0);
}

/* Members that only number the runs are left out, lest they tell like runs apart. */
static LineUse take_object(Stream *stream, JsonCursor *cursor)
{
    static const char numbering[] = "family_index per_family_instance_index run_name run_type "
                                    "repetitions repetition_index aggregate_unit";
    Buf pairs = {0}, plain = {0};
    Str key;
    stream->mark = 0;
    for (JsonValue value; !cursor->bad && json_member(cursor, &key, &value);) {
        cursor->bad = memchr(key.p, '\n', key.n) ||
                      (value.type == JSON_STRING && memchr(value.text.p, '\n', value.text.n));
        if (str_is(key, "aggregate_name"))
            stream->mark = (uint32_t)json_text(value, &plain).n + 1;
        else if (!str_among(key, numbering))
            extra_add(&pairs, key, json_text(value, &plain));
    }
    const LineUse use =
        cursor->bad ? stream_fail_torn(stream)
                    : stream_take_pairs(stream, buf_str(&pairs), stream->state[OBJECT_LINE]);
    buf_free(&pairs);
    buf_free(&plain);
    return use;
}

static LineUse frame_json(Stream *stream, Str line)
{
    Buf *text = &stream->text;
    if (!stream->state[IN_LIST]) {
        line = str_from(line, str_find(line, "\"benchmarks\":"));
        if (!line.n)
            return LINE_NOISE;
        str_cut(&line, '[');
        stream->state[IN_LIST] = true;
    }
    if (!text->n)
        stream->state[OBJECT_LINE] = stream->line;
    buf_add(text, line);
    buf_char(text, '\n');
    if (text->n > LINE_LIMIT)
        return stream_fail(stream, REASON_INVALID, stream->line,
                           "an object is past the limit of 8 MiB");
    if (!memchr(line.p, '}', line.n) && !memchr(line.p, ']', line.n))
        return LINE_NOTED;
    JsonEnds ends = {0};
    const JsonFrame framed = json_frame(buf_str(text), &ends);
    JsonCursor cursor = {.at = text->p, .end = text->p + framed.whole};
    free(ends.each);
    while (!framed.fault && json_object(&cursor))
        if (take_object(stream, &cursor) == LINE_BAD)
            return LINE_BAD;
    if (framed.fault || cursor.bad)
        return stream_fail_torn(stream);
    stream->state[IN_LIST] = !framed.stop;
    text->n = framed.stop || !memchr(text->p + framed.whole, '{', text->n - framed.whole)
                  ? 0
                  : text->n - framed.whole;
    memmove(text->p, text->p + framed.whole, text->n);
    return LINE_NOTED;
}

static bool finish_json(Stream *stream)
{
    return !stream->state[IN_LIST] ||
           stream_fail(stream, REASON_CUT_OFF, stream->line,
                       "the list of benchmarks is not closed: the file looks cut off") != LINE_BAD;
}

const Producer google_benchmark_json = {
    .name = "google-benchmark-json",
    .program = STR_INIT("gbench"),
    .clues = (const char *const[]){"\"mhz_per_cpu\":", "\"run_type\":", "\"benchmarks\":", NULL},
    .opens = opens_json,
    .frame = frame_json,
    .finish = finish_json,
    .dialect = {COLUMN_SPECS(specs), "", "counter_", NULL},
    .row = read_row,
};

const Producer google_benchmark = {
    .name = "google-benchmark",
    .program = STR_INIT("gbench"),
    .clues = (const char *const[]){"name,iterations,", "real_time", NULL},
    .opens = opens,
    .frame = frame,
    .finish = finish,
    .dialect = {COLUMN_SPECS(specs), "", "counter_", adjust},
    .row = read_row,
};
