/* The `blas` back end: any library with the Fortran interface, loaded at run time.
 *
 * Integers are passed as 64 bits. On a little-endian machine a 32-bit BLAS reads the same value. */
#include "tools/kbench/backend.h"

#include "lib/base/memory.h"
#include "lib/base/message.h"

#include <dlfcn.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>

/* A library is known by the function that sets its number of threads. */
static const struct {
    const char *impl, *set_threads;
} vendors[] = {
    {"openblas", "openblas_set_num_threads"},
    {"mkl", "MKL_Set_Num_Threads"},
    {"blis", "bli_thread_set_num_threads"},
};

typedef void Function(void);
typedef const void *In;

typedef struct {
    void *handle;
    void (*set_threads)(int64_t threads);
} Library;

typedef struct {
    Function *function;
    int64_t m, n, k, lda, ldb, ldc, incx, incy;
} Arguments;

static Function *find_function(void *handle, const char *name)
{
    void *address = dlsym(handle, name);
    Function *function;
    memcpy(&function, &address, sizeof function);
    return function;
}

/* OMP_PROC_BIND ties this thread to one place, and the threads that a library starts would all
 * inherit that. This frees it, and returns the CPUs to give it back. */
static cpu_set_t unbind(void)
{
    cpu_set_t bound, all;
    CPU_ZERO(&bound);
    sched_getaffinity(0, sizeof bound, &bound);
    all = bound;
    for (int place = 0; place < omp_get_num_places(); place++) {
        const size_t count = (size_t)omp_get_place_num_procs(place);
        int *cpus = allocate(count, sizeof *cpus);
        omp_get_place_proc_ids(place, cpus);
        for (size_t i = 0; i < count; i++)
            CPU_SET((size_t)cpus[i], &all);
        free(cpus);
    }
    sched_setaffinity(0, sizeof all, &all);
    return bound;
}

static void blas_open(Contender *contender)
{
    /* Unless told otherwise: share our OpenMP, and do not spin into the next contender's turn. */
    setenv("MKL_THREADING_LAYER", "GNU", 0);
    setenv("OPENBLAS_THREAD_TIMEOUT", "24", 0);
    setenv("KMP_BLOCKTIME", "2", 0);
    contender->library = contender->library ? contender->library : "libblas.so.3";
    const cpu_set_t bound = unbind();
    void *handle = dlopen(contender->library, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    sched_setaffinity(0, sizeof bound, &bound);
    if (!handle)
        die("%s; name a BLAS such as libopenblas.so or libmkl_rt.so with --lib", dlerror());
    if (!find_function(handle, "daxpy_"))
        die("%s: not a BLAS, since it has no daxpy_; name one with --lib", contender->library);
    Library *library = contender->state = allocate(1, sizeof *library);
    library->handle = handle;
    contender->isa = NULL;
    for (size_t i = 0; i < COUNT_OF(vendors) && !library->set_threads; i++) {
        library->set_threads = (void (*)(int64_t))find_function(handle, vendors[i].set_threads);
        contender->impl = library->set_threads ? vendors[i].impl : contender->impl;
    }
}

static void blas_close(Contender *contender)
{
    free(contender->state);
}

static Function *find_routine(const Contender *contender, const Case *c)
{
    char name[32];
    snprintf(name, sizeof name, "%c%s_", case_precision(c) == F32 ? 's' : 'd',
             c->benchmark->kernel == SMM ? "gemm" : c->benchmark->name);
    return find_function(((const Library *)contender->state)->handle, name);
}

static const char *blas_refusal(const Contender *contender, const Case *c)
{
    const KernelId kernel = c->benchmark->kernel;
    if (c->benchmark->traits & (SPARSE | PEAK) || kernel == SET || !find_routine(contender, c))
        return "does not have this function";
    if (kernel == SCAL && c->value[P_INCX] < 0)
        return "does nothing for a negative increment";
    return case_is_trivial(c) ? TRIVIAL_REFUSAL : NULL;
}

static bool blas_prepare(Session *session)
{
    const Library *library = session->contender->state;
    const Case *c = session->operands->of;
    const Call *call = &session->call;
    Arguments *arguments = session->state = allocate(1, sizeof *arguments);
    const bool stack = c->benchmark->kernel == SMM;
    *arguments = (Arguments){find_routine(session->contender, c),
                             (int64_t)call->m,
                             (int64_t)call->n,
                             (int64_t)call->k,
                             (int64_t)(stack ? call->m : call->lda),
                             (int64_t)(stack ? call->k : call->ldb),
                             (int64_t)(stack ? call->m : call->ldc),
                             call->incx,
                             call->incy};
    /* As in DBCSR, our threads share a stack, and each small gemm runs on one. */
    const cpu_set_t bound = unbind();
    if (library->set_threads)
        library->set_threads(stack ? 1 : call->threads);
    sched_setaffinity(0, sizeof bound, &bound);
    return true;
}

/* Each character argument has a hidden length after the others. */
static void call_gemm(const Arguments *f, const Call *call, In alpha, In a, In b, In beta, void *c)
{
    ((void (*)(In, In, In, In, In, In, In, In, In, In, In, void *, In, size_t, size_t))f->function)(
        call->trans_a ? "T" : "N", call->trans_b ? "T" : "N", &f->m, &f->n, &f->k, alpha, a,
        &f->lda, b, &f->ldb, beta, c, &f->ldc, 1, 1);
}

static void run_stack(const Arguments *f, const Call *call, In one, size_t element)
{
#pragma omp parallel for num_threads(call->threads)
    for (int part = 0; part < call->threads; part++) {
        const StackEntry *end = call->stack + stack_part_start(call, part + 1, call->threads);
        for (const StackEntry *e = call->stack + stack_part_start(call, part, call->threads);
             e < end; e++)
            call_gemm(f, call, one, (char *)call->a + (size_t)e->a * call->m * call->k * element,
                      (char *)call->b + (size_t)e->b * call->k * call->n * element, one,
                      (char *)call->c + (size_t)e->c * call->m * call->n * element);
    }
}

static void run_dot(const Arguments *f, const Call *call, Precision precision)
{
    if (precision == F32)
        *(float *)call->c = ((float (*)(In, In, In, In, In))f->function)(&f->n, call->x, &f->incx,
                                                                         call->y, &f->incy);
    else
        *(double *)call->c = ((double (*)(In, In, In, In, In))f->function)(&f->n, call->x, &f->incx,
                                                                           call->y, &f->incy);
}

static void blas_run(Session *session)
{
    const Arguments *f = session->state;
    const Call *call = &session->call;
    const Precision precision = case_precision(session->operands->of);
    const float singles[] = {(float)call->alpha, (float)call->beta};
    const In alpha = precision == F32 ? (In)&singles[0] : &call->alpha;
    const In beta = precision == F32 ? (In)&singles[1] : &call->beta;
    const char *uplo = call->upper ? "U" : "L";
    int64_t info = 0;
    switch (session->operands->of->benchmark->kernel) {
    case AXPY:
        ((void (*)(In, In, In, In, void *, In))f->function)(&f->n, alpha, call->x, &f->incx,
                                                            call->y, &f->incy);
        break;
    case DOT:
        run_dot(f, call, precision);
        break;
    case SCAL:
        ((void (*)(In, In, void *, In))f->function)(&f->n, alpha, call->x, &f->incx);
        break;
    case COPY:
        ((void (*)(In, In, In, void *, In))f->function)(&f->n, call->x, &f->incx, call->y,
                                                        &f->incy);
        break;
    case GEMV:
        ((void (*)(In, In, In, In, In, In, In, In, In, void *, In, size_t))f->function)(
            call->trans_a ? "T" : "N", &f->m, &f->n, alpha, call->a, &f->lda, call->x, &f->incx,
            beta, call->y, &f->incy, 1);
        break;
    case SYR2:
        ((void (*)(In, In, In, In, In, In, In, void *, In, size_t))f->function)(
            uplo, &f->n, alpha, call->x, &f->incx, call->y, &f->incy, call->a, &f->lda, 1);
        break;
    case POTRF:
        ((void (*)(In, In, void *, In, void *, size_t))f->function)(uplo, &f->n, call->a, &f->lda,
                                                                    &info, 1);
        break;
    case SMM:
        run_stack(f, call, alpha, element_bytes(precision));
        break;
    default:
        call_gemm(f, call, alpha, call->a, call->b, beta, call->c);
    }
}

static void blas_release(Session *session)
{
    free(session->state);
}

const Backend blas_backend = {.name = "blas",
                              .takes_library = true,
                              .own_threads = true,
                              .open = blas_open,
                              .close = blas_close,
                              .refusal = blas_refusal,
                              .prepare = blas_prepare,
                              .run = blas_run,
                              .release = blas_release};
