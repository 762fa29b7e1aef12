#!/usr/bin/env bash
# run.sh BIN_DIR FOLDER: times the pipelines. The inputs are made once, and kept in FOLDER.
set -euo pipefail
unset MAKEFLAGS MAKELEVEL MFLAGS
ROOT=$PWD BIN=$(realpath "$1")
# shellcheck source=tests/pipelines/helpers.sh
source tests/pipelines/helpers.sh
mkdir -p "$2"
cd "$2"

# logs FOLDER FIRST COUNT: small logs, no two alike.
logs() {
    mkdir -p "$1"
    seq "$2" $(($2 + $3 - 1)) | FOLDER=$1 awk -v log_text="$(syr2_log 1024:10)" '{
        file = ENVIRON["FOLDER"] "/" $1 ".log"
        print "job " $1 "\n" log_text >file
        close(file)
    }'
}

# timed LABEL PREPARATION COMMAND...: prints the median of three.
timed() {
    local start
    for _ in 1 2 3; do
        "$2"
        start=${EPOCHREALTIME/./}
        "${@:3}" >/dev/null
        echo $((${EPOCHREALTIME/./} - start))
    done | sort -n | awk -v label="$1" 'NR == 2 { printf "%-64s %6.2f s\n", label, $1 / 1e6 }'
}

if [[ ! -f ready ]]; then
    echo 'making 1,000 inputs and an archive of 10,000 entries'
    rm -rf mixed kept large
    mixed_folder mixed 1000
    # As 100 runs of 100 files, all of which stay in the folder.
    for run in {0..99}; do
        logs kept $((100 * run)) 100
        archive IN=kept ARCHIVE=large
    done
    touch ready
fi

no_report() { rm -rf report; }
tonight() { rm -rf tonight small && logs tonight "$(date +%s%N | cut -c 9-16)" 10; }
tonight_kept() { tonight && mv tonight/* kept; }

timed 'report on 1,000 mixed files (target 5 s)' no_report report IN=mixed OUT=report
timed 'the same, with nothing new (target 0.5 s)' true report IN=mixed OUT=report
timed 'archive 10 new files into an empty archive' tonight archive IN=tonight ARCHIVE=small
timed 'the same, into 10,000 entries' tonight archive IN=tonight ARCHIVE=large
timed 'the same, with the 10,000 sources still in IN' tonight_kept archive IN=kept ARCHIVE=large
timed 'archive with nothing new, 10,000 entries and sources' true archive IN=kept ARCHIVE=large
