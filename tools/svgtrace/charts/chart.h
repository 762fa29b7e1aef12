/* Charts of tables. The Plot reads the tables and hands a Chart the rows that count: none of
 * totals, none that --where drops, and no result that flopsum excludes. The Chart keeps what it
 * needs, and then fills a Canvas with curves or ranked bars. All of it lasts until exit. */
#ifndef SVGTRACE_CHARTS_CHART_H
#define SVGTRACE_CHARTS_CHART_H

#include "lib/tables/cases.h"
#include "tools/svgtrace/draw/axis.h"
#include "tools/svgtrace/settings.h"

enum { CHART_COLUMNS = 20, PARSED_FIGURES = 8 };

/* One row, as a chart sees it. Column i is the ith of Chart.columns. */
typedef struct {
    const Settings *settings;
    const Row *row;
    const Place *places;
    const int *keys;   /* see cell_keys() */
    KeyColumns series; /* of --series */
    Str profile;       /* see profile_name() */
    double *figures;   /* PARSED_FIGURES of them: see Chart.parsed and Chart.parse */
    Str key;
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
double cell_number_at(Cells *cells, Place place);
static inline double cell_number(Cells *cells, size_t column)
{
    return cell_number_at(cells, cells->places[column]);
}

/* Reports the cell, as row_reject() does. */
void cell_reject(Cells *cells, size_t column, const char *problem);
/* Appends a summary's keys as a label, but for the space-separated `skipped`. */
void cell_keys(const Cells *cells, const char *skipped, Buf *label);

/* The picture, filled from the top down. With --responsive, all goes into both of its layouts. */
typedef struct {
    const Settings *settings;
    Svg *svg;
    Str input;          /* what the rows came from, if that has one name */
    const Cases *cases; /* of a results table */
    size_t excluded;    /* results that do not count */
    bool has_curves;
} Canvas;

/* Starts the picture under the user's title, or else this one and the input's name. */
void canvas_start(Canvas *canvas, const char *title);
void canvas_note(Canvas *canvas, const char *note);
void canvas_heading(Canvas *canvas, const char *heading);
/* "Left out: 3 rows WHICH", unless there are none. */
void canvas_note_rows(Canvas *canvas, size_t count, const char *which);
/* Says, in the picture and on standard error, that --top left out `count` of `things`. */
void canvas_note_hidden(Canvas *canvas, size_t count, const char *things);
/* --top, or else `usual`. */
size_t chart_top(const Settings *settings, size_t usual);
/* As sprintf, for the few texts of a picture. */
const char *lasting_text(const char *format, ...) PRINTF_LIKE(1);

/* What the figures along an axis are. A result is drawn as the first of three that it has. */
typedef enum {
    QUANTITY_GFLOPS,
    QUANTITY_GBPS,
    QUANTITY_SECONDS,
    QUANTITY_PERCENT,
    QUANTITY_RATIO,
    QUANTITY_PLAIN
} Quantity;
enum { RESULT_QUANTITIES = QUANTITY_SECONDS + 1 };

typedef struct {
    const char *name;
    double size; /* in GFLOP/s, GB/s, seconds and so on */
} Unit;

Unit unit_for(Quantity quantity, double largest);
/* "Time (ms)"; or with no `title`, "GB/s". */
const char *unit_title(Unit unit, const char *title);
/* "38.4 GFLOP/s", "1.5 ms", "26.71%", "1.25×". */
Figure figure_quantity(Quantity quantity, double value);

#define nothing_to_draw(...) fail_as(REASON_EMPTY, NULL, 0, "nothing to draw: " __VA_ARGS__)

/* A label names a bar or a series. It is a row of fields that each end in FIELD_END, such as
 * gemm, f64_r and nb=64. Those that all labels have are written once, in a note. */
enum { FIELD_END = '\x1f' };

/* Appends a cell as a field. A figure or a letter gets its column's name: gemm, but nb=64. */
void label_add(Buf *label, Str column, Str cell);
/* Appends the label's fields but for those of `omitted`, with `joint` between them. */
void label_spell(Buf *out, Str label, Str omitted, const char *joint);

/* Start from {0}, and add each label. */
typedef struct {
    Buf fields;
    size_t labels, shortest;
} SharedFields;
void shared_add(SharedFields *shared, Str label);
/* Writes the note, frees `shared`, and returns the fields to omit. Each label keeps one. */
Str shared_note(SharedFields *shared, Canvas *canvas);

typedef struct {
    const char *name;      /* for --chart */
    const TableKind *kind; /* NULL: any table, whose columns are those of --y and then --x */
    const char *options;   /* those that apply, besides the ones that do to all charts */
    const char *columns;   /* both are space-separated */
    size_t state_size;     /* it starts zeroed */
    /* On several threads, the first `parsed` columns are read into cells->figures. Then `parse`,
     * if there is one, may fill the others, and append what becomes cells->key. */
    size_t parsed;
    void (*parse)(Cells *cells, Buf *key);
    /* In input order. A chart of results needs none: it gets their cases in its Canvas. */
    void (*add)(void *state, Cells *cells);
    /* Reports having nothing to draw. */
    bool (*draw)(void *state, Canvas *canvas);
} Chart;

/* Each has a row in plot.c. */
extern const Chart loops_chart, loop_summary_chart, speedup_chart, results_chart, roofline_chart,
    result_summary_chart, counters_chart, shape_summary_chart, comparison_chart, trend_chart,
    timers_chart, classes_chart, devices_chart, scaling_chart, xy_chart;

#endif
