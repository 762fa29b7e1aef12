# shellcheck shell=bash disable=SC2016
# make check-slurm: runs inside with-slurm.sh.
# shellcheck source=tests/pipelines/helpers.sh
source "$ROOT/tests/pipelines/helpers.sh"
export KBENCH='-f syr2 -r f64_r -n 256' OMP_NUM_THREADS=1
# The two nodes share their cores, so their speeds mean nothing.
export THRESHOLD=100

mixed_folder in 60
syr2_log 512:5 >"in/it's \$odd.log"
holds 'report IN=in OUT=local'
holds 'report IN=in OUT=sent LAUNCH="srun -n1 -J batch" BATCHES=4 && diff -r -x .flopkit local sent'
prints 4 'sleep 1; grep -c "Name=batch .*JobState=COMPLETED" "$JOB_LOG"'
holds 'salloc -N2 -n4 make -f "$ROOT/pipelines/report.mk" IN=in OUT=tasks LAUNCH=srun BATCHES=2 &&
    diff -r -x .flopkit local tasks'
fails 2 'LAUNCH failed' 'report IN=in OUT=refused LAUNCH="srun -p absent"'

prints 'n1 n2' 'report sweep OUT=ranks LAUNCH="srun -N2" >/dev/null && sed "1d; s/,.*//" ranks/nodes.csv | sort | xargs'
fails 2 'n2 failed' 'report sweep OUT=ranks LAUNCH="srun -N2" KBENCH="-f absent"'

# The example, as installed.
unset FLOPKIT_BIN
holds 'make -C "$ROOT" install PREFIX="$PWD/prefix"'
holds 'FLOPKIT=$PWD/prefix sbatch --wait prefix/share/flopkit/examples/report.sbatch in job || ! cat slurm-*.out'
holds 'diff -r -x .flopkit -x "sweep.*" -x nodes.csv local job'
prints 'n1,same n2,same' 'sed 1d job/nodes.csv | cut -d, -f1,2 | sort | xargs'
