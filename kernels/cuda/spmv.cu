/* Sparse matrix times vector, in slices of 32 rows, one for each warp. The matrix streams past the
 * caches, so that they keep x.
 *
 * A slice whose entries line up is stored by diagonals, with no column for each entry, and slices
 * with the same diagonals share one list of them. Other slices stay compressed rows. Neither form
 * takes more bytes than compressed rows do. */
#include "kernels/cuda/threads.cuh"

#include <map>

static bool operator<(const Diagonal &a, const Diagonal &b)
{
    return std::tie(a.offset, a.lanes) < std::tie(b.offset, b.lanes);
}

namespace
{

constexpr int32_t LONG_ROW = 1024; /* a row with more entries gets a block to itself */

struct alignas(16) Slice {
    uint32_t first_values; /* in units of WARP */
    uint32_t first_diagonal;
    int32_t diagonals;
    int32_t lanes_per_row; /* for compressed rows; 0 for diagonals */
};

/* The conversion, on the host. */
template <class Real> class Slices
{
  public:
    std::vector<Slice> slices;
    std::vector<Diagonal> diagonals;
    std::vector<Real> diagonal_values; /* WARP for each diagonal of each slice */
    /* The compressed rest, in which the other slices' rows are empty. */
    std::vector<int32_t> start, column, long_rows;
    std::vector<Real> value;

    explicit Slices(const Csr &csr) : matrix(csr), values(static_cast<const Real *>(csr.value))
    {
        size_t kept = 0, lined_up = 0;
        for (size_t top = 0; top < matrix.rows; top += WARP) {
            slices.push_back(classify(top, lined_up));
            lined_up += size_t(slices.back().diagonals);
            kept += slices.back().lanes_per_row ? entries_from(top) : 0;
        }
        diagonal_values.resize(lined_up * WARP);
        column.reserve(kept);
        value.reserve(kept);
        start.assign(1, 0);
        for (size_t row = 0; row < matrix.rows; row++) {
            const Slice &slice = slices[row / WARP];
            if (slice.lanes_per_row)
                keep_row(row);
            else
                line_up_row(row, slice);
            start.push_back(int32_t(column.size()));
        }
    }

  private:
    const Csr &matrix;
    const Real *const values;
    std::map<std::vector<Diagonal>, uint32_t> lists; /* where each starts in `diagonals` */

    size_t rows_from(size_t top) const
    {
        return std::min<size_t>(WARP, matrix.rows - top);
    }

    size_t entries_from(size_t top) const
    {
        return size_t(matrix.start[top + rows_from(top)] - matrix.start[top]);
    }

    Slice classify(size_t top, size_t first_values)
    {
        const size_t entries = entries_from(top),
                     bytes = entries * (sizeof(Real) + sizeof(int32_t));
        const size_t most =
            std::min<size_t>(bytes / (WARP * sizeof(Real) + sizeof(Diagonal)), LONG_ROW);
        int32_t next[WARP];
        std::copy_n(matrix.start + top, rows_from(top), next);
        std::vector<Diagonal> found;
        for (Diagonal one; found.size() <= most &&
                           (one = csr_next_diagonal(&matrix, top, rows_from(top), next)).lanes;)
            found.push_back(one);
        if (found.size() > most) {
            int32_t lanes = 1; /* about two to four entries for each */
            while (lanes < WARP && size_t(lanes) * 4 * WARP < entries)
                lanes *= 2;
            return {0, 0, 0, lanes};
        }
        const auto [list, is_new] = lists.try_emplace(found, uint32_t(diagonals.size()));
        if (is_new)
            diagonals.insert(diagonals.end(), found.begin(), found.end());
        return {uint32_t(first_values), list->second, int32_t(found.size()), 0};
    }

    void line_up_row(size_t row, const Slice &slice)
    {
        const size_t lane = row % WARP;
        const Real *from = values + matrix.start[row];
        for (size_t d = 0; d < size_t(slice.diagonals); d++)
            if (diagonals[slice.first_diagonal + d].lanes >> lane & 1)
                diagonal_values[(slice.first_values + d) * WARP + lane] = *from++;
    }

    void keep_row(size_t row)
    {
        const int32_t first = matrix.start[row], end = matrix.start[row + 1];
        column.insert(column.end(), matrix.column + first, matrix.column + end);
        value.insert(value.end(), values + first, values + end);
        if (end - first > LONG_ROW)
            long_rows.push_back(int32_t(row));
    }
};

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
