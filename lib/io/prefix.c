#include "lib/io/prefix.h"

#include "lib/base/figure.h"

/* Removes terminal control sequences in place, and makes the no-break spaces of a pasted log plain.
 * Returns the size that is left. */
static size_t strip_colours(char *text, size_t size)
{
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '\xc2' && i + 1 < size && text[i + 1] == '\xa0')
            text[++i] = ' ';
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
    "R:_",               /* srun --label, jsrun --stdio_mode prepended, flux run --label-io */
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

static Str without_indent(Str line)
{
    while (line.n && is_blank(*line.p))
        line = str_from(line, 1);
    return line;
}

/* Returns the prefix that it took off, which is empty if there is none. */
static Str take_prefix(Str *line, Str *rank)
{
    const Str start = without_indent(*line);
    const size_t tried = may_have_prefix(start) ? COUNT_OF(patterns) : 0;
    for (size_t i = 0; i < tried; i++) {
        Str rest = start;
        if (take_pattern(&rest, patterns[i], rank)) {
            *line = rest;
            return str_head(start, start.n - rest.n);
        }
    }
    return STR("");
}

/* Open MPI tags each write, so a line that was written in parts has its tag inside it too. */
static Str without_inner_tags(Prefixes *prefixes, Str line, Str tag)
{
    const char *inner = memmem(line.p, line.n, tag.p, tag.n);
    if (!inner)
        return line;
    Buf joined = {0};
    buf_add(&joined, prefixes->rank);
    for (; inner; inner = memmem(line.p, line.n, tag.p, tag.n)) {
        buf_add(&joined, str_head(line, (size_t)(inner - line.p)));
        line = str_from(line, (size_t)(inner - line.p) + tag.n);
    }
    buf_add(&joined, line);
    buf_free(&prefixes->scratch);
    prefixes->scratch = joined;
    prefixes->rank.p = joined.p;
    return str_from(buf_str(&joined), prefixes->rank.n);
}

Str without_prefixes(Prefixes *prefixes, Str line, uint64_t number)
{
    if (line.n && (memchr(line.p, '\033', line.n) || memchr(line.p, '\xa0', line.n))) {
        buf_set(&prefixes->scratch, line);
        line = (Str){prefixes->scratch.p, strip_colours(prefixes->scratch.p, line.n)};
    }
    prefixes->unnumbered = prefixes->unnumbered || !strip_gutter(&line, number);
    str_skip(&line, "\xef\xbb\xbf"); /* of files that were joined with cat */
    Str rank = STR(""), tag = STR("");
    for (Str prefix; (prefix = take_prefix(&line, &rank)).n;)
        tag = str_ends(prefix, ">:") ? prefix : tag;
    while (rank.n > 1 && *rank.p == '0')
        rank = str_from(rank, 1);
    prefixes->rank = rank;
    return without_line_end(tag.n ? without_inner_tags(prefixes, line, tag) : line);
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
