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
same "cells error -f relax --matrix $m/laplace.mtx" "sed 's/4.0/0.4D+01/' $m/laplace.mtx | cells error -f relax --matrix -"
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

# lower ROWS VALUE...: the diagonal, then each diagonal below it.
lower() {
    awk -v rows="$1" -v values="${*:2}" 'BEGIN {
        bands = split(values, value)
        print "%%MatrixMarket matrix coordinate real general"
        print rows, rows, bands * rows - bands * (bands - 1) / 2
        for (i = 1; i <= rows; i++) for (b = 1; b <= bands && b <= i; b++) print i, i - b + 1, value[b]
    }'
}
# A sweep that enlarges rounding errors is not wrong, but past a point it cannot be checked.
prints 'ok ok' 'lower 300 0.9 -1 | cells status -f relax -r s,d --matrix -'
prints 'ok' 'lower 3000 1.1 -2.2 1.1 | cells status -f relax --matrix -'
fails 2 'loses its digits' 'lower 3000 1.1 -2.2 1.1 | quick -f relax -r s --matrix -'
