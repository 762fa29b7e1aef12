#include "tools/svgtrace/charts/runs.h"

size_t runs_panel(Runs *runs, Cells *cells)
{
    buf_set(&runs->key, cell_text(cells, RUN_SOURCE));
    const Str run = cell_text(cells, RUN_NAME);
    buf_put(&runs->key, runs->key.n && run.n ? ", run " : run.n ? "Run " : "");
    buf_add(&runs->key, run);
    if (runs->names.count < MOST_RUNS)
        return intern(&runs->names, buf_str(&runs->key));
    const uint32_t panel = intern_find(&runs->names, buf_str(&runs->key));
    runs->more |= panel == NOT_INTERNED;
    return panel == NOT_INTERNED ? MOST_RUNS : panel;
}

void runs_heading(const Runs *runs, size_t panel, Svg *svg)
{
    if (runs->names.count > 1)
        svg_heading(svg, runs->names.keys[panel]);
}

void runs_note(const Runs *runs, Svg *svg)
{
    if (!runs->more)
        return;
    chart_note(svg, "Only the first %d runs are shown.", MOST_RUNS);
    warn("only the first %d runs are drawn: pick others with --where run=NAME or source=FILE",
         MOST_RUNS);
}

void runs_free(Runs *runs)
{
    interner_free(&runs->names);
    buf_free(&runs->key);
}
