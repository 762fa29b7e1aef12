/* Hybrid l1 Gauss-Seidel: x[i] += (y[i] - A[i] x) / l1[i] for each of a thread's rows in turn, with
 * the old x outside them.
 *
 * The old values go first, as an spmv into the right-hand side. Then bundles give each window, and
 * strips each slice, all that does not depend on it. That leaves one multiply-add between rows. */
#ifndef KERNELS_RELAX_H
#define KERNELS_RELAX_H

#include "kernels/l1_norm.h"
#include "kernels/spmv.h"

typedef struct {
    Strips outside, inside;
    real *factors; /* for each slice a vector of 1 / l1, then one of subdiagonal / l1 */
} RelaxPart;

typedef struct {
    real *rhs;
    RelaxPart part[];
} RelaxPlan;

static bool relax_part_build(RelaxPart *part, const Csr *matrix, int index, int parts)
{
    if ((parts > 1 && !strips_build(&part->outside, matrix, index, parts, OUTSIDE_BLOCK)) ||
        !strips_build(&part->inside, matrix, index, parts, INSIDE_BLOCK))
        return false;
    const size_t first = part->inside.first, end = part->inside.end;
    const size_t bytes = 2 * round_up(end - first, LANES) * sizeof(real);
    if (!(part->factors = kernel_alloc(bytes)))
        return false;
    memset(part->factors, 0, bytes);
    for (size_t row = first; row < end; row++) {
        real *factor = part->factors + (row - first) / LANES * 2 * LANES + (row - first) % LANES;
        factor[0] = 1 / l1_norm(matrix, row, first, end);
        for (int32_t e = matrix->start[row]; row > first && e < matrix->start[row + 1]; e++)
            if ((size_t)matrix->column[e] + 1 == row)
                factor[LANES] = ((const real *)matrix->value)[e] * factor[0];
    }
    return true;
}

static bool relax_prepare(Call *call)
{
    RelaxPlan *plan = calloc(1, sizeof *plan + (size_t)call->threads * sizeof *plan->part);
    call->plan = plan;
    if (!plan || !(plan->rhs = kernel_alloc(call->matrix->rows * sizeof(real))))
        return false;
    bool ok = true;
#pragma omp parallel for num_threads(call->threads) schedule(static, 1) reduction(&& : ok)
    for (int p = 0; p < call->threads; p++)
        ok = relax_part_build(&plan->part[p], call->matrix, p, call->threads) && ok;
    return ok;
}

static void relax_release(Call *call)
{
    RelaxPlan *plan = call->plan;
    if (!plan)
        return;
    for (int p = 0; p < call->threads; p++) {
        strips_free(&plan->part[p].outside);
        strips_free(&plan->part[p].inside);
        free(plan->part[p].factors);
    }
    free(plan->rhs);
    release_plan(call);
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

static void relax_inside(const Call *call, int index, int parts)
{
    const RelaxPlan *plan = call->plan;
    const Strips strips = plan->part[index].inside;
    Bundles bundles = strips.bundles;
    const real *value = strips.value, *factor = plan->part[index].factors;
    real *x = call->x, previous = 0, window[WINDOW_ROWS];
    for (size_t first = strips.first; first < strips.end; first += WINDOW_ROWS) {
        const size_t end = min_size(first + WINDOW_ROWS, strips.end);
        const bool on_border =
            parts > 1 && plan->part[index].outside.occupied[(first - strips.first) / WINDOW_ROWS];
        const real *rhs = (on_border ? plan->rhs : (const real *)call->y) + first;
        if (*bundles.in_window)
            rhs = memcpy(window, rhs, round_up(end - first, LANES) * sizeof(real));
        bundles_add_window(&bundles, -1, x, window);
        for (size_t row = first; row < end; row += LANES, rhs += LANES, factor += 2 * LANES) {
            const size_t rows = min_size(LANES, end - row);
            const int32_t *late = strips.late.start + (row - strips.first);
            const vec residual = load(rhs) - strips_times(&strips, row, &value, x);
            real early[LANES];
            store(early, load(x + row) + load(factor) * residual);
            if (rows < LANES || late[0] != late[LANES]) {
                previous =
                    relax_late(&strips.late, late, early, factor, rows, previous, x, x + row);
                continue;
            }
            UNROLLED
            for (size_t i = 0; i < LANES; i++)
                x[row + i] = previous = early[i] - factor[LANES + i] * previous;
        }
    }
}

static void relax_outside(const Call *call, int index, int parts)
{
    const RelaxPlan *plan = call->plan;
    if (parts > 1)
        spmv_rows(&plan->part[index].outside, -1, call->x, 1, call->y, plan->rhs);
}

static void relax(const Call *call)
{
    run_parts(relax_outside, call, call->threads);
    run_parts(relax_inside, call, call->threads);
}

#endif
