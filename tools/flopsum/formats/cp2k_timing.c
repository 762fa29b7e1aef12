/* The T I M I N G table, and the MPI times of MESSAGE PASSING PERFORMANCE. */
#include "lib/base/memory.h"
#include "tools/flopsum/formats/cp2k_tables.h"

static inline bool read_seconds(Str word, Fixed *seconds)
{
    static const int32_t scales[] = {FIXED_ONE, FIXED_ONE / 10, FIXED_ONE / 100, FIXED_ONE / 1000};
    Decimal value;
    if (!decimal_parse(word, &value) || value.exponent > 0 || value.exponent < -3 ||
        value.digits < 0 || value.digits > INT32_MAX)
        return false;
    *seconds = (int64_t)value.digits * scales[-value.exponent];
    return true;
}

static bool is_fraction(Str word)
{
    return is_digit(*word.p) && memchr(word.p, '.', word.n);
}

static bool ends_in_time(Str text)
{
    return text.n > 4 && text.p[text.n - 4] == '.' && is_digit(text.p[text.n - 1]);
}

static bool looks_like_row(const Words *words)
{
    size_t fractions = 0;
    for (size_t i = 1; i < words->count; i++)
        fractions += is_fraction(words->each[i]);
    return fractions >= 2 && (is_digit(*words->each[1].p) || is_overflow_mark(words->each[1]));
}

/* A name may hold blanks, so the figures are counted from the right: calls, depth, the times and
 * perhaps the slowest rank. */
static bool read_routine(const Words *words, Routine *routine, Str *name)
{
    enum { FIGURES = 2 + TIMES };
    if (words->count <= FIGURES || words->count == MOST_WORDS)
        return false;
    const size_t end = words->count - !is_fraction(words->each[words->count - 1]);
    if (end <= FIGURES)
        return false;
    const Str *figures = words->each + end - FIGURES;
    for (size_t i = 0; i < TIMES; i++)
        if (!read_seconds(figures[2 + i], &routine->time[i]))
            return false;
    *name = (Str){words->each[0].p, (size_t)(figures[-1].p + figures[-1].n - words->each[0].p)};
    routine->calls = -1;
    return is_overflow_mark(figures[0]) || read_count(figures[0], &routine->calls);
}

enum { TABLE_WIDTH = 79 };

/* Open MPI frames its messages with dashes too, but with fewer. */
static bool is_closing_rule(Str text)
{
    return text.n == TABLE_WIDTH && str_starts(text, "----") && str_ends(text, "----");
}

/* A line that is no row. */
static RowOutcome note_stray(TimingLayout *layout, Str text)
{
    enum { STRAY_LINES = 20 };
    layout->adrift |= ++layout->strays == STRAY_LINES || str_starts(text, "-");
    return ROW_FOREIGN;
}

RowOutcome cp2k_timing_row(Cp2kRun *run, TimingLayout *layout, const LogLine *line, bool wanted)
{
    enum { NAME_LIMIT = 200 };
    const Str text = line->text;
    if (is_closing_rule(text) || (str_starts(text, "SUBROUTINE") && str_contains(text, "ENERGY")))
        return ROW_LAST;
    if (!wanted && !layout->strays && ends_in_time(text))
        return ROW_TAKEN;
    Words words;
    Routine routine = {0};
    Str name = STR("");
    split_words(text, &words, MOST_WORDS);
    const bool row = read_routine(&words, &routine, &name) && name.n <= NAME_LIMIT;
    /* "grid_colWARNING: ..." and then "locate 9 8.0 ..." is a row, but not of the right width. */
    const bool fits = text.n == layout->width || !layout->strays || layout->width < TABLE_WIDTH;
    if (row ? !fits : !layout->adrift && looks_like_row(&words))
        return reject_row(line, TIMING_TITLE);
    if (!row) {
        const bool heading = str_starts(text, "MAXIMUM") || str_starts(text, "AVERAGE");
        return heading ? ROW_TAKEN : note_stray(layout, text);
    }
    *layout = (TimingLayout){.width = text.n};
    if (!wanted)
        return ROW_TAKEN;
    if (run->routine_count == CP2K_ROW_LIMIT)
        return reject_long_table(line, TIMING_TITLE);
    routine.name_start = run->names.n;
    routine.name_size = name.n;
    buf_add(&run->names, name);
    RESERVE(run->routines, run->routine_capacity, run->routine_count + 1);
    run->routines[run->routine_count++] = routine;
    return ROW_TAKEN;
}

RowOutcome cp2k_message_row(Cp2kRun *run, const LogLine *line)
{
    Words words;
    Fixed seconds;
    split_words(line->text, &words, MOST_WORDS);
    const bool row =
        words.count >= 3 && is_fraction(words.each[2]) && read_seconds(words.each[2], &seconds);
    if (row != str_starts(line->text, "MP_") && !str_contains(line->text, "****"))
        return reject_row(line, "the table of MPI times");
    if (!row)
        return is_closing_rule(line->text) ? ROW_LAST : ROW_FOREIGN;
    run->message_time += seconds;
    return ROW_TAKEN;
}
