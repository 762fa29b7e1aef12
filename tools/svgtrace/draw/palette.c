#include "tools/svgtrace/draw/palette.h"

#include "lib/base/figure.h"

#include <math.h>

/* The colours of MAGMA's tracer: red panels, purple level 1, orange level 2, green and blue
 * level 3, magenta and sky transfers, grey overhead. */
static const struct {
    const char *name;
    Colour colour;
} classes[] = {
    {"init", 0x666666},
    {"destroy", 0x666666},
    {"getrf", 0xcc0000},
    {"geqrf", 0x8b0000},
    {"potrf", 0xcd5c5c},
    {"axpy", 0x4b0082},
    {"dot", 0x6700b3},
    {"max", 0x9300ff},
    {"norm", 0xbe66ff},
    {"scal", 0xd297fc},
    {"sum", 0x946bb3},
    {"gemv", 0xffd700},
    {"ger", 0xdaa520},
    {"symv", 0xffc966},
    {"hemv", 0xffc966},
    {"syr", 0xffa500},
    {"her", 0xffa500},
    {"trmv", 0xff8000},
    {"trsv", 0xcc6600},
    {"gemm", 0x1f6600},
    {"larfb", 0x1f6600},
    {"gemm2", 0x2f9902},
    {"larfb2", 0x2f9902},
    {"gemm3", 0x3ecc00},
    {"symm", 0x0040ff},
    {"hemm", 0x0040ff},
    {"syrk", 0x4169e1},
    {"herk", 0x4169e1},
    {"syr2k", 0x809fff},
    {"her2k", 0x809fff},
    {"trmm", 0x3f3f00},
    {"trmm2", 0x666600},
    {"trsm", 0x7f7f00},
    {"trsm2", 0x9ea000},
    {"copy", 0x9c51ff},
    {"get", 0xfc99ff},
    {"get2", 0xfb66ff},
    {"get3", 0xc952cc},
    {"getsync", 0x973d99},
    {"sync", 0x973d99},
    {"set", 0x66d9ff},
    {"set2", 0x00bfff},
    {"set3", 0x0099cc},
    {"setsync", 0x007399},
    {"formT", 0x333333},
    {"larft", 0x333333},
    {"normalize", 0x555555},
    {"rhs", 0x777777},
    {"symmetrize", 0x999999},
    {"transpose", 0xbbbbbb},
    {"permute", 0xcccccc},
    /* Tags that MAGMA uses without giving them a colour, and three of our own. */
    {"comm", 0xe0559a},
    {"gemm_up", 0x5f9e3f},
    {"ungqr", 0xb5503c},
    {"larfg", 0xe89a8c},
    {"pivot", 0xb0a89c},
    {"laset", 0x8a8f98},
    {"idle", 0xd5d9df},
    {"python", 0xc3d4e6},
    {"other", NEUTRAL_GREY},
};

bool magma_colour(Str class, Colour *colour)
{
    for (size_t i = 0; i < COUNT_OF(classes) && class.n; i++) {
        if (*class.p == *classes[i].name && str_is(class, classes[i].name)) {
            *colour = classes[i].colour;
            return true;
        }
    }
    return false;
}

/* Oklab, in which distance is close to perceived difference. `a` runs from green to red. */
typedef struct {
    double lightness, a, b;
} Lab;

static double linear_channel(Colour colour, int shift)
{
    const double value = (colour >> shift & 0xff) / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static Lab lab_of(Colour colour)
{
    const double r = linear_channel(colour, 16), g = linear_channel(colour, 8),
                 b = linear_channel(colour, 0);
    const double l = cbrt(0.41222 * r + 0.53633 * g + 0.05145 * b);
    const double m = cbrt(0.21190 * r + 0.68070 * g + 0.10740 * b);
    const double s = cbrt(0.08830 * r + 0.28172 * g + 0.62998 * b);
    return (Lab){0.21045 * l + 0.79362 * m - 0.00407 * s, 1.97800 * l - 2.42859 * m + 0.45059 * s,
                 0.02590 * l + 0.78277 * m - 0.80868 * s};
}

static Colour encoded_channel(double linear)
{
    const double value = fmin(fmax(linear, 0), 1);
    return (Colour)lround(
        255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055));
}

static Colour colour_of(Lab lab)
{
    const double l = pow(lab.lightness + 0.39634 * lab.a + 0.21580 * lab.b, 3);
    const double m = pow(lab.lightness - 0.10556 * lab.a - 0.06385 * lab.b, 3);
    const double s = pow(lab.lightness - 0.08948 * lab.a - 1.29149 * lab.b, 3);
    return encoded_channel(4.07674 * l - 3.30771 * m + 0.23097 * s) << 16 |
           encoded_channel(-1.26844 * l + 2.60976 * m - 0.34132 * s) << 8 |
           encoded_channel(-0.00420 * l - 0.70342 * m + 1.70761 * s);
}

/* Red against green counts for little, because many readers do not see it. */
static double difference(Lab x, Lab y)
{
    return hypot(hypot(x.lightness - y.lightness, 0.4 * (x.a - y.a)), x.b - y.b);
}

/* The next number in [0, 1). */
static double next_fraction(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 40) / (1 << 24);
}

Colour colour_for_name(Str name, const Colour *taken, size_t count)
{
    enum { TRIES = 24, MOST_TAKEN = 64 };
    const double far_enough = 0.075;
    Lab others[MOST_TAKEN];
    count = count < MOST_TAKEN ? count : MOST_TAKEN;
    for (size_t i = 0; i < count; i++)
        others[i] = lab_of(taken[i]);
    /* A hash of its own, so that no change elsewhere repaints users' pictures. */
    uint64_t state = 14695981039346656037U;
    for (size_t i = 0; i < name.n; i++)
        state = (state ^ (unsigned char)name.p[i]) * 1099511628211U;
    Lab best = {0};
    double best_gap = -1;
    for (size_t try = 0; try < TRIES && best_gap < far_enough; try++) {
        const double hue = 2 * M_PI * next_fraction(&state);
        const double chroma = 0.06 + 0.07 * next_fraction(&state);
        const Lab candidate = {0.56 + 0.3 * next_fraction(&state), chroma * cos(hue),
                               chroma * sin(hue)};
        double gap = far_enough;
        for (size_t i = 0; i < count; i++)
            gap = fmin(gap, difference(candidate, others[i]));
        if (gap > best_gap) {
            best = candidate;
            best_gap = gap;
        }
    }
    return colour_of(best);
}

Colour series_colour(size_t index)
{
    static const Colour chosen[] = {BLUE,     VERMILION, GREEN,    PURPLE,   ORANGE,   SKY,
                                    0x8452d6, 0x96602a,  0x76b82a, 0xd81b4f, 0x66788f, 0x14c4c4,
                                    0xe83fd0, 0x8c8a00,  0xf5937f, 0x2a7d2e, 0x4a5cff, 0xb3a0f2};
    const Figure name = figure_count(index);
    return index < COUNT_OF(chosen) ? chosen[index]
                                    : colour_for_name(figure_str(&name), chosen, COUNT_OF(chosen));
}

Colour ink_on(Colour background)
{
    return lab_of(background).lightness > 0.655 ? INK : PAPER;
}
