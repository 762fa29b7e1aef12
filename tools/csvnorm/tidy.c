#include "tools/csvnorm/tidy.h"

#include "lib/base/short_figure.h"
#include "lib/base/units.h"
#include "lib/io/blocks.h"

Tidy tidy = {.function = STR_INIT(""), .type = STR_INIT("")};

void tidy_start(Writer *writer, bool several_inputs)
{
    tidy.writer = writer;
    tidy.has_extra = several_inputs;
    tidy.columns.fixed = tidy.columns.has_extra = false;
    tidy.workers = tidy.workers ? tidy.workers : workers_state(sizeof(Worker));
}

bool tidy_admit(bool results, const char *source)
{
    if (tidy.columns.fixed)
        return results == tidy.holds_results ||
               fail_at(source, 0, "%s, unlike the files before it: give it to csvnorm alone",
                       results ? "holds results" : "is a table with no times");
    tidy.holds_results = results;
    output_columns_start(&tidy.columns, (Names){result_columns, results ? RESULT_COLUMNS : 0});
    return true;
}

void tidy_fix(void)
{
    if (tidy.columns.fixed)
        return;
    if (tidy.holds_results)
        writer_prefer(tidy.writer, "function,type,impl,m,n,k,batch,calls,time_us,gflops,gbps,"
                                   "status,error,uplo,trans_a,trans_b,side,diag");
    writer_columns(tidy.writer,
                   output_columns_fix(&tidy.columns, tidy.holds_results || tidy.has_extra));
}

static Str renamed(Str name)
{
    for (size_t i = 0; i < tidy.rename_count; i++) {
        if (names_find((Names){&name, 1}, tidy.renames[i].from.name) != NO_COLUMN) {
            tidy.renames[i].from.found = true;
            return tidy.renames[i].to;
        }
    }
    return name;
}

Names tidy_renamed(Names names, Arena *memory)
{
    Str *each = arena_allocate(memory, names.count * sizeof *each);
    for (size_t i = 0; i < names.count; i++)
        each[i] = renamed(names.name[i]);
    return (Names){each, names.count};
}

Unit unit_of_bytes(Str name)
{
    static const char prefixes[] = "kmgt";
    const char *prefix = name.n && *name.p ? strchr(prefixes, to_lower(*name.p)) : NULL;
    const int power = prefix ? (int)(prefix - prefixes) + 1 : 0;
    const bool binary = name.n > 1 && to_lower(name.p[1]) == 'i';
    return (Unit){3 * power - 9, binary ? pow(1.024, power) : 1};
}

/* How a standard column's cells are tidied. Those from ROLE_WHOLE on are numbers. */
typedef enum {
    ROLE_TEXT,
    ROLE_LOWER,
    ROLE_TYPE,
    ROLE_FLAG,
    ROLE_WHOLE,
    ROLE_MEASURE,
    ROLE_ERROR
} Role;
static const Role roles[RESULT_COLUMNS] = {
    [RESULT_LINE] = ROLE_WHOLE,      [RESULT_FUNCTION] = ROLE_LOWER, [RESULT_TYPE] = ROLE_TYPE,
    [RESULT_M] = ROLE_WHOLE,         [RESULT_N] = ROLE_WHOLE,        [RESULT_K] = ROLE_WHOLE,
    [RESULT_BATCH] = ROLE_WHOLE,     [RESULT_UPLO] = ROLE_FLAG,      [RESULT_TRANS_A] = ROLE_FLAG,
    [RESULT_TRANS_B] = ROLE_FLAG,    [RESULT_SIDE] = ROLE_FLAG,      [RESULT_DIAG] = ROLE_FLAG,
    [RESULT_CALLS] = ROLE_WHOLE,     [RESULT_GFLOPS] = ROLE_MEASURE, [RESULT_GBPS] = ROLE_MEASURE,
    [RESULT_TIME_US] = ROLE_MEASURE, [RESULT_ERROR] = ROLE_ERROR,    [RESULT_STATUS] = ROLE_LOWER,
};

/* An input column that fills a standard one. */
struct Fill {
    int column;
    ResultColumn to;
    Unit unit;
    bool as_is; /* a bare cell needs no scaling */
};

static bool bind_dialect(Bound *bound, Header *header, Str *passed, const Dialect *dialect)
{
    const Names names = {passed, header->names.count};
    for (const ColumnSpec *it = dialect->specs.each;
         it < dialect->specs.each + dialect->specs.count; it++)
        if (it->flags & REQUIRED && !columns_found((ColumnSpecs){it, 1}, names))
            return fail_at(header->source, header->line, "the header has no column %s", it->names);
    memcpy(passed, columns_bind(dialect->specs, names, bound->at, FIELDS, &header->memory).name,
           names.count * sizeof *passed);
    if (dialect->adjust)
        dialect->adjust(header, bound->at, passed);
    Buf prefixed = {0};
    for (size_t i = 0; i < RESULT_COLUMNS; i++) {
        const int column = names_find(names, result_columns[i]);
        if (column != NO_COLUMN && bound->at[i].column == NO_COLUMN &&
            str_among(result_columns[i], dialect->shared)) {
            bound->at[i].column = column;
            passed[column] = STR("");
        } else if (column != NO_COLUMN) {
            buf_set(&prefixed, str_of(dialect->prefix ? dialect->prefix : "bench_"));
            buf_add(&prefixed, result_columns[i]);
            passed[column] = arena_copy(&header->memory, buf_str(&prefixed));
        }
    }
    buf_free(&prefixed);
    return true;
}

/* Returns the shift of the time's unit. */
static int bind_table(Bound *bound, Str *passed, size_t count)
{
    const ResultColumns columns = result_columns_in((Names){passed, count});
    for (size_t i = 0; i < RESULT_COLUMNS; i++) {
        bound->at[i].column = tidy.holds_results ? columns.at[i] : NO_COLUMN;
        if (bound->at[i].column != NO_COLUMN)
            passed[columns.at[i]] = STR("");
    }
    return columns.time_shift;
}

bool bound_make(Bound *bound, Header *header, Names names, const Dialect *dialect)
{
    for (size_t i = 0; i < names.count && tidy.rename_count; i++)
        if (names.name[i].n && names_find(names, names.name[i]) != (int)i)
            return fail_at(header->source, header->line,
                           "--rename gives two columns the name %.*s: rename the other too",
                           STR_ARG(names.name[i]));
    Arena *memory = &header->memory;
    Str *passed = arena_allocate(memory, names.count * sizeof *passed);
    memcpy(passed, names.name, names.count * sizeof *passed);
    if (dialect && !bind_dialect(bound, header, passed, dialect))
        return false;
    const int shift = dialect ? 0 : bind_table(bound, passed, names.count);
    bound->passed = output_columns_pass(&tidy.columns, (Names){passed, names.count}, memory);
    tidy.has_extra |= bound->passed.extra != NO_COLUMN || names.count >= COLUMN_LIMIT;
    bound->respell = header->separator != ',' || header->marks.point != READS_DECIMAL ||
                     (!tidy.holds_results && !header->kind);
    bound->is_text = arena_allocate(memory, names.count * sizeof(bool));
    for (size_t i = 0; i < names.count; i++)
        bound->is_text[i] = column_is_text(passed[i]);
    bound->fills = arena_allocate(memory, RESULT_COLUMNS * sizeof *bound->fills);
    for (ResultColumn to = 0; to < RESULT_COLUMNS; to++) {
        const BoundField at = bound->at[to];
        Unit unit = {to == RESULT_TIME_US ? shift : 0, 1};
        if (at.column == NO_COLUMN)
            continue;
        if (at.text && to == RESULT_TIME_US)
            unit.shift = time_unit_named(str_of(at.text))->places - 3;
        else if (at.text && to == RESULT_GBPS)
            unit = unit_of_bytes(str_of(at.text));
        bound->fills[bound->fill_count++] =
            (struct Fill){at.column, to, unit, !unit.shift && unit.factor == 1};
        passed[at.column] = result_columns[to];
    }
    bound->labels = row_labels(&results_table, (Names){passed, names.count});
    return true;
}

void worker_start(Worker *worker, Str source, uint64_t line)
{
    output_row_start(&worker->out, &tidy.columns, 0);
    Str *cells = worker->cells = worker->out.cells;
    worker->source = source.p;
    worker->line = line;
    worker->may_be_cut = false;
    if (!tidy.holds_results)
        return;
    cells[RESULT_SOURCE] = source;
    cells[RESULT_FUNCTION] = tidy.function;
    cells[RESULT_TYPE] = tidy.type;
    cells[RESULT_STATUS] = STR("ok");
    /* Written in place, since figure_count() would take a tenth of a row's time. */
    char *const end = worker->out.figures[RESULT_LINE].text + sizeof "18446744073709551615",
                *first = end;
    for (; line; line /= 10)
        *--first = (char)('0' + line % 10);
    cells[RESULT_LINE] = (Str){first, (size_t)(end - first)};
}

void worker_rewind(Worker *worker, Str status, size_t extra_size)
{
    Str *cells = worker->cells;
    cells[RESULT_TIME_US] = cells[RESULT_GFLOPS] = cells[RESULT_GBPS] = STR("");
    cells[RESULT_ERROR] = STR("");
    cells[RESULT_STATUS] = status;
    worker->out.extra.n = extra_size;
}

/* Reads the finished row as flopsum would, but with this type. */
static bool is_misprinted(Worker *worker, Str type)
{
    const Header header = {.source = worker->source,
                           .names = output_columns_fix(&tidy.columns, true),
                           .marks = {READS_DECIMAL, READS_THOUSANDS}};
    const Str given = worker->cells[RESULT_TYPE];
    Buf text = {0};
    worker->cells[RESULT_TYPE] = type;
    csv_write(&text, worker->cells, header.names.count);
    worker->cells[RESULT_TYPE] = given;
    uint32_t starts[CSV_STARTS];
    csv_split(buf_str(&text), ',', starts);
    const ResultColumns columns = result_columns_in(header.names);
    const Fault fault =
        worker->cells[RESULT_GFLOPS].n ? FAULT_MISPRINTED_GFLOPS : FAULT_MISPRINTED_GBPS;
    ResultReader reader = {0};
    Result result;
    const bool misprinted =
        results_read(&reader, &(Limits){0}, &columns, &(Row){&header, text.p, starts, worker->line},
                     1, &result) &&
        result.faults & 1U << fault;
    buf_free(&reader.scratch);
    buf_free(&text);
    return misprinted;
}

bool worker_write(Worker *worker)
{
    if (!tidy.columns.fixed)
        return true;
    const Str *cells = output_row_finish(&worker->out);
    /* With no type, the flops are still those of a real or of a complex one. */
    if (worker->may_be_cut &&
        (cells[RESULT_TYPE].n ? is_misprinted(worker, cells[RESULT_TYPE])
                              : cells[RESULT_GFLOPS].n && is_misprinted(worker, STR("f32_r")) &&
                                    is_misprinted(worker, STR("f32_c"))))
        return fail_as(REASON_CUT_OFF, worker->source, worker->line,
                       "the last line has no line end, and its rate and time disagree: the file "
                       "looks cut off");
    writer_add(tidy.writer, (size_t)(worker - tidy.workers), cells);
    return true;
}

static bool is_not_finite(Str text)
{
    if (!str_skip(&text, "-"))
        str_skip(&text, "+");
    return str_is_fold(text, "inf") || str_is_fold(text, "infinity") || str_is_fold(text, "nan") ||
           str_starts_fold(text, "nan(");
}

/* A negative rate is how ROCm says that it has no model. */
static bool put_measure(Str *cells, ResultColumn column, Str text)
{
    Decimal value;
    const bool finite = decimal_parse(text, &value), valid = finite && value.digits >= 0;
    if (!finite && !is_not_finite(text))
        return is_missing(text);
    cells[column] = valid ? text : STR("");
    if (!valid && (!finite || column == RESULT_TIME_US) && str_is(cells[RESULT_STATUS], "ok"))
        cells[RESULT_STATUS] = STR("invalid");
    return true;
}

/* Keeps the largest of a row's errors. */
static bool put_error(Worker *worker, Str text)
{
    Decimal value, largest;
    if (is_not_finite(text))
        worker->cells[RESULT_STATUS] = STR("failed");
    if (!decimal_parse(text, &value))
        return is_not_finite(text) || is_missing(text);
    if (!decimal_parse(worker->cells[RESULT_ERROR], &largest) ||
        decimal_compare(value, largest) > 0)
        worker->cells[RESULT_ERROR] =
            (Str){buf_set(&worker->out.texts[RESULT_ERROR], text), text.n};
    return true;
}

static bool put_whole(Worker *worker, ResultColumn column, Str text)
{
    size_t digits = 0;
    while (digits < text.n && is_digit(text.p[digits]))
        digits++;
    int64_t value;
    if (digits == text.n)
        worker->cells[column] = text;
    else if (parse_int64(text, &value))
        output_row_figure(&worker->out, column, figure_count(value));
    else
        return is_missing(text);
    return true;
}

void cell_put_lower(Worker *worker, ResultColumn column, Str text)
{
    bool lower = true;
    for (size_t i = 0; i < text.n; i++)
        lower &= text.p[i] == to_lower(text.p[i]);
    char *copy = lower ? NULL : buf_room(&worker->out.texts[column], text.n);
    for (size_t i = 0; copy && i < text.n; i++)
        copy[i] = to_lower(text.p[i]);
    worker->cells[column] = copy ? (Str){copy, text.n} : text;
}

bool cell_put(Worker *worker, ResultColumn column, Str text)
{
    switch (text.n || roles[column] == ROLE_TEXT ? (int)roles[column] : -1) {
    case ROLE_TEXT:
        worker->cells[column] = text;
        return true;
    case ROLE_LOWER: /* A row that says "ok" may still hold a rate that is not finite. */
        if (column != RESULT_STATUS || !str_is_fold(text, "ok"))
            cell_put_lower(worker, column, text);
        return true;
    case ROLE_TYPE:
        worker->cells[column] = spell_type(text);
        return true;
    case ROLE_FLAG:
        worker->cells[column] = spell_flag(text);
        return true;
    case ROLE_WHOLE:
        return put_whole(worker, column, text);
    case ROLE_MEASURE:
        return put_measure(worker->cells, column, text);
    default:
        return !text.n || put_error(worker, text);
    }
}

/* A rehearsal only names the columns. */
static void put_other(Worker *worker, int slot, Str name, Str text)
{
    if (!tidy.columns.fixed)
        return;
    if (slot != NO_COLUMN)
        text.p = buf_set(&worker->out.texts[slot], text);
    output_row_put(&worker->out, slot, name, text);
}

bool cell_set_named(Worker *worker, Str title, Str text)
{
    Str name = title;
    uint32_t known = tidy.rename_count ? NOT_INTERNED : intern_find(&tidy.columns.names, title);
    if (known == NOT_INTERNED || str_is(title, "extra")) {
        worker->name.n = 0;
        snake_case(&worker->name, title);
        if (!worker->name.n || str_is(buf_str(&worker->name), "extra"))
            buf_char(&worker->name, '_');
        name = renamed(buf_str(&worker->name));
        known = intern_find(&tidy.columns.names, name);
    }
    const int column = known == NOT_INTERNED ? names_find(NAMES(result_columns), name) : (int)known;
    if (column != NO_COLUMN && column < RESULT_COLUMNS)
        return cell_put(worker, (ResultColumn)column, text) ||
               fail_at(worker->source, worker->line, "%.*s is '%.*s', which is not a %snumber",
                       STR_ARG(name), STR_ARG(str_excerpt(text)),
                       roles[column] == ROLE_WHOLE ? "whole " : "");
    put_other(worker, tidy.columns.fixed ? column : output_columns_slot(&tidy.columns, name), name,
              text);
    return true;
}

/* A cell as C spells it, if it is a number. Text, such as "1.2.3" or "12%", stays as it is. */
static bool respell(const Row *row, int column, bool whole, Figure *spare, Str *text)
{
    Decimal value;
    *text = str_trim(row_text(row, column));
    if (!text->n || is_letter(*text->p) ||
        (decimal_parse(*text, &value) && row_reads_plainly(row, value)))
        return true;
    const Spelling spelling = number_respell(*text, row->header->marks, spare);
    if (spelling == SPELT_TEXT || spelling == SPELT_MISSING)
        return true;
    if (spelling == SPELT_AMBIGUOUS && row_respell(row, column, *text, whole, spare) == CELL_BAD)
        return false;
    if (str_ends(*text, "%"))
        spare->text[spare->n++] = '%';
    *text = figure_str(spare);
    return true;
}

bool cell_set(Worker *worker, ResultColumn to, const Row *row, int column, Unit unit)
{
    const bool whole = roles[to] == ROLE_WHOLE;
    Str text = str_trim(row_text(row, column));
    Decimal value;
    bool parsed = decimal_parse(text, &value) && row_reads_plainly(row, value);
    if (!parsed && text.n && roles[to] >= ROLE_WHOLE) {
        if (!respell(row, column, whole, &worker->out.figures[to], &text))
            return false;
        parsed = decimal_parse(text, &value);
    }
    if ((unit.shift || unit.factor != 1) && parsed && value.digits >= 0) {
        const Decimal shifted = {value.digits, value.exponent + unit.shift};
        output_row_figure(&worker->out, to,
                          unit.factor == 1
                              ? figure_decimal(value, unit.shift)
                              : figure_significant(decimal_double(shifted) * unit.factor, 7));
        return true;
    }
    return cell_put(worker, to, text) ||
           row_reject(row, column,
                      whole ? "which is not a whole number" : "which is not a number") != CELL_BAD;
}

static int64_t size_in(const Worker *worker, ResultColumn column)
{
    int64_t size;
    return parse_int64(worker->cells[column], &size) ? size : NO_SIZE;
}

double implied_us(const Worker *worker, ResultColumn rate)
{
    const Str *cells = worker->cells;
    const Problem problem = {
        .m = size_in(worker, RESULT_M),
        .n = size_in(worker, RESULT_N),
        .k = size_in(worker, RESULT_K),
        .kl = NO_SIZE,
        .batch = size_in(worker, RESULT_BATCH),
        .transposed = cells[RESULT_TRANS_A].n && !str_is(cells[RESULT_TRANS_A], "N"),
        .right = str_is(cells[RESULT_SIDE], "R"),
    };
    const Work work = work_count(routine_find(cells[RESULT_FUNCTION], false),
                                 type_find(cells[RESULT_TYPE]), &problem);
    const Wide count = rate == RESULT_GBPS ? work.bytes : work.flops;
    double value;
    return count > 0 && parse_double(cells[rate], &value) ? (double)count / value / 1e3 : NAN;
}

bool cell_set_coarse_time(Worker *worker, const Row *row, int column, int shift, ResultColumn rate)
{
    Decimal time;
    if (!cell_set(worker, RESULT_TIME_US, row, column, (Unit){shift, 1}))
        return false;
    const bool timed =
        worker->cells[RESULT_TIME_US].n && row_decimal(row, column, &time) == CELL_FILLED;
    const Figure step =
        timed ? figure_decimal((Decimal){1, time.exponent}, shift) : (Figure){{0}, 0};
    const Str name = STR("time_step_us");
    put_other(worker, output_columns_slot(&tidy.columns, name), name, figure_str(&step));
    const double us = timed && !time.digits ? implied_us(worker, rate) : NAN;
    if (isfinite(us))
        output_row_figure(&worker->out, RESULT_TIME_US, figure_significant(us, 6));
    return true;
}

/* The complex scalars '(1:0)', (1: 0) and (1,0) all become (1:0). */
static bool tidy_complex(Str cell, Figure *tidied)
{
    if (cell.n < 2 || cell.n > sizeof tidied->text || (cell.p[0] != '(' && cell.p[1] != '('))
        return false;
    tidied->n = 0;
    for (size_t i = 0; i < cell.n; i++)
        if (cell.p[i] != '\'' && cell.p[i] != ' ')
            tidied->text[tidied->n++] = (char)(cell.p[i] == ',' ? ':' : cell.p[i]);
    return true;
}

static bool pass_carefully(Worker *worker, const Row *row, const PassedColumn *passed, bool is_text)
{
    Figure late, *spare = passed->slot == NO_COLUMN ? &late : &worker->out.figures[passed->slot];
    Str text = row_text(row, passed->column);
    if (tidy.holds_results && tidy_complex(text, spare) && str_among(passed->name, "alpha beta"))
        text = figure_str(spare);
    else if (!is_text && !respell(row, passed->column, false, spare, &text))
        return false;
    output_row_put(&worker->out, passed->slot, passed->name, text);
    return true;
}

/* The cell without the blank that may follow a comma. False if it needs more care. */
static inline bool bare_cell(const Row *row, int column, Str *cell)
{
    *cell = csv_raw(row->text, row->starts, (size_t)column);
    if (cell->n && *cell->p == ' ')
        *cell = (Str){cell->p + 1, cell->n - 1};
    return !csv_wrapped(*cell) && !(cell->n && *cell->p == '(');
}

bool worker_fill(Worker *worker, const Bound *bound, const Row *row)
{
    const Row copy = *row; /* which no store to a cell can change */
    const bool respelt = bound->respell;
    const CellState counts =
        tidy.holds_results ? row_unless_totals(row, &bound->labels) : CELL_FILLED;
    Str cell;
    uint64_t digits;
    unsigned places;
    for (const struct Fill *it = bound->fills, *end = it + bound->fill_count; it < end; it++) {
        const Role role = roles[it->to];
        if (counts != CELL_FILLED && role >= ROLE_WHOLE &&
            is_totals_word(row_text(row, it->column)))
            continue;
        const bool bare = !respelt && it->as_is && bare_cell(&copy, it->column, &cell);
        if (bare && (role == ROLE_TEXT ||
                     ((role == ROLE_MEASURE || role == ROLE_WHOLE) &&
                      short_figure(cell, &digits, &places) &&
                      (role == ROLE_MEASURE || (!places && cell.p[cell.n - 1] != '.')))))
            worker->cells[it->to] = cell;
        else if (!(bare && cell_put(worker, it->to, cell)) &&
                 !cell_set(worker, it->to, row, it->column, it->unit))
            return false;
    }
    const PassedColumns passed = bound->passed;

    for (const PassedColumn *it = passed.each; it < passed.each + passed.count; it++) {
        if (!respelt && bare_cell(&copy, it->column, &cell))
            output_row_put(&worker->out, it->slot, it->name, cell);
        else if (!pass_carefully(worker, row, it, bound->is_text[it->column]))
            return false;
    }
    if (passed.extra != NO_COLUMN)
        output_row_pairs(&worker->out, row_text(row, passed.extra));
    if (counts == CELL_MISSING)
        worker->cells[RESULT_STATUS] = STR("aggregate");
    return counts != CELL_BAD;
}
