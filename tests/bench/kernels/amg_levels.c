/* amg-levels POINTS SIDE COARSENING FOLDER: sets BoomerAMG up for the 7- or 27-point Laplacian
 * on a cube, with hmis (hypre's default) or pmis, whose coarse grids are irregular. Writes each
 * level's operator as FOLDER/A0.mtx and so on, and the interpolation to it as FOLDER/P0.mtx. */
#include "lib/base/message.h"
#include "lib/io/output.h"

#include <HYPRE_parcsr_ls.h>
#include <_hypre_parcsr_ls.h>

enum { PMIS = 8, HMIS = 10 };

static void write_matrix(const char *folder, char letter, int level, hypre_ParCSRMatrix *matrix)
{
    const hypre_CSRMatrix *csr = hypre_ParCSRMatrixDiag(matrix);
    Buf path = {0}, text = {0};
    buf_printf(&path, "%s/%c%d.mtx", folder, letter, level);
    buf_printf(&text, "%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n", csr->num_rows,
               csr->num_cols, csr->i[csr->num_rows]);
    for (int row = 0; row < csr->num_rows; row++)
        for (int e = csr->i[row]; e < csr->i[row + 1]; e++)
            buf_printf(&text, "%d %d %g\n", row + 1, csr->j[e] + 1, csr->data[e]);
    Output *output = output_open(buf_text(&path));
    output_write(output, buf_str(&text));
    output_close(output);
    buf_free(&text);
    buf_free(&path);
}

int main(int argc, char **argv)
{
    tool_name = "amg-levels";
    if (argc != 5)
        die("give POINTS SIDE COARSENING FOLDER");
    MPI_Init(NULL, NULL);
    HYPRE_Init();
    const int n = atoi(argv[2]);
    HYPRE_ParCSRMatrix matrix =
        strcmp(argv[1], "7") == 0
            ? GenerateLaplacian(MPI_COMM_WORLD, n, n, n, 1, 1, 1, 0, 0, 0,
                                (double[]){6, -1, -1, -1})
            : GenerateLaplacian27pt(MPI_COMM_WORLD, n, n, n, 1, 1, 1, 0, 0, 0, (double[]){26, -1});
    HYPRE_ParVector vector;
    HYPRE_ParVectorCreate(MPI_COMM_WORLD, n * n * n, (HYPRE_BigInt[]){0, n * n * n}, &vector);
    HYPRE_ParVectorInitialize(vector);
    HYPRE_Solver solver;
    HYPRE_BoomerAMGCreate(&solver);
    HYPRE_BoomerAMGSetCoarsenType(solver, strcmp(argv[3], "pmis") == 0 ? PMIS : HMIS);
    if (HYPRE_BoomerAMGSetup(solver, matrix, vector, vector))
        die("BoomerAMG's setup failed");
    hypre_ParAMGData *amg = (hypre_ParAMGData *)solver;
    /* The coarsest level is solved directly. */
    for (int level = 0; level + 1 < hypre_ParAMGDataNumLevels(amg); level++) {
        write_matrix(argv[4], 'A', level, hypre_ParAMGDataAArray(amg)[level]);
        write_matrix(argv[4], 'P', level, hypre_ParAMGDataPArray(amg)[level]);
    }
    HYPRE_Finalize();
    return MPI_Finalize();
}
