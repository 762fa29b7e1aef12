/* Just enough HTML and SVG for generated files: tags, attributes and character references.
 * Every Str here points into the text, which the caller owns. */
#ifndef LIB_IO_TAGS_H
#define LIB_IO_TAGS_H

#include "lib/base/buf.h"

/* Tracers do not escape their labels, so their SVG is not always XML: in title="f("x")" id="1", a
 * quote ends a value only before the next attribute or the end of the tag. */
typedef enum { QUOTES_ESCAPED, QUOTES_RAW } Quoting;

typedef struct {
    Str before; /* the text since the last tag */
    Str name;   /* "td", "/td", or "!--" for a comment */
    Str inside; /* the attributes, or the comment's words */
    Quoting quoting;
} MarkupTag;

/* Takes the next tag off `*text`. If no whole tag is left, it sets only `before`, leaves `*text` as
 * it is and returns false. */
bool tag_next(Str *text, Quoting quoting, MarkupTag *tag);
/* False, with an empty value, if the tag has no such attribute. References stay in it. */
bool tag_attribute(const MarkupTag *tag, const char *name, Str *value);
/* Appends `text` with its references decoded; if `collapse`, with one space for a run of blanks. */
void tag_decode(Buf *out, Str text, bool collapse);

#endif
