/* The two rates that charts show, and their units. */
#ifndef SVGTRACE_CHARTS_RATES_H
#define SVGTRACE_CHARTS_RATES_H

#include "tools/svgtrace/charts/ranking.h"

typedef enum { RATE_FLOPS, RATE_BYTES, RATES } Rate;
enum { TERA_FROM = 10000 }; /* GFLOP/s or GB/s */

const char *rate_unit(Rate rate, bool tera);
/* Draws bars that rank by GFLOP/s or GB/s, with their values, in the unit that fits. */
void rates_draw(Ranking *ranking, Rate rate, Svg *svg);

#endif
