/* Intake: where every reader delivers its spans. It classifies them, keeps the lanes of different
 * files apart, and fills a Trace or writes the events table. It borrows its arguments, and lasts
 * until exit.
 *
 * A reader calls intake_columns(), then intake_add() from the work stage of blocks.h and
 * intake_commit() from the commit stage. */
#ifndef SVGTRACE_EVENTS_INTAKE_H
#define SVGTRACE_EVENTS_INTAKE_H

#include "lib/io/output.h"
#include "lib/tables/events.h"
#include "tools/svgtrace/events/span.h"
#include "tools/svgtrace/events/trace.h"
#include "tools/svgtrace/settings.h"

typedef struct Intake Intake;

Intake *intake_open(const Settings *settings, Output *output);
void intake_start_file(Intake *intake, const char *source);
/* If the file was `read` to its end, reports the spans that were left out of it. */
bool intake_end_file(Intake *intake, bool read);
/* Ends the table, or gives the events to draw. */
Trace *intake_finish(Intake *intake);

/* The Trace so far. Its last file is the one being read, and that file's lanes are its last. */
Trace *intake_trace(Intake *intake);
/* Announces the columns to pass on, as columns_bind() leaves them. The result lies in `memory`. It
 * is NULL if nothing needs the other cells. */
const PassedColumns *intake_columns(Intake *intake, Names names, Arena *memory);
/* For a format that names its lanes and its clock only at the end. A Span's lane is then a key.
 * When the file has been read, rename its lanes in the Trace, and set its clock_ns. */
void intake_defer(Intake *intake);

/* Copies what it needs. */
void intake_add(Intake *intake, size_t worker, const Span *span);
/* Where a worker counts the bad events that it meets. */
LeftOut *intake_left_out(Intake *intake, size_t worker);
/* Reports a trace with too many lanes. */
bool intake_commit(Intake *intake, size_t worker);

#endif
