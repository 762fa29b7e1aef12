/* Speed-up against threads, ranks or whatever was scaled, with the ideal line. */
#include "tools/svgtrace/charts/curves.h"

enum { TIME, SPEEDUP, EFFICIENCY, SCALED, USUAL_CASES = 10, MOST_IDEALS = 4 };

typedef struct {
    Series series;
    double most_seconds;
} ScaledCase;

typedef struct {
    Groups cases;              /* of ScaledCase, by label */
    double (*figures)[SCALED]; /* by a point's id */
    size_t count, capacity;
    Curves curves;
} Scaling;

/* It stands between the case's keys and the figures. */
static int scaled_column(const Cells *cells)
{
    for (const int *key = cells->keys; *key != NO_COLUMN; key++)
        if (*key + 1 == cells->places[TIME].index)
            return *key;
    return NO_COLUMN;
}

static void parse(Cells *cells, Buf *key)
{
    const int scaled = scaled_column(cells);
    cell_keys(cells, scaled == NO_COLUMN ? "" : cells->row->header->names.name[scaled].p, key);
    cells->figures[SCALED] = cell_number_at(cells, (Place){.index = scaled});
}

static void add(void *state, Cells *cells)
{
    Scaling *scaling = state;
    Point point = point_at(cells->figures[SCALED], cells->figures[SPEEDUP]);
    if (!(point.x > 0 && point.y > 0))
        return;
    if (!scaling->count)
        scaling->curves.x_title =
            lasting_text("%s", cells->row->header->names.name[scaled_column(cells)].p);
    RESERVE(scaling->figures, scaling->capacity, scaling->count + 1);
    point.id = (uint32_t)scaling->count++;
    memcpy(scaling->figures[point.id], cells->figures, sizeof *scaling->figures);
    scaling->cases.size = sizeof(ScaledCase);
    ScaledCase *each = groups_at(&scaling->cases, cells->key);
    each->most_seconds = fmax(each->most_seconds, cells->figures[TIME]);
    series_add(&each->series, point);
}

static int longest_first(const void *a, const void *b)
{
    const ScaledCase *x = a, *y = b;
    return (x->most_seconds < y->most_seconds) - (x->most_seconds > y->most_seconds);
}

static void describe(Buf *tip, const void *scaling, const Point *point)
{
    const double *figures = ((const Scaling *)scaling)->figures[point->id];
    if (!isnan(figures[TIME]))
        buf_printf(tip, ", %s", figure_duration(1e9 * figures[TIME]).text);
    if (!isnan(figures[EFFICIENCY]))
        buf_printf(tip, ", %s%% efficient", figure_brief(figures[EFFICIENCY]).text);
}

/* One line for each value from which cases start, as far as the farthest of them goes. */
static void add_ideals(Curves *curves)
{
    const size_t cases = curves->count;
    for (size_t i = 0; i < cases && curves->count < cases + MOST_IDEALS; i++) {
        const double from = curves->series[i].points->x;
        double to = from;
        bool first = true;
        for (size_t j = 0; j < cases; j++) {
            const Series *other = &curves->series[j];
            if (other->points->x == from) {
                to = fmax(to, other->points[other->count - 1].x);
                first &= j >= i;
            }
        }
        if (first && to > from)
            buf_put(&curves_add_guide(curves, point_at(from, 1), point_at(to, to / from))->label,
                    "ideal");
    }
}

static bool draw(void *state, Canvas *canvas)
{
    Scaling *scaling = state;
    Curves *curves = &scaling->curves;
    const size_t count = groups_count(&scaling->cases);
    if (!count)
        return nothing_to_draw("no row has a speed-up, and a figure in the column before time_s");
    curves->quantity = QUANTITY_RATIO;
    curves->x_name = curves->x_title;
    curves->y_title = "Speed-up";
    curves->describe = describe;
    curves->context = scaling;
    uint32_t *order = groups_order(&scaling->cases, longest_first);
    for (size_t i = 0; i < count && i < chart_top(canvas->settings, USUAL_CASES); i++) {
        Series *series =
            curves_add(curves, ((ScaledCase *)groups_totals(&scaling->cases, order[i]))->series);
        series_sort(series);
        buf_add(&series->label, groups_key(&scaling->cases, order[i]));
    }
    free(order);
    canvas_start(canvas, lasting_text("Scaling with %s", curves->x_title));
    canvas_note_hidden(canvas, count - curves->count, "cases, which take less time");
    curves_choose_scales(curves);
    /* Like scales keep the ideal straight. */
    curves->x_scale = curves->x_scale == SCALE_LINEAR ? curves->y_scale : curves->x_scale;
    curves->y_scale = curves->y_scale == SCALE_LINEAR ? curves->x_scale : curves->y_scale;
    add_ideals(curves);
    curves_draw(curves, canvas);
    return true;
}

const Chart scaling_chart = {"scaling",
                             &scaling_table,
                             "top",
                             "time_s speedup efficiency_pct",
                             sizeof(Scaling),
                             SCALED,
                             parse,
                             add,
                             draw};
