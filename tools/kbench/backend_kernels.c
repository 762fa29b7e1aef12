/* The `simd` and `ref` back ends: the tables of kernels/. */
#include "tools/kbench/backend.h"

#include "lib/base/message.h"

#include <math.h>

static void simd_open(Contender *contender)
{
    const Target *target = target_find(contender->isa ? contender->isa : "");
    /* Only SVE's width may be left out: avx is not avx512. */
    if (!target || (contender->isa && strcmp(contender->isa, target->name) != 0 &&
                    strcmp(contender->isa, "sve") != 0)) {
        Buf usable = {0};
        for (target = targets; target->name; target++)
            if (target->runs_here())
                buf_printf(&usable, "%s%s", usable.n ? ", " : "", target->name);
        die("--isa %s does not run on this machine, which has %s", contender->isa,
            buf_text(&usable));
    }
    contender->isa = target->name;
}

static void ref_open(Contender *contender)
{
    contender->isa = NULL;
}

static const char *ref_refusal(const Contender *contender, const Case *c)
{
    (void)contender;
    return c->benchmark->traits & PEAK ? "has no peak loops" : NULL;
}

/* Upper bounds on the plans. A sparse one is at its largest while its rest is being bundled. */
static double simd_host_bytes(const Case *c)
{
    const Call call = case_call(c);
    const double element = (double)element_bytes(case_precision(c));
    const double m = (double)call.m, n = (double)call.n;
    switch (c->benchmark->kernel) {
    case SPMV:
    case RELAX:
        return (c->matrix ? 2 : 1) * (double)case_nnz(c) * (element + 4) + m * (3 * element + 24);
    case POTRF:
        return (n + 384) * (n + 384) / 2 * element;
    case GEMM:
    case SMM:
        return call.threads * (fmin(n, 2064) + 300) * fmin((double)call.k, 384) * element;
    case GEMV:
    case SYR2:
        return 2 * fmax(m, n) * element;
    default:
        return 0;
    }
}

static bool prepare_from(const Kernel *table, Session *session)
{
    const Kernel *kernel = &table[session->operands->of->benchmark->kernel];
    session->kernel = kernel;
    return !kernel->prepare || kernel->prepare(&session->call);
}

static bool simd_prepare(Session *session)
{
    const Target *target = target_find(session->contender->isa);
    session->path = smm_is_small(&session->call) ? PATH_SMM : PATH_BLAS;
    return prepare_from(target->kernels[case_precision(session->operands->of)], session);
}

static bool ref_prepare(Session *session)
{
    return prepare_from(
        case_precision(session->operands->of) == F32 ? reference_f32 : reference_f64, session);
}

static void run(Session *session)
{
    session->kernel->run(&session->call);
}

static void release(Session *session)
{
    if (session->kernel->release)
        session->kernel->release(&session->call);
}

const Backend simd_backend = {.name = "simd",
                              .open = simd_open,
                              .host_bytes = simd_host_bytes,
                              .prepare = simd_prepare,
                              .run = run,
                              .release = release};

const Backend ref_backend = {.name = "ref",
                             .open = ref_open,
                             .refusal = ref_refusal,
                             .prepare = ref_prepare,
                             .run = run,
                             .release = release};
