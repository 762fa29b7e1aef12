/* Ranking: holds loops for --cumulative and --gain, which must see a whole run before they can
 * write any of it. Rows are added and committed as to a Writer. */
#ifndef LOOPFILT_RANKING_H
#define LOOPFILT_RANKING_H

#include "lib/cli/writer.h"
#include "tools/loopfilt/selection.h"

/* Under --gain, these two columns follow the advice. */
enum { SLOT_ADVICE = LOOP_COLUMNS, SLOT_SAVED, SLOT_RUNNING };
#define RUNNING_SPEEDUP "running_speedup"

/* The record of one run, in Groups that have one for each. */
void *run_entry(Groups *runs, Str source, Str run);

typedef struct Ranking Ranking;

/* Takes those conditions of `common` that can be tested before ranking, and leaves the others to
 * the Writer. It lasts until exit, as its arguments must. */
Ranking *ranking_open(const Selection *selection, Common *common);
void ranking_columns(Ranking *ranking, Names names);
void ranking_add(Ranking *ranking, size_t worker, const Str *cells, double coverage_pct,
                 double saved_pct);
void ranking_commit(Ranking *ranking, size_t worker);
/* As writer_discard(). */
void ranking_discard(Ranking *ranking);
/* Writes the loops in their order. */
void ranking_write(Ranking *ranking, Writer *writer);

#endif
