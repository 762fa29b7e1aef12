/* The table of routines, and the plug-in's entry points. */
#include "kernels/cuda/device.cuh"

#include <new>

namespace
{

const struct {
    KernelId kernel;
    Planners *own, *vendor;
} routines[] = {
    {AXPY, &plan_update, &plan_cublas},
    {DOT, &plan_sum, &plan_cublas},
    {SCAL, &plan_update, &plan_cublas},
    {COPY, &plan_update, &plan_cublas},
    {SET, &plan_update, nullptr},
    {GEMV, nullptr, &plan_cublas},
    {SYR2, &plan_syr2, &plan_cublas},
    {GEMM, nullptr, &plan_cublas},
    {POTRF, &plan_potrf, nullptr},
    {SMM, &plan_smm, &plan_cublas_smm},
    {SPMV, &plan_spmv, &plan_cusparse_spmv},
    {PEAK_FMA, &plan_fma, nullptr},
    {PEAK_READ, &plan_sum, nullptr},
    {PEAK_COPY, &plan_update, &plan_copy},
    {PEAK_UPDATE, &plan_update, nullptr},
};

Planners *planners_of(GpuLibrary library, KernelId kernel)
{
    for (const auto &row : routines)
        if (row.kernel == kernel)
            return library == GPU_OWN ? row.own : row.vendor;
    return nullptr;
}

size_t evictor_bytes()
{
    return 4 * device.facts.l2_bytes;
}

/* Reads a buffer larger than L2. Writing would leave dirty lines for the next call to pay for. */
void evict()
{
    static GpuPlan &plan = *new GpuPlan; /* never released */
    static Call call;
    if (!plan.run) {
        call.n = evictor_bytes() / sizeof(float);
        call.incx = call.incy = call.batch = 1;
        call.x = plan.allocate<float>(call.n);
        call.c = plan.allocate<float>(1);
        CHECK(cudaMemsetAsync(call.x, 0, evictor_bytes(), device.queue));
        plan_sum[F32](plan, call);
    }
    plan.run(call);
}

size_t room()
{
    size_t free_bytes, total_bytes;
    CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
    /* The driver rounds allocations up, and the libraries load their kernels on first use. */
    return free_bytes - std::min(free_bytes, evictor_bytes() + total_bytes / 64);
}

void prepare(GpuPlan *plan, GpuLibrary library, const Call *call)
{
    try {
        (*planners_of(library, call->kernel))[call->precision](*plan, *call);
    } catch (const std::bad_alloc &) {
        device.host.die("out of memory on the host; run a smaller case");
    }
}

void release(GpuPlan *plan)
{
    device_wait();
    for (; plan && !plan->at_release.empty(); plan->at_release.pop_back())
        plan->at_release.back()();
    delete plan;
}

const Event *started, *stopped; /* never destroyed: at exit the runtime may be gone */

void start()
{
    if (!started) {
        started = new Event;
        stopped = new Event;
    }
    started->record();
}

double stop()
{
    stopped->record();
    return stopped->seconds_since(*started);
}

} // namespace

extern "C" __attribute__((visibility("default"))) const GpuPlugin kbench_gpu = {
    .version = FLOPKIT_VERSION,
    .call_size = sizeof(Call),
    .open = device_open,
    .has = [](GpuLibrary library,
              KernelId kernel) { return planners_of(library, kernel) != nullptr; },
    .room = room,
    .plan_start = [] { return new GpuPlan; },
    .upload = [](GpuPlan *plan, const void *from, size_t bytes) -> void * {
        return plan->upload(static_cast<const char *>(from), bytes);
    },
    .copy = device_copy,
    .prepare = prepare,
    .run = [](GpuPlan *plan, const Call *call) { plan->run(*call); },
    .release = release,
    .evict = evict,
    .wait = device_wait,
    .start = start,
    .stop = stop,
};
