#include "tests/unit/suite.h"
#include "tools/svgtrace/draw/axis.h"
#include "tools/svgtrace/draw/stylesheet.h"

#include <math.h>

START_TEST(ticks_stay_inside_and_apart)
{
    uint64_t seed = 3;
    Axis *axis = allocate(1, sizeof *axis);
    for (size_t round = 0; round < 2000; round++) {
        const Scale scale = (Scale)seeded_below(&seed, SCALE_DATES + 1);
        const double size = pow(10, (double)seeded_below(&seed, 1300) / 100 - 4);
        const double low =
            scale == SCALE_DATES ? 1.7e9 : size * (double)(1 + seeded_below(&seed, 50));
        const double high =
            low + size * (double)seeded_below(&seed, 1000) / (scale == SCALE_DATES ? 1000 : 1);
        axis_make(axis, scale, low, high, 100, 400 + (double)seeded_below(&seed, 2000));
        ck_assert(axis_px(axis, low) > 99.9 && axis_px(axis, high) < axis->high_px + 0.1);
        double edge = -INFINITY;
        bool apart = true;
        for (size_t i = 0; i < axis->count; i++) {
            const double x = axis_px(axis, axis->ticks[i].value);
            const double half = text_px(figure_str(&axis->ticks[i].label), SMALL_TEXT) / 2;
            apart &= half > 0 && x - half > edge && x > 99.9 && x < axis->high_px + 0.1;
            edge = x + half;
        }
        ck_assert_msg(apart, "scale %d from %g to %g", scale, low, high);
    }
    free(axis);
}
END_TEST

START_TEST(durations_take_a_fitting_unit)
{
    ck_assert_str_eq(figure_duration(0).text, "0 s");
    ck_assert_str_eq(figure_duration(1500).text, "1.5 µs");
    ck_assert_str_eq(figure_duration(999999).text, "1 ms");
    ck_assert_str_eq(figure_duration(4321e9).text, "4,321 s");
}
END_TEST

START_TEST(other_names_get_stable_distinct_colours)
{
    enum { COUNT = 20 };
    Arena memory = {0};
    Str names[COUNT], reversed[COUNT];
    Colour colours[COUNT], again[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        const Figure number = figure_count(i);
        reversed[COUNT - 1 - i] = names[i] = arena_copy(&memory, figure_str(&number));
    }
    stylesheet_paint(&(Stylesheet){0}, names, COUNT, COUNT, colours);
    stylesheet_paint(&(Stylesheet){0}, reversed, COUNT, COUNT, again);
    for (size_t i = 0; i < COUNT; i++) {
        ck_assert_uint_eq(colours[i], again[COUNT - 1 - i]);
        ck_assert_uint_gt((colours[i] >> 16) + (colours[i] >> 8 & 0xff) + (colours[i] & 0xff), 150);
        for (size_t j = 0; j < i; j++) {
            int distance = 0;
            for (int shift = 0; shift < 24; shift += 8)
                distance +=
                    abs((int)(colours[i] >> shift & 0xff) - (int)(colours[j] >> shift & 0xff));
            ck_assert_int_gt(distance, 30);
        }
    }
    arena_free(&memory);
}
END_TEST

START_TEST(css_colours_are_read_or_refused)
{
    static const struct {
        const char *text;
        Colour colour;
    } good[] = {{"#1F6600", 0x1f6600},
                {"#0f8", 0x00ff88},
                {"#11223380", 0x112233},
                {"rgb(1 2 3)", 0x010203},
                {"RGBA(300, 0%, 100%, .5)", 0xff00ff},
                {"GoldenRod", 0xdaa520}};
    static const char *const bad[] = {
        "", "#12", "#12345g", "url(#g)", "rgb(1,2)", "red\"/><script>", "daa520"};
    Colour colour;
    for (size_t i = 0; i < COUNT_OF(good); i++)
        ck_assert(css_colour(str_of(good[i].text), &colour) && colour == good[i].colour);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ck_assert(!css_colour(str_of(bad[i]), &colour));
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_test(tests, ticks_stay_inside_and_apart);
    tcase_add_test(tests, durations_take_a_fitting_unit);
    tcase_add_test(tests, other_names_get_stable_distinct_colours);
    tcase_add_test(tests, css_colours_are_read_or_refused);
    return "svgtrace drawing";
}
