/* The last resort: a table whose columns are lined up with blanks, below a few titles at most.
 * Cells are two or more blanks apart, or else single words. */
#include "tools/csvnorm/formats/formats.h"
#include "tools/csvnorm/guess.h"
#include "tools/csvnorm/lines.h"

enum { MOST_TITLES = 5, ROWS_TRIED = 20 };

static bool is_filler(Str line)
{
    return !line.n || *line.p == '#' || is_rule(line);
}

static size_t figures_in(Str line)
{
    size_t count = 0;
    for (double value; line.n;)
        count += parse_double(str_word(&line), &value);
    return count;
}

/* Whether the first rows of `rest` have as many cells as `header`, and figures among them. */
static bool heads_table(Str header, Str rest, size_t gap, Buf *scratch)
{
    Str words = header;
    if (str_ends(str_word(&words), ":")) /* a list of labels and values */
        return false;
    const size_t columns = tabs_for_gaps(scratch, header, gap, SIZE_MAX);
    size_t rows = 0, misfits = 0;
    while (rest.n && rows < ROWS_TRIED) {
        const Str line = str_trim(str_line(&rest));
        if (is_filler(line) || str_equal(line, header))
            continue;
        scratch->n = 0;
        misfits += tabs_for_gaps(scratch, line, gap, SIZE_MAX) != columns || !figures_in(line);
        if (!rows++ && misfits)
            return false;
    }
    return columns >= 2 && rows && 4 * misfits <= rows && !figures_in(header);
}

bool aligned_find(const Input *input, AlignedTable *table)
{
    Buf scratch = {0};
    Str rest = input_head(input);
    bool found = false;
    *table = (AlignedTable){0};
    for (size_t titles = 0; rest.n && titles <= MOST_TITLES && !found; table->header_line++) {
        const Str line = str_trim(str_line(&rest));
        titles += !is_filler(line);
        for (size_t gap = 2; gap && !found && !is_filler(line); gap--) {
            found = heads_table(line, rest, gap, &scratch);
            table->gap = gap;
        }
    }
    buf_free(&scratch);
    return found;
}

static bool write_row(Sheet *sheet, const LogLayout *layout, size_t gap, Str line, uint64_t number)
{
    Draft *draft = &sheet->drafts[0];
    Row row;
    draft->scratch.n = 0;
    tabs_for_gaps(&draft->scratch, line, gap, SIZE_MAX);
    draft_start(draft, str_of(layout->header.source), number);
    if (!entry_split_scratch(draft, &(Entry){.line = number, .layout = layout}, &row) ||
        !mapping_fill(&layout->mapping, draft, &row))
        return false;
    draft_write(draft);
    writer_commit(sheet->writer, 0);
    return true;
}

bool aligned_read(Input *input, AlignedTable table, Sheet *sheet)
{
    Str line = STR("");
    while (input->line < table.header_line && input_line(input, &line))
        continue;
    LogLayout layout;
    Buf titles = {0};
    tabs_for_gaps(&titles, str_trim(line), table.gap, SIZE_MAX);
    const bool parsed = header_parse(&layout.header, buf_str(&titles), '\t');
    buf_free(&titles);
    if (!parsed)
        return fail_at(input->name, input->line,
                       "the header has an open quote or too many columns");
    Header *header = &layout.header;
    header->source = input->name;
    header->line = input->line;
    layout.key = arena_copy(&header->memory, str_trim(line));
    bool ok = sheet_admit(sheet, header->kind == &results_table ? SHEET_RESULTS : SHEET_PLAIN,
                          input->name);
    if (ok) {
        layout.mapping = mapping_make(sheet, header, header->names.name);
        sheet_fix(sheet);
    }
    while (ok && input_line(input, &line)) {
        line = str_trim(line);
        ok = is_filler(line) || str_equal(line, layout.key) ||
             write_row(sheet, &layout, table.gap, line, input->line);
    }
    header_free(header);
    return ok;
}
