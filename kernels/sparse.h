/* spmv and relax. Each thread converts its own rows.
 *
 * relax is hybrid l1 Gauss-Seidel: x[i] += (y[i] - A[i] x) / l1[i] for each of a thread's rows in
 * turn, with the old x outside them. The old values go first, as an spmv into the right-hand side.
 * Then each panel, window and slice gets all that does not depend on it. On a grid, that leaves one
 * multiply-add between rows. */
#ifndef KERNELS_SPARSE_H
#define KERNELS_SPARSE_H

#include "kernels/diagonals.h"

/* The ways of the trial: how many bytes of each stream to fetch ahead, if any. */
static const size_t sparse_aheads[] = {0, 1024};

typedef struct {
    Sparse product; /* spmv's entries, or those of relax that lie outside the thread's block */
    Sparse block;
    real *factors; /* for each slice a vector of 1 / l1, then one of subdiagonal / l1 */
} SparsePart;

typedef struct {
    real *rhs;
    SparsePart part[];
} SparsePlan;

/* spmv, or for relax rhs = y - A x in the windows that have any entry. */
static void product_part(const Call *call, int index, int parts)
{
    const SparsePlan *plan = call->plan;
    const Sparse *part = &plan->part[index].product;
    const bool is_spmv = call->kernel == SPMV;
    const real alpha = is_spmv ? (real)call->alpha : -1, beta = is_spmv ? (real)call->beta : 1;
    const real *x = call->x, *y = call->y;
    const size_t ahead = sparse_aheads[call->way];
    real *to = is_spmv ? call->y : plan->rhs;
    Sparse next = *part;
    Sell sell = part->sell;
    (void)parts;
    for (size_t first = next.first; first < next.end; first += WINDOW_ROWS) {
        const size_t end = min_size(first + WINDOW_ROWS, next.end);
        const bool wanted = is_spmv || next.occupied[(first - next.first) / WINDOW_ROWS];
        const real *sums = window_sums(part, &sell, first, ahead, x);
        for (size_t row = first; wanted && row < end; row += LANES, sums += LANES)
            store_scaled(to + row, alpha, add_diagonals(&next, load(sums), row, ahead, x), beta,
                         y + row, end - row);
    }
}

static void spmv(const Call *call)
{
    run_parts(product_part, call, call->threads);
}

/* Finishes a slice whose rows read each other by more than the subdiagonal. Returns its last x. */
INLINE real relax_late(const Rows *late, const int32_t *start, const real *early,
                       const real *factor, size_t rows, real previous, const real *x, real *to)
{
    for (size_t i = 0; i < rows; i++) {
        real sum = 0;
        for (int32_t e = start[i]; e < start[i + 1]; e++)
            sum += late->value[e] * x[late->column[e]];
        to[i] = previous = early[i] - factor[i] * sum - factor[LANES + i] * previous;
    }
    return previous;
}

static void relax_block(const Call *call, int index, int parts)
{
    const SparsePlan *plan = call->plan;
    const SparsePart *part = &plan->part[index];
    const size_t ahead = sparse_aheads[call->way];
    const real *factor = part->factors;
    real *x = call->x, previous = 0;
    Sparse next = part->block;
    Sell sell = next.sell;
    for (size_t first = next.first; first < next.end; first += WINDOW_ROWS) {
        const size_t end = min_size(first + WINDOW_ROWS, next.end);
        const bool on_border =
            parts > 1 && part->product.occupied[(first - next.first) / WINDOW_ROWS];
        const real *rhs = on_border ? plan->rhs : call->y;
        const real *sums = window_sums(&part->block, &sell, first, ahead, x);
        for (size_t row = first; row < end; row += LANES, sums += LANES, factor += 2 * LANES) {
            const size_t rows = min_size(LANES, end - row);
            const int32_t *late = next.late.start + (row - next.first);
            const vec residual = load(rhs + row) - add_diagonals(&next, load(sums), row, ahead, x);
            real early[LANES];
            store(early, load(x + row) + load(factor) * residual);
            if (rows < LANES || late[0] != late[LANES]) {
                previous =
                    relax_late(&part->block.late, late, early, factor, rows, previous, x, x + row);
                continue;
            }
            UNROLLED
            for (size_t i = 0; i < LANES; i++)
                x[row + i] = previous = early[i] - factor[LANES + i] * previous;
        }
    }
}

static void relax(const Call *call)
{
    if (call->threads > 1)
        run_parts(product_part, call, call->threads);
    run_parts(relax_block, call, call->threads);
}

static void build_part(const Call *call, int index, int parts)
{
    SparsePart *part = &((SparsePlan *)call->plan)->part[index];
    if (call->kernel == SPMV || parts > 1)
        sparse_build(&part->product, call, index,
                     call->kernel == SPMV ? EVERY_ENTRY : OUTSIDE_BLOCK);
    if (call->kernel == SPMV)
        return;
    sparse_build(&part->block, call, index, INSIDE_BLOCK);
    const Csr *matrix = call->matrix;
    const size_t first = part->block.first, end = part->block.end;
    const size_t bytes = 2 * round_up(end - first, LANES) * sizeof(real);
    part->factors = memset(pool_take(call->pool, bytes), 0, bytes);
    for (size_t row = first; row < end; row++) {
        real *factor = part->factors + (row - first) / LANES * 2 * LANES + (row - first) % LANES;
        factor[0] = 1 / l1_norm(matrix, row, first, end);
        for (int32_t e = matrix->start[row]; row > first && e < matrix->start[row + 1]; e++)
            if ((size_t)matrix->column[e] + 1 == row)
                factor[LANES] = ((const real *)matrix->value)[e] * factor[0];
    }
}

static void sparse_prepare(Call *call)
{
    SparsePlan *plan = call->plan =
        pool_take(call->pool, sizeof *plan + (size_t)call->threads * sizeof *plan->part);
    plan->rhs = pool_take(call->pool, call->matrix->rows * sizeof(real));
    run_parts(build_part, call, call->threads);
    call->ways = COUNT_OF(sparse_aheads);
}

#endif
