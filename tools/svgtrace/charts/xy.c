/* Any table's --y columns against its --x column, with a series for each value of --series.
 * Where x holds names and not figures or dates, each gets a bar. */
#include "lib/base/date.h"
#include "lib/base/sort.h"
#include "lib/io/blocks.h"
#include "tools/svgtrace/charts/curves.h"
#include "tools/svgtrace/charts/ranking.h"

enum { X = MOST_Y_COLUMNS, X_SORT };
typedef enum { X_MISSING, X_FIGURE, X_DATE, X_NAME } XSort;
_Static_assert((int)X_SORT < PARSED_FIGURES, "a row's figures fit");

typedef struct {
    Groups series; /* of Repeats for each y; the key has the cells of --series, then any name */
    XSort sort;
    size_t incomplete; /* rows with no x or no y */
    Curves curves;
    Ranking bars;
} Columns;

/* The rows of one series as they come, in any order and with any repeats. */
typedef struct {
    struct {
        double x, y;
    } * rows;
    size_t count, capacity;
} Repeats;

/* A point for each x, at the median of its rows. Frees those. */
static Series repeats_reduce(Repeats *repeats)
{
    const size_t count = repeats->count;
    Keyed *order = reallocate(NULL, count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = (Keyed){number_key(repeats->rows[i].x), i};
    sort_keyed(order, count, NULL, NULL, thread_count());
    double *ys = reallocate(NULL, count, sizeof *ys);
    for (size_t i = 0; i < count; i++)
        ys[i] = repeats->rows[order[i].item].y;
    Series series = {0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].key == order[first].key)
            end++;
        series_add(&series,
                   point_of_repeats(repeats->rows[order[first].item].x, ys + first, end - first));
    }
    free(ys);
    free(order);
    free(repeats->rows);
    *repeats = (Repeats){0};
    return series;
}

static XSort read_x(Cells *cells, size_t column, double *x, Buf *key)
{
    const Str text = cell_text(cells, column);
    Decimal figure;
    Figure plain;
    int64_t date;
    *x = 0;
    const bool named = str_is(cells->settings->x.columns->name, "commit") ||
                       str_is(cells->settings->x.columns->name, "version");
    if (named && text.n) {
        key_add(key, text);
        return X_NAME;
    }
    if (!decimal_parse(text, &figure)) {
        if (date_parse(text, &date)) {
            *x = (double)date;
            return X_DATE;
        }
        if (number_respell(text, cells->row->header->marks, &plain) == SPELT_TEXT) {
            key_add(key, text);
            return X_NAME;
        }
    }
    *x = cell_number(cells, column);
    return isnan(*x) ? X_MISSING : X_FIGURE;
}

static void parse(Cells *cells, Buf *key)
{
    key_of_row(key, cells->series, cells->row, cells->scratch);
    cells->figures[X_SORT] = read_x(cells, cells->settings->y.count, &cells->figures[X], key);
}

static void add(void *state, Cells *cells)
{
    Columns *columns = state;
    const size_t ys = cells->settings->y.count;
    const XSort sort = (XSort)cells->figures[X_SORT];
    columns->sort = columns->sort ? columns->sort : sort;
    columns->series.size = ys * sizeof(Repeats);
    if (sort && sort != columns->sort)
        cell_reject(cells, ys,
                    "unlike the cells above: --x takes figures, dates or names, but not a mixture");
    Repeats *repeats = NULL;
    for (size_t i = 0; i < ys && sort && !cells->bad; i++) {
        if (isnan(cells->figures[i]))
            continue;
        repeats = repeats ? repeats : groups_at(&columns->series, cells->key);
        RESERVE(repeats[i].rows, repeats[i].capacity, repeats[i].count + 1);
        repeats[i].rows[repeats[i].count].x = cells->figures[X];
        repeats[i].rows[repeats[i].count++].y = cells->figures[i];
    }
    columns->incomplete += !repeats;
}

static void label_series(Buf *label, const Settings *settings, Str key, size_t y)
{
    for (size_t i = 0; i < settings->series.count; i++)
        label_add(label, settings->series.columns[i].name, key_take(&key));
    if (key.n)
        label_add(label, settings->x.columns->name, key_take(&key));
    if (settings->y.count > 1)
        buf_printf(label, "%.*s%c", STR_ARG(settings->y.columns[y].name), FIELD_END);
}

/* False if there is no room for it. */
static bool add_series(Columns *columns, const Settings *settings, size_t id, size_t y)
{
    Repeats *repeats = (Repeats *)groups_totals(&columns->series, id) + y;
    const Str key = groups_key(&columns->series, id);
    const size_t rows = repeats->count;
    if (!rows || columns->curves.count == chart_top(settings, USUAL_SERIES))
        return !rows;
    const Series series = repeats_reduce(repeats);
    if (columns->sort != X_NAME) {
        label_series(&curves_add(&columns->curves, series)->label, settings, key, y);
        return true;
    }
    Bar *bar = ranking_offer(&columns->bars, chart_top(settings, USUAL_BARS), series.points->y);
    if (bar)
        label_series(&bar->label, settings, key, y);
    if (bar && rows > 1)
        buf_printf(&bar->aside, "median of %zu", rows);
    free(series.points);
    return true;
}

static bool draw(void *state, Canvas *canvas)
{
    Columns *columns = state;
    Curves *curves = &columns->curves;
    const Settings *settings = canvas->settings;
    const size_t count = groups_count(&columns->series), ys = settings->y.count;
    if (!count)
        return nothing_to_draw("no row has both x and y");
    const char *x = settings->x_typed, *y = settings->y_typed;
    *curves = (Curves){.x_scale = columns->sort == X_DATE ? SCALE_DATES : SCALE_LINEAR,
                       .quantity = QUANTITY_PLAIN,
                       .x_title = x,
                       .y_title = ys == 1 ? y : NULL,
                       .x_name = x};
    uint32_t *order = groups_order(&columns->series, NULL);
    size_t hidden = 0;
    for (size_t i = 0; i < count * ys; i++)
        hidden += !add_series(columns, settings, order[i / ys], i % ys);
    free(order);
    canvas_start(canvas, lasting_text("%s %s %s", y, curves->count ? "against" : "by", x));
    canvas_note_rows(canvas, columns->incomplete, "with no x or no y");
    canvas_note_hidden(canvas, hidden, "series");
    if (curves->count) {
        curves_choose_scales(curves);
        curves_draw(curves, canvas);
    } else {
        canvas_note(canvas, ranking_extent(&columns->bars, "value"));
        ranking_draw(&columns->bars, (BarStyle){QUANTITY_PLAIN, y, NULL}, canvas);
    }
    return true;
}

const Chart xy_chart = {"xy", NULL, "top", "", sizeof(Columns), 0, parse, add, draw};
