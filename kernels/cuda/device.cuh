/* The open device: checked calls, events, launches, and the plans that own its memory. */
#ifndef KERNELS_CUDA_DEVICE_CUH
#define KERNELS_CUDA_DEVICE_CUH

#include "kernels/cuda/plugin.h"

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusparse.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <tuple>
#include <type_traits>
#include <vector>

#if CUDART_VERSION < 12040 /* for cusparseSpMV_preprocess */
#error "the plug-in needs CUDA 12.4 or later: load a newer module, or give NVCC=PATH"
#endif

struct Device {
    GpuHost host;
    GpuFacts facts;
    unsigned multiprocessors;
    bool overlaps_launches;
    cudaStream_t queue; /* both libraries use it too */
    cublasHandle_t blas;
    cusparseHandle_t sparse;
};
extern Device device;

const GpuFacts *device_open(const GpuHost *host, int number);
void device_copy(void *to, const void *from, size_t bytes, bool to_device);
void device_wait();

/* Ends the program unless the status, of the runtime or either library, is success. */
template <class Status> void check(Status status, const char *call)
{
    using Describe = const char *(*)(Status);
    const std::tuple describers = {&cudaGetErrorString, &cublasGetStatusString,
                                   &cusparseGetErrorString};
    if (status != Status(0))
        device.host.die("on the GPU, %.*s failed: %s", int(strcspn(call, "(")), call,
                        std::get<Describe>(describers)(status));
}
#define CHECK(call) check(call, #call)

/* cublasS`name` or cublasD`name`, by the `Real` in scope. */
#define CUBLAS(name, ...)                                                                     \
    check(std::get<sizeof(Real) / 8>(std::pair(&cublasS##name, &cublasD##name))(device.blas,  \
                                                                                __VA_ARGS__), \
          "cuBLAS " #name)

inline cublasFillMode_t triangle_of(const Call &call)
{
    return call.upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

struct Event {
    cudaEvent_t event;

    Event(unsigned flags = cudaEventDefault)
    {
        CHECK(cudaEventCreateWithFlags(&event, flags));
    }
    Event(const Event &) = delete;
    ~Event()
    {
        CHECK(cudaEventDestroy(event));
    }
    void record(cudaStream_t stream = device.queue) const
    {
        CHECK(cudaEventRecord(event, stream));
    }
    void hold_up(cudaStream_t stream) const
    {
        CHECK(cudaStreamWaitEvent(stream, event, 0));
    }
    void wait() const
    {
        CHECK(cudaEventSynchronize(event));
    }
    double seconds_since(const Event &earlier) const
    {
        float milliseconds;
        wait();
        CHECK(cudaEventElapsedTime(&milliseconds, earlier.event, event));
        return milliseconds * 1e-3;
    }
};

/* One routine made ready for one case. */
struct GpuPlan {
    std::function<void(const Call &)> run;
    std::vector<std::function<void()>> at_release; /* they run last first */

    template <class T> T *allocate(size_t count)
    {
        void *memory = nullptr;
        if (count) {
            CHECK(cudaMalloc(&memory, count * sizeof(T)));
            at_release.push_back([=] { CHECK(cudaFree(memory)); });
        }
        return static_cast<T *>(memory);
    }
    template <class T> T *upload(const T *from, size_t count)
    {
        T *const to = allocate<T>(count);
        device_copy(to, from, count * sizeof(T), true);
        return to;
    }
    template <class T> T *upload(const std::vector<T> &from)
    {
        return upload(from.data(), from.size());
    }
};

/* Each sets plan.run, and is indexed by Precision. */
using Planners = void (*const[PRECISIONS])(GpuPlan &plan, const Call &call);
extern Planners plan_update, plan_sum, plan_fma, plan_syr2, plan_smm, plan_spmv, plan_potrf;
extern Planners plan_cublas, plan_copy, plan_cublas_smm, plan_cusparse_spmv;

size_t peak_fma_count();
size_t peak_l2_bytes();

/* Times each way to queue the call's work, and gives the plan the fastest. */
void keep_fastest(GpuPlan &plan, const std::vector<std::function<void()>> &ways);

constexpr size_t divide_up(size_t a, size_t b)
{
    return (a + b - 1) / b;
}

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), dim3 blocks, unsigned threads, Arguments... arguments)
{
    cudaLaunchAttribute overlap = {};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {};
    config.gridDim = blocks;
    config.blockDim = threads;
    config.stream = device.queue;
    config.attrs = &overlap;
    config.numAttrs = device.overlaps_launches;
    CHECK(cudaLaunchKernelEx(&config, kernel, arguments...));
}

/* How many blocks of a kernel the device holds at once. */
template <class Function> size_t resident_blocks(Function *kernel, unsigned threads)
{
    int each;
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, int(threads), 0));
    return size_t(each) * device.multiprocessors;
}

#endif
