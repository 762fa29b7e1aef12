/* What --tag, --where, --sort and --columns do to one row. For writer.c only. */
#ifndef LIB_CLI_SHAPING_H
#define LIB_CLI_SHAPING_H

#include "lib/cli/grid.h"
#include "lib/cli/options.h"

typedef struct {
    const Common *common;
    Names names; /* of a shaped row: the sort keys, then the columns to print */
    size_t key_count;
    SortKey *keys;
    /* The rest is private. */
    Names tagged;
    size_t given_count, tags_at;
    size_t *tag_columns;
    const Place *where_places;
    Place *places; /* of each of `names` among `tagged`; NULL if they are the same */
    Wanted *sort, *columns;
    size_t column_count;
    Arena memory;
} Shaping;

/* What one thread needs to shape rows. Start from {0}. */
typedef struct {
    Str *tagged, *shaped;
    Buf *scratch; /* one for each shaped cell */
    Buf where_scratch;
} ShapingSpace;

/* `preferred` lists columns to move to the front, or is NULL. A mistyped column that cannot be a
 * key in `extra` ends the program. */
void shaping_start(Shaping *shaping, const Common *common, Names given, const char *preferred);
/* NULL if --where drops the row. The result lasts until `space` is next used. */
const Str *shaping_apply(const Shaping *shaping, ShapingSpace *space, const Str *cells);
/* Reports the columns that were named and never seen. */
bool shaping_check(const Shaping *shaping);
void shaping_space_free(const Shaping *shaping, ShapingSpace *space);
void shaping_free(Shaping *shaping);

#endif
