/* What the kernels share: wide accesses, vectors with an increment, and sums across threads. */
#ifndef KERNELS_CUDA_THREADS_CUH
#define KERNELS_CUDA_THREADS_CUH

#include "kernels/cuda/device.cuh"
#include "kernels/cuda/ptx.cuh"

#define UNROLLED _Pragma("unroll")
#define NOT_UNROLLED _Pragma("unroll 1")

constexpr int WARP = 32;
constexpr unsigned WHOLE_WARP = ~0U;

/* Adjacent elements that one instruction moves. */
template <class Real, int WIDTH> struct alignas(WIDTH * sizeof(Real)) Pack {
    Real at[WIDTH];
};
template <class Real> constexpr int WIDEST = 16 / sizeof(Real);

/* A vector of the BLAS, which runs backwards if its increment is negative. */
template <class Real> struct Vector {
    Real *first;
    ptrdiff_t step;

    Vector(void *lowest, size_t n, ptrdiff_t increment)
        : first(static_cast<Real *>(lowest) + (increment < 0 ? ptrdiff_t(n - 1) * -increment : 0)),
          step(increment)
    {
    }
    __device__ Real &operator[](size_t i) const
    {
        return first[ptrdiff_t(i) * step];
    }
    /* A width over 1 needs a step of 1. */
    template <int WIDTH> __device__ Pack<Real, WIDTH> *pack(size_t i) const
    {
        return reinterpret_cast<Pack<Real, WIDTH> *>(WIDTH == 1 ? &(*this)[i] : first + i * WIDTH);
    }
};

template <class Real, int WIDTH>
__device__ Pack<Real, WIDTH> load_past_l1(const Pack<Real, WIDTH> *from)
{
    using Word = std::conditional_t<WIDTH == 1, Real, int4>;
    const Word word = __ldcg(reinterpret_cast<const Word *>(from));
    Pack<Real, WIDTH> pack;
    memcpy(&pack, &word, sizeof pack);
    return pack;
}

/* The sum over each group of `lanes` adjacent lanes, a power of two. The whole warp calls it. */
template <class Real> __device__ Real sum_lanes(Real value, int lanes = WARP)
{
    for (int distance = lanes / 2; distance; distance /= 2)
        value += __shfl_xor_sync(WHOLE_WARP, value, distance);
    return value;
}

/* Every thread of the block calls it, and gets the sum. */
template <class Real> __device__ Real sum_block(Real value)
{
    __shared__ Real of_warp[WARP];
    const unsigned lane = threadIdx.x % WARP;
    value = sum_lanes(value);
    if (lane == 0)
        of_warp[threadIdx.x / WARP] = value;
    __syncthreads();
    value = lane < blockDim.x / WARP ? of_warp[lane] : 0;
    __syncthreads();
    return sum_lanes(value);
}

/* A sum over the grid in one launch and in a fixed order: the last block adds up all the parts. */
struct GridSum {
    double *parts;
    unsigned *arrived; /* 0 between launches */

    GridSum(GpuPlan &plan, size_t blocks)
        : parts(plan.allocate<double>(blocks)), arrived(plan.upload(std::vector<unsigned>{0}))
    {
    }

    template <class Real> __device__ void finish(double value, Real *result) const
    {
        __shared__ bool is_last;
        value = sum_block(value);
        if (threadIdx.x == 0) {
            parts[blockIdx.x] = value;
            __threadfence();
            is_last = atomicInc(arrived, gridDim.x - 1) == gridDim.x - 1;
            __threadfence();
        }
        __syncthreads();
        if (!is_last)
            return;
        value = 0;
        for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x)
            value += __ldcg(parts + block);
        value = sum_block(value);
        if (threadIdx.x == 0)
            *result = Real(value);
    }
};

#endif
