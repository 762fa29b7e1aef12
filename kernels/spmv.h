/* Sparse matrix times vector. Each thread converts its own rows to strips and bundles. */
#ifndef KERNELS_SPMV_H
#define KERNELS_SPMV_H

#include "kernels/strips.h"

/* to = alpha A x + beta y, in the part's rows. If `to` is not y, empty windows are left out. */
static void spmv_rows(const Strips *part, real alpha, const real *x, real beta, const real *y,
                      real *to)
{
    const Strips strips = *part;
    Bundles bundles = strips.bundles;
    const real *value = strips.value;
    for (size_t first = strips.first; first < strips.end; first += WINDOW_ROWS) {
        const size_t end = min_size(first + WINDOW_ROWS, strips.end);
        const bool wanted = to == y || strips.occupied[(first - strips.first) / WINDOW_ROWS];
        for (size_t row = first; wanted && row < end; row += LANES)
            store_scaled(to + row, alpha, strips_times(&strips, row, &value, x), beta, y + row,
                         end - row);
        bundles_add_window(&bundles, alpha, x, to + first);
    }
}

static bool spmv_prepare(Call *call)
{
    Strips *part = call->plan = calloc((size_t)call->threads, sizeof *part);
    if (!part)
        return false;
    bool ok = true;
#pragma omp parallel for num_threads(call->threads) schedule(static, 1) reduction(&& : ok)
    for (int p = 0; p < call->threads; p++)
        ok = strips_build(&part[p], call->matrix, p, call->threads, EVERY_ENTRY) && ok;
    return ok;
}

static void spmv_release(Call *call)
{
    for (int p = 0; call->plan && p < call->threads; p++)
        strips_free((Strips *)call->plan + p);
    release_plan(call);
}

static void spmv_part(const Call *call, int part, int parts)
{
    (void)parts;
    spmv_rows((const Strips *)call->plan + part, (real)call->alpha, call->x, (real)call->beta,
              call->y, call->y);
}

static void spmv(const Call *call)
{
    run_parts(spmv_part, call, call->threads);
}

#endif
