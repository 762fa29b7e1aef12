/* gprof's flat profile. The call graph that may follow it is not read. */
#include "tools/loopfilt/feed.h"

static const ColumnSpec columns[] = {
    {LOOP_COVERAGE_PCT, "share", OPTIONAL, NULL},
    {LOOP_TIME_S, "self_seconds", OPTIONAL, NULL},
    {LOOP_FUNCTION, "name", OPTIONAL, NULL},
};

/* BSD's gprof follows a name with its place in the call graph: "_sweep [3]", or "_mcount (812)". */
static Str without_index(Str name)
{
    size_t at = name.n - (str_ends(name, "]") || str_ends(name, ")"));
    const size_t end = at;
    while (at && is_digit(name.p[at - 1]))
        at--;
    const Str before = str_head(name, at);
    return at < end && end < name.n && (str_ends(before, " [") || str_ends(before, " ("))
               ? str_head(name, at - 2)
               : name;
}

/* gprof -l names a line "f (file.c:12 @ 4011a6)". */
static bool tidy(LoopText *loop)
{
    const Str name = loop->cell[LOOP_FUNCTION] = without_index(loop->cell[LOOP_FUNCTION]);
    const char *open = str_ends(name, ")") ? memrchr(name.p, '(', name.n) : NULL;
    const Str place = str_from(name, open ? (size_t)(open - name.p) + 1 : name.n);
    if (str_contains(place, " @ ")) {
        loop->location = str_head(place, str_find(place, " @ "));
        loop->cell[LOOP_FUNCTION] = str_trim(str_head(name, name.n - place.n - 1));
    }
    return true;
}

/* " time   seconds   seconds    calls  ms/call  ms/call  name": gives "ms", or nothing. */
static Str per_call_unit(Str line)
{
    static const char *const words[] = {"time", "seconds", "seconds", "calls"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (!str_is(str_word(&line), words[i]))
            return STR("");
    Str unit = str_word(&line);
    return str_ends(unit, "/call") && str_ends(str_trim(line), " name") ? str_cut(&unit, '/')
                                                                        : STR("");
}

static bool recognise(Str text)
{
    Str rest = str_from(text, str_find(text, "cumulative   self"));
    str_line(&rest);
    return per_call_unit(str_line(&rest)).n > 0;
}

static bool start_table(Feed *feed, Str unit, uint64_t line)
{
    static const char *const titles[] = {"share", "cumulative_s", "self seconds", "calls"};
    static const char *const per_call[] = {"self", "total"};
    Buf title = {0};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        feed_cell(feed, str_of(titles[i]));
    for (size_t i = 0; i < COUNT_OF(per_call); i++) {
        title.n = 0;
        buf_printf(&title, "%s %.*s per call", per_call[i], STR_ARG(unit));
        feed_cell(feed, buf_str(&title));
    }
    feed_cell(feed, STR("name"));
    buf_free(&title);
    return feed_header(feed, line) && feed_bind(feed, &gprof_flat, NEW_PROFILE);
}

/* Three figures, three more unless the function was not instrumented, and the name. The second
 * is a running total, which shows a line that only looks like a row. */
static bool read_row(Feed *feed, const Input *input, Str line, double *total)
{
    enum { FIGURES = 6, TIMES = 3 };
    size_t figures = 0;
    const double before = *total;
    for (; figures < FIGURES; figures++) {
        Str rest = line;
        const Str word = str_word(&rest);
        if (!word.n || !is_digit(*word.p))
            break;
        if (figures == 1)
            parse_double(word, total);
        feed_cell(feed, word);
        line = rest;
    }
    if ((figures != FIGURES && figures != TIMES) || !str_trim(line).n || *total < before)
        return input->unterminated
                   ? fail_cut_row(input)
                   : fail_at(input->name, input->line, "this is not a row of gprof's flat profile");
    for (; figures < FIGURES; figures++)
        feed_cell(feed, STR(""));
    feed_cell(feed, str_trim(line));
    return feed_row(feed, input->line);
}

static bool read_profile(Input *input, Stream *stream)
{
    Feed feed = {.stream = stream, .source = input->name};
    bool ok = true, in_table = false;
    double total = 0;
    for (Str line; ok && input_line(input, &line);) {
        const Str unit = per_call_unit(line);
        total = in_table && !unit.n ? total : 0;
        if (unit.n)
            ok = in_table = start_table(&feed, unit, input->line);
        else if (!str_trim(line).n || *line.p == '\f')
            in_table = false;
        else if (in_table)
            ok = read_row(&feed, input, line, &total);
    }
    feed_free(&feed);
    return ok;
}

const ProfileFormat gprof_flat = {.name = "gprof",
                                  .title = "gprof profile",
                                  .recognise = recognise,
                                  .read = read_profile,
                                  .columns = COLUMN_SPECS(columns),
                                  .tidy = tidy};
