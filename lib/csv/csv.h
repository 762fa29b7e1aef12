/* The syntax of delimited text: splitting a record into cells, and writing one as RFC 4180 CSV.
 * A quote opens a cell only at its start; elsewhere it is text. */
#ifndef LIB_CSV_CSV_H
#define LIB_CSV_CSV_H

#include "lib/base/buf.h"

enum {
    COLUMN_LIMIT = 4096,
    CSV_STARTS = COLUMN_LIMIT + 2 * SCAN_WIDTH, /* the room that csv_split() needs */
};

typedef struct {
    size_t size;     /* bytes, with the line end */
    size_t cells;    /* past COLUMN_LIMIT, splitting stopped there */
    size_t lines;    /* more than one where quoted cells hold line ends */
    bool terminated; /* it ended with a line end, not with the text */
    bool open_quote; /* the text ended inside a quoted cell */
    bool doubled;    /* some cell holds "": call csv_undouble() before reading it */
} Record;

/* Splits the first record of `text`, which needs a scan's slack (see scan.h). Cell i runs from
 * starts[i] to just before starts[i + 1] - 1. */
Record csv_split(Str text, char separator, uint32_t *starts);
/* Many records at once, which is faster than one by one. */
enum { RUN_RECORDS = 128 };

/* The end of a record: its index in `starts`, and counts since the start of the text. */
typedef struct {
    uint32_t end, quoted_lines, doubled_quotes;
} Boundary;

typedef struct {
    size_t count;
    Boundary boundaries[RUN_RECORDS + SCAN_WIDTH + 2]; /* record i lies between i and i + 1 */
    bool terminated, open_quote;                       /* of the last record */
} Records;

/* Splits at least one record, and about `wanted` (up to RUN_RECORDS) if they fit the room. Only a
 * first record can be unterminated. All starts count from the start of `text`. */
void csv_split_run(Str text, char separator, uint32_t *starts, size_t wanted, Records *records);

static inline Record csv_record(const Records *records, const uint32_t *starts, size_t i)
{
    const Boundary from = records->boundaries[i], to = records->boundaries[i + 1];
    return (Record){
        .size = starts[to.end] - starts[from.end] - !records->terminated,
        .cells = to.end - from.end,
        .lines = to.quoted_lines - from.quoted_lines + 1,
        .terminated = records->terminated,
        .open_quote = records->open_quote,
        .doubled = to.doubled_quotes != from.doubled_quotes,
    };
}

/* Splits a row of a Markdown table, which starts with a bar and has no line end, and takes its
 * escapes and its bold type off in place. Returns its cells, with an empty one after a closing bar.
 */
size_t markdown_split(char *line, size_t size, uint32_t *starts);
/* Whether `line` only draws a line, as "|---|:--:|" and "=====" do. */
bool is_rule_line(Str line);

/* Turns "" into " within the quoted cells of a record, in place. */
void csv_undouble(char *text, const uint32_t *starts, size_t cells);

/* Cell i as it stands. */
static inline Str csv_raw(const char *text, const uint32_t *starts, size_t i)
{
    return (Str){text + starts[i], starts[i + 1] - starts[i] - 1};
}

/* Whether csv_unwrap() could change this cell, or it could begin with an apostrophe. */
static inline bool csv_wrapped(Str raw)
{
    return raw.n && ((unsigned char)raw.p[0] <= '\'' || (unsigned char)raw.p[raw.n - 1] <= ' ');
}

/* Without its padding and its quotes. */
static inline Str csv_unwrap(Str raw)
{
    const Str cell = str_trim(raw);
    return cell.n >= 2 && cell.p[0] == '"' && cell.p[cell.n - 1] == '"'
               ? (Str){cell.p + 1, cell.n - 2}
               : cell;
}

/* How many of the first `cells` are left when the empty ones at the end are dropped. */
static inline size_t csv_filled_cells(const char *text, const uint32_t *starts, size_t cells)
{
    while (cells && !csv_unwrap(csv_raw(text, starts, cells - 1)).n)
        cells--;
    return cells;
}

/* Appends one record and its line end. A text cell that a spreadsheet would run as a formula, or
 * that begins with an apostrophe, gets an apostrophe in front. */
void csv_write(Buf *out, const Str *cells, size_t count);

#endif
