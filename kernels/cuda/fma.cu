/* peak_fma: multiply-adds on registers. It leaves the tensor cores idle. */
#include "kernels/cuda/plans.cuh"
#include "kernels/cuda/threads.cuh"

namespace
{

constexpr unsigned THREADS = 256, BLOCKS_PER_MULTIPROCESSOR = 4;
constexpr int CHAINS = 8, STEPS = 64, ROUNDS = 128;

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

unsigned fma_blocks()
{
    return device.multiprocessors * BLOCKS_PER_MULTIPROCESSOR;
}

template <class Real> struct FmaPlan : GpuPlan {
    const GridSumSpace space{fma_blocks()};

    void run(const Call &call) override
    {
        launch(fma_kernel<Real>, fma_blocks(), THREADS, Real(call.alpha), Real(call.beta),
               space.view(), static_cast<Real *>(call.c));
    }
};

} // namespace

size_t peak_fma_count()
{
    return size_t(fma_blocks()) * THREADS * ROUNDS * STEPS * CHAINS;
}

GpuPlan *plan_fma(GpuRoutine routine, const Call &)
{
    return new_plan<FmaPlan>(routine);
}
