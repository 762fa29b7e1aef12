/* Small cases worked out on paper. They anchor the reference, which checks everything larger. */
#include "kernels/team.h"
#include "tests/unit/suite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 40 };

typedef struct {
    KernelId kernel;
    int output; /* among a, b, c, x and y */
    Call call;
    double operand[5][MOST], expected[MOST];
} Example;

enum { A, B, C, X, Y };

/* Rows (2 1 0), (1 4 1) and (0 1 2). */
static const Csr small = {3, 3, (int32_t[]){0, 2, 5, 7}, (int32_t[]){0, 1, 0, 1, 2, 1, 2},
                          (double[]){2, 1, 1, 4, 1, 1, 2}};
static const StackEntry stack[] = {{0, 1, 0}, {1, 0, 0}, {1, 1, 1}};

static const Example examples[] = {
    {AXPY,
     Y,
     {.n = 2, .alpha = 2, .incx = -1, .incy = 2},
     {[X] = {1, 2}, {10, 7, 20}},
     {14, 7, 22}},
    {DOT, C, {.n = 3, .incx = 1, .incy = -1}, {[X] = {1, 2, 3}, {4, 5, 6}}, {28}},
    {SCAL, X, {.n = 2, .alpha = 3, .incx = 2}, {[X] = {1, 7, 2}}, {3, 7, 6}},
    {COPY, Y, {.n = 3, .incx = 1, .incy = -1}, {[X] = {1, 2, 3}}, {3, 2, 1}},
    {SET, X, {.n = 2, .alpha = 5, .incx = 1}, {[X] = {NAN, NAN, 7}}, {5, 5, 7}},
    /* With beta 0, the old output is not read. */
    {GEMV,
     Y,
     {.m = 2, .n = 3, .lda = 2, .alpha = 1, .incx = 1, .incy = 1},
     {{1, 2, 3, 4, 5, 6}, [X] = {1, 10, 100}, {NAN, NAN}},
     {531, 642}},
    {GEMV,
     Y,
     {.m = 2, .n = 3, .lda = 2, .alpha = 1, .beta = 2, .incx = 1, .incy = 1, .trans_a = true},
     {{1, 2, 3, 4, 5, 6}, [X] = {1, 10}, {1, 2, 3}},
     {23, 47, 71}},
    {SYR2,
     A,
     {.n = 2, .lda = 2, .alpha = 1, .incx = 1, .incy = 1},
     {{0, 0, 7, 0}, [X] = {1, 2}, {3, 4}},
     {6, 10, 7, 16}},
    {SYR2,
     A,
     {.n = 2, .lda = 2, .alpha = 2, .incx = -1, .incy = 1, .upper = true},
     {{0, 7, 0, 0}, [X] = {2, 1}, {3, 4}},
     {12, 7, 20, 32}},
    {GEMM,
     C,
     {.m = 2, .n = 2, .k = 2, .lda = 2, .ldb = 2, .ldc = 2, .alpha = 1, .trans_b = true},
     {{1, 2, 3, 4}, {5, 6, 7, 8}, {NAN, NAN, NAN, NAN}},
     {26, 38, 30, 44}},
    {POTRF, A, {.n = 2, .lda = 2}, {{4, 6, 7, 25}}, {2, 3, 7, 4}},
    {POTRF, A, {.n = 2, .lda = 2, .upper = true}, {{4, 7, 6, 25}}, {2, 7, 3, 4}},
    {SMM,
     C,
     {.m = 1, .n = 1, .k = 2, .stack = stack, .batch = 3},
     {{1, 2, 3, 4}, {5, 6, 7, 8}, {100, 200}},
     {162, 253}},
    {SPMV, Y, {.alpha = 2, .matrix = &small}, {[X] = {1, 2, 3}, {NAN, NAN, NAN}}, {8, 24, 16}},
    {RELAX, X, {.alpha = 1, .matrix = &small}, {[X] = {1, 1, 1}, {5, 11, 8}}, {2, 2, 3}},
};

static void check_example(const Example *example, const Target *target)
{
    Pool pool = {0};
    Call call = example->call;
    void **slots[] = {&call.a, &call.b, &call.c, &call.x, &call.y};
    call.kernel = example->kernel;
    call.precision = F64;
    call.threads = call.threads ? call.threads : 1;
    call.batch = call.batch ? call.batch : 1;
    call.caches = (Caches){32 << 10, 1 << 20, 0};
    call.pool = &pool;
    for (int i = A; i <= Y; i++)
        *slots[i] = memcpy(pool_take(&pool, sizeof *example->operand), example->operand[i],
                           sizeof *example->operand);
    if (call.kernel == SCAL || call.kernel == SET)
        call.y = NULL;
    kernel_prepare(target, &call)->run(&call);
    for (size_t i = 0; i < MOST; i++)
        ck_assert_double_eq_tol(((double *)*slots[example->output])[i], example->expected[i],
                                1e-13);
    pool_free(&pool);
}

static void check_everywhere(const Example *example)
{
    check_example(example, &reference);
    for (const Target *target = targets; target->name; target++)
        if (target->runs_here())
            check_example(example, target);
}

START_TEST(every_build_gives_the_worked_answer)
{
    check_everywhere(&examples[_i]);
}
END_TEST

/* With rows (1 1) on and below the diagonal, the exact sweep from x = y = 1 gives 1, 0, 1, 0 and so
 * on. The second thread's first row sees the old 1 above it, and divides by 2. */
START_TEST(relax_uses_old_values_outside_a_threads_rows)
{
    int32_t start[MOST + 1] = {0}, column[2 * MOST];
    double value[2 * MOST];
    const Csr matrix = {MOST, MOST, start, column, value};
    Example example = {RELAX, X, {.alpha = 1, .matrix = &matrix, .threads = 2}, {{0}}, {0}};
    for (int32_t row = 0, e = 0; row < MOST; start[++row] = e)
        for (int32_t j = row ? row - 1 : 0; j <= row; j++, e++) {
            column[e] = j;
            value[e] = 1;
        }
    ck_assert_uint_eq(csr_part_start(&matrix, 1, 2), 16);
    for (size_t row = 0; row < MOST; row++) {
        example.operand[X][row] = example.operand[Y][row] = 1;
        example.expected[row] = row >= 16 ? 0.5 : row % 2 == 0;
    }
    check_everywhere(&example);
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_build_gives_the_worked_answer, 0,
                        sizeof examples / sizeof *examples);
    tcase_add_test(tests, relax_uses_old_values_outside_a_threads_rows);
    return "kernels";
}
