#!/usr/bin/env bash
# make archive: stores the files under IN that are new or have changed. Entries are published a
# batch at a time, and the run's record last, so the next run finishes what a killed one began.
# shellcheck source=pipelines/archive/entries.sh
source "${0%/*}/entries.sh"

check_settings() {
    local tag tags
    need_tools loopfilt csvnorm flopsum svgtrace
    need_folder IN 'the folder of results'
    need_path ARCHIVE "the archive's folder"
    [[ $IN/ != "$ARCHIVE"/* ]] || die 'IN lies inside ARCHIVE: give the archive a folder of its own'
    read -r -d '' -a tags <<<"$TAGS" || true
    for tag in "${tags[@]}"; do
        [[ $tag =~ ^[A-Za-z_][A-Za-z0-9_]*= ]] ||
            die "TAGS holds '$tag': write KEY=VALUE KEY=VALUE, with no space in a value"
    done
    TAGS=${tags[*]:--} DATED=${DATE:+given}
    TODAY=$(iso_date "${DATE:-now}")
    FOLDER=$(printf '%s\0' "$IN" | escape_paths)
    # Such a run would stay the newest, and history would judge no other.
    [[ ! $TODAY > $(iso_date tomorrow) ]] || die "DATE=$DATE lies in the future"
    export TAGS TODAY FOLDER DATED=${DATED:-file} TZ=UTC0
}

create_archive() {
    local name
    [[ ! -e $ARCHIVE || -d $ARCHIVE ]] || die "ARCHIVE=$ARCHIVE is not a folder"
    for name in "$ARCHIVE"/* "$ARCHIVE"/tmp/*; do
        [[ $name == "$ARCHIVE"/@(tmp|lost+found) || -e $ARCHIVE/flopkit-archive ]] ||
            die "$ARCHIVE holds other files: give the archive a folder of its own"
    done
    format=
    [[ ! -e $ARCHIVE/flopkit-archive ]] || open_archive
    mkdir -p -- "$ARCHIVE/tmp"
    make_stage "$ARCHIVE/tmp"
    mark_format
    open_archive
    mkdir -p -- "$ARCHIVE"/{entries,runs,receipts}
    # This stops any prune at work, before we count on an entry being there. See prune.sh.
    for name in "$ARCHIVE"/tmp/prune.*; do
        while [[ -e $name ]]; do remove "$name" || [[ -O $name ]] || die "another user's prune holds $name"; done
    done
}

# Reads IN's records from the last full one on, so the cost is that of IN and not of the archive.
# They are runs/KEY-NUMBER.tsv.gz. Sets `next` to the name of the next one.
read_recent_records() {
    local key last full
    key=$(sha256sum <<<"$FOLDER") key=${key:0:16}
    last=$({ names_in runs && names_in receipts; } | sed -n "s/^$key-//p" | sort | tail -n 1)
    full=$(names_in receipts | sed -n "/^$key-.*\.full\$/s/full\$//p" | tail -n 1)
    printf -v next '%s-%08d' "$key" $((10#0${last%%.*} + 1))
    read_records runs >recent < <(names_in runs | KEY=$key FULL=$full with_awk '
        starts($0, ENVIRON["KEY"]) ? $0 >= ENVIRON["FULL"] : /Z-/ && ENVIRON["FULL"] == ""')
    # The order of runs must not depend on the clocks of the hosts.
    last=$(tail -n 1 recent | cut -f 15) STORED=$(date +%FT%TZ.%N)
    [[ $STORED > $last ]] || STORED=${last}1
    export STORED
    has_full=$full
}

# Prints the entries that should be there and are not, so that their sources are stored again.
lost_entries() {
    cut -f 1 recent | sort -u | sed '/^-/d; s,^,entries/,' >wanted
    # Reading the whole folder is quicker than looking for thousands of names.
    if (($(wc -l <wanted) > 5000)); then names_in entries | sed 's,^,entries/,'; else in_archive ls -dU <wanted || true; fi >present 2>/dev/null
    comm -23 wanted present | cut -d / -f 2 >absent
    [[ -s absent ]] || return 0
    read_records pruned < <(names_in pruned) >deleted
    cut -f 1 deleted | sort -u | comm -23 absent -
}

# Closes the entries, with all their parts, whose sources have been closed since they were stored.
close_entries() {
    local readers sum parts
    while IFS=$'\t' read -r readers sum; do
        find_parts "$sum" && printf '%s\0' "${parts[@]%/*}" >>"close.$readers"
    done < <(with_awk '$1 != "-" && $8 != "gone" && $13 != "all" { print $13, $1 }' new)
    close_listed .
}

# A receipt shows that its record was there. Any that a killed run or format 1 lacks is made too.
write_receipts() {
    local sum name
    mkdir receipts
    comm -23 <(names_in runs) <(names_in receipts | sed 's/sha256$/tsv.gz/') | sed -n '/\.tsv\.gz$/s,^,runs/,p' |
        { in_archive sha256sum 2>/dev/null || true; } |
        while read -r sum name; do echo "$sum  $name" >"receipts/${name:5:-7}.sha256"; done
    [[ ! $1 ]] || : >"receipts/$next.full"
    find receipts -type f -exec sync {} + -exec mv -f -t "$ARCHIVE/receipts" {} +
}

# Only one run can publish the next number. Another starts again, and finds its entries in place.
publish_run() {
    local record=$ARCHIVE/runs/$next.tsv.gz full=
    close_entries
    [[ $has_full ]] && (($(wc -l <recent) < 2 * $(wc -l <listing) + 50)) || full=old
    make_record ${full:+"$full"} new
    ln record "$record" 2>/dev/null || { [[ -e $record ]] || mv -n record "$record"; } # not all can link
    [[ ! -e record || record -ef $record ]] || return 0
    sync -- "$ARCHIVE/runs" "$ARCHIVE"
    write_receipts "$full"
    finished=yes
}

check_settings
create_archive
finished=
until [[ $finished ]]; do
    cd -- "$stage"
    read_recent_records
    EVERY_NAME=yes list_files "$IN" "$ARCHIVE" 2>unlisted >listing
    complain_of_each 2 <unlisted
    lost_entries >lost
    tee old new logs </dev/null
    UNLISTED=$(head -n 1 unlisted) run_awk archive/changed lost listing recent | tab_sort -k2,2 >changed
    store_files <changed
    run_awk archive/lineage logs files times >>new
    if [[ -s new ]]; then publish_run; else finished=yes; fi
done
exit "$status"
