#include "tools/flopsum/scaling.h"

#include "lib/base/quantile.h"
#include "lib/base/units.h"
#include "tools/flopsum/present.h"

enum { POOR_EFFICIENCY_PCT = 70, CASES_TOLD = 5, PARTS_NAMED = 3, PARTS_SHOWN = 12 };

typedef struct ScalingSample {
    double value, seconds;
    uint32_t key;
} Sample;

/* A key's points are neighbours, with rising values. A point's own key ends with its value. */
typedef struct {
    double value, seconds, speedup, efficiency_pct;
    uint32_t marks;
} Point;

/* Which points a key has. */
typedef struct {
    uint32_t first, count;
} Curve;

static void add_sample(ScalingSeries *series, Str key, double value, double seconds)
{
    series->keys.size = sizeof(Curve);
    RESERVE(series->samples, series->capacity, series->count + 1);
    series->samples[series->count++] = (Sample){value, seconds, groups_id(&series->keys, key)};
}

void scaling_add(Scaling *scaling, Str key, Str value, double seconds)
{
    double number;
    if (!(seconds > 0) || scaling->refused)
        return;
    if (!value.n)
        scaling->unvalued++;
    else if (parse_double(value, &number) && number > 0)
        add_sample(&scaling->runs, key, number, seconds);
    else
        scaling->refused = !fail("--scaling takes a column of numbers above 0, but %s is '%.*s'",
                                 scaling->column, STR_ARG(str_excerpt(value)));
}

void scaling_add_part(Scaling *scaling, Str key, Str value, Str part, double seconds)
{
    Buf *both = &scaling->parts.keys.scratch;
    double number;
    buf_set(both, key);
    key_add(both, part);
    if (seconds >= 0 && parse_double(value, &number) && number > 0)
        add_sample(&scaling->parts, buf_str(both), number, seconds);
}

static int by_key_and_value(const void *left, const void *right)
{
    const Sample *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

static Figure value_text(double value)
{
    return figure_significant(value, 15);
}

/* Turns the samples into points. */
static void settle(ScalingSeries *series)
{
    Sample *const samples = series->samples;
    double *times = allocate(series->count, sizeof *times);
    Buf *key = &series->keys.scratch;
    series->points.size = sizeof(Point);
    if (series->count)
        qsort(samples, series->count, sizeof *samples, by_key_and_value);
    for (size_t first = 0, end = 0; first < series->count; first = end) {
        for (; end < series->count && !by_key_and_value(&samples[first], &samples[end]); end++)
            times[end - first] = samples[end].seconds;
        sort_doubles(times, end - first);
        const Figure value = value_text(samples[first].value);
        buf_set(key, series->keys.keys.keys[samples[first].key]);
        key_add(key, figure_str(&value));
        const uint32_t id = groups_id(&series->points, buf_str(key));
        Curve *curve = groups_totals(&series->keys, samples[first].key);
        curve->first = curve->count++ ? curve->first : id;
        Point *point = groups_totals(&series->points, id);
        const Point *base = groups_totals(&series->points, curve->first);
        point->value = samples[first].value;
        point->seconds = quantile(times, end - first, 0.5);
        point->speedup = base->seconds / point->seconds;
        point->efficiency_pct = 100 * point->speedup * base->value / point->value;
    }
    free(times);
}

/* The points of one key. */
typedef struct {
    Str key;
    const Point *first, *last;
} Line;

static Line line_of(const ScalingSeries *series, size_t id)
{
    const Curve *curve = groups_totals(&series->keys, id);
    const Point *first = groups_totals(&series->points, curve->first);
    return (Line){series->keys.keys.keys[id], first, first + curve->count - 1};
}

/* NaN if the line has no such point. */
static double seconds_at(Line line, double value)
{
    for (const Point *point = line.first; point <= line.last; point++)
        if (point->value == value)
            return point->seconds;
    return NAN;
}

enum { TIME, SPEEDUP, EFFICIENCY };

static Figure point_cell(const SummaryCell *cell)
{
    const Point *point = cell->totals;
    if (cell->column == TIME)
        return figure_significant(point->seconds, cell->rounded ? 4 : 9);
    return cell->column == SPEEDUP ? figure_places(point->speedup, cell->rounded ? 2 : 4)
                                   : figure_places(point->efficiency_pct, cell->rounded ? 1 : 2);
}

static const SummaryColumn columns[] = {
    [TIME] = {"time_s", .cell = point_cell},
    [SPEEDUP] = {"speedup", .cell = point_cell},
    [EFFICIENCY] = {"efficiency_pct", .cell = point_cell},
};
static const SummaryTable table = {COLUMNS_OF(Point, columns), .rank_count = 0};

/* Within `report`, or else alone. */
static void show_table(const Request *request, const Scaling *scaling, Report *report,
                       Output *output)
{
    const ScalingSeries *runs = &scaling->runs;
    Grouping names = grouping_with(scaling->cases, scaling->column);
    SummaryRows rows = {&table, &names, &runs->points,
                        .order = allocate(runs->points.keys.count, sizeof(uint32_t))};
    uint32_t *cases = groups_order(&runs->keys, NULL);
    for (size_t i = 0; i < runs->keys.keys.count; i++) {
        const Curve *curve = groups_totals(&runs->keys, cases[i]);
        for (uint32_t point = 0; point < curve->count; point++)
            rows.order[rows.count++] = curve->first + point;
    }
    if (report)
        summary_report(request, &rows, 1, report);
    else
        summary_print(request, &rows, 1, output);
    free(cases);
    free(rows.order);
    grouping_free(&names);
}

/* "cg n=4096": what it is, and the cells that tell it from other cases. */
static void name_case(Buf *out, const Scaling *scaling, Str key)
{
    const Interner *all = &scaling->runs.keys.keys;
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
        if (!column_is_text(name))
            buf_printf(out, "%.*s=", STR_ARG(name));
        name_shortened(out, cell);
    }
    buf_put(out, out->n > start ? "" : "The run");
}

static Topic topic_of(Line line)
{
    return (Topic){"Scaling",
                   line.last->efficiency_pct < POOR_EFFICIENCY_PCT ? TONE_WARN : TONE_INFO};
}

static void tell_case(const Scaling *scaling, Line line, Report *report)
{
    const Point *poor = NULL, *fastest = line.first;
    for (const Point *point = line.last; point > line.first; point--) {
        poor = point->efficiency_pct < POOR_EFFICIENCY_PCT ? point : poor;
        fastest = point->seconds <= fastest->seconds ? point : fastest;
    }
    Buf text = {0};
    name_case(&text, scaling, line.key);
    buf_printf(&text,
               " scales %s: from %s=%s to %s it becomes %s times as fast, an efficiency of %s%%.",
               topic_of(line).tone == TONE_WARN ? "poorly" : "well", scaling->column,
               value_text(line.first->value).text, value_text(line.last->value).text,
               figure_places(line.last->speedup, 2).text,
               figure_places(line.last->efficiency_pct, 0).text);
    if (poor && line.last > line.first + 1)
        buf_printf(&text, " Efficiency falls off between %s and %s, from %s%% to %s%%.",
                   value_text(poor[-1].value).text, value_text(poor->value).text,
                   figure_places(poor[-1].efficiency_pct, 0).text,
                   figure_places(poor->efficiency_pct, 0).text);
    if (fastest != line.last)
        buf_printf(&text, " It is fastest at %s.", value_text(fastest->value).text);
    report_finding(report, topic_of(line), fmax(0, 100 - line.last->efficiency_pct), "%s",
                   buf_text(&text));
    buf_free(&text);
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
    Part *parts = allocate(scaling->parts.keys.keys.count, sizeof *parts);
    *count = 0;
    for (size_t id = 0; id < scaling->parts.keys.keys.count; id++) {
        Line line = line_of(&scaling->parts, id);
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
static void tell_parts(const Scaling *scaling, Line run, Report *report)
{
    size_t count, named = 0;
    Part *parts = parts_of(scaling, run, &count);
    Buf text = {0};
    double lost = 0;
    for (const Part *part = parts; part < parts + count && named < PARTS_NAMED; part++) {
        if (part->lost < run.last->seconds / 100 ||
            100 * (1 - part->lost / part->after) >= POOR_EFFICIENCY_PCT)
            continue;
        if (!named++) {
            name_case(&text, scaling, run.key);
            buf_printf(&text, " loses most at %s=%s in %ss that stop scaling", scaling->column,
                       value_text(run.last->value).text, scaling->part);
        }
        buf_put(&text, named > 1 ? ", " : ": ");
        name_shortened(&text, part->line.key.n ? part->line.key : STR("(none)"));
        buf_printf(&text, " (from %s to %s)",
                   isnan(part->before) ? "unlisted" : figure_seconds(part->before, false).text,
                   figure_seconds(part->after, false).text);
        lost += part->lost;
    }
    if (named)
        report_finding(report, topic_of(run), 100 * lost / run.last->seconds, "%s.",
                       buf_text(&text));
    buf_free(&text);
    free(parts);
}

static void show_parts(const Scaling *scaling, Line run, Report *report)
{
    enum { VALUES_SHOWN = 8 };
    const ptrdiff_t step = run.last - run.first < VALUES_SHOWN ? 1 : run.last - run.first;
    size_t count;
    Part *parts = parts_of(scaling, run, &count);
    Grid grid = {0};
    Buf text = {0};
    grid_columns(&grid, scaling->part);
    for (ptrdiff_t i = 0; i <= run.last - run.first; i += step) {
        text.n = 0;
        buf_printf(&text, "at %s (s)", value_text(run.first[i].value).text);
        grid_column(&grid, buf_str(&text));
    }
    grid_columns(&grid, "speed-up,lost (s)");
    for (const Part *part = parts; part < parts + count && grid.rows < PARTS_SHOWN; part++) {
        text.n = 0;
        name_shortened(&text, part->line.key);
        grid_text(&grid, buf_str(&text));
        for (ptrdiff_t i = 0; i <= run.last - run.first; i += step)
            grid_figure(&grid, figure_places(seconds_at(part->line, run.first[i].value), 3));
        grid_figure(&grid, figure_places(part->before / part->after, 2));
        grid_figure(&grid, figure_places(part->lost, 3));
    }
    if (count) {
        text.n = 0;
        name_case(&text, scaling, run.key);
        report_paragraph(report, "%s: the %ss that lose the most time against perfect scaling.",
                         buf_text(&text), scaling->part);
        report_table(report, &grid);
    }
    buf_free(&text);
    grid_free(&grid);
    free(parts);
}

static int least_efficient_first(const void *left, const void *right)
{
    const Line *a = left, *b = right;
    const double x = a->last->efficiency_pct, y = b->last->efficiency_pct;
    return x != y ? (x > y) - (x < y) : key_compare(a->key, b->key);
}

static void write_report(const Request *request, const Scaling *scaling, Report *report)
{
    Line *lines = allocate(scaling->runs.keys.keys.count, sizeof *lines);
    size_t count = 0, poor = 0;
    for (size_t id = 0; id < scaling->runs.keys.keys.count; id++) {
        const Line line = lines[count] = line_of(&scaling->runs, id);
        count += line.last > line.first;
        poor += topic_of(line).tone == TONE_WARN;
    }
    qsort(lines, count, sizeof *lines, least_efficient_first);
    report_heading(report, "Scaling with %s", scaling->column);
    for (size_t i = 0; i < count && i < CASES_TOLD; i++) {
        tell_case(scaling, lines[i], report);
        tell_parts(scaling, lines[i], report);
    }
    if (count > CASES_TOLD)
        report_paragraph(report,
                         "These are the least efficient of %s, of which %zu end below %d%%.",
                         figure_counted((Wide)count, "case").text, poor, POOR_EFFICIENCY_PCT);
    show_table(request, scaling, report, NULL);
    for (size_t i = 0; scaling->part && i < count && i < CASES_TOLD; i++)
        show_parts(scaling, lines[i], report);
    report_paragraph(report, "Efficiency assumes that all runs of a case do the same work. Of "
                             "repeated runs, the median counts.");
    free(lines);
}

/* Whether some case has two values. */
static bool scaling_settle(Scaling *scaling)
{
    settle(&scaling->runs);
    settle(&scaling->parts);
    return !scaling->refused && scaling->runs.points.keys.count > scaling->runs.keys.keys.count;
}

static void series_free(ScalingSeries *series)
{
    groups_free(&series->keys);
    groups_free(&series->points);
    free(series->samples);
}

bool scaling_report(const Request *request, Scaling *scaling, Report *report)
{
    const bool scales = scaling_settle(scaling);
    if (scales)
        write_report(request, scaling, report);
    series_free(&scaling->runs);
    series_free(&scaling->parts);
    return scales;
}

void scaling_print(const Request *request, Scaling *scaling, Output *output)
{
    const bool scales = scaling_settle(scaling);
    if (scales && scaling->unvalued)
        warn("left out %s with no %s", figure_counted((Wide)scaling->unvalued, "run").text,
             scaling->column);
    if (scales && wants_report(request)) {
        Report report = start_report(request, output);
        write_report(request, scaling, &report);
        report_finish(&report);
    } else if (scales) {
        show_table(request, scaling, NULL, output);
    } else if (!scaling->refused) {
        Buf names = {0};
        for (size_t i = 0; scaling->runs.keys.keys.count > 1 && i < scaling->cases->count; i++)
            buf_printf(&names, "%s%.*s", i ? ", " : "; cases are told apart by ",
                       STR_ARG(scaling->cases->columns[i].name));
        fail_as(REASON_EMPTY, NULL, 0, "--scaling finds no case with times at two values of %s%s",
                scaling->column, buf_text(&names));
        buf_free(&names);
    }
    series_free(&scaling->runs);
    series_free(&scaling->parts);
}
