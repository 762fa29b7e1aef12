/* The `cuda` and `cublas` back ends, which keep a copy of the operands on the device. */
#include "tools/kbench/backend.h"

#include "kernels/cuda/plugin.h"
#include "lib/base/message.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

static const GpuPlugin *gpu;
static const Target *host_target;

/* It lies in ../lib/flopkit from the program, and stays loaded. */
static const GpuPlugin *load_plugin(void)
{
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        die("cannot look for the CUDA plug-in: /proc/self/exe: %s", strerror(errno));
    Buf text = {0};
    buf_printf(&text, "%s/lib/flopkit/kbench-cuda.so", dirname(dirname(program)));
    free(program);
    const char *path = buf_text(&text);
    if (access(path, F_OK) != 0)
        die("no CUDA plug-in at %s; build it with make cuda, before make install", path);
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        die("the CUDA plug-in does not load: %s; load the CUDA module that it was built with, or "
            "run make cuda again",
            dlerror());
    const GpuPlugin *plugin = dlsym(handle, GPU_PLUGIN_SYMBOL);
    if (!plugin || strcmp(plugin->version, FLOPKIT_VERSION) != 0 ||
        plugin->call_size != sizeof(Call))
        die("%s is not the CUDA plug-in of this kbench; run make cuda again", path);
    buf_free(&text);
    return plugin;
}

static GpuLibrary library_of(const Impl *impl)
{
    return impl->backend == &cuda_backend ? GPU_OWN : GPU_VENDOR;
}

/* As in DBCSR, blocks that are too large for the device's kernels are multiplied on the host. */
static bool falls_back(const Impl *impl, const Call *call)
{
    return library_of(impl) == GPU_OWN && call->kernel == SMM && !smm_is_small(call);
}

static void gpu_open(Impl *impl)
{
    static const GpuFacts *facts;
    static PeakSizes peaks;
    simd_backend.open(impl); /* settles --isa for the host's share */
    if (!facts) {
        host_target = target_find(impl->isa);
        gpu = load_plugin();
        facts = gpu->open(&(GpuHost){die, omp_get_wtime, host_target}, impl->device_number);
    }
    impl->device = facts->name;
    impl->isa = facts->isa;
    impl->library = library_of(impl) == GPU_OWN ? NULL : facts->vendor_library;
    peaks = (PeakSizes){
        .fmas = facts->peak_fmas,
        .footprint = {[LEVEL_L2] = facts->peak_l2_bytes, [LEVEL_MEMORY] = facts->l2_bytes * 40},
        .traffic = facts->l2_bytes * 40};
    impl->peaks = &peaks;
    impl->evict = gpu->evict;
    impl->start = gpu->start;
    impl->stop = gpu->stop;
}

static const char *gpu_refusal(const Impl *impl, const Case *c)
{
    if (!gpu->has(library_of(impl), c->benchmark->kernel))
        return "does not have it";
    return library_of(impl) == GPU_VENDOR && case_is_trivial(c) ? TRIVIAL_REFUSAL : NULL;
}

/* The vendor's plans are the larger: a sliced copy of the matrix, or every product of a stack. */
static Footprint gpu_footprint(const Impl *impl, const Case *c)
{
    const Call call = case_call(c);
    if (falls_back(impl, &call))
        return simd_backend.footprint(impl, c);
    const bool vendor = library_of(impl) == GPU_VENDOR;
    const double element = (double)element_bytes(call.precision);
    const double entries = call.kernel == SMM ? (double)call.batch : 0, nnz = (double)case_nnz(c);
    const double matrix = nnz * (element + 4) * (vendor ? GPU_SELL_GROWTH : 1);
    const double products = entries * ((double)(call.m * call.n) * element + 7 * sizeof(void *));
    return (Footprint){.host = matrix + (nnz > 0 ? 8 * (double)call.m : 0) + entries * 96,
                       .gpu = operands_bytes(c) + nnz + (double)call.m +
                              (vendor ? matrix + products : 0),
                       .gpu_free = (double)gpu->room()};
}

static size_t bytes_of(const Session *session, OperandId id)
{
    return session->operands->elements[id] * element_bytes(session->call.precision);
}

static void gpu_prepare(Session *session)
{
    Call *call = &session->call;
    if (falls_back(session->impl, call)) {
        session->kernel = kernel_prepare(host_target, call);
        return;
    }
    session->state = gpu->plan_start();
    for (OperandId id = 0; id < OPERANDS; id++) {
        void **slot = operand_slot(call, id);
        *slot = gpu->upload(session->state, *slot, bytes_of(session, id));
    }
    session->path = PATH_ACC;
    session->untuned = library_of(session->impl) == GPU_OWN && !gpu_smm_is_tuned(call);
    gpu->prepare(session->state, library_of(session->impl), call);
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
    gpu->release(session->state);
}

static void gpu_copy_output(Session *session, bool to_gpu)
{
    const OperandId id = session->operands->of->benchmark->output;
    void *on_host = operands_output(session->operands), *on_gpu = *operand_slot(&session->call, id);
    if (!session->kernel)
        gpu->copy(to_gpu ? on_gpu : on_host, to_gpu ? on_host : on_gpu, bytes_of(session, id),
                  to_gpu);
}

#define GPU_HOOKS                                                                     \
    .open = gpu_open, .prepare = gpu_prepare, .run = gpu_run, .release = gpu_release, \
    .refusal = gpu_refusal, .footprint = gpu_footprint, .copy_output = gpu_copy_output

const Backend cuda_backend = {.name = "cuda", GPU_HOOKS};
const Backend cublas_backend = {.name = "cublas", GPU_HOOKS};
