/* What merging promises: ink follows time, a rare event shows, and size follows pixels. */
#include "tools/svgtrace/timeline/timeline.h"
#include "tests/unit/suite.h"
#undef fail /* Check has a macro of the same name as lib's. */

#include <math.h>

static void add_event(Trace *trace, size_t lane, uint32_t kind, int64_t start, int64_t end)
{
    if (!trace->file_count)
        trace_add_file(trace, "test");
    while (trace->lane_count <= lane) {
        const Figure name = figure_count(trace->lane_count);
        trace_add_lane(trace, figure_str(&name));
    }
    extent_widen(&trace->lanes[lane].extent, start, end);
    lane_add(&trace->lanes[lane], (Event){start, end, kind, 0});
}

static Svg drawn(Trace *trace)
{
    Svg svg = {0};
    ck_assert(timeline_draw(trace, &DEFAULT_SETTINGS, &svg));
    buf_text(&svg.body);
    return svg;
}

/* The total height of the merged columns in one colour. */
static double ink(const Svg *svg, const char *stroke)
{
    const char *at = strstr(svg->body.p, stroke);
    double height = 0;
    ck_assert_ptr_nonnull(at);
    for (at = strstr(at, "d=\"") + 3; *at != '"'; at++)
        height += *at == 'v' ? (double)strtol(at + 1, NULL, 10) : 0;
    return height;
}

START_TEST(ink_follows_time_and_a_rare_event_shows)
{
    enum { BAR_HEIGHT = 24, ROUNDS = 50000 };
    Trace *trace = allocate_lasting(1, sizeof *trace);
    const uint32_t gemm = trace_kind(trace, STR("a"), STR("gemm")),
                   set = trace_kind(trace, STR("b"), STR("set"));
    for (int64_t i = 0; i < ROUNDS; i++) {
        add_event(trace, 0, gemm, 1000 * i, 1000 * i + 550);
        add_event(trace, 0, set, 1000 * i + 600, 1000 * i + 630);
    }
    add_event(trace, 0, trace_kind(trace, STR("needle"), STR("getrf")), 7000900, 7000901);
    Svg svg = drawn(trace);
    const double area = BAR_HEIGHT * strtod(strstr(svg.body.p, "\"width\":") + 8, NULL);
    ck_assert_double_eq_tol(ink(&svg, "stroke=\"#1f6600\"") / area, 0.55, 0.005);
    ck_assert_double_eq_tol(ink(&svg, "stroke=\"#66d9ff\"") / area, 0.03, 0.003);
    ck_assert_double_ge(ink(&svg, "stroke=\"#cc0000\""), BAR_HEIGHT / 3.0);
    ck_assert_ptr_nonnull(strstr(svg.body.p, "\"needle\",\"rank\":2,\"count\":1,"));
    buf_free(&svg.body);
    buf_free(&svg.title);
}
END_TEST

/* Each has few or many classes, and spans that follow each other or pile up. */
START_TEST(a_million_events_on_32_lanes_take_under_2_mb)
{
    static const struct {
        uint64_t kinds, longest;
    } shapes[] = {{5, 90}, {3000, 90}, {50, 20000}};
    uint64_t seed = 7;
    Trace *trace = allocate_lasting(1, sizeof *trace);
    Buf name = {0};
    for (uint64_t i = 0; i < shapes[_i].kinds; i++) {
        name.n = 0;
        buf_printf(&name, "kernel_%0200d", (int)i);
        trace_kind(trace, buf_str(&name), buf_str(&name));
    }
    for (int64_t i = 0; i < 1000000; i++)
        add_event(trace, (size_t)i % 32, (uint32_t)seeded_below(&seed, shapes[_i].kinds),
                  i / 32 * 100, i / 32 * 100 + (int64_t)seeded_below(&seed, shapes[_i].longest));
    Svg svg = drawn(trace);
    ck_assert_uint_lt(svg.body.n, 1990000);
    buf_free(&svg.body);
    buf_free(&svg.title);
    buf_free(&name);
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_test(tests, ink_follows_time_and_a_rare_event_shows);
    tcase_add_loop_test(tests, a_million_events_on_32_lanes_take_under_2_mb, 0, 3);
    return "svgtrace timeline";
}
