#include "tools/svgtrace/draw/text.h"

#include "lib/base/escape.h"

/* In hundredths of the size, rounded up, from the space to the tilde. */
static const uint8_t widths[] = {
    28, 28, 36, 56, 56, 89, 67, 20, 34,  34, 39, 59, 28, 34, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
    56, 56, 28, 28, 59, 59, 59, 56, 102, 67, 67, 73, 73, 67, 62, 78, 73, 28, 50, 67, 56, 84, 73, 78,
    67, 78, 73, 67, 62, 73, 67, 95, 67,  67, 62, 28, 28, 28, 47, 56, 34, 56, 56, 50, 56, 56, 28, 56,
    56, 23, 23, 50, 23, 84, 56, 56, 56,  56, 34, 50, 28, 56, 50, 73, 50, 50, 50, 34, 26, 34, 59};

static double take_character(Str *text, double size)
{
    enum { FIRST_WIDE = 0x1100 };
    const double hinting = 1.02;
    const uint32_t code = utf8_take(text);
    const unsigned width = code >= ' ' && code <= '~'         ? widths[code - ' ']
                           : code > 0x9f && code < FIRST_WIDE ? 72
                                                              : 105;
    return hinting * size * width / 100;
}

double text_px(Str text, double size)
{
    double width = 0;
    while (text.n)
        width += take_character(&text, size);
    return width;
}

Str text_start(Str text, double size, double room)
{
    size_t fitting = 0;
    for (Str rest = text; rest.n && (room -= take_character(&rest, size)) > -1e-6;)
        fitting = text.n - rest.n;
    return str_head(text, fitting);
}

Str text_end(Str text, double size, double room)
{
    for (double width = text_px(text, size); text.n && width > room;)
        width -= take_character(&text, size);
    return text;
}
