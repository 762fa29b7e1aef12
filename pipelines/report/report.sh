#!/usr/bin/env bash
# make report: gives each file under IN an id, and has report.mk's rules bring OUT up to date.
# shellcheck source=pipelines/report/jobs.sh
source "${0%/*}/jobs.sh"

OUTPUTS=(index.html report.md report.txt tables charts summaries totals)

check_settings() {
    local name
    need_tools loopfilt csvnorm flopsum svgtrace
    need_folder IN 'the folder to report on'
    need_count BATCHES 8
    need_count SHOW 8
    need_comparison_settings
    if [[ $BASELINE ]]; then
        need_path BASELINE
        [[ -e $BASELINE ]] || die "BASELINE=$BASELINE does not exist"
    fi
    claim_out report "${OUTPUTS[@]}"
    for name in "${OUTPUTS[@]}" .flopkit; do
        [[ $IN/ != "$OUT/$name"/* && $BASELINE/ != "$OUT/$name"/* ]] ||
            die "IN or BASELINE lies in $OUT/$name, which this report rewrites: choose another OUT"
    done
    [[ ! $BASELINE -ef $OUT ]] || die 'BASELINE is OUT: keep the older report in another folder'
    # An earlier report stands for its inputs by their tables.
    [[ ! $BASELINE || ! -d $BASELINE/.flopkit/report ]] || BASELINE+=/tables OLD_IS_REPORT=yes
    [[ -d $BASELINE ]] && OLD=$BASELINE || OLD=${BASELINE%/*}/
    export IN OUT OLD OLD_IS_REPORT BASELINE PIPELINES LAUNCH_FROM=$PWD THRESHOLD=${THRESHOLD:-5} \
        TITLE=${TITLE:-Performance report: ${IN##*/}}
}

# Each file that was made for one input, whose id ends in 11 hex digits. Users may keep others here.
made_files() {
    local id='[A-Za-z0-9_.+-]*-[0-9a-f]{11}'
    find tables charts summaries "$S"/*/ -regextype egrep ! -path "$S/a*" -type f \
        -regex "tables/$id\.csv|charts/$id\.svg|summaries/$id\.html|$S/.*/$id(\.[a-z]+)?" "$@"
}

# An emptied job is done again: one that a kill cut short, and one whose failure may not recur.
empty_doubtful_jobs() {
    local jobs
    [[ ! -e $S/unfinished ]] || made_files -newer "$S/unfinished" -delete
    jobs=$(
        [[ ! -e $S/unfinished ]] || printf '%s\n' "$S"/asked/* "$S/settings"
        grep -ohE "$S/in/[A-Za-z0-9_.+-]+-[0-9a-f]{11}" "$S"/batch*.sh /dev/null || true
        grep -rlE --include='*.messages' '^(fatal|unreadable),' "$S"/{in,asked} | sed 's/\.messages$//' || true
    )
    rm -f "$S"/batch*.sh ${jobs:+"$S/plan.mk" "$S/surveyed"}
    xargs -r truncate -s 0 <<<"$jobs"
}

# survey FOLDER LISTING ID_PREFIX (+ for the baseline):
# adds "id, stat, kind, format, path" to `inputs` for each input.
# Those whose job is up to date also join `kept`; the tools are asked about the others.
survey() {
    local id stat role path name was kind format files=()
    (umask 077 && SIDE=$3 awk -F '\t' -v OFS='\t' -f "$PIPELINES/report/items.awk" <<<"$2" >"$S/items.tsv")
    while IFS=$'\t' read -r id stat role path; do
        if [[ -f $S/in/$id ]] && read -r _ was kind format <"$S/in/$id" && [[ $was == "$tools:$stat:$role" ]]; then
            inputs+=("$id"$'\t'"$stat"$'\t'"$kind"$'\t'"$format"$'\t'"$path") kept[$id]=yes
        else
            printf -v name %b "$path"
            [[ $role == experiment ]] || files+=("$name")
        fi
    done <"$S/items.tsv"
    format_of=() kind_of=() trouble_with=()
    cd -- "$1" && route "${files[@]}" && cd -- "$OUT"
    while IFS=$'\t' read -r id stat role path; do
        [[ ! ${kept[$id]} ]] || continue
        printf -v name %b "$path"
        kind=${kind_of[$name]:-unknown} format=${format_of[$name]:--}
        [[ ! ${trouble_with[$name]} ]] || kind=results # any reader will say why
        [[ $role != experiment ]] || kind=loops format=maqao-experiment
        [[ $role != member || ($kind != unknown && $format != maqao*) ]] || kind=part
        # An earlier report keeps the shapes of a CP2K log as a summary.
        [[ ! $3 || ! $OLD_IS_REPORT || $format != counters-summary ]] || kind=dbcsr
        inputs+=("$id"$'\t'"$stat"$'\t'"$kind"$'\t'"$format"$'\t'"$path")
        quote name
        fresh[$id]="# $tools:$stat:$role $kind $format"$'\n'"reader=${reader_of[$kind]} path=$name"
    done <"$S/items.tsv"
    rm "$S/items.tsv"
}

# The page shows nothing of an unknown file but its name, so a core dump of mode 600 closes nothing.
sources() {
    printf '%s\n' "${inputs[@]}" | sed -n 's/^[^\t]*\t\([^\t]*\)\tunknown\t.*/\1/p' |
        with_awk 'NF == 1 { unknown[$1] } NF > 1 && !($1 in unknown && $5 == "./" $3)' - <(echo "$listing")
    [[ ! $old_listing ]] || echo "$old_listing"
}

write_jobs() {
    local id file kind format turn=0
    local -A lists=([inputs.mk]='')
    if store "$S/inputs" "$(printf '%s\n' "${inputs[@]}" | tab_sort -k5 -k1,1)" || ((${#fresh[@]})); then
        rm -f "$S/plan.mk"
        made_files | while read -r file; do
            id=${file##*/}
            [[ ${kept[$id]}${kept[${id%.*}]} ]] || echo "$file"
        done | xargs -r rm -f
    fi
    for id in "${!fresh[@]}"; do echo "${fresh[$id]}" >"$S/in/$id"; done
    while IFS=$'\t' read -r id _ kind format _; do
        [[ $id && $kind != @(unknown|part) && $id:$kind != +*:other ]] || continue
        [[ $id != +* ]] || kind=old
        for file in inputs.mk ${LAUNCH:+"inputs-$((turn++ % BATCHES)).mk"}; do
            lists[$file]+="$kind += $id"$'\n'
            [[ $kind != dbcsr ]] || lists[$file]+="$format += $id"$'\n'
        done
    done <"$S/inputs"
    rm -f "$S"/inputs-*.mk
    for file in "${!lists[@]}"; do store "$S/$file" "${lists[$file]}" || true; done
}

run_rules() {
    local jobs=() launches=() cores result=0
    if [[ " $MAKEFLAGS" != *' -j'* && $MAKEFLAGS != *--jobserver* ]]; then
        cores=$(nproc)
        jobs=("-j$((cores < 4 ? cores : 4))") launches=("-j$BATCHES")
    fi
    # make deletes what it was writing when it is stopped, unless it is killed outright.
    : >"$S/unfinished" && touch -r "$S/unfinished" -d '-2 seconds' "$S/unfinished"
    trap : INT TERM
    { [[ ! $LAUNCH ]] || rules "${launches[@]}" launched; } && rules "${jobs[@]}" page || result=$?
    ((result == 137)) || rm "$S/unfinished"
    ((result == 0)) || die 'the report is unfinished: run make report again'
}

# The caller's variables stay out of these flags, where make would expand them.
MAKEFLAGS=${MAKEFLAGS%%-- *}
# Under make -n this script still runs, as any that calls make does.
flags=${MAKEFLAGS%% *}
[[ $flags == -* || $flags != *[nqt]* ]] || exit 0

check_settings
take_turn
cd -- "$OUT"
mkdir -p "$S"/{in,asked} tables charts summaries
[[ ! -e $S/inputs.mk ]] || empty_doubtful_jobs
# Other tools or rules make all earlier work stale.
tools=$({ hash -t loopfilt csvnorm flopsum svgtrace | cut -f2 && printf '%s\n' "$PIPELINES"/{report.mk,common.*,report/*}; } |
    xargs -d '\n' stat -L -c '%s %y' -- | cksum | tr ' ' :)
declare -A kept fresh
{
    listing=$(list_files "$IN" "$BASELINE")
    [[ ! $BASELINE ]] || old_listing=$(list_files "$BASELINE" "$IN")
} 2>"$S/unlisted"
surveyed=$(cksum <<<"$tools $listing $old_listing $OLD_IS_REPORT ${LAUNCH:+$BATCHES}")
if [[ -f $S/surveyed && $(<"$S/surveyed") == "$surveyed" ]]; then
    mapfile -t inputs <"$S/inputs"
    close_outputs <(sources)
else
    rm -f "$S/surveyed"
    survey "$IN" "$listing" ''
    [[ ! $BASELINE ]] || survey "$OLD" "$old_listing" +
    close_outputs <(sources)
    write_jobs
    echo "$surveyed" >"$S/surveyed"
fi
mkdir -p {,"$S"/failed/}{tables,charts,summaries,totals,"$S"/{old,answers}} "$S"/{outlines,blocks,views}
store "$S/settings" "$(printf '%q\n' "$tools" "$IN" "$OUT" "$BASELINE" "$THRESHOLD" "$MATCH" "$TITLE" "$SHOW" \
    "$(<"$S/unlisted")")" || true
run_rules
open_outputs

sed 's/^flopsum:/report:/' "$S/complaints" >&2
printf '%s: %s\n' "$(<"$S/tally")" "$OUT/index.html"
exit "$(<"$S/status")"
