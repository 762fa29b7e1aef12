#include "lib/csv/where.h"

#include "lib/base/date.h"
#include "lib/io/blocks.h"

#include <omp.h>
#include <regex.h>

enum { LESS = 1, EQUAL = 2, GREATER = 4, MATCHES = 8 };

/* regexec() locks its regex_t, so each thread has a copy. */
struct Pattern {
    size_t count;
    regex_t copies[];
};

Pattern *pattern_compile(const char *expression, const char *option)
{
    Pattern *pattern = allocate(1, sizeof *pattern + thread_count() * sizeof(regex_t));
    for (; pattern->count < thread_count(); pattern->count++) {
        regex_t *copy = &pattern->copies[pattern->count];
        const int code = regcomp(copy, expression, REG_EXTENDED | REG_NOSUB);
        if (code) {
            char reason[200];
            regerror(code, copy, reason, sizeof reason);
            die("%s: bad regular expression '%s': %s", option, expression, reason);
        }
    }
    return pattern;
}

bool pattern_matches(const Pattern *pattern, Str text, Buf *scratch)
{
    const char *subject =
        scratch->p && text.p == scratch->p ? buf_text(scratch) : buf_set(scratch, text);
    const size_t thread = (size_t)omp_get_thread_num() % pattern->count;
    return regexec(&pattern->copies[thread], subject, 0, NULL, 0) == 0;
}

void pattern_free(Pattern *pattern)
{
    for (size_t i = 0; pattern && i < pattern->count; i++)
        regfree(&pattern->copies[i]);
    free(pattern);
}

void where_add(Where *where, const char *text)
{
    static const struct {
        const char *sign;
        unsigned accepts;
    } operators[] = {{"!=", LESS | GREATER}, {"<=", LESS | EQUAL}, {">=", GREATER | EQUAL},
                     {"==", EQUAL},          {"=", EQUAL},         {"<", LESS},
                     {">", GREATER},         {"~", MATCHES}};
    const size_t at = strcspn(text, "!<>=~");
    Condition condition = {.column = {.name = str_trim((Str){text, at}), .option = "--where"}};
    Str rest = str_of(text + at);
    for (size_t i = 0; i < COUNT_OF(operators) && !condition.accepts; i++)
        if (str_skip(&rest, operators[i].sign))
            condition.accepts = operators[i].accepts;
    if (!condition.accepts || !condition.column.name.n)
        die("--where '%s': write COLUMN, one of = != < <= > >= ~, and a value, all in quotes",
            text);
    condition.value = str_trim(rest);
    if (condition.accepts == MATCHES) {
        condition.pattern = pattern_compile(rest.p, "--where");
    } else if (!column_is_text(condition.column.name)) {
        Figure plain;
        const Spelling spelling =
            number_respell(condition.value, (Marks){READS_DECIMAL, READS_AMBIGUOUS}, &plain);
        if (spelling == SPELT_AMBIGUOUS)
            die("--where '%s' is ambiguous: use a decimal point and no thousands separator", text);
        condition.numeric =
            spelling == SPELT_NUMBER && decimal_parse(figure_str(&plain), &condition.number);
    }
    where->each = reallocate(where->each, where->count + 1, sizeof condition);
    where->each[where->count++] = condition;
}

void where_free(Where *where)
{
    for (size_t i = 0; i < where->count; i++)
        pattern_free(where->each[i].pattern);
    free(where->each);
    *where = (Where){0};
}

const Place *where_place(const Where *where, Names names, Arena *memory)
{
    Place *places = arena_allocate(memory, where->count * sizeof *places);
    for (size_t i = 0; i < where->count; i++)
        places[i] = place_of(&where->each[i].column, names);
    return places;
}

/* Natural order suits dates that start with their year, but not 28.12.2026. */
static bool needs_dates(const Condition *condition, Str cell, int64_t *dates)
{
    return str_is_fold(condition->column.name, "date") &&
           (str_find(cell, "-") != 4 || str_find(condition->value, "-") != 4) &&
           date_parse(cell, &dates[0]) && date_parse(condition->value, &dates[1]);
}

static bool holds(const Condition *condition, Str cell, Buf *scratch)
{
    if (condition->pattern)
        return pattern_matches(condition->pattern, cell, scratch);
    const bool equality = condition->accepts == EQUAL || condition->accepts == (LESS | GREATER);
    Decimal number;
    int order;
    int64_t dates[2];
    if (condition->numeric && decimal_parse(str_head(cell, cell.n - str_ends(cell, "%")), &number))
        order = decimal_compare(number, condition->number);
    else if (needs_dates(condition, cell, dates))
        order = (dates[0] > dates[1]) - (dates[0] < dates[1]);
    else if (equality)
        order = !str_equal_fold(cell, condition->value);
    else if (condition->numeric || !cell.n)
        return false;
    else
        order = str_compare_natural(cell, condition->value);
    return condition->accepts & (order < 0 ? LESS : order > 0 ? GREATER : EQUAL);
}

/* A key in `extra` is looked for even in a dropped row, or it might pass for mistyped. */
static bool is_needed(bool kept, const Condition *condition)
{
    return kept || !condition->column.found;
}

bool where_keeps_cells(const Where *where, const Place *places, const Str *cells, Buf *scratch)
{
    bool kept = true;
    for (size_t i = 0; i < where->count; i++) {
        if (!is_needed(kept, &where->each[i]))
            continue;
        const Str cell = places[i].index == NO_COLUMN ? STR("") : cells[places[i].index];
        kept &= holds(&where->each[i], place_value(places[i], cell, scratch), scratch);
    }
    return kept;
}

CellState where_keeps_row(const Where *where, const Place *places, const Row *row, Buf *scratch)
{
    bool kept = true;
    for (size_t i = 0; i < where->count; i++) {
        const Condition *condition = &where->each[i];
        if (!is_needed(kept, condition))
            continue;
        Figure spare;
        Str cell = place_value(places[i], row_text(row, places[i].index), scratch);
        const bool figure =
            condition->numeric && !places[i].in_extra && cell.n && !is_letter(*cell.p);
        if (figure && row_figure(row, places[i].index, &spare, &cell) == CELL_BAD)
            return CELL_BAD;
        kept &= holds(condition, cell, scratch);
    }
    return kept ? CELL_FILLED : CELL_MISSING;
}

bool where_check(const Where *where, Names names)
{
    bool ok = true;
    for (size_t i = 0; i < where->count; i++)
        ok &= wanted_check(&where->each[i].column, names);
    return ok;
}
