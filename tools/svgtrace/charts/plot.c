#include "tools/svgtrace/charts/plot.h"

#include "lib/csv/table.h"
#include "lib/tables/loops.h"
#include "tools/svgtrace/charts/chart.h"

/* The first for a kind is its default. */
static const Chart *const charts[] = {
    &loops_chart,          &speedup_chart,  &loop_summary_chart,  &results_chart, &roofline_chart,
    &result_summary_chart, &counters_chart, &shape_summary_chart, &scaling_chart, &comparison_chart,
    &trend_chart,          &timers_chart,   &classes_chart,       &devices_chart,
};

/* A row that counts, on its way to the chart's add(). */
typedef struct {
    Row row;
    size_t key_size;
    double figures[PARSED_FIGURES];
} Kept;

typedef struct {
    _Alignas(CACHE_LINE) Kept *rows; /* of the current block, as are the keys */
    size_t count, capacity, excluded;
    Buf keys, scratch;
    ResultReader reader;
    Cases cases;
} Worker;

struct Plot {
    const Settings *settings;
    const Chart *chart;
    void *state;
    const char *options;
    Wanted columns[CHART_COLUMNS];
    size_t column_count, parsed;
    Limits limits;
    Interner names; /* of all columns seen, for messages */
    Buf input;      /* the name of the first row's source */
    bool has_rows, several_inputs;
    Worker *workers;
};

/* Where a chart's columns are under one header. */
typedef struct {
    Place columns[CHART_COLUMNS];
    Cells cells; /* what all its rows share */
    const Place *conditions;
    int source;
    RowLabels labels;
    CaseColumns cases;
} Places;

double cell_number_at(Cells *cells, Place place)
{
    const double largest = 1e30, smallest = 1e-200;
    const Row *row = cells->row;
    double value = NAN;
    if (place.index == NO_COLUMN || cells->bad)
        return NAN;
    if (!place.in_extra)
        cells->bad = row_double(row, place.index, &value) == CELL_BAD;
    else if (!parse_double(place_in_extra(place, row_text(row, place.index), cells->scratch),
                           &value))
        return NAN;
    if (!cells->bad && fabs(value) > largest)
        cells->bad = row_reject(row, place.index, "which is too large to draw") == CELL_BAD;
    return cells->bad ? NAN : fabs(value) < smallest ? 0 : value;
}

void cell_reject(Cells *cells, size_t column, const char *problem)
{
    cells->bad = row_reject(cells->row, cells->places[column].index, problem) == CELL_BAD;
}

void cell_keys(const Cells *cells, const char *skipped, Buf *label)
{
    for (const int *column = cells->keys; *column != NO_COLUMN; column++) {
        const Str name = cells->row->header->names.name[*column];
        if (!str_among(name, skipped))
            label_add(label, name, row_text(cells->row, *column));
    }
}

/* A summary's keys stand before its figures. Names and sizes are keys wherever they were moved. */
static const int *find_keys(Header *header)
{
    const TableKind *kind = header->kind;
    int *keys = arena_allocate(&header->memory, (header->names.count + 1) * sizeof *keys),
        *end = keys;
    bool past_keys = !kind || !kind->figures;
    for (int i = 0; (size_t)i < header->names.count && kind; i++) {
        const Str name = header->names.name[i];
        const bool names_row =
            !str_among(name, "verdict basis") &&
            (str_among(name, kind->labels) || str_among(name, "function type m n k"));
        for (size_t j = 0; j < MOST_NEEDS && kind->needs[j] && !names_row; j++)
            past_keys |= str_among(name, kind->needs[j]);
        if (names_row || (!past_keys && !str_among(name, kind->figures)))
            *end++ = i;
    }
    *end = NO_COLUMN;
    return keys;
}

void chart_names(const TableKind *kind, const char *joint, Buf *out)
{
    for (size_t i = 0; i < COUNT_OF(charts); i++)
        if ((!kind || charts[i]->kind == kind) && !str_contains(buf_str(out), charts[i]->name))
            buf_printf(out, "%s%s", out->n ? joint : "", charts[i]->name);
}

Plot *plot_new(const Settings *settings)
{
    Plot *plot = allocate_lasting(1, sizeof *plot);
    plot->settings = settings;
    plot->limits = settings->limits;
    return plot;
}

const char *plot_options(const Plot *plot)
{
    return plot->options;
}

static bool fail_no_chart(const char *wanted, const Header *header)
{
    Buf *choices = allocate_lasting(1, sizeof *choices);
    chart_names(header->kind, " or ", choices);
    if (!choices->n)
        return nothing_to_draw("a %s table has no chart, but --x and --y draw any",
                               header->kind->name);
    return fail_at(header->source, header->line,
                   "--chart %s does not draw a %s table: use --chart %s", wanted,
                   header->kind->name, buf_text(choices));
}

static void want_columns(Plot *plot, const Grouping *columns)
{
    for (const Wanted *column = columns->columns; column < columns->columns + columns->count;
         column++) {
        plot->columns[plot->column_count++] = (Wanted){column->name, column->option, false};
        /* Who draws the errors wants to see the large ones. */
        if (str_is_fold(column->name, "error") && plot->limits.max_error == 0)
            plot->limits.max_error = INFINITY;
    }
}

static bool choose_chart(Plot *plot, const Header *header)
{
    const Settings *settings = plot->settings;
    plot->chart = settings->x.count ? &xy_chart : NULL;
    for (size_t i = 0; i < COUNT_OF(charts) && !plot->chart; i++)
        if (charts[i]->kind == header->kind &&
            (!settings->chart || strcmp(settings->chart, charts[i]->name) == 0))
            plot->chart = charts[i];
    if (!plot->chart)
        return fail_no_chart(settings->chart, header);
    plot->state = allocate_lasting(1, plot->chart->state_size);
    plot->options =
        lasting_text(PICTURE_OPTIONS "x-label y-label log %s %s", plot->chart->options,
                     header->kind == &results_table ? "max-error peak-gflops peak-gbps" : "");
    plot->workers = workers_state(sizeof(Worker));
    plot->parsed = plot->chart->parsed + settings->y.count;
    for (Str rest = str_of(plot->chart->columns); rest.n;)
        plot->columns[plot->column_count++].name = str_word(&rest);
    if (settings->x.count) {
        want_columns(plot, &settings->y);
        want_columns(plot, &settings->x);
    }
    return true;
}

static bool bind(void *job, Header *header)
{
    Plot *plot = job;
    const Settings *settings = plot->settings;
    Places *places = header->binding;
    const Names names = header->names;
    if (!plot->chart && !choose_chart(plot, header))
        return false;
    if (plot->chart->kind && header->kind != plot->chart->kind)
        return fail_at(header->source, header->line,
                       "a %s table and a %s table do not go into one picture: draw them one by one",
                       plot->chart->kind->name, header->kind->name);
    for (size_t i = 0; i < plot->column_count; i++)
        places->columns[i] = place_of(&plot->columns[i], names);
    for (size_t i = 0; i < names.count; i++)
        intern(&plot->names, names.name[i]);
    places->cells = (Cells){.settings = settings,
                            .places = places->columns,
                            .keys = find_keys(header),
                            .series = grouping_bind(&settings->series, header),
                            .profile = profile_name(header, settings->common.file_count > 1)};
    places->conditions = where_place(&settings->common.where, names, &header->memory);
    places->source = names_index(names, "source");
    places->labels = header->kind ? row_labels(header->kind, names) : (RowLabels){.name = 0};
    if (header->kind == &results_table)
        places->cases = cases_bind(header, NULL);
    /* With no routine, m, n and k are no sizes: to --x and --y they may be a mass or a tolerance.
     */
    int *at = places->cases.result.at;
    if (!plot->chart->kind && at[RESULT_FUNCTION] == NO_COLUMN)
        at[RESULT_M] = at[RESULT_N] = at[RESULT_K] = NO_COLUMN;
    return true;
}

/* CELL_MISSING for a row that --where drops, or one of totals. Results have their own rule. */
static CellState pick_row(const Plot *plot, const Row *row, Buf *scratch)
{
    const Places *places = row->header->binding;
    const Where *where = &plot->settings->common.where;
    CellState state =
        where->count ? where_keeps_row(where, places->conditions, row, scratch) : CELL_FILLED;
    if (state == CELL_FILLED && row->header->kind != &results_table &&
        (state = row_unless_totals(row, &places->labels)) == CELL_MISSING)
        warn_at(row->header->source, row->line, "left out a row of totals");
    return state;
}

static void keep_row(const Plot *plot, Worker *worker, Cells *cells)
{
    Kept *kept = &worker->rows[worker->count];
    const size_t key_start = worker->keys.n;
    cells->figures = kept->figures;
    for (size_t i = 0; i < plot->parsed; i++)
        kept->figures[i] = cell_number(cells, i);
    if (plot->chart->parse)
        plot->chart->parse(cells, &worker->keys);
    kept->row = *cells->row;
    kept->key_size = worker->keys.n - key_start;
    worker->count += !cells->bad;
}

static bool parse_batch(const Plot *plot, Worker *worker, const Row *rows, size_t count)
{
    const Places *places = rows->header->binding;
    const bool of_results = rows->header->kind == &results_table;
    Result results[ROW_BATCH];
    if (of_results &&
        !(results_read(&worker->reader, &plot->limits, &places->cases.result, rows, count,
                       results) &&
          (!plot->chart->kind || cases_add(&worker->cases, &places->cases, rows, results, count))))
        return false;
    RESERVE(worker->rows, worker->capacity, worker->count + count);
    Cells cells = places->cells;
    cells.scratch = &worker->scratch;
    for (size_t i = 0; i < count && !cells.bad; i++) {
        cells.row = &rows[i];
        if (of_results && !result_counts(&results[i]))
            worker->excluded++;
        else
            keep_row(plot, worker, &cells);
    }
    return !cells.bad;
}

static bool parse_rows(void *job, const Row *rows, size_t count, size_t worker_index)
{
    const Plot *plot = job;
    Worker *worker = &plot->workers[worker_index];
    Row batch[ROW_BATCH];
    size_t picked = 0;
    for (size_t i = 0; i < count; i++) {
        const CellState state = pick_row(plot, &rows[i], &worker->scratch);
        if (state == CELL_BAD)
            return false;
        batch[picked] = rows[i];
        picked += state == CELL_FILLED;
        if (picked == ROW_BATCH || (picked && i + 1 == count)) {
            if (!parse_batch(plot, worker, batch, picked))
                return false;
            picked = 0;
        }
    }
    return true;
}

static void note_input(Plot *plot, const Row *row)
{
    const int source = ((const Places *)row->header->binding)->source;
    const Str name = source == NO_COLUMN ? str_of(row->header->source) : row_text(row, source);
    if (!plot->has_rows)
        buf_add(&plot->input, name);
    plot->has_rows = true;
    plot->several_inputs = !str_equal(name, buf_str(&plot->input));
}

static bool add_rows(void *job, size_t worker_index)
{
    Plot *plot = job;
    if (!plot->chart)
        return true;
    Worker *worker = &plot->workers[worker_index];
    Str keys = buf_str(&worker->keys);
    Cells cells = {0};
    for (size_t i = 0; i < worker->count && !cells.bad; i++) {
        Kept *kept = &worker->rows[i];
        if (!cells.row || kept->row.header != cells.row->header)
            cells = ((const Places *)kept->row.header->binding)->cells;
        cells.row = &kept->row;
        cells.figures = kept->figures;
        cells.scratch = &worker->scratch;
        cells.key = str_head(keys, kept->key_size);
        keys = str_from(keys, kept->key_size);
        if (!plot->several_inputs)
            note_input(plot, &kept->row);
        if (plot->chart->add)
            plot->chart->add(plot->state, &cells);
    }
    worker->count = worker->keys.n = 0;
    return !cells.bad;
}

/* A HeaderTest takes no context. */
static Str x_column;

static bool has_x_column(const Header *candidate, const Header *current)
{
    (void)current;
    return candidate->kind || names_find(candidate->names, x_column) != NO_COLUMN;
}

static bool is_any_header(const Header *candidate, const Header *current)
{
    return !current && candidate->names.count > 1;
}

bool plot_read(Plot *plot, Input *input)
{
    const Settings *settings = plot->settings;
    TableReader reader = {.bind = bind,
                          .binding_size = sizeof(Places),
                          .rows = parse_rows,
                          .parts_apart = table_peek_kind(input) == &loops_table,
                          .commit = add_rows};
    if (!wants_picture(settings))
        return fail_at(input->name, 0,
                       "is a table already: --format %s lists the events of a trace",
                       settings->common.format);
    if (settings->lanes || settings->from_ns != NO_TIME || settings->to_ns != NO_TIME)
        return fail_at(
            input->name, 0,
            "--lanes, --from and --to are for a trace: pick a table's rows with --where");
    if (settings->x.count) {
        const Str head = str_trim(input_head(input));
        if (str_starts(head, "{") || str_starts(head, "[") || str_starts(head, "<"))
            return fail_at(
                input->name, 0,
                "is no table: for a trace, pipe svgtrace --format csv FILE into --x and --y");
        x_column = settings->x.columns->name;
        /* With a mistyped --x, any header serves to list the columns that there are. */
        reader.is_header = table_recognise(input, has_x_column) ? has_x_column : is_any_header;
    }
    const bool ok = table_read(input, &reader, plot);
    for (size_t i = 0; i < thread_count() && plot->chart; i++)
        plot->workers[i].count = plot->workers[i].keys.n = 0; /* of blocks past a fault */
    return ok;
}

bool plot_draw(Plot *plot, Svg *svg)
{
    const Settings *settings = plot->settings;
    const Names names = {plot->names.keys, plot->names.count};
    const Grouping axes = {plot->columns, settings->x.count + settings->y.count};
    if (!where_check(&settings->common.where, names) || !grouping_check(&axes, names) ||
        !grouping_check(&settings->series, names))
        return false;
    Canvas canvas = {.settings = settings, .svg = svg, .cases = &plot->workers->cases};
    if (!plot->several_inputs && source_is_named(buf_str(&plot->input)))
        canvas.input = path_name(buf_str(&plot->input));
    for (size_t i = 0; i < thread_count(); i++) {
        canvas.excluded += plot->workers[i].excluded;
        if (i)
            cases_merge(&plot->workers->cases, &plot->workers[i].cases);
    }
    if (!plot->has_rows)
        return nothing_to_draw("%s", canvas.excluded
                                         ? "every result is failed, invalid, wrong or aggregate"
                                     : settings->common.where.count ? "no row passes --where"
                                                                    : "the table has no rows");
    if (!plot->chart->draw(plot->state, &canvas))
        return false;
    if (settings->log && !canvas.has_curves)
        warn("--log is not used: it is for curves, and this chart has only bars");
    return true;
}
