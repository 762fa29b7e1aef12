/* Grouping: the columns that make the key of a row's group, as --by names them. */
#ifndef LIB_CSV_GROUPING_H
#define LIB_CSV_GROUPING_H

#include "lib/base/groups.h"
#include "lib/csv/row.h"

/* The columns that make a key. */
typedef struct {
    Wanted *columns;
    size_t count;
} Grouping;

/* From comma-separated names, which a table need not have. */
Grouping grouping_of(const char *columns);
/* Reports the columns of --by that were never seen. */
bool grouping_check(const Grouping *grouping, Names seen);
void grouping_free(Grouping *grouping);

/* Where a grouping's columns are under one header. It lives in header->memory. */
typedef struct {
    Place place;
    bool numeric;  /* may hold numbers, whose spelling must not split a group */
    int fallback;  /* a column to use where this one is empty, or NO_COLUMN */
    Str otherwise; /* with no such column, the cell to use */
    /* Optional, in place of those three: what the cell counts as. It may lie in `scratch`. */
    Str (*spell)(const Row *row, Str cell, Buf *scratch);
} KeyColumn;

typedef struct {
    KeyColumn *columns;
    size_t count;
} KeyColumns;

KeyColumns grouping_bind(const Grouping *grouping, Header *header);
/* Appends the key of one row. */
void key_of_row(Buf *key, KeyColumns columns, const Row *row, Buf *scratch);
/* The group of each of up to ROW_BATCH rows. Faster than one at a time when groups are many. */
void groups_of_rows(Groups *groups, KeyColumns columns, const Row *rows, size_t count,
                    uint32_t *ids);

#endif
