/* Checks a result against the plain reference.
 *
 * Where that would take much longer than the benchmark, as for a large gemm, the result and its
 * definition are both multiplied by a random vector, and those products are compared. */
#ifndef TOOLS_KBENCH_VERIFY_H
#define TOOLS_KBENCH_VERIFY_H

#include "tools/kbench/operands.h"

/* What it needs lies in the pool of its operands. */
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
