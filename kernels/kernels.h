/* The kernels behind kbench, and the choice of instruction set. Nothing here reads or writes files.
 *
 * Every kernel takes one `struct call`. The caller owns all the operands and gets them from
 * kernel_alloc(). The kernel owns `plan`, from prepare() to release(). */
#ifndef KERNELS_KERNELS_H
#define KERNELS_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum precision { F32, F64, PRECISIONS };

enum routine {
    AXPY,      /* y += alpha x */
    DOT,       /* c[0] = x . y */
    SCAL,      /* x *= alpha */
    COPY,      /* y = x */
    SET,       /* x = alpha */
    GEMV,      /* y = alpha op(a) x + beta y, where a is m by n */
    SYR2,      /* one triangle of a += alpha (x y' + y x') */
    GEMM,      /* c = alpha op(a) op(b) + beta c */
    POTRF,     /* one triangle of a becomes its Cholesky factor */
    SMM,       /* c[entry.c] += a[entry.a] b[entry.b] for each entry of the stack */
    SPMV,      /* y = alpha matrix x + beta y */
    RELAX,     /* one forward sweep of hybrid l1 Gauss-Seidel on matrix x = y */
    PEAK_FMA,  /* n multiply-adds on registers, shared among the threads; c[0] counts them */
    PEAK_READ, /* c[0] = the sum of x */
    ROUTINES
};

/* The largest m, n or k of a small multiply. Larger blocks go to gemm, as in DBCSR. */
enum { SMM_LIMIT = 80 };

/* Compressed rows. Within a row the columns ascend, and none repeats. */
struct csr {
    size_t rows, columns;
    int32_t *start, *column;
    void *value;
};

/* Zero-based numbers of packed, column-major blocks. Entries with the same c are adjacent. */
struct stack_entry {
    int32_t a, b, c;
};

/* Told of each finished task, from the thread that ran it. Times are those of omp_get_wtime(). */
struct tracer {
    void (*record)(struct tracer *tracer, const char *lane, int index, const char *task,
                   double start_s, double end_s);
};

/* Matrices are column-major and increments are signed, as in the BLAS. */
struct call {
    size_t m, n, k, lda, ldb, ldc;
    ptrdiff_t incx, incy;
    double alpha, beta;
    bool upper, trans_a, trans_b;
    void *a, *b, *c, *x, *y;
    const struct csr *matrix;
    const struct stack_entry *stack;
    size_t batch; /* entries in the stack */
    int threads;
    struct tracer *tracer; /* or NULL */
    void *plan;
};

struct kernel {
    void (*run)(const struct call *call);
    /* Both or neither. prepare() is false when memory runs out; release() must follow even then. */
    bool (*prepare)(struct call *call);
    void (*release)(struct call *call);
};

/* One build of the tuned kernels. */
struct target {
    const char *name;
    bool (*runs_here)(void);
    const struct kernel *kernels[PRECISIONS]; /* each indexed by enum routine */
};

/* Best first, ending with a NULL name. The last real one runs everywhere. */
extern const struct target targets[];

/* The best target that runs here and whose name begins with `prefix`, or NULL. */
const struct target *target_find(const char *prefix);

/* The plain loops, indexed by enum routine. */
extern const struct kernel reference_f32[ROUTINES], reference_f64[ROUTINES];

/* Aligned, untouched memory for free(), or NULL. Kernels may read one vector past `bytes`. */
void *kernel_alloc(size_t bytes);

/* The size of the level 1, 2 or 3 data cache, 0 if there is none. Typical sizes until set. */
size_t cache_bytes(int level);
void set_cache_bytes(int level, size_t bytes);

/* The first row of a thread's part of a sparse matrix. It defines relax's blocks. */
size_t csr_part_start(const struct csr *matrix, int part, int parts);

/* The first entry of a thread's part of a stack. No block of c is shared between parts. */
size_t stack_part_start(const struct call *call, int part, int parts);

#endif
