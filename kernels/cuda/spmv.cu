/* Sparse matrix times vector, on the slices of slices.cuh. The matrix streams past the caches, so
 * that they keep x. */
#include "kernels/cuda/slices.cuh"

namespace
{

constexpr unsigned THREADS = 128, LONG_ROW_THREADS = 256;
constexpr unsigned BLOCKS_AT_ONCE = 8;              /* leaves registers for all the loads */
constexpr int IN_FLIGHT = 8, ENTRIES_IN_FLIGHT = 4; /* diagonals; a lane's compressed entries */

template <class Real> struct Product {
    unsigned rows;
    const Slice *slices;
    const Diagonal *diagonals;
    const int32_t *start, *column, *long_rows;
    const Real *diagonal_values, *value, *x;
    Real *y;
    Real alpha, beta;

    __device__ void store(unsigned row, Real sum) const
    {
        y[row] = alpha * sum + (beta == 0 ? 0 : beta * y[row]);
    }

    /* Every `step`th compressed entry in [first, end). */
    __device__ Real sum_entries(unsigned first, unsigned end, unsigned step) const
    {
        Real sum = 0;
        NOT_UNROLLED
        for (unsigned e = first; e < end; e += ENTRIES_IN_FLIGHT * step) {
            Real values[ENTRIES_IN_FLIGHT] = {};
            int32_t columns[ENTRIES_IN_FLIGHT] = {};
            UNROLLED
            for (int i = 0; i < ENTRIES_IN_FLIGHT; i++)
                if (e + i * step < end) {
                    columns[i] = __ldcs(column + e + i * step);
                    values[i] = __ldcs(value + e + i * step);
                }
            UNROLLED
            for (int i = 0; i < ENTRIES_IN_FLIGHT; i++)
                sum += values[i] * (e + i * step < end ? __ldg(x + columns[i]) : 0);
        }
        return sum;
    }
};

template <class Real>
__device__ void multiply_diagonals(const Product<Real> &p, Slice slice, unsigned row)
{
    const unsigned lane = row % WARP;
    const Real *values = p.diagonal_values + size_t(slice.first_values) * WARP + lane;
    const Diagonal *diagonals = p.diagonals + slice.first_diagonal;
    Real sum = 0;
    NOT_UNROLLED
    for (int first = 0; first < slice.diagonals; first += IN_FLIGHT) {
        Real value[IN_FLIGHT] = {}, x[IN_FLIGHT] = {};
        Diagonal diagonal[IN_FLIGHT] = {};
        UNROLLED
        for (int d = 0; d < IN_FLIGHT; d++)
            if (first + d < slice.diagonals) {
                value[d] = __ldcs(values + (first + d) * WARP);
                diagonal[d] = diagonals[first + d];
            }
        UNROLLED
        for (int d = 0; d < IN_FLIGHT; d++)
            if (diagonal[d].lanes >> lane & 1)
                x[d] = __ldg(p.x + (int32_t(row) + diagonal[d].offset));
        UNROLLED
        for (int d = 0; d < IN_FLIGHT; d++)
            sum += value[d] * x[d];
    }
    if (row < p.rows)
        p.store(row, sum);
}

template <class Real> __device__ void multiply_rows(const Product<Real> &p, int lanes, unsigned top)
{
    const unsigned lane = threadIdx.x % WARP, place = lane & (lanes - 1);
    for (int pass = 0; pass < lanes; pass++) {
        const unsigned row = top + (pass * WARP + lane) / lanes;
        const unsigned first = p.start[min(row, p.rows)], end = p.start[min(row + 1, p.rows)];
        const bool is_ours = row < p.rows && end - first <= LONG_ROW;
        const Real sum = sum_lanes(is_ours ? p.sum_entries(first + place, end, lanes) : 0, lanes);
        if (is_ours && place == 0)
            p.store(row, sum);
    }
}

template <class Real>
__global__ void __launch_bounds__(THREADS, BLOCKS_AT_ONCE) slices_kernel(Product<Real> p)
{
    await_previous_grid();
    const unsigned row = blockIdx.x * THREADS + threadIdx.x, top = row / WARP * WARP;
    if (top >= p.rows)
        return;
    const Slice slice = p.slices[row / WARP];
    if (slice.lanes_per_row)
        multiply_rows(p, slice.lanes_per_row, top);
    else
        multiply_diagonals(p, slice, row);
}

template <class Real>
__global__ void __launch_bounds__(LONG_ROW_THREADS) long_rows_kernel(Product<Real> p)
{
    await_previous_grid();
    const unsigned row = p.long_rows[blockIdx.x];
    const Real sum =
        sum_block(p.sum_entries(p.start[row] + threadIdx.x, p.start[row + 1], LONG_ROW_THREADS));
    if (threadIdx.x == 0)
        p.store(row, sum);
}

template <class Real> void prepare(GpuPlan &plan, const Call &call)
{
    const Slices<Real> host(*call.matrix);
    const Product<Real> product = {.rows = unsigned(call.matrix->rows),
                                   .slices = plan.upload(host.slices),
                                   .diagonals = plan.upload(host.diagonals),
                                   .start = plan.upload(host.start),
                                   .column = plan.upload(host.column),
                                   .long_rows = plan.upload(host.long_rows),
                                   .diagonal_values = plan.upload(host.diagonal_values),
                                   .value = plan.upload(host.value),
                                   .x = static_cast<Real *>(call.x),
                                   .y = static_cast<Real *>(call.y),
                                   .alpha = Real(call.alpha),
                                   .beta = Real(call.beta)};
    plan.run = [product, long_rows = unsigned(host.long_rows.size())](const Call &) {
        launch(slices_kernel<Real>, unsigned(divide_up(product.rows, THREADS)), THREADS, product);
        if (long_rows)
            launch(long_rows_kernel<Real>, long_rows, LONG_ROW_THREADS, product);
    };
}

} // namespace

Planners plan_spmv = {prepare<float>, prepare<double>};
