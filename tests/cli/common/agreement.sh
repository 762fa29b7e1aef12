# shellcheck shell=bash disable=SC2016
# Every table that a tool writes goes into every tool that takes it. They must agree on its kind,
# its cases and its totals.

# A seeded table with several spellings of a routine, a swept column that no tool knows, a reading
# that is no parameter, repeats, rows that do not count, and a row of totals.
awk 'BEGIN {
    srand(7)
    split("gemm,d GEMM,f64_r dgemm, syr2,s", routines, " ")
    print "function,type,m,n,k,nb,joules,time_us,error,status"
    for (i = 0; i < 400; i++) {
        n = 100 * 2 ^ int(4 * rand())
        printf "%s,%d,%d,%d,%d,%.3f,%.2f,%s,%s\n", routines[1 + int(4 * rand())], n, n, n, 8 * int(1 + 3 * rand()),
            60 + rand(), n * (1 + 9 * rand()), (i % 17 ? 1e-12 : 0.5), (i % 23 ? "ok" : "failed")
    }
    print "Total,,,,,,,123456,,"
}' >seeded.txt
printf '%s\n' function,n,threads,time_s {cg,lu},{10,20},{1\,8,2\,5,4\,4} >own.txt

# Each table is KIND/NAME.csv.
write() { mkdir -p "$1" && "${@:3}" --format csv >"$1/$2.csv" 2>/dev/null; }
for file in fixtures/maqao_amg_loops.txt fixtures/loops/{gprof_flat,perf_report}.txt fixtures/profile/samples.txt; do
    write loops "${file##*/}" loopfilt "$file"
done
write loops gain loopfilt --gain full_vec fixtures/maqao_amg_loops.txt
for file in seeded.txt own.txt fixtures/hipblas_syr2.txt fixtures/bench/{blaspp_syr2.txt,cutlass_gemm.log,gbench_sort.csv,hipblas_mixed.log,magma_two_runs.txt,slate_gemm.txt}; do
    write results "${file##*/}" csvnorm "$file"
done
mkdir counters events
cp fixtures/cp2k/counters.csv counters
write results kbench kbench -f gemm -n 8,16 --samples 1 --trace events/kbench.csv
for file in fixtures/traces/{chrome.json,nsys.csv,magma.svg}; do
    write events "${file##*/}" svgtrace "$file"
done
for table in {loops,results,counters,events}/*.csv; do
    write "${table%/*}-summary" "$(basename "$table" .csv)" flopsum "$table"
done
log=fixtures/cp2k/water_2023.out
write counters-summary log flopsum $log
write counters-summary top flopsum --top 1 $log
write results replay kbench --samples 1 --replay counters-summary/top.csv
write timers log flopsum --timers $log
write devices nsys flopsum --devices events/nsys.csv.csv
write scaling own flopsum --scaling threads own.txt
write findings own flopsum --findings own.txt
for table in loops/gain.csv results/seeded.txt.csv counters/counters.csv events/nsys.csv.csv; do
    write comparison "${table%/*}" flopsum --baseline "$table" "$table"
done
write comparison timers flopsum --timers --baseline $log $log
for day in 1 2 3; do csvnorm --tag date=2026-03-0$day own.txt; done >dated.txt
write trend own flopsum --history dated.txt

# Kinds. flopsum names one that it cannot sum in its refusal, and svgtrace when the chart is wrong.
summed_as() { flopsum --detect "$1" | cut -f1 | grep . || { flopsum "$1" 2>&1 || true; } | sed -n 's/.* a \([a-z-]*\) table.*/\1/p'; }
drawn_as() { { svgtrace --chart timeline "$1" 2>&1 || true; } | sed -n 's/.* a \([a-z-]*\) table.*/\1/p; s/.*class="flopkit-timeline".*/events/p'; }
for table in */*.csv; do
    [[ $table == fixtures/* ]] && continue
    kind=${table%/*}
    prints "$kind" "summed_as $table"
    prints "$kind" "drawn_as $table"
    [[ $kind == findings ]] || shows '</svg>' "svgtrace $table"
    prints "$kind" "csvnorm $table >copy.txt; summed_as copy.txt"
done

# Totals: through the table's own reader, through its summary, and under its chart.
total() { flopsum --total --format csv "$@"; }
cell() { total --columns "$1" "$2" | tail -n 1; }
words() { svgtrace --top 500 "$@" 2>/dev/null | sed -n 's/.*<text[^>]*>\(.\+\)<\/text>.*/\1/p' | tr '\n' '|'; }
declare -A reader=([loops]=loopfilt [results]=csvnorm [counters]=csvnorm [events]='svgtrace --format csv')
declare -A sums=([loops]='loops,coverage_pct' [results]='rows,flops,total_time_us,excluded' [counters]='flops,matmuls' [events]='events,time_s')
for table in {loops,results,counters,events}/*.csv; do
    kind=${table%/*}
    same "total $table" "${reader[$kind]} $table | total"
    same "total --columns ${sums[$kind]} $table" "flopsum --format csv $table | total --columns ${sums[$kind]}"
done
for table in loops{,-summary}/*.csv; do
    shows "$(printf ': %.2f%% of the run' "$(cell coverage_pct "$table")")" "words $table"
done
# Whether the chart's "12.3 ms in all" or "4M flops in all" is this figure, to three digits.
in_all() {
    words "$1" | sed 's/ in all|.*//; s/.*; //; s/,//g; s/\([0-9]\)\([kMGT]\)/\1 \2/' | awk -v want="$2" '
        BEGIN { split("ns µs ms s k M G T", units); for (i in units) size[units[i]] = 1000 ^ (i - 4); size["flops"] = 1 }
        { exit !(($1 * size[$2] / want - 1) ^ 2 < 0.005 ^ 2) }'
}
for table in counters{,-summary}/*.csv; do holds "in_all $table $(cell flops "$table")"; done
for table in events-summary/*.csv; do holds "in_all $table $(cell self_s "$table")"; done
holds "in_all timers/log.csv $(awk -F, 'NR > 1 { sum += $2 } END { print sum }' timers/log.csv)"

# Cases: a chart has one mark or bar for each of flopsum's, at its rate or else its time.
# Both lists are in GFLOP/s or microseconds, ascending.
listed() {
    flopsum --cases --format csv --columns gflops,median_us "$@" |
        awk -F, 'NR > 1 && $2 != "" { print ($1 != "" ? $1 : $2) }' | sort -g
}
drawn() {
    svgtrace --top 500 --width 20000 "$@" | sed -n 's/,//g; s/.*<title>.*: \([0-9.]* [^ <]*\).*/\1/p' | awk '
        BEGIN { size["GFLOP/s"] = size["µs"] = 1; size["TFLOP/s"] = size["ms"] = 1e3; size["s"] = 1e6; size["ns"] = 1e-3 }
        { print $1 * size[$2] }' | sort -g
}
agree() { paste <(listed "$@") <(drawn "$@") | awk 'NF != 2 || ($1 - $2) ^ 2 > (0.006 * $1 + 0.005) ^ 2 { print; bad = 1 } END { exit bad || !NR }'; }
for table in results/*.csv; do
    [[ $table == *replay* ]] || holds "agree $table"
done
prints 24 'drawn seeded.txt | wc -l'
holds 'agree --max-error 1 seeded.txt'
holds 'agree --peak-gflops 400 seeded.txt'
holds 'agree --where nb=8 seeded.txt'
shows "Left out: $(cell excluded results/seeded.txt.csv) rows" 'grep -v ^Total seeded.txt | words'
prints '12 cases' 'words trend/own.csv | grep -o "[0-9]* cases" | head -n 1'
prints 12 'svgtrace scaling/own.csv | grep -c "efficient"'
same 'flopsum --findings --format csv results/replay.csv | grep -o "would take [0-9.]*" | awk "{ print \$3 + 0 }"' \
    'svgtrace results/replay.csv | sed -n "s/,//g; s/.*<title>simd.*: \([0-9.]*\) .*s<.*/\1/p" | head -n 1'
