#!/usr/bin/env bash
# make profile: records RUN, or reads DATA, and writes OUT/samples.txt.gz and OUT/loops.csv.
users_environment=$(export -p)
# shellcheck source=pipelines/common.sh
source "${BASH_SOURCE[0]%/*}/../common.sh"
RUN=$FLOPKIT_RUN DATA=$FLOPKIT_DATA OUT=$FLOPKIT_OUT RATE=$FLOPKIT_RATE VECTOR_BITS=$FLOPKIT_VECTOR_BITS
unset DEBUGINFOD_URLS # or binutils would name the user's programs to a server

record() {
    local code=0
    rm -f -- "$1"
    (
        # shellcheck disable=SC2046 # names of variables
        options=(-N -e cpu-clock -F "$RATE" -o "$1" -- "$BASH" -c "$RUN") && unset $(compgen -e)
        eval "$users_environment"
        unset MAKEFLAGS MAKELEVEL MAKEOVERRIDES MFLAGS "${!FLOPKIT_@}"
        exec perf record "${options[@]}"
    ) || code=$?
    [[ -s $1 ]] || die "perf cannot record here. It needs kernel.perf_event_paranoid at 2 or less" \
        "(it is $(cat /proc/sys/kernel/perf_event_paranoid 2>&1)), and a container must allow perf_event_open"
    ((code == 0)) || die "the command failed with status $code. For what it did until then, give DATA=$1"
}

# count_samples NUMBER RECORDING
count_samples() {
    local events clock='((cpu|task)-clock)[^ ]*: sample_(freq|period)=([0-9]+)' period
    local cycles=$'(^|[\n/])((cpu-)?cycles)[^ ]*: sample_freq=([0-9]+)'
    events=$(perf evlist -F -i "$2") || die "perf cannot read $2"
    [[ $events =~ $clock || $events =~ $cycles ]] ||
        die "$2 does not sample time ($events): record it with -e cpu-clock, or cycles with -F"
    period=$((1000000000 / BASH_REMATCH[4]))
    [[ ${BASH_REMATCH[3]} != period ]] || period=${BASH_REMATCH[4]}
    [[ $events =~ $clock ]] && events=${BASH_REMATCH[1]} || events='(^|/)(cpu-)?cycles'
    perf script -i "$2" -G -F pid,tid,time,event,ip,sym --show-{mmap,task,lost}-events |
        modules=$work/modules awk -v run="$1" -v event="$events" -v period="${period}e-9" \
            -f "$PIPELINES/profile/samples.awk" || die "perf cannot read $2"
    perf buildid-list -i "$2" >>"$work/ids" 2>/dev/null || true
}

header_field() {
    sed -n "s/^# $1 : //p" "$work/header"
}

# The widest vector of this machine, if the recording is from it or from one like it.
vector_bits() {
    if [[ $(header_field hostname) != "$HOSTNAME" ]] &&
        ! grep -qxF $'model name\t: '"$(header_field cpudesc)" /proc/cpuinfo; then
        say "the recording is from another machine: its widest vector is taken from the code, unless you set VECTOR_BITS"
        echo 0
    elif grep -qw sve /proc/cpuinfo; then echo $((8 * $(</proc/sys/abi/sve_default_vector_length)))
    elif grep -qw avx512f /proc/cpuinfo; then echo 512
    elif grep -qw avx /proc/cpuinfo; then echo 256
    else echo 128; fi
}

# has_changed PATH MAPPED: perf reads build ids when the run ends, so for a rebuild during our own
# run, and for a file with no id, the time of the file must tell.
has_changed() {
    local recorded
    recorded=$(sed -E 's/^([0-9a-f]+) +(.*)/\2\t\1/' "$work/ids" | grep -F -- "$1"$'\t' | cut -f 2 | sort -u) || true
    [[ -r $1 && (! $recorded || $recorded == "$(perf buildid-list -i "$1" 2>/dev/null)"*) ]] || return 0
    [[ $RUN || ! $recorded ]] && [[ $1 -nt ${recordings[0]} || $RUN && $(stat -c %Y -- "$1") -gt $((booted + $2 + 1)) ]]
}

# Prints "MODULE,0xSTART-0xEND" for the functions in which some thread spent 0.1% of the run.
hot_functions() {
    { echo 'flopkit samples 1' && grep -v '^lost' "$work/samples" && cat -- "$@" /dev/null && echo end; } |
        loopfilt --format csv --columns module,addresses --where 'samples>=3' \
            --where "max_thread_time_s>=${busy}e-3" --sort -max_thread_time_s --top 300 | tail -n +2
}

# list_functions MODULE PATH: stripped code keeps these tables too, for unwinding the stack.
list_functions() {
    local offset address
    read -r _ _ offset _ address _ < <(objdump -p -- "$2" | grep -B 1 'flags ..x' | grep LOAD) || return 0
    printf 'code %s %x\n' "$1" $((address - offset))
    { objdump -Wf -- "$2" 2>/dev/null || true; } | sed -n 's/.* FDE .* pc=\(.*\)\.\./function \1 /p' | sort -u -k 2,2
}

# disassemble MODULE PATH: its hot functions, with each instruction's source lines beside it.
disassemble() {
    local syntax=no-aliases lines=addr2line
    [[ $machine == x86_64 ]] && syntax=intel || syntax=aliases
    # GNU's misses some of what clang has inlined.
    ! hash llvm-addr2line 2>/dev/null || lines=llvm-addr2line
    mkdir -- "$work/$1" && cd -- "$work/$1"
    # shellcheck disable=SC2016 # the inner shell expands them
    sed -n "s/^$1,0x\(.*\)-0x/\1 /p" ../hot | sort -u | xargs -r -n 2 -P "$(nproc)" sh -c '
        { echo "function $2 $3" && objdump -d -z --no-show-raw-insn -M "$1" --start-address="0x$2" \
            --stop-address="0x$3" -- "$0"; } >"$2"' "$2" "$syntax" || die "objdump cannot disassemble $2"
    head -n 1 "../functions.$1"
    cat -- * /dev/null | sed -En '/^function/p; s/\t/ /g; s/  +/ /g; s/^ ?([0-9a-f]+:) /\1\t/p' >code
    sed 's/^function //; s/[: ].*//' code | "$lines" -a -i -s -e "$2" 2>/dev/null |
        sed 's/ (discriminator.*//; s/.*\///' | tr '\n' '\t' | sed -E 's/\t?0x[0-9a-f]+\t/\n/g; $a\' | tail -n +2 |
        paste code - | sed -E 's/^(function[^\t]*).*/\1/; s/\t(\?\?:.|[^\t]*:\?)?(\t*)$//'
}

[[ $RUN && ! $DATA || $DATA && ! $RUN ]] || die "set RUN to a command, or else DATA to perf's recordings"
hash perf 2>/dev/null || die "cannot find perf: it is in the package linux-perf, linux-tools or perf"
hash objdump addr2line 2>/dev/null || die "cannot find objdump and addr2line: they are in the package binutils"
need_tools loopfilt
need_count RATE 999
[[ ! $VECTOR_BITS || $VECTOR_BITS =~ ^(128|256|512|1024|2048)$ ]] || die "VECTOR_BITS=$VECTOR_BITS: give 128, 256 or 512"
[[ $DATA/ != \~/* ]] || DATA=$HOME${DATA:1}
# shellcheck disable=SC2206 # several names or patterns
[[ -e $DATA ]] && recordings=("$DATA") || recordings=($DATA)
for file in "${recordings[@]:-$DATA}"; do [[ $RUN || -e $file ]] || die "DATA: there is no $file"; done
claim_out profile loops.csv samples.txt.gz
echo loops.csv >"$state/outputs" # reports and archives are to take the samples, and only them
take_turn
if [[ $RUN ]]; then
    recordings=("$state/perf.data") booted=$((EPOCHSECONDS - $(cut -d . -f 1 /proc/uptime)))
    record "${recordings[0]}"
fi

umask 077 # as perf does: the file holds the program's machine code
work=$state/work
rm -rf -- "$work" && mkdir -- "$work" && touch -- "$work"/{modules,ids}
for i in "${!recordings[@]}"; do count_samples $((i + 1)) "${recordings[i]}"; done >"$work/samples"
grep -q ^sample "$work/samples" || die "there are no samples: the program must compute for a tenth of a second or more"
busy=$(sed -n 's/^busy //p' "$work/samples" | sort -n | tail -n 1)
perf report --header-only -i "${recordings[0]}" >"$work/header"
machine=$(header_field arch)
[[ $machine == @(x86_64|aarch64) ]] || say "only x86_64 and aarch64 have loops, so this $machine run has functions alone"

paths=() mapped=()
while read -r module time path; do paths[module]=$path mapped[module]=$time; done <"$work/modules"
for module in $(hot_functions | cut -d , -f 1 | sort -u); do
    if [[ ${paths[module]} != /[^/]* || ${paths[module]} == /memfd:* || $machine != @(x86_64|aarch64) ]]; then
        continue
    elif has_changed "${paths[module]}" "${mapped[module]}"; then
        echo "changed $module" >>"$work/changed" && status=2
    else
        list_functions "$module" "${paths[module]}" >"$work/functions.$module" &
    fi
done
wait
hot_functions "$work"/functions.* >"$work/hot"
{
    echo 'flopkit samples 1'
    echo "machine $machine ${VECTOR_BITS:-$(vector_bits)}"
    for module in "${!paths[@]}"; do echo "module $module ${paths[module]##*/}"; done
    cat -- "$work"/change[d] "$work/samples"
    for file in "$work"/functions.*; do (disassemble "${file##*.}" "${paths[${file##*.}]}"); done
    echo end
} | gzip >"$work/samples.txt.gz"
mv -f -- "$work/samples.txt.gz" "$OUT/"
rm -rf -- "$work" "$OUT/loops.csv" ${RUN:+"${recordings[0]}"}
OUT=$(realpath --relative-base=. -- "$OUT")
loopfilt --format csv -o "$OUT/loops.csv" -- "$OUT/samples.txt.gz"
say "wrote $OUT/loops.csv. Next: loopfilt --min-cov 1 $OUT/loops.csv | flopsum"
exit "$status"
