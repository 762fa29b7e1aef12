/* The functions that -f names: which kernel each runs, its parameters and the shapes of its
 * operands. Everything here is static. */
#ifndef TOOLS_KBENCH_BENCHMARKS_H
#define TOOLS_KBENCH_BENCHMARKS_H

#include "kernels/kernels.h"
#include "tools/kbench/parameters.h"

typedef enum { OPERAND_A, OPERAND_B, OPERAND_C, OPERAND_X, OPERAND_Y, OPERANDS } OperandId;

/* A vector is one row, whose `ld` is its increment. An unused operand has no columns. */
typedef struct {
    size_t rows, columns, ld;
} Shape;

typedef struct {
    Shape of[OPERANDS];
    size_t depth; /* the terms in each sum, which sets the rounding error to expect */
} Shapes;

enum {
    SPARSE = 1,         /* has a matrix, from --grid or --matrix */
    DOUBLE_FIRST = 2,   /* f64_r unless asked, as its application is */
    CONSUMES_INPUT = 4, /* a call leaves nothing that a second call could work on */
    SCALES_INPUT = 8,   /* repeated calls would end in zeros or infinities */
    PEAK = 16,
};

typedef struct {
    const char *name;
    KernelId kernel;
    unsigned takes; /* besides type and threads */
    unsigned traits;
    OperandId output;
    Shapes (*shapes)(const Call *call);
    const char *hipblas; /* the argument columns of --format hipblas */
} Benchmark;

/* Ends with a NULL name. */
extern const Benchmark benchmarks[];

/* Whether `name` means this benchmark; "peak" means four. */
bool benchmark_is_named(const Benchmark *benchmark, Str name);

static inline bool benchmark_takes(const Benchmark *benchmark, ParameterId id)
{
    return (benchmark->takes | TAKES(P_TYPE) | TAKES(P_THREADS)) & TAKES(id);
}

#endif
