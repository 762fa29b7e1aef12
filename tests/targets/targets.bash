#!/usr/bin/env bash
# targets.bash X86_KBENCH ARM_KBENCH: checks that each processor gets its own build of the kernels, and
# that the build is right. qemu has no AVX-512, so that one needs a host with it.
set -euo pipefail

# shellcheck source=tests/cli/kbench/awkward.bash
source "$(dirname "$0")/../cli/kbench/awkward.bash"
x86=$(realpath "$1")
arm=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect ISA COMMAND...
expect() {
    local got
    got=$(awkward_sweeps "${@:2}") || true
    echo "$got: ${*:2}"
    [[ $got == "$1,ok" ]]
}

if grep -qw avx512dq /proc/cpuinfo; then
    expect avx512 "$x86"
else
    echo "avx512: not checked, since this host lacks it"
fi
expect avx2 qemu-x86_64 -cpu max "$x86"
expect baseline qemu-x86_64 -cpu Nehalem "$x86"
expect neon qemu-aarch64 -cpu neoverse-n1 "$arm"
expect sve128 qemu-aarch64 -cpu max,sve128=on "$arm"
expect sve256 qemu-aarch64 -cpu max,sve256=on "$arm"
expect sve512 qemu-aarch64 -cpu a64fx "$arm"
# There is no build for this width.
expect neon qemu-aarch64 -cpu max,sve384=on "$arm"
