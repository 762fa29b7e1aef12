#!/usr/bin/env bash
# make prune: deletes the entries that were stored longer ago than KEEP, under every name they have.
# It records them first, so verify does not miss them and archive does not store them again.
# With the argument `dry`, it only says what it would delete.
#
# make archive counts on the entries that it finds. So prune makes a bin, waits until no such run is
# at work, and only then decides; and a run that starts later takes the bin away.
# shellcheck source=pipelines/archive/store.sh
source "${0%/*}/store.sh"

WAIT_SECONDS=300

# Writes the lines to prune to $stage/old. An explicit DATE counts as the time of storing. Format 1
# does not note one, but only it can make a line's date older than its file.
find_old_lines() {
    load_lines
    ((status == 0)) || exit "$status"
    LIMIT=$limit SECONDS_LIMIT=$seconds with_awk '
        $1 == "-" || $8 == "gone" || $17 == "pruned" || seen[$1, $3, $5, $6, $15]++ { next }
        { line[NR] = $0; sum[NR] = $1; split($3, stat, ":") }
        ($16 == "given" || $16 == "-" && stat[2] >= ENVIRON["SECONDS_LIMIT"] + 0 ? $2 : $15) >= ENVIRON["LIMIT"] { kept[$1] }
        END { for (i = 1; i <= NR; i++) if (i in sum && !(sum[i] in kept)) print line[i] }' "$stage/lines" |
        cut -f 1-16 >"$stage/old"
}

say_old_lines() {
    VERB=$1 with_awk '{ print ENVIRON["VERB"], $2, $5 "/" $6 }' "$stage/old" | tr -c '\n -~\200-\377' ' '
    count=$((count + $(cut -f 1 "$stage/old" | sort -u | wc -l)))
}

# Prints the pruned entries that are no part of a longer version. The longest come first, so that
# no entry is ever without its base.
doomed_entries() {
    load_lines
    list_bases >"$stage/bases"
    with_awk 'FILENAME == ARGV[1] { base[$1] = $2 }
        FILENAME == ARGV[2] && $8 != "gone" { if ($17 == "pruned") size[$1] = $3 + 0; else kept[$1] }
        FILENAME == ARGV[3] && $1 in size && !($1 in kept) { doomed[$1] }
        END {
            for (entry in base)
                if (!(entry in doomed))
                    for (part = entry; part in base && !((part = base[part]) in needed); )
                        needed[part]
            for (entry in doomed)
                if (!(entry in needed))
                    print size[entry], entry
        }' "$stage"/{bases,lines} <(names_in entries) | sort -rn | cut -f 2
}

wait_for_archive() {
    local running
    while running=("$ARCHIVE"/tmp/.flopkit-archive.*) && ((${#running[@]})); do
        ((SECONDS < WAIT_SECONDS)) || die "make archive is at work: try later, or if it has died, delete ${running[0]}"
        sleep 0.2
        clear_dead_stages "$ARCHIVE/tmp"
    done
}

open_archive
[[ $KEEP ]] || die 'set KEEP to how far back entries stay, such as KEEP=365d'
seconds=$(seconds_in KEEP)
[[ $KEEP != *m && $seconds -ge 86400 ]] || die "KEEP=$KEEP: give a day or more, in days; six months are KEEP=180d"
seconds=$((NOW > seconds ? NOW - seconds : 0)) limit=$(iso_date "@$seconds") count=0 tries=0 SECONDS=0
if [[ $1 == dry ]]; then
    make_stage "${TMPDIR:-/tmp}"
    find_old_lines
    say_old_lines 'would delete'
    echo "entries from before $limit that would be deleted: $count"
    exit
fi

mkdir -p -- "$ARCHIVE"/{tmp,pruned}
make_stage "$ARCHIVE/tmp"
bin=$ARCHIVE/tmp/prune.${stage##*.}
trap 'remove "$stage" "$bin"' EXIT
while :; do
    mkdir -p -- "$bin"
    wait_for_archive
    find_old_lines
    if [[ -s $stage/old ]]; then
        mark_format
        make_record "$stage/old"
        sum=$(sha256sum <"$stage/record")
        mv -f -- "$stage/record" "$ARCHIVE/pruned/$(date -u +%Y%m%dT%H%M%SZ)-${sum:0:16}.tsv.gz"
        sync -- "$ARCHIVE/pruned" "$ARCHIVE"
        say_old_lines deleted
    fi
    # This also finishes a prune that was killed.
    doomed_entries >"$stage/doomed"
    ((status == 0)) || exit "$status"
    (cd -- "$entries" && each_line mv -t "$bin" 2>"$stage/messages") <"$stage/doomed" && break
    [[ ! -d $bin ]] || ((++tries < 3)) || die "cannot delete an entry: $(<"$stage/messages")"
done
echo "entries from before $limit deleted: $count"
