#!/usr/bin/env bash
# make report: lists IN, deals its files into batches, and has make bring OUT up to date.
# shellcheck source=pipelines/common.sh
source "${0%/*}/../common.sh"

OUTPUTS=(index.html report.md report.txt tables charts summaries totals)

check_settings() {
    local name
    need_tools loopfilt csvnorm flopsum svgtrace
    need_folder IN 'the folder to report on'
    need_count BATCHES 8
    need_count SHOW 8
    need_threshold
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
    # An earlier report stands for its inputs by their tables, which bear their ids.
    OLD=$BASELINE OLD_IS_REPORT=
    [[ ! $OLD || ! -d $OLD/.flopkit/report ]] || OLD=$OLD/tables OLD_IS_REPORT=yes
    export IN OUT OLD OLD_IS_REPORT FLOPKIT_STEPS=$PIPELINES/report
}

# changed FILE: stores standard input in FILE, and succeeds if that differs from what it held.
changed() {
    local text
    text=$(cat)
    [[ ! -f $1 || $text != "$(<"$1")" ]] || return 1
    rm -f page.ok index.ok sections/*.ok
    printf '%s\n' "$text" >"$1.next"
}

outputs() {
    find "${OUTPUTS[@]/#/../../}" -type f -printf '%P %s %T@\n' 2>/dev/null | sort || true
}

# Other tools, scripts or folders make all earlier work stale, and other settings only the page.
forget_stale_work() {
    if { hash -t loopfilt csvnorm flopsum svgtrace | cut -f2 | tr '\n' '\0' |
        each stat -L -c '%s %y' -- && stat -c '%s %y' -- "$PIPELINES"/{*.*,report/*,page/*} &&
        printf '%q\n' "$IN" "$BATCHES"; } | changed tools; then
        rm -f batches/* sections/*
    fi
    printf '%q\n' "$OLD" "$THRESHOLD" "$TITLE" "$SHOW" "$(<unlisted)" | changed settings || true
    # The batches look for each of their files, and make what someone has deleted.
    if outputs | changed written; then rm -f batches/*.ok sections/*; fi
}

deal_batches() {
    local file
    {
        run_awk report/items <listing
        [[ ! $OLD ]] || SIDE=old run_awk report/items <old-listing
    } >items.next
    [[ ! -f items || $(<items) != "$(<items.next)" || ! -f index.ok ]] || return 0
    rm -f page.ok index.ok sections/*.ok
    touch items
    # Only what was written for an input that has gone is deleted.
    awk -F '\t' 'FILENAME == ARGV[1] { kept[$1 ~ /^old/, $2]; next } !(($1 ~ /^old/, $2) in kept) {
        if ($1 ~ /^old/) print "old/" $2 ".csv"
        else print "../../tables/" $2 ".csv\n../../charts/" $2 ".svg\n../../summaries/" $2 ".html"
    }' items.next items | tr '\n' '\0' | each rm -f --
    mv items.next items
    rm -f batches/*.next
    tab_sort -s -k1,1 items | awk -F '\t' '
        $1 != batch { close(file); batch = $1; file = "batches/" batch ".next" }
        { print substr($0, length($1) + 2) >file }'
    for file in batches/*.list; do [[ -f ${file%.list}.next ]] || rm -f "${file%list}"*; done
    for file in batches/*.next; do
        [[ -f ${file%next}list && $(<"$file") == "$(<"${file%next}list")" ]] && continue
        rm -f "${file%next}ok"
        mv "$file" "${file%next}list"
    done
}

run_steps() {
    local jobs=() cores
    if [[ " $MAKEFLAGS" != *' -j'* && $MAKEFLAGS != *--jobserver* ]]; then
        cores=$(nproc)
        jobs=("-j$((cores < 4 ? cores : 4))")
        [[ ! $LAUNCH ]] || jobs=("-j$BATCHES")
    fi
    "${FLOPKIT_MAKE:-make}" -s --no-print-directory "${jobs[@]}" \
        -f "$PIPELINES/report/steps.mk" || die 'the report is unfinished: run make report again'
    outputs >written
}

# The caller's variables stay out of these flags, where make would expand them.
MAKEFLAGS=${MAKEFLAGS%%-- *}
# Under make -n this script still runs, as any that calls make does.
flags=${MAKEFLAGS%% *}
[[ $flags == -* || $flags != *[nqt]* ]] || exit 0

check_settings
take_turn
[[ ! $LAUNCH ]] || export LAUNCH_FROM=$PWD
cd -- "$state"
mkdir -p batches sections old ../../{tables,charts,summaries,totals}
list_files "$IN" "$OLD" >listing 2>unlisted
[[ ! $OLD ]] || list_files "$OLD" "$IN" >old-listing 2>>unlisted
forget_stale_work
for file in {tools,settings,written}.next; do [[ ! -f $file ]] || mv "$file" "${file%.next}"; done
deal_batches
run_steps

complain_of_each 2 < <(cat errors sections/*.errors)
complain_of_each 1 <sections/baseline.regressions
printf '%s: %s\n' "$(<tally)" "$OUT/index.html"
exit "$status"
