# shellcheck shell=bash disable=SC2016
table() { printf '%s\n' "$@"; }
total() { flopsum --total --format csv --columns rows,total_time_us | tail -n +2; }
# both TOTAL LINE...: flopsum gives that total, with csvnorm before it and without.
both() {
    table "${@:2}" >own.csv
    prints "$1" 'total <own.csv'
    prints "$1" 'csvnorm own.csv | total'
}

# With no column `function`, any column may hold the names, or the word for totals.
both 2,3 kernel,size,time_us sum,64,1 mean,64,2 Total,128,3
both 2,3 kernel,size,time_us fft,64,1 lu,64,2 Sum,,3
both 2,3 size,kernel,time_us 64,fft,1 64,Sum,2 ,Total,3
both 2,3 function,n,time_us f,64,1 f,128,2 ,,3
both 2,3 function,type,time_us ,,1 ,,2
both 2,3 n,time_us 64,1 128,2 sum,3
fails 2 "kernel is 'Sum', which may be a row of totals" 'table kernel,size,time_us Sum,64,1 | total'

both 1,3000000 function,rows,flops,time_s spmv,500,9000,3
fails 2 'unknown format' 'table name,times f,100 | flopsum'
fails 2 '--rename case=function' 'table date,case,time_us 2027-01-01,a,1 | flopsum --history'
prints 1,1 'table date,case,time_us 2027-01-01,a,1 | csvnorm --rename case=function | total'

# Dates as spreadsheets spell them.
day() { table date,function,time_us "\"$1\",f,1" | flopsum --history --format csv --columns date | tail -n +2; }
for spelt in 28.12.2026 28/12/2026 12/28/2026 28-Dec-26 28-Dec-2026 '28 December 2026' 'Dec 28, 2026'; do
    prints 2026-12-28T00:00:00Z "day '$spelt'"
done
prints 2026-12-28T14:05:00Z 'day "12/28/2026 2:05 PM"'
prints 2026-12-28T00:05:07Z 'day "2026-12-28 12:05:07 AM"'
prints 2027-02-02T02:00:00Z 'day "2/2/2027 02:00"'
for spelt in 1/4/2027 28/12/26 31.02.2026 13/13/2026; do
    fails 2 'write the year first' "table date,time_us $spelt,1 | flopsum --history"
done
prints $'date\n02.01.2027' 'table date,x 28.12.2026,1 02.01.2027,2 | csvnorm --where "date>=2027-01-01" --columns date'

for title in 'Time (sec)=2000000' time_seconds=2000000 'Time [msec]=2000' 'Time (µs)=2' time_usec=2 time_nsec=0.002; do
    both "1,${title#*=}" "function,${title%=*}" f,2
done
repeats() { flopsum --cases --format csv --columns repeats 2>/dev/null | tail -n +2; }
prints 2 'table function,time_sec f,1 f,2 | repeats'
prints 3 'table ,function,time_s 0,f,1 1,f,2 2,f,4 | repeats'
shows 'f,4,66.67' 'table function,ranks,nodes,time_s f,4,1,8 f,8,2,4 f,16,4,3 |
    flopsum --scaling nodes --format csv --columns function,nodes,efficiency_pct'

table function,time_s,status f,1,ok f,1,ok f,1,failed >flaky.csv
holds 'flopsum --baseline flaky.csv flaky.csv'
fails 1 'newly failed' 'sed 3s/ok/failed/ flaky.csv | flopsum --baseline flaky.csv'
table function,time_s f,{0.7,1,1.5} >wide.csv
shows 'no further than the repeats scatter: f (1.60x)' 'table function,time_s f,{1.2,1.6,1.9} | flopsum --total --baseline wide.csv'
fails 2 'junit lists every case' 'flopsum --baseline wide.csv --format junit --top 1 wide.csv'
fails 2 'may be a row of totals' 'table function,n,time_s f,1,1 f,2,2 Median,,1.5 | flopsum'
