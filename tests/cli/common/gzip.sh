# shellcheck shell=bash
# Our own .gz: members that are written and read on all threads.
{ echo function,coverage_pct && seq -f 'f%g,0.0001' 200000; } >in.csv
loopfilt in.csv >plain.csv
for threads in 1 3; do
    OMP_NUM_THREADS=$threads loopfilt -o $threads.csv.gz in.csv
    holds "OMP_NUM_THREADS=$threads loopfilt 1.csv.gz | cmp - plain.csv"
done
holds 'cmp 1.csv.gz 3.csv.gz && zcat 3.csv.gz | cmp - plain.csv'
rows() { flopsum --total --format csv --columns loops "$@" | awk 'NR > 1 { n += $1 } END { print n }'; }
prints 200000 'dd if=1.csv.gz bs=1000 status=none | rows'
prints 600000 'gzip <plain.csv | cat 1.csv.gz - 1.csv.gz | csvnorm | grep -c ",f[0-9]"'

# A cut shows wherever it falls, also between two members.
member_end() {
    local at=0 i
    for ((i = 0; i < $1; i++)); do at=$((at + $(od -An -tu4 -j$((at + 16)) -N4 1.csv.gz))); done
    echo $at
}
for size in "$(member_end 1)" "$(member_end 9)" $(($(member_end 9) + 7)) $(($(member_end 9) + 500)) -30 -1; do
    fails 2 'the gzip stream is cut off' "head -c $size 1.csv.gz | rows"
done
cp 1.csv.gz bad.gz
printf xxxx | dd of=bad.gz bs=1 seek=$(($(member_end 9) + 500)) conv=notrunc status=none
fails 2 'the gzip stream is damaged' 'rows bad.gz'
