/* perf report --stdio. A dotted rule under the titles gives the columns' widths, and each event
 * that was recorded is a run. Call chains between the rows are not read. */
#include "tools/loopfilt/readers.h"
#include "tools/loopfilt/sheet.h"

enum { MOST_COLUMNS = 64 };

static const Alias aliases[] = {
    {"Self", LOOP_COVERAGE_PCT, NULL},
    {"Overhead", LOOP_COVERAGE_PCT, NULL},
    {"Children", LOOP_INCL_COVERAGE_PCT, NULL},
    {"Shared Object", LOOP_MODULE, NULL},
    {"Symbol", LOOP_FUNCTION, NULL},
    {"Source:Line", FIELD_LOCATION, NULL},
    {"Source File", FIELD_LOCATION, NULL},
    {"Event", LOOP_RUN, NULL},
};

/* A symbol follows its privilege level, as in "[.] main", and under -v an address precedes that. */
static bool tidy(LoopText *loop)
{
    Str symbol = loop->cell[LOOP_FUNCTION];
    if (str_starts(symbol, "0x"))
        symbol = str_from(symbol, str_find(symbol, "["));
    if (symbol.n > 4 && symbol.p[0] == '[' && symbol.p[2] == ']')
        loop->cell[LOOP_FUNCTION] = str_from(symbol, 4);
    return true;
}

/* A group of events has a share for each, and its leader's comes first. */
static Str bare_figure(Str cell)
{
    return str_word(&cell);
}

static const Dialect dialect = {
    .name = "perf report", ALIASES(aliases), .tidy = tidy, .bare_figure = bare_figure};

typedef struct {
    Sheet sheet;
    size_t starts[MOST_COLUMNS], columns;
    Buf titles, event;
} Perf;

static bool is_title_line(Str line)
{
    if (!str_skip(&line, "#"))
        return false;
    for (Str word; (word = str_word(&line)).n;)
        if (str_starts(word, "Overhead") || str_starts(word, "Children"))
            return true;
    return false;
}

static bool is_rule(Str line)
{
    return str_starts(line, "# ....");
}

static bool recognise(Input *input)
{
    Str rest = input_head(input);
    for (size_t plain_lines = 0; rest.n && plain_lines < 100;) {
        const Str line = str_line(&rest);
        if (str_starts(line, "# Total Lost Samples") || (is_title_line(line) && is_rule(rest)))
            return true;
        plain_lines += !str_starts(line, "#");
    }
    return false;
}

static Str column_of(const Perf *perf, Str line, size_t i)
{
    const size_t end = i + 1 < perf->columns ? perf->starts[i + 1] : line.n;
    return str_trim(str_from(str_head(line, end), perf->starts[i]));
}

static bool fail_layout(const char *source, uint64_t line)
{
    return fail_at(source, line,
                   "this layout cannot be read: run perf report --stdio without -t or "
                   "--hierarchy, and with the shares in its first columns");
}

static bool start_table(Perf *perf, Str rule, uint64_t line)
{
    Sheet *sheet = &perf->sheet;
    Str titles = str_from(buf_str(&perf->titles), 1);
    if (str_contains(titles, " / ") ||
        !str_among(str_word(&titles), "Overhead Children Self Samples Period"))
        return fail_layout(sheet->source, line);
    perf->columns = 0;
    for (size_t at = 1; at < rule.n && perf->columns < MOST_COLUMNS; at++)
        if (rule.p[at] == '.' && rule.p[at - 1] == ' ')
            perf->starts[perf->columns++] = at;
    for (size_t i = 0; i < perf->columns; i++)
        sheet_cell(sheet, column_of(perf, buf_str(&perf->titles), i));
    perf->starts[0] = 0;
    perf->titles.n = 0;
    sheet_cell(sheet, STR("Event"));
    return sheet_header(sheet, line) && sheet_bind(sheet, &dialect);
}

/* "# Samples: 59K of event 'cycles:P'" */
static void note_event(Perf *perf, Str line)
{
    str_cut(&line, '\'');
    buf_set(&perf->event, str_cut(&line, '\''));
}

/* A row starts with a figure that stands within the first column. Chains are indented past it, or
 * in their folded form not at all, and in their flat form a share has a line to itself. */
static bool is_row(const Perf *perf, const Input *input, Str line)
{
    Str first = perf->columns ? column_of(perf, line, 0) : line, rest = line;
    first = str_word(&first);
    str_word(&rest);
    return first.n && *line.p == ' ' && is_digit(*first.p) &&
           (str_trim(rest).n || input->unterminated) && (perf->columns || str_ends(first, "%"));
}

static bool read_row(Perf *perf, const Input *input, Str line)
{
    if (!perf->columns)
        return fail_layout(input->name, input->line);
    if (input->unterminated && column_of(perf, line, perf->columns - 1).n <= strlen("[.]"))
        return fail_as(REASON_CUT_OFF, input->name, input->line,
                       "the last row is incomplete: the file looks cut off");
    for (size_t i = 0; i < perf->columns; i++) {
        const size_t start = perf->starts[i];
        if (i && (start >= line.n ? i == 1 : line.p[start - 1] != ' '))
            return fail_at(input->name, input->line,
                           "the row does not line up with the dotted rule above it");
        sheet_cell(&perf->sheet, column_of(perf, line, i));
    }
    sheet_cell(&perf->sheet, buf_str(&perf->event));
    return sheet_row(&perf->sheet, input->line);
}

static bool read_report(Input *input, void *job)
{
    Perf perf = {.sheet = {.stream = job, .source = input->name}};
    bool ok = true;
    for (Str line; ok && input_line(input, &line);) {
        if (line.n && memchr(line.p, '\x1b', line.n))
            ok = fail_at(input->name, input->line,
                         "this line has colour codes: give perf report --stdio-color never");
        else if (!str_starts(line, "#"))
            ok = !is_row(&perf, input, line) || read_row(&perf, input, line);
        else if (str_starts(line, "# Samples:"))
            note_event(&perf, line);
        else if (is_title_line(line))
            buf_set(&perf.titles, line);
        else if (is_rule(line) && perf.titles.n)
            ok = start_table(&perf, line, input->line - 1);
    }
    if (ok && !perf.columns)
        ok = fail_layout(input->name, 0);
    buf_free(&perf.titles);
    buf_free(&perf.event);
    sheet_free(&perf.sheet);
    return ok;
}

const Format perf_report = {"perf", recognise, read_report};
