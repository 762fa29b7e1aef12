#!/usr/bin/env bash
# make verify: checks every stored byte, and names each file that is damaged or missing. It writes
# nothing in the archive, so it suits a read-only copy.
# shellcheck source=pipelines/archive/store.sh
source "${0%/*}/store.sh"

# Records are checked by their receipts, and by their names where those hold a checksum.
check_records() {
    local name
    find receipts -name '*.sha256' -exec cat {} + 2>/dev/null | sort >"$stage/receipts" || true
    find runs pruned -name '*.tsv.gz' -exec sha256sum {} + 2>/dev/null | sort >"$stage/record-sums" || true
    while read -r _ name; do
        complain 1 "$name is damaged or missing: take it from a backup, or delete it and its receipt"
    done < <(comm -23 "$stage"/{receipts,record-sums} && sed -En '/Z-/{/^(.{16}).*-\1\./!p}' "$stage/record-sums")
}

# Prints "entry, fault" for each file that differs from its checksum, and each entry that is missing.
check_entries() {
    sed 's,^,entries/,' "$stage/names" | each_line sh -c 'find "$@" \( -name "*.gz" -o -name base \) -print' sh |
        each_line sha256sum | sort >"$stage/found" || true
    sed 's,.*,entries/&/SHA256SUMS,' "$stage/names" | each_line grep -aH '' |
        sed -E 's,^([^:]*/)SHA256SUMS:(.{66}),\2\1,' | sort >"$stage/listed" || true
    comm -3 "$stage"/{listed,found} | sed -En 's,.*(entries/([0-9a-f]+)/)(.*),\2\t\1\3 does not match \1SHA256SUMS,p'
    sed -En 's,.*/(.*)/(raw|tail)\.gz$,\1,p' "$stage/found" | sort | comm -13 - "$stage/needed" |
        sed 's,.*,&\tentries/& is missing,'
} 2>/dev/null

# Adds whether the entry can be restored. A prune may have deleted it meanwhile, as it should.
judge_faults() {
    local entry fault
    while IFS=$'\t' read -r entry fault; do
        if with_parts "$entry" gzip -cd 2>/dev/null | has_checksum "$entry"; then
            printf '%s\t%s\t%s\n' "$entry" "$fault" 'can still be restored'
        elif [[ -d entries/$entry ]] || grep -qx "$entry" "$stage/needed"; then
            printf '%s\t%s\t%s\n' "$entry" "$fault" 'cannot be restored'
        fi
    done
}

find_needed() {
    load_lines
    list_bases >"$stage/bases" 2>/dev/null || true
    with_awk 'NF == 2 { print $2 } $1 != "-" && $8 != "gone" && $17 == "kept" { print $1 }' "$stage"/{bases,lines} |
        sort -u >"$stage/needed"
}

open_archive
make_stage "${TMPDIR:-/tmp}"
cd -- "$ARCHIVE"
# What we may not read would pass for damage, and be deleted on our advice.
closed=$(find entries runs pruned -maxdepth 1 ! -readable -print -quit 2>/dev/null) || true
[[ ! $closed ]] || die "$ARCHIVE/$closed $CLOSED"
check_records
find_needed
names_in entries >"$stage/names"
check_entries | sort -u >"$stage/suspects"
if [[ -s $stage/suspects ]]; then
    find_needed 2>/dev/null
    # Any longer version may need the damaged one.
    with_awk 'FILENAME == ARGV[1] { bad[$1]; print; next } { base[$1] = $2 } END {
        for (entry in base)
            for (part = entry; part in base && !seen[entry, part]++; )
                if ((part = base[part]) in bad)
                    print entry, "entries/" entry " continues entries/" part }' "$stage"/{suspects,bases} | judge_faults >"$stage/faults"
    complain_of_each 1 < <(with_awk '
        FILENAME == ARGV[2] { print $2 ": " ($1 in sources ? substr(sources[$1], 3) : "a file of no record") " " $3; next }
        !seen[$1, $5, $6]++ && ++count[$1] <= 10 { sources[$1] = sources[$1] ", " $5 "/" $6 " of " $2 }' "$stage"/{lines,faults})
fi
if ((status)); then
    say 'take a damaged file from a backup; or, if its source still exists, delete the entry and make archive'
    exit 1
fi
echo "$(wc -l <"$stage/names") entries and $(wc -l <"$stage/record-sums") records are whole" |
    sed 's/^1 entries/1 entry/; s/ 1 records/ 1 record/'
