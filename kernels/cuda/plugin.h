/* What kbench-cuda.so exports. It drives one device, from one thread.
 *
 * In a `Call` the operands are on the device, from upload(); the matrix and the stack are on the
 * host. A plan owns all the device's memory that its case takes. */
#ifndef KERNELS_CUDA_PLUGIN_H
#define KERNELS_CUDA_PLUGIN_H

#include "kernels/kernels.h"

typedef enum { GPU_OWN, GPU_VENDOR } GpuLibrary;

/* What the plug-in needs of the program. */
typedef struct {
    void (*die)(const char *format, ...); /* told of any failure; it must not return */
    double (*now)(void);                  /* the tracer's clock */
    const Target *target;                 /* factorises potrf's panels */
} GpuHost;

typedef struct {
    char name[256], isa[16], vendor_library[32];
    size_t l2_bytes;
    size_t peak_fmas;     /* the n that PEAK_FMA takes */
    size_t peak_l2_bytes; /* the operands with which the other peaks measure L2 */
} GpuFacts;

typedef struct GpuPlan GpuPlan;

typedef struct {
    /* These two come first, so that a plug-in of another build can be refused. */
    const char *version;
    size_t call_size;

    /* Once. The device stays open until the program ends. */
    const GpuFacts *(*open)(const GpuHost *host, int device_number);
    bool (*has)(GpuLibrary library, KernelId kernel);
    size_t (*room)(void); /* the bytes that plans may take */

    GpuPlan *(*plan_start)(void);
    /* Both follow the queued work, and wait for the copy. */
    void *(*upload)(GpuPlan *plan, const void *from, size_t bytes);
    void (*copy)(void *to, const void *from, size_t bytes, bool to_device);
    /* It may overwrite the output operand. */
    void (*prepare)(GpuPlan *plan, GpuLibrary library, const Call *call);
    /* Only queues the work. POTRF alone waits, and alone tells call->tracer. */
    void (*run)(GpuPlan *plan, const Call *call);
    void (*release)(GpuPlan *plan); /* takes NULL too */

    void (*evict)(void); /* queues work that empties the caches */
    void (*wait)(void);
    void (*start)(void);
    double (*stop)(void); /* waits, and gives the device's seconds since start() */
} GpuPlugin;

#define GPU_PLUGIN_SYMBOL "kbench_gpu"
#define GPU_LANE "GPU queue"

/* A block of c up to this size has a kernel compiled for it. Others share the generic one. */
enum { GPU_SMM_TILE = 32 };
/* cuSPARSE also tries Sliced-ELL, if that takes at most so many times the entries. */
enum { GPU_SELL_GROWTH = 2 };

static inline bool gpu_smm_is_tuned(const Call *call)
{
    return call->m <= GPU_SMM_TILE && call->n <= GPU_SMM_TILE;
}

#endif
