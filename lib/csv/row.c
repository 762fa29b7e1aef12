#include "lib/csv/row.h"

#include <math.h>

CellState row_reject(const Row *row, int column, const char *problem)
{
    const Str cell = str_excerpt(row_text(row, column));
    row_fail(row, "%.*s is '%.*s', %s", STR_ARG(row->header->titles[column]), STR_ARG(cell),
             problem);
    return CELL_BAD;
}

CellState row_respell(const Row *row, int column, Str cell, bool whole, Figure *plain)
{
    Spelling spelling = number_respell(cell, row->header->marks, plain);
    /* "1.000" may still be a count of one, unless a comma in a comma-separated file says not. */
    if (spelling == SPELT_AMBIGUOUS && whole &&
        (!str_ends(cell, "000") || row->header->separator == ','))
        spelling = number_respell(cell, (Marks){READS_THOUSANDS, READS_THOUSANDS}, plain);
    if (spelling == SPELT_AMBIGUOUS)
        return row_reject(
            row, column,
            "which is ambiguous: the mark could be a decimal or a thousands separator; save the "
            "table with decimal points and no thousands separators");
    if (spelling == SPELT_TEXT)
        return row_reject(row, column, "which is not a number");
    return spelling == SPELT_NUMBER ? CELL_FILLED : CELL_MISSING;
}

static CellState respell_and_parse(const Row *row, int column, bool whole, Decimal *value)
{
    Figure plain;
    const CellState state = row_respell(row, column, row_text(row, column), whole, &plain);
    return state == CELL_FILLED && !decimal_parse(figure_str(&plain), value) ? CELL_BAD : state;
}

CellState row_decimal_respelt(const Row *row, int column, Decimal *value)
{
    return respell_and_parse(row, column, false, value);
}

CellState row_figure(const Row *row, int column, Figure *spare, Str *text)
{
    Decimal value;
    *text = row_text(row, column);
    if (!text->n)
        return CELL_MISSING;
    if (decimal_parse(*text, &value) && row_reads_plainly(row, value))
        return CELL_FILLED;
    const CellState state = row_respell(row, column, *text, false, spare);
    *text = state == CELL_FILLED ? figure_str(spare) : STR("");
    return state;
}

CellState row_double(const Row *row, int column, double *value)
{
    Decimal decimal;
    const CellState state = row_decimal(row, column, &decimal);
    *value = state == CELL_FILLED ? decimal_double(decimal) : NAN;
    return state;
}

CellState row_scaled(const Row *row, int column, int places, Wide *value)
{
    Decimal decimal;
    const CellState state = row_decimal(row, column, &decimal);
    *value = 0;
    if (state == CELL_FILLED && !decimal_scale(decimal, places, value))
        return row_reject(row, column, "which is too large");
    return state;
}

ALWAYS_INLINE CellState read_whole(const Row *row, int column, Wide *value)
{
    const Str cell = row_text(row, column);
    Decimal decimal;
    *value = 0;
    if (!cell.n)
        return CELL_MISSING;
    if (!cell_parse(cell, &decimal) || !row_reads_plainly(row, decimal)) {
        Decimal respelt;
        const CellState state = respell_and_parse(row, column, true, &respelt);
        if (state != CELL_FILLED)
            return state;
        decimal = respelt;
    }
    *value = decimal.digits;
    if (decimal.exponent && !decimal_whole(decimal, value))
        return row_reject(row, column,
                          decimal.exponent > 0 ? "which is too large"
                                               : "which is not a whole number");
    return CELL_FILLED;
}

CellState row_int64(const Row *row, int column, int64_t *value)
{
    Wide whole;
    const CellState state = read_whole(row, column, &whole);
    *value = (int64_t)whole;
    return state == CELL_FILLED && whole != *value ? row_reject(row, column, "which is too large")
                                                   : state;
}

CellState row_count_respelt(const Row *row, int column, Wide *value)
{
    const CellState state = read_whole(row, column, value);
    return state == CELL_FILLED && *value < 0
               ? row_reject(row, column, "but a count cannot be negative")
               : state;
}
