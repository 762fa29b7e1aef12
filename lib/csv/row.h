/* Row: one record of a table, split but not parsed. Its cells point into the block being read.
 *
 * A column is an index into the row's header, or NO_COLUMN, which reads as missing. The number
 * functions accept what spelling.h does; for anything else they report the file, line and column
 * and give CELL_BAD. */
#ifndef LIB_CSV_ROW_H
#define LIB_CSV_ROW_H

#include "lib/base/message.h"
#include "lib/base/short_figure.h"
#include "lib/csv/csv.h"
#include "lib/csv/header.h"

typedef struct {
    const Header *header;
    const char *text;
    const uint32_t *starts;
    uint64_t line;
} Row;

typedef enum { CELL_BAD, CELL_MISSING, CELL_FILLED } CellState;

#define row_fail(row, ...) fail_at((row)->header->source, (row)->line, __VA_ARGS__)
#define row_cut_off(row, ...) \
    fail_as(REASON_CUT_OFF, (row)->header->source, (row)->line, __VA_ARGS__)

ALWAYS_INLINE Str row_text(const Row *row, int column)
{
    if (column == NO_COLUMN)
        return STR("");
    Str cell = csv_raw(row->text, row->starts, (size_t)column);
    if (csv_wrapped(cell)) {
        cell = csv_unwrap(cell);
        if (row->header->guarded)
            str_skip(&cell, "'");
    }
    return cell;
}

/* Respells `cell`, which stands in `column`. If `whole`, "1,234" can only be thousands. */
CellState row_respell(const Row *row, int column, Str cell, bool whole, Figure *plain);

/* Whether a cell that C would read as `value` means just that in this table. */
static inline bool row_reads_plainly(const Row *row, Decimal value)
{
    return value.exponent != -3 || row->header->marks.point == READS_DECIMAL;
}

/* decimal_parse() for a cell, which has a scan's slack. */
ALWAYS_INLINE bool cell_parse(Str cell, Decimal *value)
{
    uint64_t digits;
    unsigned places;
    if (!short_figure(cell, &digits, &places))
        return decimal_parse(cell, value);
    *value = (Decimal){digits, -(int32_t)places};
    return true;
}

CellState row_decimal_respelt(const Row *row, int column, Decimal *value);

ALWAYS_INLINE CellState row_decimal(const Row *row, int column, Decimal *value)
{
    const Str cell = row_text(row, column);
    if (!cell.n)
        return CELL_MISSING;
    if (cell_parse(cell, value) && row_reads_plainly(row, *value))
        return CELL_FILLED;
    Decimal respelt = {0};
    const CellState state = row_decimal_respelt(row, column, &respelt);
    *value = respelt;
    return state;
}

/* The number's own digits as C spells them, for copying to a table; empty if missing.
 * `*text` may lie in `spare`. */
CellState row_figure(const Row *row, int column, Figure *spare, Str *text);
/* NaN if missing. */
CellState row_double(const Row *row, int column, double *value);
/* The number x 10^places, rounded; 0 if missing. FIXED_PLACES gives a Fixed. */
CellState row_scaled(const Row *row, int column, int places, Wide *value);
/* A whole number of either sign, and one that is not negative; 0 if missing. */
CellState row_int64(const Row *row, int column, int64_t *value);
CellState row_count_respelt(const Row *row, int column, Wide *value);

ALWAYS_INLINE CellState row_count(const Row *row, int column, Wide *value)
{
    const Str raw = column == NO_COLUMN ? STR("") : csv_raw(row->text, row->starts, (size_t)column);
    uint64_t count = 0;
    if (!raw.n || short_count(raw, &count)) {
        *value = count;
        return raw.n ? CELL_FILLED : CELL_MISSING;
    }
    Wide respelt;
    const CellState state = row_count_respelt(row, column, &respelt);
    *value = respelt;
    return state;
}

/* Reports "COLUMN is 'CELL', " and then `problem`. Returns CELL_BAD. */
CellState row_reject(const Row *row, int column, const char *problem);

#endif
