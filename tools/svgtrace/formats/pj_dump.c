/* pj_dump's CSV. It has no header, and each kind of row has its own cells; only states are spans.
 */
#include "tools/svgtrace/formats/all.h"

enum { NATURE = 0, START = 3, END = 4, TITLE_LINES = 5 };

static const ColumnSpec states[] = {
    {SPAN_NAME, "value", REQUIRED, NULL},  {SPAN_START, "start", REQUIRED, NULL},
    {SPAN_END, "end", REQUIRED, NULL},     {SPAN_LANE, "container", REQUIRED, NULL},
    {SPAN_LANE_2, "type", REQUIRED, NULL},
};

typedef struct {
    _Alignas(CACHE_LINE) uint64_t line;
    Buf lane;
} Worker;

typedef struct {
    Intake *intake;
    Header header; /* made up, so that the cells read as any table's do */
    SpanColumns columns;
    uint64_t first_line;
    Worker *workers;
} Dump;

/* Nothing is quoted, and the tracer's own fields may follow the name. So it runs on to the first
 * number outside brackets: `f<int, 2>(int), 64` is f<int, 2>(int), and `pack, send` stays whole. */
static Str paje_name(const Row *row, size_t column, size_t cells)
{
    Str name = csv_raw(row->text, row->starts, column);
    int depth = 0;
    cells = str_starts(str_trim(name), "\"") ? 0 : cells; /* a spreadsheet has quoted it whole */
    for (size_t next = column + 1, seen = 0; next < cells; next++) {
        for (; seen < name.n; seen++)
            depth += !!strchr("(<[{", name.p[seen]) - !!strchr(")>]}", name.p[seen]);
        const Str raw = csv_raw(row->text, row->starts, next), cell = csv_unwrap(raw);
        Decimal number;
        if (!cell.n || (depth <= 0 && (decimal_parse(cell, &number) || str_is(cell, "NA"))))
            break;
        name.n = (size_t)(raw.p + raw.n - name.p);
    }
    /* A spreadsheet keeps the space after each comma as part of the next cell, and a web page
     * makes it a no-break space. */
    name = csv_unwrap(name);
    str_skip(&name, "\xc2\xa0");
    return str_trim(name);
}

void paje_state(const Row *row, const BoundField *fields, size_t cells, Span *span, Buf *lane)
{
    const Str type = str_trim(row_text(row, fields[SPAN_LANE_2].column));
    buf_set(lane, str_trim(row_text(row, fields[SPAN_LANE].column)));
    buf_char(lane, ' ');
    buf_add(lane, str_head(type, type.n - (str_ends(type, " State") ? strlen(" State") : 0)));
    span->lane = buf_str(lane);
    span->name = paje_name(row, (size_t)fields[SPAN_NAME].column,
                           fields[SPAN_NAME].column == PAJE_CELLS - 1 ? cells : 0);
    span->idle = str_is_fold(span->name, "Idle") || str_is_fold(span->name, "Sleeping") ||
                 str_is_fold(span->name, "Overhead") || str_is_fold(span->name, "Scheduling");
    span->class = span->idle ? STR("idle") : STR("");
}

static bool is_nature(Str word)
{
    return str_is_fold(word, "State") || str_is_fold(word, "Container") ||
           str_is_fold(word, "Variable") || str_is_fold(word, "Event") || str_is_fold(word, "Link");
}

/* The number of the first row, or 0. `*rows` starts with it. */
static uint64_t find_first_row(const Input *input, Str *rows, char *separator)
{
    uint32_t starts[CSV_STARTS];
    Str rest = input_head(input);
    for (uint64_t number = 1; number <= TITLE_LINES && rest.n; number++) {
        *rows = rest;
        const Str line = str_line(&rest);
        if (str_contains(line, "ResourceId") || str_contains(line, "JobId"))
            return 0; /* StarVZ's header, even if it is torn */
        const Separators separators = separators_in(line);
        for (const char *each = separators.each; *each; each++) {
            const size_t cells = csv_split(line, *each, starts).cells;
            *separator = *each;
            if (cells <= END || cells > COLUMN_LIMIT)
                continue;
            const Str nature = csv_unwrap(csv_raw(line.p, starts, NATURE));
            const Str start = csv_unwrap(csv_raw(line.p, starts, START));
            if (is_nature(nature) && start.n && is_digit(start.p[start.n - 1]))
                return number;
            if (str_is_fold(nature, "Nature"))
                return 0;
        }
    }
    return 0;
}

static bool recognise(Input *input)
{
    Str rows;
    char separator;
    return find_first_row(input, &rows, &separator) != 0;
}

static bool frame(void *job, Block *block)
{
    Dump *dump = job;
    const char *end = memrchr(block->text, '\n', block->size);
    block->used = block->last ? block->size : end ? (size_t)(end - block->text) + 1 : 0;
    dump->workers[block->worker].line = block->line;
    block->line += count_lines((Str){block->text, block->used});
    return true;
}

static bool take_row(Dump *dump, size_t worker, const Row *row, size_t cells)
{
    const Str nature = row_text(row, NATURE);
    if (!str_is_fold(nature, "State"))
        return !nature.n || is_nature(nature) || *nature.p == '#' || str_starts(nature, "```") ||
               row_fail(row, "'%.*s' is not a kind of row that pj_dump writes",
                        STR_ARG(str_excerpt(nature)));
    if (cells < PAJE_CELLS)
        return row_cut_off(row, "a State row has %d cells, and this one has %zu: it may be cut off",
                           PAJE_CELLS, cells);
    Span span = {.detail = STR("")};
    const CellState state = span_read(row, &dump->columns, intake_left_out(dump->intake, worker),
                                      &span.start_ns, &span.end_ns);
    if (state != CELL_FILLED)
        return state == CELL_MISSING;
    paje_state(row, dump->columns.fields, cells < COLUMN_LIMIT ? cells : COLUMN_LIMIT, &span,
               &dump->workers[worker].lane);
    intake_add(dump->intake, worker, &span);
    return true;
}

static bool work(void *job, const Block *block)
{
    Dump *dump = job;
    uint32_t starts[CSV_STARTS];
    Row row = {&dump->header, NULL, starts, dump->workers[block->worker].line};
    for (Str rest = {block->text, block->used}; rest.n; row.line++) {
        const Str line = str_line(&rest);
        const size_t cells = csv_split(line, dump->header.separator, starts).cells;
        row.text = line.p;
        if (row.line >= dump->first_line && !take_row(dump, block->worker, &row, cells))
            return false;
    }
    return true;
}

static bool commit(void *job, const Block *block)
{
    const Dump *dump = job;
    return intake_commit(dump->intake, block->worker);
}

static bool read_trace(Input *input, void *any_job)
{
    static const Stages stages = {frame, work, commit};
    static Worker *workers;
    workers = workers ? workers : workers_state(sizeof *workers);
    const Job *job = any_job;
    Dump dump = {.intake = job->intake, .workers = workers};
    Str rows = input_head(input);
    char separator = ',';
    dump.first_line = find_first_row(input, &rows, &separator);
    buf_set(&workers->lane, STR("nature,container,type,start,end,duration,depth,value"));
    header_parse(&dump.header, buf_str(&workers->lane), ',');
    dump.header.separator = separator;
    dump.header.source = input->name;
    header_settle_marks(&dump.header, rows);
    span_columns_bind((ColumnSpecs)COLUMN_SPECS(states), &dump.header, &dump.columns);
    dump.columns.fields[SPAN_START].places = dump.columns.fields[SPAN_END].places =
        paje_places(job->settings);
    if (job->settings->paje_places < 0 && !str_contains(rows, "Worker") &&
        !str_contains(rows, "Scheduler"))
        warn_at(input->name, 0,
                "pj_dump gives no unit, so times are read as ms, as StarPU writes "
                "them; --time-unit s reads seconds");
    intake_columns(job->intake, (Names){0}, &dump.header.memory);
    const bool ok = blocks_run(input, &stages, &dump);
    header_free(&dump.header);
    return ok;
}

const Format pj_dump_format = {"pj_dump", recognise, read_trace};
