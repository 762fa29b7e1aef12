/* All that the layers below lib/tables ask about the field. lib/tables/kinds.c answers. */
#ifndef LIB_CSV_VOCABULARY_H
#define LIB_CSV_VOCABULARY_H

#include "lib/csv/columns.h"

typedef struct TableKind TableKind;

/* The kind of our own table that has these columns, or NULL. It is static. */
const TableKind *table_kind(Names names);
/* Whether the column of this name holds text even where a cell looks like a number. */
bool column_is_text(Str name);

#endif
