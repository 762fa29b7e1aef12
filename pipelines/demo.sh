#!/usr/bin/env bash
# demo.sh BIN_DIR FOLDER: fills FOLDER with some fixtures and a short kbench run, for `make report`.
# The folders' names say where each input's figures come from.
set -euo pipefail

PATH=$1:$PATH
live=$2/this-machine
rm -rf "$2"
mkdir -p "$live" "$2"/{real,invented}
cp -p fixtures/{maqao_amg_loops.txt,hipblas_syr2.txt,cp2k/water_2023.out} "$2/real"
cp -p fixtures/{cp2k/counters.csv,traces/events.csv} "$2/invented"

{
    kbench -f spmv --grid 48
    kbench -f smm -m 23 -n 23 -k 23 --counters "$live/smm-counters.csv"
    kbench -f potrf -n 2048 --trace "$live/potrf-trace.csv"
} >"$live/kernels.csv"
kbench -f syr2 -r f32_r,f64_r --uplo L -n 512:4096:512 -o "$live/syr2.csv"
flopsum --by m,n,k --format csv "$2/real/water_2023.out" | kbench --replay -o "$live/water-replay.csv"
