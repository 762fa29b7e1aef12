/* Mapping: which slot of the sheet each column of one input header fills. */
#ifndef CSVNORM_MAPPING_H
#define CSVNORM_MAPPING_H

#include "tools/csvnorm/sheet.h"

/* Renames a column, unless another has that name already. With no `to`, the mapping leaves the
 * column to the format. A list ends with {NULL}. */
typedef struct {
    const char *from, *to;
} Alias;

typedef struct {
    int column;
    bool is_scalar;
    Slot slot;
} Field;

typedef struct {
    Field *fields;
    size_t count;
    RowLabels labels;
    bool respell; /* even a bare cell may be a number in another spelling */
} Mapping;

/* The columns' names after `aliases`, which may be NULL. A format may then change them, and an
 * empty name leaves its column out. Both results live in header->memory. */
Str *mapping_names(Header *header, const Alias *aliases);
Mapping mapping_make(Sheet *sheet, Header *header, const Str *names);

/* Reports a cell that its slot cannot take. */
bool mapping_fill(const Mapping *mapping, Draft *draft, const Row *row);
/* One cell of a column that was left out, as C spells it if it is a number. It may lie in
 * `spare`. Reports an ambiguous one. */
bool plain_cell(const Row *row, int column, Figure *spare, Str *text);
/* draft_set_scaled() on such a cell. */
bool mapping_fill_scaled(Draft *draft, const Row *row, int column, ResultColumn to, int shift,
                         double factor);

#endif
