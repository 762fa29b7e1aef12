/* Just enough HTML for generated pages: tags, attributes and character references.
 * Every Str here points into the page, which the caller owns. */
#ifndef LOOPFILT_HTML_H
#define LOOPFILT_HTML_H

#include "lib/base/buf.h"

typedef struct {
    Str text_before;
    Str name; /* with its slash if it closes an element */
    Str attributes;
} HtmlTag;

/* Takes the next tag off `*page`, passing over comments and the contents of scripts and styles.
 * False if there is no whole tag left. The page needs a scan's slack (see scan.h). */
bool html_next_tag(Str *page, HtmlTag *tag);
/* Empty if the tag has no such attribute. */
Str html_attribute(const HtmlTag *tag, const char *name);
/* Appends `text` with its references decoded, and each run of blanks as one space. */
void html_decode(Buf *out, Str text);

#endif
