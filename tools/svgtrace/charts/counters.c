/* DBCSR's shapes, ranked by flops and stacked by back end. */
#include "tools/svgtrace/charts/ranking.h"

#define COLUMNS "m n k flops matmuls untuned kind backend blas_pct smm_pct acc_pct"
enum { M, N, K, FLOPS, MATMULS, UNTUNED, KIND, BACKEND, FIRST_SHARE };

/* The last part is what a summary gives no share for. */
enum { BACKENDS = 3, UNKNOWN = BACKENDS };
static const char *const backend_names[BACKENDS] = {"blas", "smm", "acc"};

typedef struct {
    Ranking ranking;
    double flops[BAR_PARTS];
} Shapes;

static void name_shape(Cells *cells, Buf *key)
{
    const size_t start = key->n;
    if (cells->row->header->kind == &counters_summary)
        cell_keys(cells, "m n k", key);
    const size_t sizes = key->n;
    const bool mixed = str_is_fold(cell_text(cells, KIND), "inhomo");
    for (size_t i = M; i <= K && !mixed; i++) {
        buf_put(key, key->n > sizes && !isnan(cells->figures[i]) ? " × " : "");
        buf_put(key, figure_places(cells->figures[i], 0).text);
    }
    const bool has_sizes = cells->places[M].index != NO_COLUMN;
    if (key->n == sizes && (sizes == start || has_sizes))
        buf_put(key, has_sizes ? "mixed shapes" : "all");
}

static void add_flops(Shapes *shapes, const Cells *cells, size_t backend, double flops)
{
    if (!(flops > 0))
        return;
    Bar *bar = ranking_sum(&shapes->ranking, cells->key, backend, flops);
    shapes->flops[backend] += flops;
    if (bar->rows == 1)
        buf_add(&bar->label, cells->key);
    if (cells->figures[UNTUNED] > 0)
        buf_set(&bar->aside, STR("untuned"));
}

static void add_counter(void *state, Cells *cells)
{
    const double *figures = cells->figures;
    const Str kind = cell_text(cells, KIND);
    if (!str_is_fold(kind, "shape") && !str_is_fold(kind, "inhomo")) {
        if (!str_is_fold(kind, "maxrank") && !str_is_fold(kind, "gpu"))
            cell_reject(cells, KIND, "not shape, inhomo, maxrank or gpu");
        return;
    }
    size_t backend = 0;
    while (backend < BACKENDS && !str_is_fold(cell_text(cells, BACKEND), backend_names[backend]))
        backend++;
    if (backend == BACKENDS)
        cell_reject(cells, BACKEND, "not blas, smm or acc");
    else
        add_flops(state, cells, backend,
                  isnan(figures[FLOPS])
                      ? 2 * figures[M] * figures[N] * figures[K] * figures[MATMULS]
                      : figures[FLOPS]);
}

static void add_summary(void *state, Cells *cells)
{
    double shares[BACKENDS + 1] = {0}, whole = 0;
    bool complete = true;
    for (size_t i = 0; i < BACKENDS; i++) {
        const double share = cell_number(cells, FIRST_SHARE + i);
        complete &= !isnan(share);
        whole += shares[i] = fmax(share, 0);
    }
    if (!complete || whole == 0)
        whole += shares[UNKNOWN] = fmax(100 - whole, 0);
    for (size_t i = 0; i <= UNKNOWN; i++)
        add_flops(state, cells, i, cells->figures[FLOPS] * shares[i] / whole);
}

static bool draw(void *state, Canvas *canvas)
{
    Shapes *shapes = state;
    Ranking *ranking = &shapes->ranking;
    BarPart parts[BAR_PARTS] = {{"BLAS", NULL, ORANGE},
                                {"SMM (CPU)", NULL, SKY},
                                {"ACC (GPU)", NULL, BLUE},
                                {"not known", NULL, NEUTRAL_GREY}};
    ranking_offer_sums(ranking, chart_top(canvas->settings, USUAL_BARS));
    if (!ranking->count)
        return nothing_to_draw("no shape has any flops");
    for (size_t part = 0; part <= UNKNOWN; part++) {
        for (size_t i = 0; i < ranking->count; i++)
            ranking->bars[i].parts[part] *= 100 / ranking->total;
        const double share = 100 * shapes->flops[part] / ranking->total;
        if (share > 0)
            parts[part].value = lasting_text("%s", figure_quantity(QUANTITY_PERCENT, share).text);
    }
    canvas_start(canvas, "Flops by block shape and back end");
    canvas_note(canvas,
                lasting_text("%s (m × n × k); %s flops in all", ranking_extent(ranking, "shape"),
                             figure_brief(ranking->total).text));
    ranking_draw(ranking, (BarStyle){QUANTITY_PERCENT, "Share of all flops", parts}, canvas);
    return true;
}

const Chart counters_chart = {"counters", &counters_table, "top",       COLUMNS, sizeof(Shapes),
                              KIND,       name_shape,      add_counter, draw};
const Chart shape_summary_chart = {"counters", &counters_summary, "top",
                                   COLUMNS,    sizeof(Shapes),    KIND,
                                   name_shape, add_summary,       draw};
