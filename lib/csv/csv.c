#include "lib/csv/csv.h"

#include "lib/base/number.h"

#include <ctype.h>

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

/* From just inside a quoted cell to just past its closing quote; past the text if there is none. */
static inline size_t skip_quoted(Str text, size_t at, Boundary *counts)
{
    while (at < text.n) {
        const uint64_t stops = scan_match(text.p + at, '"', '\n', '\n') & scan_first(text.n - at);
        if (!stops) {
            at += SCAN_WIDTH;
            continue;
        }
        at += scan_lowest(stops) + 1;
        if (text.p[at - 1] == '\n') {
            counts->quoted_lines++;
        } else if (at < text.n && text.p[at] == '"') {
            counts->doubled_quotes++;
            at++;
        } else {
            return at;
        }
    }
    return SIZE_MAX;
}

/* Writes a boundary for each line end. Like note_starts(), it may write one too many. */
static inline size_t note_boundaries(Boundary *boundaries, Boundary before, uint64_t ends,
                                     uint64_t line_ends)
{
    const size_t count = scan_count(line_ends);
    size_t done = 0;
    do {
#pragma GCC unroll 2
        for (size_t i = 0; i < 2; i++, done++) {
            boundaries[done] = before;
            boundaries[done].end += (uint32_t)scan_count(ends & (line_ends ^ (line_ends - 1)));
            line_ends &= line_ends - 1;
        }
    } while (done < count);
    return count;
}

typedef uint64_t ScanByte(const char *p, char c);
typedef size_t NoteStarts(uint32_t *starts, uint32_t base, uint64_t separators);

/* The one splitter, built over each target's two primitives. */
ALWAYS_INLINE void split_run(Str text, char separator, uint32_t *starts, size_t wanted,
                             Records *records, ScanByte *scan, NoteStarts *note)
{
    Boundary now = records->boundaries[0] = (Boundary){0};
    size_t count = 0, at = 0;
    starts[0] = 0;
    while (at < text.n && count < wanted && now.end < COLUMN_LIMIT) {
        const char *chunk = text.p + at;
        const uint64_t valid = scan_first(text.n - at), quotes = scan(chunk, '"') & valid;
        const uint64_t unquoted = (quotes - 1) & ~quotes & valid;
        const uint64_t line_ends = scan(chunk, '\n') & unquoted;
        const uint64_t ends = (scan(chunk, separator) & unquoted) | line_ends;
        count += note_boundaries(records->boundaries + count + 1, now, ends, line_ends);
        now.end += (uint32_t)note(starts + now.end + 1, (uint32_t)at + 1, ends);
        if (!quotes) {
            at += SCAN_WIDTH;
            continue;
        }
        at += scan_lowest(quotes) + 1;
        if (count < wanted && only_spaces(text.p, starts[now.end], at - 1))
            at = skip_quoted(text, at, &now);
    }
    records->count = count ? count : 1;
    records->terminated = count > 0;
    records->open_quote = !count && at == SIZE_MAX;
    if (!count) {
        starts[++now.end] = (uint32_t)text.n + 1;
        records->boundaries[1] = now;
    }
}

static void split_run_anywhere(Str text, char separator, uint32_t *starts, size_t wanted,
                               Records *records)
{
    split_run(text, separator, starts, wanted, records, scan_byte, note_starts);
}

#if defined(__x86_64__) && (__GNUC__ >= 9 || __clang_major__ >= 9)
#include <immintrin.h>
#define WITH_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define WITH_VBMI2 __attribute__((target("avx512bw,avx512vbmi2,bmi,bmi2,popcnt")))

WITH_AVX2 static inline uint64_t scan_byte_avx2(const char *p, char c)
{
    const __m256i *halves = (const void *)p, wanted = _mm256_set1_epi8(c);
    const int low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves), wanted));
    const int high =
        _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves + 1), wanted));
    return (uint32_t)low | (uint64_t)(uint32_t)high << 32;
}

WITH_AVX2 static void split_run_avx2(Str text, char separator, uint32_t *starts, size_t wanted,
                                     Records *records)
{
    split_run(text, separator, starts, wanted, records, scan_byte_avx2, note_starts);
}

WITH_VBMI2 static inline uint64_t scan_byte_vbmi2(const char *p, char c)
{
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(p), _mm512_set1_epi8(c));
}

/* Packs the offsets of the set bits together, and widens them 32 at a time. */
WITH_VBMI2 static inline size_t note_starts_vbmi2(uint32_t *starts, uint32_t base,
                                                  uint64_t separators)
{
    const __m512i offsets = _mm512_set_epi64(
        0x3F3E3D3C3B3A3938, 0x3736353433323130, 0x2F2E2D2C2B2A2928, 0x2726252423222120,
        0x1F1E1D1C1B1A1918, 0x1716151413121110, 0x0F0E0D0C0B0A0908, 0x0706050403020100);
    const __m512i bases = _mm512_set1_epi32((int)base);
    const size_t count = scan_count(separators);
    __m512i packed = _mm512_maskz_compress_epi8(separators, offsets);
    size_t done = 0;
    do {
#pragma GCC unroll 2
        for (size_t i = 0; i < 2; i++, done += 16) {
            const __m512i wide = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed));
            _mm512_storeu_si512(starts + done, _mm512_add_epi32(wide, bases));
            packed = _mm512_alignr_epi32(packed, packed, 4);
        }
    } while (done < count);
    return count;
}

WITH_VBMI2 static void split_run_vbmi2(Str text, char separator, uint32_t *starts, size_t wanted,
                                       Records *records)
{
    split_run(text, separator, starts, wanted, records, scan_byte_vbmi2, note_starts_vbmi2);
}
#endif

void csv_split_run(Str text, char separator, uint32_t *starts, size_t wanted, Records *records)
{
#ifdef WITH_VBMI2
    if (__builtin_cpu_supports("avx512vbmi2")) {
        split_run_vbmi2(text, separator, starts, wanted, records);
        return;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        split_run_avx2(text, separator, starts, wanted, records);
        return;
    }
#endif
    split_run_anywhere(text, separator, starts, wanted, records);
}

Record csv_split(Str text, char separator, uint32_t *starts)
{
    Records records;
    csv_split_run(text, separator, starts, 1, &records);
    return csv_record(&records, starts, 0);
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

size_t markdown_split(char *line, size_t size, uint32_t *starts)
{
    size_t cells = 0;
    uint32_t used = starts[0] = 0;
    for (Str rest = str_from((Str){line, size}, 1); rest.n && cells < COLUMN_LIMIT;) {
        const bool escaped = rest.n > 1 && *rest.p == '\\' && ispunct((unsigned char)rest.p[1]);
        const size_t length = str_starts(rest, "&amp;") ? 5 : str_starts(rest, "&lt;") ? 4 : 1;
        line[used++] = (char)(length == 4 ? '<' : rest.p[escaped]);
        if (line[used - 1] == '|' && !escaped)
            starts[++cells] = used;
        rest = str_from(rest, length + escaped);
    }
    starts[++cells] = used + 1;
    for (size_t i = 0; i < cells; i++) {
        const Str cell = str_trim(csv_raw(line, starts, i));
        char *const first = line + (cell.p - line);
        if (cell.n > 4 && str_starts(cell, "**") && str_ends(cell, "**"))
            first[0] = first[1] = first[cell.n - 2] = first[cell.n - 1] = ' ';
    }
    return cells;
}

bool is_rule_line(Str line)
{
    size_t dashes = 0;
    line = str_trim(line);
    for (size_t i = 0; i < line.n; i++) {
        if (!line.p[i] || !strchr("-=+:| ", line.p[i]))
            return false;
        dashes += line.p[i] == '-' || line.p[i] == '=';
    }
    return dashes >= 2;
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
