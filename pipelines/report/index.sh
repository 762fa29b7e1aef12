#!/usr/bin/env bash
# Joins the batches' lists, gathers the findings, and picks the inputs that the page shows in full.
# shellcheck source=pipelines/report/step.sh
source "${0%/*}/step.sh"

tab_sort -k4,4 /dev/null batches/new*.done >inputs
tab_sort -k4,4 /dev/null batches/old*.done >old-inputs
{
    cat unlisted
    awk -F '\t' '$8 == "error" {
        print (FILENAME == "inputs" ? "" : "in the baseline: ") (index($9, $4) ? "" : $4 ": ") $9
    }' inputs old-inputs
} >errors

# Within a topic, each input has its say before any has a second.
run_awk report/findings "$PIPELINES/report/topics.tsv" inputs | tab_sort -s -k1,1n -k2,2gr |
    awk -F '\t' -v OFS='\t' '!($3 in order) { order[$3] = NR } { $1 = order[$3]; $2 = ++turn[$3, $5] } 1' |
    tab_sort -s -k1,1n -k2,2n >findings

# Of each kind: the newest input, those behind the leading findings, and then the others by age.
{
    awk -F '\t' '++rank[$1] <= 3 { print rank[$1] "\t" $4 "\t" $5 }' findings
    awk -F '\t' '$7 != "-" { split($2, stat, ":"); print stat[2] "\t" $5 "\t" $1 }' inputs |
        tab_sort -s -k1,1nr | awk -F '\t' -v OFS='\t' '{ $1 = seen[$2]++ ? 4 : 0 } 1'
} | tab_sort -s -k1,1n |
    awk -F '\t' '!seen[$3]++ && ++count[$2] <= ENVIRON["SHOW"] + 0 { print $3 }' >shown
