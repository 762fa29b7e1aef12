#!/usr/bin/env bash
# make history: draws the trend of every archived benchmark case, and judges the newest run.
# shellcheck source=pipelines/archive/store.sh
source "${0%/*}/store.sh"

# log_file SUM IS_GZIP: prints a file of that entry for csvnorm, which gunzips once, and joins nothing.
log_file() {
    local parts
    find_parts "$1" || return
    if [[ $2 ]]; then
        with_parts "$1" gzip -cd >"$1.gz" && echo "$1.gz"
    elif ((${#parts[@]} > 1)); then
        with_parts "$1" cat >"$1.gz" && echo "$1.gz"
    else
        echo "entries/$1/raw.gz"
    fi
}

log_files() {
    local sum is_gzip
    while read -r sum is_gzip; do log_file "$sum" "$is_gzip" || return; done < <(cut -f 1,9 pieces | uniq)
}

# figures SUM:IS_GZIP
figures() {
    local file
    file=$(log_file "${1%:*}" "${1#*:}") && csvnorm --format csv --columns device,function,type,n,time_us "$file" | tail -n +2
} 2>/dev/null

# Prints "entry, rows" for each of strays.awk's logs that starts with rows that were stored before:
# those up to the place where the earlier version's last rows recur.
find_strays() {
    local new rows old gain
    local -A gain_of
    run_awk archive/strays lines | while read -r new rows old gain; do
        gain=${gain_of[$old]:-$gain}
        [[ ! ${gain_of[$new]} && $gain != 0 && $rows -gt $gain ]] || continue
        { figures "$old" >old.figures && figures "$new" >new.figures; } || continue
        gain=$(GAIN=$gain with_awk '
            BEGIN { gain = ENVIRON["GAIN"] + 0 }
            FILENAME == ARGV[1] { old[olds = FNR] = $0; next }
            { new[news = FNR] = $0 }
            END {
                for (end = news; end > gain || end == olds; end--) {
                    for (same = 0; same < end && same < olds && new[end - same] == old[olds - same]; same++);
                    if (same == end || same == olds || same > gain + 10) {
                        print news - end
                        exit
                    }
                }
            }' old.figures new.figures)
        [[ ! $gain ]] || { gain_of[$new]=$((gain ? gain : 1)) && printf '%s\t%s\n' "${new%:*}" $((rows - gain)); }
    done
}

date_logs() {
    each_line csvnorm --each --format csv <files 2>messages | run_awk archive/dated pieces - >dated
}

# csvnorm may have come to refuse a log that it read when it was stored. Format 1 kept the table of that
# day. Any other such log is left out, which fails the gate only in the newest run.
set_refused_logs_aside() {
    local file sum
    : >refused
    while read -r file; do
        sum=${file#entries/} sum=${sum:0:64}
        if csvnorm --format csv "$file" &>/dev/null || (($? != 2)); then
            echo "$file"
        elif ! with_parts "$sum" gzip -cd 2>/dev/null | has_checksum "$sum"; then
            die "entries/$sum is damaged, or closed to you: make verify tells which"
        elif csvnorm --format csv "entries/$sum/table.csv.gz" &>/dev/null; then
            echo "entries/$sum/table.csv.gz"
        else
            echo "$sum" >>refused
        fi
    done <files >readable
    mv readable files
    NEWEST=$(cut -f 6 pieces | sort | tail -n 1) with_awk '
        FILENAME == ARGV[1] { refused[$1]; next }
        !($1 in refused) { print; next }
        { print $8 " of " $6 " is left out: csvnorm now refuses it." >>($6 == ENVIRON["NEWEST"] ? "logs.faults" : "logs.notes") }
        ' refused pieces >readable
    mv readable pieces
}

# is_retired MACHINE DATE: a line of ACCEPT has that machine start afresh on a later day.
is_retired() {
    local day regex
    while read -r day regex || [[ $day ]]; do
        [[ $day != [0-9]* || ! ${day:0:10} > ${2:0:10} || ! $1 =~ ${regex%$'\r'} ]] || return 0
    done <"${ACCEPT:-/dev/null}"
    return 1
}

# Names the logs that spoil a machine's newest run.
log_faults() {
    local machine date fault
    with_awk '!$2 { print "=" tag($7, "machine"), $6, $8 ($3 ? " grew, but gained no results." : " holds no results that can be read.") }' counted |
        while IFS=$'\t' read -r machine date fault; do is_retired "${machine#=}" "$date" || echo "$fault"; done
}

baseline_table() {
    local paths path
    [[ -d $BASELINE ]] || { csvnorm --format csv -- "$BASELINE" && return; } || exit 2
    while IFS=$'\t' read -r _ _ path _; do printf -v path %b "$path" && paths+=("$BASELINE/$path"); done <listing
    route "${paths[@]}"
    for path in "${paths[@]}"; do
        [[ ${kind_of[$path]} != results && ! ${trouble_with[$path]} ]] || csvnorm --format csv -- "$path"
    done
}

# Writes the verdict as text, as an outline, and as OUT's table and chart. Sets `verdict`.
judge() {
    local table command=(flopsum --history ${THRESHOLD:+"--threshold=$THRESHOLD"} ${ACCEPT:+"--accept=$ACCEPT"}
        ${MATCH:+"--match=$MATCH"} ${MAX_AGE:+"--max-age=$MAX_AGE"} ${BASELINE:+--baseline=baseline} dated)
    [[ ! $BASELINE || -s baseline ]] || die "BASELINE=$BASELINE holds no benchmark results"
    "${command[@]}" --format text --outline verdict.outline >verdict.text 2>messages &
    "${command[@]}" --format csv -o "$OUT/history.csv" 2>table.messages && table=0 || table=$?
    ((table > 1)) || svgtrace --messages csv --responsive --title "$title" -o history.svg "$OUT/history.csv" 2>chart.messages ||
        grep -q '^empty,' chart.messages || die "cannot draw $OUT/history.csv"
    wait $! || verdict=$?
    ((verdict < 2 && table < 2)) || die "$(cat messages table.messages | sed -n 1p)"
    [[ ! $JUNIT ]] || "${command[@]}" --format junit -o "$OUT/history.xml" 2>/dev/null || (($? == 1))
}

# With no benchmarks to judge, MAX_AGE still tells that profiles or traces have stopped coming.
check_other_files() {
    local newest
    [[ $MAX_AGE && ! $BASELINE ]] || complain 2 "$ARCHIVE holds no benchmark results"
    newest=$(with_awk '$1 != "-" && $8 == "ok" && $2 > newest { newest = $2 } END { print newest }' lines)
    [[ ! $MAX_AGE || $newest > $(iso_date "@$((NOW - max_age))") ]] ||
        echo "Nothing new within MAX_AGE=$MAX_AGE: the newest result is of ${newest:-no date}." >>logs.faults
}

need_tools loopfilt csvnorm flopsum svgtrace
open_archive
need_comparison_settings
[[ $JUNIT == ?(yes|no) ]] || die "JUNIT=$JUNIT: give yes or no"
JUNIT=${JUNIT#no}
[[ ! $MAX_AGE ]] || max_age=$(seconds_in MAX_AGE)
for setting in ${OUT:+OUT} ${BASELINE:+BASELINE} ${ACCEPT:+ACCEPT}; do
    need_path "$setting"
    [[ $setting == OUT || -e ${!setting} ]] || die "$setting=${!setting} does not exist"
done
[[ $OUT/ != "$ARCHIVE"/@(entries|runs|receipts|pruned|tmp)/* ]] || die "OUT lies in one of the archive's own folders: choose another"
[[ ! -d $BASELINE/.flopkit/report ]] || BASELINE+=/tables
claim_out history history.{html,txt,csv,svg}
if [[ $JUNIT ]] && ! grep -qx history.xml "$state/outputs"; then
    [[ ! -e $OUT/history.xml ]] || die "$OUT/history.xml was not written by make history: move it, or choose another OUT"
    echo history.xml >>"$state/outputs"
fi
make_stage "$OUT/.flopkit"
title="History: ${ARCHIVE##*/}" verdict=0

cd -- "$stage"
ln -s -- "$entries" entries
load_lines
find_strays >strays
tab_sort -s -k15,15 -k2,2r lines | run_awk archive/runs strays - | tab_sort -k1,1 -k6,6 >counted
with_awk '$2' counted >pieces
log_faults | sort >logs.faults
if [[ $BASELINE ]]; then list_files "$BASELINE"; fi >listing
close_outputs counted listing
if [[ $BASELINE ]]; then baseline_table; fi >baseline
log_files >files || die 'a stored log is missing, or closed to you: make verify tells which'
date_logs || { set_refused_logs_aside; date_logs; } || die "the stored logs cannot be read. $(tail -n 1 messages)"
! grep -qx history.xml "$state/outputs" || rm -f -- "$OUT/history.xml"
if [[ -s dated ]]; then judge; else check_other_files && rm -f -- "$OUT/history.csv"; fi
if [[ -f history.svg ]]; then mv -f history.svg "$OUT"; else rm -f -- "$OUT/history.svg"; fi
cd -- "$OUT"
[[ -f history.csv ]] && table=history.csv || table=
for style in html:html text:txt; do
    flopsum --page join --title "$title" --link "all trends (CSV)=$table" --format "${style%:*}" \
        -o "history.${style#*:}" "$stage"/{logs.faults,verdict.outline,logs.notes} history.svg
done
open_outputs

complain_of_each 1 <"$stage/logs.faults"
if ((verdict)); then
    cat -- "$stage/verdict.text" >&2
    complain 1 "the newest run fails: see $OUT/history.html"
fi
exit "$status"
