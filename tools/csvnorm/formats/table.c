/* Tables: our own results, and as a catch-all any other, whose columns pass through. */
#include "lib/csv/table.h"
#include "lib/io/prefix.h"
#include "tools/csvnorm/formats/formats.h"
#include "tools/csvnorm/guess.h"

typedef struct {
    Mapping mapping;
    Str source;
    bool has_gutter; /* in the first cell of each row */
} Binding;

/* Takes a line number off the first cell of a row. */
static Str without_number(Str cell)
{
    Str rest = cell;
    int64_t number;
    return parse_int64(str_word(&rest), &number) ? csv_unwrap(rest) : cell;
}

/* A first column is a gutter if it is titled with the header's own line number. */
static void drop_margin(Header *header, Binding *binding, Str *names)
{
    Str title = header->titles[0];
    if (strip_gutter(&title, header->line)) {
        Buf name = {0};
        snake_case(&name, title);
        names[0] = arena_copy(&header->memory, buf_str(&name));
        binding->has_gutter = true;
        buf_free(&name);
    }
}

static bool bind(void *job, Header *header)
{
    Sheet *sheet = job;
    Binding *binding = header->binding;
    Str *names = mapping_names(header, NULL);
    if (sheet->kind == SHEET_PLAIN)
        drop_margin(header, binding, names);
    binding->mapping = mapping_make(sheet, header, names);
    binding->mapping.respell |= sheet->kind == SHEET_PLAIN && header->kind == NULL;
    binding->source = str_of(header->source);
    sheet_fix(sheet);
    return true;
}

/* A Markdown rule, or behind a gutter the header again. */
static bool is_decoration(const Row *row, const Binding *binding)
{
    const Header *header = row->header;
    bool rule = header->separator == '|', repeat = binding->has_gutter;
    for (size_t i = 1; (rule || repeat) && i < header->names.count; i++) {
        rule = rule && is_rule(row_text(row, (int)i));
        repeat = repeat && str_equal(row_text(row, (int)i), header->titles[i]);
    }
    return rule || repeat;
}

static bool read_rows(void *job, const Row *rows, size_t count, size_t worker)
{
    Sheet *sheet = job;
    Draft *draft = &sheet->drafts[worker];
    const Binding *binding = rows->header->binding;
    const Field *first = binding->mapping.fields;
    const bool numbered = binding->has_gutter && binding->mapping.count && first->column == 0 &&
                          first->slot.index != NO_COLUMN;
    for (const Row *row = rows; row < rows + count; row++) {
        if (sheet->kind == SHEET_PLAIN && is_decoration(row, binding))
            continue;
        draft_start(draft, binding->source, row->line);
        if (!mapping_fill(&binding->mapping, draft, row))
            return false;
        if (numbered)
            draft->cells[first->slot.index] = without_number(row_text(row, 0));
        draft_write(draft);
    }
    return true;
}

static bool commit(void *job, size_t worker)
{
    const Sheet *sheet = job;
    if (writer_has_columns(sheet->writer))
        writer_commit(sheet->writer, worker);
    return true;
}

static bool is_furniture(void *job, const Header *header, Str line)
{
    int64_t number;
    (void)job;
    return is_rule(line) || str_is(line, "```") ||
           (((const Binding *)header->binding)->has_gutter && parse_int64(line, &number));
}

static bool read_table(Input *input, Sheet *sheet, SheetKind kind, HeaderTest *is_header)
{
    const TableReader reader = {.is_header = is_header,
                                .bind = bind,
                                .binding_size = sizeof(Binding),
                                .rows = read_rows,
                                .commit = commit,
                                .is_furniture = is_furniture};
    return sheet_admit(sheet, kind, input->name) && table_read(input, &reader, sheet);
}

static bool is_results_header(const Header *candidate, const Header *current)
{
    (void)current;
    return candidate->kind == &results_table;
}

static bool recognise_results(Input *input)
{
    return table_peek_kind(input) == &results_table;
}

static bool read_results(Input *input, void *sheet)
{
    return read_table(input, sheet, SHEET_RESULTS, is_results_header);
}

const Format results_format = {"results", recognise_results, read_results};

/* The first line, and later the same columns in another order or spelling. */
static bool is_plain_header(const Header *candidate, const Header *current)
{
    bool same = !current || candidate->names.count == current->names.count;
    for (size_t i = 0; current && same && i < candidate->names.count; i++)
        same = names_find(current->names, candidate->names.name[i]) != NO_COLUMN;
    return same;
}

/* What holds no table near its start may still be a log with a long preamble. */
static bool read_any(Input *input, void *sheet)
{
    const int above = lines_above_header(input);
    AlignedTable aligned;
    if (above < 0)
        return aligned_find(input, &aligned) ? aligned_read(input, aligned, sheet)
                                             : log_read(input, sheet);
    Str title;
    for (int i = 0; i < above; i++)
        input_line(input, &title);
    return read_table(input, sheet, SHEET_PLAIN, is_plain_header);
}

const Format any_table = {"table", NULL, read_any};
