#include "lib/tables/work.h"

#include "tests/unit/suite.h"

static const Problem small = {.m = 7, .n = 5, .k = 3, .kl = 2, .ku = 1, .nnz = NO_SIZE, .nrhs = 4};

static Work count(const char *routine, const char *type, Problem problem)
{
    return work_count(routine_find(str_of(routine), problem.nnz != NO_SIZE),
                      type_find(str_of(type)), &problem);
}

/* Worked out apart from the library, from ROCm's formulas and LAPACK Working Note 41. */
static const struct {
    const char *routine;
    int real_flops, complex_flops, bytes;
} expected[] = {
    {"asum", 10, 20, 40},
    {"axpy", 10, 40, 120},
    {"copy", 35, 35, 560},
    {"swap", 5, 5, 160},
    {"dot", 10, 40, 80},
    {"dotc", 10, 45, 80},
    {"iamax", 5, 5, 40},
    {"nrm2", 10, 40, 40},
    {"rot", 30, 100, 160},
    {"scal", 5, 30, 80},
    {"gemv", 84, 322, 360},
    {"gbmv", 47, 198, 128},
    {"ger", 75, 310, 376},
    {"symv", 60, 240, 160},
    {"spmv", 60, 240, 160},
    {"hemv", 60, 240, 240},
    {"sbmv", 56, 224, 152},
    {"hbmv", 56, 224, 192},
    {"syr", 35, 140, 280},
    {"spr", 35, 150, 280},
    {"syr2", 70, 300, 320},
    {"her", 25, 100, 160},
    {"her2", 60, 240, 200},
    {"trmv", 25, 100, 200},
    {"tpmv", 25, 100, 120},
    {"trsv", 25, 100, 160},
    {"tbmv", 23, 92, 192},
    {"tbsv", 23, 92, 152},
    {"gemm", 210, 840, 568},
    {"symm", 490, 1960, 1064},
    {"syrk", 75, 300, 240},
    {"syr2k", 150, 600, 480},
    {"syrkx", 90, 360, 360},
    {"herkx", 75, 300, 360},
    {"trmm", 245, 980, 756},
    {"trsm", 245, 980, 504},
    {"geam", 105, 490, 840},
    {"dgmm", 35, 210, 616},
    {"trtri", 41, 333, 240},
    {"getrf", 125, 550, NO_COUNT},
    {"potrf", 55, 250, NO_COUNT},
    {"geqrf", 350, 1500, NO_COUNT},
    {"getrs", 180, 760, NO_COUNT},
    {"potrs", 200, 880, NO_COUNT},
    {"gesv", 305, 1310, NO_COUNT},
    {"posv", 255, 1130, NO_COUNT},
    {"gels", 870, 3660, NO_COUNT},
    {"getri", 150, 700, NO_COUNT},
    {"potri", 100, 480, NO_COUNT},
    {"gelqf", 365, 1550, NO_COUNT},
    {"ungqr", 251, 1046, NO_COUNT},
    {"unmqr", 375, 1530, NO_COUNT},
    {"gehrd", 374, 1556, NO_COUNT},
    {"sytrd", 221, 962, NO_COUNT},
    {"gebrd", 615, 2630, NO_COUNT},
    {"ormlq", 375, 1530, NO_COUNT},
    {"hesv", 255, 1130, NO_COUNT},
    {"gesv_mixed_gmres", 305, 1310, NO_COUNT},
    {"gemmt", 90, 360, 360},
    {"geam_ex", 210, 840, 568},
};

START_TEST(counts_follow_the_formulas)
{
    const char *routine = expected[_i].routine;
    ck_assert_int_eq((int)count(routine, "d", small).flops, expected[_i].real_flops);
    ck_assert_int_eq((int)count(routine, "c", small).flops, expected[_i].complex_flops);
    ck_assert_int_eq((int)count(routine, "d", small).bytes, expected[_i].bytes);
}
END_TEST

START_TEST(flags_batches_and_entries_count)
{
    Problem problem = small;
    problem.transposed = problem.right = true;
    problem.batch = 10;
    ck_assert_int_eq((int)count("GEMV_strided_batched", "s", problem).flops, 800);
    ck_assert_int_eq((int)count("trsm_batched_ex", "z", problem).flops, 7000);
    ck_assert_int_eq((int)count("potrf", "s", problem).bytes, NO_COUNT);
    problem = (Problem){.m = 5, .n = 5, .nnz = 13};
    ck_assert_int_eq((int)count("spmv", "d", problem).flops, 26);
    ck_assert_int_eq((int)count("spmv", "d", problem).bytes, 13 * 12 + 6 * 4 + 10 * 8);
    ck_assert_int_eq((int)count("trsv", "d", (Problem){.m = 9, .n = NO_SIZE}).flops, 81);
}
END_TEST

START_TEST(affixes_and_narrow_types)
{
    ck_assert_int_eq((int)count("dev-batch-gemm", "d", small).flops, 210);
    ck_assert_int_eq((int)count("getrf_nopiv_mgpu", "d", small).flops, 125);
    ck_assert_int_eq((int)count("geam_strided_batched", "d", small).flops, 105);
    ck_assert(count("gemm_vbatched", "d", small).flops == NO_COUNT);
    ck_assert(count("_ex", "d", small).flops == NO_COUNT);
    ck_assert(count("gesv", "d", (Problem){.m = 5, .n = 5}).flops == NO_COUNT);
    ck_assert_int_eq((int)count("block_scaled_gemm", "fe2m1", small).bytes, 36);
    ck_assert_int_eq((int)count("gemm", "bf6_r", small).bytes, 54);
    ck_assert_int_eq((int)count("copy", "d", (Problem){.m = 9, .n = NO_SIZE}).bytes, 144);
    ck_assert_int_eq((int)count("hpl", "d", (Problem){.n = 600}).flops, 144540000);
}
END_TEST

START_TEST(large_counts_are_exact_or_absent)
{
    const int64_t n = ((int64_t)1 << 28) + 1;
    Problem problem = {.m = n, .n = n, .k = n};
    ck_assert(count("gemm", "d", problem).flops == (Wide)2 * n * n * n);
    problem.batch = n;
    ck_assert(count("gemm", "d", problem).flops == NO_COUNT);
    ck_assert(count("gemm", "d", (Problem){.m = INT64_MAX, .n = 1, .k = 1}).flops == NO_COUNT);
    ck_assert(count("gemm", "d", (Problem){.m = 1, .n = 1, .k = NO_SIZE}).flops == NO_COUNT);
    ck_assert(count("gemm_fancy", "d", small).flops == NO_COUNT);
    ck_assert(count("gemm", "q", small).flops == NO_COUNT);
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, counts_follow_the_formulas, 0, COUNT_OF(expected));
    tcase_add_test(tests, flags_batches_and_entries_count);
    tcase_add_test(tests, affixes_and_narrow_types);
    tcase_add_test(tests, large_counts_are_exact_or_absent);
    return "work";
}
