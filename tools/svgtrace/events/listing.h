/* Listing: events as rows of the events table, for --format csv and for --where.
 *
 * Rows go straight to the Writer, unless something that only the end of the input can tell is
 * needed first: a lane's name, a clock's offset, the first start. Then they are held in a Spool.
 * The Listing borrows its arguments, and lasts until exit. Workers and commits are those of
 * blocks.h. */
#ifndef SVGTRACE_EVENTS_LISTING_H
#define SVGTRACE_EVENTS_LISTING_H

#include "lib/io/output.h"
#include "tools/svgtrace/events/span.h"
#include "tools/svgtrace/events/trace.h"
#include "tools/svgtrace/settings.h"

typedef struct Listing Listing;

static inline bool lane_is_chosen(const Settings *settings, Str name, Buf *scratch)
{
    return !settings->lanes || pattern_matches(settings->lanes, name, scratch);
}

Listing *listing_open(const Settings *settings, Output *output);
/* In order, before any span that uses the result, which lies in `memory`. The first call settles
 * the table's columns. */
const PassedColumns *listing_pass(Listing *listing, Names names, Arena *memory);
/* From now on rows are held. */
void listing_hold(Listing *listing);
bool listing_holds(const Listing *listing);

/* `chosen` is whether --lanes keeps the lane under the name that it has so far. */
void listing_add(Listing *listing, size_t worker, const Span *span, Str class, bool chosen);
/* `events` has one for each span added, with its lane in the Trace as `mark`. */
void listing_commit(Listing *listing, size_t worker, const Event *events);
/* Drops the rows that were added and not committed. */
void listing_discard(Listing *listing);

/* Passes the held rows on: to the Writer, or for a picture into the lanes of `trace`. */
void listing_close(Listing *listing, Trace *trace);

#endif
