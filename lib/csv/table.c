#include "lib/csv/table.h"

#include "lib/base/intern.h"

enum {
    TITLE_LINES = 200, /* lines with a separator that may stand above the header */
    HEADER_LIMIT = 100000,
    PAGE_STARTS = 8 * CSV_STARTS,
};

/* The rows of one block. */
typedef struct {
    _Alignas(CACHE_LINE) Row *rows;
    size_t count, capacity;
    /* The rows point into these pages of starts, so a page never moves. */
    uint32_t **pages;
    size_t page_count, page, page_used;
} Batch;

typedef struct {
    const char *source;
    const TableReader *reader;
    void *job;
    Batch *batches; /* by worker */
    Interner header_lines;
    Arena memory;
    Header **headers; /* by their number in header_lines */
    size_t headers_capacity;
    Header *current;
    size_t witness;    /* a column that held a number in the last row */
    bool trailing;     /* the header or its first row has a separator after its last cell */
    uint64_t last_row; /* the line after the last row; 0 until one under this header has a number */
    size_t titles;
    Buf line_above;
} Table;

static bool is_own_header(const Header *candidate, const Header *current)
{
    (void)current;
    return candidate->kind != NULL;
}

static bool parse_wanted_header(Str line, HeaderTest *is_header, const Header *current,
                                Header *header)
{
    str_skip(&line, "\xef\xbb\xbf");
    Separators separators = separators_in(line);
    if (!separators.each[0])
        separators.each[0] = ',';
    for (const char *separator = separators.each; *separator; separator++) {
        if (!header_parse(header, line, *separator))
            continue;
        if ((is_header ? is_header : is_own_header)(header, current))
            return true;
        header_free(header);
    }
    return false;
}

static bool has_separator(Str line)
{
    for (const char *separator = SEPARATORS; line.n && *separator; separator++)
        if (memchr(line.p, *separator, line.n))
            return true;
    return false;
}

/* Whether a line above the first header is worth a try. Only the first may have one column. */
static bool may_be_first_header(Str line, size_t *titles)
{
    if (!str_trim(line).n || (*titles && !has_separator(line)))
        return false;
    return ++*titles <= TITLE_LINES;
}

bool table_peek(const Input *input, HeaderTest *is_header, Header *header)
{
    size_t titles = 0;
    for (Str rest = input_head(input); rest.n && titles <= TITLE_LINES;) {
        const Str line = str_cut(&rest, '\n');
        if (may_be_first_header(line, &titles) &&
            parse_wanted_header(line, is_header, NULL, header))
            return true;
    }
    return false;
}

bool table_recognise(const Input *input, HeaderTest *is_header)
{
    Header header;
    const bool found = table_peek(input, is_header, &header);
    if (found)
        header_free(&header);
    return found;
}

const TableKind *table_peek_kind(const Input *input)
{
    Header header;
    if (!table_peek(input, NULL, &header))
        return NULL;
    header_free(&header);
    return header.kind;
}

static void put_in_force(Table *table, Header *header)
{
    table->current = header;
    table->witness = table->last_row = 0;
    table->trailing = header->trailing_separator;
}

/* Takes over `*parsed` and puts it in force. */
static bool adopt_header(Table *table, Header *parsed, Str body, uint64_t line)
{
    const size_t known = table->header_lines.count;
    const Str identity =
        table->reader->parts_apart ? (Str){(const char *)&line, sizeof line} : parsed->text;
    const uint32_t id = intern(&table->header_lines, identity);
    if (id < known) {
        header_free(parsed);
        put_in_force(table, table->headers[id]);
        return true;
    }
    if (known == table->headers_capacity)
        table->headers =
            grow(table->headers, &table->headers_capacity, known + 1, sizeof(Header *));
    Header *header = table->headers[id] = arena_allocate(&table->memory, sizeof *header);
    *header = *parsed;
    header->source = table->source;
    header->line = line;
    header->number = known;
    header->binding = arena_allocate(&header->memory, table->reader->binding_size);
    header_settle_marks(header, body);
    put_in_force(table, header);
    if (known >= HEADER_LIMIT)
        return fail_at(table->source, line, "more than the limit of %d headers", HEADER_LIMIT);
    return table->reader->bind(table->job, header);
}

typedef struct {
    size_t cells, figures, empty;
} Shape;

static Shape shape_of(Str line, char separator)
{
    uint32_t starts[CSV_STARTS];
    Shape shape = {.cells = csv_split(line, separator, starts).cells};
    for (size_t i = 0; i < shape.cells; i++) {
        Decimal value;
        const Str cell = csv_unwrap(csv_raw(line.p, starts, i));
        shape.figures += decimal_parse(cell, &value) || number_proves_mark(cell);
        shape.empty += is_missing(cell);
    }
    return shape;
}

/* Whether `line` has the shape of this table's rows, and mostly figures or empty cells. */
static bool looks_like_row(const Header *header, Str line)
{
    const Shape shape = shape_of(line, header->separator);
    return shape.cells == header->names.count + header->trailing_separator + header->markdown &&
           !str_starts(line, "#") && shape.figures >= 2 && shape.empty < shape.cells - 2;
}

/* No header does, but a row such as `lu,skipped,skipped` may. */
static bool repeats_a_cell(Str line, char separator)
{
    uint32_t starts[CSV_STARTS];
    const size_t cells = csv_split(line, separator, starts).cells;
    for (size_t i = 1; i < cells; i++)
        if (str_equal(csv_raw(line.p, starts, i - 1), csv_raw(line.p, starts, i)))
            return true;
    return false;
}

/* Whether `line` heads another table. In Markdown a rule follows it. Elsewhere it has only words,
 * between rows with figures: one figure below it is enough after a gap, and else it takes two. */
static bool starts_other_table(const Table *table, Str line, Str below, uint64_t number)
{
    const Header *header = table->current;
    const Str next = str_line(&below);
    if (header->markdown)
        return str_contains(line, "|") && str_contains(next, "|") && is_rule_line(next);
    const Shape own = shape_of(line, header->separator), row = shape_of(next, header->separator);
    return table->last_row && own.cells > 1 && !own.figures && own.empty <= table->trailing &&
           own.cells == row.cells && row.figures > (number == table->last_row) &&
           !repeats_a_cell(line, header->separator);
}

bool within_column_limit(const char *source, uint64_t number, Str line)
{
    const char separator = separators_in(line).each[0];
    uint32_t starts[CSV_STARTS];
    return !separator || csv_split(line, separator, starts).cells <= COLUMN_LIMIT ||
           fail_at(source, number, "more than the limit of %d columns", COLUMN_LIMIT);
}

static bool fail_no_table(const Table *table)
{
    return fail_at(table->source, 0, "holds no table: found no header line");
}

/* Moves block->used past the first header, or past all whole lines if it is not there yet. */
static bool find_first_header(Table *table, Block *block)
{
    while (block->used < block->size) {
        Str rest = {block->text + block->used, block->size - block->used};
        const size_t left = rest.n;
        const Str line = str_cut(&rest, '\n');
        if (line.n == left && !block->last)
            return true;
        block->used += left - rest.n;
        const uint64_t number = block->line++;
        Header header;
        if (may_be_first_header(line, &table->titles) &&
            parse_wanted_header(line, table->reader->is_header, NULL, &header)) {
            if (!adopt_header(table, &header, rest, number))
                return false;
            return !looks_like_row(table->current, buf_str(&table->line_above)) ||
                   fail_at(table->source, number,
                           "there are rows above the header: move it to the top");
        }
        if (table->titles > TITLE_LINES)
            return fail_no_table(table);
        if (!within_column_limit(table->source, number, line))
            return false;
        buf_set(&table->line_above, line);
    }
    return !block->last || fail_no_table(table);
}

static inline bool starts_with_number(const char *text, const uint32_t *starts, size_t column)
{
    const Str raw = csv_raw(text, starts, column);
    if (raw.n && is_digit(*raw.p))
        return true;
    const Str cell = csv_unwrap(raw);
    return cell.n && is_digit(cell.p[cell.n > 1 && *cell.p == '-']);
}

/* A header has no numbers in it, so one look at the right cell clears nearly every row. */
static inline bool has_number(Table *table, const char *text, const uint32_t *starts)
{
    if (starts_with_number(text, starts, table->witness))
        return true;
    for (size_t i = table->current->names.count; i-- > 0;) {
        if (starts_with_number(text, starts, i)) {
            table->witness = i;
            return true;
        }
    }
    return false;
}

typedef enum { LINE_BAD, LINE_DROPPED, LINE_ROW } LineKind;

static LineKind reject_shape(const Table *table, Record record, size_t cells, uint64_t line)
{
    const size_t columns = table->current->names.count;
    if (record.cells > COLUMN_LIMIT)
        fail_at(table->source, line, "more than the limit of %d columns", COLUMN_LIMIT);
    else if (record.open_quote)
        fail_as(REASON_CUT_OFF, table->source, line,
                "a quote is never closed: the file may be cut off");
    else if (!record.terminated && record.cells <= columns)
        fail_as(REASON_CUT_OFF, table->source, line,
                "the last row is incomplete: the file looks cut off");
    else
        fail_at(table->source, line, "the row has %zu cell%s, but the header on line %llu has %zu",
                cells, cells == 1 ? "" : "s", (unsigned long long)table->current->line, columns);
    return LINE_BAD;
}

/* Room for CSV_STARTS starts. Add those that are kept to page_used. */
static uint32_t *starts_room(Batch *batch)
{
    if (batch->page_used + CSV_STARTS > PAGE_STARTS) {
        batch->page++;
        batch->page_used = 0;
    }
    if (batch->page == batch->page_count) {
        batch->pages = reallocate(batch->pages, ++batch->page_count, sizeof *batch->pages);
        batch->pages[batch->page] = reallocate(NULL, PAGE_STARTS, sizeof **batch->pages);
    }
    return batch->pages[batch->page] + batch->page_used;
}

/* A copy of a short row's starts, with empty cells added. */
static const uint32_t *pad_row(Batch *batch, const uint32_t *starts, size_t cells, size_t columns)
{
    uint32_t *padded = memcpy(starts_room(batch), starts, (cells + 1) * sizeof *starts);
    for (size_t i = cells; i < columns; i++)
        padded[i + 1] = padded[i] + 1;
    batch->page_used += columns + 1;
    return padded;
}

/* Whether the record is a row of the current table, which is then padded if it may be short.
 * Under "a,b,c," the row "1,2," has two cells, and "1,2,," has three. */
static bool fit_row(Table *table, Batch *batch, Record record, Row *row, size_t *cells)
{
    const Header *header = table->current;
    const size_t columns = header->names.count;
    const size_t filled = csv_filled_cells(row->text, row->starts, record.cells);
    *cells = record.cells - (table->trailing && filled < record.cells);
    const bool cut = !record.terminated && record.cells < columns + header->trailing_separator;
    if (*cells < header->least_cells || filled > columns || cut)
        return false;
    table->trailing |= record.cells > columns && !table->last_row;
    if (record.cells < columns)
        row->starts = pad_row(batch, row->starts, record.cells, columns);
    return true;
}

/* A row of a Markdown table is split again, since a bar may be escaped. That changes its text. */
static void split_markdown(Batch *batch, char *text, size_t size, Record *record, Row *row)
{
    const Str line = str_trim((Str){text, size});
    uint32_t *starts = starts_room(batch);
    record->cells = markdown_split(text + (line.p - text), line.n, starts);
    batch->page_used += record->cells + 1;
    row->text = line.p;
    row->starts = starts;
}

/* Sorts out a record that is not plainly a row. It starts at `text`, and `below` follows it. */
static LineKind sort_out(Table *table, Batch *batch, char *text, Str below, Record record, Row *row)
{
    const Header *header = table->current;
    const TableReader *reader = table->reader;
    const uint64_t number = row->line;
    size_t cells = record.cells;
    if (record.cells > COLUMN_LIMIT || record.open_quote)
        return reject_shape(table, record, cells, number);
    const Str line = {text, record.size - record.terminated};
    if (!csv_filled_cells(row->text, row->starts, record.cells) ||
        (!reader->parts_apart && str_equal(str_trim(line), str_trim(header->text))) ||
        (header->markdown && (is_rule_line(line) || !str_contains(line, "|"))))
        return LINE_DROPPED;
    if (record.lines > 1 && header->one_line_rows) {
        fail_at(table->source, number,
                "a line ends inside a cell: other output may have got into the row");
        return LINE_BAD;
    }
    if (!record.terminated)
        table->current->unended_line = number;
    const bool fits = !header->markdown && fit_row(table, batch, record, row, &cells);
    if (fits && has_number(table, row->text, row->starts)) {
        table->last_row = number + record.lines;
        return LINE_ROW;
    }

    const uint32_t known =
        reader->parts_apart ? NOT_INTERNED : intern_find(&table->header_lines, line);
    if (known != NOT_INTERNED) {
        put_in_force(table, table->headers[known]);
        return LINE_DROPPED;
    }
    Header next;
    if (parse_wanted_header(line, reader->is_header, header, &next))
        return adopt_header(table, &next, below, number) ? LINE_DROPPED : LINE_BAD;
    if (str_starts(line, "#") || str_starts(line, "```") || str_is(str_trim(line), "|"))
        return LINE_DROPPED;
    if (!fits && reader->is_furniture && reader->is_furniture(table->job, header, str_trim(line)))
        return LINE_DROPPED;
    if (starts_other_table(table, line, below, number)) {
        fail_at(table->source, number,
                "a second table starts here, with other columns: give each a file of its own, or "
                "if this is a row with no figures, write NA for them");
        return LINE_BAD;
    }
    if (header->markdown && str_starts(str_trim(line), "|")) {
        split_markdown(batch, text, line.n, &record, row);
        if (fit_row(table, batch, record, row, &cells))
            return LINE_ROW;
    }
    if (fits && table->last_row)
        table->last_row = number + record.lines;
    return fits ? LINE_ROW : reject_shape(table, record, cells, number);
}

/* Frames one run of records, or as many as come before the separator changes. */
static inline bool frame_run(Table *table, Block *block, Batch *batch, const Records *records,
                             const uint32_t *starts)
{
    char *const text = block->text + block->used;
    const Str all = {text, block->size - block->used};
    const char separator = table->current->separator;
    RESERVE(batch->rows, batch->capacity, batch->count + records->count);
    Row *row = batch->rows + batch->count;
    uint64_t line = block->line;
    size_t used = 0;
    LineKind kind = LINE_ROW;
    for (size_t i = 0; i < records->count; i++) {
        const Header *header = table->current;
        const Record record = csv_record(records, starts, i);
        *row = (Row){header, text, starts + records->boundaries[i].end, line};
        const bool plain = record.cells == header->names.count && record.lines == 1 &&
                           !table->trailing && !header->markdown && record.terminated &&
                           !str_equal((Str){text + used, record.size - 1}, header->text) &&
                           has_number(table, text, row->starts);
        if (plain)
            table->last_row = line + 1;
        kind = plain ? LINE_ROW
                     : sort_out(table, batch, text + used, str_from(all, used + record.size),
                                record, row);
        if (kind == LINE_ROW && record.doubled && !header->markdown)
            csv_undouble(text, row->starts, header->names.count);
        row += kind == LINE_ROW;
        used += record.size;
        line += record.lines;
        if (kind != LINE_ROW && (kind == LINE_BAD || table->current->separator != separator))
            break;
    }
    batch->count = (size_t)(row - batch->rows);
    block->used += used;
    block->line = line;
    return kind != LINE_BAD;
}

static bool frame_rows(Table *table, Block *block, Batch *batch)
{
    while (block->used < block->size) {
        const Str rest = {block->text + block->used, block->size - block->used};
        uint32_t *starts = starts_room(batch);
        Records records;
        csv_split_run(rest, table->current->separator, starts, RUN_RECORDS, &records);
        const size_t cells = records.boundaries[records.count].end;
        if (!records.terminated && !block->last && cells <= COLUMN_LIMIT)
            return true;
        batch->page_used += cells + 1;
        if (!frame_run(table, block, batch, &records, starts))
            return false;
    }
    return true;
}

static bool frame(void *job, Block *block)
{
    Table *table = job;
    Batch *batch = &table->batches[block->worker];
    batch->count = batch->page = batch->page_used = block->used = 0;
    if (!table->current && !find_first_header(table, block))
        return false;
    return !table->current || frame_rows(table, block, batch);
}

static bool deliver_rows(const Table *table, size_t worker)
{
    const Batch *batch = &table->batches[worker];
    for (size_t first = 0, end = 0; first < batch->count; first = end) {
        const Header *header = batch->rows[first].header;
        while (end < batch->count && batch->rows[end].header == header)
            end++;
        if (!table->reader->rows(table->job, batch->rows + first, end - first, worker))
            return false;
    }
    return true;
}

static bool work(void *job, const Block *block)
{
    const Table *table = job;
    return table->reader->in_order || deliver_rows(table, block->worker);
}

static bool commit(void *job, const Block *block)
{
    const Table *table = job;
    const TableReader *reader = table->reader;
    const bool delivered = !reader->in_order || deliver_rows(table, block->worker);
    return (!reader->commit || reader->commit(table->job, block->worker)) && delivered;
}

bool table_read(Input *input, const TableReader *reader, void *job)
{
    static const Stages stages = {frame, work, commit};
    Table table = {.source = input->name, .reader = reader, .job = job};
    table.batches = allocate_aligned(thread_count(), sizeof *table.batches);
    const bool ok = blocks_run(input, &stages, &table);
    for (size_t i = 0; i < thread_count(); i++) {
        Batch *batch = &table.batches[i];
        while (batch->page_count)
            free(batch->pages[--batch->page_count]);
        free(batch->pages);
        free(batch->rows);
    }
    for (size_t i = 0; i < table.header_lines.count; i++)
        header_free(table.headers[i]);
    free(table.batches);
    free(table.headers);
    interner_free(&table.header_lines);
    arena_free(&table.memory);
    buf_free(&table.line_above);
    return ok;
}
