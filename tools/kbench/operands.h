/* Operands: the data of one case, random but the same in every run, and its check. Its pool holds
 * all that `call` points to, and the plans made for it. It must not move once made. */
#ifndef TOOLS_KBENCH_OPERANDS_H
#define TOOLS_KBENCH_OPERANDS_H

#include "tools/kbench/cases.h"

typedef struct {
    const Case *of;
    Call call;
    Shapes shapes;
    size_t elements[OPERANDS]; /* from the first to the last, gaps included; 0 if unused */
    Csr matrix;
    Pool pool;
} Operands;

/* What the operands of a case would take, and one alone. No size overflows these. */
double operands_bytes(const Case *c);
double operand_bytes(const Case *c, OperandId id);

/* Running out of memory ends the program. */
void operands_make(Operands *operands, const Case *c);

/* Writes the first values of an operand to `to`, which may be that operand. */
void operands_fill(const Operands *operands, OperandId id, void *to, int threads);
/* The first value of one element. */
double operands_initial(const Operands *operands, OperandId id, size_t index);

/* Where a call keeps an operand. */
void **operand_slot(Call *call, OperandId id);
void *operands_output(const Operands *operands);

static inline double element_at(const void *array, Precision precision, size_t i)
{
    return precision == F32 ? ((const float *)array)[i] : ((const double *)array)[i];
}

/* From -1 to 1, exact in single precision, and a function of its arguments alone. */
static inline double random_value(uint64_t stream, uint64_t index)
{
    uint64_t bits = (index + (stream << 48) + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
    return (double)((int32_t)(bits >> 40) - (1 << 23)) * 0x1p-23;
}

/* Each operand's stream is its OperandId. */
enum { STREAM_MATRIX = OPERANDS, STREAM_STACK, STREAM_PROBE };

/* Checks a result against the plain reference. Where that would take much longer than the
 * benchmark, as for a large gemm, it probes: the result and its definition are both multiplied by
 * a random vector, and those products are compared. What it needs lies in the operands' pool. */
typedef struct {
    const Operands *operands;
    bool probes;
    void *expected;
    size_t count;
    double scale, tolerance;
} Verifier;

bool verifier_would_probe(const Case *c);
/* False if the right answer is not finite, or is lost in rounding. */
bool verifier_make(Verifier *verifier, const Operands *operands, bool probes);
/* Of the output operand after one call: the largest difference over the largest right value, or
 * for spmv over the magnitude of its own row. */
double verifier_error(const Verifier *verifier);

#endif
