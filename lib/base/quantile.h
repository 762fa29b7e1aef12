/* Medians and spreads of repeated timings. Each function takes at least one value, in the order
 * that sort_doubles() gives. */
#ifndef LIB_BASE_QUANTILE_H
#define LIB_BASE_QUANTILE_H

#include <stddef.h>

/* Ascending. There must be no NaN. */
void sort_doubles(double *values, size_t count);
/* Interpolates between the two nearest values. The median is at 0.5. */
double quantile(const double *sorted, size_t count, double share);
/* The interquartile range over the median. */
double relative_spread(const double *sorted, size_t count);

#endif
