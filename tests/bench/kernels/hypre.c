/* hypre's CSR product and its forward l1 Gauss-Seidel, on one rank. Debian builds it without
 * threads. */
#include "tests/bench/kernels/peers.h"

#include "lib/base/memory.h"

#include <_hypre_parcsr_ls.h>

enum { L1_GAUSS_SEIDEL_FORWARD = 13 };

typedef struct {
    hypre_ParCSRMatrix *matrix;
    hypre_ParVector *x, *y, *spare[2];
    HYPRE_Real *l1;
} System;

static void hypre_close(void)
{
    HYPRE_Finalize();
    MPI_Finalize();
}

static void hypre_open(Impl *impl)
{
    MPI_Init(NULL, NULL);
    HYPRE_Init();
    atexit(hypre_close);
    impl->isa = NULL;
}

static const char *hypre_refusal(const Impl *impl, const Case *c)
{
    (void)impl;
    const bool suits =
        c->benchmark->traits & SPARSE && case_precision(c) == F64 && c->value[P_THREADS] == 1;
    return suits ? NULL : "runs only sparse matrices, in f64_r, on one thread";
}

/* With no `data` it gets its own. */
static hypre_ParVector *make_vector(HYPRE_BigInt n, double *data)
{
    hypre_ParVector *vector = hypre_ParVectorCreate(MPI_COMM_WORLD, n, (HYPRE_BigInt[]){0, n});
    hypre_VectorData(hypre_ParVectorLocalVector(vector)) = data;
    hypre_VectorOwnsData(hypre_ParVectorLocalVector(vector)) = !data;
    hypre_ParVectorInitialize(vector);
    return vector;
}

/* hypre wants each row's diagonal first, so it gets a copy, in the same kind of memory as ours. */
static void hypre_prepare(Session *session)
{
    const Csr *csr = session->call.matrix;
    const HYPRE_BigInt n = (HYPRE_BigInt)csr->rows, columns = (HYPRE_BigInt)csr->columns;
    Pool *pool = session->call.pool;
    const size_t nnz = (size_t)csr->start[n];
    System *system = session->state = allocate(1, sizeof *system);
    system->matrix = hypre_ParCSRMatrixCreate(MPI_COMM_WORLD, n, columns, (HYPRE_BigInt[]){0, n},
                                              (HYPRE_BigInt[]){0, columns}, 0, (int)nnz, 0);
    hypre_CSRMatrix *local = hypre_ParCSRMatrixDiag(system->matrix);
    hypre_CSRMatrixJ(local) =
        memcpy(pool_take(pool, nnz * sizeof(int)), csr->column, nnz * sizeof(int));
    hypre_CSRMatrixData(local) =
        memcpy(pool_take(pool, nnz * sizeof(double)), csr->value, nnz * sizeof(double));
    hypre_ParCSRMatrixInitialize(system->matrix);
    memcpy(hypre_CSRMatrixI(local), csr->start, (csr->rows + 1) * sizeof(int));
    if (session->call.kernel == RELAX) {
        hypre_CSRMatrixReorder(local);
        hypre_ParCSRComputeL1Norms(system->matrix, 4, NULL, &system->l1);
    }
    system->x = make_vector(columns, session->call.x);
    system->y = make_vector(n, session->call.y);
    for (size_t i = 0; i < COUNT_OF(system->spare); i++)
        system->spare[i] = make_vector(n, NULL);
}

static void hypre_run(Session *session)
{
    const System *system = session->state;
    if (session->call.kernel == RELAX)
        hypre_BoomerAMGRelax(system->matrix, system->y, NULL, L1_GAUSS_SEIDEL_FORWARD, 0, 1, 1,
                             system->l1, system->x, system->spare[0], system->spare[1]);
    else
        hypre_CSRMatrixMatvec(session->call.alpha, hypre_ParCSRMatrixDiag(system->matrix),
                              hypre_ParVectorLocalVector(system->x), session->call.beta,
                              hypre_ParVectorLocalVector(system->y));
}

static void hypre_release(Session *session)
{
    System *system = session->state;
    hypre_CSRMatrix *local = hypre_ParCSRMatrixDiag(system->matrix);
    hypre_CSRMatrixJ(local) = NULL; /* these two lie in the pool */
    hypre_CSRMatrixData(local) = NULL;
    hypre_ParCSRMatrixDestroy(system->matrix);
    hypre_ParVectorDestroy(system->x);
    hypre_ParVectorDestroy(system->y);
    for (size_t i = 0; i < COUNT_OF(system->spare); i++)
        hypre_ParVectorDestroy(system->spare[i]);
    hypre_TFree(system->l1, HYPRE_MEMORY_HOST);
    free(system);
}

const Backend hypre_backend = {.name = "hypre",
                               .open = hypre_open,
                               .refusal = hypre_refusal,
                               .prepare = hypre_prepare,
                               .run = hypre_run,
                               .release = hypre_release};
