#include "tools/csvnorm/lines.h"

#include "lib/io/prefix.h"

static uint64_t scan_fold(const char *p, char c)
{
    const char upper = (char)(is_letter(c) ? c - ('a' - 'A') : c);
    return scan_match(p, c, upper, upper);
}

size_t find_fold(Str line, const char *needle)
{
    for (size_t at = 0; at + 1 < line.n; at += SCAN_WIDTH) {
        uint64_t pairs = scan_fold(line.p + at, needle[0]) & scan_fold(line.p + at + 1, needle[1]) &
                         scan_first(line.n - at);
        for (; pairs; pairs &= pairs - 1)
            if (str_starts_fold(str_from(line, at + scan_lowest(pairs)), needle))
                return at + scan_lowest(pairs);
    }
    return line.n;
}

static bool is_separator(char c)
{
    return c == ',' || c == ';' || c == '\t' || c == '|';
}

static bool is_wrapping(char c)
{
    return c == ' ' || c == '"';
}

bool has_cell(Str line, const char *name)
{
    for (size_t from = 0; from < line.n;) {
        size_t start = from + find_fold(str_from(line, from), name), end = start + strlen(name);
        if (start == line.n)
            break;
        from = start + 1;
        while (start && is_wrapping(line.p[start - 1]))
            start--;
        while (end < line.n && is_wrapping(line.p[end]))
            end++;
        if ((!start || is_separator(line.p[start - 1])) &&
            (end == line.n || is_separator(line.p[end])) && end - start < line.n)
            return true;
    }
    return false;
}

Str unpadded(Str line)
{
    while (line.n && (is_separator(line.p[line.n - 1]) || is_wrapping(line.p[line.n - 1])))
        line.n--;
    str_skip(&line, "\"");
    return str_trim(line);
}

Str uncommented(Str line)
{
    str_skip(&line, "%");
    return str_trim(line);
}

bool labelled(Str line, const char *label, Str *value)
{
    str_skip(&line, "\"");
    if (!str_starts_fold(line, label))
        return false;
    *value = unpadded(str_from(line, strlen(label)));
    return true;
}

bool is_complaint(const Log *log, Str line)
{
    static const char *const signs[] = {"error",  "illegal", "invalid",     "fail",      "abort",
                                        "cannot", " fault",  "unsupported", "not found", "killed"};
    (void)log;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (find_fold(line, signs[i]) < line.n)
            return true;
    return false;
}

size_t count_head_lines(const Input *input, bool (*test)(const Log *log, Str line), size_t most)
{
    Prefixes prefixes = {0};
    size_t count = 0;
    uint64_t number = 0;
    for (Str rest = input_head(input); rest.n && count < most;) {
        const Str line = str_trim(without_prefixes(&prefixes, str_line(&rest), ++number));
        count += line.n && test(NULL, line);
    }
    buf_free(&prefixes.scratch);
    return count;
}

SCAN_HOT bool is_plainly_row(const Header *header, Str line)
{
    const char separator = header->separator;
    const size_t end = line.n - (line.p[line.n - 1] == separator);
    if (!end || !is_digit(line.p[end - 1]))
        return false;
    size_t cells = 1 + line.n - end, last_cell = 0;
    for (size_t at = 0; at < end; at += SCAN_WIDTH) {
        const uint64_t separators = scan_byte(line.p + at, separator) & scan_first(end - at);
        cells += scan_count(separators);
        last_cell = separators ? at + SCAN_WIDTH - (size_t)__builtin_clzll(separators) : last_cell;
    }
    return cells >= header->least_cells && last_cell &&
           is_digit(line.p[last_cell + (line.p[last_cell] == ' ')]);
}

bool looks_like_row(const Header *header, Str line)
{
    uint32_t starts[CSV_STARTS];
    const Record record = csv_split(line, header->separator, starts);
    if (record.cells * 2 <= header->least_cells || *line.p == '#')
        return false;
    for (size_t i = 0; i < record.cells; i++) {
        Figure plain;
        const Str cell = csv_unwrap(csv_raw(line.p, starts, i));
        const Spelling spelling = number_respell(cell, header->marks, &plain);
        if (spelling == SPELT_NUMBER || spelling == SPELT_AMBIGUOUS)
            return true;
    }
    return false;
}

/* Joins the two halves of each "(1,0)". Returns the cells that are left. */
static size_t join_parentheses(const char *text, uint32_t *starts, size_t cells)
{
    size_t kept = 0;
    for (size_t i = 0; i < cells; i++) {
        const Str cell = csv_raw(text, starts, i);
        starts[kept++] = starts[i];
        i += i + 1 < cells && str_contains(cell, "(") && !str_contains(cell, ")");
    }
    starts[kept] = starts[cells];
    return kept;
}

static size_t filled_cells(const char *text, const uint32_t *starts, size_t cells, size_t least)
{
    while (cells > least && !csv_unwrap(csv_raw(text, starts, cells - 1)).n)
        cells--;
    return cells;
}

static bool split(Draft *draft, const Entry *entry, Str text, Row *row)
{
    const Header *header = &entry->layout->header;
    const size_t columns = header->names.count;
    uint32_t *starts = draft->starts;
    const Record record = csv_split(text, header->separator, starts);
    *row = (Row){header, text.p, starts, entry->line};
    if (record.cells > COLUMN_LIMIT)
        return row_fail(row, "more than the limit of %d columns", COLUMN_LIMIT);
    size_t cells = filled_cells(text.p, starts, record.cells, columns);
    if (cells > columns)
        cells = join_parentheses(text.p, starts, cells);
    if (record.open_quote || (entry->cut && record.cells < columns + header->trailing_separator))
        return row_cut_off(row, "%s: the file looks cut off",
                           record.open_quote ? "a quote is not closed on its line"
                                             : "the row is incomplete");
    if (cells > columns || cells < header->least_cells)
        return row_fail(row, "the row has %zu cell%s, but the header on line %llu has %zu", cells,
                        cells == 1 ? "" : "s", (unsigned long long)header->line, columns);
    if (record.doubled) {
        if (text.p != draft->scratch.p)
            row->text = buf_set(&draft->scratch, text);
        csv_undouble(draft->scratch.p, starts, cells);
    }
    for (; cells < columns; cells++)
        starts[cells + 1] = starts[cells] + 1;
    return true;
}

bool entry_split(Draft *draft, const Entry *entry, Row *row)
{
    return split(draft, entry, entry->text, row);
}

bool entry_split_scratch(Draft *draft, const Entry *entry, Row *row)
{
    buf_room(&draft->scratch, 0);
    return split(draft, entry, buf_str(&draft->scratch), row);
}

size_t tabs_for_gaps(Buf *out, Str line, size_t gap, size_t most)
{
    char *const start = buf_room(out, line.n), *to = start;
    size_t cells = line.n > 0;
    for (size_t at = 0; at < line.n;) {
        size_t end = at;
        bool tab = false;
        for (; end < line.n && is_blank(line.p[end]); end++)
            tab |= line.p[end] == '\t';
        if (end == at) {
            *to++ = line.p[at++];
            continue;
        }
        const bool splits = (tab || end - at >= gap) && cells < most;
        *to++ = splits ? '\t' : ' ';
        cells += splits;
        at = end;
    }
    out->n += (size_t)(to - start);
    return cells;
}
