#!/usr/bin/env bash
# make verify: checks every stored byte, and names each file that is damaged or missing. It writes
# nothing, so it suits a read-only copy.
# shellcheck source=pipelines/archive/store.sh
source "${0%/*}/store.sh"

open_archive
cd -- "$ARCHIVE"

# Damage must not stop the check, so what cannot be read counts as missing.
evidence() {
    local folder record
    entry_names
    echo
    find entries runs pruned -type f -name '*.gz' -print0 | sort -z | each sha256sum -- || true
    for folder in pruned runs; do
        echo
        if find "$folder" -name '*.tsv.gz' -print0 | each gzip -t --; then
            find "$folder" -name '*.tsv.gz' -print0 | sort -z | each gzip -cd --
        else
            for record in "$folder"/*.tsv.gz; do ! gzip -t <"$record" || gzip -cd <"$record"; done
        fi | sed '/^$/d' || true
    done
}

report=$(evidence 2>/dev/null | run_awk archive/verify) || status=1
if ((status)); then
    complain_of_each 1 <<<"$report"
    say 'take a damaged file from a backup; or, if its source still exists, delete the entry and make archive'
else
    echo "$report"
fi
exit "$status"
