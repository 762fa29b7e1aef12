# shellcheck shell=bash disable=SC2016
# Every version must read this archive, so never make it anew.
# shellcheck source=tests/pipelines/helpers.sh
source "$ROOT/tests/pipelines/helpers.sh"

cp -r "$ROOT/tests/pipelines/format-1" store
prints '5 entries and 5 records are whole' 'archive verify ARCHIVE=store'
prints 'files restored: 3' 'archive restore ARCHIVE=store OUT=back'
same 'syr2_log 1024:10.2 2048:40.2' 'cat back/sweep.log'
same idle_trace 'zcat back/trace.csv.gz'
prints '2026-02-01T00:00:00Z,node1,10.1
2026-02-01T00:00:00Z,node1,40.1
2026-02-02T01:00:00Z,node1,10.2
2026-02-02T02:00:00Z,node1,40.2' 'archive history ARCHIVE=store OUT=out &&
    csvnorm --columns date,machine,time_us out/history.csv | sed 1d | sort'
prints 5 'archive IN=back ARCHIVE=store TAGS=machine=node1 && entry_count store'

# New runs continue its logs, and prune reads both formats.
syr2_log 1024:10.3 2048:40.3 >back/night3.log
prints 6 'archive archive history IN=back ARCHIVE=store OUT=out TAGS=machine=node1 && grep -c ,node1, out/history.csv'
syr2_log 1024:10.4 2048:40.4 >>back/sweep.log
prints 8 'archive archive history IN=back ARCHIVE=store OUT=out TAGS=machine=node1 && grep -c ,node1, out/history.csv'
holds 'archive prune verify ARCHIVE=store KEEP=1d && archive restore ARCHIVE=store OUT=again &&
    cmp back/sweep.log "$(find again -path "*/back/sweep.log")"'

# A stricter csvnorm refuses a stored log. The table of format 1 stands in; a log without one is left out.
mkdir strict && ln -s "$BIN"/{loopfilt,flopsum,svgtrace} strict
printf '#!/bin/sh\ncase $* in *"$REFUSED"/raw.gz*) exit 2 ;; esac\nexec "$BIN/csvnorm" "$@"\n' >strict/csvnorm
chmod +x strict/csvnorm
refusing() { REFUSED=$(entry_of . "$1" | cut -c3-) FLOPKIT_BIN=$PWD/strict archive history ARCHIVE=strict/store OUT=out; }
cp -r "$ROOT/tests/pipelines/format-1" strict/store && syr2_log 1024:10.1 2048:40.1 >first
prints 4 'refusing first 2>&1 && grep -c ,node1, out/history.csv'
mkdir later
for day in 3 4; do
    syr2_log "1024:10.$day" "2048:40.$day" >later/$day.log
    archive IN=later ARCHIVE=strict/store TAGS=machine=node1 DATE=2026-02-0$day
done
prints 6 'refusing later/3.log 2>&1 && grep -c ,node1, out/history.csv'
shows '3.log of 2026-02-03T00:00:00Z is left out' 'cat out/history.txt'
fails 2 '4.log of 2026-02-04T00:00:00Z is left out' 'refusing later/4.log'
flip "$(entry_of strict/store later/3.log)/raw.gz" 30
fails 2 'is damaged' 'archive history ARCHIVE=strict/store OUT=out'
