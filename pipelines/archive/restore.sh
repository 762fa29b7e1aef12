#!/usr/bin/env bash
# make restore: writes the newest version of every stored path into OUT, or the newest up to DATE.
# A file is checked against its checksum before it appears, and none in OUT is replaced.
# shellcheck source=pipelines/archive/store.sh
source "${0%/*}/store.sh"

# Prints a record's line for each entry that no record names: its run was killed.
unrecorded() {
    entry_names | awk -F '\t' 'FILENAME != ARGV[3] { known[$1] } !($1 in known)' \
        "$stage"/{pruned,runs} /dev/stdin |
        sed 's,$,/about.tsv.gz,' | tr '\n' '\0' | (cd -- "$ARCHIVE/entries" && each gzip -cd --) |
        awk -F '\t' -v OFS='\t' '{ of[$1] = $2 } $1 == "error" {
            print of["sha256"], of["date"], of["stat"], of["mode"], of["folder"], of["path"] }'
}

has_checksum() {
    [[ -f $1 && $(sha256sum <"$1") == "$2"* ]]
}

restore_file() {
    local sum=$1 mtime=$2 mode=$3 path=$4 file=$stage/file
    if [[ -e $OUT/$path || -L $OUT/$path ]]; then
        has_checksum "$OUT/$path" "$sum" ||
            complain 2 "$OUT/$path exists and differs, so it was left alone: choose an empty OUT"
    elif ! gzip -cd <"$ARCHIVE/entries/$sum/raw.gz" >"$file" || ! has_checksum "$file" "$sum"; then
        complain 2 "$path was not restored: OUT is full, or entries/$sum is damaged"
    else
        touch -d "@$mtime" -- "$file"
        chmod "${mode: -3}" -- "$file"
        { [[ $path != */* || -d $OUT/${path%/*} ]] || mkdir -p -- "$OUT/${path%/*}"; } &&
            mv -n -T -- "$file" "$OUT/$path" && restored=$((restored + 1)) && return
        complain 2 "$path was not restored"
        rm -f -- "$file"
    fi
}

open_archive
need_path OUT 'the folder to restore into'
[[ $OUT/ != "$ARCHIVE"/* ]] || die 'OUT lies inside ARCHIVE: choose another folder'
[[ ! $DATE =~ ^[0-9]{4}-[0-9]{2}-[0-9]{2}$ ]] || DATE+=' 23:59:59'
[[ ! $DATE ]] || DATE=$(iso_date "$DATE")
[[ -d $ARCHIVE/entries ]] || die "$ARCHIVE holds no entries"
mkdir -p -- "$OUT"
make_stage "$OUT/.flopkit-restore."

load_records
unrecorded >"$stage/unrecorded" || complain 2 'an entry is damaged: make verify names it'
sightings | cat "$stage/unrecorded" - | run_awk archive/restore | tab_sort -k4 >"$stage/wanted"
restored=0
while IFS=$'\t' read -r sum mtime mode escaped <&3; do
    printf -v path %b "$escaped"
    if [[ /$path/ == */../* || ! $sum$mode =~ ^[0-9a-f]+$ ]]; then
        complain 2 "$escaped was not restored: its record is damaged"
    else
        restore_file "$sum" "$mtime" "$mode" "$path"
    fi
done 3<"$stage/wanted"
echo "files restored: $restored"
exit "$status"
