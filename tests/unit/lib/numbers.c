#include "lib/base/spelling.h"
#include "tests/unit/suite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static Decimal decimal_of(const char *text)
{
    Decimal value = {0};
    ck_assert_msg(decimal_parse(str_of(text), &value), "%s is a number", text);
    return value;
}

#define assert_figure(figure, expected)             \
    do {                                            \
        const Figure got = (figure);                \
        ck_assert_str_eq(got.text, expected);       \
        ck_assert_uint_eq(got.n, strlen(expected)); \
    } while (0)

START_TEST(parsing_agrees_with_strtod)
{
    uint64_t seed = 1;
    for (int i = 0; i < 50000; i++) {
        char text[64];
        const double value = ldexp((double)seeded_below(&seed, 1ULL << 53) - 4e15,
                                   (int)seeded_below(&seed, 200) - 150);
        snprintf(text, sizeof text, i % 2 ? "%.*g" : "%.*f", (int)seeded_below(&seed, 18) + 1,
                 value);
        ck_assert_msg(decimal_double(decimal_of(text)) == strtod(text, NULL), "%s", text);
    }
}
END_TEST

START_TEST(text_is_not_a_number)
{
    static const char *const texts[] = {"",    "-",   ".",  "1e",    "1e+", "e5",  "1.2.3", "0x10",
                                        "nan", "inf", "1 ", "1e999", "--1", "1,5", "1e-+2"};
    Decimal value;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        ck_assert_msg(!decimal_parse(str_of(texts[i]), &value), "%s", texts[i]);
}
END_TEST

START_TEST(scaling_is_exact_past_a_double)
{
    Wide value;
    ck_assert(decimal_scale(decimal_of("1700000000000000.123"), 3, &value));
    assert_figure(figure_count(value), "1700000000000000123");
    ck_assert(decimal_scale(decimal_of("-0.0015"), 3, &value));
    assert_figure(figure_count(value), "-2");
    ck_assert(!decimal_scale(decimal_of("1e28"), 3, &value));
    ck_assert(decimal_whole(decimal_of("123456789012345678901234567890"), &value));
    assert_figure(figure_count(value), "123456789012345678901234567890");
    ck_assert(!decimal_whole(decimal_of("1.5"), &value));
    ck_assert(!decimal_whole(decimal_of("1234567890123456789012345678901234567890"), &value));
    int64_t small;
    ck_assert(parse_int64(STR("9223372036854775807"), &small) && small == INT64_MAX);
    ck_assert(!parse_int64(STR("9223372036854775808"), &small));
}
END_TEST

START_TEST(comparing_is_exact)
{
    ck_assert_int_eq(decimal_compare(decimal_of("1.50"), decimal_of("15e-1")), 0);
    ck_assert_int_eq(
        decimal_compare(decimal_of("9007199254740993"), decimal_of("9007199254740992")), 1);
    ck_assert_int_eq(decimal_compare(decimal_of("-1e200"), decimal_of("1e-200")), -1);
    ck_assert_int_eq(decimal_compare(decimal_of("1e-200"), decimal_of("0")), 1);
}
END_TEST

START_TEST(figures_print)
{
    assert_figure(figure_scaled(-1500, 3), "-1.5");
    assert_figure(figure_scaled(5, 9), "0.000000005");
    assert_figure(figure_scaled(0, 9), "0");
    assert_figure(figure_decimal(decimal_of("1.50"), 3), "1500");
    assert_figure(figure_decimal(decimal_of("258.160"), -3), "0.258160");
    assert_figure(figure_decimal(decimal_of("1e40"), 0), "1e40");
    assert_figure(figure_places(1.04974, 4), "1.0497");
    assert_figure(figure_places(-0.001, 2), "0.00");
    assert_figure(figure_places(NAN, 2), "");
    assert_figure(figure_significant(386.6836, 5), "386.68");
    assert_figure(figure_significant(1234567.8, 3), "1234568");
    assert_figure(figure_significant(0.00123456, 3), "0.00123");
    assert_figure(figure_significant(INFINITY, 3), "");
    assert_figure(figure_grouped(figure_scaled(-64601292805, 1)), "-6,460,129,280.5");
}
END_TEST

START_TEST(spellings_give_the_same_digits)
{
    static const char *const cases[][2] = {
        {"12,5", "12.5"},        {"0,123", "0.123"},       {"1.234,50", "1234.50"},
        {"1,234.50", "1234.50"}, {"1 234 567", "1234567"}, {"1\u202f234,5", "1234.5"},
        {"1'234.5", "1234.5"},   {"1.234.567", "1234567"}, {"36,91 %", "36.91"},
        {"\u22122,5", "-2.5"},   {"1,5E+06", "1.5E+06"},   {"1234,567", "1234.567"}};
    const Marks unsettled = {READS_AMBIGUOUS, READS_AMBIGUOUS};
    Figure plain;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_int_eq(number_respell(str_of(cases[i][0]), unsettled, &plain), SPELT_NUMBER);
        assert_figure(plain, cases[i][1]);
    }
    ck_assert_int_eq(number_respell(STR("1,234"), unsettled, &plain), SPELT_AMBIGUOUS);
    ck_assert_int_eq(number_respell(STR("1.234"), unsettled, &plain), SPELT_AMBIGUOUS);
    ck_assert_int_eq(number_respell(STR("1,2,3"), unsettled, &plain), SPELT_TEXT);
    ck_assert_int_eq(number_respell(STR("12 34"), unsettled, &plain), SPELT_TEXT);
    ck_assert_int_eq(number_respell(STR("N/A"), unsettled, &plain), SPELT_MISSING);
    const Marks german = {READS_THOUSANDS, READS_DECIMAL};
    number_respell(STR("1.234"), german, &plain);
    assert_figure(plain, "1234");
    number_respell(STR("1,234"), german, &plain);
    assert_figure(plain, "1.234");
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_test(tests, parsing_agrees_with_strtod);
    tcase_add_test(tests, text_is_not_a_number);
    tcase_add_test(tests, scaling_is_exact_past_a_double);
    tcase_add_test(tests, comparing_is_exact);
    tcase_add_test(tests, figures_print);
    tcase_add_test(tests, spellings_give_the_same_digits);
    return "numbers";
}
