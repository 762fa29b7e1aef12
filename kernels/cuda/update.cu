/* axpy, scal, copy and set, and the peak loops made of them. A thread has four 16-byte loads of
 * each vector in flight before it stores. */
#include "kernels/cuda/plans.cuh"
#include "kernels/cuda/threads.cuh"

namespace
{

constexpr unsigned THREADS = 256, DEPTH = 4, TILE = THREADS * DEPTH;
constexpr unsigned BLOCKS_AT_ONCE = 4; /* leaves registers for all the loads */

/* A routine with one vector has it as y. */
template <class Real> struct Update {
    size_t n, sweeps;
    Real alpha;
    Vector<Real> x, y;
};

template <KernelId ROUTINE, class Real> __device__ Real updated(Real alpha, Real x, Real y)
{
    return ROUTINE == AXPY   ? alpha * x + y
           : ROUTINE == SCAL ? alpha * y
           : ROUTINE == COPY ? x
                             : alpha;
}

/* This thread's packs of the tile that starts at pack `first`. */
template <KernelId ROUTINE, int WIDTH, class Real>
__device__ void update_tile(const Update<Real> &update, size_t first)
{
    const size_t end = update.n / WIDTH;
    Pack<Real, WIDTH> x[DEPTH] = {}, y[DEPTH] = {};
    UNROLLED
    for (unsigned d = 0; d < DEPTH; d++) {
        const size_t i = first + d * THREADS + threadIdx.x;
        if (i < end && (ROUTINE == AXPY || ROUTINE == COPY))
            x[d] = load_past_l1(update.x.template pack<WIDTH>(i));
        if (i < end && (ROUTINE == AXPY || ROUTINE == SCAL))
            y[d] = load_past_l1(update.y.template pack<WIDTH>(i));
    }
    UNROLLED
    for (unsigned d = 0; d < DEPTH; d++) {
        const size_t i = first + d * THREADS + threadIdx.x;
        UNROLLED
        for (int e = 0; e < WIDTH; e++)
            y[d].at[e] = updated<ROUTINE>(update.alpha, x[d].at[e], y[d].at[e]);
        if (i < end)
            *update.y.template pack<WIDTH>(i) = y[d];
    }
}

template <KernelId ROUTINE, int WIDTH, class Real>
__global__ void __launch_bounds__(THREADS, BLOCKS_AT_ONCE) update_kernel(Update<Real> update)
{
    await_previous_grid();
    const size_t sweeps = ROUTINE == COPY || ROUTINE == SCAL ? update.sweeps : 1;
    NOT_UNROLLED
    for (size_t sweep = 0; sweep < sweeps; sweep++) {
        update_tile<ROUTINE, WIDTH>(update, size_t(blockIdx.x) * TILE);
        if (blockIdx.x == 0 && update.n % WIDTH)
            update_tile<ROUTINE, 1>(update, update.n / WIDTH * WIDTH);
    }
}

template <KernelId ROUTINE, class Real> void launch_update(const Call &call)
{
    const Vector<Real> x(call.x, call.n, call.incx);
    const Vector<Real> y = call.y ? Vector<Real>(call.y, call.n, call.incy) : x;
    const bool wide = x.step == 1 && y.step == 1;
    launch(wide ? update_kernel<ROUTINE, WIDEST<Real>, Real> : update_kernel<ROUTINE, 1, Real>,
           unsigned(divide_up(call.n, TILE * (wide ? WIDEST<Real> : 1))), THREADS,
           Update<Real>{call.n, call.batch, Real(call.alpha), x, y});
}

template <class Real> struct UpdatePlan : GpuPlan {
    const KernelId routine;

    explicit UpdatePlan(KernelId id) : routine(id)
    {
    }
    void run(const Call &call) override
    {
        switch (routine) {
        case AXPY:
            return launch_update<AXPY, Real>(call);
        case SET:
            return launch_update<SET, Real>(call);
        case SCAL:
        case PEAK_UPDATE:
            return launch_update<SCAL, Real>(call);
        default:
            return launch_update<COPY, Real>(call);
        }
    }
};

} // namespace

GpuPlan *plan_update(GpuRoutine routine, const Call &)
{
    return new_plan<UpdatePlan>(routine, routine.kernel);
}
