#include "lib/cli/output_row.h"

void output_columns_start(OutputColumns *columns, Names standard)
{
    interner_free(&columns->names);
    for (size_t i = 0; i < standard.count; i++)
        intern(&columns->names, standard.name[i]);
    columns->standard = standard.count;
}

int output_columns_slot(OutputColumns *columns, Str name)
{
    const bool open = !columns->fixed && columns->names.count < COLUMN_LIMIT - 1;
    const uint32_t slot = open ? intern(&columns->names, name) : intern_find(&columns->names, name);
    return slot == NOT_INTERNED ? NO_COLUMN : (int)slot;
}

Names output_columns_fix(OutputColumns *columns, bool with_extra)
{
    if (!columns->fixed && with_extra) {
        intern(&columns->names, STR("extra"));
        columns->has_extra = true;
    }
    columns->fixed = true;
    return (Names){columns->names.keys, columns->names.count};
}

PassedColumns output_columns_pass(OutputColumns *columns, Names names, Arena *memory)
{
    PassedColumns passed = {arena_allocate(memory, names.count * sizeof *passed.each), 0,
                            NO_COLUMN};
    const Names standard = {columns->names.keys, columns->standard};
    Interner taken = {0};
    Buf name = {0};
    for (size_t i = 0; i < standard.count; i++)
        intern(&taken, standard.name[i]);
    for (size_t i = 0; i < names.count; i++) {
        if (str_is(names.name[i], "extra")) {
            passed.extra = (int)i;
        } else if (names.name[i].n) {
            buf_set(&name, names.name[i]);
            for (const size_t before = taken.count; intern(&taken, buf_str(&name)) < before;)
                buf_printf(&name, "_%zu", i + 1);
            passed.each[passed.count++] =
                (PassedColumn){(int)i, output_columns_slot(columns, buf_str(&name)),
                               arena_copy(memory, buf_str(&name))};
        }
    }
    buf_free(&name);
    interner_free(&taken);
    return passed;
}

/* Whole cache lines, so that no two threads' rows share one. */
static void *widen(void *items, size_t old_count, size_t count, size_t size)
{
    void *wider = allocate_aligned(count, size);
    if (old_count)
        memcpy(wider, items, old_count * size);
    free(items);
    return wider;
}

void output_row_start(OutputRow *row, const OutputColumns *columns, size_t first_slot)
{
    const size_t count = columns->names.count;
    if (row->capacity <= count) { /* with one to spare, for a figure on its way into `extra` */
        row->cells = widen(row->cells, row->capacity, count + 1, sizeof *row->cells);
        row->figures = widen(row->figures, row->capacity, count + 1, sizeof *row->figures);
        row->texts = widen(row->texts, row->capacity, count + 1, sizeof *row->texts);
        row->capacity = count + 1;
    }
    static const Str empty[] = {STR_INIT(""), STR_INIT(""), STR_INIT(""), STR_INIT("")};
    Str *cell = row->cells + first_slot, *const end = row->cells + count;
    for (; end - cell >= (ptrdiff_t)COUNT_OF(empty); cell += COUNT_OF(empty))
        memcpy(cell, empty, sizeof empty);
    for (; cell < end; cell++)
        *cell = *empty;
    row->columns = columns;
    row->extra.n = 0;
}

void output_row_pairs(OutputRow *row, Str pairs)
{
    const OutputColumns *columns = row->columns;
    for (Str before = pairs, key, value; extra_next(&pairs, &key, &value); before = pairs) {
        const uint32_t slot = intern_find(&columns->names, key);
        if (slot >= columns->standard && slot < columns->names.count - columns->has_extra &&
            !row->cells[slot].n) {
            row->cells[slot] = extra_unescape(value, &row->texts[slot]);
        } else {
            buf_put(&row->extra, row->extra.n ? ";" : "");
            buf_add(&row->extra, str_head(before, before.n - pairs.n - (pairs.n > 0)));
        }
    }
}

bool output_row_pass(OutputRow *row, const PassedColumns *passed, const Row *from, TidyCell *tidy,
                     const void *context)
{
    const Marks marks = from->header->marks;
    for (const PassedColumn *it = passed->each; it < passed->each + passed->count; it++) {
        Figure *spare = &row->figures[it->slot == NO_COLUMN ? row->capacity - 1 : (size_t)it->slot];
        Str cell = row_text(from, it->column);
        if (cell.n && tidy && !tidy(context, from, it->column, spare, &cell))
            return false;
        if (cell.n && !tidy && marks.comma == READS_DECIMAL &&
            number_respell(cell, marks, spare) == SPELT_NUMBER && !column_is_text(it->name))
            cell = figure_str(spare);
        output_row_put(row, it->slot, it->name, cell);
    }
    output_row_pairs(row, row_text(from, passed->extra));
    return true;
}

Str *output_row_finish(OutputRow *row)
{
    if (row->columns->has_extra)
        row->cells[row->columns->names.count - 1] = buf_str(&row->extra);
    return row->cells;
}
