#!/usr/bin/env bash
# vectors.sh BIN_DIR BUILD...: takes kernels.c through make profile with invented samples, so any
# instruction set will do. It fails if a loop's vectorisation is not what the compiler remarked, or
# its indirect accesses are not those in its function's name. A BUILD is a compiler with its flags.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
FLOPKIT_BIN=$(cd "$1" && pwd)
export FLOPKIT_BIN PATH=$here/stand-in:$FLOPKIT_BIN:$PATH
unset MAKEFLAGS
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir aarch64
for tool in objdump addr2line; do ln -s "$(command -v "aarch64-linux-gnu-$tool")" "aarch64/$tool"; done

failed=0
for build in "$@"; do
    arch=$(uname -m) flag=-fopt-info-vec-optimized
    [[ $build != *aarch64* ]] || arch=aarch64
    [[ $build != clang* ]] || flag=-Rpass=loop-vectorize
    $build -g "$flag" "$here/kernels.c" -lm -o kernels 2>remarks
    PATH=$work/$arch:$PATH perf invent kernels "$arch" >recording
    PATH=$work/$arch:$PATH make -s -f "$here/../../pipelines/profile.mk" DATA=recording OUT=prof 2>log ||
        { cat log && exit 1; }
    loopfilt --function '_[0-9]$' --level single,innermost --format csv \
        --columns function,vec_ratio_pct,stride_indirect,part prof/loops.csv >loops
    awk -v build="$build" '
        FILENAME ~ /\.c$/ { if (match($0, /[a-z_]+_[0-9]\(/)) all[name = substr($0, RSTART, RLENGTH - 1)]; owner[FNR] = name }
        FILENAME == "remarks" && /loop vectorized|vectorized loop/ { split($1, at, ":"); said[owner[at[2]]] = 1 }
        FILENAME == "loops" && FNR > 1 && $3 != "" {
            loops[$1]++; found[$1] = found[$1] || $2 > 0
            if ($3 != substr($1, length($1))) failed = failed "; " $1 " has " $3 " indirect"
            if (said[$1] && $2 == 0 && $4 != "remainder") failed = failed "; " $1 " has a scalar loop that is no remainder"
        }
        END {
            for (name in all) {
                count++; vectorised += said[name]
                if (!loops[name]) failed = failed "; " name " has no loop"
                if (said[name] + 0 != found[name] + 0) failed = failed "; " name (said[name] ? " was" : " was not") " vectorised, says the compiler"
            }
            printf "%s %s: %d of %d loops vectorised%s\n", failed ? "FAIL" : "ok", build, vectorised, count, failed
            exit failed != ""
        }' "$here/kernels.c" remarks FS=, loops || failed=1
done
exit "$failed"
