#include "lib/base/escape.h"
#include "lib/base/intern.h"
#include "lib/csv/columns.h"
#include "tests/unit/suite.h"

static void assert_becomes(void (*convert)(Buf *, Str), const char *text, const char *expected)
{
    Buf out = {0};
    convert(&out, str_of(text));
    ck_assert_str_eq(buf_text(&out), expected);
    buf_free(&out);
}

START_TEST(text_stays_text)
{
    assert_becomes(escape_xml, "<a href=\"x\">&']]>",
                   "&lt;a href=&quot;x&quot;&gt;&amp;&#39;]]&gt;");
    assert_becomes(escape_xml, "é\xff\x01\xed\xa0\x80𝛑", "é�����𝛑");
    assert_becomes(escape_json, "\"\\\n</script>", "\\\"\\\\\\u000a\\u003c/script\\u003e");
    assert_becomes(escape_markdown, "a_b _c_ |[x](y)<b>\n", "a_b \\_c\\_ \\|\\[x\\](y)&lt;b\\> ");
    assert_becomes(escape_terminal, "\033[31m\xc2\x9b日本", "\\x1b[31m\\x9b日本");
}
END_TEST

START_TEST(titles_become_snake_case)
{
    assert_becomes(snake_case, "Time w.r.t. Wall (s)", "time_w_r_t_wall_s");
    assert_becomes(snake_case, "transA", "trans_a");
    assert_becomes(snake_case, " Coverage (%) ", "coverage_pct");
    assert_becomes(snake_case, "Время, с", "Время_с");
}
END_TEST

START_TEST(names_are_in_natural_order)
{
    static const char *const ordered[] = {"", "CPU 02", "CPU 2", "CPU 10", "CPU 10 a", "GPU"};
    for (size_t i = 0; i < COUNT_OF(ordered); i++) {
        for (size_t j = 0; j < COUNT_OF(ordered); j++) {
            const int order = str_compare_natural(str_of(ordered[i]), str_of(ordered[j]));
            ck_assert_int_eq((order > 0) - (order < 0), (i > j) - (i < j));
        }
    }
}
END_TEST

START_TEST(extra_holds_any_value)
{
    Buf extra = {0}, scratch = {0};
    extra_add(&extra, STR("first"), STR("a;b=c\\"));
    extra_add(&extra, STR("second"), STR("2"));
    ck_assert_str_eq(buf_text(&extra), "first=a\\;b\\=c\\\\;second=2");
    Str value;
    ck_assert(extra_find(buf_str(&extra), STR("first"), &scratch, &value) &&
              str_is(value, "a;b=c\\"));
    ck_assert(extra_find(buf_str(&extra), STR("second"), &scratch, &value) && str_is(value, "2"));
    ck_assert(!extra_find(buf_str(&extra), STR("b"), &scratch, &value));
    buf_free(&extra);
    buf_free(&scratch);
}
END_TEST

START_TEST(interned_keys_keep_their_numbers)
{
    Interner interner = {0};
    Buf key = {0};
    for (uint32_t i = 0; i < 20000; i++) {
        const uint32_t id = i % 10000;
        key.n = 0;
        buf_printf(&key, "%*u", (int)(id % 40), id);
        ck_assert(intern(&interner, buf_str(&key)) == id);
    }
    ck_assert_uint_eq(intern_find(&interner, STR("absent")), NOT_INTERNED);
    buf_free(&key);
    interner_free(&interner);
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_test(tests, text_stays_text);
    tcase_add_test(tests, titles_become_snake_case);
    tcase_add_test(tests, names_are_in_natural_order);
    tcase_add_test(tests, extra_holds_any_value);
    tcase_add_test(tests, interned_keys_keep_their_numbers);
    return "text";
}
