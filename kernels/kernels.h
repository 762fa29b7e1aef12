/* The kernels behind kbench, and the choice of instruction set. Nothing here reads or writes files.
 *
 * Every kernel takes one `Call`. The caller owns all the operands and gets them from
 * kernel_alloc(). The kernel owns `plan`, from prepare() to release(). */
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

/* Matrices are column-major and increments are signed, as in the BLAS. */
typedef struct {
    size_t m, n, k, lda, ldb, ldc;
    ptrdiff_t incx, incy;
    double alpha, beta;
    bool upper, trans_a, trans_b;
    void *a, *b, *c, *x, *y;
    const Csr *matrix;
    const StackEntry *stack;
    size_t batch; /* entries in the stack, or sweeps */
    int threads;
    Tracer *tracer; /* or NULL */
    void *plan;
} Call;

/* Larger blocks go to gemm, as in DBCSR. */
static inline bool smm_is_small(const Call *call)
{
    enum { SMM_LIMIT = 80 };
    return call->m <= SMM_LIMIT && call->n <= SMM_LIMIT && call->k <= SMM_LIMIT;
}

typedef struct {
    void (*run)(const Call *call);
    /* Both or neither. prepare() is false when memory runs out; release() must follow even then. */
    bool (*prepare)(Call *call);
    void (*release)(Call *call);
} Kernel;

/* One build of the tuned kernels. */
typedef struct {
    const char *name;
    bool (*runs_here)(void);
    const Kernel *kernels[PRECISIONS]; /* each indexed by KernelId */
} Target;

/* Best first, ending with a NULL name. The last real one runs everywhere. */
extern const Target targets[];

/* The best target that runs here and whose name begins with `prefix`, or NULL. */
const Target *target_find(const char *prefix);

/* The plain loops, indexed by KernelId. */
extern const Kernel reference_f32[KERNELS], reference_f64[KERNELS];

/* Aligned, untouched memory for free(), or NULL. Kernels may read one vector past `bytes`. */
void *kernel_alloc(size_t bytes);

/* The size of the level 1, 2 or 3 data cache, 0 if there is none. Typical sizes until set. */
extern size_t cache_bytes[4];

/* The first row of a thread's part of a sparse matrix. It defines relax's blocks. */
size_t csr_part_start(const Csr *matrix, int part, int parts);

/* The first entry of a thread's part of a stack. No block of c is shared between parts. */
size_t stack_part_start(const Call *call, int part, int parts);

#endif
