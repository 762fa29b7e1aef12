/* A mock card, small enough for the CPU to play, and its memory. */
#include "tests/cuda/mock.cuh"

#include <sanitizer/asan_interface.h>

#include <cstdio>
#include <cstring>
#include <map>

constexpr size_t MEMORY_BYTES = 256 << 20;

/* The addresses are inverted, so that LeakSanitizer does not take this list for their owner. */
static std::map<uintptr_t, size_t> allocations;
static size_t allocated_bytes;

void require(bool condition, const char *text)
{
    if (condition)
        return;
    fprintf(stderr, "emulation: not true: %s\n", text);
    abort();
}

bool is_set(const char *variable, const std::string &value)
{
    const char *text = getenv(variable);
    return text && text == value;
}

bool is_on_device(const void *address)
{
    const auto below = allocations.lower_bound(~uintptr_t(address));
    return below != allocations.end() && uintptr_t(address) - ~below->first < below->second;
}

void with_device_memory(const std::function<void()> &work)
{
    for (const auto &[key, bytes] : allocations)
        ASAN_UNPOISON_MEMORY_REGION(reinterpret_cast<void *>(~key), bytes);
    work();
    for (const auto &[key, bytes] : allocations)
        ASAN_POISON_MEMORY_REGION(reinterpret_cast<void *>(~key), bytes);
}

static bool card_is(const char *kind)
{
    return is_set("EMULATED_CARD", kind);
}

const char *cudaGetErrorString(cudaError_t status)
{
    static char text[32];
    snprintf(text, sizeof text, "mock error %d", status);
    return text;
}

cudaError_t cudaDriverGetVersion(int *version)
{
    *version = card_is("no-driver") ? 0 : card_is("old-driver") ? 11040 : CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    FAILS_ON_REQUEST(cudaErrorSystemDriverMismatch);
    if (card_is("no-driver") || card_is("old-driver"))
        return cudaErrorInsufficientDriver;
    *count = !card_is("no-device");
    return *count ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaSetDevice(int number)
{
    return number == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *card, int)
{
    *card = {};
    strcpy(card->name, "emulation on the CPU");
    card->major = card_is("old-card") ? 7 : 9;
    card->multiProcessorCount = card_is("large-l2") ? 3 : 1;
    card->l2CacheSize = card_is("large-l2") ? 1000 << 10 : 64 << 10;
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *)
{
    attributes->ptxVersion = 90;
    return card_is("other-build") ? cudaErrorNoKernelImageForDevice : cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *, int,
                                                                   size_t, unsigned)
{
    *blocks = 5;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    *free_bytes = MEMORY_BYTES - allocated_bytes;
    *total_bytes = MEMORY_BYTES;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    FAILS_ON_REQUEST(cudaErrorMemoryAllocation);
    if (bytes > MEMORY_BYTES - allocated_bytes || posix_memalign(memory, 256, bytes))
        return cudaErrorMemoryAllocation;
    memset(*memory, 0xFF, bytes); /* not a number */
    ASAN_POISON_MEMORY_REGION(*memory, bytes);
    allocated_bytes += allocations[~uintptr_t(*memory)] = bytes;
    return cudaSuccess;
}

cudaError_t cudaFree(void *memory)
{
    allocated_bytes -= allocations.at(~uintptr_t(memory));
    allocations.erase(~uintptr_t(memory));
    free(memory);
    return cudaSuccess;
}

cudaError_t cudaMallocHost(void **memory, size_t bytes)
{
    FAILS_ON_REQUEST(cudaErrorMemoryAllocation);
    return posix_memalign(memory, 256, bytes) ? cudaErrorMemoryAllocation : cudaSuccess;
}

cudaError_t cudaFreeHost(void *memory)
{
    free(memory);
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream)
{
    FAILS_ON_REQUEST(cudaErrorInvalidValue);
    if (width > to_pitch || width > from_pitch)
        return cudaErrorInvalidPitchValue;
    REQUIRE(is_on_device(to) == (kind != cudaMemcpyDeviceToHost));
    REQUIRE(is_on_device(from) == (kind != cudaMemcpyHostToDevice));
    enqueue(stream, "memcpy", [=] {
        for (size_t row = 0; row < height; row++)
            memcpy(static_cast<char *>(to) + row * to_pitch,
                   static_cast<const char *>(from) + row * from_pitch, width);
    });
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    FAILS_ON_REQUEST(cudaErrorInvalidValue);
    return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream)
{
    REQUIRE(is_on_device(to));
    enqueue(stream, "memset", [=] { memset(to, byte, bytes); });
    return cudaSuccess;
}
