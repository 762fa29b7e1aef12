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
2026-02-02T01:00:00Z,node1,40.2' 'archive history ARCHIVE=store OUT=out &&
    csvnorm --columns date,machine,time_us out/history.csv | sed 1d | sort'
prints 5 'archive IN=back ARCHIVE=store && entry_count store'
