/* Hybrid left-looking Cholesky of a matrix on the device. For each block column:
 *
 *   queue 0    syrk  gemm ...................  trsm
 *   queue 1          get          set
 *   host                  potrf
 *
 * so the diagonal block's trip to the host hides behind the update of the blocks below it. The
 * comments speak of a lower factor; an upper one is its transpose. */
#include "kernels/cuda/plans.cuh"
#include "kernels/cuda/timeline.cuh"

#include <new>

namespace
{

/* Larger blocks suit gemm, but the host's share grows with their square. */
size_t block_side(size_t n)
{
    return std::min<size_t>(n, n <= 8192 ? 192 : 384);
}

/* The host's kernel, ready for blocks up to one size. */
class HostFactoriser : Uncopied
{
  public:
    HostFactoriser(Precision precision, const Call &whole)
        : kernel(device.host.target->kernels[precision][POTRF])
    {
        call.n = call.lda = block_side(whole.n);
        call.upper = whole.upper;
        call.threads = whole.threads;
        if (kernel.prepare(&call))
            return;
        kernel.release(&call);
        throw std::bad_alloc();
    }
    ~HostFactoriser()
    {
        kernel.release(&call);
    }
    void run(void *block, size_t side)
    {
        call.a = block;
        call.n = side;
        kernel.run(&call);
    }

  private:
    const Kernel &kernel;
    Call call = {};
};

template <class Real> class PotrfPlan : public GpuPlan
{
  public:
    PotrfPlan(Precision precision, const Call &call)
        : host(precision, call), a(static_cast<Real *>(call.a)), n(int(call.n)), lda(int(call.lda)),
          block(int(block_side(call.n))), upper(call.upper), triangle(triangle_of(call))
    {
        constexpr size_t OVERREAD = 256; /* host kernels may read one vector past the end */
        CHECK(cudaMallocHost(&staged, size_t(block) * block * sizeof(Real) + OVERREAD));
        CHECK(cudaStreamCreateWithFlags(&transfers.stream, cudaStreamNonBlocking));
    }
    ~PotrfPlan() override
    {
        CHECK(cudaStreamDestroy(transfers.stream));
        CHECK(cudaFreeHost(staged));
    }
    void run(const Call &call) override
    {
        Timeline timeline(call.tracer);
        for (int done = 0; done < n; done += std::min(block, n - done))
            factorise_column(timeline, done, std::min(block, n - done));
        timeline.report();
    }

  private:
    HostFactoriser host;
    Real *const a;
    const int n, lda, block;
    const bool upper;
    const cublasFillMode_t triangle;
    const cublasOperation_t plain = upper ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cublasOperation_t transposed = upper ? CUBLAS_OP_N : CUBLAS_OP_T;
    const Real one = 1, minus_one = -1;
    const Queue updates = {device.queue, 0};
    Queue transfers = {nullptr, 1};
    void *staged; /* pinned, so that copies do not hold up the host */
    Event updated{cudaEventDisableTiming}, got{cudaEventDisableTiming}, set{cudaEventDisableTiming};

    Real *at(int row, int column) const
    {
        return upper ? a + size_t(row) * lda + column : a + size_t(column) * lda + row;
    }

    void factorise_column(Timeline &timeline, int done, int side)
    {
        const int below = n - done - side;
        if (done)
            timeline.on_device(updates, "syrk", [&] { syrk(done, side); });
        updated.record(updates.stream);
        updated.hold_up(transfers.stream);
        timeline.on_device(transfers, "get", [&] {
            copy(staged, block, at(done, done), lda, side, cudaMemcpyDeviceToHost);
        });
        got.record(transfers.stream);
        if (done && below)
            timeline.on_device(updates, "gemm", [&] { gemm(done, side, below); });
        got.wait();
        timeline.on_host("potrf", [&] { host.run(staged, size_t(side)); });
        timeline.on_device(transfers, "set", [&] {
            copy(at(done, done), lda, staged, block, side, cudaMemcpyHostToDevice);
        });
        set.record(transfers.stream);
        set.hold_up(updates.stream);
        if (below)
            timeline.on_device(updates, "trsm", [&] { trsm(done, side, below); });
    }

    void copy(void *to, size_t to_ld, const void *from, size_t from_ld, size_t side,
              cudaMemcpyKind direction) const
    {
        CHECK(cudaMemcpy2DAsync(to, to_ld * sizeof(Real), from, from_ld * sizeof(Real),
                                side * sizeof(Real), side, direction, transfers.stream));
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

} // namespace

GpuPlan *plan_potrf(GpuRoutine routine, const Call &call)
{
    return new_plan<PotrfPlan>(routine, routine.precision, call);
}
