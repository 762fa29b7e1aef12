# shellcheck shell=bash
# The archive's layout, for the scripts that work on it. docs/archive.md describes it.
#
# Nothing is locked, appended to or rewritten. All is built in a private folder, the stage, then
# flushed to disk and renamed into place.
# shellcheck source=pipelines/common.sh
source "${BASH_SOURCE[0]%/*}/../common.sh"

# The awk programs know these by number: $1 is sha256, $7 kind, $13 readers.
RECORD_COLUMNS=(sha256 date stat mode folder path kind state follows grew tags text readers group stored dated)
CLOSED='is closed to you, as a file that it came from is: ask its owner to run this'
# shellcheck disable=SC2034 # the scripts read it
printf -v NOW '%(%s)T' -1

open_archive() {
    need_folder ARCHIVE "the archive's folder"
    [[ -f $ARCHIVE/flopkit-archive ]] || die "$ARCHIVE is not an archive: it has no flopkit-archive"
    format=$(tr -d '\0' <"$ARCHIVE/flopkit-archive")
    [[ $format == 'flopkit archive, format '[12] ]] ||
        die "$ARCHIVE/flopkit-archive names neither format 1 nor 2: it is damaged, or needs a newer flopkit"
    entries=$ARCHIVE/entries
}

# From here on, releases that know only format 1 refuse the archive.
mark_format() {
    [[ $format != *2 ]] || return 0
    echo 'flopkit archive, format 2' >"$stage/format"
    sync -- "$stage/format"
    mv -f -- "$stage/format" "$ARCHIVE/flopkit-archive"
}

remove() {
    rm -rf -- "$@" 2>/dev/null || { chmod -R u+rwX -- "$@" && rm -rf -- "$@"; }
}

# make_stage FOLDER: makes $stage in it, which goes when the script ends.
make_stage() {
    stage=$(mktemp -d -- "$1/.flopkit-$program.$HOSTNAME.$$.XXXXXXXX")
    # Under its new name, no job that is still at work can publish what is half deleted.
    trap 'mv -T -- "$stage" "${stage%?}_" 2>/dev/null || true; remove "$stage" "${stage%?}_"' EXIT
    clear_dead_stages "$1"
}

# Clears away the stages of runs that died: on this host at once, on others after a week. Each is
# renamed first, so a run that was alive after all fails and publishes nothing.
clear_dead_stages() {
    local folder pid dead
    mapfile -d '' dead < <(find "$1" -maxdepth 1 -name '.flopkit-*.*.*.????????' -mtime +6 -print0)
    for folder in "$1"/.flopkit-*."$HOSTNAME".*.????????; do
        pid=${folder%.*}
        # A zombie is still in /proc, but has no root.
        [[ ! -O $folder || -e /proc/${pid##*.}/root ]] || dead+=("$folder")
    done
    ((${#dead[@]})) || return 0
    { mkdir -- "$stage/dead" && mv -t "$stage/dead" -- "${dead[@]}"; } 2>/dev/null || true
    remove "$stage/dead" 2>/dev/null || true
}

# each_line COMMAND...: runs it on the lines of standard input, which need no escapes.
each_line() {
    xargs -r -d '\n' "$@"
}

in_archive() (
    cd -- "$ARCHIVE" && each_line "$@"
)

names_in() {
    [[ ! -d $ARCHIVE/$1 ]] || ls -- "$ARCHIVE/$1"
}

# read_records runs|pruned: prints the lines of the records that standard input names, in the order
# in which they were stored. A damaged one is reported and left out, so that it holds up neither
# storing nor restoring. Format 1 has twelve columns, another `text`, and the time in a record's name.
read_records() {
    local name advice
    sed -n "/\.tsv\.gz\$/s,^,$1/,p" | sort -s -t Z -k2,2r >"$stage/records" # format 1 first
    if ! in_archive gzip -t 2>/dev/null <"$stage/records"; then
        while read -r name; do
            gzip -t -- "$ARCHIVE/$name" 2>/dev/null && echo "$name" && continue
            [[ -r $ARCHIVE/$name ]] && advice='is damaged: take it from a backup, or delete it' || advice=$CLOSED
            complain 2 "$ARCHIVE/$name $advice"
        done <"$stage/records" >"$stage/whole"
        mv -- "$stage/whole" "$stage/records"
    fi
    sed -E 's,.*/(....)(..)(.....)(..)(...).*,\1-\2-\3:\4:\5,' "$stage/records" >"$stage/times"
    in_archive gzip -cd <"$stage/records" | with_awk '
        FILENAME == ARGV[1] { time[NR] = $0; next }
        $1 == "sha256" { record++; next }
        NF == 12 && split($3, stat, ":") {
            sub(/^\.\//, "", $6)
            $12 = split($12, text, ":") > 1 ? text[4] ":" text[2] (text[4] == $1 ? "" : ":gzip") : "-"
            $0 = $0 OFS ($4 ~ /[4-7][4-7]$/ ? "all" : "owner") OFS "-" OFS time[record] "-" stat[3] OFS "-"
        } 1' "$stage/times" - | tab_sort -s -k15,15
}

# Writes all the runs' lines to $stage/lines, each with a 17th column: kept or pruned.
load_lines() {
    read_records runs < <(names_in runs) >"$stage/runs"
    read_records pruned < <(names_in pruned) >"$stage/pruned"
    with_awk '{ line = $1 FS $3 FS $5 FS $6 FS ($16 == "-" ? "" : $15) }
        FILENAME == ARGV[1] { pruned[line]; next }
        { print $0, (line in pruned ? "pruned" : "kept") }' "$stage"/{pruned,runs} >"$stage/lines"
}

# close_to READERS PATH...: takes away everyone else's permissions, and never adds one.
close_to() {
    [[ $1 != all ]] || return 0
    [[ $1 == owner ]] || find "${@:2}" -maxdepth 0 -perm /o=rx -exec chgrp -f "$1" {} + || true
    chmod -f o= -- "${@:2}" || true # what another user stored is theirs to close
    find "${@:2}" -maxdepth 0 ! -gid "${1/owner/4294967294}" -exec chmod -f g= {} + || true
}

# make_record FILE...: makes $stage/record of those lines.
make_record() {
    local readers
    rm -f -- "$stage/record"
    (IFS=$'\t' && echo "${RECORD_COLUMNS[*]}" && cat -- "$@") | gzip -n >"$stage/record"
    chmod a-w -- "$stage/record"
    readers=$(cut -f 13 -- "$@" | sort -u | sed 's/^/\t\t\t/' | fewest_readers | cut -f 1)
    close_to "$readers" "$stage/record"
    sync -- "$stage/record"
}

# find_parts SUM: sets `parts` to the files that give the entry when they are gunzipped in order.
# Fails if one is missing.
find_parts() {
    local sum=$1 place=1000000
    parts=()
    while [[ -f $entries/$sum/tail.gz ]] && ((place)); do
        parts[place--]=$entries/$sum/tail.gz
        read -r sum <"$entries/$sum/base" || return
    done
    parts=("$entries/$sum/raw.gz" "${parts[@]}")
    [[ -f ${parts[0]} ]]
}

# with_parts SUM COMMAND...: runs it on those files.
with_parts() {
    local parts i
    find_parts "$1" || return
    for ((i = 0; i < ${#parts[@]}; i += 1000)); do "${@:2}" -- "${parts[@]:i:1000}" || return; done
}

# Prints "entry, base" for each entry that holds only a tail.
list_bases() {
    [[ ! -d $entries ]] || (cd -- "$entries" && find . -name base -exec grep -aH '' {} +) |
        sed 's,^\./,,; s,/base:,\t,'
}

has_checksum() {
    [[ $(sha256sum) == "$1"* ]]
}

# seconds_in NAME: the setting, such as 36h or 90d, in seconds. A bare number counts days.
seconds_in() {
    local -A unit=([s]=1 [m]=60 [h]=3600 [d]=86400 [w]=604800)
    [[ ${!1} =~ ^([0-9]{1,9})([smhdw]?)$ ]] || die "$1=${!1}: give a time such as 36h, 180d or 4w"
    echo $((10#${BASH_REMATCH[1]} * ${unit[${BASH_REMATCH[2]:-d}]}))
}

# iso_date WHEN: anything that date -d takes, read as UTC.
iso_date() {
    date -u -d "$1" +%FT%TZ 2>/dev/null || die "DATE=$1: give a date such as 2026-03-01"
}
