/* The width of text, in the metrics that Helvetica, Arial and Liberation Sans share. */
#ifndef SVGTRACE_DRAW_TEXT_H
#define SVGTRACE_DRAW_TEXT_H

#include "lib/base/buf.h"

#define FONT_FAMILY "Helvetica,Arial,'Liberation Sans','Nimbus Sans',sans-serif"

double text_px(Str text, double size);
/* The longest start, and the longest end, of `text` that are at most `room` wide. */
Str text_start(Str text, double size, double room);
Str text_end(Str text, double size, double room);

#endif
