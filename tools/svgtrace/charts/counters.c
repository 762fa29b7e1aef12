/* DBCSR's shapes, ranked by flops and stacked by back end. */
#include "lib/base/intern.h"
#include "tools/svgtrace/charts/ranking.h"
#include "tools/svgtrace/draw/axis.h"

#include <math.h>

#define COLUMNS "m n k flops matmuls kind backend untuned blas_pct smm_pct acc_pct"
enum { M, N, K, FLOPS, MATMULS, KIND, BACKEND, UNTUNED, FIRST_SHARE, SHAPE_LIMIT = 1000000 };

/* The last part is what a summary gives no share for. */
enum { BACKENDS = 3, UNKNOWN = BACKENDS };
static const struct {
    const char *name, *title;
    Colour colour;
} backends[BAR_PARTS] = {{"blas", "BLAS", ORANGE},
                         {"smm", "SMM (CPU)", SKY},
                         {"acc", "ACC (GPU)", BLUE},
                         {"", "not known", NEUTRAL_GREY}};

typedef struct {
    double flops[BAR_PARTS];
    bool untuned;
} Shape;

typedef struct {
    Interner labels;
    Shape *shapes;
    size_t capacity;
    Buf label;
} Shapes;

static Shape *shape_of(Shapes *shapes, Cells *cells, bool mixed)
{
    Buf *label = &shapes->label;
    label->n = 0;
    if (cells->row->header->kind == &counters_summary)
        cell_group(cells, FLOPS, "m n k", label);
    const size_t group = label->n;
    for (size_t i = M; i <= K && !mixed; i++) {
        const double size = cell_number(cells, i);
        buf_put(label, label->n > group && !isnan(size) ? " × " : "");
        buf_put(label, figure_places(size, 0).text);
    }
    if (label->n == group && (!group || cells->places[M].index != NO_COLUMN))
        buf_put(label, cells->places[M].index == NO_COLUMN ? "all" : "mixed shapes");
    const size_t known = shapes->labels.count;
    const uint32_t id = intern(&shapes->labels, buf_str(label));
    RESERVE(shapes->shapes, shapes->capacity, shapes->labels.count);
    if (id == known)
        shapes->shapes[id] = (Shape){0};
    if (id == SHAPE_LIMIT)
        cells->bad = !row_fail(cells->row, "more than the limit of %d shapes", SHAPE_LIMIT);
    shapes->shapes[id].untuned |= cell_number(cells, UNTUNED) > 0;
    return &shapes->shapes[id];
}

static void add_counter(void *state, Cells *cells)
{
    const Str kind = cell_text(cells, KIND);
    const bool mixed = str_is_fold(kind, "inhomo");
    if (!mixed && !str_is_fold(kind, "shape")) {
        cells->bad = !str_is_fold(kind, "maxrank") && !str_is_fold(kind, "gpu") &&
                     row_reject(cells->row, cells->places[KIND].index,
                                "not shape, inhomo, maxrank or gpu") == CELL_BAD;
        return;
    }
    size_t backend = 0;
    while (backend < BACKENDS && !str_is_fold(cell_text(cells, BACKEND), backends[backend].name))
        backend++;
    if (backend == BACKENDS) {
        cells->bad = row_reject(cells->row, cells->places[BACKEND].index, "not blas, smm or acc") ==
                     CELL_BAD;
        return;
    }
    double flops = cell_number(cells, FLOPS);
    if (isnan(flops))
        flops = 2 * cell_number(cells, M) * cell_number(cells, N) * cell_number(cells, K) *
                cell_number(cells, MATMULS);
    if (flops > 0)
        shape_of(state, cells, mixed)->flops[backend] += flops;
}

static void add_summary(void *state, Cells *cells)
{
    const double flops = cell_number(cells, FLOPS);
    double shares[BAR_PARTS] = {0}, whole = 0;
    bool complete = true;
    for (size_t i = 0; i < BACKENDS; i++) {
        const double share = cell_number(cells, FIRST_SHARE + i);
        complete &= !isnan(share);
        whole += shares[i] = fmax(share, 0);
    }
    if (!complete || whole == 0)
        whole += shares[UNKNOWN] = fmax(100 - whole, 0);
    Shape *shape = flops > 0 ? shape_of(state, cells, false) : NULL;
    for (size_t i = 0; i < BAR_PARTS && shape; i++)
        shape->flops[i] += flops * shares[i] / whole;
}

static double flops_of(const Shape *shape)
{
    double flops = 0;
    for (size_t i = 0; i < BAR_PARTS; i++)
        flops += shape->flops[i];
    return flops;
}

static void add_share(Buf *out, double percent)
{
    if (percent < 0.05)
        buf_put(out, "<0.1%");
    else
        buf_printf(out, "%.1f%%", percent);
}

static void rank_shapes(const Shapes *shapes, size_t top, double total, Ranking *ranking)
{
    for (size_t i = 0; i < shapes->labels.count; i++) {
        const Shape *shape = &shapes->shapes[i];
        Bar *bar = ranking_offer(ranking, top, 100 * flops_of(shape) / total);
        if (!bar)
            continue;
        buf_add(&bar->label, shapes->labels.keys[i]);
        add_share(&bar->value, bar->rank);
        buf_put(&bar->value, shape->untuned ? ", untuned" : "");
        for (size_t part = 0; part < BAR_PARTS; part++) {
            bar->parts[part] = 100 * shape->flops[part] / total;
            bar->colours[part] = backends[part].colour;
        }
    }
}

static bool draw(void *state, const Settings *settings, Svg *svg)
{
    const Shapes *shapes = state;
    double total = 0, totals[BAR_PARTS] = {0};
    for (size_t i = 0; i < shapes->labels.count; i++) {
        total += flops_of(&shapes->shapes[i]);
        for (size_t part = 0; part < BAR_PARTS; part++)
            totals[part] += shapes->shapes[i].flops[part];
    }
    if (!(total > 0))
        return fail("nothing to draw: no shape has any flops");
    Ranking ranking = {0};
    rank_shapes(shapes, chart_top(settings, USUAL_BARS), total, &ranking);
    Buf note = {0}, shares[BAR_PARTS] = {{0}};
    ranking_describe(&ranking, "shape (m × n × k)", "shapes (m × n × k)", &note);
    chart_start(svg, settings, "Flops by block shape and back end");
    chart_note(svg, "%s; %s flops in all", buf_text(&note), figure_brief(total).text);
    ranking_draw(&ranking, "Share of all flops (%)", false, svg);
    LegendEntry entries[BAR_PARTS];
    size_t count = 0;
    for (size_t i = 0; i < BAR_PARTS; i++) {
        add_share(&shares[i], 100 * totals[i] / total);
        if (totals[i] > 0)
            entries[count++] = (LegendEntry){str_of(backends[i].title), buf_str(&shares[i]),
                                             backends[i].colour, MARK_SWATCH};
    }
    svg_legend(svg, entries, count);
    for (size_t i = 0; i < BAR_PARTS; i++)
        buf_free(&shares[i]);
    buf_free(&note);
    ranking_free(&ranking);
    return true;
}

static void free_state(void *state)
{
    Shapes *shapes = state;
    interner_free(&shapes->labels);
    free(shapes->shapes);
    buf_free(&shapes->label);
}

const Chart counters_chart = {"counters", &counters_table, COLUMNS, sizeof(Shapes), add_counter,
                              draw,       free_state};
const Chart shape_summary_chart = {
    "counters", &counters_summary, COLUMNS, sizeof(Shapes), add_summary, draw, free_state};
