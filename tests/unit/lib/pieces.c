#include "lib/base/units.h"
#include "lib/cli/output_row.h"
#include "lib/csv/binder.h"
#include "lib/io/spool.h"
#include "lib/io/tags.h"
#include "tests/unit/suite.h"

static void assert_text(Str text, const char *expected)
{
    ck_assert_msg(str_is(text, expected), "'%.*s' is not '%s'", STR_ARG(text), expected);
}

static Str attribute(const MarkupTag *tag, const char *name)
{
    Str value;
    tag_attribute(tag, name, &value);
    return value;
}

START_TEST(tags_honour_quotes_and_comments)
{
    Str rest = STR("<!-- <td> -->x < y<td hidden a = \"1>2\" b='\"' c=3><cut");
    MarkupTag tag;
    ck_assert(tag_next(&rest, QUOTES_ESCAPED, &tag));
    assert_text(tag.inside, "<td>");
    ck_assert(tag_next(&rest, QUOTES_ESCAPED, &tag));
    assert_text(tag.before, "x < y");
    assert_text(attribute(&tag, "a"), "1>2");
    assert_text(attribute(&tag, "b"), "\"");
    assert_text(attribute(&tag, "c"), "3");
    assert_text(attribute(&tag, "d"), "");
    ck_assert(!tag_next(&rest, QUOTES_ESCAPED, &tag));
    assert_text(rest, "<cut");

    rest = STR("<rect title=\"f(\"x\") > 1\" id=\"7\"/>");
    ck_assert(tag_next(&rest, QUOTES_RAW, &tag));
    assert_text(attribute(&tag, "title"), "f(\"x\") > 1");
    assert_text(attribute(&tag, "id"), "7");
}

START_TEST(references_are_decoded_once)
{
    Buf text = {0};
    tag_decode(&text, STR("a&lt;b&amp;lt;\n  &#x25CB;&#65;& &&; &#xD800;&"), true);
    assert_text(buf_str(&text), "a<b&lt; \u25cbA& &&; &#xD800;&");
    buf_free(&text);
}

START_TEST(durations_take_the_unit_that_fits)
{
    ck_assert_str_eq(figure_seconds(0.0412, false).text, "41.2 ms");
    ck_assert_str_eq(figure_seconds(0.00099999, false).text, "1 ms");
    ck_assert_str_eq(figure_seconds(2.5e-6, true).text, "2.5 µs");
    ck_assert_str_eq(figure_seconds(12345, false).text, "12,345 s");
    ck_assert_int_eq(time_unit_named(STR("USec"))->places, 3);
}

START_TEST(a_spool_gives_back_any_piece)
{
    enum { PIECES = 3000, SIZE = 3001 };
    Spool *spool = allocate_lasting(1, sizeof *spool);
    char piece[SIZE];
    for (size_t i = 0; i < PIECES; i++)
        ck_assert_uint_eq(spool_append(spool, (Str){memset(piece, (int)i, SIZE), SIZE}), i * SIZE);
    for (size_t step = 0, i = PIECES - 1; step < 200; step++, i = (i * 7 + 1) % PIECES)
        ck_assert(str_equal(spool_fetch(spool, i * SIZE, SIZE),
                            (Str){memset(piece, (int)i, SIZE), SIZE}));
    ck_assert_uint_eq(spool_fetch(spool, spool->size - 2, SIZE).n, 2);
}

START_TEST(columns_are_bound_and_the_rest_passed_on)
{
    static const ColumnSpec each[] = {{0, "kernel name", REQUIRED, NULL},
                                      {1, "begin", TIMED, NULL},
                                      {PASSED_ON, "type", OPTIONAL, "kernel_type"}};
    static const Str standard[] = {STR_INIT("name"), STR_INIT("start_ns")};
    static const Str names[] = {STR_INIT("name"), STR_INIT("kernel"), STR_INIT("begin_ms"),
                                STR_INIT("type")};
    const ColumnSpecs specs = COLUMN_SPECS(each);
    ck_assert_uint_eq(columns_found(specs, NAMES(names)), 3);
    ck_assert_uint_eq(columns_found(specs, (Names){names + 2, 2}), 0);

    Arena *memory = allocate_lasting(1, sizeof *memory);
    OutputColumns *columns = allocate_lasting(1, sizeof *columns);
    BoundField fields[2];
    output_columns_start(columns, NAMES(standard));
    output_columns_pass(columns, columns_bind(specs, NAMES(names), fields, 2, memory), memory);
    ck_assert_int_eq(fields[0].column, 1);
    ck_assert_int_eq(fields[1].places, 6);
    const Names fixed = output_columns_fix(columns, true);
    ck_assert_uint_eq(fixed.count, 5);
    assert_text(fixed.name[2], "name_1");
    assert_text(fixed.name[3], "kernel_type");

    OutputRow *row = allocate_lasting(1, sizeof *row);
    output_row_start(row, columns, 0);
    output_row_put(row, output_columns_slot(columns, STR("late")), STR("late"), STR("a;b"));
    output_row_pairs(row, STR("kernel_type=x;name=y"));
    const Str *cells = output_row_finish(row);
    assert_text(cells[3], "x");
    assert_text(cells[4], "late=a\\;b;name=y");
}

const char *add_tests(TCase *tests)
{
    tcase_add_test(tests, tags_honour_quotes_and_comments);
    tcase_add_test(tests, references_are_decoded_once);
    tcase_add_test(tests, durations_take_the_unit_that_fits);
    tcase_add_test(tests, a_spool_gives_back_any_piece);
    tcase_add_test(tests, columns_are_bound_and_the_rest_passed_on);
    return "shared pieces";
}
