#include "tools/kbench/matrix.h"

#include "lib/base/memory.h"
#include "tools/kbench/host.h"

const Matrix *matrices_get(Matrix **list, Str path)
{
    for (const Matrix *matrix = *list; matrix; matrix = matrix->next)
        if (str_is(path, matrix->name))
            return matrix;
    Matrix *matrix = allocate_lasting(1, sizeof *matrix);
    matrix->name = memcpy(allocate(path.n + 1, 1), path.p, path.n);
    matrix->next = *list;
    Input input;
    const bool ok = input_open(&input, matrix->name) &&
                    matrix_market_read(&input, memory_available(""), matrix);
    input_close(&input);
    return ok ? *list = matrix : NULL;
}

size_t matrix_zero_diagonal(const Matrix *matrix)
{
    const Csr *csr = &matrix->csr;
    for (size_t row = 0; row < csr->rows; row++) {
        int32_t e = csr->start[row];
        while (e < csr->start[row + 1] && (size_t)csr->column[e] != row)
            e++;
        if (e == csr->start[row + 1] || ((const double *)csr->value)[e] == 0)
            return row + 1;
    }
    return 0;
}

size_t stencil_entries(size_t side)
{
    const size_t along_a_line = 3 * side - 2;
    return along_a_line * along_a_line * along_a_line;
}

size_t stencil_row(size_t side, size_t row, int32_t *columns)
{
    const size_t x = row % side, y = row / side % side, z = row / side / side;
    size_t count = 0;
    for (size_t k = z - (z > 0); k <= z + 1 && k < side; k++)
        for (size_t j = y - (y > 0); j <= y + 1 && j < side; j++)
            for (size_t i = x - (x > 0); i <= x + 1 && i < side; i++)
                columns[count++] = (int32_t)((k * side + j) * side + i);
    return count;
}
