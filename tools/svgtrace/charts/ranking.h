/* Ranking: the few largest of any number of rows, and the horizontal bars that show them.
 * Start from {0}. It lasts until the program ends. */
#ifndef SVGTRACE_CHARTS_RANKING_H
#define SVGTRACE_CHARTS_RANKING_H

#include "tools/svgtrace/charts/chart.h"

enum { BAR_PARTS = 8, USUAL_BARS = 20 };

typedef struct {
    double rank;
    double parts[BAR_PARTS]; /* stacked from the origin */
    Colour colour;           /* where the parts have none */
    size_t rows;             /* see ranking_sum() */
    Buf label;
    Buf aside; /* follows the label, in grey */
    Buf value; /* follows the bar, in place of its length */
} Bar;

typedef struct {
    Bar *bars; /* largest rank first; equal ones in order of arrival */
    size_t count, capacity, offered;
    double total; /* of all ranks offered */
    Groups sums;  /* of Bar */
} Ranking;

/* A blue bar with `rank` in its first part and empty texts, to be filled in before the next call;
 * or NULL if it is not among the first `limit`, or `rank` is NaN. */
Bar *ranking_offer(Ranking *ranking, size_t limit, double rank);
/* Adds a row's `amount` to a part of the bar for `key`, which is to be named when it has one row.
 * After the last row, offer the sums. */
Bar *ranking_sum(Ranking *ranking, Str key, size_t part, double amount);
void ranking_offer_sums(Ranking *ranking, size_t limit);
/* "The top 20 of 97 loops", or "8 loops". */
const char *ranking_extent(const Ranking *ranking, const char *noun);

typedef struct {
    const char *name, *value; /* a part that no bar has is in the legend only if it has a value */
    Colour colour;
} BarPart;

typedef struct {
    Quantity quantity;    /* ratios grow either way from 1 */
    const char *title;    /* of the axis; see unit_title() */
    const BarPart *parts; /* BAR_PARTS of them, or NULL */
} BarStyle;

void ranking_draw(const Ranking *ranking, BarStyle style, Canvas *canvas);

#endif
