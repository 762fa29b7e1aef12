#!/usr/bin/env bash
# run.sh FUZZER [FLAG]...: runs one libFuzzer target from the seeds that its source names.
# What it learns stays in FUZZER.corpus, and an input that breaks it in FUZZER-crash-*.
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
if ! OMP_NUM_THREADS=1 "$fuzzer" -max_len=8192 -timeout=120 -close_fd_mask=3 \
    -artifact_prefix="$fuzzer-" "$@" "$fuzzer.corpus" >"$fuzzer.log" 2>&1; then
    tail -n 60 "$fuzzer.log"
    exit 1
fi
echo "$fuzzer: $(tail -n 1 "$fuzzer.log")"
