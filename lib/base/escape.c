#include "lib/base/escape.h"

#include <locale.h>
#include <wchar.h>

uint32_t utf8_take(Str *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const Str all = *text;
    const unsigned char lead = (unsigned char)*all.p;
    *text = str_from(all, 1);
    if (lead < 0x80)
        return lead;
    const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || length > all.n)
        return NOT_UTF8;
    uint32_t code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((all.p[i] & 0xC0) != 0x80)
            return NOT_UTF8;
        code = code << 6 | (uint32_t)(all.p[i] & 0x3F);
    }
    if (code < least[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return NOT_UTF8;
    *text = str_from(all, length);
    return code;
}

void utf8_add(Buf *out, uint32_t code)
{
    if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        code = NOT_UTF8;
    const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    buf_char(out, (char)(more ? 0xFF80U >> more | code >> 6 * more : code));
    for (unsigned i = more; i-- > 0;)
        buf_char(out, (char)(0x80 | (code >> 6 * i & 0x3F)));
}

static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0);
}

/* Takes the leading ASCII that no target treats specially. */
static inline Str take_plain(Str *text)
{
    size_t n = 0;
    for (; n < text->n; n++) {
        const char c = text->p[n];
        if (!is_letter(c) && !(c >= '+' && c <= '9') && c != ' ')
            break;
    }
    const Str plain = str_head(*text, n);
    *text = str_from(*text, n);
    return plain;
}

void escape_xml(Buf *out, Str text)
{
    static const char *const entities[128] = {
        ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;", ['\''] = "&#39;"};
    for (buf_add(out, take_plain(&text)); text.n; buf_add(out, take_plain(&text))) {
        const uint32_t code = utf8_take(&text);
        const bool forbidden =
            (is_control(code) && code != '\n' && code != '\t') || code == 0xFFFE || code == 0xFFFF;
        if (code < COUNT_OF(entities) && entities[code])
            buf_put(out, entities[code]);
        else
            utf8_add(out, forbidden ? NOT_UTF8 : code);
    }
}

void escape_json(Buf *out, Str text)
{
    for (buf_add(out, take_plain(&text)); text.n; buf_add(out, take_plain(&text))) {
        const uint32_t code = utf8_take(&text);
        if (is_control(code) || code == '<' || code == '>' || code == '&' || code == 0x2028 ||
            code == 0x2029 || code == 0xFFFE || code == 0xFFFF) {
            buf_put(out, "\\u");
            for (int shift = 12; shift >= 0; shift -= 4)
                buf_char(out, "0123456789abcdef"[code >> shift & 15]);
            continue;
        }
        if (code == '"' || code == '\\')
            buf_char(out, '\\');
        utf8_add(out, code);
    }
}

static bool is_word_byte(char c)
{
    return is_letter(c) || is_digit(c);
}

void escape_markdown(Buf *out, Str text)
{
    const char *start = text.p;
    for (buf_add(out, take_plain(&text)); text.n; buf_add(out, take_plain(&text))) {
        /* An underscore inside a word is no emphasis, and names are full of them. */
        const bool inside_word =
            text.p > start && text.n > 1 && is_word_byte(text.p[-1]) && is_word_byte(text.p[1]);
        const uint32_t code = utf8_take(&text);
        if (code == '<' || code == '&') {
            buf_put(out, code == '<' ? "&lt;" : "&amp;");
        } else if (is_control(code)) {
            buf_char(out, ' ');
        } else {
            if (code < 0x80 && strchr("\\`*[]>|#~$_", (int)code) && !(code == '_' && inside_word))
                buf_char(out, '\\');
            utf8_add(out, code);
        }
    }
}

void escape_terminal(Buf *out, Str text)
{
    for (buf_add(out, take_plain(&text)); text.n; buf_add(out, take_plain(&text))) {
        const uint32_t code = utf8_take(&text);
        if (is_control(code))
            buf_printf(out, "\\x%02x", code);
        else
            utf8_add(out, code);
    }
}

static size_t character_width(uint32_t code)
{
    static _Thread_local locale_t utf8;
    if (code < 0x300)
        return 1;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    const locale_t before = uselocale(utf8);
    const int width = wcwidth((wchar_t)code);
    uselocale(before);
    return width < 0 ? 1 : (size_t)width;
}

size_t text_width(Str text)
{
    size_t width = 0;
    while (text.n)
        width += character_width(utf8_take(&text));
    return width;
}

Str text_fit(Str text, size_t width)
{
    for (Str rest = text; rest.n;) {
        const size_t fitted = text.n - rest.n, next = character_width(utf8_take(&rest));
        if (next > width)
            return str_head(text, fitted);
        width -= next;
    }
    return text;
}
