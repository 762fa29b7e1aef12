/* Charts of flopkit's tables. A Chart takes rows one by one, keeps only what it will draw, and then
 * draws. A Plot feeds it from the inputs. */
#ifndef SVGTRACE_CHARTS_CHART_H
#define SVGTRACE_CHARTS_CHART_H

#include "lib/tables/kinds.h"
#include "tools/svgtrace/draw/svg.h"
#include "tools/svgtrace/settings.h"

#define CHART_NAMES \
    "timeline|loops|speedup|results|roofline|counters|comparison|trend|timers|classes"

enum { CHART_COLUMNS = 32, FIELD_END = '\x1f' };

/* One row, as a chart sees it. Column i is the ith of Chart.columns. */
typedef struct {
    const Settings *settings;
    const Row *row;
    const Place *places;
    Buf *scratch;
    bool bad; /* a fault has been reported */
} Cells;

/* It may lie in cells->scratch, until the next call. */
ALWAYS_INLINE Str cell_text(Cells *cells, size_t column)
{
    const Place *place = &cells->places[column];
    return place_value(*place, row_text(cells->row, place->index), cells->scratch);
}
/* NaN if missing, and after reporting one that is no number. */
double cell_number(Cells *cells, size_t column);
/* Appends the row's group: the filled cells to the left of `column`, except those of the
 * space-separated `skipped`. Each ends in FIELD_END, and a figure gets its column's name. */
void cell_group(const Cells *cells, size_t column, const char *skipped, Buf *out);

typedef struct {
    const char *name;
    const TableKind *kind;
    const char *columns; /* space-separated */
    size_t state_size;   /* it starts zeroed */
    void (*add)(void *state, Cells *cells);
    /* Reports having nothing to draw. */
    bool (*draw)(void *state, const Settings *settings, Svg *svg);
    void (*free)(void *state);
} Chart;

extern const Chart loops_chart, loop_summary_chart, speedup_chart, results_chart, roofline_chart,
    result_summary_chart, counters_chart, shape_summary_chart, comparison_chart, trend_chart,
    timers_chart, classes_chart;

/* Starts the picture under the user's title, or else this one. */
void chart_start(Svg *svg, const Settings *settings, const char *title);
void chart_note(Svg *svg, const char *format, ...) PRINTF_LIKE(2);
/* --top, or else `usual`. */
size_t chart_top(const Settings *settings, size_t usual);

/* Set `settings` and zero the rest. It owns the chart's state. */
typedef struct {
    const Settings *settings;
    const Chart *chart; /* NULL until a table has been seen */
    const TableKind *kind;
    void *state;
    Wanted columns[CHART_COLUMNS];
    size_t column_count;
    Buf names; /* the columns of the last header, for messages */
    Buf scratch;
} Plot;

bool plot_read(Plot *plot, Input *input);
bool plot_draw(Plot *plot, Svg *svg);
void plot_free(Plot *plot);

#endif
