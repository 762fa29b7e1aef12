/* A back end runs cases. Making their data, checking, timing statistics and output are common code.
 *
 * For each case:  refusal, prepare, { upload, start, run..., stop, fetch }..., release.
 * Hooks marked optional may be NULL. A hook that cannot go on calls die(). */
#ifndef TOOLS_KBENCH_BACKEND_H
#define TOOLS_KBENCH_BACKEND_H

#include "tools/kbench/operands.h"

typedef struct Backend Backend;

/* A back end that is open. `blas` is opened once for each --lib. The back end owns all the
 * pointers. */
typedef struct {
    const Backend *backend;
    const char *impl, *device; /* at first the back end's name and the CPU model */
    const char *isa;           /* at first --isa, or NULL; the back end sets what it uses */
    const char *library;       /* at first --lib, or NULL */
    int device_number;         /* --device */
    const PeakSizes *peaks;    /* a device sets it */
    void *state;
} Contender;

/* Where smm's multiplies ran: the columns of DBCSR's statistics. */
typedef enum { PATH_BLAS, PATH_SMM, PATH_ACC, PATHS } SmmPath;

/* One contender with one set of operands, which all the contenders share. */
typedef struct {
    const Contender *contender;
    const Operands *operands;
    Call call;            /* a copy of the operands'; alpha and tracer change between runs */
    const Kernel *kernel; /* for a back end that runs one of kernels/ */
    void *state;
    SmmPath path; /* prepare() sets these two for smm */
    bool untuned;
} Session;

struct Backend {
    const char *name;
    bool takes_library;
    bool own_threads; /* they are not this program's, and may spin for a while after a call */
    void (*open)(Contender *contender);
    void (*close)(Contender *contender); /* optional */

    /* Optional. NULL, or why it cannot run this case, in words that complete "IMPL ...". */
    const char *(*refusal)(const Contender *contender, const Case *c);
    /* Optional. The host memory that prepare() and run() will take. */
    double (*host_bytes)(const Case *c);
    /* Both or neither. What prepare() will take of a device's memory, and what that has free. */
    double (*device_bytes)(const Contender *contender, const Case *c);
    double (*device_room)(const Contender *contender);

    /* Converts and uploads; its time is setup_us. False if memory runs out; release() follows
     * anyway. */
    bool (*prepare)(Session *session);
    /* One call, which may only be queued. If call.tracer is set, it may record its tasks there. */
    void (*run)(Session *session);
    void (*release)(Session *session); /* optional */

    /* Optional, for a device. Copies the output operand from the host, and back to it. */
    void (*upload)(Session *session);
    void (*fetch)(Session *session);
    /* Optional. Empties a device's caches, for --cold. */
    void (*evict)(const Contender *contender);
    /* Optional, for a device's own clock. stop() waits, and gives the seconds since start(). The
     * runs between them may be of several sessions. */
    void (*start)(const Contender *contender);
    double (*stop)(const Contender *contender);
};

#define TRIVIAL_REFUSAL "may skip the work at this --alpha, which would inflate its rate"

extern const Backend simd_backend, ref_backend, blas_backend, cuda_backend, cublas_backend;

/* Ends with NULL. The first is the default. */
extern const Backend *const backends[];

#endif
