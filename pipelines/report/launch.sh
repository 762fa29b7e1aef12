#!/usr/bin/env bash
# launch.sh -N: runs what make finds stale in batch N behind LAUNCH. The nodes need no make.
# shellcheck source=pipelines/report/jobs.sh
source "${0%/*}/jobs.sh"

commands=$(MAKEFLAGS='' rules -n batch BATCH="$1")
commands=${commands//$'\\\n'/}
[[ $commands ]] || exit 0
script=$OUT/$S/batch$1.sh
# Inside a job, srun may start a copy for each task. One is enough.
cat >"$script" <<END
[ "\${SLURM_PROCID:-0}" = 0 ] || exit 0
umask $(umask) && export LC_ALL=C OMP_WAIT_POLICY=passive && cd "\$OUT" || exit
${commands//$'\n'/$' || exit\n'} || exit
: >$S/batch$1.ok
END
(cd -- "$LAUNCH_FROM" && launch "$script") || die "LAUNCH failed on batch ${1#-}"
# Writing in a folder makes NFS look at it afresh.
for folder in tables charts summaries "$S"/{.,*/,failed/*/}; do : >"$folder/.$$" && echo "$folder/.$$"; done | xargs rm -f
rm "$S/batch$1.ok" 2>/dev/null || die "batch ${1#-} is not done: LAUNCH must wait for its command, as srun does"
rm "$script"
