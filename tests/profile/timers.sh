#!/usr/bin/env bash
# timers.sh BIN_DIR [BUILD]...: profiles programs that time their own loops. It fails if a loop nest's
# share is more than 2 points off its timer, or if its vectorisation is not what the compiler
# remarked. A BUILD is a compiler with its flags; one that names mpi runs on two ranks.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
FLOPKIT_BIN=$(cd "$1" && pwd)
export FLOPKIT_BIN PATH=$FLOPKIT_BIN:$PATH OMP_NUM_THREADS=2
unset MAKEFLAGS
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
if ! perf record -N -e cpu-clock -o probe.data true &>/dev/null; then
    echo "skipped, as perf cannot record here: shares against timers for $*"
    exit 0
fi

failed=0
for build in "$@"; do
    source=timed.c flag=-fopt-info-vec-optimized run="./timed ${STEPS:-10}"
    [[ $build != *fort* ]] || source=timed.F90
    [[ $build != *clang* ]] || flag=-Rpass=loop-vectorize
    [[ $build != *mpi* ]] || run="mpirun --allow-run-as-root --oversubscribe --bind-to none -np 2 $run"
    $build -g "$flag" "$here/$source" -o timed 2>remarks
    make -s -f "$here/../../pipelines/profile.mk" RUN="$run >timers" OUT=prof 2>log || { cat log && exit 1; }
    loopfilt --module timed --where 'loop_id!=' --format csv \
        --columns line_first,line_last,coverage_pct,part,vec_ratio_pct,level prof/loops.csv >loops
    awk -v build="$build" -f "$here/timers.awk" remarks timers FS=, loops || failed=1
done
exit "$failed"
