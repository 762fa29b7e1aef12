/* Mock cuBLAS: plain loops that keep the BLAS's rules on arguments. */
#include "tests/cuda/mock.cuh"

#include <cublas_v2.h>

#include <set>

struct cublasContext {
    cudaStream_t stream = nullptr;
    cublasPointerMode_t mode = CUBLAS_POINTER_MODE_HOST;
};

namespace
{

using Handle = cublasHandle_t;
using Op = cublasOperation_t;
using Fill = cublasFillMode_t;
using Status = cublasStatus_t;

/* op(a), of `rows` by `columns`. */
template <class Real> struct Matrix {
    Real *at;
    ptrdiff_t down, across;

    Matrix(Real *a, int ld, int rows, int columns, Op op = CUBLAS_OP_N)
        : at(a), down(op == CUBLAS_OP_N ? 1 : ld), across(op == CUBLAS_OP_N ? ld : 1)
    {
        REQUIRE(is_on_device(a) && ld >= std::max(1, op == CUBLAS_OP_N ? rows : columns));
    }
    /* A vector, as one column. */
    Matrix(Real *x, int n, int inc)
        : at(inc < 0 ? x + ptrdiff_t(1 - n) * inc : x), down(inc), across(0)
    {
        REQUIRE(is_on_device(x) && inc != 0);
    }
    Real &operator()(int i, int j = 0) const
    {
        return at[i * down + j * across];
    }
    Matrix transposed() const
    {
        Matrix other = *this;
        std::swap(other.down, other.across);
        return other;
    }
};

template <class Real> Real scalar(Handle handle, const Real *value)
{
    REQUIRE(handle->mode == CUBLAS_POINTER_MODE_HOST);
    return *value;
}

Status queue(Handle handle, const std::string &name, std::function<void()> work)
{
    if (is_set("EMULATED_FAIL", name))
        return CUBLAS_STATUS_EXECUTION_FAILED;
    enqueue(handle->stream, name, std::move(work));
    return CUBLAS_STATUS_SUCCESS;
}

/* c = alpha a b + beta c, in one triangle or all of c. */
template <class Real>
void multiply(Fill fill, int m, int n, int k, Real alpha, Matrix<const Real> a,
              Matrix<const Real> b, Real beta, Matrix<Real> c)
{
    for (int j = 0; j < n; j++) {
        const int end = fill == CUBLAS_FILL_MODE_UPPER ? j + 1 : m;
        for (int i = fill == CUBLAS_FILL_MODE_LOWER ? j : 0; i < end; i++) {
            double sum = 0;
            for (int p = 0; p < k; p++)
                sum += double(a(i, p)) * b(p, j);
            c(i, j) = Real(alpha * sum + (beta == 0 ? 0 : beta * c(i, j)));
        }
    }
}

template <class Real>
Status axpy(Handle h, int n, const Real *alpha, const Real *x, int incx, Real *y, int incy)
{
    return queue(h, "axpy", [=, f = scalar(h, alpha)] {
        const Matrix from(x, n, incx);
        const Matrix to(y, n, incy);
        for (int i = 0; i < n; i++)
            to(i) += f * from(i);
    });
}

template <class Real> Status copy(Handle h, int n, const Real *x, int incx, Real *y, int incy)
{
    return queue(h, "copy", [=, from = Matrix(x, n, incx), to = Matrix(y, n, incy)] {
        for (int i = 0; i < n; i++)
            to(i) = from(i);
    });
}

template <class Real> Status scal(Handle h, int n, const Real *alpha, Real *x, int incx)
{
    return queue(h, "scal", [=, f = scalar(h, alpha), to = Matrix(x, n, incx)] {
        for (int i = 0; incx > 0 && i < n; i++)
            to(i) *= f;
    });
}

template <class Real>
Status dot(Handle h, int n, const Real *x, int incx, const Real *y, int incy, Real *result)
{
    REQUIRE(h->mode == CUBLAS_POINTER_MODE_DEVICE);
    return queue(h, "dot", [=] {
        multiply<Real>(CUBLAS_FILL_MODE_FULL, 1, 1, n, 1, Matrix(x, n, incx).transposed(),
                       {y, n, incy}, 0, {result, 1, 1});
    });
}

template <class Real>
Status gemv(Handle h, Op op, int m, int n, const Real *alpha, const Real *a, int lda, const Real *x,
            int incx, const Real *beta, Real *y, int incy)
{
    const int rows = op == CUBLAS_OP_N ? m : n, columns = op == CUBLAS_OP_N ? n : m;
    return queue(h, "gemv", [=, f = scalar(h, alpha), g = scalar(h, beta)] {
        multiply<Real>(CUBLAS_FILL_MODE_FULL, rows, 1, columns, f, {a, lda, rows, columns, op},
                       {x, columns, incx}, g, {y, rows, incy});
    });
}

template <class Real>
Status syr2(Handle h, Fill fill, int n, const Real *alpha, const Real *x, int incx, const Real *y,
            int incy, Real *a, int lda)
{
    return queue(h, "syr2", [=, f = scalar(h, alpha)] {
        const Matrix u(x, n, incx), v(y, n, incy);
        multiply<Real>(fill, n, n, 1, f, u, v.transposed(), 1, {a, lda, n, n});
        multiply<Real>(fill, n, n, 1, f, v, u.transposed(), 1, {a, lda, n, n});
    });
}

template <class Real>
Status gemm(Handle h, Op op_a, Op op_b, int m, int n, int k, const Real *alpha, const Real *a,
            int lda, const Real *b, int ldb, const Real *beta, Real *c, int ldc)
{
    return queue(h, "gemm", [=, f = scalar(h, alpha), g = scalar(h, beta)] {
        multiply<Real>(CUBLAS_FILL_MODE_FULL, m, n, k, f, {a, lda, m, k, op_a},
                       {b, ldb, k, n, op_b}, g, {c, ldc, m, n});
    });
}

template <class Real>
Status gemmBatched(Handle h, Op op_a, Op op_b, int m, int n, int k, const Real *alpha,
                   const Real *const a[], int lda, const Real *const b[], int ldb, const Real *beta,
                   Real *const c[], int ldc, int count)
{
    REQUIRE(is_on_device(a) && is_on_device(b) && is_on_device(c));
    const Real f = scalar(h, alpha), g = scalar(h, beta);
    return queue(h, g == 0 ? "gemmBatched-writes" : "gemmBatched-adds", [=] {
        REQUIRE(int(std::set(c, c + count).size()) == count);
        for (int i = 0; i < count; i++)
            multiply<Real>(CUBLAS_FILL_MODE_FULL, m, n, k, f, {a[i], lda, m, k, op_a},
                           {b[i], ldb, k, n, op_b}, g, {c[i], ldc, m, n});
    });
}

template <class Real>
Status syrk(Handle h, Fill fill, Op op, int n, int k, const Real *alpha, const Real *a, int lda,
            const Real *beta, Real *c, int ldc)
{
    return queue(h, "syrk", [=, f = scalar(h, alpha), g = scalar(h, beta)] {
        const Matrix left(a, lda, n, k, op);
        multiply<Real>(fill, n, n, k, f, left, left.transposed(), g, {c, ldc, n, n});
    });
}

/* Solves op(a) x = alpha b on the left, or x op(a) = alpha b on the right, into b. */
template <class Real>
Status trsm(Handle h, cublasSideMode_t side, Fill fill, Op op, cublasDiagType_t diagonal, int m,
            int n, const Real *alpha, const Real *a, int lda, Real *b, int ldb)
{
    const bool left = side == CUBLAS_SIDE_LEFT;
    const int order = left ? m : n, count = left ? n : m;
    const Matrix op_a(a, lda, order, order, op);
    const Matrix given(b, ldb, m, n);
    const auto t = left ? op_a : op_a.transposed();
    const auto x = left ? given : given.transposed();
    const bool forwards = ((fill == CUBLAS_FILL_MODE_LOWER) == (op == CUBLAS_OP_N)) == left;
    return queue(h, "trsm", [=, f = scalar(h, alpha)] {
        for (int j = 0; j < count; j++)
            for (int step = 0; step < order; step++) {
                const int i = forwards ? step : order - 1 - step;
                double sum = f * x(i, j);
                for (int p = forwards ? 0 : i + 1; p < (forwards ? i : order); p++)
                    sum -= double(t(i, p)) * x(p, j);
                x(i, j) = Real(diagonal == CUBLAS_DIAG_UNIT ? sum : sum / t(i, i));
            }
    });
}

} // namespace

/* Defines cublasS`name` and cublasD`name`, whose parameters are written with `Real`. */
#define MOCK_AS(function, type, name, parameters, arguments) \
    namespace of_##type                                      \
    {                                                        \
        using Real = type;                                   \
        extern "C" Status function parameters                \
        {                                                    \
            return name<Real> arguments;                     \
        }                                                    \
    }
#define MOCK(name, parameters, arguments)                      \
    MOCK_AS(cublasS##name, float, name, parameters, arguments) \
    MOCK_AS(cublasD##name, double, name, parameters, arguments)

// clang-format off
MOCK(axpy, (Handle h, int n, const Real *f, const Real *x, int incx, Real *y, int incy),
     (h, n, f, x, incx, y, incy))
MOCK(copy, (Handle h, int n, const Real *x, int incx, Real *y, int incy), (h, n, x, incx, y, incy))
MOCK(scal, (Handle h, int n, const Real *f, Real *x, int incx), (h, n, f, x, incx))
MOCK(dot, (Handle h, int n, const Real *x, int incx, const Real *y, int incy, Real *result),
     (h, n, x, incx, y, incy, result))
MOCK(gemv, (Handle h, Op op, int m, int n, const Real *f, const Real *a, int lda, const Real *x,
            int incx, const Real *g, Real *y, int incy),
     (h, op, m, n, f, a, lda, x, incx, g, y, incy))
MOCK(syr2, (Handle h, Fill fill, int n, const Real *f, const Real *x, int incx, const Real *y,
            int incy, Real *a, int lda),
     (h, fill, n, f, x, incx, y, incy, a, lda))
MOCK(gemm, (Handle h, Op op_a, Op op_b, int m, int n, int k, const Real *f, const Real *a, int lda,
            const Real *b, int ldb, const Real *g, Real *c, int ldc),
     (h, op_a, op_b, m, n, k, f, a, lda, b, ldb, g, c, ldc))
MOCK(gemmBatched, (Handle h, Op op_a, Op op_b, int m, int n, int k, const Real *f,
                   const Real *const a[], int lda, const Real *const b[], int ldb, const Real *g,
                   Real *const c[], int ldc, int count),
     (h, op_a, op_b, m, n, k, f, a, lda, b, ldb, g, c, ldc, count))
MOCK(syrk, (Handle h, Fill fill, Op op, int n, int k, const Real *f, const Real *a, int lda,
            const Real *g, Real *c, int ldc),
     (h, fill, op, n, k, f, a, lda, g, c, ldc))
MOCK(trsm, (Handle h, cublasSideMode_t side, Fill fill, Op op, cublasDiagType_t diagonal, int m,
            int n, const Real *f, const Real *a, int lda, Real *b, int ldb),
     (h, side, fill, op, diagonal, m, n, f, a, lda, b, ldb))
// clang-format on

const char *cublasGetStatusString(Status)
{
    return "mock cuBLAS error";
}

Status cublasCreate(Handle *handle)
{
    *handle = new cublasContext;
    return CUBLAS_STATUS_SUCCESS;
}

Status cublasGetVersion(Handle, int *version)
{
    *version = 0;
    return CUBLAS_STATUS_SUCCESS;
}

Status cublasSetStream(Handle handle, cudaStream_t stream)
{
    handle->stream = stream;
    return CUBLAS_STATUS_SUCCESS;
}

Status cublasSetPointerMode(Handle handle, cublasPointerMode_t mode)
{
    handle->mode = mode;
    return CUBLAS_STATUS_SUCCESS;
}
