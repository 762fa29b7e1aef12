#!/usr/bin/env bash
# make history: draws the trend of every archived benchmark case, and judges the newest run.
# shellcheck source=pipelines/archive/store.sh
source "${0%/*}/store.sh"

MOST_TRENDS=2000 # in the chart, which puts those in trouble first

# Prints the lines of counted.awk, oldest first.
counted_entries() {
    local one other
    sightings >"$stage/sightings"
    run_awk archive/unsure "$stage/sightings" >"$stage/unsure"
    while read -r one other; do
        if continues "$one" "$other"; then
            continues "$other" "$one" || echo "$other"
        elif continues "$other" "$one"; then
            echo "$one"
        fi
    done <"$stage/unsure" >"$stage/outgrown"
    run_awk archive/counted "$stage/outgrown" "$stage/sightings" | tab_sort -k2,2 -k5,5 -k1,1
}

# Prints all results as one stream of tables, with the columns date and machine in front.
dated_results() {
    awk -F '\t' '$3 == "results" && $4 == "ok"' "$stage/entries" >"$stage/results"
    tables_of "$stage/results" | run_awk archive/dated "$stage/results" - ||
        die 'a table cannot be read: make verify names it'
}

check_age() {
    local now newest
    [[ $MAX_AGE ]] || return 0
    printf -v now '%(%s)T' -1
    # Profiles or traces that still arrive must not hide that the benchmarks have stopped.
    newest=$(awk -F '\t' '$4 == "ok" { date[$3 == "results"] = $2 }
        END { print date[1 in date] }' "$stage/entries")
    [[ $newest && ! $newest < $(iso_date "@$((now > max_age ? now - max_age : 0))") ]] ||
        echo "No new result within MAX_AGE=$MAX_AGE: ${newest:+the newest is of }${newest:-there is none}."
}

# The comparison would not see a log that has no rows, or that cannot be read.
check_broken() {
    awk -F '\t' '$3 != "results" && $3 != "-" { next }
        $4 == "ok" { newest = $2 }
        $4 == "broken" { faults[++count] = $5 " cannot be read: entries/" $1 "/about.tsv.gz says why." }
        $4 == "empty" { faults[++count] = $5 " holds no results." }
        $4 == "broken" || $4 == "empty" { dates[count] = $2 }
        END {
            for (i = 1; i <= count; i++)
                if (dates[i] >= newest)
                    print faults[i]
        }' "$stage/entries"
}

baseline_table() {
    local paths path
    need_path BASELINE
    [[ -e $BASELINE ]] || die "BASELINE=$BASELINE does not exist"
    [[ -d $BASELINE ]] || { csvnorm --format csv -- "$BASELINE" && return; } || exit 2
    [[ ! -d $BASELINE/.flopkit/report ]] || BASELINE+=/tables
    while IFS= read -r -d '' path; do paths+=("$BASELINE/$path"); done < <(
        list_files "$BASELINE" | cut -f3 | unescape_paths
    )
    route "${paths[@]}"
    for path in "${paths[@]}"; do
        [[ ! ${trouble_with[$path]} ]] || die "${trouble_with[$path]}"
        [[ ${kind_of[$path]} != results ]] || tidy results "$path"
    done
}

judge() {
    local command=(flopsum --history ${THRESHOLD:+"--threshold=$THRESHOLD"} "$stage/dated")
    if [[ $BASELINE ]]; then
        baseline_table >"$stage/baseline"
        [[ -s $stage/baseline ]] || die "BASELINE=$BASELINE holds no benchmark results"
        command+=(--baseline "$stage/baseline")
    fi
    fragment "$stage/verdict" "${command[@]}" || verdict=$?
    ((verdict < 2)) || die "$(head -n 1 "$stage/verdict.messages")"
    "${command[@]}" --format csv -o "$OUT/history.csv" 2>/dev/null || (($? == 1))
    svgtrace --top "$MOST_TRENDS" -o "$OUT/history.svg" "$OUT/history.csv" 2>"$stage/messages" || {
        rm -f -- "$OUT/history.svg"
        [[ $(<"$stage/messages") == *[Nn]'othing to draw'* ]] || die "$(<"$stage/messages")"
    }
}

write_outline() {
    local name=${ARCHIVE##*/}
    printf 'title\tHistory: %s\nsection\tverdict\tThe newest run\n' "${name//[[:cntrl:]]/?}"
    if [[ -s $stage/faults ]]; then
        printf 'topic\tbad\tMissing results\t%s\n' "$(wc -l <"$stage/faults")"
        sed 's/^/finding\t/' "$stage/faults"
        echo end-topic
    fi
    [[ -s $stage/dated ]] || return 0
    printf 'include\tverdict\n'
    [[ ! -f $OUT/history.svg ]] ||
        printf 'section\ttrends\tTrends\nchart\t../../../history.svg\thistory.svg\n'
    printf 'links\thistory.csv\tall trends (CSV)\n'
}

need_tools loopfilt csvnorm flopsum svgtrace
open_archive
need_threshold
[[ ! $MAX_AGE ]] || max_age=$(seconds_in MAX_AGE)
if [[ $OUT ]]; then
    need_path OUT
    [[ $OUT/ != "$ARCHIVE"/@(entries|runs|pruned|tmp)/* ]] ||
        die "OUT lies in one of the archive's own folders: choose another"
fi
claim_out history history.{html,txt,csv,svg}
make_stage "$state/stage."

load_records
counted_entries >"$stage/entries"
dated_results >"$stage/dated"
{ check_age && check_broken; } >"$stage/faults"
verdict=0
if [[ -s $stage/dated ]]; then
    judge
else
    rm -f -- "$OUT"/history.{csv,svg}
    [[ $MAX_AGE && ! $BASELINE ]] || complain 2 "$ARCHIVE holds no benchmark results"
fi
cd -- "$stage"
write_outline >outline
render outline html "$OUT/history.html"
render outline text "$OUT/history.txt"

complain_of_each 1 <faults
if ((verdict)); then
    cat verdict.text >&2
    complain 1 "the newest run is worse: see $OUT/history.html"
fi
exit "$status"
