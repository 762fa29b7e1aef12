#!/usr/bin/env bash
# demo.sh BIN_DIR FOLDER: fills FOLDER with the fixtures and a short kbench run, for `make report`.
set -euo pipefail

kbench=$1/kbench
live=$2/this-machine
mkdir -p "$live"
ln -sfn "$PWD/fixtures" "$2/fixtures"

"$kbench" -f spmv --grid 48 -o "$live/spmv.csv"
"$kbench" -f smm -m 23 -n 23 -k 23 --counters "$live/smm-counters.csv" -o "$live/smm.csv"
"$kbench" -f potrf -n 2048 --trace "$live/potrf-trace.csv" -o "$live/potrf.csv"
"$kbench" -f syr2 -r f32_r,f64_r --uplo L -n 512:4096:512 -o "$live/syr2.csv"
