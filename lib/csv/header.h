/* Header: the columns of a delimited table, and the dialect in which it was saved. */
#ifndef LIB_CSV_HEADER_H
#define LIB_CSV_HEADER_H

#include "lib/base/memory.h"
#include "lib/base/spelling.h"
#include "lib/csv/vocabulary.h"

typedef struct {
    const char *source;
    uint64_t line;
    size_t number;     /* how many headers were bound before it in its input */
    Str text;          /* the line as it stands, without its LF */
    Names names;       /* snake_case and distinct: column_3 if unnamed, us_2 for a second "us" */
    const Str *titles; /* the same columns as the file spells them */
    const TableKind *kind;
    char separator;
    bool trailing_separator;
    bool markdown; /* its lines start with a bar */
    Marks marks;
    uint64_t unended_line; /* the input's last row, if it has no line end and so may be cut */
    /* A reader's bind() may change these. */
    bool one_line_rows; /* its producer quotes no line end, so one is other output in the row */
    bool guarded;       /* take one apostrophe off a cell; true for our own kinds */
    size_t least_cells; /* shorter rows are ragged, longer ones are padded; at first, all */
    void *binding;
    Arena memory;
} Header;

/* Splits `line` at `separator`. False if it cannot be a header; else call header_free(). */
bool header_parse(Header *header, Str line, char separator);
void header_free(Header *header);

#define SEPARATORS "\t;,|" /* of equally common ones, the first wins */

/* The separators that `line` holds, commonest first, as a string. */
typedef struct {
    char each[sizeof SEPARATORS];
} Separators;
Separators separators_in(Str line);

/* Sets `marks` from the first rows of `body`, which needs a scan's slack. */
void header_settle_marks(Header *header, Str body);

#endif
