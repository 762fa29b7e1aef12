/* Ranking: the few largest of any number of rows, and the horizontal bars that show them.
 * Start from {0}. It owns its bars. */
#ifndef SVGTRACE_CHARTS_RANKING_H
#define SVGTRACE_CHARTS_RANKING_H

#include "tools/svgtrace/charts/chart.h"

enum { BAR_PARTS = 4, USUAL_BARS = 20 };

typedef struct {
    double rank;
    double parts[BAR_PARTS]; /* stacked from the left; NaN in the first for no bar */
    Colour colours[BAR_PARTS];
    Buf label; /* fields that end in FIELD_END; any that all bars share is written once, above */
    Buf aside; /* follows the label, in grey */
    Buf value; /* follows the bar */
} Bar;

typedef struct {
    Bar *bars; /* largest rank first; equal ones in order of arrival */
    size_t count, capacity, offered;
    double total; /* of all ranks offered */
} Ranking;

/* A blue bar of that length with empty texts, to be filled in before the next call, or NULL if it
 * is not among the first `limit`. */
Bar *ranking_offer(Ranking *ranking, size_t limit, double rank);
void ranking_free(Ranking *ranking);

/* Draws at svg->y. With `ratios`, bars grow either way from 1 on a logarithmic axis. */
void ranking_draw(Ranking *ranking, const char *axis_title, bool ratios, Svg *svg);
/* "The 20 largest of 97 loops", or "8 loops". */
void ranking_describe(const Ranking *ranking, const char *one, const char *many, Buf *out);

/* For a Chart whose state is one Ranking. */
void ranking_free_state(void *state);

#endif
