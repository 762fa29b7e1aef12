/* The drawing layer. A picture grows downwards from its title. Every look is an attribute and
 * nothing has an id, so any number of pictures can share a page. A style sheet, which
 * reaches only our pictures, is for dark and narrow screens. All text is escaped. */
#ifndef SVGTRACE_DRAW_SVG_H
#define SVGTRACE_DRAW_SVG_H

#include "lib/base/figure.h"
#include "lib/io/output.h"
#include "tools/svgtrace/draw/palette.h"
#include "tools/svgtrace/draw/text.h"

enum { MARGIN = 16, SMALL_TEXT = 11, BODY_TEXT = 12 };

/* Start from {0}, in lasting memory. */
typedef struct Svg {
    const char *class; /* of the root element */
    double width;
    double y; /* the top of the room that is still free */
    Buf body, title;
    struct Svg *narrow; /* the same chart laid out for a phone, or NULL */
} Svg;

void svg_start(Svg *svg, const char *class, double width, Str title);
/* A paragraph across the picture, at svg->y. */
void svg_note(Svg *svg, Str text);
void svg_heading(Svg *svg, Str text);
void svg_write(const Svg *svg, Output *output);

/* To a tenth of a pixel. */
Figure px(double coordinate);

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

typedef struct {
    double size;
    Colour colour;
    Align align;
    double room; /* longer text is shortened to this; 0 for no limit */
    bool bold;
    bool keep_end; /* shorten in the middle */
    bool upright;  /* it reads upwards */
} Font;

/* `y` is the middle of the line. */
void svg_text(Buf *out, double x, double y, Font font, Str text);
/* `tip` may be empty. */
void svg_rect(Buf *out, double x, double y, double width, double height, Colour fill, Str tip);
void svg_line(Buf *out, double x1, double y1, double x2, double y2, Colour colour, double width);

typedef enum {
    MARK_SWATCH,
    MARK_CIRCLE,
    MARK_SQUARE,
    MARK_UP,
    MARK_DIAMOND,
    MARK_DOWN,
    MARK_DASHES,
    MARK_NONE
} Mark;
void svg_mark(Buf *out, double x, double y, Mark mark, Colour colour, Str tip);

typedef struct {
    Str label, value;
    Colour colour;
    Mark mark;
} LegendEntry;

/* In one row if that fits, or else in columns, at svg->y. */
void svg_legend(Svg *svg, const LegendEntry *entries, size_t count);

#endif
