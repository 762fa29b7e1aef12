#!/usr/bin/env bash
# sbatch report.sbatch RESULTS OUT
# Ranks the job's nodes, then spreads a report on RESULTS over them. Both land in OUT, which every
# node must see. Set FLOPKIT if you installed elsewhere than ~/.local.
#SBATCH --job-name=flopkit
#SBATCH --nodes=2
#SBATCH --exclusive
#SBATCH --time=00:20:00

report_mk=${FLOPKIT:-$HOME/.local}/share/flopkit/report.mk
status=0
make -f "$report_mk" sweep OUT="$2" || status=1
make -f "$report_mk" report IN="$1" OUT="$2" BATCHES=$((4 * SLURM_JOB_NUM_NODES)) \
    LAUNCH='srun --nodes=1 --ntasks=1 --exact' || status=1
exit "$status"
