/* LIBXSMM on a stack, in its three ways: a call for each entry, the same with the next entry named
 * for prefetching (as DBCSR calls it), and a batch-reduce call for each run that adds to one block.
 */
#include "tests/bench/kernels/peers.h"

#include "kernels/team.h"
#include "lib/base/message.h"

#include <libxsmm.h>

enum { LONGEST_RUN = 64 };

static void xsmm_open(Impl *impl)
{
    libxsmm_init();
    impl->isa = libxsmm_get_target_arch();
}

static const char *xsmm_refusal(const Impl *impl, const Case *c)
{
    (void)impl;
    return c->benchmark->kernel == SMM && case_precision(c) == F64 ? NULL
                                                                   : "runs only smm in f64_r";
}

static void xsmm_prepare(Session *session)
{
    const Backend *backend = session->impl->backend;
    const int m = (int)session->call.m, n = (int)session->call.n, k = (int)session->call.k;
    const int prefetch = backend == &xsmm_prefetch_backend ? LIBXSMM_GEMM_PREFETCH_AL2BL2_VIA_C
                                                           : LIBXSMM_GEMM_PREFETCH_NONE;
    libxsmm_xmmfunction *kernel = session->state = pool_take(session->call.pool, sizeof *kernel);
    if (backend == &xsmm_reduce_backend)
        kernel->dmra = libxsmm_dmmdispatch_reducebatch_addr(m, n, k, NULL, NULL, NULL, NULL, NULL,
                                                            NULL, &prefetch);
    else
        kernel->dmm = libxsmm_dmmdispatch(m, n, k, NULL, NULL, NULL, NULL, NULL, NULL, &prefetch);
    if (!kernel->dmm)
        die("LIBXSMM has no kernel for this shape");
}

static void run_entries(const Session *session, const StackEntry *e, const StackEntry *end)
{
    const libxsmm_xmmfunction kernel = *(const libxsmm_xmmfunction *)session->state;
    const Call *call = &session->call;
    const size_t a_size = call->m * call->k, b_size = call->k * call->n, c_size = call->m * call->n;
    const double *a = call->a, *b = call->b;
    double *c = call->c;
    for (; session->impl->backend != &xsmm_reduce_backend && e < end; e++) {
        const StackEntry *next = e + 1 < end ? e + 1 : e;
        kernel.dmm(a + e->a * a_size, b + e->b * b_size, c + e->c * c_size, a + next->a * a_size,
                   b + next->b * b_size, c + next->c * c_size);
    }
    for (unsigned long long count; e < end; e += count) {
        const double *as[LONGEST_RUN], *bs[LONGEST_RUN];
        for (count = 0; count < LONGEST_RUN && e + count < end && e[count].c == e->c; count++) {
            as[count] = a + e[count].a * a_size;
            bs[count] = b + e[count].b * b_size;
        }
        kernel.dmra(as, bs, c + e->c * c_size, &count);
    }
}

static void xsmm_run(Session *session)
{
    const Call *call = &session->call;
#pragma omp parallel for num_threads(call->threads)
    for (int part = 0; part < call->threads; part++)
        run_entries(session, call->stack + stack_part_start(call, part, call->threads),
                    call->stack + stack_part_start(call, part + 1, call->threads));
}

#define XSMM_BACKEND(title)                                                                   \
    {                                                                                         \
        .name = (title), .open = xsmm_open, .refusal = xsmm_refusal, .prepare = xsmm_prepare, \
        .run = xsmm_run                                                                       \
    }

const Backend xsmm_backend = XSMM_BACKEND("xsmm");
const Backend xsmm_prefetch_backend = XSMM_BACKEND("xsmm-prefetch");
const Backend xsmm_reduce_backend = XSMM_BACKEND("xsmm-reduce");
