/* The `simd` and `ref` back ends: the tables of kernels/. */
#include "tools/kbench/backend.h"

#include "lib/base/message.h"

static void simd_open(Impl *impl)
{
    const Target *target = target_find(impl->isa ? impl->isa : "");
    /* Only SVE's width may be left out: avx is not avx512. */
    if (!target ||
        (impl->isa && strcmp(impl->isa, target->name) != 0 && strcmp(impl->isa, "sve") != 0)) {
        Buf usable = {0};
        for (target = targets; target->name; target++)
            if (target->runs_here())
                buf_printf(&usable, "%s%s", usable.n ? ", " : "", target->name);
        die("--isa %s does not run on this machine, which has %s", impl->isa, buf_text(&usable));
    }
    impl->isa = target->name;
}

static void ref_open(Impl *impl)
{
    impl->isa = NULL;
}

static const char *ref_refusal(const Impl *impl, const Case *c)
{
    (void)impl;
    return c->benchmark->traits & PEAK ? "has no peak loops" : NULL;
}

/* Upper bounds on the plans. A sparse one is at its largest during its conversion. */
static Footprint simd_footprint(const Impl *impl, const Case *c)
{
    (void)impl;
    const Call call = case_call(c);
    const double element = (double)element_bytes(case_precision(c));
    const double m = (double)call.m, n = (double)call.n;
    double bytes = 0;
    if (c->benchmark->traits & SPARSE)
        bytes = (c->matrix ? 2 : 1) * (double)case_nnz(c) * (element + 4) + m * (5 * element + 36);
    else if (call.kernel == POTRF)
        bytes = (n + 384) * (n + 384) / 2 * element;
    else if (call.kernel == GEMM || call.kernel == SMM)
        bytes = call.threads * (fmin(n, 2064) + 300) * fmin((double)call.k, 384) * element;
    else if (call.kernel == GEMV || call.kernel == SYR2)
        bytes = 2 * fmax(m, n) * element;
    return (Footprint){.host = bytes};
}

static void prepare(Session *session)
{
    const char *isa = session->impl->isa;
    session->path = isa && smm_is_small(&session->call) ? PATH_SMM : PATH_BLAS;
    session->kernel = kernel_prepare(isa ? target_find(isa) : &reference, &session->call);
}

static void run(Session *session)
{
    session->kernel->run(&session->call);
}

const Backend simd_backend = {
    .name = "simd", .open = simd_open, .prepare = prepare, .run = run, .footprint = simd_footprint};
const Backend ref_backend = {
    .name = "ref", .open = ref_open, .prepare = prepare, .run = run, .refusal = ref_refusal};
