/* The table of routines, and the plug-in's entry points. */
#include "kernels/cuda/plans.cuh"

#include <memory>
#include <new>

namespace
{

const struct {
    KernelId kernel;
    PlanMaker *own, *vendor;
} makers[] = {
    {AXPY, plan_update, plan_cublas},      {DOT, plan_sum, plan_cublas},
    {SCAL, plan_update, plan_cublas},      {COPY, plan_update, plan_cublas},
    {SET, plan_update, nullptr},           {GEMV, nullptr, plan_cublas},
    {SYR2, plan_syr2, plan_cublas},        {GEMM, nullptr, plan_cublas},
    {POTRF, plan_potrf, nullptr},          {SMM, plan_smm, plan_cublas_smm},
    {SPMV, plan_spmv, plan_cusparse_spmv}, {PEAK_FMA, plan_fma, nullptr},
    {PEAK_READ, plan_sum, nullptr},        {PEAK_COPY, plan_update, plan_cublas},
    {PEAK_UPDATE, plan_update, nullptr},
};

PlanMaker *maker_of(GpuRoutine routine)
{
    for (const auto &row : makers)
        if (row.kernel == routine.kernel)
            return routine.library == GPU_OWN ? row.own : row.vendor;
    return nullptr;
}

size_t evictor_bytes()
{
    return 4 * device.facts.l2_bytes;
}

/* Reads a buffer larger than L2. Writing it would leave dirty lines for the next call to pay for.
 */
class Evictor
{
  public:
    Evictor()
    {
        call.n = evictor_bytes() / sizeof(float);
        call.incx = call.incy = 1;
        call.batch = 1;
        buffer.resize(call.n + 1);
        call.x = buffer.data();
        call.c = buffer.data() + call.n;
        CHECK(cudaMemsetAsync(call.x, 0, evictor_bytes(), device.queue));
        plan.reset(plan_sum({GPU_OWN, PEAK_READ, F32}, call));
    }
    void run()
    {
        plan->run(call);
    }

  private:
    Call call = {};
    DeviceArray<float> buffer;
    std::unique_ptr<GpuPlan> plan;
};

struct Shared {
    int users = 0;
    Event start, stop;
    std::unique_ptr<Evictor> evictor;
} * shared;

const GpuFacts *open_plugin(const GpuHost *host, int device_number)
{
    if (!shared) {
        device_open(host, device_number);
        device.facts.peak_fmas = peak_fma_count();
        shared = new Shared;
    }
    shared->users++;
    return &device.facts;
}

void close_plugin()
{
    if (--shared->users)
        return;
    delete shared;
    shared = nullptr;
    device_close();
}

size_t room()
{
    size_t free_bytes, total_bytes;
    CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
    /* The driver rounds allocations up, and the libraries load their kernels on first use. */
    return free_bytes - std::min(free_bytes, evictor_bytes() + total_bytes / 64);
}

bool has(GpuRoutine routine)
{
    return maker_of(routine) != nullptr;
}

GpuPlan *prepare(GpuRoutine routine, const Call *call)
{
    try {
        return maker_of(routine)(routine, *call);
    } catch (const std::bad_alloc &) {
        return nullptr;
    }
}

void run(GpuPlan *plan, const Call *call)
{
    plan->run(*call);
}

void release(GpuPlan *plan)
{
    device_wait();
    delete plan;
}

void evict()
{
    if (!shared->evictor)
        shared->evictor = std::make_unique<Evictor>();
    shared->evictor->run();
}

void start()
{
    shared->start.record(device.queue);
}

double stop()
{
    shared->stop.record(device.queue);
    return shared->stop.seconds_since(shared->start);
}

} // namespace

extern "C" __attribute__((visibility("default"))) const GpuPlugin kbench_gpu = {
    .version = FLOPKIT_VERSION,
    .call_size = sizeof(Call),
    .open = open_plugin,
    .close = close_plugin,
    .room = room,
    .allocate = device_allocate,
    .deallocate = device_deallocate,
    .upload = device_upload,
    .fetch = device_fetch,
    .has = has,
    .prepare = prepare,
    .run = run,
    .release = release,
    .evict = evict,
    .wait = device_wait,
    .start = start,
    .stop = stop,
};
