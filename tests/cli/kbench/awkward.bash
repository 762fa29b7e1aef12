# shellcheck shell=bash
# Sweeps that reach every edge of every kernel. kbench verifies each case itself.

# uneven_matrix ROWS COLUMNS: broken diagonals, scattered entries, an almost full row, and repeats.
uneven_matrix() {
    awk -v rows="$1" -v columns="$2" '
        function draw(bound) { seed = (seed * 75 + 74) % 65537; return seed % bound }
        function add(i, j, value) { if (j >= 1 && j <= columns) entry[++count] = i " " j " " value }
        BEGIN {
            for (i = 1; i <= rows; i++) {
                add(i, i, (i % 7 ? 1 : -1) * (i == 5 ? columns : 20))
                split("-40 -16 -3 -1 1 2 33", distances)
                for (d = 1; d <= 7; d++) if (draw(4)) add(i, i + distances[d], draw(200) / 100 - 1)
                for (e = i == 5 ? columns : i % 64 < 32 ? draw(6) : 0; e > 0; e--)
                    add(i, 1 + draw(columns), draw(200) / 100 - 1)
            }
            print "%%MatrixMarket matrix coordinate real general"
            print rows, columns, count
            while (count) print entry[count--]
        }'
}

# awkward_sweeps COMMAND...: prints each distinct "isa,status", so just "avx2,ok" if all is well.
awkward_sweeps() {
    local sweep
    uneven_matrix 2203 2203 >square.mtx
    uneven_matrix 150 37 >tall.mtx
    while read -ra sweep; do
        OMP_WAIT_POLICY=passive "$@" -r f32_r,f64_r --samples 1 -i 1 -j 0 --alpha 1.5 --threads 1 \
            --columns isa,status "${sweep[@]}" </dev/null | tail -n +2 || echo "stopped: ${sweep[*]}"
    done <<'SWEEPS' | sort -u
-f axpy,dot,scal,copy,set -n 1,2,3,7,8,9,17,63,129,1001 --incx 1,-2 --incy 1,3
-f axpy,dot,scal,copy,set -n 250001 --incx 1,-2 --threads 3
-f syr2 -n 1:19,31,33,67 --uplo U,L --lda 67,80
-f syr2 -n 37,703 --uplo U,L --incx 1,-2 --incy -3 --threads 3
-f gemv -m 1,5,16,35 -n 1,7,8,19 --transposeA N,T --beta 0,0.5 --lda 37
-f gemv -m 701 -n 359 --transposeA N,T --beta 0.5 --incx 1,-2 --incy 1,-3 --threads 3
-f gemm -m 1,13,53 -n 1,9,17 -k 1,11,193 --transposeA N,T --transposeB N,T --beta 0,0.5 --ldc 55
-f gemm -m 83 -n 131 -k 47 --transposeA N,T --transposeB N,T --beta 0.5 --threads 1,2,3
-f gemm -m 301 -n 13 -k 391 --transposeA N,T --beta 0.5 --threads 1,4
-f gemm -m 3 -n 2070 -k 5 --transposeB N,T
-f potrf -n 1,2,7,23,25,49,101 --uplo U,L --lda 103
-f potrf -n 397 --uplo U,L --threads 3
-f smm -m 1,3,5,8,13,23,32,47,64 -n 1:9 -k 3 --stack 19
-f smm -m 5,80,81 -n 23 -k 1,32 --stack 1,17
-f smm --size 5 --stack 2500 --threads 3
-f spmv,relax --grid 1,2,3,9,17 --matrix square.mtx --beta 0,0.5 --threads 1,3
-f spmv --matrix tall.mtx --threads 1,3
SWEEPS
}
