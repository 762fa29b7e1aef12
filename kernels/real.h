/* What the tuned kernels and the plain loops share. Both are compiled once for each precision, with
 * REAL_BITS 32 or 64. */
#ifndef KERNELS_REAL_H
#define KERNELS_REAL_H

#include "kernels/team.h"

#if REAL_BITS == 32
#define BY_PRECISION(f32, f64) f32
#else
#define BY_PRECISION(f32, f64) f64
#endif

typedef BY_PRECISION(float, double) real;

/* Element 0 of a BLAS vector, which with a negative increment is the last in memory. */
static inline real *first_element(void *vector, size_t n, ptrdiff_t inc)
{
    return (real *)vector + (inc < 0 && n ? -inc * (ptrdiff_t)(n - 1) : 0);
}

/* The divisor of l1 Gauss-Seidel: the diagonal, moved away from zero by the magnitudes of the
 * entries outside rows [first, end). */
static inline real l1_norm(const Csr *matrix, size_t row, size_t first, size_t end)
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
