/* Matrix Market's coordinate format: a banner, comments, a line of sizes, then one entry a line.
 * Entries may come in any order, and those that repeat are added. */
#include "tools/kbench/matrix.h"

#include "lib/base/memory.h"
#include "lib/base/message.h"
#include "lib/base/number.h"

#include <inttypes.h>

typedef struct {
    int32_t row, column;
    double value;
} Entry;

typedef struct {
    Input *input;
    bool pattern;
    int mirror; /* the sign of each entry's image across the diagonal, or 0 */
    int64_t rows, columns, listed;
    Entry *entries;
    size_t count, capacity;
    Buf scratch;
} Reader;

#define reject(reader, ...) fail_at((reader)->input->name, (reader)->input->line, __VA_ARGS__)

static bool next_line(Reader *reader, Str *line, bool comments_count)
{
    while (input_line(reader->input, line)) {
        *line = str_trim(*line);
        if (line->n && (comments_count || line->p[0] != '%'))
            return true;
    }
    return false;
}

static bool ended_early(const Reader *reader, const char *before)
{
    return !reader->input->failed &&
           reject(reader, "the file ends before %s; is it cut off?", before);
}

static bool read_banner(Reader *reader)
{
    Str line;
    if (!next_line(reader, &line, true))
        return ended_early(reader, "the %%MatrixMarket banner");
    while (str_skip(&line, "%")) {
    }
    if (!str_is_fold(str_word(&line), "MatrixMarket") || !str_is_fold(str_word(&line), "matrix"))
        return reject(reader,
                      "not a Matrix Market file, whose first line is like '%%%%MatrixMarket "
                      "matrix coordinate real general'; unpack a .tar.gz first");
    const Str layout = str_word(&line), field = str_word(&line), symmetry = str_word(&line);
    if (!str_is_fold(layout, "coordinate"))
        return reject(reader, "the layout is '%.*s'; give a sparse matrix, in coordinate layout",
                      STR_ARG(str_excerpt(layout)));
    reader->pattern = str_is_fold(field, "pattern");
    if (!reader->pattern && !str_is_fold(field, "real") && !str_is_fold(field, "double") &&
        !str_is_fold(field, "integer"))
        return reject(reader, "the values are '%.*s'; give a real, integer or pattern matrix",
                      STR_ARG(str_excerpt(field)));
    reader->mirror = str_is_fold(symmetry, "symmetric") - str_is_fold(symmetry, "skew-symmetric");
    return reader->mirror || str_is_fold(symmetry, "general") ||
           reject(reader, "the symmetry is '%.*s'; it must be general, symmetric or skew-symmetric",
                  STR_ARG(str_excerpt(symmetry)));
}

static bool take_whole(Str *line, int64_t least, int64_t most, int64_t *value)
{
    return parse_int64(str_word(line), value) && *value >= least && *value <= most;
}

static bool read_sizes(Reader *reader, size_t budget)
{
    Str line;
    if (!next_line(reader, &line, false))
        return ended_early(reader, "the line of sizes");
    const int64_t images = reader->mirror ? 2 : 1, most = INT32_MAX / images;
    if (!take_whole(&line, 1, INT32_MAX, &reader->rows) ||
        !take_whole(&line, 1, INT32_MAX, &reader->columns) ||
        !take_whole(&line, 1, most, &reader->listed) || str_word(&line).n)
        return reject(
            reader,
            "expected 'ROWS COLUMNS ENTRIES', separated by blanks and each from 1 to %" PRId64,
            most);
    if (reader->mirror && reader->rows != reader->columns)
        return reject(reader, "a symmetric matrix must be square");
    const size_t entries = (size_t)(reader->listed * images);
    const size_t bytes =
        2 * entries * sizeof(Entry) + (size_t)(reader->rows + reader->columns) * sizeof(int32_t);
    return bytes <= budget ||
           reject(reader, "reading this matrix needs %.3g GB, and %.3g GB is available",
                  (double)bytes / 1e9, (double)budget / 1e9);
}

static void add_entry(Reader *reader, int64_t row, int64_t column, double value)
{
    RESERVE(reader->entries, reader->capacity, reader->count + 1);
    reader->entries[reader->count++] = (Entry){(int32_t)(row - 1), (int32_t)(column - 1), value};
}

/* Fortran writes a double as 1.5D+00. */
static bool take_value(Reader *reader, Str *line, double *value)
{
    const Str word = str_word(line);
    if (parse_double(word, value))
        return true;
    buf_set(&reader->scratch, word);
    for (size_t i = 0; i < word.n; i++)
        if (word.p[i] == 'D' || word.p[i] == 'd')
            reader->scratch.p[i] = 'e';
    return parse_double(buf_str(&reader->scratch), value);
}

static bool read_entry(Reader *reader, Str line)
{
    int64_t row, column;
    double value = 1;
    Str rest = line;
    if (!take_whole(&rest, 1, reader->rows, &row) ||
        !take_whole(&rest, 1, reader->columns, &column))
        return reject(reader,
                      "expected a row from 1 to %" PRId64 " and a column from 1 to %" PRId64
                      ", separated by blanks, not '%.*s'",
                      reader->rows, reader->columns, STR_ARG(str_excerpt(line)));
    if ((!reader->pattern && !take_value(reader, &rest, &value)) || str_word(&rest).n)
        return reject(reader, "expected 'ROW COLUMN%s, not '%.*s'",
                      reader->pattern ? "' in a pattern matrix" : " VALUE' with a decimal point",
                      STR_ARG(str_excerpt(line)));
    add_entry(reader, row, column, value);
    if (reader->mirror && row != column)
        add_entry(reader, column, row, reader->mirror * value);
    return true;
}

static bool read_entries(Reader *reader)
{
    Str line;
    for (int64_t i = 0; i < reader->listed; i++) {
        if (!next_line(reader, &line, false))
            return ended_early(reader, "all the entries that its line of sizes announces");
        if (!read_entry(reader, line))
            return false;
    }
    if (next_line(reader, &line, false))
        return reject(reader, "more than the %" PRId64 " entries that the line of sizes announces",
                      reader->listed);
    return !reader->input->failed;
}

/* A stable counting sort. */
static void sort_entries(Reader *reader, bool by_row)
{
    const size_t keys = (size_t)(by_row ? reader->rows : reader->columns);
    int32_t *place = allocate(keys + 1, sizeof *place);
    Entry *from = reader->entries, *to = allocate(reader->count, sizeof *to);
    for (size_t e = 0; e < reader->count; e++)
        place[(by_row ? from[e].row : from[e].column) + 1]++;
    for (size_t key = 1; key < keys; key++)
        place[key] += place[key - 1];
    for (size_t e = 0; e < reader->count; e++)
        to[place[by_row ? from[e].row : from[e].column]++] = from[e];
    free(place);
    free(from);
    reader->entries = to;
}

static Csr compress(const Reader *reader)
{
    double *value = allocate(reader->count, sizeof *value);
    const Csr csr = {(size_t)reader->rows, (size_t)reader->columns,
                     allocate((size_t)reader->rows + 1, sizeof(int32_t)),
                     allocate(reader->count, sizeof(int32_t)), value};
    size_t kept = 0;
    for (size_t e = 0; e < reader->count; e++) {
        const Entry *entry = &reader->entries[e];
        if (e == 0 || entry->row != entry[-1].row || entry->column != entry[-1].column) {
            csr.column[kept++] = entry->column;
            csr.start[entry->row + 1]++;
        }
        value[kept - 1] += entry->value;
    }
    for (size_t row = 0; row < csr.rows; row++)
        csr.start[row + 1] += csr.start[row];
    return csr;
}

bool matrix_market_read(Input *input, size_t budget, Matrix *matrix)
{
    Reader reader = {.input = input};
    const bool ok = read_banner(&reader) && read_sizes(&reader, budget) && read_entries(&reader);
    if (ok) {
        sort_entries(&reader, false);
        sort_entries(&reader, true);
        matrix->csr = compress(&reader);
        matrix->pattern = reader.pattern;
    }
    free(reader.entries);
    buf_free(&reader.scratch);
    return ok;
}
