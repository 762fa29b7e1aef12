/* The instructions that CUDA C++ has no words for. */
#ifndef KERNELS_CUDA_PTX_CUH
#define KERNELS_CUDA_PTX_CUH

#if __CUDA_ARCH__ >= 900
#define FROM_SM_90 1
#else
#define FROM_SM_90 0
#endif

/* Every kernel begins with this. From compute capability 9.0 a grid is placed on the device while
 * the one before it still runs, which hides the launch; here it waits for that one's results. */
__device__ inline void await_previous_grid()
{
#if FROM_SM_90
    asm volatile("griddepcontrol.wait;" ::: "memory");
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* A whole warp adds an 8 x 4 times a 4 x 8 matrix to an 8 x 8 one, on the tensor cores. Lane
 * 4 g + t holds a(g, t), b(t, g), and sum(g, 2 t) and sum(g, 2 t + 1). */
__device__ inline void warp_multiply_add(double a, double b, double (&sum)[2])
{
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(sum[0]), "+d"(sum[1])
                 : "d"(a), "d"(b));
}

/* The same for 16 x 8 times 8 x 8, with all of a's elements equal, and all of b's. From compute
 * capability 9.0 the tensor cores reach their full rate only at such sizes. */
__device__ inline void warp_multiply_add_wide(double a, double b, double (&sum)[2][2])
{
#if FROM_SM_90
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, "
                 "{%4, %4, %4, %4}, {%5, %5}, {%0, %1, %2, %3};"
                 : "+d"(sum[0][0]), "+d"(sum[0][1]), "+d"(sum[1][0]), "+d"(sum[1][1])
                 : "d"(a), "d"(b));
#else
    for (int quarter = 0; quarter < 4; quarter++)
        warp_multiply_add(a, b, sum[quarter % 2]);
#endif
}

/* Reads an element that no kernel writes, and has L2 fetch the whole of its line. */
__device__ inline double load_with_line(const double *from)
{
    double value;
    asm volatile("ld.global.nc.L2::128B.f64 %0, [%1];" : "=d"(value) : "l"(from));
    return value;
}

__device__ inline float load_with_line(const float *from)
{
    float value;
    asm volatile("ld.global.nc.L2::128B.f32 %0, [%1];" : "=f"(value) : "l"(from));
    return value;
}

#endif
