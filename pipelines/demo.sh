#!/usr/bin/env bash
# demo.sh BIN_DIR FOLDER: fills FOLDER with some fixtures and a short kbench run, for `make report`.
set -euo pipefail

kbench=$1/kbench
live=$2/this-machine
rm -rf "$2"
mkdir -p "$live" "$2/fixtures"
cp -p fixtures/{maqao_amg_loops.txt,hipblas_syr2.txt,cp2k/water_2023.out,cp2k/counters.csv} \
    fixtures/traces/events.csv "$2/fixtures"

{
    "$kbench" -f spmv --grid 48
    "$kbench" -f smm -m 23 -n 23 -k 23 --counters "$live/smm-counters.csv"
    "$kbench" -f potrf -n 2048 --trace "$live/potrf-trace.csv"
} >"$live/kernels.csv"
"$kbench" -f syr2 -r f32_r,f64_r --uplo L -n 512:4096:512 -o "$live/syr2.csv"
