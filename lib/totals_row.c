#include "lib/totals_row.h"

static bool is_any_of(Str cell, const Str *labels, size_t count)
{
    cell.n -= str_ends(cell, ":");
    for (size_t i = 0; i < count; i++)
        if (cell.n == labels[i].n && str_equal_fold(cell, labels[i]))
            return true;
    return false;
}

static bool says_total(Str cell)
{
    static const Str labels[] = {STR_INIT("total"), STR_INIT("totals"), STR_INIT("subtotal"),
                                 STR_INIT("grand total")};
    return is_any_of(cell, labels, COUNT_OF(labels));
}

bool is_totals_label(Str cell)
{
    static const Str labels[] = {STR_INIT("sum"), STR_INIT("average"), STR_INIT("mean")};
    return cell.n && cell.n <= LONGEST_TOTALS_LABEL && is_letter(*cell.p) &&
           (says_total(cell) || is_any_of(cell, labels, COUNT_OF(labels)));
}

/* Functions are called sum and total too. */
static CellState function_or_totals(const Row *row, int column)
{
    const Str name = row_text(row, column);
    if (*name.p == to_lower(*name.p))
        return CELL_FILLED;
    return says_total(name) ? CELL_MISSING
                            : row_reject(row, column,
                                         "which may be a row of totals: delete the row, or if it "
                                         "is a function, add () to its name");
}

/* Where a table names no loop at all, or is a summary, a row with no names is data. */
static bool names_every_loop(const Row *row, const int *column)
{
    return row->header->kind != TABLE_LOOP_SUMMARY &&
           (column[LOOP_SOURCE] != NO_COLUMN ||
            (column[LOOP_ID] != NO_COLUMN && column[LOOP_FUNCTION] != NO_COLUMN));
}

CellState loop_or_totals_by_names(const Row *row, const int *column, int location)
{
    const int function = column[LOOP_FUNCTION];
    const int names[] = {
        column[LOOP_SOURCE], function,          location,          column[LOOP_RUN],
        column[LOOP_MODULE], column[LOOP_FILE], column[LOOP_LEVEL]};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Str name = row_text(row, names[i]);
        if (name.n && !is_totals_label(name))
            return CELL_FILLED;
    }
    /* Under a label in the first column, the ids may have been summed with the rest. */
    const bool labelled_first = function != 0 && is_totals_label(row_text(row, 0));
    const Str id = row_text(row, column[LOOP_ID]);
    if (labelled_first || is_totals_label(id))
        return CELL_MISSING;
    if (id.n)
        return CELL_FILLED;
    if (row_text(row, function).n)
        return function_or_totals(row, function);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (row_text(row, names[i]).n)
            return CELL_MISSING;
    return names_every_loop(row, column) ? CELL_MISSING : CELL_FILLED;
}
