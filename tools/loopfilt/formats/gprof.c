/* gprof's flat profile. The call graph that may follow it is not read. */
#include "tools/loopfilt/readers.h"
#include "tools/loopfilt/sheet.h"

static const Alias aliases[] = {
    {"share", LOOP_COVERAGE_PCT, NULL},
    {"self seconds", LOOP_TIME_S, NULL},
    {"name", LOOP_FUNCTION, NULL},
};

/* gprof -l names a line "f (file.c:12 @ 4011a6)". */
static bool tidy(LoopText *loop)
{
    const Str name = loop->cell[LOOP_FUNCTION];
    const char *open = str_ends(name, ")") ? memrchr(name.p, '(', name.n) : NULL;
    const Str place = str_from(name, open ? (size_t)(open - name.p) + 1 : name.n);
    if (str_contains(place, " @ ")) {
        loop->location = str_head(place, str_find(place, " @ "));
        loop->cell[LOOP_FUNCTION] = str_trim(str_head(name, name.n - place.n - 1));
    }
    return true;
}

static const Dialect dialect = {.name = "gprof profile", ALIASES(aliases), .tidy = tidy};

/* " time   seconds   seconds    calls  ms/call  ms/call  name": gives "ms", or nothing. */
static Str per_call_unit(Str line)
{
    static const char *const words[] = {"time", "seconds", "seconds", "calls"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (!str_is(str_word(&line), words[i]))
            return STR("");
    Str unit = str_word(&line);
    return str_ends(unit, "/call") ? str_cut(&unit, '/') : STR("");
}

static bool recognise(Input *input)
{
    const Str head = input_head(input);
    Str rest = str_from(head, str_find(head, "cumulative   self"));
    str_line(&rest);
    return per_call_unit(str_line(&rest)).n > 0;
}

static bool start_table(Sheet *sheet, Str unit, uint64_t line)
{
    static const char *const titles[] = {"share", "cumulative_s", "self seconds", "calls"};
    static const char *const per_call[] = {"self", "total"};
    Buf title = {0};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        sheet_cell(sheet, str_of(titles[i]));
    for (size_t i = 0; i < COUNT_OF(per_call); i++) {
        title.n = 0;
        buf_printf(&title, "%s %.*s per call", per_call[i], STR_ARG(unit));
        sheet_cell(sheet, buf_str(&title));
    }
    sheet_cell(sheet, STR("name"));
    buf_free(&title);
    return sheet_header(sheet, line) && sheet_bind(sheet, &dialect);
}

/* Three figures, three more unless the function was not instrumented, and the name. */
static bool read_row(Sheet *sheet, const Input *input, Str line)
{
    enum { FIGURES = 6, TIMES = 3 };
    size_t figures = 0;
    for (; figures < FIGURES; figures++) {
        Str rest = line;
        const Str word = str_word(&rest);
        if (!word.n || !is_digit(*word.p))
            break;
        sheet_cell(sheet, word);
        line = rest;
    }
    if ((figures != FIGURES && figures != TIMES) || !str_trim(line).n)
        return fail_as(REASON_CUT_OFF, input->name, input->line, "%s",
                       input->unterminated ? "the last row is incomplete: the file looks cut off"
                                           : "this is not a row of gprof's flat profile");
    for (; figures < FIGURES; figures++)
        sheet_cell(sheet, STR(""));
    sheet_cell(sheet, str_trim(line));
    return sheet_row(sheet, input->line);
}

static bool read_profile(Input *input, void *job)
{
    Sheet sheet = {.stream = job, .source = input->name};
    bool ok = true, in_table = false;
    for (Str line; ok && input_line(input, &line);) {
        const Str unit = per_call_unit(line);
        if (unit.n)
            ok = in_table = start_table(&sheet, unit, input->line);
        else if (!str_trim(line).n || *line.p == '\f')
            in_table = false;
        else if (in_table)
            ok = read_row(&sheet, input, line);
    }
    sheet_free(&sheet);
    return ok;
}

const Format gprof_flat = {"gprof", recognise, read_profile};
