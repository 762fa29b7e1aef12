# shellcheck shell=bash
# What every pipeline script starts with: the tools, messages, settings, and listing and routing
# of files. Lists are tab-separated. In them a backslash, tab or line end in a path is written
# as \\, \t or \n, as --detect writes it; `printf %b` undoes that.
set -Eeo pipefail
trap '((BASH_SUBSHELL)) || exit 2' ERR # status 1 is kept for a failed check
shopt -s nullglob
unset CDPATH GZIP COLUMNS POSIXLY_CORRECT
export LC_ALL=C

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

# need_path NAME WHAT: checks that the setting is given, and makes it absolute.
need_path() {
    local path=${!1}
    [[ $path ]] || die "set $1 to $2"
    # sh and zsh leave the ~ of IN=~/results alone.
    [[ $path/ != \~/* ]] || path=$HOME${path:1}
    IFS= read -r -d '' "$1" < <(realpath -z -m -- "$path")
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

need_threshold() {
    THRESHOLD=${THRESHOLD%\%}
    [[ ${THRESHOLD:-0} =~ ^[0-9]*\.?[0-9]+$ ]] || die "THRESHOLD=$THRESHOLD: give a percentage such as 10"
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

tab_sort() {
    sort -t $'\t' "$@"
}

# each COMMAND...: runs it on the NUL-ended names on standard input, as few times as will do.
each() {
    xargs -0 -r "$@"
}

# Turns NUL-ended paths into a list's lines, and back.
escape_paths() {
    sed -z 's/\\/\\\\/g; s/\t/\\t/g; s/\n/\\n/g' | tr '\0' '\n'
}

unescape_paths() {
    local path
    while IFS= read -r path; do printf '%b\0' "$path"; done
}

# list_files PATH [SKIPPED_PATH]: prints "size:mtime:ctime:inode, mode, path" for each file
# under PATH, once however many links lead to it (HARD_LINKS=kept lists each hard link). Reports,
# archives and version control are left out. Paths are relative to PATH, or to its folder if it is a
# file. Says on standard error what it cannot list.
list_files() (
    local start=. fields='%D:%i %s:%T@:%C@:%i %m %p\0'
    local skip=(-name .git -o -name .hg -o -name .svn)
    [[ ! -e $2 || $2 -ef $1 ]] || skip+=(-o -samefile "$2")
    if [[ -d $1 ]]; then cd -- "$1"; else cd -- "${1%/*}/" && start=./${1##*/}; fi
    # shellcheck disable=SC2016 # the inner shell expands them
    {
        find "$start" -ignore_readdir_race \( "${skip[@]}" \) -prune \
            -o -type f -printf "file $fields" -o -type l \
            -exec bash -c 'find -L "$@" -name .git -prune -o -type f -printf "link $0"' \
            "$fields" {} + 2>&1 >&3 |
            sed '/File system loop detected/d; /Too many levels/d; s/^find: /cannot list /' >&2 ||
            true
    } 3>&1 | escape_paths | sort -t ' ' -k1,1 -k5 | run_awk list | tab_sort -k3
)

declare -A format_of kind_of trouble_with

# The kinds of input that a tool's formats give, and the exceptions by format.
declare -A kind_by_tool=([loopfilt]=loops [csvnorm]=results [flopsum]=dbcsr [svgtrace]=events)
declare -A kind_by_format=([loops]=loops [results]=results [counters]=dbcsr [events]=events
    [loops-summary]=other [results-summary]=other [counters-summary]=other [events-summary]=other
    [comparison]=other [timers]=other [trend]=other)
declare -A reader_of=([loops]=loopfilt [results]=csvnorm [dbcsr]=flopsum [events]=svgtrace)

# route PATH...: sets format_of and kind_of for each file that a tool recognises, and trouble_with
# for each that cannot even be opened. Keys are unescaped paths.
# shellcheck disable=SC2034 # the callers read them
route() {
    local left=("$@") rest tool found format path failed=
    for tool in loopfilt csvnorm flopsum svgtrace; do
        ((${#left[@]})) || return 0
        found=$(printf '%s\0' "${left[@]}" | each "$tool" --detect -- 2>/dev/null) || {
            (($? == 123)) || die "$tool --detect was stopped"
            failed=$tool
        }
        while IFS=$'\t' read -r format path; do
            [[ $path ]] || continue
            printf -v path %b "$path"
            format_of[$path]=$format
            kind_of[$path]=${kind_by_format[$format]:-${kind_by_tool[$tool]}}
        done <<<"$found"
        rest=()
        for path in "${left[@]}"; do [[ ${kind_of[$path]} ]] || rest+=("$path"); done
        left=("${rest[@]}")
    done
    [[ $failed ]] || return 0
    for path in "${left[@]}"; do
        found=$("$failed" --detect -- "$path" 2>&1) && continue
        found=${found#"$failed: "}
        trouble_with[$path]=${found%%$'\n'*}
    done
}

# tidy KIND PATH: prints the file's tidy table.
tidy() {
    if [[ $1 == other ]]; then
        gzip -cdf <"$2"
    else
        "${reader_of[$1]}" --format csv -- "$2"
    fi
}

# fragment STEM COMMAND...: writes the command's report as STEM.text, .markdown and .html, for
# an outline to include. Returns the command's status; its messages go to STEM.messages.
fragment() {
    local style format result=0
    for style in text markdown html; do
        [[ $style == text && $2 != flopsum ]] && format=table || format=$style
        "$2" --format "$format" "${@:3}" >"$1.$style" 2>"$1.messages" || result=$?
    done
    return "$result"
}

# render OUTLINE STYLE FILE: FILE appears whole or not at all. See page/html.awk.
render() {
    local renderer=page/plain
    [[ $2 != html ]] || renderer=page/html
    STYLE=$2 PIPELINES=$PIPELINES run_awk "$renderer" <"$1" >"$state/rendered.$$"
    mv -f -- "$state/rendered.$$" "$3"
}

# launch SCRIPT ARGUMENT...: runs it behind the user's LAUNCH command, which may drop the environment.
launch() {
    bash -c "$LAUNCH"' "$@"' launch "$(type -P env)" "PATH=$PATH" "FLOPKIT_BIN=$FLOPKIT_BIN" \
        "IN=$IN" "OUT=$OUT" "OLD=$OLD" "KBENCH=$KBENCH" bash "$@" </dev/null
}
