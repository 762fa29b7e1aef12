# shellcheck shell=bash disable=SC2016
# shellcheck source=tests/pipelines/helpers.sh
source "$ROOT/tests/pipelines/helpers.sh"

history() { archive history OUT=out "$@"; }
trend_rows() { tail -n +2 out/history.csv | wc -l; }

# A backlog of five nights, archived at once, is five runs.
mkdir in
for day in 1 2 3 4 5; do
    syr2_log "1024:10.$day" "2048:40.$day" >in/night$day.log
    touch -d "2026-02-0$day 03:00 UTC" in/night$day.log
done
archive IN=in ARCHIVE=store
prints '' 'history ARCHIVE=store 2>&1'
prints 10 trend_rows
shows '2026-02-05T03:00:00Z' 'cat out/history.csv'
shows '<svg' 'cat out/history.html'
fails 2 'No new result within MAX_AGE=36h: the newest is of 2026-02-05' 'history ARCHIVE=store MAX_AGE=36h'
fails 2 'give a time such as' 'history ARCHIVE=store MAX_AGE=soon'
syr2_log 1024:8 2048:40 >pinned.log
fails 2 1024 'history ARCHIVE=store BASELINE=pinned.log'
holds 'history ARCHIVE=store BASELINE=in'

# tonight NAME N:MICROSECONDS...: a copy of the archive, with one more run.
tonight() {
    cp -r store "$1" && mkdir "$1.in" && syr2_log "${@:2}" >"$1.in/log"
    archive IN="$1.in" ARCHIVE="$1"
}
tonight steady 1024:10.25 2048:40.25
prints '' 'history ARCHIVE=steady MAX_AGE=1h 2>&1'
tonight slower 1024:10.25 2048:60
fails 2 2048 'history ARCHIVE=slower'
prints 1 'grep -c ",slower" out/history.csv'
tonight lost 1024:10.25
fails 2 2048 'history ARCHIVE=lost'

# The log was still growing. It is finished, then renamed while it grows again, then gzipped.
syr2_log 2048:40.25 >>lost.in/log
prints 12 'archive archive history IN=lost.in ARCHIVE=lost OUT=out && trend_rows'
mv lost.in/log lost.in/final && syr2_log 4096:160 >>lost.in/final
prints 13 'archive archive history IN=lost.in ARCHIVE=lost OUT=out && trend_rows'
gzip lost.in/final
prints 13 'archive archive history IN=lost.in ARCHIVE=lost OUT=out && trend_rows'

# Two runs overlapped, and each caught the log at another length.
tonight first 1024:10.25
syr2_log 2048:40.25 >>first.in/log
cp -r store second && archive IN=first.in ARCHIVE=second && cp -rn second/{entries,runs} first
prints 12 'history ARCHIVE=first && trend_rows'

# A log that is written anew each night is a new run.
syr2_log 1024:10.15 2048:40.15 >steady.in/log
prints 14 'archive archive history IN=steady.in ARCHIVE=steady OUT=out && trend_rows'
# So is one that starts its cases again at its end. Each row still counts once.
mkdir appended
for day in 1 2 3 4; do
    syr2_log "1024:10.$day" >>appended/log && archive IN=appended ARCHIVE=long DATE="2026-03-0$day 01:00"
    syr2_log "2048:$((day < 4 ? 40 : 80))" >>appended/log && archive IN=appended ARCHIVE=long DATE="2026-03-0$day 02:00"
done
fails 2 '(2.00x its usual time)' 'history ARCHIVE=long'
prints 8 'grep -c "T01:00:00Z,.*,[a-z]*,1," out/history.csv'
prints 8 trend_rows
# Another machine has a past of its own.
mkdir other && syr2_log 1024:99 2048:399 >other/log
shows ',old-node,' 'archive archive history IN=other ARCHIVE=steady OUT=out TAGS=machine=old-node &&
    cat out/history.csv'
syr2_log 1024:10.1 2048:40.4 | head -c -20 >steady.in/cut.log
fails 2 'cut.log cannot be read' 'archive archive history IN=steady.in ARCHIVE=steady OUT=out'

# A log that cannot be read is no reason to leave the others unjudged.
touch -d '2 hours ago' steady.in/cut.log && syr2_log 1024:10.2 2048:80 >steady.in/log
fails 2 '1 case got slower' 'archive archive history IN=steady.in ARCHIVE=steady OUT=out'

# Tonight's only log has lost every case.
tonight crashed 1024:10.25 2048:40.25
echo 'Segmentation fault' >crashed.in/log
fails 2 'log holds no results' 'archive archive history IN=crashed.in ARCHIVE=crashed OUT=out'

# A trace does not stand in for the benchmarks, nor does an old log that is gzipped today.
idle_trace >in/trace && gzip <in/night2.log >in/packed && rm in/night2.log
fails 2 'the newest is of 2026-02-05' 'archive archive history IN=in ARCHIVE=store OUT=out MAX_AGE=36h'
prints 10 trend_rows
