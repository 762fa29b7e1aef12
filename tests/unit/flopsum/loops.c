#include "tools/flopsum/loops/loops.h"
#include "tools/flopsum/subject.h"

#include "tests/unit/suite.h"

#include <sys/mman.h>

enum { PARTS = 4, MOST_LOOPS = 300 };

/* Appends the summary of `table` as CSV. */
static void summarise(Str table, const char *by, Buf *out)
{
    Request *request = allocate_lasting(1, sizeof *request);
    *request = (Request){.common = {.top = -1, .format = "csv"}, .by = by};
    request->shaping = request->common;
    Gathering gathering = {.request = request};
    Input input;
    ck_assert(input_open_memory(&input, "test", table));
    struct Tally *tally = gather_input(&gathering, &input);
    ck_assert_ptr_nonnull(tally);
    input_close(&input);

    Buf path = {0};
    Str printed;
    const int file = memfd_create("summary", 0);
    buf_printf(&path, "/proc/self/fd/%d", file);
    Output *output = output_open(buf_text(&path));
    gathering_answer(&gathering, tally, NULL, output);
    output_close(output);
    ck_assert(input_open(&input, path.p) && input_all(&input, LINE_LIMIT, &printed));
    buf_add(out, printed);
    input_close(&input);
    buf_free(&path);
    tally_free(&gathering, tally);
    gathering_free(&gathering);
}

/* A cell of hundredths from `least` on, which is missing now and then. */
static void add_figure(Buf *row, uint64_t *seed, uint64_t least, uint64_t span)
{
    buf_char(row, ',');
    if (seeded_below(seed, 8))
        buf_put(row, figure_scaled(least + seeded_below(seed, span), 2).text);
}

static void add_loop(Buf *row, uint64_t *seed)
{
    buf_printf(row, "run_%d,f%d%s,file%d", (int)seeded_below(seed, 2), (int)seeded_below(seed, 9),
               seeded_below(seed, 2) ? "._omp_fn.1" : "", (int)seeded_below(seed, 3));
    add_figure(row, seed, 0, 200);
    add_figure(row, seed, 0, 10000);
    add_figure(row, seed, 0, 10000);
    for (size_t i = 0; i < REMEDY_COUNT; i++)
        add_figure(row, seed, 90, 800);
    buf_printf(row, ",%d\n", (int)seeded_below(seed, 1000000));
}

/* The mean vectorisation ratio is printed rounded, so it alone may differ, in its last digit. */
static void assert_same_summary(Str a, Str b)
{
    enum { VEC_RATIO_COLUMN = 6 };
    while (a.n || b.n) {
        Str left = str_line(&a), right = str_line(&b);
        for (size_t column = 0; left.n || right.n; column++) {
            const Str x = str_cut(&left, ','), y = str_cut(&right, ',');
            double p, q;
            if (column == VEC_RATIO_COLUMN && parse_double(x, &p) && parse_double(y, &q))
                ck_assert_double_eq_tol(p, q, 0.00011);
            else
                ck_assert_msg(str_equal(x, y), "%.*s is not %.*s", STR_ARG(x), STR_ARG(y));
        }
    }
}

START_TEST(summary_of_summaries_is_the_summary_of_everything)
{
    static const char header[] = "run,function,file,coverage_pct,time_s,vec_ratio_pct,"
                                 "speedup_no_scalar_int,speedup_fp_vec,speedup_full_vec,"
                                 "speedup_balance,flops\n";
    uint64_t seed = 100 + (uint64_t)_i;
    Buf whole = {0}, partials = {0}, direct = {0}, merged = {0};
    buf_put(&whole, header);
    for (size_t i = 0; i < PARTS; i++) {
        Buf part = {0};
        buf_put(&part, header);
        for (uint64_t loops = seeded_below(&seed, MOST_LOOPS / PARTS); loops; loops--)
            add_loop(&part, &seed);
        buf_add(&whole, str_from(buf_str(&part), strlen(header)));
        summarise(buf_str(&part), i % 2 ? "function" : "file,function", &partials);
        buf_free(&part);
    }
    summarise(buf_str(&whole), NULL, &direct);
    summarise(buf_str(&partials), NULL, &merged);
    ck_assert_uint_gt(direct.n, 1000);
    assert_same_summary(buf_str(&direct), buf_str(&merged));
    buf_free(&whole);
    buf_free(&partials);
    buf_free(&direct);
    buf_free(&merged);
}

static int largest_first(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

START_TEST(loops_for_most_of_a_gain_agree_with_sorting)
{
    uint64_t seed = 200 + (uint64_t)_i;
    const size_t count = 1 + seeded_below(&seed, MOST_LOOPS);
    double savings[MOST_LOOPS], total = 0;
    RunDetail detail = {0};
    for (size_t i = 0; i < count; i++) {
        total += savings[i] = (double)(1 + seeded_below(&seed, _i % 2 ? 3 : 1000)) / 4096;
        detail_add_savings(&detail, &(HotLoop){.coverage_pct = 0.25, .saved_pct = {savings[i]}});
    }
    qsort(savings, count, sizeof *savings, largest_first);
    size_t expected = 0;
    for (double sum = 0; gain_app_speedup(sum) - 1 < 0.8 * (gain_app_speedup(total) - 1);)
        sum += savings[expected++];
    ck_assert_uint_eq(detail_loops_for_most(&detail, 0, total), expected);
    detail_free(&detail);
}

const char *add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, summary_of_summaries_is_the_summary_of_everything, 0, 20);
    tcase_add_loop_test(tests, loops_for_most_of_a_gain_agree_with_sorting, 0, 20);
    return "loops";
}
