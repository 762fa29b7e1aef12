/* The last resort: a table whose columns are lined up with blanks, below a few titles at most.
 * Cells are two or more blanks apart, or else single words. */
#include "tools/csvnorm/formats/formats.h"

enum { MOST_TITLES = 5, ROWS_TRIED = 20 };

static bool is_filler(Str line)
{
    return !line.n || *line.p == '#' || is_rule_line(line);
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

bool aligned_find(const Input *input, TableStart *start)
{
    Buf scratch = {0};
    Str rest = input_head(input), line = STR("");
    *start = (TableStart){0};
    for (size_t titles = 0; rest.n && titles <= MOST_TITLES && !start->gap;) {
        line = str_trim(str_line(&rest));
        titles += !is_filler(line);
        for (size_t gap = 2; gap && !start->gap && !is_filler(line); gap--)
            start->gap = heads_table(line, rest, gap, &scratch) ? gap : 0;
        start->lines_above += !start->gap;
    }
    Header header;
    scratch.n = 0;
    if (start->gap && tabs_for_gaps(&scratch, line, start->gap, SIZE_MAX) &&
        header_parse(&header, buf_str(&scratch), '\t')) {
        start->is_results = is_results_header(&header, NULL);
        header_free(&header);
    }
    buf_free(&scratch);
    return start->gap;
}

bool aligned_read(Input *input, TableStart start)
{
    Str line = STR("");
    while (input->line <= start.lines_above && input_line(input, &line))
        continue;
    Header header;
    Bound bound = {0};
    if (!header_of_line(&header, str_trim(line), start.gap, input->name, input->line))
        return false;
    const Str titles = arena_copy(&header.memory, str_trim(line));
    bool ok = tidy_admit(start.is_results, input->name) &&
              bound_make(&bound, &header, tidy_renamed(header.names, &header.memory), NULL);
    if (ok)
        tidy_fix();
    for (Row row; ok && input_line(input, &line);) {
        line = str_trim(line);
        if (is_filler(line) || str_equal(line, titles))
            continue;
        worker_start(tidy.workers, str_of(input->name), input->line);
        ok = split_row(tidy.workers, &header, line, start.gap, false, &row) &&
             worker_fill(tidy.workers, &bound, &row) && worker_write(tidy.workers);
        writer_commit(tidy.writer, 0);
    }
    header_free(&header);
    return ok;
}
