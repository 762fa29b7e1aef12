/* Delimited tables: results, and any other, whose columns pass through. */
#include "lib/csv/table.h"
#include "lib/io/prefix.h"
#include "tools/csvnorm/formats/formats.h"

enum { MOST_TITLES = 50, ROWS_TRIED = 30 };

typedef struct {
    size_t cells;
    size_t width; /* up to the last cell that is filled */
    size_t filled, numbers;
    bool counts_up; /* its numbers are whole and ascend, as titles such as 1, 2, 4 do */
} Shape;

/* Takes one record off `*rest`. Comments and rules count as empty. */
static Shape take_shape(Str *rest, char separator)
{
    uint32_t starts[CSV_STARTS];
    const Str text = *rest;
    const Record record = csv_split(text, separator, starts);
    const Str line = str_trim(str_head(text, record.size));
    *rest = str_from(text, record.size);
    Shape shape = {.cells = record.cells, .counts_up = true};
    if (str_starts(line, "#") || str_is(line, "|") || is_rule_line(line))
        return shape;
    int64_t last = -1;
    for (size_t i = 0; i < record.cells; i++) {
        const Str cell = csv_unwrap(csv_raw(text.p, starts, i));
        const int64_t before = last;
        Figure plain;
        shape.width = cell.n ? i + 1 : shape.width;
        shape.filled += cell.n > 0;
        if (number_respell(cell, (Marks){READS_DECIMAL, READS_DECIMAL}, &plain) != SPELT_NUMBER)
            continue;
        shape.numbers++;
        shape.counts_up &= parse_int64(cell, &last) && last > before;
    }
    return shape;
}

typedef enum { NO_HEADER, WEAK_HEADER, GOOD_HEADER } Likeness;

/* Most of the rows below a header have its shape; below a weak one, they are damaged. Prose with
 * commas has blanks after them, and no figures below it. A row of figures heads nothing. */
static Likeness likeness(Str line, Shape header, Str rest, char separator)
{
    size_t fitting = 0, others = 0, numbers = 0;
    bool first_fits = false;
    Shape first = {0};
    while (rest.n && fitting + others < ROWS_TRIED) {
        const Shape row = take_shape(&rest, separator);
        if (!row.filled)
            continue;
        const bool fits = row.cells >= header.width && row.width <= header.width;
        first_fits |= fits && !first.filled;
        first = first.filled ? first : row;
        ++*(fits ? &fitting : &others);
        numbers += fits ? row.numbers : 0;
    }
    const bool prose = separator == ',' && str_contains(line, ", ");
    if ((prose && !numbers) || !header.counts_up || (header.numbers == 1 && first.numbers == 1))
        return NO_HEADER;
    if (first_fits && fitting > others)
        return GOOD_HEADER;
    return !prose && (!others || numbers || first.numbers > 2 ||
                      (!header.numbers && !str_contains(line, " ")))
               ? WEAK_HEADER
               : NO_HEADER;
}

bool delimited_find(const Input *input, TableStart *start)
{
    int weak = -1;
    Str rest = input_head(input);
    for (int above = 0, titles = 0; rest.n && titles < MOST_TITLES; above++) {
        const Str line = str_line(&rest);
        const char separator = separators_in(line).each[0];
        Str copy = line;
        const Shape shape = separator ? take_shape(&copy, separator) : (Shape){0};
        if (shape.filled < 2)
            continue;
        if (shape.numbers == shape.filled ||
            (shape.numbers && weak >= 0 && weak == above - 1 && 2 * shape.numbers >= shape.filled))
            break;
        titles++;
        const Likeness found = likeness(line, shape, rest, separator);
        if (found == GOOD_HEADER || (found == WEAK_HEADER && (weak < 0 || !shape.numbers)))
            weak = above;
        if (found == GOOD_HEADER)
            break;
    }
    start->lines_above = weak < 0 ? 0 : (uint64_t)weak;
    return weak >= 0;
}

typedef struct {
    Bound bound;
    Str source;
    bool has_gutter; /* the first cell of each row starts with the number of its line */
} Binding;

static bool bind(void *job, Header *header)
{
    Binding *binding = header->binding;
    Str *names = arena_allocate(&header->memory, header->names.count * sizeof *names);
    Str title = header->titles[0];
    (void)job;
    memcpy(names, header->names.name, header->names.count * sizeof *names);
    binding->source = str_of(header->source);
    binding->has_gutter = strip_gutter(&title, header->line);
    if (binding->has_gutter) {
        Buf name = {0};
        snake_case(&name, title);
        names[0] = arena_copy(&header->memory, buf_str(&name));
        buf_free(&name);
    }
    const Names renamed = tidy_renamed((Names){names, header->names.count}, &header->memory);
    if (!bound_make(&binding->bound, header, renamed, NULL))
        return false;
    tidy_fix();
    return true;
}

/* A rule between bars, or behind a gutter the header again. */
static bool is_decoration(const Row *row, const Binding *binding)
{
    const Header *header = row->header;
    bool rule = header->separator == '|' && !header->markdown, repeat = binding->has_gutter;
    for (size_t i = 1; (rule || repeat) && i < header->names.count; i++) {
        rule = rule && is_rule_line(row_text(row, (int)i));
        repeat = repeat && str_equal(row_text(row, (int)i), header->titles[i]);
    }
    return rule || repeat;
}

static bool read_rows(void *job, const Row *rows, size_t count, size_t index)
{
    Worker *worker = &tidy.workers[index];
    const Binding *binding = rows->header->binding;
    (void)job;
    for (const Row *at = rows; at < rows + count; at++) {
        Row row = *at;
        if (is_decoration(&row, binding))
            continue;
        Str cell = csv_raw(row.text, row.starts, 0);
        int64_t number;
        if (binding->has_gutter && parse_int64(str_word(&cell), &number)) {
            row.starts = memcpy(worker->starts, row.starts,
                                (row.header->names.count + 1) * sizeof *row.starts);
            worker->starts[0] = (uint32_t)(cell.p - row.text);
        }
        worker_start(worker, binding->source, row.line);
        if (!worker_fill(worker, &binding->bound, &row) || !worker_write(worker))
            return false;
    }
    return true;
}

static bool commit(void *job, size_t worker)
{
    (void)job;
    if (tidy.columns.fixed)
        writer_commit(tidy.writer, worker);
    return true;
}

static bool is_furniture(void *job, const Header *header, Str line)
{
    int64_t number;
    (void)job;
    return is_rule_line(line) ||
           (((const Binding *)header->binding)->has_gutter && parse_int64(line, &number));
}

bool is_results_header(const Header *candidate, const Header *current)
{
    Arena memory = {0};
    const TableKind *kind =
        tidy.rename_count ? table_kind(tidy_renamed(candidate->names, &memory)) : candidate->kind;
    (void)current;
    arena_free(&memory);
    return kind == &results_table;
}

/* The first line, and later the same columns in another order or spelling. */
static bool is_plain_header(const Header *candidate, const Header *current)
{
    bool same = !current || candidate->names.count == current->names.count;
    for (size_t i = 0; current && same && i < candidate->names.count; i++)
        same = names_find(current->names, candidate->names.name[i]) != NO_COLUMN;
    return same;
}

bool delimited_read(Input *input, TableStart start)
{
    const TableReader reader = {.is_header = start.is_results ? is_results_header : is_plain_header,
                                .bind = bind,
                                .binding_size = sizeof(Binding),
                                .rows = read_rows,
                                .commit = commit,
                                .is_furniture = is_furniture};
    for (Str title; input->line < start.lines_above && input_line(input, &title);)
        continue;
    return tidy_admit(start.is_results, input->name) && table_read(input, &reader, NULL);
}
