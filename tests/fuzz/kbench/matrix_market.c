/* The Matrix Market reader. What it accepts must be what the sparse kernels assume.
 *
 * Seeds: fixtures/matrices/[a-z]*.mtx
 */
#include "tools/kbench/matrix.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool is_well_formed(const Csr *csr)
{
    for (size_t row = 0; row < csr->rows; row++)
        for (int32_t e = csr->start[row], last = -1; e < csr->start[row + 1];
             last = csr->column[e++])
            if (csr->column[e] <= last || (size_t)csr->column[e] >= csr->columns)
                return false;
    return csr->start[0] == 0 && csr->start[csr->rows] > 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input;
    Matrix matrix = {0};
    if (input_open_memory(&input, "fuzz", (Str){(const char *)data, size}) &&
        matrix_market_read(&input, 1 << 20, &matrix) && !is_well_formed(&matrix.csr))
        abort();
    free(matrix.csr.start);
    free(matrix.csr.column);
    free(matrix.csr.value);
    input_close(&input);
    return 0;
}
