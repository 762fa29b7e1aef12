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

# series NAME TIME...: a night for each time, from 2025-03-01 on, with the commits c1, c2 and so on.
series() {
    echo date,machine,commit,function,time_us
    awk 'BEGIN { for (i = 2; i < ARGC; i++) if (ARGV[i] != "-")
        printf "2025-%02d-%02d,m,c%d,%s,%s\n", 3 + int((i - 2) / 28), 1 + (i - 2) % 28, i - 1, ARGV[1], ARGV[i] }' "$@"
}
of() { yes -- "$2" | head -n "$1" | xargs; }
nights_of() { read -ra times <<<"${*:2}" && series "$1" "${times[@]}"; }
verdicts() { nights_of f "$@" | history --format csv --columns verdict | tail -n +2 | uniq -c | xargs || true; }
pasted() { history --total "$@" | grep '^20' || true; }
usual=$(of 10 100)

prints '1 new 9 same 2 suspect 60 slower 2 same' 'verdicts $usual $(of 62 120) 100 100'
prints '1 new 9 same 1 slower 1 same 1 suspect' 'verdicts $usual 190 100 150'
prints '1 new 11 same 4 faster 1 same 2 suspect 1 slower' 'verdicts $usual $(of 7 70) 100 100 100'
nights_of 'f(x)' "$usual $(of 9 119) $(of 5 160)" >steps.csv
fails 1 'f(x) on m is 60% slower since 2025-03-11 (commit c10..c11), with a further step on 2025-03-20 (commit c19..c20).' \
    'history --format markdown steps.csv'
prints '2025-03-11T00:00:00Z,160' 'history --format csv --columns since,level_us steps.csv | tail -n 1 || true'
same 'history --format csv steps.csv | head -n 15 || true' 'head -n 15 steps.csv | history --format csv || true'

# The line that a failure prints settles it, and nothing later.
prints '2025-03-20 ^f\(x\) on m$' 'pasted steps.csv | tee accepted'
holds 'history --accept accepted steps.csv'
fails 1 'since 2025-03-25' 'nights_of "f(x)" $usual $(of 9 119) $(of 5 160) $(of 3 200) | history --accept accepted'
fails 1 'since 2025-03-20' 'history --accept <(printf "# why\r\n\r\n2025-03-11\r\n") steps.csv'
fails 1 'since 2025-03-11' 'history --accept <(echo 2025-03-20 other) steps.csv'
fails 2 "bad:1: 'gemm' is no date" 'echo gemm 2025-03-20 >bad; history --accept bad steps.csv'
fails 2 'lies in the future' 'history --accept <(echo 2925-03-20) steps.csv'
fails 2 'bad:1' 'echo "2025-03-20 (" >bad; history --accept bad steps.csv'
fails 2 '--accept needs --history' 'flopsum --accept accepted steps.csv'

# What is missing, or has stopped, stays so until it is accepted.
{ nights_of f "$(of 40 1)"; nights_of g "$usual"; } >lost.csv
fails 1 'g on m is missing since 2025-03-11' 'history lost.csv'
holds 'history --allow-missing lost.csv'
fails 1 'g on m is 3 times as slow' '{ nights_of f 1 1 1; nights_of g 1 3; } | history --allow-missing'
shows '1 case could not be judged, for want of a time: f' 'nights_of f 0 0 | history'
holds 'history --accept <(pasted lost.csv) lost.csv'
{ nights_of f 1 1; date -u +%FT%TZ,live,c3,f,1; } >stopped.csv
fails 1 'm has stopped' 'history --max-age 36h stopped.csv'
fails 1 "the machine 'm' has no run within 36h" 'history --max-age 36h --format csv stopped.csv'
holds 'history --max-age 36h --accept <(pasted --max-age 36h stopped.csv) stopped.csv'
weekly() { for day in $(seq -w 1 "$1"); do night "$day" node a.log 8=10; done; for day in "${@:2}"; do night "$day" node w.log 7=1; done; }
holds 'weekly 15 02 09 | history'
fails 1 'n=7 on node is missing since 2027-01-16' 'weekly 18 02 09 | history'
holds 'printf "%s\n" date,device,host,function,time_us 2025-01-0{1\,A\,a,2\,A\,b},f,1 | history'
fails 1 '(commit c8..c11)' '{ nights_of f 1 1 1 1 1 1 1 1 - - 3; nights_of g $usual 100; } | history'

# Cases that moved together are one finding, the worst first.
findings() { history --findings --format csv --columns text | tail -n +2 || true; }
suite() { for name in a b c d e f g h; do nights_of $name "$usual $(of 4 "${1:-100}")"; shift || true; done; }
prints '2 cases on m are slower since 2025-03-11 (commit c10..c11): b (1.50x); a (1.20x).' 'suite 120 150 | findings'
prints 1 'suite 120 120 120 120 120 120 | findings | tee whole | wc -l'
shows 'The whole machine moved: 6 cases on m are slower' 'cat whole'
prints '2025-03-11 ^m$' 'suite 120 120 120 120 120 120 | pasted'
fails 1 'tests="8" failures="2"' 'suite 120 150 | history --format junit'
awk 'BEGIN { srand(1); print "date,function,n,time_us"
    for (i = 0; i < 60000; i++) printf "%d-01-01,f,%d,%.1f\n", 1960 + i / 1000, i % 1000, 90 + 20 * rand() + 30 * (i > 40000 && i % 7 == 0) }' >many.csv
same 'OMP_NUM_THREADS=1 history --format csv many.csv | cksum || true' \
    '{ head -n 1 many.csv; tail -n +2 many.csv | tac; } | OMP_NUM_THREADS=3 history --format csv | cksum || true'
