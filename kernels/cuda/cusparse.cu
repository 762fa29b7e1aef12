/* spmv through cuSPARSE. The plan preprocesses for both CSR algorithms, and keeps the faster. */
#include "kernels/cuda/plans.cuh"

namespace
{

constexpr cusparseSpMVAlg_t algorithms[] = {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2};
constexpr int WAYS = std::size(algorithms);

template <class Real> class CusparsePlan : public GpuPlan
{
  public:
    explicit CusparsePlan(const Call &call) : alpha(Real(call.alpha)), beta(Real(call.beta))
    {
        const Csr &csr = *call.matrix;
        const int64_t rows = int64_t(csr.rows), columns = int64_t(csr.columns);
        const int64_t entries = csr.start[csr.rows];
        start.assign(csr.start, csr.rows + 1);
        column.assign(csr.column, size_t(entries));
        value.assign(static_cast<const Real *>(csr.value), size_t(entries));
        CHECK(cusparseCreateDnVec(&x, columns, call.x, type));
        CHECK(cusparseCreateDnVec(&y, rows, call.y, type));
        for (int w = 0; w < WAYS; w++) {
            CHECK(cusparseCreateCsr(&matrix[w], rows, columns, entries, start.data(), column.data(),
                                    value.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                    CUSPARSE_INDEX_BASE_ZERO, type));
            size_t bytes;
            check(apply(cusparseSpMV_bufferSize, w, &bytes), "cusparseSpMV_bufferSize");
            buffer[w].resize(std::max<size_t>(bytes, 1));
            check(apply(cusparseSpMV_preprocess, w, buffer[w].data()), "cusparseSpMV_preprocess");
        }
        way = fastest_way(WAYS, [&](int tried) { multiply(tried); });
    }
    ~CusparsePlan() override
    {
        for (cusparseSpMatDescr_t each : matrix)
            CHECK(cusparseDestroySpMat(each));
        CHECK(cusparseDestroyDnVec(x));
        CHECK(cusparseDestroyDnVec(y));
    }
    void run(const Call &) override
    {
        multiply(way);
    }

  private:
    const cudaDataType type = by_precision<Real>(CUDA_R_32F, CUDA_R_64F);
    const Real alpha, beta;
    DeviceArray<int32_t> start, column;
    DeviceArray<Real> value;
    cusparseDnVecDescr_t x, y;
    /* Preprocessing ties a descriptor to one buffer, so each algorithm has its own of both. */
    cusparseSpMatDescr_t matrix[WAYS];
    DeviceArray<char> buffer[WAYS];
    int way;

    template <class Step, class Last> cusparseStatus_t apply(Step step, int w, Last last) const
    {
        return step(device.sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha, matrix[w], x, &beta, y,
                    type, algorithms[w], last);
    }

    void multiply(int w) const
    {
        check(apply(cusparseSpMV, w, buffer[w].data()), "cusparseSpMV");
    }
};

} // namespace

GpuPlan *plan_cusparse_spmv(GpuRoutine routine, const Call &call)
{
    return new_plan<CusparsePlan>(routine, call);
}
