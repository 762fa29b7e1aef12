/* The element type of a file that is compiled once for each precision, with REAL_BITS 32 or 64. */
#ifndef KERNELS_REAL_H
#define KERNELS_REAL_H

#include "kernels/kernels.h"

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

#endif
