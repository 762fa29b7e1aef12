/* Own columns: those of a results table that flopsum does not know. Each may be a parameter of the
 * problem (block_size), a tag (build) or a measurement (energy), and only its values tell which.
 *
 * A case's key holds them all as one trait, of cells that are in turn a name and a value. */
#ifndef LIB_TABLES_OWN_H
#define LIB_TABLES_OWN_H

#include "lib/tables/cases.h"

/* Start from {0}. */
typedef struct {
    Interner counted; /* the parameters, in order of name */
    Interner pooled;  /* the others, if they differ among rows that are otherwise one case */
    /* The rest is private. */
    Str *values;
    Buf text;
} OwnColumns;

/* Finds the parameters. `old_side` may be NULL. */
void own_choose(OwnColumns *own, const Cases *new_side, const Cases *old_side);
/* Makes the trait a cell for each of `counted`, and no names. That lasts until the next call. */
void own_keep_counted(OwnColumns *own, CaseKey *parts);
void own_free(OwnColumns *own);

#endif
