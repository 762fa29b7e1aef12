# shellcheck shell=bash
# shellcheck source=tests/cli/kbench/quick.bash
source "$ROOT/tests/cli/kbench/quick.bash"

# A BLAS with one routine, which adds ERROR to the last element.
cat >axpy.c <<'C'
void daxpy_(int *n, double *alpha, double *x, int *incx, double *y, int *incy)
{
    for (int i = 0; i < *n; i++)
        y[i * *incy] += *alpha * x[i * *incx] + (i == *n - 1 ? ERROR : 0);
}
void bli_thread_set_num_threads(long threads) {}
C
cc -shared -fPIC -DERROR=0 -o right.so axpy.c
cc -shared -fPIC -DERROR=1e-9 -o wrong.so axpy.c

prints 'simd,ok, blis,ok,./right.so' 'cells impl,status,library -f axpy -r d --incx 2 --lib ./right.so --threads 2'
prints 'blis' 'cells impl -f axpy -r d --backend blas --lib ./right.so'
fails 1 'blis gave a wrong result' 'quick -f axpy -r d --lib ./wrong.so'
fails 1 'simd,ok blis,ok ./wrong.so,failed' 'cells impl,status -f axpy -r d --lib ./right.so --lib ./wrong.so'
shows 'skipped dot: blis does not have this function' 'quick -f dot --lib ./right.so 2>&1'
prints '0,simd 2,simd 2,blis' 'cells alpha,impl -f axpy -r d --alpha 0,2 --lib ./right.so 2>/dev/null'
shows 'skipped axpy: blis may skip the work' 'quick -f axpy -r d --alpha 0 --lib ./right.so 2>&1'
fails 2 'nothing is left to run' 'quick -f spmv --backend blas --lib ./right.so'
fails 2 'name a BLAS' 'quick -f dot --lib ./absent.so'
fails 2 'not a BLAS' 'quick -f dot --lib libm.so.6'

# ILP64 builds of OpenBLAS, and the copies in NumPy and SciPy, rename every function.
for affix in ,64_ 'scipy_,' scipy_,64_; do
    cc -shared -fPIC -DERROR=0 -Dint=long "-Ddaxpy_=${affix%,*}daxpy_${affix#*,}" \
        "-Dbli_thread_set_num_threads=${affix%,*}openblas_set_num_threads${affix#*,}" -o renamed.so axpy.c
    prints 'openblas,ok' 'cells impl,status -f axpy -r d --incx 3 --backend blas --lib ./renamed.so'
done

# A library that starts threads in each call, as BLIS does, must be called with every CPU.
cat >cpus.c <<'C'
#define _GNU_SOURCE
#include <sched.h>
#include <stdio.h>
void daxpy_(void)
{
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    fprintf(stderr, "cpus %d\n", CPU_COUNT(&cpus));
}
C
cc -shared -fPIC -o cpus.so cpus.c
fails 1 'wrong result' 'OMP_PROC_BIND=close OMP_PLACES=threads quick -f axpy -r d --threads 2 --lib ./cpus.so 2>&1 | tee log'
prints "cpus $(env -u OMP_NUM_THREADS nproc)" 'grep ^cpus log | sort -u'

# The system's own, where it has one.
if quick -f dot --backend blas &>/dev/null; then
    prints 'ok' 'quick -f axpy,dot,scal,copy,gemv,syr2,gemm,potrf,smm -r s,d -m 5 -n 7 -k 3 --stack 20 \
        --uplo U,L --transposeA N,T --transposeB N,T --incx 2,-1 --beta 2 --backend blas --columns status |
        tail -n +2 | sort -u'
fi
