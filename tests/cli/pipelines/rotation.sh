# shellcheck shell=bash disable=SC2016
# However logs grow and are rotated, each result counts once, in the run that found it.
# shellcheck source=tests/pipelines/helpers.sh
source "$ROOT/tests/pipelines/helpers.sh"

# write FILE DAY HOUR N...: appends those cases. A time's last digit is its day.
write() {
    local n
    for n in "${@:4}"; do syr2_log "$n:$n.$2"; done >>"$1"
    touch -d "2026-02-0$2 $3:00 UTC" "$1"
}

# Each takes the day, and changes the folder as it would between two archive runs.
renamed_then_gzipped() {
    [[ ! -f log.1 ]] || { gzip log.1 && mv log.1.gz "old$1.gz"; }
    [[ ! -f log ]] || mv log log.1
    write log "$1" 01 100 200 && write other "$1" 02 300
}

copied_and_truncated() {
    [[ ! -f log ]] || { write log $(($1 - 1)) 04 300 && gzip <log >"old$1.gz" && : >log; }
    [[ ! -f log ]] || touch -d "2026-02-0$1 00:00 UTC" "old$1.gz"
    write log "$1" 03 100 200
}

appended_and_caught_midway() {
    [[ ! -f log ]] || write log $(($1 - 1)) 04 300
    write log "$1" 03 100 200
}

copied_whole_and_truncated() {
    [[ ! -f log ]] || { cp log "old$1" && : >log && touch -d "2026-02-0$1 00:00 UTC" "old$1"; }
    write log "$1" 03 100 200
}

gzipped_and_kept() {
    [[ $1 == 1 ]] || gzip -k "log$(($1 - 1))"
    write "log$1" "$1" 03 100 200
}

finished_after_the_archive_ran() {
    [[ $1 == 1 ]] || write "log$(($1 - 1))" $(($1 - 1)) 09 300
    write "log$1" "$1" 03 100 200
}

# nights HABIT: prints the date and time of each point after three nights.
nights() {
    local day
    mkdir "$1"
    for day in 1 2 3; do
        (cd "$1" && "$1" "$day") && archive IN="$1" ARCHIVE="$1.store" || return
    done
    archive history ARCHIVE="$1.store" OUT="$1.out" 2>/dev/null
    csvnorm --where repeats=1 --columns date,time_us "$1.out/history.csv" | sed 1d | sort
}

# points HOUR [DAY_AND_HOUR TIME]...: the cases 100 and 200 of each night, and then those others.
points() {
    { printf "2026-02-0%sT$1:00:00Z,%s\n" 1 100.1 1 200.1 2 100.2 2 200.2 3 100.3 3 200.3 &&
        { (($# == 1)) || printf '2026-02-0%s:00:00Z,%s\n' "${@:2}"; }; } | sort
}

same 'points 02 1T02 300.1 2T02 300.2 3T02 300.3' 'nights renamed_then_gzipped'
same 'points 03' 'nights copied_whole_and_truncated'
same 'points 03' 'nights gzipped_and_kept'
same 'points 03 2T03 300.1 3T03 300.2' 'nights copied_and_truncated'
same 'points 03 2T03 300.1 3T03 300.2' 'nights appended_and_caught_midway'
same 'points 03 1T09 300.1 2T09 300.2' 'nights finished_after_the_archive_ran'

# An appended log has lost its first case, and is then caught in the middle of a line.
mkdir in && write in/log 1 03 100 200 && archive IN=in ARCHIVE=store
write in/log 2 03 200
fails 2 'n=100 uplo=L is missing' 'archive archive history IN=in ARCHIVE=store OUT=out'
syr2_log 100:100 | head -c -20 >>in/log
prints '' 'archive IN=in ARCHIVE=store 2>&1'
prints 3 '! archive history ARCHIVE=store OUT=out && sed 1d out/history.csv | grep -vc missing'
syr2_log 100:100 | tail -c 20 >>in/log
prints 4 'archive archive history IN=in ARCHIVE=store OUT=out; sed 1d out/history.csv | grep -vc missing'

# It gains only a crash. A last word soon after the results is none, and the next results settle it.
mkdir cron && write cron/log 1 03 100 && archive IN=cron ARCHIVE=crons
echo 'done' >>cron/log && write cron/log 1 04
prints '' 'archive archive history IN=cron ARCHIVE=crons OUT=out 2>&1'
echo 'Segmentation fault' >>cron/log && write cron/log 2 03
fails 2 'log grew, but gained no results' 'archive archive history IN=cron ARCHIVE=crons OUT=out'
write cron/log 3 03 100
prints '' 'archive archive history IN=cron ARCHIVE=crons OUT=out 2>&1'

# It grows while its folder moves, is copied, or is empty for a night.
mv cron moved && write moved/log 4 03 100 && archive IN=moved ARCHIVE=crons
cp -r moved copied && write copied/log 5 03 100 && archive IN=copied ARCHIVE=crons
mv copied/log away && archive IN=copied ARCHIVE=crons
mv away copied/log && write copied/log 6 03 100
prints "$(printf '100.%s,1\n' 1 3 4 5 6)" 'archive archive history IN=copied ARCHIVE=crons OUT=out &&
    csvnorm --columns time_us,repeats out/history.csv | sed 1d'

# It is edited, trimmed to its last lines on two nights, and then begun anew.
mkdir kept && write kept/log 1 03 100 && archive IN=kept ARCHIVE=kepts
for edit in 2: 3:'1i # nightly' 4:1,3d 5:1,2d 6:d; do
    sed -i "${edit#*:}" kept/log && write kept/log "${edit%%:*}" 03 100 && archive IN=kept ARCHIVE=kepts
done
prints "$(printf '100.%s,1\n' 1 2 3 4 5 6)" 'archive history ARCHIVE=kepts OUT=out &&
    csvnorm --columns time_us,repeats out/history.csv | sed 1d'

# Two hosts append to a log of the same path, and happen to be equally fast.
for day in 1 2 3; do
    for host in A B; do
        mkdir -p $host && mv $host scratch
        [[ -f scratch/log ]] || echo device,function,n,time_us >scratch/log
        echo "$host,dot,8,10.$day" >>scratch/log && write scratch/log $day 03
        archive IN=scratch ARCHIVE=hosts && mv scratch $host
    done
done
prints "$(printf '%s,1\n' {A,B},10.{1,2,3})" 'archive history ARCHIVE=hosts OUT=out &&
    csvnorm --columns machine,time_us,repeats out/history.csv | sed 1d | sort'
