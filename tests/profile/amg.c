/* Solves a 27-point Laplacian on an N x N x N grid with hypre's BoomerAMG: amg N SOLVES. */
#include <HYPRE.h>
#include <HYPRE_IJ_mv.h>
#include <HYPRE_parcsr_ls.h>
#include <stdlib.h>

static HYPRE_ParVector filled(HYPRE_ParCSRMatrix matrix, double value)
{
    HYPRE_BigInt first, last, unused;
    HYPRE_IJVector vector;
    void *object;
    HYPRE_ParCSRMatrixGetLocalRange(matrix, &first, &last, &unused, &unused);
    HYPRE_IJVectorCreate(MPI_COMM_WORLD, first, last, &vector);
    HYPRE_IJVectorSetObjectType(vector, HYPRE_PARCSR);
    HYPRE_IJVectorInitialize(vector);
    HYPRE_IJVectorAssemble(vector);
    HYPRE_IJVectorGetObject(vector, &object);
    HYPRE_ParVectorSetConstantValues(object, value);
    return object;
}

int main(int argc, char **argv)
{
    int rank, ranks;
    double stencil[] = {26, -1};
    HYPRE_Solver solver;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    HYPRE_Init();
    const int n = atoi(argv[1]);
    HYPRE_ParCSRMatrix matrix =
        GenerateLaplacian27pt(MPI_COMM_WORLD, n, n, n, ranks, 1, 1, rank, 0, 0, stencil);
    HYPRE_ParVector b = filled(matrix, 1), x = filled(matrix, 0);
    HYPRE_BoomerAMGCreate(&solver);
    HYPRE_BoomerAMGSetup(solver, matrix, b, x);
    for (int solves = atoi(argv[2]); solves--;) {
        HYPRE_ParVectorSetConstantValues(x, 0);
        HYPRE_BoomerAMGSolve(solver, matrix, b, x);
    }
    HYPRE_Finalize();
    return MPI_Finalize();
}
