#include "tools/svgtrace/charts/chart.h"

#include "lib/csv/table.h"
#include "lib/tables/totals.h"

#include <math.h>

enum { DEFAULT_WIDTH = 900, MOST_SHOWN = 500 };

/* The first for a kind is its default. */
static const Chart *const charts[] = {
    &loops_chart,      &speedup_chart,        &loop_summary_chart, &results_chart,
    &roofline_chart,   &result_summary_chart, &counters_chart,     &shape_summary_chart,
    &comparison_chart, &trend_chart,          &timers_chart,       &classes_chart,
};

double cell_number(Cells *cells, size_t column)
{
    const double largest = 1e30, smallest = 1e-30;
    const Place place = cells->places[column];
    double value = NAN;
    if (place.index == NO_COLUMN || cells->bad)
        return NAN;
    if (place.in_extra && !parse_double(cell_text(cells, column), &value))
        return NAN;
    if (!place.in_extra)
        cells->bad = row_double(cells->row, place.index, &value) == CELL_BAD;
    if (!cells->bad && fabs(value) > largest)
        cells->bad = row_reject(cells->row, place.index, "which is too large to draw") == CELL_BAD;
    return cells->bad ? NAN : fabs(value) < smallest ? 0 : value;
}

void cell_group(const Cells *cells, size_t column, const char *skipped, Buf *out)
{
    const Names names = cells->row->header->names;
    for (int i = 0; i < cells->places[column].index; i++) {
        const Str cell = row_text(cells->row, i), name = names.name[i];
        if (!cell.n || str_among(name, skipped))
            continue;
        if (!column_is_text(name) && (cell.n == 1 || !is_letter(*cell.p)))
            buf_printf(out, "%.*s=", STR_ARG(name));
        buf_add(out, cell);
        buf_char(out, FIELD_END);
    }
}

void chart_start(Svg *svg, const Settings *settings, const char *title)
{
    svg_start(svg, "chart", settings->width ? (double)settings->width : DEFAULT_WIDTH,
              str_of(settings->title ? settings->title : title));
}

void chart_note(Svg *svg, const char *format, ...)
{
    Buf note = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&note, format, arguments);
    va_end(arguments);
    svg_note(svg, buf_str(&note));
    buf_free(&note);
}

size_t chart_top(const Settings *settings, size_t usual)
{
    const int64_t top = settings->common.top;
    return top < 0 ? usual : top < 1 ? 1 : top < MOST_SHOWN ? (size_t)top : MOST_SHOWN;
}

static bool choose_chart(Plot *plot, const Header *header)
{
    const char *wanted = plot->settings->chart;
    Buf choices = {0};
    for (size_t i = 0; i < COUNT_OF(charts) && !plot->chart; i++) {
        if (charts[i]->kind != header->kind)
            continue;
        buf_printf(&choices, "%s%s", choices.n ? " or " : "", charts[i]->name);
        if (!wanted || strcmp(wanted, charts[i]->name) == 0)
            plot->chart = charts[i];
    }
    if (!plot->chart)
        fail_at(header->source, header->line, "--chart %s does not draw a %s table: use --chart %s",
                wanted, header->kind->name, buf_text(&choices));
    buf_free(&choices);
    if (!plot->chart)
        return false;
    plot->kind = header->kind;
    plot->state = allocate(1, plot->chart->state_size);
    for (Str rest = str_of(plot->chart->columns); rest.n;)
        plot->columns[plot->column_count++].name = str_word(&rest);
    return true;
}

typedef struct {
    Place columns[CHART_COLUMNS];
    const Place *conditions;
} Binding;

static bool bind(void *job, Header *header)
{
    Plot *plot = job;
    Binding *binding = header->binding;
    if (!plot->chart && !choose_chart(plot, header))
        return false;
    if (header->kind != plot->kind)
        return fail_at(header->source, header->line,
                       "a %s table and a %s table do not go into one picture: draw them one by one",
                       plot->kind->name, header->kind->name);
    for (size_t i = 0; i < plot->column_count; i++)
        binding->columns[i] = place_of(&plot->columns[i], header->names);
    binding->conditions =
        where_place(&plot->settings->common.where, header->names, &header->memory);
    plot->names.n = 0;
    for (size_t i = 0; i < header->names.count; i++)
        buf_printf(&plot->names, "%.*s ", STR_ARG(header->names.name[i]));
    return true;
}

/* Someone's sums under the table. Routines are called sum and total too, but in lower case. */
static bool is_totals_row(const Row *row)
{
    const Str first = row_text(row, 0);
    return is_totals_word(first) && *first.p != to_lower(*first.p);
}

static bool take_rows(void *job, const Row *rows, size_t count, size_t worker)
{
    (void)worker;
    Plot *plot = job;
    const Binding *binding = rows->header->binding;
    const Where *where = &plot->settings->common.where;
    Cells cells = {plot->settings, rows, binding->columns, &plot->scratch, false};
    for (; cells.row < rows + count && !cells.bad; cells.row++) {
        if (is_totals_row(cells.row)) {
            warn_at(rows->header->source, cells.row->line, "left out a row of totals");
            continue;
        }
        const CellState state =
            where->count ? where_keeps_row(where, binding->conditions, cells.row, &plot->scratch)
                         : CELL_FILLED;
        cells.bad = state == CELL_BAD;
        if (state == CELL_FILLED)
            plot->chart->add(plot->state, &cells);
    }
    return !cells.bad;
}

bool plot_read(Plot *plot, Input *input)
{
    static const TableReader reader = {
        .bind = bind, .binding_size = sizeof(Binding), .rows = take_rows, .in_order = true};
    const Settings *settings = plot->settings;
    if (!wants_picture(settings))
        return fail_at(input->name, 0,
                       "is a table already: --format %s lists the events of a trace",
                       settings->common.format);
    if (settings->lanes || settings->from_ns != NO_TIME || settings->to_ns != NO_TIME)
        return fail_at(
            input->name, 0,
            "--lanes, --from and --to are for a trace: pick a table's rows with --where");
    return table_read(input, &reader, plot);
}

bool plot_draw(Plot *plot, Svg *svg)
{
    Str *names = allocate(plot->names.n, sizeof *names);
    size_t count = 0;
    for (Str rest = buf_str(&plot->names); rest.n;)
        names[count++] = str_cut(&rest, ' ');
    const bool known = where_check(&plot->settings->common.where, (Names){names, count});
    free(names);
    return known && plot->chart->draw(plot->state, plot->settings, svg);
}

void plot_free(Plot *plot)
{
    if (plot->chart)
        plot->chart->free(plot->state);
    free(plot->state);
    buf_free(&plot->scratch);
    buf_free(&plot->names);
}
