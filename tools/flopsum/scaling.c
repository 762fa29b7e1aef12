#include "tools/flopsum/scaling.h"

#include "lib/base/units.h"

enum { POOR_EFFICIENCY_PCT = 70, CASES_TOLD = 5, PARTS_NAMED = 3, PARTS_SHOWN = 12 };

/* One run at first. Once they are settled, the median of its repeats. */
typedef struct ScalingPoint {
    double value, seconds;
    uint32_t line;
} Point;

/* The points of one key, with rising values. */
typedef struct {
    Str key;
    const Point *first, *last;
} Line;

static void add_point(ScalingSeries *series, Str key, double value, double seconds)
{
    series->lines.size = sizeof(Line);
    RESERVE(series->points, series->capacity, series->count + 1);
    series->points[series->count++] = (Point){value, seconds, groups_id(&series->lines, key)};
}

void scaling_add(Scaling *scaling, Str key, Str value, double seconds)
{
    double number;
    if (!(seconds > 0) || scaling->refused)
        return;
    if (!value.n)
        scaling->unvalued++;
    else if (parse_double(value, &number) && number > 0)
        add_point(&scaling->runs, key, number, seconds);
    else
        scaling->refused = !fail("--scaling takes a column of numbers above 0, but %s is '%.*s'",
                                 scaling->column, STR_ARG(str_excerpt(value)));
}

void scaling_add_part(Scaling *scaling, Str key, Str value, Str part, double seconds)
{
    Buf *both = &scaling->parts.lines.scratch;
    double number;
    buf_set(both, key);
    key_add(both, part);
    if (seconds >= 0 && parse_double(value, &number) && number > 0)
        add_point(&scaling->parts, buf_str(both), number, seconds);
}

static int by_line_and_value(const void *left, const void *right)
{
    const Point *a = left, *b = right;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return a->value != b->value ? (a->value > b->value) - (a->value < b->value)
                                : (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

/* Returns whether some line has two points. */
static bool settle(ScalingSeries *series)
{
    Point *const points = series->points, *kept = points;
    size_t sorted = 1;
    while (sorted < series->count && by_line_and_value(&points[sorted - 1], &points[sorted]) <= 0)
        sorted++;
    if (sorted < series->count)
        qsort(points, series->count, sizeof *points, by_line_and_value);
    for (size_t first = 0, end = 0; first < series->count; first = end, kept++) {
        Point point = points[first];
        while (end < series->count && points[end].line == point.line &&
               points[end].value == point.value)
            end++;
        point.seconds =
            (points[(first + end - 1) / 2].seconds + points[(first + end) / 2].seconds) / 2;
        *kept = point;
        Line *line = groups_totals(&series->lines, point.line);
        *line =
            (Line){groups_key(&series->lines, point.line), line->first ? line->first : kept, kept};
    }
    return (size_t)(kept - points) > groups_count(&series->lines);
}

static double speedup(Line line, const Point *point)
{
    return line.first->seconds / point->seconds;
}

static double efficiency_pct(Line line, const Point *point)
{
    return 100 * speedup(line, point) * line.first->value / point->value;
}

static Figure value_text(const Point *point)
{
    return figure_significant(point->value, 15);
}

/* NaN if the line has no such point. */
static double seconds_at(Line line, double value)
{
    for (const Point *point = line.first; point <= line.last; point++)
        if (point->value == value)
            return point->seconds;
    return NAN;
}

typedef struct {
    const Scaling *scaling;
    bool rounded;
    uint32_t *order;
    Writer *writer;
} Table;

static void add_rows(void *job, size_t first, size_t end, size_t worker)
{
    const Table *table = job;
    const bool rounded = table->rounded;
    Str *cells = allocate(table->scaling->cases->count + 4, sizeof *cells);
    for (size_t i = first; i < end; i++) {
        const Line line =
            *(const Line *)groups_totals(&table->scaling->runs.lines, table->order[i]);
        Str *last = cells;
        for (Str key = line.key; key.n;)
            *last++ = key_take(&key);
        /* A case with one value has nothing to show. */
        for (const Point *point = line.first; point <= line.last && line.last > line.first;
             point++) {
            const Figure figures[] = {value_text(point),
                                      figure_significant(point->seconds, rounded ? 4 : 9),
                                      figure_places(speedup(line, point), rounded ? 2 : 4),
                                      figure_places(efficiency_pct(line, point), rounded ? 1 : 2)};
            for (size_t j = 0; j < COUNT_OF(figures); j++)
                last[j] = figure_str(&figures[j]);
            writer_add(table->writer, worker, cells);
        }
    }
    free(cells);
}

static void commit_rows(void *job, size_t worker)
{
    writer_commit(((const Table *)job)->writer, worker);
}

static void fill_table(Writer *writer, int64_t top, const void *job)
{
    (void)top;
    Table table = *(const Table *)job;
    const Groups *lines = &table.scaling->runs.lines;
    Grid header = {0};
    grouping_name_columns(table.scaling->cases, &header);
    grid_column(&header, str_of(table.scaling->column));
    grid_columns(&header, "time_s,speedup,efficiency_pct");
    writer_columns(writer, header.names);
    table.writer = writer;
    table.order = groups_order(lines, NULL);
    in_chunks(groups_count(lines), add_rows, commit_rows, &table);
    grid_free(&header);
    free(table.order);
}

/* "cg n=4096": what it is, and the cells that tell it from other cases. */
static void name_case(Buf *out, const Scaling *scaling, Str key)
{
    const Interner *all = &scaling->runs.lines.keys;
    const size_t start = out->n;
    for (size_t column = 0; key.n; column++) {
        const Str name = scaling->cases->columns[column].name, cell = key_take(&key);
        bool telling = str_among(name, "function routine project source");
        for (size_t id = 0; cell.n && !telling && id < all->count; id++) {
            Str other = all->keys[id];
            for (size_t i = 0; i < column; i++)
                key_take(&other);
            telling = !str_equal(key_take(&other), cell);
        }
        if (!cell.n || !telling)
            continue;
        buf_put(out, out->n > start ? " " : "");
        if (!column_is_text(name) || is_digit(*cell.p))
            buf_printf(out, "%.*s=", STR_ARG(name));
        name_shortened(out, cell);
    }
    buf_put(out, out->n > start ? "" : "The run");
}

static Topic topic_of(Line line)
{
    const bool poor = efficiency_pct(line, line.last) < POOR_EFFICIENCY_PCT;
    return (Topic){"Scaling", poor ? TONE_WARN : TONE_INFO};
}

static void tell_case(const Scaling *scaling, Line line, const char *name, Report *report)
{
    const double efficiency = efficiency_pct(line, line.last);
    const Point *poor = NULL, *fastest = line.first;
    for (const Point *point = line.last; point > line.first; point--) {
        poor = efficiency_pct(line, point) < POOR_EFFICIENCY_PCT ? point : poor;
        fastest = point->seconds <= fastest->seconds ? point : fastest;
    }
    Buf more = {0};
    if (poor && line.last > line.first + 1)
        buf_printf(&more, " Efficiency falls off between %s and %s, from %s%% to %s%%.",
                   value_text(poor - 1).text, value_text(poor).text,
                   figure_places(efficiency_pct(line, poor - 1), 0).text,
                   figure_places(efficiency_pct(line, poor), 0).text);
    if (fastest != line.last)
        buf_printf(&more, " It is fastest at %s.", value_text(fastest).text);
    report_finding(
        report, topic_of(line), fmax(0, 100 - efficiency),
        "%s scales %s: from %s=%s to %s it becomes %s times as fast, an efficiency of %s%%.%s",
        name, topic_of(line).tone == TONE_WARN ? "poorly" : "well", scaling->column,
        value_text(line.first).text, value_text(line.last).text,
        figure_places(speedup(line, line.last), 2).text, figure_places(efficiency, 0).text,
        buf_text(&more));
    buf_free(&more);
}

/* A part of a case, from the case's least value to its greatest. */
typedef struct {
    Line line; /* its key is the part's name */
    double before, after;
    double lost; /* seconds, against perfect scaling */
} Part;

static int most_lost_first(const void *left, const void *right)
{
    const Part *a = left, *b = right;
    return a->lost != b->lost ? (a->lost < b->lost) - (a->lost > b->lost)
                              : str_compare(a->line.key, b->line.key);
}

/* The caller frees them. */
static Part *parts_of(const Scaling *scaling, Line run, size_t *count)
{
    Part *parts = allocate(groups_count(&scaling->parts.lines), sizeof *parts);
    *count = 0;
    for (size_t id = 0; id < groups_count(&scaling->parts.lines); id++) {
        Line line = *(const Line *)groups_totals(&scaling->parts.lines, id);
        const double before = seconds_at(line, run.first->value);
        const double after = seconds_at(line, run.last->value);
        if (!str_equal(str_head(line.key, run.key.n), run.key) || isnan(after))
            continue;
        Str name = str_from(line.key, run.key.n);
        line.key = key_take(&name);
        const double ideal = isnan(before) ? 0 : before * run.first->value / run.last->value;
        parts[(*count)++] = (Part){line, before, after, after - ideal};
    }
    qsort(parts, *count, sizeof *parts, most_lost_first);
    return parts;
}

/* Names the parts that scale poorly and lose at least 1% of the run by it. */
static void tell_parts(const Scaling *scaling, Line run, const char *name, const Part *parts,
                       size_t count, Report *report)
{
    Buf text = {0};
    double lost = 0;
    for (size_t i = 0, named = 0; i < count && named < PARTS_NAMED; i++) {
        const Part *part = &parts[i];
        if (part->lost < run.last->seconds / 100 ||
            100 * (1 - part->lost / part->after) >= POOR_EFFICIENCY_PCT)
            continue;
        buf_put(&text, named++ ? ", " : "");
        name_shortened(&text, part->line.key.n ? part->line.key : STR("(none)"));
        buf_printf(&text, " (from %s to %s)",
                   isnan(part->before) ? "unlisted" : figure_seconds(part->before, false).text,
                   figure_seconds(part->after, false).text);
        lost += part->lost;
    }
    if (text.n)
        report_finding(report, topic_of(run), 100 * lost / run.last->seconds,
                       "%s loses most at %s=%s in %ss that stop scaling: %s.", name,
                       scaling->column, value_text(run.last).text, scaling->part, buf_text(&text));
    buf_free(&text);
}

static void show_parts(const char *kind, Line run, const Part *parts, size_t count, Report *report)
{
    enum { VALUES_SHOWN = 8 };
    const ptrdiff_t step = run.last - run.first < VALUES_SHOWN ? 1 : run.last - run.first;
    Grid grid = {0};
    Buf text = {0};
    grid_columns(&grid, kind);
    for (ptrdiff_t i = 0; i <= run.last - run.first; i += step)
        buf_printf(&text, "at %s (s),", value_text(run.first + i).text);
    buf_put(&text, "speed-up,lost (s)");
    grid_columns(&grid, buf_text(&text));
    for (const Part *part = parts; part < parts + count && grid.rows < PARTS_SHOWN; part++) {
        text.n = 0;
        name_shortened(&text, part->line.key);
        grid_text(&grid, buf_str(&text));
        for (ptrdiff_t i = 0; i <= run.last - run.first; i += step)
            grid_figure(&grid, figure_places(seconds_at(part->line, run.first[i].value), 3));
        grid_figure(&grid, figure_places(part->before / part->after, 2));
        grid_figure(&grid, figure_places(part->lost, 3));
    }
    report_paragraph(report, "The %ss that lose the most time against perfect scaling:", kind);
    report_table(report, &grid);
    buf_free(&text);
    grid_free(&grid);
}

static void report_case(const Scaling *scaling, Line line, Report *report)
{
    Buf name = {0};
    size_t count;
    Part *parts = parts_of(scaling, line, &count);
    name_case(&name, scaling, line.key);
    tell_case(scaling, line, buf_text(&name), report);
    tell_parts(scaling, line, buf_text(&name), parts, count, report);
    if (count)
        show_parts(scaling->part, line, parts, count, report);
    buf_free(&name);
    free(parts);
}

static int least_efficient_first(const void *left, const void *right)
{
    const Line *a = left, *b = right;
    const double x = efficiency_pct(*a, a->last), y = efficiency_pct(*b, b->last);
    return x != y ? (x > y) - (x < y) : key_compare(a->key, b->key);
}

static void write_report(const Request *request, Scaling *scaling, Report *report)
{
    Line *lines = allocate(groups_count(&scaling->runs.lines), sizeof *lines);
    size_t count = 0, poor = 0, rows = 0;
    for (size_t id = 0; id < groups_count(&scaling->runs.lines); id++) {
        const Line line = lines[count] = *(const Line *)groups_totals(&scaling->runs.lines, id);
        count += line.last > line.first;
        rows += (size_t)(line.last - line.first) + (line.last > line.first);
        poor += topic_of(line).tone == TONE_WARN;
    }
    qsort(lines, count, sizeof *lines, least_efficient_first);
    settle(&scaling->parts);
    report_heading(report, "Scaling with %s", scaling->column);
    for (size_t i = 0; i < count && i < CASES_TOLD; i++)
        report_case(scaling, lines[i], report);
    if (count > CASES_TOLD)
        report_paragraph(report,
                         "These are the least efficient of %s, of which %zu end below %d%%.",
                         figure_counted((Wide)count, "case").text, poor, POOR_EFFICIENCY_PCT);
    present_rows(request, report, rows, 0, fill_table, &(Table){scaling, .rounded = true});
    report_paragraph(report, "Efficiency assumes that all runs of a case do the same work. Of "
                             "repeated runs, the median counts.");
    free(lines);
}

static void scaling_free(Scaling *scaling)
{
    groups_free(&scaling->runs.lines);
    groups_free(&scaling->parts.lines);
    free(scaling->runs.points);
    free(scaling->parts.points);
}

bool scaling_report(const Request *request, Scaling *scaling, Report *report)
{
    const bool scales = !scaling->refused && settle(&scaling->runs);
    if (scales)
        write_report(request, scaling, report);
    scaling_free(scaling);
    return scales;
}

void scaling_print(const Request *request, Scaling *scaling, Output *output)
{
    const bool scales = !scaling->refused && settle(&scaling->runs);
    if (scales && scaling->unvalued)
        warn("left out %s with no %s", figure_counted((Wide)scaling->unvalued, "run").text,
             scaling->column);
    if (scales && wants_report(request)) {
        Report report = start_report(request, output);
        write_report(request, scaling, &report);
        report_finish(&report);
    } else if (scales) {
        Writer *writer = writer_open(&request->shaping, output);
        fill_table(writer, -1, &(Table){scaling, .rounded = for_people(request)});
        writer_close(writer);
    } else if (!scaling->refused && scaling->unvalued && !scaling->runs.count) {
        fail_as(REASON_EMPTY, NULL, 0, "--scaling finds no run that gives its %s", scaling->column);
    } else if (!scaling->refused) {
        Buf names = {0};
        for (size_t i = 0; groups_count(&scaling->runs.lines) > 1 && i < scaling->cases->count; i++)
            buf_printf(&names, "%s%.*s", i ? ", " : "; cases are told apart by ",
                       STR_ARG(scaling->cases->columns[i].name));
        fail_as(REASON_EMPTY, NULL, 0, "--scaling finds no case with times at two values of %s%s",
                scaling->column, buf_text(&names));
        buf_free(&names);
    }
    scaling_free(scaling);
}
