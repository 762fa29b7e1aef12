#include "lib/tables/totals.h"

static bool is_any_of(Str cell, const Str *words, size_t count)
{
    cell.n -= str_ends(cell, ":");
    for (size_t i = 0; i < count; i++)
        if (cell.n == words[i].n && str_equal_fold(cell, words[i]))
            return true;
    return false;
}

static bool says_total(Str cell)
{
    static const Str words[] = {STR_INIT("total"), STR_INIT("totals"), STR_INIT("subtotal"),
                                STR_INIT("grand total")};
    return is_any_of(cell, words, COUNT_OF(words));
}

bool is_totals_word(Str cell)
{
    static const Str words[] = {STR_INIT("sum"), STR_INIT("average"), STR_INIT("mean"),
                                STR_INIT("median")};
    return cell.n && strchr("tsgam", to_lower(*cell.p)) &&
           (says_total(cell) || is_any_of(cell, words, COUNT_OF(words)));
}

RowLabels row_labels(const TableKind *kind, Names names)
{
    Str rest = str_of(kind->labels);
    RowLabels labels = {.name = names_find(names, str_word(&rest))};
    while (rest.n && labels.other_count < MOST_LABELS) {
        const int column = names_find(names, str_word(&rest));
        if (column != NO_COLUMN)
            labels.others[labels.other_count++] = column;
    }
    /* Whatever lists loops names each: by its source, or by its id or its function. */
    labels.required = kind == &loops_table &&
                      (names_index(names, "source") != NO_COLUMN ||
                       (labels.name != NO_COLUMN && names_index(names, "loop_id") != NO_COLUMN));
    /* Each row of a summary of counters has a basis, even that of mixed shapes. */
    labels.required |= kind == &counters_summary && labels.name != NO_COLUMN;
    return labels;
}

static CellState reject_maybe_totals(const Row *row, int column)
{
    return row_reject(row, column,
                      "which may be a row of totals: delete the row, or if it is a function, add "
                      "() to its name");
}

/* For a row whose only name is such a word. */
static CellState name_or_totals(const Row *row, const RowLabels *labels, Str name)
{
    if (says_total(name))
        return CELL_MISSING;
    if (*name.p == to_lower(*name.p))
        return CELL_FILLED;
    return labels->other_count ? CELL_MISSING : reject_maybe_totals(row, labels->name);
}

/* For such a word in a table with no chief label, where any column may hold the names. Under
 * kernel,size,time_s the row `sum,64,2` is data, `Sum,,2` is totals, and `Sum,64,2` may be either.
 */
static CellState own_name_or_totals(const Row *row, int column)
{
    const Names names = row->header->names;
    const Str word = row_text(row, column);
    if (says_total(word) ||
        str_among(names.name[column], "m n k batch size threads ranks nodes date"))
        return CELL_MISSING;
    if (*word.p == to_lower(*word.p))
        return CELL_FILLED;
    for (size_t i = 0; i < names.count; i++)
        if (!row_text(row, (int)i).n)
            return CELL_MISSING;
    return reject_maybe_totals(row, column);
}

static int first_filled(const Row *row)
{
    int column = 0;
    while ((size_t)column + 1 < row->header->names.count && !row_text(row, column).n)
        column++;
    return column;
}

/* `,,90` under function,n,time_s is a sum that nobody labelled. Under function,type,time_s it may
 * be a row of a log that names no routine. */
static bool is_bare_sum(const Row *row, const RowLabels *labels, int first)
{
    int sizes = first - (labels->name != NO_COLUMN && labels->name < first);
    for (size_t i = 0; i < labels->other_count; i++)
        sizes -= labels->others[i] < first;
    return first > 1 && sizes > 0 && str_starts(row->header->names.name[first], "time_");
}

CellState row_unless_totals_by_labels(const Row *row, const RowLabels *labels)
{
    const Str name = row_text(row, labels->name);
    const int first = first_filled(row);
    const bool word_first = is_totals_word(row_text(row, first));
    if (labels->name == 0 && says_total(name))
        return CELL_MISSING;
    bool word_elsewhere = word_first && labels->name != first && labels->name != NO_COLUMN;
    for (size_t i = 0; i < labels->other_count; i++) {
        const Str cell = row_text(row, labels->others[i]);
        Decimal id;
        if (is_totals_word(cell))
            word_elsewhere = true;
        else if (cell.n && !(word_first && decimal_parse(cell, &id))) /* ids get summed too */
            return CELL_FILLED;
    }
    if (word_elsewhere)
        return CELL_MISSING;
    if (name.n)
        return name_or_totals(row, labels, name);
    if (labels->required || is_bare_sum(row, labels, first))
        return CELL_MISSING;
    return word_first ? own_name_or_totals(row, first) : CELL_FILLED;
}
