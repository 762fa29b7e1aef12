# shellcheck shell=bash
# The archive's layout, for the scripts that work on it. docs/archive.md describes it.
#
# Nothing is locked, appended to or rewritten. All is built in a private folder under tmp/, flushed
# to disk, and renamed to a name that follows from its content, so two runs that race agree.
# shellcheck source=pipelines/common.sh
source "${BASH_SOURCE[0]%/*}/../common.sh"

FORMAT_LINE='flopkit archive, format 1'
RECORD_HEADER=$'sha256\tdate\tstat\tmode\tfolder\tpath\tkind\tstate\tfollows\tgrew\ttags\ttext'
STAGE_PATH='.*\.[0-9]+\.[A-Za-z0-9]{8}' # HOST.PID.RANDOM

open_archive() {
    local line
    need_folder ARCHIVE "the archive's folder"
    [[ -f $ARCHIVE/flopkit-archive ]] || die "$ARCHIVE is not an archive: it has no flopkit-archive"
    line=$(tr -d '\0' <"$ARCHIVE/flopkit-archive" && echo .)
    [[ $line == "$FORMAT_LINE"$'\n.' ]] ||
        die "$ARCHIVE/flopkit-archive should read '$FORMAT_LINE': it is damaged, or needs a newer flopkit"
}

remove() {
    rm -rf -- "$@" 2>/dev/null || { chmod -R u+rwX -- "$@" && rm -rf -- "$@"; }
}

# Makes $stage, a private folder under FOLDER that goes when the script ends.
make_stage() {
    stage=$(mktemp -d -- "$1$$.XXXXXXXX")
    trap 'remove "$stage"' EXIT
}

# Clears away the stages of runs that died: on this host at once, on others after a week. Each is
# renamed first, so a run that was alive after all fails and publishes nothing.
clear_dead_stages() {
    local folder pid dead=()
    for folder in "$ARCHIVE/tmp/$HOSTNAME".*.*/; do
        pid=${folder%.*}
        # A zombie is still in /proc, but has no root.
        [[ ! $folder =~ ^$STAGE_PATH/$ || ! -O $folder || -e /proc/${pid##*.}/root ]] || dead+=("${folder%/}")
    done
    while IFS= read -r -d '' folder; do dead+=("$folder"); done < <(
        find "$ARCHIVE/tmp" -mindepth 1 -maxdepth 1 -mtime +6 \
            -regextype posix-extended -regex "$STAGE_PATH" -print0 2>/dev/null
    )
    ((${#dead[@]})) || return 0
    mkdir -- "$stage/dead"
    mv -t "$stage/dead" -- "${dead[@]}" 2>/dev/null || true
    remove "$stage/dead" 2>/dev/null || true
}

# Joins the records into $stage/runs and $stage/pruned. A damaged one is reported and left out, so
# that it holds up neither storing nor restoring.
load_records() {
    local folder record
    for folder in runs pruned; do
        : >"$stage/$folder"
        [[ -d $ARCHIVE/$folder ]] || continue
        find "$ARCHIVE/$folder" -name '*.tsv.gz' -print0 | sort -z |
            each gzip -cd -- >"$stage/$folder" 2>/dev/null && continue
        for record in "$ARCHIVE/$folder"/*.tsv.gz; do
            if gzip -t <"$record" 2>/dev/null; then
                gzip -cd <"$record"
            else
                complain 2 "$record is damaged: take it from a backup, or delete it"
            fi
        done >"$stage/$folder"
    done
}

entry_names() {
    [[ ! -d $ARCHIVE/entries ]] || ls -U -- "$ARCHIVE/entries"
}

# Prints the lines of the runs' records that have not been pruned, in the order in which their
# files last changed.
sightings() {
    awk -F '\t' '
        $1 == "sha256" || seen[$1, $3, $5, $6]++ || FILENAME == ARGV[1] { next }
        { split($3, stat, ":"); print stat[3] "\t" stat[1] "\t" $0 }' "$stage/pruned" "$stage/runs" |
        tab_sort -s -k1,1n -k2,2n | cut -f 3-
}

# publish_record runs|pruned: stores standard input as one record, named by time and checksum.
publish_record() {
    local sum now
    { echo "$RECORD_HEADER" && cat; } | gzip -n >"$stage/record"
    sum=$(sha256sum <"$stage/record")
    TZ=UTC0 printf -v now '%(%Y%m%dT%H%M%SZ)T' -1
    chmod a-w -- "$stage/record"
    sync -- "$stage/record"
    mkdir -p -- "$ARCHIVE/$1"
    mv -f -- "$stage/record" "$ARCHIVE/$1/$now-${sum:0:16}.tsv.gz"
    sync -- "$ARCHIVE/$1" "$ARCHIVE"
}

# tables_of FILE: prints the tables of the entries that start its lines, one after another.
tables_of() {
    sed 's,^\([^\t]*\).*,entries/\1/table.csv.gz,' "$1" | tr '\n' '\0' |
        (cd -- "$ARCHIVE" && each gzip -cd --)
}

# The text of an entry, gunzipped once more if the source was gzipped. A cut stream gives its start.
entry_text() {
    gzip -cd <"$ARCHIVE/entries/$1/raw.gz" | gzip -cdf 2>/dev/null || true
}

# continues LATER EARLIER: whether the one entry's text starts with all of the other's.
continues() {
    local size
    [[ -d $ARCHIVE/entries/$1 && -d $ARCHIVE/entries/$2 ]] || return 1
    size=$(entry_text "$2" | wc -c)
    [[ $(entry_text "$1" 2>/dev/null | head -c "$size" | sha256sum) == "$(entry_text "$2" | sha256sum)" ]]
}

# seconds_in NAME: the setting, such as 36h or 90d, in seconds. A bare number counts days.
seconds_in() {
    local -A unit=([s]=1 [m]=60 [h]=3600 [d]=86400 [w]=604800)
    [[ ${!1} =~ ^([0-9]{1,9})([smhdw]?)$ ]] || die "$1=${!1}: give a time such as 36h, 90d or 4w"
    echo $((10#${BASH_REMATCH[1]} * ${unit[${BASH_REMATCH[2]:-d}]}))
}

# iso_date WHEN: anything that date -d takes, read as UTC.
iso_date() {
    date -u -d "$1" +%FT%TZ 2>/dev/null || die "DATE=$1: give a date such as 2026-03-01"
}
