#include "kernels/cuda/device.cuh"

#include <cmath>
#include <cstdio>

Device device;

static void select_device(int number)
{
    const auto die = device.host.die;
    int driver, count = 0;
    CHECK(cudaDriverGetVersion(&driver));
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (!driver || status == cudaErrorStubLibrary)
        die("no NVIDIA driver is installed here; run on a node with a GPU");
    if (status == cudaErrorInsufficientDriver)
        die("the NVIDIA driver is for CUDA %d.%d, too old for a plug-in built with %d.%d; "
            "run make cuda with an older toolkit",
            driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    if (status == cudaErrorNoDevice)
        die("no CUDA device is visible; ask the scheduler for a GPU, and see CUDA_VISIBLE_DEVICES");
    check(status, "cudaGetDeviceCount");
    if (number >= count)
        die("there is no CUDA device %d; --device takes 0 to %d here", number, count - 1);
    CHECK(cudaSetDevice(number));
}

/* Never launched: it shows which build of the kernels the driver would run. */
static __global__ void sample_kernel()
{
}

static void check_build(const cudaDeviceProp &card)
{
    if (card.major < 8)
        device.host.die("%s has compute capability %d.%d, and the plug-in needs 8.0 or more",
                        card.name, card.major, card.minor);
    cudaFuncAttributes build;
    const cudaError_t status =
        cudaFuncGetAttributes(&build, reinterpret_cast<void *>(sample_kernel));
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
        status == cudaErrorUnsupportedPtxVersion)
        device.host.die("the plug-in has no code for %s; run make cuda CUDA_ARCHS=%d%d", card.name,
                        card.major, card.minor);
    check(status, "cudaFuncGetAttributes");
    /* Code built for an older card has no wait in await_previous_grid(), whatever it runs on. */
    device.overlaps_launches = build.ptxVersion >= 90;
}

static void open_libraries()
{
    int version;
    CHECK(cublasCreate(&device.blas));
    CHECK(cublasSetStream(device.blas, device.queue));
    CHECK(cublasGetVersion(device.blas, &version));
    snprintf(device.facts.vendor_library, sizeof device.facts.vendor_library, "cuBLAS %d.%d.%d",
             version / 10000, version / 100 % 100, version % 100);
    CHECK(cusparseCreate(&device.sparse));
    CHECK(cusparseSetStream(device.sparse, device.queue));
}

const GpuFacts *device_open(const GpuHost *host, int number)
{
    device.host = *host;
    select_device(number);
    cudaDeviceProp card;
    CHECK(cudaGetDeviceProperties(&card, number));
    check_build(card);
    GpuFacts &facts = device.facts;
    snprintf(facts.name, sizeof facts.name, "%s", card.name);
    snprintf(facts.isa, sizeof facts.isa, "sm_%d%d", card.major, card.minor);
    facts.l2_bytes = size_t(card.l2CacheSize);
    device.multiprocessors = unsigned(card.multiProcessorCount);
    facts.peak_fmas = peak_fma_count();
    facts.peak_l2_bytes = peak_l2_bytes();
    CHECK(cudaStreamCreateWithFlags(&device.queue, cudaStreamNonBlocking));
    open_libraries();
    return &facts;
}

void device_copy(void *to, const void *from, size_t bytes, bool to_device)
{
    const cudaMemcpyKind direction = to_device ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    if (bytes)
        CHECK(cudaMemcpyAsync(to, from, bytes, direction, device.queue));
    device_wait();
}

void device_wait()
{
    CHECK(cudaStreamSynchronize(device.queue));
}

void keep_fastest(GpuPlan &plan, const std::vector<std::function<void()>> &ways)
{
    constexpr int TRIALS = 3, CALLS = 2; /* the first trial also loads the library's kernels */
    const Event start, end;
    double least_s = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++)
        for (const std::function<void()> &way : ways) {
            start.record();
            for (int call = 0; call < CALLS; call++)
                way();
            end.record();
            const double seconds = end.seconds_since(start);
            if (seconds < least_s)
                plan.run = [way](const Call &) { way(); };
            least_s = std::min(least_s, seconds);
        }
}
