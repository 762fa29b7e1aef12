/* The dense routines through cuBLAS, and peak_copy through the runtime's own copy. */
#include "kernels/cuda/device.cuh"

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

} // namespace

Planners plan_cublas = {prepare<float>, prepare<double>};
Planners plan_copy = {prepare_copy<float>, prepare_copy<double>};
