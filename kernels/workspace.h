/* Plans that are only scratch memory, and their use for vectors with an increment. */
#ifndef KERNELS_WORKSPACE_H
#define KERNELS_WORKSPACE_H

#include "kernels/simd.h"
#include "kernels/team.h"

#include <stdlib.h>

static bool plan_workspace(Call *call, size_t reals)
{
    call->plan = kernel_alloc(reals * sizeof(real));
    return call->plan != NULL;
}

static void release_plan(Call *call)
{
    free(call->plan);
    call->plan = NULL;
}

static size_t contiguous_room(const Call *call)
{
    return round_up(call->m > call->n ? call->m : call->n, LINE_REALS);
}

static bool contiguous_prepare(Call *call)
{
    return plan_workspace(call, 2 * contiguous_room(call));
}

/* The vector itself, or a copy in slot 0 or 1 of the plan. Level 2 reads it many times over. */
static real *contiguous(const Call *call, size_t slot, void *vector, size_t n, ptrdiff_t inc)
{
    if (inc == 1)
        return vector;
    real *to = (real *)call->plan + slot * contiguous_room(call);
    const real *from = first_element(vector, n, inc);
    for (size_t i = 0; i < n; i++)
        to[i] = from[(ptrdiff_t)i * inc];
    return to;
}

#endif
