/* Level 1 and the peaks. A thread has four 16-byte loads of each vector in flight.
 * axpy, scal, copy and set have a block for each tile. dot and peak_read have one resident grid,
 * which strides over the vectors. */
#include "kernels/cuda/threads.cuh"

namespace
{

constexpr unsigned THREADS = 256, DEPTH = 4, TILE = THREADS * DEPTH;
constexpr unsigned BLOCKS_AT_ONCE = 4; /* leaves registers for all the loads */

/* A routine with one vector has it as both x and y. */
template <class Real> struct Operands {
    size_t n, sweeps;
    Real alpha;
    Vector<Real> x, y;

    explicit Operands(const Call &call)
        : n(call.n), sweeps(call.batch), alpha(Real(call.alpha)), x(call.x, call.n, call.incx),
          y(call.y ? Vector<Real>(call.y, call.n, call.incy) : x)
    {
    }
    bool is_wide() const
    {
        return x.step == 1 && y.step == 1;
    }
    size_t tiles() const
    {
        return divide_up(n, TILE * (is_wide() ? WIDEST<Real> : 1));
    }
};

/* Does this thread's packs of the tile that starts at pack `first`. Returns their part of a sum. */
template <KernelId ROUTINE, int WIDTH, class Real>
__device__ Real do_tile(const Operands<Real> &on, size_t first)
{
    const size_t end = on.n / WIDTH;
    Pack<Real, WIDTH> x[DEPTH] = {}, y[DEPTH] = {};
    UNROLLED
    for (unsigned d = 0; d < DEPTH; d++) {
        const size_t i = first + d * THREADS + threadIdx.x;
        if (i < end && ROUTINE != SET)
            x[d] = load_past_l1(on.x.template pack<WIDTH>(i));
        if (i < end && (ROUTINE == AXPY || ROUTINE == DOT))
            y[d] = load_past_l1(on.y.template pack<WIDTH>(i));
    }
    Real total = 0;
    UNROLLED
    for (unsigned d = 0; d < DEPTH; d++) {
        const size_t i = first + d * THREADS + threadIdx.x;
        UNROLLED
        for (int e = 0; e < WIDTH; e++) {
            total += ROUTINE == DOT ? x[d].at[e] * y[d].at[e] : x[d].at[e];
            y[d].at[e] = ROUTINE == AXPY   ? on.alpha * x[d].at[e] + y[d].at[e]
                         : ROUTINE == SCAL ? on.alpha * x[d].at[e]
                         : ROUTINE == COPY ? x[d].at[e]
                                           : on.alpha;
        }
        if (i < end && ROUTINE != DOT && ROUTINE != PEAK_READ)
            *on.y.template pack<WIDTH>(i) = y[d];
    }
    return total;
}

template <KernelId ROUTINE, int WIDTH, class Real>
__global__ void __launch_bounds__(THREADS, BLOCKS_AT_ONCE) update_kernel(Operands<Real> on)
{
    await_previous_grid();
    const size_t sweeps = ROUTINE == COPY || ROUTINE == SCAL ? on.sweeps : 1;
    NOT_UNROLLED
    for (size_t sweep = 0; sweep < sweeps; sweep++) {
        do_tile<ROUTINE, WIDTH>(on, size_t(blockIdx.x) * TILE);
        if (blockIdx.x == 0 && on.n % WIDTH)
            do_tile<ROUTINE, 1>(on, on.n / WIDTH * WIDTH);
    }
}

template <KernelId ROUTINE, int WIDTH, class Real>
__global__ void __launch_bounds__(THREADS, BLOCKS_AT_ONCE)
    sum_kernel(Operands<Real> on, GridSum grid, Real *result)
{
    await_previous_grid();
    const size_t packs = on.n / WIDTH, stride = size_t(gridDim.x) * TILE;
    double total = 0;
    NOT_UNROLLED
    for (size_t sweep = 0; sweep < on.sweeps; sweep++) {
        NOT_UNROLLED
        for (size_t first = size_t(blockIdx.x) * TILE; first < packs; first += stride)
            total += do_tile<ROUTINE, WIDTH>(on, first);
        if (blockIdx.x == 0 && on.n % WIDTH)
            total += do_tile<ROUTINE, 1>(on, packs * WIDTH);
    }
    /* The mean of the sweeps needs them all, so the compiler cannot drop any. */
    grid.finish(ROUTINE == DOT ? total : total / double(on.sweeps), result);
}

template <KernelId ROUTINE, class Real> void update(const Call &call)
{
    const Operands<Real> on(call);
    launch(on.is_wide() ? update_kernel<ROUTINE, WIDEST<Real>, Real>
                        : update_kernel<ROUTINE, 1, Real>,
           unsigned(on.tiles()), THREADS, on);
}

template <class Real> void prepare_update(GpuPlan &plan, const Call &call)
{
    plan.run = call.kernel == AXPY  ? update<AXPY, Real>
               : call.kernel == SET ? update<SET, Real>
               : call.y             ? update<COPY, Real>
                                    : update<SCAL, Real>;
}

template <class Real> void prepare_sum(GpuPlan &plan, const Call &call)
{
    const Operands<Real> on(call);
    const auto kernel = !call.y        ? sum_kernel<PEAK_READ, WIDEST<Real>, Real>
                        : on.is_wide() ? sum_kernel<DOT, WIDEST<Real>, Real>
                                       : sum_kernel<DOT, 1, Real>;
    const unsigned blocks = unsigned(std::min(resident_blocks(kernel, THREADS), on.tiles()));
    plan.run = [=, grid = GridSum(plan, blocks)](const Call &now) {
        launch(kernel, blocks, THREADS, on, grid, static_cast<Real *>(now.c));
    };
}

/* peak_fma: multiply-adds on registers. Doubles also try the tensor cores, which smm and cuBLAS's
 * gemm use. Those have no exact form for singles. */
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
    return device.multiprocessors * BLOCKS_AT_ONCE;
}

template <class Real> void prepare_fma(GpuPlan &plan, const Call &call)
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

/* Every block must be resident, or those left over would make all their sweeps alone. So each
 * multiprocessor gets 4 tiles, or 2 if that passes a quarter of L2: large cards split L2 in two,
 * and keep in each half a copy of what the other serves. */
size_t peak_l2_bytes()
{
    const size_t most = size_t(device.multiprocessors) * BLOCKS_AT_ONCE * TILE * 16;
    return most <= device.facts.l2_bytes / 4 ? most : most / 2;
}

Planners plan_update = {prepare_update<float>, prepare_update<double>};
Planners plan_fma = {prepare_fma<float>, prepare_fma<double>};
Planners plan_sum = {prepare_sum<float>, prepare_sum<double>};
