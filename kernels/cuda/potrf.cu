/* Hybrid left-looking Cholesky of a matrix on the device. For each block column:
 *
 *   queue 0    syrk  gemm ...................  trsm
 *   queue 1          get          set
 *   host                  potrf
 *
 * so the diagonal block's trip to the host hides behind the update of the blocks below it. The
 * comments speak of a lower factor; an upper one is its transpose. */
#include "kernels/cuda/device.cuh"

#include <deque>
#include <memory>

namespace
{

/* Larger blocks suit gemm, but the host's share grows with their square. */
size_t block_side(size_t n)
{
    return std::min<size_t>(n, n <= 8192 ? 192 : 384);
}

/* A queued task, whose events tell a tracer later when it really ran. */
struct Task {
    int queue;
    const char *name;
    Event start, end;
};

template <class Real> class Cholesky
{
  public:
    Cholesky(GpuPlan &plan, const Call &call)
        : on_host(call), a(static_cast<Real *>(call.a)), n(int(call.n)), lda(int(call.lda)),
          block(int(block_side(call.n))), upper(call.upper), triangle(triangle_of(call))
    {
        constexpr size_t OVERREAD = 256; /* host kernels may read one vector past the end */
        CHECK(cudaMallocHost(&staged, size_t(block) * block * sizeof(Real) + OVERREAD));
        CHECK(cudaStreamCreateWithFlags(&queues[1], cudaStreamNonBlocking));
        plan.at_release.push_back([this] {
            CHECK(cudaStreamDestroy(queues[1]));
            CHECK(cudaFreeHost(staged));
        });
        on_host.n = on_host.lda = size_t(block);
        on_host.a = staged;
        host_kernel = kernel_prepare(device.host.target, &on_host);
    }
    void run(Tracer *told)
    {
        if ((tracer = told)) {
            origin.record();
            origin.wait();
        }
        const double origin_s = device.host.now();
        for (int done = 0; done < n; done += std::min(block, n - done))
            factorise_column(done, std::min(block, n - done));
        for (const Task &task : tasks)
            tracer->record(tracer, GPU_LANE, task.queue, task.name,
                           origin_s + task.start.seconds_since(origin),
                           origin_s + task.end.seconds_since(origin));
        tasks.clear();
    }

  private:
    Call on_host; /* of one diagonal block */
    const Kernel *host_kernel;
    Real *const a;
    const int n, lda, block;
    const bool upper;
    const cublasFillMode_t triangle;
    const cublasOperation_t plain = upper ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cublasOperation_t transposed = upper ? CUBLAS_OP_N : CUBLAS_OP_T;
    const Real one = 1, minus_one = -1;
    cudaStream_t queues[2] = {device.queue};
    Tracer *tracer;
    std::deque<Task> tasks;
    void *staged; /* pinned, so that copies do not hold up the host */
    Event origin, updated{cudaEventDisableTiming}, got{cudaEventDisableTiming},
        set{cudaEventDisableTiming};

    Real *at(int row, int column) const
    {
        return upper ? a + size_t(row) * lda + column : a + size_t(column) * lda + row;
    }

    template <class Work> void on_device(int queue, const char *name, Work queue_work)
    {
        if (!tracer)
            return queue_work();
        Task &task = tasks.emplace_back();
        task.queue = queue;
        task.name = name;
        task.start.record(queues[queue]);
        queue_work();
        task.end.record(queues[queue]);
    }

    void factorise_column(int done, int side)
    {
        const int below = n - done - side;
        if (done)
            on_device(0, "syrk", [&] { syrk(done, side); });
        updated.record(queues[0]);
        updated.hold_up(queues[1]);
        on_device(1, "get",
                  [&] { copy(staged, block, at(done, done), lda, side, cudaMemcpyDeviceToHost); });
        got.record(queues[1]);
        if (done && below)
            on_device(0, "gemm", [&] { gemm(done, side, below); });
        got.wait();
        on_host.n = size_t(side);
        const double start_s = device.host.now();
        host_kernel->run(&on_host);
        if (tracer)
            tracer->record(tracer, "CPU", 0, "potrf", start_s, device.host.now());
        on_device(1, "set",
                  [&] { copy(at(done, done), lda, staged, block, side, cudaMemcpyHostToDevice); });
        set.record(queues[1]);
        set.hold_up(queues[0]);
        if (below)
            on_device(0, "trsm", [&] { trsm(done, side, below); });
    }

    void copy(void *to, size_t to_ld, const void *from, size_t from_ld, size_t side,
              cudaMemcpyKind direction) const
    {
        CHECK(cudaMemcpy2DAsync(to, to_ld * sizeof(Real), from, from_ld * sizeof(Real),
                                side * sizeof(Real), side, direction, queues[1]));
    }

    void syrk(int done, int side) const
    {
        CUBLAS(syrk, triangle, plain, side, done, &minus_one, at(done, 0), lda, &one,
               at(done, done), lda);
    }

    void gemm(int done, int side, int below) const
    {
        const Real *tall = at(done + side, 0), *flat = at(done, 0);
        CUBLAS(gemm, plain, transposed, upper ? side : below, upper ? below : side, done,
               &minus_one, upper ? flat : tall, lda, upper ? tall : flat, lda, &one,
               at(done + side, done), lda);
    }

    void trsm(int done, int side, int below) const
    {
        CUBLAS(trsm, upper ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT, triangle, CUBLAS_OP_T,
               CUBLAS_DIAG_NON_UNIT, upper ? side : below, upper ? below : side, &one,
               at(done, done), lda, at(done + side, done), lda);
    }
};

template <class Real> void prepare(GpuPlan &plan, const Call &call)
{
    const auto cholesky = std::make_shared<Cholesky<Real>>(plan, call);
    plan.run = [=](const Call &now) { cholesky->run(now.tracer); };
}

} // namespace

Planners plan_potrf = {prepare<float>, prepare<double>};
