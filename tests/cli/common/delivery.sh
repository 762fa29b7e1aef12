# shellcheck shell=bash
# However a fixture's bytes arrive, the result is the same.
for tool in loopfilt csvnorm flopsum svgtrace; do
    mapfile -t known < <(find fixtures/ -type f -exec "$tool" --detect {} + | cut -f2 | sort)
    holds "((${#known[@]} > 0))"
    for file in "${known[@]}"; do
        "$tool" <"$file" >expected 2>/dev/null || continue
        holds "gzip <$file | $tool | cmp - expected"
        holds "dd if=$file bs=1 status=none | $tool | cmp - expected"
        holds "sed 's/\$/\r/' $file | $tool | cmp - expected"
        fails 2 'No space left' "$tool $file >/dev/full"
    done
done
holds 'gzip <fixtures/hipblas_syr2.txt | dd bs=1 status=none | csvnorm | grep -c syr2 | grep -x 20'

# Rows beyond a fault never come out with the next file, on any number of threads.
past_fault() {
    { echo "$1" && seq -f "$2" 300000; } >good.csv
    sed '160000s/,1$/,x/' good.csv >bad.csv
    shift 2
    OMP_NUM_THREADS=1 "$@" bad.csv good.csv 2>&1 | cksum >one
    OMP_NUM_THREADS=4 "$@" bad.csv good.csv 2>&1 | cksum | cat - one | uniq | wc -l
}
for command in 'function,coverage_pct f%g,1 loopfilt' 'function,coverage_pct f%g,1 loopfilt --cumulative 1e9' \
    'function,n,time_us f,%g,1 csvnorm' 'lane,name,start_ns,dur_ns a,b,%g,1 svgtrace --format csv'; do
    prints 1 "past_fault $command || true"
done
