/* The dense routines and smm through cuBLAS, and peak_copy through the runtime's own copy. */
#include "kernels/cuda/threads.cuh"

#include <cstdlib>

namespace
{

cublasOperation_t operation(bool transposed)
{
    return transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
}

template <class Real> void run(const Call &call)
{
    const int m = int(call.m), n = int(call.n), k = int(call.k);
    const int lda = int(call.lda), incx = int(call.incx), incy = int(call.incy);
    const Real alpha = Real(call.alpha), beta = Real(call.beta);
    Real *const a = static_cast<Real *>(call.a), *const c = static_cast<Real *>(call.c);
    Real *const x = static_cast<Real *>(call.x), *const y = static_cast<Real *>(call.y);
    switch (call.kernel) {
    case AXPY:
        return CUBLAS(axpy, n, &alpha, x, incx, y, incy);
    case DOT: /* a result on the host would make every call wait */
        CHECK(cublasSetPointerMode(device.blas, CUBLAS_POINTER_MODE_DEVICE));
        CUBLAS(dot, n, x, incx, y, incy, c);
        return CHECK(cublasSetPointerMode(device.blas, CUBLAS_POINTER_MODE_HOST));
    case SCAL: /* it does nothing for a negative increment, and the order makes no difference */
        return CUBLAS(scal, n, &alpha, x, abs(incx));
    case COPY:
        return CUBLAS(copy, n, x, incx, y, incy);
    case GEMV:
        return CUBLAS(gemv, operation(call.trans_a), m, n, &alpha, a, lda, x, incx, &beta, y, incy);
    case SYR2:
        return CUBLAS(syr2, triangle_of(call), n, &alpha, x, incx, y, incy, a, lda);
    default:
        return CUBLAS(gemm, operation(call.trans_a), operation(call.trans_b), m, n, k, &alpha, a,
                      lda, static_cast<Real *>(call.b), int(call.ldb), &beta, c, int(call.ldc));
    }
}

template <class Real> void prepare(GpuPlan &plan, const Call &)
{
    plan.run = run<Real>;
}

/* A sweep of L2 takes less time than a launch, so all of them are launched as one graph. */
template <class Real> void prepare_copy(GpuPlan &plan, const Call &call)
{
    cudaGraph_t graph;
    cudaGraphExec_t sweeps;
    CHECK(cudaStreamBeginCapture(device.queue, cudaStreamCaptureModeThreadLocal));
    for (size_t sweep = 0; sweep < call.batch; sweep++)
        CHECK(cudaMemcpyAsync(call.y, call.x, call.n * sizeof(Real), cudaMemcpyDeviceToDevice,
                              device.queue));
    CHECK(cudaStreamEndCapture(device.queue, &graph));
    CHECK(cudaGraphInstantiate(&sweeps, graph, 0));
    CHECK(cudaGraphDestroy(graph));
    plan.at_release.push_back([=] { CHECK(cudaGraphExecDestroy(sweeps)); });
    plan.run = [=](const Call &) { CHECK(cudaGraphLaunch(sweeps, device.queue)); };
}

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

/* A stack through gemmBatched, whose outputs may not overlap as a stack's do. There are two ways
 * round that, and the plan keeps the faster:
 *
 *   in rounds   call r adds the r-th product of every block of c
 *   at once     one call writes all the products apart, and a small kernel adds them to c */
template <class Real> void prepare_smm(GpuPlan &plan, const Call &call)
{
    const size_t size = call.m * call.n;
    const std::vector<Run> runs = runs_of(call);
    Real *const products = plan.allocate<Real>(call.batch * size), *const c =
                                                                       static_cast<Real *>(call.c);
    /* The blocks are listed in the order of the rounds, and then in that of the stack. */
    std::vector<Real *> of_a, of_b, of_c;
    std::vector<size_t> round_starts = {0};
    const auto list = [&](size_t e, Real *to) {
        of_a.push_back(static_cast<Real *>(call.a) + size_t(call.stack[e].a) * call.m * call.k);
        of_b.push_back(static_cast<Real *>(call.b) + size_t(call.stack[e].b) * call.k * call.n);
        of_c.push_back(to);
    };
    for (std::vector<Run> left = runs; !left.empty(); round_starts.push_back(of_c.size())) {
        for (Run &run : left)
            list(run.first++, c + run.block * size);
        const auto is_done = [](const Run &run) { return run.first == run.end; };
        left.erase(std::remove_if(left.begin(), left.end(), is_done), left.end());
    }
    for (size_t e = 0; e < call.batch; e++)
        list(e, products + e * size);
    const auto multiply = [m = int(call.m), n = int(call.n), k = int(call.k),
                           as = plan.upload(of_a), bs = plan.upload(of_b),
                           cs = plan.upload(of_c)](size_t first, size_t end, Real beta) {
        const Real one = 1;
        CUBLAS(gemmBatched, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, as + first, m, bs + first, k,
               &beta, cs + first, m, int(end - first));
    };
    const auto in_rounds = [=] {
        for (size_t r = 1; r < round_starts.size(); r++)
            multiply(round_starts[r - 1], round_starts[r], 1);
    };
    const auto at_once = [=, listed = plan.upload(runs), count = runs.size()] {
        multiply(call.batch, 2 * call.batch, 0);
        launch(add_products<Real>, unsigned(divide_up(count * size, THREADS)), THREADS, listed,
               count, size, products, c);
    };
    keep_fastest(plan, {in_rounds, at_once});
}

} // namespace

Planners plan_cublas = {prepare<float>, prepare<double>};
Planners plan_cublas_smm = {prepare_smm<float>, prepare_smm<double>};
Planners plan_copy = {prepare_copy<float>, prepare_copy<double>};
