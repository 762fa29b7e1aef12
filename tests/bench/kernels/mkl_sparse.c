/* MKL's sparse product after its optimise step, from the library that --lib names. */
#include "tests/bench/kernels/peers.h"

#include "lib/base/message.h"

#include <dlfcn.h>
#include <stdlib.h>

/* The values of mkl_spblas.h, which the run-time package leaves out. */
enum { BASE_ZERO = 0, NON_TRANSPOSE = 10, GENERAL = 20, LOWER = 40, NON_UNIT = 50 };
enum { EXPECTED_CALLS = 100000 };

typedef struct {
    int type, mode, diagonal;
} Descriptor;

static const Descriptor general = {GENERAL, LOWER, NON_UNIT};

static struct {
    int (*create)(void **matrix, int base, int rows, int columns, int *start, int *end, int *column,
                  double *value);
    int (*hint)(void *matrix, int operation, Descriptor descriptor, int calls);
    int (*optimise)(void *matrix);
    int (*multiply)(int operation, double alpha, void *matrix, Descriptor descriptor,
                    const double *x, double beta, double *y);
    int (*destroy)(void *matrix);
    void (*set_threads)(int threads);
} mkl;

static void bind_function(void *library, const char *name, void *function)
{
    void *address = library ? dlsym(library, name) : NULL;
    if (!address)
        die("%s; name libmkl_rt.so with --lib", dlerror());
    memcpy(function, &address, sizeof address);
}

static void mkl_open(Impl *impl)
{
    setenv("MKL_THREADING_LAYER", "GNU", 0);
    void *library = dlopen(impl->library, RTLD_NOW);
    bind_function(library, "mkl_sparse_d_create_csr", &mkl.create);
    bind_function(library, "mkl_sparse_set_mv_hint", &mkl.hint);
    bind_function(library, "mkl_sparse_optimize", &mkl.optimise);
    bind_function(library, "mkl_sparse_d_mv", &mkl.multiply);
    bind_function(library, "mkl_sparse_destroy", &mkl.destroy);
    bind_function(library, "MKL_Set_Num_Threads", &mkl.set_threads);
    impl->isa = NULL;
}

static const char *mkl_refusal(const Impl *impl, const Case *c)
{
    (void)impl;
    return c->benchmark->kernel == SPMV && case_precision(c) == F64 ? NULL
                                                                    : "runs only spmv in f64_r";
}

static void mkl_prepare(Session *session)
{
    const Csr *csr = session->call.matrix;
    mkl.set_threads(session->call.threads);
    if (mkl.create(&session->state, BASE_ZERO, (int)csr->rows, (int)csr->columns, csr->start,
                   csr->start + 1, csr->column, csr->value) ||
        mkl.hint(session->state, NON_TRANSPOSE, general, EXPECTED_CALLS) ||
        mkl.optimise(session->state))
        die("MKL does not take this matrix");
}

static void mkl_run(Session *session)
{
    const Call *call = &session->call;
    mkl.multiply(NON_TRANSPOSE, call->alpha, session->state, general, call->x, call->beta, call->y);
}

static void mkl_release(Session *session)
{
    mkl.destroy(session->state);
}

const Backend mkl_sparse_backend = {.name = "mkl-sparse",
                                    .takes_library = true,
                                    .open = mkl_open,
                                    .refusal = mkl_refusal,
                                    .prepare = mkl_prepare,
                                    .run = mkl_run,
                                    .release = mkl_release};
