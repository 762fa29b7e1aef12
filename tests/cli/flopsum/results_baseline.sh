# shellcheck shell=bash disable=SC2016
table() { printf '%s\n' "$@"; }
run() { table device,function,type,impl,n,lda,time_us,status "$@"; }
# against COLUMNS OLD [OPTION]...: those columns of the comparison, and the exit status.
against() {
    flopsum --format csv --columns "$1" --baseline "${@:2}" | tail -n +2 | xargs
    echo "status ${PIPESTATUS[0]}"
}
run A,syr,d,x,100,100,10, A,syr,d,x,200,200,40, >old.csv

prints '100,1.040000,same 200,1.000000,same
status 0' 'run B,SYR,f64_r,y,100,100,10.4, B,syr,d,y,200,200.0,40, | against n,ratio,verdict old.csv'
prints '200,slower 100,faster
status 1' 'run B,syr,d,x,100,100,5, B,syr,d,x,200,200,43, | against n,verdict old.csv'
holds 'run B,syr,d,x,100,100,5, B,syr,d,x,200,200,43, | flopsum --baseline old.csv --threshold 10'
prints '200,missing 100,same 300,new
status 1' 'run B,syr,d,x,100,100,10, B,syr,d,x,300,300,1, | against n,verdict old.csv'
prints '100,failed 200,same
status 1' 'run B,syr,d,x,100,100,10,failed B,syr,d,x,200,200,40, | tee failing.csv | against n,verdict old.csv'
holds 'flopsum --baseline failing.csv failing.csv'
fails 1 'new time over old is 2.0000, across 2 cases' \
    'run B,syr,d,x,100,100,40, B,syr,d,x,200,200,40, B,syr,d,x,300,300,1, | flopsum --baseline old.csv'
fails 1 'New is B, old is A' 'run B,syr,d,x,100,100,40, | flopsum --format markdown --baseline old.csv'
fails 1 'syr f64_r n=100 (4.00x)' 'run B,syr,d,x,100,100,40, | flopsum --baseline old.csv'
fails 2 "no case matches the baseline: it starts with 'syr f64_r n=100'" 'run B,spr,d,x,100,100,1, | flopsum --baseline old.csv'
holds 'run B,spr,d,x,{100\,100\,10,200\,200\,40}, | flopsum --baseline old.csv --match n'
fails 2 "--match: there is no column 'size'" 'flopsum --baseline old.csv --match size old.csv'
fails 2 'holds a summary' 'flopsum --format csv old.csv | flopsum --baseline old.csv'

# A parameter counts where both sides have it, also from extra; impl where a side has several.
prints '100,100,missing 100,128,new 200,200,same
status 1' 'table function,type,n,time_us,extra syr,d,100,10,lda=128 syr,d,200,40,lda=200 | against n,lda,verdict old.csv'
holds 'table function,type,m,batch,threads,time_us syr,d,100,1,8,10 syr,d,200,1,8,40 | flopsum --baseline old.csv'
prints '100,x,same 100,y,new 200,x,same
status 0' 'run B,syr,d,x,100,100,10, B,syr,d,y,100,100,99, B,syr,d,x,200,200,40, | against n,impl,verdict old.csv'

# Enough repeats can show that a change is noise. Too few never excuse one.
run A,syr,d,x,9,9,{10,14,11,15,12}, >noisy.csv
prints 'same,0.84127
status 0' 'run B,syr,d,x,9,9,{10.5,13,13.5,16,11.5}, | against verdict,p_value noisy.csv'
prints 'slower,0.00793651
status 1' 'run B,syr,d,x,9,9,{16,17,18,19,20}, | against verdict,p_value noisy.csv'
fails 1 'slower' 'run B,syr,d,x,9,9,{14.5,19}, | flopsum --baseline noisy.csv'

# Both times print as 0.02 s, but the rates show the change.
prints 'slower
status 1' "csvnorm --where impl=gpu --where n=3000 fixtures/bench/magma_two_runs.txt >magma.csv
    sed 's/552.42/400.00/' fixtures/bench/magma_two_runs.txt | csvnorm --where impl=gpu --where n=3000 | against verdict magma.csv"

# A column of the user's own counts where it is a parameter, and is named where it is pooled.
blocks() { table "function,type,n,time_us,$1" "${@:2}" | sed '2,$s/^/dot,d,8,/'; }
blocks block_size 10,32 20,64 30,128 >blocks.csv
prints '32,1.500000,slower 64,1.000000,same 128,1.000000,same
status 1' 'blocks block_size 15,32 20,64.0 30,128 | against block_size,ratio,verdict blocks.csv'
fails 1 'dot f64_r n=8 block_size=32 (1.50x)' \
    'blocks extra "15,a=1;block_size=32" "20,a=1;block_size=64" "30,a=1;block_size=128" | flopsum --baseline blocks.csv'
prints '32,missing 128,missing 64,same
status 1' 'blocks block_size 20,64 | against block_size,verdict blocks.csv'
prints '32,1,10 64,1,20 128,1,30' \
    'flopsum --cases --format csv --columns block_size,repeats,median_us blocks.csv | tail -n +2 | xargs'
blocks build,rep,joules 10,a,1,61.27 11,a,2,60.11 >tagged.csv
prints '2,2,same
status 0' 'blocks build,rep,joules 10,b,1,61.93 11,b,2,60.48 | against old_repeats,new_repeats,verdict tagged.csv'
shows 'Rows that differ in joules, rep count as repeats' \
    'blocks joules 10,61.93 11,60.48 | flopsum --format markdown --baseline tagged.csv'
shows 'rows that differ in id count' '{ echo n,time_us,id; seq -f 1,1,%g 10001; } | flopsum --cases 2>&1'

# A result that has lost its time cannot pass, a rate stands in for a time, and something must be compared.
prints '200,missing 100,same
status 1' 'run B,syr,d,x,100,100,10, B,syr,d,x,200,200,, | against n,verdict old.csv'
prints '100,same 200,unknown
status 0' 'run B,syr,d,x,100,100,10, B,syr,d,x,200,200,0, | against n,verdict old.csv'
table function,type,n,gflops dot,d,1000,2 >rates.csv
prints '1,2,slower
status 1' 'table function,type,n,gflops dot,d,1000,1 | against old,new,verdict rates.csv'
fails 2 'nothing can be compared' 'table function,type,gflops fft,d,2 >fft.csv; flopsum --baseline fft.csv fft.csv'
holds 'csvnorm fixtures/bench/rocblas_calls.log >calls.csv; flopsum --baseline calls.csv calls.csv'

# Scatter counts on whichever side has it, and an outlier hides no shift.
repeats() { table function,time_us "${@/#/f,}"; }
holds 'repeats 107 | flopsum --baseline <(repeats 90 110 95 105)'
holds 'repeats 90 110 95 105 108 | flopsum --baseline <(repeats 96)'
fails 1 slower 'repeats 140 | flopsum --baseline <(repeats 90 110 95 105)'
fails 1 slower 'repeats 600 130 131 132 133 | flopsum --baseline <(repeats 900 100 101 102 103)'

# Values decide what is a parameter, whatever the name.
for column in fill_pct limit_s rank device seed; do
    fails 1 "$column=8 (1.90x)" "blocks $column 19,8 20,16 30,32 | flopsum --baseline <(blocks $column 10,8 20,16 30,32)"
done
fails 2 "whether the column 'tile' is a parameter" 'blocks tile 1,16 1,32 | flopsum --baseline <(blocks tile 1,8 1,16)'
fails 2 '--match function,type,n,tile' 'blocks tile 1,16 1,32 | flopsum --baseline <(blocks tile 1,8 1,16)'
shows 'differ in host count' 'blocks host 1,c 1,d | flopsum --format csv --baseline <(blocks host 1,a 1,b) 2>&1'
mkdir before after
for log in a:10 b:20 c:80; do table n,time_us "8,${log#*:}" | tee "before/${log%:*}.csv" >"after/${log%:*}.csv"; done
table n,time_us 8,800 >after/c.csv
fails 1 'n=8 source=c.csv (10.00x)' 'flopsum --baseline=before/{a,b,c}.csv after/*'
awk 'BEGIN { print "function,n,time_us,extra"; for (i = 1; i <= 20000; i++) printf "f,%d,1,k%d=1\n", i, i }' >keys.csv
shows '20,000 matched cases' 'flopsum --baseline keys.csv keys.csv'

shows '1 case failed verification on both sides: syr f64_r n=100' 'flopsum --baseline failing.csv failing.csv'
holds 'run B,syr,d,x,100,100,10, | flopsum --baseline old.csv --allow-missing'
fails 2 '--allow-missing needs --baseline' 'flopsum --allow-missing old.csv'

# JUnit: well-formed whatever the names hold, with a test case for each case.
needs python3 || return
junit() {
    flopsum --format junit "$@" >out.xml
    echo "$? $(python3 -c 'import xml.etree.ElementTree as xml
print(*(len(xml.parse("out.xml").findall(".//" + tag)) for tag in ("testcase", "failure", "skipped")))')"
}
table function,time_us '"<a&""b>",1' c,1 d,1 >odd.csv
prints '1 3 2 0' 'table function,time_us "\"<a&\"\"b>\",3" c,1 | tee part.csv | junit --baseline odd.csv'
prints '1 3 1 1' 'junit --baseline odd.csv --allow-missing part.csv'
prints '1 2 1 0' 'junit --strict failing.csv'
fails 2 '--format junit needs' 'flopsum --format junit old.csv'
