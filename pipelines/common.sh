# shellcheck shell=bash
# What every pipeline script starts with: the tools, messages, settings, and listing and routing
# of files. Lists are tab-separated. In them a backslash, tab or line end in a path is written
# as \\, \t or \n, as --detect writes it; `printf %b` undoes that.
set -Eeo pipefail
trap '((BASH_SUBSHELL)) || exit 2' ERR # status 1 is kept for a failed check
shopt -s nullglob
# These would change what the commands do or print. A job inherits the login node's HOSTNAME.
unset CDPATH COLUMNS GZIP GREP_OPTIONS POSIXLY_CORRECT QUOTING_STYLE VERSION_CONTROL EVERY_NAME
export LC_ALL=C
read -r HOSTNAME </proc/sys/kernel/hostname
USER_UMASK=$(umask)

PIPELINES=$(cd -P -- "${BASH_SOURCE[0]%/*}" && pwd)
program=${0##*/}
program=${program%.sh}
status=0

# Installed, the tools are in PREFIX/bin and this file is in PREFIX/share/flopkit.
for folder in "$FLOPKIT_BIN" "${PIPELINES%/share/flopkit}/bin" "${PIPELINES%/*}/build/bin"; do
    if [[ $folder && -x $folder/flopsum ]]; then
        export FLOPKIT_BIN=$folder PATH=$folder:$PATH
        break
    fi
done

say() {
    printf '%s: %s\n' "$program" "${*//[[:cntrl:]]/?}" >&2
}

# complain STATUS MESSAGE: the script goes on, and `exit "$status"` tells.
complain() {
    say "$2"
    status=$(($1 > status ? $1 : status))
}

# complain_of_each STATUS: the same for each line of standard input.
complain_of_each() {
    local line
    while IFS= read -r line; do complain "$1" "$line"; done
}

die() {
    say "$*"
    exit 2
}

need_tools() {
    hash "$@" 2>/dev/null || die "cannot find $*: build or install flopkit, or put them on PATH"
}

declare -A as_typed # a real path, as it was before its links were resolved

# need_path NAME WHAT: checks that the setting is given, and makes it absolute.
need_path() {
    local path=${!1}
    [[ $path ]] || die "set $1 to $2"
    # sh and zsh leave the ~ of IN=~/results alone.
    [[ $path/ != \~/* ]] || path=$HOME${path:1}
    IFS= read -r -d '' "$1" < <(realpath -z -m -- "$path")
    [[ $path == /* ]] || path=$PWD/$path
    as_typed[${!1}]=$path
}

need_folder() {
    need_path "$@"
    [[ -d ${!1} ]] || die "$1=${!1} is not a folder"
}

# need_count NAME DEFAULT
need_count() {
    [[ ${!1:-$2} =~ ^[1-9][0-9]{0,5}$ ]] || die "$1=${!1}: give a whole number from 1 up"
    export "$1=${!1:-$2}"
}

need_comparison_settings() {
    THRESHOLD=${THRESHOLD%\%}
    [[ ${THRESHOLD:-0} =~ ^[0-9]*\.?[0-9]+$ ]] || die "THRESHOLD=$THRESHOLD: give a percentage such as 10"
    [[ $MATCH =~ ^[A-Za-z0-9_,]*$ ]] || die "MATCH=$MATCH: give columns such as function,n"
}

# claim_out JOB NAME...: makes OUT and the job's own folder $state in it. The NAMEs are
# what the job writes in OUT, so on its first run there none may exist.
claim_out() {
    local name
    OUT=${OUT:-${FLOPKIT_BUILD:+$FLOPKIT_BUILD/}$1}
    need_path OUT 'a folder to write to'
    state=$OUT/.flopkit/$1
    [[ ! -e $OUT || -d $OUT ]] || die "OUT=$OUT is not a folder"
    [[ ! -s $state/outputs ]] || return 0
    for name in "${@:2}"; do
        [[ ! -e $OUT/$name && ! -L $OUT/$name || -d $state ]] ||
            die "$OUT/$name was not written by make $1: move it, or choose another OUT"
    done
    mkdir -p -- "$state"
    printf '%s\n' "${@:2}" >"$state/outputs"
}

# Returns once no other run is at work in $state. Each run leaves a mark and then looks for others,
# which needs no lock from the file system. Only on this host can a dead run be told from a live one.
take_turn() {
    local mark=$state/running.$HOSTNAME.$$ other rival told=
    # shellcheck disable=SC2064 # the name is local
    trap "rm -f -- ${mark@Q}" EXIT
    while : >"$mark"; do
        rival=
        for other in "$state"/running.*; do
            [[ $other != "$mark" ]] || continue
            if [[ ${other%.*} != "${mark%.*}" || ! -O $other ]]; then
                [[ ! -e $other ]] ||
                    die "another make $program is at work in $OUT: wait, or if it has died, delete $other"
            elif grep -qsF "/$program/$program.sh" "/proc/${other##*.}/cmdline"; then
                rival=${other##*.}
            else
                rm -f -- "$other"
            fi
        done
        [[ $rival ]] || return 0
        rm -f -- "$mark"
        [[ $told ]] || say "waiting for process $rival, which is at work in $OUT"
        told=yes
        sleep "0.$((RANDOM % 400 + 100))"
    done
    die "cannot write in $OUT"
}

# run_awk PROGRAM [ARGUMENT]...: PROGRAM is a file in this folder.
run_awk() {
    awk -f "$PIPELINES/common.awk" -f "$PIPELINES/$1.awk" "${@:2}"
}

# with_awk TEXT [ARGUMENT]...: the same for a short program that is given in place.
with_awk() {
    awk "$(<"$PIPELINES/common.awk")"$'\n'"$1" "${@:2}"
}

tab_sort() {
    sort -t $'\t' "$@"
}

# each COMMAND...: runs it on the NUL-ended names on standard input, as few times as will do.
each() {
    xargs -0 -r "$@"
}

# Turns NUL-ended paths into a list's lines.
escape_paths() {
    sed -z 's/\\/\\\\/g; s/\t/\\t/g; s/\n/\\n/g' | tr '\0' '\n'
}

# describe FIND_ARGUMENT...: prints list.awk's lines for what find selects.
describe() {
    # shellcheck disable=SC2016 # the inner shell expands it
    find -H "$@" \( -type f -o -type d -o -type l \) -printf '%y %03m %G %D %i %s:%T@:%C@:%i %p\0' \
        \( -type l -printf 'text %l\0' -o -perm /g=rx ! -perm -o=r \
        -exec sh -c 'ls -Ldilnq -- "$@" | tr "\n" "\0"' sh {} + \) || true
}

# describe_above REAL_PATH...: the same for those paths and each folder above them.
describe_above() {
    local above
    mapfile -d '' above < <(printf '%s\0' "$@" | sed -z ':up; p; s,/[^/]*$,,; /./b up; s,^,/,' | sort -zu)
    while ((${#above[@]})); do
        describe "${above[@]:0:1000}" -maxdepth 0
        above=("${above[@]:1000}")
    done
}

# walk START ROOT SKIP...: describes all under START, and under the links that lead out of ROOT.
# A link to a folder above ROOT is not followed: it would bring in the whole project.
walk() {
    local queue=("$1") targets=("$PWD") links reals real i typed found
    local -A followed
    IFS= read -r -d '' typed < <(realpath -z -s -m -- "${as_typed[$2]:-$2}")
    while typed=${typed%/*} && [[ $typed ]]; do
        IFS= read -r -d '' real < <(realpath -z -m -- "$typed")
        followed[$real]=yes
    done
    found=$(mktemp)
    printf 'follow .\0real %s\0' "$PWD"
    while ((${#queue[@]})); do
        describe "${queue[@]:0:1000}" -ignore_readdir_race \( "${@:3}" \) -prune \
            -o \( ! -type l -o -fprint0 "$found" \)
        queue=("${queue[@]:1000}")
        mapfile -d '' links <"$found"
        mapfile -d '' reals < <(each realpath -z -m -- <"$found")
        for i in "${!reals[@]}"; do
            real=${reals[i]}
            [[ -e ${links[i]} && $2/ != "${real%/}"/* && $real != "$2"/* && ! ${followed[$real]} ]] || continue
            [[ ! -d $real ]] || followed[$real]=yes
            printf 'follow %s\0real %s\0' "${links[i]}" "$real"
            queue+=("${links[i]}") targets+=("$real")
        done
    done
    rm -f -- "$found"
    describe_above "${targets[@]}"
}

# list_files REAL_PATH [SKIPPED_PATH]: prints "size:mtime:ctime:inode, mode, path, readers, closer"
# for each file, once however many links lead to it. `readers` is all, a group's number or owner,
# and `closer` is the path that keeps the others out. Paths are relative to REAL_PATH, or to its
# folder if it is a file. Reports, archives and version control are left out. What cannot be listed
# is said on standard error. EVERY_NAME=yes lists folders, links and each hard link too, and adds
# "f|d|l, group, a link's text".
list_files() (
    local start=. skip=(-name .git -o -name .hg -o -name .svn)
    [[ ! -e $2 || $2 -ef $1 ]] || skip+=(-o -samefile "$2")
    if [[ -d $1 ]]; then cd -P -- "$1"; else cd -P -- "${1%/*}/" && start=./${1##*/}; fi
    walk "$start" "$1" "${skip[@]}" | escape_paths | run_awk list | tab_sort -k3,3
)

# readers_of REAL_FOLDER: prints who can enter it, as list_files would.
readers_of() {
    { printf 'follow .\0real %s\0d - - - - - .\0' "$1" && describe_above "$1"; } |
        escape_paths | EVERY_NAME=yes run_awk list | cut -f 4
}

# fewest_readers [LISTING]...: prints "readers, closer" for something made from all those files.
fewest_readers() {
    with_awk 'BEGIN { all = "all\t-" } { all = fewer_readers(all, $4 OFS $5) } END { print all }' "$@"
}

# open_to READERS PATH...: opens private files as far as the umask allows, to those readers alone.
open_to() (
    [[ $1 != owner ]] || return 0
    umask "$USER_UMASK"
    if [[ $1 != all ]]; then
        chgrp -R -- "$1" "${@:2}" 2>/dev/null || return 0
        umask o=
    fi
    chmod -R +rwX -- "${@:2}"
)

# Sets `written` to what the job has in OUT.
find_outputs() {
    local name
    written=()
    while IFS= read -r name; do
        [[ ! -e $OUT/$name ]] || written+=("$OUT/$name")
    done <"$state/outputs"
}

# Nothing that we write is easier to read than what it came from. close_outputs LISTING... goes
# before the first write in OUT, and open_outputs after the last.
close_outputs() {
    local closer who=you written
    IFS=$'\t' read -r readers closer < <(fewest_readers "$@")
    [[ $readers == all || $(readers_of "$OUT") != @(owner|"$readers") ]] || readers=all
    [[ $readers != all ]] || return 0
    find_outputs
    # Once is enough: cron would mail this every night.
    if [[ ! -e $state/closed || $(find "${written[@]}" "$state/closed" -maxdepth 0 -perm -o=r) ]]; then
        [[ $readers == owner ]] || who="you and group $readers"
        say "only $who can read the $program in $OUT, as ${closer#./} is closed to others:" \
            "to open it, chmod -R go+rX ${OUT@Q}"
    fi
    umask 077
    : >"$state/closed"
    chmod -R go= -- "$state" "${written[@]}"
}

open_outputs() {
    local written
    [[ -e $state/closed ]] || return 0
    find_outputs
    open_to "$readers" "$state" "${written[@]}"
    [[ $readers != all ]] || rm -- "$state/closed"
}

declare -A format_of kind_of trouble_with
# shellcheck disable=SC2034 # the callers read it
declare -A reader_of=([loops]=loopfilt [results]=csvnorm [dbcsr]=flopsum [events]=svgtrace)

# route PATH...: sets format_of and kind_of for each file that a tool recognises, and trouble_with
# for each that cannot be opened or unpacked. Keys are unescaped paths.
# shellcheck disable=SC2034
route() {
    local left=("$@") rest tool found kind format path
    for tool in loopfilt csvnorm flopsum svgtrace; do
        ((${#left[@]})) || return 0
        found=$(printf '%s\0' "${left[@]}" | each "$tool" --kinds -- 2>/dev/null) ||
            (($? == 123)) || die "$tool --kinds was stopped"
        while IFS=$'\t' read -r kind format path && [[ $path ]]; do
            printf -v path %b "$path"
            [[ $kind == broken ]] && trouble_with[$path]=yes || format_of[$path]=$format kind_of[$path]=${kind/counters/dbcsr}
        done <<<"$found"
        rest=()
        for path in "${left[@]}"; do
            [[ ${kind_of[$path]} ]] && trouble_with[$path]='' || rest+=("$path")
        done
        left=("${rest[@]}")
    done
}

# launch SCRIPT ARGUMENT...: runs it behind the user's LAUNCH command, which may drop the environment.
launch() {
    bash -c "$LAUNCH"' "$@"' launch "$(type -P env)" "PATH=$PATH" "FLOPKIT_BIN=$FLOPKIT_BIN" \
        "IN=$IN" "OUT=$OUT" "OLD=$OLD" "KBENCH=$KBENCH" bash "$@" </dev/null
}
