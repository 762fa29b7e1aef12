/* Sparse matrices: read from a Matrix Market file, or made on a grid. */
#ifndef TOOLS_KBENCH_MATRIX_H
#define TOOLS_KBENCH_MATRIX_H

#include "kernels/kernels.h"
#include "lib/io/input.h"

typedef struct Matrix Matrix;
struct Matrix {
    char *name;
    Csr csr;      /* of doubles, in arrays from allocate() */
    bool pattern; /* the file has no values */
    Matrix *next;
};

/* Reports bad input, and a matrix that would take over `budget` bytes to read. */
bool matrix_market_read(Input *input, size_t budget, Matrix *matrix);

/* Reads `path` unless the list has it already. NULL after reporting. The result lasts. */
const Matrix *matrices_get(Matrix **list, Str path);

/* The first row, from 1, with nothing or 0 on the diagonal; 0 if there is none. */
size_t matrix_zero_diagonal(const Matrix *matrix);

/* The 27-point pattern on a cube with `side` points along each edge. */
size_t stencil_entries(size_t side);
/* Writes the columns of one row and returns how many there are. */
size_t stencil_row(size_t side, size_t row, int32_t *columns);

#endif
