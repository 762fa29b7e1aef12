/* A back end runs cases. Making their data, checking, timing statistics and output are common code.
 *
 * For each case:  refusal, prepare, { copy_output, start, run..., stop, copy_output }..., release.
 * A hook that cannot go on calls die(). */
#ifndef TOOLS_KBENCH_BACKEND_H
#define TOOLS_KBENCH_BACKEND_H

#include "tools/kbench/operands.h"

typedef struct Backend Backend;

/* A back end that is open, which is the `impl` of a row: `blas` gives one for each --lib. All that
 * it points to lasts until the program ends. */
typedef struct {
    const Backend *backend;
    const char *name, *device; /* at first the back end's name and the CPU model */
    const char *isa;           /* at first --isa, or NULL; the back end sets what it uses */
    const char *library;       /* at first --lib, or NULL */
    int device_number;         /* --device */
    const PeakSizes *peaks;    /* a GPU sets it */
    void *state;
    /* open() may set the rest. */
    /* Empties a GPU's caches, for --cold. */
    void (*evict)(void);
    /* Around the timed runs, which may be of several sessions. stop() waits for them, and gives the
     * seconds since start(). */
    void (*start)(void);
    double (*stop)(void);
} Impl;

/* Where smm's multiplies ran: the columns of DBCSR's statistics. */
typedef enum { PATH_BLAS, PATH_SMM, PATH_ACC, PATHS } SmmPath;

/* One impl with one set of operands, which all the impls share. */
typedef struct {
    const Impl *impl;
    const Operands *operands;
    Call call;            /* a copy of the operands'; alpha and tracer change between runs */
    const Kernel *kernel; /* for a back end that runs one of kernels/ */
    void *state;          /* best kept in call.pool, which needs no release() */
    SmmPath path;         /* prepare() sets these two for smm */
    bool untuned;
} Session;

/* Upper bounds on the bytes that a session takes, and what its GPU has free. */
typedef struct {
    double host, gpu, gpu_free;
} Footprint;

struct Backend {
    const char *name;
    bool takes_library;
    bool own_threads; /* they are not this program's, and may spin for a while after a call */
    void (*open)(Impl *impl);
    /* Converts and uploads; its time is setup_us. */
    void (*prepare)(Session *session);
    /* One call, which may only be queued. If call.tracer is set, it may record its tasks there. */
    void (*run)(Session *session);

    /* The rest may be NULL. */
    void (*release)(Session *session);
    /* NULL, or why it cannot run this case, in words that complete "IMPL ...". */
    const char *(*refusal)(const Impl *impl, const Case *c);
    Footprint (*footprint)(const Impl *impl, const Case *c);
    void (*copy_output)(Session *session, bool to_gpu);
};

#define TRIVIAL_REFUSAL "may skip the work at this --alpha, which would inflate its rate"

extern const Backend simd_backend, ref_backend, blas_backend, cuda_backend, cublas_backend;

/* Ends with NULL. The first is the default. */
extern const Backend *const backends[];

#endif
