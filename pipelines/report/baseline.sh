#!/usr/bin/env bash
# Compares with BASELINE: all benchmark results case by case, and every other input with the one of
# its name, or with the only one of its kind. Writes sections/baseline.*: the outline, the findings
# ("tone, id, name, text"), and a line for each error and regression.
# shellcheck source=pipelines/report/step.sh
source "${0%/*}/step.sh"

section=sections/baseline
shown=0

# compare ID NAME NEW OLD
compare() {
    local stem=$section.$1 result=0 tone=info anchor=-
    local command=(flopsum ${THRESHOLD:+"--threshold=$THRESHOLD"} --baseline "$4" "$3")
    "${command[@]}" --format html >"$stem.html" 2>"$stem.messages" || result=$?
    if ((result > 1)); then
        # Two sound profiles may still lack a common measure, which is no error.
        if [[ $1 == results ]]; then
            printf 'comparing %s: %s\n' "$2" "$(head -n 1 "$stem.messages")" >>"$section.errors"
        else
            printf 'info\t-\t%s\tNot compared: %s\n' "$2" "$(head -n 1 "$stem.messages")" >>"$section.skipped"
        fi
        return
    fi
    [[ ! $(<"$stem.html") =~ baseline:\ ([1-9][0-9]*\ )?slower ]] || tone=warn
    ((result == 0)) || tone=bad
    if ((shown < SHOW)) || [[ $tone != info && $shown -lt $((2 * SHOW)) ]]; then
        shown=$((shown + 1)) anchor=baseline-$1
        show "$@"
    fi
    printf '%s\t' "$tone" "$anchor" "$2" >>"$section.reports"
    echo "$stem.html" >>"$section.reports"
}

show() {
    local open=closed
    [[ $shown -gt 1 && $tone == info ]] || open=open
    printf 'open\t%s\t%s\t\t%s\n' "$anchor" "$2" "$open"
    fragment "$stem" "${command[@]}" || true
    "${command[@]}" --format csv >"$stem.csv" 2>/dev/null || true
    if svgtrace "$stem.csv" >"$stem.svg" 2>/dev/null; then
        printf 'chart\t%s\n' "$stem.svg"
    fi
    printf 'include\t%s\nclose\n' "$stem"
}

compare_results() {
    inputs_of results old-inputs | join_tables old >"$section.old"
    inputs_of results inputs | join_tables ../../tables >"$section.new"
    if [[ -s $section.old && -s $section.new ]]; then
        compare results 'benchmark results' "$section.new" "$section.old"
        cp -- "$section.results.csv" "$OUT/totals/comparison.csv" 2>/dev/null || true
    elif [[ -s $section.old ]]; then
        echo 'the baseline has benchmark results, and IN has none' >>"$section.errors"
    fi
    rm "$section".{old,new}
}

pairs() {
    awk -F '\t' -v OFS='\t' '
        $5 !~ /^(loops|dbcsr|events)$/ { next }
        FILENAME == "old-inputs" { old[$5, $1] = last_old[$5] = $1 OFS $4; olds[$5]++; next }
        { news[$5]++; kinds[++n] = $5; ids[n] = $1; paths[n] = $4 }
        END {
            for (i = 1; i <= n; i++)
                if ((kinds[i], ids[i]) in old)
                    print kinds[i], ids[i], paths[i], old[kinds[i], ids[i]]
                else if (olds[kinds[i]] == 1 && news[kinds[i]] == 1)
                    print kinds[i], ids[i], paths[i], last_old[kinds[i]]
                else if (olds[kinds[i]])
                    print kinds[i], ids[i], paths[i]
        }' old-inputs inputs
}

rm -f -- "$section".* "$OUT/totals/comparison.csv"
touch "$section".{outline,findings,errors,regressions,reports,skipped}
[[ $OLD ]] || exit 0
{
    printf 'section\tbaseline\tAgainst the baseline\n'
    compare_results
    while IFS=$'\t' read -r kind id path old_id old_path; do
        if [[ ! $old_id ]]; then
            printf 'info\t-\t%s\tNot compared: the baseline has no input of this path.\n' "$path" >>"$section.skipped"
            continue
        fi
        new=$OUT/tables/$id.csv old=old/$old_id.csv
        # Only the logs themselves hold CP2K's times.
        if [[ $kind == dbcsr && ! $OLD_IS_REPORT ]]; then
            printf -v new '%s/%b' "$IN" "$path"
            [[ -d $OLD ]] && printf -v old '%s/%b' "$OLD" "$old_path" || old=$OLD
        fi
        compare "$id" "$path" "$new" "$old"
    done < <(pairs)
} >"$section.outline"
[[ -s $section.reports || -s $section.errors ]] ||
    echo "nothing in the baseline can be compared with IN: $OLD" >>"$section.errors"
for tone in bad warn info; do sed -n "/^$tone/p" "$section.reports"; done |
    run_awk report/compared | cat - "$section.skipped" >"$section.findings"
awk -F '\t' '$1 == "bad" { print $3 ": " $4 }' "$section.findings" >"$section.regressions"
