/* What kbench-cuda.so exports. It drives one device, from one thread.
 *
 * In a `Call` the operands are on the device, from allocate(); the matrix and the stack are on the
 * host. The caller owns them all, and a plan from prepare() to release(). */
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
    size_t peak_fmas; /* the n that PEAK_FMA takes */
} GpuFacts;

typedef struct {
    GpuLibrary library;
    KernelId kernel;
    Precision precision;
} GpuRoutine;

typedef struct GpuPlan GpuPlan;

typedef struct {
    /* These two come first, so that a plug-in of another build can be refused. */
    const char *version;
    size_t call_size;

    /* They may nest, with the same device. The facts last until the last close(). */
    const GpuFacts *(*open)(const GpuHost *host, int device_number);
    void (*close)(void);

    size_t (*room)(void); /* the bytes that operands and plans may take */
    void *(*allocate)(size_t bytes);
    void (*deallocate)(void *memory);
    /* Both follow the queued work, and wait for the copy. */
    void (*upload)(void *to, const void *from, size_t bytes);
    void (*fetch)(void *to, const void *from, size_t bytes);

    bool (*has)(GpuRoutine routine);
    /* It may overwrite the output operand. NULL if the host's memory runs out. */
    GpuPlan *(*prepare)(GpuRoutine routine, const Call *call);
    /* Only queues the work. POTRF alone waits, and alone tells call->tracer. */
    void (*run)(GpuPlan *plan, const Call *call);
    void (*release)(GpuPlan *plan);

    void (*evict)(void); /* queues work that empties the caches */
    void (*wait)(void);
    void (*start)(void);
    double (*stop)(void); /* waits, and gives the device's seconds since start() */
} GpuPlugin;

#define GPU_PLUGIN_SYMBOL "kbench_gpu"
#define GPU_LANE "GPU queue"

/* A block of c up to this size has a kernel compiled for it. Others share the generic one. */
enum { GPU_SMM_TILE = 32 };

static inline bool gpu_smm_is_tuned(const Call *call)
{
    return call->m <= GPU_SMM_TILE && call->n <= GPU_SMM_TILE;
}

#endif
