/* Finds a table's columns by their names, so that a vendor's layout is data:
 *
 *   static const ColumnSpec columns[] = {
 *       {EVENT_NAME, "kernel_name", REQUIRED, NULL},
 *       {EVENT_START_NS, "begin start_timestamp", REQUIRED | TIMED, NULL},
 *       {EVENT_LANE, "gpu_id", OPTIONAL, "GPU "},
 *       {PASSED_ON, "type", OPTIONAL, "kernel_type"},
 *   };
 */
#ifndef LIB_CSV_BINDER_H
#define LIB_CSV_BINDER_H

#include "lib/csv/header.h"

enum {
    OPTIONAL = 0,
    REQUIRED = 1,
    TIMED = 2,  /* a name may end in a unit: "begin" finds begin_us and "Begin (ms)" too */
    KEPT = 4,   /* the column fills its field, and is passed on as well */
    SHARED = 8, /* the same under its own name, which leaves `text` to the caller */
};
/* In place of a field: the column is only given another name; or it is left out. */
enum { PASSED_ON = -1, LEFT_OUT = -2 };

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that reads best
typedef struct {
    int field;         /* the caller's. Of two specs for one field, the first that is found wins */
    const char *names; /* snake_case and space-separated. The first that is there wins */
    unsigned flags;
    /* Under PASSED_ON and KEPT, the name to pass the column on under. Otherwise the caller's, such
     * as a word to put before the cell. May be NULL. */
    const char *text;
} ColumnSpec;

typedef struct {
    const ColumnSpec *each;
    size_t count;
} ColumnSpecs;

// clang-format off
#define COLUMN_SPECS(array) {(array), COUNT_OF(array)}
// clang-format on

typedef struct {
    int column;       /* or NO_COLUMN */
    int places;       /* under TIMED, the unit is 10^places ns; -1 if the name gives none */
    const char *text; /* the spec's */
} BoundField;

/* How many specs find a column; 0 if a required one finds none. It serves to recognise a header. */
size_t columns_found(ColumnSpecs specs, Names names);
/* Fills `fields`, which has one item for each of the caller's. Returns the names under which the
 * columns are to be passed on, in `memory`: a column that is used up has the empty name. */
Names columns_bind(ColumnSpecs specs, Names names, BoundField *fields, size_t field_count,
                   Arena *memory);

#endif
