/* The one table of flop and byte counts. BLAS routines count as current ROCm does, factorisations
 * as LAPACK Working Note 41 does. Everything that it returns is static. */
#ifndef LIB_TABLES_WORK_H
#define LIB_TABLES_WORK_H

#include "lib/base/number.h"

typedef struct {
    const char *name; /* f32_r and so on */
    int bits;         /* of one element */
    bool is_complex;
} ElementType;

/* Takes f32_r, f32, fp32_r, s and the like, in any letter case. NULL if unknown. */
const ElementType *type_find(Str name);

enum { NO_SIZE = -1, NO_COUNT = -1 };
/* Sizes stay below 2^SIZE_BITS and counts below 2^COUNT_BITS, so that sums cannot overflow. */
enum { SIZE_BITS = 36, COUNT_BITS = 88 };

/* A size that a routine does not use is ignored. A square routine takes its order from m if n is
 * NO_SIZE. */
typedef struct {
    int64_t m, n, k, kl, ku, nnz;
    int64_t batch;   /* 0 and NO_SIZE count as 1 */
    bool transposed; /* trans_a is T or C */
    bool right;      /* side is R */
    int64_t nrhs;    /* a solver's right-hand sides; 0 is unknown too */
} Problem;

/* For one call, with its whole batch. NO_COUNT where there is no model. */
typedef struct {
    Wide flops, bytes;
} Work;

enum { NEEDS_M = 1, NEEDS_N = 2, NEEDS_K = 4, NEEDS_BANDS = 8, NEEDS_NNZ = 16, NEEDS_NRHS = 32 };

typedef struct {
    const char *name;
    unsigned needs;
    void (*count)(const Problem *problem, const ElementType *type, Work *work); /* private */
} Routine;

/* Ignores letter case, and affixes that change no count, as in gemm_batched_ex or dev-gemm. With
 * `sparse`, which means that the row has an nnz, spmv is the CSR product and not BLAS's packed one.
 * NULL if unknown. */
const Routine *routine_find(Str name, bool sparse);

/* Splits "dgemm" into gemm and f64_r. A name that is a routine as it stands has no type, and nor
 * has an unknown one unless it is `always_lettered`. */
typedef struct {
    Str function, type;
} TypedName;
TypedName split_precision(Str name, bool always_lettered);

/* Both counts are NO_COUNT if `routine` or `type` is NULL, a needed size is missing or negative,
 * or a limit is passed. */
void work_count_into(const Routine *routine, const ElementType *type, const Problem *problem,
                     Work *work);

static inline Work work_count(const Routine *routine, const ElementType *type,
                              const Problem *problem)
{
    Work work;
    work_count_into(routine, type, problem, &work);
    return work;
}

/* As in DBCSR's benchmarks, about 16 entries of an smm stack add to each block of C. */
enum { SMM_ENTRIES_PER_C = 16 };
static inline int64_t smm_c_blocks(int64_t entries)
{
    return entries > SMM_ENTRIES_PER_C ? entries / SMM_ENTRIES_PER_C : 1;
}

/* The elements in a triangle of order n, and in the k diagonals beside its main one. */
static inline Wide triangle(int64_t n)
{
    return (Wide)n * (n + 1) >> 1;
}

static inline Wide band(int64_t n, int64_t k)
{
    k = k < n ? k : n;
    return (Wide)n * k - triangle(k);
}

#endif
