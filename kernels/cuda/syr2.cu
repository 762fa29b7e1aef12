/* syr2 reads and writes its triangle once, in tiles. A thread has eight columns in flight.
 *
 * A row of the grid takes a strip of columns from the left and its mirror from the right. Together
 * they are about n high, so hardly any block falls outside the triangle. */
#include "kernels/cuda/threads.cuh"

namespace
{

constexpr unsigned THREADS_DOWN = 64, THREADS = 128, COLUMNS = 8;
constexpr unsigned BLOCKS_AT_ONCE = 5; /* leaves registers for all the loads */
constexpr unsigned STRIP = THREADS / THREADS_DOWN * COLUMNS;

template <class Real> struct Syr2 {
    unsigned n, strips;
    bool upper;
    Real alpha;
    Vector<Real> x, y;
    Real *a;
    size_t lda;
};

struct Range {
    unsigned first, count;
};

/* The tiles of a strip that touch the triangle. */
template <class Real>
__device__ Range tiles_of(const Syr2<Real> &s, unsigned strip, unsigned height)
{
    const unsigned diagonal = strip * STRIP / height, last = (s.n - 1) / height;
    return s.upper ? Range{0, diagonal + 1} : Range{diagonal, last - diagonal + 1};
}

template <class Real> __device__ bool holds(const Syr2<Real> &s, unsigned row, unsigned column)
{
    return (column < s.n) & (s.upper ? row <= column : row >= column);
}

/* One pack of rows in each of COLUMNS columns, which need no tests if they are all INSIDE. A pack
 * on the diagonal is loaded whole, but only its elements in the triangle are stored. */
template <bool INSIDE, int WIDTH, class Real>
__device__ void update_columns(const Syr2<Real> &s, unsigned row, unsigned column)
{
    using Rows = Pack<Real, WIDTH>;
    Real *const corner = s.a + column * s.lda + row;
    Rows a[COLUMNS] = {};
    UNROLLED
    for (unsigned c = 0; c < COLUMNS; c++)
        if (INSIDE || holds(s, s.upper ? row : row + WIDTH - 1, column + c))
            a[c] = load_past_l1(reinterpret_cast<Rows *>(corner + c * s.lda));
    const Rows x = *s.x.template pack<WIDTH>(row / WIDTH),
               y = *s.y.template pack<WIDTH>(row / WIDTH);
    UNROLLED
    for (unsigned c = 0; c < COLUMNS; c += WIDTH) {
        const unsigned j = (INSIDE ? column + c : min(column + c, s.n - 1)) / WIDTH;
        const Rows x_j = *s.x.template pack<WIDTH>(j), y_j = *s.y.template pack<WIDTH>(j);
        UNROLLED
        for (int i = 0; i < WIDTH * WIDTH; i++) {
            Real &element = a[c + i / WIDTH].at[i % WIDTH];
            element += s.alpha * x.at[i % WIDTH] * y_j.at[i / WIDTH];
            element += s.alpha * y.at[i % WIDTH] * x_j.at[i / WIDTH];
        }
    }
    UNROLLED
    for (unsigned c = 0; c < COLUMNS; c++) {
        Real *const to = corner + c * s.lda;
        if (INSIDE || holds(s, s.upper ? row + WIDTH - 1 : row, column + c)) {
            *reinterpret_cast<Rows *>(to) = a[c];
        } else {
            UNROLLED
            for (int e = 0; e < WIDTH; e++)
                if (holds(s, row + e, column + c))
                    to[e] = a[c].at[e];
        }
    }
}

template <int WIDTH, class Real>
__global__ void __launch_bounds__(THREADS, BLOCKS_AT_ONCE) syr2_kernel(Syr2<Real> s)
{
    constexpr unsigned HEIGHT = THREADS_DOWN * WIDTH;
    static_assert(HEIGHT % STRIP == 0, "the diagonal crosses a strip within one tile");
    await_previous_grid();
    unsigned strip = blockIdx.y, tile = blockIdx.x;
    Range tiles = tiles_of(s, strip, HEIGHT);
    if (tile >= tiles.count) {
        tile -= tiles.count;
        strip = s.strips - 1 - strip;
        tiles = tiles_of(s, strip, HEIGHT);
        if (strip == blockIdx.y || tile >= tiles.count)
            return;
    }
    const unsigned row = (tiles.first + tile) * HEIGHT + threadIdx.x % THREADS_DOWN * WIDTH;
    const unsigned column = strip * STRIP + threadIdx.x / THREADS_DOWN * COLUMNS;
    if (row >= s.n || column >= s.n)
        return;
    if (row / HEIGHT != column / HEIGHT && column + COLUMNS <= s.n)
        update_columns<true, WIDTH>(s, row, column);
    else
        update_columns<false, WIDTH>(s, row, column);
}

template <class Real> void prepare(GpuPlan &plan, const Call &call)
{
    const Syr2<Real> s = {unsigned(call.n),
                          unsigned(divide_up(call.n, STRIP)),
                          call.upper,
                          Real(call.alpha),
                          Vector<Real>(call.x, call.n, call.incx),
                          Vector<Real>(call.y, call.n, call.incy),
                          static_cast<Real *>(call.a),
                          call.lda};
    const bool wide = call.n % WIDEST<Real> == 0 && call.lda % WIDEST<Real> == 0 &&
                      call.incx == 1 && call.incy == 1;
    const size_t tiles_down = divide_up(call.n, THREADS_DOWN * (wide ? WIDEST<Real> : 1));
    const dim3 blocks(unsigned(tiles_down + 2), unsigned(divide_up(s.strips, 2)));
    const auto kernel = wide ? syr2_kernel<WIDEST<Real>, Real> : syr2_kernel<1, Real>;
    plan.run = [=](const Call &) { launch(kernel, blocks, THREADS, s); };
}

} // namespace

Planners plan_syr2 = {prepare<float>, prepare<double>};
