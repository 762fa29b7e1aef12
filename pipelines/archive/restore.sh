#!/usr/bin/env bash
# make restore: writes the last version of every stored path into OUT, or the last up to DATE.
# A file is checked against its checksum before it appears, and nothing in OUT is replaced.
# shellcheck source=pipelines/archive/store.sh
source "${0%/*}/store.sh"

declare -A folder_line readers_in written

# Prints a line for each entry that no record names: its run was killed, or its record is lost.
unrecorded() {
    cut -f 1 "$stage/lines" | sort -u | comm -13 - <(names_in entries) | sed 's,$,/about.tsv.gz,' |
        (cd -- "$entries" && each_line gzip -cd) | cut -f 2 | paste - - - - - - - - - - |
        with_awk '{ print $1, $2, $5, $6, $3, $4, "-\t-\t-\t-", $7, "-\towner\t-\t-\t-" }' | tab_sort -k2,2 -k3,3
}

# set_mode FILE AROUND: gives it $mode and $group, less what would let in more than $readers. AROUND
# can enter its folder. So a file of mode 644 from a private folder keeps 644 only in such a folder.
set_mode() {
    local bits=$((8#$mode & 8#777)) group=$group
    if [[ $readers != @(all|"$2") && $2 != owner ]]; then
        [[ $readers == owner ]] && bits=$((bits & 8#700)) || bits=$((bits & 8#750)) group=$readers
    fi
    # Without its group, a file's bits for the group would go to ours.
    [[ $group == "$own_group" || $group$readers == -all ]] || chgrp -- "$group" "$1" 2>/dev/null ||
        bits=$((bits & (8#707 | bits << 3)))
    printf -v bits %o "$bits"
    chmod "$bits" -- "$1" || exit 2
}

# restore_mode FOLDER AROUND: for a folder that we made.
restore_mode() {
    local mode readers group
    readers_in[$1]=$2
    [[ ${folder_line[$1]} ]] || return 0
    read -r mode readers group <<<"${folder_line[$1]}"
    set_mode "$1" "$2"
    [[ $2 == owner ]] || readers_in[$1]=$readers
    # A folder that was read-only is so again once it is filled.
    [[ $mode == *7?? ]] || { chmod u+rwx -- "$1" && sealed=("$1" "${sealed[@]}"); }
}

# enter FOLDER: makes it if need be. Fails at a file or a link, which is then `obstacle`.
enter() {
    [[ ! ${readers_in[$1]} ]] || return 0
    enter "${1%/*}" && obstacle=$1 && [[ ! -L $1 ]] || return
    if [[ -e $1 ]]; then
        [[ -d $1 ]] && readers_in[$1]=${readers_in[${1%/*}]}
    else
        mkdir -- "$1" || exit 2
        restore_mode "$1" "${readers_in[${1%/*}]}"
    fi
}

restore_link() {
    printf -v text %b "$text"
    [[ -L $path && $(readlink -- "$path") == "$text" ]] || ln -sT -- "$text" "$path" 2>/dev/null ||
        complain 2 "$OUT${path:1} is not the stored link, and was left alone: choose an empty OUT"
}

restore_file() {
    if [[ -e $path || -L $path ]]; then
        { [[ -f $path ]] && has_checksum "$sum" <"$path"; } ||
            complain 2 "$OUT${path:1} exists and differs, so it was left alone: choose an empty OUT"
    elif with_parts "$sum" gzip -cd >"$stage/file" && has_checksum "$sum" <"$stage/file"; then
        touch -d "@$mtime" -- "$stage/file"
        set_mode "$stage/file" "${readers_in[${path%/*}]}"
        mv -n -T -- "$stage/file" "$path"
        restored=$((restored + 1))
    else
        complain 2 "${path:2} was not restored: OUT is full, or entries/$sum is damaged"
    fi
}

# Newer lines come first, so where a file became a folder or the reverse, the newer one is written.
restore_line() {
    local folder=${path%/*} obstacle=
    [[ $kind != folder ]] || folder=$path
    if [[ $kind == pruned ]]; then
        pruned=$((pruned + 1))
    elif [[ $path/ == */../* || ! $mode =~ ^[0-7]+$ ]]; then
        complain 2 "${path:2} was not restored: its record is damaged"
    elif ! enter "$folder" && [[ ! ${written[$obstacle]} ]]; then
        complain 2 "${path:2} was not restored: $OUT${obstacle:1} is in its way"
    elif [[ ! ${readers_in[$folder]} || ${readers_in[$path]} ]]; then
        [[ $kind != file ]] || say "something else has since taken the place of ${path:2}: an earlier DATE restores it"
    else
        if [[ $kind == link ]]; then restore_link; else restore_file; fi
        written[$path]=yes
    fi
}

open_archive
need_path OUT 'the folder to restore into'
[[ $OUT/ != "$ARCHIVE"/* ]] || die 'OUT lies inside ARCHIVE: choose another folder'
[[ ! $DATE =~ ^[0-9]{4}-[0-9]{2}-[0-9]{2}$ ]] || DATE+=' 23:59:59'
[[ ! $DATE ]] || DATE=$(iso_date "$DATE")
[[ -d $entries ]] || die "$ARCHIVE holds no entries"
[[ -e $OUT ]] && is_new='' || is_new=yes
mkdir -p -- "$OUT"
make_stage "$OUT"
cd -- "$OUT"

load_lines
unrecorded >"$stage/unrecorded" || complain 2 'an entry is damaged: make verify names it'
run_awk archive/restore "$stage"/{unrecorded,lines} >"$stage/wanted"
while IFS=$'\t' read -r _ _ _ mode readers group _ path; do
    printf -v path %b "$path"
    folder_line[$path]=${folder_line[$path]:-$mode $readers $group}
done < <(grep -aE '^(gone_)?folder' "$stage/wanted" || true)
own_group=$(stat -c %g -- "$stage") restored=0 pruned=0 sealed=() readers_in[.]=$(readers_of "$OUT")
[[ ! $is_new ]] || restore_mode . "$(readers_of "$(dirname -- "$OUT")")" # a new OUT stands for IN
while IFS=$'\t' read -r kind sum mtime mode readers group text path <&3; do
    printf -v path %b "$path"
    [[ $kind == gone_folder ]] || restore_line
done 3<"$stage/wanted"
remove "$stage"
for path in "${sealed[@]}"; do chmod u-w -- "$path"; done
echo "files restored: $restored"
((pruned == 0)) || say "files whose last version was pruned: $pruned"
exit "$status"
