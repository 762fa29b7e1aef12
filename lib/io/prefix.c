#include "lib/io/prefix.h"

#include "lib/base/figure.h"

size_t strip_colours(char *text, size_t size)
{
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        if (text[i] != '\033' || i + 1 == size || (text[i + 1] != '[' && text[i + 1] != '(')) {
            text[kept++] = text[i];
            continue;
        }
        /* Parameters, then one final byte. */
        for (i += 2; i < size && text[i] >= ' ' && text[i] < '@';)
            i++;
    }
    return kept;
}

/* In a pattern, # is a run of digits, R is one that is the rank, F is the optional fraction and
 * zone of a time, * is a host or job name, and _ is one blank or the end of the line.
 * hipblaslt-bench's "[0]:" is none of these, since no blank follows it. */
static const char *const patterns[] = {
    "[*,R]<stdout>:",    /* Open MPI */
    "[*,R]<stderr>:",    //
    "[*,R][*]<stdout>:", /* PRRTE */
    "[*,R][*]<stderr>:", //
    "[R]<stdout>:",      //
    "[R]<stderr>:",      //
    "[R]_",              /* Intel MPI, MPICH */
    "R:_",               /* srun --label */
    "#-#-#T#:#:#F_",     /* GitHub Actions */
    "[#-#-#T#:#:#F]_",   /* Jenkins */
    "#-#-# #:#:#F_",     //
    "[#-#-# #:#:#F]_",   //
    "#:#:#F_",           //
    "[#:#:#F]_",         //
};

static Str take_while(Str *text, const char *set, bool inside)
{
    size_t n = 0;
    while (n < text->n && text->p[n] && (strchr(set, text->p[n]) != NULL) == inside)
        n++;
    const Str taken = str_head(*text, n);
    *text = str_from(*text, n);
    return taken;
}

static Str take_digits(Str *text)
{
    size_t n = 0;
    while (n < text->n && is_digit(text->p[n]))
        n++;
    const Str taken = str_head(*text, n);
    *text = str_from(*text, n);
    return taken;
}

static bool take_pattern(Str *line, const char *pattern, Str *rank)
{
    Str rest = *line, found = *rank;
    for (bool matches = true; *pattern; pattern++) {
        if (*pattern == '#' || *pattern == 'R') {
            const Str digits = take_digits(&rest);
            matches = digits.n > 0;
            found = *pattern == 'R' ? digits : found;
        } else if (*pattern == 'F') {
            take_while(&rest, "0123456789.,:+-Z", true);
        } else if (*pattern == '*') {
            matches = take_while(&rest, ",] ", false).n > 0;
        } else {
            matches = rest.n ? *rest.p == (*pattern == '_' ? ' ' : *pattern) : *pattern == '_';
            rest = str_from(rest, 1);
        }
        if (!matches)
            return false;
    }
    *line = rest;
    *rank = found;
    return true;
}

/* Every prefix starts with a bracket, or with digits and then a colon or a dash. */
static bool may_have_prefix(Str text)
{
    if (!take_digits(&text).n)
        return text.n && *text.p == '[';
    return text.n && (*text.p == ':' || *text.p == '-');
}

Str strip_prefixes(Str *line)
{
    Str rank = STR("");
    for (bool taken = true; taken;) {
        while (line->n && is_blank(*line->p))
            *line = str_from(*line, 1);
        taken = false;
        const size_t tried = may_have_prefix(*line) ? COUNT_OF(patterns) : 0;
        for (size_t i = 0; i < tried && !taken; i++)
            taken = take_pattern(line, patterns[i], &rank);
    }
    *line = without_line_end(*line);
    while (rank.n > 1 && *rank.p == '0')
        rank = str_from(rank, 1);
    return rank;
}

bool strip_gutter(Str *line, uint64_t number)
{
    Str rest = str_trim(*line);
    if (!str_is(take_digits(&rest), figure_count(number).text))
        return false;
    if (rest.n && !str_skip(&rest, "\t") && !str_skip(&rest, " |") && !str_skip(&rest, "|") &&
        !str_skip(&rest, "  "))
        return false;
    *line = rest;
    return true;
}
