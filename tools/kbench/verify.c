#include "tools/kbench/operands.h"

#include "lib/base/memory.h"

#include <float.h>

#define FLOPS_WORTH_PROBING 1e9
#define MOST_GROWTH 0.01 /* a looser check would pass wrong results */

/* Element (i, j) is at first + i down + j across. With no `data`, it is the operand's first value.
 */
typedef struct {
    const Operands *operands;
    OperandId id;
    const void *data;
    size_t first, rows, columns, down, across;
    int triangle; /* only i >= j if positive, only i <= j if negative */
} Factor;

static Factor factor_of(const Operands *operands, OperandId id, bool transposed)
{
    Call call = operands->call;
    const Shape s = operands->shapes.of[id];
    const void *data = *operand_slot(&call, id);
    return transposed ? (Factor){operands, id, data, 0, s.columns, s.rows, s.ld, 1, 0}
                      : (Factor){operands, id, data, 0, s.rows, s.columns, 1, s.ld, 0};
}

static Factor block_of(const Operands *operands, OperandId id, size_t block, size_t rows)
{
    Factor factor = factor_of(operands, id, false);
    factor.first = block * factor.rows;
    factor.columns = factor.rows / rows;
    factor.rows = factor.across = rows;
    return factor;
}

static Factor initial(Factor factor)
{
    factor.data = NULL;
    return factor;
}

static Factor triangle_of(const Operands *operands, bool transposed)
{
    Factor factor = factor_of(operands, OPERAND_A, operands->call.upper != transposed);
    factor.triangle = transposed ? -1 : 1;
    return factor;
}

/* y += scale f x, walking f in the order of its memory. */
static void add_product(double *y, double scale, Factor f, const double *x)
{
    const Precision precision = f.operands->call.precision;
    const bool by_column = f.down == 1;
    for (size_t outer = 0; outer < (by_column ? f.columns : f.rows); outer++)
        for (size_t inner = 0; inner < (by_column ? f.rows : f.columns); inner++) {
            const size_t i = by_column ? inner : outer, j = by_column ? outer : inner;
            const size_t at = f.first + i * f.down + j * f.across;
            if (f.triangle > 0 ? i >= j : f.triangle == 0 || i <= j)
                y[i] += scale * x[j] *
                        (f.data ? element_at(f.data, precision, at)
                                : operands_initial(f.operands, f.id, at));
        }
}

/* y += scale a b x */
static void add_two_products(double *y, double scale, Factor a, Factor b, const double *x)
{
    double *between = allocate(b.rows, sizeof *between);
    add_product(between, 1, b, x);
    add_product(y, scale, a, between);
    free(between);
}

/* Each adds to y the product of x with the result, or else with what the result should be. */
typedef void Probe(const Operands *operands, bool of_result, const double *x, double *y);

static void probe_gemm(const Operands *operands, bool of_result, const double *x, double *y)
{
    const Call *call = &operands->call;
    const Factor c = factor_of(operands, OPERAND_C, false);
    add_product(y, of_result ? 1 : call->beta, of_result ? c : initial(c), x);
    if (!of_result)
        add_two_products(y, call->alpha, factor_of(operands, OPERAND_A, call->trans_a),
                         factor_of(operands, OPERAND_B, call->trans_b), x);
}

static void probe_potrf(const Operands *operands, bool of_result, const double *x, double *y)
{
    const Factor lower = triangle_of(operands, false), upper = triangle_of(operands, true);
    if (of_result) {
        add_two_products(y, 1, lower, upper, x);
        return;
    }
    add_product(y, 1, initial(lower), x);
    add_product(y, 1, initial(upper), x);
    for (size_t i = 0; i < lower.rows; i++)
        y[i] -= x[i] * operands_initial(operands, OPERAND_A, i * (operands->call.lda + 1));
}

static void probe_smm(const Operands *operands, bool of_result, const double *x, double *y)
{
    const Call *call = &operands->call;
    for (size_t block = 0; block < operands->shapes.of[OPERAND_C].columns; block++) {
        const Factor c = block_of(operands, OPERAND_C, block, call->m);
        add_product(y + block * call->m, 1, of_result ? c : initial(c), x);
    }
    for (const StackEntry *e = call->stack; !of_result && e < call->stack + call->batch; e++)
        add_two_products(y + (size_t)e->c * call->m, 1,
                         block_of(operands, OPERAND_A, (size_t)e->a, call->m),
                         block_of(operands, OPERAND_B, (size_t)e->b, call->k), x);
}

static Probe *const probes_of[KERNELS] = {
    [GEMM] = probe_gemm, [POTRF] = probe_potrf, [SMM] = probe_smm};

/* No element of the vector is near zero, so every column counts. */
static double *probe(const Verifier *verifier, bool of_result)
{
    const Operands *operands = verifier->operands;
    double *x = pool_take(operands->call.pool, operands->call.n * sizeof *x);
    double *y = pool_take(operands->call.pool, verifier->count * sizeof *y);
    memset(y, 0, verifier->count * sizeof *y);
    for (size_t i = 0; i < operands->call.n; i++) {
        const double value = random_value(STREAM_PROBE, i);
        x[i] = value + copysign(1, value);
    }
    probes_of[operands->call.kernel](operands, of_result, x, y);
    return y;
}

bool verifier_would_probe(const Case *c)
{
    return probes_of[c->benchmark->kernel] && (double)case_work(c).flops > FLOPS_WORTH_PROBING;
}

static void *reference_result(const Operands *operands, size_t count, double alpha)
{
    Call call = operands->call;
    void *result = pool_take(call.pool, count * element_bytes(call.precision));
    call.alpha = alpha;
    *operand_slot(&call, operands->of->benchmark->output) = result;
    operands_fill(operands, operands->of->benchmark->output, result, call.threads);
    kernel_prepare(&reference, &call)->run(&call);
    return result;
}

/* The magnitudes of the terms of one element of spmv's result, added up. */
static double row_magnitude(const Operands *operands, size_t row)
{
    const Call *call = &operands->call;
    const Csr *csr = call->matrix;
    const Precision precision = operands->call.precision;
    double sum = 0;
    for (size_t e = (size_t)csr->start[row]; e < (size_t)csr->start[row + 1]; e++)
        sum += fabs(element_at(csr->value, precision, e) *
                    element_at(call->x, precision, (size_t)csr->column[e]));
    return fabs(call->alpha) * sum + fabs(call->beta * operands_initial(operands, OPERAND_Y, row));
}

/* What an error in element i is relative to. A real matrix's rows differ by many powers of ten, so
 * that the largest would hide all the others. */
static double scale_at(const Verifier *verifier, size_t i)
{
    const Case *c = verifier->operands->of;
    return c->benchmark->kernel == SPMV ? fmax(row_magnitude(verifier->operands, i),
                                               case_precision(c) == F32 ? FLT_MIN : DBL_MIN)
                                        : verifier->scale;
}

/* Of `a` less `b` over the scale, or of `a` if `b` is NULL. Infinite if any is not finite. */
static double largest(const Verifier *verifier, const void *a, const void *b)
{
    const Operands *operands = verifier->operands;
    const Precision precision = verifier->probes ? F64 : operands->call.precision;
    double most = 0;
#pragma omp parallel for num_threads(operands->call.threads) reduction(max : most)
    for (size_t i = 0; i < verifier->count; i++) {
        const double of_a = element_at(a, precision, i);
        const double size =
            fabs(b ? (of_a - element_at(b, precision, i)) / scale_at(verifier, i) : of_a);
        if (!(size <= most))
            most = isnan(size) ? INFINITY : size;
    }
    return most;
}

/* Unless the diagonal dominates, a sweep passes each row's rounding on and enlarges it. This is how
 * far the result moves when every row is off by a few roundings. */
static double sweep_growth(const Verifier *verifier, double epsilon)
{
    void *nudged = reference_result(verifier->operands, verifier->count, 1 + 4 * epsilon);
    return largest(verifier, verifier->expected, nudged);
}

bool verifier_make(Verifier *verifier, const Operands *operands, bool probes)
{
    const Case *c = operands->of;
    const Call *call = &operands->call;
    const Shape output = operands->shapes.of[c->benchmark->output];
    *verifier = (Verifier){.operands = operands, .probes = probes};
    verifier->count = probes
                          ? (c->benchmark->kernel == SMM ? call->m * output.columns : output.rows)
                          : operands->elements[c->benchmark->output];
    verifier->expected =
        probes ? probe(verifier, false) : reference_result(operands, verifier->count, call->alpha);
    /* Rounding errors add up as a random walk. So do the terms, whose sum may yet cancel by chance.
     */
    const double walk = sqrt((double)operands->shapes.depth);
    const double usual = c->benchmark->traits & SPARSE ? DBL_MIN : fabs(call->alpha) * walk / 4;
    verifier->scale = fmax(largest(verifier, verifier->expected, NULL), fmax(usual, DBL_MIN));
    const double epsilon = case_precision(c) == F32 ? FLT_EPSILON : DBL_EPSILON;
    const double growth = c->benchmark->kernel == RELAX ? sweep_growth(verifier, epsilon) : 0;
    verifier->tolerance = epsilon * (32 + 4 * walk) + growth;
    return isfinite(verifier->scale) && growth < MOST_GROWTH;
}

double verifier_error(const Verifier *verifier)
{
    return largest(verifier, verifier->expected,
                   verifier->probes ? probe(verifier, true) : operands_output(verifier->operands));
}
