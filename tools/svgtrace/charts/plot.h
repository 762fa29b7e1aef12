/* Plot: the one loader. It picks the chart for a table's kind, and feeds it the rows that count. */
#ifndef SVGTRACE_CHARTS_PLOT_H
#define SVGTRACE_CHARTS_PLOT_H

#include "tools/svgtrace/draw/svg.h"
#include "tools/svgtrace/settings.h"

/* Appends each name that --chart takes for `kind`, or for any if that is NULL, after `joint`. */
void chart_names(const TableKind *kind, const char *joint, Buf *out);

typedef struct Plot Plot;
Plot *plot_new(const Settings *settings);
bool plot_read(Plot *plot, Input *input);
/* The options that its chart uses, space-separated. NULL until a table has been seen. */
const char *plot_options(const Plot *plot);
bool plot_draw(Plot *plot, Svg *svg);

#endif
