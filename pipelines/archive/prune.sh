#!/usr/bin/env bash
# make prune: deletes the entries that are older than KEEP under every name they have. It records
# them first, so verify does not miss them and archive does not store the same sources again.
# shellcheck source=pipelines/archive/store.sh
source "${0%/*}/store.sh"

open_archive
[[ $KEEP ]] || die 'set KEEP to how far back entries stay, such as KEEP=365d'
seconds=$(seconds_in KEEP)
printf -v now '%(%s)T' -1
LIMIT=$(iso_date "@$((now > seconds ? now - seconds : 0))")
export LIMIT
mkdir -p -- "$ARCHIVE/tmp"
make_stage "$ARCHIVE/tmp/$HOSTNAME."

load_records
((status == 0)) || exit "$status"
sightings | awk -F '\t' '
    { line[NR] = $0; sum[NR] = $1 }
    $2 >= ENVIRON["LIMIT"] { kept[$1] }
    END { for (i = 1; i <= NR; i++) if (!(sum[i] in kept)) print line[i] }' >"$stage/old"
[[ ! -s $stage/old ]] || publish_record pruned <"$stage/old"

# This also finishes a prune that was killed.
load_records
sightings >"$stage/kept"
entry_names | awk -F '\t' '
    FILENAME == ARGV[1] { kept[$1]; next }
    FILENAME == ARGV[2] { pruned[$1]; next }
    $1 in pruned && !($1 in kept)' "$stage"/{kept,pruned} - >"$stage/doomed"
mkdir -- "$stage/entries"
[[ ! -s $stage/doomed ]] ||
    tr '\n' '\0' <"$stage/doomed" | (cd -- "$ARCHIVE/entries" && each mv -t "$stage/entries" --)
echo "entries from before $LIMIT deleted: $(wc -l <"$stage/doomed")"
