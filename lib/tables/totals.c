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
    static const Str words[] = {STR_INIT("sum"), STR_INIT("average"), STR_INIT("mean")};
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

/* For a row whose only name is such a word. */
static CellState name_or_totals(const Row *row, const RowLabels *labels, Str name)
{
    if (says_total(name))
        return CELL_MISSING;
    if (*name.p == to_lower(*name.p))
        return CELL_FILLED;
    return labels->other_count ? CELL_MISSING
                               : row_reject(row, labels->name,
                                            "which may be a row of totals: delete the row, or if "
                                            "it is a function, add () to its name");
}

CellState row_unless_totals_by_labels(const Row *row, const RowLabels *labels)
{
    const Str name = row_text(row, labels->name);
    const bool word_first = is_totals_word(row_text(row, 0));
    if (labels->name == 0 && says_total(name))
        return CELL_MISSING;
    bool word_elsewhere = word_first && labels->name != 0;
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
    return labels->required ? CELL_MISSING : CELL_FILLED;
}
