/* Listing: events as rows of the events table, for --format csv and for --where.
 *
 * Rows go straight to the Writer, unless something that only the end of the input can tell is
 * needed first: a lane's name, a clock's offset, the first start. From then on they are held in a
 * Spool. The Listing borrows its arguments. Workers and commits are those of blocks.h. */
#ifndef SVGTRACE_EVENTS_LISTING_H
#define SVGTRACE_EVENTS_LISTING_H

#include "lib/io/output.h"
#include "tools/svgtrace/events/span.h"
#include "tools/svgtrace/events/trace.h"
#include "tools/svgtrace/settings.h"

typedef struct Listing Listing;

Listing *listing_open(const Settings *settings, Output *output);
/* In order, before any span that uses the result, which lies in `memory`. `used` marks the columns
 * that a Span holds already. The first call settles the table's columns. */
const Carry *listing_carry(Listing *listing, Names names, const bool *used, Arena *memory);
/* From now on rows are held. */
void listing_hold(Listing *listing);
bool listing_holds(const Listing *listing);

/* The span has its final class, and its final lane unless rows are held. */
void listing_add(Listing *listing, size_t worker, const Span *span);
/* For held rows, `events` gives the times of each one added, with its lane as `mark`. */
void listing_commit(Listing *listing, size_t worker, const Event *events, size_t count);
/* Drops the rows that were added and not committed. */
void listing_discard(Listing *listing);

/* Passes the held rows on: to the Writer, or for a picture into the lanes of `trace`.
 * Frees the Listing. */
void listing_close(Listing *listing, Trace *trace);

#endif
