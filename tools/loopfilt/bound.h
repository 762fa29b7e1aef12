/* BoundTable: which column of one header holds which field, for each of the runs that it names. */
#ifndef LOOPFILT_BOUND_H
#define LOOPFILT_BOUND_H

#include "lib/cli/output_row.h"
#include "lib/tables/totals.h"
#include "tools/loopfilt/format.h"

enum { RUN_LIMIT = 256 };

/* With the location, the fields that name a loop. */
static const LoopColumn name_fields[] = {LOOP_ID, LOOP_MODULE, LOOP_FILE, LOOP_FUNCTION,
                                         LOOP_LEVEL};

typedef struct {
    Str name; /* empty if the header names no run */
    int column[FIELD_COUNT];
    int names_end; /* one past the last column that names the loop */
    RowLabels labels;
    PassedColumns passed;
} RunColumns;

/* The start of a row, as far as it holds names. */
static inline Str names_span(const RunColumns *run, const Row *row)
{
    return (Str){row->text + row->starts[0], row->starts[run->names_end] - row->starts[0]};
}

/* All of it lies in the header's memory. */
typedef struct {
    const ProfileFormat *format;
    RunColumns *runs;
    size_t run_count;
    Str profile; /* see profile_name() */
} BoundTable;

/* The columns that fill no field get slots in `output`. Reports more than RUN_LIMIT runs. */
bool table_bind(BoundTable *table, const ProfileFormat *format, Header *header,
                OutputColumns *output);

#endif
