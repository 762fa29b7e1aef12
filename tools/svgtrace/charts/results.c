/* Results against their size: as a flop rate, or else a byte rate, or else a time. A line joins the
 * cases of a sweep that differ in one size, or in several that keep their proportions.
 *
 *   8×8×8  16×16×16  32×32×32       one line, along m = n = k
 *   1×64×8  2×64×8  4×64×8          a line along m, and
 *   1×32×9  2×32×9  4×32×9          another
 *   5×5×13  23×4×9  26×26×5         no line: bars, or loose marks if they are many
 *
 * Where no sizes make a line, another column may, such as threads. */
#include "tools/svgtrace/charts/ranking.h"
#include "tools/svgtrace/charts/sweeps.h"

enum { GFLOPS, GBPS, CALLS, TIME_US, FUNCTION, IMPL, DEVICE, THREADS, COLUMNS };
enum { USUAL_CASES = 30, MOST_UNRELATED = 15, LEAST_LINE = 3, MOST_OTHER_AXES = 4 };
enum { BATCH = 1 << SIZE_BATCH, ALL_SIZES = 2 * BATCH - 1, TRIED_CASES = 2048, STEPS_PER_E = 20 };

typedef struct {
    Interner of_bytes; /* the functions whose rows give a byte rate and no flop rate */
    Ranking replay;    /* calls x time, by implementation */
    Buf label;
} Results;

/* The cases as they are drawn along one choice of sizes. */
typedef struct {
    const Settings *settings;
    const Sweeps *sweeps;
    size_t sweep; /* the one being added */
    Curves curves[RESULT_QUANTITIES];
    Ranking bars[RESULT_QUANTITIES];
    size_t lines, singles, hidden, unmeasured;
} Panels;

static void add(void *state, Cells *cells)
{
    Results *results = state;
    const Str gflops = cell_text(cells, GFLOPS);
    if ((!gflops.n || (*gflops.p == '0' && cell_number(cells, GFLOPS) == 0)) &&
        cell_text(cells, GBPS).n)
        intern(&results->of_bytes, cell_text(cells, FUNCTION));
    if (!cell_text(cells, CALLS).n || !cell_text(cells, IMPL).n)
        return;
    const double seconds = cell_number(cells, CALLS) * cell_number(cells, TIME_US) / 1e6;
    results->label.n = 0;
    for (size_t i = IMPL; i < COLUMNS; i++)
        label_add(&results->label, cells->places[i].wanted->name, cell_text(cells, i));
    if (seconds > 0)
        buf_set(&ranking_sum(&results->replay, buf_str(&results->label), 0, seconds)->label,
                buf_str(&results->label));
}

static void draw_replay(Ranking *replay, Canvas *canvas)
{
    size_t most = 0;
    for (size_t i = 0; i < replay->count; i++)
        most = replay->bars[i].rows > most ? replay->bars[i].rows : most;
    for (Bar *bar = replay->bars; bar < replay->bars + replay->count; bar++)
        if (bar->rows < most)
            buf_printf(&bar->aside, "only %zu of %zu cases", bar->rows, most);
    canvas_heading(canvas, "What all the calls would take");
    ranking_draw(replay, (BarStyle){QUANTITY_SECONDS, "Time", NULL}, canvas);
}

/* The sizes that grow along a line, of which the first is its x, and those that tell lines apart.
 */
typedef struct {
    unsigned along, fixed;
} Direction;

/* What all cases of a line have in common: its fixed sizes, and its proportions to within 5%. */
static Str line_key(const double *sizes, Direction direction, double *key)
{
    const double x = sizes[scan_lowest(direction.along)];
    for (size_t i = 0; i < SIZES; i++)
        key[i] = direction.fixed >> i & 1 ? sizes[i]
                 : direction.along >> i & 1 && sizes[i] != x
                     ? round(STEPS_PER_E * log(sizes[i] / x)) + 0.0
                     : 0;
    return (Str){(const char *)key, SIZES * sizeof *key};
}

static size_t lines_needed(double (*sizes)[SIZES], size_t count, Direction direction)
{
    Interner keys = {0};
    double key[SIZES];
    for (size_t i = 0; i < count; i++)
        intern(&keys, line_key(sizes[i], direction, key));
    const size_t lines = keys.count;
    interner_free(&keys);
    return lines;
}

/* The sizes along which the fewest lines pass through all cases; 0 if those would be too short. */
static unsigned best_sizes(double (*sizes)[SIZES], size_t count, unsigned varying)
{
    unsigned best = 0;
    size_t fewest = count / LEAST_LINE > 1 ? count / LEAST_LINE + 1 : 2;
    for (unsigned along = 1; along <= BATCH; along++) {
        const size_t lines = along & ~varying
                                 ? SIZE_MAX
                                 : lines_needed(sizes, count, (Direction){along, varying & ~along});
        const bool all_pairs = lines > 1 && 2 * lines == count && (varying & ~along) == BATCH;
        if (lines < fewest || (!best && all_pairs)) {
            fewest = lines;
            best = along;
        }
    }
    return best;
}

static Direction choose_direction(const Sweeps *sweeps, const Series *cases)
{
    const size_t tried = cases->count < TRIED_CASES ? cases->count : TRIED_CASES;
    double(*sizes)[SIZES] = allocate(tried, sizeof *sizes);
    unsigned varying = 0, counted = ALL_SIZES;
    for (size_t i = 0; i < tried; i++) {
        sweeps_sizes(sweeps, cases->points[i].id, sizes[i]);
        for (size_t size = 0; size < SIZES; size++)
            varying |= (unsigned)(sizes[i][size] != sizes[0][size]) << size;
    }
    unsigned along = best_sizes(sizes, tried, varying);
    /* A benchmark may shrink the batch as the matrices grow. */
    if (!along && varying > BATCH && lines_needed(sizes, tried, (Direction){1, BATCH - 1}) == tried)
        along = best_sizes(sizes, tried, varying & (counted = BATCH - 1));
    free(sizes);
    return (Direction){along, counted & ~along};
}

/* Takes over the points. NULL if there is no room. If series disagree on x, it is just a size. */
static Series *add_series(Panels *panels, Curves *curves, Series from, const char *x_title)
{
    if (curves->count == chart_top(panels->settings, USUAL_SERIES)) {
        panels->hidden++;
        free(from.points);
        return NULL;
    }
    curves->x_title = !curves->count || strcmp(curves->x_title, x_title) == 0
                          ? lasting_text("%s", x_title)
                          : "Size";
    return curves_add(curves, from);
}

/* Its x is "Size (m = n = k)", or "Size (m)" with a label such as n=0.5m. */
static void add_line(Panels *panels, Curves *curves, Series line, Direction direction)
{
    const char *const *names = panels->sweeps->names;
    const uint32_t last = line.points[line.count - 1].id;
    const size_t x = scan_lowest(direction.along);
    double sizes[SIZES];
    Buf title = {0};
    sweeps_sizes(panels->sweeps, last, sizes);
    buf_printf(&title, "Size (%s", names[x]);
    for (size_t i = x + 1; i < SIZES; i++)
        if (direction.along >> i & 1 && sizes[i] == sizes[x])
            buf_printf(&title, " = %s", names[i]);
    buf_char(&title, ')');
    Series *series = add_series(panels, curves, line, *names[1] ? buf_text(&title) : names[0]);
    buf_free(&title);
    panels->lines++;
    if (!series)
        return;
    sweep_label(panels->sweeps, panels->sweep, last, direction.fixed, &series->label);
    for (size_t i = x + 1; i < SIZES; i++)
        if (direction.along >> i & 1 && sizes[i] != sizes[x])
            buf_printf(&series->label, "%s=%s%s%c", names[i],
                       figure_exact(sizes[i] / sizes[x], 2).text, names[x], FIELD_END);
}

static int by_size(const void *a, const void *b)
{
    const Series *p = a, *q = b;
    return (p->points->id > q->points->id) - (p->points->id < q->points->id);
}

/* Leaves in `cases` those that are on no line. */
static void add_lines(Panels *panels, Curves *curves, Series *cases)
{
    const Direction direction = choose_direction(panels->sweeps, cases);
    if (!direction.along)
        return;
    Groups lines = {.size = sizeof(Series)};
    const size_t count = cases->count;
    cases->count = 0;
    for (size_t i = 0; i < count; i++) {
        double sizes[SIZES], key[SIZES];
        Point point = cases->points[i];
        sweeps_sizes(panels->sweeps, point.id, sizes);
        point.x = sizes[scan_lowest(direction.along)];
        series_add(point.x > 0 ? groups_at(&lines, line_key(sizes, direction, key)) : cases, point);
    }
    uint32_t *order = groups_order(&lines, by_size);
    for (size_t i = 0; i < groups_count(&lines); i++) {
        Series *line = groups_totals(&lines, order[i]);
        series_sort(line);
        if (line->count > 1) {
            add_line(panels, curves, *line, direction);
        } else {
            series_add(cases, line->points[0]);
            free(line->points);
        }
    }
    free(order);
    groups_free(&lines);
}

static void add_scatter(Panels *panels, Curves *curves, Series cases)
{
    for (Point *point = cases.points; point < cases.points + cases.count; point++) {
        double sizes[SIZES], product = 1, given = 0;
        sweeps_sizes(panels->sweeps, point->id, sizes);
        for (size_t i = 0; i < SIZE_BATCH; i++) {
            product *= sizes[i] > 0 ? sizes[i] : 1;
            given += sizes[i] > 0;
        }
        point->x = pow(product, 1 / fmax(given, 1));
    }
    series_sort(&cases);
    cases.stroke = STROKE_LOOSE;
    Series *series = add_series(panels, curves, cases, "Size (geometric mean of m, n and k)");
    if (series)
        sweep_label(panels->sweeps, panels->sweep, series->points->id, 0, &series->label);
}

static void add_sweep(Panels *panels, size_t sweep, Quantity quantity)
{
    size_t lacking;
    panels->sweep = sweep;
    Series cases = sweep_cases(panels->sweeps, sweep, quantity, &lacking);
    while (!cases.count && quantity < QUANTITY_SECONDS)
        cases = sweep_cases(panels->sweeps, sweep, ++quantity, &lacking);
    panels->unmeasured += lacking;
    if (cases.count > 1)
        add_lines(panels, &panels->curves[quantity], &cases);
    if (cases.count > MOST_UNRELATED) {
        add_scatter(panels, &panels->curves[quantity], cases);
        return;
    }
    for (size_t i = 0; i < cases.count; i++) {
        Bar *bar = ranking_offer(&panels->bars[quantity], chart_top(panels->settings, USUAL_CASES),
                                 cases.points[i].y);
        if (bar)
            sweep_label(panels->sweeps, panels->sweep, cases.points[i].id, ALL_SIZES, &bar->label);
    }
    panels->singles += cases.count;
    free(cases.points);
}

static Panels *fill_panels(const Interner *of_bytes, const char *sizes, const Canvas *canvas)
{
    Panels *panels = allocate_lasting(1, sizeof *panels);
    panels->settings = canvas->settings;
    if (!(panels->sweeps = sweeps_make(canvas->cases, sizes)))
        return NULL;
    for (size_t i = 0; i < panels->sweeps->matching->count; i++)
        add_sweep(panels, i,
                  intern_find(of_bytes, sweep_cell(panels->sweeps, i, "function")) != NOT_INTERNED
                      ? QUANTITY_GBPS
                      : QUANTITY_GFLOPS);
    return panels;
}

/* Along the sizes; or if they give only bars, along the last column whose lines take them all. */
static Panels *choose_panels(const Interner *of_bytes, const Canvas *canvas)
{
    Panels *panels = fill_panels(of_bytes, SIZE_NAMES, canvas);
    if (!panels || panels->lines || panels->singles < LEAST_LINE)
        return panels;
    const Names names = matching_names(panels->sweeps->matching);
    for (size_t i = names.count, tries = 0; i-- > 0 && tries < MOST_OTHER_AXES;) {
        const char *name = lasting_text("%.*s", STR_ARG(names.name[i]));
        double figure;
        if (str_among(names.name[i], SIZE_NAMES) ||
            !parse_double(sweep_cell(panels->sweeps, 0, name), &figure))
            continue;
        Panels *other = fill_panels(of_bytes, name, canvas);
        if (other && other->lines && !other->singles &&
            other->lines * LEAST_LINE <= panels->singles)
            return other;
        tries++;
    }
    return panels;
}

static bool draw(void *state, Canvas *canvas)
{
    Results *results = state;
    for (size_t i = 0, spellings = results->of_bytes.count; i < spellings; i++)
        intern(&results->of_bytes,
               spell_routine(results->of_bytes.keys[i], STR(""), &results->label).function);
    Panels *panels = choose_panels(&results->of_bytes, canvas);
    if (!panels)
        return false;
    const char *const *sizes = panels->sweeps->names;
    size_t parts = 0, rated = 0;
    for (Quantity i = 0; i <= QUANTITY_SECONDS; i++) {
        rated = parts;
        parts += (size_t)(panels->curves[i].count > 0) + (panels->bars[i].count > 0);
    }
    if (!parts)
        return nothing_to_draw("no result has a rate or a time");
    canvas_start(canvas,
                 lasting_text("%s%s%s", rated ? "Rate" : "Time", panels->lines ? " against " : "s",
                              !panels->lines ? ""
                              : *sizes[1]    ? "size"
                                             : sizes[0]));
    canvas_note_rows(canvas, panels->unmeasured, "with no rate or no time");
    canvas_note_hidden(canvas, panels->hidden, "series");
    ranking_offer_sums(&results->replay, chart_top(canvas->settings, USUAL_BARS));
    if (results->replay.count)
        draw_replay(&results->replay, canvas);
    for (Quantity i = 0; i <= QUANTITY_SECONDS; i++) {
        Curves *curves = &panels->curves[i];
        curves->quantity = i;
        curves->y_title = i == QUANTITY_SECONDS ? "Time" : NULL;
        curves->describe = sweeps_describe;
        curves->context = panels->sweeps;
        if (curves->count) {
            curves_choose_scales(curves);
            curves_draw(curves, canvas);
        }
        if (panels->bars[i].count) {
            (parts + results->replay.count > 1 ? canvas_heading : canvas_note)(
                canvas, ranking_extent(&panels->bars[i], panels->lines ? "single case" : "case"));
            ranking_draw(&panels->bars[i], (BarStyle){i, curves->y_title, NULL}, canvas);
        }
    }
    return true;
}

const Chart results_chart = {
    "results",       &results_table,
    "top",           "gflops gbps calls time_us function impl device threads",
    sizeof(Results), .add = add,
    .draw = draw};
