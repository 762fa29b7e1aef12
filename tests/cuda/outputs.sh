# shellcheck shell=bash
# The counters, traces and messages of the GPU back ends, in the emulation and on a GPU.
# shellcheck source=tests/cuda/common.bash
source "$ROOT/tests/cuda/common.bash"

holds 'once --backend cuda -f smm --size 5,33,81 --stack 3 --samples 2 --counters c.csv'
prints 'kind,m,n,k,backend,matmuls,stacks,flops,untuned
shape,5,5,5,acc,6,2,1500,0
shape,33,33,33,acc,6,2,431244,1
shape,81,81,81,blas,6,2,6377292,0
maxrank,,,,blas,,,6377292,
maxrank,,,,acc,,,432744,
gpu,,,,,,,,' 'cat c.csv'
shows 'ACC' 'flopsum --format dbcsr c.csv'
shows 'shape,81,81,81,acc,3,1,3188646,0' \
    'once --backend cublas -f smm --size 81 --stack 3 --counters c.csv && cat c.csv'

tasks_in() {
    awk -F, -v lane="$1" '$1 == lane { printf "%s%s", gap, $2; gap = " " }' t.csv
}

# in_order FIRST START|END SECOND: pairs the two kinds of task in turn, and counts the pairs in
# which SECOND starts no earlier than FIRST starts or ends.
in_order() {
    awk -F, -v first="$1" -v edge="$2" -v second="$3" '
        $2 == "get" { column++ }
        $2 == first { before[column + (first == "syrk")] = edge == "START" ? $4 : $5 }
        $2 == second { after[column] = $4 }
        END { for (c in before) count += c in after && after[c] >= before[c]; print count }' t.csv
}

for uplo in U L; do
    holds "once --backend cuda -f potrf -n 600 --uplo $uplo --trace t.csv"
    prints 'potrf potrf potrf potrf' 'tasks_in "CPU 0"'
    prints 'trsm syrk gemm trsm syrk gemm trsm syrk' 'tasks_in "GPU queue 0"'
    prints 'get set get set get set get set' 'tasks_in "GPU queue 1"'
    prints 3 'in_order syrk END get'
    prints 3 'in_order set END trsm'
done
shows 'GPU queue 1' 'svgtrace t.csv'
prints 'syr2 gemm' 'once --backend cuda -f syr2,smm --size 9 --stack 9 --trace t.csv >/dev/null &&
    tasks_in "GPU queue 0"'

prints $'impl,status\nsimd,ok\ncuda,ok\ncublas,ok' \
    'once --backend simd,cuda,cublas -f syr2 --columns impl,status --format csv'
prints $'n,uplo,impl\n64,L,cuda' 'kbench -f syr2 -n 64 --uplo L -i 1 --threads 1 --format hipblas \
    --log_function_name --log_datatype | csvnorm | once --replay --backend cuda --columns n,uplo,impl'
fails 2 'skipped relax: cuda does not have it' 'once --backend cuda -f relax'
fails 0 'skipped peak_read: cuda needs other sizes' 'once --backend simd,cuda -f peak_read --level L1'
fails 2 'there is no CUDA device 999' 'once --backend cuda -f axpy --device 999'
fails 2 'syr2 f64_r n=1000000 needs 8e+03 GB of memory' 'once --backend cuda -f syr2 -r f64_r -n 1000000'
