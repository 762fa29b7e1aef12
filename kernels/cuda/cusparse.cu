/* spmv through cuSPARSE: the fastest of its two algorithms for CSR and its one for Sliced-ELL. */
#include "kernels/cuda/device.cuh"

namespace
{

constexpr size_t SLICE_ROWS = 32;
constexpr cusparseIndexType_t INDEX = CUSPARSE_INDEX_32I;
template <class Real> constexpr cudaDataType TYPE = sizeof(Real) == 4 ? CUDA_R_32F : CUDA_R_64F;

/* Each slice is stored column by column, as wide as its longest row, and padded with column -1.
 * Null if that would make the matrix too large. */
template <class Real> cusparseSpMatDescr_t sliced_ell(GpuPlan &plan, const Csr &csr)
{
    const size_t entries = size_t(csr.start[csr.rows]);
    std::vector<int32_t> offsets = {0};
    for (size_t top = 0; top < csr.rows; top += SLICE_ROWS) {
        int32_t longest = 0;
        for (size_t row = top; row < std::min(top + SLICE_ROWS, csr.rows); row++)
            longest = std::max(longest, csr.start[row + 1] - csr.start[row]);
        const size_t end = size_t(offsets.back()) + size_t(longest) * SLICE_ROWS;
        if (end > std::min<size_t>(GPU_SELL_GROWTH * entries, INT32_MAX))
            return nullptr;
        offsets.push_back(int32_t(end));
    }
    std::vector<int32_t> column(size_t(offsets.back()), -1);
    std::vector<Real> value(column.size());
    for (size_t row = 0; row < csr.rows; row++) {
        size_t to = size_t(offsets[row / SLICE_ROWS]) + row % SLICE_ROWS;
        for (int32_t e = csr.start[row]; e < csr.start[row + 1]; e++, to += SLICE_ROWS) {
            column[to] = csr.column[e];
            value[to] = static_cast<const Real *>(csr.value)[e];
        }
    }
    cusparseSpMatDescr_t matrix;
    CHECK(cusparseCreateSlicedEll(&matrix, int64_t(csr.rows), int64_t(csr.columns),
                                  int64_t(entries), offsets.back(), SLICE_ROWS,
                                  plan.upload(offsets), plan.upload(column), plan.upload(value),
                                  INDEX, INDEX, CUSPARSE_INDEX_BASE_ZERO, TYPE<Real>));
    return matrix;
}

cusparseDnVecDescr_t dense(GpuPlan &plan, size_t size, void *values, cudaDataType type)
{
    cusparseDnVecDescr_t vector;
    CHECK(cusparseCreateDnVec(&vector, int64_t(size), values, type));
    plan.at_release.push_back([=] { CHECK(cusparseDestroyDnVec(vector)); });
    return vector;
}

template <class Real> void prepare(GpuPlan &plan, const Call &call)
{
    const Csr &csr = *call.matrix;
    const cusparseDnVecDescr_t x = dense(plan, csr.columns, call.x, TYPE<Real>);
    const cusparseDnVecDescr_t y = dense(plan, csr.rows, call.y, TYPE<Real>);
    std::vector<std::function<void()>> ways;
    /* Preprocessing ties a descriptor to one buffer, so each algorithm has its own of both. */
    const auto add_way = [&](cusparseSpMatDescr_t matrix, cusparseSpMVAlg_t algorithm) {
        const auto apply = [=, alpha = Real(call.alpha), beta = Real(call.beta)](auto step,
                                                                                 auto last) {
            return step(device.sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha, matrix, x, &beta,
                        y, TYPE<Real>, algorithm, last);
        };
        size_t bytes;
        check(apply(cusparseSpMV_bufferSize, &bytes), "cusparseSpMV_bufferSize");
        char *const buffer = plan.allocate<char>(std::max<size_t>(bytes, 1));
        plan.at_release.push_back([=] { CHECK(cusparseDestroySpMat(matrix)); });
        if (algorithm != CUSPARSE_SPMV_SELL_ALG1)
            check(apply(cusparseSpMV_preprocess, buffer), "cusparseSpMV_preprocess");
        ways.push_back([=] { check(apply(cusparseSpMV, buffer), "cusparseSpMV"); });
    };
    const size_t entries = size_t(csr.start[csr.rows]);
    int32_t *const start = plan.upload(csr.start, csr.rows + 1);
    int32_t *const column = plan.upload(csr.column, entries);
    Real *const value = plan.upload(static_cast<const Real *>(csr.value), entries);
    for (const cusparseSpMVAlg_t algorithm : {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2}) {
        cusparseSpMatDescr_t matrix;
        CHECK(cusparseCreateCsr(&matrix, int64_t(csr.rows), int64_t(csr.columns), int64_t(entries),
                                start, column, value, INDEX, INDEX, CUSPARSE_INDEX_BASE_ZERO,
                                TYPE<Real>));
        add_way(matrix, algorithm);
    }
    if (const cusparseSpMatDescr_t matrix = sliced_ell<Real>(plan, csr))
        add_way(matrix, CUSPARSE_SPMV_SELL_ALG1);
    keep_fastest(plan, ways);
}

} // namespace

Planners plan_cusparse_spmv = {prepare<float>, prepare<double>};
