#include "lib/base/quantile.h"

#include <stdlib.h>

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_doubles(double *values, size_t count)
{
    enum { FEW = 100 };
    if (count > FEW)
        qsort(values, count, sizeof *values, ascending);
    for (size_t i = 1; count <= FEW && i < count; i++) {
        const double value = values[i];
        size_t at = i;
        for (; at && values[at - 1] > value; at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
}

double quantile(const double *sorted, size_t count, double share)
{
    const double place = share * (double)(count - 1);
    const size_t below = (size_t)place, above = below + 1 < count ? below + 1 : below;
    return sorted[below] + (place - (double)below) * (sorted[above] - sorted[below]);
}

double relative_spread(const double *sorted, size_t count)
{
    return (quantile(sorted, count, 0.75) - quantile(sorted, count, 0.25)) /
           quantile(sorted, count, 0.5);
}
