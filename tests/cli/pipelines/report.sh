# shellcheck shell=bash disable=SC2016,SC2034
# shellcheck source=tests/pipelines/helpers.sh
source "$ROOT/tests/pipelines/helpers.sh"

findings() { sed -n '/^## Findings/,/^## [^F]/p' "${1:-out}/report.md"; }
written() { (cd "$1" && find ./* -type f -printf '%p %T@\n' | sort); }

mkdir in
gzip <fixtures/maqao_amg_loops.txt >in/profile
cp fixtures/hipblas_syr2.txt in/
idle_trace >in/trace
printf '%s\n' kind,m,n,k,backend,matmuls,stacks,flops,untuned \
    shape,23,23,23,acc,1000,1,24334000,0 shape,5,5,5,smm,100000,2,25000000,0 >in/counters
syr2_log 512:5 | sed '2s/, [0-9.]*,/, 9e9,/' >in/misprint.log
echo 'to do' >in/notes
ln -s . in/self && ln -s trace in/link && ln in/counters in/counters-again

shows '1 profile, 2 benchmark logs, 1 CP2K log or counter table, 1 trace, 1 unknown file' 'report IN=in OUT=out'
shows 'Flagged rows' findings
shows 'Hottest loops' findings
shows 'Possible gain' findings
shows 'In all: 6,460,129,280 flops' 'cat out/report.txt'
shows 'CPU fallbacks' findings
shows 'The idlest, copy, is busy 10.0%' findings
shows '* notes: unknown' 'cat out/report.txt'
shows 'average stack size' 'cat out/index.html'
same 'cd in && loopfilt profile' 'cat out/tables/profile-*.csv'
same 'csvnorm in/*.txt in/*.log | flopsum --format csv' 'cat out/totals/results.csv'
prints 5 'grep -l "</svg>" out/charts/*.svg | wc -l'

# Only what changed is made again, and the result is that of a fresh run.
same 'written out' 'report IN=in OUT=out >/dev/null && written out'
written out >before
touch -r in/misprint.log stamp && syr2_log 512:5 >in/misprint.log && touch -r stamp in/misprint.log
prints 3 'report -j3 IN=in OUT=out >/dev/null; written out | grep -vxFf before | grep -Ec "^./(tables|charts|summ)"'
holds '! findings | grep Flagged'
echo mine | tee out/tables/mine.csv >out/mine.txt
rm in/trace out/charts/profile-*
holds 'report IN=in OUT=out && rm out/tables/mine.csv out/mine.txt'
holds 'report -j1 IN=in OUT=fresh BATCHES=1 && diff -r -x .flopkit out fresh'
holds 'report IN=in OUT=launched LAUNCH="env -i '\''A=b c'\''" BATCHES=3 && diff -r -x .flopkit out launched'
fails 2 'LAUNCH failed' 'report IN=in OUT=unlaunched LAUNCH=false'
fails 2 'LAUNCH must wait' 'report IN=in OUT=unlaunched LAUNCH=true'

# Runs into one OUT take turns. The mark of a dead one is cleared, unless it is another host's.
holds 'report IN=in OUT=shared BATCHES=2 & report IN=in OUT=shared && wait $! && diff -r -x .flopkit out shared'
holds 'touch "out/.flopkit/report/running.$HOSTNAME.$$" && report IN=in OUT=out && ! ls out/.flopkit/report/running.*'
fails 2 'another make report is at work' 'touch shared/.flopkit/report/running.elsewhere.1 && report IN=in OUT=shared'

# A finding that no topic knows still leads the page.
sed -i 's/^<p class="finding">.*/<p class="finding">Newly worded.<\/p>/' launched/summaries/counters-*
shows $'Other findings\n\n- Newly worded. (counters)' 'cd launched/.flopkit/report && rm index.ok &&
    OUT=$PWD/../.. SHOW=8 FLOPKIT_STEPS=$ROOT/pipelines/report make -sf "$ROOT/pipelines/report/steps.mk" && findings ../..'

# Broken files stop nothing else, and fail every run until they go.
head -c 2000 in/profile >in/cut.gz
{ syr2_log 64:1 && echo 'syr2,f64_r,L,64,1,1,1,64,fast, 1, 1,'; } >in/typo.log
fails 2 'typo.log:3:' 'report IN=in OUT=out'
fails 2 'cut.gz' 'report IN=in OUT=out'
shows 'typo.log:3:' findings
shows 'Hottest loops' findings
rm in/cut.gz in/typo.log
holds 'report IN=in OUT=out && diff -r -x .flopkit out fresh'

# Baselines: a file, a folder, or an earlier report.
mkdir new && syr2_log 512:9 >new/sweep.log
fails 2 'slower than the baseline: syr2 f64_r n=512' 'report IN=new OUT=compared BASELINE=in/misprint.log'
shows 'Regressions' 'findings compared'
holds 'report IN=new OUT=compared BASELINE=in/misprint.log THRESHOLD=100'
shows '### profile' 'report IN=in OUT=compared BASELINE=out && sed -n "/^## Against/,/^## Prof/p" compared/report.md'
fails 2 'nothing in the baseline' 'report IN=new OUT=compared BASELINE=in/notes'
fails 2 'which this report rewrites' 'report IN=new OUT=compared BASELINE=compared/tables'
fails 2 'which this report rewrites' 'report IN=out/tables OUT=out'
fails 2 'give a percentage' 'report IN=new OUT=compared THRESHOLD=lots'
mkdir renamed && cp in/misprint.log renamed/ && cp in/profile renamed/a && cp in/profile renamed/b
shows 'the baseline has no input of this path. (a)' 'report IN=renamed OUT=compared BASELINE=in THRESHOLD=5% 2>&1; findings compared'
mkdir cp2k && cp fixtures/cp2k/invented_9.1_gpu.out cp2k/
shows "Where CP2K's time went" 'report IN=cp2k OUT=compared BASELINE=fixtures/cp2k/water_2023.out && findings compared'
shows $'Slower than the baseline\n\n- The wall time is 200 s' 'findings compared'

# A MAQAO experiment counts once, and a log beside its tables is not lost.
mkdir -p study/exp/shared/{run_0,lprof_npsu_run_0}
cp fixtures/maqao_amg_loops.txt study/exp/shared/run_0/expert_loops.csv
cp fixtures/maqao_amg_loops.txt study/exp/shared/lprof_npsu_run_0/lprof_loops.csv
echo 'x = 1' >study/exp/shared/run_0/config.lua
cp in/misprint.log study/exp/
shows '1 profile, 1 benchmark log:' 'report IN=study OUT=study/report'
shows '1 profile, 1 benchmark log:' 'report IN=study OUT=study'
prints 98 'cat study/tables/exp-???????????.csv | wc -l'

# Names are never code.
odd='-$(shell touch ran) `touch ran` #:'\'
mkdir -- "$odd"
for name in "${AWKWARD_NAMES[@]}"; do syr2_log 512:5 >"./$odd/$name"; done
shows '13 benchmark logs' 'report IN="$odd" OUT="$odd.out" BASELINE="./$odd/-rf" TITLE="$odd"'
prints '' 'find . -name ran'
shows '&lt;img src=x&gt;&amp;.log' 'cat "./$odd.out/index.html"'
holds '! grep -E "(^|[^\\])<img" "./$odd.out"/{index.html,report.md}'

mkdir site empty && echo mine >site/index.html
fails 2 'index.html was not written by make report' 'report IN=in OUT=site'
shows 'no files' 'report IN=empty OUT=nothing'
fails 2 'set IN to' report
fails 2 'set IN to' 'make -C "$ROOT" -o all report IN= OUT="$PWD/out" BIN="$BIN"'
holds 'report -n IN=in OUT=dry && [[ ! -e dry ]]'
