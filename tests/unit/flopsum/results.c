#include "tools/flopsum/results/repeats.h"
#include "tools/flopsum/subject.h"

#include "tests/unit/suite.h"

#include <stdio.h>
#include <unistd.h>

/* The p-values are those of SciPy 1.17's mannwhitneyu. */
START_TEST(mann_whitney_agrees_with_scipy)
{
    static const struct {
        size_t a_count, b_count;
        double a[12], b[12], p;
    } cases[] = {
        {3, 3, {1, 2, 3}, {4, 5, 6}, 0.1},
        {2, 2, {1, 4}, {2, 3}, 1},
        {5, 6, {1.1, 2.2, 3.3, 4.4, 9}, {3.5, 5, 6, 7, 8, 10}, 0.12554112554112554},
        {5, 6, {1, 2, 2, 3, 5}, {2, 3, 3, 6, 7, 7}, 0.1130499788563229},
        {12,
         10,
         {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12},
         {4.5, 5.5, 6.5, 7.5, 8.5, 9.5, 10.5, 11.5, 12.5, 13.5},
         0.12125097588073802},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const size_t a = cases[i].a_count, b = cases[i].b_count;
        ck_assert_double_eq_tol(mann_whitney(cases[i].a, a, cases[i].b, b), cases[i].p, 1e-12);
        ck_assert_double_eq_tol(mann_whitney(cases[i].b, b, cases[i].a, a), cases[i].p, 1e-12);
    }
    double many[25];
    for (size_t i = 0; i < COUNT_OF(many); i++)
        many[i] = 3.5 + (double)i;
    ck_assert_double_eq_tol(mann_whitney((double[]){2, 7, 30}, 3, many, COUNT_OF(many)),
                            0.572039072039072, 1e-12);
}
END_TEST

/* Appends the summary of `table` as CSV. */
static void summarise(Str table, const char *by, Buf *out)
{
    Request request = {.common = {.top = -1, .format = "csv"}, .by = by};
    request.shaping = request.common;
    Gathering gathering = {.request = &request};
    Input input;
    ck_assert(input_open_memory(&input, "test", table));
    Tally *tally = gather_input(&gathering, &input);
    ck_assert_ptr_nonnull(tally);
    input_close(&input);

    int ends[2];
    char path[32];
    ck_assert_int_eq(pipe(ends), 0);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
    Output *output = output_open(path);
    gathering_answer(&gathering, tally, NULL, output);
    output_close(output);
    close(ends[1]);
    for (ssize_t got; (got = read(ends[0], buf_room(out, 4096), 4096)) > 0;)
        out->n += (size_t)got;
    close(ends[0]);
    tally_free(&gathering, tally);
    gathering_free(&gathering);
}

/* Some rows have no model, no bytes, no time, calls, a misprint or a failure. */
static void add_result(Buf *row, uint64_t *seed)
{
    static const char *const functions[] = {"gemm", "syr2", "axpy", "potrf", "mystery"};
    static const char *const statuses[] = {"ok", "ok", "ok", "ok", "", "failed", "aggregate"};
    const int n = 1 + (int)seeded_below(seed, 50000);
    buf_printf(row, "hipblas,%s,%s,%d,%d,%d,", functions[seeded_below(seed, COUNT_OF(functions))],
               seeded_below(seed, 2) ? "f32_r" : "f64_c", n, n, n);
    buf_put(row, seeded_below(seed, 5) ? "," : "7,");
    if (seeded_below(seed, 5))
        buf_put(row, figure_scaled(seeded_below(seed, 100000000), (int)seeded_below(seed, 7)).text);
    buf_printf(row, ",%s,%s\n", seeded_below(seed, 9) ? "" : "1.5",
               statuses[seeded_below(seed, COUNT_OF(statuses))]);
}

START_TEST(summaries_of_parts_sum_to_the_whole)
{
    enum { PARTS = 4 };
    static const char header[] = "producer,function,type,m,n,k,calls,time_us,gflops,status\n";
    uint64_t seed = (uint64_t)_i + 1;
    Buf whole = {0}, parts[PARTS] = {{0}}, partial = {0}, direct = {0}, merged = {0};
    buf_put(&whole, header);
    for (size_t i = 0; i < PARTS; i++)
        buf_put(&parts[i], header);
    for (uint64_t rows = seeded_below(&seed, 200); rows; rows--) {
        const size_t start = whole.n;
        add_result(&whole, &seed);
        buf_add(&parts[seeded_below(&seed, PARTS)], str_from(buf_str(&whole), start));
    }
    for (size_t i = 0; i < PARTS; i++) {
        summarise(buf_str(&parts[i]), "function,type", &partial);
        buf_free(&parts[i]);
    }
    summarise(buf_str(&whole), "type", &direct);
    summarise(buf_str(&partial), "type", &merged);
    ck_assert_str_eq(buf_text(&direct), buf_text(&merged));
    buf_free(&whole);
    buf_free(&partial);
    buf_free(&direct);
    buf_free(&merged);
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_test(tests, mann_whitney_agrees_with_scipy);
    tcase_add_loop_test(tests, summaries_of_parts_sum_to_the_whole, 0, 30);
    return "results";
}
