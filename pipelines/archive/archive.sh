#!/usr/bin/env bash
# make archive: stores the files under IN that are new or have changed. Entries are published a
# batch at a time, and the run's record last, so the next run finishes what a killed one began.
# shellcheck source=pipelines/archive/store.sh
source "${0%/*}/store.sh"

BATCH_FILES=500
BATCH_BYTES=$((256 * 1024 * 1024))
GROWING_SECONDS=3600 # a file that ends abruptly and changed this lately is still being written
ENDS_EARLY='cut off|unfinished|holds no results' # in a tool's message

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
    TAGS=${tags[*]}
    [[ ! $DATE ]] || DATE=$(iso_date "$DATE")
    FOLDER=$(printf '%s\0' "$IN" | escape_paths)
    printf -v NOW '%(%s)T' -1
    # Such a run would stay the newest, and history would judge no other.
    [[ ! $DATE > $(iso_date "@$((NOW + 86400))") ]] || die "DATE=$DATE lies in the future"
    export ARCHIVE TAGS DATE FOLDER NOW
}

create_archive() {
    local name
    [[ ! -e $ARCHIVE || -d $ARCHIVE ]] || die "ARCHIVE=$ARCHIVE is not a folder"
    for name in "$ARCHIVE"/* "$ARCHIVE"/tmp/*; do
        [[ $name == "$ARCHIVE"/@(tmp|lost+found) || $name =~ ^"$ARCHIVE"/tmp/$STAGE_PATH$ ]] ||
            [[ -e $ARCHIVE/flopkit-archive ]] ||
            die "$ARCHIVE holds other files: give the archive a folder of its own"
    done
    mkdir -p -- "$ARCHIVE/tmp"
    make_stage "$ARCHIVE/tmp/$HOSTNAME."
    [[ ! -e $ARCHIVE/flopkit-archive ]] || return 0
    echo "$FORMAT_LINE" >"$stage/format"
    sync -- "$stage/format"
    mv -f -- "$stage/format" "$ARCHIVE/flopkit-archive"
}

# Copies the batch's files, so that checksum, raw file and table are of the same bytes even while
# a source grows. Sets sum_of and size_of.
take_copies() {
    local path sum size copied=()
    mkdir -- "$stage/copies" "$stage/entries"
    cd -- "$IN"
    if ! cp -L --parents --no-preserve=mode -t "$stage/copies" -- "${paths[@]}" 2>/dev/null; then
        # Some copy may be cut short. Take each again, to learn which.
        for path in "${paths[@]}"; do
            sum=$(cp -L --parents --no-preserve=mode -t "$stage/copies" -- "$path" 2>&1) && continue
            rm -f -- "$stage/copies/$path"
            [[ ! -e $path ]] || complain 2 "$path was not stored: ${sum##*: }"
        done
    fi
    cd -- "$stage/copies"
    for path in "${paths[@]}"; do [[ ! -f $path ]] || copied+=("$path"); done
    sum_of=()
    ((${#copied[@]})) || return 0
    sha256sum -- "${copied[@]}" | sed 's/^\\//; s/ .*//' >"$stage/sums"
    stat -c %s -- "${copied[@]}" >"$stage/sizes"
    for path in "${copied[@]}"; do
        read -r sum && read -r size <&4
        sum_of[$path]=$sum size_of[$path]=$size
    done <"$stage/sums" 4<"$stage/sizes"
}

# build_entry INDEX: writes all but the checksums of the entry for the batch's file of that index.
build_entry() {
    local path=${paths[$1]} stat mode escaped date result=(0 0)
    local entry=$stage/entries/${sum_of[$path]} kind=${kind_of[$path]} error=${trouble_with[$path]}
    IFS=$'\t' read -r stat mode escaped date _ <<<"${lines[$1]}"
    gzip -n <"$path" >"$entry/raw.gz"
    if [[ $kind ]]; then
        tidy "$kind" "$path" 2>"$stage/messages" | gzip -n >"$entry/table.csv.gz" ||
            result=("${PIPESTATUS[@]}")
        ((result[1] == 0 && result[0] <= 2)) || die "cannot write the table of $path"
    fi
    if ((result[0])); then
        IFS= read -r error <"$stage/messages" || die "cannot write in $ARCHIVE/tmp"
        rm -- "$entry/table.csv.gz"
    fi
    printf '%s\t%s\n' sha256 "${sum_of[$path]}" date "$date" folder "$FOLDER" path "$escaped" \
        stat "$stat" mode "$mode" tags "$TAGS" format "${format_of[$path]}" kind "$kind" \
        error "$error" >"$entry/about.tsv"
    # An entry is no easier to read than its source.
    ((8#$mode & 040)) || not_for_group+=("$entry")
    ((8#$mode & 004)) || not_for_others+=("$entry")
}

publish_entries() {
    local sum
    cd -- "$stage/entries"
    gzip -n -- */about.tsv
    sha256sum -- */*.gz | awk '
        { split($2, name, "/"); file = name[1] "/SHA256SUMS" }
        file != open && NR > 1 && close(open) { exit 1 }
        { open = file; print $1 "  " name[2] >file }
        END { exit close(open) != 0 }' || die "cannot write in $ARCHIVE/tmp"
    chmod a-w -- */*
    ((${#not_for_group[@]} == 0)) || chmod g= -- "${not_for_group[@]}"
    ((${#not_for_others[@]} == 0)) || chmod o= -- "${not_for_others[@]}"
    sync -- */* *
    mkdir -p -- "$ARCHIVE/entries"
    # A rename fails where another run got there first, which is as good.
    mv -t "$ARCHIVE/entries" -- "$stage"/entries/* 2>"$stage/messages" || true
    for sum in "$@"; do
        [[ -d $ARCHIVE/entries/$sum ]] || die "cannot publish an entry: $(<"$stage/messages")"
    done
    sync -- "$ARCHIVE/entries"
}

table_rows() {
    [[ -f $ARCHIVE/entries/$1/table.csv.gz ]] || { echo 0 && return; }
    gzip -cd <"$ARCHIVE/entries/$1/table.csv.gz" |
        awk '!(quoted = (quoted + gsub(/"/, "")) % 2) { rows++ } END { print rows - 1 }'
}

# text_of PATH: prints what lineage.awk needs to know of a benchmark log.
text_of() {
    local text=$1 line sum=${sum_of[$1]} size=${size_of[$1]}
    IFS= read -r -n 200 line <"$text" || true
    if [[ $line == $'\x1f\x8b'* ]]; then
        text=$stage/text
        gzip -cd <"$1" >"$text" 2>/dev/null || (($? == 2)) || die "cannot write in $ARCHIVE/tmp"
        sum=$(sha256sum <"$text") size=$(wc -c <"$text")
        IFS= read -r -n 200 line <"$text" || true
    fi
    printf '%s:%s\t%s\n' "$size" "${sum:0:64}" "${line//$'\t'/ }"
}

# judge_broken PATH: complains of the file, or else marks $stat so that the next run looks again.
judge_broken() {
    local error mtime=${stat#*:}
    error=$(gzip -cd <"$ARCHIVE/entries/${sum_of[$1]}/about.tsv.gz" | sed -n 's/^error\t//p') || true
    if ((NOW - ${mtime%%[.:]*} < GROWING_SECONDS)) &&
        [[ $error =~ $ENDS_EARLY || $(tail -c 1 <"$stage/copies/$1" | tr '\0' .) ]]; then
        stat=${stat%:unsettled}:unsettled
    elif [[ $stat != *:unsettled ]]; then
        complain 2 "$1 is stored, but cannot be read: $error"
    fi
}

# Adds the batch's lines to the run's record.
note_batch() {
    local i path sum stat mode escaped date follows grew reading
    cd -- "$stage/copies"
    for i in "${!paths[@]}"; do
        path=${paths[i]} sum=${sum_of[${paths[i]}]}
        [[ $sum ]] || continue
        IFS=$'\t' read -r stat mode escaped date follows <<<"${lines[i]}"
        grew=- reading=unknown
        [[ $follows == - || $follows == "$sum" ]] || ! continues "$sum" "$follows" ||
            grew=$(table_rows "$follows") || grew=-
        [[ ! ${kind_of[$path]}${trouble_with[$path]} ]] || reading=broken
        [[ ! -f $ARCHIVE/entries/$sum/table.csv.gz ]] || reading=ok
        [[ $reading != broken ]] || judge_broken "$path"
        printf '%s\t' "$sum" "$date" "$stat" "$mode" "$FOLDER" "$escaped" \
            "${kind_of[$path]:--}" "$reading" "$follows" "$grew" "${TAGS:--}"
        if [[ $reading == ok && ${kind_of[$path]} == results ]]; then text_of "$path"; else echo -; fi
    done >>"$stage/lines"
}

publish_run() {
    local results
    awk -F '\t' '$12 != "-"' "$stage/lines" | tables_of - 2>/dev/null |
        run_awk archive/lineage "$stage"/{runs,lines} - >"$stage/finished" || {
        results=("${PIPESTATUS[@]}")
        ((results[2] == 0)) || die "cannot write in $ARCHIVE/tmp"
        complain 2 'a stored table is damaged: make verify names it'
        cut -f 1-11 "$stage/lines" | sed 's/$/\t-/' >"$stage/finished"
    }
    publish_record runs <"$stage/finished"
}

store_batch() {
    local i sum not_for_group=() not_for_others=()
    local -A sum_of size_of fresh
    take_copies
    route "${!sum_of[@]}"
    for i in "${!paths[@]}"; do
        sum=${sum_of[${paths[i]}]}
        [[ ! $sum || -d $ARCHIVE/entries/$sum || ${fresh[$sum]} ]] || fresh[$sum]=$i
    done
    if ((${#fresh[@]})); then
        (cd -- "$stage/entries" && mkdir -- "${!fresh[@]}")
        for i in "${fresh[@]}"; do build_entry "$i"; done
        publish_entries "${!fresh[@]}"
    fi
    note_batch
    cd /
    remove "$stage/copies" "$stage/entries"
    paths=() lines=() bytes=0
}

check_settings
create_archive
open_archive
clear_dead_stages

EVERY_NAME=yes list_files "$IN" "$ARCHIVE" 2>"$stage/unlisted" |
    awk -F '\t' -v OFS='\t' '$6 == "f" { print $1, $2, ($3 == "-" ? "./-" : $3) }' >"$stage/listing"
complain_of_each 2 <"$stage/unlisted"
load_records
entry_names >"$stage/names"
run_awk archive/changed "$stage"/{names,pruned,runs,listing} |
    tab_sort -s -k1,1n | run_awk archive/dates >"$stage/changed"

paths=() lines=() bytes=0
while IFS= read -r line <&3; do
    escaped=${line#*$'\t'*$'\t'}
    printf -v path %b "${escaped%%$'\t'*}"
    paths+=("$path") lines+=("$line") bytes=$((bytes + ${line%%:*}))
    ((${#paths[@]} < BATCH_FILES && bytes < BATCH_BYTES)) || store_batch
done 3<"$stage/changed"
((${#paths[@]} == 0)) || store_batch
[[ ! -s $stage/lines ]] || publish_run
exit "$status"
