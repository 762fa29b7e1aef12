/* The divisor of l1 Gauss-Seidel, shared by the tuned sweep and the plain one. */
#ifndef KERNELS_L1_NORM_H
#define KERNELS_L1_NORM_H

#include "kernels/real.h"

/* The diagonal, moved away from zero by the magnitudes of the entries outside rows [first, end). */
static real l1_norm(const Csr *matrix, size_t row, size_t first, size_t end)
{
    const real *value = matrix->value;
    real diagonal = 0, outside = 0;
    for (int32_t e = matrix->start[row]; e < matrix->start[row + 1]; e++) {
        const size_t column = (size_t)matrix->column[e];
        if (column == row)
            diagonal = value[e];
        else if (column < first || column >= end)
            outside += value[e] < 0 ? -value[e] : value[e];
    }
    return diagonal < 0 ? diagonal - outside : diagonal + outside;
}

#endif
