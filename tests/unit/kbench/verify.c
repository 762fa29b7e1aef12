/* The checks pass a right result and catch one wrong element, by the reference and by probing. */
#include "tools/kbench/verify.h"
#include "tests/unit/suite.h"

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
    ck_assert_double_gt(verifier_error(&verifier), verifier.tolerance); /* nothing has run yet */
    const Kernel *kernel = &target_find("")->kernels[case_precision(c)][c->benchmark->kernel];
    ck_assert(!kernel->prepare || kernel->prepare(&operands.call));
    kernel->run(&operands.call);
    if (kernel->release)
        kernel->release(&operands.call);
    ck_assert_double_le(verifier_error(&verifier), verifier.tolerance);
    spoil(&operands, case_precision(c) == F32 ? 0.1 : 1e-9);
    ck_assert_double_gt(verifier_error(&verifier), verifier.tolerance);
    spoil(&operands, NAN);
    ck_assert(isinf(verifier_error(&verifier)));
    verifier_free(&verifier);
    operands_free(&operands);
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
    tcase_add_test(tests, a_large_row_hides_no_other);
    return "verify";
}
