#!/usr/bin/env bash
# make sweep: runs kbench once on each node of a job, and ranks the nodes, slowest first.
# shellcheck source=pipelines/common.sh
source "${0%/*}/../common.sh"

# What each node runs: sweep.sh node FOLDER
if [[ $1 == node ]]; then
    # A second task on the node would only disturb the first.
    [[ ${SLURM_LOCALID:-0} == 0 ]] || exit 0
    node=${SLURMD_NODENAME:-$HOSTNAME}
    node=${node//[^A-Za-z0-9._-]/_}
    read -r -a options <<<"${KBENCH:--f peak}"
    kbench "${options[@]}" --format csv --tag "node=$node" >"$2/$node.csv" || : >"$2/$node.failed"
    exit 0
fi

need_tools kbench csvnorm
need_threshold
if [[ ! $LAUNCH && $SLURM_JOB_ID ]]; then
    LAUNCH="srun --nodes=$SLURM_JOB_NUM_NODES --ntasks=$SLURM_JOB_NUM_NODES --ntasks-per-node=1"
    LAUNCH+=' --whole --cpu-bind=none'
    expected=$(scontrol show hostnames)
fi
claim_out sweep sweep.{html,txt,csv} nodes.csv
take_turn
rm -rf -- "$state/nodes"
mkdir -- "$state/nodes"
launch "$PIPELINES/sweep/sweep.sh" node "$state/nodes" || complain 2 'LAUNCH failed'

cd -- "$state"
for node in $expected; do
    [[ -f nodes/$node.csv ]] || touch -- "nodes/$node".{csv,failed}
done
tables=(nodes/*.csv)
((${#tables[@]})) || die "no node wrote its results: every node must see $OUT"
cat "${tables[@]}" | awk 'NR == 1 { header = $0 } NR == 1 || $0 != header' >"$OUT/sweep.csv"
printf '%s\n' "${tables[@]}" | THRESHOLD=${THRESHOLD:-10} run_awk sweep/rank >ranks
{
    echo node,verdict,speed_pct,worst_pct,worst_case
    tab_sort -k1,1n -k2 ranks | cut -f2
} >"$OUT/nodes.csv"
fragment ranking csvnorm "$OUT/nodes.csv"
tab_sort -k1,1n -k2 ranks | awk -F '\t' '$3 != "" { print $3 }' >faults
{
    printf 'title\tNodes, slowest first\nsection\tnodes\tRanking\n'
    if [[ -s faults ]]; then
        printf 'topic\tbad\tSuspect nodes\t%s\n' "$(wc -l <faults)"
        sed 's/^/finding\t/' faults
        echo end-topic
    fi
    printf 'include\tranking\n'
    printf 'text\tSpeeds are shares of the median node: the geometric mean over all cases, and the worst.\n'
} >outline
render outline html "$OUT/sweep.html"
render outline text "$OUT/sweep.txt"
cat -- "$OUT/sweep.txt"
complain_of_each 1 <faults
exit "$status"
