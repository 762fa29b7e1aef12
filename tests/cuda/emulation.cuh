/* Included ahead of each file of the plug-in, so that a host compiler can build it for tests.
 *
 * It gives the CUDA keywords and intrinsics a meaning on the CPU. The declarations of the runtime
 * and the libraries are the toolkit's own, so the mocks must match them. */
#ifndef TESTS_CUDA_EMULATION_CUH
#define TESTS_CUDA_EMULATION_CUH

#define __device__
#define __global__
#define __shared__ static /* one block runs at a time */
#include <driver_types.h>
#undef __launch_bounds__
#define __launch_bounds__(...)

/* A call whose status is dropped does not compile. */
#undef CUDARTAPI
#define CUDARTAPI __attribute__((warn_unused_result))
#define CUBLASWINAPI CUDARTAPI
#define CUSPARSEAPI CUDARTAPI
#include <cuda_runtime.h>

#include <algorithm>
#include <functional>

extern uint3 threadIdx, blockIdx;
extern dim3 blockDim, gridDim;
using std::min;

struct Offer {
    double a, b;
};
/* Waits for the warp, and returns what each of its lanes offered. */
const Offer *emulated_exchange(Offer offer);
cudaError_t emulated_launch(const cudaLaunchConfig_t *config, std::function<void()> thread);

template <class... Parameters, class... Arguments>
cudaError_t CUDARTAPI emulated_launch(const cudaLaunchConfig_t *config,
                                      void (*kernel)(Parameters...), Arguments... arguments)
{
    return emulated_launch(config, [=] { kernel(arguments...); });
}
#define cudaLaunchKernelEx emulated_launch

void __syncthreads();

inline void __threadfence()
{
}

template <class Real> Real __shfl_xor_sync(unsigned, Real value, int distance)
{
    const unsigned partner = threadIdx.x % 32 ^ distance;
    return Real(emulated_exchange({value, 0})[partner].a);
}

template <class T> T __ldg(const T *from)
{
    return *from;
}
#define __ldcg __ldg
#define __ldcs __ldg

template <class T> void atomicAdd(T *to, T value)
{
    *to += value;
}

inline unsigned atomicInc(unsigned *counter, unsigned last)
{
    const unsigned old = *counter;
    *counter = old >= last ? 0 : old + 1;
    return old;
}

/* These stand in for the assembly of ptx.cuh. */
#define KERNELS_CUDA_PTX_CUH
#define FROM_SM_90 0
#define load_with_line __ldg
void await_previous_grid();
void warp_multiply_add(double a, double b, double (&sum)[2]);

inline void warp_multiply_add_wide(double a, double b, double (&sum)[2][2])
{
    for (int e = 0; e < 4; e++)
        sum[e / 2][e % 2] += 8 * a * b;
}

#endif
