/* Colours: the look that all pictures share, MAGMA's classes, and stable ones for other names. */
#ifndef SVGTRACE_DRAW_PALETTE_H
#define SVGTRACE_DRAW_PALETTE_H

#include "lib/base/str.h"

typedef uint32_t Colour; /* 0xRRGGBB */

/* The hues are Okabe and Ito's, which stay apart under the common colour blindnesses. */
enum {
    PAPER = 0xffffff,
    INK = 0x1c2430,
    SOFT_INK = 0x5a6575,
    AXIS_GREY = 0x8d96a3,
    NEUTRAL_GREY = 0xaab2bd,
    RULE_GREY = 0xdde1e7,
    BAND_GREY = 0xf3f5f8,
    BLUE = 0x0072b2,
    VERMILION = 0xd55e00,
    GREEN = 0x009e73,
    PURPLE = 0xcc79a7,
    ORANGE = 0xe69f00,
    SKY = 0x56b4e9,
};

/* A colour for each of a chart's series, which no earlier one has. It reads on light and dark. */
Colour series_colour(size_t index);
/* False if `class` is not one of the built-in classes. */
bool magma_colour(Str class, Colour *colour);
/* The colour that `name` always gets, unless it is too like one of `taken`. Never near black. */
Colour colour_for_name(Str name, const Colour *taken, size_t count);
/* INK or PAPER, whichever reads better on `background`. */
Colour ink_on(Colour background);

#endif
