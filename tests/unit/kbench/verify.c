/* The checks pass a right result and catch one wrong element, by the reference and by probing. */
#include "tests/unit/suite.h"
#include "tools/kbench/operands.h"

#include <math.h>
#include <stdlib.h>

static Case seeded_case(const Benchmark *benchmark, uint64_t *seed)
{
    static const Values no_lists[PARAMETERS];
    Case base = case_blank(benchmark);
    for (ParameterId id = P_TYPE; id <= P_TRANS_B; id++)
        base.value[id] = (double)seeded_below(seed, 2);
    for (ParameterId id = P_M; id <= P_BATCH; id++)
        base.value[id] = (double)(1 + seeded_below(seed, 90));
    base.value[P_GRID] = (double)(1 + seeded_below(seed, 9));
    base.value[P_BETA] = 0.5;
    base.value[P_THREADS] = 1;
    Cases cases = {0};
    ck_assert(cases_sweep(&cases, &base, no_lists));
    base = cases.each[0];
    free(cases.each);
    return base;
}

static void spoil(const Operands *operands, double by)
{
    const size_t last = operands->elements[operands->of->benchmark->output] - 1;
    if (case_precision(operands->of) == F32)
        ((float *)operands_output(operands))[last] += (float)by;
    else
        ((double *)operands_output(operands))[last] += by;
}

static void check_case(const Case *c, bool probes)
{
    Operands operands;
    Verifier verifier;
    operands_make(&operands, c);
    ck_assert(verifier_make(&verifier, &operands, probes));
    const Kernel *kernel = kernel_prepare(target_find(""), &operands.call);
    ck_assert_double_gt(verifier_error(&verifier), verifier.tolerance); /* nothing has run yet */
    kernel->run(&operands.call);
    ck_assert_double_le(verifier_error(&verifier), verifier.tolerance);
    spoil(&operands, case_precision(c) == F32 ? 0.1 : 1e-9);
    ck_assert_double_gt(verifier_error(&verifier), verifier.tolerance);
    spoil(&operands, NAN);
    ck_assert(isinf(verifier_error(&verifier)));
    pool_free(&operands.pool);
}

START_TEST(one_wrong_element_is_caught)
{
    uint64_t seed = (uint64_t)_i + 1;
    for (const Benchmark *benchmark = benchmarks; !(benchmark->traits & PEAK); benchmark++) {
        const Case c = seeded_case(benchmark, &seed);
        check_case(&c, false);
        if (benchmark->kernel == GEMM || benchmark->kernel == POTRF || benchmark->kernel == SMM)
            check_case(&c, true);
    }
}
END_TEST

/* With caches of a few lines, every operand streams from memory and every matrix is scattered. */
static void check_every_way(const Case *c)
{
    for (const Target *target = targets; target->name; target++) {
        Operands operands;
        Verifier verifier;
        operands_make(&operands, c);
        operands.call.caches = (Caches){1024, 9000, 0};
        ck_assert(verifier_make(&verifier, &operands, false));
        const Kernel *kernel = target->runs_here() ? kernel_prepare(target, &operands.call) : NULL;
        for (operands.call.way = 0;
             kernel && operands.call.way < operands.call.ways + !operands.call.ways;
             operands.call.way++) {
            operands_fill(&operands, c->benchmark->output, operands_output(&operands), 1);
            kernel->run(&operands.call);
            ck_assert_double_le(verifier_error(&verifier), verifier.tolerance);
        }
        pool_free(&operands.pool);
    }
}

/* Over 65,536 columns, so that the scattered format has two segments. */
static const Matrix *scattered_matrix(uint64_t *seed)
{
    enum { ROWS = 70001, MOST = 6 };
    static int32_t start[ROWS + 1], column[ROWS * MOST];
    static const Matrix matrix = {.csr = {ROWS, ROWS, start, column, NULL}, .pattern = true};
    for (int32_t row = 0, e = 0; row < ROWS; start[++row] = e) {
        const int32_t near = row - 1 - (int32_t)seeded_below(seed, 600),
                      far = (int32_t)seeded_below(seed, ROWS);
        const int32_t drawn[MOST] = {far / 2, near, far < row ? far : 0,
                                     row,     far,  (ROWS + far) / 2};
        for (int i = 0, last = -1; i < MOST; i++)
            if (drawn[i] > last && (i >= 3 || drawn[i] < row))
                last = column[e++] = drawn[i];
    }
    return &matrix;
}

START_TEST(every_way_of_a_trial_is_right)
{
    uint64_t seed = (uint64_t)_i + 1;
    for (const Benchmark *benchmark = benchmarks; !(benchmark->traits & PEAK); benchmark++) {
        Case c = seeded_case(benchmark, &seed);
        c.value[P_THREADS] = 1 + _i % 3;
        if (benchmark->traits & SPARSE) {
            c.matrix = scattered_matrix(&seed);
            c.value[P_M] = c.value[P_N] = (double)c.matrix->csr.rows;
        } else if (benchmark->kernel <= SET) {
            c.value[P_N] += 5000;
        }
        check_every_way(&c);
    }
}
END_TEST

/* Finite-element codes fix a boundary value with a diagonal of 1e30. */
START_TEST(a_large_row_hides_no_other)
{
    static const Values no_lists[PARAMETERS];
    int32_t start[] = {0, 1, 2}, column[] = {0, 1};
    double value[] = {1e30, 2};
    const Matrix matrix = {.csr = {2, 2, start, column, value}};
    const Benchmark *benchmark = benchmarks;
    while (benchmark->kernel != SPMV)
        benchmark++;
    Case base = case_blank(benchmark);
    base.matrix = &matrix;
    base.value[P_THREADS] = 1;
    Cases cases = {0};
    ck_assert(cases_sweep(&cases, &base, no_lists));
    check_case(cases.each, false);
    free(cases.each);
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, one_wrong_element_is_caught, 0, 8);
    tcase_add_loop_test(tests, every_way_of_a_trial_is_right, 0, 6);
    tcase_add_test(tests, a_large_row_hides_no_other);
    return "verify";
}
