#include "tools/csvnorm/mapping.h"

#include "lib/base/short_figure.h"
#include "lib/tables/totals.h"

Str *mapping_names(Header *header, const Alias *aliases)
{
    const size_t count = header->names.count;
    Str *names = arena_allocate(&header->memory, count * sizeof *names);
    memcpy(names, header->names.name, count * sizeof *names);
    for (const Alias *alias = aliases; alias && alias->from; alias++) {
        const Names now = {names, count};
        const int column = names_index(now, alias->from);
        if (column != NO_COLUMN && (!alias->to || names_index(now, alias->to) == NO_COLUMN))
            names[column] = str_of(alias->to ? alias->to : "");
    }
    return names;
}

Mapping mapping_make(Sheet *sheet, Header *header, const Str *names)
{
    Mapping mapping = {
        .fields = arena_allocate(&header->memory, header->names.count * sizeof(Field)),
        .labels = row_labels(&results_table, (Names){names, header->names.count}),
        .respell = header->separator != ',' || header->marks.point != READS_DECIMAL,
    };
    for (size_t i = 0; i < header->names.count; i++) {
        if (!names[i].n)
            continue;
        Slot slot = sheet_slot(sheet, names[i]);
        if (slot.role == ROLE_OTHER && column_is_text(slot.name))
            slot.role = ROLE_TEXT;
        mapping.fields[mapping.count++] = (Field){
            (int)i, sheet->kind == SHEET_RESULTS && str_among(slot.name, "alpha beta"), slot};
    }
    return mapping;
}

/* Text, such as "1.2.3" or "12%", stays as it is. */
static bool respell(const Row *row, int column, bool whole, Figure *spare, Str *text)
{
    Decimal value;
    *text = str_trim(row_text(row, column));
    if (!text->n || is_letter(*text->p) ||
        (decimal_parse(*text, &value) && row_reads_plainly(row, value)))
        return true;
    const Spelling spelling = number_respell(*text, row->header->marks, spare);
    if (spelling == SPELT_TEXT || spelling == SPELT_MISSING)
        return true;
    if (spelling == SPELT_AMBIGUOUS && row_respell(row, column, *text, whole, spare) == CELL_BAD)
        return false;
    if (str_ends(*text, "%"))
        spare->text[spare->n++] = '%';
    *text = figure_str(spare);
    return true;
}

bool plain_cell(const Row *row, int column, Figure *spare, Str *text)
{
    return respell(row, column, false, spare, text);
}

/* The complex scalars '(1:0)', (1: 0) and (1,0) all become (1:0). */
static bool tidy_complex(Str cell, Figure *tidy)
{
    if (cell.n < 2 || cell.n > sizeof tidy->text || (cell.p[0] != '(' && cell.p[1] != '('))
        return false;
    tidy->n = 0;
    for (size_t i = 0; i < cell.n; i++)
        if (cell.p[i] != '\'' && cell.p[i] != ' ')
            tidy->text[tidy->n++] = (char)(cell.p[i] == ',' ? ':' : cell.p[i]);
    return true;
}

static bool fill_carefully(Draft *draft, const Row *row, const Field *field)
{
    const Role role = field->slot.role;
    Figure spare;
    Str text = row_text(row, field->column);
    if (role > ROLE_OTHER)
        text = str_trim(text);
    if (field->is_scalar && tidy_complex(text, &spare))
        return draft_put_figure(draft, field->slot, spare);
    if (role >= ROLE_OTHER && role <= ROLE_ERROR &&
        !respell(row, field->column, role == ROLE_WHOLE, &spare, &text))
        return false;
    if (text.p == spare.text ? draft_put_figure(draft, field->slot, spare)
                             : draft_put(draft, field->slot, text))
        return true;
    if (role != ROLE_EXTRA)
        row_reject(row, field->column,
                   role == ROLE_WHOLE ? "which is not a whole number" : "which is not a number");
    return false;
}

/* False if the cell needs more care. */
static inline bool fill_quickly(Draft *draft, const Row *row, const Field *field)
{
    const Role role = field->slot.role;
    Str cell = csv_raw(row->text, row->starts, (size_t)field->column);
    if (cell.n && *cell.p == ' ')
        cell = (Str){cell.p + 1, cell.n - 1};
    uint64_t digits;
    unsigned places;
    if ((role == ROLE_MEASURE || role == ROLE_WHOLE) && short_figure(cell, &digits, &places) &&
        (role == ROLE_MEASURE || (!places && cell.p[cell.n - 1] != '.'))) {
        draft->cells[field->slot.index] = cell;
        return true;
    }
    return !csv_wrapped(cell) && !(cell.n && *cell.p == '(') && role != ROLE_EXTRA &&
           draft_put(draft, field->slot, cell);
}

bool mapping_fill(const Mapping *mapping, Draft *draft, const Row *row)
{
    const Row copy = *row; /* which no store to a cell can change */
    const bool careful = mapping->respell;
    for (const Field *field = mapping->fields, *end = field + mapping->count; field < end; field++)
        if ((careful || !fill_quickly(draft, &copy, field)) && !fill_carefully(draft, row, field))
            return false;
    const CellState counts = draft->sheet->kind == SHEET_RESULTS
                                 ? row_unless_totals(row, &mapping->labels)
                                 : CELL_FILLED;
    if (counts == CELL_MISSING)
        draft->cells[RESULT_STATUS] = STR("aggregate");
    return counts != CELL_BAD;
}

bool mapping_fill_scaled(Draft *draft, const Row *row, int column, ResultColumn to, int shift,
                         double factor)
{
    Figure spare;
    Str text;
    return plain_cell(row, column, &spare, &text) &&
           draft_set_scaled(draft, to, text, shift, factor);
}
