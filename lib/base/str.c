#include "lib/base/str.h"

bool str_equal_fold(Str a, Str b)
{
    if (a.n != b.n)
        return false;
    for (size_t i = 0; i < a.n; i++)
        if (to_lower(a.p[i]) != to_lower(b.p[i]))
            return false;
    return true;
}

bool str_is_fold(Str s, const char *text)
{
    return str_equal_fold(s, str_of(text));
}

bool str_starts_fold(Str s, const char *prefix)
{
    return str_is_fold(str_head(s, strlen(prefix)), prefix);
}

size_t str_find(Str s, const char *needle)
{
    const char *at = s.n ? memmem(s.p, s.n, needle, strlen(needle)) : NULL;
    return at ? (size_t)(at - s.p) : s.n;
}

bool str_contains(Str s, const char *needle)
{
    return str_find(s, needle) < s.n;
}

Str str_cut(Str *rest, char separator)
{
    const char *at = rest->n ? memchr(rest->p, separator, rest->n) : NULL;
    const Str head = at ? (Str){rest->p, (size_t)(at - rest->p)} : *rest;
    *rest = str_from(*rest, head.n + 1);
    return head;
}

Str str_line(Str *rest)
{
    Str line = str_cut(rest, '\n');
    while (line.n && line.p[line.n - 1] == '\r')
        line.n--;
    return line;
}

Str str_word(Str *rest)
{
    size_t start = 0;
    while (start < rest->n && is_blank(rest->p[start]))
        start++;
    size_t end = start;
    while (end < rest->n && !is_blank(rest->p[end]))
        end++;
    const Str word = str_from(str_head(*rest, end), start);
    *rest = str_from(*rest, end);
    return word;
}

Str path_name(Str path)
{
    const char *slash = path.n ? memrchr(path.p, '/', path.n) : NULL;
    return slash ? str_from(path, (size_t)(slash - path.p) + 1) : path;
}

bool str_among(Str word, const char *words)
{
    for (Str rest = str_of(words); rest.n;)
        if (str_equal(word, str_cut(&rest, ' ')))
            return true;
    return false;
}

int str_compare(Str a, Str b)
{
    const size_t shared = a.n < b.n ? a.n : b.n;
    const int order = shared ? memcmp(a.p, b.p, shared) : 0;
    return order ? order : (a.n > b.n) - (a.n < b.n);
}

/* Takes a run of digits off the front and returns it without leading zeros. */
static Str take_digits(Str *s)
{
    while (s->n && *s->p == '0')
        *s = str_from(*s, 1);
    size_t n = 0;
    while (n < s->n && is_digit(s->p[n]))
        n++;
    const Str digits = str_head(*s, n);
    *s = str_from(*s, n);
    return digits;
}

int str_compare_natural(Str a, Str b)
{
    Str x = a, y = b;
    while (x.n && y.n) {
        if (is_digit(*x.p) && is_digit(*y.p)) {
            const Str left = take_digits(&x), right = take_digits(&y);
            const int order = left.n == right.n  ? str_compare(left, right)
                              : left.n < right.n ? -1
                                                 : 1;
            if (order)
                return order;
        } else if (*x.p != *y.p) {
            return (unsigned char)*x.p < (unsigned char)*y.p ? -1 : 1;
        } else {
            x = str_from(x, 1);
            y = str_from(y, 1);
        }
    }
    return x.n ? 1 : y.n ? -1 : str_compare(a, b);
}

Str str_excerpt(Str s)
{
    size_t n = 60;
    while (n && n < s.n && (s.p[n] & 0xC0) == 0x80)
        n--;
    return str_head(s, n);
}
