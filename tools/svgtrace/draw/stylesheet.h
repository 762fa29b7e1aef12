/* Stylesheet: the colours in a user's MAGMA stylesheet. Only colours and widths are taken from it,
 * so none of its text reaches a picture. Start from {0}, in lasting memory. */
#ifndef SVGTRACE_DRAW_STYLESHEET_H
#define SVGTRACE_DRAW_STYLESHEET_H

#include "lib/base/groups.h"
#include "lib/io/input.h"
#include "tools/svgtrace/draw/palette.h"

typedef struct {
    Groups fills; /* of Colour, by class */
    /* From the rule for `rect`: the outline of each bar. */
    bool outlined;
    Colour outline;
    double outline_width;
} Stylesheet;

/* Later rules win. Reports a file that is cut off or colours no class. */
bool stylesheet_read(Stylesheet *sheet, Input *input);

/* A colour for each class: the stylesheet's, else MAGMA's, else one that follows from the name.
 * Among the first `prominent` classes, those are kept apart from each other. */
void stylesheet_paint(const Stylesheet *sheet, const Str *classes, size_t count, size_t prominent,
                      Colour *colours);

/* Reads #rgb, #rrggbb, rgb(r, g, b) or a keyword. */
bool css_colour(Str text, Colour *colour);

#endif
