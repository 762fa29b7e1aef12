#!/usr/bin/env bash
# run.sh BIN_DIR FOLDER: times the pipelines. The inputs are made once, and kept in FOLDER.
# JOBS is a regular expression that picks among the labels.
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
    [[ $1 =~ ${JOBS:-.} ]] || return 0
    for _ in 1 2 3; do
        "$2"
        start=${EPOCHREALTIME/./}
        "${@:3}" >/dev/null
        echo $((${EPOCHREALTIME/./} - start))
    done | sort -n | awk -v label="$1" 'NR == 2 { printf "%-64s %6.2f s\n", label, $1 / 1e6 }'
}

# sweep SEED CASES: one night of a hipblas-bench log, with 2% of noise.
sweep() {
    # shellcheck disable=SC2046 # one word for each case
    syr2_log $(awk -v seed="$1" -v cases="$2" 'BEGIN {
        srand(seed)
        for (n = 1; n <= cases; n++) printf "%d:%.4f\n", 64 + n, (5 + n / 10) * (1 + rand() / 50)
    }')
}

if [[ ! -f ready-2 ]]; then
    echo 'making the inputs, and an archive of 100,000 entries'
    rm -rf mixed kept large many big year nights appended
    mixed_folder mixed 1000
    logs kept 0 100000 && archive IN=kept ARCHIVE=large
    logs many 0 10000
    mkdir big nights appended
    for night in {1..365}; do
        sweep "$night" 2000 >"nights/$night.log"
        touch -d "$((366 - night)) days ago" "nights/$night.log"
    done
    archive IN=nights ARCHIVE=year
    head -c 196000000 < <(cat nights/* nights/*) | sed '$d' >big/log
    touch ready-2
fi

no_report() { rm -rf report; }
no_archive() { rm -rf small && sync; }
tonight() { rm -rf tonight small && logs tonight "$(date +%s%N | cut -c 9-16)" 10; }
tonight_kept() { tonight && mv tonight/* kept; }
all_grown() {
    rm -rf small grown && logs grown 0 10000 && archive IN=grown ARCHIVE=small
    for file in grown/*; do echo "done $file" >>"$file"; done
}

timed 'report on 1,000 mixed files (target 5 s)' no_report report IN=mixed OUT=report
timed 'report again, with nothing new (target 0.5 s)' true report IN=mixed OUT=report
timed 'night of 10 files, into an empty archive' tonight archive IN=tonight ARCHIVE=small
timed 'night of 10 files, into 100,000 entries' tonight archive IN=tonight ARCHIVE=large
timed 'the same, with the 100,000 sources still in IN' tonight_kept archive IN=kept ARCHIVE=large
timed 'archive 10,000 logs that start alike' no_archive archive IN=many ARCHIVE=small
timed 'archive them again once each has grown' all_grown archive IN=grown ARCHIVE=small
timed "large log of $(du -m big/log | cut -f 1) MB: archive" no_archive archive IN=big ARCHIVE=small
timed 'large log: gzip alone' true gzip -c big/log
timed 'history of 365 nights of 2,000 cases (target 2 s)' true archive history ARCHIVE=year OUT=history

if [[ appended =~ ${JOBS:-.} ]]; then
    rm -rf small appended/*
    for night in {1..60}; do cat "nights/$night.log" >>appended/log && archive IN=appended ARCHIVE=small; done
    echo "appended log, 60 nights: $(find small -type f -exec cat {} + | wc -c) bytes; gzip of the last: $(gzip <appended/log | wc -c)"
fi
