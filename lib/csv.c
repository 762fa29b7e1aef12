#include "lib/csv.h"

#include "lib/number.h"

/* Writes the offset after each set bit. It goes eight at a time and may write a few too many,
 * because a loop that ends by the data would be mispredicted in nearly every call. */
static inline size_t note_starts(uint32_t *starts, uint32_t base, uint64_t separators)
{
    const size_t count = scan_count(separators);
    for (size_t done = 0; done < count; done += 8) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            starts[done + i] = base + scan_lowest(separators | (uint64_t)1 << 63);
            separators &= separators - 1;
        }
    }
    return count;
}

static inline bool only_spaces(const char *text, size_t from, size_t to)
{
    while (from < to && text[from] == ' ')
        from++;
    return from == to;
}

/* From just inside a quoted cell to just past its closing quote. */
static inline size_t skip_quoted(Str text, size_t at, Record *record)
{
    while (at < text.n) {
        const uint64_t stops = scan_match(text.p + at, '"', '\n', '\n') & scan_first(text.n - at);
        if (!stops) {
            at += SCAN_WIDTH;
            continue;
        }
        at += scan_lowest(stops) + 1;
        if (text.p[at - 1] == '\n') {
            record->lines++;
        } else if (at < text.n && text.p[at] == '"') {
            record->doubled = true;
            at++;
        } else {
            return at;
        }
    }
    record->open_quote = true;
    return text.n;
}

SCAN_HOT Record csv_split(Str text, char separator, uint32_t *starts)
{
    Record record = {.size = text.n, .lines = 1};
    size_t cells = 1;
    starts[0] = 0;
    for (size_t at = 0; at < text.n && cells <= COLUMN_LIMIT;) {
        const uint64_t valid = scan_first(text.n - at);
        const uint64_t stops = scan_match(text.p + at, '"', '\n', '\n') & valid;
        const uint64_t before_stop = (stops - 1) & ~stops & valid;
        cells += note_starts(starts + cells, (uint32_t)at + 1,
                             scan_byte(text.p + at, separator) & before_stop);
        if (!stops) {
            at += SCAN_WIDTH;
            continue;
        }
        at += scan_lowest(stops) + 1;
        if (text.p[at - 1] == '\n') {
            record.size = at;
            record.terminated = true;
            break;
        }
        if (only_spaces(text.p, starts[cells - 1], at - 1))
            at = skip_quoted(text, at, &record);
    }
    starts[cells] = (uint32_t)record.size + !record.terminated;
    record.cells = cells;
    return record;
}

void csv_undouble(char *text, const uint32_t *starts, size_t cells)
{
    for (size_t i = 0; i < cells; i++) {
        const Str raw = str_trim(csv_raw(text, starts, i)), inside = csv_unwrap(raw);
        if (inside.n == raw.n)
            continue;
        char *out = text + (inside.p - text);
        for (size_t at = 0; at < inside.n; at++) {
            const char c = inside.p[at];
            at += c == '"' && at + 1 < inside.n && inside.p[at + 1] == '"';
            *out++ = c;
        }
        *out++ = '"';
        memset(out, ' ', (size_t)(raw.p + raw.n - out));
    }
}

static const bool starts_formula[256] = {['='] = true,  ['+'] = true,  ['-'] = true, ['@'] = true,
                                         ['\''] = true, ['\t'] = true, ['\r'] = true};

static void write_cell(Buf *out, Str cell)
{
    if (!cell.n)
        return;
    Decimal number;
    const bool guarded = starts_formula[(unsigned char)*cell.p] && !decimal_parse(cell, &number);
    bool quoted = is_blank(*cell.p) || is_blank(cell.p[cell.n - 1]) || *cell.p == '#';
    for (size_t i = 0; i < cell.n && !quoted; i++)
        quoted = cell.p[i] == ',' || cell.p[i] == '"' || cell.p[i] == '\n' || cell.p[i] == '\r';
    if (quoted)
        buf_char(out, '"');
    if (guarded)
        buf_char(out, '\'');
    for (const char *quote; cell.n && (quote = memchr(cell.p, '"', cell.n));) {
        const size_t n = (size_t)(quote - cell.p) + 1;
        buf_add(out, str_head(cell, n));
        buf_char(out, '"');
        cell = str_from(cell, n);
    }
    buf_add(out, cell);
    if (quoted)
        buf_char(out, '"');
}

/* Whether cells joined by commas are valid as they stand. */
static inline bool is_plain(Str joined, size_t cells)
{
    size_t commas = 0;
    uint64_t special = 0;
    for (size_t at = 0; at < joined.n; at += SCAN_WIDTH) {
        const uint64_t valid = scan_first(joined.n - at);
        commas += scan_count(scan_byte(joined.p + at, ',') & valid);
        special |= scan_match(joined.p + at, '"', '\n', '\r') & valid;
    }
    return !special && commas == cells;
}

SCAN_HOT void csv_write(Buf *out, const Str *cells, size_t count)
{
    /* Few records need quoting, so join first, and then check the whole line at once. */
    size_t size = count;
    for (size_t i = 0; i < count; i++)
        size += cells[i].n;
    char *const start = buf_room(out, size), *end = start;
    bool suspect = count == 0;
    for (size_t i = 0; i < count; i++) {
        const Str cell = cells[i];
        if (cell.n) {
            suspect |= starts_formula[(unsigned char)*cell.p] | csv_wrapped(cell);
            end = copy_text(end, cell);
        }
        *end++ = ',';
    }
    if (!suspect && is_plain((Str){start, size}, count)) {
        end[-1] = '\n';
        out->n += size;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (i)
            buf_char(out, ',');
        write_cell(out, cells[i]);
    }
    buf_char(out, '\n');
}
