#!/usr/bin/env bash
# with-slurm.sh COMMAND...: runs the command beside a private Slurm with the nodes n1 and n2, both
# on this machine. It needs root. All runs in new namespaces whose only network is loopback, and
# the daemons end with them.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

if [[ $1 != --inside ]]; then
    hash munged slurmctld slurmd srun ip unshare ||
        { echo 'check-slurm needs the packages slurm-wlm, munge and iproute2' >&2 && exit 2; }
    home=$(mktemp -d)
    trap 'rm -rf "$home"' EXIT
    unshare --net --uts --pid --fork --mount-proc --kill-child "$0" --inside "$home" "$@"
    exit
fi
home=$2
shift 2
unset "${!SLURM_@}"
export SLURM_CONF=$home/slurm.conf

hostname localhost
ip link set lo up
# Slurm resolves names with AI_ADDRCONFIG, for which 127.0.0.1 alone is no address.
ip address add 127.0.0.2/8 dev lo

chmod 755 "$home"
mkdir "$home"/{state,n1,n2}
(umask 077 && head -c 128 /dev/urandom >"$home/munge.key")
cat >"$SLURM_CONF" <<END
ClusterName=flopkit
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/%n
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/%n.pid
SlurmctldLogFile=$home/slurmctld.log
SlurmdLogFile=$home/%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
JobCompType=jobcomp/filetxt
JobCompLoc=$home/jobs
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=17001 CPUs=4
NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=17002 CPUs=4
PartitionName=main Nodes=n1,n2 Default=YES State=UP
END

munged --key-file="$home/munge.key" --socket="$home/munge.socket" --pid-file="$home/munged.pid" \
    --log-file="$home/munged.log" --seed-file="$home/munged.seed"
slurmctld
slurmd -N n1
slurmd -N n2
for _ in {1..100}; do
    if [[ $(sinfo -h -t idle -o %D 2>/dev/null) == 2 ]]; then
        JOB_LOG=$home/jobs "$@"
        exit
    fi
    sleep 0.3
done
tail "$home"/*.log >&2
echo 'Slurm did not start' >&2
exit 2
