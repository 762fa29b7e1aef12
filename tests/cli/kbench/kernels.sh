# shellcheck shell=bash
# shellcheck source=tests/cli/kbench/awkward.bash
source "$ROOT/tests/cli/kbench/awkward.bash"

# Each build that this machine can run. `make check-targets` has the others.
for isa in avx512 avx2 baseline sve512 sve256 sve128 neon; do
    if kbench -f dot --samples 1 --isa $isa &>/dev/null; then
        prints "$isa,ok" "awkward_sweeps kbench --isa $isa"
    fi
done
