/* pj_dump's CSV. It has no header, and each kind of row has its own cells; only states are spans.
 */
#include "lib/io/blocks.h"
#include "lib/io/json.h"
#include "lib/tables/events.h"
#include "tools/svgtrace/formats/all.h"
#include "tools/svgtrace/job.h"
#include "tools/svgtrace/syntax/paje.h"

enum { NATURE, CONTAINER, TYPE, START, END, DURATION, DEPTH, VALUE, TITLE_LINES = 5 };

static const char *const state_columns[PAJE_CELLS] = {"nature", "container", "type",  "start",
                                                      "end",    "duration",  "depth", "value"};

typedef struct {
    _Alignas(CACHE_LINE) uint64_t line;
    Buf lane;
} Desk;

typedef struct {
    Intake *intake;
    Header header; /* made up, so that the cells read as any table's do */
    SpanColumns times;
    uint64_t first_line;
    Desk *desks;
} Dump;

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
    dump->desks[block->worker].line = block->line;
    block->line += count_lines((Str){block->text, block->used});
    return true;
}

static bool take_row(Dump *dump, size_t worker, const Row *row, size_t cells)
{
    const Str nature = row_text(row, NATURE);
    if (!str_is_fold(nature, "State"))
        return !nature.n || is_nature(nature) || *nature.p == '#' ||
               row_fail(row, "'%.*s' is not a kind of row that pj_dump writes",
                        STR_ARG(str_excerpt(nature)));
    if (cells < PAJE_CELLS)
        return row_cut_off(row, "a State row has %d cells, and this one has %zu: it may be cut off",
                           PAJE_CELLS, cells);
    Span span = {.name = row_text(row, VALUE), .detail = STR("")};
    if (!span_read(row, &dump->times, &span.start_ns, &span.end_ns))
        return false;
    paje_state(row_text(row, CONTAINER), row_text(row, TYPE), &span, &dump->desks[worker].lane);
    intake_add(dump->intake, worker, &span);
    return true;
}

static bool work(void *job, const Block *block)
{
    Dump *dump = job;
    uint32_t starts[CSV_STARTS];
    Row row = {&dump->header, NULL, starts, dump->desks[block->worker].line};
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

static void make_header(Header *header, const Input *input, Str rows, char separator)
{
    Buf line = {0};
    for (size_t i = 0; i < PAJE_CELLS; i++) {
        buf_repeat(&line, separator, i > 0);
        buf_put(&line, state_columns[i]);
    }
    header_parse(header, buf_str(&line), separator);
    header->source = input->name;
    header_settle_marks(header, rows);
    buf_free(&line);
}

static bool read_trace(Input *input, void *any_job)
{
    static const Stages stages = {frame, work, commit};
    const Job *job = any_job;
    const int chosen = job->settings->paje_places, places = chosen < 0 ? PAJE_PLACES : chosen;
    Dump dump = {.intake = job->intake,
                 .times = {{START, places}, {END, places}, {DURATION, places}}};
    Str rows = input_head(input);
    char separator = ',';
    dump.first_line = find_first_row(input, &rows, &separator);
    make_header(&dump.header, input, rows, separator);
    if (chosen < 0 && !str_contains(rows, "Worker") && !str_contains(rows, "Scheduler"))
        warn_at(input->name, 0,
                "pj_dump gives no unit, so times are read as ms, as StarPU writes "
                "them; --time-unit s reads seconds");
    intake_columns(job->intake, (Names){0}, NULL, &dump.header.memory);
    dump.desks = allocate_aligned(thread_count(), sizeof *dump.desks);
    const bool ok = blocks_run(input, &stages, &dump);
    for (size_t i = 0; i < thread_count(); i++)
        buf_free(&dump.desks[i].lane);
    free(dump.desks);
    header_free(&dump.header);
    return ok;
}

const Format pj_dump_format = {"pj_dump", recognise, read_trace};
