/* The `blas` back end: any library with the Fortran interface, loaded at run time.
 *
 * Integers are passed as 64 bits. On a little-endian machine a 32-bit BLAS reads the same value. */
#include "tools/kbench/backend.h"

#include "kernels/team.h"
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

/* What a build may put around every name: dgemm_ is dgemm_64_ in an ILP64 OpenBLAS, and
 * scipy_dgemm_64_ in NumPy's. */
static const char *const affixes[][2] = {{"", ""}, {"", "64_"}, {"scipy_", ""}, {"scipy_", "64_"}};

typedef void Function(void);
typedef const void *In;

typedef struct {
    void *handle;
    const char *const *affix;
    Function *set_threads;
} Library;

/* Each routine's arguments. A small letter is a size or an operand, and its capital the leading
 * dimension or increment; p and q are alpha and beta, s and t the transposes, u the triangle, and i
 * the status. 1 is the hidden length of a character. */
static const char *const signatures[KERNELS] = {
    [AXPY] = "npxXyY",        [DOT] = "nxXyY",       [SCAL] = "npxX",    [COPY] = "nxXyY",
    [GEMV] = "smnpaAxXqyY1",  [SYR2] = "unpxXyYaA1", [POTRF] = "unaAi1", [GEMM] = "stmnkpaAbBqcC11",
    [SMM] = "stmnkpaAbBqcC11"};
enum { MOST_ARGUMENTS = 15, GEMM_A = 6, GEMM_B = 8, GEMM_C = 11 };

typedef struct {
    Function *function;
    In each[MOST_ARGUMENTS];
    float alpha, beta; /* for singles */
    int64_t info;
} Arguments;

static Function *find_function(const Library *library, const char *name)
{
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s%s%s", library->affix[0], name, library->affix[1]);
    void *address = dlsym(library->handle, symbol);
    Function *function;
    memcpy(&function, &address, sizeof function);
    return function;
}

static cpu_set_t bound;
static double start_s;

/* OMP_PROC_BIND ties this thread to one place, and the threads that a library starts would all
 * inherit that. So it has every place whenever the library runs: OpenBLAS starts its threads when
 * it is loaded, and BLIS in each call. */
static void enter_library(void)
{
    const int places = omp_get_num_places(); /* LLVM's OpenMP binds the thread only now */
    sched_getaffinity(0, sizeof bound, &bound);
    cpu_set_t all = bound;
    for (int place = 0; place < places; place++) {
        const size_t count = (size_t)omp_get_place_num_procs(place);
        int *cpus = allocate(count, sizeof *cpus);
        omp_get_place_proc_ids(place, cpus);
        for (size_t i = 0; i < count; i++)
            CPU_SET((size_t)cpus[i], &all);
        free(cpus);
    }
    sched_setaffinity(0, sizeof all, &all);
    start_s = omp_get_wtime();
}

/* Returns the seconds spent there. */
static double leave_library(void)
{
    const double seconds = omp_get_wtime() - start_s;
    sched_setaffinity(0, sizeof bound, &bound);
    return seconds;
}

static void blas_open(Impl *impl)
{
    /* Unless told otherwise: share our OpenMP, and do not spin into the next impl's turn. */
    setenv("MKL_THREADING_LAYER", "GNU", 0);
    setenv("OPENBLAS_THREAD_TIMEOUT", "24", 0);
    setenv("KMP_BLOCKTIME", "2", 0);
    impl->library = impl->library ? impl->library : "libblas.so.3";
    impl->isa = NULL;
    impl->start = enter_library;
    impl->stop = leave_library;
    Library *library = impl->state = allocate_lasting(1, sizeof *library);
    enter_library();
    library->handle = dlopen(impl->library, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    leave_library();
    if (!library->handle)
        die("%s; name a BLAS such as libopenblas.so or libmkl_rt.so with --lib", dlerror());
    library->affix = affixes[0];
    for (size_t i = 1; !find_function(library, "daxpy_"); library->affix = affixes[i++])
        if (i == COUNT_OF(affixes))
            die("%s: not a BLAS, since it has no daxpy_; name one with --lib", impl->library);
    for (size_t i = 0; i < COUNT_OF(vendors) && !library->set_threads; i++) {
        library->set_threads = find_function(library, vendors[i].set_threads);
        impl->name = library->set_threads ? vendors[i].impl : impl->name;
    }
}

static Function *find_routine(const Impl *impl, const Case *c)
{
    char name[32];
    snprintf(name, sizeof name, "%c%s_", case_precision(c) == F32 ? 's' : 'd',
             c->benchmark->kernel == SMM ? "gemm" : c->benchmark->name);
    return find_function(impl->state, name);
}

static const char *blas_refusal(const Impl *impl, const Case *c)
{
    const KernelId kernel = c->benchmark->kernel;
    if (!signatures[kernel] || !find_routine(impl, c))
        return "does not have this function";
    if (kernel == SCAL && c->value[P_INCX] < 0)
        return "does nothing for a negative increment";
    return case_is_trivial(c) ? TRIVIAL_REFUSAL : NULL;
}

static void blas_prepare(Session *session)
{
    const Library *library = session->impl->state;
    Call *call = &session->call;
    const bool stack = call->kernel == SMM, single = call->precision == F32;
    if (stack) {
        call->lda = call->ldc = call->m;
        call->ldb = call->k;
    }
    Arguments *f = session->state = pool_take(call->pool, sizeof *f);
    *f = (Arguments){.function = find_routine(session->impl, session->operands->of),
                     .beta = (float)call->beta};
    const In of_letter[] = {['m'] = &call->m,
                            ['n'] = &call->n,
                            ['k'] = &call->k,
                            ['a'] = call->a,
                            ['b'] = call->b,
                            ['c'] = call->c,
                            ['x'] = call->x,
                            ['y'] = call->y,
                            ['A'] = &call->lda,
                            ['B'] = &call->ldb,
                            ['C'] = &call->ldc,
                            ['X'] = &call->incx,
                            ['Y'] = &call->incy,
                            ['i'] = &f->info,
                            ['u'] = call->upper ? "U" : "L",
                            ['s'] = call->trans_a ? "T" : "N",
                            ['t'] = call->trans_b ? "T" : "N",
                            ['p'] = single ? (In)&f->alpha : &call->alpha,
                            ['q'] = single ? (In)&f->beta : &call->beta,
                            ['1'] = (In)1}; /* NOLINT(*-no-int-to-ptr) */
    for (size_t i = 0; signatures[call->kernel][i]; i++)
        f->each[i] = of_letter[(size_t)signatures[call->kernel][i]];
    /* As in DBCSR, our threads share a stack, and each small gemm runs on one. */
    enter_library();
    if (library->set_threads)
        ((void (*)(int64_t))library->set_threads)(stack ? 1 : call->threads);
    leave_library();
}

/* Every argument is a word, and a routine ignores those past its own. */
#define CALL(result, f)                                                                       \
    ((result(*)(In, In, In, In, In, In, In, In, In, In, In, In, In, In, In))(f)->function)(   \
        (f)->each[0], (f)->each[1], (f)->each[2], (f)->each[3], (f)->each[4], (f)->each[5],   \
        (f)->each[6], (f)->each[7], (f)->each[8], (f)->each[9], (f)->each[10], (f)->each[11], \
        (f)->each[12], (f)->each[13], (f)->each[14])

static void run_stack(Arguments f, const Call *call, int part)
{
    const size_t m = call->m, n = call->n, k = call->k, element = element_bytes(call->precision);
    const StackEntry *end = call->stack + stack_part_start(call, part + 1, call->threads);
    for (const StackEntry *e = call->stack + stack_part_start(call, part, call->threads); e < end;
         e++) {
        f.each[GEMM_A] = (char *)call->a + (size_t)e->a * m * k * element;
        f.each[GEMM_B] = (char *)call->b + (size_t)e->b * k * n * element;
        f.each[GEMM_C] = (char *)call->c + (size_t)e->c * m * n * element;
        CALL(void, &f);
    }
}

static void blas_run(Session *session)
{
    Arguments *f = session->state;
    const Call *call = &session->call;
    f->alpha = (float)call->alpha;
    if (call->kernel == SMM) {
#pragma omp parallel for num_threads(call->threads)
        for (int part = 0; part < call->threads; part++)
            run_stack(*f, call, part);
    } else if (call->kernel != DOT) {
        CALL(void, f);
    } else if (call->precision == F32) {
        *(float *)call->c = CALL(float, f);
    } else {
        *(double *)call->c = CALL(double, f);
    }
}

const Backend blas_backend = {.name = "blas",
                              .takes_library = true,
                              .own_threads = true,
                              .open = blas_open,
                              .prepare = blas_prepare,
                              .run = blas_run,
                              .refusal = blas_refusal};
