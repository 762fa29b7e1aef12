#include "lib/io/json.h"
#include "tests/unit/suite.h"

#include <stdlib.h>

/* Appends a string that is full of what could mislead the framing, and what it stands for. */
static void add_string(Buf *json, Buf *meaning, uint64_t *seed)
{
    static const char *const pieces[][2] = {{"\\\\", "\\"},
                                            {"\\\"", "\""},
                                            {"}", "}"},
                                            {"]", "]"},
                                            {"{", "{"},
                                            {",", ","},
                                            {"word ", "word "},
                                            {"\\n", "\n"},
                                            {"\\u00e9", "é"},
                                            {"\\ud83d\\ude00", "\xf0\x9f\x98\x80"},
                                            {"\\ud83d ", "\xef\xbf\xbd "}};
    buf_char(json, '"');
    for (uint64_t left = seeded_below(seed, 60); left; left--) {
        const uint64_t piece = seeded_below(seed, seeded_below(seed, 2) ? 2 : COUNT_OF(pieces));
        buf_put(json, pieces[piece][0]);
        buf_put(meaning, pieces[piece][1]);
    }
    buf_char(json, '"');
}

static void check_object(JsonCursor *cursor, Str name, Str inner)
{
    Buf scratch = {0};
    Str key;
    JsonValue value;
    ck_assert(json_object(cursor));
    ck_assert(json_member(cursor, &key, &value) && str_is(key, "args"));
    ck_assert(str_equal(json_text(json_find(value, "name"), &scratch), inner));
    ck_assert(json_member(cursor, &key, &value) && str_is(key, "name"));
    ck_assert(str_equal(json_text(value, &scratch), name));
    ck_assert(json_member(cursor, &key, &value) && str_is(value.text, "-1.5e3"));
    ck_assert(!json_member(cursor, &key, &value) && !cursor->bad);
    buf_free(&scratch);
}

START_TEST(objects_are_found_at_any_alignment_and_any_cut)
{
    uint64_t seed = 1;
    Buf json = {0}, name = {0}, inner = {0};
    JsonEnds ends = {0};
    for (size_t round = 0; round < 200; round++) {
        json.n = name.n = inner.n = 0;
        buf_repeat(&json, ' ', round % SCAN_WIDTH);
        buf_put(&json, "{\"args\": {\"list\": [[], {\"name\": 1}], \"name\": ");
        add_string(&json, &inner, &seed);
        buf_put(&json, "},\n\"name\" : ");
        add_string(&json, &name, &seed);
        buf_put(&json, ",\"ts\":-1.5e3}");
        const size_t size = json.n;
        buf_put(&json, " ]");
        size_t wrong = 0;
        for (size_t cut = 0; cut <= json.n; cut++) {
            const JsonFrame frame = json_frame((Str){json.p, cut}, &ends);
            wrong += frame.fault || frame.stop != (cut == json.n ? cut : 0) ||
                     (cut < json.n && frame.whole != (cut >= size ? size : 0));
        }
        ck_assert_uint_eq(wrong, 0);
        JsonCursor cursor = {.at = json.p, .end = json.p + size, .base = json.p, .ends = ends.each};
        check_object(&cursor, buf_str(&name), buf_str(&inner));
    }
    free(ends.each);
    buf_free(&json);
    buf_free(&name);
    buf_free(&inner);
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_test(tests, objects_are_found_at_any_alignment_and_any_cut);
    return "svgtrace JSON";
}
