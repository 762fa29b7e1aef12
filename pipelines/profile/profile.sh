#!/usr/bin/env bash
# make profile: records RUN, or reads DATA, and writes OUT/samples.txt.gz and OUT/loops.csv.
# shellcheck disable=SC2153,SC2317 # profile.mk sets FLOPKIT_*, and for_hot_modules calls functions
users_environment=$(export -p)
# shellcheck source=pipelines/common.sh
source "${BASH_SOURCE[0]%/*}/../common.sh"
RUN=$FLOPKIT_RUN DATA=$FLOPKIT_DATA OUT=$FLOPKIT_OUT RATE=$FLOPKIT_RATE VECTOR_BITS=$FLOPKIT_VECTOR_BITS
unset DEBUGINFOD_URLS # or binutils would name the user's programs to a server

record() {
    local code=0 options=(-N -e cpu-clock -F "$RATE" -o "$1" -- "$BASH" -c "$RUN")
    rm -f -- "$1"
    # shellcheck disable=SC2046 # names of variables
    (unset $(compgen -e) && eval "$users_environment" &&
        unset MAKEFLAGS MAKELEVEL MAKEOVERRIDES MFLAGS "${!FLOPKIT_@}" && exec perf record "${options[@]}") || code=$?
    [[ -s $1 ]] || die "perf cannot record here. It needs kernel.perf_event_paranoid at 2 or less" \
        "(it is $(cat /proc/sys/kernel/perf_event_paranoid 2>&1)), and a container must allow perf_event_open"
    ((code == 0)) || die "the command failed with status $code. For what it did until then, give DATA=$1"
}

# count_samples NUMBER RECORDING
count_samples() {
    local events event period
    events=$(perf evlist -F -i "$2") || die "perf cannot read $2"
    if [[ $events =~ ((cpu|task)-clock)[^\ ]*:\ sample_(freq|period)=([0-9]+) ]]; then
        event=^${BASH_REMATCH[1]}
    elif [[ $events =~ (^|[/[:space:]])(cpu-)?cycles[^\ ]*:\ sample_(freq)=([0-9]+) ]]; then
        event='(^|/)(cpu-)?cycles'
    else
        die "$2 does not sample time ($events): record it with -e cpu-clock, or cycles with -F"
    fi
    [[ ${BASH_REMATCH[3]} == period ]] && period=${BASH_REMATCH[4]} || period=$((10 ** 9 / BASH_REMATCH[4]))
    perf buildid-list -i "$2" >>"$work/ids" 2>/dev/null &
    perf script -i "$2" -G -F pid,tid,time,event,ip,sym --show-{mmap,task,lost}-events |
        modules=$work/modules awk -v run="$1" -v event="$event" -v period="${period}e-9" \
            -f "$PIPELINES/profile/samples.awk" || die "perf cannot read $2"
}

# The widest vector of this machine, if the recording is from it or from one like it.
vector_bits() {
    if [[ ${header[hostname]} != "$HOSTNAME" ]] && ! grep -qxF $'model name\t: '"${header[cpudesc]}" /proc/cpuinfo; then
        say "the recording is from another machine: set VECTOR_BITS, or its widest vector is taken from the code"
        echo 0
    elif grep -qw sve /proc/cpuinfo; then echo $((8 * $(</proc/sys/abi/sve_default_vector_length)))
    elif grep -qw avx512f /proc/cpuinfo; then echo 512
    elif grep -qw avx /proc/cpuinfo; then echo 256
    else echo 128; fi
}

# has_changed PATH INODE: perf reads build ids only when the run ends, and some files have none.
has_changed() {
    local id file recorded=
    [[ -r $1 && ! ($1 -nt $state/outputs && $2 == +([0-9]) && $(stat -L -c %i -- "$1") != "$2") ]] || return 0
    while read -r id file; do
        [[ $file == "$1" ]] || continue
        [[ $id == "${recorded:=$(perf buildid-list -i "$1" 2>/dev/null || echo none)}"* ]] || return 0
    done <"$work/ids"
    [[ ! $recorded && $1 -nt ${recordings[0]} ]]
}

# Prints "MODULE,0xSTART-0xEND" for the functions in which some thread spent 0.1% of the run.
hot_functions() {
    { echo 'flopkit samples 1' && cat -- "$work"/{samples,*.functions} && echo end; } |
        loopfilt --format csv --columns module,addresses --where 'samples>=3' \
            --where "max_thread_time_s>=${busy}e-3" --sort -max_thread_time_s --top 300 2>"$work/messages" |
        tail -n +2 || die "$(<"$work/messages")"
}

# list_functions MODULE: from the tables for unwinding the stack, which stripped code keeps too.
list_functions() {
    local path=${paths[$1]} offset address
    [[ $path == /[^/]* && $path != /memfd:* && ${syntax[${header[arch]}]} ]] || return 0
    ! has_changed "$path" "${inodes[$1]}" || { echo "changed $1" && return; }
    read -r _ _ offset _ address _ < <(objdump -p -- "$path" | grep -B 1 'flags ..x' | grep LOAD) || return 0
    printf 'code %s %x\n' "$1" $((address - offset))
    objdump -Wf -- "$path" 2>/dev/null | grep -o ' pc=.*' | sed 's/ pc=/function /; s/\.\./ /' | sort -u -k 2,2 || true
}

# disassemble MODULE: its hot functions, with each instruction's source lines beside it.
disassemble() {
    local path=${paths[$1]} code=$work/$1.code addr2line=addr2line
    head -n 1 "$work/$1.functions"
    # shellcheck disable=SC2016 # the inner shell expands them
    sed -n "s/^$1,0x\(.*\)-0x/\1 /p" "$work/hot" | sort -u | xargs -r -n 2 -P "$(nproc)" sh -c '
        { echo "function $3 $4" && objdump -d -z --no-show-raw-insn -M "$2" --start-address="0x$3" \
            --stop-address="0x$4" -- "$1"; } >"$0.$3"' "$code" "$path" "${syntax[${header[arch]}]}" ||
        die "objdump cannot disassemble $path"
    grep -hE $'^(function | *[0-9a-f]+:\t)' -- "$code".* /dev/null | tr -s '\t ' ' ' >"$code" || return 0
    # GNU's misses some of what clang has inlined, and LLVM's is slow to start.
    ! hash llvm-addr2line 2>/dev/null || [[ $(objdump -h -- "$path") != *.debug_info* ]] || addr2line=llvm-addr2line
    sed 's/^function//; s/^ //' "$code" | tr : ' ' | cut -d ' ' -f 1 | "$addr2line" -a -i -e "$path" 2>/dev/null |
        sed 's/^0x[0-9a-f]*$/\r/; s/ (discriminator .*//; s,.*/,,' | tr '\n\r' '\t\n' | tail -n +2 |
        paste -d '' "$code" - || die "$addr2line cannot read $path"
}

# for_hot_modules FUNCTION SUFFIX: runs it for all at once, each into a file.
for_hot_modules() {
    local module job jobs=()
    for module in "${hot[@]}"; do "$1" "$module" >"$work/$module.$2" & jobs+=($!); done
    for job in "${jobs[@]}"; do wait "$job" || exit 2; done
}

declare -A header syntax=([x86_64]=intel [aarch64]=aliases)
[[ $RUN && ! $DATA || $DATA && ! $RUN ]] || die "set RUN to a command, or else DATA to perf's recordings"
hash perf 2>/dev/null || die "cannot find perf: it is in the package linux-perf, linux-tools or perf"
hash objdump addr2line 2>/dev/null || die "cannot find objdump and addr2line: they are in the package binutils"
need_tools loopfilt
need_count RATE 999
[[ ${VECTOR_BITS:-128} == @(128|256|512|1024|2048) ]] || die "VECTOR_BITS=$VECTOR_BITS: give 128, 256 or 512"
[[ $DATA/ != \~/* ]] || DATA=$HOME${DATA:1}
# shellcheck disable=SC2206 # several names or patterns
[[ -e $DATA ]] && recordings=("$DATA") || recordings=($DATA)
for file in "${recordings[@]:-$DATA}"; do [[ $RUN || -e $file ]] || die "DATA: there is no $file"; done
claim_out profile loops.csv samples.txt.gz
take_turn
echo loops.csv >"$state/outputs" # reports and archives are to take the samples, and only them
[[ ! $RUN ]] || { recordings=("$state/perf.data") && record "${recordings[0]}"; }

umask 077 # as perf does: the file holds the program's machine code
work=$state/work
rm -rf -- "$work" && mkdir -- "$work" && touch -- "$work"/{modules,ids}
for i in "${!recordings[@]}"; do count_samples $((i + 1)) "${recordings[i]}"; done >"$work/samples"
grep -q ^sample "$work/samples" || die "there are no samples: the program must compute for longer"
busy=$(sed -n 's/^busy //p' "$work/samples" | sort -n | tail -n 1)
while read -r _ key _ value; do header[${key:-none}]=$value; done < <(perf report --header-only -i "${recordings[0]}")
[[ ${syntax[${header[arch]:=unknown}]} ]] || say "loops are found on x86_64 and aarch64, so this ${header[arch]} run has only functions"
while read -r module inode path; do paths[module]=$path inodes[module]=$inode; done <"$work/modules"
wait
mapfile -t hot < <(hot_functions | cut -d , -f 1 | sort -un)
for_hot_modules list_functions functions
hot_functions >"$work/hot"
for_hot_modules disassemble listing
{
    printf 'flopkit samples 1\nmachine %s %s\n' "${header[arch]}" "${VECTOR_BITS:-$(vector_bits)}"
    for module in "${!paths[@]}"; do echo "module $module ${paths[module]##*/}"; done
    cat -- "$work"/{samples,*.listing} && echo end
} | gzip -3 >"$work/samples.txt.gz"
! grep -q ^changed -- "$work"/*.functions /dev/null || status=2
mv -f -- "$work/samples.txt.gz" "$OUT/"
rm -rf -- "$work" "$OUT/loops.csv" ${RUN:+"${recordings[0]}"}
OUT=$(realpath --relative-base=. -- "$OUT")
loopfilt --format csv -o "$OUT/loops.csv" -- "$OUT/samples.txt.gz"
say "wrote $OUT/loops.csv. Next: loopfilt --min-cov 1 $(printf %q "$OUT")/loops.csv | flopsum"
exit "$status"
