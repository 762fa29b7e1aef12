# shellcheck shell=bash disable=SC2153,SC2164 # archive.sh sets DATED, and any failure ends the script
# For archive.sh: makes entries of the files that changed.awk picked. Each command works on a whole
# batch, since a process for each file would take minutes for 10,000 of them. Each core takes a batch,
# in a folder $batch of its own.
# shellcheck source=pipelines/archive/store.sh
source "${0%/*}/store.sh"

BATCH_FILES=500
BATCH_BYTES=$((256 << 20))
SMALL_BYTES=$((64 << 10))
PIECE_BYTES=$((4 << 20)) # the least that is worth a gzip of its own
GROWING_SECONDS=3600     # a file that ends early and changed this lately is still being written
CORES=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc) CORES=$((CORES < 8 ? CORES : 8))

note() {
    echo "${1//[[:cntrl:]]/?}" >>"$batch/complaints"
}

# Copies the batch's files, so that checksum and entry are of the same bytes even while a source
# grows. Leaves in `paths` those that it could copy.
take_copies() {
    local i said copy=(cp -L --parents --no-preserve=mode -t "$batch/copies" --)
    cd -- "$IN"
    # If that fails, some copy may be cut short. Take each again, to learn which.
    "${copy[@]}" "${paths[@]}" 2>/dev/null || for i in "${!paths[@]}"; do
        said=$("${copy[@]}" "${paths[i]}" 2>&1) && continue
        [[ ! -e ${paths[i]} ]] || note "${paths[i]} was not stored: $said"
        unset 'paths[i]'
    done
    cd -- "$batch/copies"
}

# read_files KIND PATH...: has their tool read them, and halves the list to find those that it
# refuses. Adds the figures of benchmark logs to `times`, for lineage.awk.
read_files() {
    local command=("${reader_of[$1]}" --format csv) tables=/dev/null count=$(($# - 1))
    [[ $1 != results ]] || command+=(--each --columns 'time_us,n') tables=../tables
    if "${command[@]}" --messages csv -- "${@:2}" >"$tables" 2>../messages; then
        cat "$tables" >>../times
    elif ((count > 1)); then
        read_files "$1" "${@:2:count/2}"
        read_files "$1" "${@:2+count/2}"
    else
        ends_early[$2]=$(cut -d , -f 1 ../messages | grep -xE 'cut-off|empty' || true)
        # Its message, for people. If it can be read after all, the fault was ours.
        ! error_in[$2]=$("${command[@]}" -- "$2" 2>&1 >/dev/null | tail -n 1) || die "cannot write in $ARCHIVE/tmp"
        [[ ${error_in[$2]} ]] || die "${command[0]} was stopped on $2"
    fi
}

read_known_files() {
    local kind path chosen
    route "${paths[@]}"
    for kind in "${!reader_of[@]}"; do
        chosen=()
        for path in "${paths[@]}"; do
            # Any reader will say why a file cannot be unpacked.
            [[ ${kind_of[$path]:-${trouble_with[$path]:+results}} != "$kind" ]] || chosen+=("$path")
        done
        ((${#chosen[@]} == 0)) || read_files "$kind" "${chosen[@]}"
    done
}

# slice START COUNT: prints those bytes of $path, which has $size. Small texts need no process.
slice() {
    local text
    if ((size < SMALL_BYTES)) && ! IFS= read -r -d '' text <"$path" && ((${#text} == size)); then
        printf %s "${text:$1:$2}"
    else
        dd if="$path" bs=1M iflag=skip_bytes,count_bytes skip="$1" count="$2" status=none
    fi
}

# Prints "index, size, checksum, base" for each file: `base` is an earlier version that it starts with.
take_checksums() {
    local i path size version sum sizes=() bases=()
    stat -c %s -- "${paths[@]}" >../sizes
    for i in "${!paths[@]}"; do
        read -r size
        path=${paths[i]} sizes[i]=$size
        for version in ${lines[i]##*$'\t'}; do
            ((${version#*:} == 0 || ${version#*:} >= size)) || slice 0 "${version#*:}" >"../starts/$i:$version"
        done
    done <../sizes
    (cd ../starts && find . -type f -exec sha256sum {} +) >../sums
    while IFS='/: ' read -r sum _ i version; do [[ $version != "$sum":* ]] || bases[i]=$version; done <../sums
    sha256sum -- "${paths[@]}" >../sums
    for i in "${!paths[@]}"; do read -r sum _ && echo "$i ${sizes[i]} ${sum#\\} ${bases[i]}"; done <../sums
}

# pack START FILE: writes $path from there on. A large one is gzipped here, a piece on each core, and
# zcat reads the pieces as one. Small ones are gzipped later, together.
pack() {
    local count=$(((size - $1) / PIECE_BYTES + 1)) step i jobs=()
    if ((count == 1)); then
        slice "$1" "$size" >"$2"
        return
    fi
    count=$((count < CORES ? count : CORES)) step=$(((size - $1) / count + 1))
    for ((i = 0; i < count; i++)); do
        (slice $(($1 + i * step)) "$step" | gzip -n -4 >"../piece$i") & # far quicker than 6, and hardly larger
        jobs+=($!)
    done
    for i in "${jobs[@]}"; do wait "$i"; done
    mv ../piece0 "$2.gz"
    for ((i = 1; i < count; i++)); do cat "../piece$i" >>"$2.gz"; done
}

# Writes all but the checksums of $path's entry.
build_entry() {
    local entry=../entries/$sum parts
    if [[ $base ]] && find_parts "${base%:*}"; then
        pack "${base#*:}" "$entry/tail"
        echo "${base%:*}" >"$entry/base"
    else
        pack 0 "$entry/raw"
    fi
    printf '%s\t%s\n' sha256 "$sum" date "$date" folder "$FOLDER" path "$escaped" stat "$stat" mode "$mode" tags "$TAGS" \
        format "${format_of[$path]}" kind "${kind_of[$path]}" error "${error_in[$path]}" >"$entry/about.tsv"
    [[ $readers == all ]] || printf '%s\0' "$batch/entries/$sum" >>"../close.$readers"
}

# Builds $path's entry if it is new, and prints its line of the record.
store_file() {
    local stat escaped mode readers group mtime ctime date=$TODAY state=unknown text=- start settled=yes
    IFS=$'\t' read -r stat escaped mode readers group _ <&3
    mtime=${stat#*:} ctime=${mtime#*:} ctime=${ctime%:*} mtime=${mtime%%.*}
    [[ $DATE ]] || printf -v date '%(%FT%TZ)T' $((mtime < 0 ? 0 : mtime < NOW ? mtime : NOW))
    # It may have grown since it was listed. Where times are whole seconds, it may even keep them.
    [[ $stat == "$size":* ]] && ((10#${ctime#*.} || ${ctime%.*} + 2 < NOW)) || settled=
    stat=$size:${stat#*:}
    if [[ ${error_in[$path]} ]]; then
        state=broken
        if ((NOW - mtime < GROWING_SECONDS)) && [[ ${ends_early[$path]}$(tail -c 1 -- "$path" | tr '\0' .) ]]; then
            settled=
        elif [[ $settled ]]; then
            note "$path is stored, but cannot be read: ${error_in[$path]}"
        fi
    elif [[ ${kind_of[$path]} ]]; then
        state=ok
        [[ ${kind_of[$path]} != results ]] || ! read -r -n 2 start <"$path" || [[ $start != $'\x1f\x8b' ]] || text=gzip
    fi
    [[ ${fresh[$sum]} != wanted ]] || { build_entry; fresh[$sum]=built; }
    [[ $settled ]] || stat+=:unsettled
    base=${base:--}
    printf '%s\t' "$sum" "$date" "$stat" "$mode" "$FOLDER" "$escaped" "${kind_of[$path]:--}" "$state" \
        "${base%:*}" - "$TAGS" "$text" "$readers" "$group" "$STORED"
    echo "$DATED"
}

# close_listed FOLDER: closes the entries that its files close.READERS name.
close_listed() {
    local list folders
    for list in "$1"/close.*; do
        while mapfile -d '' -n 1000 folders && ((${#folders[@]})); do close_to "${list##*.}" "${folders[@]}"; done <"$list"
        rm -- "$list"
    done
}

publish_entries() {
    local sum name
    cd ../entries
    printf '%s\0' */{raw,tail,about.tsv} | each -P "$CORES" -n 100 gzip -n
    sha256sum -- */* >../sums
    while read -r sum name; do echo "$sum  ${name#*/}" >>"${name%/*}/SHA256SUMS"; done <../sums
    chmod a-w -- */*
    close_listed ..
    # One flush of the file system is quicker than thousands of files', but waits for others' too.
    if (($# > 50)); then sync -f .; else sync -- */* *; fi
    # A rename fails where another run got there first, which is as good.
    mv -t "$entries" -- "$batch"/entries/* 2>../messages || true
    for sum in "$@"; do [[ -d $entries/$sum ]] || die "cannot publish an entry: $(<../messages)"; done
    sync -- "$entries"
}

# Leaves in $batch the files' lines, their `times`, and any `complaints`.
store_batch() {
    local i path size sum base summing
    local -A fresh=() ends_early=() error_in=()
    mkdir -p -- "$batch"/{copies,starts,entries}
    take_copies
    ((${#paths[@]})) || return 0
    take_checksums >../checksums &
    summing=$!
    read_known_files
    wait "$summing"
    while read -r _ _ sum _; do [[ -d $entries/$sum ]] || fresh[$sum]=wanted; done <../checksums
    ((${#fresh[@]} == 0)) || (cd ../entries && mkdir -- "${!fresh[@]}")
    for i in "${!paths[@]}"; do echo "${lines[i]}"; done >../lines
    while read -r i size sum base; do path=${paths[i]}; store_file; done <../checksums 3<../lines >../files
    ((${#fresh[@]} == 0)) || publish_entries "${!fresh[@]}"
    remove "$batch"/{copies,starts,entries}
}

start_batch() {
    ((${#jobs[@]} < CORES)) || { wait "${jobs[0]}"; jobs=("${jobs[@]:1}"); }
    batch=$stage/batch.$((++count))
    store_batch </dev/null &
    jobs+=($!) paths=() lines=() bytes=0
}

# Stores the files of changed.awk's lines, and writes `files` and `times` for lineage.awk.
store_files() {
    local stat path rest job jobs=() paths=() lines=() bytes=0 count=0 batch
    while IFS=$'\t' read -r stat path rest; do
        lines+=("$stat"$'\t'"$path"$'\t'"$rest")
        printf -v path %b "$path"
        [[ $path != - ]] || path=./- # the tools read "-" as stdin
        paths+=("$path") bytes=$((bytes + ${stat%%:*}))
        ((${#paths[@]} < BATCH_FILES && bytes < BATCH_BYTES)) || start_batch
    done
    ((${#paths[@]} == 0)) || start_batch
    for job in "${jobs[@]}"; do wait "$job"; done
    for rest in files times complaints; do cat /dev/null batch.*/"$rest" >"$rest"; done
    complain_of_each 2 <complaints
    rm -rf batch.*
}
