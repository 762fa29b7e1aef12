# shellcheck shell=bash
# Past a limit, the refusal is clear and fits in 256 MB. A sanitizer cannot start under such a cap.
capped() { (ulimit -v "${CAP_KB:-262144}" && "$@"); }
can_cap() { (ulimit -v 262144 && flopsum --version); } &>/dev/null
can_cap || capped() { "$@"; }

# A gigabyte with no line end, alone and after a good start.
head -c 16000000 /dev/zero | tr '\0' 7 | gzip >piece.gz
for _ in {1..64}; do cat piece.gz; done >bomb.gz
after() { { printf '%b' "$1" | gzip; cat bomb.gz; } >late.gz && echo late.gz; }
for tool in loopfilt csvnorm flopsum svgtrace; do
    fails 2 'bomb.gz' "capped $tool bomb.gz"
done
limit='longer than the limit of 8 MiB'
fails 2 "late.gz:2: a line or record is $limit" "capped loopfilt $(after 'function,coverage_pct\n')"
fails 2 "$limit" "capped flopsum $(after 'lane,start_ns,end_ns\n"')"
fails 2 "$limit" "capped svgtrace $(after 'lane,start_ns,end_ns\n')"
fails 2 "$limit" "capped svgtrace $(after '[{"ph":"X","ts":1,"dur":1,"name":"')"
fails 2 "$limit" "capped csvnorm $(after 'N,hipblas-Gflops,hipblas-us\n')"
fails 2 "$limit" "capped flopsum $(after ' DBCSR| CPU Multiplication driver  BLAS\n CP2K| version string: CP2K version 9.1\n')"
fails 2 'limit' "capped loopfilt $(after '<html><title>MAQAO</title><table><tr><th>Loop id</th><th>Source Location</th><th>Coverage (%)</th></tr><tr><td>')"

fails 2 'stdin:2: more than the limit of 4096 columns' \
    "(echo function,coverage_pct; seq -s, 5000) | capped loopfilt"
for tool in loopfilt csvnorm flopsum svgtrace; do
    fails 2 'more than the limit of 4096 columns' "(seq -s, -f c%g 5000; seq -s, 5000) | capped $tool"
done
fails 2 'more than the limit of 100000 headers' "seq -f 'coverage_pct,c%g' 100001 | flopsum"

if can_cap; then
    many_groups() { seq -f 'a,n%.0f,1,2' 30000000 | cat <(echo lane,name,start_ns,end_ns) -; }
    fails 2 'out of memory' 'CAP_KB=100000 capped flopsum -o out.txt <(many_groups)'
    prints '' 'find . -name out.txt -o -name ".flopkit-*"'
fi
