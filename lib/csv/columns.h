/* Column names: how they are spelt and found, and the `extra` column, whose cell holds late
 * columns as key=value;key=value with backslash escapes. */
#ifndef LIB_CSV_COLUMNS_H
#define LIB_CSV_COLUMNS_H

#include "lib/base/buf.h"

#include <stdatomic.h>

/* The names of a table's columns. Whoever made them owns them. */
typedef struct {
    const Str *name;
    size_t count;
} Names;

#define NAMES(array) ((Names){(array), COUNT_OF(array)})
enum { NO_COLUMN = -1 };

/* Appends `title` in snake_case: "Time w.r.t. Wall (s)" is time_w_r_t_wall_s, "transA" is trans_a,
 * "Coverage (%)" is coverage_pct. */
void snake_case(Buf *out, Str title);

/* Underscores and letter case do not count, so "LoopID" and "LOOP_ID" both are loop_id. An exact
 * match wins. */
int names_find(Names names, Str name);
static inline int names_index(Names names, const char *name)
{
    return names_find(names, str_of(name));
}
/* The first of the space-separated `choices` that is there, or NO_COLUMN. */
int names_any(Names names, const char *choices);

void extra_add(Buf *extra, Str key, Str value);
/* Takes the next pair off `*extra`. Both stay escaped: see extra_unescape(). */
bool extra_next(Str *extra, Str *key, Str *value);
/* The result may lie in `scratch`, until its next use. */
Str extra_unescape(Str escaped, Buf *scratch);
/* False if there is no such key. The value may lie in `scratch`, until its next use. */
bool extra_find(Str extra, Str key, Buf *scratch, Str *value);

/* A column that the user named. It may be a key in `extra`, so only the end of the input can show
 * that it was mistyped: `found` then is still false. */
typedef struct {
    Str name;
    const char *option;
    atomic_bool found;
} Wanted;

/* Where a Wanted is under one header. */
typedef struct {
    Wanted *wanted;
    int index; /* of the column, or of `extra`, or NO_COLUMN */
    bool in_extra;
} Place;

Place place_of(Wanted *wanted, Names names);
Str place_in_extra(Place place, Str extra, Buf *scratch);

/* The value, given the cell at place.index (empty for NO_COLUMN). It may lie in `scratch`. */
static inline Str place_value(Place place, Str cell, Buf *scratch)
{
    return place.in_extra ? place_in_extra(place, cell, scratch) : cell;
}

/* True if it was found. If not, reports it and lists `names`. */
bool wanted_check(const Wanted *wanted, Names names);
/* Splits "a,b,c" into a new array, which the caller frees. The names point into `list`. */
Wanted *wanted_list(Str list, const char *option, size_t *count);

#endif
