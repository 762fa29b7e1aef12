/* Intake: where every reader delivers its spans. It classifies them, keeps the lanes of different
 * files apart, and fills a Trace or writes the events table. It borrows its arguments.
 *
 * A reader calls intake_columns(), then intake_add() from the work stage of blocks.h and
 * intake_commit() from the commit stage. */
#ifndef SVGTRACE_EVENTS_INTAKE_H
#define SVGTRACE_EVENTS_INTAKE_H

#include "lib/io/output.h"
#include "tools/svgtrace/events/span.h"
#include "tools/svgtrace/events/trace.h"
#include "tools/svgtrace/settings.h"

typedef struct Intake Intake;

Intake *intake_open(const Settings *settings, Output *output);
void intake_start_file(Intake *intake, const char *source);
void intake_end_file(Intake *intake);
/* Ends the table, or gives the events to draw. The Intake owns the Trace. */
Trace *intake_finish(Intake *intake);
void intake_free(Intake *intake);

/* Announces the input's columns; `used` marks those that the Span's own fields come from.
 * The result lies in `memory`. It is NULL if nothing needs the other cells. */
const Carry *intake_columns(Intake *intake, Names names, const bool *used, Arena *memory);
/* This file's lanes are the same lanes as those of that name in earlier files. */
void intake_share_lanes(Intake *intake);

/* Copies what it needs. */
void intake_add(Intake *intake, size_t worker, const Span *span);
/* Reports a trace with too many lanes. */
bool intake_commit(Intake *intake, size_t worker);

/* For a format that names its lanes and its clock only at the end. After intake_defer(), a Span's
 * lane is a key. When the file has been read, name each of its lanes, and then shift its times. */
void intake_defer(Intake *intake);
size_t intake_deferred_count(const Intake *intake);
Str intake_deferred_key(const Intake *intake, size_t index);
void intake_name_deferred(Intake *intake, size_t index, Str name);
/* Reports times that would leave the range of 64 bits. */
bool intake_shift(Intake *intake, int64_t shift_ns);

#endif
