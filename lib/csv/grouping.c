#include "lib/csv/grouping.h"

#include "lib/base/short_figure.h"

Grouping grouping_of(const char *columns)
{
    Grouping grouping;
    grouping.columns = wanted_list(str_of(columns), "--by", &grouping.count);
    for (size_t i = 0; i < grouping.count; i++)
        grouping.columns[i].found = true;
    return grouping;
}

bool grouping_check(const Grouping *grouping, Names seen)
{
    bool ok = true;
    for (size_t i = 0; i < grouping->count; i++)
        ok &= wanted_check(&grouping->columns[i], seen);
    return ok;
}

void grouping_free(Grouping *grouping)
{
    free(grouping->columns);
}

KeyColumns grouping_bind(const Grouping *grouping, Header *header)
{
    KeyColumn *columns = arena_allocate(&header->memory, grouping->count * sizeof *columns);
    for (size_t i = 0; i < grouping->count; i++) {
        const Place place = place_of(&grouping->columns[i], header->names);
        columns[i] = (KeyColumn){place, !place.in_extra && !column_is_text(place.wanted->name),
                                 NO_COLUMN, STR(""), NULL};
    }
    return (KeyColumns){columns, grouping->count};
}

/* "1,024" and "1024" are one group. The result may lie in `plain`. */
static inline Str plain_number(const Row *row, Str cell, Figure *plain)
{
    uint64_t digits;
    unsigned places;
    if (!is_digit(*cell.p) || (short_figure(cell, &digits, &places) && !places))
        return cell;
    Decimal value;
    if (decimal_parse(cell, &value) && row_reads_plainly(row, value))
        return cell;
    return number_respell(cell, row->header->marks, plain) == SPELT_NUMBER ? figure_str(plain)
                                                                           : cell;
}

ALWAYS_INLINE void add_row_key(Buf *key, KeyColumns columns, const Row *row, Buf *scratch)
{
    for (size_t i = 0; i < columns.count; i++) {
        const KeyColumn *column = &columns.columns[i];
        Str cell = place_value(column->place, row_text(row, column->place.index), scratch);
        Figure plain;
        if (column->spell)
            cell = column->spell(row, cell, scratch);
        else if (!cell.n)
            cell =
                column->fallback == NO_COLUMN ? column->otherwise : row_text(row, column->fallback);
        else if (column->numeric)
            cell = plain_number(row, cell, &plain);
        key_add(key, cell);
    }
}

void key_of_row(Buf *key, KeyColumns columns, const Row *row, Buf *scratch)
{
    add_row_key(key, columns, row, scratch);
}

void groups_of_rows(Groups *groups, KeyColumns columns, const Row *rows, size_t count,
                    uint32_t *ids)
{
    Buf *batch = &groups->batch;
    size_t ends[ROW_BATCH + 1] = {0};
    Str keys[ROW_BATCH];
    batch->n = 0;
    for (size_t i = 0; i < count; i++) {
        add_row_key(batch, columns, &rows[i], &groups->scratch);
        ends[i + 1] = batch->n;
    }
    for (size_t i = 0; i < count; i++)
        keys[i] = (Str){buf_str(batch).p + ends[i], ends[i + 1] - ends[i]};
    groups_ids(groups, keys, count, ids);
}
