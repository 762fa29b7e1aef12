#!/usr/bin/env bash
# run.sh FUZZER [FLAG]...: runs one libFuzzer target from the seeds that its source names.
# What it learns stays in FUZZER.corpus, and an input that breaks it in FUZZER-crash-*.
# With FUZZ_SECONDS it goes on until it has had that much CPU time.
set -euo pipefail

fuzzer=$1
shift
mkdir -p "$fuzzer.corpus"
read -ra globs < <(sed -n 's/^ \* Seeds: //p' "tests/fuzz/${fuzzer#*/tests/fuzz/}.c")
for glob in "${globs[@]}"; do
    { compgen -G "$glob" || true; } | while read -r seed; do
        [[ -d $seed ]] || cp "$seed" "$fuzzer.corpus/${seed//\//_}"
    done
done
fuzz() {
    OMP_NUM_THREADS=1 "$fuzzer" -max_len=8192 -timeout=120 -close_fd_mask=3 -rss_limit_mb=6000 \
        -artifact_prefix="$fuzzer-" "$@" "$fuzzer.corpus" >"$fuzzer.log" 2>&1 && return
    tail -n 60 "$fuzzer.log"
    exit 1
}

if [[ -z ${FUZZ_SECONDS:-} ]]; then
    fuzz "$@"
    echo "$fuzzer: $(tail -n 1 "$fuzzer.log")"
    exit
fi
# The tools never free what lasts until exit, so a long pass is many short processes.
used=0 runs=0 ticks=$(getconf CLK_TCK)
while ((used < FUZZ_SECONDS)); do
    fuzz -runs=20000 -max_total_time=$((FUZZ_SECONDS - used + 1))
    runs=$((runs + $(sed -n 's/^Done \([0-9]*\) runs.*/\1/p' "$fuzzer.log")))
    read -ra stat </proc/$$/stat
    used=$(((stat[15] + stat[16]) / ticks))
done
echo "$fuzzer: $runs runs in $used s of CPU time"
