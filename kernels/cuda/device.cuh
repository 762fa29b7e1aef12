/* The open device: checked calls, memory and events that free themselves, and launches. */
#ifndef KERNELS_CUDA_DEVICE_CUH
#define KERNELS_CUDA_DEVICE_CUH

#include "kernels/cuda/plugin.h"

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusparse.h>

#include <algorithm>
#include <functional>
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

void device_open(const GpuHost *host, int number);
void device_close();
void *device_allocate(size_t bytes);
void device_deallocate(void *memory);
void device_upload(void *to, const void *from, size_t bytes);
void device_fetch(void *to, const void *from, size_t bytes);
void device_wait();

/* Each ends the program unless the status is success. */
void check(cudaError_t status, const char *call);
void check(cublasStatus_t status, const char *call);
void check(cusparseStatus_t status, const char *call);
#define CHECK(call) check(call, #call)

template <class Real, class Single, class Double> auto by_precision(Single single, Double twice)
{
    if constexpr (std::is_same_v<Real, float>)
        return single;
    else
        return twice;
}

/* cublasS`name` or cublasD`name`, by the `Real` in scope. */
#define CUBLAS(name, ...)                                                             \
    check(by_precision<Real>(cublasS##name, cublasD##name)(device.blas, __VA_ARGS__), \
          "cuBLAS " #name)

inline cublasFillMode_t triangle_of(const Call &call)
{
    return call.upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

struct Uncopied {
    Uncopied() = default;
    Uncopied(const Uncopied &) = delete;
    Uncopied &operator=(const Uncopied &) = delete;
};

template <class T> class DeviceArray : Uncopied
{
  public:
    DeviceArray() = default;
    ~DeviceArray()
    {
        device_deallocate(items);
    }
    void resize(size_t count) /* and forget the contents */
    {
        device_deallocate(items);
        items = static_cast<T *>(device_allocate(count * sizeof(T)));
    }
    void assign(const T *from, size_t count)
    {
        resize(count);
        device_upload(items, from, count * sizeof(T));
    }
    void assign(const std::vector<T> &from)
    {
        assign(from.data(), from.size());
    }
    T *data() const
    {
        return items;
    }

  private:
    T *items = nullptr;
};

class Event : Uncopied
{
  public:
    explicit Event(unsigned flags = cudaEventDefault);
    ~Event();
    void record(cudaStream_t stream);
    void hold_up(cudaStream_t stream) const;
    void wait() const;
    double seconds_since(const Event &earlier) const;

  private:
    cudaEvent_t event;
};

/* Times queue_work(0) to queue_work(ways - 1), and returns the argument of the fastest. */
int fastest_way(int ways, const std::function<void(int)> &queue_work);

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
