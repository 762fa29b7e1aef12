# shellcheck shell=bash
# quick ARGUMENT...: kbench with one call on one thread, since these tests time nothing.
quick() {
    OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive kbench --samples 1 -i 1 -j 0 "$@"
}

# cells COLUMNS ARGUMENT...: those columns of each row, all on one line.
cells() {
    quick --columns "$@" | tail -n +2 | paste -sd ' '
}
