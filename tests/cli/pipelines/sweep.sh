# shellcheck shell=bash disable=SC2016
# shellcheck source=tests/pipelines/helpers.sh
source "$ROOT/tests/pipelines/helpers.sh"

shows ',same,100.0,100.0,syr2 f64_r' 'report sweep OUT=here KBENCH="-f syr2 -r f64_r -n 64 --samples 1 --threads 1" >/dev/null && cat here/nodes.csv'

# Ranking needs known speeds, so here each node's kbench prints the rates that its name gives.
mkdir bin && ln -s "$BIN"/flopsum bin/
cat >bin/kbench <<'END'
#!/usr/bin/env bash
IFS=- read -r _ flops bytes <<<"$SLURMD_NODENAME"
printf '%s\n' node,function,type,n,gflops,gbps,status "$SLURMD_NODENAME",{"syr2,f64_r,64,$flops,,ok","peak_read,,,,$bytes,ok"}
((flops))
END
cat >on <<'END'
#!/usr/bin/env bash
for node in $1; do SLURMD_NODENAME=$node "${@:2}"; done
END
chmod +x bin/kbench on
sweep() { FLOPKIT_BIN=$PWD/bin report sweep OUT=out LAUNCH="./on '$1'" "${@:2}"; }

holds 'sweep "a-100-50 b-98-50 c-101-49"'
fails 2 'b-100-32 is slow: 64% of the median node in peak_read' 'sweep "a-100-50 b-100-32 c-121-50"'
prints 'node,verdict,speed_pct,worst_pct,worst_case
b-100-32,slower,80.0,64.0,peak_read
a-100-50,same,100.0,100.0,peak_read
c-121-50,same,110.0,100.0,peak_read' 'cat out/nodes.csv'
holds 'sweep "a-100-50 b-100-32" THRESHOLD=40'
fails 2 'b-0-50 failed' 'sweep "a-100-50 b-0-50"'
fails 2 'a-0-1 failed' 'sweep "a-0-1"'
holds 'grep -q "a-0-1 failed" out/sweep.html && grep -q "a-0-1 failed" out/sweep.txt'

# A node that has lost cores runs other sizes on fewer threads, and is still held against the rest.
peaks() { printf '%s\n' node,function,n,threads,time_us,gflops "$@"; }
fails 1 'c is slow: 50% of the median node in peak_fma n=400 threads=4' \
    'peaks {a,b,c},peak_fma,100,1,5,10 {a,b},peak_fma,800,8,5,80 c,peak_fma,400,4,5,40 | flopsum --nodes'
fails 2 node 'flopsum --nodes <(csvnorm fixtures/hipblas_syr2.txt)'
