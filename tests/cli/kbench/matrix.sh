# shellcheck shell=bash
# shellcheck source=tests/cli/kbench/quick.bash
source "$ROOT/tests/cli/kbench/quick.bash"

m=fixtures/matrices
prints '6,6,20,ok 5,2,6,ok 4,4,7,ok' "cells m,n,nnz,status -f spmv --matrix $m/laplace.mtx --matrix $m/interpolation.mtx --matrix $m/arrow.mtx"
prints '20,ok' "gzip <$m/laplace.mtx | cells nnz,status -f relax --matrix -"
prints "2, ,$m/arrow.mtx" "cells grid,matrix -f relax --grid 2 --matrix $m/arrow.mtx"
fails 2 'needs a square matrix' "quick -f relax --matrix $m/interpolation.mtx"
fails 2 'absent.mtx' 'quick -f spmv --matrix absent.mtx'
fails 2 'not a Matrix Market file' 'quick -f spmv --matrix fixtures/hipblas_syr2.txt'

edited() {
    sed "$1" $m/laplace.mtx | quick -f relax --matrix -
}
fails 2 'has zero there in row 2' "edited 's/^2 2 4.0/2 2 0/'"
fails 2 'stdin:1: the values are' 'edited s/real/complex/'
fails 2 'stdin:1: the layout is' 'edited s/coordinate/array/'
fails 2 'stdin:1: the symmetry is' 'edited s/symmetric/hermitian/'
fails 2 'stdin:3: a symmetric matrix must be square' "edited 's/^6 6 13/6 7 13/'"
fails 2 "stdin:3: expected 'ROWS COLUMNS ENTRIES'" "edited 's/^6 6 13/6 6 99999999999/'"
fails 2 'stdin:4: expected a row from 1 to 6' "edited 's/^1 1/0 1/'"
fails 2 'with a decimal point' "edited 's/4.0/4,0/'"
fails 2 'stdin:15: the file ends before all the entries' 'edited 16d'
fails 2 'stdin:17: more than the 13 entries' 'edited 16p'
fails 2 'stdin' "gzip <$m/laplace.mtx | head -c -5 | quick -f spmv --matrix -"
