# shellcheck shell=bash disable=SC2016
# make check-archive: the archive under kill -9, a full disk and overlapping runs.
# shellcheck source=tests/pipelines/helpers.sh
source "$ROOT/tests/pipelines/helpers.sh"
RANDOM=1

# add_logs FOLDER FIRST COUNT
add_logs() {
    local i
    mkdir -p "$1"
    for ((i = $2; i < $2 + $3; i++)); do syr2_log "$((i + 1)):5" >"$1/$i.log"; done
}

# Besides verify: each entry is named by the checksum of its bytes, read as the docs say.
eval "$(sed -n '/^entry() {/p' "$ROOT/docs/archive.md")"
entries_are_whole() (
    cd "$1/entries" && for sum in *; do [[ $(entry "$sum" | sha256sum) == "$sum"* ]] || return; done
)

# is_complete IN ARCHIVE: one more run finishes the job, and leaves nothing behind.
is_complete() {
    archive IN="$1" ARCHIVE="$2" && archive verify ARCHIVE="$2" && entries_are_whole "$2" &&
        [[ ! $(ls -A "$2/tmp") && $(entry_count "$2") == $(find "$1" -type f | wc -l) ]] &&
        archive restore ARCHIVE="$2" OUT="$1.back" && diff -r "$1" "$1.back" && rm -rf "$1.back"
}

# kill_runs IN ARCHIVE: kills 20 runs, each with all its processes, at moments spread over the
# time that a run takes. Prints a line for each that was still at work.
kill_runs() {
    local round start took delay run
    add_logs "$1" 0 2
    start=${EPOCHREALTIME/./}
    archive IN="$1" ARCHIVE="$2.timed" || return
    took=$((${EPOCHREALTIME/./} - start))
    set -m
    for ((round = 1; round <= 20; round++)); do
        add_logs "$1" $((2 * round)) 2
        archive IN="$1" ARCHIVE="$2" &
        run=$!
        printf -v delay %07d $((took * RANDOM * 5 / 4 / 32768))
        sleep "${delay::-6}.${delay: -6}"
        kill -9 -- "-$run" 2>/dev/null
        wait "$run" || echo killed
        [[ ! -f $2/flopkit-archive ]] || archive verify ARCHIVE="$2" >/dev/null || return
    done
}

for series in {1..10}; do
    holds "kill_runs in$series killed$series >>kills"
    holds "is_complete in$series killed$series"
done
echo "200 kills, of which $(wc -l <kills) struck a run at work"
holds '(($(wc -l <kills) >= 100))'

# A disk that grows a page at a time is full at every step of a run in turn.
fill_disk() {
    local pages full=0
    mount -t tmpfs -o size=4k tmpfs disk || return
    for ((pages = 1; pages < 200; pages++)); do
        mount -o remount,size=$((4 * pages))k disk
        archive IN=small ARCHIVE=disk/store 2>said && break
        [[ -s said ]] && full=$((full + 1)) || return
        [[ ! -f disk/store/flopkit-archive ]] || archive verify ARCHIVE=disk/store || return
    done
    ((full > 10)) && is_complete small disk/store
}
add_logs small 0 3
cp fixtures/maqao_amg_loops.txt small/
head -c 20000 /dev/urandom >small/noise
mkdir disk
export -f fill_disk archive is_complete entries_are_whole entry_count entry
holds 'unshare --map-root-user --mount bash -o pipefail -c fill_disk'

# Eight runs at once into a new archive, while a log grows.
overlap() {
    local runs=() run n
    add_logs "$1" 0 40
    for n in {1..8}; do
        syr2_log "$((1000 + n)):5" >>"$1/growing.log"
        archive IN="$1" ARCHIVE="$1.store" &
        runs+=($!)
        sleep "0.0$((RANDOM % $2))"
    done
    for run in "${runs[@]}"; do wait "$run" || return; done
    archive IN="$1" ARCHIVE="$1.store" && entries_are_whole "$1.store"
}
for spread in 1 3 9; do
    prints '' "overlap busy$spread $spread 2>&1"
    holds "archive verify restore ARCHIVE=busy$spread.store OUT=back$spread && diff -r busy$spread back$spread"
    prints 48 "archive history ARCHIVE=busy$spread.store OUT=out$spread 2>/dev/null
        grep -vc -e ,missing -e ^date out$spread/history.csv"
done

# A prune at work must not take an entry that a run has just found to be there.
for round in {1..5}; do
    add_logs "aged$round" 0 20 && archive IN="aged$round" ARCHIVE="pruned$round" DATE='2 years ago'
    cp -r "aged$round" "again$round"
    archive prune ARCHIVE="pruned$round" KEEP=1w >/dev/null &
    sleep "0.0$((RANDOM % 10))"
    holds "archive IN=again$round ARCHIVE=pruned$round"
    wait $!
    prints 20 "archive verify ARCHIVE=pruned$round >/dev/null && entry_count pruned$round"
done
