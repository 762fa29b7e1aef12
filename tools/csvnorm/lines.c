#include "tools/csvnorm/lines.h"

static uint64_t scan_fold(const char *p, char c)
{
    const char other_case = (char)(is_letter(c) ? c ^ ('a' - 'A') : c);
    return scan_match(p, c, other_case, other_case);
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
    if (!line.n || to_lower(*line.p) != to_lower(*label) || !str_starts_fold(line, label))
        return false;
    *value = unpadded(str_from(line, strlen(label)));
    return true;
}

bool is_complaint(Str line)
{
    static const char *const signs[] = {"error",  "illegal", "invalid",     "fail",      "abort",
                                        "cannot", " fault",  "unsupported", "not found", "killed"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (find_fold(line, signs[i]) < line.n)
            return *line.p != '%' && *line.p != '#'; /* a title such as "MAGMA error" */
    return false;
}

size_t count_figures(Str line)
{
    size_t figures = 0, words = 0;
    for (size_t at = 0, end; at < line.n; at = end + 1) {
        for (end = at; end < line.n && !is_separator(line.p[end]) && !is_wrapping(line.p[end]) &&
                       line.p[end] != '(' && line.p[end] != ')';)
            end++;
        double value;
        const Str word = {line.p + at, end - at};
        figures += parse_double(word, &value) || (str_is(word, "---") && line.n > word.n);
        words += word.n > 0;
    }
    return 2 * figures > words ? figures : 0;
}

/* The first word may be joined to what was there before it, as in "27.1Warning: none". */
bool has_prose(Str text)
{
    for (size_t run = 0; text.n && run < 3;) {
        Str word = str_cut(&text, ' ');
        const char end = (char)(word.n ? word.p[word.n - 1] : ' ');
        const bool labels = end == ':';
        word.n -= labels || end == ',' || end == '.';
        size_t letters = 0;
        while (letters < word.n && is_letter(word.p[word.n - 1 - letters]))
            letters++;
        if (run && letters && letters == word.n)
            run++;
        else
            run = letters < 2 ? 0 : 1 + labels;
        if (run >= 3)
            return true;
    }
    return false;
}

bool fail_torn(const char *source, uint64_t line, bool cut)
{
    return cut ? fail_as(REASON_CUT_OFF, source, line,
                         "the line is incomplete: the file looks cut off")
               : fail_at(source, line,
                         "the line is not whole: a message was printed into it, or a terminal "
                         "wrapped it. Save standard output by itself, to a file");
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

bool header_of_line(Header *header, Str text, size_t gap, const char *source, uint64_t line)
{
    Buf tabbed = {0};
    if (gap) {
        tabs_for_gaps(&tabbed, text, gap, SIZE_MAX);
        text = buf_str(&tabbed);
    }
    const char separator =
        (char)(gap || str_contains(text, "\t") ? '\t' : separators_in(text).each[0]);
    const bool parsed = separator && header_parse(header, text, separator);
    buf_free(&tabbed);
    if (!parsed)
        return fail_at(source, line,
                       "the header is not whole, or has more than the limit of %d columns",
                       COLUMN_LIMIT);
    header->source = source;
    header->line = line;
    header->guarded = false;
    return true;
}

bool split_row(Worker *worker, const Header *header, Str text, size_t gap, bool cut, Row *row)
{
    const size_t columns = header->names.count;
    uint32_t *starts = worker->starts;
    if (gap) { /* a status may be followed by a reason, with any blanks */
        worker->scratch.n = 0;
        tabs_for_gaps(&worker->scratch, text, gap,
                      str_is(header->titles[columns - 1], "status") ? columns : SIZE_MAX);
        text = buf_str(&worker->scratch);
    }
    const Record record = csv_split(text, header->separator, starts);
    *row = (Row){header, text.p, starts, worker->line};
    if (record.cells > COLUMN_LIMIT)
        return row_fail(row, "more than the limit of %d columns", COLUMN_LIMIT);
    size_t cells = record.cells;
    while (cells > columns && !csv_unwrap(csv_raw(text.p, starts, cells - 1)).n)
        cells--;
    if (cells > columns)
        cells = join_parentheses(text.p, starts, cells);
    if (cut && (record.open_quote || record.cells < columns + header->trailing_separator))
        return row_cut_off(row, "the row is incomplete: the file looks cut off");
    const Str last = csv_raw(text.p, starts, cells - 1);
    const bool ragged = cells > columns || cells < header->least_cells;
    if (record.open_quote || (last.n > sizeof " 1.23456e+07" &&
                              (ragged || is_digit(last.p[*last.p == ' '])) && has_prose(last)))
        return fail_torn(header->source, row->line, false);
    if (ragged)
        return row_fail(row, "the row has %zu cell%s, but the header on line %llu has %zu", cells,
                        cells == 1 ? "" : "s", (unsigned long long)header->line, columns);
    if (record.doubled) {
        if (text.p != worker->scratch.p)
            row->text = buf_set(&worker->scratch, text);
        csv_undouble(worker->scratch.p, starts, cells);
    }
    for (; cells < columns; cells++)
        starts[cells + 1] = starts[cells] + 1;
    return true;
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
