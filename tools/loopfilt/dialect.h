/* Dialect: how one profiler names its columns and spells its cells. Each file in formats/ that
 * reads a table describes it so, and convert.c does the rest. */
#ifndef LOOPFILT_DIALECT_H
#define LOOPFILT_DIALECT_H

#include "lib/csv/row.h"
#include "lib/tables/loops.h"

/* What is read from a row: the columns of the loops table, and three more. */
enum { FIELD_ADVICE = LOOP_COLUMNS, FIELD_LOCATION, FIELD_EXTRA, FIELD_COUNT, FIELD_OTHER = -1 };

typedef struct {
    const char *title; /* in any letter case; a '*' stands for the name of a run */
    int field;         /* a LoopColumn or one of the above */
    const char *name;  /* if not NULL, the cell is also passed on under this name */
} Alias;

/* A row's text fields. They point into the row. */
typedef struct {
    Str *cell; /* by LoopColumn */
    Str location;
} LoopText;

typedef struct {
    const char *name;                        /* for messages */
    bool (*is_header)(const Header *header); /* NULL if the format is not a delimited table */
    /* Of two aliases for one field, the first wins. NULL: the names are our own. */
    const Alias *aliases;
    size_t alias_count;
    /* The rest may be NULL. */
    bool (*is_furniture)(const Header *header, Str line);
    /* Takes the texts apart. False to leave out a row that is not a loop of its own. */
    bool (*tidy)(LoopText *loop);
    /* The number within a cell that is not plainly one. */
    Str (*bare_figure)(Str cell);
    bool figures_everywhere; /* it also serves for the columns that are passed on */
} Dialect;

#define ALIASES(array) .aliases = (array), .alias_count = COUNT_OF(array)

#endif
