/* Mock cuSPARSE: y = alpha matrix x + beta y on compressed rows or Sliced-ELL. */
#include "tests/cuda/mock.cuh"

#include <cusparse.h>

struct cusparseContext {
    cudaStream_t stream = nullptr;
};

struct cusparseDnVecDescr {
    int64_t size;
    void *values;
    cudaDataType type;
};

struct cusparseSpMatDescr {
    int64_t rows, columns, entries;
    const int32_t *start, *column;
    const void *values;
    cudaDataType type;
    mutable void *buffer;               /* the one that was preprocessed */
    int64_t slice_rows = 0, padded = 0; /* for Sliced-ELL, whose `start` is by slice */
};

using Status = cusparseStatus_t;
using Handle = cusparseHandle_t;
using Op = cusparseOperation_t;
using Sparse = cusparseConstSpMatDescr_t;
using Dense = cusparseConstDnVecDescr_t;

template <class Real>
static std::function<void()> product(const void *alpha, Sparse matrix, Dense x, const void *beta,
                                     Dense y)
{
    return
        [f = *static_cast<const Real *>(alpha), g = *static_cast<const Real *>(beta), a = *matrix,
         in = static_cast<Real *>(x->values), out = static_cast<Real *>(y->values)] {
            const int64_t step = std::max<int64_t>(a.slice_rows, 1);
            REQUIRE(a.start[(a.rows + step - 1) / step] == (a.slice_rows ? a.padded : a.entries));
            int64_t entries = 0;
            for (int64_t row = 0; row < a.rows; row++) {
                Real sum = 0;
                for (int64_t e = a.start[row / step] + row % step; e < a.start[row / step + 1];
                     e += step)
                    if (!a.slice_rows || a.column[e] != -1) {
                        sum += static_cast<const Real *>(a.values)[e] * in[a.column[e]];
                        entries++;
                    }
                out[row] = f * sum + (g == 0 ? 0 : g * out[row]);
            }
            REQUIRE(entries == a.entries);
        };
}

Status cusparseSpMV(Handle handle, Op op, const void *alpha, Sparse matrix, Dense x,
                    const void *beta, cusparseDnVecDescr_t y, cudaDataType type,
                    cusparseSpMVAlg_t algorithm, void *buffer)
{
    FAILS_ON_REQUEST(CUSPARSE_STATUS_EXECUTION_FAILED);
    REQUIRE(op == CUSPARSE_OPERATION_NON_TRANSPOSE && is_on_device(buffer));
    REQUIRE(matrix->slice_rows ? algorithm == CUSPARSE_SPMV_SELL_ALG1 : buffer == matrix->buffer);
    REQUIRE(x->size == matrix->columns && y->size == matrix->rows);
    REQUIRE(x->type == type && y->type == type && matrix->type == type);
    enqueue(handle->stream,
            matrix->slice_rows                    ? "SpMV-sliced"
            : algorithm == CUSPARSE_SPMV_CSR_ALG1 ? "SpMV-1"
                                                  : "SpMV-2",
            (type == CUDA_R_32F ? product<float> : product<double>)(alpha, matrix, x, beta, y));
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseSpMV_bufferSize(Handle, Op, const void *, Sparse matrix, Dense, const void *,
                               cusparseDnVecDescr_t, cudaDataType, cusparseSpMVAlg_t, size_t *bytes)
{
    *bytes = size_t(matrix->entries / 64);
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseSpMV_preprocess(Handle, Op, const void *, Sparse matrix, Dense, const void *,
                               cusparseDnVecDescr_t, cudaDataType, cusparseSpMVAlg_t, void *buffer)
{
    REQUIRE(is_on_device(buffer));
    matrix->buffer = buffer;
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseCreateCsr(cusparseSpMatDescr_t *matrix, int64_t rows, int64_t columns,
                         int64_t entries, void *start, void *column, void *values,
                         cusparseIndexType_t start_type, cusparseIndexType_t column_type,
                         cusparseIndexBase_t base, cudaDataType type)
{
    REQUIRE(is_on_device(start) && (!entries || (is_on_device(column) && is_on_device(values))));
    REQUIRE(start_type == CUSPARSE_INDEX_32I && column_type == CUSPARSE_INDEX_32I);
    REQUIRE(base == CUSPARSE_INDEX_BASE_ZERO);
    const auto starts = static_cast<int32_t *>(start), indices = static_cast<int32_t *>(column);
    *matrix =
        new cusparseSpMatDescr{rows, columns, entries, starts, indices, values, type, nullptr};
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseCreateSlicedEll(cusparseSpMatDescr_t *matrix, int64_t rows, int64_t columns,
                               int64_t entries, int64_t padded, int64_t slice_rows, void *offsets,
                               void *column, void *values, cusparseIndexType_t offset_type,
                               cusparseIndexType_t column_type, cusparseIndexBase_t base,
                               cudaDataType type)
{
    const Status status = cusparseCreateCsr(matrix, rows, columns, entries, offsets, column, values,
                                            offset_type, column_type, base, type);
    (*matrix)->slice_rows = slice_rows;
    (*matrix)->padded = padded;
    return status;
}

Status cusparseDestroySpMat(Sparse matrix)
{
    delete matrix;
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseCreateDnVec(cusparseDnVecDescr_t *vector, int64_t size, void *values,
                           cudaDataType type)
{
    REQUIRE(is_on_device(values));
    *vector = new cusparseDnVecDescr{size, values, type};
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseDestroyDnVec(Dense vector)
{
    delete vector;
    return CUSPARSE_STATUS_SUCCESS;
}

const char *cusparseGetErrorString(Status)
{
    return "mock cuSPARSE error";
}

Status cusparseCreate(Handle *handle)
{
    *handle = new cusparseContext;
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseSetStream(Handle handle, cudaStream_t stream)
{
    handle->stream = stream;
    return CUSPARSE_STATUS_SUCCESS;
}
