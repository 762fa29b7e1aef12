#include "tools/kbench/matrix.h"
#include "tests/unit/suite.h"

#include <stdlib.h>

static const struct {
    const char *text;
    double dense[2][2];
} files[] = {
    {"%%MatrixMarket matrix coordinate real general\n2 2 4\n2 2 4\n1 2 .5\n2 2 -1e0\n1 1 2\n",
     {{2, 0.5}, {0, 3}}},
    {"%%MatrixMarket matrix coordinate integer symmetric\n2 2 2\n1 1 5\n2 1 7\n", {{5, 7}, {7, 0}}},
    {"%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 1\n2 1 7\n", {{0, -7}, {7, 0}}},
    {"%%matrixmarket MATRIX Coordinate Pattern General\r\n%\r\n\r\n 2\t2  1\r\n2 1",
     {{0, 0}, {1, 0}}},
};

START_TEST(a_file_gives_its_matrix)
{
    Input input;
    Matrix matrix = {0};
    ck_assert(input_open_memory(&input, "test", str_of(files[_i].text)));
    ck_assert(matrix_market_read(&input, 1000, &matrix));
    double dense[2][2] = {{0}};
    for (size_t row = 0; row < 2; row++)
        for (int32_t e = matrix.csr.start[row]; e < matrix.csr.start[row + 1]; e++)
            dense[row][matrix.csr.column[e]] = ((const double *)matrix.csr.value)[e];
    ck_assert_mem_eq(dense, files[_i].dense, sizeof dense);
    free(matrix.csr.start);
    free(matrix.csr.column);
    free(matrix.csr.value);
    input_close(&input);
}
END_TEST

START_TEST(the_stencil_has_its_neighbours)
{
    int32_t columns[27];
    ck_assert_uint_eq(stencil_row(3, 0, columns), 8);
    const int32_t corner[] = {0, 1, 3, 4, 9, 10, 12, 13};
    ck_assert_mem_eq(columns, corner, sizeof corner);
    size_t entries = 0;
    for (size_t row = 0; row < 125; row++)
        entries += stencil_row(5, row, columns);
    ck_assert_uint_eq(entries, stencil_entries(5));
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_file_gives_its_matrix, 0, COUNT_OF(files));
    tcase_add_test(tests, the_stencil_has_its_neighbours);
    return "matrix";
}
