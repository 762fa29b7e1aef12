#include "tools/loopfilt/html.h"

#include "lib/base/escape.h"

#include <stdlib.h>

/* The offset of the '>' that ends a tag, or inside.n. Quoted attributes may hold one. */
static size_t tag_end(Str inside)
{
    char quote = '\0';
    for (size_t at = 0; at < inside.n; at += SCAN_WIDTH) {
        uint64_t stops = scan_match(inside.p + at, '>', '"', '\'') & scan_first(inside.n - at);
        for (; stops; stops &= stops - 1) {
            const size_t stop = at + scan_lowest(stops);
            const char c = inside.p[stop];
            if (quote)
                quote = (char)(c == quote ? '\0' : quote);
            else if (c == '>')
                return stop;
            else if (stop && (inside.p[stop - 1] == '=' || inside.p[stop - 1] == ' '))
                quote = c;
        }
    }
    return inside.n;
}

/* The offset of the first '<' that opens a tag or a comment, or page.n. */
static size_t tag_start(Str page)
{
    for (size_t at = 0; at + 1 < page.n; at++) {
        const char next = page.p[at + 1];
        if (page.p[at] == '<' && (is_letter(next) || next == '/' || next == '!'))
            return at;
    }
    return page.n;
}

static void skip_to(Str *page, const char *end)
{
    *page = str_from(*page, str_find(*page, end));
}

bool html_next_tag(Str *page, HtmlTag *tag)
{
    const size_t start = tag_start(*page);
    tag->text_before = str_head(*page, start);
    *page = str_from(*page, start + 1);
    if (str_starts(*page, "!--"))
        skip_to(page, "-->");
    const size_t end = tag_end(*page);
    if (end == page->n)
        return false;
    size_t length = 1;
    while (length < end && (is_letter(page->p[length]) || is_digit(page->p[length])))
        length++;
    tag->name = str_head(*page, length);
    tag->attributes = str_from(str_head(*page, end), length);
    *page = str_from(*page, end + 1);
    if (str_is(tag->name, "script"))
        skip_to(page, "</script");
    else if (str_is(tag->name, "style"))
        skip_to(page, "</style");
    return true;
}

Str html_attribute(const HtmlTag *tag, const char *name)
{
    for (Str rest = str_trim(tag->attributes); rest.n; rest = str_trim(rest)) {
        Str names = str_trim(str_cut(&rest, '=')), key = names;
        while (names.n)
            key = str_word(&names);
        rest = str_trim(rest);
        const Str value = str_skip(&rest, "\"")  ? str_cut(&rest, '"')
                          : str_skip(&rest, "'") ? str_cut(&rest, '\'')
                                                 : str_word(&rest);
        if (str_is_fold(key, name))
            return value;
    }
    return STR("");
}

/* The character that "lt", "#60" or "#x3C" stands for, or 0. */
static uint32_t reference_code(Str name)
{
    static const struct {
        const char *name;
        char code;
    } named[] = {{"lt", '<'},   {"gt", '>'},    {"amp", '&'},
                 {"quot", '"'}, {"apos", '\''}, {"nbsp", ' '}};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (str_is(name, named[i].name))
            return (uint32_t)named[i].code;
    if (!str_skip(&name, "#"))
        return 0;
    const int base = str_skip(&name, "x") || str_skip(&name, "X") ? 16 : 10;
    char *end;
    const unsigned long code = strtoul(name.p, &end, base);
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return end == name.p + name.n && code <= 0x10FFFF && !surrogate ? (uint32_t)code : 0;
}

/* Takes a reference off `*text`, which starts just after an ampersand, if one is there. */
static uint32_t take_reference(Str *text)
{
    enum { LONGEST = 10 };
    const Str near = str_head(*text, LONGEST);
    const size_t end = str_find(near, ";");
    const uint32_t code = end < near.n ? reference_code(str_head(near, end)) : 0;
    *text = str_from(*text, code ? end + 1 : 0);
    return code ? code : '&';
}

void html_decode(Buf *out, Str text)
{
    while (text.n) {
        size_t plain = 0;
        while (plain < text.n && text.p[plain] != '&' && !is_blank(text.p[plain]))
            plain++;
        buf_add(out, str_head(text, plain));
        if (plain == text.n)
            break;
        const bool blank = text.p[plain] != '&';
        text = str_from(text, plain + 1);
        if (!blank)
            utf8_add(out, take_reference(&text));
        else if (out->n && out->p[out->n - 1] != ' ')
            buf_char(out, ' ');
    }
}
