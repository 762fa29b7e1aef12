/* Appends users' text so that it stays text where it lands. Bytes that are not UTF-8, and
 * characters that the target forbids, become U+FFFD. */
#ifndef LIB_BASE_ESCAPE_H
#define LIB_BASE_ESCAPE_H

#include "lib/base/buf.h"

/* For XML and HTML, between tags or inside a quoted attribute. */
void escape_xml(Buf *out, Str text);
/* The inside of a JSON string. It is also safe in a script element and in CDATA. */
void escape_json(Buf *out, Str text);
/* One line of a paragraph or a table cell. */
void escape_markdown(Buf *out, Str text);
/* One line, with control characters spelt as \xNN. */
void escape_terminal(Buf *out, Str text);

enum { NOT_UTF8 = 0xFFFD };
/* Takes one character off non-empty `*text`; a stray byte gives NOT_UTF8. */
uint32_t utf8_take(Str *text);
void utf8_add(Buf *out, uint32_t code);

/* Such text needs no escaping on a terminal, and takes one cell a byte. */
static inline bool is_printable_ascii(Str text)
{
    bool printable = true;
    for (size_t i = 0; i < text.n; i++)
        printable &= (unsigned char)(text.p[i] - ' ') < 0x7F - ' ';
    return printable;
}

/* The terminal cells that `text` takes, and its longest start that takes at most `width`. */
size_t text_width(Str text);
Str text_fit(Str text, size_t width);

#endif
