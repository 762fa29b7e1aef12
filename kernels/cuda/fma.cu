/* peak_fma: multiply-adds on registers. Doubles also try the tensor cores, which smm and cuBLAS's
 * gemm use. Those have no exact form for singles. */
#include "kernels/cuda/threads.cuh"

namespace
{

constexpr unsigned THREADS = 256, BLOCKS_PER_MULTIPROCESSOR = 4;
constexpr int CHAINS = 8, TENSOR_CHAINS = 4, STEPS = 64, ROUNDS = 128;

/* With factor = step = 1, which the compiler cannot know, each multiply-add counts itself. */
template <class Real>
__global__ void __launch_bounds__(THREADS)
    fma_kernel(Real factor, Real step, GridSum grid, Real *result)
{
    await_previous_grid();
    Real chain[CHAINS];
    UNROLLED
    for (int c = 0; c < CHAINS; c++)
        chain[c] = Real(threadIdx.x + c);
    NOT_UNROLLED
    for (int round = 0; round < ROUNDS; round++) {
        UNROLLED
        for (int s = 0; s < STEPS; s++) {
            UNROLLED
            for (int c = 0; c < CHAINS; c++)
                chain[c] = chain[c] * factor + step;
        }
    }
    double count = 0;
    UNROLLED
    for (int c = 0; c < CHAINS; c++)
        count += chain[c] - Real(threadIdx.x + c);
    grid.finish(count, result);
}

/* As many multiply-adds: each step gives a thread 4 sums of 8. No two start alike, or the compiler
 * could merge them. */
__global__ void __launch_bounds__(THREADS, 2)
    tensor_kernel(double a, double b, GridSum grid, double *result)
{
    await_previous_grid();
    double chain[TENSOR_CHAINS][2][2], count = 0;
    UNROLLED
    for (int i = 0; i < 4 * TENSOR_CHAINS; i++)
        count -= chain[i / 4][i / 2 % 2][i % 2] = i;
    NOT_UNROLLED
    for (int round = 0; round < ROUNDS * STEPS * CHAINS / (32 * TENSOR_CHAINS); round++) {
        UNROLLED
        for (int c = 0; c < TENSOR_CHAINS; c++)
            warp_multiply_add_wide(a, b, chain[c]);
    }
    UNROLLED
    for (int i = 0; i < 4 * TENSOR_CHAINS; i++)
        count += chain[i / 4][i / 2 % 2][i % 2];
    grid.finish(count, result);
}

unsigned fma_blocks()
{
    return device.multiprocessors * BLOCKS_PER_MULTIPROCESSOR;
}

template <class Real> void prepare(GpuPlan &plan, const Call &call)
{
    const GridSum grid(plan, fma_blocks());
    const auto way = [&](auto kernel) {
        return [=] {
            launch(kernel, fma_blocks(), THREADS, Real(call.alpha), Real(call.beta), grid,
                   static_cast<Real *>(call.c));
        };
    };
    if constexpr (std::is_same_v<Real, double>)
        keep_fastest(plan, {way(fma_kernel<Real>), way(tensor_kernel)});
    else
        plan.run = [only = way(fma_kernel<Real>)](const Call &) { only(); };
}

} // namespace

size_t peak_fma_count()
{
    return size_t(fma_blocks()) * THREADS * ROUNDS * STEPS * CHAINS;
}

Planners plan_fma = {prepare<float>, prepare<double>};
