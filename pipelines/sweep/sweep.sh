#!/usr/bin/env bash
# make sweep: runs kbench once on each node of a job, and ranks the nodes, slowest first.
# shellcheck source=pipelines/common.sh
source "${0%/*}/../common.sh"

# mark_failed FOLDER NODE: a results row that says so.
mark_failed() {
    printf '%s\n' node,function,time_us,status "$2,kbench,,failed" >"$1/$2.failed"
}

# What each node runs: sweep.sh node FOLDER
if [[ $1 == node ]]; then
    # A second task on the node would only disturb the first.
    [[ ${SLURM_LOCALID:-0} == 0 ]] || exit 0
    node=${SLURMD_NODENAME:-$HOSTNAME}
    node=${node//[^A-Za-z0-9._-]/_}
    read -r -a options <<<"${KBENCH:--f peak}"
    kbench "${options[@]}" --format csv --tag "node=$node" >"$2/$node.csv" || mark_failed "$2" "$node"
    exit 0
fi

need_tools kbench flopsum
need_comparison_settings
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
    [[ -f nodes/$node.csv ]] || mark_failed nodes "$node"
done
mapfile -t tables < <(find nodes -type f -size +0)
((${#tables[@]})) || die "no node wrote its results: every node must see $OUT"
cat nodes/*.csv /dev/null | awk 'NR == 1 { header = $0 } NR == 1 || $0 != header' >"$OUT/sweep.csv"
rank=(flopsum --nodes "--threshold=${THRESHOLD:-10}" "${tables[@]}")
"${rank[@]}" --title 'Nodes, slowest first' --format html -o "$OUT/sweep.html" || (($? == 1))
"${rank[@]}" --title 'Nodes, slowest first' | tee "$OUT/sweep.txt" || (($? == 1))
"${rank[@]}" --format csv -o "$OUT/nodes.csv" || status=$((status ? status : $?))
exit "$status"
