/* Loops that time themselves. Each prints "FIRST_LINE LAST_LINE SECONDS NAME": the CPU time of all
 * its threads. The last line has the whole process's. With -fopenmp the first three are shared out,
 * and with -DWITH_MPI each rank does more work than the one before. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

enum { TRIAD, SPARSE, SHORT_ROWS, CHAIN, CHOICE, KERNELS };
static const char *const names[] = {"triad", "sparse", "short_rows", "chain", "choice"};
static double seconds[KERNELS];
static int first[KERNELS], last[KERNELS];

static double cpu_time(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void stop(int kernel, double start, int first_line, int last_line)
{
    const double spent = cpu_time(CLOCK_THREAD_CPUTIME_ID) - start;
#pragma omp critical
    {
        seconds[kernel] += spent;
        first[kernel] = first_line;
        last[kernel] = last_line;
    }
}

#define START                  \
    const int line = __LINE__; \
    const double start = cpu_time(CLOCK_THREAD_CPUTIME_ID)
#define STOP(kernel) stop(kernel, start, line, __LINE__)

static inline double scaled(double x, double factor)
{
    return x * factor;
}

static void triad(int n, int repeats, double *restrict a, const double *restrict b)
{
    START;
    for (int r = 0; r < repeats; r++) {
#pragma omp for nowait
        for (int i = 0; i < n; i++)
            a[i] = b[i] + scaled(a[i], 0.5);
    }
    STOP(TRIAD);
}

static void sparse(int n, int repeats, const int *row, const int *column, const double *x,
                   double *y)
{
    START;
    for (int r = 0; r < repeats; r++) {
#pragma omp for nowait
        for (int i = 0; i < n; i++) {
            double sum = 0;
            for (int j = row[i]; j < row[i + 1]; j++)
                sum += x[j] * x[column[j]];
            y[i] = sum;
        }
    }
    STOP(SPARSE);
}

/* Rows of 7 leave much of the work to the vector loop's remainder. */
static void short_rows(int n, int repeats, int width, float *restrict a)
{
    START;
    for (int r = 0; r < repeats; r++) {
#pragma omp for nowait
        for (int i = 0; i < n; i++) {
            float *cells = a + (size_t)i * (size_t)width;
            for (int j = 0; j < width; j++)
                cells[j] = 1.0F / (cells[j] + 2.0F);
        }
    }
    STOP(SHORT_ROWS);
}

static double chain(int n, double x)
{
    START;
    for (int i = 0; i < n; i++)
        x = x * 0.999 + 1.0 / (x + 2.0);
    STOP(CHAIN);
    return x;
}

static double choice(int n, const int *column, double x)
{
    START;
    for (int i = 0; i < n; i++) {
        switch (column[i & 1023] % 6) {
        case 0:
            x += 1.5;
            break;
        case 1:
            x *= 0.5;
            break;
        case 2:
            x -= 0.25;
            break;
        case 3:
            x = 1.0 / (x * x + 1.0);
            break;
        case 4:
            x = x * x * 1e-3;
            break;
        default:
            x = -x;
        }
    }
    STOP(CHOICE);
    return x;
}

int main(int argc, char **argv)
{
    int rank = 0;
#ifdef WITH_MPI
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
    const int steps = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 10;
    const int n = 2001 + argc, width = 5 + argc, per_row = 27, size = n * per_row;
    double *x = calloc((size_t)size, sizeof *x), *y = calloc((size_t)size, sizeof *y), result = 1;
    float *cells = calloc((size_t)size, sizeof *cells);
    int *row = calloc((size_t)n + 1, sizeof *row), *column = calloc((size_t)size, sizeof *column);
    if (!x || !y || !cells || !row || !column)
        abort();
    for (int i = 0; i <= n; i++)
        row[i] = i * per_row;
    for (int j = 0; j < size; j++) {
        column[j] = (j * 7919) % n;
        x[j] = 1.0 / (j + 1);
    }
    for (int step = 0; step < steps; step++) {
#pragma omp parallel
        {
            triad(size, 600 * (rank + 1), y, x);
            sparse(n, 300, row, column, x, y);
            short_rows(size / width, 400, width, cells);
        }
        result += chain(2000000 + argc, result) + choice(4000000 + argc, column, result);
#ifdef WITH_MPI
        MPI_Barrier(MPI_COMM_WORLD);
#endif
    }
    for (int k = 0; k < KERNELS; k++)
        printf("%d %d %.4f %s\n", first[k], last[k], seconds[k], names[k]);
    printf("0 0 %.4f all %g\n", cpu_time(CLOCK_PROCESS_CPUTIME_ID), result + y[1] + cells[1]);
#ifdef WITH_MPI
    MPI_Finalize();
#endif
    free(x), free(y), free(cells), free(row), free(column);
    return 0;
}
