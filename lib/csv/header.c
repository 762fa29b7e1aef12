#include "lib/csv/header.h"

#include "lib/base/intern.h"
#include "lib/base/typography.h"
#include "lib/csv/csv.h"

static void name_columns(Header *header, size_t count)
{
    Str *names = arena_allocate(&header->memory, count * sizeof *names);
    Interner taken = {0};
    size_t *repeats = allocate(count, sizeof *repeats);
    Buf name = {0};
    for (size_t i = 0; i < count; i++) {
        name.n = 0;
        snake_case(&name, header->titles[i]);
        if (!name.n)
            buf_printf(&name, "column_%zu", i + 1);
        const size_t stem = name.n;
        const uint32_t first = intern(&taken, buf_str(&name));
        while (taken.count == i) {
            name.n = stem;
            buf_printf(&name, "_%zu", ++repeats[first] + 1);
            intern(&taken, buf_str(&name));
        }
        names[i] = arena_copy(&header->memory, buf_str(&name));
    }
    header->names = (Names){names, count};
    buf_free(&name);
    free(repeats);
    interner_free(&taken);
}

/* Our names also turn up as values in other tables, and quoted as code in people's notes. */
static bool only_mentions_names(const Header *header)
{
    size_t figures = 0;
    for (size_t i = 0; i < header->names.count; i++) {
        Decimal value;
        figures += decimal_parse(header->titles[i], &value);
    }
    return figures >= 2 || str_contains(header->text, "`");
}

bool header_parse(Header *header, Str line, char separator)
{
    uint32_t starts[CSV_STARTS];
    Buf copy = {0};
    const bool markdown = separator == '|' && str_starts(str_trim(line), "|");
    buf_set(&copy, markdown ? str_trim(line) : line);
    const Record record = markdown ? (Record){.cells = markdown_split(copy.p, copy.n, starts)}
                                   : csv_split(buf_str(&copy), separator, starts);
    size_t count = record.open_quote || record.cells > COLUMN_LIMIT ? 0 : record.cells;
    /* The rest of a header that was torn inside its first quotes. */
    if (count > 1 && !markdown && str_ends(csv_unwrap(csv_raw(copy.p, starts, 0)), "\"") &&
        !record.doubled)
        count = 0;
    csv_undouble(copy.p, starts, count);
    count = csv_filled_cells(copy.p, starts, count);
    if (count) {
        *header = (Header){.separator = separator,
                           .trailing_separator = count < record.cells,
                           .markdown = markdown,
                           .least_cells = count,
                           .marks = {READS_DECIMAL, READS_AMBIGUOUS}};
        header->text = arena_copy(&header->memory, line);
        Str *titles = arena_allocate(&header->memory, count * sizeof *titles);
        Buf plain = {0};
        for (size_t i = 0; i < count; i++) {
            const Str title = str_trim(csv_unwrap(csv_raw(copy.p, starts, i)));
            titles[i] = arena_copy(&header->memory,
                                   may_be_typeset(title) ? plain_typography(title, &plain) : title);
        }
        buf_free(&plain);
        header->titles = titles;
        name_columns(header, count);
        header->kind = only_mentions_names(header) ? NULL : table_kind(header->names);
        header->guarded = header->kind && !markdown;
    }
    buf_free(&copy);
    return count > 0;
}

void header_free(Header *header)
{
    arena_free(&header->memory);
}

Separators separators_in(Str line)
{
    static const char candidates[] = SEPARATORS;
    size_t counts[sizeof candidates - 1] = {0};
    bool quoted = false;
    for (size_t i = 0; i < line.n; i++) {
        quoted ^= line.p[i] == '"';
        for (size_t j = 0; j < COUNT_OF(counts); j++)
            counts[j] += !quoted && line.p[i] == candidates[j];
    }
    Separators found = {{0}};
    for (size_t n = 0; n < COUNT_OF(counts); n++) {
        size_t best = 0;
        for (size_t j = 1; j < COUNT_OF(counts); j++)
            best = counts[j] > counts[best] ? j : best;
        found.each[n] = (char)(counts[best] ? candidates[best] : '\0');
        counts[best] = 0;
    }
    return found;
}

void header_settle_marks(Header *header, Str body)
{
    enum { ENOUGH_VOTES = 40, MOST_CELLS = 20000, FEW_HEADERS = 100, MAJORITY = 4 };
    /* Else thousands of headers would each read far into the tables below their own. */
    const size_t most = header->number < FEW_HEADERS ? MOST_CELLS : MOST_CELLS / FEW_HEADERS;
    uint32_t starts[CSV_STARTS];
    size_t points = 0, commas = 0;
    for (size_t seen = 0; body.n && seen < most && points + commas < ENOUGH_VOTES;) {
        const Record record = csv_split(body, header->separator, starts);
        if (!record.terminated && record.cells != header->names.count)
            break;
        for (size_t i = 0; i + header->markdown < record.cells && i < header->names.count; i++) {
            const Str cell = csv_unwrap(csv_raw(body.p, starts, i + header->markdown));
            const char mark = number_proves_mark(str_trim(cell));
            if (mark && !column_is_text(header->names.name[i]))
                ++*(mark == '.' ? &points : &commas);
        }
        seen += record.cells;
        body = str_from(body, record.size);
    }
    /* Semicolons are what spreadsheets use where the comma is the decimal mark. */
    if (points > MAJORITY * commas)
        header->marks = (Marks){READS_DECIMAL, READS_THOUSANDS};
    else if (commas > MAJORITY * points)
        header->marks =
            (Marks){header->separator == ',' ? READS_AMBIGUOUS : READS_THOUSANDS, READS_DECIMAL};
    else if (commas || header->separator == ';')
        header->marks = (Marks){READS_AMBIGUOUS, READS_AMBIGUOUS};
}
