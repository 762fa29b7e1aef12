/* Intake: where every reader delivers its spans. It classifies them, keeps the lanes of different
 * files apart, and fills a Trace or writes the events table. It borrows its arguments, and lasts
 * until exit.
 *
 * A reader calls intake_columns(), then intake_add() from the work stage of blocks.h and
 * intake_commit() from the commit stage. */
#ifndef SVGTRACE_EVENTS_INTAKE_H
#define SVGTRACE_EVENTS_INTAKE_H

#include "lib/cli/output_row.h"
#include "lib/cli/writer.h"
#include "lib/io/spool.h"
#include "tools/svgtrace/events/trace.h"
#include "tools/svgtrace/settings.h"

/* One event as a reader found it. Its texts are the reader's. */
typedef struct {
    Str lane, name;
    Str class;  /* empty if the input has none */
    Str detail; /* follows the name in a picture */
    int64_t start_ns, end_ns;
    bool idle; /* not work: only --all keeps it */
    /* The input's other columns, or NULL. Their cells are in `row`, or else one each in `others`.
     */
    const PassedColumns *passed;
    const Row *row;
    const Str *others;
} Span;

typedef struct {
    Trace trace; /* its last file is the one being read, and that file's lanes are its last */
    /* Rows wait for the end, if only that can tell a lane's name, a clock's offset or the first
     * start. A reader may set it, give keys as lanes, and then rename them and set clock_ns. */
    bool holds;
    /* The rest is private. */
    const Settings *settings;
    bool lists;     /* spans become rows, for a table or for --where */
    Writer *writer; /* NULL for a picture */
    OutputColumns columns;
    Names names; /* empty until they are fixed */
    Spool spool;
    struct IntakeWorker *workers;
    Interner lane_keys; /* of the current file, as is the next */
    LeftOut left_out;
} Intake;

Intake *intake_open(const Settings *settings, Output *output);
/* If the Trace's last file was `read` to its end, reports the spans that were left out of it. */
bool intake_end_file(Intake *intake, bool read);
/* Ends the table, or gives the events to draw. */
Trace *intake_finish(Intake *intake);

/* Announces the columns to pass on, as columns_bind() leaves them. The first call settles the
 * table's. The result lies in `memory`. It is NULL if nothing needs the other cells. */
const PassedColumns *intake_columns(Intake *intake, Names names, Arena *memory);
/* `index` is the worker's. Copies what it needs. */
void intake_add(Intake *intake, size_t index, const Span *span);
/* Where a worker counts the bad events that it meets. */
LeftOut *intake_left_out(Intake *intake, size_t worker);
/* Reports a trace with too many lanes. */
bool intake_commit(Intake *intake, size_t index);

static inline bool lane_is_chosen(const Settings *settings, Str name, Buf *scratch)
{
    return !settings->lanes || pattern_matches(settings->lanes, name, scratch);
}

#endif
