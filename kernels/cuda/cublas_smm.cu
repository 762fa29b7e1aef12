/* A stack through gemmBatched, whose outputs may not overlap as a stack's do. There are two ways
 * round that, and the plan keeps the faster:
 *
 *   in rounds   call r adds the r-th product of every block of c
 *   at once     one call writes all the products apart, and a small kernel adds them to c */
#include "kernels/cuda/plans.cuh"
#include "kernels/cuda/threads.cuh"

namespace
{

constexpr unsigned THREADS = 256;

/* Entries [first, end) all add to one block of c. */
struct Run {
    size_t first, end, block;
};

std::vector<Run> runs_of(const Call &call)
{
    std::vector<Run> runs;
    for (size_t e = 0; e < call.batch; e++) {
        if (e == 0 || call.stack[e].c != call.stack[e - 1].c)
            runs.push_back({e, e, size_t(call.stack[e].c)});
        runs.back().end++;
    }
    return runs;
}

template <class Real>
__global__ void __launch_bounds__(THREADS)
    add_products(const Run *runs, size_t run_count, size_t size, const Real *products, Real *c)
{
    await_previous_grid();
    const size_t i = size_t(blockIdx.x) * THREADS + threadIdx.x;
    if (i >= run_count * size)
        return;
    const Run run = runs[i / size];
    Real sum = 0;
    for (size_t e = run.first; e < run.end; e++)
        sum += products[e * size + i % size];
    c[run.block * size + i % size] += sum;
}

template <class Real> class BatchedPlan : public GpuPlan
{
  public:
    explicit BatchedPlan(const Call &call) : size(call.m * call.n)
    {
        const std::vector<Run> host_runs = runs_of(call);
        runs.assign(host_runs);
        run_count = host_runs.size();
        products.resize(call.batch * size);
        list_blocks(call, host_runs);
        way = fastest_way(WAYS, [&](int tried) { multiply(call, tried); });
    }
    void run(const Call &call) override
    {
        multiply(call, way);
    }

  private:
    enum { IN_ROUNDS, AT_ONCE, WAYS };

    const size_t size;
    size_t run_count;
    int way;
    DeviceArray<Run> runs;
    DeviceArray<Real> products;
    /* Each lists its blocks in the order of the rounds, and then in that of the stack. */
    DeviceArray<Real *> a, b, c;
    std::vector<size_t> round_ends;

    void list_blocks(const Call &call, std::vector<Run> left)
    {
        std::vector<Real *> of_a, of_b, of_c;
        const auto list = [&](size_t e, Real *to) {
            of_a.push_back(static_cast<Real *>(call.a) + size_t(call.stack[e].a) * call.m * call.k);
            of_b.push_back(static_cast<Real *>(call.b) + size_t(call.stack[e].b) * call.k * call.n);
            of_c.push_back(to);
        };
        while (!left.empty()) {
            for (Run &run : left)
                list(run.first++, static_cast<Real *>(call.c) + run.block * size);
            round_ends.push_back(of_c.size());
            const auto is_done = [](const Run &run) { return run.first == run.end; };
            left.erase(std::remove_if(left.begin(), left.end(), is_done), left.end());
        }
        for (size_t e = 0; e < call.batch; e++)
            list(e, products.data() + e * size);
        a.assign(of_a);
        b.assign(of_b);
        c.assign(of_c);
    }

    void multiply_listed(const Call &call, size_t first, size_t end, Real beta) const
    {
        const int m = int(call.m), n = int(call.n), k = int(call.k);
        const Real one = 1;
        CUBLAS(gemmBatched, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, a.data() + first, m,
               b.data() + first, k, &beta, c.data() + first, m, int(end - first));
    }

    void multiply(const Call &call, int how) const
    {
        if (how == IN_ROUNDS) {
            for (size_t r = 0; r < round_ends.size(); r++)
                multiply_listed(call, r ? round_ends[r - 1] : 0, round_ends[r], 1);
            return;
        }
        multiply_listed(call, call.batch, 2 * call.batch, 0);
        launch(add_products<Real>, unsigned(divide_up(run_count * size, THREADS)), THREADS,
               runs.data(), run_count, size, products.data(), static_cast<Real *>(call.c));
    }
};

} // namespace

GpuPlan *plan_cublas_smm(GpuRoutine routine, const Call &call)
{
    return new_plan<BatchedPlan>(routine, call);
}
