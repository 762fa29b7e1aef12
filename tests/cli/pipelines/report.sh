# shellcheck shell=bash disable=SC2016,SC2034
# shellcheck source=tests/pipelines/helpers.sh
source "$ROOT/tests/pipelines/helpers.sh"

findings() { sed -n '/^## Findings/,/^## [^F]/p' "${1:-out}/report.md"; }
page_findings() { sed -n '/<section id="findings">/,/<\/section>/p' out/index.html; }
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
shows 'Flagged: 1 row' 'page_findings'
shows 'hypre_ParCSRRelaxThreads' page_findings
shows 'In all: 6,460,129,280 flops' 'cat out/report.txt'
shows 'CPU fallbacks' findings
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
holds '! page_findings | grep flagged'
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

# What a killed run was writing is made again, and so is what a failed launch was.
holds 'touch -d "-1 min" out/.flopkit/report/unfinished && truncate -s 40 out/tables/profile-* &&
    report IN=in OUT=out && diff -r -x .flopkit out fresh'
holds 'report IN=in OUT=unlaunched && diff -r -x .flopkit out unlaunched'

# The same measurements count once. Two runs of CP2K with one table of shapes are two runs.
mkdir copies && syr2_log 512:5 1024:21 >copies/b.log && gzip -k copies/b.log && csvnorm copies/b.log >copies/a.csv
syr2_log 512:5 1024:22 >copies/c.log && csvnorm --tag commit=f00 copies/c.log >copies/c.csv
cp fixtures/cp2k/water_2023.out copies/one.out && gzip <copies/one.out >copies/same.out
sed 's/0\.111/0.222/g' copies/one.out >copies/two.out
shows '5 benchmark logs, 3 CP2K logs or counter tables, 4 copies counted once' 'report IN=copies OUT=once'
prints $'rows\n4' 'flopsum --total --format csv --columns rows once/totals/results.csv'
shows 'The same measurements as b.log, so they count once. (a.csv)' 'findings once'
same 'flopsum --format csv copies/{one,two}.out' 'cat once/totals/dbcsr.csv'

# Logs that name no routine are of different cases, even with equal figures.
unnamed() { printf 'uplo,N,alpha,incx,incy,lda,hipblas-us,\nL,64,1,1,1,64,%s,\n' "$1"; }
mkdir equal apart && unnamed 5 | tee equal/{a,b}.log >apart/a.log && unnamed 50 >apart/b.log && gzip -k apart/a.log
fails 2 'Error 1' 'report IN=apart BASELINE=equal OUT=unnamed'
shows '1 copy counted once' 'cat unnamed/report.txt'

# Broken files stop nothing else, and fail every run until they go.
head -c 2000 in/profile >in/cut.gz
{ syr2_log 64:1 && echo 'syr2,f64_r,L,64,1,1,1,64,fast, 1, 1,'; } >in/typo.log
fails 2 'typo.log:3:' 'report IN=in OUT=out'
fails 2 'cut.gz' 'report IN=in OUT=out'
shows 'typo.log:3:' findings
shows 'hypre_ParCSRRelaxThreads' page_findings
rm in/cut.gz in/typo.log
holds 'report IN=in OUT=out && diff -r -x .flopkit out fresh'

# Baselines: a file, a folder, or an earlier report.
mkdir new && syr2_log 512:9 >new/sweep.log
fails 2 'slower than the baseline: syr2 f64_r n=512' 'report IN=new OUT=compared BASELINE=in/misprint.log'
shows 'syr2 f64_r n=512' 'findings compared'
holds 'report IN=new OUT=compared BASELINE=in/misprint.log THRESHOLD=100'
shows '### profile' 'report IN=in OUT=compared BASELINE=out && sed -n "/^## Against/,/^## Prof/p" compared/report.md'
fails 2 'nothing in the baseline' 'report IN=new OUT=compared BASELINE=in/notes'
fails 2 'which this report rewrites' 'report IN=new OUT=compared BASELINE=compared/tables'
fails 2 'which this report rewrites' 'report IN=out/tables OUT=out'
fails 2 'give a percentage' 'report IN=new OUT=compared THRESHOLD=lots'
profile() { printf 'function,coverage_pct,time_s\n%s,90,%s\n' "$@"; }
mkdir was now && profile f 9 | gzip >was/a.csv.gz && profile g 8 >was/b.csv && profile h 7 >was/gone.csv
profile f 9 >now/a.csv && profile g 8 | gzip >now/b.csv.gz && profile i 6 >now/added.csv && cp in/misprint.log now/
holds 'report IN=was OUT=earlier'
for baseline in was earlier; do
    shows 'added.csv: the baseline has no input of this path' "report IN=now OUT=compared BASELINE=$baseline && findings compared"
    shows 'IN has no input of this path' 'findings compared'
    shows 'benchmark results: the baseline has none' 'findings compared'
    prints 2 'ls compared/totals/comparison-*.csv | wc -l'
done
printf '\xfd7zXZ\0packed' >was/c.log.xz && echo 'to do' | tee was/notes >now/notes
shows "c.log.xz: no tool knows the format of the baseline's file" 'report IN=now OUT=compared BASELINE=was && findings compared'
holds '! findings compared | grep notes'
profile f 19 >now/a.csv
fails 2 'Error 1' 'report IN=now OUT=compared BASELINE=was'
fails 2 'a.csv: ' 'report IN=now OUT=spelt BASELINE=was THRESHOLD=5%'
holds 'diff -r -x .flopkit compared spelt'
holds 'report IN=now OUT=compared && ! ls compared/totals/comparison*'
mkdir cp2k && cp fixtures/cp2k/invented_9.1_gpu.out cp2k/
fails 2 'The wall time is 200 s' 'report IN=cp2k OUT=compared BASELINE=fixtures/cp2k/water_2023.out'
shows "Where CP2K's time went" 'findings compared'
holds 'report IN=cp2k OUT=earlier && report IN=cp2k OUT=compared BASELINE=earlier && ls compared/totals/comparison-*.csv'

# Answers across inputs show where the inputs allow them, whatever else is in the folder.
rank_trace() {
    printf '{"distributedInfo":{"rank":%s},"traceEvents":[
    {"ph":"X","cat":"kernel","name":"gemm","pid":0,"tid":7,"ts":0,"dur":%s,"args":{"device":0,"stream":7}},
    {"ph":"X","cat":"kernel","name":"ncclKernel_AllReduce","pid":0,"tid":7,"ts":%s,"dur":%s,"args":{"device":0,"stream":7}}
    ]}' "$1" "$2" "$2" $((1000 - $2))
}
mkdir job && cp fixtures/cp2k/{counters.csv,water_2023.out} job/
sed -E 's/(message passing processes +)[0-9]+/\18/' job/water_2023.out >job/water_8.out
for rank in 0 1 2; do rank_trace $rank $((rank == 1 ? 900 : 300)) >job/node$rank.json; done
idle_trace >job/try1.csv && idle_trace | sed s/,100$/,200/ >job/try2.csv
shows 'The straggler is GPU 0 (rank 1)' 'report IN=job OUT=answers && findings answers'
shows '### Scaling' 'findings answers'
prints '### The ranks of nodeN.json' 'grep "^### The ranks" answers/report.md'
prints 2 'ls answers/totals/{scaling-dbcsr-ranks,ranks-node0*}.svg | wc -l'
prints 2 'sed -n "/id=.water_2023/,/<.details>/p" answers/index.html | grep -c "^<svg "'
prints 1 'findings answers | grep -c "DBCSR did"'
mkdir sweeps && flopsum --by m,n,k --top 1 --format csv job/water_2023.out | kbench --replay --samples 1 --threads 1 >sweeps/replay.csv
printf '%s\n' function,type,impl,n,time_ms potrf,d,ours,{1000\,10,2000\,80,3000\,2700,4000\,640} \
    potrf,d,vendor,{1000\,20,2000\,160,3000\,540,4000\,1280} >sweeps/potrf.csv
shows 'has a cliff' 'report IN=sweeps OUT=swept && findings swept'
shows 'Which implementation wins' 'findings swept'
shows 'would take' 'findings swept'

# Nothing is easier to read than what it came from. Of an unknown file, only the name shows.
mkdir secret && cp in/misprint.log secret/ && install -m 600 in/notes secret/core
holds 'chmod go+rx . .. && umask 022 && report IN=secret OUT=told && [[ $(stat -c %a told/index.html) == 644 ]]'
shows 'chmod -R go+rX' 'chmod 600 secret/misprint.log && report IN=secret OUT=told 2>&1'
prints '' 'find told/* told/.flopkit/report -perm /go=r'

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
shows '13 benchmark logs, 12 copies' 'report IN="$odd" OUT="$odd.out" BASELINE="./$odd/-rf" TITLE="$odd"'
prints '' 'find . -name ran'
shows '&lt;img src=x&gt;&amp;.log' 'cat "./$odd.out/index.html"'
holds '! grep -E "(^|[^\\])<img" "./$odd.out"/{index.html,report.md}'

mkdir site empty && echo mine >site/index.html
fails 2 'index.html was not written by make report' 'report IN=in OUT=site'
shows 'no files' 'report IN=empty OUT=nothing'
fails 2 'set IN to' report
fails 2 'set IN to' 'make -C "$ROOT" -o all report IN= OUT="$PWD/out" BIN="$BIN"'
holds 'report -n IN=in OUT=dry && [[ ! -e dry ]]'

# A report in IN is no input of the next, whatever answers it holds.
mkdir nested && printf '%s\n' function,n,threads,time_us dot,1000,{1,2,4},5 >nested/threads.csv && cp nested/threads.csv pinned.csv
same 'report IN=nested OUT=nested/out BASELINE=pinned.csv' 'report IN=nested OUT=nested/out BASELINE=pinned.csv'
# A comparison that 0.1.0 left goes with its baseline.
holds 'rm -r nested/out/.flopkit/report/asked && report IN=nested OUT=nested/out && [[ ! -e nested/out/totals/comparison.csv ]]'
