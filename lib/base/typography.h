/* Undoes what browsers, word processors and input methods do to the punctuation of pasted text. */
#ifndef LIB_BASE_TYPOGRAPHY_H
#define LIB_BASE_TYPOGRAPHY_H

#include "lib/base/buf.h"

/* `text` with no-break spaces, dashes, ellipses and full-width forms as ASCII. The result may lie
 * in `scratch`, until its next use. */
Str plain_typography(Str text, Buf *scratch);

/* False if that would change nothing. `text` needs a scan's slack (see scan.h). */
static inline bool may_be_typeset(Str text)
{
    for (size_t at = 0; at < text.n; at += SCAN_WIDTH)
        if (scan_match(text.p + at, '\xc2', '\xe2', '\xef') & scan_first(text.n - at))
            return true;
    return false;
}

#endif
