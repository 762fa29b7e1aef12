#include "lib/base/spelling.h"

bool is_missing(Str cell)
{
    static const Str words[] = {STR_INIT("na"),   STR_INIT("n/a"),  STR_INIT("#n/a"),
                                STR_INIT("none"), STR_INIT("null"), STR_INIT("-"),
                                STR_INIT("--"),   STR_INIT("---")};
    for (size_t i = 0; cell.n && i < COUNT_OF(words); i++)
        if (cell.n == words[i].n && str_equal_fold(cell, words[i]))
            return true;
    return cell.n == 0;
}

/* Takes a thousands separator off the front: `mark`, a space of any width or an apostrophe. */
static bool skip_separator(Str *text, char mark)
{
    static const char *const others[] = {" ", "'", "\u00a0", "\u202f", "\u2009", "\u2019"};
    if (str_skip(text, (const char[]){mark, '\0'}))
        return true;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (str_skip(text, others[i]))
            return true;
    return false;
}

static size_t move_digits(Str *text, Figure *plain)
{
    size_t n = 0;
    for (; n < text->n && is_digit(text->p[n]); n++)
        plain->text[plain->n++] = text->p[n];
    *text = str_from(*text, n);
    return n;
}

/* Reads `text` on the assumption that `decimal` is its decimal mark. */
static bool read_with_mark(Str text, char decimal, Figure *plain)
{
    plain->n = 0;
    if (text.n >= sizeof plain->text - 1)
        return false;
    if (str_ends(text, "%"))
        text = str_trim(str_head(text, text.n - 1));
    if (str_skip(&text, "-") || str_skip(&text, "\u2212"))
        plain->text[plain->n++] = '-';
    else
        str_skip(&text, "+");
    const bool leading_zero = str_starts(text, "0");
    const size_t first = move_digits(&text, plain);
    while (first && first <= 3 && !leading_zero && text.n &&
           skip_separator(&text, decimal == '.' ? ',' : '.'))
        if (move_digits(&text, plain) != 3)
            return false;
    for (size_t i = 0; i < text.n; i++) {
        if (text.p[i] == '.' && decimal != '.')
            return false;
        plain->text[plain->n++] = (char)(text.p[i] == decimal ? '.' : text.p[i]);
    }
    plain->text[plain->n] = '\0';
    Decimal value;
    return decimal_parse(figure_str(plain), &value);
}

Spelling number_respell(Str cell, Marks marks, Figure *plain)
{
    cell = str_trim(cell);
    if (is_missing(cell))
        return SPELT_MISSING;
    Figure other;
    const bool by_point = read_with_mark(cell, '.', plain),
               by_comma = read_with_mark(cell, ',', &other);
    if (!by_comma)
        return by_point ? SPELT_NUMBER : SPELT_TEXT;
    if (by_point && !str_equal(figure_str(plain), figure_str(&other))) {
        const bool has_point = str_contains(cell, ".");
        const Reading reading = has_point ? marks.point : marks.comma;
        if (reading == READS_AMBIGUOUS)
            return SPELT_AMBIGUOUS;
        if (has_point == (reading == READS_DECIMAL))
            return SPELT_NUMBER;
    }
    *plain = other;
    return SPELT_NUMBER;
}

char number_proves_mark(Str cell)
{
    Figure plain;
    if (!str_contains(cell, ".") && !str_contains(cell, ","))
        return '\0';
    const bool by_point = read_with_mark(cell, '.', &plain),
               by_comma = read_with_mark(cell, ',', &plain);
    return (char)(by_point == by_comma ? '\0' : by_point ? '.' : ',');
}
