# shellcheck shell=bash disable=SC2016
# shellcheck source=tests/pipelines/helpers.sh
source "$ROOT/tests/pipelines/helpers.sh"

history() { archive history OUT=out "$@"; }
trend_rows() { tail -n +2 out/history.csv | wc -l; }

# A backlog of five nights, archived at once, is five runs.
mkdir in
for day in 1 2 3 4 5; do
    syr2_log "1024:10.$day" "2048:40.$day" >in/night$day.log
    touch -d "2026-02-0$day 03:00 UTC" in/night$day.log
done
archive IN=in ARCHIVE=store
prints '' 'history ARCHIVE=store 2>&1'
prints 10 trend_rows
shows '2026-02-05T03:00:00Z' 'cat out/history.csv'
shows '<svg' 'cat out/history.html'
fails 2 'has stopped' 'history ARCHIVE=store MAX_AGE=36h'
fails 2 'give a time such as' 'history ARCHIVE=store MAX_AGE=soon'
syr2_log 1024:8 2048:40 >pinned.log
fails 2 1024 'history ARCHIVE=store BASELINE=pinned.log'
holds 'history ARCHIVE=store BASELINE=in'

# tonight NAME N:MICROSECONDS...: a copy of the archive, with one more run.
tonight() {
    cp -r store "$1" && mkdir "$1.in" && syr2_log "${@:2}" >"$1.in/log"
    archive IN="$1.in" ARCHIVE="$1"
}
tonight steady 1024:10.25 2048:40.25
prints '' 'history ARCHIVE=steady MAX_AGE=1h 2>&1'
TAGS=commit=f00d tonight slower 1024:10.25 2048:99
fails 2 f00d 'history ARCHIVE=slower JUNIT=yes'
prints 1 'grep -c ",slower" out/history.csv'
shows '<failure' 'cat out/history.xml'
history ARCHIVE=slower JUNIT=yes 2>&1 | grep '^20.* ^syr2' >accepted
same 'cat accepted' 'grep -Ff accepted out/history.txt'
prints '' 'history ARCHIVE=slower ACCEPT=accepted 2>&1 && [[ ! -e out/history.xml ]]'
fails 2 'does not exist' 'history ARCHIVE=slower ACCEPT=absent'
tonight lost 1024:10.25
fails 2 2048 'history ARCHIVE=lost'

# The log was still growing. It is finished, then renamed while it grows again, then gzipped.
syr2_log 2048:40.25 >>lost.in/log
prints 12 'archive archive history IN=lost.in ARCHIVE=lost OUT=out && trend_rows'
mv lost.in/log lost.in/final && syr2_log 4096:160 >>lost.in/final
prints 13 'archive archive history IN=lost.in ARCHIVE=lost OUT=out && trend_rows'
gzip lost.in/final
prints 13 'archive archive history IN=lost.in ARCHIVE=lost OUT=out && trend_rows'

# A log that is written anew each night is a new run.
syr2_log 1024:10.15 2048:40.15 >steady.in/log
prints 14 'archive archive history IN=steady.in ARCHIVE=steady OUT=out && trend_rows'
# So is one with the same bytes, under its old name or a new one.
syr2_log 1024:10.15 2048:40.15 >steady.in/log
prints 16 'archive archive history IN=steady.in ARCHIVE=steady OUT=out && trend_rows'
cp steady.in/log steady.in/again.log
prints 18 'archive archive history IN=steady.in ARCHIVE=steady OUT=out && trend_rows'
# A folder that is copied again has new times throughout. Its old nights must not hide the new one.
cp -a in fetched && archive IN=fetched ARCHIVE=copies && syr2_log 1024:10.3 2048:99 >fetched/night6.log && touch fetched/*
fails 2 'n=2048' 'archive archive history IN=fetched ARCHIVE=copies OUT=out'
prints 12 trend_rows
# Nor does a folder count again where it is moved.
mv fetched moved
prints 12 '! archive archive history IN=moved ARCHIVE=copies OUT=out && trend_rows'
# Logs of one night are one run, whatever else was written between the nights.
mkdir suite
for day in 1 2 3; do
    syr2_log "1024:10.$day" >suite/a$day && syr2_log "2048:40.$day" | gzip >suite/b$day.gz && echo $day >suite/build$day
    touch -d "2026-02-0$day 23:00 UTC" suite/a$day && touch -d "2026-02-0$day 23:00 UTC + 5 hours" suite/b$day.gz
    touch -d "2026-02-0$day 14:00 UTC" suite/build$day
done
prints "$(printf '2 2026-02-0%sT04:00:00Z\n' 2 3 4)" 'archive archive history IN=suite ARCHIVE=suites OUT=out &&
    sed 1d out/history.csv | cut -d, -f1 | sort | uniq -c | sed "s/^ *//"'
# The newest log cannot be read. Deleting it settles that.
for name in a4 other.log.xz; do
    : >suite/$name
    fails 2 "$name holds no results" 'archive archive history IN=suite ARCHIVE=suites OUT=out'
    shows "$name holds no results" 'cat out/history.html'
    rm suite/$name
done
prints '' 'echo 4 >suite/build4 && archive archive history IN=suite ARCHIVE=suites OUT=out 2>&1'
# A table's own date and quoted line ends pass through.
mkdir own && printf 'date,function,n,time_us,note\n2020-01-01,dot,8,%s,"a\nsource,line,producer,"\n' 5 >'own/a,"b".csv'
prints $'2026-03-01T00:00:00Z,5' 'archive archive history IN=own ARCHIVE=owns OUT=out DATE=2026-03-01 &&
    csvnorm --columns date,time_us out/history.csv | sed 1d'
# With no benchmarks, MAX_AGE holds for what there is.
mkdir traces && idle_trace >traces/t && touch -d '3 days ago' traces/t && archive IN=traces ARCHIVE=traced
fails 2 'holds no benchmark results' 'history ARCHIVE=traced'
fails 2 'Nothing new within MAX_AGE=2d' 'history ARCHIVE=traced MAX_AGE=2d'
prints '' 'history ARCHIVE=traced MAX_AGE=4d 2>&1'
# Another machine has a past of its own.
mkdir other && syr2_log 1024:99 2048:399 >other/log
shows ',old-node,' 'archive archive history IN=other ARCHIVE=steady OUT=out TAGS=machine=old-node &&
    cat out/history.csv'
syr2_log 1024:10.1 2048:40.4 | head -c -20 >steady.in/cut.log
fails 2 'cut.log holds no results' 'archive archive history IN=steady.in ARCHIVE=steady OUT=out'

# A log that cannot be read is no reason to leave the others unjudged.
touch -d '2 hours ago' steady.in/cut.log && syr2_log 1024:10.2 2048:99 >steady.in/log
fails 2 'n=2048 uplo=L' 'archive archive history IN=steady.in ARCHIVE=steady OUT=out'

# Tonight's only log has lost every case.
tonight crashed 1024:10.25 2048:40.25
echo 'Segmentation fault' >crashed.in/log
fails 2 'log holds no results' 'archive archive history IN=crashed.in ARCHIVE=crashed OUT=out'

# A trace does not stand in for the benchmarks, nor does an old log that is gzipped today.
idle_trace >in/trace && gzip <in/night2.log >in/packed && rm in/night2.log
fails 2 'its newest run, of 2026-02-05' 'archive archive history IN=in ARCHIVE=store OUT=out MAX_AGE=36h'
prints 10 trend_rows

# A job that lands on another node each night is one series, and MAX_AGE holds for each machine.
mkdir cluster
for ago in 4 3 2 1 0; do
    printf 'device,function,n,time_us,host\nXeon,dot,64,%s,r%s\n' $((ago ? 20 : 70)) $ago >cluster/$ago.csv
    ((ago < 3)) || echo "Grace,dot,64,9,g$ago" >>cluster/$ago.csv
    touch -d "$ago days ago" cluster/$ago.csv
done
fails 2 '3.5 times as slow' 'archive archive history IN=cluster ARCHIVE=nodes OUT=out'
fails 2 'Grace has stopped' 'history ARCHIVE=nodes MAX_AGE=2d'

# JUNIT replaces no file of the user's.
mkdir mine && echo mine >mine/history.xml
holds 'archive history ARCHIVE=store OUT=mine JUNIT=no'
fails 2 'was not written by make history' 'archive history ARCHIVE=store OUT=mine JUNIT=yes'
prints mine 'cat mine/history.xml'

# A machine's last run crashed, and then it was sold.
mkdir sold && echo 'Segmentation fault' >sold/night6.log && touch -d '2026-02-06 03:00 UTC' sold/night6.log
cp -p in/night5.log sold && archive IN=sold ARCHIVE=fleet TAGS=machine=a100
printf '%s\n' '# Sold.' '2026-02-06 ^a100$' '2026-02-07 ^mi250$' >retired
fails 2 'night6.log holds no results' 'history ARCHIVE=fleet ACCEPT=retired'
printf %s '2026-02-07 ^a100$' >>retired
prints '' 'history ARCHIVE=fleet ACCEPT=retired 2>&1'

# A column that may or may not be a parameter is settled with MATCH.
mkdir unclear earlier later
printf '%s\n' function,tile,time_s f,8,1 f,16,1 | tee earlier/a.csv >unclear/a.csv
printf '%s\n' function,tile,time_s f,16,1 f,32,1 | tee later/a.csv >unclear/b.csv
touch -d '2026-02-01 UTC' unclear/a.csv && touch -d '2026-02-02 UTC' unclear/b.csv
archive IN=unclear ARCHIVE=tiles
fails 2 '--match' 'history ARCHIVE=tiles'
holds 'history ARCHIVE=tiles MATCH=function'
fails 2 '--match' 'report IN=later OUT=compared BASELINE=earlier'
holds 'report IN=later OUT=compared BASELINE=earlier MATCH=function'
fails 2 'give columns such as' 'history ARCHIVE=tiles MATCH="a;b"'
