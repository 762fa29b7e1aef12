#include "tools/kbench/operands.h"

#include "tools/kbench/host.h"

enum { ELEMENTS_WORTH_THREADS = 1 << 14, GRID_ROW_MOST = 27 };

static double shape_elements(Shape shape)
{
    return shape.columns ? (double)(shape.columns - 1) * (double)shape.ld + (double)shape.rows : 0;
}

double operand_bytes(const Case *c, OperandId id)
{
    const Call call = case_call(c);
    return shape_elements(shapes_of(&call).of[id]) * (double)element_bytes(case_precision(c));
}

double operands_bytes(const Case *c)
{
    double bytes = (double)(case_nnz(c) * (element_bytes(case_precision(c)) + sizeof(int32_t)));
    if (c->benchmark->traits & SPARSE)
        bytes += c->value[P_M] * sizeof(int32_t);
    if (c->benchmark->kernel == SMM)
        bytes += c->value[P_BATCH] * sizeof(StackEntry);
    for (OperandId id = 0; id < OPERANDS; id++)
        bytes += operand_bytes(c, id);
    return bytes;
}

void **operand_slot(Call *call, OperandId id)
{
    void **const slots[OPERANDS] = {&call->a, &call->b, &call->c, &call->x, &call->y};
    return slots[id];
}

void *operands_output(const Operands *operands)
{
    Call call = operands->call;
    return *operand_slot(&call, operands->of->benchmark->output);
}

static void set_element(void *array, Precision precision, size_t i, double value)
{
    if (precision == F32)
        ((float *)array)[i] = (float)value;
    else
        ((double *)array)[i] = value;
}

/* Random entries keep the eigenvalues within 1.2 sqrt(n) of the diagonal. A larger one than is
 * needed would hide the errors of the updates. */
static double definite_diagonal(size_t n)
{
    return ceil(2 * sqrt((double)n)) + 2;
}

double operands_initial(const Operands *operands, OperandId id, size_t index)
{
    const Call *call = &operands->call;
    return operands->call.kernel == POTRF && index % (call->lda + 1) == 0
               ? definite_diagonal(call->n)
               : random_value(id, index);
}

/* Each thread is the first to touch about the part that it will work on. */
void operands_fill(const Operands *operands, OperandId id, void *to, int threads)
{
    const Call *call = &operands->call;
    const Precision precision = operands->call.precision;
    const size_t count = operands->elements[id];
#pragma omp parallel for num_threads(threads) if (count > ELEMENTS_WORTH_THREADS)
    for (size_t i = 0; i < count; i++)
        set_element(to, precision, i, random_value(id, i));
    for (size_t i = 0; operands->call.kernel == POTRF && i < count; i += call->lda + 1)
        set_element(to, precision, i, definite_diagonal(call->n));
}

/* Where the values are ours to choose, a dominant diagonal makes the relaxation converge. */
static void fill_matrix_row(Operands *operands, size_t row)
{
    const Case *c = operands->of;
    const Csr *csr = &operands->matrix;
    const size_t first = (size_t)csr->start[row], end = (size_t)csr->start[row + 1];
    if (c->matrix)
        memcpy(csr->column + first, c->matrix->csr.column + first, (end - first) * sizeof(int32_t));
    else
        stencil_row((size_t)c->value[P_GRID], row, csr->column + first);
    for (size_t e = first; e < end; e++) {
        const double dominance = (size_t)csr->column[e] == row ? (double)(end - first) + 1 : 0;
        set_element(csr->value, case_precision(c), e,
                    c->matrix && !c->matrix->pattern ? element_at(c->matrix->csr.value, F64, e)
                                                     : random_value(STREAM_MATRIX, e) + dominance);
    }
}

static void make_matrix(Operands *operands)
{
    const Case *c = operands->of;
    Call *call = &operands->call;
    Csr *csr = &operands->matrix;
    *csr = (Csr){call->m, call->n, pool_take(&operands->pool, (call->m + 1) * sizeof(int32_t)),
                 pool_take(&operands->pool, case_nnz(c) * sizeof(int32_t)),
                 pool_take(&operands->pool, case_nnz(c) * element_bytes(case_precision(c)))};
    call->matrix = csr;
    csr->start[0] = 0;
    for (size_t row = 0; row < csr->rows; row++) {
        int32_t unused[GRID_ROW_MOST];
        const size_t length =
            c->matrix ? (size_t)(c->matrix->csr.start[row + 1] - c->matrix->csr.start[row])
                      : stencil_row((size_t)c->value[P_GRID], row, unused);
        csr->start[row + 1] = csr->start[row] + (int32_t)length;
        if (length > operands->shapes.depth)
            operands->shapes.depth = length;
    }
#pragma omp parallel for num_threads(call->threads)
    for (size_t row = 0; row < csr->rows; row++)
        fill_matrix_row(operands, row);
}

static int32_t random_below(size_t bound, uint64_t index)
{
    return (int32_t)((random_value(STREAM_STACK, index) + 1) / 2 * (double)bound);
}

/* Blocks of a and b are picked at random. Those of c ascend, in runs of uneven length. */
static void make_stack(Operands *operands)
{
    const size_t batch = operands->call.batch, pool = operands->shapes.of[OPERAND_A].columns;
    const size_t c_blocks = operands->shapes.of[OPERAND_C].columns;
    StackEntry *stack = pool_take(&operands->pool, batch * sizeof *stack);
    operands->call.stack = stack;
    for (size_t c = 0, e = 0; c < c_blocks; c++) {
        const size_t early = (size_t)random_below(SMM_ENTRIES_PER_C / 2, 2 * batch + c);
        const size_t end = c + 1 == c_blocks ? batch : (c + 1) * batch / c_blocks - early;
        for (; e < end; e++)
            stack[e] =
                (StackEntry){random_below(pool, 2 * e), random_below(pool, 2 * e + 1), (int32_t)c};
    }
}

void operands_make(Operands *operands, const Case *c)
{
    *operands = (Operands){.of = c, .call = case_call(c)};
    operands->call.pool = &operands->pool;
    operands->call.caches = team_caches(operands->call.threads);
    operands->shapes = shapes_of(&operands->call);
    for (OperandId id = 0; id < OPERANDS; id++) {
        const size_t count = operands->elements[id] =
            (size_t)shape_elements(operands->shapes.of[id]);
        if (!count)
            continue;
        void *data = pool_take(&operands->pool, count * element_bytes(case_precision(c)));
        *operand_slot(&operands->call, id) = data;
        operands_fill(operands, id, data, operands->call.threads);
    }
    if (c->benchmark->traits & SPARSE)
        make_matrix(operands);
    if (c->benchmark->kernel == SMM)
        make_stack(operands);
}
