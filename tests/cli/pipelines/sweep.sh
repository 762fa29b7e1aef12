# shellcheck shell=bash disable=SC2016
# shellcheck source=tests/pipelines/helpers.sh
source "$ROOT/tests/pipelines/helpers.sh"

shows ',same,100.0,100.0,syr2 f64_r' 'report sweep OUT=here KBENCH="-f syr2 -r f64_r -n 64 --samples 1 --threads 1" >/dev/null && cat here/nodes.csv'

# Ranking needs known speeds, so here each node's kbench prints the rates that its name gives.
mkdir bin && ln -s "$BIN"/{flopsum,csvnorm} bin/
cat >bin/kbench <<'END'
#!/usr/bin/env bash
IFS=- read -r _ flops bytes <<<"$SLURMD_NODENAME"
printf '%s\n' function,type,n,gflops,gbps,status "syr2,f64_r,64,$flops,1,ok" "peak_read,,,,$bytes,ok"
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
a-100-50,same,100.0,100.0,syr2 f64_r n=64
c-121-50,same,110.0,100.0,peak_read' 'cat out/nodes.csv'
holds 'sweep "a-100-50 b-100-32" THRESHOLD=40'
fails 2 'b-0-50 failed' 'sweep "a-100-50 b-0-50"'
