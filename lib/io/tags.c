#include "lib/io/tags.h"

#include "lib/base/escape.h"

#include <stdlib.h>

/* Whether what follows a quote shows that it closes an attribute: the tag's end, or ` name="`. */
static bool closes_value(Str after)
{
    size_t at = 0;
    while (at < after.n && is_blank(after.p[at]))
        at++;
    const size_t name = at;
    while (at < after.n && (is_letter(after.p[at]) || is_digit(after.p[at]) || after.p[at] == ':' ||
                            after.p[at] == '-'))
        at++;
    const Str rest = str_from(after, at);
    if (at > name)
        return name && str_starts(rest, "=\"");
    return !rest.n || str_starts(rest, "/>") || (*rest.p == '>' && !str_starts(after, " > ")) ||
           str_starts(rest, "?>");
}

/* The length of the value that `text` starts inside, or text.n. */
static size_t value_length(Str text, char quote, Quoting quoting)
{
    for (const char *at = text.p, *end = text.p + text.n;
         (at = memchr(at, quote, (size_t)(end - at))); at++)
        if (quoting == QUOTES_ESCAPED || quote != '"' ||
            closes_value((Str){at + 1, (size_t)(end - at) - 1}))
            return (size_t)(at - text.p);
    return text.n;
}

/* The offset of the '>' that ends the tag which `text` starts inside, or at least text.n. */
static size_t tag_end(Str text, Quoting quoting)
{
    if (str_starts(text, "!--"))
        return str_find(str_from(text, 3), "-->") + strlen("!----");
    size_t at = 1;
    for (; at < text.n && text.p[at] != '>'; at++)
        if ((text.p[at] == '"' || text.p[at] == '\'') &&
            (text.p[at - 1] == '=' || (text.p[at - 1] == ' ' && quoting == QUOTES_ESCAPED)))
            at += 1 + value_length(str_from(text, at + 1), text.p[at], quoting);
    return at;
}

/* The offset of the first '<' that opens a tag or a comment, or text.n. */
static size_t tag_start(Str text)
{
    for (size_t at = 0; at + 1 < text.n; at++) {
        const char next = text.p[at + 1];
        if (text.p[at] == '<' && (is_letter(next) || next == '/' || next == '!' || next == '?'))
            return at;
    }
    return text.n;
}

bool tag_next(Str *text, Quoting quoting, MarkupTag *tag)
{
    *tag = (MarkupTag){.before = str_head(*text, tag_start(*text)), .quoting = quoting};
    const Str rest = str_from(*text, tag->before.n + 1);
    const size_t end = tag_end(rest, quoting);
    if (end >= rest.n)
        return false;
    *text = str_from(rest, end + 1);
    tag->inside = str_head(rest, end);
    if (str_skip(&tag->inside, "!--")) {
        tag->name = STR("!--");
        tag->inside = str_trim(str_head(tag->inside, tag->inside.n - strlen("--")));
    } else {
        tag->inside.n -= end > 1 && str_ends(tag->inside, "/");
        tag->name = str_word(&tag->inside);
    }
    return true;
}

bool tag_attribute(const MarkupTag *tag, const char *name, Str *value)
{
    for (Str rest = str_trim(tag->inside); rest.n; rest = str_trim(rest)) {
        /* Attributes with no value may come before the one that has it. */
        Str names = str_trim(str_cut(&rest, '=')), key = names;
        while (names.n)
            key = str_word(&names);
        rest = str_trim(rest);
        if (str_skip(&rest, "\"") || str_skip(&rest, "'")) {
            *value = str_head(rest, value_length(rest, rest.p[-1], tag->quoting));
            rest = str_from(rest, value->n + 1);
        } else {
            *value = str_word(&rest);
        }
        if (str_is_fold(key, name))
            return true;
    }
    *value = STR("");
    return false;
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

void tag_decode(Buf *out, Str text, bool collapse)
{
    while (text.n) {
        size_t plain = 0;
        while (plain < text.n && text.p[plain] != '&' && !(collapse && is_blank(text.p[plain])))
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
