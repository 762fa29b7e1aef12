# shellcheck shell=bash
# What the steps of a report start with. They run in $state.
# shellcheck source=pipelines/common.sh
source "${BASH_SOURCE[0]%/*}/../common.sh"

program=report
# Steps run side by side, so a waiting thread should not spin.
export OMP_WAIT_POLICY=${OMP_WAIT_POLICY:-passive}
state=$OUT/.flopkit/report
cd -- "$state"

# inputs_of KIND LIST: prints "id, path" for each input of that kind in inputs or old-inputs.
inputs_of() {
    KIND=$1 awk -F '\t' '$5 == ENVIRON["KIND"] { print $1 "\t" $4 }' "$2"
}

# join_tables FOLDER: prints the tables of the inputs on standard input, one after another.
join_tables() {
    sed 's/\t.*/.csv/' | tr '\n' '\0' | (cd -- "$1" && each cat --)
}
