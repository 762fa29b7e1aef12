/* --where 'COL<op>VALUE'. Numbers compare as numbers, other text in natural order. = and !=
 * ignore letter case, ~ is an extended regular expression, and an empty cell is neither less nor
 * greater than anything. Conditions may be tested from several threads. */
#ifndef LIB_CSV_WHERE_H
#define LIB_CSV_WHERE_H

#include "lib/csv/row.h"

/* An extended regular expression. A bad one ends the program with a message on `option`. */
typedef struct Pattern Pattern;
Pattern *pattern_compile(const char *expression, const char *option);
/* `text` may lie in `scratch`. */
bool pattern_matches(const Pattern *pattern, Str text, Buf *scratch);
void pattern_free(Pattern *pattern);

typedef struct {
    Wanted column;
    unsigned accepts; /* a bit for each of less, equal and greater */
    Str value;
    bool numeric;
    Decimal number;
    Pattern *pattern;
} Condition;

typedef struct {
    Condition *each;
    size_t count;
} Where;

/* `text` must outlive it. Bad syntax ends the program. Add all conditions before placing any. */
void where_add(Where *where, const char *text);
void where_free(Where *where);

/* The place of each condition's column under `names`, allocated in `memory`. */
const Place *where_place(const Where *where, Names names, Arena *memory);
bool where_keeps_cells(const Where *where, const Place *places, const Str *cells, Buf *scratch);
/* CELL_FILLED to keep the row, CELL_MISSING to drop it, CELL_BAD after reporting a number that
 * cannot be read. */
CellState where_keeps_row(const Where *where, const Place *places, const Row *row, Buf *scratch);
/* After all input: reports each column that was never seen, listing `names`. */
bool where_check(const Where *where, Names names);

#endif
