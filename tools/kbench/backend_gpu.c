/* The `cuda` and `cublas` back ends, which keep a copy of the operands on the device. */
#include "tools/kbench/backend.h"

#include "lib/base/memory.h"
#include "lib/base/message.h"
#include "tools/kbench/gpu_plugin.h"

#include <omp.h>

static const GpuPlugin *gpu;
static GpuHost host;
static PeakSizes peaks;

static GpuRoutine routine_of(const Contender *contender, const Case *c)
{
    return (GpuRoutine){contender->backend == &cuda_backend ? GPU_OWN : GPU_VENDOR,
                        c->benchmark->kernel, case_precision(c)};
}

/* As in DBCSR, blocks that are too large for the device's kernels are multiplied on the host. */
static bool falls_back(const Contender *contender, const Case *c)
{
    const Call call = case_call(c);
    return contender->backend == &cuda_backend && c->benchmark->kernel == SMM &&
           !smm_is_small(&call);
}

static void gpu_open(Contender *contender)
{
    simd_backend.open(contender); /* settles --isa for the host's share */
    host = (GpuHost){die, omp_get_wtime, target_find(contender->isa)};
    gpu = gpu ? gpu : gpu_plugin_load();
    const GpuFacts *facts = gpu->open(&host, contender->device_number);
    contender->device = facts->name;
    contender->isa = facts->isa;
    contender->library = contender->backend == &cuda_backend ? NULL : facts->vendor_library;
    /* Large cards split L2 in two, and keep in each half a copy of what the other serves. */
    peaks = (PeakSizes){
        .fmas = facts->peak_fmas,
        .footprint = {[LEVEL_L2] = facts->l2_bytes / 4, [LEVEL_MEMORY] = facts->l2_bytes * 40},
        .traffic = facts->l2_bytes * 40};
    contender->peaks = &peaks;
}

static void gpu_close(Contender *contender)
{
    (void)contender;
    gpu->close();
}

static const char *gpu_refusal(const Contender *contender, const Case *c)
{
    if (!gpu->has(routine_of(contender, c)))
        return "does not have it";
    return contender->backend == &cublas_backend && case_is_trivial(c) ? TRIVIAL_REFUSAL : NULL;
}

/* Upper bounds on the plans, as are those on the device. */
static double gpu_host_bytes(const Case *c)
{
    if (c->benchmark->kernel == SMM)
        return simd_backend.host_bytes(c) + c->value[P_BATCH] * 12 * sizeof(void *);
    return c->benchmark->traits & SPARSE ? operands_bytes(c) : 0;
}

static double gpu_device_bytes(const Contender *contender, const Case *c)
{
    if (falls_back(contender, c))
        return 0;
    const Call call = case_call(c);
    double plan = (double)(case_nnz(c) + call.m); /* a sparse matrix's lists and buffers */
    if (c->benchmark->kernel == SMM && contender->backend == &cublas_backend)
        plan = (double)call.batch *
               ((double)call.m * (double)call.n * (double)element_bytes(case_precision(c)) +
                7 * sizeof(void *));
    return operands_bytes(c) + plan;
}

static double gpu_room(const Contender *contender)
{
    (void)contender;
    return (double)gpu->room();
}

static size_t bytes_of(const Session *session, OperandId id)
{
    return session->operands->elements[id] * element_bytes(case_precision(session->operands->of));
}

static bool gpu_prepare(Session *session)
{
    const Case *c = session->operands->of;
    if (falls_back(session->contender, c)) {
        session->path = PATH_BLAS;
        session->kernel = &host.target->kernels[case_precision(c)][SMM];
        return session->kernel->prepare(&session->call);
    }
    for (OperandId id = 0; id < OPERANDS; id++) {
        void **slot = operand_slot(&session->call, id), *on_host = *slot;
        *slot = gpu->allocate(bytes_of(session, id));
        gpu->upload(*slot, on_host, bytes_of(session, id));
    }
    const GpuRoutine routine = routine_of(session->contender, c);
    session->path = PATH_ACC;
    session->untuned = routine.library == GPU_OWN && !gpu_smm_is_tuned(&session->call);
    session->state = gpu->prepare(routine, &session->call);
    return session->state != NULL;
}

static void gpu_run(Session *session)
{
    const Benchmark *benchmark = session->operands->of->benchmark;
    Tracer *tracer = session->call.tracer;
    if (session->kernel) {
        gpu->wait(); /* until the device's clock has started */
        session->kernel->run(&session->call);
    } else if (!tracer || benchmark->kernel == POTRF) {
        gpu->run(session->state, &session->call);
    } else {
        const double start_s = omp_get_wtime();
        gpu->start();
        gpu->run(session->state, &session->call);
        tracer->record(tracer, GPU_LANE, 0, benchmark->kernel == SMM ? "gemm" : benchmark->name,
                       start_s, start_s + gpu->stop());
    }
}

static void gpu_release(Session *session)
{
    if (session->kernel) {
        session->kernel->release(&session->call);
        return;
    }
    gpu->release(session->state);
    for (OperandId id = 0; id < OPERANDS; id++)
        gpu->deallocate(*operand_slot(&session->call, id));
}

static void gpu_upload(Session *session)
{
    const OperandId id = session->operands->of->benchmark->output;
    if (!session->kernel)
        gpu->upload(*operand_slot(&session->call, id), operands_output(session->operands),
                    bytes_of(session, id));
}

static void gpu_fetch(Session *session)
{
    const OperandId id = session->operands->of->benchmark->output;
    if (!session->kernel)
        gpu->fetch(operands_output(session->operands), *operand_slot(&session->call, id),
                   bytes_of(session, id));
}

static void gpu_evict(const Contender *contender)
{
    (void)contender;
    gpu->evict();
}

static void gpu_start(const Contender *contender)
{
    (void)contender;
    gpu->start();
}

static double gpu_stop(const Contender *contender)
{
    (void)contender;
    return gpu->stop();
}

#define GPU_HOOKS                                                                               \
    .open = gpu_open, .close = gpu_close, .refusal = gpu_refusal, .host_bytes = gpu_host_bytes, \
    .device_bytes = gpu_device_bytes, .device_room = gpu_room, .prepare = gpu_prepare,          \
    .run = gpu_run, .release = gpu_release, .upload = gpu_upload, .fetch = gpu_fetch,           \
    .evict = gpu_evict, .start = gpu_start, .stop = gpu_stop

const Backend cuda_backend = {.name = "cuda", GPU_HOOKS};
const Backend cublas_backend = {.name = "cublas", GPU_HOOKS};
