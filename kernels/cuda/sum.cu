/* dot, and peak_read, which is dot without y. One resident grid strides over the vectors. */
#include "kernels/cuda/plans.cuh"
#include "kernels/cuda/threads.cuh"

namespace
{

constexpr unsigned THREADS = 256, DEPTH = 4, TILE = THREADS * DEPTH;
constexpr unsigned BLOCKS_AT_ONCE = 4; /* leaves registers for all the loads */

template <class Real> struct Sum {
    size_t n, sweeps;
    Vector<Real> x, y;
    Real *result;
};

/* Over this thread's packs of the tile that starts at pack `first`. */
template <bool HAS_Y, int WIDTH, class Real>
__device__ Real sum_tile(const Sum<Real> &sum, size_t first)
{
    const size_t end = sum.n / WIDTH;
    Pack<Real, WIDTH> x[DEPTH] = {}, y[DEPTH] = {};
    UNROLLED
    for (unsigned d = 0; d < DEPTH; d++) {
        const size_t i = first + d * THREADS + threadIdx.x;
        if (i < end)
            x[d] = load_past_l1(sum.x.template pack<WIDTH>(i));
        if (i < end && HAS_Y)
            y[d] = load_past_l1(sum.y.template pack<WIDTH>(i));
    }
    Real total = 0;
    UNROLLED
    for (unsigned d = 0; d < DEPTH; d++) {
        UNROLLED
        for (int e = 0; e < WIDTH; e++)
            total += HAS_Y ? x[d].at[e] * y[d].at[e] : x[d].at[e];
    }
    return total;
}

template <bool HAS_Y, int WIDTH, class Real>
__global__ void __launch_bounds__(THREADS, BLOCKS_AT_ONCE) sum_kernel(Sum<Real> sum, GridSum grid)
{
    await_previous_grid();
    const size_t packs = sum.n / WIDTH, stride = size_t(gridDim.x) * TILE;
    double total = 0;
    NOT_UNROLLED
    for (size_t sweep = 0; sweep < sum.sweeps; sweep++) {
        NOT_UNROLLED
        for (size_t first = size_t(blockIdx.x) * TILE; first < packs; first += stride)
            total += sum_tile<HAS_Y, WIDTH>(sum, first);
        if (blockIdx.x == 0 && sum.n % WIDTH)
            total += sum_tile<HAS_Y, 1>(sum, packs * WIDTH);
    }
    /* The mean of the sweeps needs them all, so the compiler cannot drop any. */
    grid.finish(HAS_Y ? total : total / double(sum.sweeps), sum.result);
}

template <class Real> class SumPlan : public GpuPlan
{
  public:
    explicit SumPlan(const Call &call)
        : wide(call.incx == 1 && call.incy == 1),
          kernel(!call.y ? sum_kernel<false, WIDEST<Real>, Real>
                 : wide  ? sum_kernel<true, WIDEST<Real>, Real>
                         : sum_kernel<true, 1, Real>),
          blocks(std::min(resident_blocks(kernel, THREADS),
                          divide_up(call.n, TILE * (wide ? WIDEST<Real> : 1)))),
          space(blocks)
    {
    }
    void run(const Call &call) override
    {
        const Sum<Real> sum = {call.n, call.batch, Vector<Real>(call.x, call.n, call.incx),
                               Vector<Real>(call.y, call.n, call.incy),
                               static_cast<Real *>(call.c)};
        launch(kernel, unsigned(blocks), THREADS, sum, space.view());
    }

  private:
    const bool wide;
    void (*const kernel)(Sum<Real>, GridSum);
    const size_t blocks;
    const GridSumSpace space;
};

} // namespace

GpuPlan *plan_sum(GpuRoutine routine, const Call &call)
{
    return new_plan<SumPlan>(routine, call);
}
