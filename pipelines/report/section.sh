#!/usr/bin/env bash
# section.sh KIND: merges the batches' summaries of one kind into OUT/totals, and outlines its part
# of the page in sections/KIND.outline.
# shellcheck source=pipelines/report/step.sh
source "${0%/*}/step.sh"

kind=$1
section=sections/$kind
TOTAL_ROWS=15
declare -A headings=([loops]=Profiles [results]=Benchmarks [dbcsr]='CP2K and DBCSR' [events]=Traces
    [other]='Other tables')
declare -A totals_state=([loops]=open [results]=open [dbcsr]=closed [events]=closed)

# overview FILE: the top of the merged summary. Profiles do not add up, so they are ranked.
overview() {
    local columns=source,run,loops,coverage_pct,time_s
    if [[ $kind == loops ]]; then
        columns+=$(printf ,app_speedup_%s no_scalar_int fp_vec full_vec balance)
        flopsum --total --sort -app_speedup_full_vec --top "$TOTAL_ROWS" --columns "$columns" \
            --format csv "$1" | sed '1s/app_speedup_//g' >"$section.ranking" &&
            fragment "$section.totals" csvnorm "$section.ranking"
    else
        fragment "$section.totals" flopsum --top "$TOTAL_ROWS" "$1"
    fi
}

totals() {
    local partials=(batches/new*."$kind".csv)
    if ((${#partials[@]} == 0)) ||
        ! flopsum --format csv "${partials[@]}" >"$section.csv" 2>"$section.errors"; then
        rm -f -- "$OUT/totals/$kind.csv"
        return
    fi
    : >"$section.errors"
    mv -f -- "$section.csv" "$OUT/totals/$kind.csv"
    ((count > 1)) || return 0
    printf 'open\t%s-totals\tAll %s together\t\t%s\n' "$kind" "$count" "${totals_state[$kind]}"
    [[ $kind != loops ]] ||
        printf 'text\tThe last columns are upper bounds on the speed-up of the whole program by each remedy.\n'
    overview "$OUT/totals/$kind.csv" || die "cannot show $OUT/totals/$kind.csv"
    printf 'include\t%s\nlinks\ttotals/%s.csv\tall rows (CSV)\nclose\n' "$section.totals" "$kind"
}

# detail ID PATH FORMAT OUTPUTS OPEN
detail() {
    local stem=$section.$1 input=$OUT/tables/$1.csv
    printf 'open\t%s\t%s\t%s\t%s\n' "$1" "$2" "$3" "$5"
    [[ $4 != *c* ]] || printf 'chart\t../../charts/%s.svg\tcharts/%s.svg\n' "$1" "$1"
    if [[ $4 == *s* ]]; then
        [[ $kind != dbcsr ]] || printf -v input '%s/%b' "$IN" "$2"
        # A log that has changed since its batch ran is shown by the next run.
        ! fragment "$stem" flopsum "$input" || printf 'include\t%s\n' "$stem"
    fi
    if [[ $3 == counters ]] && flopsum --format dbcsr "$input" >"$stem.block" 2>/dev/null; then
        printf 'verbatim\t%s\n' "$stem.block"
    fi
    printf 'links\ttables/%s.csv\ttable (CSV)\nclose\n' "$1"
}

outline() {
    local id path format outputs open shown=0
    printf 'section\t%s\t%s\n' "$kind" "${headings[$kind]}"
    totals
    while IFS=$'\t' read -r id _ _ path _ format outputs _; do
        ((shown++ < 3)) && open=open || open=closed
        detail "$id" "$path" "$format" "$outputs" "$open"
    done <<<"$details"
    ((shown == count)) ||
        printf 'text\tThe other %s are under Inputs, each with its summary, chart and table.\n' \
            "$((count - shown))"
}

inputs=$(KIND=$kind awk -F '\t' '$5 == ENVIRON["KIND"]' inputs)
details=$(awk -F '\t' 'FILENAME == "-" { line[$1] = $0; next } $1 in line { print line[$1] }' \
    - shown <<<"$inputs")
[[ ! -f $section.basis || $inputs$details != "$(<"$section.basis")" ]] || exit 0
rm -f "$section".*
if [[ $inputs ]]; then
    count=$(wc -l <<<"$inputs")
    outline >"$section.outline"
else
    rm -f -- "$OUT/totals/$kind.csv"
fi
printf '%s\n' "$inputs$details" >"$section.basis"
