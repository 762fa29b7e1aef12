/* A plan is one routine made ready for one case. Whoever calls a maker deletes its result. */
#ifndef KERNELS_CUDA_PLANS_CUH
#define KERNELS_CUDA_PLANS_CUH

#include "kernels/cuda/device.cuh"

struct GpuPlan : Uncopied {
    virtual ~GpuPlan() = default;
    virtual void run(const Call &call) = 0;
};

/* Throws std::bad_alloc when the host's memory runs out. */
using PlanMaker = GpuPlan *(GpuRoutine routine, const Call &call);

PlanMaker plan_update, plan_sum, plan_fma, plan_syr2, plan_smm, plan_spmv, plan_potrf;
PlanMaker plan_cublas, plan_cublas_smm, plan_cusparse_spmv;

/* The n of PEAK_FMA, which divides evenly among the threads. */
size_t peak_fma_count();

template <template <class Real> class Plan, class... Arguments>
GpuPlan *new_plan(GpuRoutine routine, const Arguments &...arguments)
{
    if (routine.precision == F32)
        return new Plan<float>(arguments...);
    return new Plan<double>(arguments...);
}

#endif
