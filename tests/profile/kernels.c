/* One loop in each function, to be disassembled but never run: see vectors.sh. A name ends in the
 * number of arrays that its loop reaches through a loaded index. */
#include <math.h>
#include <stddef.h>

void axpy_0(size_t n, double a, const double *restrict x, double *restrict y)
{
    for (size_t i = 0; i < n; i++)
        y[i] += a * x[i];
}

void may_overlap_0(int n, const float *x, float *y)
{
    for (int i = 0; i < n; i++)
        y[i] = x[i] * x[i] + 1;
}

void integers_0(int n, const int *restrict x, int *restrict y)
{
    for (int i = 0; i < n; i++)
        y[i] = (x[i] ^ y[i]) + 3;
}

void widen_0(int n, const float *restrict x, double *restrict y)
{
    for (int i = 0; i < n; i++)
        y[i] = x[i];
}

void recurrence_0(int n, double *x)
{
    for (int i = 1; i < n; i++)
        x[i] = -fabs(x[i - 1]) * 0.5 + x[i];
}

struct Grid {
    int n;
    double *cells;
};

void through_struct_0(const struct Grid *grid, double x)
{
    for (int i = 0; i < grid->n; i++)
        grid->cells[i] = x = x * x + 0.25;
}

int search_0(int n, const double *x)
{
    int i = 0;
    for (; i < n && x[i] < 1; i++)
        continue;
    return i;
}

void gather_1(int n, const int *restrict index, const double *restrict x, double *restrict y)
{
    for (int i = 0; i < n; i++)
        y[i] = 2 * x[index[i]];
}

void histogram_1(int n, const double *x, int *bins)
{
    for (int i = 0; i < n; i++)
        bins[(int)x[i]]++;
}

void two_arrays_2(int n, const long *index, const double *x, double *y)
{
    for (int i = 0; i < n; i++)
        y[index[i]] += x[index[i]];
}

struct Link {
    const struct Link *next;
};

int list_1(const struct Link *link)
{
    int count = 0;
    for (; link; link = link->next)
        count++;
    return count;
}

int main(void)
{
    return 0;
}
