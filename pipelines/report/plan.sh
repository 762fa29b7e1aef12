#!/usr/bin/env bash
# Once each input has its table: decides what to ask across the inputs, and writes plan.mk and the
# page's manifest (see flopsum's page.h). To add an answer to every report, add an `ask` below.
# shellcheck source=pipelines/report/jobs.sh
source "${0%/*}/jobs.sh"

shopt -s extglob

# By id. The baseline's ids start with +, and so do its kinds in `sound` and `counted`.
declare -A stat_of path_of file_of original_of asked sound counted unknown

line() {
    local IFS=$'\t'
    echo "$*"
}

list_inputs() {
    local id stat kind format path role name folder table
    while IFS=$'\t' read -r id stat kind format path; do
        [[ $kind != unknown ]] || unknown[$id]=$path
        [[ $id && $kind != part && ($id != +* || $kind != @(unknown|other)) ]] || continue
        role=input name=$path folder=$in table=tables/$id.csv
        [[ $id != +* ]] || role=old name="in the baseline: $path" folder=$old table=$S/old/$id.csv
        stat_of[$id]=$stat path_of[$id]=$path file_of[$id]=$table stat=${stat#*:}
        line "$id" $role "$kind" "${format#-}" "$name" "${stat%%:*}" '' \
            "$folder/$path" "$table" "charts/$id.svg" "summaries/$id.html" "$S/outlines/$id.outline" \
            "$S/blocks/$id.txt" "$S/views/$id.svg" "$S/in/$id.messages"
        [[ -f summaries/$id.html || $role == old && -f $table ]] || continue
        # Only the logs themselves hold CP2K's times.
        [[ $kind != dbcsr ]] || printf -v "file_of[$id]" './%b/%b' "$folder" "$path"
        [[ $role == input ]] || kind=+$kind
        sound[$kind]+=" $id"
    done <"$S/inputs"
}

forget() {
    rm -f {,"$S"/failed/}{totals/"$1".{csv,svg},"$S/answers/$1.outline"} "$S/asked/$1.messages"
}

# question ID ROLE KIND TITLE JOB: lists it on the page, and succeeds if it is new or has changed.
question() {
    asked[$1]=yes
    [[ ! $4 ]] || line "$1" "$2" "$3" '' "$4" '' '' '' "totals/$1".{csv,svg} '' "$S/answers/$1.outline" '' '' "$S/asked/$1.messages"
    local known=''
    [[ ! -e $S/asked/$1 ]] || known=yes
    store "$S/asked/$1" "$5" || return
    [[ ! $known ]] || forget "$1"
}

# ask ID ROLE KIND TITLE 'OPTIONS' IDS: has flopsum answer, from those inputs and baselines.
ask() {
    local id file title job="# $tools"$'\n'"set -- $5" stats=''
    for id in $6; do
        file=${file_of[$id]} stats+=" ${stat_of[$id]}"
        [[ $file != ./* ]] || quote file
        [[ $id == +* ]] && job+=" --baseline $file" || job+=" $file"
    done
    printf -v title %b "$4"
    quote title
    question "${@:1:4}" "$job"$'\n'"path=$title #$stats" || true
    [[ $2 == total ]] && plan+="totals += $1"$'\n' || plan+="answers += $1"$'\n'
}

# refuse ID ROLE TITLE REASON: a question that cannot be asked.
refuse() {
    ! question "$1" "$2" baseline "$3" "# $4" || echo "invalid,,,\"${4//\"/\"\"}\"" >"$S/asked/$1.messages"
}

# Sets `name` to what pairs an input with the baseline's: its path less .gz. Of an earlier report's
# input only the id is known, which is the path made safe and a checksum.
name_of() {
    name=${path_of[$1]}
    if [[ $OLD_IS_REPORT ]]; then
        [[ $1 == +* ]] && name=${name%.csv} || name=$1
        [[ $2 ]] || name=${name%-*}
    fi
    [[ $2 ]] || name=${name%.gz}
}

# compare_pairs KIND: each input with the baseline's of its path, or else with the only one.
compare_pairs() {
    local id name partner news olds
    local -A named paired
    read -r -a news <<<"${counted[$1]}"
    read -r -a olds <<<"${counted[+$1]}"
    for id in ${sound[+$1]}; do
        name_of "$id" exact && named[=$name]=$id
        name_of "$id" && named[/$name]+=" ${original_of[$id]:-$id}"
    done
    for id in ${sound[$1]}; do
        name_of "$id" exact && partner=${named[=$name]}
        name_of "$id" && [[ $partner || ${named[/$name]} == ' '*' '* ]] || partner=${named[/$name]# }
        ((${#news[@]} != 1 || ${#olds[@]} != 1)) || partner=${partner:-${olds[0]}}
        id=${original_of[$id]:-$id}
        [[ $partner && ! ${paired[$id]} ]] || continue
        paired[$id]=yes paired[${original_of[$partner]:-$partner}]=yes compared=yes
        ask "comparison-$id" pair baseline "${path_of[$id]}" "--threshold=$THRESHOLD" "$id $partner"
    done
    for id in "${news[@]}" "${olds[@]}"; do
        [[ $id == +* ]] && name=IN || name='the baseline'
        [[ ${paired[$id]} ]] || refuse "comparison-$id" pair "${path_of[$id]}" "$name has no input of this path"
    done
}

compare() {
    local kind id compared=
    if [[ ${counted[results]} && ${counted[+results]} ]]; then
        compared=yes
        ask comparison check baseline 'benchmark results' "--threshold=$THRESHOLD${MATCH:+ --match=$MATCH}" \
            "${counted[results]}${counted[+results]}"
    elif [[ ${counted[+results]} ]]; then
        refuse comparison check 'benchmark results' 'the baseline has benchmark results, and IN has none'
    elif [[ ${counted[results]} ]]; then
        refuse comparison pair 'benchmark results' 'the baseline has none'
    fi
    for kind in loops dbcsr events; do compare_pairs $kind; done
    for id in "${!unknown[@]}"; do
        [[ ${unknown[${id#+}]} || $OLD_IS_REPORT ]] ||
            refuse "comparison-$id" pair "${unknown[$id]}" "no tool knows the format of the baseline's file"
    done
    [[ $compared ]] || refuse baseline check BASELINE 'nothing in the baseline can be compared with IN'
}

ask_of_each_kind() {
    local -A nouns=([loops]=profiles [results]='benchmark logs' [dbcsr]='CP2K logs' [events]=traces)
    local kind column title options ids
    for kind in "${!nouns[@]}"; do
        read -r -a ids <<<"${counted[$kind]}"
        ((${#ids[@]})) || continue
        # Separate traces share no clock, so they have no busy time together.
        [[ $kind == events ]] && options=--columns=class,events,time_s,self_s || options=
        ((${#ids[@]} > 1)) && title="All ${#ids[@]} ${nouns[$kind]}" || title=
        ask "$kind" total "$kind" "$title" "$options" "${ids[*]}"
        [[ $kind == events ]] || for column in threads ranks nodes; do
            ask "scaling-$kind-$column" answer "$kind" "Scaling of the ${nouns[$kind]} with $column" "--scaling $column" "${ids[*]}"
        done
    done
}

# Traces whose names differ only in their digits, as rank0.json and rank1.json do, may be of one job.
ask_of_ranks() {
    local id name ids
    local -A jobs
    for id in ${counted[events]}; do
        name=${path_of[$id]##*/}
        jobs[/${path_of[$id]%"$name"}${name//+([0-9])/N}]+=" $id"
        printf -v "file_of[$id]" './%b/%b' "$in" "${path_of[$id]}"
    done
    for name in "${!jobs[@]}"; do
        read -r -a ids <<<"${jobs[$name]}"
        ((${#ids[@]} == 1)) || ask "ranks-${ids[0]}" answer events "The ranks of ${name#/}" '' "${ids[*]}"
    done
}

read -r tools <"$S/settings"
in=$(realpath -z --relative-to=. -- "$IN" | escape_paths)
old=$(realpath -z --relative-to=. -- "$OLD" | escape_paths)
list_inputs >"$S/listed"
copies=$(flopsum --page copies "$S/listed")
while read -r id original && [[ $id ]]; do
    original_of[$id]=$original
    line "$id" "$original" "${path_of[$original]}"
done <<<"$copies" >"$S/copies"
for kind in "${!sound[@]}"; do
    for id in ${sound[$kind]}; do [[ ${original_of[$id]} ]] || counted[$kind]+=" $id"; done
done
{
    with_awk 'FILENAME == ARGV[1] { name[$1] = $3; next } { $7 = name[$1] } 1' "$S/copies" "$S/listed"
    [[ ! $BASELINE ]] || compare
    ask_of_each_kind
    ask_of_ranks
    while IFS= read -r problem; do refuse "unlisted$((++count))" check listing "$problem"; done <"$S/unlisted"
} >"$S/manifest"
# 0.1.0 left no question behind its totals.
for file in "$S"/asked/* totals/{comparison,loops,results,dbcsr,events}; do
    [[ $file == *.messages || ${asked[${file##*/}]} || ! -e $file && ! -e $file.csv ]] || { forget "${file##*/}" && rm -f "$file"; }
done
printf %s "$plan" >"$S/plan.mk"
