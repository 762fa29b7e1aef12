/* perf report, from --stdio or copied off its screen. Each event that was recorded is a run, and an
 * event that comes again starts another profile. Call chains between the rows are not read. */
#include "lib/io/prefix.h"
#include "tools/loopfilt/feed.h"

/* The first three are worked out here, as time_basis is. */
static const ColumnSpec columns[] = {
    {LOOP_RUN, "event", OPTIONAL, NULL},
    {LOOP_COVERAGE_PCT, "share", OPTIONAL, NULL},
    {LOOP_TIME_S, "seconds", OPTIONAL, NULL},
    {LEFT_OUT, "self overhead", OPTIONAL, NULL},
    {LOOP_INCL_COVERAGE_PCT, "children", OPTIONAL, NULL},
    {LOOP_MODULE, "shared_object", OPTIONAL, NULL},
    {LOOP_FUNCTION, "symbol", OPTIONAL, NULL},
    {FIELD_LOCATION, "source_line source_file", OPTIONAL, NULL},
    {PASSED_ON, "latency", OPTIONAL, "latency_pct"},
};

#define FIGURE_TITLES "Overhead Children Self Latency Samples Period"

/* A symbol follows its privilege level, as in "[.] main", and under -v an address precedes that. */
static bool tidy(LoopText *loop)
{
    Str symbol = loop->cell[LOOP_FUNCTION];
    if (str_starts(symbol, "0x"))
        symbol = str_from(symbol, str_find(symbol, "["));
    if (symbol.n > 4 && symbol.p[0] == '[' && symbol.p[2] == ']')
        loop->cell[LOOP_FUNCTION] = str_from(symbol, 4);
    return true;
}

/* A group of events has a share for each, and its leader's comes first. */
static Str bare_figure(Str cell)
{
    if (str_starts(cell, "+ ") || str_starts(cell, "- ")) /* the screen's marks for unfolding */
        cell = str_from(cell, 1);
    return str_word(&cell);
}

typedef struct {
    Feed feed;
    Ruler ruler;        /* no columns outside a table */
    int share, samples; /* columns, or NO_COLUMN */
    Buf titles, event;
    Interner events;    /* of this profile */
    double event_count; /* NaN if not printed */
    double run_s;       /* NaN unless the event measures time, and the run's is known */
    Buf held;           /* rows that wait for the sum of their samples, each behind its number */
    double held_samples;
    bool cpu_seconds, has_table, has_timer;
} Perf;

static bool is_title_line(Str line)
{
    const bool comment = str_skip(&line, "#");
    if (!comment && !str_contains(line, "Symbol") && !str_contains(line, "Shared Object"))
        return false;
    for (Str word; (word = str_word(&line)).n;)
        if (str_starts(word, "Overhead") || str_starts(word, "Children"))
            return true;
    return false;
}

static bool is_rule(Str line)
{
    return str_starts(line, "# ....");
}

/* Looks at the lines around each "Overhead" or "Children", which a job's log rarely holds. */
static bool has_titles(Str text, const char *word)
{
    Prefixes prefixes = {.unnumbered = true};
    bool found = false;
    for (size_t at; !found && (at = str_find(text, word)) < text.n;) {
        const char *start = memrchr(text.p, '\n', at);
        text = str_from(text, start ? (size_t)(start - text.p) + 1 : 0);
        const Str line = without_prefixes(&prefixes, str_line(&text), 0);
        const bool titles = is_title_line(line), comment = str_starts(line, "#");
        Str rest = text;
        const Str next = without_prefixes(&prefixes, str_line(&rest), 0);
        found = titles && (comment ? is_rule(next) : str_contains(next, "%  "));
    }
    buf_free(&prefixes.scratch);
    return found;
}

static bool recognise(Str text)
{
    return str_contains(text, "# Total Lost Samples") || has_titles(text, "Overhead") ||
           has_titles(text, "Children");
}

static bool fail_layout(const char *source, uint64_t line)
{
    return fail_at(source, line,
                   "this layout cannot be read: run perf report --stdio without -t or "
                   "--hierarchy, and with the shares in its first columns");
}

/* The screen has no rule. There a text starts under its title, and a figure ends under its own. */
static Ruler ruler_of_titles(Str titles)
{
    Ruler ruler = {0};
    size_t previous_end = 0;
    for (Str rest = str_trim(titles); rest.n && ruler.count < RULER_COLUMNS;
         rest = str_trim(rest)) {
        const Str title = str_head(rest, str_find(rest, "  "));
        const size_t start = (size_t)(title.p - titles.p);
        ruler.starts[ruler.count++] =
            str_among(title, FIGURE_TITLES) ? previous_end + (previous_end > 0) : start;
        previous_end = start + title.n;
        rest = str_from(rest, title.n);
    }
    return ruler;
}

static bool start_table(Perf *perf, Ruler ruler, uint64_t line)
{
    Feed *feed = &perf->feed;
    perf->titles.p[0] = (char)(perf->titles.p[0] == '#' ? ' ' : perf->titles.p[0]);
    Str titles = buf_str(&perf->titles);
    perf->ruler = ruler;
    perf->titles.n = 0;
    if (str_contains(titles, " / ") || !feed_ruled(feed, &ruler, titles, line) ||
        !str_among(str_word(&titles), FIGURE_TITLES))
        return fail_layout(feed->source, line);
    const Str event = buf_str(&perf->event);
    const double given = feed->stream->selection->total_time;
    /* The kernel's two clocks count nanoseconds, on all threads together. */
    perf->cpu_seconds = isnan(given) && !str_contains(event, ",") &&
                        (str_starts(event, "cpu-clock") || str_starts(event, "task-clock"));
    perf->run_s = perf->cpu_seconds            ? perf->event_count / 1e9
                  : event_measures_time(event) ? given
                                               : NAN;
    for (size_t i = 0; i < 3; i++)
        feed_cell(feed, str_of(columns[i].names));
    if (perf->cpu_seconds)
        feed_cell(feed, STR("time_basis"));
    if (!feed_header(feed, line))
        return fail_layout(feed->source, line);
    perf->share = names_any(feed->header.names, "self overhead");
    perf->samples = names_index(feed->header.names, "samples");

    const bool again = intern_find(&perf->events, event) != NOT_INTERNED;
    if (again)
        interner_free(&perf->events);
    intern(&perf->events, event);
    perf->has_table = true;
    perf->has_timer |= event_measures_time(event);
    return feed_bind(feed, &perf_report, again ? NEW_PROFILE : SAME_PROFILE);
}

/* "# Samples: 59K of event 'cycles:P'", and there or on the next line "Event count (approx.): 9".
 */
static void note_event(Perf *perf, Str line)
{
    Str count = str_from(line, str_find(line, "Event count (approx.):"));
    if (str_contains(line, "Samples: ") && str_contains(line, " of event")) {
        str_cut(&line, '\'');
        buf_set(&perf->event, str_cut(&line, '\''));
        perf->event_count = NAN;
    }
    str_cut(&count, ':');
    parse_double(str_word(&count), &perf->event_count);
}

/* The first figure in a column, or NaN. A comma can only be a locale's decimal mark. */
static double figure_in(const Perf *perf, Str line, int column)
{
    Figure plain;
    double value;
    return column != NO_COLUMN &&
                   number_respell(bare_figure(ruler_cell(&perf->ruler, line, (size_t)column)),
                                  (Marks){READS_DECIMAL, READS_DECIMAL}, &plain) == SPELT_NUMBER &&
                   parse_double(figure_str(&plain), &value)
               ? value
               : NAN;
}

/* perf rounds a share to 0.01%, which adds up over thousands of rows. The row's samples give the
 * digits that it dropped, if they agree with the rest: samples of cycles differ in weight. */
static bool add_row(Perf *perf, Str line, uint64_t number)
{
    Feed *feed = &perf->feed;
    if (!feed_ruled(feed, &perf->ruler, line, number))
        return false;
    const bool needs_share = perf->samples != NO_COLUMN || !isnan(perf->run_s);
    const double printed = needs_share ? figure_in(perf, line, perf->share) : NAN;
    const double counted = 100 * figure_in(perf, line, perf->samples) / perf->held_samples;
    const bool refined =
        perf->share == NO_COLUMN ? counted >= 0 : fabs(counted - printed) <= 0.00501;
    const Figure share = figure_significant(refined ? counted : NAN, 6);
    const Figure seconds =
        figure_places((refined ? counted : printed) / 100 * perf->run_s, perf->cpu_seconds ? 6 : 4);
    feed_cell(feed, buf_str(&perf->event));
    feed_cell(feed, refined || perf->share == NO_COLUMN
                        ? figure_str(&share)
                        : ruler_cell(&perf->ruler, line, (size_t)perf->share));
    feed_cell(feed, figure_str(&seconds));
    if (perf->cpu_seconds)
        feed_cell(feed, STR("cpu"));
    return feed_row(feed, number);
}

static bool end_table(Perf *perf)
{
    bool ok = true;
    for (Str rest = buf_str(&perf->held); ok && rest.n;) {
        uint64_t number;
        memcpy(&number, key_take(&rest).p, sizeof number);
        ok = add_row(perf, key_take(&rest), number);
    }
    perf->held.n = perf->ruler.count = 0;
    perf->held_samples = 0;
    return ok;
}

/* A row starts with a figure in the first column, and a gap follows. Chains are indented past that
 * column or not at all, or have a share alone on a line, or on the screen one blank after it. */
static bool is_row(const Perf *perf, const Input *input, Str line)
{
    const Str first = bare_figure(ruler_cell(&perf->ruler, line, 0));
    if (!first.n || !is_digit(*first.p) || !strchr(" +-", *line.p))
        return false;
    const Str after = str_from(line, str_find(line, "%") + 1);
    return input->unterminated || perf->share == NO_COLUMN ||
           (after.n > 1 && !(is_blank(*after.p) && !is_blank(after.p[1]) && !is_digit(after.p[1])));
}

static bool read_row(Perf *perf, const Input *input, Str line)
{
    if (input->unterminated &&
        ruler_cell(&perf->ruler, line, perf->ruler.count - 1).n <= strlen("[.]"))
        return fail_cut_row(input);
    if (perf->samples == NO_COLUMN)
        return add_row(perf, line, input->line);
    perf->held_samples += figure_in(perf, line, perf->samples);
    key_add(&perf->held, (Str){(const char *)&input->line, sizeof input->line});
    key_add(&perf->held, line);
    return true;
}

/* Lines that are no rows are passed over, so what is left of a row or a header must be noticed: a
 * symbol, a rule with no titles, or a rule that holds more than dots. */
static bool is_torn(const Perf *perf, Str line)
{
    if (!is_rule(line))
        return perf->ruler.count && (str_contains(line, "[.] ") || str_contains(line, "[k] "));
    size_t dots = 1;
    while (dots < line.n && (line.p[dots] == '.' || line.p[dots] == ' '))
        dots++;
    return !perf->titles.n || dots < line.n;
}

static bool read_line(Perf *perf, const Input *input, Str line)
{
    if (perf->ruler.count && is_row(perf, input, line))
        return read_row(perf, input, line);
    if (perf->titles.n && !is_rule(line))
        return fail_layout(input->name, input->line);
    if (is_torn(perf, line))
        return fail_at(
            input->name, input->line,
            "other output has got into the report here: run perf report again, into a file");
    if (is_rule(line))
        return start_table(perf, ruler_of(line, '.'), input->line - 1);
    const bool titles = is_title_line(line), comment = str_starts(line, "#");
    if (!titles && !str_starts(line, "# Samples:") && !str_starts(line, "Samples:") &&
        !str_starts(line, "# Event count") && !str_starts(line, "# (Tip"))
        return true;
    if (!end_table(perf))
        return false;
    note_event(perf, line);
    if (titles)
        buf_set(&perf->titles, line);
    return !titles || comment || start_table(perf, ruler_of_titles(line), input->line);
}

static bool read_report(Input *input, Stream *stream)
{
    Perf perf = {.feed = {.stream = stream, .source = input->name}, .event_count = NAN};
    Prefixes prefixes = {0};
    bool ok = true;
    for (Str line; ok && input_line(input, &line);)
        ok = read_line(&perf, input, without_prefixes(&prefixes, line, input->line));
    ok = ok && end_table(&perf) &&
         ((perf.has_table && !perf.titles.n) || fail_layout(input->name, 0));
    if (ok && !perf.has_timer && !isnan(stream->selection->total_time))
        warn_at(input->name, 0, "--total-time gives no seconds, since %s is no measure of time",
                buf_text(&perf.event));
    buf_free(&prefixes.scratch);
    buf_free(&perf.titles);
    buf_free(&perf.event);
    buf_free(&perf.held);
    interner_free(&perf.events);
    feed_free(&perf.feed);
    return ok;
}

const ProfileFormat perf_report = {.name = "perf",
                                   .title = "perf report",
                                   .recognise = recognise,
                                   .read = read_report,
                                   .columns = COLUMN_SPECS(columns),
                                   .tidy = tidy,
                                   .bare_figure = bare_figure,
                                   .own_seconds = true};
