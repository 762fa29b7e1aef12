#!/usr/bin/env bash
# run.sh BIN_DIR TEST_FILE...: runs command-line tests.
#
# Each file is sourced in an empty folder of its own, with the tools on PATH, $ROOT set to the
# checkout and ./fixtures linked to its fixtures. A test is one line:
#   prints 'OUTPUT' 'COMMAND'          status 0, and exactly this standard output
#   shows 'TEXT' 'COMMAND'             status 0, and TEXT somewhere in standard output
#   fails STATUS 'TEXT' 'COMMAND'      this status, and TEXT in standard error or output
#   same 'COMMAND' 'COMMAND'           both succeed with the same, non-empty output
#   holds 'COMMAND'                    status 0
# Commands run under pipefail and may call the file's own functions.
set -uo pipefail

ROOT=$(cd "$(dirname "$0")/../.." && pwd)
BIN=$(cd "$1" && pwd)
PATH=$BIN:$PATH
export ROOT BIN PATH
unset MAKEFLAGS MAKELEVEL MFLAGS COLUMNS
shift
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
touch "$scratch/passed" "$scratch/failed"

attempt() {
    (eval "$1") >"$folder.out" 2>"$folder.err" </dev/null
    got_status=$?
    got_output=$(tr -d '\0' <"$folder.out")
}

# verdict STATUS COMMAND EXPECTED
verdict() {
    if (($1 == 0)); then
        echo >>"$scratch/passed"
        return
    fi
    echo >>"$scratch/failed"
    printf 'FAIL %s:%s: %s\n  expected: %s\n  status %s, output:\n' \
        "${BASH_SOURCE[2]#"$ROOT"/}" "${BASH_LINENO[1]}" "$2" "$3" "$got_status"
    head -qn 20 "$folder.out" "$folder.err" | cut -c1-300 | sed 's/^/    /'
}

prints() {
    attempt "$2"
    [[ $got_status == 0 && $got_output == "$1" ]]
    verdict $? "$2" "$1"
}

shows() {
    attempt "$2"
    [[ $got_status == 0 && $got_output == *"$1"* ]]
    verdict $? "$2" "... $1 ..."
}

fails() {
    attempt "$3"
    [[ $got_status == "$1" && $(<"$folder.err")$got_output == *"$2"* ]]
    verdict $? "$3" "status $1 and ... $2 ..."
}

same() {
    attempt "$1"
    local first_status=$got_status first_output=$got_output
    attempt "$2"
    [[ $first_status$got_status == 00 && -n $got_output && $got_output == "$first_output" ]]
    verdict $? "$2" "the output of $1 (status $first_status): ${first_output:0:600}"
}

# needs PROGRAM || return: for tests of a recipe whose program `make deps` does not install.
needs() {
    command -v "$1" >/dev/null || { echo "${BASH_SOURCE[1]#"$ROOT"/}: skipped from here, for want of $1" && false; }
}

holds() {
    attempt "$1"
    verdict "$got_status" "$1" "status 0"
}

run_file() {
    local file folder
    file=$(realpath "$1")
    folder=$(mktemp -d "$scratch/test.XXXXXX")
    ln -s "$ROOT/fixtures" "$folder/fixtures"
    # shellcheck source=/dev/null
    if ! (cd "$folder" && bash -n "$file" && { source "$file"; true; }) >"$folder.log" 2>&1; then
        echo "FAIL $file stopped early"
        echo >>"$scratch/failed"
    fi
    cat "$folder.log"
}

# As many files at once as there are cores. A pipeline, unlike &, leaves SIGINT to the tests.
run_share() {
    local file
    for file in "$@"; do
        mkdir "$scratch/taken.${file//\//_}" 2>/dev/null && run_file "$file" >&3 </dev/null
    done
}
run_shares() {
    if (($1 > 1)); then run_share "${@:2}" | run_shares $(($1 - 1)) "${@:2}"; else run_share "${@:2}"; fi
}
run_shares "$(nproc)" "$@" 3>&1
failed=$(wc -l <"$scratch/failed")
echo "cli: $(wc -l <"$scratch/passed") passed, $failed failed"
((failed == 0))
