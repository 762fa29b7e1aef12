/* The kernels behind kbench, and the choice of instruction set. Nothing here reads or writes files.
 *
 * Every kernel takes one `Call`. Its operands and its plan lie in a Pool, which the caller frees.
 */
#ifndef KERNELS_KERNELS_H
#define KERNELS_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { F32, F64, PRECISIONS } Precision;

typedef enum {
    AXPY,     /* y += alpha x */
    DOT,      /* c[0] = x . y */
    SCAL,     /* x *= alpha */
    COPY,     /* y = x */
    SET,      /* x = alpha */
    GEMV,     /* y = alpha op(a) x + beta y, where a is m by n */
    SYR2,     /* one triangle of a += alpha (x y' + y x') */
    GEMM,     /* c = alpha op(a) op(b) + beta c */
    POTRF,    /* one triangle of a becomes its Cholesky factor */
    SMM,      /* c[entry.c] += a[entry.a] b[entry.b] for each entry of the stack */
    SPMV,     /* y = alpha matrix x + beta y */
    RELAX,    /* one forward sweep of hybrid l1 Gauss-Seidel on matrix x = y; alpha is 1 */
    PEAK_FMA, /* n multiply-adds on registers, shared among the threads; c[0] counts them */
    /* Each thread sweeps its part `batch` times, so that starting it does not count. */
    PEAK_READ,   /* c[0] = the sum of x */
    PEAK_COPY,   /* as COPY */
    PEAK_UPDATE, /* as SCAL */
    KERNELS
} KernelId;

/* Compressed rows. Within a row the columns ascend, and none repeats. */
typedef struct {
    size_t rows, columns;
    int32_t *start, *column;
    void *value;
} Csr;

typedef struct __attribute__((aligned(8))) {
    int32_t offset; /* column less row */
    uint32_t lanes; /* a bit for each row that has an entry on it */
} Diagonal;

/* The leftmost diagonal that is left in up to 32 rows from `top`, with no lanes if there is none.
 * `next` starts as those rows' starts, and passes each entry of the diagonal. */
static inline Diagonal csr_next_diagonal(const Csr *matrix, size_t top, size_t rows, int32_t *next)
{
    Diagonal lowest = {INT32_MAX, 0};
    for (size_t r = 0; r < rows; r++) {
        if (next[r] == matrix->start[top + r + 1])
            continue;
        const int32_t offset = matrix->column[next[r]] - (int32_t)(top + r);
        lowest.lanes =
            (offset < lowest.offset ? 0 : lowest.lanes) | (uint32_t)(offset <= lowest.offset) << r;
        lowest.offset = offset < lowest.offset ? offset : lowest.offset;
    }
    for (size_t r = 0; r < rows; r++)
        next[r] += (int32_t)(lowest.lanes >> r & 1);
    return lowest;
}

/* Zero-based numbers of packed, column-major blocks. Entries with the same c are adjacent. */
typedef struct {
    int32_t a, b, c;
} StackEntry;

/* Told of each finished task, from the thread that ran it. Times are those of omp_get_wtime(). */
typedef struct Tracer Tracer;
struct Tracer {
    void (*record)(Tracer *tracer, const char *lane, int index, const char *task, double start_s,
                   double end_s);
};

/* Blocks of memory with one lifetime. Start from {0}. */
typedef struct {
    void **blocks;
    size_t count, capacity;
} Pool;

/* Aligned and untouched; kernels may read one vector past `bytes`. Any thread may call it. Running
 * out ends the program. */
void *pool_take(Pool *pool, size_t bytes);
void pool_free(Pool *pool);

/* The bytes of data cache that a call's threads have between them; 0 if there is no such level. */
typedef struct {
    size_t l1, l2, l3;
} Caches;

/* Matrices are column-major and increments are signed, as in the BLAS. */
typedef struct {
    KernelId kernel;
    Precision precision;
    size_t m, n, k, lda, ldb, ldc;
    ptrdiff_t incx, incy;
    double alpha, beta;
    bool upper, trans_a, trans_b;
    void *a, *b, *c, *x, *y; /* NULL where the kernel has none */
    const Csr *matrix;
    const StackEntry *stack;
    size_t batch; /* entries in the stack; sweeps of a level 1 kernel */
    int threads;
    Caches caches;
    Tracer *tracer; /* or NULL */
    Pool *pool;
    void *plan;
    /* Tiles and prefetching that suit one processor harm the next. So prepare() may offer several
     * ways to run, for the caller to time. */
    size_t way, ways;
} Call;

/* Larger blocks go to gemm, as in DBCSR. */
static inline bool smm_is_small(const Call *call)
{
    enum { SMM_LIMIT = 80 };
    return call->m <= SMM_LIMIT && call->n <= SMM_LIMIT && call->k <= SMM_LIMIT;
}

typedef struct {
    void (*run)(const Call *call);
    void (*prepare)(Call *call); /* optional; it sets call->plan */
} Kernel;

/* One build of the kernels. */
typedef struct {
    const char *name;
    bool (*runs_here)(void);
    const Kernel *kernels[PRECISIONS]; /* each indexed by KernelId */
} Target;

/* Best first, ending with a NULL name. The last real one runs everywhere. */
extern const Target targets[];

/* The best target that runs here and whose name begins with `prefix`, or NULL. */
const Target *target_find(const char *prefix);

/* The plain loops. */
extern const Target reference;

static inline const Kernel *kernel_prepare(const Target *target, Call *call)
{
    const Kernel *kernel = &target->kernels[call->precision][call->kernel];
    if (kernel->prepare)
        kernel->prepare(call);
    return kernel;
}

#endif
