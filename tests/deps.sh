#!/usr/bin/env bash
# Finds out what the build lacks by compiling against it with $CC and $FLAGS.
#   deps.sh need build|check   name the first missing package in one line, and fail
#   deps.sh install            install the missing packages; silent when there are none
set -euo pipefail

# what | header | call | link flags | apt packages | dnf packages
needs=(
    'a C compiler with OpenMP|omp.h|omp_get_max_threads()|-fopenmp|gcc libc6-dev|gcc'
    'zlib|zlib.h|zlibVersion()|-lz|zlib1g-dev|zlib-devel'
    'Check|check.h|suite_create("")|-lcheck|check pkg-config|check-devel pkgconf-pkg-config'
)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

links() {
    local libs=$3
    [[ $libs != -lcheck ]] || libs=$(pkg-config --cflags --libs check 2>/dev/null || echo "$libs")
    printf '#include <%s>\nint main(void) { return !%s; }\n' "$1" "$2" >"$scratch/probe.c"
    # shellcheck disable=SC2086 # each of these holds several words
    ${CC:-cc} ${FLAGS:-} -o "$scratch/probe" "$scratch/probe.c" $libs 2>/dev/null
}

[[ ${2:-} != build ]] || unset 'needs[2]'
apt=() dnf=()
for need in "${needs[@]}"; do
    IFS='|' read -r what header call libs apt_names dnf_names <<<"$need"
    links "$header" "$call" "$libs" && continue
    if [[ $1 == need ]]; then
        echo "flopkit needs $what (apt: $apt_names; dnf: $dnf_names):" \
            "run 'make deps', or see 'Without root' in README.md" >&2
        exit 1
    fi
    read -ra apt <<<"${apt[*]:-} $apt_names"
    read -ra dnf <<<"${dnf[*]:-} $dnf_names"
done
((${#apt[@]})) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
if command -v apt-get >/dev/null; then
    "${as_root[@]}" apt-get update -qq && "${as_root[@]}" apt-get install -y -qq "${apt[@]}" && exit
elif command -v dnf >/dev/null; then
    "${as_root[@]}" dnf install -y "${dnf[@]}" && exit
fi
echo "could not install ${apt[*]} (dnf: ${dnf[*]}): see 'Without root' in README.md" >&2
exit 1
