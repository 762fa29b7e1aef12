#!/usr/bin/env bash
# bench.sh BIN_DIR WORK_DIR ROUNDS PROGRAM...: times make profile beside perf annotate on the same
# recording, which is made once. amg needs hypre and MPI, and cp2k needs cp2k.psmp.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
FLOPKIT_BIN=$(cd "$1" && pwd)
export FLOPKIT_BIN OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 TIMEFORMAT=%R
unset MAKEFLAGS DEBUGINFOD_URLS
mkdir -p "$2"
cd "$2"

record_timed() {
    cc -O3 -g "$here/timed.c" -o timed
    perf record -N -e cpu-clock -F 999 -o "$1" ./timed
}

record_amg() {
    mpicc -O2 -g -I/usr/include/hypre "$here/amg.c" -lHYPRE -o amg
    perf record -N -e cpu-clock -F 999 -o "$1" \
        mpirun --allow-run-as-root --oversubscribe --bind-to none -np 2 ./amg 60 20
}

# 28 s at 40,000 samples a second, ended by the limit.
record_cp2k() {
    hash cp2k.psmp
    (ulimit -t 28 && perf record -N -m 1024 -e cpu-clock -c 25000 -o "$1" cp2k.psmp -i "$here/water.inp") || [[ -s $1 ]]
}

median() {
    sort -n "$1" | awk '{ times[NR] = $1 } END { print times[int((NR + 1) / 2)] }'
}

echo program,samples,profile_s,annotate_s,speedup
for program in "${@:4}"; do
    [[ -s $program.data ]] || { "record_$program" new.data >"$program.log" && mv new.data "$program.data"; }
    rm -f ours theirs
    for ((round = 0; round < $3; round++)); do
        { time make -s -f "$here/../../pipelines/profile.mk" DATA="$program.data" OUT="$program.out" 2>messages; } 2>>ours ||
            { cat messages && exit 1; }
        { time perf annotate --stdio -i "$program.data" >/dev/null 2>&1; } 2>>theirs
    done
    gzip -dc "$program.out/samples.txt.gz" | awk -v name="$program" -v ours="$(median ours)" -v theirs="$(median theirs)" '
        $1 == "sample" { samples += $5 }
        END { printf "%s,%d,%.2f,%.2f,%.1f\n", name, samples, ours, theirs, theirs / ours }'
done
