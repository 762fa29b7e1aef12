#!/usr/bin/env bash
# batch.sh NAME: routes and converts the changed inputs of one batch, and sums its tables by kind.
# This is the work that LAUNCH sends away. It reads batches/NAME.list, and writes NAME.KIND.csv and
# NAME.done: "id, stat, role, path, kind, format, outputs, error|note, message", with - for none.
# shellcheck source=pipelines/report/step.sh
source "${0%/*}/step.sh"

if [[ $LAUNCH && $2 != launched ]]; then
    (cd -- "$LAUNCH_FROM" && launch "$0" "$1" launched) || die "LAUNCH failed on batch $1"
    # Writing in the folder also makes NFS look at it afresh.
    touch "batches/$1.returned" && rm "batches/$1.returned"
    [[ -f batches/$1.ok ]] || die "batch $1 is not done: LAUNCH must wait for its command, as srun does"
    exit
fi
# Inside a job, srun may start a copy for each task. One is enough.
[[ $2 != launched || ${SLURM_PROCID:-0} == 0 ]] || exit 0

batch=$state/batches/$1
tables=$OUT/tables
[[ $1 == new* ]] || tables=$state/old

# make_output LETTER FILE COMMAND...: adds LETTER to $outputs if the command succeeds. A tool's
# first message is kept. Trouble that is not the input's fault stops the batch.
make_output() {
    local result=0 said=
    "${@:3}" >"$2" 2>"$batch.messages" || result=$?
    IFS= read -r said <"$batch.messages" || true
    if ((result == 0)); then
        outputs+=$1
        [[ $message ]] || message=$said
        return
    fi
    rm -f -- "$2"
    [[ $result -le 2 && $said && $said != *': cannot write: '* ]] ||
        die "$path: ${said:-a tool was stopped, or OUT is full}"
    [[ ${said,,} != *'nothing to draw'* ]] || return 0
    level=error message=$said
}

# Makes the input's table, summary and chart.
convert() {
    local table=$tables/$id.csv
    make_output t "$table" tidy "$kind" "$path"
    [[ $outputs && $tables == "$OUT/tables" ]] || return 0
    # A CP2K log says more than its table of shapes.
    [[ $kind != dbcsr ]] || make_output s "$OUT/summaries/$id.html" flopsum --format html -- "$path"
    [[ $kind == dbcsr || $kind == other ]] ||
        make_output s "$OUT/summaries/$id.html" flopsum --format html "$table"
    make_output c "$OUT/charts/$id.svg" svgtrace "$table"
    if [[ $kind == other && $outputs != *c* ]]; then
        # It only looked like a summary, as prose around a table does.
        rm -- "$table"
        kind=unknown format='' outputs='' level=note message=''
    fi
}

# work_on ITEM: prints its line of NAME.done.
work_on() {
    local id role path kind format outputs='' level=note message
    IFS=$'\t' read -r id _ role path <<<"$1"
    printf -v path %b "$path"
    kind=${kind_of[$path]:-unknown} format=${format_of[$path]} message=${trouble_with[$path]}
    [[ $role != experiment ]] || kind=loops format=maqao-experiment
    [[ ! ${had_outputs[$id]} ]] ||
        rm -f -- "$tables/$id.csv" "$tables/../"{"summaries/$id.html","charts/$id.svg"}
    if [[ $message ]]; then
        level=error
    elif [[ $role == member && ($kind == unknown || $format == maqao*) ]]; then
        kind=part
    elif [[ $kind != unknown ]]; then
        convert
    fi
    [[ $level != error || $outputs ]] || kind=broken
    message=${message:--}
    printf '%s\t' "$1" "$kind" "${format:--}" "${outputs:--}" "$level"
    printf '%s\n' "${message//$'\t'/ }"
}

# Sets `fresh` to the items that have changed or lost an output, and prints the others' old lines.
keep_finished() {
    local line id stat role outputs level
    local -A finished
    [[ ! -f $batch.done ]] || while IFS= read -r line; do
        IFS=$'\t' read -r id stat role _ _ _ outputs level _ <<<"$line"
        had_outputs[$id]=yes
        [[ $level == error || ($outputs == *t* && ! -s $tables/$id.csv) ]] ||
            [[ $outputs == *s* && ! -s $OUT/summaries/$id.html ]] ||
            [[ $outputs == *c* && ! -s $OUT/charts/$id.svg ]] || finished[$id $stat $role]=$line
    done <"$batch.done"
    while IFS=$'\t' read -r id stat role path; do
        line=${finished[$id $stat $role]}
        if [[ $line ]]; then
            printf '%s\n' "$line"
        else
            fresh+=("$id"$'\t'"$stat"$'\t'"$role"$'\t'"$path")
            printf -v path %b "$path"
            [[ $role == experiment ]] || files+=("$path")
        fi
    done <"$batch.list"
}

sum_tables() {
    local kind inputs columns
    rm -f -- "$batch".*.csv
    for kind in loops results dbcsr events; do
        inputs=$(KIND=$kind awk -F '\t' '$5 == ENVIRON["KIND"] && $8 != "error"' "$batch.next-done" | sort)
        [[ $inputs ]] || continue
        # Separate traces share no clock, so they have no busy time together.
        [[ $kind == events ]] && columns=--columns=class,events,time_s || columns=
        join_tables "$tables" <<<"$inputs" |
            flopsum --format csv ${columns:+"$columns"} >"$batch.$kind.csv" 2>"$batch.messages" ||
            die "$(<"$batch.messages")"
    done
}

declare -A had_outputs
fresh=() files=()
if [[ $1 == new* ]]; then cd -- "$IN"; elif [[ -d $OLD ]]; then cd -- "$OLD"; else cd -- "${OLD%/*}/"; fi
keep_finished >"$batch.next-done"
route "${files[@]}"
for item in "${fresh[@]}"; do work_on "$item"; done >>"$batch.next-done"
[[ $1 != new* ]] || sum_tables
mv -- "$batch.next-done" "$batch.done"
: >"$batch.ok"
