/* Turns a profiler's rows into loops, one for each run, and passes on those that are selected. */
#include "lib/base/typography.h"
#include "tools/loopfilt/location.h"
#include "tools/loopfilt/stream.h"

/* One loop of one run, while it is converted. */
typedef struct {
    Stream *stream;
    const Selection *selection;
    const ProfileFormat *format;
    Worker *own;
    size_t worker;
    Str source, profile; /* for a row that has no source, and for one whose source is no name */
    double total_time;
    const Row *row;
    const RunColumns *run;
    const RunColumns *threaded; /* one whose rows are all of a run that is known to be threaded */
    double figure[LOOP_COLUMNS];
} Loop;

static bool is_count(LoopColumn field)
{
    return field == LOOP_THREADS || field == LOOP_LINE_FIRST || field == LOOP_LINE_LAST;
}

static bool is_speedup(LoopColumn field)
{
    return field >= LOOP_SPEEDUP_NO_SCALAR_INT && field <= LOOP_SPEEDUP_BALANCE;
}

/* A profiler's cell as the profiler printed it. The result may lie in the field's own text. */
__attribute__((noinline)) static Str as_printed(const Loop *loop, LoopColumn field, Str cell)
{
    return is_vendors(loop->format) && may_be_typeset(cell)
               ? plain_typography(cell, &loop->own->row.texts[field])
               : cell;
}

static Str bare_figure(const Loop *loop, Str cell)
{
    return loop->format->bare_figure ? loop->format->bare_figure(cell) : cell;
}

/* All that read_figure() does, for any cell. */
static bool read_odd_figure(Loop *loop, LoopColumn field)
{
    const int column = loop->run->column[field];
    Figure *plain = &loop->own->row.figures[field];
    const Str cell = bare_figure(loop, as_printed(loop, field, row_text(loop->row, column)));
    Decimal value;
    CellState state = CELL_FILLED;
    Str digits = cell;
    if (!decimal_parse(cell, &value) || !row_reads_plainly(loop->row, value)) {
        state = row_respell(loop->row, column, cell, is_count(field), plain);
        digits = figure_str(plain);
    }
    if (state != CELL_FILLED || !decimal_parse(digits, &value))
        return state == CELL_MISSING;
    if (value.digits < 0)
        return row_reject(loop->row, column, "which cannot be negative") != CELL_BAD;
    /* MAQAO gives a loop that a run never entered a speed-up of 0. */
    if (value.digits || !is_speedup(field)) {
        loop->own->row.cells[field] = digits;
        loop->figure[field] = decimal_double(value);
    }
    return true;
}

/* Sets the field's cell and its figure. */
ALWAYS_INLINE bool read_figure(Loop *loop, LoopColumn field)
{
    const int column = loop->run->column[field];
    const Row *row = loop->row;
    const Str raw = column == NO_COLUMN ? STR("") : csv_raw(row->text, row->starts, (size_t)column);
    Decimal value;
    if (raw.n && is_digit(*raw.p) && decimal_parse(raw, &value) && row_reads_plainly(row, value) &&
        (value.digits || !is_speedup(field))) {
        loop->own->row.cells[field] = raw;
        loop->figure[field] = decimal_double(value);
        return true;
    }
    loop->own->row.cells[field] = STR("");
    loop->figure[field] = NAN;
    return !raw.n || str_equal(raw, STR("NA")) || read_odd_figure(loop, field);
}

static void derive(Loop *loop, LoopColumn field, double value)
{
    Figure *figure = &loop->own->row.figures[field];
    *figure = figure_places(value, 4);
    loop->own->row.cells[field] = figure_str(figure);
    if (!parse_double(figure_str(figure), &loop->figure[field]))
        loop->figure[field] = NAN;
}

ALWAYS_INLINE bool read_coverage(Loop *loop)
{
    const double total = loop->total_time;
    if (!read_figure(loop, LOOP_COVERAGE_PCT))
        return false;
    if (isnan(total) || !isnan(loop->figure[LOOP_COVERAGE_PCT]))
        return true;
    if (!read_figure(loop, LOOP_TIME_S))
        return false;
    derive(loop, LOOP_COVERAGE_PCT, 100 * loop->figure[LOOP_TIME_S] / total);
    return true;
}

static bool read_figures(Loop *loop)
{
    const double total = loop->total_time;
#pragma GCC unroll 16
    for (LoopColumn field = LOOP_INCL_COVERAGE_PCT; field < LOOP_COLUMNS; field++)
        if (!read_figure(loop, field))
            return false;
    if (!isnan(total) && isnan(loop->figure[LOOP_TIME_S]))
        derive(loop, LOOP_TIME_S, loop->figure[LOOP_COVERAGE_PCT] / 100 * total);
    return true;
}

ALWAYS_INLINE Str field_text(const Loop *loop, int field, Str otherwise)
{
    const Str text = row_text(loop->row, loop->run->column[field]);
    return text.n ? text : otherwise;
}

static Str source_of(const Loop *loop)
{
    const Str source = field_text(loop, LOOP_SOURCE, loop->source);
    return loop->profile.n && !source_is_named(source) ? loop->profile : source;
}

static Str run_name_of(const Loop *loop)
{
    return field_text(loop, LOOP_RUN, loop->run->name.n ? loop->run->name : loop->stream->run);
}

/* CELL_MISSING for a row that is not a loop. */
static CellState read_texts(Loop *loop)
{
    Str *cell = loop->own->row.cells;
    if (!read_figure(loop, LOOP_LINE_FIRST) || !read_figure(loop, LOOP_LINE_LAST))
        return CELL_BAD;
    cell[LOOP_SOURCE] = source_of(loop);
    cell[LOOP_RUN] = run_name_of(loop);
    for (size_t i = 0; i < COUNT_OF(name_fields); i++)
        cell[name_fields[i]] = field_text(loop, (int)name_fields[i], STR(""));
    LoopText text = {cell, field_text(loop, FIELD_LOCATION, STR(""))};
    if (is_vendors(loop->format) && may_be_typeset(names_span(loop->run, loop->row))) {
        for (size_t i = 0; i < COUNT_OF(name_fields); i++)
            cell[name_fields[i]] = as_printed(loop, name_fields[i], cell[name_fields[i]]);
        /* The location borrows the text of the source, which is never respelt. */
        text.location = as_printed(loop, LOOP_SOURCE, text.location);
    }
    if (loop->format->tidy && !loop->format->tidy(&text))
        return CELL_MISSING;
    if (text.location.n) {
        const Location location = location_parse(text.location);
        cell[LOOP_FILE] = location.file;
        cell[LOOP_LINE_FIRST] = location.line_first;
        cell[LOOP_LINE_LAST] = location.line_last;
    }
    return CELL_FILLED;
}

/* Our own table needs respelling only once a spreadsheet has given it decimal commas; until then,
 * a tag such as "128,256" is text. Nor is "1,2" a number among decimal points. */
static bool may_be_figure(const Loop *loop, Str cell)
{
    const Reading comma = loop->row->header->marks.comma;
    if (comma == READS_DECIMAL)
        return true;
    return is_vendors(loop->format) &&
           (comma == READS_AMBIGUOUS || number_proves_mark(cell) != ',');
}

/* A figure that runs into a sentence, as in "4.00srun: Job step aborted". */
static bool is_run_into(Str cell)
{
    Decimal value;
    const Str first = str_word(&cell);
    return first.n && is_digit(*first.p) && !decimal_parse(first, &value) && str_word(&cell).n &&
           str_word(&cell).n && str_word(&cell).n;
}

/* A cell that is passed on is respelt if it is a number, and else left as it is. */
static bool tidy_other(const void *context, const Row *row, int column, Figure *plain, Str *cell)
{
    const Loop *loop = context;
    Decimal value;
    if ((cell->n > strlen("none") && is_letter(*cell->p)) ||
        (decimal_parse(*cell, &value) && row_reads_plainly(row, value)) ||
        !may_be_figure(loop, *cell))
        return true;
    const Str bare = loop->format->figures_everywhere ? bare_figure(loop, *cell) : *cell;
    const Spelling spelling = number_respell(bare, row->header->marks, plain);
    if (spelling == SPELT_AMBIGUOUS)
        return row_respell(row, column, bare, false, plain) != CELL_BAD;
    if (spelling == SPELT_TEXT && is_vendors(loop->format) && is_run_into(*cell))
        return row_reject(row, column, "which is not a number") != CELL_BAD;
    if (spelling != SPELT_TEXT)
        *cell = spelling == SPELT_NUMBER ? figure_str(plain) : STR("");
    return true;
}

static void pass_on(const Loop *loop)
{
    const Remedy *gain = loop->selection->gain;
    const double coverage = loop->figure[LOOP_COVERAGE_PCT];
    OutputRow *row = &loop->own->row;
    Str *cells = output_row_finish(row);
    cells[SLOT_ADVICE] = field_text(loop, FIELD_ADVICE, advice_for(loop->figure));
    if (!loop->stream->ranking) {
        writer_add(loop->stream->writer, loop->worker, cells);
        return;
    }
    const double saved = gain ? gain_saved_pct(coverage, loop->figure[gain->speedup]) : NAN;
    if (gain)
        output_row_figure(row, SLOT_SAVED, figure_places(saved, 4));
    ranking_add(loop->stream->ranking, loop->worker, cells, coverage, saved);
}

/* A spreadsheet pads page furniture to the width of the table. */
static bool is_padded_furniture(const Loop *loop)
{
    const Header *header = loop->row->header;
    if (!isnan(loop->figure[LOOP_COVERAGE_PCT]) || !loop->format->is_furniture)
        return false;
    for (int i = 1; i < (int)header->names.count; i++)
        if (row_text(loop->row, i).n)
            return false;
    return loop->format->is_furniture(header, row_text(loop->row, 0));
}

/* CELL_MISSING for a spreadsheet's totals, which only a delimited table can have. */
ALWAYS_INLINE CellState test_totals(const Loop *loop)
{
    return loop->format->is_header ? row_unless_totals(loop->row, &loop->run->labels) : CELL_FILLED;
}

/* Our own table has a column for shares even where the profiler gave none. */
__attribute__((noinline)) static bool check_share(Loop *loop)
{
    const Selection *selection = loop->selection;
    const char *option = !isnan(selection->min_cov)      ? "--min-cov"
                         : !isnan(selection->cumulative) ? "--cumulative"
                                                         : NULL;
    if (!option)
        return true;
    if (!read_figure(loop, LOOP_TIME_S))
        return false;
    const CellState state = loop->figure[LOOP_TIME_S] > 0 ? test_totals(loop) : CELL_MISSING;
    if (state != CELL_FILLED)
        return state == CELL_MISSING;
    return row_fail(loop->row,
                    "%s needs coverage_pct, but this loop has only seconds: give --total-time, "
                    "the seconds of the whole run",
                    option);
}

/* Reads only the figures that --max-vec and --where ask about. CELL_MISSING drops the loop. */
static CellState test_figures(Loop *loop)
{
    const Stream *stream = loop->stream;
    const double max_vec = loop->selection->max_vec;
    for (size_t i = 0; i < stream->early.count; i++)
        if (!read_figure(loop, (LoopColumn)stream->early_places[i].index))
            return CELL_BAD;
    if (!isnan(max_vec) && !read_figure(loop, LOOP_VEC_RATIO_PCT))
        return CELL_BAD;
    const bool kept =
        (isnan(max_vec) || loop->figure[LOOP_VEC_RATIO_PCT] <= max_vec) &&
        (!stream->early.count || where_keeps_cells(&stream->early, stream->early_places,
                                                   loop->own->row.cells, &loop->own->scratch));
    return kept ? CELL_FILLED : CELL_MISSING;
}

/* The rest of a loop that passed --min-cov. Kept out of line, so that the test stays tight. */
__attribute__((noinline)) static bool convert_loop(Loop *loop)
{
    const Selection *selection = loop->selection;
    if (is_padded_furniture(loop))
        return true;
    CellState state = test_figures(loop);
    if (state == CELL_FILLED)
        state = test_totals(loop);
    if (state == CELL_FILLED)
        state = read_texts(loop);
    if (state != CELL_FILLED ||
        !selection_keeps_text(selection, loop->own->row.cells, &loop->own->scratch))
        return state != CELL_BAD;
    OutputRow *row = &loop->own->row;
    output_row_start(row, &loop->stream->columns, SLOT_SAVED);
    if (!read_figures(loop) ||
        !output_row_pass(row, &loop->run->passed, loop->row, tidy_other, loop))
        return false;
    pass_on(loop);
    return true;
}

/* A cell that only the note on serial loops needs must not change the result, so it cannot fail. */
static double peek_figure(const Loop *loop, LoopColumn field)
{
    const Str cell = field_text(loop, (int)field, STR(""));
    Figure plain;
    double value;
    const bool read = parse_double(cell, &value) ||
                      (number_respell(cell, loop->row->header->marks, &plain) == SPELT_NUMBER &&
                       parse_double(figure_str(&plain), &value));
    return read ? value : 0;
}

static void watch_serial(Loop *loop, bool dropped)
{
    const int *column = loop->run->column;
    const Str cell = field_text(loop, LOOP_THREADS, STR(""));
    if (!cell.n || (loop->threaded == loop->run && *cell.p != '1'))
        return;
    const double threads = peek_figure(loop, LOOP_THREADS);
    if (loop->threaded == loop->run && !is_one_thread(threads))
        return;
    if (is_threaded_run(threads) && column[LOOP_SOURCE] == NO_COLUMN &&
        column[LOOP_RUN] == NO_COLUMN)
        loop->threaded = loop->run;
    SerialLoops *serial = run_entry(&loop->own->runs, source_of(loop), run_name_of(loop));
    serial->most_threads = fmax(threads, serial->most_threads);
    if (dropped && is_one_thread(threads)) {
        serial->count++;
        serial->seconds += peek_figure(loop, LOOP_MAX_THREAD_TIME_S);
    }
}

bool stream_convert(void *job, const Row *rows, size_t count, size_t worker)
{
    Stream *stream = job;
    const BoundTable *table = rows->header->binding;
    const Selection *selection = stream->selection;
    const double min_cov = selection->min_cov;
    Loop loop = {.stream = stream,
                 .selection = selection,
                 .format = table->format,
                 .own = &stream->workers[worker],
                 .worker = worker,
                 .source = stream->source.n   ? stream->source
                           : table->profile.n ? table->profile
                                              : str_of(rows->header->source),
                 .profile = table->profile,
                 .total_time = table->format->own_seconds ? NAN : selection->total_time};
    loop.own->rows_read += count;
    output_row_start(&loop.own->row, &stream->columns, SLOT_SAVED);
    for (loop.row = rows; loop.row < rows + count; loop.row++) {
        for (loop.run = table->runs; loop.run < table->runs + table->run_count; loop.run++) {
            if (!read_coverage(&loop) ||
                (isnan(loop.figure[LOOP_COVERAGE_PCT]) && !check_share(&loop)))
                return false;
            const bool dropped = !isnan(min_cov) && !(loop.figure[LOOP_COVERAGE_PCT] >= min_cov);
            if (selection->watch_serial)
                watch_serial(&loop, dropped);
            if (!dropped && !convert_loop(&loop))
                return false;
        }
    }
    return true;
}
