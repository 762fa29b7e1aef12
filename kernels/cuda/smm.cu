/* A stack of small multiplies. Every entry brings new blocks of a and b, so memory is the limit.
 *
 * A warp takes an even share of the stack. It loads both blocks straight into the tensor cores'
 * registers, all loads before any use, and keeps its sum there until the block of c changes. Shares
 * may split a run of entries, so sums reach c by atomic adds. Both precisions multiply in double.
 */
#include "kernels/cuda/threads.cuh"

namespace
{

constexpr unsigned THREADS = 128, WARPS = THREADS / WARP;
constexpr int SIDE = 8, STEP = 4; /* of warp_multiply_add() */
constexpr int MOST_FRAGMENTS = GPU_SMM_TILE / SIDE;

template <class Real> struct Stack {
    const StackEntry *entries;
    unsigned count, share; /* entries in all, and for one warp */
    int m, n, k;
    unsigned tiles_down, tiles; /* of one block of c; adjacent warps take one each */
    const Real *a, *b;
    Real *c;
};

/* A warp's DOWN by ACROSS fragments of a block of c. */
template <class Real, int DOWN, int ACROSS> struct Tile {
    /* The steps along k that are loaded at once: all of a cube's, or half if they would spill. */
    static constexpr bool HALVES = !FROM_SM_90 && DOWN * ACROSS * sizeof(Real) > 96;
    static constexpr int STEPS = (DOWN > ACROSS ? DOWN : ACROSS) * SIDE / STEP / (HALVES ? 2 : 1);

    int row, column; /* of this lane's first elements of a and b */
    double sum[DOWN][ACROSS][2];

    __device__ void add_product(const Stack<Real> &s, StackEntry entry, int first)
    {
        const int depth = first + threadIdx.x % STEP;
        const Real *a = s.a + size_t(entry.a) * (s.m * s.k) + (depth * s.m + row);
        const Real *b = s.b + size_t(entry.b) * (s.k * s.n) + (column * s.k + depth);
        Real of_a[STEPS][DOWN] = {}, of_b[STEPS][ACROSS] = {};
        UNROLLED
        for (int p = 0; p < STEPS; p++) {
            const bool within = depth + p * STEP < s.k;
            UNROLLED
            for (int i = 0; i < DOWN; i++)
                if (within && row + i * SIDE < s.m)
                    of_a[p][i] = load_with_line(a + p * STEP * s.m + i * SIDE);
            UNROLLED
            for (int j = 0; j < ACROSS; j++)
                if (within && column + j * SIDE < s.n)
                    of_b[p][j] = load_with_line(b + j * SIDE * s.k + p * STEP);
        }
        UNROLLED
        for (int p = 0; p < STEPS; p++) {
            if (first + p * STEP >= s.k)
                break;
            UNROLLED
            for (int f = 0; f < DOWN * ACROSS; f++)
                warp_multiply_add(of_a[p][f % DOWN], of_b[p][f / DOWN], sum[f % DOWN][f / DOWN]);
        }
    }

    __device__ void flush(const Stack<Real> &s, int32_t block)
    {
        const int lane = threadIdx.x % WARP;
        const int left = column - lane / STEP + lane % STEP * 2;
        Real *c = s.c + size_t(block) * (s.m * s.n) + (left * s.m + row);
        UNROLLED
        for (int j = 0; j < 2 * ACROSS; j++) {
            const int right = j / 2 * SIDE + j % 2;
            UNROLLED
            for (int i = 0; i < DOWN; i++) {
                if (row + i * SIDE < s.m && left + right < s.n)
                    atomicAdd(c + right * s.m + i * SIDE, Real(sum[i][j / 2][j % 2]));
                sum[i][j / 2][j % 2] = 0;
            }
        }
    }
};

/* Large tiles may take all the registers that two blocks leave them. */
template <class Real, int DOWN, int ACROSS>
__global__ void __launch_bounds__(THREADS, DOWN *ACROSS >= 8 ? 2 : 0) smm_kernel(Stack<Real> s)
{
    await_previous_grid();
    const unsigned warp = blockIdx.x * WARPS + threadIdx.x / WARP, place = warp % s.tiles;
    const unsigned first = warp / s.tiles * s.share, end = min(first + s.share, s.count);
    if (first >= end)
        return;
    const int group = threadIdx.x % WARP / STEP;
    Tile<Real, DOWN, ACROSS> tile = {int(place % s.tiles_down) * GPU_SMM_TILE + group,
                                     int(place / s.tiles_down) * GPU_SMM_TILE + group,
                                     {}};
    StackEntry next = s.entries[first];
    NOT_UNROLLED
    for (unsigned e = first; e < end; e++) {
        const StackEntry entry = next;
        next = s.entries[min(e + 1, end - 1)];
        NOT_UNROLLED
        for (int depth = 0; depth < s.k; depth += tile.STEPS * STEP)
            tile.add_product(s, entry, depth);
        if (e + 1 == end || next.c != entry.c)
            tile.flush(s, entry.c);
    }
}

/* The generic kernel is the largest, with one warp for each tile. */
template <class Real, int... SHAPE>
auto kernel_for(const Call &call, std::integer_sequence<int, SHAPE...>)
{
    void (*const kernels[])(Stack<Real>) = {
        smm_kernel<Real, SHAPE / MOST_FRAGMENTS + 1, SHAPE % MOST_FRAGMENTS + 1>...};
    const size_t shape = (call.m - 1) / SIDE * MOST_FRAGMENTS + (call.n - 1) / SIDE;
    return kernels[gpu_smm_is_tuned(&call) ? shape : sizeof...(SHAPE) - 1];
}

template <class Real> void prepare(GpuPlan &plan, const Call &call)
{
    const auto kernel =
        kernel_for<Real>(call, std::make_integer_sequence<int, MOST_FRAGMENTS * MOST_FRAGMENTS>());
    const size_t down = divide_up(call.m, GPU_SMM_TILE);
    const size_t tiles = down * divide_up(call.n, GPU_SMM_TILE);
    const size_t shares = std::max<size_t>(resident_blocks(kernel, THREADS) * WARPS / tiles, 1);
    const size_t share = divide_up(call.batch, shares);
    const unsigned blocks = unsigned(divide_up(divide_up(call.batch, share) * tiles, WARPS));
    const Stack<Real> stack = {.entries = plan.upload(call.stack, call.batch),
                               .count = unsigned(call.batch),
                               .share = unsigned(share),
                               .m = int(call.m),
                               .n = int(call.n),
                               .k = int(call.k),
                               .tiles_down = unsigned(down),
                               .tiles = unsigned(tiles),
                               .a = static_cast<Real *>(call.a),
                               .b = static_cast<Real *>(call.b),
                               .c = static_cast<Real *>(call.c)};
    plan.run = [=](const Call &) { launch(kernel, blocks, THREADS, stack); };
}

} // namespace

Planners plan_smm = {prepare<float>, prepare<double>};
