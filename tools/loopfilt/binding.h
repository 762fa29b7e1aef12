/* Binding: which column of one header holds which field, for each of the runs that it names. */
#ifndef LOOPFILT_BINDING_H
#define LOOPFILT_BINDING_H

#include "lib/tables/totals.h"
#include "tools/loopfilt/dialect.h"

enum { RUN_LIMIT = 256 };

/* A column that is passed on as it is. */
typedef struct {
    int column;
    Str name;
    int slot; /* its place in the output, or NO_COLUMN for `extra`; layout.c sets it */
} Other;

/* With the location, the fields that name a loop. */
static const LoopColumn name_fields[] = {LOOP_ID, LOOP_MODULE, LOOP_FILE, LOOP_FUNCTION,
                                         LOOP_LEVEL};

typedef struct {
    Str name; /* empty if the header names no run */
    int column[FIELD_COUNT];
    int names_end; /* one past the last column that names the loop */
    RowLabels labels;
    Other *others;
    size_t other_count;
} RunColumns;

/* The start of a row, as far as it holds names. */
static inline Str names_span(const RunColumns *run, const Row *row)
{
    return (Str){row->text + row->starts[0], row->starts[run->names_end] - row->starts[0]};
}

/* All of it lies in the header's memory. */
typedef struct {
    const Dialect *dialect;
    RunColumns *runs;
    size_t run_count;
} Binding;

/* Reports a header with more than RUN_LIMIT runs. */
bool binding_make(Binding *binding, const Dialect *dialect, Header *header);

/* How many of the header's columns the dialect has an alias for. */
size_t known_columns(const Dialect *dialect, const Header *header);

static inline bool has_column(const Header *header, const char *name)
{
    return names_index(header->names, name) != NO_COLUMN;
}

#endif
