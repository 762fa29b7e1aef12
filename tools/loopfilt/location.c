#include "tools/loopfilt/location.h"

/* Takes the digits off the end of `*text`. */
static Str take_digits(Str *text)
{
    const Str whole = *text;
    while (text->n && is_digit(text->p[text->n - 1]))
        text->n--;
    return str_from(whole, text->n);
}

static Location parse_range(Str text)
{
    Str rest = text;
    const Str last = take_digits(&rest);
    Str first = last;
    if (str_ends(rest, "-")) {
        rest.n--;
        first = take_digits(&rest);
    }
    rest = str_trim(rest);
    if (!first.n || !last.n || !str_ends(rest, ":"))
        return (Location){text, STR(""), STR("")};
    return (Location){str_head(rest, rest.n - 1), first, last};
}

/* C++'s own headers have no extension. */
static bool is_header_file(Str file)
{
    const char *dot = file.n ? memrchr(file.p, '.', file.n) : NULL;
    return !dot || str_among(str_from(file, (size_t)(dot - file.p)), ".h .hh .hpp .hxx .tcc .inl");
}

Location location_parse(Str text)
{
    Location best = parse_range(str_trim(str_cut(&text, ',')));
    while (text.n) {
        const Location next = parse_range(str_trim(str_cut(&text, ',')));
        if (!next.line_first.n)
            continue;
        if (!str_equal(next.file, best.file)) {
            if (is_header_file(best.file) && !is_header_file(next.file))
                best = next;
            continue;
        }
        if (str_compare_natural(next.line_first, best.line_first) < 0)
            best.line_first = next.line_first;
        if (str_compare_natural(next.line_last, best.line_last) > 0)
            best.line_last = next.line_last;
    }
    return best;
}
