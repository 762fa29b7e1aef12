# shellcheck shell=bash disable=SC2016
# night DAY MACHINE LOG N=TIME...: one run, with a header of its own.
night() {
    echo date,machine,source,function,type,n,time_us,status
    for case in "${@:4}"; do
        [[ $case == *=failed ]] && result=1,failed || result=${case#*=},ok
        echo "2027-01-$1,$2,$3,dot,d,${case%=*},$result"
    done
}
steady() { for day in 01 02 03 04; do night $day node a.log 8=10 9=20; done; }
noisy() { for run in 01=10 02=13 03=8 04=12 05=9; do night "${run%=*}" node a.log "8=${run#*=}"; done; }
history() { flopsum --history "$@"; }

prints 'date,case,machine,time_us,verdict,repeats,usual_us,limit_us,baseline_us,since,level_us,commit
2027-01-01T00:00:00Z,dot f64_r n=8,node,10,new,1,,,,,,
2027-01-02T01:30:00Z,dot f64_r n=8,node,10.2,same,2,10,10.5,,,,' \
    '{ night 02T03:30:00+02:00 node a.log 8=10.1 8=10.3; night 01 node a.log 8=10; } | history --format csv'
shows 'No case is slower' 'steady | history'
shows 'dot f64_r n=9 on node looks 10% slower since 2027-01-05' '{ steady; night 05 node a.log 8=10 9=22; } | history'
holds '{ steady; night 05 node a.log 8=10 9=22; } | history --threshold 15'
holds '{ steady; night 05 node a.log 8=10 9=22; night 06 node a.log 8=10 9=20; } | history'
holds '{ noisy; night 06 node a.log 8=13; } | history'
fails 1 'slower' '{ noisy; night 06 node a.log 8=20; } | history'
fails 1 'dot f64_r n=8 on node has failed since 2027-01-05' '{ steady; night 05 node a.log 8=failed 9=20; } | history'
fails 1 '2027-01-05T00:00:00Z,dot f64_r n=9,node,,missing' '{ steady; night 05 node a.log 8=10; } | history --format csv'

# Machines have their own past, and their own newest run.
holds '{ steady; night 05 slow a.log 8=50; } | history'
fails 1 'n=8 on node' '{ steady; night 05 node a.log 8=22 9=20; night 09 other a.log 8=1; } | history'
fails 1 'on gpu' 'printf "%s\n" date,device,n,time_us 2027-01-01,gpu,1,1 2027-01-02,gpu,1,2 | history'

# Suites that are archived apart do not lose each other's cases, and each is judged.
suites() { for day in "$@"; do night "${day}T01:00" node a.log 8=10; night "${day}T02:00" node b.log 9=20; done; }
holds 'suites 01 02 03 | history'
fails 1 'n=8 on node' '{ suites 01 02; night 03T01:00 node a.log 8=25; night 03T02:00 node b.log 9=20; } | history'
# A nightly log that stops is lost. One that ran once, among them, is not.
fails 1 'missing' '{ steady; for day in 03 04; do night $day node b.log 7=1; done; night 05 node a.log 8=10 9=20; } | history'
holds '{ steady; night 04 node weekly.log 7=1; night 05 node a.log 8=10 9=20; } | history'

printf '%s\n' function,type,n,time_us dot,d,8,9 >pinned.csv
fails 1 'n=8 on node is 11% slower than the baseline' 'steady | history --baseline pinned.csv'
holds 'steady | history --baseline pinned.csv --threshold 12'
holds '{ night 01 node a.log 8=10; night 01 fast a.log 8=1; } >both.csv; steady | history --baseline both.csv'
fails 2 'no case matches' 'night 01 node a.log 5=1 | history --baseline pinned.csv'
fails 2 'pinned.csv:2: --history needs a date' 'history pinned.csv'
fails 2 'write the year first' 'printf "%s\n" date,time_us 01/02/2027,1 | history'
fails 2 "date is '2027-02-30'" 'printf "%s\n" date,time_us 2027-02-30,1 | history'

# Parameters keep their cases apart. A tag of each night does not.
nights() { printf '%s\n' "date,n,$1,time_us" 2027-01-0{2,3},8,{1\,10,2\,20,4\,30} "${@:2}"; }
fails 1 'n=8 threads=1 is 2.5 times as slow' 'nights threads 2027-01-04,8,{1\,25,2\,20,4\,30} | history'
fails 1 'n=8 tile=1 is 2.5 times as slow' 'nights tile 2027-01-04,8,{1\,25,2\,20,4\,30} | history'
fails 1 'n=8 is 2 times as slow' 'printf "%s\n" date,n,build,time_us 2027-01-01,8,a,1 2027-01-02,8,b,2 | history'
fails 1 'dot f64_r n=9 on node is missing since 2027-01-05' '{ steady; night 05 node a.log 8=10 9=; } | history'
