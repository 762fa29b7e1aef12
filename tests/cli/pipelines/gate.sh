# shellcheck shell=bash disable=SC2016
# The recipes of docs/gate.md, as they stand there.
recipe() {
    awk -v title="## $1" '$0 == title { found = 1 } found && /^```$/ { exit } copy; found && /^```sh$/ { copy = 1 }' \
        "$ROOT/docs/gate.md" | sed 's|~/.local/share/flopkit|"$ROOT/pipelines"|' >recipe.sh
    bash -e -o pipefail recipe.sh
}
# bench PATH TIME
bench() {
    mkdir -p "${1%/*}"
    printf '#!/bin/sh\necho function,n,time_us; echo solve,100,%s\n' "$2" >"$1"
    chmod +x "$1"
}

bench main/bench 10 && bench branch/bench 10.2
shows 'tests="1" failures="0"' 'recipe "A pull request" && cat gate.xml'
bench branch/bench 12 && rm old.log new.log
fails 1 '' 'recipe "A pull request"'
shows 'solve n=100 is 20% slower' 'cat gate.xml'

needs git || return
mkdir results && touch accepted.txt && git init -q .
night() {
    bench ./bench "$1"
    git -c user.name=test -c user.email=test@example.org commit -q --allow-empty -m "$1"
    recipe 'Every night'
}
holds 'night 10 && night 10.1'
fails 2 'is 3 times as slow' 'night 30'
shows "$(git rev-parse --short HEAD~)..$(git rev-parse --short HEAD)" 'grep "<failure" history/history.xml'
holds 'grep " ^solve" history/history.txt >>accepted.txt && night 30.1'
