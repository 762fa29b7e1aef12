/* Runs: tells the runs of a loops table apart, because their shares must not be mixed.
 * Start from {0}. Each of the first MOST_RUNS gets a panel. */
#ifndef SVGTRACE_CHARTS_RUNS_H
#define SVGTRACE_CHARTS_RUNS_H

#include "lib/base/intern.h"
#include "tools/svgtrace/charts/chart.h"

enum { MOST_RUNS = 8, RUN_SOURCE = 0, RUN_NAME = 1 }; /* a chart's first two columns */

typedef struct {
    Interner names;
    Buf key;
    bool more; /* there were others */
} Runs;

/* The row's panel, or MOST_RUNS if it has none. */
size_t runs_panel(Runs *runs, Cells *cells);
/* Writes the panel's heading, if there are several. */
void runs_heading(const Runs *runs, size_t panel, Svg *svg);
/* Says so if runs were left out. */
void runs_note(const Runs *runs, Svg *svg);
void runs_free(Runs *runs);

#endif
